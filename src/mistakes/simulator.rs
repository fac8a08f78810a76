//! What a solution with a classic mistake prints for one puzzle.
//!
//! Most mistakes are equivalent to different rules, so the solver or a flood fill gives their
//! answer directly. Only those that merge states have to be simulated.

use super::flood::FloodFill;
use super::kind::Mistake;
use super::merging::{GoalTest, MergingSearch, StateKey, Undecided, list_direction_orders};
use crate::puzzle::{Cell, CellSet, Puzzle, Setup, TailRule};
use crate::solver::{Budget, Verdict, solve};
use crate::syntax::Dialect;
use crate::syntax::answers::{has_move_count_answers, to_judge_answer};

/// A puzzle with its proven answer, on which wrong solutions are simulated.
#[derive(Clone, Copy)]
pub struct MistakeSimulator<'a> {
    pub dialect: Dialect,
    pub puzzle: Puzzle<'a>,
    /// `None` if it is unsolvable.
    pub min_moves: Option<u32>,
}

/// How a wrong solution does on a puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FaultyBehaviour {
    /// It finds these moves, or no route, in any order of the directions.
    Finds(Option<u32>),
    /// It merges states of a puzzle that takes `min_moves` moves.
    Merges { key: StateKey, min_moves: u32 },
}

impl<'a> MistakeSimulator<'a> {
    pub fn new(
        dialect: Dialect,
        puzzle: Puzzle<'a>,
        budget: &mut Budget,
    ) -> Result<Self, Undecided> {
        Ok(Self { dialect, puzzle, min_moves: find_min_moves(puzzle, budget)? })
    }

    /// Whether a solution with `mistake` prints a wrong output in every order of the directions.
    pub fn catches_mistake(self, mistake: Mistake, budget: &mut Budget) -> Result<bool, Undecided> {
        let expected = to_judge_answer(self.dialect, self.min_moves);
        Ok(!self.any_direction_order_yields_output(
            mistake,
            expected,
            GoalTest::EveryMove,
            budget,
        )?)
    }

    /// Whether `mistake` is proven to change the moves in any order, whatever the judge asks for.
    pub fn mistake_changes_move_count(self, mistake: Mistake, budget: &mut Budget) -> bool {
        let behaviour = self.predict_behaviour(mistake, budget);
        matches!(behaviour, Ok(FaultyBehaviour::Finds(moves)) if moves != self.min_moves)
    }

    /// Whether some solution with `mistake` prints `output`.
    pub fn may_mistake_produce_output(
        self,
        mistake: Mistake,
        output: i64,
        budget: &mut Budget,
    ) -> Result<bool, Undecided> {
        Ok(self.any_direction_order_yields_output(mistake, output, GoalTest::EveryMove, budget)?
            || self.any_direction_order_yields_output(
                mistake,
                output,
                GoalTest::NewStates,
                budget,
            )?)
    }

