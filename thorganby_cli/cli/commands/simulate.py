"""`simulate`: bots try out a rule set."""

import os
import random
import re
import sys
from contextlib import nullcontext, redirect_stdout, suppress
from functools import partial
from importlib import import_module
from itertools import chain, product
from math import prod
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import Force, Jobs, Sets, assignments
from thorganby_cli.cli.output import ProgressBar
from thorganby_cli.cli.output_files import require_page_name, save_page
from thorganby_cli.cli.runner import SMALL_BATCH, interrupts_deferred, ordered_map, with_progress
from thorganby_cli.cli.statuses import INTERRUPTED, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games import GAMES
from thorganby_cli.games.definition import AnyGame
from thorganby_cli.record.source import oversize_line, read_file
from thorganby_cli.record.writer import make_folder
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Caution, styled, wrapped
from thorganby_cli.rules_files.loading import RuleSet, RulesFile, rule_set, warnings_on, with_assignments
from thorganby_cli.rulesets.assignments import Assignment, resolved, split
from thorganby_cli.rulesets.values import changed_rules
from thorganby_cli.simulation.bot_games import Matchup, OwnBotMaker, restrictions
from thorganby_cli.simulation.brief import SCREEN_LINES, brief_text
from thorganby_cli.simulation.contract import OwnBot, names_own_bot
from thorganby_cli.simulation.search import DEFAULT_EFFORT
from thorganby_cli.simulation.series import PlayedGame, SimulationTally, play_one
from thorganby_cli.simulation.text import simulation_text, values_in_words
from thorganby_cli.views.diagnostics import diagnostics_in_files

if TYPE_CHECKING:
    from thorganby_cli.api_bots import Bot

_DEFAULT_PLAYERS = 2
_MOST_SERIES = 100


