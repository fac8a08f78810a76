// The heat map and idle wall overlays, which are computed only while they are enabled.

import type { IdleWalls } from "../protocol";
import { formatCount, getElement, setEnabled, setPressed } from "./dom";
import { findMaxMoveCount } from "./background";
import { LatestRequest, restoredState, persistState } from "./host";
import type { KeyBindings } from "./mode";
import { refreshStatus } from "./status";
import type { BoardView } from "./view";

export class Overlays {
  readonly keyBindings: KeyBindings = {
    h: () => this.toggleOverlay("heat"),
    i: () => this.toggleOverlay("idle"),
  };
  private readonly isEnabled = { heat: restoredState.heat ?? false, idle: restoredState.idle ?? false };
  private readonly requests = {
    heat: new LatestRequest("snake/heat", (heat) => this.showHeatMap(heat)),
    idle: new LatestRequest("snake/idleWalls", (idle) => this.showIdleWalls(idle)),
  };

  constructor(private readonly view: BoardView) {
    getElement("#heat").onclick = () => this.toggleOverlay("heat");
    getElement("#idle").onclick = () => this.toggleOverlay("idle");
  }

  refreshOverlays(): void {
    setEnabled("#idle", this.view.board?.wallName !== null);
    this.refreshOverlay("heat");
    this.refreshOverlay("idle");
  }

  clearOverlays(): void {
    for (const request of Object.values(this.requests)) request.refreshReply(false);
  }

  private toggleOverlay(overlay: "heat" | "idle"): void {
    this.isEnabled[overlay] = !this.isEnabled[overlay];
    persistState(this.isEnabled);
    this.refreshOverlay(overlay);
  }

  private refreshOverlay(overlay: "heat" | "idle"): void {
    setPressed(`#${overlay}`, this.isEnabled[overlay]);
    this.requests[overlay].refreshReply(this.isEnabled[overlay]);
  }

  private showHeatMap(heat: number[] | null): void {
    const placeholder = this.view.board?.verdict === "invalid" ? "needs a valid board and snake" : "…";
    getElement("#legend").hidden = !this.isEnabled.heat;
    getElement("#hottest").textContent = heat ? formatCount(findMaxMoveCount(heat), "move") : placeholder;
    this.view.updateBackground({ heat });
    refreshStatus(this.view);
  }

  private showIdleWalls(idle: IdleWalls | null): void {
    getElement("#idle-count").textContent = this.isEnabled.idle ? this.formatIdleSummary(idle) : "";
    this.view.updateBackground({ idleWalls: idle?.cells ?? [] });
  }

  private formatIdleSummary(idle: IdleWalls | null): string {
    const { wallName, verdict } = this.view.board ?? {};
    if (!wallName) return "";
    if (verdict === "invalid" || verdict === "undecided") return `Idle ${wallName}s need a proven verdict.`;
    if (!idle) return `Looking for idle ${wallName}s…`;
    const countText = formatCount(idle.cells.length, `idle ${wallName}`);
    const limitNote = idle.isComplete ? "" : " The search limit was reached, so others may be idle too.";
    return `${countText}${idle.cells.length > 0 ? ", struck through. Each can go while the others stand" : ""}.${limitNote}`;
  }
}
