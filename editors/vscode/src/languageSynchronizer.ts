// Keeps the language of each open file in sync with its role: puzzle, answer file, or neither.
// The user's choice has priority, then the file name, and then the server's classification.

import * as vscode from "vscode";
import { LanguageChoices } from "./languageChoices";
import { coalesceCalls } from "./coalesceCalls";
import { ANSWER_LANGUAGE_ID, isMarkdown, PUZZLE_LANGUAGE_ID } from "./languages";
import { isWithin, type Renames } from "./renames";
import type { ServerConnection } from "./server";

/** File events within this interval share one refresh. */
const REFRESH_DELAY_MS = 100;
const PLAIN_TEXT = "plaintext";

export class LanguageSynchronizer implements vscode.Disposable {
  private readonly choices: LanguageChoices;
  /** The language of each document at its last open event. A change of language fires one too. */
  private readonly lastLanguages = new WeakMap<vscode.TextDocument, string>();
  /** The language to restore when a document is no longer a puzzle or answer file. */
  private readonly defaultLanguages = new WeakMap<vscode.TextDocument, string>();
  /** The changes of language that this class has requested and that are in progress. */
  private readonly requestedLanguages = new WeakMap<vscode.TextDocument, string>();
  /** During a rename, VS Code copies the language to the new document. That is not a choice. */
  private pendingRenames: Renames = [];
  private refreshTimer: NodeJS.Timeout | undefined;
  private readonly refreshDocuments = coalesceCalls(async () => {
    await Promise.all(vscode.workspace.textDocuments.map((document) => this.refreshDocument(document)));
  });
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly server: ServerConnection,
    storage: vscode.Memento,
  ) {
    const { workspace, window } = vscode;
    this.choices = new LanguageChoices(storage);
    const scheduleRefresh = (): void => this.scheduleRefresh();
    // A role depends on settings, ignore files, and the names and contents of other files.
    const watcher = workspace.createFileSystemWatcher("**/*");
    this.subscriptions = [
      watcher,
      watcher.onDidCreate(scheduleRefresh),
      watcher.onDidChange(scheduleRefresh),
      watcher.onDidDelete(scheduleRefresh),
      server.onDidSynchronize(scheduleRefresh),
      // The watcher does not cover files outside the workspace.
      window.onDidChangeActiveTextEditor(scheduleRefresh),
      workspace.onDidChangeConfiguration(scheduleRefresh),
      workspace.onDidChangeWorkspaceFolders(scheduleRefresh),
      workspace.onDidOpenTextDocument((document) => this.handleOpen(document)),
      workspace.onWillRenameFiles(({ files }) => (this.pendingRenames = files)),
      workspace.onDidRenameFiles(({ files }) => {
        this.pendingRenames = [];
        this.choices.renameFiles(files);
        this.scheduleRefresh();
      }),
      workspace.onDidDeleteFiles(({ files }) => this.choices.removeFiles(files)),
      vscode.commands.registerCommand("snake.treatAsPuzzle", () => this.treatActiveFileAsPuzzle()),
    ];
    for (const document of workspace.textDocuments) this.handleOpen(document);
  }

  private async treatActiveFileAsPuzzle(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document) return;
    this.choices.setLanguage(document.uri, PUZZLE_LANGUAGE_ID);
    await this.setLanguage(document, PUZZLE_LANGUAGE_ID);
  }

  private handleOpen(document: vscode.TextDocument): void {
    const { uri, languageId } = document;
    if (this.isLanguageChoice(document)) this.choices.setLanguage(uri, languageId);
    this.lastLanguages.set(document, languageId);
    if (!isSnakeLanguage(languageId)) this.defaultLanguages.set(document, languageId);
    void this.refreshDocument(document);
  }

  /**
   * Returns whether the user has just changed the language of `document` in a way that overrides its role.
   */
  private isLanguageChoice(document: vscode.TextDocument): boolean {
    const { uri, languageId } = document;
    const lastLanguage = this.lastLanguages.get(document);
    if (lastLanguage === undefined || lastLanguage === languageId) return false;
    if (this.requestedLanguages.get(document) === languageId) return false;
    if (this.pendingRenames.some(({ newUri }) => isWithin(uri, newUri))) return false;
    if (this.choices.getLanguage(uri) !== undefined) return true;
    return !isAssociatedByName(document) && [lastLanguage, languageId].some(isSnakeLanguage);
  }

  private scheduleRefresh(): void {
    this.refreshTimer ??= setTimeout(() => {
      this.refreshTimer = undefined;
      void this.refreshDocuments();
    }, REFRESH_DELAY_MS);
  }

  private async refreshDocument(document: vscode.TextDocument): Promise<void> {
    const derivedLanguage = await this.deriveLanguage(document);
    // The choice is read last, because the user may make one during the requests.
    const language = this.choices.getLanguage(document.uri) ?? derivedLanguage;
    if (language !== undefined) await this.setLanguage(document, language);
  }

  /** Undefined if the language of `document` should stay as it is. */
  private async deriveLanguage(document: vscode.TextDocument): Promise<string | undefined> {
    if (document.uri.scheme !== "file" || isMarkdown(document) || isAssociatedByName(document))
      return undefined;
    const params = { uri: document.uri.toString() };
    const isPuzzleFile = await this.server.sendRequest<boolean>("snake/isPuzzleFile", params);
    if (isPuzzleFile) return PUZZLE_LANGUAGE_ID;
    const isAnswerFile = await this.server.sendRequest<boolean>("snake/isAnswerFile", params);
    if (isAnswerFile) return ANSWER_LANGUAGE_ID;
    const hasReplies = isPuzzleFile !== null && isAnswerFile !== null;
    if (!hasReplies || !isSnakeLanguage(document.languageId)) return undefined;
    return this.defaultLanguages.get(document) ?? PLAIN_TEXT;
  }

  private async setLanguage(document: vscode.TextDocument, language: string): Promise<void> {
    const currentLanguage = this.requestedLanguages.get(document) ?? document.languageId;
    if (document.isClosed || currentLanguage === language) return;
    // The event of a change in progress must still be recognized, so this change is retried later.
    if (this.requestedLanguages.has(document)) return this.scheduleRefresh();
    this.requestedLanguages.set(document, language);
    try {
      await vscode.languages.setTextDocumentLanguage(document, language);
    } catch {
      // The document has closed, or the extension that provides `language` was uninstalled.
    } finally {
      this.requestedLanguages.delete(document);
    }
  }

  dispose(): void {
    clearTimeout(this.refreshTimer);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}

function isSnakeLanguage(language: string): boolean {
  return language === PUZZLE_LANGUAGE_ID || language === ANSWER_LANGUAGE_ID;
}

/** Whether the `.snake` extension or the setting `files.associations` selects a snake language. */
function isAssociatedByName(document: vscode.TextDocument): boolean {
  if (document.uri.path.toLowerCase().endsWith(".snake")) return true;
  const associations = vscode.workspace
    .getConfiguration("files")
    .get<Record<string, string>>("associations", {});
  return Object.entries(associations).some(([glob, language]) => {
    if (!isSnakeLanguage(language)) return false;
    const pattern = glob.includes("/") ? glob : `**/${glob}`;
    return vscode.languages.match({ pattern }, document) > 0;
  });
}
