"""What a viewer may know of a game. Every view, bot and prompt that hides a secret asks `known_to`."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, Final, Literal

import msgspec
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis, Refusal
from thorganby_cli.engine.lines import Header, Line, PositionLine, type_of
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.secrets import NOT_SHOWN, Secrets
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.source import data_lines, decoded
from thorganby_cli.record.syntax import is_data, locate_object
from thorganby_cli.referee.format_1 import upgraded
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay

TABLE: Final = "table"
REFEREE: Final = "referee"
Viewer = int | Literal["table", "referee"]
"""The player in a seat, everyone at the table, or the referee, who knows all that the record holds."""

FREE_TEXT = ("note", "why", "text")
_NO_DETAILS = "the details may tell a secret; --secrets shows them"


def known_to(referee: Referee, viewer: Viewer) -> "Knowledge":
    """What the viewer may know of the record that the referee has played."""
    secrets = Secrets[Any]() if viewer == REFEREE else referee.game.secrets()
    return Knowledge(referee, secrets, viewer if isinstance(viewer, int) else None)


def public_position(position: Position) -> Position:
    """The position as everyone at the table knows it. Moves can be judged on it."""
    return replace(position, state=position.game.secrets().known_state(position.state, None))


def may_tell(secrets: Secrets[Any], line: Line) -> bool:
    """Whether a line of this kind, or the reason for refusing it, can give a secret away."""
    return _may_tell(secrets, {"type": type_of(line), "refused": getattr(line, "refused", None)})


def _may_tell(secrets: Secrets[Any], fields: dict[str, Any]) -> bool:
    if isinstance(tested := fields.get("refused"), dict):
        return _may_tell(secrets, _folded(tested))
    return fold(str(fields.get("type"))) in secrets.fields


def _folded(fields: dict[str, Any]) -> dict[str, Any]:
    return {fold(name): value for name, value in fields.items()}


class Knowledge:
    """One viewer's version of the state, of each line and of each diagnostic."""

    def __init__(self, referee: Referee, secrets: Secrets[Any], seat: int | None) -> None:
        self._whole, self.secrets, self._seat = referee, secrets, seat
        state = referee.state
        self._own = set() if seat is None else set(map(fold, state.seat_holders(state.players[seat].name)))
        self._revealed_until: int | None = None
        if secrets.are_kept(state):
            self._revealed_until = next(
                (each.number for each in reversed(referee.played) if secrets.reveals(each.line)), -1
            )

    @cached_property
    def position(self) -> Position:
        """The position with only what the viewer knows."""
        return replace(self._whole.position, state=self.secrets.known_state(self._whole.state, self._seat))

    @property
    def header(self) -> Header:
        header = self.line(self._whole.header_number, self._whole.header)
        assert isinstance(header, Header)
        return header

    @property
    def played(self) -> list[Line]:
        """The lines after the header, as a game that can be replayed."""
        return [known for each in self._whole.played if (known := self.line(each.number, each.line))]

    def is_unrevealed(self, number: int) -> bool:
        """Whether a secret on that line would still be one."""
        return self._revealed_until is not None and number > self._revealed_until

    def text(self, number: int, text: str) -> str:
        """The text that a person wrote on that line, or a placeholder if it may give a secret away."""
        may_tell = text and self.is_unrevealed(number) and self.secrets.may_be_in(self._whole.state, text)
        return NOT_SHOWN if may_tell else text

    def fields(self, number: int, type_: str, fields: dict[str, Any]) -> dict[str, Any]:
        """The fields of a line that the viewer may know."""
        if not self.is_unrevealed(number) or fold(fields.get("player") or "") in self._own:
            return fields
        hidden = self.secrets.fields.get(type_, ())
        if "refused" in fields and _may_tell(self.secrets, fields):
            hidden = ("refused", "code")
        known = {name: value for name, value in fields.items() if name not in hidden}
        if type_ == type_of(Header):  # a header's secret fields are keyed by player
            for name in fields.keys() - known.keys():
                known |= {name: own} if (own := self._own_parts(fields[name])) else {}
        if type_ == type_of(PositionLine) and "players" in known:
            parts = known["players"].items()
            others = {name: {key: part[key] for key in part if key not in hidden} for name, part in parts}
            known["players"] = others | self._own_parts(known["players"])
        is_parked_secret = fields.get("parked") and self.secrets.may_be_entered_by(
            self._whole.state, fields["text"]
        )
        is_secret = known != fields or is_parked_secret
        for name in known.keys() & FREE_TEXT:
            known[name] = NOT_SHOWN if is_secret else self.text(number, known[name])
        if "tags" in known:
            known["tags"] = type(known["tags"])(tag for tag in known["tags"] if self.text(number, tag) == tag)
        return known

    def _own_parts(self, by_player: dict[str, Any]) -> dict[str, Any]:
        return {name: part for name, part in by_player.items() if fold(name) in self._own}

    def line(self, number: int, line: Line) -> Line | None:
        """The line without its secrets, or None if nothing of it is left but who made it."""
        if not self.is_unrevealed(number):
            return line
        whole = msgspec.to_builtins(replace(line, meta=None))
        if (known := self.fields(number, type_of(line), whole)) == whole:
            return line
        try:
            return msgspec.convert(known, type(line))
        except msgspec.ValidationError:
            return None

    def hides_part_of(self, number: int, line: Line) -> bool:
        return self.line(number, line) is not line

    @property
    def secret_lines(self) -> set[int]:
        """The numbers of the lines, the header among them, of which the viewer may not know everything."""
        return {each.number for each in self._whole.history if self.hides_part_of(each.number, each.line)}

    def told(self, number: int, line: Line | str) -> Line | str:
        """The line as the viewer may read it, or only its kind. A line that was not played is a `str`."""
        if isinstance(line, str):
            return (
                NOT_SHOWN
                if self.is_unrevealed(number) and self.may_be_told_by(line.encode(errors="replace"))
                else line
            )
        known = self.line(number, line)
        if known is None or (known is not line and may_tell(self.secrets, line) and hasattr(line, "player")):
            whose = f"{name}'s " if (name := getattr(line, "player", None)) else ""
            return f"{whose}{type_of(line)}, not yet revealed"
        return known

    def may_be_told_by(self, raw: bytes) -> bool:
        """Whether a line that was struck out or refused may hold a secret."""
        try:
            fields = _folded(locate_object(text)[0]) if is_data(text := decoded(raw)) else {}
        except Refusal:
            return any(
                f'"{type_}"'.encode() in raw.lower() for type_ in self.secrets.fields if type_ != "game"
            )
        if fold(str(fields.get("type"))) == "game":
            return any(name in fields for name in self.secrets.fields.get("game", ()))
        return _may_tell(self.secrets, fields)

    def diagnosis(self, found: Diagnosis, line: Line | None) -> Diagnosis:
        """The diagnosis, without details that may give a secret away. `line` is None if unreadable."""
        is_open = line is not None and not (
            may_tell(self.secrets, line) or self.hides_part_of(found.line, line)
        )
        return found if is_open or not self.is_unrevealed(found.line) else without_details(found)


