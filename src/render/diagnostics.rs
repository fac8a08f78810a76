//! The diagnostics of one file, in each output format.

use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use clap::builder::styling::{AnsiColor, Style};
use rayon::prelude::*;
use serde::Serialize;

use super::json::to_json_line;
use crate::analysis::document::{PositionEncoding, TextBuffer};
use crate::analysis::{FileReport, ReportedDiagnostic};
use crate::diagnostic::{Diagnostic, Severity, Span, replace_control_characters};

/// A longer line, such as a whole file on one, gets no excerpt.
const MAX_LINE_BYTES: usize = 4_000;
/// Lines that are at most this far apart are shown with those between them.
const MAX_LINE_GAP: u32 = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DiagnosticFormat {
    #[default]
    Full,
    Concise,
    Json,
    Github,
}

/// Makes a file `name` safe at the start of a line in a terminal or a CI log.
pub fn sanitize_file_name_for_terminal(name: &str) -> String {
    let name = replace_control_characters(name);
    if name.trim_start().starts_with("::") { format!("./{name}") } else { name }
}

/// Each diagnostic of `report`, as whole lines or, for JSON, as one element of the array.
pub fn render_diagnostics(
    file_name: &str,
    text: &str,
    report: &FileReport,
    format: DiagnosticFormat,
    colour: bool,
) -> Vec<String> {
    if report.diagnostics.is_empty() {
        return Vec::new();
    }
    let renderer = DiagnosticRenderer {
        name: sanitize_file_name_for_terminal(file_name),
        raw_name: file_name.to_owned(),
        text,
        buffer: TextBuffer::new(truncate_after_last_excerpt(text, report)),
        colour,
    };
    let render = |diagnostic| match format {
        DiagnosticFormat::Full => renderer.render_with_source_excerpts(diagnostic),
        DiagnosticFormat::Concise => renderer.render_concise(diagnostic),
        DiagnosticFormat::Json => renderer.render_json(diagnostic),
        DiagnosticFormat::Github => renderer.render_github(diagnostic),
    };
    // Starting threads would cost a small report more than it takes.
    match report.diagnostics.len() {
        ..100 => report.diagnostics.iter().map(render).collect(),
        _ => report.diagnostics.par_iter().map(render).collect(),
    }
}

/// Returns the prefix of `text` that any excerpt can reach. In a large pack it is a small part.
fn truncate_after_last_excerpt<'a>(text: &'a str, report: &FileReport) -> &'a str {
    let diagnostics = report.diagnostics.iter().map(|reported| &reported.diagnostic);
    let spans = diagnostics.flat_map(|diagnostic| {
        diagnostic.labels.iter().map(|label| label.0).chain([diagnostic.span])
    });
    let end = spans.map(|span| span.end as usize).max().unwrap_or(0);
    &text[..text.ceil_char_boundary(end + MAX_LINE_BYTES + 1)]
}

struct DiagnosticRenderer<'a> {
    name: String,
    raw_name: String,
    text: &'a str,
    buffer: TextBuffer,
    colour: bool,
}

/// One-based `line` and `column`.
#[derive(Clone, Copy, Serialize)]
struct DisplayPosition {
    line: u32,
    column: u32,
}

