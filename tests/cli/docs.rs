//! The examples in the README and the manual do what they say.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{BINARY, REPOSITORY_ROOT, TestDirectory, run_with_stdin};

fn read_doc_pages() -> Vec<(String, String)> {
    let manual = fs::read_dir(Path::new(REPOSITORY_ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = manual
        .chain([Path::new(REPOSITORY_ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

fn find_code_blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The `console` blocks of a page run one after another, in a directory with a copy of the fixtures.
#[test]
fn console_examples_print_what_is_shown() {
    let search_path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut command_count = 0;
    for (name, page) in read_doc_pages() {
        let directory = TestDirectory::with_files(&[]);
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(Path::new(REPOSITORY_ROOT).join("fixtures"))
                .arg(directory.resolve_path(""))
                .status()
                .unwrap()
                .success()
        );
        for block in find_code_blocks(&page, "console") {
            for step in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                let script = format!(
                    "exec 2>&1; {}",
                    command.replace("cargo run -q --release --", "snake-lsp")
                );
                let output = Command::new("sh")
                    .args(["-c", &script])
                    .current_dir(directory.resolve_path(""))
                    .env("PATH", &search_path)
                    .output()
                    .unwrap();
                assert_eq!(
                    String::from_utf8(output.stdout).unwrap().trim_end(),
                    expected.trim_end(),
                    "`{command}` in {name}"
                );
                command_count += 1;
            }
        }
    }
    assert!(command_count >= 10);
}

#[test]
fn puzzle_and_settings_examples_are_clean() {
    let mut example_count = 0;
    for (name, page) in read_doc_pages() {
        for puzzle in find_code_blocks(&page, "snake") {
            assert!(
                run_with_stdin("check --deny-warnings -", puzzle).status == 0,
                "{puzzle} in {name}"
            );
            example_count += 1;
        }
        for settings in find_code_blocks(&page, "toml") {
            let output = TestDirectory::with_files(&[
                ("snake.toml", settings),
                ("tests/1.in", crate::PUZZLE),
            ])
            .run_command("check");
            assert_eq!(output.status, 0, "{output:?} in {name}");
            example_count += 1;
        }
    }
    assert!(example_count >= 4);
}
