// The foreground layer: the snake, the goal, and the stroke in progress.

import type { Board } from "../protocol";
import type { Point } from "./camera";
import type { CanvasPainter } from "./painter";
import type { Stroke } from "./stroke";

export interface Scene {
  /** The head's cell after each move of the solution, or of the user's route in play mode. */
  path: number[];
  /** The number of moves made. It is fractional during an animation. */
  time: number;
  stroke: Stroke | undefined;
  /** The cell under the pointer or the keyboard cursor. */
  cursorCell: number | undefined;
  /** The cell of the best next move. */
  hintCell: number | undefined;
}

export interface PieceStyle {
  /** Whether to draw outlines only, so that the heat map's labels stay visible. */
  isHollow: boolean;
  /** Whether to draw the initial position during playback, since edits apply to it. */
  showsStart: boolean;
}

/** Returns the cell at `index` in the initial snake, from tail to head, followed by `path`. */
function getPathCell({ snake }: Board, path: number[], index: number): number {
  return (index < snake.length ? snake[snake.length - 1 - index]?.[0] : path[index - snake.length]) ?? 0;
}

/** Returns the snake's cells at the rounded `time`, from head to tail. */
export function getSnakeCells(board: Board, { path, time }: Scene): number[] {
  const headIndex = Math.round(time) + board.snake.length - 1;
  return board.snake.map((_, index) => getPathCell(board, path, headIndex - index));
}

export function drawPieces(painter: CanvasPainter, board: Board, scene: Scene, style: PieceStyle): void {
  const { stroke, time } = scene;
  if (style.showsStart && time > 0)
    painter
      .setColor("snake", 0.2)
      .drawPolyline(computeSnakePoints(painter, board, [], 0), painter.clampLength(0.6, 2));
  if (stroke?.kind === "snake") {
    drawSnake(
      painter,
      board,
      stroke.cells.map((cell) => painter.getCellCenter(cell)),
      style,
    );
  } else if (board.verdict === "invalid" && !isSnakeConnected(painter, board)) {
    drawDisconnectedSegments(painter, board);
  } else if (board.snake.length > 0) {
    drawSnake(painter, board, computeSnakePoints(painter, board, scene.path, time), style);
  }
  const head = getSnakeCells(board, scene)[0];
  for (const goal of stroke?.kind === "apple" ? [stroke.endCell] : board.goals)
    drawGoal(painter, board, goal, style.isHollow || goal === head);

  if (stroke?.kind === "paint") painter.setColor("foreground", 0.45).fillCells(new Set(stroke.cells));
  if (stroke?.kind === "erase") painter.setColor("background", 0.8).fillCells(new Set(stroke.cells));
  if (scene.hintCell !== undefined)
    painter.setColor("route").drawDisc(painter.getCellCenter(scene.hintCell), painter.clampLength(0.16, 3));
  if (scene.cursorCell !== undefined) painter.setColor("focus").outlineCells([scene.cursorCell]);
}

/** Returns the snake's polyline at `time`, from tail to head. */
function computeSnakePoints(painter: CanvasPainter, board: Board, path: number[], time: number): Point[] {
  const interpolatePoint = (index: number): Point => {
    const [x, y] = painter.getCellCenter(getPathCell(board, path, Math.floor(index)));
    const [nextX, nextY] = painter.getCellCenter(getPathCell(board, path, Math.ceil(index)));
    return [x + (nextX - x) * (index % 1), y + (nextY - y) * (index % 1)];
  };
  const headIndex = time + board.snake.length - 1;
  const points = headIndex > time ? [interpolatePoint(time)] : [];
  for (let index = Math.floor(time) + 1; index < headIndex; index++) points.push(interpolatePoint(index));
  return [...points, interpolatePoint(headIndex)];
}

function drawGoal(painter: CanvasPainter, board: Board, cell: number, isHollow: boolean): void {
  const [x, y] = painter.getCellCenter(cell);
  painter.setColor("apple");
  if (isHollow) return painter.drawRing([x, y], painter.clampLength(0.42, 5), painter.clampLength(0.08, 2));
  if (!board.goalMoves)
    return painter.drawRing([x, y], painter.clampLength(0.28, 4), painter.clampLength(0.12, 2));
  painter.drawDisc([x, y + 0.04], painter.clampLength(0.3, 4));
  const stalk: Point[] = [
    [x + 0.02, y - 0.25],
    [x + 0.13, y - 0.35],
  ];
  if (painter.isLegible) painter.setColor("snake").drawPolyline(stalk, 0.09);
}

/** `points` run from the tail to the head. */
function drawSnake(painter: CanvasPainter, board: Board, points: Point[], { isHollow }: PieceStyle): void {
  const head = points.at(-1) ?? [0, 0];
  painter.setColor("snake").drawPolyline(points, isHollow ? 0.78 : painter.clampLength(0.6, 2));
  painter.drawDisc(head, isHollow ? 0.47 : painter.clampLength(0.39, 4));
  if (isHollow) {
    return painter.eraseShapes(() => {
      painter.drawPolyline(points, 0.66);
      painter.drawDisc(head, 0.35);
    });
  }
  if (!painter.isLegible) return;
  drawEyes(painter, head, points.at(-2) ?? [head[0] - 1, head[1]]);
  // Between moves, `points` do not correspond to segments.
  if (!head.every((coordinate) => coordinate % 1 === 0.5)) return;
  const formatSegmentNumber = (index: number): string => String(points.length - 1 - index + board.headNumber);
  painter
    .setColor("background")
    .drawLabels(points.slice(0, -1).map((point, index) => [point, formatSegmentNumber(index)]));
}

function drawEyes(painter: CanvasPainter, [x, y]: Point, [neckX, neckY]: Point): void {
  const heading = Math.atan2(y - neckY, x - neckX);
  for (const angle of [heading - 0.85, heading + 0.85])
    painter.setColor("background").drawDisc([x + 0.21 * Math.cos(angle), y + 0.21 * Math.sin(angle)], 0.07);
}

/** Returns whether the segment at `listIndex` is consecutive with and adjacent to the previous one. */
function isLinkedToPrevious(painter: CanvasPainter, { snake }: Board, listIndex: number): boolean {
  const segment = snake[listIndex];
  const previous = snake[listIndex - 1];
  if (!segment || !previous) return false;
  const [x, y] = painter.getCellCenter(segment[0]);
  const [previousX, previousY] = painter.getCellCenter(previous[0]);
  return previous[1] === segment[1] - 1 && Math.hypot(x - previousX, y - previousY) === 1;
}

function isSnakeConnected(painter: CanvasPainter, board: Board): boolean {
  return board.snake.every(([, index], listIndex) =>
    listIndex === 0 ? index === 0 : isLinkedToPrevious(painter, board, listIndex),
  );
}

function drawDisconnectedSegments(painter: CanvasPainter, board: Board): void {
  const points = board.snake.map(([cell]) => painter.getCellCenter(cell));
  painter.setColor("snake");
  points.forEach((point, listIndex) => {
    if (isLinkedToPrevious(painter, board, listIndex))
      painter.drawPolyline(points.slice(listIndex - 1, listIndex + 1), 0.6);
    painter.drawDisc(point, painter.clampLength(0.3, 2));
  });
  painter
    .setColor("background")
    .drawLabels(
      board.snake.map(([cell, index]) => [painter.getCellCenter(cell), String(index + board.headNumber)]),
    );
}
