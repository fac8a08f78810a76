//! The sole owner of the server's state. It handles each event to completion, and never blocks.
//!
//! `session` has the client and the pool, `files` the open documents, and `workspace` the files that
//! are not open. Each uses only those named before it, and this module routes events to them.

mod files;
mod jobs;
mod params;
mod requests;
mod session;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll};

use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::capabilities::ClientSupport;
use super::event::{Event, Timer};
use super::outbox::Outbox;
use super::pool::{JobCompletion, TaskQueue};
use files::OpenFiles;
use params::{DidChangeParams, DidOpenParams, DocumentParams, FileEventParams, FolderChangeParams};
use session::{JobResult, Session};
use workspace::Workspace;

pub struct EventLoop {
    events: UnboundedReceiver<Event>,
    completions: UnboundedReceiver<JobCompletion<JobResult>>,
    /// Intermediate results of running jobs.
    reports: UnboundedReceiver<JobResult>,
    session: Session,
    files: OpenFiles,
    workspace: Workspace,
}

impl EventLoop {
    pub fn new(
        outbox: Outbox,
        sender: UnboundedSender<Event>,
        events: UnboundedReceiver<Event>,
    ) -> Self {
        let (completion_sender, completions) = mpsc::unbounded_channel();
        let (report_sender, reports) = mpsc::unbounded_channel();
        let session = Session::new(outbox, sender, completion_sender, report_sender);
        Self {
            events,
            completions,
            reports,
            session,
            files: OpenFiles::default(),
            workspace: Workspace::default(),
        }
    }

    /// Handles one event, and returns whether there was any. Events from the editor have priority.
    pub fn handle_next_event(&mut self, context: &mut Context) -> bool {
        let step = AssertUnwindSafe(|| {
            if let Some(event) = self.files.pop_resumed_event() {
                self.handle_event(event);
            } else if let Poll::Ready(Some(event)) = self.events.poll_recv(context) {
                self.handle_event(event);
            } else if let Poll::Ready(Some(job_result)) = self.reports.poll_recv(context) {
                self.apply_job_result(job_result);
            } else if let Poll::Ready(Some(JobCompletion { queue, result })) =
                self.completions.poll_recv(context)
            {
                self.session.handle_job_end(queue);
                if let Some(result) = result {
                    self.apply_job_result(result);
                }
                if queue == TaskQueue::Scan {
                    self.workspace.handle_scan_end(&mut self.session);
                }
            } else {
                return false;
            }
            true
        });
        // The panic hook has printed any panic, and the server keeps running.
        catch_unwind(step).unwrap_or(true)
    }

    fn handle_event(&mut self, event: Event) {
        let Some(event) = self.files.defer_event_if_file_busy(event) else { return };
        let Self { session, files, workspace, .. } = self;
        match event {
            Event::Initialize(params) => {
                session.support = ClientSupport::from_capabilities(&params["capabilities"]);
                session.apply_settings(&params["initializationOptions"]);
                workspace
                    .add_and_remove_root_directories(params::parse_initial_folders(&params), &[]);
            }
            Event::Request(request) => requests::dispatch_request(request, session, files),
            Event::Notification { method, params } => self.handle_notification(&method, params),
            Event::DiskChanged(paths) => workspace.queue_disk_changes(session, paths),
            Event::ChangesLost => {
                files.request_disk_context_refresh(session);
                workspace.request_full_scan(session);
            }
            Event::Timer(timer) => {
                session.clear_timer(timer);
                match timer {
                    Timer::SearchesEnded => files.republish_newly_solved_files(session),
                    Timer::RetryWatches => workspace.request_full_scan(session),
                    Timer::DiskDebounce => {
                        let changed = workspace.scan_pending_disk_changes(session);
                        files.handle_disk_changes(session, &changed)
                    }
                }
            }
            Event::Shutdown => files.cancel_all_searches(),
        }
        self.rescan_and_publish_config_errors();
    }

