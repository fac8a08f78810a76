// One open board. It forwards the webview's requests to the server, and converts gestures to text edits.

import { posix } from "node:path";
import * as vscode from "vscode";
import { toRange } from "../cursor";
import type { WebviewMessage, HostMessage } from "../messages";
import type { BoardEdit, Gesture, Position, Range } from "../protocol";
import { TaskQueue } from "../taskQueue";
import type { ServerConnection } from "../server";
import { findTextTab } from "../tabs";
import { EditHistory, type HistoryDirection } from "./history";
import { pickLevel } from "./levels";
import { PuzzleTracker } from "./puzzleTracker";
import { DocumentSource } from "./source";

export function formatTitle(uri: vscode.Uri): string {
  return `Board: ${posix.basename(uri.path)}`;
}

export class BoardEditor implements vscode.Disposable {
  private readonly source: DocumentSource;
  private readonly tracker: PuzzleTracker;
  private readonly history = new EditHistory();
  /** Edits, undo, saves and navigation run in the order of the user's gestures. */
  private readonly changeQueue = new TaskQueue();
  private readonly pendingRequests = new Map<string, vscode.CancellationTokenSource>();
  private readonly focusEmitter = new vscode.EventEmitter<void>();
  private hasFocus = false;
  private isReady = false;
  private shouldPlayWhenReady = false;
  /** Identifies the last puzzle sent to the webview, so that a cursor move within it sends no message. */
  private sentPuzzleKey: string | undefined;

  constructor(
    document: vscode.TextDocument,
    readonly panel: vscode.WebviewPanel,
    private readonly server: ServerConnection,
  ) {
    this.source = new DocumentSource(document);
    this.tracker = new PuzzleTracker(this.source, server, () => this.sendPuzzle());
    panel.title = formatTitle(document.uri);
    this.source.onDidReplace(() => {
      panel.title = formatTitle(this.document.uri);
      // Version numbers restart with each document.
      this.sentPuzzleKey = undefined;
    });
    this.source.onDidDelete(() => void panel.dispose());
    panel.webview.onDidReceiveMessage((message: WebviewMessage) => this.handleMessage(message));
  }

  get document(): vscode.TextDocument {
    return this.source.document;
  }

  /** Resolves when the webview has the keyboard focus, or after `timeoutMs`. */
  async waitForFocus(timeoutMs: number): Promise<void> {
    if (this.hasFocus) return;
    await new Promise<void>((resolve) => {
      const finishWaiting = (): void => {
        listener.dispose();
        clearTimeout(timer);
        resolve();
      };
      const listener = this.focusEmitter.event(finishWaiting);
      const timer = setTimeout(finishWaiting, timeoutMs);
    });
  }

  /** The webview handles `direction` like the corresponding key, whose effect depends on the mode. */
  forwardHistoryCommand(direction: HistoryDirection): void {
    this.postMessage({ kind: direction });
  }

  save(): Promise<void> {
    return this.enqueueChange(async () => {
      if (this.document.isUntitled) await this.saveUnderNewName();
      else await this.document.save();
    });
  }

  saveAs(): Promise<void> {
    return this.enqueueChange(() => this.saveUnderNewName());
  }

  /** Shows the puzzle at `position`. */
  showPuzzleAt(position: Position): Promise<void> {
    return this.tracker.selectPuzzleAt(position);
  }

  /** Shows the puzzle at `position`, and moves the cursor of each text editor there. */
  revealPuzzleAt(position: Position): Promise<void> {
    this.selectInText({ start: position, end: position });
    return this.showPuzzleAt(position);
  }

  async playSolution(): Promise<void> {
    this.shouldPlayWhenReady = !this.isReady;
    if (!this.isReady) return;
    // A webview that has just loaded does not have the puzzle yet.
    await this.tracker.refreshPuzzle();
    this.postMessage({ kind: "playSolution" });
  }

  async showText(range = this.tracker.puzzle?.header): Promise<void> {
    const viewColumn = this.textEditors[0]?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(this.document, { viewColumn, selection: range && toRange(range) });
  }

  /** Adds a level after the one that is shown, and shows it. */
  addLevel(gesture: Gesture): Promise<void> {
    return this.enqueueChange(async () => {
      await this.tracker.refreshPuzzle();
      const hadPuzzle = this.tracker.puzzle !== null;
      const isAdded = await this.applyGesture(gesture);
      const addedPosition = hadPuzzle ? this.tracker.puzzle?.next : this.tracker.puzzle?.header.start;
      if (isAdded && addedPosition) await this.revealPuzzleAt(addedPosition);
    });
  }

  async promptForLevel(): Promise<void> {
    await this.tracker.refreshPuzzle();
    const gesture = await pickLevel({ needsDialect: this.tracker.puzzle === null });
    if (gesture) await this.addLevel(gesture);
  }

  private enqueueChange<Result>(change: () => Promise<Result>): Promise<Result> {
    return this.changeQueue.enqueueTask(async () => {
      await this.source.reopenIfClosed();
      return change();
    });
  }

