//! Breadth-first search that makes only legal moves, but merges different snakes into one state.
//!
//! Of those snakes it keeps the first that it meets, so its answer depends on the order in which it
//! tries the directions.

use rustc_hash::FxHashSet;

use super::flood::FloodFill;
use crate::puzzle::{Cell, CellSet, Direction, Puzzle, Route};
use crate::solver::Budget;

/// State limit that keeps the states and the visited set under 200 MiB.
const MAX_STATES: usize = 3_000_000;
/// Maximum segment count whose directions fit in a `u64`.
const MAX_KEYED_SEGMENTS: usize = 33;
/// The work of expanding a state, apart from walking along its body.
const WORK_PER_STATE: usize = 12;

/// The budget or the memory ran out before a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undecided;

/// The key of a state in the visited set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateKey {
    HeadAndNeck,
    /// The whole snake, with each cell numbered as `row * rows + col`.
    RowStride,
}

/// When the search tests whether the head is on the goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GoalTest {
    /// After each legal move. If this search is wrong, so is the other.
    EveryMove,
    /// Only for a state that is not marked as visited.
    NewStates,
}

/// How a search with a limit on its moves ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BoundedSearchOutcome {
    Found(u32),
    Exhausted,
    CutOff,
}

/// A snake. Its segments are the heads of this state and of those before it.
#[derive(Clone, Copy)]
struct SnakeState {
    head: Cell,
    parent: u32,
    /// Two bits for each of the last moves, the latest lowest.
    shape: u64,
}

pub struct MergingSearch<'a> {
    puzzle: Puzzle<'a>,
    key: StateKey,
    goal_test: GoalTest,
    walls: CellSet,
    /// The bits of a shape that belong to the key.
    shape_mask: u64,
    /// Lower bound on the move at which the head reaches each cell.
    earliest: FloodFill,
    states: Vec<SnakeState>,
    visited: FxHashSet<(usize, u64)>,
}

/// For each cell, the last move on which a head there can affect whether the goal is found in time.
pub struct CellDeadlines(Vec<Option<u32>>);

/// The 24 orders of the four directions.
pub fn list_direction_orders() -> impl Iterator<Item = [Direction; 4]> {
    (0..24).map(|mut number| {
        let mut order = Direction::ALL;
        for index in 0..3 {
            let choices = 4 - index;
            order.swap(index, index + number % choices);
            number /= choices;
        }
        order
    })
}

impl<'a> MergingSearch<'a> {
    pub fn new(puzzle: Puzzle<'a>, key: StateKey, goal_test: GoalTest) -> Result<Self, Undecided> {
        let setup = puzzle.setup;
        let keyed_segments = match key {
            StateKey::HeadAndNeck => setup.snake().len().min(2),
            StateKey::RowStride => setup.snake().len(),
        };
        let unused_links = MAX_KEYED_SEGMENTS.checked_sub(keyed_segments).ok_or(Undecided)?;
        let walls = setup.to_wall_set().into_owned();
        Ok(Self {
            puzzle,
            key,
            goal_test,
            shape_mask: u64::MAX.unbounded_shr(2 * unused_links as u32),
            earliest: FloodFill::from_start(setup.size(), setup.head(), |cell, _| {
                !walls.contains(cell)
            }),
            walls,
            states: Vec::new(),
            visited: FxHashSet::default(),
        })
    }

    /// The search's answer, if it meets the `deadlines`.
    pub fn find_moves_within_cell_limits(
        &mut self,
        deadlines: &CellDeadlines,
        order: [Direction; 4],
        budget: &mut Budget,
    ) -> Result<Option<u32>, Undecided> {
        Ok(match self.run_search(deadlines, order, budget)? {
            BoundedSearchOutcome::Found(moves) => Some(moves),
            BoundedSearchOutcome::Exhausted | BoundedSearchOutcome::CutOff => None,
        })
    }

    /// Returns the search's answer for a puzzle that takes `min_moves`. The answer is seldom much
    /// larger, and a tight limit leaves few states, so the limit is raised only as needed.
    pub fn find_move_count(
        &mut self,
        min_moves: u32,
        order: [Direction; 4],
        budget: &mut Budget,
    ) -> Result<Option<u32>, Undecided> {
        let mut slack = 0;
        loop {
            let deadlines = self.compute_move_limit_per_cell(min_moves + slack, budget);
            match self.run_search(&deadlines, order, budget)? {
                BoundedSearchOutcome::Found(moves) => return Ok(Some(moves)),
                BoundedSearchOutcome::Exhausted => return Ok(None),
                BoundedSearchOutcome::CutOff => slack = 2 * slack + 2,
            }
        }
    }

    /// A state matters if it can lead to the goal within `limit` moves, or to a state that takes
    /// the key of one that matters. Leaving out the rest changes no answer up to the limit.
    pub fn compute_move_limit_per_cell(&self, limit: u32, budget: &mut Budget) -> CellDeadlines {
        let size = self.puzzle.setup.size();
        let mut deadlines = vec![None; size.area()];
        let mut layer = vec![self.puzzle.goal];
        let mut next_layer = Vec::new();
        for deadline in (0..=limit).rev() {
            while let Some(cell) = layer.pop() {
                let is_in_time =
                    self.earliest.get_distance(cell).is_some_and(|arrival| arrival <= deadline);
                if is_in_time && deadlines[size.index(cell)].is_none() {
                    deadlines[size.index(cell)] = Some(deadline);
                    next_layer.extend(cell.neighbours());
                    if self.key == StateKey::RowStride {
                        layer.extend(
                            self.iter_cells_at_wrong_stride_index(self.cell_to_key_index(cell)),
                        );
                        budget.charge_work(size.rows.into());
                    }
                }
            }
            if next_layer.is_empty() {
                break;
            }
            std::mem::swap(&mut layer, &mut next_layer);
        }
        budget.charge_work(size.area());
        CellDeadlines(deadlines)
    }

