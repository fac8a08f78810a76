// Lists why a puzzle has no move count: its problems with their locations and fixes, or its obstacle.

import type { FullPuzzle, Problem } from "../protocol";
import { formatCellName } from "./cells";
import { formatCount, getElement, renderInlineCode } from "./dom";
import type { EditMode } from "./editMode";
import { sendMessage } from "./host";
import { setCursorCell } from "./status";
import type { BoardView } from "./view";

export function showReasons(puzzle: FullPuzzle, view: BoardView, editMode: EditMode): void {
  const { board, problems, problemCount } = puzzle;
  const revealProblem = ({ cell, range }: Problem): void => {
    sendMessage({ kind: "reveal", range });
    if (cell === null) return;
    view.zoomToCell(cell);
    view.focusTarget.focus({ preventScroll: true });
    setCursorCell(view, cell);
  };
  let isFixPending = false;
  const applyFix = async (problem: number, title: string): Promise<void> => {
    // A fix invalidates the indexes of this list.
    if (isFixPending) return;
    isFixPending = true;
    await editMode.applyGesture({ change: "fix", problem, title });
    isFixPending = false;
  };
  const renderProblem = (problem: Problem, index: number): HTMLElement => {
    const locationLabel =
      problem.cell === null ? `Line ${problem.range.start.line + 1}` : formatCellName(board, problem.cell);
    const fixLinks = problem.fixes.map((title) => createLinkButton(title, () => void applyFix(index, title)));
    return createListItem(
      createLinkButton(locationLabel, () => revealProblem(problem)),
      ": ",
      ...renderInlineCode(problem.message),
      ...fixLinks,
    );
  };
  const items =
    problemCount > 0
      ? problems.map(renderProblem)
      : board.reasons.map((reason) => createListItem(...renderInlineCode(reason)));
  if (board.goalMoves && board.goals.length === 0)
    items.push(createListItem(createLinkButton("Place the apple", () => editMode.selectTool("apple"))));
  if (problemCount > 1) {
    const truncationNote = problems.length < problemCount ? `; the first ${problems.length} are listed` : "";
    items.unshift(createListItem(`${formatCount(problemCount, "problem")}${truncationNote}.`));
  }
  getElement("#reasons").replaceChildren(...items);
}

function createListItem(...content: (Node | string)[]): HTMLElement {
  const item = document.createElement("li");
  item.append(...content);
  return item;
}

function createLinkButton(label: string, action: () => void): HTMLElement {
  // The second click of a double click may hit another link, after the first has changed the list.
  const onclick = ({ detail: clickCount }: MouseEvent): void => {
    if (clickCount <= 1) action();
  };
  const button = Object.assign(document.createElement("button"), { className: "link", onclick });
  button.append(...renderInlineCode(label));
  return button;
}
