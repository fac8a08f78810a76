//! Plans where proven answers are saved: where a recorded one is, or else like those of other tests.

use std::io;
use std::path::{Path, PathBuf};

use super::file_id::FileId;
use super::listing::{get_file_name, is_snake_file};
use super::load::{ContentStamp, LoadError, LoadedFile, read_content_fingerprint};
use super::markers::has_ans_extension;
use super::pairing::Pairing;
use super::write::write_file_if_unmodified;
use crate::analysis::{AnalysisOptions, FileKind, LocatedSection, SolveOutcome, SourceFile};
use crate::diagnostic::{Edit, format_count_with_noun, replace_control_characters};
use crate::syntax::Dialect;
use crate::syntax::answers::{self, AnswerEntry};

/// The proven answers of one or more sections of a puzzle file.
#[derive(Default)]
pub struct ComputedAnswers {
    dialect: Option<Dialect>,
    /// The judge's answer for each puzzle.
    judged: Vec<i64>,
    is_incomplete: bool,
    /// The file has no `0 0 0`, or has cases after it.
    may_be_truncated: bool,
    has_expectations: bool,
    corrections: Vec<Edit>,
    additions: Vec<Edit>,
}

#[derive(Clone, Copy)]
pub struct PlanRequest<'a> {
    pub options: &'a AnalysisOptions,
    /// Whether a recorded answer that differs may be changed.
    pub replace: bool,
    /// Gives the content of an answer file, which an editor may have changed.
    pub load_answer: &'a dyn Fn(&Path) -> Result<LoadedFile, LoadError>,
}

/// The files that hold the answers of one test.
pub struct WritePlan {
    test_path: PathBuf,
    test_stamp: ContentStamp,
    pub targets: Vec<WriteTarget>,
}

pub struct WriteTarget {
    pub path: PathBuf,
    stamp: ContentStamp,
    /// `None` if the file is correct already.
    pub new_content: Option<Vec<u8>>,
}

impl WritePlan {
    /// Writes the targets in turn, and calls `on_write` with the path and the result of each write.
    pub fn write_targets(&self, mut on_write: impl FnMut(&Path, io::Result<()>)) {
        // Answers for an outdated test could replace ones that are right for its new content.
        let is_test_current =
            read_content_fingerprint(&self.test_path).is_ok_and(|stamp| stamp == self.test_stamp);
        for WriteTarget { path, stamp, new_content } in &self.targets {
            let Some(bytes) = new_content else { continue };
            let result = if is_test_current || *path == self.test_path {
                write_file_if_unmodified(path, *stamp, bytes)
            } else {
                Err(io::Error::other("its test changed after it was read"))
            };
            on_write(path, result);
        }
    }
}

impl ComputedAnswers {
    /// For one section of `text`, whose lines end with `newline`.
    pub fn from_section(
        text: &str,
        newline: &str,
        located: LocatedSection,
        outcome: Option<&SolveOutcome>,
    ) -> Self {
        let LocatedSection { start, section, is_last, .. } = located;
        let moves = outcome.and_then(|outcome| outcome.verdict.answer());
        let has_clean_end =
            section.find_terminator_line().is_some() && !section.has_terminator_error();
        let mut answers = Self {
            may_be_truncated: is_last
                && section.dialect.file_format().has_terminator
                && !has_clean_end,
            is_incomplete: section.has_puzzle() && moves.is_none(),
            ..Self::default()
        };
        let Some(moves) = moves else { return answers };
        answers.dialect = Some(section.dialect);
        answers.judged.push(answers::to_judge_answer(section.dialect, moves));
        answers.has_expectations = !section.expectations.is_empty();
        let proven = moves.map_or(-1, i64::from);
        for expectation in section.expectations.iter().filter(|own| own.answer != Some(proven)) {
            let correction = expectation.build_correction_edit(located.text, proven);
            answers.corrections.extend(correction.map(|edit| edit.shift_by(start)));
        }
        if !answers.has_expectations {
            let starts_line = start == 0 || text[..start].ends_with(['\n', '\r']);
            let comment = format!("// expect {proven}");
            let newline = located.fence.map_or(newline, |fence| fence.line_ending);
            let edit = section.build_add_comment_edit(located.text, &comment, starts_line, newline);
            answers.additions.push(edit.shift_by(start));
        }
        answers
    }

    /// Adds the answers of the sections that follow.
    pub fn append_answers(&mut self, next: Self) {
        self.dialect = next.dialect.or(self.dialect);
        self.judged.extend(next.judged);
        self.is_incomplete |= next.is_incomplete;
        self.may_be_truncated |= next.may_be_truncated;
        self.has_expectations |= next.has_expectations;
        self.corrections.extend(next.corrections);
        self.additions.extend(next.additions);
    }

    /// Drops the edits to the test itself, for one that an editor has open.
    pub fn without_expect_comment_edits(self) -> Self {
        Self { corrections: Vec::new(), additions: Vec::new(), has_expectations: false, ..self }
    }

