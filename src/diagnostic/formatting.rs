//! Formatting helpers for messages.

use std::fmt::Display;

use crate::puzzle::Cell;

const MAX_QUOTED_CHARS: usize = 24;

/// Formats `number` with the singular or plural of `noun`: `1 move`, `2 moves`.
pub fn format_count_with_noun<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    format!("{number} {noun}{}", if number == N::from(1) { "" } else { "s" })
}

/// Formats `cell` with one-based numbers: `row 1, column 4`.
pub fn format_cell_position(cell: Cell) -> String {
    format!("row {}, column {}", u32::from(cell.row) + 1, u32::from(cell.col) + 1)
}

/// Converts the first character of `text`, which must be ASCII, to uppercase.
pub fn capitalize_first(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

/// Formats the user's `text` for a message: truncated, sanitized and in backticks.
pub fn truncate_and_quote_text(text: &str) -> String {
    let end = text.char_indices().nth(MAX_QUOTED_CHARS).map_or(text.len(), |(offset, _)| offset);
    format!(
        "`{}{}`",
        replace_control_characters(&text[..end]),
        if end < text.len() { "…" } else { "" }
    )
}

/// Replaces, one for one, the characters of `text` that a terminal or a CI log would interpret.
pub fn replace_control_characters(text: &str) -> String {
    let to_printable = |character| match character {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{fffd}'),
        // Other controls, line separators, and marks that reorder text.
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => character,
    };
    // CI runners interpret `##[command]` anywhere in a line.
    text.chars()
        .map(to_printable)
        .collect::<String>()
        .replace("##[", "##⟦")
        .replace("##vso[", "##vso⟦")
}
