use super::*;
use crate::analysis::{AnalysisOptions, FileKind, SourceFile};
use crate::diagnostic::{Code, Edit, ExampleKind, MAX_DIAGNOSTICS, RuleGroup, Severity};
use crate::syntax::{self, Dialect};
use crate::testing::{
    SamplePuzzle, analyze_puzzle_text, arbitrary_contest_puzzles, arbitrary_typos, check_property,
    join_puzzle_texts,
};

fn create_source(text: &str) -> SourceFile<'_> {
    SourceFile::new(text, FileKind::Puzzles)
}

fn create_strict_options() -> AnalysisOptions {
    AnalysisOptions { strict: true, ..AnalysisOptions::default() }
}

fn collect_codes(report: &FileReport) -> Vec<&'static str> {
    report.diagnostics.iter().map(|reported| reported.diagnostic.code.name()).collect()
}

#[test]
fn each_rule_example_triggers_only_that_rule() {
    for &code in Code::ALL {
        let options = match code.rule().example_kind {
            ExampleKind::Puzzles if code.group() == RuleGroup::Design => AnalysisOptions {
                levels: [(code, Some(Severity::Warning))].into(),
                ..AnalysisOptions::default()
            },
            ExampleKind::Puzzles => AnalysisOptions::default(),
            ExampleKind::WithFlags("--strict") => create_strict_options(),
            // The command line's tests have the files for these.
            ExampleKind::Directory | ExampleKind::Markdown => continue,
            // Only a puzzle past the limits can be undecided.
            ExampleKind::WithFlags("--budget 1") => AnalysisOptions {
                budget: 1,
                levels: [(Code::BoardSize, None)].into(),
                ..AnalysisOptions::default()
            },
            ExampleKind::WithFlags(flags) => panic!("unknown flags {flags}"),
        };
        let mut expected = vec![code.name()];
        expected.extend((code == Code::UnverifiedAnswer).then_some("undecided"));
        assert_eq!(collect_codes(&analyze_puzzle_text(code.rule().example, &options)), expected);
    }
}

