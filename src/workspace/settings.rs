//! `snake.toml`, and the flags that override it.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::listing::is_snake_file;
use super::load::load_file;
use crate::analysis::{AnalysisOptions, RuleLevel};
use crate::diagnostic::{Code, Severity, Span, replace_control_characters};
use crate::syntax::Dialect;

pub const SETTINGS_FILE: &str = "snake.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SettingsFile {
    include: Vec<Spanned<String>>,
    exclude: Vec<Spanned<String>>,
    dialect: Option<Spanned<String>>,
    strict: bool,
    budget: Option<u64>,
    rules: BTreeMap<Spanned<String>, Spanned<String>>,
}

#[derive(Default)]
pub struct Overrides {
    pub dialect: Option<Dialect>,
    pub strict: Option<bool>,
    pub budget: Option<u64>,
    pub include: Vec<String>,
}

pub struct Settings {
    pub options: Arc<AnalysisOptions>,
    /// The directory and the text of the `snake.toml`.
    pub(super) directory: PathBuf,
    pub(super) text: String,
    include: Globs,
    /// The patterns of `include`, as they were written.
    patterns: Vec<Spanned<String>>,
    exclude: Globs,
}

/// Patterns as in `.gitignore`, relative to one directory.
struct Globs(Gitignore);

/// An error message, and its byte range in the text.
type SpannedMessage = (String, Range<usize>);

/// A `snake.toml` that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub path: PathBuf,
    pub text: String,
    pub span: Span,
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.text[..self.span.start as usize].matches('\n').count() + 1;
        write!(f, "{}:{line}: {}", self.path.display(), self.message)
    }
}

impl Globs {
    fn new(root: &Path, patterns: &[Spanned<String>]) -> Result<Self, SpannedMessage> {
        if patterns.is_empty() {
            return Ok(Self(Gitignore::empty()));
        }
        let mut builder = GitignoreBuilder::new(root);
        let _infallible = builder.case_insensitive(true);
        for pattern in patterns {
            // Paths are typed with backslashes on Windows.
            let text = if cfg!(windows) {
                pattern.get_ref().replace('\\', "/")
            } else {
                pattern.get_ref().clone()
            };
            // A leading `./` anchors a pattern, as it does in a shell.
            let text = text.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&text);
            builder.add_line(None, text).map_err(|error| (error.to_string(), pattern.span()))?;
        }
        builder.build().map(Self).map_err(|error| (error.to_string(), patterns[0].span()))
    }

    /// Whether a pattern matches the file at the absolute `path`, or one of its ancestors.
    fn matches_path(&self, path: &Path) -> bool {
        match path.strip_prefix(self.0.path()) {
            _ if self.0.is_empty() => false,
            Ok(relative_path) => {
                self.0.matched_path_or_any_parents(relative_path, false).is_ignore()
            }
            Err(_) => path.file_name().is_some_and(|name| self.0.matched(name, false).is_ignore()),
        }
    }
}

impl Settings {
    /// The settings in `text`, which is the `snake.toml` of `directory`.
    fn parse(text: &str, directory: &Path, overrides: &Overrides) -> Result<Self, SpannedMessage> {
        let file: SettingsFile =
            toml::from_str(text).map_err(|error| format_toml_error(text, &error))?;
        let dialect =
            file.dialect.map(|name| name.get_ref().parse().map_err(|error| (error, name.span())));
        let options = AnalysisOptions {
            dialect: overrides.dialect.or(dialect.transpose()?),
            strict: overrides.strict.unwrap_or(file.strict),
            budget: overrides.budget.or(file.budget).unwrap_or(AnalysisOptions::default().budget),
            levels: file.rules.iter().map(parse_rule_level).collect::<Result<_, _>>()?,
        };
        let (root, patterns) = if overrides.include.is_empty() {
            (directory.to_owned(), file.include)
        } else {
            let flags = overrides.include.iter().map(|flag| Spanned::new(0..0, flag.clone()));
            (std::env::current_dir().map_err(|error| (error.to_string(), 0..0))?, flags.collect())
        };
        Ok(Self {
            options: Arc::new(options),
            directory: directory.to_owned(),
            text: text.to_owned(),
            include: Globs::new(&root, &patterns)?,
            patterns,
            exclude: Globs::new(directory, &file.exclude)?,
        })
    }

    /// The patterns of `include` that match none of the absolute `paths`.
    pub(super) fn find_unmatched_patterns(&self, paths: &[&Path]) -> Vec<&Spanned<String>> {
        let is_unmatched = |pattern: &&Spanned<String>| {
            let single_glob = Globs::new(self.include.0.path(), std::slice::from_ref(pattern));
            // A pattern that starts with `!` takes files away.
            single_glob.is_ok_and(|single_glob| {
                single_glob.0.num_ignores() > 0
                    && !paths.iter().any(|path| single_glob.matches_path(path))
            })
        };
        self.patterns.iter().filter(is_unmatched).collect()
    }

    pub fn has_include_patterns(&self) -> bool {
        !self.include.0.is_empty()
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        self.exclude.matches_path(path)
    }

