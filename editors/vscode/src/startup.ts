// Starts the server once the workspace or an open document may need it.

import * as vscode from "vscode";
import { ANSWER_LANGUAGE_ID, containsPuzzles } from "./languages";
import type { ServerConnection } from "./server";

const PROJECT_FILES = "**/{snake.toml,*.[sS][nN][aA][kK][eE]}";
/** Only the server can determine whether such a file belongs to a snake contest. */
const CONTEST_FILE = /\.(in|ans|out|a)$/i;

function needsServer(document: vscode.TextDocument): boolean {
  const isContestFile = document.uri.scheme === "file" && CONTEST_FILE.test(document.uri.path);
  return isContestFile || document.languageId === ANSWER_LANGUAGE_ID || containsPuzzles(document);
}

export function startServerOnDemand(server: ServerConnection): vscode.Disposable {
  const checkDocument = (document: vscode.TextDocument): void => {
    if (!server.isStarted && needsServer(document)) server.start();
  };
  vscode.workspace.textDocuments.forEach(checkDocument);
  void vscode.workspace.findFiles(PROJECT_FILES, "**/node_modules/**", 1).then((uris) => {
    if (uris.length > 0) server.start();
  });
  const watcher = vscode.workspace.createFileSystemWatcher(PROJECT_FILES);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(() => server.start()),
    watcher.onDidChange(() => server.start()),
    vscode.workspace.onDidOpenTextDocument(checkDocument),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkDocument(document)),
  );
}
