// The HTML of the board's webview. It contains no user text: that arrives in messages, and is inserted as
// text nodes.

import * as vscode from "vscode";

/** SVG path data for a 16 × 16 view box. */
const ICONS = {
  left: "M10 3 5 8l5 5",
  right: "m6 3 5 5-5 5",
  first: "M4 3v10M12 3 7 8l5 5",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3v10M10.5 3v10",
  plus: "M3 8h10M8 3v10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  wall: "M1.5 3.5h13v9h-13zM1.5 8h13M6 3.5V8M10 8v4.5",
  erase: "m9.5 2.5 4.5 4.5-6.5 6.5h-3L2 11zM5.5 7l4 4.5M7.5 13.5H14",
  snake: "M2 13h8a2.5 2.5 0 0 0 0-5H6a2.5 2.5 0 0 1 0-5h4a1.5 1.5 0 1 0 0-.1",
  apple: "M8 5.5C3 2.5 1 9 5.5 13.5h5C15 9 13 2.5 8 5.5zM8 5.5 9.5 2",
  resize: "M2.5 7.5h6v6h-6zM9 2.5h4.5V7M13.5 2.5l-4 4",
};

function renderIconButton(id: string, label: string, ...icons: (keyof typeof ICONS)[]): string {
  const paths = icons.map((icon) => `<path d="${ICONS[icon]}"/>`).join("");
  return `<button id="${id}" aria-label="${label}" title="${label}"><svg viewBox="0 0 16 16" aria-hidden="true">${paths}</svg></button>`;
}

function renderTextButton(id: string, label: string, tooltip: string): string {
  return `<button id="${id}" class="text" title="${tooltip}">${label}</button>`;
}

function renderEdgeButtons(side: string, lineKind: string): string {
  return `<div class="edge ${side}">
    ${renderIconButton(`shrink-${side}`, `Remove the ${side} ${lineKind}`, "minus")}
    ${renderIconButton(`grow-${side}`, `Add a ${lineKind} at the ${side}`, "plus")}
  </div>`;
}

export function renderPage(webview: vscode.Webview, extensionUri: vscode.Uri): string {
  const resolveResourceUrl = (path: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, path)).toString();
  const nonce = crypto.randomUUID();
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
  <link rel="stylesheet" href="${resolveResourceUrl("media/controls.css")}">
  <link rel="stylesheet" href="${resolveResourceUrl("media/board.css")}">
  <title>Board</title>
</head>
<body>
  <div id="empty" hidden>
    <p>There is no puzzle to show.</p>
    ${renderTextButton("first-level", "New level", "Start a blank or a generated level (N)")}
    <p id="empty-notice" role="status"></p>
  </div>
  <main hidden>
    <header>
      <div><h1 id="name"></h1><p id="verdict" role="status"></p></div>
      <div>
        <p id="facts"></p>
        <div role="group" aria-label="Levels">
          ${renderIconButton("previous", "Previous level (Page Up)", "left")}
          ${renderIconButton("next", "Next level (Page Down)", "right")}
          ${renderIconButton("new-level", "New level (N)", "plus")}
        </div>
      </div>
    </header>
    <div id="toolbar">
      <div id="modes" role="group" aria-label="Mode">
        ${renderTextButton("mode-edit", "Edit", "Change the level (P)")}
        ${renderTextButton("mode-play", "Play", "Steer the snake yourself (P)")}
      </div>
      <div class="editing" role="group" aria-label="Tools">
        ${renderIconButton("tool-wall", "Walls (W)", "wall")}
        ${renderIconButton("tool-erase", "Eraser (E)", "erase")}
        ${renderIconButton("tool-snake", "Snake (S)", "snake")}
        ${renderIconButton("tool-apple", "Apple (A places it)", "apple")}
        ${renderIconButton("tool-resize", "Rows and columns (R)", "resize")}
      </div>
      <div class="editing overlays" role="group" aria-label="Overlays">
        ${renderTextButton("heat", "Heat map", "The fewest moves to each cell (H)")}
        ${renderTextButton("idle", "Idle walls", "Walls that change neither the fewest moves nor the number of routes (I)")}
      </div>
      <div class="playing overlays">
        ${renderTextButton("hint", "Hint", "Whether the goal can still be reached, and the best next move (H)")}
      </div>
    </div>
    <div id="stage">
      <canvas id="ground"></canvas>
      <canvas id="pieces"></canvas>
      <div id="board" tabindex="0" role="application" aria-describedby="keys"></div>
      <div id="edges" class="editing">
        ${renderEdgeButtons("top", "row")}${renderEdgeButtons("left", "column")}${renderEdgeButtons("right", "column")}${renderEdgeButtons("bottom", "row")}
      </div>
    </div>
    <div id="status">
      <p id="cell" aria-live="polite"></p>
      <div role="group" aria-label="Zoom">
        ${renderIconButton("zoom-out", "Zoom out (-)", "minus")}
        ${renderIconButton("zoom-in", "Zoom in (+)", "plus")}
        ${renderIconButton("fit", "Fit the board (0)", "fit")}
      </div>
    </div>
    <div class="controls editing" role="group" aria-label="Solution">
      ${renderIconButton("first", "Back to the start (Home)", "first")}
      ${renderIconButton("back", "Step back (,)", "left")}
      ${renderIconButton("play", "Play the solution (Space)", "play", "pause")}
      ${renderIconButton("forward", "Step forward (.)", "right")}
      <input id="scrub" type="range" min="0" value="0" aria-label="Move">
      <span id="move"></span>
    </div>
    <div class="controls playing" role="group" aria-label="Game">
      ${renderIconButton("restart", "Restart (R)", "first")}
      ${renderIconButton("take-back", "Undo the move (Backspace)", "undo")}
      <span id="made"></span>
      <span id="moves"></span>
      ${renderTextButton("record", "Record route", "Write the route above the header, as // route")}
    </div>
    <footer>
      <p id="advice" class="playing" role="status"></p>
      <ul id="reasons" class="editing"></ul>
      <p id="legend" class="editing" hidden><span>0</span><i class="ramp"></i><span id="hottest"></span><span>× unreachable</span><span>? undecided</span></p>
      <p id="idle-count" class="editing" role="status"></p>
      <p id="keys"></p>
    </footer>
  </main>
  <script nonce="${nonce}" src="${resolveResourceUrl("dist/webview.js")}"></script>
</body>
</html>`;
}
