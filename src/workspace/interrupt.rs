//! Delays Ctrl+C and similar signals until no write is in progress.

use std::io;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// Each write holds it shared, and whatever ends the process holds it exclusively.
static WRITE_LOCK: RwLock<()> = RwLock::new(());

/// The process outlives the returned guard.
pub(super) fn acquire_exit_delay_guard() -> RwLockReadGuard<'static, ()> {
    WRITE_LOCK.read().unwrap_or_else(PoisonError::into_inner)
}

/// Blocks until no write is in progress. No write starts while the returned guard lives.
pub fn drain_and_block_writes() -> RwLockWriteGuard<'static, ()> {
    WRITE_LOCK.write().unwrap_or_else(PoisonError::into_inner)
}

/// Must run before any other thread starts, because threads inherit the signal mask.
#[cfg(unix)]
pub fn defer_signals_during_writes() -> io::Result<()> {
    use nix::sys::signal::{SigSet, Signal, raise};

    // With this signal blocked, a write past `ulimit -f` returns an error and can be rolled back.
    SigSet::from(Signal::SIGXFSZ).thread_block()?;
    let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    signals.thread_block()?;
    let forward_signals = move || -> nix::Result<()> {
        loop {
            let signal = signals.wait()?;
            let _guard = drain_and_block_writes();
            // The signal gets its original disposition, which under `nohup` is to be ignored.
            signals.thread_unblock()?;
            raise(signal)?;
            signals.thread_block()?;
        }
    };
    std::thread::Builder::new().spawn(forward_signals).map(drop)
}

#[cfg(windows)]
pub fn defer_signals_during_writes() -> io::Result<()> {
    /// What a shell reports for a command that Ctrl+C has ended.
    const INTERRUPTED_STATUS: i32 = 130;

    let exit_after_writes = || {
        let _guard = drain_and_block_writes();
        std::process::exit(INTERRUPTED_STATUS)
    };
    ctrlc::set_handler(exit_after_writes).map_err(io::Error::other)
}
