// Playing a level, watching its solution, and finding one's way on the board.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Board } from "./board.ts";
import { WINDOW, Workbench } from "./workbench.ts";

const PUZZLE = "3 6\n321.#.\n.##.#@\n......\n";
/** Its solution is long enough to be paused on a slow machine. */
const LONG_CORRIDOR = `1 60\n321${".".repeat(56)}@\n`;
const SPACE_DELAYS_MS = [0, 30, 150];

/** 200 x 200, with the apple in the middle and a character that is no tile further on. */
function buildLargeBoard(): string {
  const rows = Array.from({ length: 200 }, () => ".".repeat(200));
  rows[0] = "321".padEnd(200, ".");
  rows[99] = "@".padStart(100, ".").padEnd(200, ".");
  rows[149] = "?".padStart(170, ".").padEnd(200, ".");
  return `200 200\n${rows.join("\n")}\n`;
}

let workbench: Workbench;
let board: Board;

before(async () => {
  workbench = await Workbench.start({
    "first.snake": PUZZLE,
    "long.snake": LONG_CORRIDOR,
    ...Object.fromEntries(SPACE_DELAYS_MS.map((delayMs) => [`space-${delayMs}.snake`, LONG_CORRIDOR])),
    "trap.snake": "2 4\n321.\n##@#\n",
    "hungry.snake": "1 5\n321..\n",
    "large.snake": buildLargeBoard(),
    "three.snake": `One\n${PUZZLE}\nTwo\n${PUZZLE}\nThree\n${PUZZLE}`,
    "pack.snake": `One\n${PUZZLE}\nTwo\n${PUZZLE}`,
  });
  board = new Board(workbench);
});
afterEach(() => workbench.closeAllEditors());
after(() => workbench.close());

test("the snake is steered, refused, taken back and compared, and the text stays", async () => {
  await board.openFile("first.snake");
  await board.clickButton("Play");
  await board.pressKeys("ArrowRight", "ArrowRight");
  await board.waitForText("#cell", "Move 2 (R) hits the wall at row 1, column 5.");
  await board.pressKeys("ArrowDown", "ArrowDown", "ArrowLeft", "Backspace", "Control+Z");
  await board.waitForText("#moves", /^RD$/);
  await board.waitForText("#made", "2 moves");
  await board.pressKeys("r");
  await board.waitForText("#made", "0 moves");
  const detour = "Right Down Down Left Left Left Up Up Right Right Right Down Down Right Right Up";
  await board.pressKeys(...detour.split(" ").map((direction) => `Arrow${direction}`));
  await board.waitForText("#advice", "Solved in 16 moves. It can be done in 6.");
  assert.equal(await workbench.getEditorText(), PUZZLE);
  await board.clickButton("Record route");
  await workbench.waitForEditorText(`// route RDDLLLUURRRDDRRU\n${PUZZLE}`);
  await board.waitForText("#record", "Recorded");
  await board.pressKeys("ArrowUp");
  await board.waitForText("#cell", "Move 17");
  await board.clickButton("Edit");
  await board.findElement("#cell:empty").waitFor({ state: "attached" });
});

test("a hint gives the best move, or says that the game is lost", async () => {
  await board.openFile("trap.snake");
  await board.clickButton("Play");
  await board.clickButton("Hint");
  await board.waitForText("#advice", "The apple is 1 move away. Go down.");
  await board.pressKeys("ArrowRight");
  await board.waitForText("#advice", "The apple cannot be reached from here.");
});

test("after a click on a count, Space pauses and is not typed", async () => {
  await workbench.openFile("long.snake");
  await workbench.findLens(/^57\smoves/).click();
  await board.findElement("#play.running").waitFor();
  await board.pressKeys("Space");
  await board.findElement("#play:not(.running)").waitFor();
  assert.doesNotMatch(await board.findElement("#move").innerText(), /57 of/);
  assert.equal(await workbench.getEditorText(), LONG_CORRIDOR);
});

