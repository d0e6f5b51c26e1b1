"""Thorganby's shorthand."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import cycle, islice
from typing import Any, ClassVar

from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import (
    UNSEEN,
    choose,
    is_abbreviation,
    labelled,
    meanings,
    misread,
    pick,
    read_text,
    shortest_words,
    split_list,
)
from thorganby_cli.engine.diagnostics import Hint
from thorganby_cli.engine.lines import ChangeRules, Line, Stop
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.names import Names, fold
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.words import plural
from thorganby_cli.games.thorganby import action_shorthand, lines
from thorganby_cli.games.thorganby.action_shorthand import (
    action_rewordings,
    read_actions,
    starts_an_action,
    take_while,
)
from thorganby_cli.games.thorganby.hexes import TILE_HEXES, as_site, label
from thorganby_cli.games.thorganby.moves.allocation import SAME, PlanMove
from thorganby_cli.games.thorganby.moves.naming import building_names, ordered_building, spelled_out
from thorganby_cli.games.thorganby.moves.redirection import may_redirect
from thorganby_cli.games.thorganby.moves.setup import USUAL_BOARD
from thorganby_cli.games.thorganby.moves.storage import bulk, overflow
from thorganby_cli.games.thorganby.moves.transport import steps_left
from thorganby_cli.games.thorganby.parts import likely_tiles, read_spot, spot, typed_hex, write_place
from thorganby_cli.games.thorganby.plain_words import PLACE, SYNONYMS, plain_forms, plain_place
from thorganby_cli.games.thorganby.ruleset import Rules
from thorganby_cli.games.thorganby.state import HOME, Phase, Player, State
from thorganby_cli.shorthand.contract import Clause, Question, Shorthand

DISCARD = Names("discard", ("discard",))
_SETTLE = Names("settle", ("settle",))
HOMEWARD = ("homeward", "<")
_HEXES = {1: "one hex", 2: "its two hexes", 3: "its three hexes", 4: "its four hexes"}


def rewordings(state: State, words: list[str], index: int) -> list[str]:
    word, target = words[index], words[index].partition("/")[0]
    if (at := spot(target)) and (named := state.named.get(fold(target))):
        return [word.replace(target, place, 1) for place in (f"{at[0]}:{label(at[1])}", named.place)]
    if not index and word.lower() == "plan" and (named := state.named.get("plan")):
        return ["plan", f"plan {named.place}"] if words[1:] else ["-", named.place]
    return action_rewordings(state, words, index)


def read_own_form(state: State, player: Player, words: list[str]) -> Iterable[Line]:
    """Read an entry with no verb. One from another phase is read too, so that the referee can refuse it."""
    if fold(words[0]) == PLACE and words[1:] and not meanings(words[0], *_pieces(state)):
        return (_settle if state.phase == "setup" else _tile)(state, player, words[1:])
    if fold(words[0]) in HOMEWARD and not words[1:] and not meanings(words[0], *_pieces(state)):
        return action_shorthand.homeward(state, [player])
    due: Phase = "actions" if state.phase == "produce" else state.phase
    fitting = list(_phases_for(state, words))
    readers = {"setup": _settle, "tile": _tile, "plan": _plan, "actions": read_actions}
    return readers[fitting[0] if fitting and due not in fitting else due](state, player, words)


def _phases_for(state: State, words: list[str]) -> Iterator[Phase]:
    """The phases in which an entry could start with this word."""
    first, terrains, kinds = words[0], state.rules.terrain_names, state.rules.kind_names
    target = first.partition("/")[0]
    if (words[1:] or state.phase == "tile") and meanings(first, terrains, kinds, DISCARD):
        yield "tile"
    if (
        first.lower() in ("-", "plan", SAME)
        or spot(target)
        or meanings(read_text(target), kinds, building_names(state))
    ):
        yield "plan"
    if starts_an_action(first):
        yield "actions"
    if meanings(first, _SETTLE) or (state.phase == "setup" and meanings(first, kinds)):
        yield "setup"


def _settle(state: State, player: Player, words: list[str]) -> list[Line]:
    if meanings(words[0], _SETTLE) and not (words[1:] and spot(words[1])):
        words = words[1:]
    buildings: list[lines.StartingBuilding] = []
    words = list(words)
    while words:
        word = words.pop(0)
        if buildings and (name := _name_given(word)) is not None:
            buildings[-1].name = name
            continue
        kind = pick(word, state.rules.kind_names)
        if not words:
            raise misread(f"the {kind} needs a hex")
        at = [words.pop(0)]
        if state.rules.buildings[kind].size > 1:
            at += take_while(words, lambda each: bool(spot(each)))
        elif words and spot(words[0]) and not meanings(words[0], state.rules.kind_names):
            raise misread(f"the {kind} needs {_HEXES[1]}", "for a second building, name its kind again")
        buildings.append(lines.StartingBuilding(kind, as_site([label(read_spot(each)[1]) for each in at])))
    return [lines.Settle(player.name, buildings)]


def _tile(state: State, player: Player, words: list[str]) -> list[Line]:
    terrains, kinds = state.rules.terrain_names, state.rules.kind_names
    last = len(words) > 1 and fold(words[-1]) == "last"
    first, *rest = words[:-1] if last else words
    if len(rest) == 1 and meanings(first, DISCARD) and not spot(rest[0]):
        return [lines.DiscardTile(player.name, choose(rest[0], terrains, kinds)[1], last)]
    name = _name_given(rest[-1]) if rest else None
    rest = rest if name is None else rest[:-1]
    # The number of hexes tells a building from terrain, unless the word can only be the other.
    likely = likely_tiles(state.rules, len(rest))
    either = [*likely, *(names for names in (terrains, kinds) if names not in likely)]
    is_likely = meanings(first, *likely) and (
        not is_abbreviation(first, *likely) or is_abbreviation(first, *either)
    )
    names, tile = choose(first, *(likely if is_likely else either))
    spots = [read_spot(word) for word in rest]
    size = state.rules.buildings[tile].size if names is kinds else TILE_HEXES
    if not spots or (size == 1 and len(spots) > 1):
        raise misread(f"the {tile} needs {_HEXES[size]}")
    area, at = spots[0][0], [label(hex_) for _, hex_ in spots]
    if any(each == HOME != area for each, _ in spots):
        raise misread("a tile lies in one area", "for a tile at home, put h before its first hex")
    if names is kinds:
        return [lines.Build(player.name, tile, area, as_site(at), name, last)]
    if name is not None:
        raise misread("only a building has a name")
    return [lines.Terrain(player.name, tile, area, at, last)]


def _name_given(word: str) -> str | None:
    name = labelled(word, "name", "=")
    return None if name is None else read_text(name)


def _plan(state: State, player: Player, words: list[str]) -> list[Line]:
    words = words[1:] if words[0].lower() == "plan" else words
    return [PlanMove.read(state, player, words)]


def read_order(state: State, words: list[str]) -> Line:
    return lines.Produce([ordered_building(state, spelled_out(state, word)).place for word in words])


class ThorganbyShorthand(Shorthand[State, Player]):
    own_grammar = (
        Hint("settle lo d4 lo e4 fa d5", "starting buildings; the word settle can be left out", "a"),
        Hint("forest m13 n13 m14 n14", "a terrain tile; h before the first hex means at home", "a"),
        Hint("mill he5", "a building; name:NAME after it names it", "a"),
        Hint("discard mine", "a tile that fits nowhere; with no eras, end the final tile with: last", "a"),
        Hint("hd4 l13/1", "a plan: all that home D4 needs, then 1 settler to common L13", "a"),
        Hint("-", "an empty plan; or pass", "a"),
        Hint("same", "last round's plan; more buildings may follow", "a"),
        Hint("redirect hd4", "under redirect_lost: where lost settlers go, written like a plan", "a"),
        Hint("produce a:e5 m13", "production, with these first; only needed for a chosen order"),
        Hint(
            "c n13 +3lo",
            "the one cart that can steps to N13 and loads 3 logs; + alone loads all that fits",
            "a",
        ),
        Hint("c:2 -3lo c h", "cart 2 unloads 3 logs and goes home", "a"),
        Hint("homeward", "every loaded cart takes a step toward home; a homeward for one player's; or <"),
        Hint("h", "a house", "a"),
        Hint("d 2gr", "discard 2 grain", "a"),
        Hint("objective baker", "claim an objective, under rules that have any", "a"),
        Hint(".", "end the round"),
        Hint("= 2pl at:m13", "a checkpoint or adjust for goods on a hex, or at:cart", "a"),
    )
    example_setting = "scoring.house=3"
    announces_implied = True
    implied_entry = Hint("produce", "production is not entered yet: enter this first")
    keywords: ClassVar[Mapping[str, str]] = {"produce": ">", HOMEWARD[0]: HOMEWARD[1]}
    turns = (lines.Terrain, lines.Build, lines.DiscardTile)
    secret_plan = lines.Plan
    chained = (lines.Cart, lines.Load, lines.Unload, lines.House, lines.Discard)
    own_forms = (lines.Settle, *turns, lines.Plan, lines.Produce, *chained, lines.EndRound)

    own_synonyms = SYNONYMS
    rewordings = staticmethod(rewordings)
    plain_forms = staticmethod(plain_forms)
    plain_place = staticmethod(plain_place)
    implied = staticmethod(action_shorthand.implied)

    @cached_property
    def after_implied(self) -> tuple[type[Line], ...]:
        return tuple(line for line, kind in self.moves.items() if getattr(kind, "phase", None) == "actions")

    def vocabulary(self, state: State) -> list[Names]:
        return [*_pieces(state), state.rules.good_names, action_shorthand.ACTIONS, *super().vocabulary(state)]

    def read(self, state: State, player: Player, words: list[str]) -> Iterable[Line]:
        if fold(words[0]) in UNSEEN and [*map(fold, words[1:])] in ([], ["last"]):
            return [lines.Unseen(player.name, last=bool(words[1:]))]
        if kind := self._verb(state, words[0]):
            return [kind.read(state, player, words[1:])]
        return read_own_form(state, player, words)

    def _verb(self, state: State, word: str) -> type[AnyGameMove] | None:
        """The verb that the word names.

        One in use may be cut short, if no piece or action starts that way.
        """
        is_another_word = meanings(word, *_pieces(state), action_shorthand.ACTIONS)
        for verb in self.verbs.matches(word):
            if self.by_verb[verb].is_in_use(state) or not is_another_word:
                return self.by_verb[verb]
        in_use = Names("verb", (verb for verb, kind in self.by_verb.items() if kind.is_in_use(state)))
        return self.by_verb[pick(word, in_use)] if meanings(word, in_use) and not is_another_word else None

    def write(self, state: State, line: Line) -> list[str]:
        return super().write(state, line) + (["last"] if isinstance(line, lines.Unseen) and line.last else [])

    def continuation(self, state: State, before: Line, move: AnyGameMove) -> list[Word]:
        """One entry holds a run of one player's phase 7 lines, while they keep to one cart."""
        line = move.line()
        if not (
            isinstance(before, lines.Cart | lines.Load | lines.Unload) and isinstance(line, self.chained)
        ):
            return []
        if (
            before.player != move.player.name
            or getattr(line, "cart", before.cart) != before.cart
            or not getattr(line, "goods", True)
        ):
            return []
        first, *rest = [word for word in move.words(state) if word.name != "cart"]
        if isinstance(line, lines.Cart):
            return [Word("cart", short="c"), first]
        # After a hex, `h` could be home; and after an amount, `d` could be a good.
        previous = write_place(before.to) if isinstance(before, lines.Cart) else "+"
        senses = rewordings(state, ["c", previous, *shortest_words([first])], 2)
        return [replace(first, short=senses[0]) if senses else first, *rest]

    def tip(self, state: State) -> str:
        if state.phase == "plan":
            return "NAME same repeats a plan" if any(player.last_plan for player in state.present) else ""
        carts = ((player, cart) for player in state.present for cart in player.carts if cart.at is not None)
        is_due = any(
            any(cart.load.goods.values()) and steps_left(state, player, cart) for player, cart in carts
        )
        if state.phase in ("setup", "tile"):
            return ""
        is_lying = any(building.home is None for building in state.activated)
        return (
            "< moves each loaded cart homeward"
            if is_due
            else "NAME c HEX + loads a cart there"
            if is_lying
            else ""
        )

    def remarks(self, state: State, line: Line) -> list[str]:
        if isinstance(line, lines.Plan | lines.Unseen):
            return [
                f"{each.name} may redirect {plural(each.lost, 'lost settler')}"
                for each in may_redirect(state)
            ]
        if not isinstance(line, lines.Produce | lines.Cart):
            return []
        return [
            f"{player.name} has {bulk(state.rules, excess)} too many for storage"
            for player in state.present
            if (excess := overflow(state.rules, player)) > 0
            and getattr(line, "player", player.name) == player.name
        ]

    def clauses(self) -> Sequence[Clause]:
        from thorganby_cli.games.thorganby.position_clauses import CLAUSES

        return CLAUSES

    def questions(self, rules: Rules, players: list[str]) -> list[Question]:
        if USUAL_BOARD in rules.boards:
            return []
        by_seat = ", ".join(islice(cycle(rules.boards), len(players)))
        return [Question("board", "Each player's board, in their order", list(rules.boards), by_seat)]

    def due_before(self, state: State, line: Line) -> list[Line]:
        """The implied lines. Production has been read aloud, so it precedes any line about goods."""
        if isinstance(line, lines.PositionLine):
            gives_plans = line.redirects or any(village.plan is not None for village in line.players.values())
            is_earlier = line.phase not in (None, "actions") and line.round in (None, state.round)
            follows = not (gives_plans or is_earlier)
        elif isinstance(line, lines.Expect):
            follows = line.refused is None
        else:
            is_at_any_time = type(line) in self.moves and not hasattr(self.moves[type(line)], "phase")
            is_at_any_time &= not isinstance(line, self.turns)
            follows = is_at_any_time or isinstance(
                line, (*self.after_implied, lines.Adjust, ChangeRules, Stop)
            )
        return self.implied(state) if follows else []

    def setup(self, rules: Rules, players: list[str], answers: dict[str, str]) -> dict[str, Any]:
        if "board" not in answers:
            return {}
        boards = split_list(answers["board"])
        boards = boards if len(boards) > 1 or len(players) == 1 else answers["board"].split()
        if len(boards) != len(players):
            raise misread(f"give one board for each of the {len(players)} players, in their order")
        names = Names("board", rules.boards)
        return {"boards": {player: pick(board, names) for player, board in zip(players, boards, strict=True)}}

    def read_place(self, state: State, player: Player, word: str) -> str:
        if fold(word) == "cart" and action_shorthand.different_carts(player.carts)[1:]:
            raise misread(
                f"{player.name} has more than one cart", "say which, like  at:cart:1", player=player.name
            )
        if fold(word) == "cart:1":
            return "cart"
        return word if (hex_ := typed_hex(word)) is None else label(hex_)

    def write_place(self, state: State, place: str) -> str:
        return "cart:1" if place == "cart" and state.rules.carts.count > 1 else write_place(place)

    def read_keyword(self, state: State, mark: str, words: list[str]) -> list[Line]:
        if mark not in HOMEWARD:
            return [read_order(state, words)]
        if words:
            raise misread("nothing follows homeward", "for one player's carts, write  a homeward")
        return action_shorthand.homeward(
            state, [each for each in state.clockwise(state.active) if each in state.present]
        )

    def end_round(self, state: State) -> list[Line]:
        return [lines.EndRound()]


def _pieces(state: State) -> list[Names]:
    return [state.rules.kind_names, state.rules.terrain_names, building_names(state)]