def simulate(
    game: Annotated[str | None, Option(metavar="G", help=f"{listed(GAMES, 'or')}.")] = None,
    edition: Annotated[str | None, Option(metavar="E", help="An edition of that game.")] = None,
    rules: Annotated[
        list[str] | None, Option(metavar="FILE", help="A rules file; with two, they are compared.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="FILE", help="A rules file to compare with its edition, or with --rules.")
    ] = None,
    sets: Sets = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=V1,V2", help="Try each value. Repeat it to try every combination."),
    ] = None,
    players: Annotated[
        int | None, Option(min=1, metavar="N", help="How many play: 2, or as many as --bots names.")
    ] = None,
    bots: Annotated[
        str,
        Option(
            metavar="B,B...",
            help="A built-in bot or module:function, for all or for each player. They change seats.",
        ),
    ] = "sensible",
    without: Annotated[
        str | None,
        Option(metavar="X", help="Forbid one player to choose X: common, a building or a custom action."),
    ] = None,
    effort: Annotated[
        int, Option(min=1, max=LARGEST_NUMBER, metavar="N", help="The play-outs for each decision of search.")
    ] = DEFAULT_EFFORT,
    games: Annotated[int, Option(min=1, max=LARGEST_NUMBER, metavar="N", help="For each rule set.")] = 200,
    seed: Annotated[
        int, Option(min=0, max=LARGEST_NUMBER - 1, metavar="S", help="The same seed gives the same games.")
    ] = 1,
    out: Annotated[str | None, Option(metavar="DIR", help="Save each game here as a record.")] = None,
    page: Annotated[
        str | None, Option("--output", "-o", metavar="FILE.html", help="Draw the figures of --vary.")
    ] = None,
    in_full: Annotated[bool, Option("--all", help="Print every table, and not only the answers.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, with every figure.")] = False,
    force: Force = False,
    jobs: Jobs = None,
) -> int:
    """Let bots play many games, to try out a rule set before people play it.

    It prints one screen of answers, or for several rule sets what differs; --all prints the figures of
    `stats`. With --without, it says what X is worth: how many wins and points it costs to do without it.
    Bots are not people, and their records are marked as generated. Ctrl-C reports the games played so far.

    \b
    Example:
      thorganby simulate --game thorganby --players 3 --games 500
      thorganby simulate --game thorganby --without common
      thorganby simulate --against mine.toml --players 4
      thorganby simulate --game thorganby --vary house.cost.logs=4,6,8
      thorganby simulate --game little-town --bots sensible,random --out bots/
    """
    if page is not None:
        _require_page(page, bool(vary), force)
    all_series = _series_rules(
        game, edition, rules or [], against, assignments(sets), assignments(vary, "--vary")
    )
    rule_sets = [series.rule_set for series in all_series]
    if seed + len(all_series) - 1 > LARGEST_NUMBER:
        raise CannotRun(f"each rule set takes the next seed, up to {LARGEST_NUMBER:,}: give a lower --seed")
    seats = _seats(bots, players, rule_sets)
    # Each series has a seed of its own, as the intervals of a difference assume.
    matchups = [
        Matchup(
            game=each.game.id,
            edition=each.edition,
            changes=each.changes,
            bots=seats,
            effort=effort,
            without=None if without is None else (0, _restriction(without, each, seats)),
            seed=seed + index,
            bot_makers=_makers_for(seats),
        )
        for index, each in enumerate(rule_sets)
    ]
    if out == "":
        raise CannotRun("--out is empty: name a folder")
    results, total = SimulationTally(matchups, games), games * len(matchups)
    playing = ordered_map(partial(play_one, matchups, out is not None), range(total), jobs, SMALL_BATCH)
    with suppress(KeyboardInterrupt), with_progress(playing, ProgressBar("games", total)) as all_played:
        for played in all_played:
            with interrupts_deferred():
                if out:
                    _save_game(Path(out), matchups[played.series], played)
                results.add(played)
    simulation = results.simulation([series.values for series in all_series])
    saved = f"{plural(results.played, 'record')} saved in {out}"
    if page is not None:
        from thorganby_cli.report.stats_pages import variation_html

        save_page(Path(page), variation_html(simulation), force)
    with output.after_saving(saved) if out else nullcontext():
        if as_json:
            output.show_json(simulation)
        else:
            ending = ["", saved] if out else []
            if page:
                ending += "", f"Wrote {page}. Open it in a browser."
            if in_full:
                output.show([*simulation_text(simulation, output.width()), *ending])
            else:
                output.show([*brief_text(simulation, output.width(), SCREEN_LINES - len(ending)), *ending])
    return INTERRUPTED if simulation.interrupted else RECORD_ERROR if results.has_bot_failed else 0


def _require_page(page: str, is_varied: bool, force: bool) -> None:
    """Check the name given to -o now, so that a long run is not wasted."""
    if not is_varied:
        raise CannotRun("-o draws the figures of --vary: add --vary KEY=V1,V2; or, to save games, --out DIR")
    if page in ("", "-") or Path(page).is_dir() or not Path(page).parent.is_dir():
        raise CannotRun(f"cannot write {quoted(page)}: give -o a file in a folder that exists")
    require_page_name(Path(page), force)


def _seats(typed: str, players: int | None, rule_sets: list[RuleSet]) -> list[str]:
    bots = [_bot_named(rule_sets[0].game, name) for name in typed.split(",")]
    allowed = [each.game.player_counts(each.rules) for each in rule_sets]
    if len(bots) > 1 and players not in (None, len(bots)):
        raise CannotRun(
            f"--bots names {len(bots)} bots for {plural(players or 0, 'player')}: give one for each"
        )
    if players is None:
        usual = min(allowed[0], key=lambda count: abs(count - _DEFAULT_PLAYERS), default=_DEFAULT_PLAYERS)
        players = len(bots) if len(bots) > 1 else usual
    for counts in allowed:
        if players not in counts:
            raise CannotRun(f"these rules are for {listed(counts, 'or') or 'no'} players, not {players}")
    return bots if len(bots) > 1 else bots * players


