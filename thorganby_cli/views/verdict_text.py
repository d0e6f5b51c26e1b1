"""Verdicts as text: a record's verdict line, the title above a view, and the summary of many records."""

from collections import Counter

from thorganby_cli.engine.lines import is_parked
from thorganby_cli.engine.words import line_numbers, listed, plural
from thorganby_cli.referee.completeness import exclusion, incompleteness
from thorganby_cli.referee.knowledge import keeps_a_secret
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.requirements import Unmet
from thorganby_cli.render.text import Bad, Caution, Heading, styled, wrapped
from thorganby_cli.rulesets.values import differing_keys, edition
from thorganby_cli.views.public import HIDDEN
from thorganby_cli.views.verdict import Verdict, amendments_in_words

_OUTCOMES = ("finished", "stopped", "unfinished", "invalid", "unreadable")
_MOST_LINES = 6


def who_won(winners: list[str]) -> str:
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}"


def verdict_line(replay: Replay, verdict: Verdict) -> str:
    """Summarise a record in one line. The verdict has the errors of `--require` and `--strict` too."""
    errors = [d for d in verdict.diagnostics if d.severity == "error"]
    if errors or not replay.referee:
        causes = listed(
            f"not {e.refusal.requirement}" if isinstance(e.refusal, Unmet) else f"{e.code} at line {e.line}"
            for e in errors
        )
        return Bad(f"{replay.file}: {'failed' if replay.ok else 'invalid'}, {causes}")
    round = replay.referee.state.round
    when = f"{'after' if replay.status == 'finished' else 'in'} round {round}" if round else "in the setup"
    parts = [f"ok, {replay.status} {when}"]
    if winners := replay.winners:
        parts.append(who_won(winners))
    if replay.irregular:
        parts.append("irregular")
    if replay.partial:
        parts.append("partial")
    if parked := sum(is_parked(each.line) for each in replay.referee.played):
        parts.append(f"{plural(parked, 'entry', 'entries')} parked")
    if verdict.amended:
        parts.append("amended")
    if replay.diagnostics:
        parts.append(plural(len(replay.diagnostics), "warning"))
    return f"{replay.file}: {'; '.join(parts)}"


def rules_in_words(referee: Referee) -> str:
    rules, changes = f"edition {referee.edition}", referee.header.rules
    if changes and differing_keys(edition(referee.game, referee.edition), referee.first_rules):
        rules += f" changed as {referee.first_rules.name}" if "name" in changes else " with changes"
    return rules


def title(replay: Replay, referee: Referee, width: int) -> list[str]:
    """Name the game and its rules, and warn if the record has an error, or is irregular or partial."""
    header = referee.header
    rules = rules_in_words(referee)
    about = ", ".join(filter(None, (header.title, header.date, header.place)))
    heading = f"{referee.game.title}, {rules}"
    lines = styled(Heading, wrapped(f"{heading}: {about}" if about else heading, width))
    if not replay.ok:
        line = replay.errors[0].line
        lines += styled(Bad, wrapped(f"Line {line} has an error. This is the game before that line.", width))
    if replay.whole and keeps_a_secret(replay.whole):
        lines += styled(Caution, wrapped(f"{HIDDEN} --secrets shows them.", width))
    if replay.irregular:
        lines += styled(Caution, wrapped(f"Irregular: {_irregularities(referee)}.", width))
    if replay.partial:
        lines += styled(
            Caution,
            wrapped(
                f"Partial: some play is not recorded, at {line_numbers(referee.position.gaps, _MOST_LINES)}.",
                width,
            ),
        )
    if why := incompleteness(referee):
        lines += styled(Caution, wrapped(f"Incomplete, so the score may be wrong: {why}.", width))
    if why := exclusion(referee):
        lines += styled(Caution, wrapped(f"Excluded from the statistics: {why}", width))
    for text in amendments_in_words(replay):
        lines += styled(Caution, wrapped(f"Amended: {text}", width))
    return lines


def _irregularities(referee: Referee) -> str:
    lines: dict[str, list[int]] = {}
    for each in referee.position.irregularities:
        lines.setdefault(each.deed, []).append(each.line)
    parts = (f"{deed} at {line_numbers(numbers, _MOST_LINES)}" for deed, numbers in lines.items())
    return f"the players {listed(parts, most=_MOST_LINES)}"


def is_unreadable(verdict: Verdict) -> bool:
    return any(diagnostic.code == "unreadable" for diagnostic in verdict.diagnostics)


class VerdictCount:
    """A count of verdicts, for the closing summary."""

    def __init__(self) -> None:
        self.records = 0
        self.skipped = 0
        """The records that were not judged, which `records` leaves out."""
        self.counts: Counter[str] = Counter()

    def add(self, verdict: Verdict) -> None:
        self.records += 1
        self.counts["unreadable" if is_unreadable(verdict) else verdict.status] += 1
        self.counts["failed"] += not verdict.ok
        self.counts["irregular"] += verdict.irregular
        self.counts["warning"] += sum(d.severity == "warning" for d in verdict.diagnostics)

    def text(self) -> list[str]:
        counts = self.counts
        failed = counts["failed"]
        outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in _OUTCOMES if counts[outcome])
        total = f"{plural(self.records, 'record')}, {f'{failed} failed' if failed else 'all ok'}: {outcomes}"
        lines: list[str] = [Bad(total) if failed else Heading(total)]
        if counts["irregular"] or counts["warning"]:
            lines.append(Caution(f"{counts['irregular']} irregular, {plural(counts['warning'], 'warning')}"))
        if self.skipped:
            lines.append(Caution(f"{plural(self.skipped, 'record')} of another game skipped, and not tested"))
        return lines
