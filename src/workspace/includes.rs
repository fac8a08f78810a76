//! Reports the patterns of `include` that match no file. A typo in one leaves tests unchecked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::input::{InputFile, RelatedReport};
use super::settings::{SETTINGS_FILE, Settings, SettingsFinder};
use super::walk::{TestDetection, walk_directory};
use crate::analysis::FileReport;
use crate::diagnostic::{Code, Diagnostic, Span, truncate_and_quote_text};

/// Checks `--include`, which is the same in all `settings`, against all `files` of the run.
pub fn report_unmatched_include_flags(
    settings: &Settings,
    files: &[InputFile],
) -> Option<RelatedReport> {
    let paths: Vec<&Path> = files.iter().map(|file| file.absolute.as_path()).collect();
    let unmatched = settings.find_unmatched_patterns(&paths);
    build_unmatched_include_report(settings, unmatched, "--include".into(), String::new())
}

/// Checks the `include` of one `snake.toml` against the `files` that it applies to.
pub fn report_unmatched_config_includes(
    settings: &Arc<Settings>,
    files: &[InputFile],
    finder: &mut SettingsFinder,
) -> Option<RelatedReport> {
    let find_unmatched = |files: &[InputFile]| {
        let own_files = files.iter().filter(|file| Arc::ptr_eq(&file.settings, settings));
        let paths: Vec<&Path> = own_files.map(|file| file.absolute.as_path()).collect();
        settings.find_unmatched_patterns(&paths)
    };
    if find_unmatched(files).is_empty() {
        return None;
    }
    // The run may cover only a part of the directory, and a pattern may be for another part.
    let whole_directory = walk_directory(&settings.directory, finder, TestDetection::Off);
    let unmatched = find_unmatched(&whole_directory.files);
    build_unmatched_include_report(
        settings,
        unmatched,
        settings.directory.join(SETTINGS_FILE),
        settings.text.clone(),
    )
}

fn build_unmatched_include_report(
    settings: &Settings,
    unmatched: Vec<&Spanned<String>>,
    absolute: PathBuf,
    text: String,
) -> Option<RelatedReport> {
    let diagnostics = unmatched.into_iter().map(|pattern| {
        let span = Span::new(pattern.span().start, pattern.span().end);
        let message =
            format!("the pattern {} matches no file", truncate_and_quote_text(pattern.get_ref()));
        Diagnostic::new(Code::UnmatchedInclude, span, message)
    });
    let report = FileReport::from_diagnostics(diagnostics, &settings.options);
    let working_directory = std::env::current_dir().unwrap_or_default();
    let path = absolute.strip_prefix(working_directory).unwrap_or(&absolute).to_owned();
    (!report.diagnostics.is_empty()).then_some(RelatedReport { path, absolute, text, report })
}