def _restriction(typed: str, rules: RuleSet, bots: list[str]) -> str:
    if len(bots) < 2:
        raise CannotRun("--without compares one player with the others: give at least 2 --players")
    if own := next(filter(names_own_bot, bots), None):
        raise CannotRun(f"--without cannot restrict {own}: give --bots only built-in ones")
    return chosen(restrictions(rules.game, rules.rules), typed)


def _save_game(folder: Path, matchup: Matchup, played: PlayedGame) -> None:
    """Save a game. An identical existing file is accepted, so an interrupted run can be repeated."""
    path = folder / f"{matchup.game}-{len(matchup.bots)}p-seed{matchup.seed}-{played.number:05}.jsonl"
    if oversize_line(played.record):
        raise CannotRun(f"game {played.number} is too large to be a record: leave out --out")
    make_folder(str(folder))
    try:
        file = path.open("xb")
    except FileExistsError:
        if path.is_file() and read_file(str(path)) == played.record:
            return
        raise CannotRun(
            f"{path} is not this game, and is left as it is: give another --out or --seed"
        ) from None
    try:
        with file:
            file.write(played.record)
    except OSError as error:
        path.unlink()
        raise CannotRun(f"cannot write {path}: {error.strerror}") from None


def _bot_named(game: AnyGame, typed: str) -> str:
    if ":" not in typed and not typed.endswith(".py"):
        return chosen(Names(f"{game.title} bot", game.bots), typed)
    name = typed.strip().replace(".py:", ":")
    if not names_own_bot(name):
        raise CannotRun(
            f"{quoted(typed)} is not a bot: write module:function, for a module here or on PYTHONPATH"
        )
    _load_bot(name)
    return name


def _makers_for(bots: list[str]) -> dict[int, OwnBotMaker]:
    """A maker for each seat with a programmer's own bot. It holds only the name, so that it pickles."""
    return {seat: partial(_seat_bot, name) for seat, name in enumerate(bots) if names_own_bot(name)}


def _seat_bot(name: str, referee: Referee, seat: int) -> OwnBot:
    from thorganby_cli.api_bots import Seated

    random.seed(repr(referee.header.meta))  # so that a bot that uses `random` repeats its games
    # What a bot prints must not end up in the JSON.
    return _printing_to_stderr(Seated(_load_bot(name), referee, seat))


def _printing_to_stderr(own_bot: OwnBot) -> OwnBot:
    def ask(decision: Any) -> Any:
        with redirect_stdout(sys.stderr):
            return own_bot(decision)

    return ask


def _load_bot(name: str) -> "Bot":
    from thorganby_cli.api_bots import described

    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    module, _, function = name.partition(":")
    try:
        with redirect_stdout(sys.stderr):
            found: Bot = attrgetter(function)(import_module(module))
    except (Exception, SystemExit) as error:
        raise CannotRun(f"cannot load the bot {name}: {described(error)}") from None
    if not callable(found):
        raise CannotRun(f"cannot load the bot {name}: it is not a function")
    return found


class _SeriesRules(Struct):
    rule_set: RuleSet
    values: dict[str, Any] = {}
    """The values that --vary sets, by dotted key."""


def _series_rules(
    game: str | None,
    edition_name: str | None,
    files: list[str],
    against: str | None,
    sets: list[Assignment],
    varied: list[Assignment],
) -> list[_SeriesRules]:
    """Check every rule set, and warn of what cannot work in it, before any game is played."""
    found = _rule_sets(game, edition_name, files, against)
    if varied and len(found) > 1:
        raise CannotRun("--vary starts from one rule set: give at most one --rules, and no --against")
    if varied:
        all_series = [_varied(found[0], sets, values) for values in _combinations(varied)]
    else:
        all_series = [_SeriesRules(with_assignments(each, sets)) for each in found]
    if against and isinstance(found[0], RulesFile) and isinstance(found[1], RulesFile):
        _warn_unless_built_on(found[0], found[1])
    if sets or varied:
        _warn_of_advice(all_series)
    else:
        for file in (each for each in found if isinstance(each, RulesFile)):
            output.warn(
                diagnostics_in_files(file.file, file.data, file.others, warnings_on(file), output.width())
            )
    return all_series


