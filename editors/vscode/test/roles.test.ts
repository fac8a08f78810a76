// After files or settings change, the window shows what it would show after a reload.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { Workbench } from "./workbench.ts";

const PUZZLE = "3 6\n321.#.\n.##.#@\n......\n";
const PROJECT_DIRECTORIES = ["rename", "rename-test", "delete-test", "unsaved", "settings", "override"];

let workbench: Workbench;

before(async () => {
  // A recursive watcher on Linux can miss a directory that is created together with its parent.
  const placeholders = PROJECT_DIRECTORIES.flatMap((name) => [`${name}/in/.keep`, `${name}/out/.keep`]);
  workbench = await Workbench.start({
    ...Object.fromEntries(placeholders.map((path) => [path, ""])),
    "chosen.txt": PUZZLE,
    "contest.in": PUZZLE,
  });
});
afterEach(() => workbench.closeAllEditors());
after(() => workbench.close());

/** Creates a project in `directory` with one test, and opens its answer file. */
async function openAnswerFile(directory: string, answer: string) {
  workbench.writeFile(`${directory}/snake.toml`, 'include = ["in/*.txt"]\nstrict = true\n');
  workbench.writeFile(`${directory}/in/1.txt`, PUZZLE);
  workbench.writeFile(`${directory}/out/1.txt`, answer);
  await workbench.openPath(`${directory}/out/1.txt`);
  await workbench.waitForLanguage("Snake Answers");
}

function waitForSquiggle(state: "attached" | "detached") {
  return workbench.page.locator(".squiggly-error").first().waitFor({ state });
}

// This test must be first: the server is not running yet.
test("a contest test without snake.toml gets its lens and diagnostics when it is opened", async () => {
  await workbench.openFile("contest.in");
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.page.keyboard.press("Control+End");
  await workbench.page.keyboard.type("1 4\n321.\n");
  await waitForSquiggle("attached");
});

test("an answer file is checked again after it and then its test are renamed", async () => {
  await openAnswerFile("rename", "5\n");
  await waitForSquiggle("attached");
  await workbench.renameInExplorer("1.txt", "2.txt");
  await workbench.waitForLanguage("Plain Text");
  workbench.renameOnDisk("rename/in/1.txt", "rename/in/2.txt");
  await workbench.waitForLanguage("Snake Answers");
  await waitForSquiggle("attached");
  await workbench.focusText();
  await workbench.page.keyboard.press("Control+A");
  await workbench.page.keyboard.type("6\n");
  await workbench.page.keyboard.press("Control+S");
  await workbench.waitUntil("the saved answer", () => workbench.readFile("rename/out/2.txt") === "6\n");
  await waitForSquiggle("detached");
});

for (const operation of ["rename", "delete"]) {
  test(`no problem remains on a test after a ${operation} while its answer file is open`, async () => {
    const directory = `${operation}-test`;
    await openAnswerFile(directory, "5\n");
    await workbench.runCommand("View: Focus Problems");
    await workbench.waitForText(".markers-panel .monaco-list-row", `${directory}/in`);
    if (operation === "rename") workbench.renameOnDisk(`${directory}/in/1.txt`, `${directory}/in/3.txt`);
    else workbench.deleteOnDisk(`${directory}/in/1.txt`);
    await workbench.waitForLanguage("Plain Text");
    const rows = workbench.page.locator(".markers-panel .monaco-list-row");
    const staleRows = rows.filter({ hasText: new RegExp(`1\\.txt.*${directory}/in|has no puzzle`) });
    await workbench.waitUntil("no stale problem", async () => (await staleRows.count()) === 0);
    await workbench.runCommand("View: Toggle Panel Visibility");
  });
}

test("correcting the answers edits an answer file that has unsaved changes", async () => {
  await openAnswerFile("unsaved", "5\n");
  await workbench.page.keyboard.type("4");
  await workbench.waitForEditorText("45\n");
  await workbench.openPath("unsaved/in/1.txt");
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.pickAction("Correct the answers in");
  await workbench.waitForText(".notification-list-item-message", "1.txt");
  await workbench.openPath("unsaved/out/1.txt");
  await workbench.waitForEditorText("6\n");
});

test("a language is released and claimed again as the settings change", async () => {
  workbench.writeFile("settings/snake.toml", 'include = ["*.txt"]\n');
  workbench.writeFile("settings/puzzle.txt", PUZZLE);
  await workbench.openPath("settings/puzzle.txt");
  await workbench.waitForLanguage("Snake");
  workbench.writeFile("settings/snake.toml", "");
  await workbench.waitForLanguage("Plain Text");
  await workbench.findLens(/moves/).waitFor({ state: "detached" });
  workbench.writeFile("settings/snake.toml", 'include = ["*.txt"]\n');
  await workbench.findLens(/^6\smoves/).waitFor();
});

test("a chosen language overrides a claim, and follows a rename", async () => {
  workbench.writeFile("override/snake.toml", 'include = ["*.txt"]\n');
  workbench.writeFile("override/declined.txt", PUZZLE);
  workbench.writeFile("override/claimed.txt", PUZZLE);
  await workbench.openPath("override/declined.txt");
  await workbench.waitForLanguage("Snake");
  await workbench.startCommand("Change Language Mode");
  await workbench.page.locator(".quick-input-box input[placeholder*='Language']").fill("Plain Text");
  await workbench.pickChoice("Plain Text");
  await workbench.waitForLanguage("Plain Text");
  await workbench.renameInExplorer("declined.txt", "still-declined.txt");
  // A claim of another file shows that the languages have been derived again.
  await workbench.openPath("override/claimed.txt");
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.openPath("override/still-declined.txt");
  assert.equal((await workbench.page.locator('[id="status.editor.mode"]').innerText()).trim(), "Plain Text");
});

test("a file that was chosen as a puzzle is one after a rename while it is closed", async () => {
  await workbench.openPath("chosen.txt");
  await workbench.runCommand("Snake: Treat This File as a Puzzle");
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.closeAllEditors();
  await workbench.renameInExplorer("chosen.txt", "renamed.txt");
  await workbench.openFile("renamed.txt");
  await workbench.findLens(/^6\smoves/).waitFor();
});
