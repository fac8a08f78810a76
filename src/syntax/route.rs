//! Routes as people write them, and `// route RRDD`.

use super::lex::{get_substring_span, is_invisible_character, is_separator};
use super::tile::normalize_confusable;
use crate::diagnostic::Span;
use crate::puzzle::Direction;

const KEYWORD: &str = "route";
/// It follows an arrow that was typed as an emoji.
const EMOJI_SELECTOR: char = '\u{fe0f}';

/// A route that is recorded in a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordedRoute {
    /// From the first symbol to the last. Some may not be moves.
    pub span: Span,
    /// A route belongs to a puzzle only if this is true.
    pub is_above_header: bool,
}

/// Parses `symbol`, a letter in either case or an arrow, as a move.
pub fn parse_direction(symbol: char) -> Option<Direction> {
    match normalize_confusable(symbol).unwrap_or(symbol).to_ascii_uppercase() {
        'U' | '↑' | '⬆' => Some(Direction::Up),
        'D' | '↓' | '⬇' => Some(Direction::Down),
        'L' | '←' | '⬅' => Some(Direction::Left),
        'R' | '→' | '➡' | '⮕' => Some(Direction::Right),
        _ => None,
    }
}

/// Yields the span and value of each character of `text` that is intended as a move.
pub fn iter_route_symbols(text: &str) -> impl Iterator<Item = (Span, char)> {
    text.char_indices()
        .filter(|&(_, symbol)| !is_separator(symbol) && symbol != EMOJI_SELECTOR)
        .map(|(start, symbol)| (Span::new(start, start + symbol.len_utf8()), symbol))
}

/// The moves of `text`, up to the first symbol that is no move.
pub fn parse_moves(text: &str) -> impl Iterator<Item = Direction> {
    iter_route_symbols(text).map_while(|(_, symbol)| parse_direction(symbol))
}

/// Whether `text` is one or more moves, and nothing else.
pub fn is_route(text: &str) -> bool {
    let mut symbols = iter_route_symbols(text).peekable();
    symbols.peek().is_some() && symbols.all(|(_, symbol)| parse_direction(symbol).is_some())
}

/// Whether `text` is one word in capitals, and more than half of its symbols are moves.
fn is_mistyped_route(text: &str) -> bool {
    let is_uppercase_word =
        !text.contains(|symbol: char| is_separator(symbol) || symbol.is_lowercase());
    let move_count =
        iter_route_symbols(text).filter_map(|(_, symbol)| parse_direction(symbol)).count();
    is_uppercase_word && 2 * move_count > iter_route_symbols(text).count()
}

/// The route that `comment` records, unless it is prose. The header's line ends at `header_end`.
pub(super) fn parse_route_comment(
    text: &str,
    comment: Span,
    header_end: usize,
) -> Option<RecordedRoute> {
    let words =
        comment.slice_text(text).trim_start_matches(|c| is_invisible_character(c) || c == '/');
    let (keyword, rest) = words.split_at(words.find(|c: char| !c.is_alphabetic())?);
    let rest = rest.trim_start_matches(|c| is_invisible_character(c) || c == ':' || c == '=');
    let route = rest.trim_matches(is_separator);
    let is_recorded_route =
        keyword.eq_ignore_ascii_case(KEYWORD) && (is_route(route) || is_mistyped_route(route));
    is_recorded_route.then(|| RecordedRoute {
        span: get_substring_span(text, route),
        is_above_header: (comment.start as usize) < header_end,
    })
}
