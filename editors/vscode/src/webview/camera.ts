// The pan offset and zoom level of the board.

import { clamp, type BoardSize } from "./cells";

export type Point = [x: number, y: number];

/** The margin around a fitted board, in pixels. It contains the buttons that add rows and columns. */
const MARGIN = 28;
const MAX_FITTED_CELL_SIZE = 60;
const MAX_CELL_SIZE = 120;

export class Camera {
  /** The side length of a cell, in pixels. */
  cellSize = 1;
  /** The position of the board's top left corner, in stage pixels. */
  left = 0;
  top = 0;
  width = 0;
  height = 0;
  private boardSize: BoardSize = { rows: 1, cols: 1 };
  private isFitted = true;

  /** A fitted board stays fitted when `boardSize` or the stage's `width` or `height` changes. */
  setDimensions(boardSize: BoardSize, width: number, height: number): void {
    this.boardSize = boardSize;
    this.width = width;
    this.height = height;
    if (this.isFitted) this.fitBoard();
    else this.panBy(0, 0);
  }

  fitBoard(): void {
    this.isFitted = true;
    this.cellSize = this.fittedCellSize;
    this.panBy(0, 0);
  }

  /** Scales the board by `factor`, keeping the stage point `[x, y]` fixed. */
  zoomAt(factor: number, [x, y]: Point): void {
    const cellSize = clamp(this.cellSize * factor, this.fittedCellSize, MAX_CELL_SIZE);
    const growth = cellSize / this.cellSize - 1;
    this.cellSize = cellSize;
    this.isFitted = cellSize === this.fittedCellSize;
    this.panBy((this.left - x) * growth, (this.top - y) * growth);
  }

  panBy(deltaX: number, deltaY: number): void {
    const constrainOffset = (start: number, length: number, viewportLength: number): number =>
      length <= viewportLength - 2 * MARGIN
        ? Math.round((viewportLength - length) / 2)
        : clamp(start, viewportLength - MARGIN - length, MARGIN);
    this.left = constrainOffset(this.left + deltaX, this.boardSize.cols * this.cellSize, this.width);
    this.top = constrainOffset(this.top + deltaY, this.boardSize.rows * this.cellSize, this.height);
  }

  /** Pans until `point` is `clearance` pixels from the stage's edges. Returns whether the camera moved. */
  scrollIntoView(point: Point, clearance = MARGIN + this.cellSize / 2): boolean {
    const [x, y] = this.toStage(point);
    const computeScrollDelta = (coordinate: number, viewportLength: number): number => {
      const inset = Math.min(clearance, viewportLength / 2);
      return clamp(coordinate, inset, viewportLength - inset) - coordinate;
    };
    const { left, top } = this;
    this.panBy(computeScrollDelta(x, this.width), computeScrollDelta(y, this.height));
    return this.left !== left || this.top !== top;
  }

  toStage([x, y]: Point): Point {
    return [this.left + x * this.cellSize, this.top + y * this.cellSize];
  }

  toBoard([x, y]: Point): Point {
    return [(x - this.left) / this.cellSize, (y - this.top) / this.cellSize];
  }

  /** The visible rows and columns. `bottom` and `right` are exclusive. */
  get visibleBounds(): { top: number; bottom: number; left: number; right: number } {
    const [left, top] = this.toBoard([0, 0]);
    const [right, bottom] = this.toBoard([this.width, this.height]);
    return {
      top: Math.max(0, Math.floor(top)),
      left: Math.max(0, Math.floor(left)),
      bottom: Math.min(this.boardSize.rows, Math.ceil(bottom)),
      right: Math.min(this.boardSize.cols, Math.ceil(right)),
    };
  }

  private get fittedCellSize(): number {
    const maxCellWidth = (this.width - 2 * MARGIN) / this.boardSize.cols;
    const maxCellHeight = (this.height - 2 * MARGIN) / this.boardSize.rows;
    const cellSize = clamp(Math.min(maxCellWidth, maxCellHeight), 0.05, MAX_FITTED_CELL_SIZE);
    // An integer size keeps edges sharp. Small cells are not rounded, as they would shrink too much.
    return cellSize >= 6 ? Math.floor(cellSize) : cellSize;
  }
}