for (const delayMs of SPACE_DELAYS_MS) {
  test(`Space ${delayMs} ms after a click on a count is not typed`, async () => {
    await workbench.openFile(`space-${delayMs}.snake`);
    await workbench.findLens(/^57\smoves/).hover();
    const { mouse, keyboard } = workbench.page;
    await mouse.down();
    await Promise.all([mouse.up(), setTimeout(delayMs).then(() => keyboard.press("Space"))]);
    await board.waitForText("#verdict", "57 moves");
    assert.equal(await workbench.getEditorText(), LONG_CORRIDOR);
    await workbench.page.locator(".tab.dirty").waitFor({ state: "detached" });

    await workbench.focusText();
    await keyboard.press("Space");
    await workbench.waitForEditorText(` ${LONG_CORRIDOR}`);
  });
}

test("two Page Downs without a pause move two levels", async () => {
  await board.openFile("three.snake");
  await board.focus();
  await board.findElement("#board").evaluate((element) => {
    for (let count = 0; count < 2; count++)
      element.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  });
  await board.waitForText("#name", "Three");
});

test("a count plays a board that is behind another tab", async () => {
  await board.openFile("first.snake");
  await board.focus();
  await workbench.openFile("trap.snake");
  await workbench.page.locator("iframe.webview.ready").waitFor({ state: "hidden" });
  await workbench.findLens(/^6\smoves/).click();
  await board.waitForText("#move", "Move 6 of 6");
});

test("a board that was the only tab moves beside the text", async () => {
  await board.openFile("first.snake");
  await workbench.focusText();
  await workbench.runCommand("View: Close Editor");
  await workbench.waitUntil(
    "one group",
    async () => (await workbench.page.locator(".editor-group-container").count()) === 1,
  );
  await board.focus();
  await workbench.runCommand("Snake: Show the Board's Text");
  await workbench.page.locator(".editor-instance .monaco-editor.focused").waitFor();
  await workbench.runCommand("View: Join All Editor Groups");
  await workbench.page.locator("iframe.webview.ready").waitFor({ state: "hidden" });
  await workbench.findLens(/^6\smoves/).click();
  await board.waitForText("#move", "Move 6 of 6");
  await workbench.waitForEditorText(PUZZLE);
  assert.deepEqual(await workbench.page.locator(".tabs-container .tab .label-name").allInnerTexts(), [
    "first.snake",
    "Board: first.snake",
  ]);

  await workbench.focusText();
  await workbench.runCommand("View: Join All Editor Groups");
  await workbench.page.locator("iframe.webview.ready").waitFor({ state: "hidden" });
  await workbench.runCommand("Snake: Open Board Preview");
  await workbench.page.locator(".editor-group-container").nth(1).waitFor();
  await board.waitForText("#verdict", "6 moves");
  await workbench.waitForEditorText(PUZZLE);
});

test("after playback, a cell is what is drawn on it", async () => {
  await workbench.openFile("first.snake");
  await workbench.findLens(/^6\smoves/).click();
  await board.waitForText("#move", "Move 6 of 6");
  await workbench.page.mouse.move(...(await board.getCellCenter(3, 5)));
  await board.waitForText("#cell", "Row 3, column 5: segment 3");
  await board.clickCell(3, 5);
  await board.waitForText("#cell", "The snake is back at its start");
  await board.waitForText("#move", "Move 0 of 6");
  await board.clickCell(3, 1);
  await workbench.waitForEditorText("3 6\n321.#.\n.##.#@\n#.....\n");
});