#[test]
fn the_rules_page_is_current() {
    let index: String = Code::ALL
        .iter()
        .map(|code| {
            format!(
                "| [`{code}`](#{code}) | {} | {} |\n",
                code.group().describe_severity(),
                code.rule().summary
            )
        })
        .collect();
    let pages: String =
        Code::ALL.iter().map(|code| format!("\n{}", code.format_rule_documentation())).collect();
    let page = format!(
        "# Rules\n\n<!-- Generated from src/diagnostic/catalogue.rs by `SNAKE_UPDATE=1 cargo test rules_page`. -->\n\n\
         `snake-lsp explain CODE` shows the same pages. [Settings](command-line.md#settings) can change a rule's level.\n\n\
         | Code | Level | Meaning |\n|---|---|---|\n{index}{pages}"
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("SNAKE_UPDATE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace('\r', "") == page,
        "run `SNAKE_UPDATE=1 cargo test rules_page`"
    );
}

#[test]
fn the_samples_are_clean_and_solvable() {
    for dialect in Dialect::ALL {
        assert_eq!(create_strict_options().resolve_dialect(dialect.file_format().sample), dialect);
        assert_eq!(
            collect_codes(&analyze_puzzle_text(
                dialect.file_format().sample,
                &create_strict_options()
            )),
            [""; 0]
        );
    }
}

#[test]
fn each_fix_of_a_rules_example_leaves_no_problem() {
    let mut fix_count = 0;
    let is_plain = |code: &&Code| {
        code.rule().example_kind == ExampleKind::Puzzles && code.group() != RuleGroup::Design
    };
    for code in Code::ALL.iter().filter(is_plain) {
        let example = code.rule().example;
        for fix in &analyze_puzzle_text(example, &AnalysisOptions::default()).diagnostics[0]
            .diagnostic
            .fixes
        {
            let mut remaining_codes = collect_codes(&analyze_puzzle_text(
                &Edit::apply_all(example, &fix.edits),
                &AnalysisOptions::default(),
            ));
            remaining_codes.retain(|&code| code != "unsolvable");
            assert_eq!(remaining_codes, [""; 0], "{} for {code}", fix.title);
            fix_count += 1;
        }
    }
    assert!(fix_count >= 25, "{fix_count}");
}

#[test]
fn disabled_rule_is_not_counted() {
    let options =
        AnalysisOptions { levels: [(Code::BadAnswer, None)].into(), ..AnalysisOptions::default() };
    let file_report =
        analyze_puzzle_text(&("1 4\n321@\n".to_owned() + &"// expect 1\n".repeat(1_005)), &options);
    assert_eq!((file_report.error_count, file_report.diagnostics.len()), (0, 0));
}

#[test]
fn strict_finds_layout_exactly_where_a_byte_differs_and_formatting_fixes_it() {
    let mut violation_count = 0;
    check_property(
        20_000,
        (arbitrary_contest_puzzles(2..=2), arbitrary_typos(2)),
        |(generated, typos)| {
            let dialect = generated[0].dialect;
            let in_file =
                if dialect == Dialect::Holedox { &generated[..] } else { &generated[..1] };
            let canonical = join_puzzle_texts(
                dialect,
                &in_file.iter().map(SamplePuzzle::to_text).collect::<Vec<_>>(),
            );
            let text = typos.iter().fold(canonical.clone(), |text, typo| typo.apply_to(text));
            let parse_puzzles = |text: &str| {
                let sections =
                    syntax::parse_sections(text, create_strict_options().resolve_dialect(text), 0)
                        .map(|(_, section)| section);
                let significant = sections.filter(|section| {
                    section.has_puzzle()
                        || section.find_terminator_line().is_some()
                        || !section.errors.is_empty()
                });
                significant
                    .map(|section| {
                        (format!("{:?}", section.setup), section.goal, section.errors.len())
                    })
                    .collect::<Vec<_>>()
            };
            if parse_puzzles(&text) != parse_puzzles(&canonical) {
                return;
            }
            violation_count += usize::from(text != canonical);
            assert_eq!(
                collect_codes(&analyze_puzzle_text(&text, &create_strict_options()))
                    .contains(&"layout"),
                text != canonical,
                "{text:?}"
            );
            if rewrite::find_unfixable_layout_violation(
                &create_source(&text),
                &create_strict_options(),
            )
            .is_none()
            {
                assert_eq!(
                    Edit::apply_all(
                        &text,
                        &rewrite::compute_formatting_edits(
                            &create_source(&text),
                            &create_strict_options(),
                            true
                        )
                    ),
                    canonical,
                    "{text:?}"
                );
            }
        },
    );
    assert!(violation_count > 500);
}

#[test]
fn each_kind_of_violation_is_reported_once() {
    let count_layout_diagnostics = |text: &str| {
        collect_codes(&analyze_puzzle_text(text, &create_strict_options()))
            .iter()
            .filter(|&&code| code == "layout")
            .count()
    };
    for text in [
        "2 4\r\n321.\r\n...@\r\n",
        "2 4\n321.\n...@",
        "2 4\n321.\n...@\n\n\n",
        " 2 4\n 321.\n ...@\n",
        "2 4 \n321. \n...@\t\n",
        "02 04\n321.\n...@\n",
        "2 4\n3 2 1 .\n. . . @\n",
        "// a\n2 4 // b\n321.\n...@\n",
        "Easy\n2 4\n321.\n...@\n",
        "1 4\n321@\n1 4\n@123\n",
        "1 4\n321@\n\n1 4\n@123\n",
        "3 3 2\n2 2\n2 3\n0\n0 0 0\n",
        "3 3 2\n2 2 2 3\n0\n\n0 0 0\n",
        "3 3 2\n(2,2)\n(2,3)\n0\n\n0 0 0\n",
        "3 3 2 2 2 2 3 0 3 3 2 3 2 3 3 0 0 0 0\n",
    ] {
        assert_eq!(count_layout_diagnostics(text), 1, "{text:?}");
    }
    assert_eq!(count_layout_diagnostics(" 2  4\r\n321.\r\n...@"), 4);
}

#[test]
fn fix_all_replaces_confusables_and_hides_no_truncation() {
    let fix_all = |text, options: &AnalysisOptions| {
        rewrite::apply_safe_fixes(&create_source(text), options, true)
    };
    assert_eq!(fix_all("2 4 \n３21。\n…＠\n", &AnalysisOptions::default()), "2 4 \n321.\n...@\n");
    assert_eq!(
        fix_all("Easy\r\n2  4 \r\n321。\r\n...@", &create_strict_options()),
        "Easy\n2 4\n321.\n...@\n"
    );
    for truncated in [
        "3 4\n321.\n...@\n",
        "2 4\n321@\n..\n",
        "321@\n",
        "3 3 2\n2 2\n2 3\n0\n",
        "3 3 2\n2 2\n2 3\n2\n3 3\n",
    ] {
        assert_eq!(fix_all(truncated, &create_strict_options()), truncated);
    }
}

fn check_with_answers(text: &str, options: &AnalysisOptions, answers: &[&str]) -> Vec<String> {
    let answers: Vec<_> = answers
        .iter()
        .map(|&text| AnswerFile {
            path: Default::default(),
            name: "x.ans".to_owned(),
            text: Ok(text.to_owned()),
        })
        .collect();
    let recorded = RecordedAnswers { files: answers, ..RecordedAnswers::default() };
    let context =
        FileContext { recorded_answers: &recorded, ..FileContext::new(FileKind::Puzzles, options) };
    let report = analyze_source(text, context, RuleSet::All, |_, _| (), drop);
    report
        .diagnostics
        .into_iter()
        .map(|file_report| {
            format!("{}: {}", file_report.diagnostic.code, file_report.diagnostic.message)
        })
        .collect()
}

#[test]
fn every_recorded_answer_is_checked() {
    let check = |text, answers| check_with_answers(text, &AnalysisOptions::default(), answers);
    let pack = "1 5\n321.@\n1 5\n321#@\n";
    assert_eq!(check(pack, &["2\n-1\n"]), [""; 0]);
    assert_eq!(
        check(pack, &["2\n-1\n", "4\n-1\n"]),
        ["wrong-answer: line 1 of `x.ans` says 4, but the puzzle takes 2 moves"]
    );
    assert_eq!(
        check(pack, &["1\n-1\n"]),
        ["wrong-answer: line 1 of `x.ans` says 1, but the puzzle takes 2 moves"]
    );
    assert_eq!(
        check(pack, &["7\n-1\n3\n"]),
        ["bad-answer: expected 2 answers in `x.ans`, found 3"]
    );
    assert_eq!(
        check("1 4\n10.A\n", &["0"]),
        ["wrong-answer: `x.ans` says 0 (unsolvable), but the puzzle takes 2 moves"]
    );
    assert_eq!(check("// expect 2\n1 4\n10.A\n", &["1"]), [""; 0]);
    assert_eq!(
        check("2 2 2\n1 1\n1 2\n0\n0 0 0", &["Case 2: 0"]),
        ["bad-answer: `x.ans` is for case 2, but should be for case 1"]
    );
    assert_eq!(
        check("1 5\n321.@\n// expect 2\n", &[]),
        ["bad-answer: `// expect` must come before a puzzle's header"]
    );
}

#[test]
fn an_undecided_puzzle_refutes_only_what_its_bounds_do() {
    let options = AnalysisOptions {
        budget: 1,
        levels: [(Code::BoardSize, None), (Code::Undecided, None)].into(),
        ..AnalysisOptions::default()
    };
    let check = |answer| check_with_answers(Code::Undecided.rule().example, &options, &[answer]);
    for (answer, code) in
        [("1", "wrong-answer"), ("99", "unverified-answer"), ("-1", "unverified-answer")]
    {
        let diagnostics = check(answer);
        assert!(diagnostics.len() == 1 && diagnostics[0].starts_with(code), "{diagnostics:?}");
    }
}

#[test]
fn a_contest_puzzle_is_decided_whatever_the_budget() {
    assert_eq!(
        collect_codes(&analyze_puzzle_text(
            "3 7\n@.54321\n####...\n.......\n",
            &AnalysisOptions { budget: 0, ..AnalysisOptions::default() }
        )),
        [""; 0]
    );
}

#[test]
fn too_many_diagnostics_are_counted_and_errors_are_kept_first() {
    let file_report = analyze_puzzle_text(
        &("1 5\n321#@\n".repeat(700) + &"1 4\n321.\n".repeat(900)),
        &AnalysisOptions::default(),
    );
    assert_eq!(
        (file_report.error_count, file_report.warning_count, file_report.diagnostics.len()),
        (900, 1_399, MAX_DIAGNOSTICS + 1)
    );
    assert_eq!(
        file_report
            .diagnostics
            .iter()
            .filter(|reported| reported.severity == Severity::Error)
            .count(),
        900
    );
    assert!(
        file_report.diagnostics[MAX_DIAGNOSTICS]
            .diagnostic
            .message
            .starts_with("1299 more problems")
    );
    assert_eq!(file_report.diagnostics[0].diagnostic.code.group(), RuleGroup::Warnings);
}
