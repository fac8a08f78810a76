"""The recipes for a Git repository of tests."""

import re
from pathlib import Path

import manual
import yaml
from working_directory import WorkingDirectory

CHECK_COMMAND = "snake-lsp check --deny-warnings --format concise"
FOUR_MOVE_PUZZLE = "1 7\n321...@\n"


def substitute_placeholders(recipe: str, source_repository: WorkingDirectory) -> str:
    commit = source_repository.assert_succeeds("git rev-parse HEAD").strip()
    return recipe.replace("ADDRESS", str(source_repository.path)).replace("COMMIT", commit)


def test_kattis_board_is_rejected_in_codeforces_dialect(
    contest_repository: WorkingDirectory, bin_directory: Path
) -> None:
    contest_repository.prepend_to_path(bin_directory)
    contest_repository.write_file("tests/03.in", "1 4\n210A\n")
    contest_repository.write_file("tests/03.ans", "1\n")
    assert re.search(r"tests/03\.in:\d+:\d+: error", contest_repository.assert_fails(CHECK_COMMAND))

    contest_repository.assert_succeeds("sed -i /^dialect/d snake.toml")
    assert "error[mixed-dialects]" in contest_repository.assert_fails(CHECK_COMMAND)

    contest_repository.assert_succeeds("sed -i /^strict/d snake.toml")
    contest_repository.assert_succeeds(CHECK_COMMAND)


def test_polygon_answer_files_are_checked(
    empty_directory: WorkingDirectory, bin_directory: Path
) -> None:
    empty_directory.prepend_to_path(bin_directory)
    empty_directory.write_file("snake.toml", manual.get_code_block("include = "))
    empty_directory.write_file("tests/01", FOUR_MOVE_PUZZLE)
    empty_directory.write_file("tests/01.a", "4\n")
    assert "1 file (1 against a recorded answer)" in empty_directory.assert_succeeds(CHECK_COMMAND)

    empty_directory.write_file("tests/01.a", "5\n")
    assert "error[wrong-answer]" in empty_directory.assert_fails(CHECK_COMMAND)


def test_windows_checkout_passes_strict_check(
    contest_repository: WorkingDirectory, bin_directory: Path
) -> None:
    contest_repository.prepend_to_path(bin_directory)
    clone = "git clone --config core.autocrlf=true ."
    contest_repository.assert_succeeds(f"{clone} ../with; cd ../with; {CHECK_COMMAND}")

    contest_repository.assert_succeeds("git rm .gitattributes; git commit -m 'Drop the attributes'")
    assert "error[layout]" in contest_repository.assert_fails(
        f"{clone} ../without; cd ../without; {CHECK_COMMAND}"
    )


def test_github_workflow_checks_answers(
    contest_repository: WorkingDirectory, source_repository: WorkingDirectory
) -> None:
    """GitHub's runner is not available, so the steps run in a shell and Git does the checkout."""
    name = ".github/workflows/tests.yml"
    contest_repository.assert_succeeds(
        substitute_placeholders(manual.get_code_block("git submodule"), source_repository)
    )
    contest_repository.write_file(name, manual.get_file_content(name))
    contest_repository.assert_succeeds(f"actionlint {name}; git add .; git commit -m Workflow")

    checkout, install, check = yaml.safe_load(manual.get_file_content(name))["jobs"]["tests"][
        "steps"
    ]
    recurse = "--recurse-submodules" if checkout["with"]["submodules"] else ""
    contest_repository.assert_succeeds(f"git clone {recurse} . ../runner")
    runner = WorkingDirectory(contest_repository.path.parent / "runner", contest_repository.env)
    runner.prepend_to_path(Path(runner.env["CARGO_INSTALL_ROOT"]) / "bin")
    runner.assert_succeeds(install["run"])
    assert "(2 against a recorded answer): no problems" in runner.assert_succeeds(check["run"])

    runner.write_file("tests/02.ans", "10\n")
    # The log shows only what follows the second `::`, so the position must be there too.
    annotation = r"^::error file=tests/02\.(in|ans),line=1,.*::tests/02\.(in|ans):1:1"
    assert re.search(annotation, runner.assert_fails(check["run"]), re.MULTILINE)


def test_pre_commit_hook_rejects_invalid_commits(
    contest_repository: WorkingDirectory, source_repository: WorkingDirectory
) -> None:
    """One test for all the cases, because pre-commit builds snake-lsp for each new cache."""
    name = ".pre-commit-config.yaml"
    commit = "git add --all; git commit -m Change"
    contest_repository.write_file(
        name, substitute_placeholders(manual.get_file_content(name), source_repository)
    )
    contest_repository.assert_succeeds(manual.get_code_block("pre-commit install"))

    # The submodule has invalid puzzles among its fixtures, which the hook must not check.
    contest_repository.assert_succeeds(
        substitute_placeholders(manual.get_code_block("git submodule"), source_repository)
    )
    assert list((contest_repository.path / "tools/snake-lsp/fixtures/broken").glob("*.snake"))
    assert re.search(r"snake-lsp check\.+Passed", contest_repository.assert_succeeds(commit))

    contest_repository.write_file("tests/02.ans", "10\n")
    assert "error[wrong-answer]" in contest_repository.assert_fails(commit)
    contest_repository.assert_succeeds("git reset --hard")

    contest_repository.assert_succeeds("rm tests/02.ans")
    assert "warning[missing-answer]" in contest_repository.assert_fails(commit)
    contest_repository.assert_succeeds("git reset --hard")

    # A commit that changes only a test with an unusual name.
    contest_repository.write_file("snake.toml", manual.get_code_block("include = "))
    contest_repository.write_file("tests/03.txt", FOUR_MOVE_PUZZLE)
    contest_repository.write_file("tests/03.ans", "4\n")
    contest_repository.assert_succeeds(commit)
    contest_repository.write_file("tests/03.txt", FOUR_MOVE_PUZZLE.replace("@", "."))
    assert "tests/03.txt" in contest_repository.assert_fails(commit)
