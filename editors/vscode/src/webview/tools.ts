// The editing tools, and their instructions.

import type { Board } from "../protocol";

export const TOOLS = ["wall", "erase", "snake", "apple", "resize"] as const;
export type Tool = (typeof TOOLS)[number];

export const FIXED_EXIT_NOTICE = "The exit is always at row 1, column 1.";

export function isToolAvailable(tool: Tool, board: Board): boolean {
  if (tool === "wall") return board.wallName !== null;
  return tool !== "apple" || board.goalMoves;
}

export function formatInstructions(tool: Tool, board: Board): string {
  const wallName = board.wallName ?? "wall";
  const appleHelp = board.goals.length > 0 ? "Drag the apple to move it." : "";
  const keyHelp = "Keys: arrows pick a cell";
  switch (tool) {
    case "wall":
      return `Click or drag to add or remove ${wallName}s. ${board.goalMoves ? appleHelp : ""} ${keyHelp}, Enter toggles it, Shift+arrows drag.`;
    case "erase":
      return `Click or drag to clear cells. ${keyHelp}, Enter clears it, Shift+arrows drag.`;
    case "snake":
      return `Drag from the tail to the head. ${keyHelp}, Shift+arrows drag.`;
    case "apple":
      return `Click a cell to put ${board.goals.length > 0 ? "the" : "an"} apple there. ${keyHelp}, Enter puts it there.`;
    case "resize":
      return "Add or remove rows and columns with the buttons at the edges. Keys: an arrow adds at its edge, Shift+arrow removes.";
  }
}
