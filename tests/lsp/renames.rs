//! After any change on disk, the server shows what a restart would.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::PUZZLE;
use crate::editor::{Editor, path_to_uri};
use crate::property::check_property;
use crate::workspace::create_test_directory;

const FILES: &[&str] = &[
    "in/1.txt",
    "in/2.txt",
    "out/1.txt",
    "out/2.txt",
    "t/1.in",
    "t/2.in",
    "t/1.ans",
    "t/2.ans",
    "t/1.snake",
];
const DIRECTORIES: &[&str] = &["in", "out", "t", "other"];
const TEXTS: &[&str] = &[PUZZLE, "1 4\n321@\n", "1 4\n321.\n", "1 3\n10A\n", "6\n", "1\n"];
const SETTINGS: &[&str] = &[
    "include = ['in/*.txt']",
    "include = ['in/*.txt', '*.in']\nstrict = true",
    "dialect = 'kattis'\nexclude = ['in']",
];
const SETTLE_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone, Debug)]
enum Step {
    Write(&'static str, &'static str),
    Delete(&'static str),
    /// Open documents follow their file, as they do in an editor.
    Rename(&'static str, &'static str),
    Open(&'static str),
    Close(&'static str),
    /// Changes the buffer of an open document without saving it.
    Type(&'static str, &'static str),
    Pause,
}

fn any_step() -> impl Strategy<Value = Step> {
    let file = || select(FILES);
    prop_oneof![
        2 => (file(), select(TEXTS)).prop_map(|(name, text)| Step::Write(name, text)),
        2 => (select(&["snake.toml", "t/snake.toml"][..]), select(SETTINGS)).prop_map(|(name, text)| Step::Write(name, text)),
        2 => prop_oneof![file(), select(DIRECTORIES), Just("snake.toml")].prop_map(Step::Delete),
        4 => (file(), file()).prop_map(|(from, to)| Step::Rename(from, to)),
        2 => (select(DIRECTORIES), select(DIRECTORIES)).prop_map(|(from, to)| Step::Rename(from, to)),
        3 => file().prop_map(Step::Open),
        1 => file().prop_map(Step::Close),
        1 => (file(), select(TEXTS)).prop_map(|(name, text)| Step::Type(name, text)),
        3 => Just(Step::Pause),
    ]
}

/// An editor with its open documents, and the diagnostics that it shows.
struct Window<'a> {
    editor: Editor,
    root: &'a Path,
    buffers: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Value>,
}

impl<'a> Window<'a> {
    /// Helix reports no changes, so the server has to see each one itself.
    fn start(root: &'a Path, has_workspace: bool) -> Self {
        let editor = if has_workspace {
            Editor::start_in_workspace("helix", root)
        } else {
            Editor::start_as_client("helix")
        };
        Self { editor, root, buffers: BTreeMap::new(), diagnostics: BTreeMap::new() }
    }

    fn open_document(&mut self, name: &str, text: String) {
        self.editor.open_document(&path_to_uri(&self.root.join(name)), &text);
        self.buffers.insert(name.to_owned(), text);
    }

    fn close_document(&mut self, name: &str) -> Option<String> {
        let text = self.buffers.remove(name)?;
        self.editor.close_document(&path_to_uri(&self.root.join(name)));
        Some(text)
    }

    fn rename_path(&mut self, from: &str, to: &str) {
        let target = self.root.join(to);
        if target.exists() || fs::rename(self.root.join(from), target).is_err() {
            return;
        }
        let moved: Vec<String> =
            self.buffers.keys().filter(|name| Path::new(name).starts_with(from)).cloned().collect();
        for old_name in moved {
            let new_name = old_name.replacen(from, to, 1);
            let text = self.close_document(&old_name).unwrap();
            self.close_document(&new_name);
            self.open_document(&new_name, text);
        }
    }

    fn apply_step(&mut self, step: &Step) {
        match *step {
            Step::Write(name, text) => {
                fs::create_dir_all(self.root.join(name).parent().unwrap()).unwrap();
                fs::write(self.root.join(name), text).unwrap();
            }
            Step::Delete(name) => {
                let path = self.root.join(name);
                let _may_be_missing = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
            Step::Rename(from, to) => self.rename_path(from, to),
            Step::Open(name) => {
                if !self.buffers.contains_key(name)
                    && let Ok(text) = fs::read_to_string(self.root.join(name))
                {
                    self.open_document(name, text);
                }
            }
            Step::Close(name) => drop(self.close_document(name)),
            Step::Type(name, text) => {
                if let Some(buffer) = self.buffers.get_mut(name) {
                    *buffer = text.to_owned();
                    self.editor.change_document(
                        &path_to_uri(&self.root.join(name)),
                        json!([{ "text": text }]),
                    );
                }
            }
            Step::Pause => std::thread::sleep(Duration::from_millis(60)),
        }
    }

    /// The lenses of each open document, and the diagnostics of each file that has any.
    fn read_state(&mut self) -> (Vec<Value>, BTreeMap<String, Value>) {
        let uris: Vec<String> =
            self.buffers.keys().map(|name| path_to_uri(&self.root.join(name))).collect();
        let lenses =
            uris.iter().map(|uri| self.editor.request_for_document("codeLens", uri)).collect();
        // Whatever the server sent before this reply is in the backlog afterwards.
        self.editor.request_for_document("codeLens", "untitled:closed");
        for mut message in self.editor.backlog.drain(..) {
            if message["method"] == "textDocument/publishDiagnostics" {
                let uri = message["params"]["uri"].as_str().unwrap().to_owned();
                self.diagnostics.insert(uri, message["params"]["diagnostics"].take());
            }
        }
        self.diagnostics.retain(|_, diagnostics| *diagnostics != json!([]));
        (lenses, self.diagnostics.clone())
    }

    /// Waits until this window and a new one with the same documents agree for a while.
    fn assert_matches_restart(&mut self, has_workspace: bool) {
        let mut restarted = Self::start(self.root, has_workspace);
        for (name, text) in self.buffers.clone() {
            restarted.open_document(&name, text);
        }
        let start = Instant::now();
        let mut agreement_count = 0;
        while agreement_count < 8 {
            std::thread::sleep(Duration::from_millis(40));
            let actual = self.read_state();
            let expected = restarted.read_state();
            agreement_count = if actual == expected { agreement_count + 1 } else { 0 };
            if start.elapsed() > SETTLE_TIMEOUT {
                assert_eq!(actual, expected);
            }
        }
    }
}

fn assert_steps_match_restart(has_workspace: bool, open_names: &[&'static str], steps: &[Step]) {
    let (directory, _) = create_test_directory(&[
        ("snake.toml", SETTINGS[0]),
        ("in/1.txt", PUZZLE),
        ("out/1.txt", "5\n"),
        ("t/1.in", PUZZLE),
        ("t/1.ans", "1\n"),
        ("t/2.in", "1 4\n321@\n"),
    ]);
    let mut window = Window::start(directory.path(), has_workspace);
    open_names.iter().for_each(|name| window.apply_step(&Step::Open(name)));
    window.apply_step(&Step::Pause);
    steps.iter().for_each(|step| window.apply_step(step));
    window.assert_matches_restart(has_workspace);
}

#[test]
fn after_any_steps_the_window_shows_what_a_restart_would() {
    let inputs = (prop::bool::weighted(0.7), vec(select(FILES), 0..5), vec(any_step(), 1..14));
    check_property(30, inputs, |(has_workspace, open_names, steps)| {
        assert_steps_match_restart(has_workspace, &open_names, &steps);
    });
}

#[test]
fn an_open_answer_follows_its_test_through_renames() {
    let (directory, uri) = create_test_directory(&[
        ("snake.toml", SETTINGS[0]),
        ("in/1.txt", PUZZLE),
        ("out/2.txt", "5\n"),
    ]);
    let mut editor = Editor::start_in_workspace("vscode", directory.path());
    editor.open_document(&uri("out/2.txt"), "5\n");
    editor.wait_for_codes_via(&uri("out/2.txt"), &[], &["empty-file", "stray-text"]);
    fs::rename(directory.path().join("in/1.txt"), directory.path().join("in/2.txt")).unwrap();
    editor.wait_for_codes_via(&uri("out/2.txt"), &[&[]], &["wrong-answer"]);
    editor.change_document(&uri("out/2.txt"), json!([{ "text": "6\n" }]));
    editor.wait_for_codes(&uri("out/2.txt"), &[]);
}

#[test]
fn a_deleted_test_keeps_no_diagnostics_while_its_answer_is_open() {
    let (directory, uri) = create_test_directory(&[("1.in", PUZZLE), ("1.ans", "5\n")]);
    let mut editor = Editor::start_as_client("vscode");
    editor.open_document(&uri("1.ans"), "5\n");
    editor.wait_for_codes(&uri("1.in"), &["wrong-answer"]);
    fs::remove_file(directory.path().join("1.in")).unwrap();
    editor.wait_for_codes(&uri("1.in"), &[]);
    editor.wait_for_codes_via(&uri("1.ans"), &[&["wrong-answer"]], &[]);
}

#[test]
fn an_unmatched_include_is_shown_on_its_pattern_until_a_file_matches() {
    let (directory, uri) = create_test_directory(&[("snake.toml", "include = ['*.txt']")]);
    let mut editor = Editor::start_in_workspace("helix", directory.path());
    let diagnostic = editor.wait_for_diagnostics(&uri("snake.toml")).remove(0);
    assert_eq!(
        (&diagnostic["code"], &diagnostic["range"]["start"]["character"]),
        (&json!("unmatched-include"), &json!(11))
    );
    fs::write(directory.path().join("1.txt"), PUZZLE).unwrap();
    editor.wait_for_codes(&uri("snake.toml"), &[]);
}

#[test]
#[cfg(target_os = "linux")]
fn only_the_directories_of_the_workspace_are_watched() {
    let (directory, uri) = create_test_directory(&[("workspace/old/a.snake", "1 4\n321.\n")]);
    let mut editor = Editor::start_in_workspace("neovim", &directory.path().join("workspace"));
    editor.wait_for_codes(&uri("workspace/old/a.snake"), &["missing-apple"]);
    for index in 0..30 {
        fs::create_dir(directory.path().join(index.to_string())).unwrap();
        editor.open_document(&uri(&format!("{index}/a.snake")), PUZZLE);
        assert_eq!(editor.request_lens_titles(&uri(&format!("{index}/a.snake"))), ["6 moves"]);
    }
    assert_eq!(editor.count_watches(), 2);
    fs::rename(directory.path().join("workspace/old"), directory.path().join("old")).unwrap();
    editor.wait_for_codes(&uri("workspace/old/a.snake"), &[]);
    assert_eq!(editor.count_watches(), 1);
}
