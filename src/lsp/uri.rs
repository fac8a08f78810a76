//! Document URIs, kept in the client's spelling.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tower_lsp::lsp_types::Url;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Uri(Arc<str>);

impl Uri {
    pub fn from_path(path: &Path) -> Option<Self> {
        Url::from_file_path(path).ok().map(|url| Self(url.as_str().into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns `None` unless the URI names a local file.
    pub fn to_file_path(&self) -> Option<PathBuf> {
        Url::parse(&self.0).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
    }

    /// Returns the last path segment, which has the file extension under any scheme.
    pub fn file_name(&self) -> &Path {
        let path = self.0.split(['?', '#']).next().unwrap_or_default();
        Path::new(path.rsplit('/').next().unwrap_or_default())
    }
}

impl From<&str> for Uri {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl Serialize for Uri {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Uri {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_uri(text: &str) -> Uri {
        text.into()
    }

    #[test]
    fn spellings_of_a_windows_path_name_one_file() {
        let path = parse_uri("file:///c%3A/Ann%20B/a.snake").to_file_path();
        assert!(path.is_some() && path == parse_uri("file:///c:/Ann B/a.snake").to_file_path());
        assert_eq!(
            parse_uri("vscode-vfs://x/c%3A/notes.md?ref=1").file_name(),
            Path::new("notes.md")
        );
        assert_eq!(parse_uri("git:/c%3A/a.snake").to_file_path(), None);
    }

    #[test]
    #[cfg(windows)]
    fn drives_and_shares_become_windows_paths() {
        assert_eq!(
            parse_uri("file:///c%3A/Ann/a.snake").to_file_path().unwrap(),
            Path::new(r"C:\Ann\a.snake")
        );
        let share = Path::new(r"\\server\share\a.snake");
        assert_eq!(Uri::from_path(share).unwrap().to_file_path().unwrap(), share);
    }
}
