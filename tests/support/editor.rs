//! A fake editor that drives the built server over standard input and output.

#![allow(dead_code, reason = "each program that includes this file uses a part of it")]

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub const BINARY: &str = env!("CARGO_BIN_EXE_snake-lsp");
/// Only a guard against a hang: no test asserts a time.
const WAIT_TIMEOUT: Duration = Duration::from_secs(30);

/// How the editor treats the server's own requests.
#[derive(Clone, Copy, PartialEq)]
pub enum ResponsePolicy {
    Respond,
    Reject,
    Ignore,
}

pub struct Editor {
    child: Arc<Mutex<Child>>,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    /// Present during a wait for the server.
    waiting_since: Arc<Mutex<Option<Instant>>>,
    /// What the current wait is for, to name in a timeout.
    wait_description: String,
    /// The codes that were last taken for each URI.
    last_codes: HashMap<String, Vec<String>>,
    /// Messages that were read while waiting for something else.
    pub backlog: VecDeque<Value>,
    pub response_policy: ResponsePolicy,
    pub server_capabilities: Value,
    last_id: u64,
    pub version: i64,
    /// The time at which the last byte of the last message arrived.
    pub last_arrival_time: Instant,
}

/// Returns the recorded capabilities of the editor `name`, or empty ones for an unknown name.
pub fn load_capabilities(name: &str) -> Value {
    let text = match name {
        "vscode" => include_str!("../clients/vscode-1.114.json"),
        "neovim" => include_str!("../clients/neovim-0.12.json"),
        "helix" => include_str!("../clients/helix-25.07.json"),
        "eglot" => include_str!("../clients/eglot-1.17.json"),
        _ => "{}",
    };
    serde_json::from_str(text).unwrap()
}

pub fn path_to_uri(path: &Path) -> String {
    tower_lsp::lsp_types::Url::from_file_path(path).unwrap().into()
}

pub fn build_position_params(uri: &str, line: usize, character: usize) -> Value {
    json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": character } })
}

pub fn build_range((line, character): (usize, usize), end: (usize, usize)) -> Value {
    json!({ "start": { "line": line, "character": character }, "end": { "line": end.0, "character": end.1 } })
}

/// A diagnostic with no code, such as an error in the settings, is listed with an empty one.
fn list_codes(diagnostics: &[Value]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|diagnostic| diagnostic["code"].as_str().unwrap_or_default().to_owned())
        .collect()
}

/// Kills `child` once one wait for it has lasted [`WAIT_TIMEOUT`], which ends that wait.
fn start_watchdog(child: Weak<Mutex<Child>>, waiting_since: Arc<Mutex<Option<Instant>>>) {
    std::thread::spawn(move || {
        while child.strong_count() > 0 {
            std::thread::sleep(Duration::from_secs(1));
            let start = *waiting_since.lock().unwrap();
            if start.is_some_and(|start| start.elapsed() > WAIT_TIMEOUT)
                && let Some(child) = child.upgrade()
            {
                let _ = child.lock().unwrap().kill();
            }
        }
    });
}

impl Editor {
    /// A server that has not been initialised.
    pub fn spawn() -> Self {
        let mut command = Command::new(BINARY);
        command
            .args(["serve", "--stdio", &format!("--clientProcessId={}", std::process::id())])
            .env("RUST_BACKTRACE", "0");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = child.stdin.take();
        let output = BufReader::new(child.stdout.take().unwrap());
        let child = Arc::new(Mutex::new(child));
        let waiting_since = Arc::new(Mutex::new(None));
        start_watchdog(Arc::downgrade(&child), Arc::clone(&waiting_since));

        Self {
            child,
            input,
            output,
            waiting_since,
            wait_description: String::new(),
            last_codes: HashMap::new(),
            backlog: VecDeque::new(),
            response_policy: ResponsePolicy::Respond,
            server_capabilities: Value::Null,
            last_id: 0,
            version: 0,
            last_arrival_time: Instant::now(),
        }
    }

