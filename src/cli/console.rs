//! Standard output and standard error, and the count of the problems that were printed.
//!
//! Printing never fails, so a closed stream changes neither a command's work nor its exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};

use super::progress::ProgressHandle;
use super::run_report::RunReport;
use crate::diagnostic::replace_control_characters;

const STDOUT_BUFFER_BYTES: usize = 64 << 10;

pub struct Console {
    pub report: RunReport,
    stdout: BufWriter<Box<dyn Write>>,
    /// The first error of standard output. Nothing is written after it.
    stdout_error: Option<io::Error>,
    /// Present while standard output is a JSON array: the number of its elements so far.
    json_element_count: Option<usize>,
    progress: ProgressHandle,
    /// Whether the progress bar and standard output are both on the terminal.
    shares_terminal: bool,
}

impl Console {
    pub fn new() -> Self {
        Self {
            report: RunReport::default(),
            stdout: BufWriter::with_capacity(STDOUT_BUFFER_BYTES, Box::new(io::stdout())),
            stdout_error: None,
            json_element_count: None,
            progress: ProgressHandle::default(),
            shares_terminal: false,
        }
    }

    /// Enables colour escapes on standard output. Call it before printing.
    pub fn enable_stdout_colour(&mut self) {
        *self.stdout.get_mut() = wrap_for_colour(io::stdout());
    }

    /// From now on, each [`Self::print_stdout`] adds one element to a JSON array.
    pub fn start_json_array(&mut self) {
        self.json_element_count = Some(0);
    }

    /// Starts a progress bar for `file_count` files, and returns a handle for worker threads.
    pub fn start_progress(&mut self, verb: &'static str, file_count: usize) -> ProgressHandle {
        self.progress = ProgressHandle::start_delayed(verb, file_count);
        self.shares_terminal = self.progress.is_enabled() && io::stdout().is_terminal();
        self.progress.clone()
    }

    pub fn finish_progress(&mut self) {
        std::mem::take(&mut self.progress).finish_and_clear();
        self.shares_terminal = false;
    }

    /// Prints to standard output.
    pub fn print_stdout(&mut self, output: impl AsRef<[u8]>) {
        let separator = match self.json_element_count {
            None => "",
            Some(0) => "[\n",
            Some(_) => ",\n",
        };
        self.json_element_count = self.json_element_count.map(|count| count + 1);
        let write_output = |stdout: &mut dyn Write| {
            stdout.write_all(separator.as_bytes())?;
            stdout.write_all(output.as_ref())
        };
        if !self.shares_terminal {
            return self.write_stdout(write_output);
        }
        self.progress.clone().suspend_during(|| {
            self.write_stdout(write_output);
            self.write_stdout(|stdout| stdout.flush());
        })
    }

    /// Prints text to standard error that is sanitized already, and may have colour escapes.
    pub fn print_presanitized_text_to_stderr(&mut self, text: &str) {
        // Both streams may go to one log, which should have them in order.
        self.write_stdout(|stdout| stdout.flush());
        // If standard error is closed, there is nowhere to report that.
        let _ = self
            .progress
            .suspend_during(|| wrap_for_colour(io::stderr()).write_all(text.as_bytes()));
    }

    /// Prints one sanitized line to standard error.
    pub fn print_stderr(&mut self, message: impl Display) {
        self.print_presanitized_text_to_stderr(
            &(replace_control_characters(&message.to_string()) + "\n"),
        );
    }

    /// Reports an error in the input, which gives exit status 1.
    pub fn report_error(&mut self, message: impl Display) {
        self.report.error_count += 1;
        self.print_stderr(format_args!("error: {message}"));
    }

    /// Reports something that the command could not do, which gives exit status 2.
    pub fn report_operational_failure(&mut self, message: impl Display) {
        self.report.failure_count += 1;
        self.print_stderr(format_args!("error: {message}"));
    }

    /// Closes the JSON array, flushes standard output, and returns the exit status.
    pub fn finish_with_exit_code(mut self) -> ExitCode {
        self.finish_progress();
        if let Some(element_count) = self.json_element_count.take() {
            self.print_stdout(if element_count == 0 { "[]\n" } else { "\n]\n" });
        }
        self.write_stdout(|stdout| stdout.flush());
        // A reader such as `head` closes the pipe once it has enough.
        if let Some(error) = self.stdout_error.take()
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.report_operational_failure(format_args!(
                "cannot write to standard output: {error}"
            ));
        }
        self.report.to_exit_code()
    }

    fn write_stdout(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.stdout_error.is_none() {
            self.stdout_error = write(&mut self.stdout).err();
        }
    }
}

pub fn supports_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// Older Windows consoles need the escapes translated.
fn wrap_for_colour<S: RawStream + AsLockedWrite + 'static>(stream: S) -> Box<dyn Write> {
    match AutoStream::choice(&stream) {
        ColorChoice::Never => Box::new(stream),
        choice => Box::new(AutoStream::new(stream, choice)),
    }
}
