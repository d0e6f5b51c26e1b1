import pytest

from tests.helpers import run
from tests.openings import ROUND_ONE, TOWN_OPENING, plan
from tests.verdicts import judged

ACTIONS = ROUND_ONE[:-1]  # Bo has a free settler, but only 2 logs and 2 grain
HOUSE = {"type": "house", "player": "Bo"}
END = {"type": "end-round"}


def expect(line, code=None, **more):
    return {"type": "expect", "refused": line, **({"code": code} if code else {}), **more}


@pytest.mark.parametrize(
    ("game", "line"),
    [
        (ACTIONS, expect(HOUSE, "cannot-pay")),
        (ACTIONS, expect(HOUSE, "Cannot Pay", player="Ann", holds={"logs": 2})),
        (ACTIONS, expect(HOUSE)),
        (ACTIONS, expect({"type": "hovel"}, "bad-line")),
        ([*ACTIONS, {"type": "stop"}], expect(END, "game-over")),
        (TOWN_OPENING, expect({"type": "place", "player": "Ann", "at": "B5"}, "occupied")),
    ],
)
def test_the_expected_refusal_passes_and_changes_nothing(saved, game, line):
    before = run("state", saved(*game), "--json")
    assert run("state", saved(*game, line), "--json") == before
    assert (before.status, before.json["diagnostics"]) == (0, [])


@pytest.mark.parametrize(
    ("line", "actual"),
    [
        (expect(END, "cannot-pay"), None),
        (expect(END), None),
        (expect(HOUSE | {"allow": ["cannot-pay"]}, "cannot-pay"), None),
        (expect(HOUSE, "wrong-phase"), "cannot-pay"),
        (expect(HOUSE, "wrong-phase", player="Ann", score=9), "cannot-pay"),
        (expect(HOUSE | {"player": "Anne"}), "unknown-name"),
        (expect({}, "cannot-pay"), "bad-line"),
    ],
)
def test_any_other_outcome_is_a_mismatch(saved, line, actual):
    (error,) = judged(*ACTIONS, line).diagnostics
    (difference,) = error.data["differences"]
    assert (error.code, error.line) == ("mismatch", len(ACTIONS) + 1)
    assert (difference["expected"], difference["actual"]) == (line.get("code"), actual)
    (warning,) = judged(*ACTIONS, line | {"allow": ["mismatch"]}, END).diagnostics
    assert (warning.severity, warning.code) == ("warning", "mismatch")


def test_a_refusal_is_still_expected_when_the_check_keeps_going(saved):
    file = saved(*ROUND_ONE, expect({"type": "discard-tile", "player": "Ann", "tile": "mill"}, "out-of-turn"))
    assert run("check", file, "--keep-going").status == 0


@pytest.mark.parametrize(
    "line", [expect(HOUSE, "cannot-buy"), {"type": "expect", "code": "cannot-pay"}, expect("house")]
)
def test_a_test_that_is_written_wrongly_is_a_bad_line(line):
    assert [error.code for error in judged(*ACTIONS, line).diagnostics] == ["bad-line"]


def test_tests_within_tests_are_no_deeper_than_any_line():
    deep = '{"type":"expect","refused":' * 400 + "{}" + "}" * 400
    assert [error.code for error in judged(*ACTIONS, deep).diagnostics] == ["too-large"]


def test_it_survives_renaming_and_shorthand(saved):
    file = saved(*ROUND_ONE, expect(plan("Ann"), "wrong-phase"), expect(HOUSE, "wrong-phase"))
    assert run("fix", file, "--rename", "Ann=Anna", "--why", "her name").status == 0
    assert run("log", "copy.jsonl", stdin=run("export", file, "--shorthand").stdout).status == 0
    assert run("export", "copy.jsonl").objects[-2]["refused"] == plan("Anna")
