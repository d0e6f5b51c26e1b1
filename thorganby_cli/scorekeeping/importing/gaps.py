"""Going on after a refused row, without making up a move.

The row is parked as a note, a move that is owed becomes `unseen`, and a round that cannot end is ended.
"""

from collections.abc import Iterator
from contextlib import suppress

from thorganby_cli.engine.abbreviations import read_player, seat_word
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import Expect, Unseen
from thorganby_cli.engine.names import fold
from thorganby_cli.record.reader import as_json
from thorganby_cli.scorekeeping.importing.entering import END_ROUND, Fault, Step
from thorganby_cli.scorekeeping.importing.sources import Row
from thorganby_cli.scorekeeping.shorthand.parsing import COUNTS, keyword_of

_MOST_MISSING_LINES = 30


def pass_over(fault: Fault, above: Step | None, below: Row | None) -> Step:
    """The likeliest step for a refused row that leaves the row below it in its turn."""
    row = fault.step.row
    is_repeat = above and not above.is_parked and fold(str(above.row)) == fold(str(row))
    if is_repeat or _is_checkpoint(fault):
        return fault.step.with_row_parked(fault.refusal.code)
    steps = []
    for step in _possible_steps(fault):
        following = below and step.on_to(below).with_row()
        if not (isinstance(following, Fault) and following.is_mistimed):
            return step
        steps.append(step)
    return steps[0]


def _possible_steps(fault: Fault) -> Iterator[Step]:
    """The likeliest is first. There is at least one."""
    if fault.is_mistimed or _ends_the_round(fault):
        yield from _after_missing_lines(fault)
    else:
        # After a round whose end was left out, an entry may be misread, and so not seem to be early.
        ended = fault.step.with_entry(END_ROUND)
        if isinstance(ended, Step) and isinstance(entered := ended.with_row(), Step):
            yield entered
    yield from _parked_steps(fault)


def _after_missing_lines(fault: Fault) -> Iterator[Step]:
    """The row after as many stand-ins as bring it to its turn, up to the end of this round."""
    step, ends_the_round = fault.step, _ends_the_round(fault)
    for _ in range(_MOST_MISSING_LINES):
        if not (filled := next(_stand_ins(step), None)):
            return
        step, result = filled, filled.with_row()
        if isinstance(result, Step):
            yield result
            return
        if not (result.is_mistimed or ends_the_round):
            yield from _parked_steps(result)
            return
        if step.position.over or step.position.state.round != fault.step.position.state.round:
            if ends_the_round:
                yield step.with_row_parked(fault.refusal.code)
            return


def _parked_steps(fault: Fault) -> Iterator[Step]:
    """The row as a note: alone, or with a stand-in for a line that it may have been meant as."""
    parked = fault.step.with_row_parked(fault.refusal.code)
    stand_ins = list(_stand_ins(parked))
    yield from (step for step in stand_ins if _was_meant_as(fault, step))
    yield parked
    yield from stand_ins


def _stand_ins(step: Step) -> Iterator[Step]:
    """The step with an unseen move of each player who owes one, or else with the round ended."""
    shorthand = step.position.game.shorthand()
    if shorthand.implied(step.position.state):
        implied = step.with_entry(shorthand.implied_entry.typed)
        step = implied if isinstance(implied, Step) else step
    position = step.position
    unseen = [f"{seat_word(name, position.state.names)} unseen" for name in position.turn().players]
    if steps := [each for each in map(step.with_entry, unseen) if isinstance(each, Step)]:
        yield from steps
    elif not position.over:
        # A waiver would say that the table broke a rule, so a position ends a round that cannot end.
        fields = {"type": "position", "why": "the round could not be ended as it was written down"}
        next_round, finished = fields | {"round": position.state.round + 1}, fields | {"finished": True}
        for entry in (END_ROUND, as_json(next_round), as_json(finished)):
            if isinstance(ended := step.with_entry(entry), Step):
                yield ended
                return


def _was_meant_as(fault: Fault, stand_in: Step) -> bool:
    """Whether the refused row was probably meant as the line that the stand-in's step ends with."""
    position, unseen = fault.step.position, stand_in.lines[-1]
    if not isinstance(unseen, Unseen):
        return (fault.step.row.round or 0) > position.state.round
    if fault.is_mistimed or _player_of(fault) not in (None, unseen.player):
        return False
    turns = position.game.shorthand().turns
    if fault.line is None or isinstance(fault.line, turns):
        return True
    # A player who owes a turn may make other moves first.
    player = position.state.player(unseen.player)
    return all(
        kind.timing_fault(position.state, player) for kind in position.open_moves() if kind.line_type in turns
    )


def _player_of(fault: Fault) -> str | None:
    """The player whom the entry names, if any."""
    with suppress(Refusal):
        word = getattr(fault.line, "player", None) or fault.entry.partition(" ")[0]
        return read_player(word, fault.step.position.state.names)
    return None


def _is_checkpoint(fault: Fault) -> bool:
    """Whether the entry is a checkpoint, even one that cannot be read."""
    return isinstance(fault.line, Expect) or any(word in COUNTS for word in fault.entry.lower().split()[:2])


def _ends_the_round(fault: Fault) -> bool:
    return keyword_of(fault.step.position.game, fault.entry) == END_ROUND
