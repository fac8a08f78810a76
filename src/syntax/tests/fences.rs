//! Each puzzle in Markdown is read or reported, and the report names the cause.

use proptest::collection::vec;
use proptest::sample::select;

use crate::analysis::{
    AnalysisOptions, FileContext, FileKind, LocatedSection, RuleSet, SolveOutcome, SourceFile,
    analyze_source, rewrite,
};
use crate::diagnostic::{Diagnostic, Edit};
use crate::invariants::{assert_format_invariants, assert_ide_invariants};
use crate::testing::check_property;

const LINE_ENDINGS: [&str; 3] = ["\n", "\r\n", "\r"];

/// Templates of a file with one block that is read. `{}` is the content, after the margin.
const READ_BLOCKS: [(&str, &str); 17] = [
    ("", "```snake\n{}```\n"),
    ("", "```snake\n{}```\t\nProse\n"),
    ("", "\u{feff}```snake\n{}```"),
    ("", "```{snake}\n#| echo: false\n{}```\n"),
    ("", "```{#maze .snake}\n{}```\n"),
    ("", "::: {.callout-note}\n```snake\n{}```\n:::\n"),
    ("", "<Tabs>\n\n```snake\n{}```\n\n</Tabs>\n"),
    ("", "```{code-block} snake\n:linenos:\n:caption: Week 1\n\n{}```\n"),
    ("", "```{code-block} snake\n---\ncaption: Week 1\n---\n{}```\n"),
    ("", "::::{note}\n:::{code-block} snake\n:linenos:\n{}:::\n::::\n"),
    ("> ", "> ```snake\n{}> ```\n"),
    ("    ", "!!! example \"Try it\"\n\n    ```snake\n{}    ```\n\nProse  \n"),
    ("    ", "Prose\n???+ tip\n    ```snake\n{}    ```\n"),
    ("\t", "??? tip\n\n\t```snake\n{}\t```\n"),
    ("        ", "!!! note\n\n    === \"A\"\n\n        ```snake\n{}        ```\n"),
    ("        ", "1. Item\n\n    !!! note\n        ```snake\n{}        ```\n"),
    (">     ", "> !!! note\n>\n>     ```snake\n{}>     ```\n"),
];

fn fill_template((margin, template): (&str, &str), content: &str) -> String {
    let lines: String = content.lines().map(|line| format!("{margin}{line}\n")).collect();
    template.replace("{}", &lines)
}

/// Returns the title of each valid puzzle in the Markdown `text`, and its diagnostics.
fn check_markdown(text: &str) -> (Vec<Option<String>>, Vec<Diagnostic>) {
    let options = AnalysisOptions::default();
    let context = FileContext::new(FileKind::Markdown, &options);
    let get_title = |located: LocatedSection, outcome: Option<&SolveOutcome>| {
        outcome.map(|_| located.title().map(str::to_owned))
    };
    let mut titles = Vec::new();
    let report =
        analyze_source(text, context, RuleSet::All, get_title, |title| titles.extend(title));
    (titles, report.diagnostics.into_iter().map(|reported| reported.diagnostic).collect())
}

/// Asserts that `text` has just one diagnostic, with any line endings.
#[track_caller]
fn assert_single_diagnostic(text: &str, code: &str, marked_text: &str, message_part: &str) {
    for line_ending in LINE_ENDINGS {
        let text = text.replace('\n', line_ending);
        let (_, diagnostics) = check_markdown(&text);
        let [diagnostic] = &diagnostics[..] else { panic!("{text:?}: {diagnostics:?}") };
        let actual = (diagnostic.code.name(), diagnostic.span.slice_text(&text));
        assert_eq!(actual, (code, marked_text), "{text:?}");
        assert!(diagnostic.message.contains(message_part), "{text:?}: {diagnostic:?}");
    }
}

/// Returns `text` after the first fix of its first diagnostic.
fn apply_first_fix(text: &str) -> String {
    let (_, diagnostics) = check_markdown(text);
    let edits = diagnostics[0].fixes[0].edits.clone();
    Edit::apply_all(
        text,
        &SourceFile::new(text, FileKind::Markdown).add_markdown_margins_to_edits(edits),
    )
}

#[test]
fn blocks_are_read_and_formatted_in_every_container() {
    for template in READ_BLOCKS {
        for line_ending in LINE_ENDINGS {
            let [text, expected] = ["2 2 2  1 2  2 2  0\n0 0 0", "2 2 2\n1 2\n2 2\n0\n\n0 0 0"]
                .map(|content| fill_template(template, content));
            let margin = template.0;
            let expected =
                expected.replace(&format!("0\n{margin}\n"), &format!("0\n{}\n", margin.trim_end()));
            let [text, expected] = [text, expected].map(|text| text.replace('\n', line_ending));
            assert_eq!(check_markdown(&text), (vec![None], vec![]), "{text:?}");
            let source = SourceFile::new(&text, FileKind::Markdown);
            let edits =
                rewrite::compute_formatting_edits(&source, &AnalysisOptions::default(), true);
            assert_eq!(Edit::apply_all(&text, &edits), expected);
        }
    }
}

