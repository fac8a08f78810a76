//! Runs a user's program on one input, within limits, and leaves no process behind.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::diagnostic::replace_control_characters;

/// A program whose stdout exceeds this is killed. Of stderr, this many trailing bytes are kept.
pub const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// The interval between polls of a running program grows from this to `MAX_POLL_INTERVAL`.
const MIN_POLL_INTERVAL: Duration = Duration::from_micros(200);
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(5);
/// Timeout for a pipe to close. Only a process that has left the group can hold it open.
const PIPE_CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Program<'a> {
    pub path: OsString,
    pub args: Vec<OsString>,
    pub time_limit: Duration,
    /// Once this is set, the program is stopped and a run fails with `ErrorKind::Interrupted`.
    pub interrupted: &'a AtomicBool,
}

pub struct ProgramRun {
    pub termination: Termination,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Termination {
    Exited(ExitStatus),
    TimedOut,
    TooMuchOutput,
}

/// A program and its descendants. They are killed on drop.
struct ProcessGroupGuard(Box<dyn ChildWrapper>);

/// The trailing bytes of a pipe, which a dedicated thread reads.
struct PipeCapture {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when the pipe has closed.
    closed: Receiver<()>,
}

impl Program<'_> {
    pub fn run_on_input(&self, input: &str) -> io::Result<ProgramRun> {
        let mut group = self.spawn_process_group(input)?;
        let stdout = PipeCapture::spawn_reader(group.0.stdout().take().expect("it is piped"));
        let stderr = PipeCapture::spawn_reader(group.0.stderr().take().expect("it is piped"));
        let termination = self.wait_for_termination(&mut group, &stdout)?;
        drop(group);
        let (stdout, stderr) = (stdout.into_bytes(), stderr.into_bytes());
        let termination =
            if stdout.len() > MAX_OUTPUT_BYTES { Termination::TooMuchOutput } else { termination };
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Ok(ProgramRun { termination, stdout, stderr })
    }

    fn spawn_process_group(&self, input: &str) -> io::Result<ProcessGroupGuard> {
        // A file, as a judge gives. Writing to a pipe would block if the program did not read.
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        let mut command = CommandWrap::with_new(&self.path, |command| {
            command.args(&self.args).stdin(file).stdout(Stdio::piped()).stderr(Stdio::piped());
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        command.spawn().map(ProcessGroupGuard).map_err(|error| self.build_spawn_error(error))
    }

    fn build_spawn_error(&self, error: io::Error) -> io::Error {
        let name = replace_control_characters(&self.path.to_string_lossy());
        let hint = match error.kind() {
            io::ErrorKind::NotFound if name.contains(' ') => {
                "; no shell is started, so give the program and each argument as a word of its own"
                    .to_owned()
            }
            io::ErrorKind::NotFound if std::path::Path::new(&self.path).is_file() => {
                format!("; for the file in this directory, write `./{name}`")
            }
            io::ErrorKind::PermissionDenied => {
                "; compile a source file first, or name its interpreter before it".to_owned()
            }
            _ => String::new(),
        };
        io::Error::other(format!("cannot start `{name}`: {error}{hint}"))
    }

    fn wait_for_termination(
        &self,
        group: &mut ProcessGroupGuard,
        stdout: &PipeCapture,
    ) -> io::Result<Termination> {
        let start_time = Instant::now();
        let mut poll_interval = MIN_POLL_INTERVAL;
        loop {
            if self.interrupted.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            }
            // Poll only the child: the group would also wait for its remaining descendants.
            if let Some(status) = group.0.inner_mut().try_wait()? {
                return Ok(Termination::Exited(status));
            }
            if lock_buffer(&stdout.bytes).len() > MAX_OUTPUT_BYTES {
                return Ok(Termination::TooMuchOutput);
            }
            if start_time.elapsed() >= self.time_limit {
                return Ok(Termination::TimedOut);
            }
            thread::sleep(poll_interval);
            poll_interval = MAX_POLL_INTERVAL.min(poll_interval + poll_interval / 4);
        }
    }
}

impl Drop for ProcessGroupGuard {
    fn drop(&mut self) {
        // Killing fails if all have ended, which is as good. The program itself may have left the
        // group, and waiting for it would then never end.
        let _ = self.0.start_kill();
        let _ = self.0.inner_mut().start_kill();
        let _ = self.0.wait();
    }
}

impl PipeCapture {
    fn spawn_reader(mut pipe: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let (sender, closed) = mpsc::channel();
        let shared = Arc::downgrade(&bytes);
        thread::spawn(move || {
            let _sender = sender;
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = pipe.read(&mut chunk)
                && let Some(shared) = shared.upgrade()
            {
                let mut bytes = lock_buffer(&shared);
                if bytes.len() > 2 * MAX_OUTPUT_BYTES {
                    bytes.drain(..MAX_OUTPUT_BYTES);
                }
                bytes.extend_from_slice(&chunk[..length]);
            }
        });
        Self { bytes, closed }
    }

    fn into_bytes(self) -> Vec<u8> {
        let _ = self.closed.recv_timeout(PIPE_CLOSE_TIMEOUT);
        std::mem::take(&mut lock_buffer(&self.bytes))
    }
}

fn lock_buffer(bytes: &Mutex<Vec<u8>>) -> MutexGuard<'_, Vec<u8>> {
    bytes.lock().unwrap_or_else(PoisonError::into_inner)
}
