//! The puzzles of one file that `play` or `render` works on.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::args::{BudgetArgs, DialectArgs};
use super::console::Console;
use super::pipeline::Pipeline;
use super::wildcards::expand_globs_on_windows;
use crate::analysis::{
    LocatedSection, NEVER_CANCELLED, RuleSet, SolveOutcome, create_search_budget_for_section,
};
use crate::diagnostic::format_count_with_noun;
use crate::puzzle::Puzzle;
use crate::render::diagnostics::DiagnosticFormat;
use crate::render::label::PuzzleLabel;
use crate::solver::Budget;
use crate::syntax::Section;
use crate::workspace::{InputFile, Overrides, SettingsFinder, TestFile};

#[derive(clap::Args)]
pub struct SelectionArgs {
    /// A puzzle file, or `-` for standard input
    pub file: PathBuf,
    /// Take only the puzzle with this number, from 1
    #[arg(long, value_name = "N")]
    puzzle: Option<NonZeroUsize>,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    budget_args: BudgetArgs,
}

/// A valid puzzle.
pub struct SelectedPuzzle {
    /// Its number and its title.
    pub label: String,
    pub section: Section,
    work_limit: u64,
}

impl SelectedPuzzle {
    pub fn as_puzzle(&self) -> Puzzle<'_> {
        self.section.as_puzzle().expect("only valid puzzles are selected")
    }

    pub fn solve_puzzle(&self) -> SolveOutcome {
        SolveOutcome::solve_section(&self.section, self.work_limit, &NEVER_CANCELLED)
            .expect("only valid puzzles are selected")
    }

    /// Returns a fresh budget for another search on this board.
    pub fn create_budget(&self) -> Budget<'static> {
        create_search_budget_for_section(&self.section, self.work_limit, &NEVER_CANCELLED)
    }
}

impl SelectionArgs {
    pub fn resolve_input_file(&self) -> Result<InputFile, String> {
        let [path] = &expand_globs_on_windows(std::slice::from_ref(&self.file))[..] else {
            return Err(format!("{} matches several files; name one", self.file.display()));
        };
        let overrides = Overrides {
            dialect: self.dialect.dialect,
            budget: self.budget_args.budget,
            ..Overrides::default()
        };
        InputFile::from_named_path(path, &mut SettingsFinder::new(overrides))
            .map_err(|error| error.to_string())
    }

    /// Returns from one to `max_count` puzzles of `input`, or reports why not and returns `None`.
    pub fn load_puzzles(
        &self,
        input: InputFile,
        max_count: usize,
        console: &mut Console,
    ) -> Option<Vec<SelectedPuzzle>> {
        let selected_index = self.puzzle.map(|number| number.get() - 1);
        let pipeline = Pipeline::new(RuleSet::Puzzles { selected_index }, DiagnosticFormat::Full);
        let test = TestFile::new(input);
        let file = pipeline.load_input(&test.file);
        let file = file.map_err(|rendered| pipeline.print_report(&rendered, console)).ok()?;

        let work_limit = test.file.settings.options.budget;
        let copy_puzzle = |located: LocatedSection, _: Option<&SolveOutcome>| {
            located
                .section
                .has_puzzle()
                .then(|| (PuzzleLabel::new(located), located.section.clone()))
        };
        let mut selected_puzzles = Vec::new();
        let mut index = 0;
        let keep_if_selected = |puzzle: Option<(PuzzleLabel, Section)>| {
            let Some((label, section)) = puzzle else { return };
            if selected_index.is_none_or(|requested| requested == index)
                && selected_puzzles.len() < max_count
            {
                selected_puzzles.push(SelectedPuzzle {
                    label: label.format_numbered(index),
                    section,
                    work_limit,
                });
            }
            index += 1;
        };
        let text = file.decode_text().text;
        let context = test.build_analysis_context(&file);
        let rendered =
            pipeline.analyze_text(&test.file, &text, context, copy_puzzle, keep_if_selected);
        pipeline.print_report(&rendered, console);
        let has_errors = rendered.report.error_count > 0;
        let puzzle_count = rendered.report.puzzle_count;
        // An error may explain why the selected puzzle is absent, but not why there are too many.
        let is_explained = has_errors && selected_puzzles.is_empty();
        if !is_explained
            && let Some(count_error) = self.find_puzzle_count_error(puzzle_count, max_count)
        {
            console.report_operational_failure(format_args!(
                "{} {count_error}",
                test.file.display_name()
            ));
            return None;
        }
        // If a puzzle is missing, the numbers of the others are wrong.
        (!has_errors).then_some(selected_puzzles)
    }

    /// Returns an error if a file of `puzzle_count` puzzles has none, lacks the requested one, or
    /// would yield more than `max_count`.
    fn find_puzzle_count_error(&self, puzzle_count: usize, max_count: usize) -> Option<String> {
        let count_clause = format!("has {}", format_count_with_noun(puzzle_count, "puzzle"));
        match self.puzzle {
            _ if puzzle_count == 0 => Some("has no puzzle".to_owned()),
            Some(number) if puzzle_count < number.get() => {
                Some(format!("{count_clause}, so there is no puzzle {number}"))
            }
            None if puzzle_count > max_count && max_count == 1 => {
                Some(format!("{count_clause}; choose one with --puzzle N"))
            }
            None if puzzle_count > max_count => Some(format!(
                "{count_clause}, and the limit is {max_count}; split it, or use --puzzle N"
            )),
            _ => None,
        }
    }
}
