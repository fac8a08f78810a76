//! `snake-lsp generate`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::CommandResult;
use crate::cli::args::{build_dialect_argument_parser, get_seed_or_random};
use crate::cli::console::Console;
use crate::cli::progress::ProgressHandle;
use crate::diagnostic::format_count_with_noun;
use crate::generate::{
    self, Difficulty, GeneratedTest, GenerationError, MAX_LENGTH, MAX_PACK_LEVELS, MAX_SIDE,
    PackRequest,
};
use crate::mistakes::Mistake;
use crate::puzzle::Limits;
use crate::syntax::Dialect;
use crate::workspace::create_files_with_rollback;

/// No board of the largest size comes near this.
const MAX_MOVES: u32 = 10_000;
/// In a larger maze, proving that no wall is redundant can take more than a minute.
const MAX_HARDEST_SIDE: u32 = 30;

#[derive(clap::Args)]
#[command(after_help = "A RANGE is a number, or two with both ends included, such as 4..8.\n\
    Exit status: 0 done, 1 the request could not be met, 2 could not run.")]
pub struct GenerateArgs {
    /// The format and the rules
    #[arg(long, value_parser = build_dialect_argument_parser(), default_value_t)]
    dialect: Dialect,
    /// Rows of a board [default: the contest's limits]
    #[arg(long, value_name = "RANGE", value_parser = parse_range::<MAX_SIDE>)]
    rows: Option<RangeInclusive<u32>>,
    /// Columns of a board [default: the contest's limits]
    #[arg(long, value_name = "RANGE", value_parser = parse_range::<MAX_SIDE>)]
    cols: Option<RangeInclusive<u32>>,
    /// Segments of a snake [default: the contest's limits]
    #[arg(long, value_name = "RANGE", value_parser = parse_range::<MAX_LENGTH>)]
    length: Option<RangeInclusive<u32>>,
    /// Make so many different levels, easiest first
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PACK_LEVELS)))]
    count: u32,
    /// Spread the levels' fewest moves evenly over this range
    #[arg(long, value_name = "RANGE", group = "difficulty", value_parser = parse_range::<MAX_MOVES>)]
    moves: Option<RangeInclusive<u32>>,
    /// As many moves as the search can find
    #[arg(long, group = "difficulty")]
    hardest: bool,
    /// No route, for a reason other than walls alone
    #[arg(long, group = "difficulty", conflicts_with = "unique")]
    unsolvable: bool,
    /// Exactly one shortest route
    #[arg(long)]
    unique: bool,
    /// A solution with this classic mistake gets each puzzle wrong
    #[arg(long, value_name = "MISTAKE", value_parser = build_mistake_argument_parser())]
    catches: Option<Mistake>,
    /// Make a contest's whole set of tests
    #[arg(long, conflicts_with_all = ["rows", "cols", "length", "count", "difficulty", "unique", "catches"])]
    suite: bool,
    /// Write 01.in, 01.ans, ... into this directory, in the contest's exact form
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The same seed gives the same puzzles [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn build_mistake_argument_parser() -> impl TypedValueParser<Value = Mistake> {
    PossibleValuesParser::new(Mistake::ALL.map(Mistake::name)).try_map(|name| {
        Mistake::ALL.into_iter().find(|mistake| mistake.name() == name).ok_or("unknown mistake")
    })
}

fn parse_range<const MAX: u32>(text: &str) -> Result<RangeInclusive<u32>, String> {
    let parse_bound = |word: &str| match word.trim().parse::<u64>() {
        Ok(number) if (1..=MAX.into()).contains(&number) => Ok(number as u32),
        Ok(_) => Err(format!("it must be from 1 to {MAX}")),
        Err(_) => Err("expected a number, or a range such as 4..8".to_owned()),
    };
    let (min, max) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    match (parse_bound(min)?, parse_bound(max)?) {
        (min, max) if min > max => Err(format!("the range is empty; try {max}..{min}")),
        (min, max) => Ok(min..=max),
    }
}

pub fn run_generate(args: GenerateArgs, console: &mut Console) -> CommandResult {
    let dialect = args.dialect;
    let seed = get_seed_or_random(args.seed);
    args.validate_limits()?;
    if let Some(directory) = &args.out {
        // Also checked before the search, to fail fast.
        ensure_paths_absent(&build_input_and_answer_paths(directory, args.count as usize))?;
    }
    let result = args.generate_tests(seed, &console.start_progress("Generating", 1));
    console.finish_progress();
    match (result, &args.out) {
        (Ok(tests), None) => console.print_stdout(format_level_pack(dialect, &tests, seed)),
        (Ok(tests), Some(directory)) => {
            write_test_files(dialect, &tests, directory)?;
            let tests = format_count_with_noun(tests.len(), "test");
            let directory = directory.display();
            console.print_stderr(format_args!("Wrote {tests} to {directory} with --seed {seed}."));
        }
        (Err(error), _) => {
            console.report_error(&error);
            if matches!(error, GenerationError::NotFound { .. }) {
                console.print_stderr(format_args!(
                    "help: ask for less, allow other sizes, or try a seed other than {seed}"
                ));
            }
        }
    }
    Ok(())
}

impl GenerateArgs {
    fn resolve_size_limits(&self) -> Limits {
        let contest = self.dialect.limits().clone();
        Limits {
            rows: self.rows.clone().unwrap_or(contest.rows),
            cols: self.cols.clone().unwrap_or(contest.cols),
            lengths: self.length.clone().unwrap_or(contest.lengths),
        }
    }

    /// Validates the constraints that depend on more than one flag.
    fn validate_limits(&self) -> Result<(), String> {
        let limits = self.resolve_size_limits();
        let allowed = self.dialect.limits();
        if self.out.is_some() && !limits.is_within(allowed) {
            let contest = self.dialect.contest_name();
            let size = allowed.max_board_size();
            let min_length = allowed.min_snake_length();
            let max_length = allowed.max_snake_length();
            return Err(format!(
                "--out writes tests for {contest}, which allows {size} and {min_length} to {max_length} segments"
            ));
        }
        if self.hardest && *limits.rows.end().max(limits.cols.end()) > MAX_HARDEST_SIDE {
            return Err(format!("--hardest takes at most {MAX_HARDEST_SIDE} rows and columns"));
        }
        Ok(())
    }

    fn generate_tests(
        &self,
        seed: u64,
        progress: &ProgressHandle,
    ) -> Result<Vec<GeneratedTest>, GenerationError> {
        let on_progress = |step_count| progress.advance_by_fraction(1, step_count);
        if self.suite {
            return generate::generate_suite(self.dialect, seed, &on_progress).collect();
        }
        let difficulty = match &self.moves {
            Some(moves) => Difficulty::Moves(moves.clone()),
            None if self.hardest => Difficulty::Hardest,
            None if self.unsolvable => Difficulty::Unsolvable,
            None => Difficulty::Any,
        };
        let Self { dialect, count, unique, catches, .. } = *self;
        let request = PackRequest {
            dialect,
            limits: self.resolve_size_limits(),
            count,
            difficulty,
            unique,
            catches,
        };
        let levels = generate::generate_level_pack(&request, seed, &on_progress)?;
        let to_titled_test = |(number, level)| GeneratedTest {
            title: format!("Level {number}"),
            levels: vec![level],
        };
        Ok((1..).zip(levels).map(to_titled_test).collect())
    }
}

fn format_level_pack(dialect: Dialect, tests: &[GeneratedTest], seed: u64) -> String {
    let mut parts = vec![format!("// Generated with --seed {seed}\n")];
    for GeneratedTest { title, levels } in tests {
        for level in levels {
            let moves = level.moves.map_or(-1, i64::from);
            let puzzle = dialect.print(level.puzzle.as_puzzle());
            parts.push(format!("{title}\n// expect {moves}\n{puzzle}"));
        }
    }
    parts.extend(dialect.file_format().has_terminator.then(|| "0 0 0\n".to_owned()));
    parts.join("\n")
}

/// The input and answer paths of `test_count` tests, zero-padded so that they sort in order.
fn build_input_and_answer_paths(directory: &Path, test_count: usize) -> Vec<[PathBuf; 2]> {
    let digit_count = test_count.to_string().len().max(2);
    let build_pair = |number| {
        ["in", "ans"].map(|extension| directory.join(format!("{number:0digit_count$}.{extension}")))
    };
    (1..=test_count).map(build_pair).collect()
}

fn ensure_paths_absent(paths: &[[PathBuf; 2]]) -> CommandResult {
    match paths.iter().flatten().find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(format!(
            "{} exists already, so nothing was written; choose another directory",
            path.display()
        )),
        None => Ok(()),
    }
}

fn write_test_files(dialect: Dialect, tests: &[GeneratedTest], directory: &Path) -> CommandResult {
    let paths = build_input_and_answer_paths(directory, tests.len());
    ensure_paths_absent(&paths)?;
    let texts = tests
        .iter()
        .flat_map(|test| [test.format_input(dialect), test.format_expected_output(dialect)]);
    let files: Vec<(PathBuf, String)> = paths.into_iter().flatten().zip(texts).collect();
    create_files_with_rollback(directory, &files).map_err(|(path, error)| {
        format!("cannot write {}, so nothing was written: {error}", path.display())
    })
}
