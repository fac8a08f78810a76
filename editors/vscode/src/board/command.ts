// The New Level command.

import * as vscode from "vscode";
import { containsPuzzles } from "../languages";
import { findTextTab } from "../tabs";
import { pickLevel } from "./levels";
import type { BoardProvider } from "./provider";

/** Adds a level to the active board or puzzle editor, or creates an untitled document for it. */
export async function createLevel(boardProvider: BoardProvider): Promise<void> {
  if (boardProvider.activeEditor) return boardProvider.activeEditor.promptForLevel();
  const textEditor = vscode.window.activeTextEditor;
  if (textEditor && containsPuzzles(textEditor.document)) {
    const board = boardProvider.openBoard(textEditor.document, { preserveFocus: true });
    await board.showPuzzleAt(textEditor.selection.active);
    return board.promptForLevel();
  }
  const gesture = await pickLevel({ needsDialect: true });
  if (!gesture) return;
  const document = await openEmptyUntitledDocument();
  const board = boardProvider.openBoard(document, { preserveFocus: false });
  await board.addLevel(gesture);
}

/** Opens an empty untitled document, whose name is the default in the Save As dialog. */
async function openEmptyUntitledDocument(): Promise<vscode.TextDocument> {
  const uri = findUnusedUri();
  // `openTextDocument` would create it with an associated path, and Save would then show no dialog.
  await vscode.commands.executeCommand("vscode.open", uri, { preview: false });
  return vscode.workspace.openTextDocument(uri);
}

/**
 * VS Code treats a name without `Untitled-N` as a path. The extension selects the language's defaults,
 * which stop VS Code from naming the file after its first line.
 */
function findUnusedUri(): vscode.Uri {
  for (let suffix = 1; ; suffix++) {
    const uri = vscode.Uri.from({ scheme: "untitled", path: `Untitled-${suffix}.snake` });
    if (!findTextTab(uri)) return uri;
  }
}
