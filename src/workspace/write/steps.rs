//! The steps of a write that can fail. Tests inject a failure after each.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteStep {
    CreateTemporary,
    CopyOwner,
    CopyPermissions,
    Write,
    Sync,
    Compare,
    Rename,
    Open,
    Append,
    Overwrite,
    Truncate,
}

#[cfg(test)]
thread_local! {
    /// The number of steps that succeed before one fails on this thread.
    pub static STEPS_BEFORE_FAILURE: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) };
    pub static FAILED_STEP: std::cell::Cell<Option<WriteStep>> = const { std::cell::Cell::new(None) };
}

#[cfg(not(test))]
pub fn run_write_step<T>(_: WriteStep, action: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    action()
}

#[cfg(test)]
pub fn run_write_step<T>(step: WriteStep, action: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let remaining = STEPS_BEFORE_FAILURE.get();
    STEPS_BEFORE_FAILURE.set(remaining.and_then(|count| count.checked_sub(1)));
    if remaining != Some(0) {
        return action();
    }
    FAILED_STEP.set(Some(step));
    // A rename is atomic. Any other step may take effect and still report an error.
    if step != WriteStep::Rename {
        action()?;
    }
    Err(io::ErrorKind::StorageFull.into())
}
