//! Progress reports for work that lasts longer than `REPORT_INTERVAL`.

use std::time::Duration;

use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

const REPORT_INTERVAL: Duration = Duration::from_millis(200);

/// The report ends when this is dropped.
pub struct ProgressReporter(watch::Sender<(usize, usize)>);

impl ProgressReporter {
    pub fn start_reporting(client: Client, title: &'static str) -> Self {
        let (sender, steps) = watch::channel((0, 1));
        // A separate task, so that a client that never responds blocks nothing.
        tokio::spawn(report_progress(client, title, steps));
        Self(sender)
    }

    pub fn set_counts(&self, done: usize, total: usize) {
        self.0.send_replace((done, total));
    }

    /// Counts one more step as done, with `remaining_count` steps left.
    pub fn complete_step(&self, remaining_count: usize) {
        self.0.send_modify(|(done, total)| {
            (*done, *total) = (*done + 1, *done + 1 + remaining_count)
        });
    }
}

async fn report_progress(
    client: Client,
    title: &str,
    steps: watch::Receiver<(usize, usize)>,
) -> Option<()> {
    tokio::time::sleep(REPORT_INTERVAL).await;
    steps.has_changed().ok()?;
    let token = NumberOrString::String(format!("snake/{}", client.next_request_id()));
    let create_params = WorkDoneProgressCreateParams { token: token.clone() };
    client.send_request::<WorkDoneProgressCreate>(create_params).await.ok()?;
    let send_progress = |value| {
        let params =
            ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(value) };
        client.send_notification::<notification::Progress>(params)
    };
    let begin = WorkDoneProgressBegin {
        title: title.to_owned(),
        percentage: Some(0),
        ..Default::default()
    };
    send_progress(WorkDoneProgress::Begin(begin)).await;
    while steps.has_changed().is_ok() {
        let (done, total) = *steps.borrow();
        let message = Some(format!("{done}/{total}"));
        let percentage = Some((100 * done / total.max(1)) as u32);
        send_progress(WorkDoneProgress::Report(WorkDoneProgressReport {
            message,
            percentage,
            cancellable: None,
        }))
        .await;
        tokio::time::sleep(REPORT_INTERVAL).await;
    }
    send_progress(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
    Some(())
}
