import json
import pickle

import pytest

from tests.helpers import record
from tests.openings import adjust
from tests.short_games import VILLAGE, figures, playtests, town, towns
from thorganby_cli.stats.differences import differences_between
from thorganby_cli.stats.groups import Tally, Untouched
from thorganby_cli.stats.playtests import examine


def statistics(*games):
    return playtests(*games).statistics()


def test_every_record_is_accounted_for_and_only_regular_games_are_added_together():
    found = statistics(
        town(),
        town(),
        town("A1"),
        town(date="2026-05-01")[:3],
        [*town()[:3], adjust("Bo", wood=1), {"type": "stop"}],
        [*town("E2"), adjust("Ann", vp=9)],
        town("C2", meta={"generated": True}),
        [*town("D2", meta={"generated": True}), adjust("Ann", vp=9)],
        b"",
    )
    assert (found.records, found.regular) == (9, 1)
    assert [(a.file, a.reason, a.detail) for a in found.set_apart] == [
        ("3", "invalid", "not-grass at line 5"),
        ("9", "invalid", "bad-header at line 1"),
        ("2", "duplicate", "same moves as 1"),
        ("4", "unfinished", "in round 1"),
        ("5", "stopped", "in round 1; irregular: an adjustment"),
        ("7", "generated", ""),
        ("8", "generated", "also irregular"),
        ("6", "irregular", "an adjustment"),
    ]
    groups = [(g.generated, g.irregular, g.games, figures(g)["wins", "seat 2"].value) for g in found.groups]
    assert groups == [(False, False, 1, 1), (False, True, 1, 0), (True, False, 1, 1), (True, True, 1, 0)]


@pytest.mark.parametrize(
    ("lines", "generated"),
    [
        (["# A Generated Game, not a playtest", *town()], False),
        (["", "  // made-up", *town()], False),
        (town(meta={"generated": {"seed": 1}}), True),
        (town(meta={"by": "generated"}, title="a made-up title"), False),
        ([*town(), "# Ann told a made-up story"], False),
        ([{"type": "note", "text": "# made-up", "void": "wrong"}, *town()], False),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_what_marks_a_game_as_generated(lines, generated, encoding):
    data = record(*lines).decode().encode(encoding)
    assert examine(data, "-").observation.generated is generated


def _retyped(lines, *replacements):
    text = record(*lines).decode()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return text.encode()


FIRST_GAME = "castle statue workshop well warehouse shop quarry pawnshop gold-mine church barn bakery"


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        (town(), record(*town()).decode().replace("\n", "\r\n").encode("utf-16")),
        (town(), [json.dumps(line, sort_keys=True) for line in town(title="A copy", date="2020-01-01")]),
        (town(), _retyped(town(), ("gold-mine", "Gold Mine"), ('"G6"', '"g6"'), ("Ann", "Cy"))),
        (town(), town(market=FIRST_GAME.split(), rules={"name": "Renamed", "rent": 1})),
        (town(), [*town()[:5], "# dinner", {"type": "note", "text": "hm"}, town()[6], town()[5]]),
        (town(), [*town(), {"type": "expect", "winners": ["Bo"]}]),
        (VILLAGE, _retyped(VILLAGE, ("Bo", "Di"), ('"to": "farm"', '"to": "home:D5"'))),
        (VILLAGE, _retyped(VILLAGE, ('"at": "M13"}', '"at": "M13", "name": "Old shed"}'))),
    ],
)
def test_the_same_moves_are_a_duplicate_however_saved(original, copy):
    assert [each.reason for each in statistics(original, copy).set_apart] == ["duplicate"]


def test_another_move_setup_or_rule_is_another_game():
    market = FIRST_GAME.replace("castle", "bar").split()
    shed = _retyped(VILLAGE, ("home:D4", "home:D5"))
    found = statistics(town(), town("C2"), town(market=market), town(rules={"rent": 0}), VILLAGE, shed)
    assert found.regular == 6


def test_rule_sets_are_told_apart_by_their_values():
    found = statistics(
        town("B2"),
        town("C2", {"hunger_vp": 3, "buildings": {"bar": {"name": "Pub"}}}),
        town("D2", {"buildings": {"bar": {"cost": {"Wheat": 2, "stone": 2, "wood": 0}}}}),
        town("E2", {"hunger_vp": 1, "goals": {"use-four": False}}),
    )
    assert [group.games for group in found.groups] == [3, 1]
    usual = {"rounds": 1, "setup.2.workers": 2}
    assert found.groups[1].rules.changes == usual | {"hunger_vp": 1, "goals.use-four.vp": None}


def test_numbers_of_players_are_never_pooled():
    def game(*names):
        squares = dict(zip(names, ["D3", "E3", "F3"], strict=False))
        rules = {"setup": {"2": {"workers": 1}, "3": {"workers": 1}}}
        return [
            town(rules=rules, players=names)[0],
            *({"type": "place", "player": name, "at": at} for name, at in squares.items()),
            *({"type": "feed", "player": name} for name in names),
        ]

    three, two = game("Ann", "Bo", "Cy"), game("Ann", "Bo")
    shares = [(g.players, figures(g)["wins", "seat 1"].value) for g in statistics(three, two).groups]
    assert shares == [(2, 0.5), (3, 0.333333)]