    /// Returns whether the wrong stride provably preserves this shortest `route` in any direction
    /// order. It does if no snake with the same cell numbers as one on `route` is reachable as
    /// early.
    pub fn route_survives_row_stride_bug(&self, route: &Route) -> bool {
        let setup = self.puzzle.setup;
        let trail: Vec<Cell> =
            setup.snake().iter().rev().copied().chain(route.cells(setup.head())).collect();
        trail.windows(setup.snake().len()).zip(0..).all(|(tail_first, moves)| {
            let head = tail_first[tail_first.len() - 1];
            let mut aliases = self
                .iter_cells_at_wrong_stride_index(self.cell_to_key_index(head))
                .filter(|&alias| alias != head);
            !aliases.any(|alias| {
                let shift_to_alias = |segment: &Cell| {
                    let row = segment.row.wrapping_add(alias.row).wrapping_sub(head.row);
                    Cell::new(row, segment.col.wrapping_add(alias.col).wrapping_sub(head.col))
                };
                self.may_snake_occupy_cells(tail_first.iter().rev().map(shift_to_alias), moves)
            })
        })
    }

    /// Returns whether the snake might occupy the cells of `snake`, head first, within `moves`.
    fn may_snake_occupy_cells(&self, snake: impl Iterator<Item = Cell>, moves: u32) -> bool {
        snake.zip(0..).all(|(cell, index)| {
            // A segment lies on the starting body, or else where the head was `index` moves ago.
            self.earliest.get_distance(cell).is_some_and(|earliest| earliest + index <= moves)
                || self.puzzle.setup.snake().contains(&cell)
        })
    }

    fn cell_to_key_index(&self, cell: Cell) -> usize {
        let size = self.puzzle.setup.size();
        let stride = if self.key == StateKey::RowStride { size.rows } else { size.cols };
        usize::from(cell.row) * usize::from(stride) + usize::from(cell.col)
    }

    /// The cells to which the wrong stride gives this number.
    fn iter_cells_at_wrong_stride_index(&self, number: usize) -> impl Iterator<Item = Cell> {
        let size = self.puzzle.setup.size();
        (0..size.rows).filter_map(move |row| {
            let col = number.checked_sub(usize::from(row) * usize::from(size.rows))?;
            (col < size.cols.into()).then_some(Cell::new(row, col as u16))
        })
    }

    /// Marks `state` as visited, and returns whether it was new.
    fn mark_visited(&mut self, state: SnakeState) -> bool {
        self.visited.insert((self.cell_to_key_index(state.head), state.shape & self.shape_mask))
    }

    /// Resets the search to one state per segment of the initial snake, with the head last.
    fn reset_states(&mut self) {
        let snake = self.puzzle.setup.snake();
        let mut state = SnakeState { head: snake[snake.len() - 1], parent: 0, shape: 0 };
        self.states.clear();
        self.states.push(state);
        for &segment in snake.iter().rev().skip(1) {
            let reaches_segment = |direction: &Direction| state.head.step(*direction) == segment;
            let direction =
                Direction::ALL.into_iter().find(reaches_segment).expect("segments touch");
            state = self.build_successor(self.states.len() - 1, direction);
            self.states.push(state);
        }
        self.visited.clear();
        self.mark_visited(state);
    }

    fn build_successor(&self, parent: usize, direction: Direction) -> SnakeState {
        let SnakeState { head, shape, .. } = self.states[parent];
        let shape = shape << 2 | direction as u64;
        SnakeState { head: head.step(direction), parent: parent as u32, shape }
    }

    /// The segments of a state, head first. It does not end at the tail.
    fn iter_segments(&self, index: usize) -> impl Iterator<Item = Cell> {
        let parent = |state: &&SnakeState| Some(&self.states[state.parent as usize]);
        std::iter::successors(Some(&self.states[index]), parent).map(|state| state.head)
    }

    fn run_search(
        &mut self,
        CellDeadlines(deadlines): &CellDeadlines,
        order: [Direction; 4],
        budget: &mut Budget,
    ) -> Result<BoundedSearchOutcome, Undecided> {
        let Puzzle { setup, goal } = self.puzzle;
        let size = setup.size();
        let length = setup.snake().len();
        let solid_segments = if setup.comes_free(length - 1) == 1 { length - 1 } else { length };
        self.reset_states();
        let mut layer = length - 1..length;
        let mut moves = 0;
        let mut outcome = BoundedSearchOutcome::Exhausted;
        let mut body = Vec::new();
        while !layer.is_empty() {
            moves += 1;
            for index in layer.clone() {
                budget.charge_work(WORK_PER_STATE + length);
                if budget.is_spent() || self.states.len() > MAX_STATES {
                    return Err(Undecided);
                }
                body.clear();
                body.extend(self.iter_segments(index).take(solid_segments));
                for direction in order {
                    let next = self.build_successor(index, direction);
                    let head = next.head;
                    if !size.contains(head) || self.walls.contains(head) || body.contains(&head) {
                        continue;
                    }
                    if deadlines[size.index(head)].is_none_or(|deadline| deadline < moves) {
                        outcome = BoundedSearchOutcome::CutOff;
                        continue;
                    }
                    let is_new = self.mark_visited(next);
                    if head == goal && (is_new || self.goal_test == GoalTest::EveryMove) {
                        return Ok(BoundedSearchOutcome::Found(moves));
                    }
                    if is_new {
                        self.states.push(next);
                    }
                }
            }
            layer = layer.end..self.states.len();
        }
        Ok(outcome)
    }
}
