//! The lines that `play` reads: submitted routes, with or without a name.

use super::headings::{
    ColumnLayout, HeaderRow, is_route_like_answer, is_submission_column_heading,
};
use super::spreadsheet;
use crate::diagnostic::truncate_and_quote_text;
use crate::syntax::route;

/// The delimiters that can end a name, in priority order.
const NAME_DELIMITERS: [char; 4] = ['\t', ':', ',', ';'];
/// Number of leading rows that are searched for a header row.
const MAX_TITLE_ROWS: usize = 10;

#[derive(Debug, PartialEq, Eq)]
pub struct RouteSubmission<'a> {
    pub name: Option<String>,
    /// The raw text, which may contain characters that are not moves.
    pub route: &'a str,
}

/// The result of [`parse_submissions`].
pub struct SubmissionSheet<'a> {
    pub submissions: Vec<RouteSubmission<'a>>,
    /// One for each row that is skipped and could have been a student's.
    pub notes: Vec<String>,
}

/// Parses up to `max_count` submissions, one per row. Skips blank lines, code fences, a header row
/// and the titles above it.
pub fn parse_submissions(text: &str, max_count: usize) -> Result<SubmissionSheet<'_>, String> {
    let has_text =
        |row: &&str| route::iter_route_symbols(row).next().is_some() && !row.starts_with("```");
    let rows = spreadsheet::split_csv_rows(text).filter(has_text);
    let leading_rows = rows.clone().take(MAX_TITLE_ROWS).take_while(|row| !row_contains_route(row));
    let candidates: Vec<(usize, HeaderRow)> = leading_rows
        .enumerate()
        .filter_map(|(index, row)| Some((index, HeaderRow::parse_row(row)?)))
        .collect();
    if let Some((index, header)) =
        candidates.iter().find(|(index, row)| row.has_known_headings(*index == 0))
    {
        let rows_above = rows.clone().take(*index);
        let rows_below = rows.skip(index + 1);
        return Ok(parse_submissions_by_columns(
            &header.resolve_columns(rows_below.clone())?,
            rows_above,
            rows_below,
            max_count,
        ));
    }
    for (index, header) in &candidates {
        header.reject_ambiguous_route_columns(rows.clone().skip(index + 1))?;
    }
    let mut submissions = rows.map(RouteSubmission::parse_line).peekable();
    submissions.next_if(RouteSubmission::is_header_row);
    Ok(SubmissionSheet { submissions: submissions.take(max_count).collect(), notes: Vec::new() })
}

/// Parses the rows around a header row. Sorting a sheet can move students above it.
fn parse_submissions_by_columns<'a>(
    columns: &ColumnLayout,
    rows_above: impl Iterator<Item = &'a str>,
    rows_below: impl Iterator<Item = &'a str>,
    max_count: usize,
) -> SubmissionSheet<'a> {
    let has_attempt = |row: &&str| {
        columns.extract_name_and_route(row).is_some_and(|(_, route)| is_route_like_answer(route))
    };
    let (students_above, titles): (Vec<_>, Vec<_>) = rows_above.partition(has_attempt);
    let format_title_note =
        |title| format!("{} is taken for a title, and is skipped", truncate_and_quote_text(title));
    let mut notes: Vec<String> = titles.into_iter().map(format_title_note).collect();
    if let Some(heading) = &columns.ambiguous_heading {
        notes.push(format!(
            "{} is taken for the heading of the routes",
            truncate_and_quote_text(heading)
        ));
    }
    let parse_row = |row| match columns.extract_name_and_route(row) {
        Some((name, route)) => RouteSubmission::from_name_and_route(&name, route),
        None => RouteSubmission::parse_line(row),
    };
    let rows = students_above.into_iter().chain(rows_below);
    SubmissionSheet { submissions: rows.map(parse_row).take(max_count).collect(), notes }
}

fn row_contains_route(line: &str) -> bool {
    route::is_route(RouteSubmission::parse_line(line).route)
}

impl<'a> RouteSubmission<'a> {
    pub fn parse_line(line: &'a str) -> Self {
        let (name, route) = split_quoted_name(line)
            .or_else(|| split_unquoted_name(line))
            .unwrap_or_else(|| (String::new(), line));
        Self::from_name_and_route(&name, route)
    }

