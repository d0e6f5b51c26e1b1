"""The journal of a few playtests: the games, the people, the versions of the rules, and what was said."""

from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import fmean
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.analysis.journal.games import Feedback, JournalGame, Reading
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import plural
from thorganby_cli.games import game_named
from thorganby_cli.rulesets.differences import KeyDifference, differences
from thorganby_cli.rulesets.identity import RulesIdentity
from thorganby_cli.rulesets.merging import rules_for


class Result(Struct):
    file: str
    seat: int
    total: int | None
    rank: int | None


class Person(Struct):
    """All of it counts only finished games that are not excluded or duplicates."""

    name: str
    games: int = 0
    wins: float = 0
    results: list[Result] = []


class Version(Struct, kw_only=True):
    version: int
    game: str
    rules: str
    """Its label, which no other version of this game has."""
    identity: RulesIdentity
    games: list[str]
    """Their files."""
    follows: int | None
    """The version before it, of the same game."""
    changes: list[KeyDifference]
    rating: float | None
    """The mean of `ratings`."""
    ratings: list[int]


class Journal(Struct):
    games: list[JournalGame]
    people: list[Person]
    versions: list[Version]
    feedback: list[Feedback]


def journal_of(readings: list[Reading], fingerprint_of: Callable[[str], bytes | None]) -> Journal:
    """`fingerprint_of` a file is slow, so it is asked only about games with the same result."""
    _mark_duplicates(readings, fingerprint_of)
    readings = sorted(readings, key=lambda reading: reading.start)
    games, versions = [reading.game for reading in readings], _versions(readings)
    feedback = [
        replace(each, version=reading.game.version, rules=reading.game.rules)
        for reading in readings
        for each in reading.feedback
    ]
    return Journal(games, _people(games), versions, feedback)


def _mark_duplicates(readings: list[Reading], fingerprint_of: Callable[[str], bytes | None]) -> None:
    """The record found first is the one that counts, as in the statistics."""
    alike, first_with = Counter(reading.result for reading in readings), dict[bytes, Reading]()
    for reading in readings:
        if reading.result and alike[reading.result] > 1 and (key := fingerprint_of(reading.game.file)):
            first, game = first_with.setdefault(key, reading), reading.game
            if first is not reading:
                game.marks.append("duplicate")
                game.reasons["duplicate"] = f"same moves as {first.game.file}"
                said = [replace(each, file=game.file) for each in first.feedback]
                reading.feedback = [each for each in reading.feedback if each not in said]


def _people(games: list[JournalGame]) -> list[Person]:
    people: dict[str, Person] = {}
    for game in games:
        for seat in game.players:
            for name in (*seat.took_over_from, seat.name):
                person = people.setdefault(fold(name), Person(name))
            if game.counts and game.status == "finished":
                person.games += 1
                person.wins += 1 / len(game.winners) if seat.name in game.winners else 0
                person.results.append(Result(game.file, seat.seat, seat.total, seat.rank))
    return sorted(people.values(), key=lambda person: (-person.games, -person.wins))


def _versions(readings: list[Reading]) -> list[Version]:
    """Also tell each game which version it is of."""
    by_rules: dict[str, list[tuple[Reading, RulesIdentity]]] = defaultdict(list)
    for reading in readings:
        if reading.rules:
            by_rules[reading.rules.id].append((reading, reading.rules))
    versions, labels = [], Counter[tuple[str, str]]()
    latest: dict[str, tuple[int, Any]] = {}
    for number, played in enumerate(by_rules.values(), 1):
        named, identity = next((each for each in played if each[1].name), played[0])
        game, edition, changes = named.source
        rules, label = rules_for(game_named(game), edition, changes), _label(identity)
        labels[game, label] += 1
        label += f" ({labels[game, label]})" if labels[game, label] > 1 else ""
        follows, before = latest.get(game, (None, rules))
        latest[game] = number, rules
        for reading, _ in played:
            reading.game.version, reading.game.rules = number, label
        ratings = [rating for reading, _ in played if reading.game.counts for rating in _ratings(reading)]
        versions.append(
            Version(
                version=number,
                game=game,
                rules=label,
                identity=identity,
                games=[reading.game.file for reading, _ in played],
                follows=follows,
                changes=[each for each in differences(before, rules) if each.key.split(".")[-1] != "name"],
                rating=round(fmean(ratings), 2) if ratings else None,
                ratings=ratings,
            )
        )
    return versions


def _label(rules: RulesIdentity) -> str:
    changes = f" with {plural(len(rules.changes), 'change')}" if rules.changes else ""
    return rules.name or f"edition {rules.edition}{changes}"


def _ratings(reading: Reading) -> list[int]:
    """Each player's latest, and every one that is nobody's."""
    return list(
        {each.player or n: each.rating for n, each in enumerate(reading.feedback) if each.rating}.values()
    )
