//! Schedules each request: on the event loop, in the pool, or after a search.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{MessageType, Position};

use super::files::OpenFiles;
use super::params::find_document_uri;
use super::session::{JobResult, Session};
use crate::analysis::FileKind;
use crate::analysis::document::DocumentSection;
use crate::lsp::capabilities::{APPLY_EDIT, RECORD_ANSWERS, SHOW_SOLUTION};
use crate::lsp::convert::{Json, to_json};
use crate::lsp::disk::{DiskReader, is_included_by_test_discovery};
use crate::lsp::event::PendingRequest;
use crate::lsp::handlers::actions::list_answer_file_quick_fixes;
use crate::lsp::handlers::{self, Handler, RequestContext, Schedule, commands, document, record};
use crate::lsp::pool::TaskQueue;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::uri::Uri;
use crate::workspace::{get_file_name, has_any_answer_file_extension};

pub fn dispatch_request(request: PendingRequest, session: &mut Session, files: &mut OpenFiles) {
    match &request.method[..] {
        "workspace/executeCommand" => execute_command(request, session, files),
        "snake/isPuzzleFile" | "snake/isAnswerFile" => {
            handle_file_type_request(request, session, files)
        }
        "textDocument/codeAction"
            if let Some(uri) = find_document_uri(&request.params)
                && let Some((answer_document, test)) =
                    files.find_answer_document_and_test(&uri) =>
        {
            session.pool.submit_job(TaskQueue::Text, move || {
                let fixes = list_answer_file_quick_fixes(&test, &answer_document, &request.params);
                request.send_response(Ok(to_json(&fixes)));
                None
            })
        }

        method => match handlers::find_lsp_request_handler(method) {
            Some(handler) => schedule_document_request(request, handler, session, files),
            None => request.send_response(Err(Error::method_not_found())),
        },
    }
}

fn schedule_document_request(
    request: PendingRequest,
    handler: Handler,
    session: &mut Session,
    files: &mut OpenFiles,
) {
    let Some(uri) = find_document_uri(&request.params) else {
        return request.send_response(Err(Error::invalid_params("it names no document")));
    };
    let Some((snapshot, file)) =
        files.puzzles.get_mut(&uri).and_then(|file| Some((file.snapshot.clone()?, file)))
    else {
        let result = match &request.method[..] {
            "codeLens/resolve" => {
                to_json(&document::resolve_lens_for_closed_document(uri, &request.params))
            }
            _ => to_json(&()),
        };
        return request.send_response(Ok(result));
    };
    let snapshot = Snapshot { shows_hints: session.are_inlay_hints_enabled(), ..snapshot };
    match (handler.schedule)(&snapshot, &request.params) {
        Schedule::Inline => run_handler_and_respond(request, &handler, &snapshot),
        Schedule::Deferred => file.deferred_hint_requests.push(request),
        Schedule::Pool(queue) => {
            if queue == TaskQueue::Interactive
                && let Some(entry) = find_puzzle_at_request_position(&snapshot, &request.params)
            {
                file.cancel_requests_for_removed_puzzles();
                file.searching_requests.push((Arc::clone(&request.cancelled), entry));
            }
            session.pool.submit_job(queue, move || {
                run_handler_and_respond(request, &handler, &snapshot);
                None
            });
        }
    }
}

/// Returns the puzzle at the position, or at the start of the range, in `params`.
fn find_puzzle_at_request_position(
    snapshot: &Snapshot,
    params: &Value,
) -> Option<Arc<DocumentSection>> {
    let position = params.get("position").unwrap_or(&params["range"]["start"]);
    let target = snapshot.find_puzzle_near_position(Position::deserialize(position).ok()?)?;
    Some(Arc::clone(target.entry))
}

fn run_handler_and_respond(request: PendingRequest, handler: &Handler, file: &Snapshot) {
    let cancelled = &*request.cancelled;
    let is_active = || !cancelled.load(Ordering::Relaxed);
    let result =
        is_active().then(|| (handler.handle)(RequestContext { file, cancelled }, &request.params));
    // A client that cancelled it has had its reply, so this one is for a search whose puzzle has changed.
    let result = result.filter(|_| is_active()).unwrap_or(Err(Error::content_modified()));
    request.send_response(result);
}

fn execute_command(request: PendingRequest, session: &mut Session, files: &OpenFiles) {
    fn parse_arguments<'a, T: Deserialize<'a>>(params: &'a Value) -> Result<T> {
        T::deserialize(&params["arguments"])
            .map_err(|error| Error::invalid_params(error.to_string()))
    }
    let file = find_document_uri(&request.params)
        .and_then(|uri| files.puzzles.get(&uri)?.snapshot.clone());
    let params = &request.params;
    let result: Result<Json> = match (params["command"].as_str(), file) {
        (Some(SHOW_SOLUTION), Some(file)) => {
            parse_arguments(params).map(|(_, position): (Uri, Position)| {
                let (kind, message) = commands::build_code_lens_click_message(&file, position);
                session.outbox.show_message(kind, &message);
            })
        }
        (Some(APPLY_EDIT), Some(file)) => {
            parse_arguments(params).map(|(_, version, edit): (Uri, i32, Value)| {
                if file.version == Some(version) {
                    session.outbox.send_apply_edit_request(edit);
                } else {
                    session
                        .outbox
                        .show_message(MessageType::WARNING, "The text has changed; try again.");
                }
            })
        }
        (Some(RECORD_ANSWERS), Some(file)) => match parse_arguments::<(Uri, bool)>(params) {
            Ok((_, replace)) => {
                let open_answers = files.list_answer_documents();
                return session.pool.submit_job(TaskQueue::Text, move || {
                    let result =
                        record::save_answers_to_answer_files(&file, &open_answers, replace);
                    request.send_response(Ok(to_json(&())));
                    Some(JobResult::AnswersRecorded(result, file.path))
                });
            }
            Err(error) => Err(error),
        },
        _ => Err(Error::invalid_params("unknown command, or its document is not open")),
    }
    .map(|()| to_json(&()));
    request.send_response(result);
}

/// Handles `snake/isPuzzleFile` and `snake/isAnswerFile`, with which an editor selects the files to
/// send to this server.
fn handle_file_type_request(request: PendingRequest, session: &mut Session, files: &OpenFiles) {
    let path = request.params["uri"].as_str().and_then(|uri| Uri::from(uri).to_file_path());
    let open_paths = files.list_open_puzzle_paths();
    session.pool.submit_job(TaskQueue::Text, move || {
        let is_match = |path: PathBuf| {
            let test = DiskReader::new(open_paths.clone()).find_test_for_answer_file(&path);
            if request.method == "snake/isAnswerFile" {
                return test.is_some_and(|test| {
                    open_paths.contains(&test) || is_included_by_test_discovery(&test)
                });
            }
            let is_answer = test.is_some() || has_any_answer_file_extension(get_file_name(&path));
            !is_answer
                && FileKind::from_path(&path) == FileKind::Puzzles
                && is_included_by_test_discovery(&path)
        };
        let result = to_json(&path.is_some_and(is_match));
        request.send_response(Ok(result));
        None
    });
}
