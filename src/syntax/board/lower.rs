//! Lowers the tiles of a board to its walls, snake and apple.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dimensions;
use super::parse::find_most_common_width;
use super::rows::BoardRows;
use crate::diagnostic::Span;
use crate::puzzle::{
    Cell, CellSet, Setup, Size, TILE_SIDE, TailRule, for_each_cell_in_bitmask,
    iter_bitmask_tile_origins,
};
use crate::syntax::byte_masks::{ByteWindow, build_low_bits_mask};
use crate::syntax::error::{SyntaxError, SyntaxErrorKind};
use crate::syntax::lower::{self, LoweredPuzzle, MAX_BOARD_SIDE};
use crate::syntax::tile::Tile;
use crate::syntax::tree::Header;

pub fn lower_board_rows_to_puzzle(
    rows: &BoardRows,
    header: &Header,
    rule: TailRule,
) -> LoweredPuzzle {
    let size = match lower::validate_header_and_get_size(header) {
        Ok(size) => size,
        Err(error) => return LoweredPuzzle::from_errors(measure_board_size(rows), vec![error]),
    };
    let errors = dimensions::find_dimension_errors(rows, header, size);
    if !errors.is_empty() {
        return LoweredPuzzle::from_errors(size, errors);
    }
    let (walls, mut pieces) = BoardPieces::from_rows(rows, size);
    let errors = pieces.find_unknown_tile_errors();
    if !errors.is_empty() {
        return LoweredPuzzle::from_errors(size, errors);
    }
    let mut errors = pieces.find_numbering_errors(header.span);
    let mut setup = None;
    if errors.is_empty() {
        let collect_snake = || pieces.segments.iter().map(|&(_, cell)| cell).collect::<Vec<_>>();
        setup = Setup::from_wall_set(walls, collect_snake(), rule);
        if setup.is_none() {
            errors = lower::find_nonadjacent_segment_errors(&collect_snake(), |index| {
                pieces.get_cell_span(pieces.segments[index].1)
            });
        }
    }
    let goal = pieces.find_single_apple(header.span, &mut errors);
    LoweredPuzzle { size, setup, goal, errors }
}

/// Returns the measured size of `rows`, ignoring the header.
pub fn measure_board_size(rows: &BoardRows) -> Size {
    let widths: Vec<usize> =
        (0..rows.len().min(MAX_BOARD_SIDE)).map(|row| rows.count_tiles(row)).collect();
    Size {
        rows: widths.len() as u16,
        cols: find_most_common_width(&widths).unwrap_or(0).min(MAX_BOARD_SIDE) as u16,
    }
}

/// The tiles that are neither floor nor wall.
pub struct BoardPieces<'a> {
    rows: &'a BoardRows<'a>,
    /// Each segment's index and cell, in that order.
    pub segments: SmallVec<[(usize, Cell); 16]>,
    pub apples: SmallVec<[Cell; 2]>,
    unknown: Vec<Cell>,
}

impl<'a> BoardPieces<'a> {
    /// Returns the walls that are within `size`, and all other pieces.
    #[inline]
    pub fn from_rows(rows: &'a BoardRows, size: Size) -> (CellSet, Self) {
        let mut walls = CellSet::new(size);
        let mut pieces =
            Self { rows, segments: SmallVec::new(), apples: SmallVec::new(), unknown: Vec::new() };
        if rows.is_ascii_grid_of_size(size) {
            pieces.scan_ascii_walls_and_pieces(&mut walls);
        } else {
            for placed in rows.iter_source_tiles_from_row(0) {
                if placed.tile == Tile::Wall {
                    walls.insert_all(&[placed.cell]);
                }
                pieces.add_piece(placed.tile, placed.cell);
            }
        }
        pieces.sort_segments();
        (walls, pieces)
    }

