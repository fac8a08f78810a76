// The server's own requests. A cell is its index in reading order.
// Generated from the Rust types by `SNAKE_UPDATE=1 cargo test protocol_types`.

export type Position = { line: number, character: number, };

export type Range = { start: Position, end: Position, };

export type TextEdit = { range: Range, newText: string, };

export type Board = { name: string, dialect: string,
/**
 * What the dialect calls its goal and its walls.
 */
goalName: string, wallName: string | null, goalMoves: boolean, rows: number, cols: number, walls: Array<number>,
/**
 * Each segment's cell and index. Unless the puzzle is invalid, they run from head to tail.
 */
snake: Array<[number, number]>,
/**
 * The number that the text gives the head.
 */
headNumber: number, goals: Array<number>, verdict: "solved" | "unsolvable" | "undecided" | "solving" | "invalid", headline: string,
/**
 * Why the puzzle has no move count.
 */
reasons: Array<string>,
/**
 * The cells that cause the `reasons`.
 */
marked: Array<number>,
/**
 * The letters of the shortest route, or else of the best found.
 */
route: string,
/**
 * The cell that the head is on after each move of the route.
 */
path: Array<number>, };

export type PuzzleAtCursor = {
/**
 * Present for every document that the editor has open.
 */
version: number, index: number, count: number, header: Range, headline: string, board: Board | null, arrows: Array<[Range, string]>, };

export type Problem = { message: string, range: Range, cell: number | null,
/**
 * Their titles.
 */
fixes: Array<string>, };

export type Details = { problems: Array<Problem>,
/**
 * With those that are not listed.
 */
problemCount: number,
/**
 * The headers of the puzzles before and after this one.
 */
previous: Position | null, next: Position | null, };

export type Edge = "top" | "bottom" | "left" | "right";

export type Gesture = { "change": "toggleWall", row: number, col: number, } | { "change": "moveApple", row: number, col: number, } | { "change": "paintWalls", cells: Array<[number, number]>, } | { "change": "erase", cells: Array<[number, number]>, } | { "change": "drawSnake", cells: Array<[number, number]>, } | { "change": "grow", edge: Edge, } | { "change": "shrink", edge: Edge, } | { "change": "fix", problem: number, title: string, } | { "change": "recordRoute", route: string, } | { "change": "newLevel", dialect?: string, generated?: boolean, };

export type BoardEdit = { edits: Array<TextEdit>, refusal: string | null, };

export type Routes = { count: number,
/**
 * If false, `count` is a lower bound.
 */
isExact: boolean, summary: string, };

export type IdleWalls = { cells: Array<number>,
/**
 * If false, other walls may be idle too.
 */
isComplete: boolean, };

export type Progress = {
/**
 * The letters of the moves, up to the first that is refused.
 */
route: string,
/**
 * The cell that the head is on after each of them.
 */
path: Array<number>,
/**
 * Why the next move was refused.
 */
refusal: string | null,
/**
 * How the route compares with the shortest, once the head is on the goal.
 */
arrival: string | null, isRecorded: boolean, };

export type Hint = {
/**
 * The verdict of the position after the moves.
 */
verdict: "solved" | "unsolvable" | "undecided", message: string,
/**
 * The cell of the next move, if it is proven to be a best one.
 */
next: number | null, };

/** The reply to `snake/board` with `full`. */
export type FullPuzzle = PuzzleAtCursor & Details & { board: Board, };

export type CellPosition = [row: number, col: number];

/** The replies to the requests that only read a puzzle. */
export type Replies = { "snake/heat": Array<number>, "snake/routes": Routes, "snake/idleWalls": IdleWalls, "snake/play": Progress, "snake/hint": Hint, };

/** What `snake/heat` gives for a cell that has no count. */
export const UNREACHABLE = -1;
export const UNDECIDED = -2;
