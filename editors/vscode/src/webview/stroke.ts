// One drag over the board, by mouse or keyboard. It becomes one edit.

import type { Gesture } from "../protocol";
import { interpolateCells, toRowCol, type BoardSize } from "./cells";

export type StrokeKind = "paint" | "erase" | "snake" | "apple";

export class Stroke {
  /** In the order of the drag. */
  readonly cells: number[];
  hasMoved = false;

  constructor(
    readonly kind: StrokeKind,
    private readonly size: BoardSize,
    readonly startCell: number,
  ) {
    this.cells = [startCell];
  }

  get endCell(): number {
    return this.cells.at(-1) ?? this.startCell;
  }

  /** Also adds the cells before `target` that a fast pointer movement has skipped. */
  extendTo(target: number): void {
    for (const cell of interpolateCells(this.size, this.endCell, target)) {
      this.hasMoved = true;
      if (this.kind !== "snake" || !this.cells.includes(cell)) this.cells.push(cell);
      // Backtracking removes the last segment. The snake stops at any other self-intersection.
      else if (cell === this.cells.at(-2)) this.cells.pop();
      else return;
    }
  }

  toGesture(): Gesture {
    const cells = [...new Set(this.cells)].map((cell) => toRowCol(this.size, cell));
    const [row, col] = toRowCol(this.size, this.endCell);
    switch (this.kind) {
      case "paint":
        return { change: "paintWalls", cells };
      case "erase":
        return { change: "erase", cells };
      case "snake":
        return { change: "drawSnake", cells: cells.reverse() };
      case "apple":
        return { change: "moveApple", row, col };
    }
  }
}
