//! The client connection and the shared services: the pool, the timers and the watcher.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use crate::analysis::FileReport;
use crate::analysis::document::DocumentSection;
use crate::lsp::capabilities::ClientSupport;
use crate::lsp::diagnostics::{DiagnosticPublication, DiagnosticSource, DiagnosticStore};
use crate::lsp::disk::{DiskContext, DocumentRole};
use crate::lsp::event::{Event, Timer};
use crate::lsp::file::OpenAnswer;
use crate::lsp::handlers::record::RecordResult;
use crate::lsp::outbox::Outbox;
use crate::lsp::pool::{JobCompletion, Pool, TaskQueue};
use crate::lsp::progress::ProgressReporter;
use crate::lsp::scan::{ScanUpdate, Scanner};
use crate::lsp::snapshot::Snapshot;
use crate::lsp::uri::Uri;
use crate::lsp::watch::Watcher;

/// The result of a job in the pool.
pub enum JobResult {
    /// For the open file with this URI and id.
    File(Uri, u64, Box<FileResult>),
    Searched(Uri),
    ScanUpdate(ScanUpdate),
    Scanned(Box<Scanner>),
    Refreshed(Vec<RefreshedFile>),
    /// Answers were recorded for the test at this path.
    AnswersRecorded(RecordResult, Option<PathBuf>),
}

#[expect(clippy::large_enum_variant, reason = "`JobResult::File` boxes the whole value")]
pub enum FileResult {
    /// The entries need a longer search. The context is present if it was read for this parse.
    Parsed(Snapshot, Vec<Arc<DocumentSection>>, Option<DiskContext>),
    IsAnswer(OpenAnswer),
    IsSettings,
    /// It is a test that is not open, and cannot be read from disk.
    IsUnreadable,
    Checked(OpenFileCheckResult),
}

pub struct OpenFileCheckResult {
    pub report: Arc<FileReport>,
    pub publication: DiagnosticPublication,
    /// The diagnostics for each answer file that has any.
    pub answer_publications: Vec<(PathBuf, DiagnosticPublication)>,
}

pub struct RefreshedFile {
    pub uri: Uri,
    pub role: DocumentRole,
    /// The text of a test that is not open, unless it cannot be read.
    pub disk_text: Option<String>,
}

pub struct Session {
    pub support: ClientSupport,
    pub outbox: Outbox,
    pub pool: Pool<JobResult>,
    pub watcher: Watcher,
    /// The channel for intermediate results of running jobs.
    pub reports: UnboundedSender<JobResult>,
    /// The user's `inlayHints` setting, or `None` for automatic.
    hints_setting: Option<bool>,
    diagnostics: DiagnosticStore,
    search_progress: Option<ProgressReporter>,
    timers: HashSet<Timer>,
    events: UnboundedSender<Event>,
}

impl Session {
    pub fn new(
        outbox: Outbox,
        events: UnboundedSender<Event>,
        completions: UnboundedSender<JobCompletion<JobResult>>,
        reports: UnboundedSender<JobResult>,
    ) -> Self {
        Self {
            support: ClientSupport::default(),
            outbox,
            pool: Pool::new(completions),
            watcher: Watcher::new(events.clone()),
            reports,
            hints_setting: None,
            diagnostics: DiagnosticStore::default(),
            search_progress: None,
            timers: HashSet::new(),
            events,
        }
    }

    /// Applies the editor's `settings`, with or without their `snake` section. Unknown keys are
    /// ignored.
    pub fn apply_settings(&mut self, settings: &Value) {
        match settings.get("snake").unwrap_or(settings).get("inlayHints") {
            Some(Value::Bool(is_enabled)) => self.hints_setting = Some(*is_enabled),
            Some(Value::String(choice)) => {
                self.hints_setting = matches!(&choice[..], "on" | "off").then(|| choice == "on")
            }
            _ => {}
        }
    }

    pub fn are_inlay_hints_enabled(&self) -> bool {
        self.hints_setting.unwrap_or(!self.support.lenses)
    }

    /// Runs `job` in the pool for the open file with this `uri` and `id`.
    pub fn run_file_job(
        &mut self,
        uri: &Uri,
        id: u64,
        job: impl FnOnce() -> FileResult + Send + 'static,
    ) {
        let uri = uri.clone();
        self.pool.submit_job(TaskQueue::Text, move || Some(JobResult::File(uri, id, job().into())));
    }

    pub fn publish_diagnostics(
        &mut self,
        source: &DiagnosticSource,
        publications: Vec<DiagnosticPublication>,
    ) {
        self.diagnostics.publish_diagnostics(&self.outbox, source, publications);
    }

    pub fn start_progress(&self, title: &'static str) -> Option<ProgressReporter> {
        self.support
            .progress
            .then(|| ProgressReporter::start_reporting(self.outbox.client.clone(), title))
    }

    /// Queues the searches for `entries` ahead of older ones, because the user is viewing these.
    pub fn submit_priority_solver_jobs(
        &mut self,
        uri: &Uri,
        budget: u64,
        entries: Vec<Arc<DocumentSection>>,
    ) {
        if !entries.is_empty() && self.search_progress.is_none() {
            self.search_progress = self.start_progress("Solving");
        }
        for entry in entries.into_iter().rev() {
            let uri = uri.clone();
            self.pool.submit_priority_job(TaskQueue::Search, move || {
                entry.solve(budget).then_some(JobResult::Searched(uri))
            });
        }
    }

    pub fn handle_job_end(&mut self, queue: TaskQueue) {
        self.pool.release_thread(queue);
        match (queue, self.pool.count_jobs(queue), &self.search_progress) {
            (TaskQueue::Search, 0, _) => self.search_progress = None,
            (TaskQueue::Search, remaining_count, Some(progress)) => {
                progress.complete_step(remaining_count)
            }
            _ => {}
        }
    }

    /// Sets `timer`, unless it is set already.
    pub fn set_timer(&mut self, timer: Timer) {
        if self.timers.insert(timer) {
            let events = self.events.clone();
            tokio::spawn(async move {
                tokio::time::sleep(timer.get_delay()).await;
                let _server_has_ended = events.send(Event::Timer(timer));
            });
        }
    }

    pub fn clear_timer(&mut self, timer: Timer) {
        self.timers.remove(&timer);
    }
}
