// Cell geometry. A cell is its row-major index.

import type { CellPosition } from "../protocol";

export interface BoardSize {
  rows: number;
  cols: number;
}

export interface MoveDirection {
  letter: "U" | "D" | "L" | "R";
  rowDelta: number;
  colDelta: number;
}

const UP: MoveDirection = { letter: "U", rowDelta: -1, colDelta: 0 };
const DOWN: MoveDirection = { letter: "D", rowDelta: 1, colDelta: 0 };
const LEFT: MoveDirection = { letter: "L", rowDelta: 0, colDelta: -1 };
const RIGHT: MoveDirection = { letter: "R", rowDelta: 0, colDelta: 1 };

export const ARROW_KEYS: Record<string, MoveDirection> = {
  ArrowUp: UP,
  ArrowDown: DOWN,
  ArrowLeft: LEFT,
  ArrowRight: RIGHT,
};

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function toRowCol({ cols }: BoardSize, cell: number): CellPosition {
  return [Math.floor(cell / cols), cell % cols];
}

/** Returns the cell of the board that is nearest to `[row, col]`. */
export function findNearestCell({ rows, cols }: BoardSize, [row, col]: CellPosition): number {
  return clamp(row, 0, rows - 1) * cols + clamp(col, 0, cols - 1);
}

/** Returns `cell` itself if `direction` leads off the board. */
export function findNeighbor(size: BoardSize, cell: number, direction: MoveDirection): number {
  const [row, col] = toRowCol(size, cell);
  return findNearestCell(size, [row + direction.rowDelta, col + direction.colDelta]);
}

/** Returns the direction from `from` to `to` along the axis with the greater distance. */
export function findDirection(size: BoardSize, from: number, to: number): MoveDirection {
  const [fromRow, fromCol] = toRowCol(size, from);
  const [toRow, toCol] = toRowCol(size, to);
  if (Math.abs(toRow - fromRow) > Math.abs(toCol - fromCol)) return toRow < fromRow ? UP : DOWN;
  return toCol < fromCol ? LEFT : RIGHT;
}

/** Returns an orthogonally connected line of cells from `from` (exclusive) to `to` (inclusive). */
export function interpolateCells(size: BoardSize, from: number, to: number): number[] {
  const [fromRow, fromCol] = toRowCol(size, from);
  const [toRow, toCol] = toRowCol(size, to);
  const rowDistance = Math.abs(toRow - fromRow);
  const colDistance = Math.abs(toCol - fromCol);
  const cells: number[] = [];
  for (let step = 1; step <= rowDistance + colDistance; step++) {
    const rowSteps = Math.round((step * rowDistance) / (rowDistance + colDistance));
    const row = fromRow + Math.sign(toRow - fromRow) * rowSteps;
    const col = fromCol + Math.sign(toCol - fromCol) * (step - rowSteps);
    cells.push(row * size.cols + col);
  }
  return cells;
}

export function formatCellName(size: BoardSize, cell: number): string {
  const [row, col] = toRowCol(size, cell);
  return `Row ${row + 1}, column ${col + 1}`;
}