    /// Whether `include` names the file at the absolute `path`.
    pub fn is_included(&self, path: &Path) -> bool {
        self.include.matches_path(path) && !path.ends_with(SETTINGS_FILE) && !self.is_excluded(path)
    }

    /// Whether a walk takes the file at the absolute `path`.
    pub fn is_included_or_snake_file(&self, path: &Path) -> bool {
        self.is_included(path) || is_snake_file(path) && !self.is_excluded(path)
    }
}

/// Formats the TOML `error` with the key that it concerns, and without Rust type names.
fn format_toml_error(text: &str, error: &toml::de::Error) -> SpannedMessage {
    let span = error.span().unwrap_or_default();
    let line = text[..span.start].rsplit('\n').next().unwrap_or_default();
    let key =
        line.split_once('=').map(|(key, _)| format!("`{}`: ", key.trim())).unwrap_or_default();
    let message = error.message().replace("u64", "a whole number").replace("a sequence", "a list");
    (key + &message.replace("unknown field", "unknown setting"), span)
}

fn parse_rule_level(
    (name, level): (&Spanned<String>, &Spanned<String>),
) -> Result<(Code, RuleLevel), SpannedMessage> {
    let unknown_rule_error =
        || (format!("unknown rule `{name}`; `snake-lsp explain` lists the rules"), name.span());
    let code = Code::from_name(name.get_ref()).ok_or_else(unknown_rule_error)?;
    let severity = match &level.get_ref()[..] {
        "error" => Some(Severity::Error),
        "warning" => Some(Severity::Warning),
        "off" => None,
        _ => {
            return Err((
                format!("expected `off`, `warning` or `error`, found `{level}`"),
                level.span(),
            ));
        }
    };
    if code.group().is_fatal() && severity != Some(Severity::Error) {
        return Err((
            format!("`{name}` is always an error, as it leaves a puzzle without an answer"),
            level.span(),
        ));
    }
    Ok((code, severity))
}

/// Finds the settings for files, and reads each `snake.toml` once.
#[derive(Default)]
pub struct SettingsFinder {
    overrides: Overrides,
    by_directory: HashMap<PathBuf, Result<Arc<Settings>, ConfigError>>,
    /// If present, an invalid file falls back to its last valid settings, or else to the defaults.
    fallbacks: Option<HashMap<PathBuf, Arc<Settings>>>,
    pub config_errors: Vec<ConfigError>,
}

impl SettingsFinder {
    pub fn new(overrides: Overrides) -> Self {
        Self { overrides, ..Self::default() }
    }

    pub(super) fn has_include_flag(&self) -> bool {
        !self.overrides.include.is_empty()
    }

    /// Returns a finder that reads every file again, and on a config error falls back to the
    /// settings that `self` cached for that directory. An editor must keep checking while they are
    /// edited.
    pub fn reset_cache_keeping_fallbacks(self) -> Self {
        let valid_settings = self
            .by_directory
            .into_iter()
            .filter_map(|(directory, settings)| Some((directory, settings.ok()?)));
        Self { fallbacks: Some(valid_settings.collect()), ..Self::new(self.overrides) }
    }

    /// Returns the settings for the files of the absolute `directory`, or their config error.
    pub fn find_for_directory(&mut self, directory: &Path) -> Result<Arc<Settings>, ConfigError> {
        if let Some(cached) = self.by_directory.get(directory) {
            return cached.clone();
        }
        // A broken link is a settings file that cannot be read.
        let has_settings_file = directory.join(SETTINGS_FILE).symlink_metadata().is_ok();
        let settings = match directory.parent() {
            Some(parent) if !has_settings_file => self.find_for_directory(parent),
            _ => self
                .load_settings(directory, has_settings_file)
                .or_else(|error| self.record_error_and_load_fallback(directory, error)),
        };
        self.by_directory.insert(directory.to_owned(), settings.clone());
        settings
    }

    fn load_settings(
        &self,
        directory: &Path,
        has_settings_file: bool,
    ) -> Result<Arc<Settings>, ConfigError> {
        let path = directory.join(SETTINGS_FILE);
        let file = has_settings_file
            .then(|| load_file(&path))
            .transpose()
            .map_err(|error| (error.to_string(), 0..0));
        let text = file
            .iter()
            .flatten()
            .map(|file| file.decode_text().text.into_owned())
            .collect::<String>();
        let result = file.and_then(|_| Settings::parse(&text, directory, &self.overrides));
        result.map(Arc::new).map_err(|(message, span)| ConfigError {
            path: if has_settings_file { path } else { "--include".into() },
            text,
            span: Span::new(span.start, span.end),
            message: replace_control_characters(&message),
        })
    }

    fn record_error_and_load_fallback(
        &mut self,
        directory: &Path,
        error: ConfigError,
    ) -> Result<Arc<Settings>, ConfigError> {
        self.config_errors.push(error.clone());
        match self.fallbacks.as_ref().ok_or(error)?.get(directory) {
            Some(last_valid) => Ok(Arc::clone(last_valid)),
            None => self.load_settings(directory, false),
        }
    }

    /// The settings for the file at the absolute `path`.
    pub fn find_for_file(&mut self, path: &Path) -> Result<Arc<Settings>, ConfigError> {
        self.find_for_directory(path.parent().unwrap_or(path))
    }
}
