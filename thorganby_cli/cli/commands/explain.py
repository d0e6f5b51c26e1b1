"""`explain`: the rule of a building, good, move or section, or what an error code means."""

from typing import Annotated

from typer import Argument, Exit, Option

from thorganby_cli.cli import output
from thorganby_cli.cli.one_record import print_diagnostics
from thorganby_cli.cli.options import AsJson
from thorganby_cli.cli.rule_sources import built_in, faults_as_json, named_source
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.names import chosen, fold
from thorganby_cli.games import GAMES
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Heading, stacked
from thorganby_cli.rules_files.loading import RuleSet
from thorganby_cli.views.explain import explanation_text, explanations, index_text
from thorganby_cli.views.lookup import answers_text, look_up, unknown_name

_MOST_LINES = 40


def explain(
    name_words: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME]",
            help="A building, good, terrain, goal, move, item of the score, custom rule, key, section of the "
            "rulebook or error code. Without one, the error codes are listed.",
        ),
    ] = None,
    game: Annotated[str | None, Option(metavar="NAME", help=f"Only for {' or '.join(GAMES)}.")] = None,
    rules: Annotated[
        str | None, Option(metavar="FILE", help="Answer from this rules file or edition.")
    ] = None,
    record: Annotated[
        str | None, Option(metavar="FILE", help="Answer from the rules in force at the end of this record.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Look up a rule and whose it is, or explain an error code.

    Any prefix or word of a name will do. Without --rules or --record, each game's default edition answers.

    \b
    Examples:
      thorganby explain timber
      thorganby explain cannot-pay --game thorganby
    """
    name = " ".join(name_words or ())
    if sum(each is not None for each in (game, rules, record)) > 1:
        raise CannotRun("give only one of --game, --rules and --record")
    with faults_as_json(as_json):
        sources = _sources(game, rules, record)
    codes = explanations([source.game for source in sources])
    if name_words:
        codes = [each for each in codes if each.code == fold(name) and rules is None and record is None]
    if not codes:
        _show_answers(name, sources, as_json)
    elif as_json:
        output.show_json({"codes": codes})
    else:
        output.show((explanation_text if name_words else index_text)(codes, output.width()))


def _sources(game: str | None, rules: str | None, record: str | None) -> list[Position | RuleSet]:
    if rules is not None:
        source = named_source(rules)
        if source.errors:
            raise CannotRun(f"{rules} has an error: run `thorganby check` on it")
        return [source.rule_set]
    if record is not None:
        replay = Replay(read_file(record), record)
        if not (replay.referee and replay.ok):
            raise Exit(print_diagnostics(replay))
        return [replay.referee.position]
    return [built_in(id_, None).rule_set for id_ in (GAMES if game is None else [chosen(GAMES, game)])]


def _show_answers(name: str, sources: list[Position | RuleSet], as_json: bool) -> None:
    found = [(source, answers) for source in sources if (answers := look_up(name, source))]
    if not found:
        raise unknown_name(name, sources)
    if as_json:
        output.show_json({"answers": [answer for _, answers in found for answer in answers]})
        return
    output.show(
        stacked(
            [
                Heading(f"{source.game.title}, edition {source.edition}"),
                *answers_text(answers, output.width(), _MOST_LINES),
            ]
            for source, answers in found
        )
    )
