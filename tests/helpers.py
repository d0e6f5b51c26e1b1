"""Running the program and making records, for every test."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from thorganby_cli.cli import main
from thorganby_cli.record.source import as_utf8

ROOT = Path(__file__).parent.parent
RECORDS = ROOT / "records"
PROGRAM = [sys.executable, "-m", "thorganby_cli"]
WINDOWS = sys.platform == "win32"

posix = pytest.mark.skipif(WINDOWS, reason="needs POSIX")
full_disk = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
windows = pytest.mark.skipif(not WINDOWS, reason="needs Windows")


class Run(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def json(self):
        (only,) = self.objects
        return only


def needs(program):
    """Skips a test where the program is missing, but never in CI on Linux. Windows has none of them."""
    required = os.environ.get("CI") and sys.platform == "linux"
    missing = WINDOWS or not (shutil.which(program) or required)
    return pytest.mark.skipif(missing, reason=f"needs {program}")


def slashed(text):
    """With the paths in it as Linux prints them."""
    return text.replace(os.sep, "/")


def record(*lines):
    """A record's bytes. A dict becomes a line of JSON, and text stays as it is."""
    texts = (line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines)
    return "".join(f"{text}\n" for text in texts).encode()


def run(*args, stdin=b"", columns=80):
    """Run a command in this process."""
    typed = stdin.encode() if isinstance(stdin, str) else stdin
    source, out, err = (io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (typed, b"", b""))
    with pytest.MonkeyPatch.context() as patch:
        for name, stream in (("stdin", source), ("stdout", out), ("stderr", err)):
            patch.setattr(sys, name, stream)
        patch.setenv("COLUMNS", str(columns))
        try:
            main([str(arg) for arg in args])
        except SystemExit as end:
            status = end.code
    out.seek(0)
    err.seek(0)
    return Run(status, out.read(), err.read())


def run_process(*args, stdin=b"", env=None, **options):
    """Run a command as a process of its own. `env` adds to the environment; `options` go to subprocess."""
    typed = stdin.encode() if isinstance(stdin, str) else stdin
    options["input" if isinstance(typed, bytes) else "stdin"] = typed
    done = subprocess.run(
        [*PROGRAM, *map(str, args)],
        env={**os.environ, "COLUMNS": "80", **(env or {})},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options},
    )
    out, err = ((data or b"").decode().replace(os.linesep, "\n") for data in (done.stdout, done.stderr))
    return Run(done.returncode, out, err)


def numbered(played):
    """The number and the line of each."""
    return [(each.number, each.line) for each in played]


def promised(data):
    """The errors that the record's first comment promises: none, or one code and line."""
    comment = re.search(r"^\s*(?:#|//)\s*(.*)", as_utf8(data).decode(errors="replace"), re.MULTILINE)
    if not comment or not re.match(r"fails\s*:", comment[1], re.IGNORECASE):
        return []
    promise = re.match(r"fails\s*:\s*([a-z-]+) at line (\d+)", comment[1], re.IGNORECASE)
    assert promise, "write the comment as `# fails: CODE at line N`"
    return [(promise[1], int(promise[2]))]
