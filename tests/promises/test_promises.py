"""The two promises: programs keep working, and stored files keep opening.

If one of these fails, mend the code. Only a corrected miscount may change `results.jsonl`.
"""

import pytest

from tests.promises.surface import breaks, broken_facts, facts, released_facts, released_results, result


def test_editions_codes_lines_commands_json_and_the_api_are_as_released():
    assert len(released_facts()) > 1000
    assert broken_facts(released_facts(), facts()) == []


def test_a_command_may_require_fewer_options_but_no_more():
    fewer, more = "fix requires 1 arguments and []", "fix requires 1 arguments and ['--why']"
    assert (broken_facts({more}, {fewer}), broken_facts({fewer}, {more})) == ([], [fewer])


@pytest.mark.parametrize("released", released_results(), ids=lambda released: released["command"])
def test_a_stored_file_gives_its_released_result(released):
    assert list(breaks(released, result(released["command"]))) == []


def test_only_additions_and_rewording_pass_for_unbroken():
    released = {"ok": True, "players": [{"total": 3}], "message": "old"}
    assert not list(breaks(released, {"ok": True, "players": [{"total": 3, "new": 1}], "message": "new"}))
    assert list(breaks(released, {"ok": 1, "players": [{"total": 4}]})) == [
        ".ok was True, and is 1",
        ".players[0].total was 3, and is 4",
        ".message is gone",
    ]
