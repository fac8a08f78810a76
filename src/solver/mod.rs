//! Computes the proven verdict of a puzzle. Independent of any text format.

mod astar;
mod bfs;
mod bitboard;
mod blocks;
mod budget;
mod count;
mod cycles;
mod detours;
mod grid;
mod heuristic;
mod idle_walls;
mod obstacle;
mod openings;
mod reachability;
mod region;
mod relaxed;
mod solve;
mod states;
#[cfg(test)]
mod tests;
mod tile;
mod verdict;

pub use budget::Budget;
pub use count::{RouteCount, count_routes};
pub(crate) use idle_walls::{
    IdleWalls, WallEffect, compute_wall_removal_effect, find_idle_walls,
    find_jointly_removable_walls,
};
pub(crate) use obstacle::Obstacle;
pub(crate) use openings::{WallOpening, find_solving_wall_removals};
pub(crate) use reachability::{Reachability, ReachabilityMap};
pub use solve::solve;
pub use verdict::Verdict;
