//! A snake on a board, valid by construction.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::{Cell, CellSet, Size};

/// Whether the head may enter the cell that the tail is leaving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TailRule {
    /// It may.
    Follows,
    /// It may not.
    Blocks,
}

/// An entry of one of the two lists given to [`Setup::new`], by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Piece {
    Segment(usize),
    Wall(usize),
}

/// Why a snake and its walls make no [`Setup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The snake has no segments.
    NoSnake,
    /// The piece is off the board.
    OffBoard(Piece),
    /// The piece is on the cell of the earlier segment with this index.
    OnSegment(Piece, usize),
    /// The segment with this index does not touch the one before it.
    Detached(usize),
    /// The board has more than [`Setup::MAX_AREA`] cells. No other flaw is looked for.
    TooLarge,
}

/// A board with a snake on it.
#[derive(Clone, Debug, Eq)]
pub struct Setup {
    size: Size,
    /// `None` for a large board with few walls, so that a setup takes no more memory than its text.
    wall_set: Option<CellSet>,
    /// Always initialized if there is no `wall_set`, and otherwise on first use.
    wall_list: OnceLock<Vec<Cell>>,
    snake: Vec<Cell>,
    rule: TailRule,
}

/// A wall set of up to this many tiles is retained, however few walls it has.
const MAX_SMALL_BOARD_TILES: usize = 4;
/// The number of listed walls whose text is about as large as a tile.
const WALLS_PER_TILE: usize = 4;

impl Setup {
    /// The maximum cell count of a board. The solver stores cell indices, and sums of a few
    /// distances, in 30 bits.
    pub const MAX_AREA: usize = 1 << 27;

    /// Places `snake`, head first, among `walls`. A wall that is listed twice counts once.
    pub fn new(
        size: Size,
        mut walls: Vec<Cell>,
        snake: Vec<Cell>,
        rule: TailRule,
    ) -> Result<Self, Vec<Flaw>> {
        if size.area() > Self::MAX_AREA {
            return Err(vec![Flaw::TooLarge]);
        }
        let mut wall_set = CellSet::new(size);
        if !(wall_set.insert_all(&walls) && is_snake_valid(&snake, &mut wall_set)) {
            let flaws = find_snake_and_wall_errors(size, &walls, &snake);
            if !flaws.is_empty() {
                return Err(flaws);
            }
            walls.sort_unstable();
            walls.dedup();
        }
        let max_tile_count = MAX_SMALL_BOARD_TILES + walls.len() / WALLS_PER_TILE;
        let wall_set = (wall_set.tile_bitmasks().len() <= max_tile_count).then_some(wall_set);
        Ok(Self { size, wall_set, wall_list: walls.into(), snake, rule })
    }

    /// As [`Self::new`], for walls that are bit masks already. `None` if there is a flaw.
    #[inline]
    pub(crate) fn from_wall_set(
        mut wall_set: CellSet,
        snake: Vec<Cell>,
        rule: TailRule,
    ) -> Option<Self> {
        let size = wall_set.size();
        if size.area() > Self::MAX_AREA || !is_snake_valid(&snake, &mut wall_set) {
            return None;
        }
        Some(Self { size, wall_set: Some(wall_set), wall_list: OnceLock::new(), snake, rule })
    }

    /// The extent of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Each wall once, in no particular order.
    pub fn walls(&self) -> &[Cell] {
        self.wall_list.get_or_init(|| {
            let wall_set = self.wall_set.as_ref().expect("a setup has a wall list or a wall set");
            let mut walls = Vec::new();
            wall_set.for_each_cell(|wall| walls.push(wall));
            walls.sort_unstable();
            walls
        })
    }

    /// Returns the length of [`Self::walls`], without building that list.
    pub(crate) fn count_walls(&self) -> usize {
        match self.wall_list.get() {
            Some(walls) => walls.len(),
            None => self.to_wall_set().count_cells(),
        }
    }

