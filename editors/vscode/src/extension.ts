// The extension's entry point. The server does all parsing, validation and solving.

import * as vscode from "vscode";
import { createLevel } from "./board/command";
import { BoardProvider } from "./board/provider";
import { SolutionPlayer } from "./board/solution";
import { LanguageSynchronizer } from "./languageSynchronizer";
import { CursorTracker } from "./cursor";
import { trackPuzzleEditor } from "./languages";
import { refreshLensesAfterEdits } from "./lenses";
import type { Position } from "./protocol";
import { RouteOverlay } from "./route";
import { ServerConnection } from "./server";
import { startServerOnDemand } from "./startup";
import { createVerdictStatusItem } from "./status";

let activeServer: ServerConnection | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (activeServer = new ServerConnection(context, {
    executeCommand: async (command, args, next) => {
      // A click on a lens plays the solution. In other editors, the server shows a message instead.
      if (command === "snake.showSolution") return player.playSolution(...(args as [string, Position]));
      // The server records answers for the test file on disk, so it is saved first.
      if (command === "snake.recordAnswers") await vscode.workspace.save(vscode.Uri.parse(args[0] as string));
      return (await next(command, args)) as unknown;
    },
  }));
  const cursorTracker = new CursorTracker(server);
  const boardProvider = new BoardProvider(context.extensionUri, server);
  const player: SolutionPlayer = new SolutionPlayer(boardProvider);
  const routeOverlay = new RouteOverlay(cursorTracker);

  async function openBoard(uri?: unknown): Promise<void> {
    const editor = vscode.window.activeTextEditor ?? cursorTracker.state?.editor;
    const document =
      uri instanceof vscode.Uri ? await vscode.workspace.openTextDocument(uri) : editor?.document;
    if (!document) return;
    const board = boardProvider.openBoard(document, { preserveFocus: true });
    if (editor?.document === document) await board.showPuzzleAt(editor.selection.active);
  }

  context.subscriptions.push(
    cursorTracker,
    boardProvider.register(),
    player.register(),
    routeOverlay,
    createVerdictStatusItem(cursorTracker),
    startServerOnDemand(server),
    new LanguageSynchronizer(server, context.workspaceState),
    trackPuzzleEditor(),
    refreshLensesAfterEdits(server),
    vscode.commands.registerCommand("snake.openPreview", openBoard),
    vscode.commands.registerCommand("snake.newLevel", () => createLevel(boardProvider)),
    vscode.commands.registerCommand("snake.showText", () => boardProvider.activeEditor?.showText()),
    vscode.commands.registerCommand("snake.toggleRoute", () => routeOverlay.toggleVisibility()),
    vscode.commands.registerCommand("snake.restartServer", () => server.restart()),
    vscode.commands.registerCommand("snake.useLineFeeds", (uri: string) => {
      const edit = new vscode.WorkspaceEdit();
      edit.set(vscode.Uri.parse(uri), [vscode.TextEdit.setEndOfLine(vscode.EndOfLine.LF)]);
      return vscode.workspace.applyEdit(edit);
    }),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("snake.server.path") && server.restart(),
    ),
  );
}

export function deactivate(): Promise<void> | undefined {
  return activeServer?.stop();
}