#[test]
fn an_unread_block_is_reported_with_its_cause() {
    for (template, marked_text, cause) in [
        (("", "```snak\n{}```\n"), "snak", "its tag is not"),
        (("", "```snake-puzzle\n{}```\n"), "snake-puzzle", "its tag is not"),
        (("", "```{code-block} Snakes\n{}```\n"), "Snakes", "its tag is not"),
        (("", "```{codeblock} snake\n{}```\n"), "{codeblock} snake", "its tag is not"),
        (("", "```\nsnake\n{}```\n"), "snake", "on the line below"),
        (("", "`snake\n{}`\n"), "`snake", "not three backticks"),
        (("", "``snak\n{}``\n"), "``snak", "not three backticks"),
        (("", ":::snake\n{}:::\n"), ":::snake", "not three backticks"),
        (("  ", "- '''snake\n{}  '''\n"), "'''snake", "not three backticks"),
        (("", "Try: ```snake\n{}```\n"), "```snake", "does not start the line"),
        (("    ", "Term\n:   ```{.snake}\n{}    ```\n"), "```{.snake}", "does not start the line"),
        (("", "```snake```\n{}"), "```snake```", "a backtick follows"),
        (("    ", "Prose\n\n    ```snake\n{}    ```\n"), "```snake", "indented too far"),
        (("    ", "Prose\n    ~~~snake\n{}    ~~~\n"), "~~~snake", "indented too far"),
        (("", "<details>\n```snake\n{}```\n</details>\n"), "```snake", "no blank line"),
        (("  ", "<Tab a={1}>\n<Tab>\n  ```snake\n{}  ```\n"), "```snake", "no blank line"),
        (("", "<!-- draft\n\n```snake\n{}```\n"), "```snake", "still open"),
        (("", "```python\nx\n\n```snake\n{}```\n"), "```snake", "another code block"),
        (("", "~~~python\nx\n\n```snake\n{}```\n"), "```snake", "another code block"),
        (("", "````{note}\n```snake\n{}```\n````\n"), "```snake", "inside a directive"),
        (("  ", "---\na: |\n  ```snake\n{}  ```\n---\n"), "```snake", "front matter"),
    ] {
        for content in ["1 4\n321@", "1 4\n321.", "3 5\n321.@\n.#...", "2 2 3\n1 1\n0\n\n0 0 0"] {
            let text = fill_template(template, content);
            assert_single_diagnostic(&text, "unread-block", marked_text, cause);
        }
    }
}

#[test]
fn markdown_about_other_things_has_no_blocks() {
    for text in [
        "```shake\nmain = shakeArgs 1 2\n```\n",
        "```snakes\n17 7\n54 34\n62 19\n```\n",
        "```snakes\n2 2\n1.5 2.5\n0.5 1.0\n```\n",
        "```python title=\"snake.py\"\n1 4\n321@\n```\n",
        "````markdown\n```snake\n1 4\n321@\n```\n````\n",
        "````{markdown}\n```snake\n1 4\n321@\n```\n````\n",
        "~~~\n:::{code-block} snake\n1 4\n321@\n:::\n~~~\n",
        "````\n!!! note\n\n    ```snake\n    1 4\n    321@\n    ```\n````\n",
        "<div>\n<!--\n```snake\n1 4\n321@\n```\n-->\n</div>\n",
        "\"Snake\" is played on\n\n    1 4\n    321@\n",
        "    ```snake\n    your puzzle\n    ```\n",
    ] {
        assert!(SourceFile::new(text, FileKind::Markdown).blocks.is_empty(), "{text}");
    }
}

#[test]
fn a_block_without_a_closing_fence_is_reported_at_its_opening_fence() {
    for (text, block_end, puzzle_count) in [
        ("```snake\n1 4\n321@", "end of the file", 1),
        ("> ```snake\n> 1 4\n> 321@\n\nProse\n", "list item, quote", 1),
        ("- ```snake\n  1 4\n  321@\n- Next\n", "list item, quote", 1),
        ("```snake\n1 4\n321@\n\n~~~text\n3 4\n~~~\n", "next code block", 1),
        ("```snake\n1 4\n321@\n\n```text\n1 5\n321.@\n```\n", "next code block", 1),
        ("```snake\n1 4\n321@\n\n```Snake\n1 3\n10A\n```\n", "next code block", 2),
    ] {
        assert_single_diagnostic(text, "unclosed-block", "```snake", block_end);
        assert_eq!(check_markdown(text).0.len(), puzzle_count, "{text}");
    }
}

