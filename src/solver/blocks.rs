//! Upper bounds on the length of a simple path or cycle in the floor reachable from the head.
//!
//! The floor splits into biconnected blocks that meet at single cells, the cut vertices. A simple
//! path passes a cut vertex once, and a cycle stays within one block. Both alternate between
//! the colours of a chessboard, so the rarer colour of a block limits them.

use std::collections::BTreeMap;

use super::bfs::{DistanceMap, UNREACHABLE};
use super::grid::{CellIndex, SearchGrid};

const UNVISITED: u32 = u32::MAX;

/// A node of the depth-first search tree. Nodes are stored in preorder.
#[derive(Clone, Copy)]
struct DfsNode {
    cell: CellIndex,
    parent: u32,
    /// The lowpoint: the minimum preorder index adjacent to this node or to a descendant.
    low: u32,
    /// A bit mask of the neighbours that are not yet visited.
    pending: u32,
    block: u32,
    longest_path: u32,
}

#[derive(Clone, Copy)]
struct BiconnectedBlock {
    /// The node index of the cut vertex through which the head enters.
    entry: u32,
    /// The cell count of each colour, including `entry`.
    colour_counts: [u32; 2],
}

impl BiconnectedBlock {
    fn may_contain_long_cycle(self, length: u32) -> bool {
        2 * self.colour_counts[0].min(self.colour_counts[1]) >= length
    }
}

#[derive(Default)]
pub struct BlockDecomposition {
    node_index_by_cell: Vec<u32>,
    nodes: Vec<DfsNode>,
    blocks: Vec<BiconnectedBlock>,
}

impl BlockDecomposition {
    /// Clears the nodes and resizes the buffers for `grid`.
    pub fn reset_for_grid(&mut self, grid: &SearchGrid) {
        self.node_index_by_cell.clear();
        self.node_index_by_cell.resize(grid.padded_cell_count(), UNVISITED);
        self.nodes.clear();
    }

    /// Decomposes `floor`, the distances from `head`, into biconnected blocks.
    pub fn compute_biconnected_components(
        &mut self,
        grid: &SearchGrid,
        floor: &DistanceMap,
        head: CellIndex,
    ) {
        for node in self.nodes.drain(..) {
            self.node_index_by_cell[node.cell as usize] = UNVISITED;
        }
        self.run_dfs(grid, floor, head);
        self.assign_blocks();
        for index in 1..self.nodes.len() {
            let DfsNode { cell, block, .. } = self.nodes[index];
            let BiconnectedBlock { entry, colour_counts } = self.blocks[block as usize];
            let entry = self.nodes[entry as usize];
            let same_colour_count = colour_counts[get_cell_parity(entry.cell)];
            let other_colour_count = colour_counts[1 - get_cell_parity(entry.cell)];
            // A path within the block alternates colours, starting with that of the entry.
            let max_moves_in_block = if get_cell_parity(cell) == get_cell_parity(entry.cell) {
                2 * other_colour_count.min(same_colour_count - 1)
            } else {
                2 * other_colour_count.min(same_colour_count) - 1
            };
            self.nodes[index].longest_path = entry.longest_path + max_moves_in_block;
        }
    }

    /// Returns an upper bound on the moves of a simple path from the head to `cell`, which must be
    /// in the decomposed floor.
    pub fn get_max_path_length(&self, cell: CellIndex) -> u32 {
        self.nodes[self.node_index_by_cell[cell as usize] as usize].longest_path
    }

    /// The cells of every block that may hold a cycle of `length` cells or more.
    pub fn iter_cycle_candidate_cells(&self, length: u32) -> impl Iterator<Item = CellIndex> {
        self.nodes[1..]
            .iter()
            .map(|node| (node.cell, self.blocks[node.block as usize]))
            .filter(move |(_, block)| block.may_contain_long_cycle(length))
            .flat_map(|(cell, block)| [self.nodes[block.entry as usize].cell, cell])
    }

    /// Returns the cells of [`Self::iter_cycle_candidate_cells`], grouped by block.
    pub fn group_cycle_candidate_cells(&self, length: u32) -> impl Iterator<Item = Vec<CellIndex>> {
        let mut blocks = BTreeMap::new();
        for node in &self.nodes[1..] {
            let block = self.blocks[node.block as usize];
            if block.may_contain_long_cycle(length) {
                let entry = self.nodes[block.entry as usize].cell;
                blocks.entry(node.block).or_insert_with(|| vec![entry]).push(node.cell);
            }
        }
        blocks.into_values()
    }

    fn run_dfs(&mut self, grid: &SearchGrid, floor: &DistanceMap, head: CellIndex) {
        let mut current = self.push_node(grid, floor, head, UNVISITED);
        while current != UNVISITED {
            let node = &mut self.nodes[current as usize];
            let DfsNode { cell, parent, low, pending, .. } = *node;
            if pending == 0 {
                if let Some(parent_node) = self.nodes.get_mut(parent as usize) {
                    parent_node.low = parent_node.low.min(low);
                }
                current = parent;
                continue;
            }
            node.pending &= pending - 1;
            let next = grid.get_neighbours(cell)[pending.trailing_zeros() as usize % 4];
            if self.node_index_by_cell[next as usize] == UNVISITED {
                current = self.push_node(grid, floor, next, current);
            }
        }
    }

    /// Appends the node for `cell` and returns its index. Every visited neighbour is an ancestor,
    /// so `low` starts as their minimum index.
    #[inline(always)]
    fn push_node(
        &mut self,
        grid: &SearchGrid,
        floor: &DistanceMap,
        cell: CellIndex,
        parent: u32,
    ) -> u32 {
        let index = self.nodes.len() as u32;
        let mut low = index;
        let mut pending = 0;
        for (side, next) in grid.get_neighbours(cell).into_iter().enumerate() {
            let neighbour_index = self.node_index_by_cell[next as usize];
            low = low.min(neighbour_index);
            pending |= u32::from(
                (neighbour_index == UNVISITED) & (floor.get_distance(next) < UNREACHABLE),
            ) << side;
        }
        self.node_index_by_cell[cell as usize] = index;
        self.nodes.push(DfsNode { cell, parent, low, pending, block: 0, longest_path: 0 });
        index
    }

    fn assign_blocks(&mut self) {
        self.blocks.clear();
        for index in 1..self.nodes.len() {
            let DfsNode { cell, parent, low, .. } = self.nodes[index];
            let parent_node = self.nodes[parent as usize];
            let block = if low >= parent {
                let mut colour_counts = [0, 0];
                colour_counts[get_cell_parity(parent_node.cell)] = 1;
                self.blocks.push(BiconnectedBlock { entry: parent, colour_counts });
                self.blocks.len() as u32 - 1
            } else {
                parent_node.block
            };
            self.nodes[index].block = block;
            self.blocks[block as usize].colour_counts[get_cell_parity(cell)] += 1;
        }
    }
}

fn get_cell_parity(cell: CellIndex) -> usize {
    cell as usize % 2
}
