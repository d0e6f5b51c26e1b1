"""Faults in a declared rule are found when the rules are read."""

import pytest

from tests.custom.test_thorganby_rules import rule, village
from tests.openings import HEADER
from tests.verdicts import judged


def fault(**rules):
    (found,) = judged(HEADER | {"rules": rules}).diagnostics
    assert found.code == "bad-rules"
    return " | ".join([found.message, *found.help])


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + 2 * 3 - -1", 8),
        ("7 // 2 + 7 % 4", 6),
        ("1 < 2 < 3", 1),
        ("3 < 2 < 4 or not 1", 0),
        ("1 < 3 > 2 != 2", 0),
        ("(0<" * 45 + "1" + "<9)" * 45, 1),  # this never ends if a middle number is worked out twice
        ("2 and 3", 1),
        ("5 if players == 2 else 6", 5),
        ("max(1, min(9, 4), 2)", 4),
        ("round in (1, 2)", 1),
        ("7 // 2 * 2", 6),
        ("-7 // 2", -4),
        ("true + true + false", 2),
        ("round if players == 3 else players", 2),
        ("round if players == 2 else players", 1),
        ("0 < players < round", 0),
        ("(round < 1) + (round <= 1) * 10 + (round > 1) * 100 + (round >= 1) * 1000 + (round != 1)", 1010),
        ("min(players, round) + max(players, round) * 10", 21),
        ("(2 in (round, players)) + (2 not in [round, 3]) * 10 + (1 not in (round, 3)) * 100", 11),
        ("('tile' == phase) + (phase != 'plan') * 10 + (phase != 'tile') * 100", 11),
        ("(phase in ('plan', 'tile')) + (phase not in ['plan', 'actions']) * 10", 11),
        pytest.param("1".ljust(500), 1, id="500 characters"),
        ("held() + held('Logs') + held('raw')", 10),
        ("held(\u2018logs\u2019) \u00d7 2", 4),
        ("owns() + owns('farm') + hexes() + hexes('forest')", 9),
        ("seat + active + settlers + houses + lost + era", 5),
    ],
)
def test_a_formula_is_worked_out(formula, value):
    assert village(bonus=rule("end", gain={"vp": formula})).score()["bonus"] == value


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("setlers > 1", '"settlers"'),
        ("held('lgos')", '"logs"'),
        ("logs > 1", "held('logs')"),
        ("round = 2", "=="),
        ("round / 2", "//"),
        ("sent > 1", "plan or produce"),
        ("tied > 1", "for_most"),
        ("'logs' + 1", "a number is needed"),
        ("rank(total(houses))", "inside another"),
        ("rank()", "one formula"),
        ("min(1)", "two or more"),
        ("held > 1", "held('...')"),
        ("phase + 1", "phase == '...'"),
        ("phase < 'plan'", "is an id"),
        ("phase in 'plan'", "is an id"),
        ("phase == ('plan', 'tile')", "an id in quotes"),
        ("round == (1, 2)", "cannot do that"),
        ("round in 1", "cannot do that"),
        ("round()", "no brackets"),
        ("held('logs', 'ore')", "takes one good"),
        ("held(1)", "an id in quotes"),
        ("building == 'farm'", "round-end with each"),
        ("1.5", "whole numbers"),
        ("2 ** 9999999", "cannot do that"),
        ("__import__('os')", "no name"),
        ("round.__class__", "cannot do that"),
        ("[x for x in (1,)]", "cannot do that"),
        ("0 < round in (1, 2)", "join the comparisons"),
        ("1 # and 0", "remark"),
        ("-" * 400 + "1", "steps"),
        ("(" * 240 + "1" + ")" * 240, "cannot be read"),
        ("1+" * 250 + "1", "500"),
    ],
)
def test_a_faulty_formula_is_named_with_its_place(formula, said):
    found = fault(custom={"tax": rule("round-end", if_=formula, gain={"vp": 1})})
    assert "custom.tax.if" in found
    assert said in found


@pytest.mark.parametrize(("formula", "column"), [("1 + setlers", 5), ("1 + + * 2", 7), ("1 # and 0", 3)])
def test_a_fault_is_placed_at_its_character(formula, column):
    assert f"at character {column} of" in fault(custom={"tax": rule("end", gain={"vp": formula})})


