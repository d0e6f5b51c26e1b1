"""Records under other rules, in words."""

from collections import Counter

from thorganby_cli.analysis.comparison import Comparison, Ending, FinalScore, Outcome
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.render.text import Bad, Caution, Faint, Heading, styled, text_table, wrapped
from thorganby_cli.views.verdict_text import who_won

_UNJUDGED = "play that was not recorded is not judged again, and a position stands as it was given"
_INDENT = "   "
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
