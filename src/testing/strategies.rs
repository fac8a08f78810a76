//! Proptest strategies that build a puzzle from its parts, so that shrinking the parts shrinks it.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::strategy::Union;
use rustc_hash::FxHashSet;

use super::generate::placement::{OccupancySet, build_room_walls, extend_self_avoiding_walk};
use super::generate::{PuzzleSpec, SamplePuzzle, WallDistribution, get_fixed_goal};
use crate::puzzle::{Cell, Size};
use crate::syntax::Dialect;

/// One dialect for each tail rule. Both allow walls.
pub const WALLED_DIALECTS: [Dialect; 2] = [Dialect::Grid, Dialect::Holedox];

/// The generated values that determine the walls.
#[derive(Debug)]
struct WallChoices {
    /// The two parameters of the distribution: the density, or the height and width of a room.
    parameters: [Index; 2],
    /// One value for each cell of the largest board, so that resizing does not move the walls. A
    /// value of 0 gives floor, or a room with both doors.
    cell_values: Vec<u16>,
    max_side: u16,
}

impl WallChoices {
    fn get_cell_value(&self, cell: Cell) -> u16 {
        self.cell_values[Size { rows: self.max_side, cols: self.max_side }.index(cell)]
    }

    fn build_walls(&self, distribution: WallDistribution, size: Size) -> Vec<Cell> {
        match distribution {
            WallDistribution::Scattered(max_density) => {
                let wall_value_count =
                    (max_density * self.parameters[0].index(1 << 16) as f64) as u16;
                let is_wall =
                    |&cell: &Cell| self.get_cell_value(cell) > u16::MAX - wall_value_count;
                size.cells().filter(is_wall).collect()
            }
            WallDistribution::Rooms(min_side, max_side) => {
                let side_count = usize::from(max_side - min_side + 1);
                let [rows, cols] =
                    self.parameters.map(|side| min_side + side.index(side_count) as u16);
                // Three quarters of the byte values give a door.
                let decode_door =
                    |byte: u8, side: u16| (byte < 192).then(|| u16::from(byte) % side);
                build_room_walls(size, Size { rows, cols }, |corner| {
                    let [bottom, right] = self.get_cell_value(corner).to_le_bytes();
                    [decode_door(bottom, cols), decode_door(right, rows)]
                })
            }
        }
    }
}

/// The generated values that determine the snake and the goal.
#[derive(Debug)]
struct PlacementChoices {
    /// Selects the first cell of the walk among the floor cells.
    start: Index,
    /// Each selects the next cell among the free neighbours, modulo their count.
    turns: Vec<u8>,
    is_reversed: bool,
    /// Selects the goal among the free cells, unless the dialect fixes it.
    goal: Index,
}

impl PlacementChoices {
    /// Returns `None` if there is no space for the goal and a snake of `length` segments.
    fn build_test_puzzle(
        &self,
        dialect: Dialect,
        size: Size,
        mut walls: Vec<Cell>,
        length: usize,
    ) -> Option<SamplePuzzle> {
        let fixed_goal = get_fixed_goal(dialect);
        walls.retain(|&wall| Some(wall) != fixed_goal);
        let mut occupied = FxHashSet::from_cells(size, &walls);
        let mut snake = vec![select_free_cell(size, &occupied, self.start)?];
        let mut turns = self.turns.iter().cycle();
        extend_self_avoiding_walk(&mut snake, length, size, occupied.clone(), |cells| {
            Some(cells[usize::from(*turns.next()?).checked_rem(cells.len())?])
        })?;
        if self.is_reversed {
            snake.reverse();
        }
        occupied.mark_occupied(&snake);
        let goal = fixed_goal.or_else(|| select_free_cell(size, &occupied, self.goal))?;
        Some(SamplePuzzle { dialect, size, walls, snake, goal })
    }
}

