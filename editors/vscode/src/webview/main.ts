// The webview's entry point. It renders the extension host's messages, and sends it the user's input.

import type { HostMessage } from "../messages";
import type { FullPuzzle } from "../protocol";
import { findNearestCell, toRowCol } from "./cells";
import { getElement, prefersReducedMotion, setPressed } from "./dom";
import { EditMode, HISTORY_KEY_BINDINGS } from "./editMode";
import { Header } from "./header";
import { receiveReply, restoredState, persistState, sendMessage } from "./host";
import { formatKeyName, type KeyBindings, type BoardMode } from "./mode";
import { registerPointerHandlers, createZoomKeyBindings } from "./pointer";
import { PlayMode } from "./playMode";
import { showReasons } from "./reasons";
import { showNotice, setCursorCell } from "./status";
import { BoardView } from "./view";

const view = new BoardView();
const header = new Header();
const editMode = new EditMode(view);
const playMode = new PlayMode(view);
let mode: BoardMode = restoredState.isPlaying ? playMode : editMode;
let shownPuzzle: FullPuzzle | null = null;

function showPuzzle(puzzle: FullPuzzle | null): void {
  const previousPuzzle = shownPuzzle;
  shownPuzzle = puzzle;
  getElement("#empty").hidden = puzzle !== null;
  getElement("main").hidden = puzzle === null;
  if (!puzzle) return mode.deactivate();
  persistState({ header: puzzle.header.start });
  const { cursorCell } = view.scene;
  const isSamePuzzle = previousPuzzle?.index === puzzle.index;
  header.showPuzzle(puzzle);
  showReasons(puzzle, view, editMode);
  mode.showPuzzle(puzzle);
  if (!isSamePuzzle) view.fitBoard();
  const shouldKeepCursor =
    isSamePuzzle && cursorCell !== undefined && puzzle.board.rows * puzzle.board.cols > 0;
  setCursorCell(
    view,
    shouldKeepCursor ? findNearestCell(puzzle.board, toRowCol(previousPuzzle.board, cursorCell)) : undefined,
  );
}

function setMode(nextMode: BoardMode): void {
  if (nextMode !== mode) mode.deactivate();
  mode = nextMode;
  persistState({ isPlaying: mode === playMode });
  getElement("main").dataset.mode = mode === playMode ? "play" : "edit";
  setPressed("#mode-edit", mode === editMode);
  setPressed("#mode-play", mode === playMode);
  if (!shownPuzzle) return;
  mode.showPuzzle(shownPuzzle);
  setCursorCell(view, undefined);
  view.focusTarget.focus({ preventScroll: true });
}

function playSolution(): void {
  setMode(editMode);
  if (!prefersReducedMotion()) editMode.playback.startPlayback();
}

/** Returns whether the focused control handles `key` itself. */
function isHandledByControl({ key, target }: KeyboardEvent): boolean {
  if (target instanceof HTMLButtonElement) return key === " " || key === "Enter";
  return target instanceof HTMLInputElement && key.startsWith("Arrow");
}

const commonKeyBindings: KeyBindings = {
  ...header.keyBindings,
  ...createZoomKeyBindings(view),
  // The host queues the save after the pending edits.
  "Ctrl+s": () => sendMessage({ kind: "save" }),
  p: () => setMode(mode === playMode ? editMode : playMode),
};

function findAction(keyName: string): (() => void) | undefined {
  return (shownPuzzle ? mode.keyBindings : HISTORY_KEY_BINDINGS)[keyName] ?? commonKeyBindings[keyName];
}

function handleKeyDown(event: KeyboardEvent): void {
  const action = findAction(formatKeyName(event));
  if (!action || isHandledByControl(event)) return;
  event.preventDefault();
  // VS Code would also handle the key.
  event.stopImmediatePropagation();
  action();
}

function handleMessage({ data }: MessageEvent<HostMessage>): void {
  switch (data.kind) {
    case "puzzle":
      persistState({ uri: data.uri });
      return showPuzzle(data.puzzle);
    case "playSolution":
      return playSolution();
    case "undo":
      return findAction("Ctrl+z")?.();
    case "redo":
      return findAction("Ctrl+y")?.();
    case "notice":
      return showNotice(data.text);
    case "reply":
      return receiveReply(data.id, data.reply);
  }
}

function reportFocus(): void {
  sendMessage({ kind: "focus", hasFocus: document.hasFocus() });
}

addEventListener("focus", reportFocus);
addEventListener("blur", reportFocus);
addEventListener("message", handleMessage);
addEventListener("keydown", handleKeyDown, { capture: true });
addEventListener("click", ({ detail, target }) => {
  // After a click with the mouse, Enter and Space should act on the board, not press the button again.
  if (detail > 0 && target instanceof Element && target.closest("button"))
    view.focusTarget.focus({ preventScroll: true });
});
registerPointerHandlers(view, () => mode);
getElement("#mode-edit").onclick = () => setMode(editMode);
getElement("#mode-play").onclick = () => setMode(playMode);
setMode(mode);
sendMessage({ kind: "ready", header: restoredState.header });
reportFocus();
