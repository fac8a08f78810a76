//! `snake-lsp stats`.

use serde::Serialize;

use super::CommandResult;
use crate::analysis::{
    AnalysisOptions, LocatedSection, NEVER_CANCELLED, RuleSet, SolveOutcome,
    create_search_budget_for_section,
};
use crate::cli::args::{BudgetArgs, PathArgs, TableFormat};
use crate::cli::console::Console;
use crate::cli::pipeline::{Pipeline, RenderedReport, process_parallel_consume_ordered};
use crate::mistakes::{self, Mistake};
use crate::render::diagnostics::{DiagnosticFormat, sanitize_file_name_for_terminal};
use crate::render::json::to_json_line;
use crate::render::label::PuzzleLabel;
use crate::render::table::{self, Align, TableColumn};
use crate::solver::RouteCount;
use crate::syntax::{Dialect, Section};
use crate::workspace::{InputFile, Overrides, TestDetection, TestFile};

#[derive(clap::Args)]
pub struct StatsArgs {
    #[command(flatten)]
    inputs: PathArgs,
    /// How to print the figures
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    #[command(flatten)]
    budget_args: BudgetArgs,
}

/// One puzzle. Its fields are the keys of the JSON output.
#[derive(Serialize)]
struct StatsRow {
    /// The text of the table's first column.
    #[serde(skip)]
    label: String,
    path: String,
    puzzle: usize,
    title: Option<String>,
    #[serde(flatten)]
    metrics: PuzzleMetrics,
}

/// The metrics of one puzzle, computed on a worker thread.
#[derive(Serialize)]
struct PuzzleMetrics {
    rows: Option<u16>,
    cols: Option<u16>,
    length: Option<usize>,
    verdict: &'static str,
    moves: Option<u32>,
    routes: Option<u64>,
    routes_exact: bool,
    catches: Option<Vec<&'static str>>,
    /// The mistakes for which the budget ran out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    may_catch: Vec<&'static str>,
    #[serde(skip)]
    dialect: Dialect,
}

