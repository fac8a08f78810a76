// Opens and restores boards.
//
// A board is a webview panel, and the text editor alone owns the document. A custom text editor would
// revert the document when it is closed without saving, and cannot open an untitled one.

import * as vscode from "vscode";
import type { PersistedState } from "../messages";
import { applyRenames, type Renames } from "../renames";
import type { ServerConnection } from "../server";
import { findTextTab, getAllTabs, isSameUri } from "../tabs";
import { BoardEditor, formatTitle } from "./editor";
import { CommandOverrides } from "./overrides";
import { renderPage } from "./page";

const VIEW_TYPE = "snake.preview";
/** A hidden board keeps its zoom, and can play at once when a count is clicked. */
const PANEL_OPTIONS = { retainContextWhenHidden: true };

export class BoardProvider implements vscode.WebviewPanelSerializer<PersistedState | undefined> {
  private readonly editors = new Set<BoardEditor>();
  private readonly overrides = new CommandOverrides();
  /** The renames since activation. After a reload, a hidden board is restored only when it is shown. */
  private readonly renameLog: Renames[] = [];

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: ServerConnection,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      this.overrides,
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this),
      vscode.workspace.onDidRenameFiles(({ files }) => this.renameLog.push(files)),
    );
  }

  get activeEditor(): BoardEditor | undefined {
    return [...this.editors].find(({ panel }) => panel.active);
  }

  /** Shows the board of `document` beside its text. */
  openBoard(document: vscode.TextDocument, { preserveFocus }: { preserveFocus: boolean }): BoardEditor {
    const textColumn = findTextColumn(document);
    const existingEditor = [...this.editors].find((editor) => isSameUri(editor.document.uri, document.uri));
    if (existingEditor) {
      const column = existingEditor.panel.viewColumn;
      existingEditor.panel.reveal(column === textColumn ? vscode.ViewColumn.Beside : column, preserveFocus);
      return existingEditor;
    }
    const title = formatTitle(document.uri);
    const boardTabs = getAllTabs().filter(isBoardTab);
    const group = boardTabs.map((tab) => tab.group).find(({ viewColumn }) => viewColumn !== textColumn);
    const showOptions = { viewColumn: group?.viewColumn ?? vscode.ViewColumn.Beside, preserveFocus };
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, title, showOptions, PANEL_OPTIONS);
    return this.attachEditor(document, panel);
  }

  async deserializeWebviewPanel(
    panel: vscode.WebviewPanel,
    state: PersistedState | undefined,
  ): Promise<void> {
    const document = state?.uri ? await this.restoreDocument(vscode.Uri.parse(state.uri)) : undefined;
    if (document) this.attachEditor(document, panel);
    else panel.dispose();
  }

  /** Undefined if the document no longer exists. */
  private async restoreDocument(savedUri: vscode.Uri): Promise<vscode.TextDocument | undefined> {
    const uri = this.renameLog.reduce(applyRenames, savedUri);
    // Opening an untitled URI that has no tab would create an empty document.
    if (uri.scheme === "untitled" && !findTextTab(uri)) return undefined;
    try {
      return await vscode.workspace.openTextDocument(uri);
    } catch {
      return undefined;
    }
  }

  private attachEditor(document: vscode.TextDocument, panel: vscode.WebviewPanel): BoardEditor {
    const localResourceRoots = ["dist", "media"].map((name) => vscode.Uri.joinPath(this.extensionUri, name));
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media/icon.svg");
    panel.webview.options = { enableScripts: true, localResourceRoots };
    panel.webview.html = renderPage(panel.webview, this.extensionUri);
    const editor = new BoardEditor(document, panel, this.server);
    this.editors.add(editor);
    panel.onDidChangeViewState(() => this.overrides.setTarget(this.activeEditor));
    panel.onDidDispose(() => {
      editor.dispose();
      this.editors.delete(editor);
      this.overrides.setTarget(this.activeEditor);
    });
    this.overrides.setTarget(this.activeEditor);
    return editor;
  }
}

function findTextColumn(document: vscode.TextDocument): vscode.ViewColumn | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document === document)?.viewColumn;
}

function isBoardTab({ input }: vscode.Tab): boolean {
  // VS Code adds a prefix to the view type of a tab.
  return input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE);
}
