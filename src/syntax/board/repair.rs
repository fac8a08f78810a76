//! Candidate quick fixes for the errors of a board.

use super::lower::{BoardPieces, measure_board_size};
use super::rows::BoardRows;
use crate::diagnostic::{Edit, Fix, Span, format_cell_position, truncate_and_quote_text};
use crate::syntax::error::{Quantity, SyntaxError, SyntaxErrorKind};
use crate::syntax::lex::{detect_line_ending, find_enclosing_line, get_substring_span};
use crate::syntax::shape::LineShape;
use crate::syntax::tile::{Tile, get_single_character, normalize_confusable};
use crate::syntax::tree::{Header, HeaderKind};

/// Trying every column of a wider row would take too long, and give too many fixes.
const MAX_SEARCHED_WIDTH: usize = 64;

pub fn suggest_board_syntax_fixes(
    rows: BoardRows,
    header: &Header,
    error: &SyntaxError,
) -> Vec<Fix> {
    let (_, pieces) = BoardPieces::from_rows(&rows, measure_board_size(&rows));
    let builder = BoardFixBuilder { rows, header, pieces };
    let newline = detect_line_ending(rows.text);
    match error.kind {
        SyntaxErrorKind::MissingHeader
        | SyntaxErrorKind::MalformedHeader
        | SyntaxErrorKind::BadSize(_) => builder.suggest_header_fixes(),
        SyntaxErrorKind::TooMany(_)
        | SyntaxErrorKind::CountMismatch { quantity: Quantity::Columns, .. } => {
            builder.suggest_header_fixes()
        }
        SyntaxErrorKind::CountMismatch { declared, .. } => {
            [builder.suggest_header_fixes(), builder.suggest_row_count_fixes(declared)].concat()
        }
        SyntaxErrorKind::RowWidth { row, declared, .. } => {
            [builder.suggest_row_width_fixes(row, declared), builder.suggest_header_fixes()]
                .concat()
        }
        SyntaxErrorKind::SplitRow(row) => {
            let gap = rows
                .get_row_span(row)
                .collapse_to_end()
                .extend_to(rows.get_row_span(row + 1).collapse_to_start());
            vec![Fix::new("Join the two lines", [Edit::new(gap, rows.detect_tile_separator())])]
        }
        SyntaxErrorKind::JoinedRows(row) => {
            let tiles: Vec<Span> =
                rows.split_tiles(row).map(|tile| get_substring_span(rows.text, tile)).collect();
            let middle = tiles[tiles.len() / 2 - 1]
                .collapse_to_end()
                .extend_to(tiles[tiles.len() / 2].collapse_to_start());
            vec![Fix::new("Split it into two rows", [Edit::new(middle, newline)])]
        }
        SyntaxErrorKind::UnknownTile => builder.suggest_unknown_tile_fixes(error),
        SyntaxErrorKind::DuplicateSegment(_) | SyntaxErrorKind::ExtraApple => {
            let this_tile_fixes = builder.suggest_tile_replacements("this tile", &[error.span]);
            [this_tile_fixes, builder.suggest_tile_replacements("the other tile", &error.related)]
                .concat()
        }
        SyntaxErrorKind::MissingSegments { first, last } => {
            builder.suggest_missing_segment_fixes(first, last, error.span)
        }
        _ => Vec::new(),
    }
}

struct BoardFixBuilder<'a> {
    rows: BoardRows<'a>,
    header: &'a Header,
    pieces: BoardPieces<'a>,
}

