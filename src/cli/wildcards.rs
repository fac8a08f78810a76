//! Expands `*` and `?` in path arguments on Windows, where the shell does not.

use std::path::{Path, PathBuf};

use glob::MatchOptions;

/// Only paths go through this, so a pattern such as the value of `--include` stays a pattern.
pub fn expand_globs_on_windows(paths: &[PathBuf]) -> Vec<PathBuf> {
    if cfg!(windows) {
        paths.iter().flat_map(|path| expand_glob_pattern(path)).collect()
    } else {
        paths.to_vec()
    }
}

/// As in a Unix shell, a pattern that matches nothing stays as it is.
fn expand_glob_pattern(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|text| text.contains(['*', '?']));
    // Brackets are ordinary characters in Windows paths.
    let pattern = pattern.map(|text| text.replace('[', "[[]"));
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let entries = pattern.and_then(|pattern| glob::glob_with(&pattern, options).ok());
    // A directory that cannot be listed is passed on, so that the run reports it.
    let to_path = |entry: glob::GlobResult| entry.unwrap_or_else(|error| error.path().to_owned());
    let matches: Vec<PathBuf> = entries.into_iter().flatten().map(to_path).collect();
    if matches.is_empty() { vec![path.to_owned()] } else { matches }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_expands_to_its_matches_or_stays() {
        let root = tempfile::tempdir().unwrap();
        let directory = root.path().join("tests [old]");
        std::fs::create_dir(&directory).unwrap();
        let paths = ["1.in", "2.IN", "2.ans"].map(|name| directory.join(name));
        paths.iter().for_each(|path| std::fs::write(path, "").unwrap());
        assert_eq!(expand_glob_pattern(&directory.join("*.in")), paths[..2]);
        assert_eq!(expand_glob_pattern(&directory.join("*.txt")), [directory.join("*.txt")]);
    }
}
