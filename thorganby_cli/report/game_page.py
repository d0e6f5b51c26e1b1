"""The report of one game, and the page for a second screen."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any

from msgspec import Struct

from thorganby_cli.custom.actions import Custom
from thorganby_cli.custom.applying import KIND, RuleUsed
from thorganby_cli.engine.diagnostics import Diagnosis
from thorganby_cli.engine.lines import ChangeRules, Expect, Line, type_of
from thorganby_cli.engine.ruleset import CustomRule
from thorganby_cli.engine.state import ranks, ties
from thorganby_cli.engine.words import listed
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.trail import KEY, Mark, read_mark
from thorganby_cli.referee.position import IRREGULAR_MEANS, Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.shared_moves import RulesMove
from thorganby_cli.render.text import tags_for
from thorganby_cli.report.page import TEMPLATES, page_html
from thorganby_cli.report.paper import changes_to_edition
from thorganby_cli.report.revisions import Difference, Revision, difference, revision
from thorganby_cli.report.score_chart import score_chart
from thorganby_cli.report.steps import Steps
from thorganby_cli.views.custom import item_titles
from thorganby_cli.views.diagnostics import source_lines
from thorganby_cli.views.ledger import VOID, LedgerEntry, net_changes, struck_line, struck_object
from thorganby_cli.views.ledger_text import entry_in_words
from thorganby_cli.views.score import our_numbers, outcome, score_fields
from thorganby_cli.views.sentences import line_in_words, settings_in_words
from thorganby_cli.views.verdict import amendments_in_words
from thorganby_cli.views.verdict_text import rules_in_words

_INTERVENTIONS = {
    "adjust": "Adjustment",
    "rules": "Change of rules",
    "stop": "Stopped",
    "exclude": "Excluded",
    "position": "Not recorded",
    "unseen": "Not recorded",
    "leave": "Player left",
}
_LONGEST_QUOTE = 2000


class Remark(Struct):
    entry: LedgerEntry
    kind: str
    text: str
    details: list[str] = []


class ListedRule(Struct):
    id: str
    rule: CustomRule
    uses: int
    changed_in_play: bool


def remarks_on(replay: Replay, game: AnyGame, entries: list[LedgerEntry]) -> Iterator[Remark]:
    for index, entry in enumerate(entries):
        for found in entry.diagnostics:
            kind = "Allowed needlessly" if found.code == "unused-allow" else "Allowed"
            yield Remark(entry, kind, f"{found.code}: {found.message}")
        if entry.type == VOID:
            yield Remark(entry, "Correction", entry_in_words(entry), _corrected(replay, game, entries, index))
        elif (mark := _mark(entry)) and mark.why and not (index and entries[index - 1].type == VOID):
            yield Remark(entry, "Correction", f"added later: {mark.why}", [entry_in_words(entry)])
        changes = [event.text for event in entry.events if event.kind in ("rules", "position")]
        if "rule" in entry.fields and entry.type != type_of(Custom):
            cited = next(event.text for event in entry.events if event.kind == KIND)
            yield Remark(entry, "Custom rule", cited, [entry_in_words(entry), *changes])
        elif entry.type in _INTERVENTIONS:
            yield Remark(entry, _INTERVENTIONS[entry.type], entry_in_words(entry), changes)
        if entry.type == "note":
            yield Remark(entry, "Note", entry.fields["text"], _feedback(entry))
        if note := entry.fields.get("note"):
            yield Remark(entry, "Note", note)


def _feedback(note: LedgerEntry) -> list[str]:
    rating = note.fields.get("rating")
    parts = [note.player, rating and f"rated {rating}", *note.fields.get("tags", ())]
    return [", ".join(filter(None, parts))] if any(parts) else []


def _mark(entry: LedgerEntry) -> Mark | None:
    return read_mark(entry.fields.get("meta", {}).get(KEY))


def _corrected(replay: Replay, game: AnyGame, entries: list[LedgerEntry], index: int) -> list[str]:
    """What a struck-out line said, and what stands in its place."""
    if not (text := entries[index].fields["text"]):  # the line is secret
        return []
    after = next((entries[n] for n in range(index, len(entries)) if entries[n].type != VOID), None)
    line = struck_line(game, entries[index])
    if after and after.type == "game" and (changes := _header_changes(entries[index], after)):
        return changes
    if isinstance(line, ChangeRules):
        was = f"rules: {listed(settings_in_words(line.set))}"
    else:
        was = line_in_words(replay, line) if line else text[:_LONGEST_QUOTE]
    if after and (_mark(after) or (line and _is_same_kind(line, after))):
        return [f"Was: {was}", f"Now: {entry_in_words(after)}"]
    return [f"Was: {was}"]


def _is_same_kind(line: Line, entry: LedgerEntry) -> bool:
    """Whether both are the same type of line by the same player, so that one probably replaces the other."""
    return type_of(type(line)) == entry.type and getattr(line, "player", None) == entry.player


def _header_changes(struck: LedgerEntry, header: LedgerEntry) -> list[str]:
    """The values that differ between two headers, since a whole header is long."""
    old = struck_object(struck)
    if old.get("type") != header.type:
        return []
    was, now = (
        list(settings_in_words({name: fields[name] for name in fields if name not in ("type", "meta")}))
        for fields in (old, header.fields)
    )
    sides = {
        "Was": [each for each in was if each not in now],
        "Now": [each for each in now if each not in was],
    }
    return [f"{side}: {listed(values)}" for side, values in sides.items() if values]


def game_page(data: bytes, file: str, secrets: bool | None) -> tuple[Replay, str | None]:
    """Return the record's replay and its page. There is no page if its header has an error."""
    steps = Steps(data, file, secrets, printable=True)
    referee = steps.replay.referee
    return steps.replay, _html(steps, referee) if referee else None