    fn from_name_and_route(name: &str, route: &'a str) -> Self {
        Self { name: Some(name.trim().to_owned()).filter(|name| !name.is_empty()), route }
    }

    /// Returns the route as uppercase letters without separators. Other symbols are unchanged.
    pub fn normalize_route(&self) -> String {
        let normalize_symbol =
            |symbol| route::parse_direction(symbol).map_or(symbol, |direction| direction.letter());
        route::iter_route_symbols(self.route).map(|(_, symbol)| normalize_symbol(symbol)).collect()
    }

    /// Returns whether the route is `none`, the worksheet's answer for an unsolvable puzzle.
    pub fn claims_no_route(&self) -> bool {
        route::iter_route_symbols(self.route)
            .map(|(_, symbol)| symbol.to_ascii_lowercase())
            .eq("none".chars())
    }

    /// Detects a header row that has one column, or no English heading for the route column.
    fn is_header_row(&self) -> bool {
        let has_text = route::iter_route_symbols(self.route).next().is_some();
        let has_heading_as_name = self.name.as_deref().is_some_and(is_submission_column_heading);
        is_submission_column_heading(self.route)
            || has_heading_as_name && has_text && !route::is_route(self.route)
    }
}

/// Splits `line` into a CSV-quoted name and the text after its delimiter.
fn split_quoted_name(line: &str) -> Option<(String, &str)> {
    let (name, remainder) = spreadsheet::split_quoted_prefix(line.trim_start())?;
    Some((
        spreadsheet::unquote_field(name),
        remainder.trim_start_matches(' ').strip_prefix(NAME_DELIMITERS)?,
    ))
}