def _rule_sets(game: str | None, edition: str | None, files: list[str], against: str | None) -> list[RuleSet]:
    paths = files if against is None else [*files, against]
    if len(paths) > 2:
        raise CannotRun(f"two rule sets can be compared, and {len(paths)} files are given")
    found = [rule_set(game, edition, path) for path in paths] or [rule_set(game, edition)]
    if against is not None and not files:
        base = found[0]
        try:
            found.insert(0, rule_set(base.game.id, base.edition))
        except CannotRun:
            raise CannotRun(
                f"{against} builds on {base.edition}, which cannot be played: add --rules FILE"
            ) from None
    if found[0].game is not found[-1].game:
        raise CannotRun(f"{paths[0]} is for {found[0].game.title}, and {paths[1]} for {found[1].game.title}")
    return found


def _combinations(varied: list[Assignment]) -> list[tuple[Assignment, ...]]:
    choices = [[replace(each, value=value) for value in split(each.value)] for each in varied]
    if not all(choices):
        raise CannotRun("--vary takes KEY=V1,V2, such as scoring.house=2,3")
    for each in chain(*choices):
        if re.fullmatch(r"\d+ ?(\.\.+|-|to) ?\d+", each.value):
            raise CannotRun(f"{each}: a range is not read; list its values, with commas between")
    if prod(map(len, choices)) > _MOST_SERIES:
        counts = " x ".join(str(len(values)) for values in choices[:10]) + (" x ..." if choices[10:] else "")
        raise CannotRun(
            f"--vary asks for {counts} rule sets, and the limit is {_MOST_SERIES}: give fewer values"
        )
    return list(product(*choices))


def _varied(base: RuleSet, sets: list[Assignment], varied: tuple[Assignment, ...]) -> _SeriesRules:
    series, before = _SeriesRules(with_assignments(base, [*sets, *varied])), msgspec.to_builtins(base.rules)
    for assignment in varied:
        key, value = resolved(base.game, before, assignment)
        if (dotted := ".".join(key)) in series.values:
            raise CannotRun(f"--vary names {dotted} twice: give all its values in one, with commas between")
        series.values[dotted] = value
    return series


def _warn_unless_built_on(first: RulesFile, second: RulesFile) -> None:
    """Warn if the rule sets also differ in keys that the second file does not name."""
    named = {
        key[:length] for layer in second.layers for key in layer.keys for length in range(1, len(key) + 1)
    }
    lost = [key for key in changed_rules(first.rules, second.rules) if key not in named]
    if lost:
        beside = os.path.relpath(first.file, os.path.dirname(second.file) or ".").replace(os.sep, "/")
        _warn(
            f"{second.file} does not build on {first.file}, so B also differs from A in "
            f"{plural(len(lost), 'key')} that it does not name: {listed(map('.'.join, lost), most=5)}. "
            f'To compare only its changes, put extends = "{beside}" in it.'
        )


def _warn_of_advice(all_series: list[_SeriesRules]) -> None:
    """Print each warning once. It quotes no line of a file, since --set or --vary may be the cause."""
    affected: dict[str, list[_SeriesRules]] = {}
    for series in all_series:
        for advice in series.rule_set.game.advice(series.rule_set.rules):
            affected.setdefault(f"{advice.message} ({'.'.join(advice.key)})", []).append(series)
    for text, some in affected.items():
        where = listed((values_in_words(series.values) for series in some if series.values), "or", most=3)
        _warn(f"with {where}, {text}" if where and len(some) < len(all_series) else text)


def _warn(text: str) -> None:
    output.warn(styled(Caution, wrapped(text, output.width(), "thorganby: warning: ", "  ")))
