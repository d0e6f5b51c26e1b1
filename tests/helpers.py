"""Running the program and making records, for every test."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from thorganby_cli.cli import main

ROOT = Path(__file__).parent.parent
RECORDS = ROOT / "records"
PROGRAM = [sys.executable, "-m", "thorganby_cli"]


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
    """Skips a test where the program is missing, but never in CI."""
    missing = not shutil.which(program) and not os.environ.get("CI")
    return pytest.mark.skipif(missing, reason=f"needs {program}")


def record(*lines):
    """A record's bytes. A dict becomes a line of JSON, and text stays as it is."""
    texts = (line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines)
    return "".join(f"{text}\n" for text in texts).encode()


def run(*args, stdin=b"", columns=80):
    """Run a command in this process."""
    typed = stdin.encode() if isinstance(stdin, str) else stdin
    source, out, err = (io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (typed, b"", b""))
    with (
        mock.patch.multiple(sys, stdin=source, stdout=out, stderr=err),
        mock.patch.dict(os.environ, COLUMNS=str(columns)),
    ):
        try:
            main([str(arg) for arg in args])
        except SystemExit as end:
            status = end.code
    out.seek(0)
    err.seek(0)
    return Run(status, out.read(), err.read())


def run_process(*args, stdin=b"", env=None, **options):
    """Run a command as a process of its own. `env` adds to the environment; `options` go to subprocess."""
    done = subprocess.run(
        [*PROGRAM, *map(str, args)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        env={**os.environ, "COLUMNS": "80", **(env or {})},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options},
    )
    return Run(done.returncode, (done.stdout or b"").decode(), (done.stderr or b"").decode())
