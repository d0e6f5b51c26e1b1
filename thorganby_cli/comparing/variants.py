"""Other rules to try on a record, and how they are merged with the record's own."""

from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thorganby_cli.engine.diagnostics import Diagnosis, Key, Refusal, Remedy
from thorganby_cli.engine.lines import Header
from thorganby_cli.engine.names import fold
from thorganby_cli.engine.words import listed
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.referee.checkpoints import Mismatch
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.rules_files.loading import RulesFile
from thorganby_cli.rulesets.assignments import Assignment, assigned, games_with_keys
from thorganby_cli.rulesets.declarations import value_at
from thorganby_cli.rulesets.values import (
    Changes,
    as_changes,
    changed_rules,
    changes_between,
    edition,
    merged,
    merged_unchecked,
)


class Variant(Struct, kw_only=True):
    """What to try, in a form that can go to another process. Without an edition, a record keeps its own."""

    games: list[str]
    file: str | None = None
    edition: str | None = None
    layers: list[Changes] = []
    """What each file of a chain names, the oldest first."""
    assignments: list[Assignment] = []

    @property
    def scope(self) -> str:
        """Which games the variant is for, as a clause."""
        return f"{self.file or '--set'} is for {listed(game_named(id_).title for id_ in self.games)}"


def variant_of(file: RulesFile | None, assignments: list[Assignment]) -> Variant:
    if file is None:
        return Variant(games=games_with_keys(map(game_named, GAMES), assignments), assignments=assignments)
    return Variant(
        games=games_with_keys([file.game], assignments),
        file=file.file,
        edition=file.edition if file.names_edition else None,
        layers=[layer.named for layer in file.layers],
        assignments=assignments,
    )


class OtherGame(ValueError):
    """A record of a game that the variant is not for."""

    def __init__(self, message: str, game: str) -> None:
        super().__init__(message, game)
        self.message, self.game = message, game

    def __str__(self) -> str:
        return self.message


def replay_under(
    variant: Variant, data: bytes, file: str, *, until: int | None = None, keep_going: bool = False
) -> Replay:
    """Judge the record under the variant, checkpoints included. Raises `OtherGame`."""
    replayed = partial(Replay, data, file, until=until, keep_going=keep_going)
    new = replayed(revise_header=partial(_revised_header, variant))
    if new.game and new.game.id not in variant.games:
        raise OtherGame(f"{variant.scope}, and the record {file} is of {new.game.title}", new.game.id)
    if new.referee and not new.ok:
        passed = _lines_passed(replayed())
        new.diagnostics = [
            _blamed_on_rules(each) if each.severity == "error" and each.line in passed else each
            for each in new.diagnostics
        ]
    return new


def _revised_header(variant: Variant, game: AnyGame, header: Header) -> Header:
    return header_under(variant, Referee(game, header))[0] if game.id in variant.games else header


def _lines_passed(replay: Replay) -> set[int]:
    played = replay.referee.played if replay.referee else []
    return {each.number for each in played} - {error.line for error in replay.errors}


def _blamed_on_rules(error: Diagnosis) -> Diagnosis:
    """Replace the advice to mend or waive the line, since it passed under the rules that were played."""
    if isinstance(error.refusal, Mismatch):
        return error.with_remedies(
            "these rules change the result; to accept that, put the changes in the record with "
            "`thorganby fix --set`, and run `thorganby pin --update`"
        )
    return error.with_remedies("the move was legal as played; under these rules the game would go otherwise")


def header_under(variant: Variant, referee: Referee) -> tuple[Header, list[str]]:
    """Return the header with the variant's rules, and the keys of its own changes that the file overrules.

    Raises a `Refusal` if the variant does not suit the record's rules.
    """
    game, name = referee.game, variant.edition or referee.edition
    base = edition(game, name)
    from_file, named = base, []
    try:
        for layer in variant.layers:
            from_file, keys = merged_unchecked(game, from_file, layer)
            named += keys
        rules = merged(game, from_file, _own_changes(game, referee, from_file, named))[0]
        changes = changes_between(base, assigned(game, rules, variant.assignments)[0])
    except Refusal as refusal:
        refusal.remedies = _remedies(variant, referee, refusal)
        raise
    own = referee.first_rules
    changed = changed_rules(edition(game, referee.edition), own)
    overruled = [key for key in changed if value_at(own, key) != value_at(rules, key)]
    return replace(referee.header, edition=name, rules=changes), [".".join(key) for key in overruled]


def _remedies(variant: Variant, referee: Referee, refusal: Refusal) -> list[Remedy]:
    if variant.assignments or variant.file is None:
        advice = "the record's rules do not suit the changes: `thorganby rules show` lists its keys"
        return [*refusal.remedies, advice]
    if variant.edition in (None, referee.edition):
        return ["the record's own changes do not suit the rules file: set that key in the file"]
    return [
        f"the record builds on edition {referee.edition}, and the rules file on {variant.edition}: "
        "take `edition` out of the file to leave each record its own"
    ]


def _own_changes(game: AnyGame, referee: Referee, from_file: Any, named: list[Key]) -> Changes:
    """The header's changes to keys that the file does not name."""
    own, keys = merged_unchecked(game, edition(game, referee.edition), referee.header.rules or {})
    overruled = {tuple(map(fold, key)) for key in named}
    within = {key[:length] for key in overruled for length in range(1, len(key))}

    def stays(key: Key) -> bool:
        folded = tuple(map(fold, key))
        if folded in within or any(folded[: length + 1] in overruled for length in range(len(key))):
            return False
        return value_at(own, key) is not None or value_at(from_file, key) is not None

    return as_changes(own, filter(stays, keys))
