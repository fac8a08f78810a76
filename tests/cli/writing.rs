//! `fmt` and `check --fix` lose nothing.

use std::fs;

use crate::{PUZZLE, TestDirectory, encode_utf16, run_with_stdin};

const UNFORMATTED: &str = " 3,6\n321.#.  \n.##.#@\n......";

#[test]
fn fmt_checks_rewrites_and_skips_formatted_files() {
    let directory = TestDirectory::with_files(&[("a.snake", UNFORMATTED)]);
    let checked = directory.run_command("fmt --check");
    assert!(
        checked.status == 1
            && checked.stdout.starts_with("Would reformat a.snake\n")
            && directory.read_file("a.snake") == UNFORMATTED
    );
    assert_eq!(
        (directory.run_command("fmt").status, directory.read_file("a.snake")),
        (0, PUZZLE.to_owned())
    );

    let old_mtime = std::time::UNIX_EPOCH;
    fs::File::options()
        .write(true)
        .open(directory.resolve_path("a.snake"))
        .unwrap()
        .set_modified(old_mtime)
        .unwrap();
    assert_eq!(
        ["fmt", "fmt --check", "check --fix --strict"]
            .map(|args| directory.run_command(args).status),
        [0; 3]
    );
    assert_eq!(
        fs::metadata(directory.resolve_path("a.snake")).unwrap().modified().unwrap(),
        old_mtime
    );
    assert_eq!(run_with_stdin("fmt -", UNFORMATTED).stdout, PUZZLE);
}

#[test]
fn a_puzzle_that_cannot_be_read_is_left_as_it_is() {
    let output = run_with_stdin("fmt -", format!("2  4\n321?\n{UNFORMATTED}"));
    assert_eq!((output.status, output.stdout), (1, format!("2  4\n321?\n{PUZZLE}")));
}

#[test]
fn a_file_with_no_puzzle_is_never_rewritten() {
    for text in ["all:\n\techo hi", "\u{feff}\n\n  // main\r\nint x;\n\n\n", " \n"] {
        let directory = TestDirectory::with_files(&[("other", text)]);
        for args in ["fmt", "fmt --strict", "check --fix", "check --fix --strict"] {
            directory.run_command(&format!("{args} other"));
            assert_eq!(directory.read_file("other"), text, "{args}");
        }
    }
}

#[test]
fn notes_keep_their_layout_around_a_formatted_puzzle() {
    let above = "def main():\n    \"\"\"\n    A test.  \n    \"\"\"\n\n\n\tsample = \"\"\"\n";
    let below = "\"\"\"\n\n    while sample:\n        // Go on.\n        step()\n";
    for newline in ["\n", "\r\n"] {
        let embed_in_notes =
            |puzzle: &str| format!("{above}{puzzle}{below}").replace('\n', newline);
        assert_eq!(
            run_with_stdin("fmt -", embed_in_notes(&format!("{UNFORMATTED}\n"))).stdout,
            embed_in_notes(PUZZLE)
        );
    }
    let text_after_terminator = "2 2 2\n1 1\n1 2\n0\n\n0 0 0\n- Notes\n  - nested\n";
    assert_eq!(run_with_stdin("fmt -", text_after_terminator).stdout, text_after_terminator);
}

#[test]
fn strict_writes_the_exact_form_but_drops_nothing() {
    assert_eq!(
        run_with_stdin("fmt --strict -", encode_utf16(&UNFORMATTED.replace('\n', "\r\n"))).stdout,
        PUZZLE
    );
    for (text, cause) in [
        (format!("// mine\n{UNFORMATTED}"), "comment"),
        (format!("Easy\n{UNFORMATTED}"), "title"),
        (format!("{PUZZLE}{UNFORMATTED}"), "second puzzle"),
    ] {
        let directory = TestDirectory::with_files(&[("a.snake", &text)]);
        let output = directory.run_command("fmt --strict");
        assert!(
            output.status == 1
                && output.stderr.contains(cause)
                && directory.read_file("a.snake") == text,
            "{output:?}"
        );
    }
    let truncated = run_with_stdin("fmt --strict -", "2 2 2 1 1 1 2 0");
    assert!(
        truncated.status == 1
            && !truncated.stdout.contains("0 0 0")
            && truncated.stderr.contains("error[missing-terminator]")
    );
}

#[test]
fn fix_keeps_the_encoding_and_reports_what_is_left() {
    let directory = TestDirectory::with_files(&[]);
    directory.write_file("a.snake", encode_utf16("Été\r\n2 4\r\n321。\r\n...@\r\n2 4\r\n321@\r\n"));
    assert_eq!(directory.collect_diagnostics("--fix"), (1, vec!["a.snake row-count".to_owned()]));
    assert_eq!(
        fs::read(directory.resolve_path("a.snake")).unwrap(),
        encode_utf16("Été\r\n2 4\r\n321.\r\n...@\r\n2 4\r\n321@\r\n")
    );
}

#[test]
fn a_file_with_bytes_that_did_not_decode_is_refused() {
    let directory = TestDirectory::with_files(&[]);
    let bytes = [b"// caf\xe9\n", "2  4\n321。\n...@\n".as_bytes()].concat();
    directory.write_file("a.snake", &bytes);
    for args in ["fmt", "check --fix"] {
        let output = directory.run_command(args);
        assert!(output.status == 2 && output.stderr.contains("not UTF-8"), "{output:?}");
        assert_eq!(fs::read(directory.resolve_path("a.snake")).unwrap(), bytes);
    }
}

#[test]
#[cfg(unix)]
fn permissions_and_links_are_preserved() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let directory =
        TestDirectory::with_files(&[("real/a.txt", UNFORMATTED), ("locked.txt", UNFORMATTED)]);
    fs::set_permissions(directory.resolve_path("real/a.txt"), fs::Permissions::from_mode(0o750))
        .unwrap();
    fs::set_permissions(directory.resolve_path("locked.txt"), fs::Permissions::from_mode(0o444))
        .unwrap();
    symlink("real/a.txt", directory.resolve_path("a.snake")).unwrap();
    assert_eq!(
        (directory.run_command("fmt").status, directory.read_file("real/a.txt")),
        (0, PUZZLE.to_owned())
    );
    assert!(directory.resolve_path("a.snake").is_symlink());
    assert_eq!(
        fs::metadata(directory.resolve_path("real/a.txt")).unwrap().permissions().mode() & 0o777,
        0o750
    );
    directory.write_file("b.txt", UNFORMATTED);
    fs::hard_link(directory.resolve_path("b.txt"), directory.resolve_path("c.txt")).unwrap();
    assert_eq!(
        (directory.run_command("fmt b.txt").status, directory.read_file("c.txt")),
        (0, PUZZLE.to_owned())
    );
    assert_eq!(fs::read_dir(directory.resolve_path("real")).unwrap().count(), 1);
    assert_eq!(
        (directory.run_command("fmt locked.txt").status, directory.read_file("locked.txt")),
        (2, UNFORMATTED.to_owned())
    );
}
