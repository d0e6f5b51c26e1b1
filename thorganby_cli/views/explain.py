"""What each error code means, in each game that has it."""

from itertools import groupby
from typing import Any

from msgspec import Struct

from thorganby_cli.engine.codes import CODES
from thorganby_cli.engine.diagnostics import Code, as_key, for_json
from thorganby_cli.games import game_named
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.render.text import Heading, stacked, text_table, wrapped
from thorganby_cli.rulesets.declarations import value_at
from thorganby_cli.rulesets.origins import Origin, cite, meaning_of, origin
from thorganby_cli.rulesets.values import as_data, edition


class ExplainedKey(Struct):
    """A key of the rules, as it stands in the game's default edition."""

    key: str
    value: Any
    origin: Origin
    meaning: str


class Explanation(Struct, kw_only=True):
    """What a code means in one game, or in all games if `game` is None. A `ruling` is always ours."""

    code: str
    game: str | None
    refuses: str
    source: str
    ruling: str | None
    keys: list[ExplainedKey]
    mend: str
    waived: str | None


def explanations(games: list[AnyGame]) -> list[Explanation]:
    """The codes that every game has, then each game's own."""
    shared = [_explained(name, code, None) for name, code in CODES.items()]
    return shared + [
        _explained(name, code, game) for game in games for name, code in game.own_codes().items()
    ]


def _explained(name: str, code: Code, game: AnyGame | None) -> Explanation:
    return Explanation(
        code=name,
        game=game.id if game else None,
        refuses=code.refuses,
        source=code.source,
        ruling=code.ruling or None,
        keys=[_setting(game, key) for key in code.keys] if game else [],
        mend=for_json(code.mend),
        waived=code.waived or None,
    )


def _setting(game: AnyGame, dotted: str) -> ExplainedKey:
    key, name = as_key(dotted), game.default_edition
    rules = edition(game, name)
    value = as_data(value_at(rules, key))
    return ExplainedKey(dotted, value, origin(game, name, rules, key), meaning_of(game, key))


def explanation_text(found: list[Explanation], width: int) -> list[str]:
    return stacked(_one_text(each, width) for each in found)


def _one_text(found: Explanation, width: int) -> list[str]:
    rows = text_table(explanation_rows(found), width, indent="  ")
    return [Heading(f"{found.code}, in {scope(found.game)}"), *rows]


def explanation_rows(found: Explanation) -> list[tuple[str, str]]:
    rows = [("refuses:", found.refuses), ("source:", found.source)]
    if found.game:
        game = game_named(found.game)
        name = game.default_edition
        if found.ruling:
            rows.append(("ruling:", f"ours, not {game.author}: {found.ruling}"))
        for setting in found.keys:
            cited = cite(game, name, edition(game, name), as_key(setting.key))
            meaning = setting.meaning and f": {setting.meaning}"
            rows.append(("key:", f"in edition {name}, {cited.setting} ({cited.whose}){meaning}"))
    waive = (
        f'add "allow":["{found.code}"] to the line; {found.waived}'
        if found.waived
        else "it cannot be allowed"
    )
    return [*rows, ("mend:", found.mend), ("allow:", waive)]


def index_text(found: list[Explanation], width: int) -> list[str]:
    blocks = []
    for game, group in groupby(found, lambda each: each.game):
        rows = [(f"{each.code}*" if each.waived else each.code, each.refuses) for each in group]
        blocks.append([Heading(f"Refused in {scope(game)}"), *text_table(rows, width, indent="  ")])
    return stacked(
        [*blocks, wrapped("* can be allowed. `thorganby explain CODE` explains a code in full.", width)]
    )


def scope(game: str | None) -> str:
    return game_named(game).title if game else "every game"
