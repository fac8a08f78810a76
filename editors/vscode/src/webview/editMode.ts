// Edit mode: editing the level, and playing back its solution.

import type { Board, Edge, FullPuzzle, Gesture } from "../protocol";
import { ARROW_KEYS, findNeighbor, toRowCol, type MoveDirection } from "./cells";
import { getElement, setEnabled, setPressed } from "./dom";
import { sendRequest, sendMessage } from "./host";
import type { KeyBindings, BoardMode } from "./mode";
import { Overlays } from "./overlays";
import { getSnakeCells } from "./pieces";
import { Playback } from "./playback";
import { showNotice, setCursorCell, refreshStatus } from "./status";
import { Stroke, type StrokeKind } from "./stroke";
import { FIXED_EXIT_NOTICE, formatInstructions, isToolAvailable, TOOLS, type Tool } from "./tools";
import type { BoardView } from "./view";

const EDGES: Record<MoveDirection["letter"], Edge> = { U: "top", D: "bottom", L: "left", R: "right" };

/** These bindings also apply when an undo has removed the last puzzle. */
export const HISTORY_KEY_BINDINGS: KeyBindings = {
  "Ctrl+z": () => sendMessage({ kind: "undo" }),
  "Ctrl+Shift+z": () => sendMessage({ kind: "redo" }),
  "Ctrl+y": () => sendMessage({ kind: "redo" }),
};

export class EditMode implements BoardMode {
  readonly keyBindings: KeyBindings;
  readonly playback: Playback;
  private readonly overlays: Overlays;
  private puzzle: FullPuzzle | undefined;
  private tool: Tool = "wall";
  private activeDrag: { stroke: Stroke; device: "pointer" | "keyboard" } | undefined;

  constructor(private readonly view: BoardView) {
    this.playback = new Playback((time) => {
      view.updateScene({ time });
      const head = view.board?.path[Math.round(time) - 1];
      if (head !== undefined) view.scrollToCell(head);
      if (Number.isInteger(time)) refreshStatus(view);
    });
    this.overlays = new Overlays(view);
    this.keyBindings = {
      ...HISTORY_KEY_BINDINGS,
      ...this.playback.keyBindings,
      ...this.overlays.keyBindings,
      w: () => this.selectTool("wall"),
      e: () => this.selectTool("erase"),
      s: () => this.selectTool("snake"),
      r: () => this.selectTool("resize"),
      a: () => this.applyToolAtCursor("apple"),
      Enter: () => this.applyToolAtCursor(this.tool),
      Escape: () => this.cancelStroke(),
    };
    for (const [key, direction] of Object.entries(ARROW_KEYS)) {
      const edge = EDGES[direction.letter];
      const growBoard = (): void => void this.applyGesture({ change: "grow", edge });
      const shrinkBoard = (): void => void this.applyGesture({ change: "shrink", edge });
      this.keyBindings[key] = () => (this.tool === "resize" ? growBoard() : this.moveCursor(direction));
      this.keyBindings[`Shift+${key}`] = () =>
        this.tool === "resize" ? shrinkBoard() : this.extendStrokeByKey(direction);
      getElement(`#grow-${edge}`).onclick = growBoard;
      getElement(`#shrink-${edge}`).onclick = shrinkBoard;
    }
    for (const tool of TOOLS) getElement(`#tool-${tool}`).onclick = () => this.selectTool(tool);
    addEventListener(
      "keyup",
      ({ key }) => key === "Shift" && this.activeDrag?.device === "keyboard" && this.finishStroke(),
    );
    addEventListener("blur", () => this.cancelStroke());
  }

  showPuzzle(puzzle: FullPuzzle): void {
    const previousPuzzle = this.puzzle;
    const { board } = puzzle;
    this.puzzle = puzzle;
    // A different puzzle or column count invalidates the cell indexes of a stroke.
    if (previousPuzzle?.index !== puzzle.index || previousPuzzle.board.cols !== board.cols)
      this.cancelStroke();
    this.view.showBoard(board, true);
    this.view.updateScene({ path: board.path });
    this.playback.setMoveCount(board.path.length);
    this.overlays.refreshOverlays();
    for (const tool of TOOLS) setEnabled(`#tool-${tool}`, isToolAvailable(tool, board));
    this.selectTool(isToolAvailable(this.tool, board) ? this.tool : "snake");
  }

  deactivate(): void {
    this.cancelStroke();
    this.playback.seekTo(0);
    this.overlays.clearOverlays();
  }

  handlePointerDown(event: PointerEvent): void {
    const goal = this.view.findGoalAt(event);
    const cell = this.view.findCellAt(event);
    const stroke =
      goal !== undefined && this.view.board?.goalMoves
        ? this.beginStroke("apple", goal)
        : this.beginStroke(this.tool, cell);
    this.activeDrag = stroke && { stroke, device: "pointer" };
    this.view.updateScene({ stroke });
  }

