"""Extracts the recipes from the manual, so that the tests run the text that the reader copies."""

import re
from pathlib import Path

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]
MANUAL_TEXT = (REPOSITORY_ROOT / "docs/validating-tests.md").read_text()


def find_unique_match(pattern: str) -> str:
    matches: list[str] = re.findall(pattern, MANUAL_TEXT, re.MULTILINE)
    assert len(matches) == 1, f"expected 1 match for {pattern}, got {len(matches)}"
    return matches[0]


def get_file_content(path: str) -> str:
    """Returns the code block that the reader is told to save as `path`."""
    return find_unique_match(rf"`{re.escape(path)}`:\n\n```\w+\n([^`]*)```")


def get_code_block(prefix: str) -> str:
    """Returns the code block that starts with `prefix`."""
    return find_unique_match(rf"^```\w+\n({re.escape(prefix)}[^`]*)```")


def get_command(purpose: str) -> str:
    """Returns the command in the table's row for `purpose`."""
    return find_unique_match(rf"^\| {re.escape(purpose)} \| `(.*)` \|$")


def get_tutorial_commands() -> list[str]:
    """Returns the commands of the `console` blocks. tests/cli/docs.rs checks their output."""
    return re.findall(r"^\$ (.*)$", MANUAL_TEXT, re.MULTILINE)