/// A column's heading, alignment and cell formatter.
type ColumnSpec = (&'static str, Align, fn(&StatsRow) -> Option<String>);

const COLUMNS: &[ColumnSpec] = &[
    ("Puzzle", Align::Left, |row| Some(row.label.clone())),
    ("Size", Align::Right, |row| Some(format!("{} x {}", row.metrics.rows?, row.metrics.cols?))),
    ("Length", Align::Right, |row| Some(row.metrics.length?.to_string())),
    ("Moves", Align::Right, |StatsRow { metrics, .. }| {
        Some(metrics.moves.map_or(metrics.verdict.to_owned(), |moves| moves.to_string()))
    }),
    ("Shortest routes", Align::Right, |StatsRow { metrics, .. }| {
        Some(format!("{}{}", if metrics.routes_exact { "" } else { "at least " }, metrics.routes?))
    }),
    ("Catches", Align::Left, |StatsRow { metrics, .. }| {
        let caught = metrics.catches.as_ref()?.iter().map(|name| name.to_string());
        let undecided = metrics.may_catch.iter().map(|name| format!("perhaps {name}"));
        let names: Vec<String> = caught.chain(undecided).collect();
        Some(if names.is_empty() { "none".to_owned() } else { names.join(", ") })
    }),
];

pub fn run_stats(args: StatsArgs, console: &mut Console) -> CommandResult {
    let overrides =
        Overrides { budget: args.budget_args.budget, ..args.inputs.filter.to_overrides() };
    let mut pipeline = Pipeline::new(RuleSet::Answers, DiagnosticFormat::Concise);
    let paths = args.inputs.get_paths_or_current_directory();
    let mut discovery = pipeline.discover_tests(&paths, overrides, TestDetection::On, console);
    discovery.deduplicate_tests();
    let tests = &discovery.tests;
    pipeline.start_progress("Counting", tests.len(), console);

    let mut rows = Vec::new();
    let collect_file =
        |test: &TestFile, (rendered, mut file_rows): (RenderedReport, Vec<StatsRow>)| {
            pipeline.print_report(&rendered, console);
            if tests.len() > 1 {
                prefix_labels_with_file_name(&test.file, &mut file_rows);
            }
            rows.append(&mut file_rows);
        };
    process_parallel_consume_ordered(
        tests,
        |test| compute_file_stats(&pipeline, test),
        collect_file,
    );
    pipeline.finish_or_report_no_puzzles(console);

    if args.format == TableFormat::Json {
        console.start_json_array();
        rows.iter().for_each(|row| console.print_stdout(to_json_line(row)));
    } else if !rows.is_empty() {
        print_stats_table(&rows, console);
        Dialect::ALL
            .into_iter()
            .for_each(|dialect| print_uncaught_mistakes(&rows, dialect, console));
    }
    Ok(())
}

fn compute_file_stats(pipeline: &Pipeline, test: &TestFile) -> (RenderedReport, Vec<StatsRow>) {
    let input = &test.file;
    let file = match pipeline.load_input(input) {
        Ok(file) => file,
        Err(rendered) => return (*rendered, Vec::new()),
    };
    let measure_puzzle = |located: LocatedSection, outcome: Option<&SolveOutcome>| {
        located.section.has_puzzle().then(|| {
            let metrics =
                PuzzleMetrics::measure_section(located.section, outcome, &input.settings.options);
            (PuzzleLabel::new(located), located.title().map(str::to_owned), metrics)
        })
    };
    let mut rows = Vec::new();
    let push_row = |measured: Option<(PuzzleLabel, _, _)>| {
        let Some((label, title, metrics)) = measured else { return };
        let index = rows.len();
        let label = label.format_numbered(index);
        rows.push(StatsRow {
            label,
            path: input.display_name(),
            puzzle: index + 1,
            title,
            metrics,
        });
    };
    let text = file.decode_text().text;
    let context = test.build_analysis_context(&file);
    let rendered = pipeline.analyze_text(input, &text, context, measure_puzzle, push_row);
    (rendered, rows)
}

/// Prefixes the labels of `rows` with the file name. A single untitled puzzle, such as a contest
/// test, is labelled with the file name alone.
fn prefix_labels_with_file_name(input: &InputFile, rows: &mut [StatsRow]) {
    let name = sanitize_file_name_for_terminal(&input.display_name());
    match rows {
        [only] if only.title.is_none() => only.label = name,
        _ => rows.iter_mut().for_each(|row| row.label = format!("{name}: {}", row.label)),
    }
}

impl PuzzleMetrics {
    fn measure_section(
        section: &Section,
        outcome: Option<&SolveOutcome>,
        options: &AnalysisOptions,
    ) -> Self {
        let setup = section.setup.as_ref();
        let decided_outcome = outcome.filter(|outcome| outcome.verdict.answer().is_some());
        let decided_puzzle = section.as_puzzle().zip(decided_outcome);
        let create_budget =
            || create_search_budget_for_section(section, options.budget, &NEVER_CANCELLED);
        let routes = decided_puzzle
            .map(|(puzzle, outcome)| outcome.count_shortest_routes(puzzle, create_budget()));
        let catches = decided_puzzle.map(|(puzzle, _)| {
            mistakes::find_mistakes_exposed_by_puzzle(section.dialect, puzzle, &mut create_budget())
        });
        let list_names =
            |mistakes: &[Mistake]| mistakes.iter().map(|mistake| mistake.name()).collect();
        Self {
            rows: setup.map(|setup| setup.size().rows),
            cols: setup.map(|setup| setup.size().cols),
            length: setup.map(|setup| setup.snake().len()),
            verdict: outcome.map_or("invalid", |outcome| outcome.verdict.name()),
            moves: outcome.and_then(|outcome| outcome.verdict.answer()?),
            routes: routes
                .map(|(RouteCount::Exactly(routes) | RouteCount::AtLeast(routes))| routes),
            routes_exact: matches!(routes, Some(RouteCount::Exactly(_))),
            catches: catches.as_ref().map(|catches| list_names(&catches.caught)),
            may_catch: catches.map(|catches| list_names(&catches.undecided)).unwrap_or_default(),
            dialect: section.dialect,
        }
    }
}

fn print_stats_table(rows: &[StatsRow], console: &mut Console) {
    let headings = COLUMNS.iter().map(|&(heading, ..)| heading.to_owned()).collect();
    let format_cells = |row| {
        COLUMNS
            .iter()
            .map(|(.., format_cell)| format_cell(row).unwrap_or_else(|| "-".to_owned()))
            .collect()
    };
    let lines: Vec<Vec<String>> =
        std::iter::once(headings).chain(rows.iter().map(format_cells)).collect();
    let fit_column = |(index, &(_, align, _)): (usize, &ColumnSpec)| {
        TableColumn::fit_to_entries(align, lines.iter().map(|line| &line[index]))
    };
    let columns: Vec<TableColumn> = COLUMNS.iter().enumerate().map(fit_column).collect();
    lines.iter().for_each(|line| console.print_stdout(table::format_row(&columns, line)));
}

/// Lists the classic mistakes that none of the puzzles of `dialect` is proven to catch.
fn print_uncaught_mistakes(rows: &[StatsRow], dialect: Dialect, console: &mut Console) {
    let iter_metrics =
        || rows.iter().map(|row| &row.metrics).filter(|metrics| metrics.dialect == dialect);
    let caught_lists: Vec<&Vec<&str>> =
        iter_metrics().filter_map(|metrics| metrics.catches.as_ref()).collect();
    if caught_lists.is_empty() {
        return;
    }
    let mut uncaught = Mistake::list_catchable(dialect);
    uncaught.retain(|mistake| !caught_lists.iter().any(|caught| caught.contains(&mistake.name())));
    if uncaught.is_empty() {
        return console
            .print_stdout(format!("\nThe {dialect} puzzles catch every classic mistake.\n"));
    }
    let is_certain =
        iter_metrics().all(|metrics| metrics.catches.is_some() && metrics.may_catch.is_empty());
    let verb = if is_certain { "catches" } else { "is known to catch" };
    console.print_stdout(format!("\nNo {dialect} puzzle {verb} these mistakes:\n"));
    let width = uncaught.iter().map(|mistake| mistake.name().len()).max().unwrap_or(0);
    for mistake in uncaught {
        console.print_stdout(format!(
            "  {:width$}  {}\n",
            mistake.name(),
            mistake.describe_behaviour(dialect)
        ));
    }
}
