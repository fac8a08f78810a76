"""A working directory and the environment variables for running shell scripts in it."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

# BAPCtools writes escape sequences even to a pipe if the environment variable CI is set.
ANSI_ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


@dataclass
class WorkingDirectory:
    path: Path
    env: dict[str, str]

    def write_file(self, name: str, text: str) -> None:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def prepend_to_path(self, bin_directory: Path) -> None:
        self.env["PATH"] = f"{bin_directory}:{self.env['PATH']}"

    def run_script(self, script: str) -> subprocess.CompletedProcess[str]:
        """Runs `script` in Bash, merges stderr into stdout, and strips ANSI escape sequences."""
        result = subprocess.run(
            ["bash", "-ec", script],
            cwd=self.path,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=1200,
            check=False,
        )
        result.stdout = ANSI_ESCAPE.sub("", result.stdout)
        return result

    def assert_succeeds(self, script: str) -> str:
        result = self.run_script(script)
        assert result.returncode == 0, f"`{script}` failed:\n{result.stdout}"
        return result.stdout

    def assert_fails(self, script: str) -> str:
        result = self.run_script(script)
        assert result.returncode != 0, f"`{script}` succeeded unexpectedly:\n{result.stdout}"
        return result.stdout
