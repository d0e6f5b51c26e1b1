"""Each line of a record as a sentence, for the ledger, the pages and the prompt."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from thorganby_cli.custom.actions import Custom
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.goods import POINTS, nonzero
from thorganby_cli.engine.lines import (
    Adjust,
    ChangeRules,
    Exclude,
    Expect,
    Header,
    Leave,
    Line,
    Note,
    PlayerLine,
    PositionLine,
    Stop,
    Unseen,
)
from thorganby_cli.engine.moves import as_move
from thorganby_cli.engine.ruleset import CUSTOM
from thorganby_cli.engine.state import AnyState
from thorganby_cli.engine.words import amount, amounts, listed, plural, shortened
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import clipped

_MOST_ZEROS = 3
_MOST_SETTINGS = 8
_LONGEST_VALUE = 40
_LONGEST_UNREAD = 1000


def sentence(state: AnyState, line: Line | str) -> str:
    """What a canonical line does, with its player, its cited rule and its note. A `str` is only cut short."""
    return sentence_of(state, [line])


def sentence_of(state: AnyState, lines: Iterable[Line | str]) -> str:
    """What the lines of one entry do. A player is named once for a run of moves."""
    text, speaker = "", None
    for line in lines:
        if isinstance(line, str):
            text, speaker = f"{text}; {clipped(line, _LONGEST_UNREAD)}", None
            continue
        player, deed = line.player if isinstance(line, PlayerLine) else None, _deed(state, line)
        if not player:
            text += f"; {deed}"
        else:
            text += f", {deed}" if player == speaker else f"; {player} {deed}"
        if line.rule and not isinstance(line, Custom):
            text += f", under the rule {line.rule}"
        if why := getattr(line, "why", None):
            text += f": {why}"
        if line.note:
            text += f" (note: {line.note})"
        speaker = player
    return text.removeprefix("; ")


def line_in_words(replay: Replay, line: Line | str) -> str:
    """Describe any line of a record, even one that was never played, with its waivers.

    Give its JSON where its sentence would leave detail out, or its names cannot be read.
    """
    if isinstance(line, str):
        return clipped(line, _LONGEST_UNREAD)
    is_detailed = isinstance(line, Header | ChangeRules | PositionLine) or (
        isinstance(line, Expect) and line.items
    )
    if (referee := replay.referee) and not is_detailed:
        with suppress(Refusal):
            shown = line
            if type(line) in referee.game.move_types:
                shown = replace(as_move(referee.position.state, line).line(), rule=line.rule, note=line.note)
            return " ".join([sentence(referee.state, shown), *(f"!{code}" for code in line.allow)])
    return as_json(replace(line, time=None))


def distinct_words(replay: Replay, lines: list[Line | str]) -> list[str]:
    """Describe lines that are to be compared. Those that differ but would read alike are given as JSON."""
    texts = [line_in_words(replay, line) for line in lines]
    exact = [
        text if isinstance(line, str) else as_json(replace(line, time=None, meta=None))
        for line, text in zip(lines, texts, strict=True)
    ]
    meanings = Counter(text for text, _ in set(zip(texts, exact, strict=True)))
    return [whole if meanings[text] > 1 else text for text, whole in zip(texts, exact, strict=True)]


def _deed(state: AnyState, line: Line) -> str:
    """The sentence without its reason, and for a `PlayerLine` without the player."""
    match line:
        case Header():
            return _header(state, line)
        case Note():
            return _note(line)
        case Expect():
            return f"checkpoint: {'; '.join(_checks(line))}"
        case Adjust():
            return _adjustment(line)
        case ChangeRules():
            return "the rules change"  # its events give each value
        case PositionLine():
            return _position(line)
        case Unseen():
            return "makes a move that nobody saw"
        case Leave():
            return f"hands the seat over to {line.to}" if line.to else "leaves the game"
        case Stop():
            return "the game is stopped"
        case Exclude():
            return "the game is excluded from the statistics"
    deed: str = state.game.move_types[type(line)].sentence(state, line)
    return deed


def _header(state: AnyState, header: Header) -> str:
    shown_first = (*Line.__struct_fields__, "type", "format", "game", "edition", "players")
    details = [
        f"rules ({_rules_in_brief(value)})" if name == "rules" else f"{name} {_setting(value)}"
        for name, value in to_builtins(header).items()
        if name not in shown_first
    ]
    verb = "play" if len(header.players) > 1 else "plays"
    opening = f"{listed(header.players)} {verb} {state.game.title}, edition {header.edition}"
    return "; ".join([opening, *details])


def _setting(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} ({_setting(part)})" for name, part in value.items())
    if isinstance(value, list | tuple):
        return listed(map(_setting, value), most=len(value)) or "none"
    return value if isinstance(value, str) else as_json(value)


def _rules_in_brief(changes: dict[str, Any]) -> str:
    """The changed values, and only the ids of the custom rules."""
    values = {name: value for name, value in changes.items() if name != CUSTOM}
    parts = [listed(settings_in_words(values), most=_MOST_SETTINGS)]
    if ids := changes.get(CUSTOM):
        parts.append(f"custom rules: {listed(ids) if isinstance(ids, dict) else as_json(ids)}")
    return "; ".join(filter(None, parts))


def settings_in_words(changes: dict[str, Any], prefix: str = "") -> Iterator[str]:
    """`setup.2.workers = 3`, for each value that is changed."""
    for name, value in changes.items():
        if isinstance(value, dict) and value:
            yield from settings_in_words(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name} = {shortened(as_json(value), _LONGEST_VALUE)}"


def _note(note: Note) -> str:
    if note.parked:
        opening = "parked entry"
    elif note.rating:
        opening = f"{note.player or 'someone'} rates the game {note.rating}"
    else:
        opening = f"{note.player} remarks" if note.player else "note"
    about = f" ({', '.join(note.tags)})" if note.tags else ""
    return f"{opening}{about}: {note.text}" if note.text else f"{opening}{about}"


def _checks(line: Expect) -> Iterator[str]:
    if line.holds:
        yield count_in_words(line.player, line.holds, getattr(line, "at", None))
    if line.score is not None:
        yield f"{line.player} scores {amount(line.score, 'points')}"
    elif line.items:
        yield f"{line.player} scores {listed(f'{points} for {item}' for item, points in line.items.items())}"
    if line.status:
        yield f"the game is {line.status}"
    if line.winners is not None:
        yield f"{listed(line.winners) or 'nobody'} {'win' if len(line.winners) > 1 else 'wins'}"
    if line.board is not None:
        yield f"the board has pieces on {plural(len(line.board), 'place')}"
    if line.refused is not None:
        yield f"the referee refuses {as_json(line.refused)}{f' as {line.code}' if line.code else ''}"


def count_in_words(player: str | None, holds: Mapping[str, int], at: str | None) -> str:
    """`Ann has 2 logs and 0 grain on M13`. A full count is mostly zeros, which are then left out."""
    shown = nonzero(dict(holds)) if len(holds) > _MOST_ZEROS else holds
    goods = listed(amount(count, good) for good, count in shown.items()) or "nothing"
    return f"{player} has {goods}{_on(at)}"


def _on(place: str | None) -> str:
    return f" on {place}" if place else ""


def _adjustment(line: Adjust) -> str:
    gained = {good: count for good, count in line.change.items() if count > 0}
    given = {good: -count for good, count in line.change.items() if count < 0}
    if line.with_ and gained and given:
        deed = f"gives {line.with_} {amounts(given)} for {amounts(gained)}"
    elif line.with_:
        deed = (
            f"gives {line.with_} {amounts(given)}" if given else f"gets {amounts(gained)} from {line.with_}"
        )
    else:
        verb = "loses" if POINTS in given else "gives up"
        deeds = [f"{word} {amounts(goods)}" for word, goods in ((verb, given), ("gets", gained)) if goods]
        deed = ", and ".join(deeds) or "gets nothing"
    return deed + _on(getattr(line, "at", None))


def _position(line: PositionLine) -> str:
    """The line's events say what it changed."""
    if line.is_only_tallies:
        return f"a tally is taken for {listed(line.tally)}"
    if line.finished:
        return "the final table is recorded"
    return f"the table is recorded as it stands{f' in round {line.round}' if line.round else ''}"