@pytest.mark.parametrize(
    ("declared", "said"),
    [
        (rule(text=" "), 'tax.text" is empty'),
        (rule("build", forbid=True, pay={"logs": 1}), 'tax.forbid" cannot go with'),
        (rule("build", forbid=True, first=True), 'tax.forbid" cannot go with'),
        (rule("build", forbid=True, limit=1), 'tax.forbid" cannot go with'),
        (rule("round-end", unpaid={"vp": -1}), 'tax.unpaid" needs `pay`'),
        (rule("round-end", pay={"lgos": 1}), '"logs"'),
        (rule("round-end", pay={"log": 1, "logs": 1}), 'tax.pay" holds logs twice'),
        (rule("round-end", pay={"logs": 1}, to="owner"), "does not suit"),
        (rule("plan", forbid=True, to="owner"), "does not suit"),
        (rule("round-end", gain={"vp": "tied"}), "has for_most"),
        (rule("round-end", for_most="tied", gain={"vp": 1}), "has for_most"),
        (rule("build", gain={"vp": "beside()"}), "takes one neighbour"),
        (rule("setup", if_="total(1) == 2", set={"carts.speed": 2}), "too late"),
        ({"when": "end", "gain": {"vp": 1}}, "text"),
        (rule("round-ned", gain={"vp": 1}), '"round-end"'),
        (rule("end", gain={"logs": 1}), "only be of vp"),
        (rule("end", gain={"vp": 1}, forbid=True), "does not suit"),
        (rule(gain={"logs": 1}), "by hand"),
        (rule("round-end"), "does nothing"),
        (rule("round-end", pay={"any": 1}), "only in an action"),
        (rule("round-end", gain={"logs": -1}), "use pay"),
        (rule("round-end", pay={"logs": -1}), "use gain"),
        (rule("action", gain={"logs": 1}, limit=101), "at most 100"),
        (rule("round-start", set={"eras": []}), "setup"),
        (rule("round-start", set={"custom.tax.text": "x"}), "cannot change a custom rule"),
        (rule("round-start", set={"carts.sped": 2}), "speed"),
        (rule("setup", if_="round == 1", set={"carts.speed": 2}), "too late"),
    ],
)
def test_a_faulty_rule_says_why(declared, said):
    assert said in fault(custom={"tax": declared})


@pytest.mark.parametrize("id_", ["house", "farm", "logs", "variety", "note", "d4", "a"])
def test_an_id_that_already_means_something_is_refused(id_):
    assert "another id" in fault(custom={id_: rule()})


@pytest.mark.parametrize("id_", ["round", "final", "end-round", "only", "unseen", "discard-tile", "homeward"])
def test_an_id_that_is_a_word_of_the_shorthand_is_refused(id_):
    assert "another id" in fault(custom={id_: rule()})


def test_a_setup_rule_cannot_delete_what_a_formula_names():
    custom = {
        "plain": rule("setup", if_="players == 4", set={"buildings.smithy": False, "eras": []}),
        "smiths": rule("end", gain={"vp": "owns('smithy')"}),
    }
    assert "custom.smiths.gain.vp" in fault(custom=custom)


def test_a_good_may_be_singular_an_amount_0_and_an_actions_limit_100():
    game = village(gift=rule("action", gain={"plank": 1, "ore": 0}, limit=100)).produce()
    assert game.play("custom", "Ann", rule="gift").holds() == {"logs": 2, "grain": 2, "planks": 1}


def test_a_formula_may_use_a_display_name():
    custom = {"yard": rule("build", gain={"vp": "beside('Timber Yard')"})}
    game = village(rules={"buildings": {"logging-shed": {"name": "Timber Yard"}}}, **custom)
    assert game.build("sawmill", "E4", "home").score()["yard"] == 1


@pytest.mark.parametrize("two", [2, 2.0, "2"])
def test_a_number_in_a_set_is_read_like_any_other(two):
    changes = {"carts": {"speed": two}, "house.cost.logs": two, "eras": [{"terrain": {"forest": two}}]}
    rules = village(roads=rule("setup", set=changes)).state.rules
    assert (rules.carts.speed, rules.house.cost["logs"], rules.eras[0].terrain) == (2, 2, {"forest": 2})


def test_there_are_at_most_200_rules():
    assert judged(HEADER | {"rules": {"custom": {f"rule-{number}": rule() for number in range(200)}}}).ok
    assert "200" in fault(custom={f"rule-{number}": rule() for number in range(201)})


def test_an_unknown_key_points_to_custom_rules_unless_it_is_a_slip():
    assert "[custom.trade]" in fault(trade=True)
    assert '"carts"' in fault(catrs={"speed": 2})
