"""`compare`: a record replayed under other rules, and the result as text."""

from collections import Counter
from itertools import pairwise
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis, Key, Refusal
from thorganby_cli.engine.goods import nonzero
from thorganby_cli.engine.lines import Expect
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.state import Status
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import encode
from thorganby_cli.record.source import data_lines
from thorganby_cli.referee.diagnosis import diagnose
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Bad, Caution, Faint, Heading, styled, text_table, wrapped
from thorganby_cli.rulesets.assignments import Assignment, assigned
from thorganby_cli.rulesets.declarations import value_at
from thorganby_cli.rulesets.values import (
    Changes,
    as_changes,
    changed_rules,
    changes_between,
    edition,
    merged,
    merged_unchecked,
)
from thorganby_cli.views.verdict_text import who_won

Outcome = Literal["same", "scores-change", "winners-change", "illegal", "invalid", "skipped", "unreadable"]
_UNJUDGED = "play that was not recorded is not judged again, and a position stands as it was given"
_INDENT = "   "


class Variant(Struct):
    """What to try, in a form that can go to another process. Without an edition, a record keeps its own."""

    games: list[str]
    edition: str | None
    layers: list[Changes]
    """What each file of a chain names, the oldest first."""
    assignments: list[Assignment]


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


def compare_record(data: bytes, file: str, variant: Variant) -> Comparison:
    old = Replay(data, file)
    game = old.game.id if old.game else None
    if game not in (None, *variant.games):
        return Comparison(file=file, game=game, ok=True, status=None, outcome="skipped")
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
        lines[referee.header_number], overruled = _header_under(variant, referee)
    except Refusal as refusal:
        refusal.remedies = [
            *(refusal.remedies if variant.assignments else ()),
            _why_unsuited(variant, referee),
        ]
        return replace(failed, diagnostics=[diagnose(refusal, referee.header_number, game=referee.game)])
    new = Replay(_joined(lines), file)
    if not (new.referee and new.ok):
        return replace(failed, overruled=overruled, diagnostics=list(map(_without_remedies, new.errors)))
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


def _header_under(variant: Variant, referee: Referee) -> tuple[bytes, list[str]]:
    """Return the header with the file's rules, and the keys of its own changes that the file overrules."""
    game, name = referee.game, variant.edition or referee.edition
    base = edition(game, name)
    from_file, named = base, []
    for layer in variant.layers:
        from_file, keys = merged_unchecked(game, from_file, layer)
        named += keys
    rules = merged(game, from_file, _own_changes(game, referee, from_file, named))[0]
    header = replace(
        referee.header,
        edition=name,
        rules=changes_between(base, assigned(game, rules, variant.assignments)[0]),
    )
    own = referee.first_rules
    changed = changed_rules(edition(game, referee.edition), own)
    overruled = [key for key in changed if value_at(own, key) != value_at(rules, key)]
    return encode(header) + b"\n", [".".join(key) for key in overruled]


def _why_unsuited(variant: Variant, referee: Referee) -> str:
    if variant.assignments:
        return "the record's rules do not suit the changes: `thorganby rules show` lists its keys"
    if variant.edition in (None, referee.edition):
        return "the record's own changes do not suit the rules file: set that key in the file"
    return (
        f"the record builds on edition {referee.edition}, and the rules file on {variant.edition}: "
        "take `edition` out of the file to leave each record its own"
    )


def _own_changes(game: AnyGame, referee: Referee, from_file: Any, named: list[Key]) -> Changes:
    """The header's changes to keys that the file does not name."""
    own, keys = merged_unchecked(game, edition(game, referee.edition), referee.header.rules or {})
    overruled = {tuple(map(fold, key)) for key in named}
    within = {key[:length] for key in overruled for length in range(1, len(key))}

    def stays(key: Key) -> bool:
        folded = tuple(map(fold, key))
        if folded in within or any(folded[: length + 1] in overruled for length in range(len(key))):
            return False
        return value_at(own, key) is not None or value_at(from_file, key) is not None

    return as_changes(own, filter(stays, keys))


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


def _without_remedies(error: Diagnosis) -> Diagnosis:
    """Drop the advice to mend or waive the line, since it was legal under the rules that were played."""
    return error.with_remedies("the move was legal as played; under these rules the game would go otherwise")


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
