//! Boards and routes in plain text.

use std::ops::Range;

use crate::puzzle::{Cell, Direction, Route, Setup, Size};
use crate::syntax::{Dialect, Section, Tile};

/// A board with at most this many columns is drawn twice, side by side: the initial position and
/// the route.
const MAX_SIDE_BY_SIDE_COLS: usize = 20;
/// Numbered steps go below the board if a line would be longer.
const MAX_LINE_WIDTH: usize = 4 * MAX_SIDE_BY_SIDE_COLS + 2;
const MAX_NUMBERED_SEGMENTS: usize = 35;
/// Further visits to one cell are left out.
const MAX_VISITS: usize = 4;
const LEGEND: &str = "The head starts at 0, and each number is the move that enters its cell.";

pub struct TextDrawing {
    size: Size,
    rows: Range<u16>,
    cols: Range<u16>,
    tiles: Vec<char>,
    route: Option<RouteView>,
    mark: Option<Cell>,
}

/// A second board, with one entry for each cell.
enum RouteView {
    Arrows(Vec<char>),
    Numbers(Vec<String>),
}

impl TextDrawing {
    /// Draws the readable part of the board, cropped to `side` by `side` cells around `focus`.
    pub fn new(text: &str, section: &Section, focus: Cell, side: u16) -> Self {
        let dialect = section.dialect;
        let floor = Self::create_empty(section.size, focus, side);
        let drawing = floor.with_tiles(dialect, section.goal.map(|goal| (Tile::Apple, goal)));
        match &section.setup {
            Some(setup) => drawing.with_tiles(dialect, iter_snake_and_wall_tiles(setup)),
            None => drawing.with_tiles(
                dialect,
                section.iter_source_tiles(text).map(|placed| (placed.tile, placed.cell)),
            ),
        }
    }

    /// A position that no text describes, cropped to `side` cells each way around the head.
    pub fn from_setup_and_goal(setup: &Setup, goal: Cell, dialect: Dialect, side: u16) -> Self {
        let floor = Self::create_empty(setup.size(), setup.head(), side);
        floor
            .with_tiles(dialect, [(Tile::Apple, goal)])
            .with_tiles(dialect, iter_snake_and_wall_tiles(setup))
    }

    fn create_empty(size: Size, focus: Cell, side: u16) -> Self {
        let crop_range = |centre: u16, extent: u16| {
            let start = centre.saturating_sub(side / 2).min(extent.saturating_sub(side));
            start..(start + side).min(extent)
        };
        let rows = crop_range(focus.row, size.rows);
        let cols = crop_range(focus.col, size.cols);
        let tiles = vec!['.'; rows.len() * cols.len()];
        Self { size, rows, cols, tiles, route: None, mark: None }
    }

    fn with_tiles(
        mut self,
        dialect: Dialect,
        pieces: impl IntoIterator<Item = (Tile, Cell)>,
    ) -> Self {
        for (tile, cell) in pieces {
            let character = match tile {
                Tile::Floor => continue,
                Tile::Segment(MAX_NUMBERED_SEGMENTS..) => '*',
                _ => dialect.file_format().alphabet.format_tile(tile),
            };
            if let Some(index) = self.cell_to_tile_index(cell) {
                self.tiles[index] = character;
            }
        }
        self
    }

    /// Adds an arrow on each cell that the head leaves. Arrows cannot show the order of a route
    /// that revisits a cell, so the steps of such a route are numbered instead.
    pub fn with_route(mut self, head: Cell, route: &Route, dialect: Dialect) -> Self {
        let mut visits = vec![Vec::new(); self.tiles.len()];
        for (step, cell) in std::iter::once(head).chain(route.cells(head)).enumerate() {
            if let Some(index) = self.cell_to_tile_index(cell) {
                visits[index].push(step);
            }
        }
        let keep_only_wall = |tile: char| if tile == '#' { tile } else { '.' };
        let cells = self.tiles.iter().zip(&visits);
        if visits.iter().any(|steps| steps.len() > 1) {
            let numbers = cells.map(|(&tile, steps)| match steps[..] {
                [] => keep_only_wall(tile).to_string(),
                _ => format_step_numbers(steps),
            });
            self.route = Some(RouteView::Numbers(numbers.collect()));
            return self;
        }
        let is_paired = self.cols.len() <= MAX_SIDE_BY_SIDE_COLS;
        let goal = dialect.file_format().alphabet.apple;
        let arrows = cells.map(|(&tile, steps)| match steps.first() {
            Some(&step) => {
                route.0.get(step).map_or(goal, |&direction| direction_to_arrow(direction))
            }
            None if is_paired => keep_only_wall(tile),
            None => tile,
        });
        let arrows = arrows.collect();
        if is_paired {
            self.route = Some(RouteView::Arrows(arrows));
        } else {
            self.tiles = arrows;
        }
        self
    }

