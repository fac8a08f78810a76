//! `snake-lsp solve`.

mod details;
mod save;

use std::path::PathBuf;

use super::CommandResult;
use crate::analysis::{FileReport, LocatedSection, RuleSet, SolveOutcome};
use crate::cli::args::{BudgetArgs, IncludeArgs};
use crate::cli::console::Console;
use crate::cli::pipeline::{Pipeline, RenderedReport, process_parallel_consume_ordered};
use crate::render::diagnostics::{DiagnosticFormat, sanitize_file_name_for_terminal};
use crate::syntax::{Dialect, answers, detect_line_ending};
use crate::workspace::{
    ComputedAnswers, LoadedFile, Overrides, PlanRequest, TestDetection, TestFile, load_file,
};
use details::{PuzzleResultDrawing, PuzzleResultJson};
use save::{PlanResult, save_answers};

/// Smaller files are solved in parallel, with their output buffered. A larger one streams its output.
const MAX_BUFFERED_FILE_BYTES: u64 = 256 << 10;
/// The judge's lines are printed in chunks of about this size.
const OUTPUT_CHUNK_BYTES: usize = 32 << 10;

#[derive(clap::Args)]
pub struct SolveArgs {
    /// Puzzle files or directories [default: standard input]
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    filter: IncludeArgs,
    /// Draw each board and its route
    #[arg(long, conflicts_with = "format")]
    show: bool,
    /// How to print the answers
    #[arg(long, value_enum, default_value_t)]
    format: SolveFormat,
    /// Record the answers, in answer files or in `// expect` lines
    #[arg(long, requires = "files")]
    pub write: bool,
    /// With --write, replace recorded answers that differ
    #[arg(long, requires = "write")]
    force: bool,
    #[command(flatten)]
    budget_args: BudgetArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum SolveFormat {
    #[default]
    Judge,
    Json,
}

/// A worker thread's result for one section. It is small, as a pack has many.
struct SolvedSection {
    /// `None` if the section holds no puzzle.
    output: Option<PuzzleOutput>,
    /// Present with `--write`.
    answers: Option<Box<ComputedAnswers>>,
}

enum PuzzleOutput {
    /// The judge's answer, if it is proven.
    Judge(Dialect, Option<i64>),
    Json(Box<PuzzleResultJson>),
    Drawing(Box<PuzzleResultDrawing>),
}

struct SolvedFile {
    rendered: RenderedReport,
    /// Present with `--write`.
    plan: Option<PlanResult>,
}

struct SolveCommand<'a> {
    args: &'a SolveArgs,
    pipeline: &'a Pipeline,
    has_several_files: bool,
}

pub fn run_solve(args: SolveArgs, console: &mut Console) -> CommandResult {
    let paths = if args.files.is_empty() { vec!["-".into()] } else { args.files.clone() };
    if args.write && paths.iter().any(|path| path == "-") {
        return Err(
            "--write saves answers beside a file, so it cannot take standard input".to_owned()
        );
    }
    if args.format == SolveFormat::Json {
        console.start_json_array();
    }
    let overrides = Overrides { budget: args.budget_args.budget, ..args.filter.to_overrides() };
    let detection = if args.write { TestDetection::Off } else { TestDetection::On };
    let mut pipeline = Pipeline::new(RuleSet::Answers, DiagnosticFormat::Concise);
    let mut discovery = pipeline.discover_tests(&paths, overrides, detection, console);
    if args.write {
        discovery.deduplicate_tests();
    }
    let tests = &discovery.tests;
    pipeline.start_progress("Solving", tests.len(), console);

    let command =
        SolveCommand { args: &args, pipeline: &pipeline, has_several_files: tests.len() > 1 };
    let mut plans = Vec::new();
    let mut is_first_chunk = true;
    process_parallel_consume_ordered(
        tests,
        |test| command.solve_small_file_buffering_output(test),
        |test, buffered| {
            let mut print_chunk = |chunk: &str| {
                if args.show && !std::mem::take(&mut is_first_chunk) {
                    console.print_stdout("\n");
                }
                console.print_stdout(chunk);
            };
            let solved = match buffered {
                Some((solved, chunks)) => {
                    chunks.iter().for_each(|chunk| print_chunk(chunk));
                    solved
                }
                None => command.solve_file(test, &mut print_chunk),
            };
            pipeline.print_report(&solved.rendered, console);
            plans.extend(solved.plan.map(|plan| (test, plan)));
        },
    );
    pipeline.finish_or_report_no_puzzles(console);
    if args.write {
        save_answers(tests, &plans, console);
    }
    Ok(())
}

