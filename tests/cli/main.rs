//! The built command line, run as its users run it.

mod check;
mod directories;
mod docs;
mod generate;
mod lost_data;
mod markdown;
#[path = "../support/property.rs"]
mod property;
mod routes;
#[cfg(unix)]
mod solution;
mod solve;
mod stress;
mod unchecked;
mod writing;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_snake-lsp");
const REPOSITORY_ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// A puzzle whose shortest route has 6 moves.
const PUZZLE: &str = "3 6\n321.#.\n.##.#@\n......\n";
const NO_APPLE: &str = "1 4\n321.\n";

#[derive(Debug, PartialEq)]
struct CommandOutput {
    status: i32,
    stdout: String,
    stderr: String,
}

fn run_in_directory(directory: &Path, args: &str, input: &[u8]) -> CommandOutput {
    let mut command = Command::new(BINARY);
    command.args(args.split(' ')).current_dir(directory).env_remove("CLICOLOR_FORCE");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses to run reads nothing.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    CommandOutput { status: output.status.code().unwrap(), stdout, stderr }
}

fn run_with_stdin(args: &str, input: impl AsRef<[u8]>) -> CommandOutput {
    run_in_directory(REPOSITORY_ROOT.as_ref(), args, input.as_ref())
}

struct TestDirectory(tempfile::TempDir);

impl TestDirectory {
    fn with_files(files: &[(&str, &str)]) -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| directory.write_file(name, text));
        directory
    }

    fn resolve_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write_file(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.resolve_path(name).parent().unwrap()).unwrap();
        fs::write(self.resolve_path(name), bytes).unwrap();
    }

    fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.resolve_path(name)).unwrap()
    }

    fn run_command(&self, args: &str) -> CommandOutput {
        run_in_directory(self.0.path(), args, b"")
    }

    /// Runs `check` with `args`, and returns its exit status and each diagnostic as `path code`.
    fn collect_diagnostics(&self, args: &str) -> (i32, Vec<String>) {
        let output = self.run_command(format!("check --format json {args}").trim_end());
        let diagnostics: Vec<serde_json::Value> = serde_json::from_str(&output.stdout).unwrap();
        let format_diagnostic = |diagnostic: &serde_json::Value| {
            format!(
                "{} {}",
                diagnostic["path"].as_str().unwrap().replace('\\', "/"),
                diagnostic["code"].as_str().unwrap()
            )
        };
        (output.status, diagnostics.iter().map(format_diagnostic).collect())
    }
}

fn encode_utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
fn assert_diagnostics(directory: &TestDirectory, args: &str, status: i32, expected: &[&str]) {
    assert_eq!(
        directory.collect_diagnostics(args),
        (status, expected.iter().map(|&line| line.to_owned()).collect())
    );
}