  handlePointerMove(event: PointerEvent): void {
    const isOnApple = this.view.board?.goalMoves === true && this.view.findGoalAt(event) !== undefined;
    this.view.stage.classList.toggle("grabs", isOnApple);
    const cell = this.view.findCellNear(event);
    if (this.activeDrag?.device !== "pointer" || cell === undefined) return;
    this.activeDrag.stroke.extendTo(cell);
    this.view.updateScene({ stroke: this.activeDrag.stroke });
  }

  handlePointerUp(): void {
    if (this.activeDrag?.device === "pointer") this.finishStroke();
  }

  /** Resolves once the board shows the result of `gesture`. */
  async applyGesture(gesture: Gesture): Promise<void> {
    setCursorCell(this.view, this.view.scene.cursorCell);
    if (this.puzzle) await sendRequest({ kind: "edit", index: this.puzzle.index, gesture });
  }

  selectTool(tool: Tool): void {
    const { board } = this.view;
    if (!board || !isToolAvailable(tool, board)) return;
    this.tool = tool;
    for (const candidate of TOOLS) setPressed(`#tool-${candidate}`, candidate === tool);
    getElement("#edges").hidden = tool !== "resize";
    getElement("#keys").textContent = formatInstructions(tool, board);
  }

  private get cursorCell(): number {
    return this.view.scene.cursorCell ?? this.view.board?.snake[0]?.[0] ?? 0;
  }

  private moveCursor(direction: MoveDirection): void {
    if (!this.view.board) return;
    setCursorCell(this.view, findNeighbor(this.view.board, this.cursorCell, direction));
    this.view.scrollToCell(this.cursorCell);
  }

  private applyToolAtCursor(tool: Tool): void {
    const stroke = this.beginStroke(tool, this.view.scene.cursorCell);
    if (stroke) void this.commitStroke(stroke);
  }

  private extendStrokeByKey(direction: MoveDirection): void {
    const { board } = this.view;
    const stroke = this.activeDrag?.stroke ?? this.beginStroke(this.tool, this.cursorCell);
    if (!stroke || !board) return;
    this.activeDrag = { stroke, device: "keyboard" };
    stroke.extendTo(findNeighbor(board, stroke.endCell, direction));
    setCursorCell(this.view, stroke.endCell);
    this.view.scrollToCell(stroke.endCell);
    this.view.updateScene({ stroke });
  }

  private beginStroke(tool: Tool, cell: number | undefined): Stroke | undefined {
    const { board, scene } = this.view;
    if (!board || cell === undefined || tool === "resize") return undefined;
    // Edits apply to the snake's initial position, which differs from the one that is drawn.
    const isUnderMovedSnake = scene.time > 0 && getSnakeCells(board, scene).includes(cell);
    this.playback.seekTo(0);
    if (isUnderMovedSnake) {
      showNotice("The snake is back at its start, where it can be edited.");
      return undefined;
    }
    if (tool === "wall" && !board.goalMoves && board.goals.includes(cell) && !board.walls.includes(cell)) {
      showNotice(FIXED_EXIT_NOTICE);
      return undefined;
    }
    return new Stroke(getStrokeKind(tool, board, cell), board, cell);
  }

  private cancelStroke(): void {
    this.activeDrag = undefined;
    this.view.updateScene({ stroke: undefined });
  }

  private finishStroke(): void {
    if (this.activeDrag) void this.commitStroke(this.activeDrag.stroke);
    this.activeDrag = undefined;
  }

  private async commitStroke(stroke: Stroke): Promise<void> {
    const { board } = this.view;
    if (!board) return;
    const isSameApple =
      stroke.kind === "apple" && board.goals.includes(stroke.endCell) && stroke.endCell === stroke.startCell;
    const isWallClick = stroke.kind !== "apple" && this.tool === "wall" && !stroke.hasMoved;
    if (isWallClick) {
      // The server toggles the wall, because the webview may not yet show the result of the previous click.
      const [row, col] = toRowCol(board, stroke.startCell);
      await this.applyGesture({ change: "toggleWall", row, col });
    } else if (stroke.kind === "snake" && !stroke.hasMoved) {
      showNotice("Drag from the tail to the head to draw the snake.");
    } else if (!isSameApple) {
      await this.applyGesture(stroke.toGesture());
    }
    if (this.view.scene.stroke === stroke) this.view.updateScene({ stroke: undefined });
  }
}

function getStrokeKind(tool: Exclude<Tool, "resize">, board: Board, start: number): StrokeKind {
  if (tool !== "wall") return tool;
  return board.walls.includes(start) ? "erase" : "paint";
}
