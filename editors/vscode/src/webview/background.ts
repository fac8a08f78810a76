// The background layer, which is static during playback: floor, walls, overlays and route.

import { UNDECIDED, UNREACHABLE, type Board } from "../protocol";
import type { Point } from "./camera";
import type { Palette, CanvasPainter } from "./painter";

export interface BackgroundState {
  board: Board;
  heat: number[] | null;
  idleWalls: number[];
  /** False in play mode, which hides the solution and the blocking walls. */
  showsVerdict: boolean;
}

/** The minimum cell size for grid lines, in pixels. They would cover smaller cells. */
const MIN_GRID_CELL_SIZE = 6;
/** The maximum number of outlines when cells are too small for labels. More would cover the board. */
const MAX_SMALL_OUTLINE_COUNT = 100;

export function findMaxMoveCount(heat: number[]): number {
  return heat.reduce((max, moveCount) => Math.max(max, moveCount), 0);
}

/** Renders one pixel per cell. Scaling the image takes constant time for any board size. */
export function renderTiles(
  { board, heat, idleWalls, showsVerdict }: BackgroundState,
  palette: Palette,
): HTMLCanvasElement {
  const { rows, cols } = board;
  const canvas = Object.assign(document.createElement("canvas"), { width: cols, height: rows });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const fillCells = (cells: number[], color: string, alpha: number): void => {
    context.fillStyle = color;
    context.globalAlpha = alpha;
    for (const cell of cells) context.fillRect(cell % cols, Math.floor(cell / cols), 1, 1);
  };
  context.fillStyle = palette.foreground;
  context.globalAlpha = 0.07;
  context.fillRect(0, 0, cols, rows);

  // A single hue with increasing opacity is readable with color blindness.
  const maxMoveCount = Math.max(1, findMaxMoveCount(heat ?? []));
  heat?.forEach((moveCount, cell) => {
    if (moveCount >= 0) fillCells([cell], palette.route, 0.06 + (0.56 * moveCount) / maxMoveCount);
    else if (moveCount === UNDECIDED) fillCells([cell], palette.unknown, 0.4);
  });
  const idleWallSet = new Set(idleWalls);
  fillCells(
    board.walls.filter((wall) => !idleWallSet.has(wall)),
    palette.foreground,
    0.45,
  );
  fillCells(idleWalls, palette.foreground, 0.14);
  if (showsVerdict)
    fillCells(board.marked, board.verdict === "invalid" ? palette.error : palette.warning, 0.35);
  return canvas;
}

export function drawBackground(
  painter: CanvasPainter,
  background: BackgroundState,
  tiles: HTMLCanvasElement,
): void {
  const { board, heat, idleWalls, showsVerdict } = background;
  painter.setColor("foreground").context.imageSmoothingEnabled = painter.camera.cellSize < 2;
  painter.context.drawImage(tiles, 0, 0);
  if (painter.camera.cellSize >= MIN_GRID_CELL_SIZE) {
    drawGridLines(painter);
    drawSlashes(painter, idleWalls);
  }
  if (heat) drawMoveCounts(painter, heat);
  if (!showsVerdict) return;
  if (painter.isLegible || board.marked.length <= MAX_SMALL_OUTLINE_COUNT)
    painter.setColor(board.verdict === "invalid" ? "error" : "warning").outlineCells(board.marked);
  const head = board.snake[0]?.[0];
  if (heat || head === undefined || board.path.length === 0) return;
  painter.setColor("route", 0.8).drawCellPath([head].concat(board.path), painter.clampLength(0.1, 1));
}

function drawGridLines(painter: CanvasPainter): void {
  const { top, bottom, left, right } = painter.camera.visibleBounds;
  const width = painter.clampLength(0, 1);
  const { context } = painter.setColor("grid");
  for (let row = top; row <= bottom; row++) context.fillRect(left, row, right - left, width);
  for (let col = left; col <= right; col++) context.fillRect(col, top, width, bottom - top);
}

function drawSlashes(painter: CanvasPainter, cells: number[]): void {
  const { top, bottom, left, right } = painter.camera.visibleBounds;
  const { context } = painter.setColor("foreground", 0.7);
  context.lineWidth = painter.clampLength(0.04, 1);
  context.beginPath();
  for (const [x, y] of cells.map((cell) => painter.getCellCenter(cell))) {
    if (x < left || x > right || y < top || y > bottom) continue;
    context.moveTo(x - 0.3, y + 0.3);
    context.lineTo(x + 0.3, y - 0.3);
  }
  context.stroke();
}

function drawMoveCounts(painter: CanvasPainter, heat: number[]): void {
  if (!painter.isLegible) return;
  const { top, bottom, left, right } = painter.camera.visibleBounds;
  const labels: [Point, string][] = [];
  for (let row = top; row < bottom; row++) {
    for (let col = left; col < right; col++) {
      const label = formatHeatLabel(heat[row * painter.size.cols + col]);
      if (label) labels.push([[col + 0.5, row + 0.5], label]);
    }
  }
  painter.setColor("foreground").drawLabels(labels);
}

function formatHeatLabel(moveCount: number | undefined): string | undefined {
  if (moveCount === UNREACHABLE) return "×";
  if (moveCount === UNDECIDED) return "?";
  return moveCount !== undefined && moveCount >= 0 ? String(moveCount) : undefined;
}
