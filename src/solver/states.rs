//! Storage and deduplication of search states.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::bfs::{DistanceMap, UNREACHABLE};
use super::grid::{CellIndex, SearchGrid};

/// An index into [`StateTable`].
pub type StateId = u32;

/// A state, stored as its head and its parent state. Its body is the heads of its ancestors, so its
/// size is independent of the snake's length.
#[derive(Clone, Copy)]
struct StateNode {
    head: CellIndex,
    parent: StateId,
    moves: u32,
}

struct VisitedEntry {
    state: StateId,
    /// The number of segments in its key.
    key_len: u32,
    hash: u64,
}

#[derive(Default)]
pub struct StateTable {
    nodes: Vec<StateNode>,
    visited: HashTable<VisitedEntry>,
}

impl StateTable {
    /// Clears the table, and returns the initial state for `body`.
    pub fn reset_to_initial_state(&mut self, body: &[CellIndex]) -> StateId {
        self.visited.clear();
        self.nodes.clear();
        let tail_first = (0_u32..).zip(body.iter().rev());
        let build_node = |(index, &head): (u32, _)| StateNode {
            head,
            parent: index.saturating_sub(1),
            moves: 0,
        };
        self.nodes.extend(tail_first.map(build_node));
        self.nodes.len() as StateId - 1
    }

    /// Returns an upper bound on the memory of the states, including queue entries and spare
    /// capacity. It uses element counts only, so it is the same on every machine.
    pub fn estimate_bytes(&self) -> usize {
        24 * self.nodes.len() + 60 * self.visited.len()
    }

    pub fn push_successor(&mut self, parent: StateId, head: CellIndex) -> StateId {
        self.nodes.push(StateNode { head, parent, moves: self.get_move_count(parent) + 1 });
        self.nodes.len() as StateId - 1
    }

    pub fn get_move_count(&self, state: StateId) -> u32 {
        self.nodes[state as usize].moves
    }

    /// The last `count` cells that the head was on, the latest first.
    pub fn iter_recent_head_cells(
        &self,
        state: StateId,
        count: usize,
    ) -> impl Iterator<Item = CellIndex> {
        iter_ancestor_heads(&self.nodes, state).take(count)
    }

    /// Records `state` under the key `key`. Returns false if that key was already reached in as
    /// few moves.
    pub fn mark_visited_if_fewer_moves(&mut self, state: StateId, key: &[CellIndex]) -> bool {
        let Self { nodes, visited } = self;
        let key_len = key.len() as u32;
        let hash = FxBuildHasher.hash_one(key);
        let has_same_key = |other: &VisitedEntry| {
            (other.hash, other.key_len) == (hash, key_len)
                && iter_ancestor_heads(nodes, other.state)
                    .zip(key)
                    .all(|(other_cell, &cell)| other_cell == cell)
        };
        match visited.entry(hash, has_same_key, |other| other.hash) {
            Entry::Occupied(mut entry) => {
                let existing_state = &mut entry.get_mut().state;
                let has_fewer_moves =
                    nodes[state as usize].moves < nodes[*existing_state as usize].moves;
                if has_fewer_moves {
                    *existing_state = state;
                }
                has_fewer_moves
            }
            Entry::Vacant(entry) => {
                entry.insert(VisitedEntry { state, key_len, hash });
                true
            }
        }
    }
}

fn iter_ancestor_heads(nodes: &[StateNode], state: StateId) -> impl Iterator<Item = CellIndex> {
    let node = |state: StateId| &nodes[state as usize];
    std::iter::successors(Some(node(state)), move |last| Some(node(last.parent)))
        .map(|node| node.head)
}

/// Returns the prefix of the placed `body` that omits the segments that leave before the head can
/// reach them.
///
/// Two states with the same prefix allow exactly the same move sequences.
///
/// This relies on the minimum horizon of `Heuristic::compute_distances_from_head`, which computes
/// `from_head`. A cell beyond the horizon counts as unreachable here. That is sound only because
/// the horizon includes every cell from which the head could collide with a segment that has not
/// left yet.
pub fn compute_collidable_body_prefix<'a>(
    grid: &SearchGrid,
    from_head: &DistanceMap,
    body: &'a [CellIndex],
) -> &'a [CellIndex] {
    let mut prefix_len = 1;
    let mut first_crossing = UNREACHABLE;
    for (index, &cell) in body.iter().enumerate().skip(1) {
        let neighbour_distances =
            grid.get_neighbours(cell).map(|next| from_head.get_distance(next));
        let arrival = neighbour_distances.into_iter().fold(UNREACHABLE, u32::min) + 1;
        if arrival < grid.get_earliest_entry_move(cell) {
            prefix_len = index + 1;
        }
        first_crossing = first_crossing.min(arrival.max(grid.get_earliest_entry_move(cell)));
    }
    // Once on the body, the head may be beside any segment.
    let blocked_len_after_crossing = grid.min_cycle_len.saturating_sub(first_crossing + 1) as usize;
    &body[..prefix_len.max(blocked_len_after_crossing).min(body.len())]
}
