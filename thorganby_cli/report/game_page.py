"""The report of one game."""

from collections import Counter
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any

from msgspec import Struct

from thorganby_cli.custom.applying import RuleUsed
from thorganby_cli.engine.ruleset import CustomRule
from thorganby_cli.engine.state import ranks, ties
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee.position import IRREGULAR_MEANS, Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.referee.shared_moves import RulesMove
from thorganby_cli.render.text import tags_for
from thorganby_cli.report.page import TEMPLATES, Inlined, page_html
from thorganby_cli.report.remarks import remarks_on
from thorganby_cli.report.score_chart import score_chart
from thorganby_cli.report.steps import Steps
from thorganby_cli.rulesets.identity import identify
from thorganby_cli.views.custom import item_titles
from thorganby_cli.views.diagnostics import source_lines
from thorganby_cli.views.ledger_text import entry_in_words
from thorganby_cli.views.score import our_numbers, outcome, score_fields
from thorganby_cli.views.verdict import amendments_in_words
from thorganby_cli.views.verdict_text import rules_in_words


class ListedRule(Struct):
    id: str
    rule: CustomRule
    uses: int
    changed_in_play: bool


def game_page(data: bytes, file: str, secrets: bool | None) -> tuple[Replay, str | None]:
    """Return the record's replay and its page. There is no page if its header has an error."""
    steps = Steps(data, file, secrets, printable=True)
    referee = steps.replay.referee
    return steps.replay, _html(steps, referee) if referee else None


def _html(steps: Steps, referee: Referee) -> str:
    replay, entries, state = steps.replay, steps.entries, referee.state
    round_at = {entry.line: entry.round for entry in entries}
    changed = {change.good for entry in entries for event in entry.events for change in event.changes}
    identity = identify(referee.game, referee.edition, referee.first_rules)
    return table_html(
        "game",
        steps,
        referee,
        rules=rules_in_words(referee),
        changes=identity.changes_in_words if referee.header.rules else [],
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


def inlined_in(layout: str, game: AnyGame) -> Inlined:
    return Inlined.of(
        [TEMPLATES / "table.css", TEMPLATES / f"{layout}.css", game_templates(game) / "report.css"],
        [TEMPLATES / "table.js", TEMPLATES / f"{layout}.js"],
    )


def table_html(layout: str, steps: Steps, referee: Referee, **contents: Any) -> str:
    """Render the game's own drawing inside a layout, which names a template, a style and a script."""
    names = list(referee.state.names)
    return page_html(
        game_templates(referee.game) / "report.html",
        inlined_in(layout, referee.game),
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