    pub fn start_as_client(client: &str) -> Self {
        Self::start_with_params(json!({ "capabilities": load_capabilities(client) }))
    }

    pub fn start_in_workspace(client: &str, directory: &Path) -> Self {
        Self::start_with_params(
            json!({ "capabilities": load_capabilities(client), "workspaceFolders": [{ "uri": path_to_uri(directory), "name": "w" }] }),
        )
    }

    pub fn start_with_params(params: Value) -> Self {
        let mut editor = Self::spawn();
        editor.server_capabilities =
            editor.request_result("initialize", params)["capabilities"].take();
        editor.send_notification("initialized", json!({}));
        editor
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn write_frame(&mut self, body: &str) {
        self.write_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn send_notification(&mut self, method: &str, params: Value) {
        self.write_frame(
            &json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        );
    }

    /// Sends a request, and returns its id.
    pub fn send_request(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write_frame(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params })
                .to_string(),
        );
        self.last_id
    }

    pub fn wait_for_response(&mut self, id: u64) -> Value {
        self.wait_for_message(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub fn request_result(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        let mut response = self.wait_for_response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    /// Sends `textDocument/{method}` with `uri` as its only parameter, and returns the result.
    pub fn request_for_document(&mut self, method: &str, uri: &str) -> Value {
        self.request_result(
            &format!("textDocument/{method}"),
            json!({ "textDocument": { "uri": uri } }),
        )
    }

    /// Removes and returns the first message, in the backlog or new, that matches `predicate`.
    pub fn wait_for_message(&mut self, predicate: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.backlog.iter().position(&predicate) {
            return self.backlog.remove(index).unwrap();
        }
        *self.waiting_since.lock().unwrap() = Some(Instant::now());
        loop {
            let message = self.read_message();
            if predicate(&message) {
                *self.waiting_since.lock().unwrap() = None;
                return message;
            }
            self.backlog.push_back(message);
        }
    }

    fn read_message(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(
                self.output.read_line(&mut header).unwrap() > 0,
                "the server has ended or hung{}; unread: {:.2000}",
                self.wait_description,
                format!("{:?}", self.backlog)
            );
        }
        let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        let mut body = vec![0; length];
        self.output.read_exact(&mut body).unwrap();
        self.last_arrival_time = Instant::now();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if let (Some(id), Some(_)) = (message.get("id"), message.get("method")) {
            match self.response_policy {
                ResponsePolicy::Respond => self.write_frame(&json!({ "jsonrpc": "2.0", "id": id, "result": null }).to_string()),
                ResponsePolicy::Reject => self.write_frame(&json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "no" } }).to_string()),
                ResponsePolicy::Ignore => {}
            }
        }
        message
    }

    pub fn open_document(&mut self, uri: &str, text: &str) {
        self.version += 1;
        self.send_notification("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "languageId": "snake", "version": self.version, "text": text } }));
    }

    pub fn replace_range(
        &mut self,
        uri: &str,
        from: (usize, usize),
        to: (usize, usize),
        text: &str,
    ) {
        self.change_document(uri, json!([{ "range": build_range(from, to), "text": text }]));
    }

    pub fn change_document(&mut self, uri: &str, changes: Value) {
        self.version += 1;
        self.send_notification("textDocument/didChange", json!({ "textDocument": { "uri": uri, "version": self.version }, "contentChanges": changes }));
    }

    pub fn close_document(&mut self, uri: &str) {
        self.send_notification("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    /// The next diagnostics that are published for `uri`.
    pub fn wait_for_diagnostics(&mut self, uri: &str) -> Vec<Value> {
        let mut message = self.wait_for_message(|message| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["uri"] == uri
        });
        let diagnostics: Vec<Value> =
            serde_json::from_value(message["params"]["diagnostics"].take()).unwrap();
        self.last_codes.insert(uri.to_owned(), list_codes(&diagnostics));
        diagnostics
    }

    pub fn wait_for_next_codes(&mut self, uri: &str) -> Vec<String> {
        list_codes(&self.wait_for_diagnostics(uri))
    }

    /// Waits until the diagnostics of `uri` have the `expected` codes. Before that, the server may only
    /// repeat the codes that were last seen.
    #[track_caller]
    pub fn wait_for_codes(&mut self, uri: &str, expected: &[&str]) {
        self.wait_for_codes_via(uri, &[], expected);
    }

    /// As [`Self::wait_for_codes`], where the lists in `intermediate` may come on the way too.
    #[track_caller]
    pub fn wait_for_codes_via(&mut self, uri: &str, intermediate: &[&[&str]], expected: &[&str]) {
        let previous = self.last_codes.get(uri).cloned().unwrap_or_default();
        self.wait_description = format!(" before {uri} had {expected:?}");
        loop {
            let actual = self.wait_for_next_codes(uri);
            if actual == expected {
                return self.wait_description.clear();
            }
            let is_allowed =
                actual == previous || intermediate.iter().any(|codes| actual == *codes);
            assert!(is_allowed, "{uri} had {actual:?} between {previous:?} and {expected:?}");
        }
    }

    /// The number of directories that the server has inotify watch.
    #[cfg(target_os = "linux")]
    pub fn count_watches(&self) -> usize {
        let entries =
            std::fs::read_dir(format!("/proc/{}/fdinfo", self.child.lock().unwrap().id()));
        let texts =
            entries.unwrap().filter_map(|entry| std::fs::read_to_string(entry.ok()?.path()).ok());
        texts.map(|text| text.matches("inotify wd:").count()).sum()
    }

    pub fn request_lens_titles(&mut self, uri: &str) -> Vec<String> {
        let lenses = self.request_for_document("codeLens", uri);
        let resolve_title = |lens: &Value| {
            let resolved = lens["command"]
                .is_null()
                .then(|| self.request_result("codeLens/resolve", lens.clone()));
            resolved.as_ref().unwrap_or(lens)["command"]["title"].as_str().unwrap().to_owned()
        };
        lenses.as_array().unwrap().iter().map(resolve_title).collect()
    }

    pub fn request_hover_text(&mut self, uri: &str, line: usize, character: usize) -> String {
        self.request_result("textDocument/hover", build_position_params(uri, line, character))["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    pub fn request_code_actions(&mut self, uri: &str, position: (usize, usize)) -> Vec<Value> {
        let params = json!({ "textDocument": { "uri": uri }, "range": build_range(position, position), "context": { "diagnostics": [] } });
        serde_json::from_value(self.request_result("textDocument/codeAction", params)).unwrap()
    }

    /// Reads `field`, such as `VmRSS`, from the server's `/proc` status, in KiB.
    pub fn read_memory_kib(&self, field: &str) -> Option<u64> {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.child.lock().unwrap().id()))
                .ok()?;
        status
            .lines()
            .find_map(|line| line.strip_prefix(field))?
            .split_whitespace()
            .nth(1)?
            .parse()
            .ok()
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Sends `shutdown` and `exit`, and returns the server's exit code.
    pub fn shut_down(&mut self) -> Option<i32> {
        self.request_result("shutdown", Value::Null);
        self.send_notification("exit", Value::Null);
        self.wait_for_exit()
    }

    /// Waits for the server to exit, and returns its exit code.
    pub fn wait_for_exit(&mut self) -> Option<i32> {
        *self.waiting_since.lock().unwrap() = Some(Instant::now());
        std::io::copy(&mut self.output, &mut std::io::sink()).unwrap();
        self.child.lock().unwrap().wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let mut child = self.child.lock().unwrap();
        let _ = child.kill();
        let _ = child.wait();
    }
}
