"""The lines that every game has."""

import re
from typing import Annotated, Any, Literal, TypeGuard

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from thorganby_cli.engine.goods import POINTS
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.parts import INNER, PLAYER, Each, Keyed

FORMAT = 2
LARGEST_NUMBER = 1_000_000
MOST_DIGITS = 100  # Python refuses to make an int of thousands of digits
BEST_RATING = 5
PINNED = "pinned"
GENERATED = "generated"

Count = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
Positive = Annotated[int, Meta(ge=1, le=LARGEST_NUMBER)]
Signed = Annotated[int, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Amounts = dict[str, Count]


def _tag(class_name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"-\1", class_name).lower()


class LineObject(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A line, or an object inside one. JSON has no cycles, so the garbage collector need not track it."""


class Line(LineObject, tag_field="type", tag=_tag, kw_only=True):
    """One line of a record. A struck-out line never becomes one."""

    allow: tuple[str, ...] = ()
    """The codes of the breaches that the table allowed. They become warnings."""
    rule: str | None = None
    """A custom rule that the table applies by hand, under which this line or its breach is regular."""
    note: str | None = None
    """A remark."""
    time: str | None = None
    """When it happened: ISO 8601, or a time of day such as `19:05`. The prompt and `add` write it."""
    meta: dict[str, Any] | None = None
    """For other tools, and for marks such as `"generated":true` in a header. It has no effect on play."""


def type_of(line: Line | type[Line]) -> str:
    return str(line.__struct_config__.tag)


class Header(Line, tag="game"):
    """The first line: the game, its rules and who played, clockwise from the first player."""

    format: Signed
    """2. A record of format 1 opens too."""
    game: str
    edition: str
    players: Annotated[list[str], Each(PLAYER)]
    """A name has no colon, and in Thorganby is not `home` or `common`."""
    title: str | None = None
    date: str | None = None
    place: str | None = None
    rules: dict[str, Any] | None = None
    """Changes to the edition, which merge as in a rules file."""


class PlayerLine(Line):
    """A line in which one player acts."""

    player: Annotated[str, PLAYER]


class Note(Line):
    """A remark. It may say whose it is, what it is about, and how they rate the game, from 1 to 5."""

    text: str
    player: Annotated[str | None, PLAYER] = None
    tags: tuple[str, ...] = ()
    rating: Annotated[int, Meta(ge=1, le=BEST_RATING)] | None = None
    parked: bool = False
    """Whether `text` is an entry that the referee refused, kept to be sorted out later."""


class Expect(Line):
    """A checkpoint: what the table saw, or a line that the referee must refuse."""

    player: Annotated[str | None, PLAYER] = None
    holds: dict[str, Signed] = {}
    """Only the goods that are named are compared, and a 0 counts."""
    score: Signed | None = None
    items: dict[str, Signed] = {}
    """Items of the score, by the names that `score --json` gives them."""
    status: Literal["finished", "unfinished", "stopped"] | None = None
    winners: Annotated[list[str] | None, Each(PLAYER)] = None
    """In any order."""
    board: dict[str, str] | None = None
    """What stands where, as `pin` writes it. A place that it leaves out must hold nothing."""
    refused: dict[str, Any] | None = None
    """A line that is judged and never played. If it would be accepted, that is a `mismatch`."""
    code: str | None = None
    """The code that `refused` must get. Without it any broken rule will do, but not an unreadable line or an
    unknown name."""

    def __post_init__(self) -> None:
        if self.code is not None and self.refused is None:
            raise ValueError('"code" needs the line that is "refused"')
        if self.holds or self.items or self.score is not None:
            if self.player is None:
                raise ValueError('"holds", "score" and "items" need a "player"')
        elif (self.status, self.winners, self.board, self.refused) == (None,) * 4:
            raise ValueError("it compares nothing: give holds, score, items, status, winners or refused")
        if self.holds and min(self.holds.values()) < 0:
            refuse_debts(self.holds)


def refuse_debts(holds: dict[str, int]) -> None:
    for good, count in holds.items():
        if count < 0 and fold(good) != POINTS:
            raise ValueError(f"only points can be below 0, not {good}")


def is_pin(line: Line | None) -> TypeGuard[Expect]:
    """Whether `pin` wrote this checkpoint. One that has a waiver counts as written by a person."""
    return isinstance(line, Expect) and (line.meta or {}).get(PINNED) is True and not line.allow


def is_parked(line: Line) -> bool:
    return isinstance(line, Note) and line.parked


def is_generated(header: Header) -> bool:
    """Whether the game is generated or made up, and so must not count as a playtest."""
    return (header.meta or {}).get(GENERATED) not in (None, False)


def as_generated(header: Header) -> Header:
    return header if is_generated(header) else replace(header, meta={**(header.meta or {}), GENERATED: True})


def _require_reason(why: str) -> None:
    if not why.strip():
        raise ValueError('"why" is empty, or is not given: say what happened')


class Adjust(PlayerLine):
    """Tokens or points handed over outside the rules."""

    change: dict[str, Signed]
    """Signed amounts of goods, and of `vp`. Goods cannot fall below 0."""
    why: str = ""
    """It is needed unless the line cites a `rule`."""
    with_: Annotated[str | None, PLAYER] = field(default=None, name="with")
    """Another player, who gets the opposite change."""

    def __post_init__(self) -> None:
        _require_reason(self.why or self.rule or "")


class Unseen(PlayerLine):
    """The next line that the player owes, which nobody saw. Nothing is placed, gained or paid."""


class Leave(PlayerLine):
    """A player goes home. With `to`, someone of that name takes over their seat."""

    to: Annotated[str | None, PLAYER] = None
    why: str | None = None


class ChangeRules(Line, tag="rules"):
    """Other values of the rules, from here on."""

    set: dict[str, Any]
    """The changes, which also apply to what is built. They cannot delete, or set a key fixed at setup."""
    why: str = ""
    """It is needed unless the line cites a `rule`."""

    def __post_init__(self) -> None:
        _require_reason(self.why or self.rule or "")


class Stop(Line):
    """The game was ended early, and is scored as it stands."""

    why: str | None = None


class Exclude(Line):
    """The game stays in the journal, with this reason, and counts in no figure."""

    why: str

    def __post_init__(self) -> None:
        _require_reason(self.why)


class RuleUses(LineObject, kw_only=True):
    """What the custom rules have done for one player, by rule."""

    uses: Amounts | None = None
    round_uses: Amounts | None = None
    """The uses in this round."""
    points: dict[str, Signed] | None = None
    first: bool | None = None
    """Whether the player has a claim to start the next round."""


class CustomPosition(LineObject, kw_only=True):
    """What the custom rules have done. What is left out stays, unless it was for a round that has ended."""

    players: Annotated[dict[str, RuleUses], Keyed(PLAYER)] = {}
    table: RuleUses | None = None
    """The uses by lines that name no player."""
    places: dict[str, Amounts] | None = None
    """For `uses_here`: the uses at each place. A hex at home is written with its seat, as `2:D4`."""
    set: list[str] | None = None
    """The rules whose `set` holds in this round."""
    next_set: list[str] | None = None
    """The actions whose `set` will hold in the next."""


class Tally(LineObject, kw_only=True):
    """One player's goods and pieces at the end of a round, without their places."""

    round: Positive | None = None
    """The round that has ended. It is needed unless the tally is `final`."""
    final: bool = False
    """The game is finished once every player's tally is final. One of the last round always is."""
    holds: dict[str, Signed] = {}
    """Goods that are not named are 0."""
    pieces: Amounts = {}
    """Counts, by sort or by kind. A sort, such as `buildings`, includes the kinds that are named."""
    points: dict[str, Signed] = {}
    """Items of the score, which are taken as given."""
    total: Signed | None = None
    """The score that the rest must come to."""

    def __post_init__(self) -> None:
        if not (self.round or self.final):
            raise ValueError('a tally needs its "round", or "final"')
        refuse_debts(self.holds)


class PositionLine(Line, tag="position", kw_only=True):
    """How the table stands. A field that is named replaces that part whole, and any other stays."""

    why: str | None = None
    round: Positive | None = None
    """Without `phase`, the start of that round, even in a game that had finished."""
    finished: bool | None = None
    """A final table, which is scored in full. Its round is by default the one in which the game would end."""
    stopped: bool | None = None
    """False takes a stopped game up again."""
    left: Annotated[list[str] | None, Each(PLAYER)] = None
    """The players who have gone home."""
    irregular: bool = False
    """Whether the players had stepped outside the rules. `left` and `rules` imply it."""
    rules: dict[str, Any] | None = None
    """As the `set` of a `rules` line."""
    custom: Annotated[CustomPosition | None, INNER] = None
    players: dict[str, Any] = {}
    tally: Annotated[dict[str, Tally], Keyed(PLAYER)] = {}
    """The score of these players, by counts alone. No move can follow until a position sets the table out."""

    @property
    def is_only_tallies(self) -> bool:
        shared = {name: getattr(self, name) for name in (*Line.__struct_fields__, "why", "tally")}
        return bool(self.tally) and self == type(self)(**shared)

    @property
    def is_irregular(self) -> bool:
        return bool(self.irregular or self.rules or self.left)


def is_move(line: Line) -> bool:
    """Whether the line is part of play: not the header, a checkpoint or a remark on the game."""
    return not isinstance(line, Header | Expect | Note | Exclude)
