// Locates the server's binary, and manages its language client.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { CodeLensRequest, LanguageClient, State, type Middleware } from "vscode-languageclient/node";
import { DOCUMENT_SELECTOR } from "./languages";

const BINARY_NAME = process.platform === "win32" ? "snake-lsp.exe" : "snake-lsp";

export class ServerConnection {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** Fires with `onDidSynchronize`, and when a search finishes. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly synchronizeEmitter = new vscode.EventEmitter<void>();
  /** The server has started or stopped, or has received a newly opened document. */
  readonly onDidSynchronize = this.synchronizeEmitter.event;
  private readonly log = vscode.window.createOutputChannel("Snake Puzzles", { log: true });
  private client: Promise<LanguageClient | undefined> | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: Middleware,
  ) {
    this.onDidSynchronize(() => this.changeEmitter.fire());
  }

  get isStarted(): boolean {
    return this.client !== undefined;
  }

  start(): void {
    this.client ??= this.launchServer();
  }

  restart(): void {
    this.client = this.stop().then(() => this.launchServer());
  }

  async stop(): Promise<void> {
    // Disposing of the client rejects if the server has crashed, in which case it has already stopped.
    await (await this.client)?.dispose().catch(() => undefined);
  }

  /** Returns null if the server is not running, or if the request fails, as when an edit invalidates it. */
  async sendRequest<Reply>(
    method: string,
    params: object,
    token?: vscode.CancellationToken,
  ): Promise<Reply | null> {
    const client = await this.client;
    if (!client?.isRunning()) return null;
    const reply = token
      ? client.sendRequest<Reply>(method, params, token)
      : client.sendRequest<Reply>(method, params);
    return reply.catch((error: unknown) => {
      this.log.debug(`${method}: ${String(error)}`);
      return null;
    });
  }

  async refreshLenses(document: vscode.TextDocument): Promise<void> {
    (await this.client)
      ?.getFeature(CodeLensRequest.method)
      .getProvider(document)
      ?.onDidChangeCodeLensEmitter.fire();
  }

  /** If `snake.server.path` is set, it is the only candidate: there is no fallback. */
  private listBinaryCandidates(): string[] {
    const configuredPath = vscode.workspace.getConfiguration("snake").get<unknown>("server.path");
    if (typeof configuredPath !== "string" || !configuredPath)
      return [this.context.asAbsolutePath(`server/${BINARY_NAME}`), BINARY_NAME];
    const workspaceDirectory = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    // A relative path must not resolve to a binary in an untrusted workspace.
    const baseDirectory = vscode.workspace.isTrusted && workspaceDirectory ? workspaceDirectory : homedir();
    return [
      /[\\/]/.test(configuredPath)
        ? resolve(baseDirectory, configuredPath.replace(/^~(?=[\\/])/, homedir()))
        : configuredPath,
    ];
  }

  private async launchServer(): Promise<LanguageClient | undefined> {
    const failures: string[] = [];
    for (const command of this.listBinaryCandidates()) {
      try {
        const { stdout } = await promisify(execFile)(command, ["--version"], {
          cwd: homedir(),
          timeout: 10_000,
        });
        if (!stdout.startsWith("snake-lsp")) throw new Error("it is some other program");
        return await this.startClient(command);
      } catch (error) {
        const { code, message } = error as NodeJS.ErrnoException;
        failures.push(`${command} (${code === "ENOENT" ? "not found" : message})`);
      }
    }
    const message = `The snake-lsp server could not start. Tried: ${failures.join("; ")}.`;
    this.log.error(message);
    void vscode.window.showErrorMessage(message, "Open Settings").then((choice) => {
      if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", "snake.server.path");
    });
    return undefined;
  }

  private async startClient(command: string): Promise<LanguageClient> {
    const client = new LanguageClient(
      "snake",
      "Snake Puzzles",
      { command, args: ["serve"], options: { cwd: homedir() } },
      {
        documentSelector: DOCUMENT_SELECTOR,
        synchronize: { configurationSection: "snake" },
        outputChannel: this.log,
        middleware: {
          ...this.middleware,
          didOpen: async (document, next) => {
            await next(document);
            this.synchronizeEmitter.fire();
          },
        },
      },
    );
    client.registerFeature({
      fillClientCapabilities: (capabilities) =>
        (capabilities.experimental = { snakePreview: true, snakeLineEnds: true }),
      initialize: () => undefined,
      getState: () => ({ kind: "static" }),
      clear: () => undefined,
    });
    client.onNotification("snake/didSolve", () => this.changeEmitter.fire());
    client.onDidChangeState(({ newState }) => {
      // Open documents are sent just after the state changes.
      if (newState !== State.Starting) setTimeout(() => this.synchronizeEmitter.fire(), 100);
    });
    await client.start();
    return client;
  }
}
