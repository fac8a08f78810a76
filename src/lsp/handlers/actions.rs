//! Quick fixes and design actions.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{CodeActionTriggerKind, Range};

use super::dispatch::{RequestContext, Schedule, find_puzzle_at_lsp_position};
use crate::analysis::document::TextBuffer;
use crate::analysis::{FileKind, FileReport, ReportedDiagnostic, SourceFile, rewrite};
use crate::diagnostic::{Code, Edit, Span, replace_control_characters};
use crate::ide::slow_actions::list_expensive_puzzle_edit_actions;
use crate::ide::{actions, fixes};
use crate::lsp::capabilities::{
    APPLY_EDIT, FIX_ALL, QUICK_FIX, RECORD_ANSWERS, REWRITE, USE_LINE_FEEDS,
};
use crate::lsp::convert::{DocumentView, Json, to_json, to_json_array};
use crate::lsp::pool::TaskQueue;
use crate::lsp::snapshot::{AnswerDocument, Snapshot, TargetPuzzle};
use crate::syntax::layout::LayoutViolation;
use crate::workspace::build_default_answer_name;

/// The maximum number of diagnostics whose fixes one response lists.
const MAX_FIXED_DIAGNOSTICS: usize = 20;

#[derive(Deserialize)]
pub struct CodeActionParams {
    range: Range,
    #[serde(default)]
    context: CodeActionContext,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CodeActionContext {
    only: Option<Vec<String>>,
    trigger_kind: Option<CodeActionTriggerKind>,
}

impl CodeActionContext {
    fn allows_kind(&self, kind: &str) -> bool {
        let matches_kind = |prefix: &String| {
            prefix.is_empty() || format!("{kind}.").starts_with(&format!("{prefix}."))
        };
        self.only.as_ref().is_none_or(|only| only.iter().any(matches_kind))
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct LspCodeAction {
    title: String,
    kind: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnostics: Vec<Json>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_preferred: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<Value>,
}

impl LspCodeAction {
    /// `edits` use offsets in the file. The action is a quick fix unless `for_diagnostics` is
    /// empty.
    fn new(
        title: &str,
        view: DocumentView,
        version: Option<i32>,
        edits: Vec<Edit>,
        for_diagnostics: &[&ReportedDiagnostic],
    ) -> Self {
        let edit = (!edits.is_empty()).then(|| view.build_workspace_edit(version, edits));
        Self {
            title: title.to_owned(),
            kind: if for_diagnostics.is_empty() { REWRITE } else { QUICK_FIX },
            diagnostics: for_diagnostics
                .iter()
                .map(|reported| to_json(&view.convert_diagnostic(reported)))
                .collect(),
            edit,
            ..Self::default()
        }
    }
}

/// The quick fixes in an answer file of `test`.
pub fn list_answer_file_quick_fixes(
    test: &Snapshot,
    answer_document: &AnswerDocument,
    params: &Value,
) -> Option<Json> {
    let CodeActionParams { range, context: filter } = CodeActionParams::deserialize(params).ok()?;
    let report = test.get_or_build_report();
    let files = test.recorded.files.iter();
    let (file, answer_report) = files
        .zip(&report.answer_file_reports)
        .find(|(file, _)| file.path == answer_document.path)?;
    let buffer = &TextBuffer::new(file.text.as_ref().ok()?);
    let view = DocumentView { uri: &answer_document.uri, buffer, support: test.support };
    let span = view.range_to_span(range);
    let in_range = answer_report
        .diagnostics
        .iter()
        .filter(|reported| reported.diagnostic.span.overlaps_or_touches(span));
    let fixes = in_range.take(MAX_FIXED_DIAGNOSTICS).filter_map(|reported| {
        let fix = reported.diagnostic.fixes.first()?;
        Some(LspCodeAction::new(
            &fix.title,
            view,
            Some(answer_document.version),
            fix.edits.clone(),
            &[reported],
        ))
    });
    (filter.allows_kind(QUICK_FIX) && test.support.action_literals).then(|| to_json_array(fixes))
}

pub fn choose_code_action_execution_mode(file: &Snapshot, params: &Value) -> Schedule {
    let is_small = find_puzzle_at_lsp_position(file, &params["range"]["start"])
        .is_none_or(|target| target.entry.is_cheap_to_query());
    Schedule::Pool(if is_small { TaskQueue::Text } else { TaskQueue::Interactive })
}

pub fn list_code_actions(
    context: RequestContext,
    CodeActionParams { range, context: filter }: CodeActionParams,
) -> Json {
    let file = context.file;
    let report = file.get_or_build_report();
    let view = file.as_view();
    let mut builder = CodeActionBuilder {
        file,
        view,
        report: &report,
        span: view.range_to_span(range),
        items: Vec::new(),
    };
    if filter.allows_kind(QUICK_FIX) {
        builder.add_quick_fixes();
        builder.add_layout_fix();
    }
    if let Some(target) = file
        .find_puzzle_near_position(range.start)
        .filter(|_| filter.allows_kind(QUICK_FIX) || filter.allows_kind(REWRITE))
    {
        builder.add_record_answer_file_action(&target);
        builder.add_puzzle_edit_actions(&context, &target);
        // Editors ask for actions at every move of the cursor, and these take a long search.
        let is_invoked = filter.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
        let is_on_header = target
            .entry
            .section
            .get_header_span()
            .overlaps_or_touches(Span::empty_at(target.offset));
        if filter.allows_kind(REWRITE) && (is_invoked || is_on_header) {
            let search_actions = list_expensive_puzzle_edit_actions(
                target.entry,
                context.get_search_budget(target.entry),
            );
            builder.convert_and_add_puzzle_actions(&target, search_actions);
        }
    }
    // Unless `only` requests it, it is offered only with a safe fix in the range, as it reads the
    // whole file.
    if filter.allows_kind(FIX_ALL)
        && (filter.only.is_some() || builder.items.iter().any(|item| item.is_preferred))
    {
        builder.add_fix_all("Fix all look-alike tiles and layout", FIX_ALL, &[]);
    }
    let items = builder.items.into_iter().filter(|item| filter.allows_kind(item.kind));
    if file.support.action_literals {
        return to_json_array(items);
    }
    let to_command = |LspCodeAction { title, edit, command, .. }| match edit
        .filter(|_| file.support.applies_edits)
    {
        Some(edit) => Some(
            json!({ "title": title, "command": APPLY_EDIT, "arguments": [file.uri, file.version, edit] }),
        ),
        None => command,
    };
    to_json_array(items.filter_map(to_command))
}

struct CodeActionBuilder<'a> {
    file: &'a Snapshot,
    view: DocumentView<'a>,
    report: &'a FileReport,
    span: Span,
    items: Vec<LspCodeAction>,
}

impl<'a> CodeActionBuilder<'a> {
    fn find_diagnostics_in_range(&self) -> Vec<&'a ReportedDiagnostic> {
        let in_range = self
            .report
            .diagnostics
            .iter()
            .filter(|reported| reported.diagnostic.span.overlaps_or_touches(self.span));
        in_range.take(MAX_FIXED_DIAGNOSTICS).collect()
    }

