//! Sends the notifications and requests that the server initiates.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::Client;
use tower_lsp::lsp_types::{ApplyWorkspaceEditResponse, MessageType, Registration, request};

use super::capabilities::ClientSupport;
use super::convert::{Json, to_json};

/// The maximum number of unanswered refresh requests. Some clients never respond.
const MAX_PENDING_REFRESHES: usize = 256;

pub struct Notification {
    pub method: &'static str,
    pub params: Json,
}

/// tower-lsp panics if a request is dropped, so each gets a task of its own.
#[derive(Clone)]
pub struct Outbox {
    pub client: Client,
    notifications: UnboundedSender<Notification>,
    /// Each unanswered refresh holds a clone.
    pending_requests: Arc<()>,
}

impl Outbox {
    pub fn new(client: Client, notifications: UnboundedSender<Notification>) -> Self {
        Self { client, notifications, pending_requests: Arc::default() }
    }

    pub fn notify(&self, method: &'static str, params: &impl Serialize) {
        let _editor_has_gone =
            self.notifications.send(Notification { method, params: to_json(params) });
    }

    /// Some editors turn `[text](target)` in a message into a link, and a file's name may hold one.
    pub fn show_message(&self, kind: MessageType, message: &str) {
        self.notify(
            "window/showMessage",
            &json!({ "type": kind, "message": message.replace("](", "] (") }),
        );
    }

    /// Asks the editor to fetch lenses and hints again, and tells a board preview to.
    pub fn request_lens_and_hint_refresh(&self, support: ClientSupport) {
        if Arc::strong_count(&self.pending_requests) < MAX_PENDING_REFRESHES {
            if support.refreshes_lenses {
                self.spawn_request::<request::CodeLensRefresh>(());
            }
            if support.refreshes_hints {
                self.spawn_request::<request::InlayHintRefreshRequest>(());
            }
        }
        if support.preview {
            self.notify("snake/didSolve", &json!({}));
        }
    }

    /// Asks the editor to fetch semantic tokens again, as they depend on the dialect.
    pub fn request_semantic_tokens_refresh(&self, support: ClientSupport) {
        if support.refreshes_tokens
            && Arc::strong_count(&self.pending_requests) < MAX_PENDING_REFRESHES
        {
            self.spawn_request::<request::SemanticTokensRefresh>(());
        }
    }

    pub fn send_apply_edit_request(&self, edit: Value) {
        enum ApplyEdit {}
        impl request::Request for ApplyEdit {
            type Params = Value;
            type Result = Option<ApplyWorkspaceEditResponse>;
            const METHOD: &'static str = "workspace/applyEdit";
        }
        self.spawn_request::<ApplyEdit>(json!({ "edit": edit }));
    }

    /// Asks the editor to report changes on disk. It may see those that the server's watcher cannot.
    pub fn register_file_watcher(&self) {
        // Settings can include a file of any name, and a moved directory has no extension.
        let registration = Registration {
            id: "snake/watch".to_owned(),
            method: "workspace/didChangeWatchedFiles".to_owned(),
            register_options: Some(json!({ "watchers": [{ "globPattern": "**/*" }] })),
        };
        let client = self.client.clone();
        tokio::spawn(async move { client.register_capability(vec![registration]).await });
    }

    fn spawn_request<R: request::Request<Params: Send> + 'static>(&self, params: R::Params) {
        let client = self.client.clone();
        let pending_request = Arc::clone(&self.pending_requests);
        tokio::spawn(async move {
            let _response = client.send_request::<R>(params).await;
            drop(pending_request);
        });
    }
}