impl BoardFixBuilder<'_> {
    /// Returns the tiles that a typo may have removed, the most likely first.
    fn list_likely_missing_tiles(&self) -> Vec<char> {
        let gap = self.pieces.find_first_missing_segment_index();
        let is_inner_gap = gap < self.pieces.segments.len() || gap == 0;
        let tiles = [
            self.pieces.apples.is_empty().then_some(Tile::Apple),
            is_inner_gap.then_some(Tile::Segment(gap)),
            Some(Tile::Floor),
            self.rows.alphabet.has_walls.then_some(Tile::Wall),
        ];
        tiles.into_iter().flatten().map(|tile| self.rows.alphabet.format_tile(tile)).collect()
    }

    /// Returns a fix that sets the header to the measured size of the rows.
    fn suggest_header_fixes(&self) -> Vec<Fix> {
        let text = self.rows.text;
        let size = measure_board_size(&self.rows);
        let span = self.header.span;
        let Some(line) = find_enclosing_line(text, span.collapse_to_end()) else {
            return Vec::new();
        };
        let rows = size.rows.to_string();
        let cols = size.cols.to_string();
        let header = format!("{rows} {cols}");
        let newline = detect_line_ending(text);
        let build_change_fix =
            |edits: &[Edit]| Fix::new(format!("Change the header to `{header}`"), edits.to_vec());
        let build_add_fix = |edit: Edit| Fix::new(format!("Add the header `{header}`"), [edit]);
        let digits: String = span.slice_text(text).matches(char::is_numeric).collect();
        let digits_match_size = digits == format!("{rows}{cols}");
        vec![match (self.header.kind, line.classify_content()) {
            (HeaderKind::Missing, _) => build_add_fix(Edit::new(
                line.get_span_with_line_ending().collapse_to_start(),
                header.clone() + newline,
            )),
            (HeaderKind::Fields { rows: rows_field, cols: cols_field, .. }, _) => {
                build_change_fix(&[
                    Edit::new(rows_field.span, &rows),
                    Edit::new(cols_field.span, &cols),
                ])
            }
            // The two halves of a split header may have comments on or between them.
            _ if span.start < line.span.start && digits_match_size => {
                let first_line =
                    find_enclosing_line(text, span).map_or(span, |first_line| first_line.span);
                let second_line = if line.comment.is_some() {
                    line.span
                } else {
                    line.get_span_with_line_ending()
                };
                Fix::new(
                    "Join the header's two lines",
                    [Edit::new(first_line, &header), Edit::new(second_line, "")],
                )
            }
            // A line that may be a title is kept.
            (_, shape)
                if shape == LineShape::Words
                    || !digits_match_size
                        && line.can_be_title()
                        && ![&rows, &cols].contains(&&digits) =>
            {
                build_add_fix(Edit::new(line.get_empty_span_at_end(), format!("{newline}{header}")))
            }
            _ => build_change_fix(&[Edit::new(line.span, &header)]),
        }]
    }

    fn suggest_row_count_fixes(&self, declared_rows: usize) -> Vec<Fix> {
        let rows = &self.rows;
        let text = self.rows.text;
        let find_line = |row| find_enclosing_line(text, rows.get_line_span(row));
        let Some(last_row) = rows.len().checked_sub(1) else { return Vec::new() };
        if rows.len() < declared_rows {
            let floor_row =
                vec!["."; measure_board_size(rows).cols.into()].join(rows.detect_tile_separator());
            let added_rows = format!("{}{floor_row}", detect_line_ending(text))
                .repeat(declared_rows - rows.len());
            let title = if declared_rows - rows.len() == 1 {
                "Add a row of floor"
            } else {
                "Add rows of floor"
            };
            return Vec::from_iter(find_line(last_row).map(|line| {
                Fix::new(title, [Edit::new(line.get_empty_span_at_end(), added_rows)])
            }));
        }
        let may_be_extra = |&row: &usize| {
            row == last_row
                || rows.get_row_text(row) == rows.get_row_text(row + 1)
                || rows.count_tiles(row) != rows.count_tiles(row + 1)
        };
        let build_remove_fix = |row: usize| {
            let line = find_line(row)?;
            let removed_span =
                if line.comment.is_some() { line.span } else { line.get_span_with_line_ending() };
            let title = format!(
                "Remove row {}, {}",
                row + 1,
                truncate_and_quote_text(rows.get_row_text(row))
            );
            Some(Fix::new(title, [Edit::new(removed_span, "")]))
        };
        let mut candidate_rows: Vec<usize> = (0..rows.len()).filter(may_be_extra).collect();
        candidate_rows.dedup_by_key(|row| rows.get_row_text(*row));
        candidate_rows.into_iter().filter_map(build_remove_fix).collect()
    }

    fn suggest_row_width_fixes(&self, row: usize, declared_width: usize) -> Vec<Fix> {
        let tiles: Vec<&str> = self.rows.split_tiles(row).collect();
        let actual_width = tiles.len();
        let likely_tiles: Vec<String> =
            self.list_likely_missing_tiles().iter().map(char::to_string).collect();
        let is_searched = |col: &usize| {
            actual_width <= MAX_SEARCHED_WIDTH || *col == 0 || *col + 1 >= actual_width
        };
        let mut candidates: Vec<Vec<&str>> = Vec::new();
        if actual_width + 1 == declared_width {
            for tile in &likely_tiles {
                let columns = (0..=actual_width).rev().filter(is_searched);
                candidates
                    .extend(columns.map(|col| [&tiles[..col], &[tile], &tiles[col..]].concat()));
            }
        } else if actual_width == declared_width + 1 {
            // A doubled tile is likelier than one that was added.
            let mut columns: Vec<usize> = (0..actual_width).rev().collect();
            columns.sort_by_key(|&col| tiles.get(col + 1) != Some(&tiles[col]));
            let columns = columns.into_iter().take(MAX_SEARCHED_WIDTH);
            candidates.extend(columns.map(|col| [&tiles[..col], &tiles[col + 1..]].concat()));
        } else if actual_width < declared_width {
            let padding = vec!["."; declared_width - actual_width];
            candidates = vec![[&tiles[..], &padding].concat(), [&padding[..], &tiles].concat()];
        } else if tiles[declared_width..].iter().all(|&tile| tile == "." || tile == "#") {
            candidates.push(tiles[..declared_width].to_vec());
        }
        let mut seen_rows = rustc_hash::FxHashSet::default();
        let rows = candidates.iter().map(|tiles| tiles.join(self.rows.detect_tile_separator()));
        let build_fix = |new_row: String| {
            Fix::new(
                format!("Change row {} to {}", row + 1, truncate_and_quote_text(&new_row)),
                [Edit::new(self.rows.get_row_span(row), new_row)],
            )
        };
        rows.filter(|new_row| seen_rows.insert(new_row.clone())).map(build_fix).collect()
    }

    fn suggest_tile_replacements(&self, description: &str, spans: &[Span]) -> Vec<Fix> {
        let build_fix = |tile| {
            Fix::new(
                format!("Change {description} to `{tile}`"),
                spans.iter().map(|&span| Edit::new(span, tile)),
            )
        };
        self.list_likely_missing_tiles().into_iter().map(build_fix).collect()
    }

    fn suggest_unknown_tile_fixes(&self, error: &SyntaxError) -> Vec<Fix> {
        let tile_text = error.span.slice_text(self.rows.text);
        let alphabet = self.rows.alphabet;
        let spans = [&[error.span], &error.related[..]].concat();
        let build_replace_fix = |title: String, replacement: &str| {
            Fix::new(title, spans.iter().map(|&span| Edit::new(span, replacement)))
        };
        let build_change_fix = |replacement: String| {
            build_replace_fix(format!("Change it to `{replacement}`"), &replacement)
        };
        let intended_text = get_single_character(tile_text)
            .and_then(normalize_confusable)
            .filter(|&intended_text| alphabet.parse_tile(intended_text) != Tile::Unknown);
        let intended_text =
            intended_text.map(String::from).or((tile_text == "…").then(|| "...".to_owned()));
        if let Some(intended_text) = intended_text
            && (0..self.rows.len()).all(|row| self.rows.fits_with_ellipses_expanded(row))
        {
            return vec![build_change_fix(intended_text).mark_safe()];
        }
        // A segment that is written as `10`, or as a capital where only lowercase letters are
        // valid.
        let segment = match tile_text.parse() {
            Ok(number @ 10..36) => char::from_digit(number, 36),
            _ => get_single_character(tile_text)
                .filter(char::is_ascii_uppercase)
                .map(|c| c.to_ascii_lowercase()),
        };
        let mut fixes = Vec::from_iter(segment.map(|segment| build_change_fix(segment.into())));
        let mut likely_tiles = self.list_likely_missing_tiles();
        if tile_text.starts_with(['x', 'X', '*', '█', '■']) {
            likely_tiles.sort_by_key(|&tile| tile == '.');
        }
        fixes.extend(likely_tiles.into_iter().map(|tile| build_change_fix(tile.into())));
        fixes.push(build_replace_fix("Remove it".to_owned(), ""));
        fixes
    }

    /// Returns fixes for the missing segments `first..=last`: renumber the snake, insert segment
    /// `first`, or clear the segment after the gap, which is at `next_span`.
    fn suggest_missing_segment_fixes(
        &self,
        first: usize,
        last: usize,
        next_span: Span,
    ) -> Vec<Fix> {
        let rows = &self.rows;
        let alphabet = self.rows.alphabet;
        let neighbours =
            self.pieces.find_segment_cell(last + 1).into_iter().flat_map(|cell| cell.neighbours());
        let build_insert_fix = |cell| {
            let span = rows
                .find_cell_span(cell)
                .filter(|span| matches!(span.slice_text(rows.text), "." | "#"))?;
            let title = format!(
                "Put segment {} at {}",
                alphabet.format_segment_name(first),
                format_cell_position(cell)
            );
            Some((
                span.slice_text(rows.text) == "#",
                Fix::new(title, [Edit::new(span, alphabet.get_segment_character(first))]),
            ))
        };
        let mut insert_fixes: Vec<(bool, Fix)> = neighbours.filter_map(build_insert_fix).collect();
        insert_fixes.sort_by_key(|&(is_on_wall, _)| is_on_wall);
        let renumber_segment = |&(index, cell): &(usize, _)| {
            Some(Edit::new(
                rows.find_cell_span(cell)?,
                alphabet.get_segment_character(index - (last + 1 - first)),
            ))
        };
        let renumber_fix = Fix::new(
            "Renumber the snake",
            self.pieces.segments[first..].iter().filter_map(renumber_segment),
        );
        let clear_fix = Fix::new("Change this tile to `.`", [Edit::new(next_span, '.')]);
        [renumber_fix]
            .into_iter()
            .chain(insert_fixes.into_iter().map(|(_, fix)| fix))
            .chain([clear_fix])
            .collect()
    }
}
