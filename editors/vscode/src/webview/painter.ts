// Canvas drawing primitives. They use the theme's colors, and lengths in cell units.

import type { Camera, Point } from "./camera";
import { toRowCol, type BoardSize } from "./cells";

/** The CSS custom property that defines each color. */
const COLOR_PROPERTIES = {
  foreground: "--foreground",
  background: "--background",
  grid: "--grid",
  snake: "--snake",
  apple: "--apple",
  route: "--route",
  error: "--error",
  warning: "--warning",
  focus: "--focus",
  unknown: "--unknown",
};
type ColorName = keyof typeof COLOR_PROPERTIES;
export type Palette = Record<ColorName, string>;

/** The minimum cell size for a label, in pixels. */
const MIN_LEGIBLE_CELL_SIZE = 17;
/** The number of cells beyond the viewport within which lines are still drawn. */
const CULLING_MARGIN = 2;

export function readPalette(): Palette {
  const style = getComputedStyle(document.body);
  const entries = Object.entries(COLOR_PROPERTIES).map(([name, property]) => [
    name,
    style.getPropertyValue(property),
  ]);
  return Object.fromEntries(entries) as Palette;
}

export function getCellCenter(size: BoardSize, cell: number): Point {
  const [row, col] = toRowCol(size, cell);
  return [col + 0.5, row + 0.5];
}

export class CanvasPainter {
  readonly context: CanvasRenderingContext2D;

  /** Clears `canvas`, and applies the transform of `camera`. */
  constructor(
    canvas: HTMLCanvasElement,
    readonly size: BoardSize,
    readonly camera: Camera,
    private readonly palette: Palette,
  ) {
    const pixelRatio = devicePixelRatio;
    const width = Math.round(camera.width * pixelRatio);
    const height = Math.round(camera.height * pixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.context.resetTransform();
    this.context.clearRect(0, 0, width, height);
    const scale = camera.cellSize * pixelRatio;
    this.context.setTransform(scale, 0, 0, scale, camera.left * pixelRatio, camera.top * pixelRatio);
    this.context.lineCap = "round";
    // Round joins are slow on a long line, and invisible on a thin one.
    this.context.lineJoin = this.isLegible ? "round" : "bevel";
  }

  get isLegible(): boolean {
    return this.camera.cellSize >= MIN_LEGIBLE_CELL_SIZE;
  }

  /** Returns `length` in cell units, increased if necessary to span `minPixels`. */
  clampLength(length: number, minPixels: number): number {
    return Math.max(length, minPixels / this.camera.cellSize);
  }

  getCellCenter(cell: number): Point {
    return getCellCenter(this.size, cell);
  }

  setColor(color: ColorName, alpha = 1): this {
    this.context.fillStyle = this.context.strokeStyle = this.palette[color];
    this.context.globalAlpha = alpha;
    return this;
  }

  fillCells(cells: Iterable<number>): void {
    for (const cell of cells) {
      const [row, col] = toRowCol(this.size, cell);
      this.context.fillRect(col, row, 1, 1);
    }
  }

  /** An outline is larger than its cell if it would otherwise be too small to see. */
  outlineCells(cells: Iterable<number>): void {
    const sideLength = this.clampLength(0.9, 9);
    this.context.lineWidth = this.clampLength(0.06, 1.5);
    for (const cell of cells) {
      const [x, y] = this.getCellCenter(cell);
      this.context.strokeRect(x - sideLength / 2, y - sideLength / 2, sideLength, sideLength);
    }
  }

  /** Culls segments outside the viewport, and merges consecutive segments that have the same direction. */
  drawPolyline(points: Point[], width: number): void {
    const { top, bottom, left, right } = this.camera.visibleBounds;
    const isNearViewport = ([x, y]: Point): boolean =>
      x > left - CULLING_MARGIN &&
      x < right + CULLING_MARGIN &&
      y > top - CULLING_MARGIN &&
      y < bottom + CULLING_MARGIN;
    this.context.beginPath();
    points.forEach((point, index) => {
      const previous = points[index - 1];
      const next = points[index + 1];
      if (!isNearViewport(point)) return;
      if (!previous || !isNearViewport(previous)) this.context.moveTo(...point);
      else if (!next || !isNearViewport(next) || !isStraight(previous, point, next))
        this.context.lineTo(...point);
    });
    this.context.lineWidth = width;
    this.context.stroke();
  }

  /**
   * Draws a line through adjacent `cells`. They are culled first, because allocating a point per cell of a
   * long route in every frame would cause garbage collection pauses.
   */
  drawCellPath(cells: number[], width: number): void {
    const { top, bottom, left, right } = this.camera.visibleBounds;
    const { cols } = this.size;
    // One cell more than `drawPolyline` draws, so that the line breaks where the route leaves the viewport.
    const margin = CULLING_MARGIN + 1;
    const isWithinMargin = (cell: number): boolean => {
      const row = Math.floor(cell / cols);
      const col = cell % cols;
      return row >= top - margin && row < bottom + margin && col >= left - margin && col < right + margin;
    };
    const points = cells.filter(isWithinMargin).map((cell) => this.getCellCenter(cell));
    this.drawPolyline(points, width);
  }

  /** Erases the area that `drawShapes` covers. */
  eraseShapes(drawShapes: () => void): void {
    this.context.globalCompositeOperation = "destination-out";
    drawShapes();
    this.context.globalCompositeOperation = "source-over";
  }

  drawDisc([x, y]: Point, radius: number): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  drawRing([x, y]: Point, radius: number, width: number): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.lineWidth = width;
    this.context.stroke();
  }

  /** Draws each text centered on its point. Does nothing unless `isLegible`. */
  drawLabels(labels: [Point, string][]): void {
    if (!this.isLegible) return;
    const { context } = this;
    const { cellSize, width, height } = this.camera;
    // A font size below one pixel does not scale correctly, so text is drawn in pixel units.
    context.save();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.font = `600 ${Math.max(9, Math.round(cellSize * 0.32))}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    for (const [point, text] of labels) {
      const [x, y] = this.camera.toStage(point);
      const isInView = x > -cellSize && x < width + cellSize && y > -cellSize && y < height + cellSize;
      if (isInView) context.fillText(text, x, y + 0.5, cellSize * 0.85);
    }
    context.restore();
  }
}

function isStraight([x0, y0]: Point, [x1, y1]: Point, [x2, y2]: Point): boolean {
  return Math.sign(x1 - x0) === Math.sign(x2 - x1) && Math.sign(y1 - y0) === Math.sign(y2 - y1);
}
