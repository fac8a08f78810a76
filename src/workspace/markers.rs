//! How the name of an answer file follows from the name of its test.
//!
//! A marker is a whole run of letters. The answer's name is the test's with each input marker
//! changed to an answer marker, or with an answer marker added or swapped in as its extension.

const INPUT_MARKERS: [&str; 3] = ["in", "input", "i"];
const ANSWER_MARKERS: [&str; 6] = ["ans", "a", "out", "output", "sol", "o"];
/// Beside a file with `ans` or `a`, one with these markers is someone's output.
const OUTPUT_MARKERS: [&str; 3] = ["out", "output", "o"];
const DEFAULT_EXTENSION: &str = "ans";

fn matches_any_ignoring_case(run: &str, markers: &[&str]) -> bool {
    markers.iter().any(|marker| run.eq_ignore_ascii_case(marker))
}

/// The runs of letters in `name`, and the runs between them.
fn split_at_letter_boundaries(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_letters = name.chars().next()?.is_alphabetic();
        let end = name.find(|next: char| next.is_alphabetic() != is_letters);
        let run;
        (run, name) = name.split_at(end.unwrap_or(name.len()));
        Some(run)
    })
}

/// Splits `name` into stem and extension. In `test.01`, the number is part of the stem.
pub fn split_extension(name: &str) -> Option<(&str, &str)> {
    let is_extension =
        |extension: &str| !extension.is_empty() && extension.chars().all(char::is_alphabetic);
    name.rsplit_once('.').filter(|(stem, extension)| !stem.is_empty() && is_extension(extension))
}

pub fn get_lowercase_extension(name: &str) -> Option<String> {
    split_extension(name).map(|(_, extension)| extension.to_lowercase())
}

pub fn has_any_answer_file_extension(name: &str) -> bool {
    split_extension(name)
        .is_some_and(|(_, extension)| matches_any_ignoring_case(extension, &ANSWER_MARKERS))
}

/// Whether it ends in `.ans`, as nothing but an answer file does.
pub fn has_ans_extension(name: &str) -> bool {
    get_lowercase_extension(name).is_some_and(|extension| extension == DEFAULT_EXTENSION)
}

pub fn has_input_filename_marker(name: &str) -> bool {
    split_at_letter_boundaries(name).any(|run| matches_any_ignoring_case(run, &INPUT_MARKERS))
}

/// Returns the answer markers of `name`, in lowercase.
pub fn find_answer_filename_markers(name: &str) -> Vec<String> {
    split_at_letter_boundaries(name)
        .filter(|run| matches_any_ignoring_case(run, &ANSWER_MARKERS))
        .map(str::to_lowercase)
        .collect()
}

/// Builds the lookup key that the names of a test and of its answer files share.
pub fn build_test_answer_filename_key(name: &str) -> String {
    let (stem, rest) = name.split_once('.').unwrap_or((name, ""));
    let kept = split_at_letter_boundaries(stem).filter(|run| {
        !matches_any_ignoring_case(run, &INPUT_MARKERS)
            && !matches_any_ignoring_case(run, &ANSWER_MARKERS)
    });
    kept.chain(rest.matches(|c: char| c.is_ascii_digit())).collect()
}

/// One way to turn the name of a test into the name of its answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AnswerNaming {
    /// What each input marker becomes, in order. Empty if they stay.
    markers: Vec<String>,
    extension: ExtensionChange,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum ExtensionChange {
    #[default]
    Kept,
    Added(String),
    Replaced(String),
}

/// The kind of an answer file, according to its markers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerFileKind {
    Answer,
    Solution,
    Output,
}

impl AnswerNaming {
    /// `NAME.ans`.
    pub fn with_ans_extension() -> Self {
        Self {
            markers: Vec::new(),
            extension: ExtensionChange::Replaced(DEFAULT_EXTENSION.to_owned()),
        }
    }

    /// The renaming that gives `answer`, if there is one. Equal names need none, and get the default.
    pub fn infer_from_filename_pair(test: &str, answer: &str) -> Option<Self> {
        if let Some(renaming) = Self::from_extension_change(test, answer) {
            return Some(renaming);
        }
        Some(Self {
            markers: Self::find_marker_substitutions(test, answer)?,
            extension: ExtensionChange::Kept,
        })
    }

    /// The renaming that gives `answer` by adding or replacing an extension, if there is one.
    fn from_extension_change(test: &str, answer: &str) -> Option<Self> {
        let (stem, extension) = split_extension(answer)
            .filter(|(_, extension)| matches_any_ignoring_case(extension, &ANSWER_MARKERS))?;
        if let Some(markers) = Self::find_marker_substitutions(test, stem) {
            return Some(Self { markers, extension: ExtensionChange::Added(extension.into()) });
        }
        let (test_stem, _) = split_extension(test)?;
        let markers = Self::find_marker_substitutions(test_stem, stem)?;
        Some(Self { markers, extension: ExtensionChange::Replaced(extension.into()) })
    }

