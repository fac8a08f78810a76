// The interface of edit mode and play mode.

import type { FullPuzzle } from "../protocol";

/** Actions by key name, such as `h`, `ArrowUp`, `Shift+ArrowUp` or `Ctrl+z`. */
export type KeyBindings = Record<string, () => void>;

export interface BoardMode {
  readonly keyBindings: KeyBindings;
  /** Called when the mode is activated, and when the puzzle changes. */
  showPuzzle(puzzle: FullPuzzle): void;
  deactivate(): void;
  /** Called when the primary button is pressed on the stage. */
  handlePointerDown(event: PointerEvent): void;
  handlePointerMove(event: PointerEvent): void;
  handlePointerUp(): void;
}

export function formatKeyName({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  const isCharacter = key.length === 1;
  const hasControl = ctrlKey || metaKey;
  // Without Ctrl, Shift is part of typing a character such as `+`.
  const hasShift = shiftKey && (hasControl || !isCharacter);
  const parts = [
    hasControl && "Ctrl",
    altKey && "Alt",
    hasShift && "Shift",
    isCharacter ? key.toLowerCase() : key,
  ];
  return parts.filter(Boolean).join("+");
}