    /// The diagnostics on the target's header that have one of `codes`.
    fn find_header_diagnostics(
        &self,
        target: &TargetPuzzle,
        codes: &[Code],
    ) -> Vec<&'a ReportedDiagnostic> {
        let header = target.entry.to_located_section(target.start).header_span();
        let is_match = |reported: &&ReportedDiagnostic| {
            reported.diagnostic.span == header && codes.contains(&reported.diagnostic.code)
        };
        self.report.diagnostics.iter().filter(is_match).collect()
    }

    fn add_action(
        &mut self,
        title: &str,
        edits: Vec<Edit>,
        for_diagnostics: &[&ReportedDiagnostic],
    ) -> &mut LspCodeAction {
        self.items.push_mut(LspCodeAction::new(
            title,
            self.view,
            self.file.version,
            edits,
            for_diagnostics,
        ))
    }

    fn add_quick_fixes(&mut self) {
        let document = &self.file.document;
        let span = self.span;
        let mut errors = Vec::new();
        for (start, entry) in document
            .iter_sections_in_span(span)
            .filter(|(_, entry)| !entry.section.errors.is_empty())
            .take(MAX_FIXED_DIAGNOSTICS)
        {
            let entry_span =
                Span::new((span.start as usize).saturating_sub(start), span.end as usize - start);
            errors.extend(
                fixes::diagnose_errors_in_lines(entry, entry_span).into_iter().filter_map(
                    |error| {
                        Some(ReportedDiagnostic {
                            severity: document.options().resolve_severity(error.code)?,
                            diagnostic: error.shift_spans_by(start),
                        })
                    },
                ),
            );
        }
        for reported in errors.iter().chain(self.find_diagnostics_in_range()) {
            for fix in &reported.diagnostic.fixes {
                self.add_action(
                    &fix.title,
                    document.add_markdown_margins_to_edits(fix.edits.clone()),
                    &[reported],
                )
                .is_preferred = fix.safe;
            }
        }
    }