impl SolveCommand<'_> {
    /// Solves one small file among several, and returns its output. `None` for any other file.
    fn solve_small_file_buffering_output(
        &self,
        test: &TestFile,
    ) -> Option<(SolvedFile, Vec<String>)> {
        let metadata = self.has_several_files.then(|| test.file.path.metadata())?.ok()?;
        if !metadata.is_file() || metadata.len() > MAX_BUFFERED_FILE_BYTES {
            return None;
        }
        let mut chunks = Vec::new();
        let solved = self.solve_file(test, &mut |chunk| chunks.push(chunk.to_owned()));
        Some((solved, chunks))
    }

    fn solve_file(&self, test: &TestFile, print: &mut dyn FnMut(&str)) -> SolvedFile {
        let solved = match self.pipeline.load_input(&test.file) {
            Ok(file) => self.solve_loaded_file(test, &file, print),
            Err(rendered) => SolvedFile { rendered: *rendered, plan: None },
        };
        let report = &solved.rendered.report;
        if report.puzzle_count == 0 && report.error_count > 0 {
            self.print_missing_puzzle_placeholder(test, report, print);
        }
        solved
    }

    fn solve_loaded_file(
        &self,
        test: &TestFile,
        file: &LoadedFile,
        print: &mut dyn FnMut(&str),
    ) -> SolvedFile {
        let input = &test.file;
        let text = file.decode_text().text;
        let newline = self.args.write.then(|| detect_line_ending(&text));
        let summarize = |located: LocatedSection, outcome: Option<&SolveOutcome>| SolvedSection {
            output: located
                .section
                .has_puzzle()
                .then(|| self.build_puzzle_output(located, outcome)),
            answers: newline.map(|newline| {
                ComputedAnswers::from_section(&text, newline, located, outcome).into()
            }),
        };

        let mut printer = PuzzlePrinter::new(input.display_name(), self.has_several_files, print);
        let mut answers = ComputedAnswers::default();
        let consume = |solved: SolvedSection| {
            if let Some(output) = solved.output {
                printer.print_puzzle_result(output);
            }
            if let Some(section_answers) = solved.answers {
                answers.append_answers(*section_answers);
            }
        };
        let context = test.build_analysis_context(file);
        let mut rendered = self.pipeline.analyze_text(input, &text, context, summarize, consume);
        printer.flush_judge_lines();

        let plan = self
            .args
            .write
            .then(|| self.plan_answer_writes(test, file, answers, &mut rendered.report));
        SolvedFile { rendered, plan: plan.flatten() }
    }

    #[inline]
    fn build_puzzle_output(
        &self,
        located: LocatedSection,
        outcome: Option<&SolveOutcome>,
    ) -> PuzzleOutput {
        if self.args.show {
            return PuzzleOutput::Drawing(PuzzleResultDrawing::new(located, outcome).into());
        }
        if self.args.format == SolveFormat::Json {
            return PuzzleOutput::Json(PuzzleResultJson::new(located, outcome).into());
        }
        let moves = outcome.and_then(|outcome| outcome.verdict.answer());
        PuzzleOutput::Judge(
            located.dialect(),
            moves.map(|moves| answers::to_judge_answer(located.dialect(), moves)),
        )
    }

    /// `None` if the file has no puzzle, or if a failure was added to its `report`.
    fn plan_answer_writes(
        &self,
        test: &TestFile,
        file: &LoadedFile,
        answers: ComputedAnswers,
        report: &mut FileReport,
    ) -> Option<PlanResult> {
        let path = &test.file.absolute;
        report.failures.extend(test.load_answers().failure);
        if report.puzzle_count == 0 || !report.failures.is_empty() {
            return None;
        }
        if report.error_count > 0 {
            return Some(Err("each puzzle needs a proven answer".to_owned()));
        }
        let options = &test.file.settings.options;
        let request = PlanRequest { options, replace: self.args.force, load_answer: &load_file };
        Some(answers.plan_writes(path, file, &test.pairing, request))
    }

    /// A file with no puzzle gets one `?`, as a program that reads the output expects a line.
    fn print_missing_puzzle_placeholder(
        &self,
        test: &TestFile,
        report: &FileReport,
        print: &mut dyn FnMut(&str),
    ) {
        if self.args.format == SolveFormat::Json {
            let reason = report.diagnostics.first().map(|first| first.diagnostic.message.clone());
            print(
                &PuzzleResultJson::for_missing_puzzle(reason)
                    .serialize_with_path_and_number(&test.file.display_name(), 1),
            );
        } else if !self.args.show {
            print("?\n");
        }
    }
}

/// Numbers the puzzles of one file, and prints them.
struct PuzzlePrinter<'a> {
    file_name: String,
    /// The text before the label of each drawing.
    drawing_prefix: String,
    puzzle_count: usize,
    judge_lines: String,
    print: &'a mut dyn FnMut(&str),
}

impl<'a> PuzzlePrinter<'a> {
    fn new(file_name: String, shows_file_name: bool, print: &'a mut dyn FnMut(&str)) -> Self {
        let drawing_prefix = if shows_file_name {
            sanitize_file_name_for_terminal(&file_name) + ": "
        } else {
            String::new()
        };
        Self { file_name, drawing_prefix, puzzle_count: 0, judge_lines: String::new(), print }
    }

    fn print_puzzle_result(&mut self, output: PuzzleOutput) {
        let index = self.puzzle_count;
        self.puzzle_count += 1;
        match output {
            PuzzleOutput::Judge(dialect, answer) => {
                answers::write_answer_line(&mut self.judge_lines, dialect, index + 1, answer);
                if self.judge_lines.len() >= OUTPUT_CHUNK_BYTES {
                    self.flush_judge_lines();
                }
            }
            PuzzleOutput::Json(entry) => {
                (self.print)(&entry.serialize_with_path_and_number(&self.file_name, index + 1))
            }
            PuzzleOutput::Drawing(drawing) => {
                (self.print)(&drawing.format_with_label(&self.drawing_prefix, index))
            }
        }
    }

    fn flush_judge_lines(&mut self) {
        if !self.judge_lines.is_empty() {
            (self.print)(&self.judge_lines);
            self.judge_lines.clear();
        }
    }
}
