//! `snake-lsp check`.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::CommandResult;
use crate::analysis::verdict::format_truncated_route;
use crate::analysis::{
    DirectoryIndex, FileContext, FileKind, LocatedSection, RuleSet, SolveOutcome, SourceFile,
    rewrite,
};
use crate::cli::args::{BudgetArgs, PathArgs, StrictArgs};
use crate::cli::console::Console;
use crate::cli::pipeline::{Pipeline, RenderedReport, process_parallel_consume_ordered};
use crate::cli::rewrite::overwrite_input_file;
use crate::cli::run_report::RunReport;
use crate::diagnostic::format_count_with_noun;
use crate::render::diagnostics::DiagnosticFormat;
use crate::render::label::PuzzleLabel;
use crate::render::verdict::format_verdict_headline;
use crate::workspace::{
    InputFile, LoadedFile, Origin, Overrides, TestDetection, TestFile, get_file_name,
};

/// A file with more puzzles gets no list of verdicts.
const MAX_VERDICTS: usize = 50;
const MAX_LABEL_WIDTH: usize = 50;
const MAX_ROUTE_LETTERS: usize = 40;

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    inputs: PathArgs,
    #[command(flatten)]
    strictness: StrictArgs,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: DiagnosticFormat,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Fix look-alike tiles and, with --strict, layout
    #[arg(long)]
    pub fix: bool,
    #[command(flatten)]
    budget_args: BudgetArgs,
}

#[derive(Default)]
struct CheckedFile {
    rendered: RenderedReport,
    /// Each puzzle's label and verdict.
    verdicts: Vec<(String, String)>,
    is_loaded: bool,
    is_fixed: bool,
}

struct CheckCommand<'a> {
    args: &'a CheckArgs,
    pipeline: &'a Pipeline,
    lists_verdicts: bool,
}

pub fn run_check(args: CheckArgs, console: &mut Console) -> CommandResult {
    let paths = args.inputs.get_paths_or_current_directory();
    if args.fix && paths.iter().any(|path| path == "-") {
        return Err("--fix changes files, so it cannot take standard input".to_owned());
    }
    console.report.denies_warnings = args.deny_warnings;
    console.enable_stdout_colour();
    if args.format == DiagnosticFormat::Json {
        console.start_json_array();
    }
    let overrides = Overrides {
        strict: args.strictness.to_optional_strict_flag(),
        budget: args.budget_args.budget,
        ..args.inputs.filter.to_overrides()
    };
    let mut pipeline = Pipeline::new(RuleSet::All, args.format);
    let mut discovery = pipeline.discover_tests(&paths, overrides, TestDetection::On, console);
    discovery.deduplicate_tests();
    let tests = &discovery.tests;
    pipeline.start_progress("Checking", tests.len(), console);

    let lists_verdicts = tests.len() == 1 && args.format == DiagnosticFormat::Full;
    let command = CheckCommand { args: &args, pipeline: &pipeline, lists_verdicts };
    let mut summary = CheckSummary::default();
    let mut siblings_by_directory = HashMap::<_, DirectoryIndex>::new();
    let print_file = |test: &TestFile, mut checked: CheckedFile| {
        summary.file_count += usize::from(checked.is_loaded);
        summary.fixed_count += usize::from(checked.is_fixed);
        // Files are checked in parallel, so one that repeats an earlier file is checked again.
        let path = &test.file.absolute;
        let siblings =
            siblings_by_directory.entry(path.parent().map(ToOwned::to_owned)).or_default();
        let has_siblings = tests.len() > 1 && !test.file.is_stdin();
        if has_siblings
            && siblings.add_file_and_detect_duplicates(
                get_file_name(path),
                &checked.rendered.report.distinct_puzzles,
            )
        {
            let failures = std::mem::take(&mut checked.rendered.report.failures);
            checked = command.check_file(test, Some(siblings));
            // Only the first check tries to write the file.
            if !failures.is_empty() {
                checked.rendered.report.failures = failures;
            }
        }
        pipeline.print_report(&checked.rendered, console);
        summary.verdicts = checked.verdicts;
    };
    process_parallel_consume_ordered(tests, |test| command.check_file(test, None), print_file);
    for orphan in discovery.orphans {
        pipeline.print_auxiliary_file_report(orphan, console);
    }
    pipeline.finish_or_report_no_puzzles(console);
    if args.format != DiagnosticFormat::Json && summary.file_count > 0 {
        console.print_stdout(summary.format_verdicts() + &summary.format_totals(&console.report));
    }
    Ok(())
}

