"""What ten believable custom rules add to the time that it takes to check a game."""

import time
from functools import partial

from msgspec.structs import replace

from thorganby_cli.referee.replay import Replay
from thorganby_cli.simulation.bot_games import play, record_of
from tools.benchmarks import material
from tools.benchmarks.processes import PROGRAM, best, cost

GAME_COUNT = 20
_LAST_PLACE = {"when": "round-end", "for_most": "-score", "first": True}
_TEN_RULES = {
    "thorganby": {
        "dowry": {"when": "setup", "gain": {"logs": "seat"}},
        "drought": {"when": "round-start", "if": "era == 2", "set": {"buildings.farm.makes": {"grain": 1}}},
        "clearing": {"when": "terrain", "if": "terrain == 'forest'", "gain": {"logs": 1}},
        "town-smithy": {"when": "build", "if": "building == 'smithy' and area == 'home'", "forbid": True},
        "quota": {"when": "plan", "if": "sent_common > 4", "forbid": True},
        "rent": {"when": "produce", "if": "area == 'common' and not own", "pay": {"logs": 1}, "to": "owner"},
        "fair": {"when": "action", "pay": {"grain": 2}, "gain": {"planks": 1}},
        "upkeep": {"when": "round-end", "pay": {"grain": "settlers // 4"}, "unpaid": {"vp": -1}},
        "underdog": _LAST_PLACE,
        "highlands": {"when": "end", "for_most": "hexes('mountain')", "gain": {"vp": 3}},
    },
    "little-town": {
        "dowry": {"when": "setup", "gain": {"coins": "seat - 1"}},
        "boom": {"when": "round-start", "if": "round == 3", "set": {"rent": 2}},
        "angling": {"when": "place", "if": "beside('lake') > 1", "gain": {"fish": 1}},
        "crowding": {"when": "place", "if": "beside('own-worker') > 2", "forbid": True},
        "shoreline": {"when": "build", "if": "beside('lake') > 1", "forbid": True},
        "custom-trade": {"when": "use", "if": "not own", "gain": {"vp": 1}},
        "fair": {"when": "action", "pay": {"wood": 2}, "gain": {"wheat": 1}},
        "upkeep": {"when": "round-end", "pay": {"coins": "owns() // 3"}, "unpaid": {"vp": -1}},
        "underdog": _LAST_PLACE,
        "landlord": {"when": "end", "for_most": "owns()", "gain": {"vp": 3}},
    },
}


def _cpu_a_move(records, moves):
    start = time.process_time()
    assert all(Replay(data).ok for data in records)
    return (time.process_time() - start) / moves


def _measures(matchup, path):
    """The time for a move, and for a whole `check`. Each rule that can be used must have been."""
    referees = [play(matchup, number) for number in range(GAME_COUNT)]
    used = {rule for referee in referees for rule, _ in referee.state.custom.uses}
    for id_, rule in referees[0].state.rules.custom.items():
        assert id_ in used or rule.forbid or rule.when == "end", id_
    records, moves = [*map(record_of, referees)], sum(len(each.played) for each in referees)
    path.write_bytes(records[0])
    return partial(_cpu_a_move, records, moves), lambda: cost(PROGRAM, "check", path).cpu


def custom_rules(game, folder):
    plain = material.matchup(game, "sensible")
    custom = {id_: {"text": "A sentence.", **rule} for id_, rule in _TEN_RULES[game].items()}
    without = _measures(plain, folder / "plain.jsonl")
    with_ten = _measures(replace(plain, changes={"custom": custom}), folder / "custom.jsonl")
    for name, *measures in zip(("time for a move", "`check` of one game"), with_ten, without, strict=True):
        ten, none = best(15, *measures)
        yield f"{name} with ten custom rules / with none", ten / none, "at most", 2
