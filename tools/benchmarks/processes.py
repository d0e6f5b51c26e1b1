"""What a whole process costs."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

PROGRAM = Path(sysconfig.get_path("scripts")) / "thorganby"

# A child's peak memory starts from its parent's, so a small process stands between.
_LAUNCHER = """
import json, os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)]
_, status, used = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ, file_actions=quiet), 0)
wall = time.perf_counter() - start
print(json.dumps([used.ru_utime + used.ru_stime, wall, used.ru_maxrss, os.waitstatus_to_exitcode(status)]))
"""
_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def cost(*command, output=os.devnull, typed=b"", status=0, python_path=None):
    # An installed program has its bytecode, and writes its output in blocks.
    env = {k: v for k, v in os.environ.items() if k not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")}
    env |= {"PYTHONPATH": str(python_path)} if python_path else {}
    launch = [sys.executable, "-S", "-c", _LAUNCHER, output, *command]
    done = subprocess.run(launch, env=env, input=typed, capture_output=True, check=True)
    cpu, wall, memory, ended = json.loads(done.stdout)
    assert ended == status, (command, done.stderr)
    return Cost(cpu, wall, memory * _BYTES_PER_UNIT / 1e6)


def best(runs, *measures):
    """The least of each measure, taken in turns so that a busy moment falls on all alike."""
    rounds = [[measure() for measure in measures] for _ in range(runs)]
    return [min(each) for each in zip(*rounds, strict=True)]