impl CheckCommand<'_> {
    /// With `siblings`, this is the second check of the file, and applies no fixes.
    fn check_file(&self, test: &TestFile, siblings: Option<&DirectoryIndex>) -> CheckedFile {
        let input = &test.file;
        let mut file = match self.pipeline.load_input(input) {
            Ok(file) => file,
            Err(rendered) => {
                let is_loaded = rendered.report.failures.is_empty();
                return CheckedFile { rendered: *rendered, is_loaded, ..CheckedFile::default() };
            }
        };
        let applies_fixes = self.args.fix && input.origin != Origin::Detected && siblings.is_none();
        let fix_result = if applies_fixes { fix_file(input, &mut file) } else { Ok(false) };

        let recorded = test.load_answers();
        let is_concise = self.args.format == DiagnosticFormat::Concise;
        let context = FileContext {
            recorded_answers: &recorded,
            siblings: siblings.map(|siblings| (get_file_name(&input.absolute), siblings)),
            suggests_fixes: !is_concise,
            max_labelled: if is_concise { 0 } else { usize::MAX },
            ..test.build_analysis_context(&file)
        };
        let text = file.decode_text().text;
        let verdicts = VerdictList::new(self.lists_verdicts);
        let mut lines = Vec::new();
        let mut rendered = self.pipeline.analyze_text(
            input,
            &text,
            context,
            |located, outcome| verdicts.build_verdict_entry(located, outcome),
            |entry| verdicts.append_verdict_if_enabled(&mut lines, entry),
        );
        let is_fixed = fix_result == Ok(true);
        rendered.report.failures.extend(fix_result.err());
        CheckedFile { rendered, verdicts: lines, is_loaded: true, is_fixed }
    }
}

/// Describes puzzles until the file turns out to have too many for a list.
struct VerdictList {
    is_enabled: AtomicBool,
}

type VerdictEntry = Option<Box<(PuzzleLabel, String)>>;

impl VerdictList {
    fn new(is_enabled: bool) -> Self {
        Self { is_enabled: is_enabled.into() }
    }

    fn build_verdict_entry(
        &self,
        located: LocatedSection,
        outcome: Option<&SolveOutcome>,
    ) -> VerdictEntry {
        if !self.is_enabled.load(Ordering::Relaxed) || !located.section.has_puzzle() {
            return None;
        }
        let mut verdict = format_verdict_headline(located.section, outcome);
        if let Some(route) = outcome.and_then(SolveOutcome::best_route) {
            verdict = format!("{verdict}  {}", format_truncated_route(route, MAX_ROUTE_LETTERS));
        }
        Some(Box::new((PuzzleLabel::new(located), verdict)))
    }

    fn append_verdict_if_enabled(&self, lines: &mut Vec<(String, String)>, entry: VerdictEntry) {
        let Some(entry) = entry.filter(|_| self.is_enabled.load(Ordering::Relaxed)) else { return };
        let (label, verdict) = *entry;
        lines.push((label.format_numbered(lines.len()), verdict));
        if lines.len() > MAX_VERDICTS {
            self.is_enabled.store(false, Ordering::Relaxed);
            lines.clear();
        }
    }
}

/// Applies the safe fixes to `file` and saves it. Returns whether that changed it.
fn fix_file(input: &InputFile, file: &mut LoadedFile) -> Result<bool, String> {
    let old = file.decode_text();
    let options = &input.settings.options;
    let source = SourceFile::new(&old.text, input.kind());
    if !source.has_puzzle(options) {
        return Ok(false);
    }
    let fixed = rewrite::apply_safe_fixes(&source, options, true);
    let needs_plain_utf8 =
        options.requires_exact_contest_layout() && source.kind == FileKind::Puzzles;
    let bytes = if needs_plain_utf8 {
        fixed.as_bytes().to_vec()
    } else {
        file.encode_with_original_encoding(&fixed)
    };
    if bytes == file.bytes() || old.is_lossy && fixed == old.text {
        return Ok(false);
    }
    overwrite_input_file(input, file, &bytes)?;
    *file = bytes.into();
    Ok(true)
}

#[derive(Default)]
struct CheckSummary {
    file_count: usize,
    fixed_count: usize,
    verdicts: Vec<(String, String)>,
}

impl CheckSummary {
    fn format_verdicts(&self) -> String {
        let widths = self.verdicts.iter().map(|(label, _)| label.chars().count());
        let Some(width) = widths.max().map(|width| width.min(MAX_LABEL_WIDTH)) else {
            return String::new();
        };
        let lines =
            self.verdicts.iter().map(|(label, verdict)| format!("{label:width$}  {verdict}\n"));
        lines.collect::<String>() + "\n"
    }

    fn format_totals(&self, totals: &RunReport) -> String {
        let mut problems = Vec::new();
        if totals.error_count > 0 {
            problems.push(format_count_with_noun(totals.error_count, "error"));
        }
        if totals.warning_count > 0 {
            problems.push(format_count_with_noun(totals.warning_count, "warning"));
        }
        if totals.failure_count > 0 {
            problems.push("the run is incomplete".to_owned());
        }
        let problems =
            if problems.is_empty() { "no problems".to_owned() } else { problems.join(", ") };
        let verified = match totals.verified_count {
            0 => "none".to_owned(),
            verified_count => verified_count.to_string(),
        };
        let fixed = match self.fixed_count {
            0 => String::new(),
            fixed_count => format!(" Fixed {}.", format_count_with_noun(fixed_count, "file")),
        };
        let puzzles = format_count_with_noun(totals.puzzle_count, "puzzle");
        let files = format_count_with_noun(self.file_count, "file");
        format!(
            "Checked {puzzles} in {files} ({verified} against a recorded answer): {problems}.{fixed}\n"
        )
    }
}
