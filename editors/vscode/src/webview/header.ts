// The header: the puzzle's name, metadata and verdict, and the level navigation.

import type { FullPuzzle } from "../protocol";
import { getElement, setEnabled } from "./dom";
import { LatestRequest, sendMessage } from "./host";
import type { KeyBindings } from "./mode";

export class Header {
  readonly keyBindings: KeyBindings = {
    PageUp: () => sendMessage({ kind: "navigate", direction: "previous" }),
    PageDown: () => sendMessage({ kind: "navigate", direction: "next" }),
    n: () => sendMessage({ kind: "newLevel" }),
  };
  private puzzle: FullPuzzle | undefined;
  private readonly routesRequest = new LatestRequest("snake/routes", (routes) =>
    this.showMetadata(routes?.summary),
  );

  constructor() {
    getElement("#previous").onclick = () => sendMessage({ kind: "navigate", direction: "previous" });
    getElement("#next").onclick = () => sendMessage({ kind: "navigate", direction: "next" });
    getElement("#new-level").onclick = getElement("#first-level").onclick = () =>
      sendMessage({ kind: "newLevel" });
  }

  showPuzzle(puzzle: FullPuzzle): void {
    const { name, headline, verdict, rows, cols } = puzzle.board;
    this.puzzle = puzzle;
    getElement("#name").textContent = getElement("#name").title = name;
    getElement("#verdict").textContent = getElement("#verdict").title = headline;
    getElement("main").dataset.verdict = verdict;
    getElement("#board").ariaLabel = `Board of ${rows} rows and ${cols} columns. ${headline}.`;
    setEnabled("#previous", puzzle.previous !== null);
    setEnabled("#next", puzzle.next !== null);
    this.routesRequest.refreshReply(verdict === "solved");
  }

  private showMetadata(routeSummary: string | undefined): void {
    if (!this.puzzle) return;
    const { index, count, board } = this.puzzle;
    const fields = [
      count > 1 && `${index + 1} of ${count}`,
      board.dialect,
      `${board.rows} × ${board.cols}`,
      routeSummary,
    ];
    getElement("#facts").textContent = fields.filter(Boolean).join(" · ");
  }
}
