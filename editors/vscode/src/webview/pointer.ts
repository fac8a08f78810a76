// Pointer input on the stage. The mode handles the primary button; other buttons and the wheel pan and zoom.

import { getElement } from "./dom";
import type { KeyBindings, BoardMode } from "./mode";
import { setCursorCell, setCursorCellKeepingNotice } from "./status";
import type { BoardView } from "./view";

const ZOOM_STEP = 1.5;
/** The wheel delta, in pixels, that doubles the cell size. */
const WHEEL_PIXELS_PER_DOUBLING = 200;

export function createZoomKeyBindings(view: BoardView): KeyBindings {
  const zoomIn = (): void => view.zoomBy(ZOOM_STEP);
  return { "+": zoomIn, "=": zoomIn, "-": () => view.zoomBy(1 / ZOOM_STEP), "0": () => view.fitBoard() };
}

export function registerPointerHandlers(view: BoardView, getMode: () => BoardMode): void {
  const { stage } = view;
  let lastPanEvent: PointerEvent | undefined;
  stage.onpointerdown = (event) => {
    if (event.target instanceof Element && event.target.closest("button")) return;
    stage.setPointerCapture(event.pointerId);
    // The default action would focus the document, or start scrolling.
    event.preventDefault();
    view.focusTarget.focus({ preventScroll: true });
    if (event.button === 0) getMode().handlePointerDown(event);
    else lastPanEvent = event;
  };
  stage.onpointermove = (event) => {
    if (lastPanEvent) {
      view.panBy(event.clientX - lastPanEvent.clientX, event.clientY - lastPanEvent.clientY);
      lastPanEvent = event;
      return;
    }
    const cell = view.findCellAt(event);
    // The notice for a rejected drag stays visible while the button is held.
    if (cell !== view.scene.cursorCell && event.buttons !== 0) setCursorCellKeepingNotice(view, cell);
    else if (cell !== view.scene.cursorCell) setCursorCell(view, cell);
    getMode().handlePointerMove(event);
  };
  stage.onpointerup = () => {
    if (!lastPanEvent) getMode().handlePointerUp();
    lastPanEvent = undefined;
  };
  stage.onpointercancel = () => {
    lastPanEvent = undefined;
    getMode().keyBindings.Escape?.();
  };
  stage.onpointerleave = () => setCursorCellKeepingNotice(view, undefined);
  stage.oncontextmenu = (event) => event.preventDefault();
  const handleWheel = (event: WheelEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey) view.zoomBy(2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), event);
    else view.panBy(-event.deltaX, -event.deltaY);
  };
  stage.addEventListener("wheel", handleWheel, { passive: false });

  getElement("#zoom-in").onclick = () => view.zoomBy(ZOOM_STEP);
  getElement("#zoom-out").onclick = () => view.zoomBy(1 / ZOOM_STEP);
  getElement("#fit").onclick = () => view.fitBoard();
}