def without_details(found: Diagnosis) -> Diagnosis:
    return Diagnosis(found.severity, found.line, Refusal(found.code, _NO_DETAILS))


def for_people(replay: Replay, secrets: bool | None = None) -> Knowledge | None:
    """What people may be shown: the table's knowledge, until the game ends or `--secrets` is given.

    Returns None if the header has an error.
    """
    if not (referee := replay.referee):
        return None
    if secrets is None:
        secrets = referee.position.over or _is_revealed_later(replay, referee)
    return known_to(referee, REFEREE if secrets else TABLE)


def told(
    replay: Replay, lines: Mapping[int, Line | str], secrets: bool | None = None
) -> dict[int, Line | str]:
    """Lines of the record, or lines to be added to it, for people to read."""
    known = for_people(replay, secrets)
    return {number: known.told(number, line) if known else line for number, line in lines.items()}


def secret_lines(replay: Replay, secrets: bool | None = None) -> set[int]:
    known = for_people(replay, secrets)
    return known.secret_lines if known else set()


def keeps_a_secret(replay: Replay) -> bool:
    """Whether the record holds anything that the table may not know yet."""
    if not ((referee := replay.referee) and (known := for_people(replay))):
        return False
    played = {each.number for each in referee.history}
    if not known.is_unrevealed(max(played) + 1):
        return False
    if known.secret_lines:
        return True
    unplayed = (
        (number, raw) for number, raw in data_lines(replay.data, replay.until) if number not in played
    )
    return any(known.is_unrevealed(number) and known.may_be_told_by(raw) for number, raw in unplayed)


def _is_revealed_later(replay: Replay, referee: Referee) -> bool:
    """Whether the record goes on, past an error or `--line`, to the end of the game or to a reveal."""
    if replay.ok and replay.until is None:
        return False
    read, secrets = reader_for(referee.game).read, referee.game.secrets()
    last = referee.latest.number
    for number, raw in data_lines(upgraded(replay.data).data):
        with suppress(Refusal):
            if number > last and (line := read(raw)) and secrets.reveals(line):
                return True
    whole = Replay(replay.data, keep_going=True).referee
    return bool(whole and whole.position.over)