    /// Writes the masks of `walls` straight from the text, and adds the other pieces.
    #[inline]
    fn scan_ascii_walls_and_pieces(&mut self, walls: &mut CellSet) {
        let rows = self.rows;
        let size = walls.size();
        let get_bytes_from = |row: usize, col: u16| {
            &rows.text.as_bytes()[rows.get_line_span(row).start as usize + usize::from(col)..]
        };
        for (origin, wall_masks) in iter_bitmask_tile_origins(size).zip(walls.tile_bitmasks_mut()) {
            let board_mask = build_low_bits_mask(usize::from(size.cols - origin.col));
            let allowed_wall_mask = if rows.alphabet.has_walls { board_mask } else { 0 };
            let mut piece_masks = [0; TILE_SIDE];
            for index in 0..usize::from(size.rows - origin.row).min(TILE_SIDE) {
                let row = usize::from(origin.row) + index;
                let window = ByteWindow::from_prefix(get_bytes_from(row, origin.col));
                wall_masks[index] = window.compute_equal_byte_mask(b'#') & allowed_wall_mask;
                piece_masks[index] =
                    board_mask & !wall_masks[index] & !window.compute_equal_byte_mask(b'.');
            }
            for_each_cell_in_bitmask(origin, &piece_masks, |cell| {
                let byte = get_bytes_from(cell.row.into(), cell.col)[0];
                self.add_piece(rows.alphabet.parse_tile(byte.into()), cell);
            });
        }
        // On a board that is wider than a tile, they were not found in reading order.
        self.apples.sort_unstable();
        self.unknown.sort_unstable();
    }

    /// If each index occurs once, sorts without comparisons, whose branches would be unpredictable.
    fn sort_segments(&mut self) {
        let unsorted = SmallVec::<[_; 16]>::from_slice(&self.segments);
        for &segment in &unsorted {
            if let Some(slot) = self.segments.get_mut(segment.0) {
                *slot = segment;
            }
        }
        if !self.has_consecutive_indexes() {
            self.segments = unsorted;
            self.segments.sort_unstable();
        }
    }

    #[inline]
    fn add_piece(&mut self, tile: Tile, cell: Cell) {
        match tile {
            Tile::Segment(index) => self.segments.push((index, cell)),
            Tile::Apple => self.apples.push(cell),
            Tile::Unknown => self.unknown.push(cell),
            Tile::Floor | Tile::Wall => {}
        }
    }

    fn get_cell_span(&self, cell: Cell) -> Span {
        self.rows.find_cell_span(cell).unwrap_or_default()
    }

    /// Returns the spans of `cells`, which must be in reading order.
    fn collect_cell_spans(&self, cells: &[Cell]) -> Vec<Span> {
        let mut remaining_cells = cells.iter().peekable();
        let placed = self
            .rows
            .iter_source_tiles_from_row(0)
            .filter(|placed| remaining_cells.next_if_eq(&&placed.cell).is_some());
        placed.take(cells.len()).map(|placed| placed.span).collect()
    }

    fn has_consecutive_indexes(&self) -> bool {
        self.segments.iter().enumerate().all(|(position, &(index, _))| position == index)
    }

    pub fn find_segment_cell(&self, index: usize) -> Option<Cell> {
        let position = self.segments.partition_point(|&(other, _)| other < index);
        self.segments.get(position).filter(|&&(other, _)| other == index).map(|&(_, cell)| cell)
    }

    /// Returns the first index that no segment has.
    pub fn find_first_missing_segment_index(&self) -> usize {
        (0..).find(|&index| self.find_segment_cell(index).is_none()).unwrap_or(0)
    }

    /// Counts how many of the segments `index - 1` and `index + 1` are adjacent to `cell`.
    fn count_adjacent_consecutive_segments(&self, index: usize, cell: Cell) -> usize {
        let is_adjacent = |index| {
            cell.neighbours()
                .iter()
                .any(|&neighbour| self.segments.binary_search(&(index, neighbour)).is_ok())
        };
        usize::from(index.checked_sub(1).is_some_and(is_adjacent))
            + usize::from(is_adjacent(index + 1))
    }

