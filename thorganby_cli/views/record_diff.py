"""How two records differ, as text."""

from thorganby_cli.analysis.record_diff import Difference, RecordDiff
from thorganby_cli.engine.words import listed, round_name
from thorganby_cli.record.reader import encode
from thorganby_cli.referee.checkpoints import NOTHING
from thorganby_cli.referee.knowledge import told
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Heading, clipped, stacked, text_table, wrapped
from thorganby_cli.scorekeeping.canonical_record import NumberedLine
from thorganby_cli.views.ledger_text import line_in_words

_MOST_ROWS = 20
_WIDEST_VALUE = 26


def diff_text(found: RecordDiff, replays: list[Replay], width: int) -> list[str]:
    blocks = [
        [f"A: {replays[0].file}", f"B: {replays[1].file}"],
        _section("They are set up differently", found.setup, width),
    ]
    if parting := found.parting:
        moves = [*_move("A", parting.a, replays[0], width), *_move("B", parting.b, replays[1], width)]
        blocks += [
            [Heading(f"They part in {round_name(parting.round)}"), *moves],
            _section("The tables then", parting.table, width)
            or ["The tables and scores are then still alike."],
        ]
    if parting and parting.table and found.end == parting.table:
        blocks.append(["At the end they differ in just the same way."])
    elif found.end or parting:
        blocks.append(
            _section("At the end", found.end, width) or ["At the end, the tables and scores are alike."]
        )
    return stacked(blocks)


def _move(side: str, move: NumberedLine | None, replay: Replay, width: int) -> list[str]:
    if move is None:
        return [f"  {side} has no more moves"]
    return wrapped(
        line_in_words(told(replay, {move.number: move.line})[move.number]),
        width,
        f"  {side}, line {move.number}: ",
    )


def _section(heading: str, differences: list[Difference], width: int) -> list[str]:
    """Tabulate the differences. A long list is cut short, but keeps every score."""
    if not differences:
        return []
    shown = [each for index, each in enumerate(differences) if index < _MOST_ROWS or each.field == "score"]
    more = len(differences) - len(shown)
    rest = [f"  and {more} more, which --json lists"] if more else []
    return [Heading(heading), *text_table([["", "A", "B"], *map(_row, shown)], width, indent="  "), *rest]


def _row(difference: Difference) -> list[str]:
    field, name, a, b = difference.field, difference.name, difference.a, difference.b
    what = f"points for {name}" if field == "items" else name or field
    if field == "setup" and isinstance(a, list) and len(set(a)) == len(a) == len(b) and set(a) != set(b):
        a, b = (listed(each for each in one if each not in other) for one, other in ((a, b), (b, a)))
    missing = "not set" if field == "rules" else NOTHING
    a, b = (missing if v is None else v if isinstance(v, str) else encode(v).decode() for v in (a, b))
    return [f"{difference.player}: {what}" if difference.player else what, clipped(a, _WIDEST_VALUE), b]
