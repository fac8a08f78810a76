"""The recipe for a Kattis problem package, in problemtools and BAPCtools."""

from pathlib import Path

import manual
import pytest
from working_directory import WorkingDirectory

VERIFYPROBLEM = manual.get_command("The inputs, with problemtools")
BT_VALIDATE = manual.get_command("The inputs, with BAPCtools")
CHECK_ANSWERS = manual.get_command("The answers")

SOLVABLE_INPUT = "1 3\n10A\n"
UNSOLVABLE_INPUT = "1 4\nA10.\n"
# Each invalid input, with the rule that it violates.
INVALID_INPUTS = [
    pytest.param("1 3\n10A \n", "layout", id="trailing-space"),
    pytest.param("1 3\n10.\n", "missing-apple", id="no-apple"),
    pytest.param("1 11\n10........A\n", "board-size", id="too-wide"),
    pytest.param("1 4\n321@\n", "unknown-tile", id="codeforces-board"),
]

BAPCTOOLS_PROBLEM = """
problem_format_version: 2025-09
name: Snake
uuid: 8ee7605a-1b2c-4d3e-8f40-0123456789ab
"""
# BAPCtools uses PyPy by default.
BAPCTOOLS_LANGUAGES = """
python3:
  compile: python3 -m py_compile {files}
  run: python3 {mainfile}
"""
GENERATORS = r"""
solution: /submissions/accepted/solve.py
data:
  sample:
    data:
      - "": { in: "1 3\n10A\n" }
  secret:
    data:
      - far: { in: "1 4\n10.A\n" }
      - stuck: { in: "1 4\nA10.\n" }
"""


@pytest.fixture
def package(empty_directory: WorkingDirectory) -> WorkingDirectory:
    """A problem in the legacy format, with the manual's validator and two valid tests."""
    for name in ["input_validators/snake/build", "input_validators/snake/run"]:
        empty_directory.write_file(name, manual.get_file_content(name))
    empty_directory.assert_succeeds(manual.get_code_block("chmod"))
    empty_directory.write_file("problem.yaml", "name: Snake\n")
    empty_directory.write_file("problem_statement/problem.en.tex", "\\problemname{Snake}\n")
    empty_directory.write_file("data/sample/1.in", SOLVABLE_INPUT)
    empty_directory.write_file("data/sample/1.ans", "1\n")
    empty_directory.write_file("data/secret/1.in", UNSOLVABLE_INPUT)
    empty_directory.write_file("data/secret/1.ans", "0\n")
    return empty_directory


@pytest.fixture
def bapctools_package(package: WorkingDirectory) -> WorkingDirectory:
    """The same problem in the only format that BAPCtools reads."""
    package.write_file("problem.yaml", BAPCTOOLS_PROBLEM)
    package.assert_succeeds("mv problem_statement statement")
    # Without an answer validator, BAPCtools warns, and a warning fails its commands.
    package.write_file("answer_validators/verdict.ctd", "INT(0, 1) NEWLINE\n")
    config_directory = WorkingDirectory(Path(package.env["XDG_CONFIG_HOME"]), package.env)
    config_directory.write_file("bapctools/languages.yaml", BAPCTOOLS_LANGUAGES)
    return package


def test_problemtools_accepts_valid_tests(package: WorkingDirectory, bin_directory: Path) -> None:
    package.prepend_to_path(bin_directory)
    output = package.assert_succeeds(VERIFYPROBLEM)
    assert "Checking 1 input validator" in output
    # problemtools also generates malformed inputs, and warns about each that is accepted.
    assert "No validator rejects" not in output


@pytest.mark.parametrize(("text", "rule"), INVALID_INPUTS)
def test_problemtools_rejects_invalid_input(
    package: WorkingDirectory, bin_directory: Path, text: str, rule: str
) -> None:
    package.prepend_to_path(bin_directory)
    package.write_file("data/secret/1.in", text)
    output = package.assert_fails(VERIFYPROBLEM)
    assert "secret/1.in, exit code: 43" in output
    assert f"error[{rule}]" in output


def test_problemtools_rejects_no_test_if_snake_lsp_is_missing(package: WorkingDirectory) -> None:
    output = package.assert_fails(VERIFYPROBLEM)
    assert "Compile error" in output
    assert "snake-lsp: not found" in output
    assert "did not accept" not in output


def test_bapctools_accepts_valid_tests(
    bapctools_package: WorkingDirectory, bin_directory: Path
) -> None:
    bapctools_package.prepend_to_path(bin_directory)
    bapctools_package.assert_succeeds(BT_VALIDATE)


@pytest.mark.parametrize(("text", "rule"), INVALID_INPUTS)
def test_bapctools_rejects_invalid_input(
    bapctools_package: WorkingDirectory, bin_directory: Path, text: str, rule: str
) -> None:
    bapctools_package.prepend_to_path(bin_directory)
    bapctools_package.write_file("data/secret/1.in", text)
    output = bapctools_package.assert_fails(BT_VALIDATE)
    assert "secret/1 snake: rejected" in output
    assert f"error[{rule}]" in output


def test_bapctools_generated_invalid_inputs_are_rejected(
    bapctools_package: WorkingDirectory, bin_directory: Path
) -> None:
    bapctools_package.prepend_to_path(bin_directory)
    assert "Generated invalid test cases" in bapctools_package.assert_succeeds(
        "bt validate --error --generic invalid_input"
    )


def test_bapctools_rejects_no_test_if_snake_lsp_is_missing(
    bapctools_package: WorkingDirectory, bin_directory: Path
) -> None:
    output = bapctools_package.assert_fails(BT_VALIDATE)
    assert "snake-lsp: not found" in output
    assert "secret/1 snake:" not in output

    # BAPCtools caches a successful build, after which only `run` can detect the missing binary.
    bapctools_package.assert_succeeds(f"PATH={bin_directory}:$PATH {BT_VALIDATE}")
    output = bapctools_package.assert_fails(BT_VALIDATE)
    assert "secret/1 snake: crashed" in output
    assert "rejected" not in output


def test_answers_of_generated_tests_are_checked(
    bapctools_package: WorkingDirectory, bin_directory: Path
) -> None:
    bapctools_package.prepend_to_path(bin_directory)
    bapctools_package.write_file("generators/generators.yaml", GENERATORS)
    # Of these three boards, only the one that starts with the apple is unsolvable.
    bapctools_package.write_file(
        "submissions/accepted/solve.py", "input()\nprint(int(input()[0] != 'A'))\n"
    )
    bapctools_package.assert_succeeds(
        "rm -r data; git init; bt generate --error; git check-ignore data/secret/*.in"
    )
    assert "(3 against a recorded answer): no problems" in bapctools_package.assert_succeeds(
        CHECK_ANSWERS
    )
    # A traversal that starts above the ignored directory finds them too.
    assert "(3 against a recorded answer)" in bapctools_package.assert_succeeds(
        "snake-lsp check --include '*.in'"
    )

    bapctools_package.write_file("submissions/accepted/solve.py", "print(1)\n")
    bapctools_package.assert_succeeds("rm -r data; bt generate --error")
    assert "error[wrong-answer]" in bapctools_package.assert_fails(CHECK_ANSWERS)
