"""The journal as text, and as rows of a table."""

from collections.abc import Iterator
from itertools import groupby

from thorganby_cli.engine.words import duration, listed, plural
from thorganby_cli.games import game_named
from thorganby_cli.journal import words
from thorganby_cli.journal.games import JournalGame
from thorganby_cli.journal.summary import Journal, Version
from thorganby_cli.render.csv_lines import Cell
from thorganby_cli.render.text import (
    Bad,
    Caution,
    Faint,
    Heading,
    clipped,
    display_width,
    padded,
    stacked,
    styled,
    text_table,
    wrapped,
)

_INDENT = "  "
_MOST_CHANGES = 12
_MOST_RESULTS = 12
_BAD = ("invalid", "unreadable")
COLUMNS = (
    *("file", "date", "title", "game", "rules", "version", "status", "rounds", "minutes", "marks"),
    *("player", "seat", "total", "rank", "winner", "rating"),
)


def journal_text(journal: Journal, width: int) -> list[str]:
    title = ": ".join(filter(None, [words.games_played(journal), words.overview(journal)]))
    opening = styled(Heading, wrapped(title, width))
    if words.all_generated(journal):
        opening.append(Caution("Generated games, not real playtests."))
    blocks = [opening, _games(journal, width)]
    if journal.versions:
        blocks += _changes(journal, width), _people(journal, width)
        games = words.games_by_file(journal)
        blocks += [
            _side_by_side(each, [games[file] for file in each.games], width) for each in journal.versions
        ]
        blocks += _feedback(journal, width)
    return stacked(blocks)


def problems_text(journal: Journal, width: int) -> list[str]:
    bad = [game for game in journal.games if game.status in _BAD]
    return styled(Bad, [line for game in bad for line in wrapped(_problem(game), width, hang=_INDENT)])


def _problem(game: JournalGame) -> str:
    why = game.reasons[game.status]
    return why if game.status == "unreadable" else f"{game.file}: invalid, {why}"


def _table(rows: list[list[str]], width: int, right: set[int], indent: str = "") -> list[str]:
    """Lay out a table whose first row has the headings. A row's extra cells go below it, as remarks."""
    columns = len(rows[0])
    widths = [max(display_width(row[index]) for row in rows) for index in range(columns - 1)]
    lines = []
    for row in rows:
        cells = [padded(row[index], each, index in right) for index, each in enumerate(widths)]
        lines += text_table([[*cells, row[columns - 1]]], width, indent=indent)
        for remark in filter(None, row[columns:]):
            lines += styled(Faint, wrapped(remark, width, indent + _INDENT * 2))
    return [Faint(lines[0]), *lines[1:]]


