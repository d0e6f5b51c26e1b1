"""How a line of Little Town gets written down wrongly."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from msgspec.structs import replace

from thorganby_cli.engine.events import Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.lines import Line
from thorganby_cli.engine.slips import (
    MIXED_UP,
    NEIGHBOUR,
    PART_LEFT_OUT,
    PART_TOO_MANY,
    Slip,
    SlipKind,
    Slips,
    other_amounts,
    spliced,
)
from thorganby_cli.engine.words import amounts
from thorganby_cli.games.little_town.lines import Activate, Build, Buy, Declare, Feed, Place, SwapGoal, Use
from thorganby_cli.games.little_town.moves.building_effects import square_named
from thorganby_cli.games.little_town.moves.construction import BuildMove
from thorganby_cli.games.little_town.moves.placing import PlaceMove
from thorganby_cli.games.little_town.moves.residence import ActivateMove
from thorganby_cli.games.little_town.ruleset import FOOD, RESOURCES
from thorganby_cli.games.little_town.state import State

_CHOICES = {"substitute": "paid coins for", "give": "gave", "take": "took"}


class LittleTownSlips(Slips[State]):
    optional: ClassVar[Mapping[type[Line], float]] = {Declare: 0, Activate: 0, Buy: 2, SwapGoal: 2}
    suspects: ClassVar[Mapping[str, tuple[type[Line], ...]]] = dict.fromkeys(
        ("occupied", "not-usable", "not-adjacent", "not-in-market", "goal-not-met"), (Build,)
    )

    def in_line(self, state: State, line: Line) -> Iterator[Slip]:
        match line:
            case Place():
                for at in _beside(state, line.at):
                    text = f"{line.player}'s worker was on {at}, not {line.at}"
                    yield Slip(NEIGHBOUR, replace(line, at=at), text)
                yield from _in_uses(state, line, f"{line.player}'s worker on {line.at}")
            case Activate():
                for at in _beside(state, line.at):
                    text = f"{line.player} activated {_building(state, at)}, not {line.at}"
                    yield Slip(NEIGHBOUR, replace(line, at=at), text)
                yield from _in_uses(state, line, f"{line.player}'s building on {line.at}")
            case Build():
                yield from _in_build(state, line)
            case Feed():
                yield from _in_meal(state, line)
            case Buy():
                for kind, goods in other_amounts(line.goods, RESOURCES):
                    if goods:
                        text = f"{line.player} bought {_not(goods, line.goods)}"
                        yield Slip(kind, replace(line, goods=goods), text)


def _not(goods: Goods, written: Goods) -> str:
    return f"{amounts(goods)}, not {amounts(written)}"


def _beside(state: State, typed: str) -> list[str]:
    """The squares around one. That may be just off the board, so the label is all there is to go by."""
    label = typed.strip().upper()
    if not (label[1:].isdecimal() and len(label) <= len("A99")):
        return []
    column, row, steps = ord(label[0]), int(label[1:]), (-1, 0, 1)
    around = (f"{chr(abs(column + right))}{row + down}" for right in steps for down in steps if right or down)
    return [at for at in around if at in state.board.by_label]


def _building(state: State, label: str) -> str:
    site = state.sites.get(state.board.by_label.get(label, -1))
    return f"the {state.describe(site)}" if site else label


def _in_uses(state: State, line: Place | Activate, who: str) -> Iterator[Slip]:
    for index, use in enumerate(line.use):
        at = square_named(use)
        what = _building(state, at)
        changes: list[tuple[SlipKind, list[str | Use], str]] = [(PART_TOO_MANY, [], f"did not use {what}")]
        for near in _beside(state, at):
            moved = near if isinstance(use, str) else replace(use, at=near)
            changes.append((NEIGHBOUR, [moved], f"used {_building(state, near)}, not {what}"))
        whole = Use(use) if isinstance(use, str) else use
        for field, deed in _CHOICES.items():
            if (written := getattr(whole, field)) or field == "substitute":
                for kind, goods in other_amounts(written, RESOURCES):
                    text = f"{deed} {_not(goods, written)}, at {what}"
                    changes.append((kind, [replace(whole, **{field: goods})], text))
        for kind, new, text in changes:
            yield Slip(kind, replace(line, use=tuple(spliced(line.use, index, *new))), f"{who} {text}")
    yield from _forgotten_uses(state, line, who)


def _forgotten_uses(state: State, line: Place | Activate, who: str) -> Iterator[Slip]:
    """One more use, at each point in the order: an early one may have paid for a later one."""
    kind, player = PlaceMove if isinstance(line, Place) else ActivateMove, state.player(line.player)
    for index in range(len(line.use), -1, -1):
        so_far = kind.resolve(state, player, replace(line, use=line.use[:index]))  # type: ignore[arg-type]
        for move in so_far.extensions(state):
            use = move.uses[-1]
            trade = f", giving {amounts(use.give)} for {amounts(use.take)}" if use.give else ""
            text = f"{who} also used {_building(state, use.label)}{trade}"
            yield Slip(PART_LEFT_OUT, replace(line, use=move.line().use + line.use[index:]), text)


def _in_build(state: State, line: Build) -> Iterator[Slip]:
    name, title = line.player, state.rules.title
    tiles = state.rules.building_names.matches(line.building)
    what = f"the {title(tiles[0])}" if tiles else line.building
    for at in _beside(state, line.at):
        yield Slip(NEIGHBOUR, replace(line, at=at), f"{name} built {what} on {at}, not {line.at}")
    for kind, goods in other_amounts(line.substitute, RESOURCES):
        text = f"{name} paid coins for {_not(goods, line.substitute)}, to build {what}"
        yield Slip(kind, replace(line, substitute=goods), text)
    for move in BuildMove.on(state, state.player(name), [state.board.square(line.at)]):
        if move.building not in tiles:
            yield Slip(MIXED_UP, move.line(), f"{name} built the {title(move.building)}, not {what}")


def _in_meal(state: State, line: Feed) -> Iterator[Slip]:
    meals, each = [*other_amounts(line.pay, (*FOOD, "coins"))], state.rules.substitute_coins
    meals.append((PART_LEFT_OUT, added(line.pay, {"coins": each})))
    if line.pay.get("coins", 0) > each:
        meals.append((PART_TOO_MANY, added(line.pay, {"coins": -each})))
    for kind, meal in meals:
        yield Slip(kind, replace(line, pay=meal), f"{line.player}'s meal was {_not(meal, line.pay)}")
