//! The flags that several commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::solver::Budget;
use crate::syntax::Dialect;
use crate::workspace::Overrides;

/// The files of a command that walks directories.
#[derive(clap::Args)]
pub struct PathArgs {
    /// Files, directories, or `-` for standard input [default: the current directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    pub filter: IncludeArgs,
}

impl PathArgs {
    pub fn get_paths_or_current_directory(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() }
    }
}

#[derive(clap::Args)]
pub struct IncludeArgs {
    /// In directories, take files that match this as well as *.snake
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    #[command(flatten)]
    dialect: DialectArgs,
}

impl IncludeArgs {
    pub fn to_overrides(&self) -> Overrides {
        Overrides {
            include: self.include.clone(),
            dialect: self.dialect.dialect,
            ..Overrides::default()
        }
    }
}

#[derive(clap::Args)]
pub struct StrictArgs {
    /// Hold files to the contest's limits and its exact bytes
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,
    /// Undo `strict = true` in snake.toml
    #[arg(long)]
    no_strict: bool,
}

impl StrictArgs {
    pub fn to_optional_strict_flag(&self) -> Option<bool> {
        (self.strict || self.no_strict).then_some(self.strict)
    }
}

#[derive(clap::Args)]
pub struct DialectArgs {
    /// Read files in this format, rather than judging it from their text
    #[arg(long, value_parser = build_dialect_argument_parser())]
    pub dialect: Option<Dialect>,
}

pub fn build_dialect_argument_parser() -> impl TypedValueParser<Value = Dialect> {
    let names = Dialect::ALL.map(|dialect| dialect.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Dialect>())
}

#[derive(clap::Args)]
pub struct BudgetArgs {
    #[arg(long, value_name = "N", help = format_budget_option_help())]
    pub budget: Option<u64>,
}

fn format_budget_option_help() -> String {
    let default = Budget::DEFAULT;
    format!(
        "Units of work for each puzzle past its contest's limits [default: {default}, about a second]"
    )
}

/// The choice between a table and JSON.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TableFormat {
    #[default]
    Text,
    Json,
}

/// The seed that was given, or else a random one that is short enough to type again.
pub fn get_seed_or_random(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000))
}
