// DOM and text formatting helpers.

export function getElement<ElementType extends HTMLElement = HTMLElement>(selector: string): ElementType {
  const element = document.querySelector<ElementType>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export function prefersReducedMotion(): boolean {
  return (
    matchMedia("(prefers-reduced-motion: reduce)").matches ||
    document.body.classList.contains("vscode-reduce-motion")
  );
}

export function setPressed(selector: string, isPressed: boolean): void {
  getElement(selector).ariaPressed = String(isPressed);
}

export function setEnabled(selector: string, isEnabled: boolean): void {
  getElement<HTMLButtonElement>(selector).disabled = !isEnabled;
}

/** Converts the backtick spans of `message` to `code` elements. Nothing is parsed as HTML. */
export function renderInlineCode(message: string): (Node | string)[] {
  return message
    .split(/`(.+?)`/)
    .map((textContent, index) =>
      index % 2 === 0 ? textContent : Object.assign(document.createElement("code"), { textContent }),
    );
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
