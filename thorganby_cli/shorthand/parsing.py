"""Reading the entries that every game has, and writing notes and settings. Each game reads its own moves."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

from thorganby_cli.custom.applying import is_entered_by_the_table
from thorganby_cli.custom.scoring import score_items
from thorganby_cli.engine.abbreviations import (
    KEYWORDS,
    PLAYER_VERBS,
    labelled,
    meanings,
    misread,
    pick,
    read_amounts,
    read_player,
    read_text,
    split_list,
    write_text,
)
from thorganby_cli.engine.coercion import whole_number
from thorganby_cli.engine.diagnostics import (
    SHORTHAND,
    AmbiguousName,
    CannotRun,
    Hint,
    Key,
    Refusal,
    UnknownName,
)
from thorganby_cli.engine.lines import Line, Note
from thorganby_cli.engine.names import Names, fold, plain, suggest
from thorganby_cli.engine.tallies import not_set_out
from thorganby_cli.engine.words import quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.reader import reader_for
from thorganby_cli.record.syntax import check_depth, check_values
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.shared_moves import adjustable
from thorganby_cli.rulesets.assignments import Assignment, assigned_changes, read_assignment
from thorganby_cli.rulesets.declarations import declaration_at
from thorganby_cli.shorthand.contract import custom_verb
from thorganby_cli.shorthand.phrases import Phrase

_LABELS = ("rating", "tag", "tags")
_EXAMPLE = "like  a rating:4 tag:carts note: Carts felt slow"
_BARE = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
STATUSES = Names("status", ("finished", "unfinished", "stopped"))

COUNTS = PLAYER_VERBS["expect"]
SHARED_VERBS = tuple(chain.from_iterable(PLAYER_VERBS.values()))

CHECKPOINT_HINT = Hint("= AMOUNTS [SCORE]", "a checkpoint: what the table sees", "a")
UNSEEN_HINT = Hint("?", "a move that nobody saw; in a shell, write unseen", "a")
NOTE_HINT = Hint("note: TEXT", "a note; after an entry, a note on it")
GRAMMAR = (
    CHECKPOINT_HINT,
    Hint("only AMOUNTS [SCORE]", "the same, and no other goods", "a"),
    Hint("= / ITEMS", "the same for items of the score; // means no others", "a"),
    Hint(
        "adjust +AMOUNT -AMOUNT : WHY",
        "tokens or vp handed over outside the rules; with:b for an exchange",
        "a",
    ),
    UNSEEN_HINT,
    Hint("leave [to NAME]", "the player goes home, or someone takes over their seat", "a"),
    Hint("= STATUS / WINNERS", "a checkpoint for the whole game"),
    Hint("rules KEY=VALUE : WHY", "a house rule, from here on"),
    Hint("position PART / PART : WHY", "how the table stands; the reason is optional"),
    Hint("round N a AMOUNTS PIECES", "a tally: all that a player has after that round, with no moves logged"),
    Hint("final a AMOUNTS PIECES", "the same at the end; an item may be given as  6 points for ITEM"),
    Hint("stop : WHY", "the game ends early"),
    NOTE_HINT,
    Hint("rating:4 tag:carts note: TEXT", "feedback; each part is optional, and so is the player", "a"),
    Hint("exclude : WHY", "the game counts in no figure of the statistics"),
    Hint("ENTRY", "without a player: the turn of whoever is next"),
    Hint("RULE -AMOUNT +AMOUNT", "a custom action, with any goods that the player chooses", "a"),
    Hint(
        "RULE b -AMOUNT +AMOUNT", "a custom rule that is applied by hand; b, if named, gets the opposite", "a"
    ),
    Hint("ENTRY rule:RULE", "an allow:, rules or position entry under such a rule"),
    Hint("ENTRY allow:CODE", "the table allowed that breach"),
)


def keyword_of(game: AnyGame, word: str) -> str:
    """The canonical spelling of the word, if it starts an entry for the whole table."""
    keywords = {**KEYWORDS, **game.shorthand().keywords}
    return word if word in keywords.values() else keywords.get(fold(word), "")


def read_lines(position: Position, player: str | None, phrase: Phrase) -> Iterable[Line]:
    """The lines of an entry, without its waivers. `phrase` holds the words after the `player` word, if any.

    A reason or a note that becomes part of a line is taken out of `phrase`.
    """
    name = None if player is None else read_player(player, position.state.names)
    if (note := read_note(phrase)) is not None:
        return [_shared(position, "note", player=name, **note)]
    if name is not None:
        return _of_a_player(position, name, phrase)
    if not phrase.words:
        raise misread("the entry is empty")
    shorthand, (first, *rest) = position.game.shorthand(), phrase.words
    match keyword_of(position.game, first):
        case "note":
            return [_shared(position, "note", text=_prose(rest, phrase))]
        case "stop":
            return [_shared(position, "stop", why=_prose(rest, phrase) or None)]
        case "exclude":
            return [_shared(position, "exclude", why=_prose(rest, phrase) or _required_why(phrase))]
        case "rules":
            return [
                _shared(position, "rules", set=read_settings(position, rest), **_grounds(position, phrase))
            ]
        case "position":
            from thorganby_cli.shorthand.positions import read_position

            return [
                _shared(
                    position,
                    "position",
                    **read_position(position, rest),
                    rule=_cited(position, phrase),
                    why=_why(phrase),
                )
            ]
        case "round" | "final" as keyword:
            from thorganby_cli.shorthand.tallies import read_tallies

            rest += (_why(phrase) or "").split()  # as in `round 6 Ann: 3 logs`
            return [_shared(position, "position", tally=read_tallies(position.state, keyword, rest))]
        case "=":
            return [_shared(position, "expect", **_outcome(position, rest))]
        case "." if not rest and not position.state.tallies:
            return shorthand.end_round(position.state)
        case mark if mark not in ("", "."):
            return shorthand.read_keyword(position.state, mark, rest)
    if position.state.tallies and not position.over:
        raise not_set_out(position.state)
    if not _is_turn(position, phrase.words):
        raise _no_such_player(position, first)
    return _next_turn(position, phrase.words)


def _of_a_player(position: Position, name: str, phrase: Phrase) -> Iterable[Line]:
    words = phrase.words
    if not words:
        raise misread(f"the entry says nothing that {name} did", "write the move after the name, on one line")
    if fold(words[0]) in COUNTS:
        return [_shared(position, "expect", player=name, **_counts(position, name, words))]
    id_ = custom_verb(position.state, words[0])
    if id_ and is_entered_by_the_table(position.state.rules.custom[id_]):
        phrase.rule = id_
        partner = (
            [f"with:{words[1]}"] if words[1:] and not re.match(r"[-+@0-9]|at:|with:", plain(words[1])) else []
        )
        return [_adjustment(position, name, [*partner, *words[1 + len(partner) :]], phrase, is_signed=True)]
    if fold(words[0]) in PLAYER_VERBS["adjust"]:
        return [_adjustment(position, name, words[1:], phrase)]
    if fold(words[0]) in PLAYER_VERBS["leave"]:
        return [_shared(position, "leave", player=name, to=_successor(words[1:]), why=_why(phrase))]
    return position.game.shorthand().read_move(position.state, position.state.player(name), words)


def _adjustment(
    position: Position, name: str, words: list[str], phrase: Phrase, is_signed: bool = False
) -> Line:
    """With `is_signed`, each amount must say whether it is given or received."""
    partners = [word for word in words if fold(word).startswith("with:")]
    amounts, at = _at(position, name, [word for word in words if word not in partners[:1]])
    if is_signed and (bare := [word for word in amounts if plain(word)[:1] not in ("+", "-")]):
        raise misread(
            f"{quoted(bare[0])} does not say whether {name} gives it or gets it",
            f"write -{bare[0]} or +{bare[0]}",
        )
    if not (change := read_amounts(amounts, adjustable(position))) and (partners or not is_signed):
        raise misread(
            "say what is adjusted" if not is_signed else "say what is exchanged",
            "like  a adjust +2vp : a miscount"
            if not is_signed
            else "write - before what they give, and + before what they get",
        )
    partner = read_player(partners[0].partition(":")[2], position.state.names) if partners else None
    return _shared(
        position,
        "adjust",
        player=name,
        change=change,
        **{"with": partner},
        **at,
        **_grounds(position, phrase),
    )


def _cited(position: Position, phrase: Phrase) -> str | None:
    rule, phrase.rule = phrase.rule, None
    return None if rule is None else pick(rule, position.state.rules.custom_names)


def _grounds(position: Position, phrase: Phrase) -> dict[str, Any]:
    """The rule that an intervention cites, and its reason. It needs one or the other."""
    rule = _cited(position, phrase)
    return {"rule": rule, "why": _why(phrase) if rule else _required_why(phrase)}


def _successor(words: list[str]) -> str | None:
    if words and not (fold(words[0]) == "to" and words[1:]):
        raise misread(
            "after leave, say who takes over, or give a reason",
            "like  c leave to Dee  or  c leave : too late",
        )
    return read_text(" ".join(words[1:])) if words else None


def _no_such_player(position: Position, word: str) -> Refusal:
    message = f"an entry starts with its player, and {quoted(word)} is not a player"
    help = suggest(word, position.state.names)
    return UnknownName(message, help=help, source=SHORTHAND, name=word)


def _is_turn(position: Position, words: list[str]) -> bool:
    """Whether the words read as a turn, which need not name its player."""
    state, shorthand, awaited = position.state, position.game.shorthand(), position.turn().players
    player = state.player(awaited[0]) if awaited else state.present[0]
    try:
        return isinstance(next(iter(shorthand.read(state, player, words)), None), shorthand.turns)
    except Refusal as refusal:
        # A first word that means nothing is more likely a slip in a player's name.
        if len(awaited) == 1 and not (
            isinstance(refusal, UnknownName | AmbiguousName) and refusal.name == words[0]
        ):
            raise
        return False


def _next_turn(position: Position, words: list[str]) -> Iterator[Line]:
    state, shorthand = position.state, position.game.shorthand()
    if all(issubclass(turn, shorthand.after_implied) for turn in shorthand.turns):
        yield from shorthand.implied(state)  # these lines decide whose turn it is
    # If it is nobody's turn, use any player, and let the referee refuse the line.
    name, *_ = position.turn().players or [state.present[0].name]
    yield from shorthand.read(state, state.player(name), words)


def _shared(position: Position, type_: str, **fields: Any) -> Line:
    check_values(fields)
    return reader_for(position.game).from_fields({"type": type_, **fields})


def _why(phrase: Phrase) -> str | None:
    why, phrase.why = phrase.why, None
    return why


def _prose(words: list[str], phrase: Phrase) -> str:
    return " ".join(filter(None, [*words, _why(phrase)]))


def _required_why(phrase: Phrase) -> str:
    why = _why(phrase)
    if why is None:
        why, phrase.note = phrase.note, None
    if not why:
        raise misread("this entry needs a reason", "end it with a colon and the reason, like  : a miscount")
    return why


def _at(position: Position, name: str, words: list[str]) -> tuple[list[str], dict[str, str]]:
    """The words without `at:PLACE`, and the field that it stands for."""
    places = {word: place for word in words if (place := labelled(word, "at", "@")) is not None}
    if len(places) > 1:
        raise misread("the entry names two places")
    state, read_place = position.state, position.game.shorthand().read_place
    at = {"at": read_place(state, state.player(name), *places.values())} if places else {}
    return [word for word in words if word not in places], at


def _at_slash(words: list[str]) -> tuple[list[str], str, list[str]]:
    at = next((index for index, word in enumerate(words) if word in ("/", "//")), len(words))
    return words[:at], "".join(words[at : at + 1]), words[at + 1 :]


def _counts(position: Position, name: str, words: list[str]) -> dict[str, Any]:
    goods = position.game.goods(position.state.rules)
    (figures, at), no_others = _at(position, name, words[1:]), fold(words[0]) in ("==", "only")
    counts, slash, items = _at_slash(figures)
    if not counts and not slash and not no_others:
        raise misread("say what the table counts", "give amounts, then the score if it is counted too")
    fields: dict[str, Any] = {**at}
    if counts and whole_number(counts[-1]) is not None:
        fields["score"] = counts.pop()
    fields["holds"] = dict.fromkeys(goods if no_others else (), 0) | read_amounts(counts, goods)
    scored = score_items(position.state)
    fields["items"] = dict.fromkeys(scored if slash == "//" else (), 0) | read_amounts(items, scored)
    return fields


def _outcome(position: Position, words: list[str]) -> dict[str, Any]:
    status, slash, winners = _at_slash(words)
    if not words or len(status) > 1 or (status and not meanings(status[0], STATUSES)):
        raise misread(
            "a checkpoint starts with its player, or is of the whole game", "like  a = 12  or  = finished / a"
        )
    return {
        "status": pick(status[0], STATUSES) if status else None,
        "winners": [read_player(word, position.state.names) for word in winners] if slash else None,
    }


def refuse_a_count_after_its_good(phrase: Phrase) -> None:
    """Refuse `a = logs 3`. It reads as 1 log and a score of 3, which does harm if it is then balanced."""
    for good, number in pairwise(phrase.words[1:]):
        if good[0].isalpha() and ":" not in good and good not in SHARED_VERBS and number.isdecimal():
            message = f'"{good} {number}" could mean {number} of them, or 1 and a score of {number}'
            raise Refusal("ambiguous-name", message, help=[f"write {number}{good}, or 1{good} {number}"])


def read_note(phrase: Phrase) -> dict[str, Any] | None:
    """The note's fields, or None if the words are not a note's. Its text is taken out of `phrase`."""
    parts = [word.partition(":") for word in phrase.words]
    if not (fold(parts[0][0]) in _LABELS and parts[0][1] if parts else phrase.note is not None):
        return None
    fields: dict[str, Any] = {"tags": []}
    for label, _, value in parts:
        if fold(label) not in _LABELS or not value:
            raise misread("the text of a note comes last, after note:", _EXAMPLE)
        if fold(label) != "rating":
            fields["tags"] += [read_text(value)] if value.startswith('"') else split_list(value)
        elif fields.setdefault("rating", value) != value:
            raise misread("the entry gives two ratings")
    text = " ".join(filter(None, [phrase.why, phrase.note]))
    phrase.why = phrase.note = None
    return {"text": text, **fields}


def write_note(note: Note) -> Phrase:
    words = [f"rating:{note.rating}"] if note.rating else []
    words += [f"tag:{write_text(tag)}" for tag in note.tags]
    return Phrase(words, note=note.text if note.text or not words else None)


def read_settings(position: Position, words: list[str]) -> dict[str, Any]:
    """Read `KEY=VALUE` words. One with no = continues the value before it: `house.cost=2 logs, 1 grain`."""
    like = f"write it like  {position.game.shorthand().example_setting}"
    if not words:
        raise misread("say which rule changes", like)
    settings: list[str] = []
    for word in words:
        check_depth("{" * word.partition("=")[0].count(".") + word)
        if settings and (word[0] in "={[" or "=" not in word or settings[-1].endswith("=")):
            word = f"{settings.pop()} {word}"
        settings.append(word)
    assignments: dict[str, Assignment] = {}
    for typed in settings:
        try:
            assignment = read_assignment(typed.removesuffix(","))
        except CannotRun:
            raise misread(f"{quoted(typed)} is not KEY=VALUE", like) from None
        if assignments.setdefault(assignment.key, assignment) is not assignment:
            raise misread(f"{quoted(assignment.key)} is given twice", "keep the one that is right")
    return assigned_changes(position.game, position.state.standing_rules, assignments.values())


def write_setting(game: AnyGame, key: Key, value: Any) -> str:
    """The word for one value, where possible without characters that are special to a shell."""
    declared = declaration_at(game.rules_type, key)
    names = value if isinstance(value, list | dict) else [value]
    text = json.dumps(value, separators=(",", ":"))
    if names and all(isinstance(name, str) and _BARE.fullmatch(name) for name in names):
        if not isinstance(value, dict):
            text = "+".join(names)
        elif declared and not declared.is_table:
            text = "+".join(f"{count}{name}" for name, count in value.items())
    return f"{'.'.join(key)}={text}"
