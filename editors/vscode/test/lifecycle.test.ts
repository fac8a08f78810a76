// Saving, renaming and closing lose neither text nor an open board.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { Board } from "./board.ts";
import { Workbench } from "./workbench.ts";

const PUZZLE = "2 5\n321.@\n.....\n";
const EDITED_PUZZLE = "2 5\n321.@\n#....\n";

let workbench: Workbench;
let board: Board;

before(async () => {
  const names = ["close", "alone", "rename", "source"];
  workbench = await Workbench.start(Object.fromEntries(names.map((name) => [`${name}.snake`, PUZZLE])));
  board = new Board(workbench);
});
afterEach(() => workbench.closeAllEditors());
after(() => workbench.close());

async function createLevel() {
  await workbench.startCommand("Snake: New Level");
  await workbench.pickChoice("Blank grid level");
  await board.waitForText("#verdict", "4 moves");
}

test("closing the board keeps the unsaved text, and shows no prompt", async () => {
  await board.openFile("close.snake");
  await board.clickCell(2, 1);
  await workbench.waitForEditorText(EDITED_PUZZLE);
  await workbench.focusText();
  await workbench.page.keyboard.press("Control+End");
  await workbench.page.keyboard.type("// typed");
  await workbench.closeTab("Board: close.snake");
  await workbench.waitForTabs("close.snake");
  assert.equal(await workbench.getEditorText(), `${EDITED_PUZZLE}// typed`);

  await workbench.runMenuItem("File", /^Save$/);
  await workbench.waitUntil(
    "the saved text",
    () => workbench.readFile("close.snake") === `${EDITED_PUZZLE}// typed`,
  );
});

test("a board without a text tab edits and saves its file", async () => {
  await board.openFile("alone.snake");
  await workbench.closeTab("alone.snake");
  await workbench.waitForTabs("Board: alone.snake");
  await board.focus();
  await board.clickCell(2, 1);
  await workbench.waitForTabs("Board: alone.snake", "alone.snake");
  await workbench.runMenuItem("File", /^Save$/);
  await workbench.waitUntil("the saved text", () => workbench.readFile("alone.snake") === EDITED_PUZZLE);
});

test("Undo, Redo and Save in the menu work on the board of a new level", async () => {
  await createLevel();
  const blankText = await workbench.getEditorText();
  await board.clickCell(1, 1);
  await workbench.waitForText(".view-line", "#........");
  await workbench.runMenuItem("Edit", /^Undo$/);
  await workbench.waitForEditorText(blankText);
  await workbench.runMenuItem("Edit", /^Redo$/);
  await workbench.waitForText(".view-line", "#........");

  await workbench.runMenuItem("File", /^Save$/);
  await workbench.waitForText(".quick-input-list .monaco-list-row", ".snake");
  assert.match(
    await workbench.page.locator(".quick-input-box input").inputValue(),
    /\/levels\/Untitled-1\.snake$/,
  );
  await workbench.saveAs("saved.snake");
  await workbench.waitForTabs("saved.snake", "Board: saved.snake");
  assert.match(workbench.readFile("saved.snake"), /^7 9\n#\.{8}\n/);
  await board.focus();
  await board.pressKeys("Control+Z");
  await workbench.waitForEditorText(blankText);
});

test("Ctrl+Z in an input box undoes its text, and not the active board", async () => {
  await createLevel();
  await board.clickCell(1, 1);
  await workbench.waitForText(".view-line", "#........");
  const editedText = await workbench.getEditorText();
  await workbench.page.keyboard.press("F1");
  const input = workbench.page.locator(".quick-input-box input");
  await input.pressSequentially("x");
  await input.press("Control+Z");
  await workbench.waitUntil("the undone input", async () => !(await input.inputValue()).includes("x"));
  assert.equal(await workbench.getEditorText(), editedText);
});

test("Save As in the menu works on the board of a new level, and again on its file", async () => {
  await createLevel();
  for (const name of ["first-copy.snake", "second-copy.snake"]) {
    await board.focus();
    await workbench.runMenuItem("File", /^Save As/);
    await workbench.saveAs(name);
    await workbench.waitForTabs(name, `Board: ${name}`);
  }
  await board.clickCell(1, 1);
  await workbench.waitForText(".view-line", "#........");
});

test("the board follows a new level that is saved from its text tab", async () => {
  await createLevel();
  await workbench.focusText();
  await workbench.page.keyboard.press("Control+S");
  await workbench.saveAs("from-text.snake");
  await workbench.waitForTabs("from-text.snake", "Board: from-text.snake");
  await board.clickCell(1, 1);
  await workbench.waitForText(".view-line", "#........");
});

test("the board follows Save As in the text tab", async () => {
  await board.openFile("source.snake");
  await board.clickCell(2, 1);
  await workbench.waitForEditorText(EDITED_PUZZLE);
  await workbench.focusText();
  await workbench.runMenuItem("File", /^Save As/);
  await workbench.saveAs("target.snake");
  await workbench.waitForTabs("target.snake", "Board: target.snake");
  await board.clickCell(2, 2);
  await workbench.waitForEditorText("2 5\n321.@\n##...\n");
  assert.deepEqual(
    [workbench.readFile("source.snake"), workbench.readFile("target.snake")],
    [PUZZLE, EDITED_PUZZLE],
  );
});

test("the board and its unsaved edits survive a rename in the Explorer, and then a reload", async () => {
  await board.openFile("rename.snake");
  await board.clickCell(2, 1);
  await workbench.waitForEditorText(EDITED_PUZZLE);
  await workbench.renameInExplorer("rename.snake", "moved.snake");
  await workbench.waitForTabs("moved.snake", "Board: moved.snake");
  await board.clickCell(2, 2);
  await workbench.waitForEditorText("2 5\n321.@\n##...\n");
  await workbench.reloadWindow();
  await board.waitForText("#verdict", "2 moves");
  await workbench.waitForTabs("moved.snake", "Board: moved.snake");
});

test("the board closes when its untitled text is discarded", async () => {
  await createLevel();
  await workbench.closeTab("Untitled-1.snake");
  await workbench.page.getByRole("button", { name: "Don't Save" }).click();
  await workbench.waitForTabs();
});
