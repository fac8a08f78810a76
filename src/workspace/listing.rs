//! File names, and the entries of a directory.

use std::io;
use std::path::{Path, PathBuf};

pub fn get_file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn is_snake_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("snake"))
}

/// The entries of one directory, each sorted by name.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    directories: Vec<String>,
    pub non_unicode_count: usize,
}

/// A directory that does not exist is empty: an editor may have a file open in one.
pub fn list_directory(directory: &Path) -> io::Result<Listing> {
    let mut listing = Listing::default();
    let entries = match directory.read_dir() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(listing),
        result => result?,
    };
    for entry in entries {
        let entry = entry?;
        let is_directory = entry
            .file_type()
            .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir());
        match entry.file_name().into_string() {
            Ok(name) if is_directory => listing.directories.push(name),
            Ok(name) => listing.files.push(name),
            Err(_) => listing.non_unicode_count += 1,
        }
    }
    listing.files.sort_unstable();
    listing.directories.sort_unstable();
    Ok(listing)
}

/// The other directories in the parent of `directory`, which has this `listing`.
pub fn iter_sibling_directories(
    directory: &Path,
    listing: Listing,
) -> impl Iterator<Item = PathBuf> {
    let names = listing.directories.into_iter().filter(|name| name != get_file_name(directory));
    names.map(|name| directory.with_file_name(name))
}
