// Replaces the text of a document with a minimal edit.

import * as vscode from "vscode";

/**
 * Changes `document` to `newText`, and returns whether the edit was applied. Only the lines that
 * differ are replaced, so that cursors and boards outside them keep their positions.
 */
export async function replaceText(document: vscode.TextDocument, newText: string): Promise<boolean> {
  const oldLines = splitLines(document.getText());
  const newLines = splitLines(newText);
  const maxCommonCount = Math.min(oldLines.length, newLines.length);
  let prefixCount = 0;
  while (prefixCount < maxCommonCount && oldLines[prefixCount] === newLines[prefixCount]) prefixCount++;
  let suffixCount = 0;
  while (
    prefixCount + suffixCount < maxCommonCount &&
    oldLines.at(-1 - suffixCount) === newLines.at(-1 - suffixCount)
  )
    suffixCount++;

  const range = new vscode.Range(prefixCount, 0, oldLines.length - suffixCount, 0);
  const replacement = newLines.slice(prefixCount, newLines.length - suffixCount).join("");
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, document.validateRange(range), replacement);
  return vscode.workspace.applyEdit(edit);
}

/** Each line keeps its line terminator. */
function splitLines(text: string): string[] {
  return text.split(/(?<=\n)/);
}
