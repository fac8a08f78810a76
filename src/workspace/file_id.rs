//! The identity of a file, whichever link it is reached through.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Equal for all the names of one file.
#[derive(PartialEq, Eq, Hash)]
pub enum FileId {
    Existing { device: u64, index: u64 },
    Missing(PathBuf),
}

impl FileId {
    pub fn from_path(path: &Path) -> Self {
        match read_link_info(path) {
            Ok(LinkInfo { device, index, .. }) => Self::Existing { device, index },
            Err(_) => Self::Missing(path.to_owned()),
        }
    }
}

pub(super) fn has_hard_links(path: &Path) -> io::Result<bool> {
    Ok(read_link_info(path)?.link_count > 1)
}

struct LinkInfo {
    device: u64,
    index: u64,
    link_count: u64,
}

#[cfg(unix)]
fn read_link_info(path: &Path) -> io::Result<LinkInfo> {
    use std::os::unix::fs::MetadataExt;

    let metadata = path.metadata()?;
    Ok(LinkInfo { device: metadata.dev(), index: metadata.ino(), link_count: metadata.nlink() })
}

#[cfg(windows)]
fn read_link_info(path: &Path) -> io::Result<LinkInfo> {
    let info = winapi_util::file::information(winapi_util::Handle::from_path_any(path)?)?;
    Ok(LinkInfo {
        device: info.volume_serial_number(),
        index: info.file_index(),
        link_count: info.number_of_links(),
    })
}

/// The metadata that changes when a file is written or replaced.
#[derive(PartialEq, Eq)]
pub struct FileState {
    id: FileId,
    len: u64,
    pub modified: SystemTime,
}

impl FileState {
    /// `None` if there is no file at `path`.
    pub fn read_from(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            id: FileId::from_path(path),
            len: metadata.len(),
            modified: metadata.modified().ok()?,
        })
    }
}