impl DiagnosticRenderer<'_> {
    fn offset_to_display_position(&self, offset: u32) -> DisplayPosition {
        let position =
            self.buffer.offset_to_position(offset as usize, PositionEncoding::Characters);
        DisplayPosition { line: position.line + 1, column: position.column + 1 }
    }

    fn render_concise(
        &self,
        ReportedDiagnostic { severity, diagnostic }: &ReportedDiagnostic,
    ) -> String {
        let DisplayPosition { line, column } =
            self.offset_to_display_position(diagnostic.span.start);
        let note = diagnostic.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        let severity_colour =
            if *severity == Severity::Error { AnsiColor::BrightRed } else { AnsiColor::Yellow };
        let style = if self.colour { severity_colour.on_default().bold() } else { Style::new() };
        format!(
            "{}:{line}:{column}: {style}{}[{}]{style:#}: {}{note}\n",
            self.name,
            severity.as_str(),
            diagnostic.code,
            diagnostic.message
        )
    }

    fn render_json(
        &self,
        ReportedDiagnostic { severity, diagnostic }: &ReportedDiagnostic,
    ) -> String {
        #[derive(Serialize)]
        struct JsonLabel<'a> {
            message: &'a str,
            start: DisplayPosition,
            end: DisplayPosition,
        }
        #[derive(Serialize)]
        struct JsonDiagnostic<'a> {
            path: &'a str,
            code: &'a str,
            severity: &'a str,
            #[serde(flatten)]
            main: JsonLabel<'a>,
            related: Vec<JsonLabel<'a>>,
            note: Option<&'a str>,
            help: Option<&'a str>,
        }
        let label = |span: Span, message| JsonLabel {
            message,
            start: self.offset_to_display_position(span.start),
            end: self.offset_to_display_position(span.end),
        };
        to_json_line(&JsonDiagnostic {
            path: &self.raw_name,
            code: diagnostic.code.name(),
            severity: severity.as_str(),
            main: label(diagnostic.span, &diagnostic.message),
            related: diagnostic
                .labels
                .iter()
                .map(|(span, message)| label(*span, message))
                .collect(),
            note: diagnostic.note.as_deref(),
            help: diagnostic.help.as_deref(),
        })
    }

    fn render_github(
        &self,
        ReportedDiagnostic { severity, diagnostic }: &ReportedDiagnostic,
    ) -> String {
        let escape_data = |text: &str| {
            replace_control_characters(
                &text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"),
            )
        };
        // GitHub matches annotations to files by paths with forward slashes.
        let path = escape_data(&self.raw_name.replace(std::path::MAIN_SEPARATOR, "/"))
            .replace(':', "%3A")
            .replace(',', "%2C");
        let start = self.offset_to_display_position(diagnostic.span.start);
        let end = self.offset_to_display_position(diagnostic.span.end);
        // GitHub takes columns only within one line.
        let columns = if start.line == end.line {
            format!(",col={},endColumn={}", start.column, end.column)
        } else {
            String::new()
        };
        // Past ten annotations in a step, GitHub only logs the message.
        let first =
            format!("{}:{}:{}: {}", self.raw_name, start.line, start.column, diagnostic.message);
        let lines = std::iter::once(first).chain(diagnostic.format_note_and_help());
        let message = escape_data(&lines.collect::<Vec<_>>().join("\n"));
        format!(
            "::{} file={path},line={},endLine={}{columns},title={}::{message}\n",
            severity.as_str(),
            start.line,
            end.line,
            diagnostic.code
        )
    }

    fn render_with_source_excerpts(
        &self,
        ReportedDiagnostic { severity, diagnostic }: &ReportedDiagnostic,
    ) -> String {
        let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut elements = self.build_excerpts(diagnostic);
        elements.extend(diagnostic.note.as_ref().map(|note| Level::NOTE.message(note).into()));
        let fixes = diagnostic
            .fixes
            .iter()
            .take(2)
            .map(|fix| fix.title[..1].to_lowercase() + &fix.title[1..])
            .collect::<Vec<_>>();
        let suggestion =
            (!fixes.is_empty() && diagnostic.help.is_none()).then(|| fixes.join(", or "));
        elements.extend(
            diagnostic.help.clone().or(suggestion).map(|help| Level::HELP.message(help).into()),
        );
        let group =
            level.primary_title(&diagnostic.message).id(diagnostic.code.name()).elements(elements);
        let renderer = if self.colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group]) + "\n\n"
    }

    /// The lines around the diagnostic and its labels; those with the diagnostic come first.
    fn build_excerpts<'a>(&'a self, diagnostic: &'a Diagnostic) -> Vec<Element<'a>> {
        let line_of = |span: Span| self.buffer.offset_to_line(span.start as usize);
        let main_line = line_of(diagnostic.span);
        let is_short = |line: u32| self.buffer.get_line_range(line).len() <= MAX_LINE_BYTES;
        if !is_short(main_line) || self.text.is_empty() {
            let DisplayPosition { line, column } =
                self.offset_to_display_position(diagnostic.span.start);
            return vec![
                Origin::path(&self.name).line(line as usize).char_column(column as usize).into(),
            ];
        }
        let mut labels_by_line = BTreeMap::from([(main_line, Vec::new())]);
        for (span, message) in merge_adjacent_diagnostic_labels(diagnostic) {
            labels_by_line.entry(line_of(span)).or_default().push((span, message));
        }
        let lines: Vec<u32> =
            labels_by_line.keys().copied().filter(|&line| is_short(line)).collect();
        let is_near = |&above: &u32, &below: &u32| {
            below - above <= MAX_LINE_GAP && (above + 1..below).all(is_short)
        };
        let mut runs: Vec<_> =
            lines.chunk_by(is_near).map(|run| run[0]..=run[run.len() - 1]).collect();
        runs.sort_by_key(|run| !run.contains(&main_line));

        let build_excerpt = |run: std::ops::RangeInclusive<u32>| {
            let mut source = String::new();
            let mut annotations = Vec::new();
            for line in run.clone() {
                let bytes = self.buffer.get_line_range(line);
                let original = self.text[bytes.clone()].trim_end_matches(['\n', '\r']);
                // `replace_control_characters` keeps the number of characters, but not that of bytes.
                let sanitized = replace_control_characters(original);
                let offset = |file_offset: u32| {
                    let characters = original
                        [..(file_offset as usize - bytes.start).min(original.len())]
                        .chars()
                        .count();
                    source.len()
                        + sanitized
                            .char_indices()
                            .nth(characters)
                            .map_or(sanitized.len(), |(offset, _)| offset)
                };
                if line == main_line {
                    annotations.push(
                        AnnotationKind::Primary
                            .span(offset(diagnostic.span.start)..offset(diagnostic.span.end)),
                    );
                }
                for &(span, message) in labels_by_line.get(&line).into_iter().flatten() {
                    annotations.push(
                        AnnotationKind::Context
                            .span(offset(span.start)..offset(span.end))
                            .label(message),
                    );
                }
                source = source + &sanitized + "\n";
            }
            Snippet::source(source)
                .path(&self.name)
                .line_start(*run.start() as usize + 1)
                .fold(false)
                .annotations(annotations)
                .into()
        };
        runs.into_iter().map(build_excerpt).collect()
    }
}

/// Returns the labels, with adjacent ones merged and each message only on its last span.
fn merge_adjacent_diagnostic_labels(diagnostic: &Diagnostic) -> Vec<(Span, Option<&str>)> {
    let mut labels: Vec<&(Span, String)> = diagnostic.labels.iter().collect();
    labels.sort_by_key(|(span, _)| *span);
    let runs = labels.chunk_by(|left, other| left.1 == other.1 && left.0.end == other.0.start);
    let merged = runs.map(|run| {
        let (last, message) = run[run.len() - 1];
        let is_last = labels.iter().all(|other| other.1 != *message || other.0 <= *last);
        (run[0].0.extend_to(*last), is_last.then_some(message.as_str()))
    });
    merged.collect()
}
