// Undo and redo for a board. VS Code exposes a document's undo stack only to its own editors, so a
// board records its edits separately. It never undoes typing.

import type * as vscode from "vscode";
import { replaceText } from "../replaceText";

export type HistoryDirection = "undo" | "redo";

interface HistoryEntry {
  /** The entry applies only while the document has this text. */
  expectedText: string;
  restoredText: string;
}

const MAX_ENTRY_COUNT = 200;

export class EditHistory {
  private readonly stacks: Record<HistoryDirection, HistoryEntry[]> = { undo: [], redo: [] };

  recordEdit(oldText: string, newText: string): void {
    if (oldText === newText) return;
    const entry = { expectedText: newText, restoredText: oldText };
    this.stacks.undo = [...this.stacks.undo, entry].slice(-MAX_ENTRY_COUNT);
    this.stacks.redo = [];
  }

  /** Returns false if no entry in `direction` applies to the current text of `document`. */
  async applyEntry(direction: HistoryDirection, document: vscode.TextDocument): Promise<boolean> {
    const text = document.getText();
    const stack = this.stacks[direction];
    // The entries above the match have been undone in the text editor.
    const index = stack.findLastIndex(({ expectedText }) => expectedText === text);
    const entry = stack[index];
    if (!entry || !(await replaceText(document, entry.restoredText))) return false;
    stack.length = index;
    const inverse = { expectedText: entry.restoredText, restoredText: text };
    this.stacks[direction === "undo" ? "redo" : "undo"].push(inverse);
    return true;
  }
}
