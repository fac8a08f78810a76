// The stage: its two canvases, hit testing, and the scheduling of redraws.

import type { Board } from "../protocol";
import { Camera, type Point } from "./camera";
import { findNearestCell } from "./cells";
import { getElement } from "./dom";
import { drawBackground, renderTiles, type BackgroundState } from "./background";
import { getCellCenter, CanvasPainter, readPalette } from "./painter";
import { drawPieces, type Scene } from "./pieces";

/** The cell size, in pixels, at which a cell is easy to click. */
const MIN_EDITABLE_CELL_SIZE = 24;

export class BoardView {
  readonly stage = getElement("#stage");
  /** The element that covers the board exactly, and receives the keyboard focus. */
  readonly focusTarget = getElement("#board");
  readonly scene: Scene = {
    path: [],
    time: 0,
    stroke: undefined,
    cursorCell: undefined,
    hintCell: undefined,
  };
  private readonly camera = new Camera();
  private background: BackgroundState | undefined;
  private palette = readPalette();
  /** The cached tile image. Undefined after the background or the theme changes. */
  private tiles: HTMLCanvasElement | undefined;
  private isBackgroundDrawn = false;
  private isFrameRequested = false;

  constructor() {
    new ResizeObserver(() => this.updateDimensions()).observe(this.stage);
    const themeObserver = new MutationObserver(() => {
      this.palette = readPalette();
      this.updateBackground({});
    });
    themeObserver.observe(document.documentElement, { attributeFilter: ["style"] });
    themeObserver.observe(document.body, { attributeFilter: ["class"] });
  }

  get board(): Board | undefined {
    return this.background?.board;
  }

  get heat(): number[] | null {
    return this.background?.heat ?? null;
  }

  showBoard(board: Board, showsVerdict: boolean): void {
    this.background = { board, heat: null, idleWalls: [], showsVerdict };
    this.tiles = undefined;
    this.updateDimensions();
  }

  updateBackground(changes: Partial<BackgroundState>): void {
    if (this.background) Object.assign(this.background, changes);
    this.tiles = undefined;
    this.isBackgroundDrawn = false;
    this.requestFrame();
  }

  updateScene(changes: Partial<Scene>): void {
    Object.assign(this.scene, changes);
    this.requestFrame();
  }

  fitBoard(): void {
    this.camera.fitBoard();
    this.handleCameraMove();
  }

  /**
   * Zooms by `factor` around the position of `event`, or else the cursor cell, or else the stage's center.
   */
  zoomBy(factor: number, event?: MouseEvent): void {
    const { camera, board } = this;
    const { cursorCell } = this.scene;
    const stageCenter: Point = [camera.width / 2, camera.height / 2];
    const defaultAnchor =
      board && cursorCell !== undefined ? camera.toStage(getCellCenter(board, cursorCell)) : stageCenter;
    camera.zoomAt(factor, event ? this.getStagePoint(event) : defaultAnchor);
    this.handleCameraMove();
  }

  panBy(deltaX: number, deltaY: number): void {
    this.camera.panBy(deltaX, deltaY);
    this.handleCameraMove();
  }

  scrollToCell(cell: number): void {
    if (this.board && this.camera.scrollIntoView(getCellCenter(this.board, cell))) this.handleCameraMove();
  }

  /** Centers `cell`, and zooms in to at least `MIN_EDITABLE_CELL_SIZE`. */
  zoomToCell(cell: number): void {
    if (!this.board) return;
    this.camera.zoomAt(Math.max(1, MIN_EDITABLE_CELL_SIZE / this.camera.cellSize), [0, 0]);
    this.camera.scrollIntoView(getCellCenter(this.board, cell), Infinity);
    this.handleCameraMove();
  }

  findCellAt(event: MouseEvent): number | undefined {
    const [x, y] = this.camera.toBoard(this.getStagePoint(event));
    const { rows = 0, cols = 0 } = this.board ?? {};
    return x >= 0 && x < cols && y >= 0 && y < rows ? this.findCellNear(event) : undefined;
  }

  findCellNear(event: MouseEvent): number | undefined {
    const [x, y] = this.camera.toBoard(this.getStagePoint(event));
    return this.board && findNearestCell(this.board, [Math.floor(y), Math.floor(x)]);
  }

  /** Returns the goal under the pointer. On a large board, a goal is drawn larger than its cell. */
  findGoalAt(event: MouseEvent): number | undefined {
    const { board, camera } = this;
    const [x, y] = this.getStagePoint(event);
    return board?.goals.find((goal) => {
      const [goalX, goalY] = camera.toStage(getCellCenter(board, goal));
      return goal === this.findCellAt(event) || Math.hypot(goalX - x, goalY - y) <= 5;
    });
  }

  private getStagePoint({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.stage.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  private updateDimensions(): void {
    const { board, stage } = this;
    // A hidden webview has zero width, which must not reset the zoom.
    if (!board || stage.clientWidth === 0) return;
    this.camera.setDimensions(board, stage.clientWidth, stage.clientHeight);
    this.handleCameraMove();
  }

  private handleCameraMove(): void {
    const { left, top, cellSize } = this.camera;
    const { rows = 0, cols = 0 } = this.board ?? {};
    const box = { left, top, width: cols * cellSize, height: rows * cellSize };
    for (const [name, value] of Object.entries(box)) this.stage.style.setProperty(`--${name}`, `${value}px`);
    this.isBackgroundDrawn = false;
    this.requestFrame();
  }

  private requestFrame(): void {
    if (this.isFrameRequested) return;
    this.isFrameRequested = true;
    requestAnimationFrame(() => {
      this.isFrameRequested = false;
      this.drawFrame();
    });
  }

  private drawFrame(): void {
    const { background } = this;
    if (!background) return;
    const { board } = background;
    const createPainter = (selector: string): CanvasPainter =>
      new CanvasPainter(getElement<HTMLCanvasElement>(selector), board, this.camera, this.palette);
    const hasCells = board.rows * board.cols > 0;
    if (!this.isBackgroundDrawn) {
      const painter = createPainter("#ground");
      if (hasCells)
        drawBackground(painter, background, (this.tiles ??= renderTiles(background, this.palette)));
      this.isBackgroundDrawn = true;
    }
    const painter = createPainter("#pieces");
    const style = {
      isHollow: background.heat !== null && painter.isLegible,
      showsStart: background.showsVerdict,
    };
    if (hasCells) drawPieces(painter, board, this.scene, style);
  }
}
