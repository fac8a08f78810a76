//! `snake-lsp solve --write`.

use std::collections::HashMap;
use std::path::Path;

use crate::cli::console::Console;
use crate::workspace::{FileId, TestFile, WritePlan};

/// The writes for one test, or why there can be none.
pub type PlanResult = Result<WritePlan, String>;

/// Executes the `plans`, except those that would write a file that another of the `tests` uses.
pub fn save_answers(tests: &[TestFile], plans: &[(&TestFile, PlanResult)], console: &mut Console) {
    let file_usage = FileUsageIndex::new(tests, plans);
    // Writing changes a file's identity, so all conflicts are found first.
    let check_plan = |(test, plan): &(&TestFile, PlanResult)| match plan {
        Ok(plan) => file_usage.find_write_conflict(test, plan),
        Err(cause) => Some(cause.clone()),
    };
    let refusals: Vec<Option<String>> = plans.iter().map(check_plan).collect();
    for ((test, plan), refusal) in plans.iter().zip(refusals) {
        if let Some(cause) = refusal {
            let name = test.file.display_name();
            console.report_error(format_args!("no answers were saved for {name}: {cause}"));
        } else if let Ok(plan) = plan {
            execute_write_plan(test, plan, console);
        }
    }
}

fn execute_write_plan(test: &TestFile, plan: &WritePlan, console: &mut Console) {
    plan.write_targets(|path, result| {
        let path = test.file.to_display_path(path);
        match result {
            Ok(()) => console.print_stderr(format_args!("Wrote {}", path.display())),
            Err(error) => console.report_operational_failure(format_args!(
                "cannot write {}: {error}",
                path.display()
            )),
        }
    });
}

struct FileUsageIndex<'a> {
    /// The test that each input file is.
    inputs: HashMap<FileId, &'a TestFile>,
    /// The tests that have their answers in each file.
    writers: HashMap<FileId, Vec<&'a TestFile>>,
}

impl<'a> FileUsageIndex<'a> {
    fn new(tests: &'a [TestFile], plans: &[(&'a TestFile, PlanResult)]) -> Self {
        let inputs = tests.iter().map(|test| (test.file.read_file_id(), test)).collect();
        let mut writers = HashMap::<FileId, Vec<&TestFile>>::new();
        for (test, plan) in plans {
            let paths: Vec<&Path> = match plan {
                Ok(plan) => plan.targets.iter().map(|target| target.path.as_path()).collect(),
                // A test that is refused keeps its claim on its answer files.
                Err(_) => {
                    let candidates = test.pairing.get_answer_file_candidates(&test.file.absolute);
                    candidates.iter().map(|candidate| candidate.path.as_path()).collect()
                }
            };
            for path in paths {
                writers.entry(FileId::from_path(path)).or_default().push(test);
            }
        }
        Self { inputs, writers }
    }

    fn find_write_conflict(&self, test: &TestFile, plan: &WritePlan) -> Option<String> {
        let mut changed_targets = plan.targets.iter().filter(|target| target.new_content.is_some());
        changed_targets.find_map(|target| {
            let file_id = FileId::from_path(&target.path);
            let path = test.file.to_display_path(&target.path);
            if target.path != test.file.absolute
                && let Some(input) = self.inputs.get(&file_id)
            {
                return Some(format!(
                    "{} is a link to {}",
                    path.display(),
                    input.file.display_name()
                ));
            }
            let mut writers = self.writers.get(&file_id)?.iter();
            let other = writers.find(|other| other.file.absolute != test.file.absolute)?;
            Some(format!("{} has its answers in {} too", other.file.display_name(), path.display()))
        })
    }
}
