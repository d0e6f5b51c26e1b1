"""A key that is added with a default needs only its declaration. These sample keys have each usual shape."""

import tomllib
from typing import Annotated, Literal

import msgspec
import pytest

from tests.helpers import ROOT
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Count, Positive, Signed
from thorganby_cli.engine.ruleset import About, Component, Id, RulesTable
from thorganby_cli.games import game_named
from thorganby_cli.games.thorganby.ruleset import BuildingKind, GoodAmounts, KindId, Rules, TerrainId
from thorganby_cli.rules_files.export import exported
from thorganby_cli.rules_files.loading import RuleSet, read_rules_file
from thorganby_cli.rules_files.locating import FileCheck, read_toml
from thorganby_cli.rules_files.text import settings, settings_text
from thorganby_cli.rulesets.identity import identify
from thorganby_cli.rulesets.origins import cite
from thorganby_cli.rulesets.values import as_changes, changes_between, edition, flattened, merged, rules_for


class Border(RulesTable):
    never: Annotated[list[list[TerrainId]], About("pairs that may not touch")] = []
    least: Annotated[Count | None, About("the sides to share")] = None
    gift: Annotated[dict[TerrainId, GoodAmounts], About("the goods for laying it")] = {}


class Chair(RulesTable):
    goods: Annotated[GoodAmounts, About("its goods")] = {}


class Needs(RulesTable):
    buildings: Annotated[dict[KindId, Count], About("the buildings to own")] = {}


class Card(Component, kw_only=True):
    vp: Annotated[Signed, About("its points")]
    needs: Needs = msgspec.field(default_factory=Needs)


class LaterKind(BuildingKind, kw_only=True):
    floors: Annotated[Positive, About("its floors")] = 1000
    price: Annotated[GoodAmounts, About("its price")] = {}


class LaterRules(Rules, kw_only=True):
    buildings: Annotated[dict[Id, LaterKind], About(deletable=True)]
    deal: Annotated[Literal["blind", "pick"], About("how tiles are dealt", fixed=True)] = "blind"
    border: Border = msgspec.field(default_factory=Border)
    chairs: Annotated[list[Chair], About("what each seat gets")] = []
    cards: Annotated[dict[Id, Card], About(deletable=True)] = {}


RELEASED = game_named("thorganby")


class Later(type(RELEASED)):
    rules_type = LaterRules


GAME = Later()
BASE = rules_for(GAME, "0.1-a")
TYPED = {
    "Deal": "PICK",
    "border": {"never": [["Forest", "mountain"]], "least": "0", "gift": {"Field": {"Metal Ingots": 1}}},
    "chairs": [{}, {"Goods": {"Logs": 1}}],
    "cards": {"baker": {"vp": 4, "needs": {"buildings": {"Logging Shed": 1}}}, "idler": {"vp": 0}},
    "buildings": {"farm": {"floors": 2, "price": {"Ore": 2}}},
}
BY_ID = {
    "deal": "pick",
    "border": {"never": [["forest", "mountain"]], "least": 0, "gift": {"field": {"ingots": 1}}},
    "chairs": [{}, {"goods": {"logs": 1}}],
    "cards": {"baker": {"vp": 4, "needs": {"buildings": {"logging-shed": 1}}}, "idler": {"vp": 0}},
    "buildings": {"farm": {"floors": 2, "price": {"ore": 2}}},
}
DEFAULTS = {
    "deal": "blind",
    "border.never": [],
    "border.least": None,
    "border.gift": {},
    "chairs": [],
    "cards": {},
    "buildings.farm.floors": 1000,
}


def checked(text):
    return FileCheck(GAME, BASE, *read_toml(text, 32))


def test_they_merge_and_are_written_by_id():
    rules, keys = merged(GAME, BASE, TYPED)
    assert changes_between(BASE, rules) == as_changes(rules, keys) == BY_ID
    fewer = merged(GAME, rules, {"cards": {"baker": False, "Idler": {"vp": 1}}})[0]
    assert changes_between(rules, fewer) == {"cards": {"baker": False, "idler": {"vp": 1}}}


def test_writing_out_their_defaults_changes_nothing():
    assert changes_between(BASE, merged(GAME, BASE, as_changes(BASE, flattened(BASE)))[0]) == {}


def test_only_those_that_are_not_fixed_change_in_play():
    rules = merged(GAME, BASE, {"border": {"gift": {"Field": {"ore": 1}}}}, in_play=True)[0]
    assert rules.border.gift == {"field": {"ore": 1}}
    with pytest.raises(Refusal, match="fixed at setup"):
        merged(GAME, BASE, {"deal": "pick"}, in_play=True)


def test_their_faults_are_found_with_their_lines():
    text = """\
border.never = [["forest", "sea"]]
border.least = -1
border.gift.sea = { gold = 1 }
chairs = [{}, { goods = { gold = 1 } }]
cards."a:b" = { vp = 1 }
cards.baker.needs.buildings = { oven = 1 }
"""
    assert [(line, fault.data["key"]) for line, fault in checked(text).faults] == [
        (1, "border.never"),
        (2, "border.least"),
        (3, "border.gift.sea"),
        (3, "border.gift.sea"),
        (4, "chairs.2.goods"),
        (5, "cards"),
        (6, "cards.baker.vp"),
        (6, "cards.baker.needs.buildings"),
    ]


def test_they_are_shown_and_cited_as_ours():
    rule_set = RuleSet(game=GAME, edition="0.1-a", rules=BASE, changes={})
    shown = {each.key: each for each in settings(rule_set)}
    assert {key: (shown[key].value, shown[key].origin) for key in DEFAULTS} == {
        key: (value, "ours") for key, value in DEFAULTS.items()
    }
    assert "ours  border.least  (not set)" in settings_text(rule_set, [shown["border.least"]], 80)
    cited = cite(GAME, "0.1-a", BASE, ("deal",))
    assert (cited.setting, cited.whose) == ('deal = "blind"', "ours, not the designer's")


def test_they_are_exported_as_ours_and_the_export_changes_nothing():
    lines = [" ".join(line.split()) for line in exported(GAME, "0.1-a")]
    assert {
        *(
            'deal = "blind" # ours',
            "# how tiles are dealt",
            "# least = (not set) # ours",
            "floors = 1000 # ours",
        ),
        *("[border.gift] # ours", "[cards] # ours", "# needs.buildings: the buildings to own (optional)"),
    } <= set(lines)
    values = tomllib.loads("\n".join(lines))
    del values["game"], values["edition"]
    assert changes_between(BASE, merged(GAME, BASE, values)[0]) == {}


@pytest.mark.parametrize("example", ["harbour.toml", "dearer-houses.toml"])
def test_an_existing_rule_set_keeps_its_id_and_its_header(example):
    file = read_rules_file(str(ROOT / "examples" / example))
    changes = file.changes | {"buildings": file.changes.get("buildings", {"farm": {"batches": 1}})}
    before, after = rules_for(RELEASED, file.edition, changes), rules_for(GAME, file.edition, changes)
    assert identify(GAME, file.edition, after) == identify(RELEASED, file.edition, before)
    assert changes_between(edition(GAME, file.edition), after) == changes


@pytest.mark.parametrize("key", BY_ID)
def test_using_one_changes_the_id(key):
    assert (
        identify(GAME, "0.1-a", merged(GAME, BASE, {key: BY_ID[key]})[0]).id
        != identify(GAME, "0.1-a", BASE).id
    )
