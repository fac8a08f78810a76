// Making and changing levels on the board.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { Board } from "./board.ts";
import { Workbench } from "./workbench.ts";

const OPEN_BOARD = "3 6\n321...\n......\n.....@\n";
const HOLEDOX_CASE = "3 3 2\n(3,3)\n(3,2)\n0\n\n0 0 0\n";

let workbench: Workbench;
let board: Board;

before(async () => {
  workbench = await Workbench.start({
    "empty.snake": "",
    "open.snake": OPEN_BOARD,
    "cave.snake": HOLEDOX_CASE,
    "kattis.snake": "2 4\n1 0 . A\n. . . .\n",
    "ragged.snake": "2 4\n3?1.\n...\n",
    "short.snake": "2 4\n321@\n...\n",
    "apples.snake": "1 11\n321@@@@@@@@\n",
    "orchard.snake": `1 153\n321${"@".repeat(150)}\n`,
    "stones.snake": "3 3 2\n3 3\n3 2\n2\n1 1\n5 2\n\n0 0 0\n",
    "idle.snake": "2 5\n321..\n#...@\n",
    "pack.snake": `One\n${OPEN_BOARD}\nTwo\n${OPEN_BOARD}`,
    "notes.md": "Prose\n\n> ```snake\n> 1 4\n> 321@\n> ```\n",
  });
  board = new Board(workbench);
});
afterEach(() => workbench.closeAllEditors());
after(() => workbench.close());

test("a level is made and played with the mouse alone, and is whole after a reload", async () => {
  await board.openFile("empty.snake");
  await board.clickButton("New level");
  await workbench.pickChoice("Blank grid level");
  await board.waitForText("#facts", "7 × 9");
  await board.clickButton("Rows and columns (R)");
  for (const edge of ["top row", "top row", "bottom row", "bottom row", "right column"])
    await board.clickButton(`Remove the ${edge}`);
  await board.waitForText("#facts", "3 × 8");
  await board.clickButton("Snake (S)");
  await board.dragThroughCells([3, 1], [1, 1], [1, 2]);
  await board.clickButton("Walls (W)");
  await board.dragThroughCells([2, 2], [2, 5]);
  await board.dragThroughCells([2, 8], [1, 4]);
  const level = "3 8\n21.@....\n3####...\n4.......\n";
  await workbench.waitForEditorText(level);

  await board.clickButton("Play");
  await board.clickCell(1, 3);
  await board.clickCell(1, 4);
  await board.waitForText("#advice", "Solved in 2 moves. No route is shorter.");
  await board.clickButton("Record route");
  await workbench.waitForEditorText(`// route RR\n${level}`);
  await board.pressKeys("Control+S");
  await workbench.waitUntil(
    "the saved level",
    () => workbench.readFile("empty.snake") === `// route RR\n${level}`,
  );

  await workbench.reloadWindow();
  await board.waitForText("#advice", "Solved in 2 moves.");
  await board.waitForText("#facts", "3 × 8");
  await workbench.waitForEditorText(`// route RR\n${level}`);
});

test("a level that was never saved is whole after a reload too", async () => {
  await workbench.startCommand("Snake: New Level");
  await workbench.pickChoice("Blank grid level");
  await board.waitForText("#verdict", "4 moves");
  await board.dragThroughCells([3, 6], [5, 6]);
  await board.waitForText("#verdict", "8 moves");
  await workbench.reloadWindow();
  await board.waitForText("#verdict", "8 moves");
  await board.clickCell(4, 6);
  await workbench.waitForText(".view-line", ".321...@.");
  await board.waitForText("#verdict", "4 moves");
});

test("each drag is one undo step, and a drag from a wall erases", async () => {
  await board.openFile("open.snake");
  await board.dragThroughCells([2, 1], [2, 5]);
  await board.waitForText("#facts", "the only shortest route");
  await board.dragThroughCells([2, 2], [2, 4]);
  await workbench.waitForEditorText("3 6\n321...\n#...#.\n.....@\n");
  await board.pressKeys("Control+Z");
  await workbench.waitForEditorText("3 6\n321...\n#####.\n.....@\n");
  await board.pressKeys("Control+Z");
  await workbench.waitForEditorText(OPEN_BOARD);
  await board.pressKeys("Control+Y");
  await workbench.waitForEditorText("3 6\n321...\n#####.\n.....@\n");
});

