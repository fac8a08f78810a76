// The messages between the extension host and the board's webview.

import type { FullPuzzle, Gesture, Position, Range, Replies } from "./protocol";

export type HostMessage =
  | { kind: "puzzle"; puzzle: FullPuzzle | null; uri: string }
  | { kind: "playSolution" }
  | { kind: "undo" | "redo" }
  | { kind: "notice"; text: string }
  | { kind: "reply"; id: number; reply: unknown };

/** A message that gets a reply. */
export type WebviewRequest =
  | { kind: "request"; method: keyof Replies; route?: string }
  /** `index` identifies the puzzle on which `gesture` was made. */
  | { kind: "edit"; index: number; gesture: Gesture };

export type WebviewMessage =
  | (WebviewRequest & { id: number })
  /** `header` is the position of the puzzle that the webview showed before a reload. */
  | { kind: "ready"; header: Position | undefined }
  | { kind: "cancel"; method: keyof Replies }
  /** `direction` is relative, because the webview may not yet show the result of the previous navigation. */
  | { kind: "navigate"; direction: "previous" | "next" }
  | { kind: "focus"; hasFocus: boolean }
  | { kind: "reveal"; range: Range }
  | { kind: "undo" | "redo" }
  | { kind: "save" }
  | { kind: "newLevel" };

/** The webview state that VS Code persists across a reload. */
export interface PersistedState {
  uri?: string;
  header?: Position;
  isPlaying?: boolean;
  heat?: boolean;
  idle?: boolean;
  /** The move letters entered in play mode. */
  route?: string;
}
