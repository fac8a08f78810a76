// The document that a board shows. It is followed through renames and Save As, and is reopened when
// VS Code closes it while its file exists.

import * as vscode from "vscode";
import { TaskQueue } from "../taskQueue";
import { applyRenames, isWithin } from "../renames";
import { isSameUri, isTextTabOf } from "../tabs";

/** Timeout for a rename that has started. VS Code reports no event if it fails. */
const RENAME_TIMEOUT_MS = 10_000;
/** Maximum time from writing the target of Save As to closing the tab of its source. */
const SAVE_AS_TIMEOUT_MS = 5000;

export class DocumentSource implements vscode.Disposable {
  private readonly replaceEmitter = new vscode.EventEmitter<void>();
  /** `document` is a different object, possibly with a different URI. */
  readonly onDidReplace = this.replaceEmitter.event;
  private readonly deleteEmitter = new vscode.EventEmitter<void>();
  /** The file was deleted, or the untitled document was discarded. */
  readonly onDidDelete = this.deleteEmitter.event;

  private readonly updateQueue = new TaskQueue();
  private renameTimer: NodeJS.Timeout | undefined;
  /** Other documents that have been filled with the text of `document`. */
  private readonly copies = new WeakSet<vscode.TextDocument>();
  private savedCopy: { uri: vscode.Uri; deadline: number } | undefined;
  private readonly subscriptions: vscode.Disposable[];

  constructor(private currentDocument: vscode.TextDocument) {
    const { workspace, window } = vscode;
    this.subscriptions = [
      workspace.onWillRenameFiles((event) => this.handleWillRename(event)),
      workspace.onDidRenameFiles((event) => this.handleRename(event)),
      workspace.onDidDeleteFiles(({ files }) => {
        if (files.some((uri) => isWithin(this.currentDocument.uri, uri))) this.deleteEmitter.fire();
      }),
      workspace.onDidChangeTextDocument(({ document }) => this.detectCopy(document)),
      workspace.onDidSaveTextDocument((document) => this.handleSave(document)),
      window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.some((tab) => isTextTabOf(tab, this.currentDocument.uri))) void this.followSavedCopy();
      }),
      workspace.onDidCloseTextDocument((document) => {
        if (document === this.currentDocument) void this.reopenIfClosed();
      }),
    ];
  }

  get document(): vscode.TextDocument {
    return this.currentDocument;
  }

  /** Makes the document at `uri` the source, or reports a deletion if it cannot be opened. */
  switchTo(uri: vscode.Uri): Promise<void> {
    return this.updateQueue.enqueueTask(() => this.openDocument(uri));
  }

  /** Resolves after all pending switches. */
  reopenIfClosed(): Promise<void> {
    return this.updateQueue.enqueueTask(async () => {
      // A change of language also fires a close event, but leaves `isClosed` false.
      if (!this.currentDocument.isClosed || this.renameTimer) return;
      const uri = this.takeSavedCopy() ?? this.currentDocument.uri;
      if (uri.scheme === "untitled") this.deleteEmitter.fire();
      else await this.openDocument(uri);
    });
  }

  private async openDocument(uri: vscode.Uri): Promise<void> {
    let document: vscode.TextDocument;
    try {
      document = await vscode.workspace.openTextDocument(uri);
    } catch {
      return this.deleteEmitter.fire();
    }
    if (document === this.currentDocument) return;
    this.currentDocument = document;
    this.replaceEmitter.fire();
  }

  private handleWillRename({ files }: vscode.FileWillRenameEvent): void {
    if (!files.some(({ oldUri }) => isWithin(this.currentDocument.uri, oldUri))) return;
    clearTimeout(this.renameTimer);
    this.renameTimer = setTimeout(() => {
      this.renameTimer = undefined;
      void this.reopenIfClosed();
    }, RENAME_TIMEOUT_MS);
  }

  private handleRename({ files }: vscode.FileRenameEvent): void {
    void this.updateQueue.enqueueTask(async () => {
      const uri = applyRenames(this.currentDocument.uri, files);
      if (isSameUri(uri, this.currentDocument.uri)) return;
      clearTimeout(this.renameTimer);
      this.renameTimer = undefined;
      await this.openDocument(uri);
    });
  }

  // Save As has no event. It copies the text to the target, saves that, and closes the source's tab.
  // The copy is detected before the save too, because formatting on save can change it.
  private detectCopy(document: vscode.TextDocument): void {
    if (document !== this.currentDocument && hasSameLines(document, this.currentDocument))
      this.copies.add(document);
  }

  private handleSave(document: vscode.TextDocument): void {
    this.detectCopy(document);
    const isCopy = this.copies.delete(document);
    // The target of Save As is not yet the active editor, unlike a file that the user saves.
    if (isCopy && vscode.window.activeTextEditor?.document !== document)
      this.savedCopy = { uri: document.uri, deadline: Date.now() + SAVE_AS_TIMEOUT_MS };
  }

  private takeSavedCopy(): vscode.Uri | undefined {
    const { savedCopy } = this;
    this.savedCopy = undefined;
    return savedCopy && Date.now() < savedCopy.deadline ? savedCopy.uri : undefined;
  }

  private followSavedCopy(): Promise<void> {
    // The copy is taken inside the queue, because a pending `reopenIfClosed` may need it first.
    return this.updateQueue.enqueueTask(async () => {
      const uri = this.takeSavedCopy();
      if (uri) await this.openDocument(uri);
    });
  }

  dispose(): void {
    clearTimeout(this.renameTimer);
    vscode.Disposable.from(...this.subscriptions, this.replaceEmitter, this.deleteEmitter).dispose();
  }
}

/** Ignores line terminators, which the target of Save As may normalize. */
function hasSameLines(left: vscode.TextDocument, right: vscode.TextDocument): boolean {
  if (left.lineCount !== right.lineCount) return false;
  return left.getText().replaceAll("\r\n", "\n") === right.getText().replaceAll("\r\n", "\n");
}
