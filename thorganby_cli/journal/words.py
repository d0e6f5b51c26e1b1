"""The journal's sentences, which its text and its page share."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from thorganby_cli.engine.names import fold
from thorganby_cli.engine.ruleset import CUSTOM
from thorganby_cli.engine.words import listed, plural, round_name, shortened
from thorganby_cli.games import game_named
from thorganby_cli.journal.games import Feedback, JournalGame, Seat
from thorganby_cli.journal.summary import Journal, Person, Version
from thorganby_cli.rules_files.export import toml_value
from thorganby_cli.rules_files.text import is_custom_rule
from thorganby_cli.rulesets.values import KeyDifference

PEOPLE_COUNT = "Of finished games, unless excluded, incomplete or duplicates. A shared win is split."
NO_FEEDBACK = "No record has a note yet. An entry for one is:  ann rating:4 tag:pace note: Too slow"
_MOST_PARTS = 6


def games_played(journal: Journal) -> str:
    """The titles of the games played, such as `Thorganby and Little Town`."""
    return listed(dict.fromkeys(game_named(version.game).title for version in journal.versions))


def overview(journal: Journal) -> str:
    in_doubt = any("date" in game.reasons for game in journal.games)
    days = [game.date for game in journal.games if game.date and not in_doubt]
    parts = [
        plural(len(journal.games), "game" if all(game.players for game in journal.games) else "record"),
        " to ".join(dict.fromkeys(days[:1] + days[-1:])),
        f"{plural(len(journal.versions), 'version')} of the rules" if journal.versions else "",
    ]
    return ", ".join(filter(None, parts))


def all_generated(journal: Journal) -> bool:
    return bool(journal.versions) and all("generated" in game.marks for game in journal.games if game.players)


def day(game: JournalGame) -> str:
    """A name for the game: its date, or else the name of its file."""
    return game.date or PurePath(game.file).stem


def ranked(game: JournalGame) -> list[Seat]:
    return sorted(game.players, key=lambda seat: seat.rank or 0)


def who(seat: Seat) -> str:
    return f"{seat.name} (after {listed(seat.took_over_from)})" if seat.took_over_from else seat.name


def won(game: JournalGame) -> str:
    """What to say after the winners' names, and before their score."""
    seats = ranked(game)
    verb = "shared the win" if len(game.winners) > 1 else "won"
    losers = seats[len(game.winners) :]
    is_tied = bool(losers) and losers[0].total == seats[0].total
    return f"{verb}{' on a tie-break' if is_tied else ''} with"


def ending(game: JournalGame) -> str:
    """The status of a game in words, such as `stopped in round 3`, or "" for a finished game."""
    if game.status in ("stopped", "unfinished"):
        return f"{game.status} in {round_name(game.rounds or 0)}"
    return "" if game.status == "finished" else game.status


def cautions(game: JournalGame, say_generated: bool) -> dict[str, str]:
    """A sentence for each of the game's marks and reasons, by its key."""
    return {
        key: f"{key}: {game.reasons[key]}" if key in game.reasons else key
        for key in (*game.reasons, *game.marks)
        if key != "generated" or say_generated
    }


def margin(game: JournalGame) -> int | None:
    totals = [seat.total or 0 for seat in ranked(game)]
    return totals[0] - totals[1] if game.status == "finished" and len(totals) > 1 else None


def change_in_words(change: KeyDifference) -> str:
    return f"{change.key} {how_it_changed(change)}"


def how_it_changed(change: KeyDifference) -> str:
    before, after = change.before, change.after
    if is_of_a_custom_rule(change):
        return _how_the_rule_changed(change)
    if after is None:
        return "removed"
    if before is None:
        return f"added: {_value(after)}"
    if isinstance(before, list) and all(isinstance(item, dict) for item in before + after):
        parts = [*_parts_changed(dict(enumerate(before, 1)), dict(enumerate(after, 1)))]
        return listed(parts, most=_MOST_PARTS)
    return f"{_value(before)} -> {_value(after)}"


def is_of_a_custom_rule(change: KeyDifference) -> bool:
    return change.key.startswith(f"{CUSTOM}.")


def _how_the_rule_changed(change: KeyDifference) -> str:
    """Nothing is shortened, since two texts or formulas often differ only near the end."""
    before, after = (_value(value, whole=True) for value in (change.before, change.after))
    if is_custom_rule(change.key):
        before, after = (rule and toml_value(rule["text"]) for rule in (change.before, change.after))
    if change.before is None:
        return f"added: {after}"
    return f"removed: {before}" if change.after is None else f"{before} -> {after}"


def _parts_changed(before: dict[Any, Any], after: dict[Any, Any], path: str = "") -> Iterator[str]:
    """Yield each changed value of a list of tables, such as the eras, which is too long to show whole."""
    for key in before | after:
        old, new = before.get(key), after.get(key)
        is_new_table = old is None and new and not path  # listed key by key, to fit on a line
        if isinstance(new, dict) and (isinstance(old, dict) or is_new_table):
            yield from _parts_changed(old or {}, new, f"{path}{key}.")
        elif old != new:
            yield change_in_words(KeyDifference(f"{path}{key}", old, new))


def _value(value: object, whole: bool = False) -> str:
    if isinstance(value, dict) and all(type(count) is int for count in value.values()):
        return ", ".join(f"{count} {name}" for name, count in value.items()) or "nothing"
    return toml_value(value) if whole else shortened(toml_value(value))


def origin(version: Version) -> str:
    """Describe a version that has no changes to list, or return "" if it has some."""
    if version.follows:
        return "" if version.changes else "no value changes, only the name"
    rules, parts = version.identity, ["the first played"]
    if rules.other_changes:
        parts.append(f"it changes {listed(rules.other_changes, most=6)} of edition {rules.edition}")
    if ids := rules.custom_rules:
        parts.append(f"it has the custom {'rules' if ids[1:] else 'rule'} {listed(ids)}")
    return "; ".join(parts)


def rated(version: Version) -> str:
    if version.rating is None:
        return ""
    return f"rated {version.rating:.1f} of 5 ({plural(len(version.ratings), 'rating')})"


def wins(person: Person) -> str:
    return f"{round(person.wins, 2):g}"


def games_by_file(journal: Journal) -> dict[str, JournalGame]:
    return {game.file: game for game in journal.games}


def by_tag(journal: Journal) -> list[tuple[str, list[Feedback]]]:
    """The remarks under each tag, by version. The tag most used comes first, and no tag last."""
    tags: dict[str, str] = {}
    notes: dict[str, list[Feedback]] = defaultdict(list)
    for note in sorted(journal.feedback, key=lambda note: note.version or 0):
        spelled = {fold(tag): tag for tag in note.tags if fold(tag)}
        # A player's rating with no text is shown beside its game, not here.
        says_something = note.text or (note.rating and not note.player)
        for key in spelled or ([""] if says_something else []):
            tags.setdefault(key, spelled.get(key, "no tag"))
            notes[key].append(note)
    return [(tags[key], notes[key]) for key in sorted(notes, key=lambda key: (not key, -len(notes[key])))]


def source(note: Feedback, game: JournalGame) -> str:
    """Who made the remark, and when."""
    at = "at the end" if note.after_the_end else f"in {round_name(note.round)}"
    rating = f"rated {note.rating}" if note.rating else ""
    excluded = "excluded game" if "excluded" in game.marks else ""
    return ", ".join(filter(None, [note.player, day(game), at, rating, excluded]))
