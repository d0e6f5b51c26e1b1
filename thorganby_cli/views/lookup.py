"""Looking a rule up by name, in the rules in force: for `? NAME` at the prompt, and for `explain`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from itertools import filterfalse
from typing import Any

from msgspec import Struct

from thorganby_cli.custom.applying import rules_at
from thorganby_cli.custom.compiling import Rule
from thorganby_cli.custom.scoring import score_of
from thorganby_cli.custom.survey import custom_rules, rules_naming
from thorganby_cli.custom.vocabulary import ACTION
from thorganby_cli.engine.abbreviations import meanings
from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.diagnostics import CannotRun, Key, Refusal, as_key
from thorganby_cli.engine.lines import type_of
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.ruleset import CUSTOM, CUSTOM_RULE
from thorganby_cli.engine.state import AnyState
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee.knowledge import public_position
from thorganby_cli.referee.position import Position
from thorganby_cli.render.subjects import Subject
from thorganby_cli.render.text import Faint, Heading, paragraphs
from thorganby_cli.rules_files.loading import RuleSet
from thorganby_cli.rules_files.text import fields_in_words
from thorganby_cli.rulesets.authorship import author_of
from thorganby_cli.rulesets.origins import Origin, meaning_of, origin, origin_in_words, setting, source_of
from thorganby_cli.rulesets.values import edition, flattened

_RANKS = {"section": 1, "key": 2, "code": 2}
"""When a name fits several subjects, only those of the lowest rank answer. Other kinds have the rank 0."""
_LONGEST_NAME = 80  # difflib is quadratic in the length of a word
_LEAST_LIKENESS = 0.7
_MOST_LISTED = 12
_HANG = "   "


class Credit(Struct):
    """Who wrote the values of `keys`; or, if there are none, the rule itself."""

    origin: Origin
    words: str
    sources: list[str]
    keys: list[str]


class Answer(Struct, kw_only=True):
    game: str
    kind: str
    id: str
    title: str
    lines: list[str]
    whose: list[Credit]


class _InForce(Struct):
    game: AnyGame
    edition: str
    rules: Any
    state: AnyState | None


def _in_force(source: Position | RuleSet) -> _InForce:
    if isinstance(source, RuleSet):
        return _InForce(source.game, source.edition, source.rules, None)
    state = public_position(source).state
    return _InForce(source.game, source.edition, state.rules, state)


def look_up(name: str, source: Position | RuleSet) -> list[Answer]:
    """The rule of everything that the name can mean, or of the piece at that place. Nothing secret is told.

    A name that is spelt out outranks one that is only begun.
    """
    now = _in_force(source)
    subjects, typed = _subjects(now), _folded(name)
    pieces = _pieces_at(now, name.strip())
    found = (
        [each for each in subjects if typed in _spellings(each)]
        or [each for each in subjects if (each.kind, each.id) in pieces]
        or [each for each in subjects if any(_begins(typed, spelling) for spelling in _spellings(each))]
    )
    rank = min((_RANKS.get(each.kind, 0) for each in found), default=0)
    return [_answer(now, each) for each in found if _RANKS.get(each.kind, 0) == rank]


def _pieces_at(now: _InForce, name: str) -> list[tuple[str, str]]:
    with suppress(Refusal):  # a place that cannot exist is only an unknown name
        return now.game.reference().pieces_at(now.state, name) if now.state else []
    return []


def known_names(source: Position | RuleSet) -> dict[str, str]:
    """Each name that can be looked up, with its kind."""
    names: dict[str, str] = {}
    for subject in _subjects(_in_force(source)):
        names.setdefault(subject.id if subject.kind == "key" else fold(subject.id), subject.kind)
    return names


def unknown_name(name: str, sources: list[Position | RuleSet]) -> CannotRun:
    """The error for a name that has no answer, with the nearest names that have one."""
    by_word: dict[str, str] = {}
    for source in sources:
        for known in filterfalse(str.isdecimal, known_names(source)):
            by_word[known] = known
            for word in known.split("-"):
                by_word.setdefault(word, known)
    words = get_close_matches(fold(name)[:_LONGEST_NAME], by_word, cutoff=_LEAST_LIKENESS)
    near = dict.fromkeys(by_word[word] for word in words)
    help = (
        f"did you mean {listed(map(quoted, near), 'or')}?"
        if near
        else "try a building, a good, a move, an item of the score or a section of the rulebook"
    )
    return CannotRun(f"the rules have nothing called {quoted(name)}; {help}")


def reminder(position: Position, entry: str) -> str:
    """One line on what an unfinished entry names, or "". It tells only what is on the table."""
    state, words = position.state, entry.partition("#")[0].partition(" : ")[0].lower().split()
    if not words or position.over or words[0][0] in ".?":
        return ""
    player: str | None
    if len(players := meanings(words[0].removesuffix(":"), state.names)) == 1:
        player, words = players[0][1], words[1:]
    else:
        awaited = position.turn().players
        player = awaited[0] if len(awaited) == 1 else None
    action = _action_named(state, words[0]) if words else None
    of_action = f"{action.title}: {action.declared.text}" if action else ""
    if action and state.rules.custom_names.matches(words[0]):
        return of_action
    with suppress(Refusal):  # if the entry is wrong so far, Enter will say why
        return position.game.reference().reminder(state, player, words) or of_action
    return ""


def _action_named(state: AnyState, word: str) -> Rule | None:
    """The one custom rule that a player can enter by this word. A single letter is more likely a verb."""
    named = {id_ for _, id_ in meanings(word, state.rules.custom_names)} if len(word) > 1 else set()
    found = [rule for moment in (ACTION, None) for rule in rules_at(state, moment) if rule.id in named]
    return found[0] if len(found) == 1 else None


def _folded(name: str) -> str:
    return re.sub(r"[-./&,]+", "-", fold(name)).strip("-?\"'")


def _spellings(subject: Subject) -> list[str]:
    return [_folded(name) for name in (subject.id, subject.name, *subject.aliases) if name]


def _begins(typed: str, spelling: str) -> bool:
    """Whether each typed word begins a word of the spelling, in order."""
    words = iter(spelling.split("-"))
    return bool(typed) and all(any(word.startswith(part) for word in words) for part in typed.split("-"))


def _subjects(now: _InForce) -> list[Subject]:
    """The game's own subjects; then those of every game, unless it has its own by that name."""
    own = list(now.game.reference().subjects(now.rules, now.state))
    taken = {spelling for subject in own for spelling in _spellings(subject)}
    plain = [each for each in _plain_subjects(now) if _folded(each.id) not in taken]
    return [*own, *plain, *_custom_rules(now), *_keys(now), *_codes(now)]


