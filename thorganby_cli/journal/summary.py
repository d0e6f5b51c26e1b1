"""The journal of a few playtests: the games, the people, the versions of the rules, and what was said."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.names import fold
from thorganby_cli.games import game_named
from thorganby_cli.journal.games import Feedback, JournalGame, RecordSummary
from thorganby_cli.rulesets.identity import RulesIdentity
from thorganby_cli.rulesets.values import KeyDifference, differences, rules_for
from thorganby_cli.stats.copies import copies_among


class PersonalResult(Struct):
    file: str
    seat: int
    total: int | None
    rank: int | None


class Person(Struct):
    """A person's results, in the finished games that are not excluded, incomplete or duplicates."""

    name: str
    games: int = 0
    wins: float = 0
    results: list[PersonalResult] = []


class Version(Struct, kw_only=True):
    version: int
    game: str
    rules: str
    """The label of the rules, unique among the versions of this game."""
    identity: RulesIdentity
    games: list[str]
    """The files of the games played under this version."""
    follows: int | None
    """The number of the previous version of the same game."""
    changes: list[KeyDifference]
    rating: float | None
    """The mean of `ratings`."""
    ratings: list[int]


class Journal(Struct):
    games: list[JournalGame]
    people: list[Person]
    versions: list[Version]
    feedback: list[Feedback]


def journal_of(records: list[RecordSummary]) -> Journal:
    _mark_duplicates(records)
    records = sorted(records, key=lambda record: record.start)
    games, versions = [record.game for record in records], _versions(records)
    feedback = [
        replace(each, version=record.game.version, rules=record.game.rules)
        for record in records
        for each in record.feedback
    ]
    return Journal(games, _people(games), versions, feedback)


def _mark_duplicates(records: list[RecordSummary]) -> None:
    """Mark each copy of another record, and drop the remarks that the original also has."""
    by_file = {record.game.file: record for record in records}
    fingerprints = {file: each.fingerprint for file, each in by_file.items() if each.fingerprint}
    for file, copy in copies_among(fingerprints).items():
        record = by_file[file]
        record.game.marks.append("duplicate")
        record.game.reasons["duplicate"] = str(copy)
        said = [replace(each, file=file, line=0) for each in by_file[copy.of].feedback]
        record.feedback = [each for each in record.feedback if replace(each, line=0) not in said]


def _people(games: list[JournalGame]) -> list[Person]:
    people: dict[str, Person] = {}
    for game in games:
        for seat in game.players:
            for name in (*seat.took_over_from, seat.name):
                people.setdefault(fold(name), Person(name))
            if game.counts and game.status == "finished" and "incomplete" not in game.marks:
                person = people[fold(seat.name)]
                person.games += 1
                person.wins += 1 / len(game.winners) if seat.name in game.winners else 0
                person.results.append(PersonalResult(game.file, seat.seat, seat.total, seat.rank))
    return sorted(people.values(), key=lambda person: (-person.games, -person.wins))


def _versions(records: list[RecordSummary]) -> list[Version]:
    """List the versions of the rules in the order played, and set each game's `version` and `rules`.

    Rules that differ only in name are two versions, since the players may apply a new rule by hand.
    """
    by_rules: dict[tuple[str, str], list[tuple[RecordSummary, RulesIdentity]]] = defaultdict(list)
    for record in records:
        if record.rules:
            by_rules[record.rules.id, record.rules.name].append((record, record.rules))
    versions, labels = [], Counter[tuple[str, str]]()
    latest: dict[str, tuple[int, Any]] = {}
    for number, played in enumerate(by_rules.values(), 1):
        named, identity = played[0]
        game, edition, changes = named.source
        rules = rules_for(game_named(game), edition, changes)
        label = identity.label
        labels[game, label] += 1
        if labels[game, label] > 1:
            label += f" ({labels[game, label]})"
        follows, before = latest.get(game, (None, rules))
        latest[game] = number, rules
        for record, _ in played:
            record.game.version, record.game.rules = number, label
        ratings = [rating for record, _ in played if record.game.counts for rating in _ratings(record)]
        versions.append(
            Version(
                version=number,
                game=game,
                rules=label,
                identity=identity,
                games=[record.game.file for record, _ in played],
                follows=follows,
                changes=[each for each in differences(before, rules) if each.key.split(".")[-1] != "name"],
                rating=round(fmean(ratings), 2) if ratings else None,
                ratings=ratings,
            )
        )
    return versions


def _ratings(record: RecordSummary) -> list[int]:
    """Each player's latest rating, and every rating that names no player."""
    return list(
        {each.player or n: each.rating for n, each in enumerate(record.feedback) if each.rating}.values()
    )
