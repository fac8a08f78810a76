// Maps URIs across renames of files and directories.

import type * as vscode from "vscode";

export type Renames = vscode.FileRenameEvent["files"];

/** Whether `uri` is `ancestor` or is inside that directory. */
export function isWithin(uri: vscode.Uri, ancestor: vscode.Uri): boolean {
  return `${uri.toString()}/`.startsWith(`${ancestor.toString()}/`);
}

/** The new URI of `uri`, or `uri` itself if `renames` does not affect it. */
export function applyRenames(uri: vscode.Uri, renames: Renames): vscode.Uri {
  const rename = renames.find(({ oldUri }) => isWithin(uri, oldUri));
  if (!rename) return uri;
  return rename.newUri.with({ path: rename.newUri.path + uri.path.slice(rename.oldUri.path.length) });
}
