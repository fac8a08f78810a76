//! `snake-lsp play`.

mod grade;
mod headings;
mod spreadsheet;
mod submissions;

use std::io::{self, IsTerminal};
use std::path::Path;

use rayon::prelude::*;

use super::CommandResult;
use crate::cli::args::TableFormat;
use crate::cli::console::Console;
use crate::cli::selection::SelectionArgs;
use crate::diagnostic::replace_control_characters;
use crate::puzzle::{PlaybackOutcome, PlaybackResult};
use crate::render::drawing::TextDrawing;
use crate::render::json::to_json_line;
use crate::render::table::{self, Align, TableColumn};
use crate::syntax::route;
use crate::workspace::load_stdin;
use grade::{GradeStatus, RouteGrader};
use submissions::RouteSubmission;

const MAX_ROUTES: usize = 1_000_000;
/// `--show` crops a larger board.
const MAX_SIDE: u16 = 100;
/// Number of routes that are graded in parallel before their output is printed.
const ROUTES_PER_BATCH: usize = 2_048;

#[derive(clap::Args)]
pub struct PlayArgs {
    #[command(flatten)]
    selection: SelectionArgs,
    /// Moves such as RRDL [default: one route on each line of standard input, after an optional
    /// name and a colon, comma or tab]
    #[arg(value_name = "ROUTE")]
    routes: Vec<String>,
    /// Draw the board where each route stops
    #[arg(long, conflicts_with = "format")]
    show: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

pub fn run_play(args: PlayArgs, console: &mut Console) -> CommandResult {
    if args.routes.is_empty() && args.selection.file == Path::new("-") {
        return Err("standard input holds the puzzle, so give the routes as arguments".to_owned());
    }
    let is_file = |argument: &&String| !route::is_route(argument) && Path::new(argument).is_file();
    if let Some(file) = args.routes.iter().find(is_file) {
        return Err(format!("routes in a file come through standard input: `< {file}`"));
    }
    let input = args.selection.resolve_input_file()?;
    let Some(selected) =
        args.selection.load_puzzles(input, 1, console).and_then(|mut puzzles| puzzles.pop())
    else {
        return Ok(());
    };
    let sheet_text =
        if args.routes.is_empty() { read_routes_from_stdin(console)? } else { String::new() };
    let sheet = submissions::parse_submissions(&sheet_text, MAX_ROUTES + 1)?;
    sheet.notes.iter().for_each(|note| console.print_stderr(format_args!("note: {note}")));
    let argument_submissions = args.routes.iter().map(|route| RouteSubmission::parse_line(route));
    let submissions: Vec<_> = argument_submissions.chain(sheet.submissions).collect();
    if submissions.is_empty() {
        return Err(
            "there is no route to check: give some, as arguments or on standard input".into()
        );
    }
    if submissions.len() > MAX_ROUTES {
        return Err(format!("there are too many routes: the limit is {MAX_ROUTES}"));
    }
    let grader = RouteGrader { selected: &selected, verdict: selected.solve_puzzle().verdict };
    GradePrinter::new(&args, grader, &submissions)
        .grade_and_print_submissions(&submissions, console);
    Ok(())
}

fn read_routes_from_stdin(console: &mut Console) -> Result<String, String> {
    if io::stdin().is_terminal() {
        let eof_keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        console.print_stderr(format_args!("Type one route on each line, and end with {eof_keys}."));
    }
    let input = load_stdin().map_err(|error| format!("cannot read the routes: {error}"))?;
    Ok(input.decode_text().text.into_owned())
}

struct GradePrinter<'a> {
    args: &'a PlayArgs,
    grader: RouteGrader<'a>,
    /// For the name, the route and the remark.
    columns: [TableColumn; 3],
}

impl<'a> GradePrinter<'a> {
    fn new(args: &'a PlayArgs, grader: RouteGrader<'a>, submissions: &[RouteSubmission]) -> Self {
        let names = submissions.iter().filter_map(|line| line.name.as_deref());
        let columns = [
            TableColumn::fit_to_entries(Align::Left, names.map(replace_control_characters)),
            TableColumn::fit_to_entries(
                Align::Left,
                submissions.iter().map(RouteSubmission::normalize_route),
            ),
            TableColumn::fit_to_entries(Align::Left, std::iter::empty::<&str>()),
        ];
        Self { args, grader, columns }
    }

    fn grade_and_print_submissions(&self, submissions: &[RouteSubmission], console: &mut Console) {
        if self.args.format == TableFormat::Json {
            console.start_json_array();
        }
        let progress = console.start_progress("Playing", 1);
        let format_with_progress = |submission| {
            progress.advance_by_fraction(1, submissions.len());
            self.grade_and_format_submission(submission)
        };
        for batch in submissions.chunks(ROUTES_PER_BATCH) {
            for (status, output) in batch.par_iter().map(format_with_progress).collect::<Vec<_>>() {
                console.report.error_count += usize::from(status != GradeStatus::Solves);
                console.print_stdout(output);
            }
        }
    }

    fn grade_and_format_submission(&self, submission: &RouteSubmission) -> (GradeStatus, String) {
        let played =
            self.grader.selected.as_puzzle().play_route(route::parse_moves(submission.route));
        let grade = self.grader.grade_submission(submission, &played);
        if self.args.format == TableFormat::Json {
            return (grade.result, to_json_line(&grade));
        }
        let name = replace_control_characters(grade.name.unwrap_or_default());
        let cells = [
            name,
            replace_control_characters(&grade.route),
            self.grader.format_grade_description(&grade),
        ];
        let mut text = table::format_row(&self.columns, &cells);
        if self.args.show {
            text.extend([&self.draw_final_position(&played).render(), "\n\n"]);
        }
        (grade.result, text)
    }

    /// Draws the board where the route stops, with brackets around the cell of an illegal move.
    fn draw_final_position(&self, played: &PlaybackResult) -> TextDrawing {
        let selected = self.grader.selected;
        let setup = played.game.to_setup();
        let goal = selected.as_puzzle().goal;
        let dialect = selected.section.dialect;
        let drawing = TextDrawing::from_setup_and_goal(&setup, goal, dialect, MAX_SIDE);
        match played.outcome {
            PlaybackOutcome::Illegal(direction, _) => {
                drawing.with_bracketed_cell(setup.head().step(direction))
            }
            _ => drawing,
        }
    }
}
