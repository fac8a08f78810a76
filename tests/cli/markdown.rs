//! Every command works inside the `snake` blocks of Markdown, and leaves the rest alone.

use crate::{TestDirectory, assert_diagnostics};

const NOTES: &str = "# Search  \n\n1 2\n\n- Try:\n\n  ```snake\n  1,4\n  321@\n  ```\n";

#[test]
fn a_walk_takes_markdown_only_through_include() {
    let directory = TestDirectory::with_files(&[
        ("a.snake", crate::PUZZLE),
        ("notes.md", &NOTES.replace('@', ".")),
        ("README.md", "Hello\n"),
    ]);
    assert_diagnostics(&directory, "", 0, &[]);
    assert_diagnostics(&directory, "--include *.md", 1, &["notes.md missing-apple"]);
    for command in ["check", "solve", "fmt"] {
        let output = directory.run_command(&format!("{command} README.md"));
        assert!(output.status == 1 && (output.stdout + &output.stderr).contains("tagged `snake`"));
    }
}

#[test]
fn a_name_may_follow_the_tag() {
    let directory =
        TestDirectory::with_files(&[("notes.md", "```snake:maze.snake\n1 4\n321@\n```\n")]);
    assert_eq!(directory.run_command("solve notes.md").stdout, "1\n");
}

#[test]
fn solve_fmt_and_write_stay_inside_the_blocks() {
    let directory = TestDirectory::with_files(&[("notes.md", NOTES)]);
    assert!(
        directory
            .run_command("solve --format json notes.md")
            .stdout
            .contains(r#""title":"Search""#)
    );
    assert_eq!(
        ["fmt notes.md", "solve --write notes.md"].map(|args| directory.run_command(args).status),
        [0, 0]
    );
    assert_eq!(directory.read_file("notes.md"), NOTES.replace("  1,4", "  // expect 1\n  1 4"));
}

#[test]
fn writing_commands_keep_the_margin_and_the_line_endings_of_an_admonition() {
    let template = "---\ntitle: A\n---\n!!! note  \n\n    === \"B\"\n\n        ```{code-block} snake\n        :linenos:\n        CONTENT\n        ```\n\nEnd  \n";
    for line_ending in ["\n", "\r\n", "\r"] {
        let create_text = |content: &str| {
            let content = content.replace('\n', "\n        ");
            template.replace("CONTENT", &content).replace('\n', line_ending)
        };
        for (command, expected) in [
            ("fmt", "1 4\n321@"),
            ("check --fix --strict", "1 4\n321@"),
            ("solve --write", "// expect 1\n1,4\n321@"),
        ] {
            let directory = TestDirectory::with_files(&[("notes.md", &create_text("1,4\n321@"))]);
            assert_eq!(
                directory.run_command(&format!("{command} notes.md")).status,
                0,
                "{command}"
            );
            assert_eq!(directory.read_file("notes.md"), create_text(expected), "{command}");
        }
    }
}

#[test]
fn a_recorded_answer_takes_the_line_ending_of_its_block() {
    let text = "Pasted\rtext\n\n```snake\n1 4\n321@\n```\n";
    let directory = TestDirectory::with_files(&[("notes.md", text)]);
    assert_eq!(directory.run_command("solve --write notes.md").status, 0);
    assert_eq!(directory.read_file("notes.md"), text.replace("1 4", "// expect 1\n1 4"));
}

#[test]
fn each_command_points_at_the_block_to_tag() {
    let directory =
        TestDirectory::with_files(&[("notes.md", "# Search\n\n```text\n1 4\n321@\n```\n")]);
    for command in ["check", "solve", "stats", "fmt"] {
        let output = directory.run_command(&format!("{command} notes.md"));
        assert_eq!(output.status, 1, "{command}");
        assert!((output.stdout + &output.stderr).contains("notes.md:3:1"), "{command}");
    }
}

#[test]
fn a_block_that_is_unread_because_of_a_typo_is_reported() {
    for malformed_block in [
        "```snakes\n1 4\n321.\n```\n",
        "> ~~~{.Sanke}\n> 1 4\n> 321.\n> ~~~\n",
        "```python\nprint()\n\n```snake\n1 4\n321.\n```\n",
        "1 4\n321@\n```\n\nThe fence above has no partner.\n\n```snake\n1 4\n321.\n```\n",
        "``snake\n1 4\n321.\n``\n",
        "> '''Snake\n> Easy\n> // expect 1\n> 1 4\n> 321.\n> '''\n",
        "``snake\nEasy\nBy Ann\n// expect 1\n// route R\n\n1 4\n321.\n``\n",
        "```snake```\n1 4\n321.\n",
        "\"\"\"snake\n1 4\n321.\n\"\"\"\n",
        "```sna ke\n1 4\n321.\n```\n",
        "```\nsnake\n1 4\n321.\n```\n",
        "Try this: ```snake\n1 4\n321.\n```\n",
        "Note\n\n    ```{.snake}\n    2 2 2 1 1 1 2 0\n    ```\n",
        "<details>\n```snake\n1 4\n321.\n```\n</details>\n",
    ] {
        for newline in ["\n", "\r\n"] {
            let text =
                format!("```snake\n1 4\n321@\n```\n\n{malformed_block}").replace('\n', newline);
            let directory = TestDirectory::with_files(&[("notes.md", &text)]);
            for flags in ["notes.md", "--strict notes.md"] {
                assert_diagnostics(&directory, flags, 1, &["notes.md unread-block"]);
            }
            let solved = directory.run_command("solve notes.md");
            assert!(solved.stdout == "1\n" && solved.stderr.contains("unread-block"), "{text}");
            let formatted = directory.run_command("fmt --check --strict notes.md");
            assert!(
                formatted.status == 1 && !formatted.stdout.contains("Would reformat"),
                "{text}"
            );
        }
    }
}

#[test]
fn other_languages_and_fences_that_are_shown_on_purpose_are_not_reported() {
    for other in [
        "```snakemake\nrule all:\n```\n",
        "```make\nall:\n```\n",
        "````markdown\n```snake\n1 4\n```\n````\n",
        "~~~\n```snake\n1 4\n```\n~~~\n",
        "<!--\n```snake\n1 4\n```\n-->\n",
        "Tag it `snake`\n1 4\n\nOr type ```snake\nand go on.\n",
        "## The students' snake\n\n1 4\n",
        "Move the `321` snake, and type ```snake\n\n```snake:a.snake\n1 5\n321.@\n```\n",
        "```\nsnake\napple\n```\n",
    ] {
        let directory = TestDirectory::with_files(&[("notes.md", &format!("{NOTES}\n{other}"))]);
        assert_diagnostics(&directory, "notes.md", 0, &[]);
    }
}

#[test]
fn an_unclosed_block_is_an_error_and_is_not_reformatted() {
    for next in ["```python\nif x:\n    y()\n```\n", "```snake\n1 5\n321.@\n```\n"] {
        let text = format!("```snake\n1 4\n321@\n\n- Next  \n  - step\n\n{next}");
        let directory = TestDirectory::with_files(&[("notes.md", &text)]);
        assert_diagnostics(&directory, "notes.md", 1, &["notes.md unclosed-block"]);
        assert!(
            directory
                .run_command("render notes.md --output a.html")
                .stderr
                .contains("unclosed-block")
        );
        assert_eq!(
            (directory.run_command("fmt notes.md").status, directory.read_file("notes.md")),
            (1, text)
        );
    }
}
