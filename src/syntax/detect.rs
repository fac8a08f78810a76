//! Dialect detection: selects the dialect in which the first puzzles of a file parse best.

use super::dialect::Dialect;
use super::lex::Lexer;
use super::section::parse_sections;
use super::tree::HeaderKind;

/// Enough puzzles that one damaged or incomplete puzzle does not decide the result.
const MAX_SAMPLED_PUZZLES: usize = 3;
/// No further puzzle is started past this many bytes.
const MAX_SAMPLED_BYTES: usize = 64 << 10;
/// Other dialects are scored on the text that the first guess examined, or on at least this many
/// bytes.
const MIN_COMPARED_BYTES: usize = 2 << 10;
/// This holds the largest Holedox case, even with brackets and CRLF.
const MAX_GUESSED_BYTES: usize = 16 << 20;
/// This holds the largest board, even with a quoted spreadsheet cell for each tile.
const MAX_COMPARED_BYTES: usize = 5 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DialectDetection {
    pub dialect: Dialect,
    /// The number of bytes that determined the result, as in [`super::Section::examined_len`].
    pub examined_len: usize,
}

#[derive(Default)]
struct DialectScore {
    puzzle_count: usize,
    valid_count: usize,
    /// A weighted count of the headers, rows and pairs that are individually well-formed.
    evidence: usize,
    examined_len: usize,
}

pub fn detect_dialect(text: &str) -> DialectDetection {
    // The guess is only an optimization: in the wrong dialect, a whole file may parse as text
    // between puzzles.
    let lexer = Lexer::new(text);
    let count_leading_numbers =
        |start| lexer.iter_words(start).take(3).map_while(|word| word.as_number()).count();
    let first_number_count = lexer
        .iter_content_lines(0)
        .map(|line| count_leading_numbers(line.start))
        .find(|&count| count > 1);
    let guess = if first_number_count == Some(3) { Dialect::Holedox } else { Dialect::Grid };
    let guessed_text = &text[..text.floor_char_boundary(MAX_GUESSED_BYTES)];
    let guess_score = score_dialect(guessed_text, guess, MAX_SAMPLED_PUZZLES);
    if 2 * guess_score.valid_count > guess_score.puzzle_count {
        return DialectDetection {
            dialect: guess,
            examined_len: guess_score.examined_len.max(lexer.examined_len()),
        };
    }
    let sampled_text = lexer.read_prefix(guess_score.examined_len.max(MIN_COMPARED_BYTES));
    let compared_text = &sampled_text[..sampled_text.floor_char_boundary(MAX_COMPARED_BYTES)];
    let rank_dialect = |&dialect: &Dialect| {
        let DialectScore { valid_count, evidence, .. } =
            score_dialect(compared_text, dialect, usize::MAX);
        (valid_count, evidence, dialect == guess)
    };
    let best = Dialect::ALL.into_iter().rev().max_by_key(rank_dialect);
    DialectDetection { dialect: best.unwrap_or(guess), examined_len: lexer.examined_len() }
}

fn score_dialect(text: &str, dialect: Dialect, max_sections: usize) -> DialectScore {
    let mut score = DialectScore::default();
    for (start, section) in parse_sections(text, dialect, 0).take(max_sections) {
        score.examined_len = score.examined_len.max(start + section.examined_len);
        // `0 0 0` is no row of any board, so it outweighs a few numbers that could be rows.
        score.evidence += 4 * usize::from(section.find_terminator_line().is_some());
        if let Some(node) = &section.node {
            let has_header = matches!(node.header.kind, HeaderKind::Fields { .. });
            score.puzzle_count += 1;
            score.valid_count += usize::from(section.as_puzzle().is_some());
            score.evidence += usize::from(has_header)
                + 2 * dialect
                    .file_format()
                    .notation
                    .count_notation_specific_tokens(&text[start..], node);
        }
        if start + section.len > MAX_SAMPLED_BYTES {
            break;
        }
    }
    score
}
