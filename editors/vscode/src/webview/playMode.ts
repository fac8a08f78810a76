// Play mode: the user moves the snake, and the server validates every move.

import type { FullPuzzle, Hint, Progress } from "../protocol";
import { TaskQueue } from "../taskQueue";
import { ARROW_KEYS, findDirection } from "./cells";
import { formatCount, getElement, setEnabled, setPressed } from "./dom";
import { sendRequest, LatestRequest, restoredState, persistState } from "./host";
import type { KeyBindings, BoardMode } from "./mode";
import { getSnakeCells } from "./pieces";
import { showNotice, setCursorCell } from "./status";
import type { BoardView } from "./view";

const INSTRUCTIONS =
  "Steer with the arrow keys, or click where the head should go. Backspace undoes, R restarts.";
/** The maximum number of trailing moves that fit beside the move count. */
const MAX_SHOWN_MOVES = 200;

export class PlayMode implements BoardMode {
  readonly keyBindings: KeyBindings = {
    Backspace: () => this.undoMove(),
    "Ctrl+z": () => this.undoMove(),
    // Redo would change the text, which play mode never does.
    "Ctrl+Shift+z": () => undefined,
    "Ctrl+y": () => undefined,
    r: () => this.restartGame(),
    Home: () => this.restartGame(),
    h: () => this.toggleHint(),
  };
  /** Serializes moves, because key presses can arrive faster than the server's replies. */
  private readonly moveQueue = new TaskQueue();
  private readonly hintRequest = new LatestRequest("snake/hint", (hint) => this.showHint(hint));
  /** Undefined in edit mode. */
  private puzzle: FullPuzzle | undefined;
  /** Identifies the board on which `route` was played. */
  private levelKey: string | undefined;
  private route = restoredState.route ?? "";
  private arrivalMessage: string | null = null;
  private isHintEnabled = false;

  constructor(private readonly view: BoardView) {
    for (const [key, { letter }] of Object.entries(ARROW_KEYS))
      this.keyBindings[key] = () => this.updateRoute((route) => route + letter);
    getElement("#take-back").onclick = () => this.undoMove();
    getElement("#restart").onclick = () => this.restartGame();
    getElement("#hint").onclick = () => this.toggleHint();
    getElement("#record").onclick = () => this.recordRoute();
    setPressed("#hint", false);
  }

  showPuzzle(puzzle: FullPuzzle): void {
    const { dialect, rows, cols, walls, snake, goals, verdict } = puzzle.board;
    const levelKey = JSON.stringify([dialect, rows, cols, walls, snake, goals]);
    const isNewLevel = this.levelKey !== undefined && levelKey !== this.levelKey;
    if (isNewLevel) this.route = "";
    if (isNewLevel || !this.puzzle) this.showProgress(null);
    this.puzzle = puzzle;
    this.levelKey = levelKey;
    this.view.showBoard(puzzle.board, false);
    getElement("#keys").textContent =
      verdict === "invalid"
        ? "This level cannot be played until its problems are fixed under Edit."
        : INSTRUCTIONS;
    this.updateRoute((route) => route);
  }

  deactivate(): void {
    this.puzzle = undefined;
    this.hintRequest.refreshReply(false);
  }

  handlePointerDown(event: PointerEvent): void {
    const { board, scene } = this.view;
    const target = this.view.findCellAt(event);
    if (!board || target === undefined) return;
    this.updateRoute((route) => {
      const head = getSnakeCells(board, scene)[0] ?? target;
      return head === target ? route : route + findDirection(board, head, target).letter;
    });
  }

  handlePointerMove(): void {
    this.view.stage.classList.remove("grabs");
  }

  handlePointerUp(): void {
    // Moves are made in `handlePointerDown`.
  }

  private undoMove(): void {
    this.updateRoute((route) => route.slice(0, -1));
  }

  private restartGame(): void {
    this.updateRoute(() => "");
  }

  private recordRoute(): void {
    if (!this.puzzle) return;
    void sendRequest({
      kind: "edit",
      index: this.puzzle.index,
      gesture: { change: "recordRoute", route: this.route },
    });
    this.view.focusTarget.focus({ preventScroll: true });
  }

  private updateRoute(transformRoute: (route: string) => string): void {
    void this.moveQueue.enqueueTask(async () => {
      const { levelKey } = this;
      const route = transformRoute(this.route);
      const progress = (await sendRequest({
        kind: "request",
        method: "snake/play",
        route,
      })) as Progress | null;
      if (!progress || !this.puzzle || levelKey !== this.levelKey) return;
      this.route = progress.route;
      persistState({ route: this.route });
      this.showProgress(progress);
      if (progress.refusal) showNotice(progress.refusal);
    });
  }

  private showProgress(progress: Progress | null): void {
    const { path = [], route = "", arrival: arrivalMessage = null, isRecorded = false } = progress ?? {};
    this.arrivalMessage = arrivalMessage;
    this.view.updateScene({ path, time: path.length });
    const head = path.at(-1) ?? this.view.board?.snake[0]?.[0];
    if (progress && head !== undefined) this.view.scrollToCell(head);
    setCursorCell(this.view, undefined);
    getElement("#made").textContent = formatCount(path.length, "move");
    getElement("#moves").textContent = route.slice(-MAX_SHOWN_MOVES);
    getElement("#record").hidden = arrivalMessage === null || route === "";
    getElement("#record").textContent = isRecorded ? "Recorded" : "Record route";
    setEnabled("#record", !isRecorded);
    this.hintRequest.refreshReply(this.isHintEnabled && progress !== null, route);
  }

  private toggleHint(): void {
    this.isHintEnabled = !this.isHintEnabled;
    setPressed("#hint", this.isHintEnabled);
    this.hintRequest.refreshReply(this.isHintEnabled, this.route);
  }

  private showHint(hint: Hint | null): void {
    getElement("#advice").textContent = this.arrivalMessage ?? hint?.message ?? "";
    getElement("#advice").dataset.verdict = this.arrivalMessage ? "solved" : (hint?.verdict ?? "");
    this.view.updateScene({ hintCell: hint?.next ?? undefined });
  }
}
