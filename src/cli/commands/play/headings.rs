//! Which columns of a spreadsheet hold the names and the routes.
//!
//! The headings say which columns may hold routes, and the cells below them say which ones do.

use super::spreadsheet::{split_csv_fields, unquote_field};
use crate::diagnostic::truncate_and_quote_text;
use crate::syntax::{CELL_DELIMITERS, get_substring_span, route};

const ROUTE_KEYWORDS: &str = "route routes moves path answer solution response submission";
/// In priority order: an email column identifies the students only if no column has their names.
const NAME_KEYWORDS: [&str; 2] = ["name names", "student students pupil team player user id email"];
const MODIFIER_KEYWORDS: &str = "first last full your shortest";

/// A row of two or more cells, which may be headings.
pub struct HeaderRow<'a> {
    row: &'a str,
    delimiter: char,
    cells: Vec<&'a str>,
}

pub struct ColumnLayout {
    delimiter: char,
    column_count: usize,
    name_columns: Vec<usize>,
    route_column: usize,
    /// The heading of the routes, if it is more than a word such as `Route`, and so could be an answer.
    pub ambiguous_heading: Option<String>,
}

impl<'a> HeaderRow<'a> {
    pub fn parse_row(row: &'a str) -> Option<Self> {
        let split = |delimiter| Self { row, delimiter, cells: split_csv_fields(row, delimiter) };
        CELL_DELIMITERS.into_iter().map(split).find(|headings| headings.cells.len() > 1)
    }

    /// Returns whether a heading names a route column. Matching is by keyword, so that a typo in
    /// the first student's route does not make it a header. Unless `is_first_row`, a name column is
    /// required too.
    pub fn has_known_headings(&self, is_first_row: bool) -> bool {
        let route_columns = self.find_route_columns();
        let name_columns = self.find_name_columns();
        // `Student 1` is a student.
        let is_numbered = |&column: &usize| self.cells[column].contains(char::is_numeric);
        let has_name_heading = !name_columns.is_empty() && !name_columns.iter().any(is_numbered);
        has_name_heading && !route_columns.is_empty()
            || is_first_row
                && route_columns.iter().any(|&column| self.column_has_only_route_keywords(column))
    }

