// Queries on the open tabs.

import * as vscode from "vscode";

export function isSameUri(left: vscode.Uri, right: vscode.Uri): boolean {
  return left.toString() === right.toString();
}

export function getAllTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

export function isTextTabOf(tab: vscode.Tab, uri: vscode.Uri): boolean {
  return tab.input instanceof vscode.TabInputText && isSameUri(tab.input.uri, uri);
}

export function findTextTab(uri: vscode.Uri): vscode.Tab | undefined {
  return getAllTabs().find((tab) => isTextTabOf(tab, uri));
}