  private get textEditors(): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter(({ document }) => document === this.document);
  }

  private selectInText(range: Range): void {
    const { start, end } = toRange(range);
    for (const editor of this.textEditors) {
      editor.selection = new vscode.Selection(start, end);
      editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  private postMessage(message: HostMessage): void {
    if (this.isReady) void this.panel.webview.postMessage(message);
  }

  private sendPuzzle(): void {
    const { puzzle } = this.tracker;
    const puzzleKey = JSON.stringify([
      puzzle?.version,
      puzzle?.index,
      puzzle?.headline,
      puzzle?.board.dialect,
    ]);
    if (!this.isReady || puzzleKey === this.sentPuzzleKey) return;
    this.sentPuzzleKey = puzzleKey;
    this.postMessage({ kind: "puzzle", puzzle, uri: this.document.uri.toString() });
  }

  private async handleMessage(message: WebviewMessage): Promise<void> {
    switch (message.kind) {
      case "ready":
        return this.handleReady(message.header);
      case "request":
        return this.postMessage({ kind: "reply", id: message.id, reply: await this.forwardRequest(message) });
      case "cancel":
        return this.pendingRequests.get(message.method)?.cancel();
      case "edit": {
        const isPuzzleShown = (): boolean => this.tracker.puzzle?.index === message.index;
        const reply = await this.enqueueChange(
          async () => isPuzzleShown() && this.applyGesture(message.gesture),
        );
        return this.postMessage({ kind: "reply", id: message.id, reply });
      }
      case "undo":
      case "redo":
        return this.enqueueChange(() => this.undoOrRedo(message.kind));
      case "save":
        return this.save();
      case "navigate":
        return this.enqueueChange(() => this.revealAdjacentPuzzle(message.direction));
      case "focus":
        this.hasFocus = message.hasFocus;
        if (this.hasFocus) this.focusEmitter.fire();
        return;
      case "reveal":
        return this.textEditors.length > 0 ? this.selectInText(message.range) : this.showText(message.range);
      case "newLevel":
        return this.promptForLevel();
    }
  }

  private async revealAdjacentPuzzle(direction: "previous" | "next"): Promise<void> {
    const position = this.tracker.puzzle?.[direction];
    if (position) await this.revealPuzzleAt(position);
  }

  private async handleReady(restoredPosition: Position | undefined): Promise<void> {
    this.isReady = true;
    this.sentPuzzleKey = undefined;
    const start = restoredPosition ?? this.textEditors[0]?.selection.active ?? { line: 0, character: 0 };
    await (this.tracker.hasSelection ? this.tracker.refreshPuzzle() : this.tracker.selectPuzzleAt(start));
    if (this.shouldPlayWhenReady) await this.playSolution();
  }

  /** Returns null if the shown puzzle is out of date. The webview repeats the request when it is updated. */
  private async forwardRequest({ method, route }: WebviewMessage & { kind: "request" }): Promise<unknown> {
    this.pendingRequests.get(method)?.cancel();
    const tokenSource = new vscode.CancellationTokenSource();
    this.pendingRequests.set(method, tokenSource);
    const reply = await this.server.sendRequest(
      method,
      { ...this.tracker.requestParams, route },
      tokenSource.token,
    );
    return this.tracker.puzzle?.version === this.document.version ? reply : null;
  }

  /** Applies the server's text edits for `gesture`, and returns whether the text was changed. */
  private async applyGesture(gesture: Gesture): Promise<boolean> {
    const { version } = this.document;
    const reply = await this.server.sendRequest<BoardEdit>("snake/edit", {
      ...this.tracker.requestParams,
      ...gesture,
      version,
    });
    if (!reply || reply.refusal || this.document.version !== version) {
      const fallbackMessage = reply
        ? "The text has changed; try again."
        : "The server did not answer; try again.";
      this.postMessage({ kind: "notice", text: reply?.refusal ?? fallbackMessage });
      return false;
    }
    const edit = new vscode.WorkspaceEdit();
    for (const { range, newText } of reply.edits) edit.replace(this.document.uri, toRange(range), newText);
    const oldText = this.document.getText();
    const isApplied = await vscode.workspace.applyEdit(edit);
    if (isApplied) this.history.recordEdit(oldText, this.document.getText());
    else this.postMessage({ kind: "notice", text: "The file could not be changed." });
    await this.tracker.refreshPuzzle();
    return isApplied;
  }

  private async undoOrRedo(direction: HistoryDirection): Promise<void> {
    const oldText = this.document.getText();
    if (await this.history.applyEntry(direction, this.document))
      await this.tracker.selectChangedPuzzle(oldText);
    else
      this.postMessage({
        kind: "notice",
        text: `The board has nothing to ${direction}. Try it in the text.`,
      });
  }

  private async saveUnderNewName(): Promise<void> {
    const { document } = this;
    // `saveAs` acts on a text editor, so the document needs one.
    if (!findTextTab(document.uri)) await this.showText();
    const savedUri = await vscode.workspace.saveAs(document.uri);
    if (!savedUri) return;
    await this.source.switchTo(savedUri);
    // The text editor of the new file has taken the focus.
    if (this.isReady) this.panel.reveal();
  }

  dispose(): void {
    this.isReady = false;
    this.tracker.dispose();
    this.source.dispose();
    this.pendingRequests.forEach((tokenSource) => tokenSource.cancel());
  }
}
