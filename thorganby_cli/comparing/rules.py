"""`compare`: a record replayed under other rules, and the result as text."""

from collections import Counter
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.comparing.variants import Variant, header_under, replay_under
from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import Expect
from thorganby_cli.engine.state import Status
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.record.source import data_lines
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Bad, Caution, Faint, Heading, styled, text_table, wrapped
from thorganby_cli.views.verdict_text import who_won

Outcome = Literal["same", "scores-change", "winners-change", "illegal", "invalid", "skipped", "unreadable"]
_UNJUDGED = "play that was not recorded is not judged again, and a position stands as it was given"
_INDENT = "   "


class FinalScore(Struct):
    name: str
    total: int
    rank: int
    items: dict[str, int]


class Ending(Struct):
    status: Status
    round: int
    players: list[FinalScore]
    winners: list[str]

    def is_like(self, other: "Ending") -> bool:
        """An item that only one set of rules has makes no difference while it scores nothing."""
        this, that = (
            replace(each, players=[replace(p, items=nonzero(p.items)) for p in each.players])
            for each in (self, other)
        )
        return this == that


class Comparison(Struct, kw_only=True):
    """The result for one record. `ok` and `status` are under the new rules; a skipped one is not judged."""

    file: str
    game: str | None
    ok: bool
    status: Status | None
    irregular: bool = False
    partial: bool = False
    amended: bool = False
    diagnostics: list[Diagnosis] = []
    outcome: Outcome
    overruled: list[str] = []
    """The keys that the header changes, and to which the file gives another value."""
    before: Ending | None = None
    after: Ending | None = None


def skipped(file: str, game: str | None) -> Comparison:
    """The result for a record of a game that the rules are not for."""
    return Comparison(file=file, game=game, ok=True, status=None, outcome="skipped")


def compare_record(data: bytes, file: str, variant: Variant) -> Comparison:
    old = Replay(data, file)
    game = old.game.id if old.game else None
    if game not in (None, *variant.games):
        return skipped(file, game)
    failed = Comparison(
        file=file, game=game, ok=False, status="invalid", partial=old.partial, outcome="invalid"
    )
    failed.amended = bool(old.amendments)
    if not (old.referee and old.ok):
        return replace(failed, irregular=old.irregular, diagnostics=old.errors)
    referee, lines = old.referee, dict(data_lines(upgraded(data).data))
    lines |= {each.number: b"\n" for each in referee.played if isinstance(each.line, Expect)}
    failed = replace(failed, irregular=old.irregular, outcome="illegal", before=_ending(referee))
    try:
        overruled = header_under(variant, referee)[1]
    except Refusal as refusal:
        return replace(failed, diagnostics=[diagnose(refusal, referee.header_number, game=referee.game)])
    new = replay_under(variant, _joined(lines), file)
    if not (new.referee and new.ok):
        return replace(failed, overruled=overruled, diagnostics=new.errors)
    before, after = _ending(referee), _ending(new.referee)
    return Comparison(
        file=file,
        game=game,
        ok=True,
        status=new.status,
        irregular=old.irregular or new.irregular,
        partial=old.partial,
        amended=failed.amended,
        outcome=_outcome(before, after),
        overruled=overruled,
        before=before,
        after=after,
    )


def _joined(lines: dict[int, bytes]) -> bytes:
    """Join the lines into a record, adding blank lines so that each keeps its number."""
    return b"".join(b"\n" * (number - last - 1) + lines[number] for last, number in pairwise([0, *lines]))


def _ending(referee: Referee) -> Ending:
    position = referee.position
    players = [
        FinalScore(player.name, player.total, player.rank, player.items) for player in position.players()
    ]
    return Ending(position.status, position.state.round, players, position.winners())


def _outcome(before: Ending, after: Ending) -> Outcome:
    if before.winners != after.winners:
        return "winners-change"
    return "same" if before.is_like(after) else "scores-change"


_OUTCOMES: dict[Outcome, str] = {
    "same": "the same",
    "scores-change": "with other scores",
    "winners-change": "with other winners",
    "illegal": "illegal under these rules",
    "invalid": "invalid already",
    "unreadable": "unreadable",
    "skipped": "of another game",
}


def comparison_text(comparison: Comparison, width: int) -> list[str]:
    lines = _outcome_text(comparison, width)
    if keys := listed(comparison.overruled, most=6):
        text = f"the file overrules the record's own {keys}; a file that leaves a key out would not"
        lines += styled(Caution, wrapped(text, width, _INDENT))
    return lines


def _outcome_text(comparison: Comparison, width: int) -> list[str]:
    file, before, after = comparison.file, comparison.before, comparison.after
    marks = ("; irregular" if comparison.irregular else "") + ("; partial" if comparison.partial else "")
    if comparison.outcome == "skipped":
        return [Faint(f"{file}: skipped, a game of {comparison.game}")]
    if before and after:
        style = Caution if comparison.outcome == "winners-change" else str
        rows = [_row(*pair) for pair in zip(before.players, after.players, strict=True)]
        unjudged = wrapped(_UNJUDGED, width, _INDENT) if comparison.partial else []
        verdict = f"{file}: {_change(before, after)}{marks}"
        return [style(verdict), *text_table(rows, width, right=(1, 3), indent=_INDENT), *unjudged]
    error = comparison.diagnostics[0]
    if before is None:
        return [Bad(f"{file}: invalid under its own rules, {error.code} at line {error.line}")]
    totals = listed(f"{player.name} {player.total}" for player in before.players)
    return [
        Bad(f"{file}: becomes illegal, {error.code} at line {error.line}{marks}"),
        *wrapped(f"{totals}; {_result(before)}", width, f"{_INDENT}before: "),
    ]


def _change(before: Ending, after: Ending) -> str:
    if before.winners != after.winners:
        return f"the winner changes; before, {_result(before)}; after, {_result(after)}"
    return f"{'no change' if before.is_like(after) else 'the scores change'}; {_result(after)}"


def _result(ending: Ending) -> str:
    if not ending.winners:
        return "unfinished, so the scores are provisional"
    return who_won(ending.winners) + (" (stopped early)" if ending.status == "stopped" else "")


def _row(before: FinalScore, after: FinalScore) -> tuple[str, ...]:
    shifts = {
        item: after.items.get(item, 0) - before.items.get(item, 0) for item in before.items | after.items
    }
    why = [f"{item} {shift:+}" for item, shift in shifts.items() if shift]
    if before.rank != after.rank:
        why.append(f"rank {before.rank} -> {after.rank}")
    return before.name, str(before.total), "->", str(after.total), ", ".join(why)


def summary_text(counts: Counter[Outcome], width: int) -> list[str]:
    parts = ", ".join(f"{counts[outcome]} {words}" for outcome, words in _OUTCOMES.items() if counts[outcome])
    return styled(Heading, wrapped(f"{plural(counts.total(), 'record')}: {parts}", width))
