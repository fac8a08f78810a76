// Tracks the puzzle that a board shows across edits of its document.

import * as vscode from "vscode";
import { coalesceCalls } from "../coalesceCalls";
import { buildPositionParams, toRange } from "../cursor";
import type { FullPuzzle, Position } from "../protocol";
import type { ServerConnection } from "../server";
import type { DocumentSource } from "./source";

export class PuzzleTracker implements vscode.Disposable {
  puzzle: FullPuzzle | null = null;
  readonly refreshPuzzle = coalesceCalls(() => this.fetchPuzzle());
  /** A document offset inside the puzzle. Undefined until a puzzle is selected. */
  private anchorOffset: number | undefined;
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly source: DocumentSource,
    private readonly server: ServerConnection,
    private readonly onFetch: () => void,
  ) {
    this.subscriptions = [
      server.onDidChange(this.refreshPuzzle),
      source.onDidReplace(this.refreshPuzzle),
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (event.document !== this.document || event.contentChanges.length === 0) return;
        this.anchorOffset = this.computeAnchorAfterChange(event);
        void this.refreshPuzzle();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        // An edit on the board can move the cursor of an inactive editor.
        const isActiveEditor = textEditor === vscode.window.activeTextEditor;
        if (isActiveEditor && textEditor.document === this.document)
          void this.selectPuzzleAt(textEditor.selection.active);
      }),
    ];
  }

  private get document(): vscode.TextDocument {
    return this.source.document;
  }

  get hasSelection(): boolean {
    return this.anchorOffset !== undefined;
  }

  /** The parameters of a request about the puzzle. */
  get requestParams(): object {
    return buildPositionParams(this.document, this.document.positionAt(this.anchorOffset ?? 0));
  }

  selectPuzzleAt({ line, character }: Position): Promise<void> {
    this.anchorOffset = this.document.offsetAt(new vscode.Position(line, character));
    return this.refreshPuzzle();
  }

  /** Selects the puzzle at the first offset at which the document differs from `oldText`. */
  selectChangedPuzzle(oldText: string): Promise<void> {
    const newText = this.document.getText();
    let offset = 0;
    while (offset < newText.length && newText[offset] === oldText[offset]) offset++;
    return this.selectPuzzleAt(this.document.positionAt(offset));
  }

  private computeAnchorAfterChange({ contentChanges, reason }: vscode.TextDocumentChangeEvent): number {
    const changes = contentChanges.toSorted((left, right) => right.rangeOffset - left.rangeOffset);
    const firstChange = changes.at(-1);
    // Undo and redo move the anchor to the change, so that the affected puzzle is shown.
    if (reason !== undefined && firstChange) return firstChange.rangeOffset + firstChange.text.length;
    let anchorOffset = this.anchorOffset ?? 0;
    for (const { rangeOffset, rangeLength, text } of changes) {
      if (rangeOffset + rangeLength <= anchorOffset) anchorOffset += text.length - rangeLength;
      else if (rangeOffset < anchorOffset) anchorOffset = Math.min(anchorOffset, rangeOffset + text.length);
    }
    return anchorOffset;
  }

  private async fetchPuzzle(): Promise<void> {
    const { anchorOffset, document } = this;
    const { version } = document;
    const params = { ...this.requestParams, full: true, nearest: true };
    const puzzle = await this.server.sendRequest<FullPuzzle>("snake/board", params);
    // The reply is stale. The event that invalidated it has already scheduled another fetch.
    if (document !== this.document || document.version !== version || this.anchorOffset !== anchorOffset)
      return;
    // The source is about to replace the document or to close the board.
    if (document.isClosed) return;
    if (puzzle && this.hasSelection) this.anchorOffset = document.offsetAt(toRange(puzzle.header).start);
    this.puzzle = puzzle && { ...puzzle, arrows: [] };
    this.onFetch();
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}
