//! Candidate quick fixes for the errors of a case.

use super::edit::build_remove_pair_edit;
use super::lists::{self, CaseCoordinateLists, CoordinatePair};
use crate::diagnostic::{Edit, Fix, Span};
use crate::syntax::error::{Quantity, SyntaxError, SyntaxErrorKind};
use crate::syntax::lex::{detect_line_ending, find_enclosing_line};
use crate::syntax::tile::normalize_confusable;
use crate::syntax::token::PuzzleToken;
use crate::syntax::tree::{HeaderKind, PuzzleNode};

pub fn suggest_coordinate_syntax_fixes(
    text: &str,
    node: &PuzzleNode,
    error: &SyntaxError,
) -> Vec<Fix> {
    let lists = CaseCoordinateLists::from_node(node);
    let span = error.span;
    let build_change_fix = |description: &str, number: usize| {
        Fix::new(format!("Change {description} to {number}"), [Edit::new(span, number)])
    };
    let fixes = match error.kind {
        SyntaxErrorKind::MissingHeader | SyntaxErrorKind::MalformedHeader => {
            vec![suggest_header_fix(text, node)]
        }
        SyntaxErrorKind::BadSize(_) | SyntaxErrorKind::BadNumber => {
            vec![
                parse_confusable_digits(span.slice_text(text))
                    .map(|number| build_change_fix("it", number)),
            ]
        }
        SyntaxErrorKind::CountMismatch { quantity: Quantity::Segments, actual, .. } => {
            vec![
                Some(build_change_fix("the length", actual)),
                suggest_duplicate_pair_removal(text, lists.segments, "segment"),
            ]
        }
        SyntaxErrorKind::CountMismatch { actual, .. } => {
            let remove_last = lists.stones.last().map(|last| {
                Fix::new("Remove the last stone", [build_remove_pair_edit(text, last)])
            });
            vec![
                Some(build_change_fix("the stone count", actual)),
                suggest_duplicate_pair_removal(text, lists.stones, "stone").or(remove_last),
            ]
        }
        SyntaxErrorKind::MissingStoneCount => {
            let stone_count = node.body.len() / 2 - lists.segments.len();
            let build_add_fix = |end, separator| {
                Fix::new(
                    format!("Add the stone count, {stone_count}"),
                    [Edit::new(end, format!("{separator}{stone_count}"))],
                )
            };
            if lists::is_body_on_header_line(node) {
                vec![Some(build_add_fix(span.collapse_to_end(), " "))]
            } else {
                vec![find_enclosing_line(text, span).map(|line| {
                    build_add_fix(line.get_empty_span_at_end(), detect_line_ending(text))
                })]
            }
        }
        SyntaxErrorKind::NotAPair(_) | SyntaxErrorKind::SplitCase => {
            vec![suggest_one_pair_per_line(text, node)]
        }
        SyntaxErrorKind::OutOfBounds => {
            vec![
                suggest_stone_removal(text, lists, span),
                suggest_one_based_coordinates(lists),
                suggest_larger_board(node),
            ]
        }
        SyntaxErrorKind::Overlap { .. }
        | SyntaxErrorKind::BlockedExit
        | SyntaxErrorKind::DuplicateStone => {
            vec![suggest_stone_removal(text, lists, span)]
        }
        _ => Vec::new(),
    };
    fixes.into_iter().flatten().collect()
}

/// Parses `word` as a number, after replacing confusable characters with digits.
fn parse_confusable_digits(word: &str) -> Option<usize> {
    let to_digit = |character| match character {
        'O' | 'o' => '0',
        'l' | 'I' => '1',
        _ => normalize_confusable(character).unwrap_or(character),
    };
    word.trim_end_matches(".0").chars().map(to_digit).collect::<String>().parse().ok()
}

