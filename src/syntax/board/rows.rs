//! Splits each row into tiles, for any style of separator.

use crate::diagnostic::Span;
use crate::puzzle::{Cell, Size};
use crate::syntax::lex::{CELL_DELIMITERS, get_substring_span, is_separator, split_words};
use crate::syntax::lower::MAX_BOARD_SIDE;
use crate::syntax::shape::has_separated_tiles;
use crate::syntax::tile::{Alphabet, Tile, get_single_character};
use crate::syntax::token::PuzzleToken;
use crate::syntax::tree::{PuzzleNode, SourceTile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TileSpacing {
    /// Each byte is a tile.
    Bytes,
    /// Each character is a tile.
    Characters,
    /// Any run of separators delimits the tiles.
    Separated,
    /// One divider delimits two tiles, so two consecutive dividers enclose an empty cell. The
    /// first `margin` cells of every row are empty, and not part of the board.
    Cells { margin: usize },
}

#[derive(Clone, Copy)]
pub struct BoardRows<'a> {
    pub text: &'a str,
    pub alphabet: &'a Alphabet,
    pub spacing: TileSpacing,
    lines: &'a [PuzzleToken],
    declared_cols: Option<usize>,
}

impl<'a> BoardRows<'a> {
    pub fn new(text: &'a str, node: &'a PuzzleNode, alphabet: &'a Alphabet) -> Self {
        let lines = &node.body[..];
        let declared_cols = node.header.get_declared_sizes()[1];
        let spacing = detect_tile_spacing(text, lines, declared_cols);
        Self { text, alphabet, spacing, lines, declared_cols }
    }

    /// Returns whether each tile is one byte, and the rows form a rectangle of `size`.
    #[inline]
    pub fn is_ascii_grid_of_size(&self, size: Size) -> bool {
        let has_width = |line: &PuzzleToken| line.span.len() == usize::from(size.cols);
        self.spacing == TileSpacing::Bytes
            && self.len() == usize::from(size.rows)
            && self.lines.iter().all(has_width)
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Returns the span of the line of `row`, without its comment.
    pub fn get_line_span(&self, row: usize) -> Span {
        self.lines[row].span
    }

    /// Returns the text of `row` without the separators that a spreadsheet pads it with.
    #[inline]
    pub fn get_row_text(&self, row: usize) -> &'a str {
        let line = self.get_line_span(row).slice_text(self.text);
        match self.spacing {
            TileSpacing::Bytes => line,
            TileSpacing::Characters if Some(line.chars().count()) == self.declared_cols => line,
            TileSpacing::Characters | TileSpacing::Separated => line.trim_matches(is_separator),
            TileSpacing::Cells { margin } => {
                let inside = line.splitn(margin + 1, CELL_DELIMITERS).last().unwrap_or(line);
                inside.trim_end_matches(is_separator)
            }
        }
    }

    pub fn get_row_span(&self, row: usize) -> Span {
        get_substring_span(self.text, self.get_row_text(row))
    }

    /// Returns the text of each tile in `row`.
    pub fn split_tiles(&self, row: usize) -> Box<dyn Iterator<Item = &'a str> + 'a> {
        let row = self.get_row_text(row);
        match self.spacing {
            TileSpacing::Bytes => Box::new((0..row.len()).map(|col| &row[col..col + 1])),
            TileSpacing::Characters => Box::new(row.split_inclusive(|_| true)),
            TileSpacing::Separated => Box::new(split_words(row)),
            TileSpacing::Cells { .. } => {
                Box::new(split_words_with_separators(row).enumerate().flat_map(
                    |(index, (gap, word))| {
                        // An empty cell precedes each divider that does not end a tile.
                        gap.matches(CELL_DELIMITERS)
                            .skip(index.min(1))
                            .map(|divider| &divider[..0])
                            .chain([word])
                    },
                ))
            }
        }
    }

    #[inline(always)]
    pub fn count_tiles(&self, row: usize) -> usize {
        if self.spacing == TileSpacing::Bytes {
            self.get_line_span(row).len()
        } else {
            self.split_tiles(row).count()
        }
    }

