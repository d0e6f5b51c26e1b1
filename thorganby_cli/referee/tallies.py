"""The tallies of a position, which give the score while the table itself is not recorded.

A tally changes the player's goods, the round and whether the game is finished. All other pieces stay as they
were last recorded, until a position sets the table out.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import combinations

from msgspec.structs import replace

from thorganby_cli.custom.applying import hold_sets, may_end_early
from thorganby_cli.custom.scoring import score_items, scoring_rules
from thorganby_cli.custom.vocabulary import END, vocabulary_of
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.engine.gaps import restock
from thorganby_cli.engine.goods import POINTS, nonzero
from thorganby_cli.engine.lines import PositionLine, Tally
from thorganby_cli.engine.names import Names, refuse_repeats
from thorganby_cli.engine.state import AnyState, BasePlayer, Tallied, TallyScore
from thorganby_cli.engine.tallies import SOURCE, not_set_out, unsettled
from thorganby_cli.engine.words import amount, listed, plural
from thorganby_cli.referee.position import Position


class TallyTaken(Event):
    player: str
    tallied: Tallied

    kind = "tally"

    @property
    def text(self) -> str:
        tally, total = self.tallied.tally, plural(sum(self.tallied.score.items.values()), "point")
        when = "at the end" if tally.final else f"after round {tally.round}"
        return f"{self.player} has {total} {when}: {tally_in_words(tally)}"


def tally_in_words(tally: Tally) -> str:
    counts = (amount(count, id_) for id_, count in (*tally.holds.items(), *tally.pieces.items()))
    points = (f"{plural(count, 'point')} for {item}" for item, count in tally.points.items())
    return ", ".join([*counts, *points]) or "nothing"


def latest_tally(state: AnyState, player: BasePlayer) -> str:
    """The player's latest tally in words, with its round if that is not the latest."""
    if not (tallied := state.tallies.get(player.seat)):
        return "no tally yet"
    when = "" if tallied.tally.round == state.round else f"after round {tallied.tally.round}: "
    return when + tally_in_words(tallied.tally)


def piece_names(state: AnyState) -> Names:
    tallies = state.game.tallies()
    names = Names("piece", ())
    for each in (*tallies.kinds(state), tallies.COUNTED):
        names.update(each)
        names.spellings |= each.spellings
    return names


def item_names(state: AnyState) -> Names:
    """All that a tally can give as points."""
    by_hand = (id_ for id_, rule in state.rules.custom.items() if rule.moment is None)
    more = [*by_hand, *state.game.tallies().scored_by_place(state)]
    return reduce(Names.including, more, score_items(state))


def without_tallies(position: Position) -> Position:
    """A copy of the position with the table as it was last recorded, apart from the goods."""
    position = position.copy()
    _drop_tallies(position.state)
    return position


def _drop_tallies(state: AnyState) -> None:
    if state.tallies:
        state.tallies, state.round, state.finished = {}, state.table_round, False


def end_tallies(position: Position, line: PositionLine) -> None:
    """Go back from tallies to a recorded table. The line must replace all that they made out of date."""
    state = position.state
    if not state.tallies:
        return
    complete = {state.player(name) for name in line.players if state.game.tallies().sets_out(line, name)}
    if not ((line.round or line.finished) and complete.issuperset(state.present)):
        refusal = not_set_out(state)
        refusal.message = "the score is being kept by tallies, and this position does not set out the table"
        raise refusal
    _drop_tallies(state)


def missing_pieces(state: AnyState, tallies: Mapping[int, Tallied]) -> Iterator[Refusal]:
    """A refusal for each player who has fewer pieces on the table than their tally counted."""
    for seat, tallied in tallies.items():
        player, counted = state.players[seat], tallied.tally.pieces
        for sort, count in state.game.tallies().standing(player).items():
            if count < counted.get(sort, 0) and seat not in state.absent:
                message = (
                    f"{player.name}'s tally had {amount(counted[sort], sort)}, and this table has {count}"
                )
                yield unsettled(player.name, message, "give them all, or correct the tally")


def take_tallies(position: Position, tallies: Mapping[str, Tally], ctx: Context) -> Iterator[Refusal]:
    state = position.state
    refuse_repeats(state.names, tallies)
    if position.over and not state.tallies:
        raise Refusal("game-over", "the game is over, and its table is recorded", ended_at=position.ended_at)
    hold_sets(state, state.standing_rules, (), Context())
    for name, typed in sorted(tallies.items(), key=lambda pair: pair[1].round or state.round):
        player = state.player(name)
        tally = _canonical(state, player, typed)
        tallied = Tallied(tally, _score(state, player, tally), state.rules)
        yield from state.game.tallies().faults(state, player, tally)
        ctx.emit(TallyTaken(player.name, tallied))
        restock(player.holds, nonzero(tally.holds), ctx)
        if not state.tallies:
            state.table_round = state.round
        state.tallies, state.round = {**state.tallies, player.seat: tallied}, tally.round or state.round
    state.finished = not state.awaited_tallies and all(
        state.tallies[player.seat].tally.final for player in state.present
    )
    if state.finished or position.stopped:
        require_a_result(position)


