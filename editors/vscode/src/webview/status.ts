// The status line below the board: the description of the cursor cell, or a notice.

import { UNDECIDED, UNREACHABLE, type Board } from "../protocol";
import { formatCellName } from "./cells";
import { formatCount, getElement, renderInlineCode } from "./dom";
import { getSnakeCells } from "./pieces";
import type { BoardView } from "./view";

export function showNotice(message: string): void {
  getElement("#cell").replaceChildren(...renderInlineCode(message));
  getElement("#cell").className = "notice";
  getElement("#empty-notice").replaceChildren(...renderInlineCode(message));
}

/** Moves the cursor to `cell` and describes its contents. Clears both if `cell` is undefined. */
export function setCursorCell(view: BoardView, cell: number | undefined): void {
  view.updateScene({ cursorCell: cell });
  getElement("#cell").textContent =
    view.board && cell !== undefined ? describeCell(view, view.board, cell) : "";
  getElement("#cell").className = "";
}

/** Like `setCursorCell`, but does not replace a visible notice. */
export function setCursorCellKeepingNotice(view: BoardView, cell: number | undefined): void {
  if (getElement("#cell").className === "notice") view.updateScene({ cursorCell: cell });
  else setCursorCell(view, cell);
}

/** Updates the description of the cursor cell. */
export function refreshStatus(view: BoardView): void {
  setCursorCellKeepingNotice(view, view.scene.cursorCell);
}

function describeCell(view: BoardView, board: Board, cell: number): string {
  const segment = board.snake[getSnakeCells(board, view.scene).indexOf(cell)]?.[1];
  const pieces = [
    board.walls.includes(cell) && board.wallName,
    segment !== undefined && (segment === 0 ? "head" : `segment ${segment + board.headNumber}`),
    board.goals.includes(cell) && board.goalName,
  ].filter(Boolean);
  const markLabel = board.marked.includes(cell) && (board.verdict === "invalid" ? "faulty" : "in the way");
  const labels = [
    ...(pieces.length > 0 ? pieces : ["floor"]),
    formatReachability(view.heat?.[cell]),
    markLabel,
  ];
  return `${formatCellName(board, cell)}: ${labels.filter(Boolean).join(", ")}`;
}

function formatReachability(moveCount: number | undefined): string | undefined {
  if (moveCount === UNREACHABLE) return "unreachable";
  if (moveCount === UNDECIDED) return "undecided";
  return moveCount !== undefined && moveCount >= 0 ? formatCount(moveCount, "move") : undefined;
}
