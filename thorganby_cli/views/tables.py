"""A record as rows of a table: its moves, its changes of goods, or its scores after each round."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from typing import Any, ClassVar

from thorganby_cli.engine.lines import is_generated, is_move
from thorganby_cli.engine.ruleset import CUSTOM
from thorganby_cli.engine.state import AnyState
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.reader import as_json
from thorganby_cli.referee.completeness import exclusion
from thorganby_cli.referee.judge import Played
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.csv_lines import Cell
from thorganby_cli.rulesets.identity import identify
from thorganby_cli.views.ledger import ledger_entry

Row = dict[str, Any]

_OF_THE_RECORD = ("game", "status", "irregular", "partial", "generated", "excluded")
_OF_THE_RULES = ("rules_id", "rules_name")
_REMARKS = ("time", "note")


class RecordRows(ABC):
    """The rows of one record. Give `watch` to a `Replay`, then ask for the rows."""

    fields: ClassVar[tuple[str, ...]]
    """The fields of this kind of row, which go between those that every kind has."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._round = 0
        """The round of the line being watched."""

    def watch(self, referee: Referee, played: Played) -> None:
        self._round = played.round
        self._add(referee, played)

    @abstractmethod
    def _add(self, referee: Referee, played: Played) -> None: ...

    def _finish(self, referee: Referee) -> list[Row]:
        return self._rows

    def _who(self, state: AnyState, player: str | None) -> Row:
        seat = None if player is None else state.all_seats.get(player)
        return {"round": self._round, "player": player, "seat": None if seat is None else seat + 1}

    def rows(self, replay: Replay, referee: Referee) -> Iterator[Row]:
        file = replay.file.encode(errors="backslashreplace").decode()  # strict JSON has no lone surrogates
        generated = is_generated(referee.header)
        values = referee.game.id, replay.status, replay.irregular, replay.partial, generated
        about = dict(zip(_OF_THE_RECORD, (*values, bool(exclusion(referee))), strict=True))
        rules = identify(referee.game, referee.edition, referee.first_rules)
        about |= zip(_OF_THE_RULES, (rules.id, rules.label), strict=True)
        return ({"file": file, **row, **about} for row in self._finish(referee))

    @classmethod
    def keys(cls) -> list[str]:
        """The keys of each row."""
        return ["file", "round", "player", "seat", *cls.fields, *_OF_THE_RECORD, *_OF_THE_RULES]

    @classmethod
    def columns(cls) -> list[str]:
        """The columns of the CSV, which do not depend on the records."""
        return cls.keys()

    @classmethod
    def cells(cls, row: Row, columns: list[str]) -> list[Cell]:
        return [row.get(column) for column in columns]


class MoveRows(RecordRows):
    fields = ("line", "type", "fields", "allow", *_REMARKS)

    def _add(self, referee: Referee, played: Played) -> None:
        if is_move(played.line):
            entry = ledger_entry(referee)
            own = entry.fields
            own.pop("meta", None)
            remarks = {"allow": own.pop("allow", []), **{name: own.pop(name, None) for name in _REMARKS}}
            who = self._who(referee.state, entry.player)
            self._rows.append({**who, "line": played.number, "type": entry.type, "fields": own, **remarks})

    @classmethod
    def cells(cls, row: Row, columns: list[str]) -> list[Cell]:
        return super().cells(
            row | {"fields": as_json(row["fields"]), "allow": " ".join(row["allow"])}, columns
        )


class ChangeRows(RecordRows):
    fields = ("line", "type", "kind", "subject", "place", "good", "change", "balance")

    def _add(self, referee: Referee, played: Played) -> None:
        if not played.events:
            return
        entry = ledger_entry(referee)
        for event in entry.events:
            cause = played.number, entry.type, event.kind, event.subject or None
            for each in event.changes:
                values = (*cause, each.place or None, each.good, each.change, each.balance)
                own = dict(zip(self.fields, values, strict=True))
                self._rows.append(self._who(referee.state, each.player) | own)


class ScoreRows(RecordRows):
    """The scores after each round whose end was recorded, and after the last in which anything was played."""

    fields = ("total", "rank", "left", "last", "items")

    def __init__(self) -> None:
        super().__init__()
        self._last_played = 0

    def _add(self, referee: Referee, played: Played) -> None:
        if is_move(played.line):
            self._last_played = self._round
        if 0 < self._round < referee.state.round:
            self._count(referee, last=False)

    def _finish(self, referee: Referee) -> list[Row]:
        self._round = self._last_played
        self._count(referee, last=True)
        return self._rows

    def _count(self, referee: Referee, last: bool) -> None:
        while self._rows and self._rows[-1]["round"] >= self._round:  # a position may set the round back
            self._rows.pop()
        for each in referee.position.players():
            score = {"total": each.total, "rank": each.rank, "left": each.left, "last": last}
            self._rows.append({**self._who(referee.state, each.name), **score, "items": each.items})

    @classmethod
    def columns(cls) -> list[str]:
        items = [item for game in GAMES for item in _own_items(game)]
        first = [column for column in super().columns() if column not in ("items", *_OF_THE_RULES)]
        return [*first, *dict.fromkeys(map(_item_column, [*items, CUSTOM])), *_OF_THE_RULES]

    @classmethod
    def cells(cls, row: Row, columns: list[str]) -> list[Cell]:
        """The items of custom rules share one column, since the columns do not depend on the records."""
        own, points = _own_items(row["game"]), Counter[str]()
        for item, count in row["items"].items():
            points[_item_column(item if item in own else CUSTOM)] += count
        return super().cells({**row, **points}, columns)


def _own_items(game_id: str) -> tuple[str, ...]:
    game = game_named(game_id)
    return (*game.score_items, *game.optional_score_items)


def _item_column(item: str) -> str:
    return f"item_{item.replace('-', '_')}"


TABLES: dict[str, type[RecordRows]] = {"moves": MoveRows, "changes": ChangeRows, "scores": ScoreRows}
