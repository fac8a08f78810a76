// The verdict of the puzzle under the cursor, in the status bar.

import * as vscode from "vscode";
import type { CursorTracker } from "./cursor";

const VERDICT_ICONS: Record<string, string> = {
  Invalid: "error",
  Unsolvable: "circle-slash",
  Undecided: "question",
  Solving: "loading~spin",
};

export function createVerdictStatusItem(cursorTracker: CursorTracker): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("snake.verdict", vscode.StatusBarAlignment.Left);
  item.name = "Snake Verdict";
  item.command = "snake.openPreview";
  const listener = cursorTracker.onDidChange((state) => {
    if (!state?.puzzle || !vscode.window.visibleTextEditors.includes(state.editor)) return item.hide();
    const { headline, index, count } = state.puzzle;
    item.text = `$(${VERDICT_ICONS[/^\w+/.exec(headline)?.[0] ?? ""] ?? "check"}) ${headline}`;
    item.tooltip = `Puzzle ${index + 1} of ${count}. Click for the board.`;
    item.accessibilityInformation = { label: `Puzzle ${index + 1} of ${count}: ${headline}` };
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}
