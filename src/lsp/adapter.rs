//! Connects tower-lsp to the event loop.
//!
//! tower-lsp keeps the protocol's life cycle, cancels requests, and makes the server's own. Every
//! other message passes through it unread, inside one custom method, because its typed methods
//! respell URIs, refuse unknown enum values, and build large replies on the protocol's thread.
//!
//! Its own loop is not used either. That waits for standard input to close after `exit`, refuses
//! `shutdown` with `params`, ends on a malformed frame, and lets slow requests starve edits.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use futures::future::{LocalBoxFuture, poll_fn, ready};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{self, Error, Id, Response};
use tower_lsp::lsp_types::{InitializeParams, InitializeResult, ServerInfo};
use tower_lsp::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

use super::capabilities::ClientSupport;
use super::event::{Event, PendingRequest};
use super::event_loop::EventLoop;
use super::frames;
use super::outbox::{Notification, Outbox};

const WRAPPED_REQUEST: &str = "snake/wrappedRequest";
const WRAPPED_NOTIFICATION: &str = "snake/wrappedNotification";

struct Backend {
    events: UnboundedSender<Event>,
    /// Set once tower-lsp has accepted `shutdown`. It refuses one before `initialize`.
    is_shut_down: Arc<AtomicBool>,
}

#[derive(Deserialize)]
struct WrappedMessage {
    method: String,
    params: Value,
}

/// tower-lsp cancels a request by dropping its future.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Backend {
    fn send_event(&self, event: Event) {
        let _server_has_ended = self.events.send(event);
    }

    /// The result is the JSON text of the reply.
    async fn forward_request(
        &self,
        WrappedMessage { method, params }: WrappedMessage,
    ) -> jsonrpc::Result<Box<str>> {
        let (reply, response) = oneshot::channel();
        let guard = CancelOnDrop(Arc::default());
        self.send_event(Event::Request(PendingRequest {
            method,
            params,
            reply,
            cancelled: Arc::clone(&guard.0),
        }));
        // A handler that panics drops its request.
        response.await.unwrap_or_else(|_| Err(Error::internal_error())).map(Into::into)
    }

    async fn forward_notification(&self, WrappedMessage { method, params }: WrappedMessage) {
        self.send_event(Event::Notification { method, params });
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, wrapper: InitializeParams) -> jsonrpc::Result<InitializeResult> {
        let params = wrapper.initialization_options.unwrap_or_default();
        let capabilities =
            ClientSupport::from_capabilities(&params["capabilities"]).build_server_capabilities();
        if let Some(process_id) = params["processId"].as_u64() {
            exit_when_editor_process_exits(process_id as u32);
        }
        self.send_event(Event::Initialize(params));
        let name = env!("CARGO_PKG_NAME").to_owned();
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Ok(InitializeResult {
            capabilities: serde_json::from_value(capabilities)
                .map_err(|_| Error::internal_error())?,
            server_info: Some(ServerInfo { name, version: Some(version) }),
        })
    }

    async fn shutdown(&self) -> jsonrpc::Result<()> {
        self.is_shut_down.store(true, Ordering::Relaxed);
        self.send_event(Event::Shutdown);
        Ok(())
    }
}

/// tower-lsp writes `"params": null` for a method with none, which JSON-RPC does not allow.
fn serialize_request(request: &jsonrpc::Request) -> serde_json::Result<String> {
    let mut message = serde_json::to_value(request)?;
    if let Some(fields) = message.as_object_mut() {
        fields.retain(|key, value| key != "params" || !value.is_null());
    }
    serde_json::to_string(&message)
}

/// Exits soon after the process `process_id` does, if `/proc` lists it. The editor may run in
/// another container, or on a system without `/proc`.
pub fn exit_when_editor_process_exits(process_id: u32) {
    let path = std::path::PathBuf::from(format!("/proc/{process_id}"));
    if path.exists() {
        std::thread::spawn(move || {
            while path.exists() {
                std::thread::sleep(Duration::from_millis(500));
            }
            let _guard = crate::workspace::drain_and_block_writes();
            std::process::exit(1)
        });
    }
}

struct JsonRpcTransport {
    service: LspService<Backend>,
    socket: ClientSocket,
    inbox: UnboundedReceiver<serde_json::Result<Value>>,
    /// Each future yields a response, and whether its result is JSON text.
    pending_responses: FuturesUnordered<LocalBoxFuture<'static, Option<(Response, bool)>>>,
    event_loop: EventLoop,
    notifications: UnboundedReceiver<Notification>,
    output: BufWriter<io::Stdout>,
}

