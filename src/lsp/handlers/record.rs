//! `snake.recordAnswers`, which saves the proven answers of an open test. It runs in the pool.

use std::path::Path;

use serde_json::Value;
use tower_lsp::lsp_types::MessageType;

use crate::diagnostic::{Edit, replace_control_characters};
use crate::lsp::convert::DocumentView;
use crate::lsp::snapshot::{AnswerDocument, Snapshot};
use crate::workspace::{
    ComputedAnswers, LoadedFile, PairingCache, PlanRequest, get_file_name, load_file,
};

/// The message and the edits that the command sends to the editor.
pub struct RecordResult {
    pub message_type: MessageType,
    pub message: String,
    /// The workspace edits for answer files with unsaved changes.
    pub edits: Vec<Value>,
}

/// An answer file among `open_answers` that has unsaved changes is corrected in the editor, and any
/// other on disk.
pub fn save_answers_to_answer_files(
    test: &Snapshot,
    open_answers: &[AnswerDocument],
    replace: bool,
) -> RecordResult {
    let mut edits = Vec::new();
    let result = match &test.path {
        Some(path) => write_or_edit_answer_files(test, path, open_answers, replace, &mut edits),
        None => Err("this file is not on disk".to_owned()),
    };
    let (message_type, message) = match result {
        Ok(names) if edits.is_empty() => (MessageType::INFO, format!("Recorded in {names}.")),
        Ok(names) => {
            (MessageType::INFO, format!("Recorded in {names}, which has unsaved changes."))
        }
        Err(cause) => (MessageType::ERROR, format!("Nothing was recorded: {cause}.")),
    };
    RecordResult { message_type, message: replace_control_characters(&message), edits }
}

/// Returns the names of the answer files.
fn write_or_edit_answer_files(
    test: &Snapshot,
    path: &Path,
    open_answers: &[AnswerDocument],
    replace: bool,
    edits: &mut Vec<Value>,
) -> Result<String, String> {
    let document = &test.document;
    let text = document.buffer().to_text();
    // An answer must belong to the test as a judge will read it.
    let saved =
        load_file(path).ok().filter(|file| has_same_lines(file, &text)).ok_or_else(|| {
            format!(
                "save {} first, so that the answer matches the test on disk",
                get_file_name(path)
            )
        })?;
    let newline = document.buffer().detect_line_ending();
    let mut answers = ComputedAnswers::default();
    for (start, entry) in document.iter_sections_in_span(document.full_span()) {
        answers.append_answers(ComputedAnswers::from_section(
            &text,
            newline,
            entry.to_located_section(start),
            entry.outcome(),
        ));
    }
    let pairing = PairingCache::default().get_for_file(path);
    if let Some(failure) = pairing.find_answer_lookup_error(path) {
        return Err(failure);
    }

    let find_unsaved = |answer_path: &Path| {
        let open = open_answers.iter().find(|open| open.path == answer_path)?;
        let is_saved =
            load_file(answer_path).is_ok_and(|file| has_same_lines(&file, &open.buffer.to_text()));
        (!is_saved).then_some(open)
    };
    let load_answer = |answer_path: &Path| match find_unsaved(answer_path) {
        Some(open) => Ok(LoadedFile::from(open.buffer.to_text().into_bytes())),
        None => load_file(answer_path),
    };
    let request = PlanRequest { options: document.options(), replace, load_answer: &load_answer };
    let mut plan =
        answers.without_expect_comment_edits().plan_writes(path, &saved, &pairing, request)?;
    let names: Vec<String> = plan
        .targets
        .iter()
        .map(|target| pairing.format_answer_display_path(&target.path))
        .collect();

    for target in &mut plan.targets {
        let Some(open) = find_unsaved(&target.path) else { continue };
        let Some(bytes) = target.new_content.take() else { continue };
        if !test.support.applies_edits {
            return Err(format!("save {} first", pairing.format_answer_display_path(&target.path)));
        }
        let view = DocumentView { uri: &open.uri, buffer: &open.buffer, support: test.support };
        let edit = Edit::from_diff(&open.buffer.to_text(), &String::from_utf8_lossy(&bytes));
        edits.push(view.build_workspace_edit(Some(open.version), Vec::from_iter(edit)));
    }
    let mut first_failure = None;
    plan.write_targets(|target, result| {
        if let Err(error) = result {
            first_failure.get_or_insert(format!(
                "cannot write {}: {error}",
                pairing.format_answer_display_path(target)
            ));
        }
    });
    first_failure.map_or_else(|| Ok(names.join(" and ")), Err)
}

/// An editor may normalise line ends.
fn has_same_lines(file: &LoadedFile, text: &str) -> bool {
    file.decode_text().text.lines().eq(text.lines())
}
