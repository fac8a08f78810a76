//! The totals of a run, and the exit status that follows from them.

use std::process::ExitCode;

use crate::analysis::FileReport;

#[derive(Default)]
pub struct RunReport {
    pub puzzle_count: usize,
    /// The number of puzzles whose proven answer was compared with a recorded one.
    pub verified_count: usize,
    pub error_count: usize,
    pub warning_count: usize,
    /// The number of things that the command could not do, such as reading or writing a file.
    pub failure_count: usize,
    pub denies_warnings: bool,
}

impl RunReport {
    pub fn add_file_report(&mut self, report: &FileReport) {
        self.puzzle_count += report.puzzle_count;
        self.verified_count += report.verified_count;
        self.error_count += report.error_count;
        self.warning_count += report.warning_count;
        self.failure_count += report.failures.len();
    }

    /// The only source of an exit status: 2 for a failure, 1 for an error, and otherwise 0.
    pub fn to_exit_code(&self) -> ExitCode {
        if self.failure_count > 0 {
            ExitCode::from(2)
        } else if self.error_count > 0 || self.denies_warnings && self.warning_count > 0 {
            ExitCode::from(1)
        } else {
            ExitCode::SUCCESS
        }
    }
}