test("on a large board, a problem leads to its cell, and the apple can be grabbed", async () => {
  await board.openFile("large.snake");
  const fitted = await board.getBoundingBox();
  await board.clickButton("Row 150, column 170");
  await board.waitForText("#cell", "Row 150, column 170: floor, faulty");
  const zoomed = await board.getBoundingBox();
  assert.equal(Math.round(zoomed.width / 200), 24);
  await board.clickButton("Eraser (E)");
  await board.clickCell(150, 170);
  await board.waitForText("#verdict", "196 moves");
  await workbench.page.mouse.wheel(0, 100);
  await workbench.waitUntil("a pan", async () => (await board.getBoundingBox()).y < zoomed.y);

  await board.pressKeys("0");
  await workbench.waitUntil(
    "the fitted board",
    async () => (await board.getBoundingBox()).width === fitted.width,
  );
  await board.dragThroughCells([101, 101], [1, 50]);
  await board.waitForText("#verdict", /^4\d moves/);
  await board.pressKeys("+");
  await workbench.waitUntil("a zoom", async () => (await board.getBoundingBox()).width > fitted.width);

  const { keyboard, mouse } = workbench.page;
  await mouse.move(...(await board.getCellCenter(1, 50)));
  await keyboard.down("Control");
  await mouse.wheel(0, -600);
  await keyboard.up("Control");
  await workbench.waitUntil(
    "a zoom by the wheel",
    async () => (await board.getBoundingBox()).width > 2 * fitted.width,
  );
  const [x, y] = await board.getCellCenter(1, 50);
  await mouse.down({ button: "middle" });
  await mouse.move(x - 50, y);
  await mouse.up({ button: "middle" });
  await workbench.waitUntil("a pan by dragging", async () => (await board.getCellCenter(1, 50))[0] < x - 40);
});

test("the heat map has one hue, and the snake leaves its counts in view", async () => {
  await board.openFile("hungry.snake");
  await board.clickButton("Heat map");
  await board.waitForText("#hottest", "2 moves");
  const [near, far] = [
    await board.getPixelColor("#ground", 0.15, 3.15),
    await board.getPixelColor("#ground", 0.15, 4.15),
  ];
  assert(far.opacity > near.opacity);
  assert([near, far].every(({ red, green, blue }) => blue > green && green > red));
  assert.equal((await board.getPixelColor("#pieces", 0.5, 1.5)).opacity, 0);
});

test("the board is back on its puzzle after a reload", async () => {
  await board.openFile("pack.snake");
  await board.clickButton("Next level (Page Down)");
  await board.waitForText("#name", "Two");
  await workbench.reloadWindow();
  await board.waitForText("#name", "Two");
  await board.clickCell(3, 1);
  await workbench.waitForEditorText(`One\n${PUZZLE}\nTwo\n3 6\n321.#.\n.##.#@\n#.....\n`);
});

test("in a narrow pane, no control or message is cut off", async (context) => {
  await board.openFile("first.snake");
  await workbench.page.setViewportSize({ width: 800, height: 760 });
  context.after(() => workbench.page.setViewportSize(WINDOW));
  await workbench.waitUntil("a narrow pane", () =>
    board.findElement("main").evaluate((main) => main.clientWidth < 250),
  );
  const cutOff = () =>
    board
      .findElement("main, #facts, #cell, .controls")
      .evaluateAll((parts) =>
        parts
          .filter((part) => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight)
          .map((part) => part.textContent),
      );
  await board.waitForText("#facts", "the only shortest route");
  assert.deepEqual(await cutOff(), []);
  await board.clickButton("Play");
  await board.pressKeys("ArrowRight", "ArrowRight");
  await board.waitForText("#cell", "hits the wall");
  await board.pressKeys("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowUp", "ArrowUp");
  await board.waitForText("#cell", "Move 7");
  assert.deepEqual(await cutOff(), []);
});

test("in high contrast the floor is ruled, and a button shows that it is on", async () => {
  workbench.writeMachineSettings({ "workbench.colorTheme": "Default High Contrast" });
  await board.openFile("first.snake");
  await board.findElement("body.vscode-high-contrast").waitFor();
  const { blue, opacity } = await board.getPixelColor("#ground", 2.5, 1);
  assert(blue > 128 && opacity === 255);
  const fill = () =>
    board.findElement("#heat").evaluate((button) => getComputedStyle(button).backgroundColor);
  const off = await fill();
  await board.focus();
  await board.pressKeys("h");
  await board.waitForText("#hottest", "moves");
  assert.notEqual(await fill(), off);
});