def _plain_subjects(now: _InForce) -> Iterator[Subject]:
    """What the referee itself knows of the game's moves, goods and score."""
    for kind in now.game.moves:
        about = " ".join((kind.line_type.__doc__ or "").split())
        yield Subject("move", type_of(kind.line_type), lines=(about,))
    values = flattened(now.rules)
    for good in now.game.goods(now.rules):
        keys = tuple(key for key, value in values.items() if _names_good(key, value, good))
        yield Subject("good", good, lines=("A good that players can hold.",), settings=keys)
    for item in now.game.score_items_under(now.rules):
        yield Subject("score item", item, lines=("An item of the score.",))


def _names_good(key: Key, value: Any, good: str) -> bool:
    return good in key or (isinstance(value, dict | list) and good in value)


def _custom_rules(now: _InForce) -> Iterator[Subject]:
    for id_, rule in now.rules.custom.items():
        lines = (rule.text, f"As declared: {fields_in_words(rule)}")
        yield Subject(CUSTOM_RULE, id_, rule.name, lines=lines, keys=((CUSTOM, id_, "text"),))


def _keys(now: _InForce) -> Iterator[Subject]:
    for key in flattened(now.rules):
        yield Subject("key", ".".join(key), settings=(key,))


def _key_in_words(now: _InForce, key: Key) -> str:
    meaning = meaning_of(now.game, key)
    return setting(now.rules, key) + (meaning and f": {meaning}")


def _codes(now: _InForce) -> Iterator[Subject]:
    for name, code in {**CODES, **now.game.own_codes()}.items():
        lines = (
            f"Refuses {code.refuses}.",
            f"Source: {code.source}.",
            code.ruling and f"Our ruling: {code.ruling}.",
            f"If it is waived, {code.waived}." if code.waived else "It cannot be waived.",
        )
        yield Subject("code", name, lines=lines, settings=code.keys)