    /// Returns one error for each distinct character that is not a tile.
    fn find_unknown_tile_errors(&mut self) -> Vec<SyntaxError> {
        if !self.has_consecutive_indexes() {
            // A letter past the first gap is a segment only if it is linked to the snake.
            let gap = self.find_first_missing_segment_index();
            let before_gap = self.segments.iter().filter(|&&(index, _)| index + 1 == gap).take(2);
            let before_gap: Vec<Cell> = before_gap.map(|&(_, cell)| cell).collect();
            let is_stray = |&&(index, cell): &&(usize, Cell)| {
                let ends_snake =
                    index == gap + 1 && before_gap.iter().any(|before| before.distance(cell) == 2);
                let is_letter = self.rows.alphabet.get_segment_character(index).is_alphabetic();
                index > gap
                    && is_letter
                    && self.count_adjacent_consecutive_segments(index, cell) == 0
                    && !ends_snake
            };
            let strays: Vec<Cell> =
                self.segments.iter().filter(is_stray).map(|&(_, cell)| cell).collect();
            self.unknown.extend(strays);
            self.unknown.sort_unstable();
        }
        if self.unknown.is_empty() {
            return Vec::new();
        }
        let mut errors = Vec::<SyntaxError>::new();
        let mut error_index_by_text = FxHashMap::default();
        for span in self.collect_cell_spans(&self.unknown) {
            let index =
                *error_index_by_text.entry(span.slice_text(self.rows.text)).or_insert(errors.len());
            match errors.get_mut(index) {
                Some(error) => error.related.push(span),
                None => errors.push(SyntaxErrorKind::UnknownTile.with_span(span)),
            }
        }
        errors
    }

    fn find_numbering_errors(&self, header_span: Span) -> Vec<SyntaxError> {
        if self.segments.is_empty() {
            return vec![SyntaxErrorKind::MissingSnake.with_span(header_span)];
        }
        if self.has_consecutive_indexes() {
            return Vec::new();
        }
        // A mistyped number also leaves a gap, so gaps are reported only without duplicates.
        let mut duplicates = Vec::new();
        for group in
            self.segments.chunk_by(|one, other| one.0 == other.0).filter(|group| group.len() > 1)
        {
            let index = group[0].0;
            let cells = group.iter().map(|&(_, cell)| cell).collect::<Vec<_>>();
            let spans = self.collect_cell_spans(&cells);
            let best_linked = (0..cells.len()).rev().max_by_key(|&position| {
                self.count_adjacent_consecutive_segments(index, cells[position])
            });
            let kept_span = spans[best_linked.unwrap_or(0)];
            let duplicate_spans = spans.iter().filter(|&&span| span != kept_span);
            duplicates.extend(duplicate_spans.map(|&span| {
                SyntaxErrorKind::DuplicateSegment(index).with_span(span).with_related([kept_span])
            }));
        }
        if !duplicates.is_empty() {
            return duplicates;
        }
        let first = self.find_first_missing_segment_index();
        let (next_index, cell) = self.segments[first];
        let previous =
            first.checked_sub(1).map(|previous| self.get_cell_span(self.segments[previous].1));
        vec![
            SyntaxErrorKind::MissingSegments { first, last: next_index - 1 }
                .with_span(self.get_cell_span(cell))
                .with_related(previous),
        ]
    }

    fn find_single_apple(&self, header_span: Span, errors: &mut Vec<SyntaxError>) -> Option<Cell> {
        match self.apples[..] {
            [apple] => return Some(apple),
            [] => errors.push(SyntaxErrorKind::MissingApple.with_span(header_span)),
            _ => {
                let mut spans = self.collect_cell_spans(&self.apples);
                // An apple that was typed over a segment is the cause of the gap.
                if let [SyntaxError { kind: SyntaxErrorKind::MissingSegments { last, .. }, .. }] =
                    errors[..]
                    && let Some(position) = self.apples.iter().rposition(|&apple| {
                        self.count_adjacent_consecutive_segments(last, apple) > last.min(1)
                    })
                {
                    errors.clear();
                    spans.swap(position, 1);
                }
                errors.extend(spans[1..].iter().map(|&span| {
                    SyntaxErrorKind::ExtraApple.with_span(span).with_related([spans[0]])
                }));
            }
        }
        None
    }
}
