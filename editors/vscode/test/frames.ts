// Prints the board's frame times at 200 x 200. It is not a test, because they depend on the machine.

import { Board } from "./board.ts";
import { Workbench } from "./workbench.ts";

const SIDE_LENGTH = 200;
const SAMPLE_SECONDS = 5;
/** At 60 frames a second, a longer gap means that a frame was skipped. */
const LATE_FRAME_MS = 25;

/** One corridor winds through every other row, so the route has about 20,000 moves. */
function buildCorridor(): string {
  const rows = Array.from({ length: SIDE_LENGTH }, (_, row) => {
    if (row % 2 === 0) return ".".repeat(SIDE_LENGTH);
    return row % 4 === 1 ? ".".padStart(SIDE_LENGTH, "#") : ".".padEnd(SIDE_LENGTH, "#");
  });
  rows[0] = "321".padEnd(SIDE_LENGTH, ".");
  rows[SIDE_LENGTH - 2] = "@".padEnd(SIDE_LENGTH, ".");
  return `${SIDE_LENGTH} ${SIDE_LENGTH}\n${rows.join("\n")}\n`;
}

/** The milliseconds between the page's animation frames, for the next `SAMPLE_SECONDS`. */
function measureFrameGaps(board: Board): Promise<number[]> {
  return board.findElement("body").evaluate(async (_, seconds) => {
    const gaps = [];
    const start = await new Promise<number>(requestAnimationFrame);
    for (let last = start; last < start + 1000 * seconds;) {
      const now = await new Promise<number>(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  }, SAMPLE_SECONDS);
}

function printFrameTimes(name: string, gaps: number[]) {
  const sorted = gaps.toSorted((left, right) => left - right);
  const quantile = (share: number) => sorted[Math.floor(share * (sorted.length - 1))]?.toFixed(1);
  const rate = (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
  const late = gaps.filter((gap) => gap > LATE_FRAME_MS).length;
  const times = `median ${quantile(0.5)} ms, 99th percentile ${quantile(0.99)} ms, longest ${quantile(1)} ms`;
  console.log(`${name}: ${rate.toFixed(1)} frames a second, ${times}, ${late} of ${gaps.length} late`);
}

async function measurePlayback(board: Board): Promise<number[]> {
  await board.pressKeys("Home", "Space");
  const gaps = await measureFrameGaps(board);
  await board.pressKeys("Space");
  // A snake that stood still would give fine figures too.
  await board.waitForText("#move", /^Move \d{4,} of/);
  return gaps;
}

/** Drags in circles, as fast as the browser takes the moves, and drops the stroke. */
async function measureDrag(workbench: Workbench, board: Board, button: "left" | "middle"): Promise<number[]> {
  const { mouse } = workbench.page;
  const stage = await board.findElement("#stage").boundingBox();
  if (!stage) throw new Error("the board is not shown");
  const x = stage.x + stage.width / 2;
  const y = stage.y + stage.height / 2;
  await mouse.move(x, y);
  await mouse.down({ button });
  const gaps = measureFrameGaps(board);
  const end = Date.now() + 1000 * SAMPLE_SECONDS;
  for (let step = 0; Date.now() < end; step++) {
    const radius = 40 + (step % 100);
    await mouse.move(x + radius * Math.cos(step / 10), y + radius * Math.sin(step / 10));
  }
  await board.pressKeys("Escape");
  await mouse.up({ button });
  return gaps;
}

async function main() {
  const workbench = await Workbench.start({ "corridor.snake": buildCorridor() });
  try {
    const board = new Board(workbench);
    await board.openFile("corridor.snake");
    await board.waitForText("#facts", "shortest route");
    await board.focus();
    // VS Code is still busy with its own start.
    await measureFrameGaps(board);
    printFrameTimes("At rest", await measureFrameGaps(board));
    printFrameTimes("Playback, fitted", await measurePlayback(board));
    printFrameTimes("Painting, fitted", await measureDrag(workbench, board, "left"));
    await board.pressKeys(..."+++++++");
    printFrameTimes("Playback, zoomed", await measurePlayback(board));
    printFrameTimes("Painting, zoomed", await measureDrag(workbench, board, "left"));
    printFrameTimes("Panning, zoomed", await measureDrag(workbench, board, "middle"));
    await board.pressKeys("h");
    await board.waitForText("#hottest", "moves");
    printFrameTimes("Playback, zoomed, with the heat map", await measurePlayback(board));
  } finally {
    await workbench.close();
  }
}

await main();
