// Where a user sees the extension's screenshot.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { Board } from "./board.ts";
import { LINUX, buildPackageOn } from "./packaging.ts";
import { Workbench } from "./workbench.ts";

function waitForImage(workbench: Workbench, image: Locator) {
  return workbench.waitUntil("the picture", () =>
    image.evaluate((image: HTMLImageElement) => image.naturalWidth > 0),
  );
}

test("the page of a package that was built on GitHub shows the screenshot", async (context) => {
  const env = { GITHUB_SERVER_URL: "https://forge.invalid", GITHUB_REPOSITORY: "a/b", GITHUB_SHA: "c" };
  const folder = mkdtempSync(join(tmpdir(), "snake-page-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const vsix = join(folder, "page.vsix");
  writeFileSync(vsix, buildPackageOn({ host: LINUX, env }).bytes);
  const workbench = await Workbench.start({ "notes.txt": "" }, { vsix });
  context.after(() => workbench.close());
  await workbench.page
    .context()
    .route("https://forge.invalid/a/b/raw/c/editors/vscode/media/screenshot.png", (route) =>
      route.fulfill({ path: "media/screenshot.png" }),
    );

  await workbench.openFile("notes.txt");
  await workbench.runCommand("Extensions: Show Installed Extensions");
  await workbench.page.locator(".extension-list-item", { hasText: "snake-lsp" }).locator(".name").click();
  await waitForImage(workbench, workbench.preview.locator("img"));
});

test("the walkthrough of any package shows it, and starts a level", async (context) => {
  const workbench = await Workbench.start({ "notes.txt": "" });
  context.after(() => workbench.close());
  await workbench.openFile("notes.txt");
  await workbench.startCommand("Welcome: Open Walkthrough...");
  await workbench.pickChoice("Get Started with Snake Puzzles");
  await waitForImage(workbench, workbench.page.locator(".getting-started-media img"));
  await workbench.page.getByRole("button", { name: "New Level", exact: true }).click();
  await workbench.pickChoice("Blank grid level");
  await new Board(workbench).waitForText("#verdict", "4 moves");
});
