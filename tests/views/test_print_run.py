"""One print has the tokens, markers and labelled hexes for a whole game."""

import re
from collections import Counter
from html import unescape
from pathlib import Path

import pytest

from tests.helpers import run
from tests.views.printed_sheets import Parsed, drawings, pages
from thorganby_cli.games.thorganby.hexes import labels
from thorganby_cli.render.printing import PrintJob
from thorganby_cli.rules_files.loading import rule_set
from thorganby_cli.sheets.pages import sample_game

pytestmark = pytest.mark.usefixtures("empty_folder")

EXAMPLES = Path(__file__).parents[2] / "examples"
LONG_NAMES = Path(__file__).with_name("long-names.toml")


def tokens(html):
    """How many tokens there are of each name and worth."""
    (page,) = pages(html, "Goods")
    found = Counter()
    for token in unescape(page).split('<span class="token')[1:]:
        worth = re.search(r"\u00d7(\d+)", token)
        found[" ".join(re.findall(r">([^<]+)</text>", token)), int(worth[1]) if worth else 1] += 1
    return found


def shortages(html, job, bot, seed):
    """What runs out at any moment of a game between four bots."""
    printed, short = tokens(html), set()
    markers = pages(html, "Players")[0].count("<big>1</big>goods")
    for played in sample_game(job, dict.fromkeys(["Ann", "Bo", "Cy", "Dee"], bot), str(seed)):
        players = played.state.players
        for id_, good in job.rules.goods.items():
            piles = [stash.goods.get(id_, 0) for player in players for stash in (player.holds, *player.away)]
            fives = min(sum(pile // 5 for pile in piles), printed[good.name, 5])
            if sum(piles) - 5 * fives > printed[good.name, 1]:
                short.add(id_)
        if any(
            sum(any(pile.goods.values()) for pile in each.on_hexes.values()) > markers for each in players
        ):
            short.add("markers")
    mats = drawings("".join(pages(html, "Common area")))
    if set(labels(played.state.common.terrain)) - {text.text for mat in mats for text in mat.iter("text")}:
        short.add("labelled hexes")
    return short


def sheets_and_job(path):
    found = rule_set(None, None, str(path), [])
    return run("sheets", "--rules", path).stdout, PrintJob(found.game, found.edition, found.rules)


def rules_file(text):
    Path("mine.toml").write_text(f'game = "thorganby"\nedition = "0.1-b"\n{text}', encoding="utf-8")
    return "mine.toml"


@pytest.mark.parametrize(
    "rules",
    [
        "",
        "storage = { spaces = 4, per_house = 0 }",
        EXAMPLES / "harbour.toml",
        EXAMPLES / "v0.2.toml",
        LONG_NAMES,
    ],
    ids=["0.1-b", "little storage", "harbour", "v0.2", "long names"],
)
def test_nothing_runs_out_in_a_game_of_four(rules):
    html, job = sheets_and_job(rules if isinstance(rules, Path) else rules_file(rules))
    for seed, bot in enumerate(["sensible", "cooperator"] * 2):
        assert shortages(html, job, bot, seed) == set()


def worth_of(html, name):
    return sum(worth * count for (good, worth), count in tokens(html).items() if good == name)


def test_the_tokens_fill_all_storage_and_carts_unless_less_can_be_made():
    html = run("sheets", "--rules", EXAMPLES / "harbour.toml").stdout
    assert worth_of(html, "Fish") >= 4 * (12 + 7 * 2 + 4)
    # The one Spinnery makes 2 in each of 4 + 4 rounds.
    assert worth_of(html, "Yarn") == 16


def test_a_good_that_only_a_custom_rule_gives_has_tokens_for_every_round():
    wage = 'custom.wage = { text = "Take 2 coins.", when = "round-end", gain = { coins = 2 } }'
    html, _ = sheets_and_job(rules_file(f'goods.coins = {{ tier = "raw", space = 0 }}\n{wage}'))
    assert worth_of(html, "coins") >= 4 * 2 * (16 + 4)


def test_the_testers_pages_call_goods_and_buildings_by_name():
    done = run("sheets", "--rules", LONG_NAMES)
    assert not done.stderr
    rules = rule_set(None, None, str(LONG_NAMES), []).rules
    designers = pages(done.stdout, "For the designer")
    text = Parsed("".join(page for page in done.stdout.split("<section")[1:] if page not in designers)).text
    assert set(re.findall(r"[\w-]+", text)) & {*rules.goods, "kiln", "sail-loft", "instr", "master"} == set()
    assert {name for name, _ in tokens(done.stdout)} == {good.name for good in rules.goods.values()}
    assert "4 Weatherproof Bricks in storage and 1 Worshipful Company of Brickmakers at home" in text


def test_goods_that_share_a_name_keep_their_ids():
    html, _ = sheets_and_job(rules_file('goods.logs.name = "Stuff"\ngoods.grain.name = "Stuff"'))
    assert {"logs", "grain", "Ore"} <= {name for name, _ in tokens(html)}