    /// The answer markers that `answer` has for all of the input markers of `test`, if it differs in
    /// nothing else.
    pub fn find_marker_substitutions(test: &str, answer: &str) -> Option<Vec<String>> {
        if test == answer {
            return Some(Vec::new());
        }
        let mut answer_runs = split_at_letter_boundaries(answer);
        let mut markers = Vec::new();
        for run in split_at_letter_boundaries(test) {
            match answer_runs.next()? {
                other
                    if matches_any_ignoring_case(run, &INPUT_MARKERS)
                        && matches_any_ignoring_case(other, &ANSWER_MARKERS) =>
                {
                    markers.push(other.to_owned())
                }
                other if other == run && !matches_any_ignoring_case(run, &INPUT_MARKERS) => {}
                _ => return None,
            }
        }
        answer_runs.next().is_none().then_some(markers)
    }

    pub fn changes_only_extension(&self) -> bool {
        self.markers.is_empty() && self.extension != ExtensionChange::Kept
    }

    /// Returns whether it changes only single-letter markers, which may match by coincidence.
    pub fn changes_only_single_letter_markers(&self) -> bool {
        let is_letter = |marker: &String| marker.len() == 1;
        self.extension == ExtensionChange::Kept
            && !self.markers.is_empty()
            && self.markers.iter().all(is_letter)
    }

    /// Classifies by the last marker that it introduces, or else by the last of
    /// `directory_markers`.
    pub fn classify_answer_file(&self, directory_markers: &[String]) -> AnswerFileKind {
        let last_marker = match &self.extension {
            ExtensionChange::Added(extension) | ExtensionChange::Replaced(extension) => {
                Some(extension)
            }
            ExtensionChange::Kept => self.markers.last().or(directory_markers.last()),
        };
        match last_marker {
            Some(marker) if matches_any_ignoring_case(marker, &OUTPUT_MARKERS) => {
                AnswerFileKind::Output
            }
            Some(marker) if marker.eq_ignore_ascii_case("sol") => AnswerFileKind::Solution,
            _ => AnswerFileKind::Answer,
        }
    }

    /// Returns the answer file name for `test`, or `None` if `test` lacks the required markers.
    pub fn build_answer_name(&self, test: &str) -> Option<String> {
        let (stem, extension) = match &self.extension {
            ExtensionChange::Kept => (test, None),
            ExtensionChange::Added(extension) => (test, Some(extension)),
            ExtensionChange::Replaced(extension) => {
                (split_extension(test).map_or(test, |(stem, _)| stem), Some(extension))
            }
        };
        let mut markers = self.markers.iter().map(String::as_str);
        let rename = |run| {
            if matches_any_ignoring_case(run, &INPUT_MARKERS) && !self.markers.is_empty() {
                markers.next()
            } else {
                Some(run)
            }
        };
        let stem: String = split_at_letter_boundaries(stem).map(rename).collect::<Option<_>>()?;
        let name = extension.map_or(stem.clone(), |extension| format!("{stem}.{extension}"));
        markers.next().is_none().then_some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_rule_covers_the_judges_names() {
        for (test, answer, other, other_answer) in [
            ("01.in", "01.ans", "x.in", "x.ans"),
            ("01", "01.a", "02", "02.a"),
            ("01.in", "01.in.a", "02.in", "02.in.a"),
            ("input00.txt", "output00.txt", "input7.txt", "output7.txt"),
            ("I.1", "O.1", "I.10", "O.10"),
            ("T4.IN", "T4.OUT", "T5.IN", "T5.OUT"),
            ("snake.in.3", "snake.out.3", "snake.in.4", "snake.out.4"),
            ("test.05", "test.05.a", "test.06", "test.06.a"),
            ("in-a-box.in", "in-a-box.sol", "b.in", "b.sol"),
        ] {
            assert_eq!(
                build_test_answer_filename_key(test),
                build_test_answer_filename_key(answer)
            );
            assert_eq!(
                AnswerNaming::infer_from_filename_pair(test, answer)
                    .unwrap()
                    .build_answer_name(other)
                    .unwrap(),
                other_answer
            );
        }
        for (test, other) in [
            ("main.txt", "maout.txt"),
            ("1.in", "10.ans"),
            ("a.in", "o.ans"),
            ("test.05", "test.a"),
        ] {
            assert_eq!(
                AnswerNaming::infer_from_filename_pair(test, other),
                None,
                "{test} and {other}"
            );
        }
    }
}