fn split_unquoted_name(line: &str) -> Option<(String, &str)> {
    // In `R,D,D` the first letter is a move, and in `"R,D,D"` or `"RD,DL"` it is all one field.
    let has_one_symbol_per_field =
        line.split(NAME_DELIMITERS).all(|field| route::iter_route_symbols(field).count() <= 1);
    let is_one_field = line.trim_start().starts_with('"');
    if (has_one_symbol_per_field || is_one_field) && route::is_route(line) {
        return None;
    }
    // A spreadsheet pads lines with tabs, which must not outrank a colon or a comma.
    let unpadded = line.trim_end();
    let split_at_delimiter =
        |line| NAME_DELIMITERS.into_iter().find_map(|delimiter| str::split_once(line, delimiter));
    let (name, route) = split_at_delimiter(unpadded)
        .or_else(|| split_at_delimiter(line).filter(|_| !route::is_route(line)))?;
    Some((name.to_owned(), route))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_submissions(text: &str) -> Vec<String> {
        let format_submission = |line: RouteSubmission| {
            format!("{}|{}", line.name.as_deref().unwrap_or("-"), line.normalize_route())
        };
        parse_submissions(text, usize::MAX)
            .unwrap()
            .submissions
            .into_iter()
            .map(format_submission)
            .collect()
    }

    #[test]
    fn a_line_is_split_into_a_name_and_a_route() {
        for (line, expected) in [
            ("r d d", "-|RDD"),
            ("R, D, D", "-|RDD"),
            ("→↓⬅\u{fe0f}Ｕ", "-|RDLU"),
            ("\"RD,DL\"", "-|RDDL"),
            ("RDD\t", "-|RDD"),
            ("Lu,RDD", "Lu|RDD"),
            ("D: R", "D|R"),
            ("Ann;rxd;;", "Ann|RxD"),
            ("Ann,R,D", "Ann|RD"),
            ("Ann,", "Ann|"),
            ("Ann\t", "Ann|"),
            ("Lee, Ann: RD\t", "Lee, Ann|RD"),
            ("10:30\tRD", "10:30|RD"),
            ("\"Lee, \"\"Al\"\"\",\"R D\"", "Lee, \"Al\"|RD"),
        ] {
            assert_eq!(format_submissions(line), [expected], "{line}");
        }
    }

    #[test]
    fn a_header_row_selects_the_columns() {
        for (text, expected) in [
            ("Route,Name\nRD,Ann", "Ann|RD"),
            ("Name,Route,Remarks\nAnn,RD,late", "Ann|RD"),
            ("Name,Route\nAnn,R,D", "Ann|RD"),
            ("Name,Route\nAnn: RD", "Ann|RD"),
            ("sep=;\nName;Route\nLee, Ann;RD", "Lee, Ann|RD"),
            ("Week 3,\n,\nName,Route\nAnn,RD", "Ann|RD"),
            ("```csv\nName,Route\nAnn,RD\n```", "Ann|RD"),
            ("First name\tLast name\tMoves\nAnn\tLee\tRD", "Ann Lee|RD"),
            ("Response ID,Name,Route\n7,Ann,RD", "Ann|RD"),
            ("Name,What is your route?,Moves\nAnn,RD,2", "Ann|RD"),
            ("Route you took,Student number\nRD,123", "123|RD"),
            ("Teacher:,Ms Smith\nWeek 3, class 7B\nName,Route\nAnn,RD", "Ann|RD"),
            ("Time,Email,Your name,What is your route?\n9:30,a@b,\"Lee, A\",RD", "Lee, A|RD"),
        ] {
            assert_eq!(format_submissions(text), [expected], "{text}");
        }
        assert_eq!(format_submissions("Bob,RXD\nAnn,path"), ["Bob|RXD", "Ann|path"]);
        let error = parse_submissions("Name,Route 1,Route 2\nAnn,R,D", 1).err().unwrap();
        assert!(error.contains("`Route 1` and `Route 2`"), "{error}");
        assert!(parse_submissions("Name,Answer,Answer to puzzle 2\nAnn,RD,LL", 1).is_err());
    }

    #[test]
    fn ambiguous_route_columns_are_rejected() {
        for text in [
            "Name,Puzzle 1,Puzzle 2\nAda,RD\nBen,R,D",
            "Timestamp,Puzzle 1,Puzzle 2\n9:30,RD,\n9:31,R,D",
            ",1,2\nAda,RD,DR",
            "Wer;Aufgabe 1;Aufgabe 2\nAda;RD;DR",
            "Week 3\nName\tQ1\tQ2\nAda\t\tRD",
        ] {
            let error = parse_submissions(text, usize::MAX).err().unwrap();
            assert!(error.contains("which column"), "{error}");
        }
    }

    #[test]
    fn each_skipped_row_gets_a_note() {
        let text = "Week 3,\nAda,RDX\nName,Route\nCy,RD";
        assert_eq!(format_submissions(text), ["Ada|RDX", "Cy|RD"]);
        let parse_notes = |text| parse_submissions(text, usize::MAX).unwrap().notes;
        assert_eq!(parse_notes(text), ["`Week 3,` is taken for a title, and is skipped"]);
        assert_eq!(
            parse_notes("Team Red,my answer is lost\nCy,RD"),
            ["`my answer is lost` is taken for the heading of the routes"]
        );
    }

    #[test]
    fn a_cell_in_quotes_may_have_line_breaks_but_a_stray_quote_joins_nothing() {
        for newline in ["\n", "\r\n"] {
            let format_converted = |text: &str| format_submissions(&text.replace('\n', newline));
            let form = "Name,Route,Remarks\nAda,RD,\"\"\"Hard\"\".\n\nUp, down\"\nBen,\"R\nD\",\n";
            assert_eq!(format_converted(form), ["Ada|RD", "Ben|RD"]);
            assert_eq!(
                format_converted("Ada,\"RD\nBen,DR\nCy,\"R\""),
                ["Ada|RD", "Ben|DR", "Cy|R"]
            );
            assert_eq!(
                format_converted("Name,Route,Remarks\nAda,RD,\"\nBen,L,\"\n"),
                ["Ada|RD", "Ben|L"]
            );
        }
    }

    #[test]
    fn only_a_leading_header_row_is_skipped() {
        for header in
            ["Name,Route", "\nstudent\tWeg", "Wer;Your answer", "\"name\",\"route\"", "route"]
        {
            assert_eq!(
                format_submissions(&format!("{header}\r\n,\r\nAnn,RD\r\n")),
                ["Ann|RD"],
                "{header}"
            );
        }
        for data_rows in [
            "Ann,RXD",
            "Ann,no route",
            "Student 1,NNE",
            "Student,RD",
            "Student 1,no route",
            "Student A,no route",
            "Ann, no idea, sorry\nBen,RD",
            "Ann,N,E\nBen,R,D",
            "Ann,right,down\nBen,down,right\nCy,RD",
            "RD\nName,Route",
        ] {
            assert_eq!(
                format_submissions(data_rows).len(),
                data_rows.lines().count(),
                "{data_rows}"
            );
        }
    }
}
