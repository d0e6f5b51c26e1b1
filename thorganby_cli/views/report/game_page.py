"""The report of one game."""

from itertools import groupby
from pathlib import PurePath
from typing import Any

from thorganby_cli.engine.results import ranks, ties
from thorganby_cli.referee.position import IRREGULAR_MEANS, Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.tags import tags_for
from thorganby_cli.views.amendments import amendments_in_words
from thorganby_cli.views.diagnostics import source_lines
from thorganby_cli.views.ledger_text import entry_in_words
from thorganby_cli.views.report.page import TEMPLATES, page_html
from thorganby_cli.views.report.remarks import remarks_on
from thorganby_cli.views.report.score_chart import score_chart
from thorganby_cli.views.report.steps import Steps
from thorganby_cli.views.score import our_numbers, outcome, score_fields
from thorganby_cli.views.verdict_text import rules_in_words


def game_page(data: bytes, file: str, secrets: bool | None) -> tuple[Replay, str | None]:
    """Return the record's replay and its page. There is no page if its header has an error."""
    steps = Steps(data, file, secrets)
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
        changes=_changes(referee) if referee.header.rules else [],
        irregular_means=IRREGULAR_MEANS,
        amendments=amendments_in_words(replay),
        errors=replay.errors,
        sources=source_lines(replay.data, {error.line for error in replay.errors}),
        rounds=[(round, list(some)) for round, some in groupby(entries, lambda entry: entry.round)],
        seats=state.all_seats,
        goods=sorted(changed),
        remarks=list(remarks_on(referee.game, entries)),
        chart=score_chart(steps.scores, [round_at[line] for line in steps.lines]),
        score=score_fields(replay),
        our_numbers=our_numbers(referee),
    )


def table_html(layout: str, steps: Steps, referee: Referee, **contents: Any) -> str:
    """Render the game's own drawing inside a layout, which names a template, a style and a script."""
    names, own = list(referee.state.names), referee.game.folder / "views/templates"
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


def _changes(referee: Referee) -> list[str]:
    # Imported here because the statistics are slow to load.
    from thorganby_cli.rulesets.identity import identify
    from thorganby_cli.views.statistics.text import changes_in_words

    return changes_in_words(identify(referee.game, referee.edition, referee.first_rules))


def _headline(position: Position, ok: bool) -> str:
    """Who won or leads, and the tie-break if there was one."""
    standings = [standing for standing in position.standings() if not standing.left]
    level = [each for each in standings if each.total == max(other.total for other in standings)]
    winners = ranks(level).count(1)
    if winners == len(level):
        return outcome(position, ok)
    return f"{outcome(position, ok).removesuffix('.')}, on a tie-break: {ties(level)[winners - 1]}."
