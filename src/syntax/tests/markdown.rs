//! Only the `snake` blocks of Markdown are read or changed.

use proptest::sample::select;

use crate::analysis::{
    AnalysisOptions, FileContext, FileKind, LocatedSection, RuleSet, SolveOutcome, SourceFile,
    analyze_source, rewrite,
};
use crate::diagnostic::Edit;
use crate::invariants::{
    assert_edits_match_full_parse, assert_format_invariants, assert_ide_invariants,
};
use crate::testing::{arbitrary_corrupted_pack, arbitrary_typos, check_property};

const SAMPLE_MARKDOWN: &str = "\
# Search *first*

1 4
321.

```snake
1 4
321@
```

```text
1 4
```

## In a list

1. Try:

   ~~~Snake
   Its own title
   2 2 2  1 1  1 2  0

   0 0 0
   ~~~

> ````snake title=x
> 1,4
>
>3 2 1 .
> ````

    ```snake
    an indented block
    ```
";

fn parse_markdown(text: &str) -> SourceFile<'_> {
    SourceFile::new(text, FileKind::Markdown)
}

#[test]
fn each_block_has_its_dialect_and_its_heading() {
    for text in [SAMPLE_MARKDOWN.to_owned(), SAMPLE_MARKDOWN.replace('\n', "\r\n")] {
        let options = AnalysisOptions::default();
        let context = FileContext::new(FileKind::Markdown, &options);
        let describe_puzzle = |located: LocatedSection, outcome: Option<&SolveOutcome>| {
            let title = located.section.has_puzzle().then(|| located.title().unwrap())?;
            Some(format!("{title} {} {}", located.dialect(), outcome.is_some()))
        };
        let mut puzzles = Vec::new();
        let report = analyze_source(&text, context, RuleSet::All, describe_puzzle, |description| {
            puzzles.extend(description)
        });
        assert_eq!(
            puzzles,
            ["Search first grid true", "Its own title holedox true", "In a list grid false"]
        );
        let [reported] = &report.diagnostics[..] else { panic!("{report:?}") };
        assert_eq!(
            (reported.diagnostic.code.name(), reported.diagnostic.span.slice_text(&text)),
            ("missing-apple", "1,4")
        );
    }
}

#[test]
fn formatting_keeps_the_prose_and_the_margins() {
    let expected = SAMPLE_MARKDOWN
        .replace("2 2 2  1 1  1 2  0", "2 2 2\n   1 1\n   1 2\n   0")
        .replace("> 1,4\n>\n>3 2 1 .", "> 1 4\n> 321.");
    for newline in ["\n", "\r\n"] {
        let text = SAMPLE_MARKDOWN.replace('\n', newline);
        let edits = rewrite::compute_formatting_edits(
            &parse_markdown(&text),
            &AnalysisOptions::default(),
            true,
        );
        assert_eq!(Edit::apply_all(&text, &edits), expected.replace('\n', newline));
    }
}

#[test]
fn a_stray_carriage_return_in_the_prose_does_not_end_the_lines_of_a_block() {
    let text = "Pasted\rtext\n\n```snake\n1,4\n321@\n```\n\nThe end\n";
    let edits = rewrite::compute_formatting_edits(
        &parse_markdown(text),
        &AnalysisOptions::default(),
        false,
    );
    assert_eq!(Edit::apply_all(text, &edits), text.replace("1,4", "1 4"));
}

#[test]
fn any_block_can_be_edited_and_formatted() {
    check_property(
        1_500,
        (arbitrary_corrupted_pack(2), select(&["", "  ", "> "]), arbitrary_typos(4)),
        |(puzzles_text, margin, typos)| {
            let lines = format!("```snake\n{}\n```\n", puzzles_text.replace('\r', ""));
            let block: String = lines.lines().map(|line| format!("{margin}{line}\n")).collect();
            let text = format!("# Notes\n\n- item\n\n{block}\nThe end 1 2\n");
            assert_format_invariants(&text);
            assert_ide_invariants(&text, text.len() / 2);
            let mut typos = typos.iter();
            assert_edits_match_full_parse(&text, |text| {
                typos.next().map(|typo| (typo.resolve_range(text), typo.inserted_text))
            });
        },
    );
}

#[test]
fn a_new_block_can_be_typed_and_mistyped_between_others() {
    const INSERTED_TEXT: &str = "```snakes\n1 4\n321@\n```\n\n";
    let insert_offset = SAMPLE_MARKDOWN.find("```text").unwrap();
    for (len, _) in INSERTED_TEXT.char_indices() {
        let text = [
            &SAMPLE_MARKDOWN[..insert_offset],
            &INSERTED_TEXT[..len],
            &SAMPLE_MARKDOWN[insert_offset..],
        ]
        .concat();
        assert_format_invariants(&text);
        (insert_offset..=insert_offset + len)
            .for_each(|cursor| assert_ide_invariants(&text, cursor));
    }
    let mut keystrokes = (0..INSERTED_TEXT.len())
        .map(|index| (insert_offset + index..insert_offset + index, &INSERTED_TEXT[index..=index]));
    assert_edits_match_full_parse(SAMPLE_MARKDOWN, |_| keystrokes.next());
}
