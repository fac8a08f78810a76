//! The steps that all commands share: find the tests, analyse each, and print its report.
//!
//! A command chooses a [`RuleSet`], a format for diagnostics, and what it prints for each puzzle.

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::console::{Console, supports_colour};
use super::progress::ProgressHandle;
use super::wildcards::expand_globs_on_windows;
use crate::analysis::{
    FileContext, FileReport, LocatedSection, RuleSet, SolveOutcome, analyze_source,
};
use crate::render::diagnostics::{DiagnosticFormat, render_diagnostics};
use crate::workspace::{
    Discovery, InputFile, LoadedFile, Overrides, RelatedReport, SettingsFinder, TestDetection,
    discover_tests,
};

/// Output is printed after this many files.
const FILES_PER_BATCH: usize = 512;

pub struct Pipeline {
    rule_set: RuleSet,
    format: DiagnosticFormat,
    has_colour: bool,
    progress: ProgressHandle,
}

/// A report with its diagnostics as text, ready to print.
#[derive(Default)]
pub struct RenderedReport {
    pub report: FileReport,
    diagnostics: Vec<String>,
}

impl Pipeline {
    /// With [`RuleSet::All`], diagnostics are the command's output. Otherwise they go to standard
    /// error.
    pub fn new(rule_set: RuleSet, format: DiagnosticFormat) -> Self {
        let has_colour = match rule_set {
            RuleSet::All => supports_colour(&io::stdout()),
            _ => supports_colour(&io::stderr()),
        };
        Self { rule_set, format, has_colour, progress: ProgressHandle::default() }
    }

    /// Finds the tests under `paths`, and reports each error that may cause one to be skipped.
    pub fn discover_tests(
        &self,
        paths: &[PathBuf],
        overrides: Overrides,
        detection: TestDetection,
        console: &mut Console,
    ) -> Discovery {
        let mut finder = SettingsFinder::new(overrides);
        let mut discovery = discover_tests(&expand_globs_on_windows(paths), &mut finder, detection);
        for related in std::mem::take(&mut discovery.unmatched_includes) {
            self.print_auxiliary_file_report(related, console);
        }
        for (root, has_include) in &discovery.empty_roots {
            console.report_operational_failure(format_no_puzzle_files_error(root, *has_include));
        }
        discovery.errors.iter().for_each(|error| console.report_operational_failure(error));
        finder.config_errors.iter().for_each(|error| console.report_operational_failure(error));
        discovery
    }

    pub fn start_progress(&mut self, verb: &'static str, file_count: usize, console: &mut Console) {
        self.progress = console.start_progress(verb, file_count);
    }

    /// Reads `input`, or returns the report that says why it cannot be read.
    pub fn load_input(&self, input: &InputFile) -> Result<LoadedFile, Box<RenderedReport>> {
        input
            .load_content()
            .map_err(|report| self.render_report(&input.display_name(), "", *report).into())
    }

    /// Runs [`analyze_source`] on `text`, which is the content of `input`.
    pub fn analyze_text<T: Send>(
        &self,
        input: &InputFile,
        text: &str,
        context: FileContext,
        summarize: impl Fn(LocatedSection, Option<&SolveOutcome>) -> T + Sync,
        consume: impl FnMut(T),
    ) -> RenderedReport {
        let summarize = |located: LocatedSection, outcome: Option<&SolveOutcome>| {
            self.progress.advance_by_fraction(located.text.len(), text.len());
            summarize(located, outcome)
        };
        let report = analyze_source(text, context, self.rule_set, summarize, consume);
        if report.diagnostics.is_empty() {
            return RenderedReport { report, diagnostics: Vec::new() };
        }
        self.render_report(&input.display_name(), text, report)
    }

    pub fn print_report(&self, rendered: &RenderedReport, console: &mut Console) {
        console.report.add_file_report(&rendered.report);
        for failure in &rendered.report.failures {
            console.print_stderr(format_args!("error: {failure}"));
        }
        if self.rule_set == RuleSet::All {
            rendered.diagnostics.iter().for_each(|diagnostic| console.print_stdout(diagnostic));
        } else if !rendered.diagnostics.is_empty() {
            console.print_presanitized_text_to_stderr(&rendered.diagnostics.concat());
        }
    }

    pub fn print_auxiliary_file_report(&self, related: RelatedReport, console: &mut Console) {
        let RelatedReport { path, text, report, .. } = related;
        self.print_report(&self.render_report(&path.to_string_lossy(), &text, report), console);
    }

    /// Clears the progress bar. A run with no puzzle and no error checked nothing, so it fails.
    pub fn finish_or_report_no_puzzles(self, console: &mut Console) {
        console.finish_progress();
        let totals = &console.report;
        if totals.puzzle_count + totals.error_count + totals.failure_count == 0 {
            console.report_operational_failure(
                "found no puzzle: no Markdown file has a `snake` block",
            );
        }
    }

    fn render_report(&self, file_name: &str, text: &str, report: FileReport) -> RenderedReport {
        let diagnostics =
            render_diagnostics(file_name, text, &report, self.format, self.has_colour);
        RenderedReport { report, diagnostics }
    }
}

fn format_no_puzzle_files_error(root: &Path, has_include: bool) -> String {
    let advice = if has_include {
        "none matches `include` or *.snake"
    } else {
        "for files other than *.snake, add a pattern such as --include '*.in'"
    };
    format!("no puzzle files in `{}`: {advice}", root.display())
}

/// Runs `process` on all `inputs` in parallel, and passes the results to `consume` in order.
pub fn process_parallel_consume_ordered<'a, I: Sync, T: Send>(
    inputs: &'a [I],
    process: impl Fn(&I) -> T + Sync,
    mut consume: impl FnMut(&'a I, T),
) {
    // One input does not need the thread pool.
    if let [input] = inputs {
        return consume(input, process(input));
    }
    for batch in inputs.chunks(FILES_PER_BATCH) {
        let results: Vec<T> = batch.par_iter().map(&process).collect();
        batch.iter().zip(results).for_each(|(input, result)| consume(input, result));
    }
}