def _games(journal: Journal, width: int) -> list[str]:
    rows, say_generated = [["Date", "Version", "Time", "Result"]], not words.all_generated(journal)
    for game in journal.games:
        day = clipped(words.day(game), width // 5)
        version = clipped(f"{game.version} {game.rules}" if game.version else "-", width // 4)
        time = "-" if game.minutes is None else duration(game.minutes)
        cautions = [text for key, text in words.cautions(game, say_generated).items() if key not in _BAD]
        rows.append([day, version, time, _result(game), "; ".join(cautions)])
    return _table(rows, width, {2})


def _result(game: JournalGame) -> str:
    if game.status in _BAD:
        players = listed(seat.name for seat in game.players)
        return "; ".join(filter(None, [_problem(game), players]))
    seats = words.ranked(game)
    scores = [f"{words.who(seat)} {seat.total}" for seat in seats]
    if game.status != "finished":
        return f"{words.ending(game)}: {', '.join(scores)}"
    winners = seats[: len(game.winners)]
    won = f"{listed(map(words.who, winners))} {words.won(game)} {seats[0].total}"
    return "; ".join(filter(None, [won, ", ".join(scores[len(winners) :])]))


def _changes(journal: Journal, width: int) -> list[str]:
    lines: list[str] = [Heading("What changed")]
    several = len({version.game for version in journal.versions}) > 1
    for each in journal.versions:
        custom = [change for change in each.changes if words.is_of_a_custom_rule(change)]
        changes = [words.change_in_words(change) for change in each.changes if change not in custom]
        if len(changes) > _MOST_CHANGES:
            changes[_MOST_CHANGES:] = [f"and {len(changes) - _MOST_CHANGES} more"]
        game = f"{game_named(each.game).title}, " if several else ""
        text = f"{game}{each.rules}: {words.origin(each) or '; '.join(changes)}"
        lines += wrapped(text, width, f"{_INDENT}{each.version} ")
        for change in custom:
            lines += wrapped(words.change_in_words(change), width, _INDENT * 3, _INDENT * 4)
    return lines


def _people(journal: Journal, width: int) -> list[str]:
    rows = [["", "Games", "Wins", "Scores (and seats)"]]
    for person in journal.people:
        results = [f"{each.total} ({each.seat})" for each in person.results[-_MOST_RESULTS:]]
        earlier = ["..."] if len(results) < person.games else []
        rows.append(
            [
                clipped(person.name, width // 4),
                str(person.games),
                words.wins(person),
                ", ".join(earlier + results),
            ]
        )
    note = styled(Faint, wrapped(words.PEOPLE_COUNT, width, _INDENT))
    return [Heading("People"), *_table(rows, width, {1, 2}, _INDENT), *note]


def _side_by_side(version: Version, games: list[JournalGame], width: int) -> list[str]:
    about = ", ".join(filter(None, [plural(len(games), "game"), words.rated(version)]))
    rows = [["Rounds", "Minutes", "Best", "Margin", "Record"]]
    for game in games:
        best = words.ranked(game)[0].total
        figures = (
            game.rounds,
            None if game.minutes is None else round(game.minutes),
            best,
            words.margin(game),
        )
        ratings = ", ".join(f"{seat.name} {seat.rating}" for seat in game.players if seat.rating)
        marks = [mark for mark in game.marks if mark != "generated"]
        details = [game.title, game.place, words.ending(game), *marks, ratings and f"ratings: {ratings}"]
        cells = ["-" if figure is None else str(figure) for figure in figures]
        rows.append([*cells, game.file, "; ".join(filter(None, details))])
    title = wrapped(f"Version {version.version}, {version.rules}: {about}", width)
    return [*styled(Heading, title), *_table(rows, width, {0, 1, 2, 3}, _INDENT)]


def _feedback(journal: Journal, width: int) -> list[list[str]]:
    blocks, games = [], words.games_by_file(journal)
    for tag, notes in words.by_tag(journal):
        lines = styled(Heading, wrapped(f"Feedback: {tag}", width))
        for (version, rules), some in groupby(notes, lambda note: (note.version, note.rules)):
            lines += styled(Faint, wrapped(f"{version} {rules}", width, _INDENT))
            for note in some:
                text = ": ".join(filter(None, [words.source(note, games[note.file]), note.text]))
                lines += wrapped(text, width, _INDENT * 2, _INDENT * 3)
        blocks.append(lines)
    return blocks if journal.feedback else [styled(Faint, wrapped(words.NO_FEEDBACK, width))]


def journal_rows(journal: Journal) -> Iterator[tuple[Cell, ...]]:
    """Yield the rows. A record that names no players still has one."""
    for game in journal.games:
        about = (
            *(game.file, game.date, game.title, game.game, game.rules, game.version, game.status),
            *(game.rounds, game.minutes, " ".join(game.marks)),
        )
        for seat in game.players:
            won = seat.name in game.winners
            yield (*about, seat.name, seat.seat, seat.total, seat.rank, won, seat.rating)
        if not game.players:
            yield (*about, *[None] * (len(COLUMNS) - len(about)))
