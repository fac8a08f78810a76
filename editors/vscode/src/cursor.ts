// Tracks the puzzle under the text cursor.

import * as vscode from "vscode";
import { coalesceCalls } from "./coalesceCalls";
import { containsPuzzles } from "./languages";
import type { Position, PuzzleAtCursor, Range } from "./protocol";
import type { ServerConnection } from "./server";

export interface CursorState {
  editor: vscode.TextEditor;
  puzzle: PuzzleAtCursor | null;
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function buildPositionParams(document: vscode.TextDocument, { line, character }: Position): object {
  return { textDocument: { uri: document.uri.toString() }, position: { line, character } };
}

export class CursorTracker implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<CursorState | undefined>();
  readonly onDidChange = this.changeEmitter.event;
  /** Whether to fetch the full board in addition to the verdict. */
  shouldFetchBoard = false;
  state: CursorState | undefined;
  /** The last active puzzle editor. It is retained while a board or another file has the focus. */
  private editor: vscode.TextEditor | undefined;
  readonly refreshPuzzle = coalesceCalls(() => this.fetchPuzzle());
  private readonly subscriptions: vscode.Disposable[];

  constructor(private readonly server: ServerConnection) {
    const scheduleRefresh = (): void => void this.refreshPuzzle();
    this.subscriptions = [
      server.onDidChange(scheduleRefresh),
      vscode.window.onDidChangeActiveTextEditor(scheduleRefresh),
      vscode.window.onDidChangeTextEditorSelection(
        ({ textEditor }) => textEditor === this.editor && scheduleRefresh(),
      ),
      vscode.workspace.onDidChangeTextDocument(
        ({ document }) => document === this.editor?.document && scheduleRefresh(),
      ),
      // A language change closes and reopens the document. The server must be notified before the fetch.
      vscode.workspace.onDidOpenTextDocument(() => setTimeout(scheduleRefresh, 50)),
      vscode.workspace.onDidCloseTextDocument(scheduleRefresh),
    ];
    scheduleRefresh();
  }

  private async fetchPuzzle(): Promise<void> {
    const isPuzzleEditor = (editor?: vscode.TextEditor): boolean =>
      editor !== undefined && !editor.document.isClosed && containsPuzzles(editor.document);
    const editor = (this.editor = [vscode.window.activeTextEditor, this.editor].find(isPuzzleEditor));
    const params = editor && {
      ...buildPositionParams(editor.document, editor.selection.active),
      full: this.shouldFetchBoard,
    };
    const puzzle = params ? await this.server.sendRequest<PuzzleAtCursor>("snake/board", params) : null;
    // The reply is stale. The edit that invalidated it has already scheduled another fetch.
    if (puzzle && puzzle.version !== editor?.document.version) return;
    this.state = editor && { editor, puzzle };
    this.changeEmitter.fire(this.state);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions, this.changeEmitter).dispose();
  }
}
