"""The words that may come next in an entry, and examples of whole entries. Both come from the legal moves."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from msgspec.structs import replace

from thorganby_cli.custom.applying import condition_faults, rules_at
from thorganby_cli.custom.vocabulary import EVENT
from thorganby_cli.engine.abbreviations import following
from thorganby_cli.engine.diagnostics import Hint, Refusal
from thorganby_cli.engine.lines import PlayerLine, type_of
from thorganby_cli.engine.moves import AnyGameMove, as_move, first_legal, legal_among
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.parts import Word
from thorganby_cli.engine.state import AnyState, BasePlayer
from thorganby_cli.referee.judge import after, check, is_timely, play
from thorganby_cli.referee.knowledge import public_position
from thorganby_cli.referee.position import Position

_MOST_WORDS_IN_A_PART = 6
MoveTypes = list[type[AnyGameMove]]


def completions(position: Position, name: str, typed: list[str]) -> list[Hint]:
    """The words that may follow these in the player's entry. There are none if it is wrong so far."""
    if position.state.seats[name] in position.state.absent:
        return []
    found: dict[str, Hint] = {}
    for each, kinds in _starting_points(public_position(position)):
        own = [kind for kind in kinds if issubclass(kind.line_type, PlayerLine)]
        words = list(_in_the_first_move(each, name, typed, own))
        for cut in range(len(typed), max(len(typed) - _MOST_WORDS_IN_A_PART, 0), -1):
            with suppress(Refusal):  # the words before the cut may end in the middle of a part
                words += _after_a_move(each.copy(), name, typed[:cut], typed[cut:], own)
        for word in words:
            found.setdefault(word.text, Hint(word.text, word.meaning))
    for rule in [] if typed else (*rules_at(position.state, None), *rules_at(position.state, EVENT)):
        if rule.when or not any(condition_faults(position.state, rule, position.state.player(name))):
            found.setdefault(fold(rule.id), Hint(fold(rule.id), rule.declared.text))
    return list(found.values())


def example_hints(position: Position) -> Iterator[Hint]:
    """A legal move or two of each type, but for optional moves that are rare or depend on a secret."""
    shorthand = position.game.shorthand()
    if shorthand.implied(position.state) and not shorthand.announces_implied:
        yield Hint(shorthand.implied_entry.typed, "end the round: nobody has a choice")
    for each, kinds in _starting_points(position):
        for kind in kinds:
            if not kind.is_owed and (
                kind.rarity or type_of(kind.line_type) in position.game.secrets().fields
            ):
                continue
            by_player = (_examples_of(each.state, player, kind) for player in each.in_turn_order())
            # Each player may need the move that mends a refusal.
            for moves in islice(filter(None, by_player), None if kind.mends else 1):
                yield from (move.as_hint(each.state) for move in moves)


def _examples_of(state: AnyState, player: BasePlayer, kind: type[AnyGameMove]) -> list[AnyGameMove]:
    """The first of the usual moves and, for a move that is owed, also the last, which differs most."""
    if kind.timing_fault(state, player):
        return []
    moves = list(first_legal(state, kind.usual(state, player))) or list(islice(kind.legal(state, player), 1))
    return [moves[0], moves[-1]] if moves[1:] and kind.is_owed else moves[:1]


def _starting_points(position: Position) -> Iterator[tuple[Position, MoveTypes]]:
    """The position with its open moves; and the same after any implied lines."""
    shorthand = position.game.shorthand()
    yield position, position.open_moves()
    if not position.over and (due := shorthand.implied(position.state)):
        later = after(position, due)
        yield later, [kind for kind in later.open_moves() if kind.line_type in shorthand.after_implied]


def _usual(position: Position, name: str, kinds: MoveTypes) -> Iterator[Iterable[AnyGameMove]]:
    player = position.state.player(name)
    for kind in kinds:
        if not kind.timing_fault(position.state, player):
            yield from kind.usual(position.state, player)


def _in_the_first_move(position: Position, name: str, typed: list[str], kinds: MoveTypes) -> Iterator[Word]:
    state, seen = position.state, set[str]()
    for group in _usual(position, name, kinds):
        for move in group:
            words = move.next_words(state, typed)
            if words is None:
                break
            is_new = not seen.issuperset(word.text for word in words)
            if is_new and not move.may_become_legal(state):
                continue
            seen.update(word.text for word in words)
            if is_new:
                yield from words
            if not typed:  # the rest of the group starts with the same word
                break


def _after_a_move(
    position: Position, name: str, whole: list[str], begun: list[str], kinds: MoveTypes
) -> Iterator[Word]:
    """The words that add a part to the last move of `whole`, or a move to its entry.

    `begun` is what has been typed of the addition.
    """
    shorthand, state = position.game.shorthand(), position.state
    before, last, is_legal = position, None, True
    for last in shorthand.read_move(state, state.player(name), whole):
        if not (is_legal and is_timely(position, last)):
            return
        before = position.copy()
        if is_legal := not check(position, last):
            play(position, last)
    if last is None or type(move := as_move(before.state, last)) not in kinds:
        return
    own = [word.text for word in move.words(before.state)]
    for longer in move.usual_extensions(before.state):
        words = longer.words(before.state)
        is_added = [word.text for word in words[: len(own)]] == own
        if (
            is_added
            and (next_ := following(words[len(own) :], begun))
            and longer.may_become_legal(before.state)
        ):
            yield from next_
    if is_legal and isinstance(last, shorthand.chained):
        chained = [kind for kind in kinds if kind.line_type in shorthand.chained]
        for further in legal_among(state, chain.from_iterable(_usual(position, name, chained))):
            # Within an entry, a bare `cart` is the one named last, so another must be spelt out.
            words = shorthand.continuation(state, last, further) or _spelt_out(further.words(state))
            yield from following(words, begun) or ()


def _spelt_out(words: list[Word]) -> list[Word]:
    return [replace(words[0], among=()), *words[1:]]
