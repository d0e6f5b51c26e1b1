"""In every game and under random rules, `Game.legal_moves` gives what the referee accepts, and all of it."""

import json
import re
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from tests.driver import referee_of
from tests.every_game import every_game, records
from tests.games.brute_force import lines_to_try
from tests.helpers import run
from tests.playouts import SEEDS, playout, some_steps
from thorganby_cli import Game, replay
from thorganby_cli.engine.lines import type_of
from thorganby_cli.games import game_named
from thorganby_cli.games.thorganby.hexes import STEPS, read_hex
from thorganby_cli.record.reader import encode

pytestmark = pytest.mark.usefixtures("orchard")


def move_types(game):
    return {type_of(move.line_type) for move in game_named(game).moves}


def is_legal(game, line):
    """Accepted, and with no warning."""
    return game.check(line) is None and not game.copy().play(line)


def parts(line):
    """What a line chooses. It leaves out what `legal_moves` does: names, orders and choices of coins."""
    found = Counter()
    for field, value in line.items():
        if field in ("name", "order", "substitute", "note", "time", "meta"):
            continue
        if isinstance(value, dict):
            found.update({(field, good): count for good, count in value.items()})
        elif isinstance(value, list):
            for index, item in enumerate(value):
                inner = parts(item if isinstance(item, dict) else {"at": item})
                is_ordered = field in ("send", "use") or ("building" in line and not index)
                found[field, index if is_ordered else None, frozenset(inner.items())] += 1
        else:
            found[field, value] += 1
    return found


def is_left_out(game, line):
    """Whether the manual says that `legal_moves` need not reach this legal line."""
    state = referee_of(game).state
    if line["type"] == "feed" and "coins" in (pay := line.get("pay", {})):
        held = state.player(line["player"]).holds.goods
        return any(held[food] > pay.get(food, 0) for food in ("fish", "wheat"))
    if line["type"] == "terrain":
        laid = state.area(state.player(line["player"]), line["area"]).terrain
        touches = any(read_hex(at) + step in laid for at in line["at"] for step in STEPS)
        return not touches if laid else "M13" not in line["at"]
    return line.get("goods") == {} or (line["type"] == "redirect" and not line["send"])


def can_reach(game, line, moves):
    """Whether extensions lead from one of the moves to the line."""
    goal, tried = parts(line), set()

    def among(lines):
        for each in lines:
            # Most are ruled out by a plain field, which is quicker to compare.
            if all(line.get(field) == value for field, value in each.items() if isinstance(value, str)):
                found = parts(each)
                if found <= goal and (key := frozenset(found.items())) not in tried:
                    tried.add(key)
                    if found == goal or among(game.legal_moves(each)):
                        return True
        return False

    return among(moves)


@every_game
def test_random_games_finish_and_check(game):
    unfinished = []
    for seed in SEEDS:
        played = playout(game, seed)[-1].game
        result = replay(played.record)
        assert (result.diagnostics, result) == ([], played.result)
        if result.status != "finished":  # random rules can leave no place for a tile or a worker
            assert not any(is_legal(played, line) for line in lines_to_try(played, Random(seed)))
            unfinished.append(seed)
    assert 0 not in unfinished
    assert len(unfinished) <= len(SEEDS) / 5
    assert {step.line["type"] for seed in SEEDS for step in playout(game, seed)[:-1]} == move_types(game)


@every_game
def test_all_that_is_yielded_is_legal_and_yielded_once(game):
    dice = Random(game)
    for played, moves, line in some_steps(game, 0.15):
        for lines in (moves, list(played.legal_moves(line)) if line else []):
            assert len({frozenset(parts(each).items()) for each in lines}) == len(lines)
            for each in dice.sample(lines, min(len(lines), 40)):
                assert is_legal(played, each), each


@every_game
def test_an_extension_adds_to_its_line(game):
    extended = 0
    for played, _, line in some_steps(game, 0.3):
        for longer in played.legal_moves(line) if line else ():
            assert parts(line) < parts(longer)
            extended += 1
    assert extended


