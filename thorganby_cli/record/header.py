"""Reading the header, which says how to read the rest."""

from collections.abc import Iterable
from typing import Any

from thorganby_cli.engine.bad_values import BadValue, MissingKey
from thorganby_cli.engine.coercion import shown, whole_number
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.lines import FORMAT, Header
from thorganby_cli.engine.names import Names, fold, suggest
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import field_refusal, typed_line
from thorganby_cli.record.source import decoded
from thorganby_cli.record.syntax import read_object


class BadPlayerName(Refusal):
    """A `name` that a player cannot have."""

    def __init__(self, code: str, message: str, /, *, name: str, **more: Any) -> None:
        super().__init__(code, message, name=name, **more)
        self.name = name


def read_header(raw: bytes) -> tuple[AnyGame, Header] | None:
    """Return the game and its header, or None if the line is blank, a comment or struck out."""
    fields = read_object(decoded(raw))
    if fields is None:
        return None
    if fold(str(fields.get("type"))) != "game":
        raise Refusal("bad-header", 'the record does not start with a header, a line of type "game"')
    version = whole_number(fields.get("format"))
    if version is not None and version > FORMAT:
        message = f"the record is in format {version}, and this program reads up to format {FORMAT}"
        raise Refusal("bad-header", message, help=["install a newer thorganby"], format=version)
    if version is not None and version < 1:
        raise Refusal("bad-header", f"there is no format {version}", help=[f'write "format":{FORMAT}'])
    game = game_named(header_name(GAMES, fields.get("game")))
    try:
        return game, typed_line(fields, game.header_type)
    except BadValue as fault:
        bad_header = isinstance(fault, MissingKey) or any(name in game.setup_fields for name in fault.key[:1])
        raise field_refusal("bad-header" if bad_header else "bad-line", "the header", fault) from None


def header_name(names: Names, typed: object) -> str:
    """Return the id of the game or edition that a header names."""
    if isinstance(typed, str) and (found := names.matches(typed)):
        return found[0]
    message = (
        f"the header names no {names.kind}" if typed is None else f"there is no {names.kind} {shown(typed)}"
    )
    raise Refusal("bad-header", message, help=suggest(str(typed or ""), names))


def player_names(game: AnyGame, header: Header, rules: Any) -> list[str]:
    names = [name.strip() for name in header.players]
    counts = game.player_counts(rules)
    if len(names) not in counts:
        message = (
            f"the header names {plural(len(names), 'player')}, and these rules are for {listed(counts, 'or')}"
        )
        raise Refusal("bad-header", message, keys=[game.player_count_key], players=len(names), allowed=counts)
    for seat, name in enumerate(names):
        if fault := name_fault(game, name, names[:seat], "bad-header"):
            raise fault
    return names


def name_fault(game: AnyGame, name: str, others: Iterable[str], code: str) -> Refusal | None:
    """Why a player cannot have this name, if the other players are called `others`."""
    folded = fold(name)
    if not folded or ":" in folded or folded in game.reserved_names:
        help = ['a name is not empty, and holds no ":"']
        if game.reserved_names:
            help.append(f"in {game.title}, {listed(map(quoted, game.reserved_names))} name places")
        return BadPlayerName(code, f"a player cannot be called {quoted(name)}", help=help, name=name)
    for other in others:
        if fold(other) == folded:
            message = f"the players {quoted(other)} and {quoted(name)} have the same name"
            return BadPlayerName(code, message, help=["add an initial to one of them"], name=name)
    return None