def test_nothing_is_concluded_from_too_few_games():
    (few,), (enough,) = statistics(*towns(19)).groups, statistics(*towns(20)).groups
    assert (few.too_few, few.answers, few.findings) == (True, [], [])
    assert not enough.too_few
    first = enough.answers[0]
    assert (first.question, first.subject, first.value, first.clear) == ("seat", "seat 2", 1, True)
    assert enough.findings[0] == first.text


def test_an_even_game_gives_no_finding():
    # With the goal, Ann draws level: Bo has 8 wins and 12 halves.
    games = towns(20)
    goal = {"type": "goal", "player": "Ann", "goal": "no-coins"}
    (group,) = statistics(*games[:8], *([*game, goal] for game in games[8:])).groups
    assert [(each.value, each.clear) for each in group.answers if each.question == "seat"] == [(0.7, False)]


def test_what_nobody_touched_is_counted_over_the_games_that_offered_it():
    market = FIRST_GAME.replace("castle", "bar").split()
    (group,) = statistics(*towns(2), town("F3", market=market)).groups
    never = {thing.subject: thing.n for thing in group.untouched if thing.measure == "built"}
    assert (never["bakery"], never["castle"], never["bar"]) == (3, 2, 1)
    assert not {"gold-mine", "pier"} & set(never)
    assert Untouched("gold-mine", "uses", "built, but never used", 3) in group.untouched
    assert figures(group)["built", "pier"].value is None


def test_breaches_are_ranked_and_rated_among_all_games_of_the_rules():
    def waived(square):
        lines = town(square)
        lines[4] |= {"use": ["G6"], "allow": ["not-adjacent", "used-twice"]}
        return lines

    adjusted = [*waived("C3"), adjust("Bo", wood=1), adjust("Bo", wood=1), adjust("Bo", wood=1)]
    changed = [*town("D3"), {"type": "rules", "set": {"rent": 2}, "why": "to try it"}]
    regular, irregular = statistics(waived("B3"), adjusted, changed, *towns(2)).groups
    assert "breaches" not in [section.id for section in regular.sections]
    assert [(f.subject, f.value, f.n) for f in irregular.sections[0].figures] == [
        *[("not-adjacent", 0.4, 5), ("an adjustment", 0.2, 5), ("changed rent", 0.2, 5)],
        *[("not-adjacent", 1, 2), ("an adjustment", 3, 1), ("changed rent", 1, 1)],
    ]


def test_a_tally_does_not_grow_with_the_games():
    seen, tally, sizes = examine(record(*VILLAGE), "-").observation, Tally(), []
    for _ in range(2):
        for _ in range(300):
            tally.add(seen)
        sizes.append(len(pickle.dumps(tally)))
    assert sizes[1] < sizes[0] * 1.1


@pytest.mark.parametrize(("games", "clear"), [(19, False), (20, True)])
def test_two_rule_sets_are_compared(games, clear):
    groups = playtests(*towns(games), *towns(games, rules={"hunger_vp": 1})).tally.groups.values()
    found = {
        (d.first.measure, d.first.subject): d for s in differences_between(*groups) for d in s.differences
    }
    wins, score, rounds = found["wins", "seat 1"], found["score", "seat 1"], found["rounds", ""]
    assert (wins.value, wins.high, wins.clear) == (1, 1, clear)
    assert 0.7 < wins.low < 0.8
    assert (score.first.value, score.second.value, score.value) == (-2, 2, 4)
    assert (rounds.value, rounds.clear) == (0, False)
    assert (found["built", "pier"].value, found["built", "pier"].low) == (None, None)


def pooled(*games):
    return playtests(*games, pool=True).statistics()


def test_pooling_counts_a_found_token_but_not_a_change_of_rules():
    changed = [*town("D3"), {"type": "rules", "set": {"rent": 2}, "why": "to try it"}]
    games = town(), [*town("B2"), adjust("Ann", vp=9)], changed
    assert [group.games for group in statistics(*games).groups] == [1, 2]
    regular, irregular = (found := pooled(*games)).groups
    assert (regular.games, regular.pooled, irregular.games) == (2, 1, 1)
    assert figures(regular)["score", "seat 1"].values == [-2, 7]
    assert [(a.file, a.pooled) for a in found.set_apart] == [("2", True), ("3", False)]


def test_a_stopped_game_is_pooled_for_its_whole_rounds_and_only_in_figures_by_the_round():
    # It stops in round 3 after the plans. Rounds 1 and 2 had 3 and 2 of 4 settlers assigned.
    stopped = [*VILLAGE[:-7], {"type": "stop"}]
    assert statistics(stopped).groups == []
    (group,) = pooled(VILLAGE, stopped, stopped).groups
    found = figures(group)
    assert (group.games, group.stopped) == (1, 1)
    assert (found["sent", ""].values, found["lost", ""].values[0]) == ([5 / 8, 11 / 16], 0)
    assert [found[measure].n for measure in (("wins", "seat 1"), ("rounds", ""), ("made-home", ""))] == [
        1,
        1,
        1,
    ]
    assert [(pair.players, pair.times) for pair in group.partners] == [(("Ann", "Bo"), 2)]


def test_an_interval_stays_within_what_is_possible():
    def score(*points):
        games = [[*game, adjust("Bo", vp=vp)] for game, vp in zip(towns(len(points)), points, strict=True)]
        return figures(statistics(*games).groups[0])["score", "seat 2"]

    few, many = score(10, 40), score(*[8] * 19, 1)
    assert few.low == 0
    assert (many.values, many.high) == ([], pytest.approx(many.value + 7 / 20))  # the best game's score
