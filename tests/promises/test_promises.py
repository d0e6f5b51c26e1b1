"""The two promises of docs/contributing.md.

If one of these fails, mend the code. Change an expected value only for a corrected wrong result, for a break
that has its step in CHANGELOG.md, or for something that the manual never showed.
"""

import pytest

from tests.helpers import run
from tests.promises.surface import (
    STORED,
    breaks,
    broken_facts,
    broken_result,
    facts,
    released_facts,
    released_results,
)
from thorganby_cli.engine.lines import FORMAT


def test_editions_codes_lines_commands_json_and_the_api_are_as_released():
    assert len(released_facts()) > 1000
    assert broken_facts(released_facts(), facts()) == []


def test_a_command_may_require_fewer_options_but_no_more():
    fewer, more = "fix requires 1 arguments and []", "fix requires 1 arguments and ['--why']"
    assert (broken_facts({more}, {fewer}), broken_facts({fewer}, {more})) == ([], [fewer])


@pytest.mark.parametrize("released", released_results(), ids=lambda released: released["command"])
def test_a_stored_file_gives_its_released_result(released):
    assert broken_result(released) == []


def test_only_additions_and_rewording_pass_for_unbroken():
    released = {"ok": True, "players": [{"total": 3}], "message": "old"}
    assert not list(breaks(released, {"ok": True, "players": [{"total": 3, "new": 1}], "message": "new"}))
    assert list(breaks(released, {"ok": 1, "players": [{"total": 4}]})) == [
        ".ok was True, and is 1",
        ".players[0].total was 3, and is 4",
        ".message is gone",
    ]


@pytest.mark.parametrize("path", sorted(STORED.glob("*.jsonl")), ids=lambda path: path.name)
def test_a_stored_record_exports_to_the_current_format_with_the_same_result(path):
    exported = run("export", path)
    assert exported.objects[0]["format"] == FORMAT
    old, new = (run("score", "-", "--json", stdin=data).json for data in (path.read_bytes(), exported.stdout))
    same = ("irregular", "partial", "amended", "players") + (("status", "winners") if old["ok"] else ())
    assert [old[key] for key in same] == [new[key] for key in same]


def test_every_stored_file_has_its_released_results():
    named = {word for each in released_results() for word in each["command"].split()}
    assert {path.name for path in STORED.iterdir() if path.suffix in (".jsonl", ".toml")} <= named