def _answer(now: _InForce, subject: Subject) -> Answer:
    lines = [*_passages(now, subject.passages), *subject.lines]
    lines += [_key_in_words(now, as_key(key)) for key in subject.settings]
    if subject.kind == "section" and (rulings := now.game.rulings().get(subject.source)):
        lines.append(f"Our rulings: {'; '.join(rulings)}.")
    if subject.kind == "score item" and now.state:
        points = (f"{each.name} {score_of(now.state, each)[subject.id]}" for each in now.state.players)
        lines.append(f"Now: {', '.join(points)}.")
    lines += [f"Custom rule {rule.title}: {rule.declared.text}" for rule in _rules_about(now, subject)]
    number = f"{subject.id}. " if subject.id.isdecimal() and subject.kind == "section" else ""
    return Answer(
        game=now.game.id,
        kind=subject.kind,
        id=subject.id,
        title=number + (subject.name or subject.id),
        lines=[line for line in lines if line],
        whose=_credits(now, subject),
    )


def _passages(now: _InForce, names: tuple[str, ...]) -> list[str]:
    if not names:
        return []
    from thorganby_cli.render.passages import passages_in_words  # it imports jinja2, which is slow

    context = now.game.reference().passage_context(now.rules)
    return passages_in_words(now.game.folder, now.rules, context, names)


def _rules_about(now: _InForce, subject: Subject) -> list[Rule]:
    """The custom rules that name the subject, move that good, or apply at one of its moments."""
    if not now.rules.custom:
        return []
    naming = rules_naming(now.game, now.rules, subject.kind, subject.id)
    return [
        rule
        for rule in custom_rules(now.game, now.rules)
        if rule in naming
        or rule.when in subject.moments
        or (subject.kind == "good" and subject.id in (*rule.pay, *rule.gain))
    ]


def _credits(now: _InForce, subject: Subject) -> list[Credit]:
    game, rules = now.game, now.rules
    found: dict[str, Credit] = {}

    def credit(whose: Origin, author: str | None = None) -> Credit:
        words = f"{author}'s" if author else origin_in_words(game, whose)
        return found.setdefault(words, Credit(whose, words, [], []))

    if subject.source:
        credit("rulebook").sources.append(subject.source)
    for key in _keys_of(now, subject):
        whose = origin(game, now.edition, rules, key)
        each = credit(whose, author_of(rules, key))
        each.keys.append(".".join(key))
        if whose == "rulebook" and source_of(game, key) not in each.sources:
            each.sources.append(source_of(game, key))
    return list(found.values())


def _keys_of(now: _InForce, subject: Subject) -> Iterator[Key]:
    """The keys on which the subject rests.

    A table stands for each key in it that the edition or these rules give, apart from a display name.
    """
    before = flattened(edition(now.game, now.edition), defaults=False)
    in_use = {**before, **flattened(now.rules, defaults=False)}
    every = flattened(now.rules)
    for key in map(as_key, (*subject.keys, *subject.settings)):
        if key in every:
            yield key
        else:
            yield from (each for each in in_use if each[: len(key)] == key and each[-1] != "name")


def answers_text(answers: list[Answer], width: int, most: int | None = None) -> list[str]:
    """Every answer in full; or only their names, if there are several and they need over `most` lines."""
    lines = [line for answer in answers for line in _answer_text(answer, width)]
    if most is None or len(lines) <= most or len(answers) == 1:
        return lines
    names = listed((f"{each.title} ({each.kind})" for each in answers), "or", _MOST_LISTED)
    return paragraphs([f"That could be {names}. Type more of the name."], width, hang=_HANG)


def _answer_text(answer: Answer, width: int) -> list[str]:
    texts = [Heading(f"{answer.title} ({answer.kind})"), *answer.lines]
    if answer.whose:
        credits = (credit_in_words(answer, each) for each in answer.whose)
        texts.append(Faint(f"Whose: {'; '.join(credits)}"))
    return paragraphs(texts, width, hang=_HANG)


def credit_in_words(answer: Answer, credit: Credit) -> str:
    sources = f" ({', '.join(credit.sources)})" if credit.sources else ""
    keys = [key.rpartition(f".{answer.id}.")[2] for key in credit.keys]
    named = f": {listed(keys, most=4)}" if keys and len(answer.whose) > 1 else ""
    return credit.words + sources + named