#[test]
fn a_mistyped_closing_fence_is_the_only_diagnostic_and_has_a_fix() {
    for content in ["1 4\n321@", "2 2 2\n1 2\n2 2\n0\n0 0 0"] {
        for rest in ["", "\nSee 1.\n\n3 4\n", "\n# Next\n\n```snake\n1 3\n10A\n```\n"] {
            for closing in ["\n`", "\n``", "\n'''", "\n~~~", "\n     ```", "```", "\n```snake"] {
                let text = format!("```snake\n{content}{closing}\n{rest}");
                assert_single_diagnostic(&text, "unclosed-block", closing.trim(), "not close");
                assert_eq!(apply_first_fix(&text), format!("```snake\n{content}\n```\n{rest}"));
            }
        }
    }
    let quoted = "> ~~~~snake\r> 1 4\r> 321@\r> ~~~\r";
    assert_eq!(apply_first_fix(quoted), "> ~~~~snake\r> 1 4\r> 321@\r> ~~~~\r");
    let above_untagged = "```snake\n1 4\n321@\n``\n\n3 4\n\n```\nls\n```\n";
    assert_single_diagnostic(above_untagged, "unclosed-block", "``", "not close");
}

#[test]
fn formatting_keeps_the_dialect_of_text_with_no_valid_puzzle() {
    // With its rows in canonical layout, this grid would be detected as Holedox.
    let text = "1 3\n3 . @\n0\n";
    assert!(!assert_format_invariants(text));
    assert!(!assert_format_invariants(&format!("```snake\n{text}```\n")));
}

#[test]
fn front_matter_is_not_a_title() {
    for (start, expected) in [
        ("---\ntitle: Week one\n---\n", None),
        ("\u{feff}---\n# Comment\ntitle: Week one\n...\n", None),
        ("+++\n# Comment\ntitle = \"Week one\"\n+++\n", None),
        ("+++\ndraft = true\n+++\nSearch\n======\n", Some("Search")),
        ("---\n# Search\n", Some("Search")),
    ] {
        for line_ending in LINE_ENDINGS {
            let text = format!("{start}```snake\n1 4\n321@\n```\n---\n").replace('\n', line_ending);
            assert_eq!(check_markdown(&text).0, [expected.map(str::to_owned)], "{text:?}");
        }
    }
}

#[test]
fn a_file_without_snake_blocks_names_the_block_to_tag() {
    for fence in ["```", "```text"] {
        let text = format!("```sh\nls\n```\n\n> {fence}\n> 1 4\n> 321@\n> ```\n");
        assert!(SourceFile::new(&text, FileKind::Markdown).blocks.is_empty());
        assert_single_diagnostic(&text, "empty-file", fence, "this block has a puzzle");
        assert_eq!(apply_first_fix(&text), "```sh\nls\n```\n\n> ```snake\n> 1 4\n> 321@\n> ```\n");
    }
    assert_single_diagnostic("```text\n3 4\n```\n", "empty-file", "", "tagged `snake`");
}

#[test]
fn a_long_heading_is_truncated_and_shared() {
    let text = format!("# {}\n{}", "é".repeat(40_000), "```snake\n1 4\n321@\n```\n".repeat(2));
    let source = SourceFile::new(&text, FileKind::Markdown);
    let [first, second] = [0, 1]
        .map(|index| source.blocks[index].fence.as_ref().unwrap().heading.as_deref().unwrap());
    assert_eq!(first, "é".repeat(199) + "…");
    assert!(std::ptr::eq(first, second));
}

#[test]
fn a_puzzle_under_a_snake_fence_is_read_or_reported_after_any_lines() {
    // No line is a comment's end or a longer fence, which hide a block on purpose.
    const LINES: [&str; 16] = [
        "",
        "Prose",
        "- Item",
        "> Quote",
        "<div>",
        "<pre>",
        "<!--",
        "---",
        "+++",
        "!!! note",
        "```",
        "```text",
        "```snake",
        "``",
        ":::{code-block} snake",
        "::: note",
    ];
    let margins = select(&["", "  ", "    ", "\t", "> ", "        "]);
    let inputs = (vec(select(&LINES), 0..5), margins, vec(select(&LINES), 0..3));
    check_property(
        2_000,
        (inputs, select(&LINE_ENDINGS)),
        |((above, margin, below), line_ending)| {
            let block = fill_template((margin, "{}"), "```snake\n1 4\n321@\n```");
            let text = format!("{}\n{block}{}\n", above.join("\n"), below.join("\n"));
            let text = text.replace('\n', line_ending);
            let (titles, diagnostics) = check_markdown(&text);
            let is_reported = diagnostics.iter().any(|diagnostic| {
                matches!(diagnostic.code.name(), "unread-block" | "unclosed-block")
            });
            assert!(titles.len() == 1 || is_reported, "{text:?}");
            assert_format_invariants(&text);
            assert_ide_invariants(&text, text.len() / 2);
        },
    );
}