    /// Returns the walls as bit masks, which are built only for a large board with few walls.
    #[inline]
    pub(crate) fn to_wall_set(&self) -> Cow<'_, CellSet> {
        match &self.wall_set {
            Some(wall_set) => Cow::Borrowed(wall_set),
            None => Cow::Owned(CellSet::from_cells(self.size, self.walls())),
        }
    }

    /// The segments, head first.
    pub fn snake(&self) -> &[Cell] {
        &self.snake
    }

    /// The first segment.
    pub fn head(&self) -> Cell {
        self.snake[0]
    }

    /// Whether the head may follow the tail.
    pub fn rule(&self) -> TailRule {
        self.rule
    }

    /// Returns a copy of the setup with `wall` replaced by floor.
    pub fn without_wall(&self, wall: Cell) -> Self {
        let walls: Vec<Cell> =
            self.walls().iter().copied().filter(|&other| other != wall).collect();
        let mut wall_set = self.wall_set.clone();
        if let Some(wall_set) = &mut wall_set
            && wall_set.contains(wall)
        {
            wall_set.remove(wall);
        }
        Self { wall_set, wall_list: walls.into(), snake: self.snake.clone(), ..*self }
    }

    /// The first move on which the rules let the head enter the cell of segment `index`.
    pub fn comes_free(&self, index: usize) -> u32 {
        let length = self.snake.len();
        // Two segments may not swap places, so the tail of such a snake always blocks.
        let tail_blocks = self.rule == TailRule::Blocks || length == 2;
        (length - index) as u32 + u32::from(tail_blocks)
    }

    /// The length of the shortest loop that the snake can go around.
    ///
    /// This value determines all move rules: the head may enter any floor cell that it has not
    /// occupied within this number of moves. It is even, as every cycle on a grid is.
    pub fn shortest_loop(&self) -> u32 {
        self.comes_free(0).next_multiple_of(2)
    }

    /// Returns a copy with `snake`, which must result from legal moves.
    pub(super) fn with_moved_snake(&self, snake: Vec<Cell>) -> Self {
        Self { wall_set: self.wall_set.clone(), wall_list: self.wall_list.clone(), snake, ..*self }
    }
}

/// Returns whether `snake` is a simple path on the floor. If so, `wall_set` is left unchanged.
#[inline]
fn is_snake_valid(snake: &[Cell], wall_set: &mut CellSet) -> bool {
    let is_connected = !snake.is_empty()
        && snake.array_windows().fold(true, |all, &[from, to]| all & from.touches(to));
    if !is_connected || !wall_set.insert_all(snake) {
        return false;
    }
    for &segment in snake {
        wall_set.remove(segment);
    }
    true
}

fn find_snake_and_wall_errors(size: Size, walls: &[Cell], snake: &[Cell]) -> Vec<Flaw> {
    let mut flaws = Vec::from_iter(snake.is_empty().then_some(Flaw::NoSnake));
    let mut segment_index_by_cell = HashMap::new();
    let segments = snake.iter().enumerate().map(|(index, &cell)| (Piece::Segment(index), cell));
    let walls = walls.iter().enumerate().map(|(index, &cell)| (Piece::Wall(index), cell));
    for (piece, cell) in segments.chain(walls) {
        if !size.contains(cell) {
            flaws.push(Flaw::OffBoard(piece));
        } else if let Some(&earlier) = segment_index_by_cell.get(&cell) {
            flaws.push(Flaw::OnSegment(piece, earlier));
        } else if let Piece::Segment(index) = piece {
            segment_index_by_cell.insert(cell, index);
            if index > 0 && !cell.touches(snake[index - 1]) {
                flaws.push(Flaw::Detached(index));
            }
        }
    }
    flaws
}

/// The order in which the walls were listed does not count.
impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.rule, &self.snake) == (other.size, other.rule, &other.snake)
            && self.to_wall_set() == other.to_wall_set()
    }
}

impl Hash for Setup {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.snake, self.to_wall_set()).hash(state);
    }
}