fn select_free_cell(size: Size, occupied: &FxHashSet<Cell>, index: Index) -> Option<Cell> {
    let free_count = size.area() - occupied.len();
    let mut free_cells = size.cells().filter(|cell| !occupied.contains(cell));
    free_cells.nth(index.index(free_count.max(1)))
}

/// Generates puzzles with the parameters of `spec`. They shrink towards a short snake on a small
/// board with few walls.
pub fn arbitrary_puzzle(spec: PuzzleSpec) -> impl Strategy<Value = SamplePuzzle> {
    let max_side = *spec.sides.end();
    let wall_choices =
        (any::<[Index; 2]>(), vec(any::<u16>(), usize::from(max_side).pow(2))).prop_map(
            move |(parameters, cell_values)| WallChoices { parameters, cell_values, max_side },
        );
    // 12 is a multiple of every neighbour count. Backtracking uses more turns than there are segments.
    let turns = vec(0..12_u8, 2 * spec.lengths.end());
    let placement_choices = (any::<Index>(), turns, any::<bool>(), any::<Index>()).prop_map(
        |(start, turns, is_reversed, goal)| PlacementChoices { start, turns, is_reversed, goal },
    );
    // A tuple shrinks from left to right, and a shorter snake fits on a smaller board.
    let parts = (spec.lengths, spec.sides.clone(), spec.sides, wall_choices, placement_choices);
    parts.prop_filter_map(
        "no space for the snake",
        move |(length, rows, cols, walls, placement)| {
            let size = Size { rows, cols };
            placement.build_test_puzzle(
                spec.dialect,
                size,
                walls.build_walls(spec.walls, size),
                length,
            )
        },
    )
}

/// Generates puzzles from each of `specs` with equal probability.
pub fn arbitrary_puzzle_from_specs(specs: Vec<PuzzleSpec>) -> impl Strategy<Value = SamplePuzzle> {
    Union::new(specs.into_iter().map(arbitrary_puzzle))
}

/// Generates small boards with long snakes, which exercise the solver's bounds and state merging.
pub fn arbitrary_dense_puzzle() -> impl Strategy<Value = SamplePuzzle> {
    let build_specs = |dialect| {
        [
            (1..=5, 1..=14, WallDistribution::Scattered(0.2)),
            (3..=6, 6..=12, WallDistribution::Scattered(0.4)),
            (4..=7, 4..=10, WallDistribution::Rooms(1, 3)),
            (2..=6, 1..=7, WallDistribution::Scattered(0.45)),
        ]
        .map(|(sides, lengths, walls)| PuzzleSpec { dialect, sides, lengths, walls })
    };
    arbitrary_puzzle_from_specs(WALLED_DIALECTS.map(build_specs).concat())
}

/// Generates an endless iterator that cycles through 64 values of `element`, for a test that needs
/// one value for each iteration of a loop.
pub fn arbitrary_cycle<S: Strategy<Value: Clone>>(
    element: S,
) -> impl Strategy<Value = std::iter::Cycle<std::vec::IntoIter<S::Value>>> {
    vec(element, 64).prop_map(|values| values.into_iter().cycle())
}

#[test]
fn failure_prints_the_seed_and_a_shrunk_puzzle() {
    let failure = std::panic::catch_unwind(|| {
        let puzzles = arbitrary_puzzle(PuzzleSpec::from_contest_limits(Dialect::Grid));
        super::check_property(100, puzzles, |sample| assert!(sample.snake.len() < 4));
    });
    let message = *failure.unwrap_err().downcast::<String>().unwrap();
    assert!(message.starts_with("with SNAKE_SEED="), "{message}");
    let (_, text) = message.split_once("Grid puzzle:\n").unwrap();
    let (_header, board) = text.split_once('\n').unwrap();
    assert!(board.contains('4') && !board.contains(['5', '#']), "{message}");
    assert!(board.replace('\n', "").len() <= 9, "{message}");
}
