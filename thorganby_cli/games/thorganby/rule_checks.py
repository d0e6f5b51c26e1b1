"""What makes a rule set unplayable, beyond the range of each value."""

from thorganby_cli.engine.diagnostics import Key, Refusal
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.ruleset import bad_rules, check_ids, refer, refer_amounts
from thorganby_cli.games.thorganby.hexes import Hex, is_tile, label, labels, read_hex
from thorganby_cli.games.thorganby.ruleset import BuildingKind, Rules


def check_rules(rules: Rules) -> None:
    for key in ("terrains", "goods", "buildings", "boards"):
        check_ids(getattr(rules, key), (key,))
    for key in ("players", "starting_buildings"):
        if getattr(rules, key).min > getattr(rules, key).max:
            raise bad_rules((key, "min"), f"is above {key}.max")
    for good in rules.good_names.matches(POINTS):
        raise bad_rules(("goods", good), f'cannot be called "{POINTS}": that means points')
    if not isinstance(rules.starting_goods, str):
        rules.starting_goods = refer_amounts(rules.good_names, rules.starting_goods, ("starting_goods",))
    rules.house.cost = refer_amounts(rules.good_names, rules.house.cost, ("house", "cost"))
    rules.terrain_shapes = [_checked_shape(shape) for shape in rules.terrain_shapes]
    rules.boards = {id_: _checked_board(rules, ("boards", id_), board) for id_, board in rules.boards.items()}
    for id_, kind in rules.buildings.items():
        _check_kind(rules, ("buildings", id_), kind)
    for number, era in enumerate(rules.eras, 1):
        era.terrain = refer_amounts(rules.terrain_names, era.terrain, ("eras", str(number), "terrain"))
        era.buildings = refer_amounts(rules.kind_names, era.buildings, ("eras", str(number), "buildings"))
    if rules.eras and not any(era.terrain or era.buildings for era in rules.eras):
        raise bad_rules(("eras",), "holds no tile", ["write eras = [] to play without tracking the piles"])


def _check_kind(rules: Rules, key: Key, kind: BuildingKind) -> None:
    kind.terrain = [refer(rules.terrain_names, name, (*key, "terrain")) for name in kind.terrain]
    if not kind.terrain:
        raise bad_rules((*key, "terrain"), "is empty: name the terrain that it stands on")
    kind.takes = refer_amounts(rules.good_names, kind.takes, (*key, "takes"))
    kind.makes = refer_amounts(rules.good_names, kind.makes, (*key, "makes"))


def _hexes(typed: list[str], key: Key) -> list[Hex]:
    try:
        return [read_hex(text) for text in typed]
    except Refusal as refusal:
        raise bad_rules(key, f"is wrong: {refusal.message}", refusal.help) from None


def _checked_shape(shape: list[str]) -> list[str]:
    hexes = _hexes(shape, ("terrain_shapes",))
    if not is_tile(hexes):
        raise bad_rules(
            ("terrain_shapes",), f"holds [{' '.join(labels(hexes))}], which is not 4 connected hexes"
        )
    return labels(hexes)


def _checked_board(rules: Rules, key: Key, board: dict[str, list[str]]) -> dict[str, list[str]]:
    checked = {}
    seen: dict[Hex, str] = {}
    for terrain, typed in board.items():
        hexes = _hexes(typed, (*key, terrain))
        for hex_ in hexes:
            if hex_ in seen:
                problem = f"puts a second terrain on {label(hex_)}, which is {seen[hex_]}"
                help = f"a board keeps the edition's terrain unless you move it, or write {seen[hex_]} = []"
                raise bad_rules((*key, terrain), problem, [help] * (seen[hex_] != terrain))
            seen[hex_] = terrain
        checked[refer(rules.terrain_names, terrain, (*key, terrain))] = labels(hexes)
    return checked
