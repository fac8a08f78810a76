// The page object for the board. Rows and columns are one-based.

import assert from "node:assert/strict";
import type { Workbench } from "./workbench.ts";

type CellPosition = [row: number, col: number];

export class Board {
  private readonly workbench: Workbench;

  constructor(workbench: Workbench) {
    this.workbench = workbench;
  }

  /** Opens a file with its board beside it. */
  async openFile(name: string) {
    await this.workbench.openFile(name);
    await this.workbench.page.getByRole("button", { name: /^Open Board Preview/ }).click();
    await this.findElement("main, #empty").filter({ visible: true }).waitFor();
  }

  findElement(selector: string) {
    return this.workbench.preview.locator(selector);
  }

  waitForText(selector: string, text: string | RegExp) {
    return this.workbench.waitForText(this.findElement(selector), text);
  }

  clickButton(name: string | RegExp) {
    return this.workbench.preview.getByRole("button", { name, exact: true }).first().click();
  }

  async pressKeys(...keys: string[]) {
    for (const key of keys) await this.workbench.page.keyboard.press(key);
  }

  /** Gives the board keyboard focus, with a click that changes nothing. */
  async focus() {
    await this.clickButton("Fit the board (0)");
    // VS Code notices a moment later.
    const activeBoard = '.editor-group-container.active [id^="webview-editor-element"]';
    await this.workbench.page.locator(activeBoard).waitFor({ state: "attached" });
  }

  async getBoundingBox() {
    const box = await this.findElement("#board").boundingBox();
    assert(box);
    return box;
  }

  /** The center of a cell, in page coordinates. */
  async getCellCenter(row: number, col: number): Promise<[number, number]> {
    const label = await this.findElement("#board").getAttribute("aria-label");
    const [rows, cols] = label?.match(/\d+/g)?.map(Number) ?? [];
    assert(rows && cols);
    const box = await this.getBoundingBox();
    return [box.x + (box.width * (col - 0.5)) / cols, box.y + (box.height * (row - 0.5)) / rows];
  }

  async clickCell(row: number, col: number) {
    await this.workbench.page.mouse.click(...(await this.getCellCenter(row, col)));
  }

  async dragThroughCells(from: CellPosition, ...through: CellPosition[]) {
    const { mouse } = this.workbench.page;
    await mouse.move(...(await this.getCellCenter(...from)));
    await mouse.down();
    for (const position of through) await mouse.move(...(await this.getCellCenter(...position)));
    await mouse.up();
  }

  /** The colour of a layer, at a point that is given in cells from the top left. */
  getPixelColor(layer: "#ground" | "#pieces", down: number, right: number) {
    return this.findElement(layer).evaluate(
      async (canvas: HTMLCanvasElement, { down, right }) => {
        await new Promise(requestAnimationFrame);
        const board = document.querySelector("#board") as HTMLElement;
        const side = board.getBoundingClientRect().height / Number(board.ariaLabel?.match(/\d+/));
        const x = board.offsetLeft + right * side;
        const y = board.offsetTop + down * side;
        const context = canvas.getContext("2d") as CanvasRenderingContext2D;
        const [red = 0, green = 0, blue = 0, opacity = 0] = context.getImageData(x, y, 1, 1).data;
        return { red, green, blue, opacity };
      },
      { down, right },
    );
  }
}
