// VS Code's Save, Save As, Undo and Redo do nothing on a webview panel. A command that an extension
// registers shadows the built-in one until it is disposed, so they are overridden while a board is active.

import * as vscode from "vscode";
import type { BoardEditor } from "./editor";

export class CommandOverrides implements vscode.Disposable {
  private board: BoardEditor | undefined;
  private registrations: vscode.Disposable[] = [];

  /** Routes the commands to `board`, or restores the built-in ones if it is undefined. */
  setTarget(board: BoardEditor | undefined): void {
    if (board === this.board) return;
    this.dispose();
    this.board = board;
    if (!board) return;
    const handlers = {
      "workbench.action.files.save": () => board.save(),
      "workbench.action.files.saveAs": () => board.saveAs(),
      // In an input box or the side bar, key bindings run `default:undo` and `default:redo` instead.
      undo: () => board.forwardHistoryCommand("undo"),
      redo: () => board.forwardHistoryCommand("redo"),
    };
    for (const [command, handler] of Object.entries(handlers)) {
      try {
        this.registrations.push(vscode.commands.registerCommand(command, handler));
      } catch (error) {
        // Another extension overrides it. The board's own key bindings still work.
        console.warn(`Cannot override the command ${command}`, error);
      }
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.registrations).dispose();
    this.registrations = [];
  }
}