@every_game
def test_every_legal_line_that_brute_force_finds_can_be_reached(game):
    dice, found = Random(game), Counter()
    for played, moves, _ in some_steps(game, 0.02):
        has_a_new_type = next((move.get("player") for move in moves if move["type"] not in found), None)
        for line in lines_to_try(played, dice, has_a_new_type):
            if is_legal(played, line) and not is_left_out(played, line):
                assert can_reach(played, line, moves), (line, played.record)
                found[line["type"]] += 1
    assert set(found) == move_types(game)


def shortest_forms(game, line):
    """The legal moves with the line's type, player and place. The others can be thousands of tiles."""
    referee, place = referee_of(game), sorted(line.get("at", ()))
    (kind,) = (kind for kind in referee.game.moves if type_of(kind.line_type) == line["type"])
    for move in kind.candidates(referee.state, kind.actor(referee.state, SimpleNamespace(**line))):
        if sorted(getattr(move.line(), "at", ())) == place and move.is_legal(referee.state):
            yield json.loads(encode(move.line()))


@records("legal/*")
def test_every_move_of_a_recorded_game_can_be_reached(path):
    whole, texts = Game(path), path.read_text(encoding="utf-8").splitlines()
    header, *entries = [entry for entry in whole.ledger if entry["type"] != "void"]
    game, types, reached = Game(path, header["line"]), move_types(whole.result.game), 0
    for entry in entries:
        line = (
            {"type": entry["type"]}
            | ({"player": entry["player"]} if entry["player"] else {})
            | entry["fields"]
        )
        if line["type"] in types and not entry["diagnostics"] and not is_left_out(game, line):
            assert can_reach(game, line, shortest_forms(game, line)), entry["line"]
            reached += 1
        game.play(texts[entry["line"] - 1])
    assert reached


def everything_in(game):
    """The whole state, with what no view shows. Its structs print all their fields."""
    return re.sub(" at 0x[0-9a-fA-F]+", "", repr(referee_of(game).state)), game.record


@every_game
def test_judging_changes_nothing(game):
    dice = Random(game)
    for played, _, line in some_steps(game, 0.01):
        before = everything_in(played)
        for each in [*played.legal_moves(), *(played.legal_moves(line) if line else ())][:50]:
            played.check(each)
        lines = list(lines_to_try(played, dice))
        for each in dice.sample(lines, min(len(lines), 60)):
            played.check(each)
        assert played.options or not line
        assert everything_in(played) == before


@every_game
def test_a_copy_is_untouched_by_the_rest_of_the_game(game):
    for seed in SEEDS[:6]:
        first, *later = playout(game, seed)
        again, line = Game(first.game.record), first.line
        for step in later:
            again.play(line)
            assert everything_in(step.game) == everything_in(again)
            line = step.line


@records("legal/[uw]*-01")
def test_no_line_that_is_played_on_a_copy_changes_the_game(path):
    start = Game(path).ledger[0]["line"]
    game = Game(path, start)
    for line in path.read_text(encoding="utf-8").splitlines()[start:]:
        twin, before = game.copy(), everything_in(game)
        twin.play(line)
        assert everything_in(game) == before, line
        game = twin
    assert game.result == Game(path).result


@every_game
def test_the_commands_agree_with_the_api(game):
    for seed in SEEDS[:3]:
        steps = playout(game, seed)
        for played, moves, _ in (steps[0], Random(seed).choice(steps), steps[-1]):
            assert run("moves", "-", "--list", stdin=played.record).objects == moves
            assert run("replay", "-", "--json", stdin=played.record).json["ledger"] == played.ledger
        _, *lines = map(json.loads, played.record.splitlines())
        assert (
            lines == [step.line for step in steps[:-1]] == run("export", "-", stdin=played.record).objects[1:]
        )
