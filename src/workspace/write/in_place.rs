//! Overwrites a file that cannot be replaced by a rename, and rolls back on failure.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::steps::{WriteStep, run_write_step};
use crate::workspace::load::LoadedFile;

/// Two threads may reach one file through different hard links.
static IN_PLACE_LOCK: Mutex<()> = Mutex::new(());

/// `load_old` returns the current content of `target`, or fails if that is not the expected one.
pub fn overwrite_in_place(
    target: &Path,
    load_old: impl FnOnce() -> io::Result<LoadedFile>,
    new: &[u8],
) -> io::Result<()> {
    let _guard = IN_PLACE_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    let mut file = run_write_step(WriteStep::Open, || File::options().write(true).open(target))?;
    let old = load_old()?;
    let Err(error) = grow_then_overwrite_file(&mut file, old.bytes().len(), new) else {
        return Ok(());
    };
    // The failure may repeat past the last byte that changed, so only the result counts.
    let _ = file.set_len(old.bytes().len() as u64);
    let _ = write_at(&mut file, 0, old.bytes());
    if file_content_equals(target, old.bytes()) {
        Err(error)
    } else {
        Err(save_backup_and_build_error(old.bytes(), error))
    }
}

/// Grows the file first, so that a full disk fails before any old byte changes.
fn grow_then_overwrite_file(file: &mut File, old_len: usize, new: &[u8]) -> io::Result<()> {
    let (head, tail) = new.split_at(old_len.min(new.len()));
    run_write_step(WriteStep::Append, || write_at(file, head.len(), tail))?;
    run_write_step(WriteStep::Sync, || file.sync_all())?;
    run_write_step(WriteStep::Overwrite, || write_at(file, 0, head))?;
    run_write_step(WriteStep::Sync, || file.sync_all())?;
    run_write_step(WriteStep::Truncate, || file.set_len(new.len() as u64))
}

fn write_at(file: &mut File, offset: usize, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(bytes)
}

fn file_content_equals(path: &Path, expected: &[u8]) -> bool {
    fs::read(path).is_ok_and(|actual| actual == expected)
}

/// A copy-on-write file system needs free space even to restore the `old` content.
fn save_backup_and_build_error(old: &[u8], cause: io::Error) -> io::Error {
    let save = || -> io::Result<_> {
        let mut backup = tempfile::Builder::new().prefix("snake-lsp-backup-").tempfile()?;
        backup.write_all(old)?;
        Ok(backup.keep()?.1)
    };
    io::Error::other(match save() {
        Ok(path) => format!("{cause}; its old content is in {}", path.display()),
        Err(error) => format!("{cause}; its old content could not be restored: {error}"),
    })
}