    fn add_layout_fix(&mut self) {
        let can_fix = |reported: &&ReportedDiagnostic| {
            let needs_line_feeds =
                reported.diagnostic.message == LayoutViolation::CarriageReturn.get_message();
            reported.diagnostic.code == Code::Layout
                && reported.diagnostic.help.is_some()
                && (self.file.support.line_ends || !needs_line_feeds)
        };
        let layout: Vec<&ReportedDiagnostic> =
            self.find_diagnostics_in_range().into_iter().filter(can_fix).collect();
        if !layout.is_empty() {
            self.add_fix_all("Give the file the contest's layout", QUICK_FIX, &layout);
        }
    }

    fn add_fix_all(
        &mut self,
        title: &str,
        kind: &'static str,
        for_diagnostics: &[&ReportedDiagnostic],
    ) {
        let Snapshot { uri, document, support, .. } = self.file;
        let text = self.view.buffer.to_text();
        if self.report.puzzle_count == 0 {
            return;
        }
        // An editor keeps the line ends of a document whatever an edit says, so they take a command.
        let fixed = rewrite::apply_safe_fixes(
            &SourceFile::new(&text, document.kind()),
            document.options(),
            false,
        );
        let is_exact = document.options().requires_exact_contest_layout()
            && document.kind() == FileKind::Puzzles;
        let needs_line_feeds = is_exact && support.line_ends && text.contains('\r');
        let edits = Vec::from_iter(Edit::from_diff(&text, &fixed));
        if !edits.is_empty() || needs_line_feeds {
            let action = self.add_action(title, edits, for_diagnostics);
            action.kind = kind;
            action.command = needs_line_feeds
                .then(|| json!({ "title": title, "command": USE_LINE_FEEDS, "arguments": [uri] }));
        }
    }

    fn add_puzzle_edit_actions(&mut self, context: &RequestContext, target: &TargetPuzzle) {
        let TargetPuzzle { entry, start, offset, .. } = *target;
        let document = &self.file.document;
        let mut design_actions =
            actions::list_wall_and_apple_actions(entry, offset, context.get_search_budget(entry));
        // A judge's input must not contain comments.
        let recorded = &self.file.recorded;
        if !document.options().strict && recorded.files.is_empty() && recorded.missing.is_none() {
            let starts_line = self.view.offset_to_position(start).character == 0;
            design_actions.extend(actions::build_add_expect_comment_action(
                entry,
                starts_line,
                self.view.buffer.detect_line_ending(),
            ));
        }
        self.convert_and_add_puzzle_actions(target, design_actions);
    }

    fn convert_and_add_puzzle_actions(
        &mut self,
        target: &TargetPuzzle,
        design_actions: impl IntoIterator<Item = actions::PuzzleAction>,
    ) {
        let start = target.start;
        let document = &self.file.document;
        let diagnostics =
            self.find_header_diagnostics(target, &[Code::Unsolvable, Code::MissingApple]);
        for action in design_actions {
            let edits = document.add_markdown_margins_to_edits(
                action.edits.into_iter().map(|edit| edit.shift_by(start)).collect(),
            );
            self.add_action(&action.title, edits, if action.is_fix { &diagnostics } else { &[] });
        }
    }

    /// Offers to start an answer file, or to replace one that is reported as wrong.
    fn add_record_answer_file_action(&mut self, target: &TargetPuzzle) {
        let Snapshot { uri, path: Some(path), document, recorded, .. } = self.file else { return };
        let diagnostics = self.find_header_diagnostics(
            target,
            &[Code::WrongAnswer, Code::BadAnswer, Code::MissingAnswer],
        );
        let names: Vec<&str> = recorded.files.iter().map(|file| &file.name[..]).collect();
        let title = match &recorded.missing {
            _ if document.kind() == FileKind::Markdown => return,
            Some(name) => format!("Record the answer in {name}"),
            None if names.is_empty() && document.options().strict => {
                format!("Record the answer in {}", build_default_answer_name(path))
            }
            None if names.is_empty() || diagnostics.is_empty() => return,
            None => format!("Correct the answers in {}", names.join(" and ")),
        };
        let mut puzzles = document.iter_puzzles_in_span(document.full_span());
        if puzzles.all(|(_, entry)| {
            entry.outcome().is_some_and(|outcome| outcome.verdict.answer().is_some())
        }) {
            let title = replace_control_characters(&title);
            let command = json!({ "title": title, "command": RECORD_ANSWERS, "arguments": [uri, !names.is_empty()] });
            self.add_action(&title, Vec::new(), &diagnostics).command = Some(command);
        }
    }
}
