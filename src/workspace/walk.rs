//! Finds the puzzle files below a directory.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder};

use super::detection::detect_test_files_by_content;
use super::input::{InputFile, Origin, to_absolute};
use super::settings::{Settings, SettingsFinder};

/// Whether a walk takes `*.in` files by their content where no `include` is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TestDetection {
    On,
    Off,
}

#[derive(Default)]
pub struct WalkResult {
    /// In natural order.
    pub files: Vec<InputFile>,
    /// Every directory that was listed.
    pub directories: Vec<PathBuf>,
    /// The distinct settings with an `include` that applied to any of them.
    pub including_settings: Vec<Arc<Settings>>,
    /// What could not be listed. Errors in settings are with the [`SettingsFinder`].
    pub errors: Vec<String>,
}

/// Which files one pass over a directory tree takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WalkPass {
    /// All puzzle files that Git does not ignore.
    Unignored,
    /// The files that `include` names, even if Git ignores them.
    Included,
}

struct DirectoryWalker<'a> {
    root: &'a Path,
    absolute_root: PathBuf,
    finder: &'a mut SettingsFinder,
    walk: WalkResult,
    taken: HashSet<PathBuf>,
    /// The outermost directories with an `include`.
    include_roots: Vec<PathBuf>,
}

/// Finds the files below `root` that their settings take.
///
/// Hidden files and other repositories are skipped, and so is what Git ignores unless `include`
/// names it. Links to files are taken; links to directories are not followed.
pub fn walk_directory(
    root: &Path,
    finder: &mut SettingsFinder,
    detection: TestDetection,
) -> WalkResult {
    let mut walker = DirectoryWalker {
        root,
        absolute_root: to_absolute(root),
        finder,
        walk: WalkResult::default(),
        taken: HashSet::new(),
        include_roots: Vec::new(),
    };
    walker.walk_tree_once(&walker.absolute_root.clone(), WalkPass::Unignored);
    for include_root in std::mem::take(&mut walker.include_roots) {
        walker.walk_tree_once(&include_root, WalkPass::Included);
    }
    if detection == TestDetection::On {
        walker.add_detected_tests();
    }
    let mut walk = walker.walk;
    walk.files.sort_unstable_by(compare_paths_in_natural_order);
    walk.errors.sort_unstable();
    walk.errors.dedup();
    walk
}

impl DirectoryWalker<'_> {
    fn walk_tree_once(&mut self, start: &Path, pass: WalkPass) {
        for entry in build_directory_walker(start, pass) {
            match entry {
                Ok(entry) if entry.depth() == 0 || is_directory(&entry) => {
                    self.visit_directory(entry.into_path(), pass)
                }
                Ok(entry) if entry.path_is_symlink() && entry.path().is_dir() => {}
                Ok(entry) => self.visit_file(entry.into_path(), pass),
                Err(error) => self.walk.errors.push(error.to_string()),
            }
        }
    }

    fn visit_directory(&mut self, directory: PathBuf, pass: WalkPass) {
        if let Ok(settings) = self.finder.find_for_directory(&directory)
            && settings.has_include_patterns()
        {
            let is_covered = self.include_roots.iter().any(|root| directory.starts_with(root));
            if pass == WalkPass::Unignored && !is_covered {
                self.include_roots.push(directory.clone());
            }
            if !self.walk.including_settings.iter().any(|known| Arc::ptr_eq(known, &settings)) {
                self.walk.including_settings.push(settings);
            }
        }
        self.walk.directories.push(directory);
    }

    fn visit_file(&mut self, absolute: PathBuf, pass: WalkPass) {
        let Ok(settings) = self.finder.find_for_file(&absolute) else { return };
        let is_matched = match pass {
            WalkPass::Unignored => settings.is_included_or_snake_file(&absolute),
            WalkPass::Included => settings.is_included(&absolute),
        };
        if is_matched && self.taken.insert(absolute.clone()) {
            let file = self.to_input_file(absolute, settings, Origin::Matched);
            self.walk.files.push(file);
        }
    }

    /// As `include` would, this takes files that Git ignores. Generated tests often are.
    fn add_detected_tests(&mut self) {
        for directory in &self.walk.directories {
            let settings = self.finder.find_for_directory(directory).ok();
            let Some(settings) = settings.filter(|settings| !settings.has_include_patterns())
            else {
                continue;
            };
            for path in detect_test_files_by_content(directory, &settings) {
                if self.taken.insert(path.clone()) {
                    self.walk.files.push(self.to_input_file(
                        path,
                        Arc::clone(&settings),
                        Origin::Detected,
                    ));
                }
            }
        }
    }

    fn to_input_file(
        &self,
        absolute: PathBuf,
        settings: Arc<Settings>,
        origin: Origin,
    ) -> InputFile {
        let relative = absolute.strip_prefix(&self.absolute_root).unwrap_or(&absolute);
        let is_working_directory = self.root == Path::new(".");
        let path =
            if is_working_directory { relative.to_owned() } else { self.root.join(relative) };
        InputFile { path, absolute, settings, origin }
    }
}

fn is_directory(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|file_type| file_type.is_dir())
}

fn is_repository(directory: &Path) -> bool {
    directory.join(".git").exists()
}

/// In a repository, Git's rules apply up to its root. Elsewhere only the `.gitignore` files from
/// `root` down apply.
fn build_directory_walker(root: &Path, pass: WalkPass) -> ignore::Walk {
    let follows_git = pass == WalkPass::Unignored;
    let is_in_repository = root.ancestors().any(is_repository);
    let is_nested_repository =
        |entry: &DirEntry| entry.depth() > 0 && is_directory(entry) && is_repository(entry.path());
    WalkBuilder::new(root)
        .ignore(false)
        .require_git(is_in_repository)
        .parents(follows_git && is_in_repository)
        .git_ignore(follows_git)
        .git_exclude(follows_git && is_in_repository)
        .git_global(follows_git && is_in_repository)
        .filter_entry(move |entry| !is_nested_repository(entry))
        .build()
}

/// Orders paths as 1, 2, 10, directory by directory.
fn compare_paths_in_natural_order(left: &InputFile, right: &InputFile) -> Ordering {
    let first_difference = left.path.iter().zip(&right.path).find(|(left, right)| left != right);
    let by_number = first_difference.map_or(Ordering::Equal, |(left, right)| {
        natord::compare(&left.to_string_lossy(), &right.to_string_lossy())
    });
    by_number.then_with(|| left.path.cmp(&right.path))
}