def _html(steps: Steps, referee: Referee) -> str:
    replay, entries, state = steps.replay, steps.entries, referee.state
    round_at = {entry.line: entry.round for entry in entries}
    changed = {change.good for entry in entries for event in entry.events for change in event.changes}
    return table_html(
        "game",
        steps,
        referee,
        rules=rules_in_words(referee),
        changes=changes_to_edition(referee, referee.first_rules) if referee.header.rules else [],
        irregular_means=IRREGULAR_MEANS,
        amendments=amendments_in_words(replay),
        errors=replay.errors,
        sources=source_lines(replay.data, {error.line for error in replay.errors}),
        rounds=[(round, list(some)) for round, some in groupby(entries, lambda entry: entry.round)],
        seats=state.all_seats,
        goods=sorted(changed),
        remarks=list(remarks_on(replay, referee.game, entries)),
        chart=score_chart(steps.scores, [round_at[line] for line in steps.lines], steps.tallied),
        score=score_fields(replay),
        item_titles=item_titles(state),
        custom_rules=_custom_rules(referee),
        our_numbers=our_numbers(referee),
    )


def game_templates(game: AnyGame) -> Path:
    return game.folder / "views/templates"


def table_html(layout: str, steps: Steps, referee: Referee, **contents: Any) -> str:
    """Render the game's own drawing inside a layout, which names a template, a style and a script."""
    names, own = list(referee.state.names), game_templates(referee.game)
    return page_html(
        own / "report.html",
        [TEMPLATES / "table.css", TEMPLATES / f"{layout}.css", own / "report.css"],
        [TEMPLATES / "table.js", TEMPLATES / f"{layout}.js"],
        layout=f"{layout}.html",
        file=PurePath(steps.replay.file).name,
        game=referee.game,
        header=referee.header,
        replay=steps.replay,
        steps=steps,
        timeline=steps.timeline,
        names=names,
        tags=tags_for(names),
        view=referee.game.report_view().contents(referee.state, steps.timeline),
        in_words=entry_in_words,
        outcome=_headline(referee.position, steps.replay.ok),
        **contents,
    )


def _custom_rules(referee: Referee) -> list[ListedRule]:
    """Each custom rule that the game has had, as it last stood."""
    changed = (each.move.rules for each in referee.played if isinstance(each.move, RulesMove))
    rules = {id_: rule for each in (referee.first_rules, *changed) for id_, rule in each.custom.items()}
    events = (event for each in referee.history for event in each.events)
    uses = Counter(event.subject for event in events if isinstance(event, RuleUsed))
    first, last = referee.first_rules.custom, referee.state.rules.custom
    return [
        ListedRule(id_, rule, uses[id_], changed_in_play=first.get(id_) != last.get(id_) or id_ not in last)
        for id_, rule in rules.items()
    ]


def _headline(position: Position, ok: bool) -> str:
    """Who won or leads, and the tie-break if there was one."""
    standings = [standing for standing in position.standings() if not standing.left]
    level = [each for each in standings if each.total == max(other.total for other in standings)]
    winners = ranks(level).count(1)
    if winners == len(level):
        return outcome(position, ok)
    return f"{outcome(position, ok).removesuffix('.')}, on a tie-break: {ties(level)[winners - 1]}."


class SecondScreen:
    """The page for a second screen. It keeps showing the last good table while the record has an error."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._shown: Steps | None = None
        self._referee: Referee | None = None
        self._moves = 0
        self._revision: Revision | None = None

    def read(self, data: bytes) -> Diagnosis | None:
        """Take the record as it is now, and return its error."""
        replay = Replay(data)
        if not replay.referee:
            return replay.errors[0]
        moves = [each.number for each in replay.referee.played if not isinstance(each.line, Expect)]
        # Keep the last table if an error in an early line would take it back by rounds.
        if replay.ok or len(moves) >= self._moves:
            self._moves = len(moves)
            self._show(data, replay.referee, moves)
        return next(iter(replay.errors), None)

    def _show(self, data: bytes, referee: Referee, moves: list[int]) -> None:
        before = self._shown
        changed = difference(self._referee, referee) if self._referee else Difference([], [], True)
        is_revised = changed.is_revision or (self._revision is not None and not changed.added)
        # The step before the last is drawn too, to tell what is new. After a revision, nothing is.
        first = [0, 0, *moves][-1 if is_revised else -2]
        self._shown, self._referee = Steps(data, self._file, secrets=False, first=first), referee
        if before and changed.is_revision:
            self._revision = revision(before, self._shown, changed, referee)
        elif changed.added:
            self._revision = None

    def html(self, trouble: str = "") -> str | None:
        """The page, or None until the record has had a sound header."""
        steps = self._shown
        if not steps or not (referee := steps.replay.referee):
            return None
        last = next(entry for entry in steps.entries if entry.line == steps.lines[-1])
        news = {
            "revision": self._revision,
            "last": last,
            "gains": net_changes([last]),
            "announcement": referee.game.screen_view().announcement(referee.state),
        }
        return table_html("screen", steps, referee, reloads=True, trouble=trouble, **news)