    /// Returns whether `row` has the declared width when each ellipsis counts as the three dots
    /// that a word processor replaced with it.
    pub fn fits_with_ellipses_expanded(&self, row: usize) -> bool {
        Some(self.count_tiles(row) + 2 * self.get_row_text(row).matches('…').count())
            == self.declared_cols
    }

    pub fn parse_tile(&self, tile_text: &str) -> Tile {
        get_single_character(tile_text)
            .map_or(Tile::Unknown, |character| self.alphabet.parse_tile(character))
    }

    /// Returns the tiles from row `first_row` on, limited to `MAX_SIDE` rows and columns.
    pub fn iter_source_tiles_from_row(
        self,
        first_row: usize,
    ) -> impl Iterator<Item = SourceTile> + 'a {
        (first_row..self.len().min(MAX_BOARD_SIDE)).flat_map(move |row| {
            (0..MAX_BOARD_SIDE as u16).zip(self.split_tiles(row)).map(move |(col, tile_text)| {
                SourceTile {
                    tile: self.parse_tile(tile_text),
                    cell: Cell::new(row as u16, col),
                    span: get_substring_span(self.text, tile_text),
                }
            })
        })
    }

    pub fn find_cell_span(&self, cell: Cell) -> Option<Span> {
        let row = usize::from(cell.row);
        let col = usize::from(cell.col);
        let tile_text = match self.spacing {
            _ if row >= self.len() => None,
            TileSpacing::Bytes => self.get_row_text(row).get(col..=col),
            _ => self.split_tiles(row).nth(col),
        };
        tile_text.map(|tile_text| get_substring_span(self.text, tile_text))
    }

    /// Returns the text between the first two adjacent tiles.
    pub fn detect_tile_separator(&self) -> &'a str {
        let find_in_row = |row| {
            let mut tiles = self.split_tiles(row).map(|tile| get_substring_span(self.text, tile));
            Some(
                tiles
                    .next()?
                    .collapse_to_end()
                    .extend_to(tiles.next()?.collapse_to_start())
                    .slice_text(self.text),
            )
        };
        (0..self.len()).find_map(find_in_row).unwrap_or_default()
    }
}

fn detect_tile_spacing(text: &str, lines: &[PuzzleToken], cols: Option<usize>) -> TileSpacing {
    if lines.first().is_some_and(|line| line.is_plain_row) {
        return TileSpacing::Bytes;
    }
    let rows = || lines.iter().map(|line| line.span.slice_text(text));
    let body = lines
        .first()
        .zip(lines.last())
        .map_or("", |(first, last)| first.span.extend_to(last.span).slice_text(text));
    let is_special_byte = |byte: u8| {
        let is_line_end = (byte == b'\n') | (byte == b'\r');
        !byte.is_ascii() | (byte == b',') | (byte == b';') | (byte <= b'"') & !is_line_end
    };
    // With no early exit, this loop is vectorized.
    if !body.bytes().fold(false, |has_special_byte, byte| has_special_byte | is_special_byte(byte))
    {
        return TileSpacing::Bytes;
    }
    let is_single_cell = |row: &str| {
        let has_one_tile = get_single_character(row.trim_matches(is_separator)).is_some();
        row.starts_with([',', ';']) && has_one_tile && cols != Some(1)
    };
    let separated_row_count =
        rows().filter(|row| has_separated_tiles(row) || is_single_cell(row)).count();
    if 2 * separated_row_count <= lines.len() || rows().all(|row| Some(row.chars().count()) == cols)
    {
        return TileSpacing::Characters;
    }
    let count_dividers = |(gap, _): (&str, &str)| gap.matches(CELL_DELIMITERS).count();
    if !rows()
        .any(|row| split_words_with_separators(row).skip(1).any(|gap| count_dividers(gap) == 1))
    {
        return TileSpacing::Separated;
    }
    let margin =
        rows().filter_map(|row| split_words_with_separators(row).next()).map(count_dividers).min();
    TileSpacing::Cells { margin: margin.unwrap_or(0) }
}

/// Returns each word of `row`, paired with the separators that precede it.
fn split_words_with_separators(row: &str) -> impl Iterator<Item = (&str, &str)> {
    split_words(row).scan(0, move |end, word| {
        let span = get_substring_span(row, word).to_range();
        Some((&row[std::mem::replace(end, span.end)..span.start], word))
    })
}