    fn handle_notification(&mut self, method: &str, params: Value) {
        fn parse_and_handle<T: DeserializeOwned>(params: Value, handle: impl FnOnce(T)) {
            // A notification has no reply, so one with invalid `params` is dropped.
            if let Ok(params) = serde_json::from_value(params) {
                handle(params);
            }
        }
        let Self { session, files, workspace, .. } = self;
        match method {
            "initialized" => {
                if session.support.watches_files {
                    session.outbox.register_file_watcher();
                }
                workspace.request_full_scan(session);
            }
            "textDocument/didOpen" => parse_and_handle(params, |opened: DidOpenParams| {
                files.open_document(session, opened.text_document)
            }),
            "textDocument/didChange" => parse_and_handle(params, |changed: DidChangeParams| {
                files.change_document(session, changed)
            }),
            "textDocument/didClose" => parse_and_handle(params, |closed: DocumentParams| {
                files.close_document(session, &closed.text_document.uri)
            }),
            "textDocument/didSave" => parse_and_handle(params, |saved: DocumentParams| {
                workspace.queue_disk_changes(session, saved.text_document.uri.to_file_path());
            }),
            "workspace/didChangeWatchedFiles" => {
                parse_and_handle(params, |events: FileEventParams| {
                    workspace.queue_disk_changes(
                        session,
                        events.changes.iter().filter_map(|change| change.uri.to_file_path()),
                    );
                })
            }
            "workspace/didChangeWorkspaceFolders" => {
                parse_and_handle(params, |FolderChangeParams { event }| {
                    workspace.add_and_remove_root_directories(
                        params::uris_to_file_paths(&event.added),
                        &params::uris_to_file_paths(&event.removed),
                    );
                    workspace.request_full_scan(session);
                })
            }
            "workspace/didChangeConfiguration" => {
                session.apply_settings(&params["settings"]);
                session.outbox.request_lens_and_hint_refresh(session.support);
            }
            _ => {}
        }
    }

    fn apply_job_result(&mut self, job_result: JobResult) {
        let Self { session, files, workspace, .. } = self;
        match job_result {
            JobResult::File(uri, id, result) => files.apply_job_result(session, &uri, id, *result),
            JobResult::Searched(uri) => files.schedule_verdict_publication(session, uri),
            JobResult::ScanUpdate(update) => workspace.apply_scan_update(session, files, update),
            JobResult::Scanned(scanner) => workspace.store_idle_scanner(scanner),
            JobResult::Refreshed(results) => files.apply_refreshed_disk_contexts(session, results),
            JobResult::AnswersRecorded(result, test_path) => {
                for edit in result.edits {
                    session.outbox.send_apply_edit_request(edit);
                }
                session.outbox.show_message(result.message_type, &result.message);
                workspace.queue_disk_changes(session, test_path);
            }
        }
        self.rescan_and_publish_config_errors();
    }

    /// Rescans the files that the last event released, and publishes any change in the config
    /// errors.
    fn rescan_and_publish_config_errors(&mut self) {
        let released_paths = self.files.take_closed_paths_to_rescan();
        if !released_paths.is_empty() {
            self.workspace.rescan_paths(&mut self.session, released_paths);
        }
        self.workspace.publish_config_errors(&mut self.session, self.files.iter_config_errors());
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::task::Waker;

    use tokio::sync::oneshot;
    use tower_lsp::lsp_types::{InitializeParams, InitializeResult};
    use tower_lsp::{LanguageServer, LspService, jsonrpc};

    use super::*;
    use crate::lsp::event::PendingRequest;

    /// tower-lsp creates a client only together with a server.
    struct StubServer;

    #[tower_lsp::async_trait]
    impl LanguageServer for StubServer {
        async fn initialize(&self, _: InitializeParams) -> jsonrpc::Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn shutdown(&self) -> jsonrpc::Result<()> {
            Ok(())
        }
    }

    fn create_outbox() -> Outbox {
        let mut outbox = None;
        let _service = LspService::new(|client| {
            outbox = Some(Outbox::new(client, mpsc::unbounded_channel().0));
            StubServer
        });
        outbox.unwrap()
    }

    #[test]
    fn a_panic_in_one_step_does_not_end_the_event_loop() {
        let (sender, events) = mpsc::unbounded_channel();
        let mut event_loop = EventLoop::new(create_outbox(), sender.clone(), events);
        // A change on disk starts a timer, which panics because this test has no Tokio runtime.
        let start_timer = AssertUnwindSafe(|| event_loop.session.set_timer(Timer::RetryWatches));
        assert!(catch_unwind(start_timer).is_err(), "starting a timer must panic");
        sender.send(Event::DiskChanged(vec!["a.snake".into()])).unwrap();

        let (reply, mut response) = oneshot::channel();
        let request = PendingRequest {
            method: "$/unknown".to_owned(),
            params: Value::Null,
            reply,
            cancelled: Arc::default(),
        };
        sender.send(Event::Request(request)).unwrap();

        let mut context = Context::from_waker(Waker::noop());
        assert!(event_loop.handle_next_event(&mut context));
        assert!(event_loop.handle_next_event(&mut context));
        assert_eq!(response.try_recv().unwrap().unwrap_err(), jsonrpc::Error::method_not_found());
        assert!(!event_loop.handle_next_event(&mut context));
    }
}
