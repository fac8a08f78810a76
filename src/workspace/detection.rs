//! Recognises tests by their content, where no `include` names them.

use std::io;
use std::path::{Path, PathBuf};

use super::load::load_file_prefix;
use super::settings::Settings;
use crate::analysis::AnalysisOptions;
use crate::syntax::{Dialect, Section, Tile};

/// The prefix lengths that are tried in turn. The last holds the largest board in UTF-16.
const PREFIX_LENGTHS: [usize; 3] = [4 << 10, 128 << 10, 4 << 20];
/// After this many bytes from one directory, only the shortest prefix of each file is read.
const MAX_DIRECTORY_BYTES: usize = 32 << 20;

/// Reads the start of files, up to a total limit.
struct PrefixReader {
    remaining_bytes: usize,
}

impl PrefixReader {
    fn new() -> Self {
        Self { remaining_bytes: MAX_DIRECTORY_BYTES }
    }

    /// The first section of the file at `path`, with its text. `None` if that is too long.
    fn parse_first_section(&mut self, path: &Path) -> io::Result<Option<(Section, String)>> {
        for max_len in PREFIX_LENGTHS {
            let prefix = load_file_prefix(path, max_len)?;
            self.remaining_bytes = self.remaining_bytes.saturating_sub(prefix.bytes().len());
            let text = prefix.decode_text().text;
            // The dialect of the settings is ignored, so that tests in another one are reported.
            let section =
                Section::parse(&text, AnalysisOptions::default().resolve_dialect(&text), true);
            if prefix.bytes().len() < max_len || section.examined_len < text.len() {
                return Ok(Some((section, text.into_owned())));
            }
            if self.remaining_bytes == 0 {
                break;
            }
        }
        Ok(None)
    }
}

fn parse_first_section(path: &Path) -> Option<Section> {
    let (section, _) = PrefixReader::new().parse_first_section(path).ok()??;
    Some(section)
}

/// The dialect of the file at `path`, if it starts with a valid puzzle.
pub fn detect_file_dialect(path: &Path) -> Option<Dialect> {
    parse_first_section(path)
        .filter(|section| section.as_puzzle().is_some())
        .map(|section| section.dialect)
}

/// Whether the file at `path` starts with a valid board and snake.
pub fn file_starts_with_valid_board(path: &Path) -> bool {
    parse_first_section(path).is_some_and(|section| section.setup.is_some())
}

/// Whether a walk takes the file at the absolute `path` if its directory holds tests.
pub fn is_autodetectable_test_input_path(path: &Path, settings: &Settings) -> bool {
    let has_extension = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("in"));
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    has_extension && !is_hidden && !settings.has_include_patterns() && !settings.is_excluded(path)
}

/// All candidates in `directory` if one of them is a test. Otherwise only those that cannot be read,
/// as each may be one.
pub fn detect_test_files_by_content(directory: &Path, settings: &Settings) -> Vec<PathBuf> {
    let paths = directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_candidate =
        |path: &PathBuf| is_autodetectable_test_input_path(path, settings) && !path.is_dir();
    let mut candidates: Vec<PathBuf> = paths.filter(is_candidate).collect();
    candidates.sort_unstable();
    let mut reader = PrefixReader::new();
    let mut unreadable = Vec::new();
    for path in &candidates {
        match reader.parse_first_section(path) {
            Ok(Some((section, text))) if resembles_snake_puzzle(&section, &text) => {
                return candidates;
            }
            Ok(_) => {}
            Err(_) => unreadable.push(path.clone()),
        }
    }
    unreadable
}

/// Whether `section` is a valid puzzle, or a damaged board that no other problem's test resembles:
/// one with floor, and with a single head and two segments that follow it.
fn resembles_snake_puzzle(section: &Section, text: &str) -> bool {
    if section.as_puzzle().is_some() {
        return true;
    }
    let find_only_segment = |index| {
        let mut matches =
            section.iter_source_tiles(text).filter(|piece| piece.tile == Tile::Segment(index));
        matches.next().filter(|_| matches.next().is_none()).map(|piece| piece.cell)
    };
    let [Some(head), Some(second), Some(third)] = [0, 1, 2].map(find_only_segment) else {
        return false;
    };
    let has_floor = section.iter_source_tiles(text).any(|piece| piece.tile == Tile::Floor);
    has_floor && head.touches(second) && second.touches(third)
}

/// Whether a walk that detects tests takes the file at the absolute `path`, apart from Git's rules.
pub fn would_directory_scan_include_file(path: &Path, settings: &Settings) -> bool {
    match path.parent().filter(|_| is_autodetectable_test_input_path(path, settings)) {
        Some(directory) => {
            detect_test_files_by_content(directory, settings).iter().any(|test| test == path)
        }
        None => settings.is_included_or_snake_file(path),
    }
}
