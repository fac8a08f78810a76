import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { Board } from "./board.ts";
import { Workbench } from "./workbench.ts";

const PUZZLE = "3 6\n321.#.\n.##.#@\n......\n";
const TITLE = "<img src=x onerror=alert(1)> <b>bold</b>";

let workbench: Workbench;

before(async () => {
  workbench = await Workbench.start({
    "first.snake": PUZZLE,
    "broken.snake": "2 5\n321#@\n...#.\n\n2 4\n321.\n..@\n",
    "cave.snake": `${TITLE}\n3 3 2\n3 3\n3 2\n2\n1 2\n2 1\n\n0 0 0\n`,
    "other.txt": PUZZLE,
    "tests/01.txt": PUZZLE,
  });
});
afterEach(() => workbench.closeAllEditors());
after(() => workbench.close());

test("the lens, the squiggle, the problem and the hover follow the apple", async () => {
  await workbench.openFile("first.snake");
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.waitForText(".statusbar-item", "6 moves");
  await workbench.showHover(/6\smoves.*RDDRRU/s);

  await workbench.goToPosition(3, 6);
  await workbench.page.keyboard.press("Delete");
  await workbench.page.keyboard.type(".");
  await workbench.page.locator(".squiggly-error").first().waitFor();
  await workbench.findLens(/^Invalid:\smissing\sapple/).waitFor();
  await workbench.page.keyboard.press("Control+Shift+M");
  await workbench.waitForText(".markers-panel .monaco-list-row", "the board has no apple");
  // This file is not open.
  await workbench.waitForText(".markers-panel .monaco-list-row", "expected 4 tiles in row 2, found 3");
  await workbench.runCommand("View: Toggle Panel Visibility");
});

test("the preview plays to the apple, and its edits can be undone", async () => {
  await workbench.openFile("first.snake");
  await workbench.findLens(/^6\smoves/).click();
  await workbench.waitForText(workbench.preview.locator("#move"), "Move 6 of 6");
  await workbench.preview.getByRole("button", { name: "Step back" }).click();
  await workbench.waitForText(workbench.preview.locator("#move"), "Move 5 of 6");

  await workbench.page.mouse.click(...(await new Board(workbench).getCellCenter(2, 5)));
  await workbench.waitForText(".view-line", /^\.##\.\.@$/);
  await workbench.findLens(/^4\smoves/).waitFor();
  await workbench.waitForText(workbench.preview.locator("#verdict"), "4 moves");
  await workbench.page.keyboard.press("Control+Z");
  await workbench.waitForText(".view-line", /^\.##\.#@$/);
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.waitForText(workbench.preview.locator("#verdict"), "6 moves");

  await workbench.page.mouse.move(...(await new Board(workbench).getCellCenter(2, 6)));
  await workbench.page.mouse.down();
  await workbench.page.mouse.move(...(await new Board(workbench).getCellCenter(1, 4)), { steps: 4 });
  await workbench.page.mouse.up();
  await workbench.waitForText(".view-line", /^321@#\.$/);
  await workbench.waitForText(workbench.preview.locator("#verdict"), /^1 move$/);

  await workbench.page.keyboard.press("h");
  await workbench.page.keyboard.press("ArrowDown");
  await workbench.waitForText(workbench.preview.locator("#cell"), "Row 2, column 4: floor, 2 moves");
  await workbench.page.keyboard.press("a");
  await workbench.findLens(/^2\smoves/).waitFor();
  await workbench.focusText();
});

test("a click on a stone keeps the count right, and a title stays text", async () => {
  await workbench.openFile("cave.snake");
  await workbench.runCommand("Snake: Open Board Preview");
  await workbench.waitForText(
    workbench.preview.locator("#reasons"),
    "Stones separate the snake from the exit",
  );
  assert.equal(await workbench.preview.locator("#name").innerText(), TITLE);
  await workbench.page.mouse.click(...(await new Board(workbench).getCellCenter(1, 2)));
  await workbench.findLens(/^4\smoves/).waitFor();
  await workbench.waitForText(".view-line", /^1$/);
  await workbench.focusText();
});

test("a quick fix pads a row, and another removes a wall", async () => {
  await workbench.openFile("broken.snake");
  await workbench.findLens(/^Invalid/).waitFor();
  await workbench.goToPosition(7, 2);
  await workbench.pickAction("Change row 2 to `..@.`");
  await workbench.findLens(/^1\smove/).waitFor();
  await workbench.goToPosition(2, 4);
  await workbench.pickAction("Remove this wall: solvable in 2 moves");
  await workbench.findLens(/^2\smoves/).waitFor();
});

test("the route is drawn over the text on request", async () => {
  await workbench.openFile("first.snake");
  await workbench.runCommand("Snake: Show or Hide the Route in the Text");
  await workbench.page.waitForFunction(() =>
    [...document.querySelectorAll(".view-line span")].some(
      (span) => getComputedStyle(span, "::after").content === '"→↓↓→→↑"',
    ),
  );
  await workbench.runCommand("Snake: Show or Hide the Route in the Text");
});

test("other files are puzzles only on request, or if snake.toml includes them", async () => {
  await workbench.openFile("other.txt");
  await workbench.waitForText(".statusbar-item", "Plain Text");
  await workbench.runCommand("Snake: Treat This File as a Puzzle");
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.closeAllEditors();

  workbench.writeFile("tests/snake.toml", "include = ['*.txt']");
  workbench.writeFile("tests/01.ans", "5\n");
  await workbench.submitQuickInput("01.txt", "01.txt");
  await workbench.findLens(/^6\smoves/).waitFor();
  await workbench.page.locator(".squiggly-error").first().waitFor();
});

test("a server that cannot start says what was tried, and a restart fixes it", async () => {
  await workbench.openFile("first.snake");
  workbench.writeMachineSettings({ "snake.server.path": "/nowhere/snake-lsp" });
  await workbench.waitForText(".notification-list-item-message", "Tried: /nowhere/snake-lsp (not found)");
  await workbench.findLens(/moves/).waitFor({ state: "detached" });
  workbench.writeMachineSettings({ "snake.inlayHints": true });
  await workbench.waitForText('.view-line span[class*="dyn-rule"]', /6\smoves/);
  await workbench.runCommand("Snake: Restart Server");
  await workbench.goToPosition(3, 6);
  await workbench.page.keyboard.press("Backspace");
  await workbench.page.keyboard.type(".");
  await workbench.findLens(/^4\smoves/).waitFor();
});