/// Returns the rows and columns of the smallest board that holds every pair.
fn compute_min_board_size(lists: CaseCoordinateLists) -> [u32; 2] {
    let pairs = || lists.segments.iter().chain(lists.stones);
    [0, 1].map(|axis| pairs().filter_map(|pair| pair[axis].as_number()).max().unwrap_or(1))
}

fn suggest_header_fix(text: &str, node: &PuzzleNode) -> Option<Fix> {
    let lists = CaseCoordinateLists::from_node(node);
    let span = node.header.span;
    let length = lists.segments.len();
    if node.header.kind == HeaderKind::Malformed {
        return Some(Fix::new(
            format!("Add the length, {length}"),
            [Edit::new(span.collapse_to_end(), format!(" {length}"))],
        ));
    }
    let [rows, cols] = compute_min_board_size(lists);
    let header = format!("{rows} {cols} {length}");
    let edit = Edit::new(
        find_enclosing_line(text, span)?.get_span_with_line_ending().collapse_to_start(),
        header.clone() + detect_line_ending(text),
    );
    Some(Fix::new(format!("Add the header `{header}`, for the smallest board that fits"), [edit]))
}

fn suggest_duplicate_pair_removal(text: &str, pairs: &[CoordinatePair], noun: &str) -> Option<Fix> {
    let duplicates = pairs
        .windows(2)
        .find(|window| lists::pair_to_cell(&window[0]) == lists::pair_to_cell(&window[1]))?;
    Some(Fix::new(
        format!("Remove the repeated {noun}"),
        [build_remove_pair_edit(text, &duplicates[1])],
    ))
}

fn suggest_stone_removal(text: &str, lists: CaseCoordinateLists, span: Span) -> Option<Fix> {
    let index = lists
        .stones
        .binary_search_by_key(&span, |stone| lists::get_span_covering_tokens(stone))
        .ok()?;
    let count_edit = Edit::new(lists.stone_count?.span, lists.stones.len() - 1);
    Some(Fix::new(
        "Remove this stone",
        [count_edit, build_remove_pair_edit(text, &lists.stones[index])],
    ))
}

fn suggest_one_pair_per_line(text: &str, node: &PuzzleNode) -> Option<Fix> {
    let count_index =
        2 * node.header.get_declared_sizes()[2].filter(|_| lists::has_declared_word_count(node))?;
    let mut end = node.header.span.collapse_to_end();
    let replace_gap_before = |(index, word): (usize, &PuzzleToken)| {
        let is_column = if index < count_index {
            index % 2 == 1
        } else {
            index > count_index && index % 2 == 0
        };
        let gap = std::mem::replace(&mut end, word.span.collapse_to_end())
            .extend_to(word.span.collapse_to_start());
        Edit::new(gap, if is_column { " " } else { detect_line_ending(text) })
    };
    Some(Fix::new(
        "Put each pair on a line of its own",
        node.body.iter().enumerate().map(replace_gap_before),
    ))
}

fn suggest_one_based_coordinates(lists: CaseCoordinateLists) -> Option<Fix> {
    let numbers = || lists.segments.iter().chain(lists.stones).flatten();
    let edits = numbers().filter_map(|word| Some(Edit::new(word.span, word.as_number()? + 1)));
    let has_zero = numbers().any(|word| word.as_number() == Some(0));
    has_zero.then(|| Fix::new("Add 1 to every row and column", edits))
}

fn suggest_larger_board(node: &PuzzleNode) -> Option<Fix> {
    let HeaderKind::Fields { rows, cols, .. } = node.header.kind else { return None };
    let [min_rows, min_cols] = compute_min_board_size(CaseCoordinateLists::from_node(node));
    let new_rows = min_rows.max(rows.as_number()?);
    let new_cols = min_cols.max(cols.as_number()?);
    let edits = [Edit::new(rows.span, new_rows), Edit::new(cols.span, new_cols)];
    Some(Fix::new(format!("Enlarge the board to {new_rows} x {new_cols}"), edits))
}
