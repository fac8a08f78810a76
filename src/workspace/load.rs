//! Reads a file, and records what was read.

use std::borrow::Cow;
use std::fmt;
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::syntax::MAX_FILE_BYTES;
use crate::syntax::layout::LayoutViolation;

/// The bytes of a file.
pub struct LoadedFile {
    bytes: Vec<u8>,
}

pub struct DecodedText<'a> {
    pub text: Cow<'a, str>,
    /// Some bytes did not decode, so writing `text` back would lose them.
    pub is_lossy: bool,
}

/// Identifies the content that was read from a path. It is not a modification time, which an edit
/// can leave unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContentStamp {
    Absent,
    Content { len: usize, hash: u64 },
}

impl ContentStamp {
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let hash = foldhash::quality::FixedState::default().hash_one(bytes);
        Self::Content { len: bytes.len(), hash }
    }
}

#[derive(Debug)]
pub enum LoadError {
    TooLarge,
    Io(io::Error),
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<LoadError> for io::Error {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Io(error) => error,
            LoadError::TooLarge => Self::other(error.to_string()),
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => {
                write!(f, "it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
            }
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl LoadedFile {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn compute_content_fingerprint(&self) -> ContentStamp {
        ContentStamp::from_bytes(&self.bytes)
    }

    pub fn decode_text(&self) -> DecodedText<'_> {
        let (text, _, is_lossy) = UTF_8.decode(&self.bytes);
        DecodedText { text, is_lossy }
    }

    /// Programs and archives have NUL bytes, and text has none.
    pub fn is_text(&self) -> bool {
        Encoding::for_bom(&self.bytes).is_some() || !self.bytes.contains(&0)
    }

    /// Whether it is a program or an archive. Text that only gained NUL bytes, from a crash or as
    /// UTF-16 without a byte-order mark, is not.
    pub fn is_binary(&self) -> bool {
        let is_text_or_nul =
            |byte: &u8| *byte == 0 || byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        !self.is_text() && !self.bytes.iter().all(is_text_or_nul)
    }

    pub fn find_bom_or_utf16_violation(&self) -> Option<LayoutViolation> {
        let (encoding, _) = Encoding::for_bom(&self.bytes)?;
        Some(if encoding == UTF_8 {
            LayoutViolation::ByteOrderMark
        } else {
            LayoutViolation::Utf16
        })
    }

    /// Encodes `text` with this file's encoding and byte-order mark.
    pub fn encode_with_original_encoding(&self, text: &str) -> Vec<u8> {
        let (encoding, mark_len) = Encoding::for_bom(&self.bytes).unwrap_or((UTF_8, 0));
        let mark = self.bytes[..mark_len].iter().copied();
        if encoding == UTF_8 {
            return mark.chain(text.bytes()).collect();
        }
        let to_bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        mark.chain(text.encode_utf16().flat_map(to_bytes)).collect()
    }
}

impl From<Vec<u8>> for LoadedFile {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes }
    }
}

pub fn load_file(path: &Path) -> Result<LoadedFile, LoadError> {
    let metadata = fs::metadata(path)?;
    // Opening a named pipe blocks until it has a writer. The shell's own, as in `<(generate)`, have one.
    let is_shell_pipe = path.starts_with("/dev/fd")
        || path.starts_with("/proc/self/fd")
        || path == Path::new("/dev/stdin");
    if metadata.is_dir() {
        return Err(io::Error::other("it is a directory").into());
    }
    if !metadata.is_file() && !is_shell_pipe {
        let message = "it is not a regular file; for a pipe, pass `-` and use standard input";
        return Err(io::Error::other(message).into());
    }
    if metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(LoadError::TooLarge);
    }
    load_stream(File::open(path)?, metadata.len() as usize)
}

pub fn load_stdin() -> Result<LoadedFile, LoadError> {
    load_stream(io::stdin().lock(), 0)
}

/// Loads the file at `path`, or returns `None` if there is none.
pub(super) fn load_if_present(path: &Path) -> Result<Option<LoadedFile>, LoadError> {
    match load_file(path) {
        Err(LoadError::Io(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// The stamp of what is at `path` now.
pub fn read_content_fingerprint(path: &Path) -> Result<ContentStamp, LoadError> {
    Ok(load_if_present(path)?
        .map_or(ContentStamp::Absent, |file| file.compute_content_fingerprint()))
}

/// The first `max_len` bytes of a regular file. Any other kind of file counts as empty.
pub(super) fn load_file_prefix(path: &Path, max_len: usize) -> io::Result<LoadedFile> {
    if !fs::metadata(path)?.is_file() {
        return Ok(Vec::new().into());
    }
    Ok(load_stream(File::open(path)?.take(max_len as u64), 0)?)
}

fn load_stream(reader: impl Read, size_hint: usize) -> Result<LoadedFile, LoadError> {
    let mut bytes = Vec::with_capacity(size_hint + 1);
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(LoadError::TooLarge) } else { Ok(LoadedFile { bytes }) }
}