    /// Plans the writes for the test at `path`, whose content is `test`, or says why there can be
    /// none.
    pub fn plan_writes(
        mut self,
        path: &Path,
        test: &LoadedFile,
        pairing: &Pairing,
        request: PlanRequest,
    ) -> Result<WritePlan, String> {
        let PlanRequest { options, replace, .. } = request;
        let Some(dialect) = self.dialect.filter(|_| !self.is_incomplete) else {
            return Err("each puzzle needs a proven answer".to_owned());
        };
        if !self.corrections.is_empty() && !replace {
            return Err("it records other answers; --force replaces them".to_owned());
        }
        let kind = FileKind::from_path(path);
        let existing = pairing.load_answers(path).files;
        let takes_comments = (is_snake_file(path) && !self.additions.is_empty()
            || self.has_expectations)
            && !options.requires_exact_contest_layout();
        let has_answer_files = !existing.is_empty() || pairing.infer_answer_path(path).is_some();
        let uses_comments = kind == FileKind::Markdown || takes_comments && !has_answer_files;

        let test_stamp = test.compute_content_fingerprint();
        let mut targets = Vec::new();
        let mut edits = std::mem::take(&mut self.corrections);
        edits.extend(self.additions.drain(..).filter(|_| uses_comments));
        if !edits.is_empty() {
            let bytes = apply_edits_keeping_encoding(test, |text| {
                SourceFile::new(text, kind).add_markdown_margins_to_edits(edits)
            })?;
            let new_content = Some(bytes);
            targets.push(WriteTarget { path: path.to_owned(), stamp: test_stamp, new_content });
        }
        if existing.is_empty() && !uses_comments {
            let path = pairing.choose_new_answer_path(path);
            if path.exists() {
                let name = replace_control_characters(&pairing.format_answer_display_path(&path));
                return Err(format!("{name} is not text, and is left as it is"));
            }
            let new_content = Some(self.format_answer_file_text(dialect).into_bytes());
            targets.push(WriteTarget { path, stamp: ContentStamp::Absent, new_content });
        }
        for answer in existing {
            let target = if FileId::from_path(&answer.path) == FileId::from_path(path) {
                Err("is a link to the test itself".to_owned())
            } else {
                self.plan_answer_file_update(answer.path, dialect, request)
            };
            targets.push(target.map_err(|cause| {
                format!("{} {cause}", replace_control_characters(&answer.name))
            })?);
        }
        Ok(WritePlan { test_path: path.to_owned(), test_stamp, targets })
    }

    fn format_answer_file_text(&self, dialect: Dialect) -> String {
        let mut output = String::new();
        for (number, &answer) in (1..).zip(&self.judged) {
            answers::write_answer_line(&mut output, dialect, number, Some(answer));
        }
        output
    }

    /// Plans the update of an existing answer file. Where only numbers are wrong, the rest stays.
    fn plan_answer_file_update(
        &self,
        path: PathBuf,
        dialect: Dialect,
        PlanRequest { options, replace, load_answer }: PlanRequest,
    ) -> Result<WriteTarget, String> {
        let file = load_answer(&path).map_err(|error| format!("cannot be read: {error}"))?;
        if !file.is_text() {
            return Err("is not text, and is left as it is".to_owned());
        }
        let text = file.decode_text().text;
        let entries = answers::parse_answers(&text, dialect);
        // A program in `1.sol`, or notes in `out.txt`, only have the name of an answer file.
        let is_foreign =
            |entry: &AnswerEntry| entry.answer.is_none() && entry.span.slice_text(&text) != "?";
        if entries.iter().any(is_foreign) && !has_ans_extension(get_file_name(&path)) {
            return Err("holds something other than answers, and is left as it is".to_owned());
        }
        let needs_exact_form = replace
            && options.requires_exact_contest_layout()
            && answers::find_judge_format_mismatch(&text, &entries, dialect).is_some();
        let is_in_order = |(number, entry): (usize, &AnswerEntry)| {
            entry.answer.is_some() && entry.case_number.is_none_or(|case| case == number)
        };
        let is_aligned = entries.len() == self.judged.len()
            && !needs_exact_form
            && (1..).zip(&entries).all(is_in_order);
        let pairs = entries.iter().zip(&self.judged);
        let wrong_pairs = pairs.filter(|&(entry, &answer)| entry.answer != Some(answer));
        let edits: Vec<Edit> =
            wrong_pairs.map(|(entry, answer)| Edit::new(entry.span, answer)).collect();
        let new_content = if is_aligned && edits.is_empty() {
            None
        } else if entries.len() > self.judged.len() && self.may_be_truncated {
            let answers = format_count_with_noun(entries.len(), "answer");
            let cases = format_count_with_noun(self.judged.len(), "case");
            return Err(format!(
                "has {answers}, but the test has {cases} and does not end with `0 0 0`, so it may have been cut short"
            ));
        } else if !replace && !entries.is_empty() {
            return Err("holds other answers; --force replaces them".to_owned());
        } else if is_aligned {
            Some(apply_edits_keeping_encoding(&file, |_| edits)?)
        } else {
            Some(self.format_answer_file_text(dialect).into_bytes())
        };
        Ok(WriteTarget { path, stamp: file.compute_content_fingerprint(), new_content })
    }
}

/// The bytes of `file`, in its own encoding, after the edits that `get_edits` gives for its text.
fn apply_edits_keeping_encoding(
    file: &LoadedFile,
    get_edits: impl FnOnce(&str) -> Vec<Edit>,
) -> Result<Vec<u8>, String> {
    let old = file.decode_text();
    if old.is_lossy {
        return Err("has bytes that are not UTF-8, which would be lost".to_owned());
    }
    Ok(file.encode_with_original_encoding(&Edit::apply_all(&old.text, &get_edits(&old.text))))
}
