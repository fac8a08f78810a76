//! `snake-lsp render`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::CommandResult;
use crate::cli::console::Console;
use crate::cli::selection::{SelectedPuzzle, SelectionArgs};
use crate::diagnostic::format_count_with_noun;
use crate::render::picture::{self, Figure, FigureSolution};
use crate::render::verdict::{format_move_and_route_counts, format_verdict_headline};
use crate::solver::Verdict;
use crate::workspace::{FileId, read_content_fingerprint, write_file_if_unmodified};

const MAX_PUZZLES: usize = 1_000;
/// On a page, the cells of a larger board would be smaller than a millimetre.
const MAX_SIDE: u16 = 200;

#[derive(clap::Args)]
pub struct RenderArgs {
    #[command(flatten)]
    selection: SelectionArgs,
    /// Draw a shortest route, with its steps numbered
    #[arg(long)]
    solution: bool,
    /// The file to write: NAME.svg for one puzzle, or NAME.html for a sheet to print
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
}

#[derive(Clone, Copy)]
enum OutputFormat {
    Image,
    Sheet,
}

impl OutputFormat {
    fn from_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Image),
            "html" | "htm" => Some(Self::Sheet),
            _ => None,
        }
    }

    fn max_puzzles(self) -> usize {
        match self {
            Self::Image => 1,
            Self::Sheet => MAX_PUZZLES,
        }
    }
}

pub fn run_render(args: RenderArgs, console: &mut Console) -> CommandResult {
    let output = args.output.display();
    let Some(output_format) = OutputFormat::from_extension(&args.output) else {
        return Err(format!("cannot tell what to write: {output} must end in .svg or .html"));
    };
    let input = args.selection.resolve_input_file()?;
    if input.read_file_id() == FileId::from_path(&args.output) {
        return Err(format!("{output} is the puzzle file; choose another name"));
    }
    let stamp = read_content_fingerprint(&args.output)
        .map_err(|error| format!("cannot replace {output}: {error}"))?;
    let title = derive_sheet_title(&input.path);
    let Some(puzzles) = args.selection.load_puzzles(input, output_format.max_puzzles(), console)
    else {
        return Ok(());
    };
    let is_too_large = |selected: &&SelectedPuzzle| {
        selected.section.size.rows.max(selected.section.size.cols) > MAX_SIDE
    };
    if let Some(SelectedPuzzle { label, section, .. }) = puzzles.iter().find(is_too_large) {
        let size = section.size;
        return Err(format!(
            "{label} is {size}, but a picture holds {MAX_SIDE} x {MAX_SIDE} at most"
        ));
    }
    let figures = build_figures(&puzzles, args.solution, console);
    let markup = match output_format {
        OutputFormat::Image => picture::render_svg(&figures[0]),
        OutputFormat::Sheet => picture::render_html_worksheet(&title, &figures),
    };
    write_file_if_unmodified(&args.output, stamp, markup.as_bytes())
        .map_err(|error| format!("cannot write {output}: {error}"))?;
    console.print_stderr(format_args!(
        "Wrote {} to {output}",
        format_count_with_noun(figures.len(), "puzzle")
    ));
    for figure in &figures {
        if figure.solution.as_ref().is_some_and(|solution| !solution.is_proven) {
            let advice = "a larger --budget may decide it";
            console.report_error(format_args!("{} is undecided; {advice}", figure.title));
        }
    }
    Ok(())
}

fn derive_sheet_title(input: &Path) -> String {
    let name = input.file_stem().filter(|&name| name != "-");
    name.map_or("Snake puzzles".to_owned(), |name| name.to_string_lossy().into_owned())
}

fn build_figures<'a>(
    puzzles: &'a [SelectedPuzzle],
    with_solutions: bool,
    console: &mut Console,
) -> Vec<Figure<'a>> {
    let progress = console.start_progress("Solving", puzzles.len());
    let figures = puzzles.par_iter().map(|selected| {
        let solution = with_solutions.then(|| solve_for_figure(selected));
        progress.advance_by_fraction(1, 1);
        let title = &selected.label;
        let dialect = selected.section.dialect;
        Figure { title, dialect, puzzle: selected.as_puzzle(), solution }
    });
    let figures = figures.collect();
    console.finish_progress();
    figures
}

fn solve_for_figure(selected: &SelectedPuzzle) -> FigureSolution {
    let outcome = selected.solve_puzzle();
    let summary = match &outcome.verdict {
        Verdict::Solved(route) => format_move_and_route_counts(
            route,
            outcome.count_shortest_routes(selected.as_puzzle(), selected.create_budget()),
        ),
        _ => format_verdict_headline(&selected.section, Some(&outcome)),
    };
    let is_proven = outcome.verdict.answer().is_some();
    FigureSolution { summary, route: outcome.best_route().cloned(), is_proven }
}
