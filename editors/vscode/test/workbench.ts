// Real VS Code, with the packaged extension, in a headless browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium, errors, type Locator, type Page } from "playwright-core";

const TIMEOUT_MS = 60_000;
const POLL_MS = 200;
/** The timeout after which an action without a visible effect is retried. */
const RETRY_MS = 3000;
const WEBVIEW_POLL_MS = 250;
const PACKAGE = `snake-lsp-${process.platform}-${process.arch}.vsix`;

export const WINDOW = { width: 1280, height: 760 };

const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  // An editor that has just been opened takes the focus some time later.
  "workbench.quickOpen.closeOnFocusLost": false,
};

function writeFileWithParents(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Returns false if `attempt` rejects with a timeout. */
function completesBeforeTimeout(attempt: Promise<unknown>) {
  return attempt.then(
    () => true,
    (error: unknown) => {
      if (error instanceof errors.TimeoutError) return false;
      throw error;
    },
  );
}

export class Workbench {
  readonly page: Page;
  private readonly home: string;
  readonly close: () => Promise<void>;

  private constructor(page: Page, home: string, close: () => Promise<void>) {
    this.page = page;
    this.home = home;
    this.close = close;
  }

  static async start(files: Record<string, string>, { trusted = true, scale = 1, vsix = PACKAGE } = {}) {
    const editors = process.env.SNAKE_EDITORS;
    assert(editors, "run editors/test, which installs VS Code and sets SNAKE_EDITORS");
    const home = mkdtempSync(join(tmpdir(), "snake-"));
    for (const [name, text] of Object.entries(files)) writeFileWithParents(join(home, "levels", name), text);
    writeFileWithParents(join(home, "data/Machine/settings.json"), "{}");
    writeFileWithParents(
      join(home, "data/User/settings.json"),
      JSON.stringify({ ...SETTINGS, "security.workspace.trust.startupPrompt": "never" }),
    );

    const node = join(editors, "bin/node");
    const env = { ...process.env, HOME: home, EXTENSIONS_GALLERY: "{}" };
    const common = [
      join(editors, "share/code-server/out/node/entry.js"),
      ...[
        "--config",
        join(home, "config.yaml"),
        "--user-data-dir",
        join(home, "data"),
        "--extensions-dir",
        join(home, "extensions"),
      ],
      ...["--disable-telemetry", "--disable-update-check"],
    ];
    execFileSync(node, [...common, "--install-extension", vsix], { env, stdio: "pipe" });
    const serving = [
      "--bind-addr",
      "127.0.0.1:0",
      "--auth",
      "none",
      "--disable-proxy",
      "--disable-getting-started-override",
    ];
    const server = spawn(node, [...common, ...serving, ...(trusted ? ["--disable-workspace-trust"] : [])], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const address = await new Promise<string>((resolve, reject) => {
      server.on("exit", () => reject(new Error("code-server ended")));
      server.stdout.on("data", (data) => {
        const url = /listening on (http:\S+)/.exec(String(data))?.[1];
        if (url) resolve(url);
      });
    });

    const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
    const page = await browser.newPage({ viewport: WINDOW, deviceScaleFactor: scale });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(`${address}?folder=${join(home, "levels")}`);
    await page.locator(".explorer-folders-view").getByRole("treeitem").first().waitFor();
    return new Workbench(page, home, async () => {
      await browser.close();
      process.kill(-Number(server.pid), "SIGKILL");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  get preview() {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  writeFile(name: string, text: string) {
    writeFileWithParents(join(this.home, "levels", name), text);
  }

  readFile(name: string) {
    return readFileSync(join(this.home, "levels", name), "utf8");
  }

  renameOnDisk(oldName: string, newName: string) {
    renameSync(join(this.home, "levels", oldName), join(this.home, "levels", newName));
  }

  deleteOnDisk(name: string) {
    rmSync(join(this.home, "levels", name));
  }

  /** `name` must be visible in the Explorer. */
  async renameInExplorer(name: string, newName: string) {
    const explorer = this.page.locator(".explorer-folders-view");
    await explorer.getByRole("treeitem", { name, exact: true }).click({ button: "right" });
    await this.clickMenuItem(/^Rename/);
    await explorer.locator("input").fill(newName);
    await explorer.locator("input").press("Enter");
    await explorer.getByRole("treeitem", { name: newName }).waitFor();
  }

  /** Runs an item of the application menu, such as `File` and `Save`. */
  async runMenuItem(menu: string, item: RegExp) {
    await this.page.getByRole("menuitem", { name: "Application Menu" }).click();
    await this.page.getByRole("menuitem", { name: menu, exact: true }).click();
    await this.clickMenuItem(item);
  }

  private async clickMenuItem(label: RegExp) {
    const item = this.page.locator(".monaco-menu .action-label", { hasText: label });
    // A menu item ignores clicks for its first 100 ms.
    await item.click({ delay: 200 });
  }

  async waitForTabs(...expected: string[]) {
    const getLabels = () => this.page.locator(".tabs-container .tab .label-name").allInnerTexts();
    await this.waitUntil("the tabs", async () => isDeepStrictEqual(await getLabels(), expected)).catch(
      async () => assert.deepEqual(await getLabels(), expected),
    );
  }

  async closeTab(label: string) {
    await this.page
      .locator(".tabs-container .tab")
      .getByText(label, { exact: true })
      .click({ button: "middle" });
  }

  /** Waits until the status bar shows `language` for the active editor. */
  async waitForLanguage(language: string) {
    await this.waitForText('[id="status.editor.mode"]', new RegExp(`^\\s*${language}\\s*$`));
  }

  /** Makes the workspace a Git repository, with one commit of all its files. */
  commitAll() {
    const git = (...args: string[]) => execFileSync("git", args, { cwd: join(this.home, "levels") });
    git("init", "-q");
    git("add", ".");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Add levels");
  }

  async reloadWindow() {
    // The browser warns while VS Code has yet to back up an unsaved change, and a user would then stay.
    await this.waitUntil("a reload", async () => {
      const outcome = new Promise<boolean>((resolve) => {
        this.page.once("load", () => resolve(true));
        this.page.once("dialog", (warning) => resolve(warning.dismiss().then(() => false)));
      });
      await this.startCommand("Developer: Reload Window");
      return outcome.finally(() => this.page.removeAllListeners("dialog"));
    });
  }

  /** The settings of the machine that the server runs on. */
  writeMachineSettings(settings: object) {
    writeFileWithParents(join(this.home, "data/Machine/settings.json"), JSON.stringify(settings));
  }

  /** Opens a file, and leaves the cursor in it. */
  async openFile(name: string) {
    const item = this.page.locator(".explorer-folders-view").getByRole("treeitem", { name });
    await item.waitFor();
    await item.dblclick();
    await this.page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  /** Opens a file by its path relative to the workspace. */
  async openPath(path: string) {
    await this.submitQuickInput(join(this.home, "levels", path), basename(path));
    await this.page.locator(`.monaco-editor.focused[data-uri$="${path}"]`).waitFor();
  }

  async focusText() {
    await this.waitForWebviewFocusPoll();
    await this.page.keyboard.press("Control+1");
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    await this.waitForWebviewFocusPoll();
  }

  /** A webview polls for the focus, and misses it going and coming back between two polls. */
  private async waitForWebviewFocusPoll() {
    for (const webview of await this.page.locator("iframe.webview.ready").all()) {
      // A frame's timers fire in order, so this one ends after its next poll.
      const host = webview.contentFrame().locator("body");
      await host.evaluate((_, ms) => new Promise((end) => window.setTimeout(end, ms)), WEBVIEW_POLL_MS + 50);
    }
  }

  private async typeInPalette(text: string) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
  }

  /** Runs a command without waiting for the palette to close, for commands that prompt. */
  async startCommand(title: string) {
    await this.waitUntil(`the command ${title}`, async () => {
      // The palette lists the commands that apply at the moment when it opens.
      await this.typeInPalette(`>${title}`);
      if (await completesBeforeTimeout(this.findChoice(title).waitFor({ timeout: RETRY_MS }))) return true;
      await this.page.locator(".quick-input-box input").press("Escape");
      return false;
    });
    await this.pickChoice(title);
  }

  async submitQuickInput(text: string, choice: string | RegExp) {
    await this.typeInPalette(text);
    await this.pickChoice(choice);
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  async runCommand(title: string) {
    await this.startCommand(title);
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  async goToPosition(line: number, column: number) {
    await this.submitQuickInput(`:${line}:${column}`, /Press|Go to/);
  }

  /** Waits until `target`, a locator or a selector, matches a visible element with `text`. */
  async waitForText(target: string | Locator, text: string | RegExp) {
    const locator = typeof target === "string" ? this.page.locator(target) : target;
    await locator.filter({ hasText: text, visible: true }).first().waitFor();
  }

  findLens(text: RegExp) {
    return this.page.locator(".codelens-decoration a", { hasText: text }).first();
  }

  async pickAction(title: string) {
    await this.page.keyboard.press("Control+.");
    await this.waitForText(".action-widget .monaco-list-row", title);
    while (
      !(await this.page.locator(".action-widget .monaco-list-row.focused").innerText()).includes(title)
    ) {
      await this.page.keyboard.press("ArrowDown");
    }
    await this.page.keyboard.press("Enter");
  }

  /** Shows the hover at the cursor. VS Code closes it if the editor is redrawn just then. */
  async showHover(text: RegExp) {
    const hover = this.page.locator(".monaco-hover").filter({ hasText: text, visible: true });
    await this.waitUntil(`a hover with ${text}`, async () => {
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
      return completesBeforeTimeout(hover.first().waitFor({ timeout: RETRY_MS }));
    });
  }

  /** Polls `isReached`, for a state that no selector matches. */
  async waitUntil(description: string, isReached: () => boolean | Promise<boolean>) {
    const deadline = Date.now() + TIMEOUT_MS;
    while (!(await isReached())) {
      assert(Date.now() < deadline, `timeout while waiting for ${description}`);
      await setTimeout(POLL_MS);
    }
  }

  /** The text in the first editor, as far as it is on the screen. */
  getEditorText() {
    return this.page
      .locator(".editor-instance .view-lines")
      .first()
      .evaluate((view) =>
        [...view.querySelectorAll<HTMLElement>(".view-line")]
          .sort((left, right) => left.offsetTop - right.offsetTop)
          .map((line) => line.textContent?.replaceAll("\u00a0", " "))
          .join("\n"),
      );
  }

  async waitForEditorText(expected: string) {
    await this.waitUntil("the text", async () => (await this.getEditorText()) === expected).catch(async () =>
      assert.equal(await this.getEditorText(), expected),
    );
  }

  private findChoice(text: string | RegExp) {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  }

  async pickChoice(choice: string | RegExp) {
    await this.findChoice(choice).click();
  }

  /** Answers the dialog that asks where to save. */
  async saveAs(name: string) {
    await this.waitForText(".quick-input-title", "Save As");
    await this.waitForText(".quick-input-list .monaco-list-row", ".snake");
    await this.page.locator(".quick-input-box input").fill(join(this.home, "levels", name));
    await this.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  }

  /** Closes every editor, and discards unsaved changes. */
  async closeAllEditors() {
    const discard = this.page.getByRole("button", { name: "Don't Save" });
    // A test that has failed may have left a menu open.
    await this.page.keyboard.press("Escape");
    await this.runCommand("View: Close All Editor Groups");
    await this.waitUntil("all tabs to close", async () => {
      if (await discard.isVisible()) await completesBeforeTimeout(discard.click({ timeout: RETRY_MS }));
      return (await this.page.locator(".tabs-container .tab").count()) === 0;
    });
  }
}
