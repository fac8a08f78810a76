// The quick pick for the kind and dialect of a new level.

import * as vscode from "vscode";
import type { Gesture } from "../protocol";

const LEVEL_KINDS = [
  { name: "Blank", description: "An open board to draw on", generated: false },
  { name: "Generated", description: "A finished level to play or change", generated: true },
];

const DIALECTS = [
  { dialect: "grid", name: "grid", description: "Walls and an apple" },
  { dialect: "holedox", name: "Holedox", description: "Stones and an exit" },
  { dialect: "kattis", name: "Kattis", description: "An apple and no walls" },
];

export async function pickLevel({ needsDialect }: { needsDialect: boolean }): Promise<Gesture | undefined> {
  const formats = needsDialect ? DIALECTS : [undefined];
  const choices = formats.flatMap((format) =>
    LEVEL_KINDS.map(({ name, description, generated }) => ({
      label: format ? `${name} ${format.name} level` : `${name} level`,
      description: format?.description ?? description,
      gesture: { change: "newLevel", generated, dialect: format?.dialect } as const,
    })),
  );
  // A webview receives the focus asynchronously, which would close the quick pick.
  const choice = await vscode.window.showQuickPick(choices, { title: "New Level", ignoreFocusOut: true });
  return choice?.gesture;
}
