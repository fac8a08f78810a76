//! The command line.

mod args;
mod commands;
mod console;
mod pipeline;
mod progress;
mod rewrite;
mod run_report;
mod selection;
mod wildcards;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::workspace::defer_signals_during_writes;
use commands::{CommandResult, check, explain, fmt, generate, play, render, solve, stats, stress};
use console::Console;

/// Checks and solves snake puzzles, on the command line and in your editor.
#[derive(Parser)]
#[command(
    name = "snake-lsp",
    version,
    after_help = "Exit status: 0 clean, 1 errors found, 2 could not run."
)]
struct CliArgs {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report what is wrong with puzzle files
    Check(check::CheckArgs),
    /// Print the fewest moves, as the contest's judge expects them
    Solve(solve::SolveArgs),
    /// Give puzzle files their canonical layout
    Fmt(fmt::FmtArgs),
    /// Check routes against a puzzle
    Play(play::PlayArgs),
    /// Draw one puzzle as SVG, or a sheet of them as HTML
    Render(render::RenderArgs),
    /// List each puzzle's size, moves and shortest routes, and the mistakes that it catches
    Stats(stats::StatsArgs),
    /// Make levels or a contest's tests, each with its proven answer
    Generate(generate::GenerateArgs),
    /// Find a small input on which a solution fails
    Stress(stress::StressArgs),
    /// Show a rule's page, or list the rules
    Explain {
        /// A rule's code, such as `broken-snake`
        code: Option<String>,
    },
    /// Run the language server on standard input and output
    Serve {
        /// Accepted for editors that pass it
        #[arg(long)]
        stdio: bool,
        /// End when the process with this id does
        #[arg(long = "clientProcessId", value_name = "ID")]
        client_process_id: Option<u32>,
    },
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn writes_files(&self) -> bool {
        match self {
            Self::Check(args) => args.fix,
            Self::Solve(args) => args.write,
            Self::Fmt(args) => !args.check,
            Self::Render(_) | Self::Generate(_) | Self::Serve { .. } => true,
            _ => false,
        }
    }
}

/// Runs the `snake-lsp` command with the arguments of this process.
pub fn run() -> ExitCode {
    let command = CliArgs::parse().command;
    let mut console = Console::new();
    if let Err(failure) = run_command(command, &mut console) {
        console.report_operational_failure(failure);
    }
    console.finish_with_exit_code()
}

fn run_command(command: Command, console: &mut Console) -> CommandResult {
    if command.writes_files() {
        defer_signals_during_writes().map_err(|error| format!("cannot handle signals: {error}"))?;
    }
    match command {
        Command::Check(args) => check::run_check(args, console),
        Command::Solve(args) => solve::run_solve(args, console),
        Command::Fmt(args) => fmt::run_fmt(args, console),
        Command::Play(args) => play::run_play(args, console),
        Command::Render(args) => render::run_render(args, console),
        Command::Stats(args) => stats::run_stats(args, console),
        Command::Generate(args) => generate::run_generate(args, console),
        Command::Stress(args) => stress::run_stress(args, console),
        Command::Explain { code } => explain::run_explain(code.as_deref(), console),
        Command::Serve { client_process_id, .. } => {
            crate::lsp::run_language_server(client_process_id).map_err(|error| error.to_string())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CliArgs::command(), "snake-lsp", &mut script);
            console.print_stdout(script);
            Ok(())
        }
    }
}
