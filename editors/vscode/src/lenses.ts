// VS Code cancels its code lens update if the editor loses the focus just after an edit, and then shows a
// stale count. So the lenses are requested again after the last edit.

import * as vscode from "vscode";
import { containsPuzzles } from "./languages";
import type { ServerConnection } from "./server";

/** Longer than the delay of VS Code's own update, which a refresh would restart. */
const REFRESH_DEBOUNCE_MS = 1500;

export function refreshLensesAfterEdits(server: ServerConnection): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  return vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (!containsPuzzles(document)) return;
    clearTimeout(timer);
    timer = setTimeout(() => void server.refreshLenses(document), REFRESH_DEBOUNCE_MS);
  });
}