/// Serves until `exit` or the end of the input, and returns whether `shutdown` came first.
pub async fn serve_stdio() -> bool {
    let (message_sender, inbox) = mpsc::unbounded_channel();
    // Input is always drained, so a client that writes without reading cannot deadlock with us.
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while frames::read_message(&mut input)
            .is_some_and(|message| message_sender.send(message).is_ok())
        {}
    });
    let (events, event_receiver) = mpsc::unbounded_channel();
    let (notification_sender, notifications) = mpsc::unbounded_channel();
    let mut outbox = None;
    let is_shut_down = Arc::<AtomicBool>::default();
    let build_backend = |client| {
        outbox = Some(Outbox::new(client, notification_sender));
        Backend { events: events.clone(), is_shut_down: Arc::clone(&is_shut_down) }
    };
    let service =
        LspService::build(build_backend).custom_method(WRAPPED_REQUEST, Backend::forward_request);
    let (service, socket) =
        service.custom_method(WRAPPED_NOTIFICATION, Backend::forward_notification).finish();
    let Some(outbox) = outbox else { return false };
    let mut adapter = JsonRpcTransport {
        service,
        socket,
        inbox,
        pending_responses: FuturesUnordered::new(),
        event_loop: EventLoop::new(outbox, events, event_receiver),
        notifications,
        output: BufWriter::with_capacity(1 << 16, io::stdout()),
    };
    let _editor_has_gone =
        poll_fn(|context| adapter.poll_messages(context)).await.and(adapter.output.flush());
    // Freeing a large document would only delay the exit.
    std::mem::forget(adapter);
    is_shut_down.load(Ordering::Relaxed)
}

impl JsonRpcTransport {
    /// Handles each message and writes its output before it receives the next.
    fn poll_messages(&mut self, context: &mut Context) -> Poll<io::Result<()>> {
        loop {
            self.write_responses(context)?;
            while self.event_loop.handle_next_event(context) {}
            while let Poll::Ready(Some(Notification { method, params })) =
                self.notifications.poll_recv(context)
            {
                let prefix = format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":"#);
                frames::write_message(&mut self.output, &[&prefix, params.get(), "}"])?;
            }
            self.write_responses(context)?;
            while let Poll::Ready(Some(request)) = self.socket.poll_next_unpin(context) {
                frames::write_message(&mut self.output, &[&serialize_request(&request)?])?;
            }
            match self.inbox.poll_recv(context) {
                Poll::Ready(Some(Ok(message))) if message["method"] != "exit" => {
                    self.dispatch_message(message)
                }
                Poll::Ready(Some(Err(_))) => {
                    self.queue_error_response(Id::Null, Error::parse_error())
                }
                Poll::Ready(_) => return Poll::Ready(Ok(())),
                Poll::Pending => {
                    return self
                        .output
                        .flush()
                        .map_or_else(|error| Poll::Ready(Err(error)), |()| Poll::Pending);
                }
            }
        }
    }

    fn write_responses(&mut self, context: &mut Context) -> io::Result<()> {
        while let Poll::Ready(Some(response)) = self.pending_responses.poll_next_unpin(context) {
            let Some((response, is_json_text)) = response else { continue };
            match response.result().and_then(Value::as_str).filter(|_| is_json_text) {
                Some(result) => {
                    let prefix =
                        format!(r#"{{"jsonrpc":"2.0","id":{},"result":"#, json!(response.id()));
                    frames::write_message(&mut self.output, &[&prefix, result, "}"])?
                }
                None => {
                    frames::write_message(&mut self.output, &[&serde_json::to_string(&response)?])?
                }
            }
        }
        Ok(())
    }

    fn queue_error_response(&mut self, id: Id, error: Error) {
        self.pending_responses
            .push(ready(Some((Response::from_error(id, error), false))).boxed_local());
    }

    fn dispatch_message(&mut self, mut message: Value) {
        if message.get("method").is_none() {
            if let Ok(response) = serde_json::from_value(message) {
                self.socket.send(response).now_or_never();
            }
            return;
        }
        let id = message.get("id").and_then(|id| Id::deserialize(id).ok());
        let (Value::String(method), params) = (message["method"].take(), message["params"].take())
        else {
            return self.queue_error_response(id.unwrap_or(Id::Null), Error::invalid_request());
        };
        let build_object = |fields: [(&str, Value); 2]| Value::from_iter(fields);
        let request = match (&method[..], &id) {
            ("initialize", Some(_)) => {
                let wrapper =
                    build_object([("capabilities", json!({})), ("initializationOptions", params)]);
                jsonrpc::Request::build(method).params(wrapper)
            }
            ("shutdown", Some(_)) => jsonrpc::Request::build(method),
            ("$/cancelRequest", None) => jsonrpc::Request::build(method).params(params),
            (_, id) => {
                let wrapper = if id.is_some() { WRAPPED_REQUEST } else { WRAPPED_NOTIFICATION };
                jsonrpc::Request::build(wrapper)
                    .params(build_object([("method", method.into()), ("params", params)]))
            }
        };
        let request = id.into_iter().fold(request, |request, id| request.id(id)).finish();
        let is_json_text = request.method() == WRAPPED_REQUEST;
        let response =
            self.service.call(request).map(move |response| Some((response.ok()??, is_json_text)));
        self.pending_responses.push(response.boxed_local());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_request_is_answered_with_an_internal_error() {
        let (events, mut event_receiver) = mpsc::unbounded_channel();
        let backend = Backend { events, is_shut_down: Arc::default() };
        let message =
            WrappedMessage { method: "textDocument/hover".to_owned(), params: Value::Null };
        let mut response = std::pin::pin!(backend.forward_request(message));
        assert_eq!(response.as_mut().now_or_never(), None);

        drop(event_receiver.try_recv().unwrap());
        assert_eq!(response.now_or_never(), Some(Err(Error::internal_error())));
    }
}
