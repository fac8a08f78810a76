//! Board editor changes to a section: applied to a sketch, written as edits, and verified by
//! reparsing.

use super::error::SyntaxError;
use super::lex::find_comments;
use super::lower::MAX_SEGMENTS;
use super::section::Section;
use super::sketch::{BoardChange, PuzzleSketch, RejectionReason, SketchRules};
use super::tile::Tile;
use super::tree::{HeaderKind, PuzzleNode};
use crate::diagnostic::{Code, Edit, Fix};
use crate::puzzle::{Cell, Puzzle, Size};

impl Section {
    /// Returns the edits that apply `change`, or the reason for rejecting it. Comments are
    /// preserved.
    pub fn build_board_change_edits(
        &self,
        text: &str,
        change: &BoardChange,
    ) -> Result<Vec<Edit>, RejectionReason> {
        let node = self.node.as_ref().ok_or("There is no puzzle here.")?;
        let notation = self.dialect.file_format().notation;
        let expected = build_puzzle_sketch_from_section(text, self).apply_change(change)?;
        let mut edits = match *change {
            BoardChange::Resize(resize) => {
                let header = build_header_resize_edits(node, expected.size)?;
                [header, notation.build_resize_edits(text, node, self.size, resize)?].concat()
            }
            _ => notation.build_edits_to_match_sketch(text, node, &expected)?,
        };
        edits.retain(|edit| edit.span.slice_text(text) != edit.text);

        // Error recovery may parse damaged text differently after the edits. A section does not
        // record whether it starts its file, so either value of `starts_file` is accepted.
        let edited_text = Edit::apply_all(text, &edits);
        let parses_as_expected = |starts_file| {
            build_puzzle_sketch_from_section(
                &edited_text,
                &Section::parse(&edited_text, self.dialect, starts_file),
            ) == expected
        };
        if parses_as_expected(false) || parses_as_expected(true) {
            Ok(edits)
        } else {
            Err("The text would not be read as that board. Make this change in the text.")
        }
    }

    /// Returns the edits from `get_edits` for a change to `cells`, after padding with floor any row
    /// that is too short to contain one of them.
    pub fn build_edits_with_row_padding(
        &self,
        text: &str,
        cells: &[Cell],
        get_edits: impl FnOnce(&Self, &str) -> Result<Vec<Edit>, RejectionReason>,
    ) -> Result<Vec<Edit>, RejectionReason> {
        let notation = self.dialect.file_format().notation;
        let pad_rows = |node| notation.build_row_padding_edits(text, node, self.size, cells);
        let padding = self.node.as_ref().map(pad_rows).unwrap_or_default();
        if padding.is_empty() {
            return get_edits(self, text);
        }
        let padded = Edit::apply_all(text, &padding);
        let edits = get_edits(&Self::parse(&padded, self.dialect, true), &padded)?;
        Ok(Vec::from_iter(Edit::from_diff(text, &Edit::apply_all(&padded, &edits))))
    }

    /// Returns the most likely fix for a size or count `error`, even if it exposes other errors.
    /// Quick fixes omit such a fix, but a board cannot be edited until its shape is correct.
    pub fn find_size_mismatch_fix(&self, text: &str, error: &SyntaxError) -> Option<Fix> {
        let is_shape_error =
            matches!(error.code(), Code::RowWidth | Code::RowCount | Code::CountMismatch);
        let node = self.node.as_ref().filter(|_| is_shape_error)?;
        let comment_spans = find_comments(text);
        let preserves_comments =
            |edit: &Edit| !comment_spans.iter().any(|&span| span.overlaps(edit.span));
        // The fix is not verified, so a short row is padded with floor, never with a guessed piece.
        let format = self.dialect.file_format();
        let is_piece =
            |&c: &char| matches!(format.alphabet.parse_tile(c), Tile::Apple | Tile::Segment(_));
        let count_pieces = |row: &str| row.chars().filter(is_piece).count();
        let adds_piece = |edit: &Edit| {
            error.code() == Code::RowWidth
                && count_pieces(&edit.text) > count_pieces(edit.span.slice_text(text))
        };
        let is_harmless = |edit: &Edit| preserves_comments(edit) && !adds_piece(edit);
        let repairs = format.notation.list_candidate_fixes(text, node, error);
        repairs.into_iter().find(|fix| fix.edits.iter().all(is_harmless))
    }

    /// Returns the edit that inserts `puzzle` after this section's puzzle, if it has one.
    pub fn build_append_puzzle_edit(&self, text: &str, puzzle: Puzzle) -> Option<Edit> {
        let printed = self.dialect.print(puzzle);
        Some(self.dialect.file_format().notation.build_append_puzzle_edit(
            text,
            self.node.as_ref()?,
            &printed,
        ))
    }
}

fn build_header_resize_edits(node: &PuzzleNode, size: Size) -> Result<Vec<Edit>, RejectionReason> {
    match (node.header.kind, node.header.get_declared_sizes()) {
        (HeaderKind::Fields { rows, cols, .. }, [Some(_), Some(_), _]) => {
            Ok(vec![Edit::new(rows.span, size.rows), Edit::new(cols.span, size.cols)])
        }
        _ => Err("Fix the header first."),
    }
}

fn build_puzzle_sketch_from_section(text: &str, section: &Section) -> PuzzleSketch {
    let format = section.dialect.file_format();
    let has_character =
        |&index: &usize| format.alphabet.get_segment_character(index).is_alphanumeric();
    let game_rules = section.dialect.rules();
    let rules = SketchRules {
        has_walls: game_rules.has_walls,
        exit: game_rules.fixed_goal,
        max_length: if format.has_coordinates {
            MAX_SEGMENTS
        } else {
            (0..).take_while(has_character).count()
        },
        tail: game_rules.tail,
    };
    PuzzleSketch::new(rules, section.size, section.iter_source_tiles(text))
}
