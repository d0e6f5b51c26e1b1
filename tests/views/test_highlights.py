"""The sentences that open the statistics, beside the figures that they speak of."""

import re

import pytest

from tests.helpers import ROOT, record, run
from tests.short_games import VILLAGE, figures
from thorganby_cli.stats.groups import Tally, group_summary
from thorganby_cli.stats.playtests import examine
from thorganby_cli.stats.words import highlights, spread_text


def group_with_wins(*wins):
    seen, tally = examine(record(*VILLAGE), "-").observation, Tally()
    seen.players = len(wins)
    for winner in (seat for seat, count in enumerate(wins) for _ in range(count)):
        seen.measurements = {("wins", f"seat {seat + 1}"): (seat == winner, 1) for seat in range(len(wins))}
        group = tally.add(seen)
    return group_summary(group)


@pytest.mark.parametrize("wins", [(10, 10, 10), (20, 60, 20)])
def test_the_answers_open_the_statistics(wins):
    group = group_with_wins(*wins)
    texts = [answer.text for answer in group.answers]
    assert highlights(group)[: len(texts)] == texts != []


@pytest.mark.parametrize(("wins", "spread"), [((14, 5), "(14 of 19)"), ((15, 5), "[53, 89]")])
def test_an_interval_needs_20_games(wins, spread):
    assert spread_text(figures(group_with_wins(*wins))["wins", "seat 1"]) == spread


def test_a_few_games_open_with_findings_and_show_values_but_no_interval():
    text = run("stats", ROOT / "examples" / "evenings", "--pool", columns=200).stdout
    opening = text[: text.index("Wins and scores by seat")]
    assert opening.count("several players worked it") == 3
    assert "The winning margin was 12.0 points (by game: 11 to 13)." in opening  # 56 to 45, and 57 to 44
    assert "1 stopped, pooled in the figures that go by the round" in opening
    assert not re.search(r"\[-?\d", text)
