"""The released program, taken from git's history, to run beside today's."""

import shutil
import subprocess
import sys

from tests.helpers import ROOT
from tools.benchmarks.processes import cost

RELEASE = "cc4755d"


def unpack_release(folder):
    """Returns the folder that holds its package, or None if the history is missing."""
    archive = folder / "release.zip"
    command = ["git", "-C", ROOT, "archive", "--output", archive, RELEASE, "thorganby_cli"]
    if not shutil.which("git") or subprocess.run(command, capture_output=True).returncode:
        return None
    shutil.unpack_archive(archive, folder / "release")
    return folder / "release"


def cpu_from(source, *arguments):
    """Measures a command of the program in that folder. -P keeps the working folder off the path."""
    command = [sys.executable, "-P", "-m", "thorganby_cli", *arguments]
    return lambda: cost(*command, python_path=source).cpu
