//! Checks that a board has the rows and columns that its header declares.

use super::rows::{BoardRows, TileSpacing};
use crate::puzzle::Size;
use crate::syntax::error::{Quantity, SyntaxError, SyntaxErrorKind};
use crate::syntax::lex::{LexedLine, find_enclosing_line};
use crate::syntax::lower::MAX_BOARD_SIDE;
use crate::syntax::shape::LineShape;
use crate::syntax::tile::Tile;
use crate::syntax::tree::{Header, HeaderKind};

pub fn find_dimension_errors(rows: &BoardRows, header: &Header, size: Size) -> Vec<SyntaxError> {
    let declared_rows = usize::from(size.rows);
    let cols = usize::from(size.cols);
    if rows.len() == declared_rows && (0..rows.len()).all(|row| rows.count_tiles(row) == cols) {
        return Vec::new();
    }
    let wrong_width_rows: Vec<usize> = (0..rows.len())
        .filter(|&row| {
            rows.count_tiles(row) != cols && !is_width_wrong_from_unknown_tiles(rows, row, cols)
        })
        .collect();
    let HeaderKind::Fields { rows: rows_field, cols: cols_field, .. } = header.kind else {
        return Vec::new();
    };
    if wrong_width_rows.is_empty() && rows.len() == declared_rows {
        return Vec::new();
    }
    if rows.len() > MAX_BOARD_SIDE {
        return vec![
            SyntaxErrorKind::TooMany(Quantity::Rows).with_span(rows.get_line_span(MAX_BOARD_SIDE)),
        ];
    }
    if let Some(&row) = wrong_width_rows.iter().find(|&&row| rows.count_tiles(row) > MAX_BOARD_SIDE)
    {
        return vec![SyntaxErrorKind::TooMany(Quantity::Columns).with_span(rows.get_row_span(row))];
    }
    if rows.len() != declared_rows {
        let kind = SyntaxErrorKind::CountMismatch {
            quantity: Quantity::Rows,
            declared: declared_rows,
            actual: rows.len(),
        };
        let last_row = rows
            .len()
            .checked_sub(1)
            .map(|last_row| rows.get_row_span(last_row.min(declared_rows)));
        return find_row_count_mismatch_causes(rows, &wrong_width_rows, size)
            .unwrap_or_else(|| vec![kind.with_span(rows_field.span).with_related(last_row)]);
    }
    let actual_width = rows.count_tiles(wrong_width_rows[0]);
    if rows.len() > 1 && (0..rows.len()).all(|row| rows.count_tiles(row) == actual_width) {
        let kind = SyntaxErrorKind::CountMismatch {
            quantity: Quantity::Columns,
            declared: cols,
            actual: actual_width,
        };
        return vec![kind.with_span(cols_field.span)];
    }
    let build_width_error = |&row: &usize| {
        let kind = SyntaxErrorKind::RowWidth { row, declared: cols, actual: rows.count_tiles(row) };
        kind.with_span(rows.get_row_span(row))
    };
    wrong_width_rows.iter().map(build_width_error).collect()
}

/// Returns whether the width of a row is wrong only because of characters that are not tiles.
fn is_width_wrong_from_unknown_tiles(rows: &BoardRows, row: usize, cols: usize) -> bool {
    let tiles =
        rows.split_tiles(row).filter(|tile_text| rows.parse_tile(tile_text) != Tile::Unknown);
    let has_empty_cells = matches!(rows.spacing, TileSpacing::Cells { .. });
    let is_prose = || {
        find_row_line(rows, row).is_some_and(|line| line.classify_content() == LineShape::Words)
            && rows.count_tiles(row) > cols + 1
    };
    rows.fits_with_ellipses_expanded(row)
        || !has_empty_cells && tiles.count() == cols && !is_prose()
}

fn find_row_line<'a>(rows: &BoardRows<'a>, row: usize) -> Option<LexedLine<'a>> {
    find_enclosing_line(rows.text, rows.get_line_span(row))
}

/// Returns the errors that explain a wrong number of lines better than a wrong count in the header
/// does.
fn find_row_count_mismatch_causes(
    rows: &BoardRows,
    wrong_width_rows: &[usize],
    size: Size,
) -> Option<Vec<SyntaxError>> {
    let declared_rows = usize::from(size.rows);
    let cols = usize::from(size.cols);
    match *wrong_width_rows {
        [row] if rows.len() + 1 == declared_rows && rows.count_tiles(row) == 2 * cols => {
            return Some(vec![SyntaxErrorKind::JoinedRows(row).with_span(rows.get_row_span(row))]);
        }
        [row, next]
            if rows.len() == declared_rows + 1
                && next == row + 1
                && rows.count_tiles(row) + rows.count_tiles(next) == cols =>
        {
            return Some(vec![
                SyntaxErrorKind::SplitRow(row)
                    .with_span(rows.get_row_span(row).extend_to(rows.get_row_span(next))),
            ]);
        }
        _ => {}
    }
    let is_text = |&row: &usize| {
        let has_declared_width = wrong_width_rows.binary_search(&row).is_err();
        find_row_line(rows, row).is_some_and(|line| {
            line.classify_content() != LineShape::Tiles
                && !(has_declared_width && line.could_be_row())
        })
    };
    let text_rows: Vec<usize> = (0..rows.len()).filter(is_text).collect();
    let build_text_error = |run: &[usize]| {
        SyntaxErrorKind::TextInBody
            .with_span(rows.get_line_span(run[0]).extend_to(rows.get_line_span(run[run.len() - 1])))
    };
    (rows.len() - text_rows.len() == declared_rows)
        .then(|| text_rows.chunk_by(|row, next| row + 1 == *next).map(build_text_error).collect())
}
