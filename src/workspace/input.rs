//! A file that a command or the server was asked to read.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::file_id::FileId;
use super::load::{LoadError, LoadedFile, load_file, load_stdin};
use super::settings::{ConfigError, Settings, SettingsFinder};
use crate::analysis::{self, FileKind, FileReport};

/// How a file became an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The user named it, so it is read whatever it is called.
    Named,
    /// A walk took it for `*.snake` or `include`.
    Matched,
    /// A walk took it because its directory holds tests. It is never written.
    Detected,
}

#[derive(Clone)]
pub struct InputFile {
    /// As the user would write it.
    pub path: PathBuf,
    pub absolute: PathBuf,
    pub settings: Arc<Settings>,
    pub origin: Origin,
}

/// The diagnostics of a file that holds no puzzles, such as an answer file or `snake.toml`.
pub struct RelatedReport {
    /// As the user would write it.
    pub path: PathBuf,
    pub absolute: PathBuf,
    pub text: String,
    pub report: FileReport,
}

impl InputFile {
    pub fn from_named_path(path: &Path, finder: &mut SettingsFinder) -> Result<Self, ConfigError> {
        let absolute = to_absolute(path);
        let settings = finder.find_for_file(&absolute)?;
        Ok(Self { path: path.to_owned(), settings, absolute, origin: Origin::Named })
    }

    pub fn kind(&self) -> FileKind {
        FileKind::from_path(&self.path)
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// The path for messages. It is not sanitized.
    pub fn display_name(&self) -> String {
        if self.is_stdin() {
            "<stdin>".to_owned()
        } else {
            self.path.to_string_lossy().into_owned()
        }
    }

    pub fn read_file_id(&self) -> FileId {
        FileId::from_path(if self.is_stdin() { Path::new("/dev/stdin") } else { &self.absolute })
    }

    /// Reads the file, or returns the report that says why it cannot be read.
    pub fn load_content(&self) -> Result<LoadedFile, Box<FileReport>> {
        let result = if self.is_stdin() { load_stdin() } else { load_file(&self.path) };
        result.map_err(|error| {
            Box::new(match error {
                LoadError::TooLarge => {
                    FileReport::from_error(analysis::build_file_too_large_diagnostic())
                }
                LoadError::Io(error) => FileReport::from_failure(format!(
                    "cannot read {}: {error}",
                    self.display_name()
                )),
            })
        })
    }

    /// The path, as the user would write it, of the file at `absolute`. That is this file, or one in
    /// its directory or in a sibling directory.
    pub fn to_display_path(&self, absolute: &Path) -> PathBuf {
        let file_name = absolute.file_name().unwrap_or_default();
        let directory = self.path.parent().unwrap_or(&self.path);
        if absolute.parent() == self.absolute.parent() {
            return directory.join(file_name);
        }
        let sibling_name = absolute.parent().and_then(Path::file_name).unwrap_or_default();
        let sibling = match directory.components().next_back() {
            Some(Component::Normal(_)) => directory.with_file_name(sibling_name),
            _ => directory.join("..").join(sibling_name),
        };
        sibling.join(file_name)
    }
}

/// An absolute path with no `..` in it, so that its ancestors are the directories above it.
pub(super) fn to_absolute(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let components: Vec<Component> = absolute.components().collect();
    let Some(last_parent) = components.iter().rposition(|&part| part == Component::ParentDir)
    else {
        return absolute;
    };
    let (prefix, rest) = components.split_at(last_parent + 1);
    match PathBuf::from_iter(prefix).canonicalize() {
        Ok(directory) => directory.join(PathBuf::from_iter(rest)),
        Err(_) => absolute,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_display_path(path: &str, absolute: &str, other: &str, expected: &str) {
        let stdin = InputFile::from_named_path(Path::new("-"), &mut SettingsFinder::default());
        let input = InputFile { path: path.into(), absolute: absolute.into(), ..stdin.unwrap() };
        assert_eq!(input.to_display_path(other.as_ref()), Path::new(expected));
    }

    #[test]
    fn an_answer_path_is_relative_to_the_working_directory() {
        assert_display_path("t/in/1", "/w/t/in/1", "/w/t/out/2", "t/out/2");
        assert_display_path("1", "/w/t/in/1", "/w/t/out/2", "../out/2");
        assert_display_path("1.in", "/w/1.in", "/w/2.ans", "2.ans");
        if cfg!(windows) {
            assert_display_path(r"t\in\1", r"C:\w\t\in\1", r"c:\w\t\out\2", r"t\out\2");
        }
    }
}