    /// Puts brackets around `cell`.
    pub fn with_bracketed_cell(self, cell: Cell) -> Self {
        Self { mark: Some(cell), ..self }
    }

    fn cell_to_tile_index(&self, cell: Cell) -> Option<usize> {
        let inside = self.rows.contains(&cell.row) && self.cols.contains(&cell.col);
        inside.then(|| {
            usize::from(cell.row - self.rows.start) * self.cols.len()
                + usize::from(cell.col - self.cols.start)
        })
    }

    pub fn render(&self) -> String {
        let mut lines = Vec::new();
        if self.tiles.len() < self.size.area() {
            let (rows, cols) = (&self.rows, &self.cols);
            lines.push(format!(
                "rows {}-{}, columns {}-{}",
                rows.start + 1,
                rows.end,
                cols.start + 1,
                cols.end
            ));
        }
        let board = self.format_rows(&self.tiles);
        match &self.route {
            None => lines.extend(board),
            Some(RouteView::Arrows(arrows)) => {
                lines.extend(join_side_by_side(&board, &self.format_rows(arrows)))
            }
            Some(RouteView::Numbers(numbers)) => {
                let numbers = align_columns(numbers, self.cols.len());
                let paired = join_side_by_side(&board, &numbers);
                if paired.iter().all(|line| line.chars().count() <= MAX_LINE_WIDTH) {
                    lines.extend(paired);
                } else {
                    lines.extend([board, vec![String::new()], numbers].concat());
                }
                lines.push(LEGEND.to_owned());
            }
        }
        lines.join("\n")
    }

    /// The rows of `tiles`, with spaces between the tiles and brackets around the marked one.
    fn format_rows(&self, tiles: &[char]) -> Vec<String> {
        let mark = self.mark.filter(|&mark| self.cell_to_tile_index(mark).is_some());
        let line = |(row, tiles): (u16, &[char])| {
            let mut line: Vec<char> = tiles.iter().flat_map(|&tile| [' ', tile]).collect();
            line.push(' ');
            if let Some(mark) = mark.filter(|mark| mark.row == row) {
                let left = 2 * usize::from(mark.col - self.cols.start);
                (line[left], line[left + 2]) = ('[', ']');
            }
            String::from_iter(&line[usize::from(mark.is_none())..]).trim_end().to_owned()
        };
        self.rows.clone().zip(tiles.chunks(self.cols.len().max(1))).map(line).collect()
    }
}

fn iter_snake_and_wall_tiles(setup: &Setup) -> impl Iterator<Item = (Tile, Cell)> {
    let snake = setup.snake().iter().enumerate().map(|(index, &cell)| (Tile::Segment(index), cell));
    snake.chain(setup.walls().iter().map(|&cell| (Tile::Wall, cell)))
}

/// `4`, or `4/12` for a cell that is entered twice.
fn format_step_numbers(steps: &[usize]) -> String {
    let shown = steps.iter().take(MAX_VISITS).map(usize::to_string);
    let rest = (steps.len() > MAX_VISITS).then(|| "…".to_owned());
    shown.chain(rest).collect::<Vec<_>>().join("/")
}

/// Rows of `cols` entries, with each column as wide as its widest entry.
fn align_columns(entries: &[String], cols: usize) -> Vec<String> {
    let width =
        |col| entries.iter().skip(col).step_by(cols).map(|entry| entry.chars().count()).max();
    let widths: Vec<usize> = (0..cols).filter_map(width).collect();
    let line = |row: &[String]| {
        let padded = row.iter().zip(&widths).map(|(entry, &width)| format!("{entry:>width$}"));
        padded.collect::<Vec<_>>().join(" ")
    };
    entries.chunks(cols).map(line).collect()
}

fn join_side_by_side(left: &[String], right: &[String]) -> Vec<String> {
    left.iter().zip(right).map(|(left, right)| format!("{left}    {right}")).collect()
}

pub fn direction_to_arrow(direction: Direction) -> char {
    ['↑', '↓', '←', '→'][direction as usize]
}
