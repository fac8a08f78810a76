import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { Workbench } from "./workbench.ts";

const PUZZLE = "3 6\n321.#.\n.##.#@\n......\n";

let workbench: Workbench;

before(async () => {
  workbench = await Workbench.start({
    "notes.md": `# Search\n\nSome prose: 1 2\n\n\`\`\`snake\n${PUZZLE}\`\`\`\n`,
    "snake.toml": "include = ['*.in']\nstrict = true\n",
    "01.in": PUZZLE,
    "01.ans": "6\n",
    "windows.in": "1 5\r\n321.@\r\n",
    "windows.ans": "2\n",
    "chosen.txt": "1 4\n321@\n",
    "old.snake": "1 6\n321...\n",
  });
});
afterEach(() => workbench.closeAllEditors());
after(() => workbench.close());

test("a snake block in Markdown gets colours, a lens, a hover, a preview and squiggles", async () => {
  await workbench.openFile("notes.md");
  await workbench.findLens(/^6\smoves/).waitFor();
  const row = workbench.page.locator(".view-line", { hasText: /^321\.#\.$/ });
  await row.locator("span > span").nth(2).waitFor();
  await workbench.goToPosition(6, 1);
  await workbench.showHover(/6\smoves.*RDDRRU/s);
  await workbench.runCommand("Snake: Open Board Preview");
  await workbench.waitForText(workbench.preview.locator("#name"), "Search");
  await workbench.focusText();
  await workbench.goToPosition(8, 7);
  await workbench.page.keyboard.press("Backspace");
  await workbench.page.locator(".squiggly-error").first().waitFor();
  await workbench.findLens(/^Invalid/).waitFor();
});

test("an answer file is checked as it is typed, with its test closed", async () => {
  await workbench.openFile("01.ans");
  await workbench.waitForText(".statusbar-item", "Snake Answers");
  await workbench.page.keyboard.type("1");
  await workbench.page.locator(".squiggly-error").first().waitFor();
  await workbench.page.keyboard.press("Backspace");
  await workbench.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
});

test("recording the answer of an unsaved test saves the test too", async () => {
  await workbench.openFile("01.in");
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.goToPosition(2, 6);
  await workbench.page.keyboard.press("Backspace");
  await workbench.page.keyboard.type(".");
  await workbench.findLens(/^4\smoves/).waitFor();
  await workbench.goToPosition(1, 1);
  await workbench.pickAction("Correct the answers in 01.ans");
  await workbench.waitForText(".notification-list-item-message", "Recorded in 01.ans");
  assert.deepEqual(
    [workbench.readFile("01.in"), workbench.readFile("01.ans")],
    [PUZZLE.replace("#", "."), "4\n"],
  );
});

test("the layout fix changes the line ends", async () => {
  await workbench.openFile("windows.in");
  await workbench.waitForText(".statusbar-item", "CRLF");
  await workbench.findLens(/^2\smoves/).waitFor();
  await workbench.goToPosition(1, 4);
  await workbench.pickAction("Give the file the contest's layout");
  await workbench.waitForText(".statusbar-item", /^\s*LF\s*$/);
});

test("the old side of a Git diff brings no error back", async () => {
  workbench.commitAll();
  workbench.writeFile("old.snake", "1 6\n321..@\n");
  await workbench.openFile("old.snake");
  await workbench.findLens(/^3\smoves/).waitFor();
  await workbench.page.locator(".dirty-diff-glyph").first().waitFor({ state: "attached" });
  await workbench.runCommand("Git: Open Changes");
  await workbench.waitForText(".monaco-diff-editor .view-line", "321...");
  // An error on the new side shows that the server has caught up with both.
  await workbench.page.locator(".monaco-diff-editor .modified .view-line").last().click();
  await workbench.page.keyboard.press("Control+End");
  await workbench.page.keyboard.type("Bye");
  await workbench.page.keyboard.press("Control+Shift+M");
  await workbench.waitForText(".markers-panel .monaco-list-row", "notes are not allowed");
  assert.equal(
    await workbench.page.locator(".markers-panel .monaco-list-row", { hasText: "no apple" }).count(),
    0,
  );
  await workbench.runCommand("View: Toggle Panel Visibility");
});

test("a file that was chosen as a puzzle is still one after a reload", async () => {
  await workbench.openFile("chosen.txt");
  await workbench.runCommand("Snake: Treat This File as a Puzzle");
  await workbench.findLens(/^1\smove/).waitFor();
  await workbench.closeAllEditors();
  await workbench.reloadWindow();
  await workbench.openFile("chosen.txt");
  await workbench.findLens(/^1\smove/).waitFor();
});
