//! No command destroys bytes that it did not read.

#[cfg(unix)]
use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
#[cfg(unix)]
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{BINARY, PUZZLE, TestDirectory};

const TWO_MOVES: &str = "1 5\n321.@\n";

/// The content of each file below `directory`. A directory has none.
#[cfg(unix)]
fn read_tree(directory: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut tree = BTreeMap::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            tree.extend(read_tree(&path));
        }
        tree.insert(path.clone(), fs::read(path).ok());
    }
    tree
}

#[test]
fn a_concurrent_edit_is_preserved_and_other_files_are_written() {
    let pack = TWO_MOVES.repeat(5_000);
    let directory = TestDirectory::with_files(&[
        ("a.snake", &pack),
        ("b.snake", PUZZLE),
        ("c.in", PUZZLE),
        ("c.ans", "5\n"),
    ]);
    let mut command = Command::new(BINARY);
    command.args(["solve", "--write", "--force", "--show", "a.snake", "b.snake", "c.in"]);
    command.current_dir(directory.resolve_path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The files have been read once there is output, and the full pipe blocks the command.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let edited = format!("Added later\n{pack}");
    directory.write_file("a.snake", &edited);
    directory.write_file("c.in", TWO_MOVES);
    let output = child.wait_with_output().unwrap();

    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{stderr}");
    assert_eq!(stderr.matches("changed after it was read").count(), 2, "{stderr}");
    assert_eq!(
        [directory.read_file("a.snake"), directory.read_file("c.ans")],
        [edited, "5\n".to_owned()]
    );
    assert_eq!(directory.read_file("b.snake"), format!("// expect 6\n{PUZZLE}"));
}

#[test]
fn an_output_that_is_a_link_to_an_input_is_refused() {
    for (link, args) in [
        ("1.svg", "render 1.in --output 1.svg"),
        ("1.ans", "solve --write --force 1.in"),
        ("2.ans", "solve --write --force 1.in 2.in"),
    ] {
        let directory = TestDirectory::with_files(&[("1.in", PUZZLE), ("2.in", TWO_MOVES)]);
        fs::hard_link(directory.resolve_path("1.in"), directory.resolve_path(link)).unwrap();
        let output = directory.run_command(args);
        assert!(output.status != 0 && directory.read_file("1.in") == PUZZLE, "{args}: {output:?}");
    }
}

#[test]
fn several_links_to_one_file_are_formatted_without_a_conflict() {
    let directory = TestDirectory::with_files(&[("a.snake", "1  5\n321.@")]);
    fs::hard_link(directory.resolve_path("a.snake"), directory.resolve_path("b.snake")).unwrap();
    #[cfg(unix)]
    {
        directory.write_file("c.snake", "1  5\n321.@");
        std::os::unix::fs::symlink("c.snake", directory.resolve_path("d.snake")).unwrap();
    }
    assert_eq!(directory.run_command("fmt").status, 0);
    assert_eq!([directory.read_file("a.snake"), directory.read_file("b.snake")], [TWO_MOVES; 2]);
}

#[test]
#[cfg(unix)]
fn render_keeps_an_input_that_is_redirected_from_its_output() {
    let directory = TestDirectory::with_files(&[("a.svg", PUZZLE)]);
    let mut command = Command::new(BINARY);
    command.args(["render", "-", "--output", "a.svg"]).current_dir(directory.resolve_path(""));
    let output =
        command.stdin(fs::File::open(directory.resolve_path("a.svg")).unwrap()).output().unwrap();
    assert_eq!((output.status.code(), directory.read_file("a.svg")), (Some(2), PUZZLE.to_owned()));
}

#[test]
#[cfg(unix)]
fn with_any_file_size_limit_each_command_writes_all_or_nothing() {
    use proptest::prelude::any;
    use proptest::sample::select;

    let commands = select(vec![
        "fmt pack.snake",
        "check --fix damaged.snake",
        "solve --write pack.snake",
        "solve --write --force test.in",
        "solve --write new.in",
        "render pack.snake --puzzle 1 --output old.svg",
        "render pack.snake --puzzle 1 --output new.svg",
        "generate --dialect holedox --rows 3 --cols 3 --length 2 --count 2 --seed 1 --out new/tests",
    ]);
    let mut failure_count = 0;
    crate::property::check_property(
        80,
        (commands, 0..6_u32, any::<bool>(), 1..400_usize),
        |input| {
            let (args, block_limit, has_links, puzzle_count) = input;
            let pack = TWO_MOVES.repeat(puzzle_count);
            let files = [
                ("pack.snake", &pack.replace("1 5", "1  5")[..]),
                ("damaged.snake", &pack.replace('.', "。")),
                ("test.in", &pack),
                ("test.ans", &"17\n".repeat(puzzle_count / 2 + 1)),
                ("new.in", &pack),
                ("old.svg", "<svg/>"),
            ];
            let run_limited = |limit: &str| {
                let directory = TestDirectory::with_files(&files);
                for (name, _) in files.iter().filter(|_| has_links) {
                    fs::hard_link(
                        directory.resolve_path(name),
                        directory.resolve_path(&format!("link-to-{name}.bak")),
                    )
                    .unwrap();
                }
                let snapshot = || -> BTreeMap<_, _> {
                    let to_relative = |path: PathBuf| {
                        path.strip_prefix(directory.resolve_path("")).unwrap().to_owned()
                    };
                    let tree = read_tree(&directory.resolve_path(""));
                    tree.into_iter().map(|(path, content)| (to_relative(path), content)).collect()
                };
                let before = snapshot();
                let script = format!("ulimit -f {limit} && exec \"$0\" {args}");
                let mut command = Command::new("sh");
                let output = command
                    .args(["-c", &script, BINARY])
                    .current_dir(directory.resolve_path(""))
                    .output();
                (output.unwrap().status.code(), before, snapshot())
            };
            let (status, before, after) = run_limited(&block_limit.to_string());
            if status == Some(2) {
                failure_count += 1;
                assert_eq!(after, before);
            } else {
                assert_eq!((status, after), (Some(0), run_limited("unlimited").2));
            }
        },
    );
    assert!(failure_count > 15, "{failure_count}");
}

#[test]
#[cfg(unix)]
fn a_signal_during_writes_leaves_no_partial_or_temporary_file() {
    let unformatted = "1  5\n321.@";
    let directory = TestDirectory::with_files(&[]);
    (0..400).for_each(|index| directory.write_file(&format!("{index}.snake"), unformatted));
    let mut command = Command::new(BINARY);
    let mut child = command
        .arg("fmt")
        .current_dir(directory.resolve_path(""))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let script = "read start; kill -TERM $0";
    let mut killer = Command::new("sh");
    killer
        .args(["-c", script, &child.id().to_string()])
        .stdin(Stdio::piped())
        .stderr(Stdio::null());
    let mut killer = killer.spawn().unwrap();
    while directory.read_file("0.snake") == unformatted {
        std::thread::yield_now();
    }
    drop(killer.stdin.take());
    killer.wait().unwrap();
    child.wait().unwrap();
    let tree = read_tree(&directory.resolve_path(""));
    assert_eq!(tree.len(), 400);
    assert!(
        tree.values()
            .flatten()
            .all(|bytes| bytes == unformatted.as_bytes() || bytes == TWO_MOVES.as_bytes())
    );
}
