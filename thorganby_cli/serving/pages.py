"""The parts of a page, as HTML, for one link. Only what that link may know is given to a template."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment
from msgspec import Struct

from thorganby_cli.custom.applying import read_out
from thorganby_cli.engine.lines import BEST_RATING, Expect, Note, type_of
from thorganby_cli.engine.moves import AnyGameMove, GameMove
from thorganby_cli.engine.words import noun_for
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.knowledge import TABLE as EVERYONE
from thorganby_cli.referee.knowledge import known_to
from thorganby_cli.render.html import templates_in
from thorganby_cli.render.text import tags_for
from thorganby_cli.render.timeline import Drawn, Timeline
from thorganby_cli.report.game_page import game_templates
from thorganby_cli.report.page import TEMPLATES as REPORT_TEMPLATES
from thorganby_cli.report.steps import passing_pieces
from thorganby_cli.serving import acts, waiting
from thorganby_cli.serving.drafts import PLACE, TYPE, Choice, Draft, Drafted, Tap, as_fields
from thorganby_cli.serving.effects import changes_in, effects_of, from_the_supply
from thorganby_cli.serving.links import SCOREKEEPER, TABLE, Role
from thorganby_cli.serving.table import Served, Table
from thorganby_cli.views.lookup import Answer, credit_in_words, look_up
from thorganby_cli.views.sentences import sentence

TEMPLATES = Path(__file__).parent / "templates"
_LATEST = 3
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


def message(game: AnyGame, not_done: acts.NotDone) -> str:
    return _templates(game).get_template("message.html").render(text=not_done.message, offers=not_done.offers)


def shown(served: Served, game: AnyGame, role: Role, asked: Asked) -> Shown:
    version, table = served.now()
    if isinstance(table, str):
        trouble = (
            _templates(game)
            .get_template("message.html")
            .render(text=f"{table} Nothing can be entered until it is mended.", offers=[])
        )
        return Shown(
            version=version, parts={"trouble": trouble, **dict.fromkeys(("panel", "closing", "rule"), "")}
        )
    return _Page(served, table, role, asked).shown()


class _Page:
    def __init__(self, served: Served, table: Table, role: Role, asked: Asked) -> None:
        self._served, self._table, self._role, self._asked = served, table, role, asked
        self._viewer = role if isinstance(role, int) else None
        self._seat = asked.seat if role == SCOREKEEPER else self._viewer
        self._position = table.position(self._viewer)
        self._drafting = None if self._seat is None else table.drafting(self._seat, self._viewer)
        self._stamp: dict[str, Any] = {"seen": table.version, "round": table.state.round}

    def shown(self) -> Shown:
        table, asked = self._table, self._asked
        start = self._drafting and self._drafting.start
        drafted, is_dropped = self._drafted(start) if start else (None, False)
        parts = {
            "trouble": "",
            "top": self._render("top.html"),
            "news": self._render("news.html", news=list(self._news())),
            "panel": self._render("panel.html", **self._panel(drafted, is_dropped)),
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
        table, state = self._table, self._position.state
        names = list(state.names)
        return (
            _templates(table.game)
            .get_template(name)
            .render(
                role=self._role,
                seat=self._seat,
                names=names,
                tags=tags_for(names),
                turn=self._position.turn(),
                is_over=self._position.over,
                standings=sorted(self._position.players(), key=lambda player: player.rank)
                if self._position.over
                else [],
                not_done=table.not_done(table.asked),
                stamp=self._stamp,
                **contents,
            )
            .strip()
        )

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
        templates, names = (
            templates_in(TEMPLATES, REPORT_TEMPLATES, game_templates(game)),
            list(position.state.names),
        )
        contents = {"timeline": timeline, "view": view.contents(position.state, timeline), "reloads": True}
        templates.globals.update(contents, names=names, tags=tags_for(names), layout="live.html")
        return templates.get_template("report.html").render()

    def _drafted(self, start: Drafted) -> tuple[Drafted, bool]:
        """The draft after any tap; and whether the page's draft had to be dropped."""
        assert self._drafting
        asked, drafted = self._asked, self._drafting.drafted
        if asked.draft is None:
            now, is_dropped = self._proposal() or start, False
        else:
            kept = drafted(asked.draft) if asked.round == self._table.state.round else None
            now, is_dropped = kept or start, kept is None
        taps = now.draft.taps
        if asked.place in now.offered:
            draft = now.offered[asked.place]
        elif (tap := Tap(PLACE, asked.place)) in taps:
            draft = Draft(now.draft.line, tuple(each for each in taps if each != tap and not each.is_number))
        elif asked.place in start.offered and not now.draft.line:
            names = tuple(each for each in taps if each.field != PLACE and not each.is_number)
            return drafted(Draft(None, (*names, tap))) or drafted(
                start.offered[asked.place]
            ) or now, is_dropped
        else:
            named = (
                each.draft
                for each in (*now.choices, *start.choices)
                if each.tap and each.tap.value == asked.name
            )
            draft = next(named, now.draft)
        return now if draft == now.draft else drafted(draft) or now, is_dropped

    def _proposal(self) -> Drafted | None:
        """The move that a player is asked about without a tap: the table's, if they have a choice in it."""
        assert self._drafting
        assert self._seat is not None
        move = self._table.choice_of(self._seat)
        return self._drafting.drafted(Draft(as_fields(move.line()))) if move else None

    def _sentence(self, move: AnyGameMove) -> str:
        return move.sentence(self._position.state, move.line())

    def _panel(self, drafted: Drafted | None, is_dropped: bool) -> dict[str, Any]:
        table, seat, position = self._table, self._seat, self._position
        if drafted is None or seat is None:
            return {"drafted": None}
        move, is_begun = drafted.move, drafted.draft != Draft()
        again = [
            (each, "as last round", self._sentence(each.move)) for each in ([] if is_begun else self._again())
        ]
        last = table.last_to_take_back(seat)
        obstacle = table.obstacle(seat)
        is_asked = seat in table.asked and not table.choice_of(seat)
        return {
            "drafted": drafted,
            "is_begun": is_begun,
            "is_dropped": is_dropped,
            "sentence": move
            and f"{'' if waiting.is_the_tables(type(move)) else move.player.name} {self._sentence(move)}",
            "secrets": self._secret_parts(move) if move else {},
            "example": drafted.example and self._sentence(drafted.example),
            "effects": move and effects_of(position, move),
            "confirm": move
            and move.is_legal(position.state)
            and acts.Move(as_fields(move.line()), **self._stamp),
            "choices": [*again, *((each, *self._label(each)) for each in drafted.choices)],
            "obstacle": obstacle and obstacle.message,
            "done": is_asked
            and not obstacle
            and acts.Done(table.moment(seat), not table.is_done(seat), **self._stamp),
            "take_back": last
            and acts.TakeBack(last.number, acts.line_mark(self._served, last.line), **self._stamp),
            "last": last and self._told(last),
        }

    def _secret_parts(self, move: AnyGameMove) -> dict[str, str]:
        """The names in a move that its sentence leaves out, since they are secret."""
        fields = as_fields(move.line())
        secret = self._table.game.secrets().fields.get(fields["type"], ())
        return {name: fields[name] for name in secret if isinstance(fields.get(name), str)}

    def _again(self) -> Iterator[Choice]:
        """The player's last secret plan, if they can make it again."""
        assert self._drafting
        assert self._seat is not None
        known, plan = known_to(self._table.referee, EVERYONE), self._table.game.shorthand().secret_plan
        plans = [each for each in self._table.moves_of(self._seat) if type(each.line) is plan]
        if plans and plans[-1].move and not known.hides_part_of(plans[-1].number, plans[-1].line):
            line = plans[-1].move.line()
            move = self._drafting.own_move(fields := as_fields(line))
            if move and move.is_legal(self._position.state) and len(self._drafting.taps_of(line)) > 1:
                yield Choice(Draft(fields), move)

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
        is_a_part = (
            choice.draft.line is not None
        )  # of a move that has been reached, which needs its field said
        return f"{f'{tap.field}: ' if is_a_part else ''}{tap.value.replace('-', ' ')}", meanings.get(
            tap.value, ""
        )

    def _rule(self, is_a_step: bool) -> list[Answer]:
        """The rule of what was tapped. While a move is put together, that of bare ground is in the way."""
        area, _, label = self._asked.place.rpartition("/")
        name = self._asked.name or (f"{area}:{label}" if area else label)
        answers = [*look_up(noun_for(1, name), self._position), *look_up(name, self._position)]
        kept = {(each.kind, each.id): each for each in answers if not (is_a_step and each.kind == "terrain")}
        return [*kept.values()][:2]

    def _told(self, played: Played) -> str:
        """A line in words, as far as this link may know it."""
        known = known_to(self._table.referee, EVERYONE if self._viewer is None else self._viewer)
        line = known.line(played.number, played.move.line() if played.move else played.line)
        if line is None:
            return f"{getattr(played.line, 'player', 'someone')} has made a secret {type_of(played.line)}"
        return sentence(self._position.state, line)

    def _news(self) -> Iterator[str]:
        table = self._table
        played = table.referee.played[-_LATEST * len(table.state.players) :]
        public = known_to(table.referee, EVERYONE)
        if aloud := table.game.screen_view().announcement(public.position.state):
            yield from aloud
        else:
            deeds = [each for each in played if not isinstance(each.line, Expect | Note)]
            for each in deeds[-(_LATEST if self._role == TABLE else 2) :]:
                if not (isinstance(each.move, GameMove) and waiting.is_the_tables(type(each.move))):
                    yield self._told(each)
                yield from [] if public.hides_part_of(each.number, each.line) else read_out(each.events)
            yield from self._own_production()
        for each in played:
            if isinstance(each.line, Expect) and each.line.player and each.breaches:
                yield f"Disputed: {each.breaches[0].message}"

    def _own_production(self) -> Iterator[str]:
        """What this round's moves of the whole table gave the player, once the announcement has gone."""
        state = self._table.state
        events = [
            event
            for each in self._table.referee.played
            if each.round == state.round
            and isinstance(each.move, GameMove)
            and waiting.is_the_tables(type(each.move))
            for event in each.events
        ]
        if self._seat is not None and (changes := changes_in(events).get(state.players[self._seat].name)):
            yield f"This round: {', '.join(changes)}"

    def _closing(self) -> dict[str, Any]:
        """The count after a round, and the rating after the game."""
        table, seat, state = self._table, self._seat, self._position.state
        if seat is None:
            return {"count": None, "rates": False}
        player, played = state.players[seat], table.referee.played
        round = state.round if state.finished else state.round - 1
        ended = max(
            (
                index
                for index, each in enumerate(played)
                if each.round == round and isinstance(each.move, GameMove)
            ),
            default=None,
        )
        since = (
            []
            if ended is None
            else [each.line for each in played[ended + 1 :] if table.is_by(each.line, seat)]
        )
        is_counted = any(not isinstance(line, Note) for line in since)
        count = None
        if (
            round > 0
            and ended is not None
            and not is_counted
            and seat not in state.absent
            and not state.tallies
        ):
            events = [event for each in played if each.round == round for event in each.events]
            take, give = from_the_supply(events, state.seat_holders(player.name))
            holds = table.game.holdings(state, player.holds)
            count = {"round": round, "take": take, "give": give, "holds": holds}
        has_rated = any(
            isinstance(each.line, Note) and "tap" in (each.line.meta or {}) and table.is_by(each.line, seat)
            for each in played
        )
        rates = (self._position.over or seat in state.absent) and not has_rated
        return {"count": count, "rates": rates, "best": BEST_RATING}
