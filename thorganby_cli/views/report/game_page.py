"""The report of one game."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath

from msgspec import Struct

from thorganby_cli.engine.lines import Expect, Line
from thorganby_cli.record.generated import is_generated
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.timeline import Piece, Timeline
from thorganby_cli.rulesets.identity import identify
from thorganby_cli.views.amendments import amendments_in_words
from thorganby_cli.views.diagnostics import source_lines
from thorganby_cli.views.ledger import VOID, Ledger, LedgerEntry
from thorganby_cli.views.ledger_text import entry_in_words
from thorganby_cli.views.public import PublicReplay
from thorganby_cli.views.report.page import TEMPLATES, page_html
from thorganby_cli.views.report.score_chart import score_chart
from thorganby_cli.views.score import our_numbers, outcome, score_fields
from thorganby_cli.views.statistics import changes_in_words
from thorganby_cli.views.verdict_text import rules_in_words

_INTERVENTIONS = {
    VOID: "Correction",
    "adjust": "Adjustment",
    "rules": "Change of rules",
    "stop": "Stopped",
    "position": "Not recorded",
    "unseen": "Not recorded",
    "leave": "Player left",
}


class Score(Piece, frozen=True):
    points: int


class Remark(Struct):
    """A waiver, a correction or a note."""

    entry: LedgerEntry
    kind: str
    text: str


class StepRecorder:
    """Records a step for each line, except a checkpoint with no effects. Pass `watch` to a `Replay`."""

    def __init__(self, public: bool) -> None:
        self.public = public
        self.ledger = Ledger()
        self.timeline = Timeline()
        self.lines: list[int] = []
        self.scores: list[list[int]] = []

    def watch(self, referee: Referee, number: int, line: Line) -> None:
        if not isinstance(line, Expect) or referee.effects:
            scores = [standing.total for standing in referee.position.standings()]
            pieces = [Score(f"score {seat}", 0, points) for seat, points in enumerate(scores)]
            state = referee.game.secrets().public_state(referee.state) if self.public else referee.state
            self.timeline.add_step([*pieces, *referee.game.report_view().pieces(state)])
            self.lines.append(number)
            self.scores.append(scores)
        self.ledger.watch(referee, number, line)

    def step_of(self, line: int) -> int:
        """Return the step that shows the state after this line."""
        return max(bisect_right(self.lines, line) - 1, 0)


def game_page(data: bytes, file: str, public: bool = False) -> tuple[Replay, str | None]:
    """Return the record's replay and its page. There is no page if its header has an error."""
    recorder = StepRecorder(public)
    replay = Replay(data, file, watch=recorder.watch)
    entries = recorder.ledger.entries(replay)
    if public:
        replay = PublicReplay(replay)
        entries = replay.entries(entries)
    if not (referee := replay.referee):
        return replay, None
    generated = is_generated(data, referee.header, referee.header_number)
    return replay, _html(replay, referee, recorder, list(entries), generated)


def _html(
    replay: Replay, referee: Referee, recorder: StepRecorder, entries: list[LedgerEntry], generated: bool
) -> str:
    quoted = {error.line for error in replay.errors}
    round_at = {entry.line: entry.round for entry in entries}
    names = list(referee.state.names)
    own = referee.game.folder / "views/templates"
    return page_html(
        own / "report.html",
        [TEMPLATES / "game.css", own / "report.css"],
        [TEMPLATES / "steps.js"],
        file=PurePath(replay.file).name,
        game=referee.game,
        header=referee.header,
        rules=rules_in_words(referee),
        changes=changes_in_words(identify(referee.game, referee.edition, referee.first_rules)),
        status=replay.status,
        generated=generated,
        irregular=replay.irregular,
        partial=replay.partial,
        amendments=amendments_in_words(replay),
        errors=replay.errors,
        sources=source_lines(replay.data, quoted),
        names=names,
        tags=tags_for(names),
        timeline=recorder.timeline,
        step_of=recorder.step_of,
        view=referee.game.report_view().contents(referee.state, recorder.timeline),
        rounds=[(round, list(some)) for round, some in groupby(entries, lambda entry: entry.round)],
        in_words=entry_in_words,
        remarks=[remark for entry in entries for remark in _remarks(entry)],
        chart=score_chart(recorder.scores, [round_at[line] for line in recorder.lines]),
        score=score_fields(replay),
        our_numbers=our_numbers(referee),
        outcome=outcome(referee.position, replay.ok),
    )


def tags_for(names: list[str]) -> list[str]:
    """Return a label for each player's pieces, so that colour is not needed: initials, if they differ."""
    for length in (1, 2):
        tags = [name[:length].title() for name in names]
        if len(set(tags)) == len(tags) and all(tag.isalpha() for tag in tags):
            return tags
    return [chr(ord("A") + seat % 26) * (1 + seat // 26) for seat in range(len(names))]


def _remarks(entry: LedgerEntry) -> Iterator[Remark]:
    for found in entry.diagnostics:
        kind = "Unused waiver" if found.code == "unused-allow" else "Waiver"
        yield Remark(entry, kind, f"{found.code}: {found.message}")
    if entry.type in _INTERVENTIONS:
        yield Remark(entry, _INTERVENTIONS[entry.type], entry_in_words(entry))
    if entry.type == "note":
        yield Remark(entry, "Note", entry.fields["text"])
    if note := entry.fields.get("note"):
        yield Remark(entry, "Note", note)
