//! A contest solution with a choice of bugs, built from `programs/solution.cpp`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// The product tries `UDLR` first.
pub const DIRECTION_ORDERS: [&str; 3] = ["RDLU", "LURD", "DRUL"];

/// The path of the program.
pub static SOLUTION_PATH: LazyLock<PathBuf> = LazyLock::new(|| {
    let binary = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("solution");
    // Built under another name first, as a test in another process may be running it.
    let temporary_path = binary.with_extension(std::process::id().to_string());
    let source = format!("{}/tests/cli/programs/solution.cpp", crate::REPOSITORY_ROOT);
    let build_status = Command::new("c++")
        .args(["-std=c++17", "-O1", &source, "-o"])
        .arg(&temporary_path)
        .status();
    assert!(build_status.is_ok_and(|status| status.success()), "these tests need a C++ compiler");
    std::fs::rename(temporary_path, &binary).unwrap();
    binary
});

/// Each dialect with the classic mistakes that it allows.
pub fn list_mistakes_by_dialect() -> [(&'static str, Vec<&'static str>); 3] {
    let with_common_mistakes = |specific: &[&'static str]| {
        let common =
            ["no-body", "frozen-body", "head-only", "head-and-neck", "tail-rule", "row-stride"];
        [&common, specific].concat()
    };
    [
        ("grid", with_common_mistakes(&["move-cap", "short-snake"])),
        ("holedox", with_common_mistakes(&["neck", "goal-first", "move-cap", "short-snake"])),
        ("kattis", with_common_mistakes(&["neck"])),
    ]
}