    /// Resolves the name and route columns of `data_rows`. Fails if several columns hold routes.
    pub fn resolve_columns(
        &self,
        data_rows: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<ColumnLayout, String> {
        let route_columns = self.find_route_columns();
        let name_columns = self.find_name_columns();
        let has_attempt = |&column: &usize| {
            data_rows.clone().any(|row| {
                split_csv_fields(row, self.delimiter)
                    .get(column)
                    .is_some_and(|cell| is_route_like_answer(cell))
            })
        };
        let mut filled_columns = route_columns.iter().copied().filter(has_attempt);
        let route_column = match (filled_columns.next(), filled_columns.next()) {
            (Some(first), Some(second)) => {
                let [first, second] = [first, second]
                    .map(|column| truncate_and_quote_text(&unquote_field(self.cells[column])));
                return Err(format!(
                    "the columns {first} and {second} may both hold routes: keep only one"
                ));
            }
            (Some(only), None) => only,
            (None, _) => route_columns
                .iter()
                .copied()
                .find(|&column| self.column_has_only_route_keywords(column))
                .unwrap_or(route_columns[0]),
        };
        let find_first_other_column =
            || Vec::from_iter((0..self.cells.len()).find(|column| !route_columns.contains(column)));
        Ok(ColumnLayout {
            delimiter: self.delimiter,
            column_count: self.cells.len(),
            name_columns: if name_columns.is_empty() {
                find_first_other_column()
            } else {
                name_columns
            },
            route_column,
            ambiguous_heading: (!self.column_has_only_route_keywords(route_column))
                .then(|| unquote_field(self.cells[route_column])),
        })
    }

    /// Fails if unknown headings span more columns than a name and a route. Commas may separate
    /// moves, so two cells of one of the `data_rows` would be concatenated into one route.
    pub fn reject_ambiguous_route_columns(
        &self,
        mut data_rows: impl Iterator<Item = &'a str>,
    ) -> Result<(), String> {
        let other_cells: Vec<String> = self.cells[1..]
            .iter()
            .map(|cell| unquote_field(cell))
            .filter(|cell| !cell.is_empty())
            .collect();
        // Single letters, as in `Ann,N,E`, are wrong moves and not headings.
        let is_answer = |cell: &String| {
            is_route_like_answer(cell) || cell.len() == 1 && cell.starts_with(char::is_alphabetic)
        };
        let are_headings =
            is_submission_column_heading(self.cells[0]) || !other_cells.iter().any(is_answer);
        let fills_columns = |row| {
            let cells = split_csv_fields(row, self.delimiter);
            cells.len() == self.cells.len() && cells.into_iter().any(is_route_like_answer)
        };
        if other_cells.len() > 1 && are_headings && data_rows.any(fills_columns) {
            let row = truncate_and_quote_text(self.row);
            return Err(format!("no heading in {row} says which column to check: name it `Route`"));
        }
        Ok(())
    }

    fn find_route_columns(&self) -> Vec<usize> {
        self.find_columns_with_keyword(ROUTE_KEYWORDS)
            .filter(|&column| !is_route_like_answer(self.cells[column]))
            .collect()
    }

    fn find_name_columns(&self) -> Vec<usize> {
        let route_columns = self.find_route_columns();
        let find_candidates = |keywords| {
            let columns = self.find_columns_with_keyword(keywords);
            columns.filter(|column| !route_columns.contains(column)).collect()
        };
        let candidates: [Vec<usize>; 2] = NAME_KEYWORDS.map(find_candidates);
        candidates.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
    }

    /// The columns whose heading has one of the space-separated `keywords`.
    fn find_columns_with_keyword(&self, keywords: &str) -> impl Iterator<Item = usize> {
        let has_word = move |&column: &usize| {
            split_words(self.cells[column]).any(|word| is_word_in_keyword_list(keywords, word))
        };
        (0..self.cells.len()).filter(has_word)
    }

    /// True of `Route` or `Your answer`, and not of `Response ID`.
    fn column_has_only_route_keywords(&self, column: usize) -> bool {
        has_only_keywords(self.cells[column], &[ROUTE_KEYWORDS, MODIFIER_KEYWORDS])
    }
}

impl ColumnLayout {
    /// Returns `None` if `row` has too few fields to contain a route.
    pub fn extract_name_and_route<'a>(&self, row: &'a str) -> Option<(String, &'a str)> {
        let fields = split_csv_fields(row, self.delimiter);
        let mut route = *fields.get(self.route_column)?;
        // In the last column, unquoted commas may separate the moves.
        if self.route_column + 1 == self.column_count {
            route = &row[get_substring_span(row, route).start as usize..];
        }
        let name_fields = self.name_columns.iter().filter_map(|&column| fields.get(column));
        Some((name_fields.map(|name| unquote_field(name)).collect::<Vec<_>>().join(" "), route))
    }
}

/// Returns whether `cell` is an attempted answer: mostly moves, or words such as `none` and `no route`.
pub fn is_route_like_answer(cell: &str) -> bool {
    let iter_symbols = || route::iter_route_symbols(cell).map(|(_, symbol)| symbol);
    let move_count = iter_symbols().filter_map(route::parse_direction).count();
    let claims_no_route =
        split_words(cell).next().is_some_and(|first| is_word_in_keyword_list("no none", first));
    claims_no_route || move_count > 0 && 3 * move_count >= 2 * iter_symbols().count()
}

/// Returns whether `text` has only heading keywords, and no digit.
pub fn is_submission_column_heading(text: &str) -> bool {
    let keywords = [ROUTE_KEYWORDS, NAME_KEYWORDS[0], NAME_KEYWORDS[1], MODIFIER_KEYWORDS];
    has_only_keywords(text, &keywords) && !text.contains(char::is_numeric)
}

fn has_only_keywords(text: &str, keyword_lists: &[&str]) -> bool {
    let is_known =
        |word| keyword_lists.iter().any(|keywords| is_word_in_keyword_list(keywords, word));
    split_words(text).next().is_some() && split_words(text).all(is_known)
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_word_in_keyword_list(keywords: &str, word: &str) -> bool {
    keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}
