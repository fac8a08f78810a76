use std::sync::Arc;

use proptest::prelude::any;
use proptest::sample::{Index, select};

use super::*;
use crate::analysis::FileKind;
use crate::solver::Budget;
use crate::syntax::Dialect;
use crate::testing::{
    PuzzleSpec, TypoEdit, arbitrary_corrupted_pack, arbitrary_typos, check_property,
};

fn solve_all(document: &mut Document) -> usize {
    document.take_unsolved_sections().iter().filter(|entry| entry.solve(Budget::DEFAULT)).count()
}

fn assert_edits_match_fresh_parse(text: &str, typos: &[TypoEdit]) {
    let mut typos = typos.iter();
    crate::invariants::assert_edits_match_full_parse(text, |text| {
        typos.next().map(|typo| (typo.resolve_range(text), typo.inserted_text))
    });
}

#[test]
fn after_any_edits_a_document_equals_a_fresh_parse() {
    check_property(3_000, (arbitrary_corrupted_pack(1), arbitrary_typos(16)), |(text, typos)| {
        assert_edits_match_fresh_parse(&text, &typos)
    });
}

#[test]
fn edited_document_longer_than_a_window_equals_a_fresh_parse() {
    let inputs = (select(&Dialect::ALL), any::<u64>(), 0..400_usize, arbitrary_typos(40));
    check_property(40, inputs, |(dialect, seed, line_count, typos)| {
        let padding = "// é\n".repeat(line_count);
        let pack = PuzzleSpec::from_contest_limits(dialect)
            .sample_pack_text(20, &mut fastrand::Rng::with_seed(seed));
        assert_edits_match_fresh_parse(
            &(padding.clone() + &pack.replacen("\n\n", &format!("\n{padding}"), 2)),
            &typos,
        );
    });
}

#[test]
fn an_edit_in_a_pack_reads_and_solves_only_its_own_puzzle() {
    for dialect in Dialect::ALL {
        let mut document = Document::new(
            &PuzzleSpec::from_contest_limits(dialect)
                .sample_pack_text(1_000, &mut fastrand::Rng::with_seed(7)),
            FileKind::Puzzles,
            Arc::default(),
        );
        assert_eq!(solve_all(&mut document), 1_000);
        for index in [0, 500, 999] {
            let (start, entry) = document
                .iter_puzzles_in_span(document.full_span())
                .nth(index)
                .map(|(start, entry)| (start, Arc::clone(entry)))
                .unwrap();
            let last_token = entry.section.find_last_token_span(&entry.text).shift_by(start);
            assert_eq!(
                (document.replace_range(last_token.to_range(), "1?"), solve_all(&mut document)),
                (1, 0)
            );
            assert!(entry.is_search_cancelled());
            let original = entry.section.find_last_token_span(&entry.text).slice_text(&entry.text);
            assert_eq!(
                (
                    document.replace_range(
                        last_token.start as usize..last_token.start as usize + 2,
                        original
                    ),
                    solve_all(&mut document)
                ),
                (1, 1)
            );
            // The puzzle is the same after this, so its verdict is kept.
            assert_eq!(
                (
                    document.replace_range(last_token.collapse_to_end().to_range(), " // note\n"),
                    solve_all(&mut document)
                ),
                (1, 0)
            );
        }
        assert!(
            document
                .iter_puzzles_in_span(document.full_span())
                .all(|(_, entry)| entry.outcome().is_some())
        );
    }
}

#[test]
fn positions_and_offsets_agree_in_every_encoding() {
    check_property(500, (arbitrary_corrupted_pack(12), any::<[Index; 20]>()), |(text, offsets)| {
        let buffer = TextBuffer::new(&text);
        for encoding in
            [PositionEncoding::Utf8, PositionEncoding::Utf16, PositionEncoding::Characters]
        {
            let mut cursor = PositionCursor::new(&text, LineColumn::default(), encoding);
            for offset in offsets {
                let offset = text.floor_char_boundary(offset.index(text.len() + 1));
                let position = buffer.offset_to_position(offset, encoding);
                assert_eq!(cursor.seek_to_offset(offset), position, "{offset} in {text:?}");
                let splits_line_end =
                    text[..offset].ends_with('\r') && text[offset..].starts_with('\n');
                assert_eq!(
                    buffer.position_to_offset(position, encoding),
                    offset - usize::from(splits_line_end)
                );
            }
        }
    });
}