def _canonical(state: AnyState, player: BasePlayer, tally: Tally) -> Tally:
    """The tally with ids and its round. One of the game's last round is final."""
    last = state.game.tallies().last_round(state)
    finals = [each.tally.round for each in state.tallies.values() if each.tally.final]
    expected = state.round if finals or may_end_early(state) else max(state.round, last or 1)
    round = tally.round or max(expected, 1)
    # A round that was logged may have been ended before its tally is given.
    if round < state.round - (not state.tallies):
        message = f"the game has reached round {state.round}, so it is too late for a tally of round {round}"
        raise unsettled(player.name, message, "check the round, or insert the tally before the later lines")
    if last and round > last and not tally.final:
        message = f"round {last} is the last, so there is no round {round}"
        raise unsettled(player.name, message, "start a tally of the end with  final")
    fields = {
        field: _by_id(names, getattr(tally, field))
        for field, names in (
            ("holds", state.game.goods(state.rules)),
            ("pieces", piece_names(state)),
            ("points", item_names(state)),
        )
    }
    return replace(tally, round=round, final=tally.final or round == last, **fields)


def _by_id(names: Names, typed: Mapping[str, int]) -> dict[str, int]:
    refuse_repeats(names, typed)
    return {names[name]: count for name, count in typed.items()}


def _rule_points_are_on_the_track(state: AnyState) -> bool:
    return POINTS in state.game.goods(state.rules)


def _rules_not_given(state: AnyState, tally: Tally) -> list[str]:
    """The custom rules whose points are missing from a tally. Their formulas may need the whole table."""
    on_track = _rule_points_are_on_the_track(state)
    needed = (rule.id for rule in scoring_rules(state) if rule.when == END or not on_track)
    return [id_ for id_ in needed if id_ not in tally.points]


def _score(state: AnyState, player: BasePlayer, tally: Tally) -> TallyScore:
    score: TallyScore = state.game.tallies().score(state, player, tally)
    track = vocabulary_of(state).track_item
    at_the_end = {rule.id for rule in scoring_rules(state) if rule.when == END}
    is_on_track = _rule_points_are_on_the_track(state)
    for item, points in tally.points.items():
        if item in state.rules.custom and item not in at_the_end and is_on_track:
            score.items[track] -= points
        if item in state.rules.custom or (item in score.items and not (item == track and is_on_track)):
            score.items[item], score.notes[item] = points, ["as given"]
    score.notes |= {id_: ["not given"] for id_ in _rules_not_given(state, tally)}
    if tally.final:
        _require_custom_points(state, player, tally)
    if tally.total not in (None, total := sum(score.items.values())):
        parts = listed(f"{points} for {item}" for item, points in nonzero(score.items).items())
        message = f"{player.name}'s tally comes to {total}, not {tally.total}{parts and ': '}{parts}"
        raise unsettled(player.name, message, "give each item of the score, or leave the total out")
    return score


def _require_custom_points(state: AnyState, player: BasePlayer, tally: Tally) -> None:
    if missing := _rules_not_given(state, tally):
        message = f"a tally does not show {player.name}'s points from {listed(missing)}"
        additions = ", ".join(f"N points for {id_}" for id_ in missing)
        raise unsettled(player.name, message, f"add  {additions},  even if N is 0")


def require_a_result(position: Position) -> None:
    """Refuse to end a game on tallies that do not decide the ranking."""
    state = position.state
    stale = [p.name for p in state.present if p in state.awaited_tallies or _predates_the_rules(state, p)]
    if stale:
        message = f"there is no tally for {listed(stale)} as the game now stands"
        raise Refusal("bad-line", message, help=[f"first give one for round {state.round}"], source=SOURCE)
    for player in state.present:
        _require_custom_points(state, player, state.tallies[player.seat].tally)
    for pair in combinations(state.present, 2):
        first, second = (state.tallies[player.seat].score for player in pair)
        if sum(first.items.values()) != sum(second.items.values()):
            continue
        for what in first.tie_breaks:
            counts = {player.name: state.tallies[player.seat].score.tie_breaks[what] for player in pair}
            if lacking := [name for name, count in counts.items() if count is None]:
                message = f"{listed(counts)} are level on points, and the tie-break needs a count of {what}"
                help = f"tally {listed(lacking)} again, with the {what} counted and not only their points"
                raise unsettled(lacking[0], message, help)
            if len(set(counts.values())) > 1:
                break


def _predates_the_rules(state: AnyState, player: BasePlayer) -> bool:
    return bool(state.tallies[player.seat].rules != state.rules)
