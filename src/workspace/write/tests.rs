use std::collections::BTreeMap;

use super::steps::{FAILED_STEP, STEPS_BEFORE_FAILURE};
use super::*;

const OLD: &str = "the old content\n";

fn read_directory(directory: &Path) -> BTreeMap<PathBuf, String> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap_or_default())).collect()
}

/// Runs `write` with a failure in its first step, then in its second, until none is left. Returns the
/// steps that failed.
fn fail_each_step(directory: &Path, write: impl Fn() -> bool) -> Vec<WriteStep> {
    let before = read_directory(directory);
    let mut failed_steps = Vec::new();
    loop {
        STEPS_BEFORE_FAILURE.set(Some(failed_steps.len()));
        let is_written = write();
        STEPS_BEFORE_FAILURE.set(None);
        let Some(step) = FAILED_STEP.take() else {
            assert!(is_written);
            return failed_steps;
        };
        if is_written {
            // Where the owner cannot be copied, the file is overwritten in place.
            assert_eq!(step, WriteStep::CopyOwner);
            before.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
        }
        assert_eq!(read_directory(directory), before, "{step:?}");
        failed_steps.push(step);
    }
}

#[test]
fn a_failure_in_any_step_leaves_the_old_content_and_no_other_file() {
    for new in ["short\n", "THE NEW CONTENT\n", "a content that is longer than the old one\n"] {
        for (names, last_step) in
            [(&["a"][..], WriteStep::Rename), (&["a", "link"], WriteStep::Truncate)]
        {
            let directory = tempfile::tempdir().unwrap();
            let paths: Vec<PathBuf> =
                names.iter().map(|name| directory.path().join(name)).collect();
            fs::write(&paths[0], OLD).unwrap();
            paths[1..].iter().for_each(|link| fs::hard_link(&paths[0], link).unwrap());
            let stamp = ContentStamp::from_bytes(OLD.as_bytes());
            let write = || write_file_if_unmodified(&paths[0], stamp, new.as_bytes()).is_ok();
            assert_eq!(fail_each_step(directory.path(), write).last(), Some(&last_step));
            let expected = paths.iter().map(|path| (path.clone(), new.to_owned())).collect();
            assert_eq!(read_directory(directory.path()), expected);
        }
    }
}

#[test]
fn a_set_of_new_files_is_created_whole_or_not_at_all() {
    let root = tempfile::tempdir().unwrap();
    let directory = root.path().join("new").join("tests");
    let files = ["01.in", "01.ans"].map(|name| (directory.join(name), name.to_owned()));
    let failed_steps =
        fail_each_step(root.path(), || create_files_with_rollback(&directory, &files).is_ok());
    assert_eq!(failed_steps.iter().filter(|&&step| step == WriteStep::Rename).count(), 2);
    assert_eq!(read_directory(&directory), BTreeMap::from(files));
}

#[test]
fn a_file_that_changed_after_it_was_read_is_left_alone() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a");
    let stamp = ContentStamp::from_bytes(OLD.as_bytes());
    let assert_conflict = |stamp| {
        let before = read_directory(directory.path());
        let error = write_file_if_unmodified(&path, stamp, b"new").unwrap_err();
        assert!(error.to_string().contains("changed after it was read"), "{error}");
        assert_eq!(read_directory(directory.path()), before);
    };
    assert_conflict(stamp);
    fs::write(&path, OLD.to_uppercase()).unwrap();
    assert_conflict(stamp);
    assert_conflict(ContentStamp::Absent);
    fs::hard_link(&path, directory.path().join("link")).unwrap();
    assert_conflict(stamp);
}

#[test]
fn a_write_past_the_size_limit_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let result = write_file_if_unmodified(
        &directory.path().join("a"),
        ContentStamp::Absent,
        &vec![0; MAX_FILE_BYTES + 1],
    );
    assert_eq!(result.unwrap_err().kind(), ErrorKind::FileTooLarge);
    assert!(read_directory(directory.path()).is_empty());
}

#[test]
fn only_a_transient_error_is_retried() {
    let is_transient = |error: &io::Error| error.kind() == ErrorKind::ResourceBusy;
    let mut errors =
        [ErrorKind::ResourceBusy, ErrorKind::ResourceBusy, ErrorKind::NotFound].into_iter();
    let result = retry_on_transient_error(is_transient, || {
        errors.next().map_or(Ok(()), |kind| Err(kind.into()))
    });
    assert_eq!(result.unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
#[cfg(windows)]
fn a_file_that_another_program_briefly_holds_open_is_replaced() {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a");
    fs::write(&path, OLD).unwrap();
    let handle = File::options().read(true).share_mode(FILE_SHARE_READ).open(&path).unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(50));
        drop(handle);
    });
    write_file_if_unmodified(&path, ContentStamp::from_bytes(OLD.as_bytes()), b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
#[cfg(unix)]
fn extended_attributes_survive() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a");
    fs::write(&path, OLD).unwrap();
    // Some file systems have no extended attributes.
    let expected = xattr::set(&path, "user.tag", b"kept").ok().map(|()| b"kept".to_vec());
    write_file_if_unmodified(&path, ContentStamp::from_bytes(OLD.as_bytes()), b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(xattr::get(&path, "user.tag").unwrap_or_default(), expected);
}
