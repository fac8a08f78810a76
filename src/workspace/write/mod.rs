//! Writes a file without destroying bytes that the caller did not read.
//!
//! A write either succeeds or leaves the old content whole, and leaves no other file behind.

mod in_place;
mod steps;
#[cfg(test)]
mod tests;

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::file_id::has_hard_links;
use super::interrupt::acquire_exit_delay_guard;
use super::load::{ContentStamp, LoadedFile, load_if_present, read_content_fingerprint};
use crate::syntax::MAX_FILE_BYTES;
use in_place::overwrite_in_place;
use steps::{WriteStep, run_write_step};

/// The waits before further attempts to replace a file that another program has open.
const RETRY_DELAYS_MS: [u64; 8] = [5, 10, 20, 40, 80, 160, 320, 640];
/// Windows: access denied, sharing violation and lock violation.
const FILE_IN_USE_CODES: [i32; 3] = [5, 32, 33];

/// Gives the file at `path` the content `bytes`, unless it no longer matches `stamp`.
///
/// Its owner, its permissions and all links to it survive.
pub fn write_file_if_unmodified(path: &Path, stamp: ContentStamp, bytes: &[u8]) -> io::Result<()> {
    let _guard = acquire_exit_delay_guard();
    write_without_interrupt_guard(path, stamp, bytes)
}

/// Creates all of `files` in `directory` or, on failure, none. The error names its path.
pub fn create_files_with_rollback(
    directory: &Path,
    files: &[(PathBuf, String)],
) -> Result<(), (PathBuf, io::Error)> {
    let _guard = acquire_exit_delay_guard();
    let is_missing = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
    let new_directories: Vec<&Path> = directory.ancestors().take_while(is_missing).collect();
    let mut new_files = Vec::new();
    let mut create_all = || {
        fs::create_dir_all(directory).map_err(|error| (directory.to_owned(), error))?;
        for (path, text) in files {
            write_without_interrupt_guard(path, ContentStamp::Absent, text.as_bytes())
                .map_err(|error| (path.clone(), error))?;
            new_files.push(path);
        }
        Ok(())
    };
    let result = create_all();
    if result.is_err() {
        // The first error is the one to report.
        for path in new_files {
            let _ = fs::remove_file(path);
        }
        for path in new_directories {
            let _ = fs::remove_dir(path);
        }
    }
    result
}

fn write_without_interrupt_guard(path: &Path, stamp: ContentStamp, bytes: &[u8]) -> io::Result<()> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("it would be larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    let target = resolve_symlink_target(path)?;
    let result = retry_on_transient_error(is_file_in_use, || match stamp {
        ContentStamp::Absent => create_new_file_atomically(&target, bytes),
        ContentStamp::Content { .. } => replace_file(&target, stamp, bytes),
    });
    // The same change may have been written already, through another link to the file.
    let is_written = || {
        read_content_fingerprint(&target)
            .is_ok_and(|current| current == ContentStamp::from_bytes(bytes))
    };
    match result {
        Err(error)
            if error.kind() == ErrorKind::AlreadyExists
                && stamp != ContentStamp::Absent
                && is_written() =>
        {
            Ok(())
        }
        result => result,
    }
}

/// Follows symbolic links, so that the file behind a link is replaced and the link stays.
fn resolve_symlink_target(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(_) if !path.is_symlink() => std::path::absolute(path),
        result => result,
    }
}

/// On Windows, an indexer or a virus scanner briefly holds a file open after each change.
fn is_file_in_use(error: &io::Error) -> bool {
    cfg!(windows) && error.raw_os_error().is_some_and(|code| FILE_IN_USE_CODES.contains(&code))
}

fn retry_on_transient_error(
    is_transient: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for milliseconds in RETRY_DELAYS_MS {
        match attempt() {
            Err(error) if is_transient(&error) => {
                std::thread::sleep(Duration::from_millis(milliseconds))
            }
            result => return result,
        }
    }
    attempt()
}

fn create_new_file_atomically(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut temporary = create_temporary_file(target)?;
    write_and_sync_file(temporary.as_file_mut(), bytes)?;
    match run_write_step(WriteStep::Rename, || Ok(temporary.persist_noclobber(target)?)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Err(make_concurrent_modification_error())
        }
        result => result.map(drop),
    }
}

fn replace_file(target: &Path, stamp: ContentStamp, bytes: &[u8]) -> io::Result<()> {
    let Ok(metadata) = fs::metadata(target) else {
        return Err(make_concurrent_modification_error());
    };
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let Some(mut temporary) = create_tempfile_with_same_metadata(target, &metadata)? else {
        return overwrite_in_place(target, || load_and_verify_unmodified(target, stamp), bytes);
    };
    write_and_sync_file(temporary.as_file_mut(), bytes)?;
    // The comparison comes after the slow steps, so that no edit fits between it and the rename.
    load_and_verify_unmodified(target, stamp)?;
    run_write_step(WriteStep::Rename, || Ok(temporary.persist(target)?)).map(drop)
}

/// An empty file with the owner and permissions of `target`. `None` if renaming a new file over
/// `target` would break its hard links or change its owner, or if its directory is read-only.
fn create_tempfile_with_same_metadata(
    target: &Path,
    metadata: &Metadata,
) -> io::Result<Option<NamedTempFile>> {
    if has_hard_links(target)? {
        return Ok(None);
    }
    let temporary = match create_temporary_file(target) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return Ok(None),
        result => result?,
    };
    let copy_owner = || copy_owner_and_xattrs(target, metadata, temporary.as_file());
    if run_write_step(WriteStep::CopyOwner, copy_owner).is_err() {
        return Ok(None);
    }
    run_write_step(WriteStep::CopyPermissions, || {
        temporary.as_file().set_permissions(metadata.permissions())
    })?;
    Ok(Some(temporary))
}

/// Copies the owner and the extended attributes, which include access control lists, to `file`.
#[cfg(unix)]
fn copy_owner_and_xattrs(target: &Path, metadata: &Metadata, file: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    fchown(file, Some(metadata.uid()), Some(metadata.gid()))?;
    // A file system without extended attributes has none to lose.
    for name in xattr::list(target).into_iter().flatten() {
        file.set_xattr(&name, &xattr::get(target, &name)?.unwrap_or_default())?;
    }
    Ok(())
}

/// A new file inherits the access rules of its directory.
#[cfg(windows)]
fn copy_owner_and_xattrs(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

fn create_temporary_file(target: &Path) -> io::Result<NamedTempFile> {
    let directory = target.parent().unwrap_or(target);
    // `File::create_new` gives the permissions of an ordinary new file, and not those of a private one.
    let create = || tempfile::Builder::new().make_in(directory, |path| File::create_new(path));
    run_write_step(WriteStep::CreateTemporary, create)
}

fn write_and_sync_file(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    run_write_step(WriteStep::Write, || file.write_all(bytes))?;
    run_write_step(WriteStep::Sync, || file.sync_all())
}

fn load_and_verify_unmodified(target: &Path, stamp: ContentStamp) -> io::Result<LoadedFile> {
    let current = run_write_step(WriteStep::Compare, || Ok(load_if_present(target)?))?;
    current
        .filter(|file| file.compute_content_fingerprint() == stamp)
        .ok_or_else(make_concurrent_modification_error)
}

fn make_concurrent_modification_error() -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, "it changed after it was read, and is left as it is")
}
