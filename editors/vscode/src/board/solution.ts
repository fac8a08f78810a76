// Plays a solution after a click on a lens. Space pauses playback, but the text editor keeps the
// keyboard focus until the board has opened, and must not receive that key.

import * as vscode from "vscode";
import type { Position } from "../protocol";
import { replaceText } from "../replaceText";
import type { BoardProvider } from "./provider";

/** While this context key is set, a key binding routes Space in the text editor to `PAUSE_COMMAND`. */
const OPENING_CONTEXT = "snake.isBoardOpening";
const PAUSE_COMMAND = "snake.pauseOpeningBoard";
/** Timeout for the webview to load and to receive the keyboard focus. */
const FOCUS_TIMEOUT_MS = 2000;

export class SolutionPlayer {
  private isPaused = false;

  constructor(private readonly boardProvider: BoardProvider) {}

  register(): vscode.Disposable {
    return vscode.commands.registerCommand(PAUSE_COMMAND, () => (this.isPaused = true));
  }

  async playSolution(uri: string, position: Position): Promise<void> {
    const document = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri);
    if (!document) return;
    this.isPaused = false;
    try {
      await this.interceptSpace(document);
      const board = this.boardProvider.openBoard(document, { preserveFocus: false });
      await board.revealPuzzleAt(position);
      await board.waitForFocus(FOCUS_TIMEOUT_MS);
      if (!this.isPaused) await board.playSolution();
    } finally {
      await vscode.commands.executeCommand("setContext", OPENING_CONTEXT, false);
    }
  }

  /** Enables the key binding, and reverts a space that was typed before it took effect. */
  private async interceptSpace(document: vscode.TextDocument): Promise<void> {
    const originalText = document.getText();
    const insertions: string[] = [];
    const listener = vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document === document) insertions.push(...event.contentChanges.map(({ text }) => text));
    });
    // Messages are ordered, so every earlier change arrives before this reply.
    await vscode.commands.executeCommand("setContext", OPENING_CONTEXT, true);
    listener.dispose();
    if (insertions.length === 0 || insertions.some((text) => text !== " ")) return;
    this.isPaused = true;
    // Undo also clears the dirty state, but its step may include earlier typing.
    if (vscode.window.activeTextEditor?.document === document) await vscode.commands.executeCommand("undo");
    if (document.getText() !== originalText) await replaceText(document, originalText);
  }
}
