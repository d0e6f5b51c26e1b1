"""The parts of a page, as HTML, for one link. Only what that link may know is given to a template."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment
from msgspec import Struct

from thorganby_cli.engine.lines import BEST_RATING
from thorganby_cli.engine.moves import AnyGameMove
from thorganby_cli.engine.words import noun_for
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.render.html import templates_in
from thorganby_cli.render.text import tags_for
from thorganby_cli.render.timeline import Drawn, Timeline
from thorganby_cli.report.game_page import game_templates
from thorganby_cli.report.page import TEMPLATES as REPORT_TEMPLATES
from thorganby_cli.report.steps import passing_pieces
from thorganby_cli.serving import acts, waiting
from thorganby_cli.serving.drafts import TYPE, Choice, Draft, Drafted, Drafting, as_fields
from thorganby_cli.serving.effects import effects_of
from thorganby_cli.serving.links import SCOREKEEPER, Role, viewer_of
from thorganby_cli.serving.news import has_rated, news, reckoning, told
from thorganby_cli.serving.table import Served, Table
from thorganby_cli.views.lookup import Answer, credit_in_words, look_up

TEMPLATES = Path(__file__).parent / "templates"
_PLAIN_WIDTH = 44


class Asked(Struct, forbid_unknown_fields=True):
    """What a page asks to be shown."""

    seen: str = ""
    """The version of which it has the drawing."""
    seat: int | None = None
    """For whom the scorekeeper is acting."""
    draft: Draft | None = None
    round: int = 0
    """The round in which the draft was begun."""
    place: str = ""
    name: str = ""
    """The place or the named piece that was just tapped."""


class Shown(Struct, kw_only=True):
    version: str
    round: int = 0
    parts: dict[str, str]
    """The HTML for each element, by its id. One that is left out stays as it is."""
    draft: Draft | None = None
    offered: list[str] = []
    chosen: list[str] = []


@cache
def _templates(game: AnyGame) -> Environment:
    folders = [game_templates(game)] if game.has_drawings else []
    templates = templates_in(TEMPLATES, REPORT_TEMPLATES, *folders)
    templates.globals["credit_in_words"] = credit_in_words
    templates.filters["json"] = lambda value: msgspec.json.encode(value).decode()
    return templates


def shell(game: AnyGame, role: Role, token: str) -> str:
    return (
        _templates(game)
        .get_template("shell.html")
        .render(game=game, token=token, role=role if isinstance(role, str) else "player")
    )


def style(game: AnyGame) -> str:
    own = [game_templates(game) / "report.css"] if game.has_drawings else []
    paths = [REPORT_TEMPLATES / "page.css", REPORT_TEMPLATES / "table.css", *own, TEMPLATES / "live.css"]
    return "".join(path.read_text("utf-8") for path in paths)


def message(game: AnyGame, text: str, offers: Sequence[tuple[str, acts.Act]] = ()) -> str:
    return _templates(game).get_template("message.html").render(text=text, offers=offers)


def shown(served: Served, game: AnyGame, role: Role, asked: Asked) -> Shown:
    version, table = served.now()
    if isinstance(table, str):
        trouble = message(game, f"{table} Nothing can be entered until it is mended.")
        return Shown(
            version=version, parts={"trouble": trouble, **dict.fromkeys(("panel", "closing", "rule"), "")}
        )
    return _Page(served, table, role, asked).shown()


class _Page:
    def __init__(self, served: Served, table: Table, role: Role, asked: Asked) -> None:
        self._served, self._table, self._role, self._asked = served, table, role, asked
        self._viewer = viewer_of(role)
        self._seat = asked.seat if role == SCOREKEEPER else self._viewer
        self._position = table.position(self._viewer)
        self._stamp: dict[str, Any] = {"seen": table.version, "round": table.state.round}

    def shown(self) -> Shown:
        table, asked = self._table, self._asked
        seat, start, drafted = self._seat, None, None
        panel: dict[str, Any] = {"drafted": None}
        if seat is not None:
            drafting = table.drafting(seat, self._viewer)
            start, kept = drafting.start, self._kept(drafting, seat)
            drafted = drafting.after_tap(kept or start, asked.place, asked.name)
            panel = self._panel(drafting, seat, drafted) | {"is_dropped": kept is None}
        parts = {
            "trouble": "",
            "top": self._render("top.html"),
            "news": self._render("news.html", news=list(news(table, self._role, seat))),
            "panel": self._render("panel.html", **panel),
            "closing": self._render("closing.html", **self._closing()),
        }
        if asked.place or asked.name:
            is_a_step = bool(drafted and drafted.draft != (asked.draft or Draft()))
            parts["rule"] = self._render("rule.html", answers=self._rule(is_a_step))
        if asked.seen != table.version:
            parts["state"] = self._drawing(list(start.offered) if start else [])
        return Shown(
            version=table.version,
            round=table.state.round,
            parts=parts,
            draft=drafted.draft if drafted and drafted.draft != Draft() else None,
            offered=list(drafted.offered) if drafted else [],
            chosen=drafted.chosen if drafted else [],
        )

    def _render(self, name: str, **contents: Any) -> str:
        position, names = self._position, list(self._position.state.names)
        template = _templates(position.game).get_template(name)
        return template.render(
            role=self._role,
            seat=self._seat,
            names=names,
            tags=tags_for(names),
            turn=position.turn(),
            is_over=position.over,
            standings=sorted(position.players(), key=lambda player: player.rank) if position.over else [],
            not_done=self._table.not_done(),
            **contents,
        ).strip()

    def _drawing(self, offered: list[str]) -> str:
        position, game = self._position, self._table.game
        if not game.has_drawings:
            return self._render("plain.html", lines=game.text_view().draw(position.state, _PLAIN_WIDTH))
        view, timeline = game.report_view(), Timeline()
        places = [(area, label) for area, _, label in (place.rpartition("/") for place in offered)]
        scores = [each.total for each in position.standings()]
        pieces = [*passing_pieces(position, position.state, scores), *view.spots(position.state, places)]
        timeline.add_step(pieces, list(view.lasting_pieces(position.state, Drawn())), afresh=True)
        # The game's templates import macros, which see only globals.
        templates = templates_in(TEMPLATES, REPORT_TEMPLATES, game_templates(game))
        names = list(position.state.names)
        contents = {"timeline": timeline, "view": view.contents(position.state, timeline), "reloads": True}
        templates.globals.update(contents, names=names, tags=tags_for(names), layout="live.html")
        return templates.get_template("report.html").render()

    def _kept(self, drafting: Drafting, seat: int) -> Drafted | None:
        """The page's draft, or None if it is no longer open. Without one, any choice in the table's move."""
        if draft := self._asked.draft:
            return drafting.drafted(draft) if self._asked.round == self._table.state.round else None
        move = self._table.choice_of(seat)
        return (move and drafting.drafted(Draft(as_fields(move.line())))) or drafting.start

    def _sentence(self, move: AnyGameMove) -> str:
        return move.sentence(self._position.state, move.line())

    def _panel(self, drafting: Drafting, seat: int, drafted: Drafted) -> dict[str, Any]:
        table, position = self._table, self._position
        move, is_begun = drafted.move, drafted.draft != Draft()
        choices = [(each, *self._label(each)) for each in drafted.choices]
        if not is_begun and (again := self._last_plan_again(drafting, seat)):
            choices.insert(0, (again, "as last round", self._sentence(again.move)))
        last = table.last_to_take_back(seat)
        obstacle = table.obstacle(seat)
        is_awaited = seat in table.awaited and not table.choice_of(seat)
        return {
            "drafted": drafted,
            "is_begun": is_begun,
            "sentence": move
            and f"{'' if waiting.is_the_tables(type(move)) else move.player.name} {self._sentence(move)}",
            "secrets": self._secret_parts(move) if move else {},
            "example": drafted.example and self._sentence(drafted.example),
            "effects": move and effects_of(position, move),
            "confirm": move
            and move.is_legal(position.state)
            and acts.Move(as_fields(move.line()), **self._stamp),
            "choices": choices,
            "obstacle": obstacle and obstacle.message,
            "done": is_awaited
            and not obstacle
            and acts.Done(table.moment(seat), not table.is_done(seat), **self._stamp),
            "take_back": last
            and acts.TakeBack(last.number, acts.line_mark(self._served, last.line), **self._stamp),
            "last": last and told(table, self._viewer, last),
        }

    def _secret_parts(self, move: AnyGameMove) -> dict[str, str]:
        """The names in a move that its sentence leaves out, since they are secret."""
        fields = as_fields(move.line())
        secret = self._table.game.secrets().fields.get(fields["type"], ())
        return {name: fields[name] for name in secret if isinstance(fields.get(name), str)}

    def _last_plan_again(self, drafting: Drafting, seat: int) -> Choice | None:
        """The player's last plan, if it is legal now and is not empty."""
        if not ((plan := self._table.last_plan(seat)) and plan.move):
            return None
        line = plan.move.line()
        move = drafting.own_move(fields := as_fields(line))
        if move and move.is_legal(self._position.state) and len(drafting.taps_of(line)) > 1:
            return Choice(Draft(fields), move)
        return None

    def _label(self, choice: Choice) -> tuple[str, str]:
        """A choice's words, and a detail to go under them."""
        move, tap, state = choice.move, choice.tap, self._position.state
        meanings = {word.name: word.meaning for word in move.words(state)}
        if tap is None:
            own = effects_of(self._position, move).changes.get(move.player.name, [])
            return self._sentence(move), ", ".join(own) or next(
                filter(None, (meanings[name] for name in meanings if name)), ""
            )
        if tap.field == TYPE:
            return f"{tap.value.replace('-', ' ')}\N{HORIZONTAL ELLIPSIS}", ""
        if tap.is_number:
            return f"{tap.field}: {tap.value}", ""
        field = f"{tap.field}: " if choice.draft.line else ""  # a further part of a move says which it is
        return field + tap.value.replace("-", " "), meanings.get(tap.value, "")

    def _rule(self, is_a_step: bool) -> list[Answer]:
        """The rule of what was tapped. If the tap was a step in a move, the terrain's rule is left out."""
        area, _, label = self._asked.place.rpartition("/")
        name = self._asked.name or (f"{area}:{label}" if area else label)
        answers = [*look_up(noun_for(1, name), self._position), *look_up(name, self._position)]
        kept = {(each.kind, each.id): each for each in answers if not (is_a_step and each.kind == "terrain")}
        return [*kept.values()][:2]

    def _closing(self) -> dict[str, Any]:
        """The count after a round, and the rating after the game."""
        table, seat, position = self._table, self._seat, self._position
        if seat is None:
            return {"count": None, "rates": False}
        rates = (position.over or seat in position.state.absent) and not has_rated(table, seat)
        return {"count": reckoning(table, position.state, seat), "rates": rates, "best": BEST_RATING}
