//! Running and measuring whole processes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::editor::BINARY;
use crate::report::compute_percentile;

/// A command line and its standard input, which can be run repeatedly.
#[derive(Clone)]
pub struct BenchCommand {
    argv: Vec<String>,
    stdin_path: Option<PathBuf>,
}

impl BenchCommand {
    pub fn new(program: &Path, args: &[&str]) -> Self {
        let argv = std::iter::once(program.to_str().unwrap()).chain(args.iter().copied());
        Self { argv: argv.map(String::from).collect(), stdin_path: None }
    }

    pub fn new_snake_lsp(args: &[&str]) -> Self {
        Self::new(BINARY.as_ref(), args)
    }

    pub fn with_stdin(self, path: &Path) -> Self {
        Self { stdin_path: Some(path.to_owned()), ..self }
    }

    pub fn pin_to_one_core(self) -> Self {
        let taskset = ["taskset", "--cpu-list", "0"].map(String::from);
        Self { argv: taskset.into_iter().chain(self.argv).collect(), ..self }
    }

    /// Builds the command with `wrapper` prepended to `argv`.
    fn build_command(&self, wrapper: &[&str]) -> Command {
        let mut argv = wrapper.iter().copied().chain(self.argv.iter().map(String::as_str));
        let mut command = Command::new(argv.next().unwrap());
        // Cargo's `LD_LIBRARY_PATH` would slow down every process startup.
        command.args(argv).env_remove("LD_LIBRARY_PATH");
        command.stdin(
            self.stdin_path.as_ref().map_or(Stdio::null(), |path| File::open(path).unwrap().into()),
        );
        command
    }

    pub fn capture_stdout(&self) -> String {
        String::from_utf8(self.build_command(&[]).output().unwrap().stdout).unwrap()
    }

    pub fn measure_time(&self) -> Duration {
        let mut command = self.build_command(&[]);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let start_time = Instant::now();
        let status = command.status().unwrap();
        assert!(
            matches!(status.code(), Some(0 | 1)),
            "{:?} failed with {status}",
            self.argv.iter().take(2).collect::<Vec<_>>()
        );
        start_time.elapsed()
    }

    /// Returns the peak resident set size in MiB, or `None` if GNU time is not installed.
    pub fn measure_peak_memory(&self) -> Option<f64> {
        let output =
            self.build_command(&["time", "-f", "%M"]).stdout(Stdio::null()).output().ok()?;
        let kib: f64 = String::from_utf8_lossy(&output.stderr).lines().last()?.parse().ok()?;
        Some(kib / 1024.0)
    }
}

/// Returns the median time of each of `commands`. The runs are interleaved, so that transient
/// system load affects all commands equally.
pub fn measure_medians<const N: usize>(
    commands: [&BenchCommand; N],
    round_count: usize,
) -> [Duration; N] {
    let rounds: Vec<[Duration; N]> =
        (0..round_count).map(|_| commands.map(BenchCommand::measure_time)).collect();
    std::array::from_fn(|index| {
        compute_percentile(rounds.iter().map(|round| round[index]).collect(), 50)
    })
}

pub fn write_file(directory: &Path, name: &str, text: &str) -> PathBuf {
    let path = directory.join(name);
    std::fs::write(&path, text).unwrap();
    path
}

/// Compiles `source`, a path within the project, into `directory`. Returns the executable's path.
pub fn compile_cpp(directory: &Path, source: &str, optimization_flag: &str) -> PathBuf {
    let source_path = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
    let executable = directory.join(source_path.file_stem().unwrap());
    let status = Command::new("g++")
        .arg(optimization_flag)
        .arg(&source_path)
        .arg("-o")
        .arg(&executable)
        .status();
    assert!(status.is_ok_and(|status| status.success()), "could not compile {source} with g++");
    executable
}
