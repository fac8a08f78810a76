"""Fixtures that create the tests' working directories."""

import os
import shutil
from pathlib import Path

import manual
import pytest
from working_directory import WorkingDirectory

GIT_CONFIG = """
[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
# The submodule comes from a local directory.
[protocol "file"]
allow = always
"""


def build_environment(state_directory: Path) -> dict[str, str]:
    """Removes snake-lsp from PATH, and redirects tool config and caches to `state_directory`."""
    (state_directory / "gitconfig").write_text(GIT_CONFIG)
    # A run from a Git hook inherits variables that point at the developer's repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    path_entries = []
    for index, entry in enumerate(map(Path, env["PATH"].split(":"))):
        path_entries.append(hide_snake_lsp(entry, state_directory / f"bin{index}"))
    return env | {
        "PATH": ":".join(map(str, path_entries)),
        "GIT_CONFIG_GLOBAL": str(state_directory / "gitconfig"),
        "GIT_CONFIG_NOSYSTEM": "1",
        "XDG_CONFIG_HOME": str(state_directory / "config"),
        "PRE_COMMIT_HOME": str(state_directory / "pre-commit"),
        "TMPDIR": str(state_directory),
        "CARGO_INSTALL_ROOT": str(state_directory / "cargo"),
        # Two recipes build snake-lsp. A shared target directory and opt-level 0 save minutes.
        "CARGO_TARGET_DIR": str(manual.REPOSITORY_ROOT / "target/tools"),
        "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    }


def hide_snake_lsp(directory: Path, mirror_directory: Path) -> Path:
    """Returns `directory`, or a mirror of it without snake-lsp if it contains that binary.

    snake-lsp is usually installed in the same directory as cargo, so PATH must keep the rest.
    """
    if not (directory / "snake-lsp").exists():
        return directory
    mirror_directory.mkdir()
    for program in directory.iterdir():
        if program.name != "snake-lsp":
            (mirror_directory / program.name).symlink_to(program.absolute())
    return mirror_directory


@pytest.fixture(scope="session")
def bin_directory(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A directory that contains only the binary under test."""
    directory = tmp_path_factory.mktemp("installed")
    shutil.copy(os.environ["SNAKE_LSP"], directory / "snake-lsp")
    return directory


@pytest.fixture(scope="session")
def source_repository(tmp_path_factory: pytest.TempPathFactory) -> WorkingDirectory:
    """A repository with this work tree as its one commit, so that uncommitted changes are tested."""
    env = build_environment(tmp_path_factory.mktemp("private"))
    repository = WorkingDirectory(tmp_path_factory.mktemp("source"), env)
    list_command = "git ls-files -z --cached --others --exclude-standard"
    for name in (
        WorkingDirectory(manual.REPOSITORY_ROOT, env).assert_succeeds(list_command).split("\0")
    ):
        if (manual.REPOSITORY_ROOT / name).is_file():
            (repository.path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(manual.REPOSITORY_ROOT / name, repository.path / name)
    repository.assert_succeeds("git init; git add .; git commit -m Source")
    return repository


@pytest.fixture
def empty_directory(tmp_path_factory: pytest.TempPathFactory) -> WorkingDirectory:
    """An empty directory, without snake-lsp on PATH. Its name is valid for the Kattis tools."""
    path = tmp_path_factory.mktemp("setter") / "snake"
    path.mkdir()
    return WorkingDirectory(path, build_environment(tmp_path_factory.mktemp("private")))


@pytest.fixture
def contest_repository(empty_directory: WorkingDirectory, bin_directory: Path) -> WorkingDirectory:
    """The tutorial's directory as a Git repository. snake-lsp is on PATH only during setup."""
    setup_shell = WorkingDirectory(empty_directory.path, dict(empty_directory.env))
    setup_shell.prepend_to_path(bin_directory)
    for command in manual.get_tutorial_commands():
        # The exit status is ignored, because one command demonstrates errors.
        setup_shell.run_script(command)
    setup_shell.assert_succeeds(
        "snake-lsp check --deny-warnings; git init; git add .; git commit -m Tests"
    )
    return empty_directory
