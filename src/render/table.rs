//! Text in aligned columns.

use unicode_width::UnicodeWidthStr;

/// A longer entry pushes the rest of its own line to the right, and no other.
const MAX_WIDTH: usize = 60;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

pub struct TableColumn {
    align: Align,
    width: usize,
}

impl TableColumn {
    pub fn fit_to_entries(align: Align, entries: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let widths = entries.map(|entry| entry.as_ref().width());
        Self { align, width: widths.filter(|&width| width <= MAX_WIDTH).max().unwrap_or(0) }
    }
}

/// One line of entries that are sanitized already. A column that is always empty is left out.
pub fn format_row(columns: &[TableColumn], entries: &[String]) -> String {
    let mut line = String::new();
    for (column, entry) in columns.iter().zip(entries.iter().map(String::as_str)) {
        let padding = " ".repeat(column.width.saturating_sub(entry.width()));
        match column.align {
            _ if column.width == 0 && entry.is_empty() => {}
            Align::Left => line.extend([entry, &padding, "  "]),
            Align::Right => line.extend([&padding, entry, "  "]),
        }
    }
    line.truncate(line.trim_end().len());
    // A CI runner interprets a line that starts with `::` as a command.
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", "∶∶", 1);
    }
    line + "\n"
}
