from thorganby_cli.custom.compiling import fields_at
from thorganby_cli.custom.vocabulary import ACROSS_PLAYERS, Term, Vocabulary
from thorganby_cli.engine.words import listed
from thorganby_cli.games.definition import AnyGame
from tools.reference.markdown import page, table

_OPENING = """\
The moments at which a [custom rule](../custom-rules.md) can apply, and the names in its formulas. Any rule
may have `name`, `text`, `if` and `for_most`. An id in square brackets may be left out."""
_ACROSS = """\
In either game, these work a formula out for every player who has not left. One cannot stand inside another.
`rank(houses) == 2` is true for whoever has the second most houses."""


def formulas_page(games: list[AnyGame]) -> str:
    blocks = []
    for game in games:
        vocabulary = game.custom_vocabulary
        moments = (
            [f"`{when}`", moment.meaning, ", ".join(f"`{name}`" for name in fields_at(moment))]
            for when, moment in vocabulary.moments.items()
        )
        names = (
            [_written(name, term), term.meaning, _where(vocabulary, name)]
            for name, term in {**vocabulary.terms, **vocabulary.occasion_terms}.items()
        )
        blocks += [
            f"## {game.title}",
            table(["`when`", "Applies", "May have"], moments),
            table(["Name", "Meaning", "Only at"], names),
            vocabulary.note,
        ]
    across = ([f"`{name}(FORMULA)`", term.meaning] for name, term in ACROSS_PLAYERS.items())
    blocks += ["## Comparing the players", _ACROSS, table(["Function", "Gives"], across)]
    return page("Moments and formulas", "the custom_rules.py files", _OPENING, *blocks)


def _written(name: str, term: Term) -> str:
    if not term.takes:
        return f"`{name}`"
    id_ = f"'{term.takes.split()[-1].upper()}'"
    return f"`{name}([{id_}])`" if term.is_optional else f"`{name}({id_})`"


def _where(vocabulary: Vocabulary, name: str) -> str:
    return listed(vocabulary.moments_with(name)) if name in vocabulary.occasion_terms else ""
