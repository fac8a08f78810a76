// Text editor decorations that show the route.

import * as vscode from "vscode";
import { toRange, type CursorTracker, type CursorState } from "./cursor";

const ARROWS: Record<string, string> = { U: "↑", D: "↓", L: "←", R: "→" };
const MAX_SUMMARY_MOVE_COUNT = 80;

export class RouteOverlay implements vscode.Disposable {
  private readonly color = new vscode.ThemeColor("charts.blue");
  private readonly pathDecoration = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
  });
  /** An arrow covers a floor character, so it does not shift the text. */
  private readonly arrowDecoration = vscode.window.createTextEditorDecorationType({
    opacity: "0",
    before: { color: this.color, fontWeight: "bold", width: "1ch", margin: "0 -1ch 0 0" },
  });
  private readonly summaryDecoration = vscode.window.createTextEditorDecorationType({
    after: { color: this.color, margin: "0 0 0 2ch" },
  });
  private readonly listener: vscode.Disposable;

  constructor(private readonly cursorTracker: CursorTracker) {
    this.listener = cursorTracker.onDidChange((state) => this.updateDecorations(state));
  }

  toggleVisibility(): void {
    this.cursorTracker.shouldFetchBoard = !this.cursorTracker.shouldFetchBoard;
    void this.cursorTracker.refreshPuzzle();
  }

  private updateDecorations(state: CursorState | undefined): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const puzzle = editor === state?.editor && this.cursorTracker.shouldFetchBoard ? state.puzzle : null;
      const steps = (puzzle?.arrows ?? []).map(([range, contentText]) => ({
        range: toRange(range),
        renderOptions: { before: { contentText } },
      }));
      editor.setDecorations(
        this.pathDecoration,
        steps.map(({ range }) => range),
      );
      editor.setDecorations(
        this.arrowDecoration,
        steps.filter(({ range }) => editor.document.getText(range) === "."),
      );
      // Coordinate formats have no floor characters, so the moves are also shown after the header.
      const route = puzzle?.board?.route ?? "";
      const contentText =
        [...route.slice(0, MAX_SUMMARY_MOVE_COUNT)].map((move) => ARROWS[move]).join("") +
        (route.length > MAX_SUMMARY_MOVE_COUNT ? "…" : "");
      editor.setDecorations(
        this.summaryDecoration,
        puzzle && route ? [{ range: toRange(puzzle.header), renderOptions: { after: { contentText } } }] : [],
      );
    }
  }

  dispose(): void {
    vscode.Disposable.from(
      this.listener,
      this.pathDecoration,
      this.arrowDecoration,
      this.summaryDecoration,
    ).dispose();
  }
}
