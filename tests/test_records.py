"""Every record under records/ is a regression test. records/README.md says how to add one."""

import pytest

from tests.helpers import RECORDS, promised, record
from tests.openings import TOWN
from thorganby_cli import replay

PATHS = sorted(path for path in RECORDS.rglob("*") if path.suffix.lower() == ".jsonl")


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.relative_to(RECORDS).as_posix())
def test_the_record_gets_the_verdict_that_it_promises(path):
    errors = [d for d in replay(path).diagnostics if d.severity == "error"]
    assert [(d.code, d.line) for d in errors] == promised(path.read_bytes()), errors


def test_there_are_legal_and_illegal_records():
    assert {bool(promised(path.read_bytes())) for path in PATHS} == {True, False}


def test_only_the_first_comment_promises():
    assert promised(record(TOWN, "# fails: occupied at line 4. Why.")) == [("occupied", 4)]
    assert promised(record("# A game", "# fails: occupied at line 4", TOWN)) == []


def test_a_garbled_promise_does_not_pass_for_a_legal_record():
    with pytest.raises(AssertionError, match="write the comment"):
        promised(record("# fails: occupied", TOWN))