test("fast undos take back every click, and the keys after them stay on the board", async () => {
  await board.openFile("open.snake");
  const cells = await Promise.all([1, 2, 3, 4].map((col) => board.getCellCenter(2, col)));
  for (const cell of cells) await workbench.page.mouse.click(...cell);
  await board.pressKeys("Control+Z", "Control+Z", "Control+Z", "Control+Z", "a");
  await workbench.waitForEditorText("3 6\n321...\n...@..\n......\n");
  await workbench.findLens(/^2\smoves/).waitFor();
  await board.pressKeys("ArrowRight", "Enter");
  await workbench.waitForEditorText("3 6\n321...\n...@#.\n......\n");
});

test("an undo shows the puzzle that it changes", async () => {
  await board.openFile("pack.snake");
  await board.waitForText("#name", "One");
  await board.clickCell(2, 1);
  await workbench.waitForText(".view-line", "#.....");
  await board.clickButton("Next level (Page Down)");
  await board.waitForText("#name", "Two");
  await board.pressKeys("Control+Z");
  await board.waitForText("#name", "One");
  await workbench.waitForEditorText(`One\n${OPEN_BOARD}\nTwo\n${OPEN_BOARD}`);
});

test("the keyboard alone paints, draws the snake and resizes", async () => {
  await board.openFile("open.snake");
  await board.focus();
  const dragByKeys = async (...keys: string[]) => {
    await workbench.page.keyboard.down("Shift");
    await board.pressKeys(...keys);
    await workbench.page.keyboard.up("Shift");
  };
  await board.pressKeys("ArrowDown");
  await dragByKeys("ArrowLeft", "ArrowLeft");
  await board.pressKeys("ArrowDown", "s");
  await dragByKeys("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
  await board.pressKeys("r", "ArrowLeft", "Shift+ArrowUp");
  await workbench.waitForEditorText("2 7\n.###...\n.4321.@\n");
});

test("Holedox and Kattis keep their own style, and the exit says that it is fixed", async () => {
  await board.openFile("cave.snake");
  await board.dragThroughCells([1, 1], [2, 2]);
  await board.waitForText("#cell", "The exit is always at row 1, column 1.");
  assert.doesNotMatch(await board.findElement("#keys").innerText(), /apple/);
  await board.dragThroughCells([1, 2], [1, 3]);
  await board.pressKeys("r", "ArrowUp");
  await workbench.waitForEditorText("4 3 2\n(4,3)\n(4,2)\n2\n(2,2)\n(2,3)\n\n0 0 0\n");
  await workbench.closeAllEditors();

  await board.openFile("kattis.snake");
  await board.dragThroughCells([2, 1], [2, 3]);
  await workbench.waitForEditorText("2 4\n. . . A\n2 1 0 .\n");
});

test("an invalid board is repaired on the board", async () => {
  await board.openFile("ragged.snake");
  await board.waitForText("#reasons", "Row 2, column 3: Expected 4 tiles in row 2, found 3.");
  assert.doesNotMatch(await board.findElement("#keys").innerText(), /apple/);
  await board.clickButton(/^Change row 2/);
  await board.waitForText("#reasons code", "?");
  assert.doesNotMatch(await board.findElement("#reasons").innerText(), /`/);
  await board.clickButton("Snake (S)");
  await board.dragThroughCells([1, 1], [1, 3]);
  await board.waitForText("#reasons", "The board has no apple.");
  await board.clickButton("Place the apple");
  await board.clickCell(2, 4);
  await workbench.waitForEditorText("2 4\n321.\n...@\n");
});

test("the missing cell of a short row can be clicked", async () => {
  await board.openFile("short.snake");
  await board.waitForText("#reasons", "Expected 4 tiles in row 2, found 3.");
  await board.clickCell(2, 4);
  await workbench.waitForEditorText("2 4\n321@\n...#\n");
});

test("a double click on a fix applies it once, and reports no refusal", async () => {
  await board.openFile("short.snake");
  await workbench.preview
    .getByRole("button", { name: /^Change row 2/ })
    .first()
    .dblclick();
  await board.waitForText("#verdict", "1 move");
  // The routes are requested after both clicks. `#empty-notice` retains the last notice.
  await board.waitForText("#facts", "shortest route");
  assert.equal(await board.findElement("#empty-notice").textContent(), "");
  assert.equal(await workbench.getEditorText(), "2 4\n321@\n....\n");
});

test("every problem is listed and counted", async () => {
  await board.openFile("apples.snake");
  await board.waitForText("#reasons", "7 problems.");
  await board.clickButton("Row 1, column 11");
  await board.waitForText("#cell", "Row 1, column 11: apple, faulty");
  await workbench.closeAllEditors();

  await board.openFile("orchard.snake");
  await board.waitForText("#reasons", "149 problems; the first 100 are listed.");
});

test("stones on the exit and off the board are removed on the board", async () => {
  await board.openFile("stones.snake");
  await board.waitForText("#reasons", "Line 6: 5 2 is outside the board.");
  await board.clickCell(1, 1);
  await board.clickButton("Remove this stone");
  await workbench.waitForEditorText("3 3 2\n3 3\n3 2\n0\n\n0 0 0\n");
  await board.waitForText("#verdict", "4 moves");
});

test("the board stays where it is when the verdict changes", async () => {
  await board.openFile("idle.snake");
  const before = await board.getBoundingBox();
  await board.dragThroughCells([1, 4], [2, 4]);
  await board.waitForText("#reasons", "Walls separate the snake from the apple.");
  assert.deepEqual(await board.getBoundingBox(), before);
});

test("the routes are counted, and idle walls are shown on request", async () => {
  await board.openFile("idle.snake");
  await board.waitForText("#facts", "3 shortest routes");
  const solid = await board.getPixelColor("#ground", 1.2, 0.2);
  await board.clickButton("Idle walls");
  await board.waitForText("#idle-count", "1 idle wall");
  const faded = await board.getPixelColor("#ground", 1.2, 0.2);
  assert(faded.opacity < solid.opacity / 2);
});

test("a block in a Markdown quote is edited inside its quote", async () => {
  await workbench.openFile("notes.md");
  await workbench.findLens(/^1\smove/).waitFor();
  await workbench.runCommand("Snake: Open Board Preview");
  await board.focus();
  await board.pressKeys("r", "ArrowDown");
  await workbench.waitForEditorText("Prose\n\n> ```snake\n> 2 4\n> 321@\n> ....\n> ```\n");
});

test("a generated level is added after the one that is shown", async () => {
  await board.openFile("cave.snake");
  await board.clickButton("New level (N)");
  await workbench.pickChoice("Generated level");
  await board.waitForText("#facts", /^2 of 2 · holedox.*shortest route/);
  await board.focus();
  await board.pressKeys("Control+Z");
  await workbench.waitForEditorText(HOLEDOX_CASE);
});

test("with no file open, a new level starts one", async () => {
  await workbench.startCommand("Snake: New Level");
  await workbench.pickChoice("Blank Kattis level");
  await board.waitForText("#facts", "kattis · 7 × 9");
  await workbench.waitForText(".view-line", ".210...A.");
  const blank = await workbench.getEditorText();
  await board.dragThroughCells([4, 8], [1, 1]);
  await workbench.waitForText(".view-line", "A........");
  await board.pressKeys("Control+Z");
  await workbench.waitForEditorText(blank);
  await board.pressKeys("Control+Z");
  await board.waitForText("#empty", "There is no puzzle to show.");
  await board.pressKeys("Control+Y", "Control+Y");
  await workbench.waitForText(".view-line", "A........");

  await board.pressKeys("Control+S");
  await workbench.saveAs("new.snake");
  await workbench.waitUntil("the text and its board", async () => {
    const tabs = await workbench.page.locator(".tabs-container .tab").allInnerTexts();
    return tabs.length === 2 && tabs.every((tab) => tab.includes("new.snake"));
  });
  await board.waitForText("#facts", "kattis · 7 × 9");
  assert.match(workbench.readFile("new.snake"), /^7 9\nA\.{8}\n/);
});

test("the board of an untitled file keeps its text, and never undoes typing", async () => {
  await workbench.runCommand("File: New Untitled Text File");
  await workbench.page.locator('.monaco-editor.focused[data-uri^="untitled"]').waitFor();
  await workbench.page.keyboard.type("1 5\n321.@\n");
  await workbench.runCommand("Snake: Treat This File as a Puzzle");
  await workbench.findLens(/^2\smoves/).click();
  await board.waitForText("#move", "Move 2 of 2");
  await board.clickButton("Back to the start (Home)");
  await board.clickCell(1, 4);
  await workbench.waitForEditorText("1 5\n321#@\n");
  await workbench.focusText();
  await workbench.page.keyboard.press("Control+End");
  await workbench.page.keyboard.type("//");
  await board.focus();
  await board.pressKeys("Control+Z");
  await board.waitForText("#cell", "The board has nothing to undo.");
  assert.equal(await workbench.getEditorText(), "1 5\n321#@\n//");
});
