//! The rows and cells of a spreadsheet that was saved as text, or typed by hand.

use crate::syntax::CELL_DELIMITERS;

/// Splits `text` at line breaks, except those inside a quoted cell.
pub fn split_csv_rows(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (row, remainder) = rest.split_at(find_csv_row_end(rest));
        rest = remainder.get(1..).unwrap_or(remainder);
        (!row.is_empty() || !remainder.is_empty()).then_some(row)
    })
}

fn find_csv_row_end(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += find_quoted_csv_field_end(&text[end..]).unwrap_or(0);
        match text[end..].find(is_csv_field_terminator).map(|offset| end + offset) {
            Some(delimiter) if text[delimiter..].starts_with(CELL_DELIMITERS) => {
                end = delimiter + 1
            }
            line_end => return line_end.unwrap_or(text.len()),
        }
    }
}

/// Returns `None` unless `text` starts with a complete quoted cell, so that an unmatched quote
/// cannot consume the following rows.
fn find_quoted_csv_field_end(text: &str) -> Option<usize> {
    let (cell, remainder) = split_quoted_prefix(text)?;
    // A quote that is a cell by itself is a ditto mark.
    let ends_in_ditto = cell.strip_suffix('"')?.ends_with(CELL_DELIMITERS);
    (remainder.chars().next().is_none_or(is_csv_field_terminator) && !ends_in_ditto)
        .then_some(cell.len())
}

/// Splits `text` into its quoted prefix and the rest. In the prefix, a quote is escaped by doubling.
pub fn split_quoted_prefix(text: &str) -> Option<(&str, &str)> {
    let mut rest = text.strip_prefix('"')?;
    loop {
        let (_, remainder) = rest.split_once('"')?;
        match remainder.strip_prefix('"') {
            Some(after_doubled) => rest = after_doubled,
            None => return Some(text.split_at(text.len() - remainder.len())),
        }
    }
}

fn is_csv_field_terminator(character: char) -> bool {
    CELL_DELIMITERS.contains(&character) || matches!(character, '\n' | '\r')
}

pub fn split_csv_fields(line: &str, delimiter: char) -> Vec<&str> {
    let mut is_quoted = false;
    let is_delimiter = |character| {
        is_quoted ^= character == '"';
        character == delimiter && !is_quoted
    };
    line.split(is_delimiter).collect()
}

pub fn unquote_field(field: &str) -> String {
    let content = field.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    content.map_or(field.trim().to_owned(), |content| content.replace("\"\"", "\""))
}