    fn any_direction_order_yields_output(
        self,
        mistake: Mistake,
        output: i64,
        goal_test: GoalTest,
        budget: &mut Budget,
    ) -> Result<bool, Undecided> {
        let (key, min_moves) = match self.predict_behaviour(mistake, budget)? {
            FaultyBehaviour::Finds(moves) => {
                return Ok(to_judge_answer(self.dialect, moves) == output);
            }
            FaultyBehaviour::Merges { key, min_moves } => (key, min_moves),
        };
        self.charge_bfs_cost(budget)?;
        let mut search = MergingSearch::new(self.puzzle, key, goal_test)?;
        if key == StateKey::RowStride
            && matches!(solve(self.puzzle, budget), Verdict::Solved(route) if search.route_survives_row_stride_bug(&route))
        {
            return Ok(to_judge_answer(self.dialect, self.min_moves) == output);
        }
        let limit = u32::try_from(output).ok().filter(|_| has_move_count_answers(self.dialect));
        let deadlines = limit.map(|limit| search.compute_move_limit_per_cell(limit, budget));
        for order in list_direction_orders() {
            let moves = match &deadlines {
                Some(deadlines) => {
                    search.find_moves_within_cell_limits(deadlines, order, budget)?
                }
                None => search.find_move_count(min_moves, order, budget)?,
            };
            if to_judge_answer(self.dialect, moves) == output {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn predict_behaviour(
        self,
        mistake: Mistake,
        budget: &mut Budget,
    ) -> Result<FaultyBehaviour, Undecided> {
        let Puzzle { setup, goal } = self.puzzle;
        let size = setup.size();
        let snake = setup.snake();
        let rule = setup.rule();
        let cannot_find_route =
            self.min_moves.is_none() && !mistake.allows_illegal_moves(self.dialect);
        if cannot_find_route || self.min_moves == Some(0) {
            return Ok(FaultyBehaviour::Finds(self.min_moves));
        }
        let build_merging_behaviour = |key| match self.min_moves {
            Some(min_moves) => FaultyBehaviour::Merges { key, min_moves },
            None => FaultyBehaviour::Finds(None),
        };
        let moves = match mistake {
            Mistake::NoBody => self.find_min_moves_ignoring_body(budget, |_, _| true)?,
            Mistake::Neck if snake.len() == 2 => {
                self.find_min_moves_ignoring_body(budget, |_, _| true)?
            }
            Mistake::FrozenBody => {
                let body = CellSet::from_cells(size, snake);
                self.find_min_moves_ignoring_body(budget, |cell, _| !body.contains(cell))?
            }
            // A route that enters each cell once can run only into the starting body.
            Mistake::HeadOnly => {
                let mut free_at = vec![0; size.area()];
                for (index, &segment) in snake.iter().enumerate() {
                    free_at[size.index(segment)] = setup.comes_free(index);
                }
                self.find_min_moves_ignoring_body(budget, |cell, moves| {
                    free_at[size.index(cell)] <= moves
                })?
            }
            Mistake::HeadAndNeck if snake.len() > 2 => {
                return Ok(build_merging_behaviour(StateKey::HeadAndNeck));
            }
            Mistake::RowStride if (2..size.cols).contains(&size.rows) => {
                return Ok(build_merging_behaviour(StateKey::RowStride));
            }
            Mistake::TailRule => {
                let opposite_rule = match rule {
                    TailRule::Follows => TailRule::Blocks,
                    TailRule::Blocks => TailRule::Follows,
                };
                self.solve_with_snake_and_rule(snake, opposite_rule, budget)?
            }
            // A body can be on any other goal only after the head was.
            Mistake::GoalFirst if snake.contains(&goal) => {
                self.find_min_moves_beside_goal(budget)?.map(|moves| moves + 1)
            }
            Mistake::MoveCap => self.min_moves.filter(|&moves| moves as usize <= size.area()),
            Mistake::ShortSnake if snake.len() == self.dialect.limits().max_snake_length() => {
                self.solve_with_snake_and_rule(&snake[..snake.len() - 1], rule, budget)?
            }
            // The mistake needs another kind of puzzle to show.
            Mistake::Neck
            | Mistake::HeadAndNeck
            | Mistake::RowStride
            | Mistake::GoalFirst
            | Mistake::ShortSnake => self.min_moves,
        };
        Ok(FaultyBehaviour::Finds(moves))
    }

    fn charge_bfs_cost(self, budget: &mut Budget) -> Result<(), Undecided> {
        budget.charge_work(self.puzzle.setup.size().area());
        if budget.is_spent() { Err(Undecided) } else { Ok(()) }
    }

    /// Returns the move count of a head without a body that avoids walls and obeys `may_enter`.
    fn find_min_moves_ignoring_body(
        self,
        budget: &mut Budget,
        may_enter: impl Fn(Cell, u32) -> bool,
    ) -> Result<Option<u32>, Undecided> {
        self.charge_bfs_cost(budget)?;
        let Puzzle { setup, goal } = self.puzzle;
        let walls = setup.to_wall_set();
        let is_open = |cell, moves| !walls.contains(cell) && may_enter(cell, moves);
        Ok(FloodFill::from_start(setup.size(), setup.head(), is_open).get_distance(goal))
    }

    fn solve_with_snake_and_rule(
        self,
        snake: &[Cell],
        rule: TailRule,
        budget: &mut Budget,
    ) -> Result<Option<u32>, Undecided> {
        let Puzzle { setup, goal } = self.puzzle;
        let setup = Setup::new(setup.size(), setup.walls().to_vec(), snake.to_vec(), rule);
        find_min_moves(Puzzle { setup: &setup.expect("it is part of a valid snake"), goal }, budget)
    }

    fn find_min_moves_beside_goal(self, budget: &mut Budget) -> Result<Option<u32>, Undecided> {
        let mut moves = Vec::new();
        for neighbour in self.puzzle.goal.neighbours() {
            moves.extend(find_min_moves(Puzzle { goal: neighbour, ..self.puzzle }, budget)?);
        }
        Ok(moves.into_iter().min())
    }
}

fn find_min_moves(puzzle: Puzzle, budget: &mut Budget) -> Result<Option<u32>, Undecided> {
    solve(puzzle, budget).answer().ok_or(Undecided)
}
