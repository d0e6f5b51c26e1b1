"""`make demo`."""

import subprocess
import sys

from tests.helpers import ROOT


def test_the_demo_finds_the_slip_and_fits_two_screens():
    done = subprocess.run(
        [sys.executable, "-m", "tools.demo"], cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert len(lines) <= 2 * 24
    assert max(map(len, lines)) <= 80
    for shown in (
        "invalid, mismatch",
        "1  line 92, round 9: Ann loads 6 ore",
        "Bo wins with",
        "town.jsonl: ok",
    ):
        assert shown in done.stdout
