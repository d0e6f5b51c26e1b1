"""`simulate`: bots try out a rule set."""

from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from thorganby_cli.analysis.bot_games import Matchup
from thorganby_cli.analysis.simulation import PlayedGame, SimulationTally, play_one
from thorganby_cli.cli import output
from thorganby_cli.cli.bot_names import bot_named, programs_among
from thorganby_cli.cli.options import Jobs
from thorganby_cli.cli.parallel import interrupts_deferred, ordered_map
from thorganby_cli.cli.progress_bar import ProgressBar
from thorganby_cli.cli.statuses import INTERRUPTED
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games import GAMES
from thorganby_cli.record.rules_files import RuleSet, RulesFile, rule_set, warnings_on
from thorganby_cli.record.source import oversize_line, read_file
from thorganby_cli.views.diagnostics import diagnostics_text
from thorganby_cli.views.simulation import simulation_text

_DEFAULT_PLAYERS = 2
_BATCH = 4  # games; Ctrl-C waits for the batches under way


def simulate(
    game: Annotated[str | None, Option(metavar="G", help=f"{listed(GAMES, 'or')}.")] = None,
    edition: Annotated[str | None, Option(metavar="E", help="An edition of that game.")] = None,
    rules: Annotated[
        list[str] | None, Option(metavar="FILE", help="A rules file; with two, they are compared.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="FILE", help="A rules file to compare with its edition, or with --rules.")
    ] = None,
    players: Annotated[
        int | None, Option(min=1, metavar="N", help="How many play: 2, or as many as --bots names.")
    ] = None,
    bots: Annotated[
        str,
        Option(
            metavar="B,B...",
            help="A built-in bot or module:function, for all seats or for each.",
        ),
    ] = "sensible",
    games: Annotated[int, Option(min=1, max=LARGEST_NUMBER, metavar="N", help="For each rule set.")] = 200,
    seed: Annotated[
        int, Option(min=0, max=LARGEST_NUMBER - 1, metavar="S", help="The same seed gives the same games.")
    ] = 1,
    out: Annotated[str | None, Option(metavar="DIR", help="Save each game here as a record.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, with every figure.")] = False,
    jobs: Jobs = None,
) -> int:
    """Let bots play many games, to try out a rule set before people play it.

    It prints the figures of `stats`, or for two rule sets their differences. Bots are not people, and their
    records are marked as generated. Ctrl-C reports the games played so far.

    \b
    Example:
      thorganby simulate --game thorganby --players 3 --games 500
      thorganby simulate --against mine.toml --players 4
      thorganby simulate --game little-town --bots sensible,random --out bots/
    """
    rule_sets = _rule_sets(game, edition, rules or [], against)
    for each in rule_sets:
        if isinstance(each, RulesFile):
            output.warn(diagnostics_text(each.file, each.data, warnings_on(each), output.width()))
    seats = _seats(bots, players, rule_sets)
    # The second series has a seed of its own, as the intervals of a difference assume.
    matchups = [
        Matchup(
            game=each.game.id,
            edition=each.edition,
            changes=each.changes,
            bots=seats,
            seed=seed + index,
            programs=programs_among(seats),
        )
        for index, each in enumerate(rule_sets)
    ]
    if out == "":
        raise CannotRun("--out is empty: name a folder")
    results, total = SimulationTally(matchups, games), games * len(matchups)
    work = partial(play_one, matchups, out is not None)
    with (
        suppress(KeyboardInterrupt),
        closing(ProgressBar("games", total)) as bar,
        closing(ordered_map(work, range(total), jobs, _BATCH)) as all_played,
    ):
        for played in all_played:
            with interrupts_deferred():
                if out:
                    _save(Path(out), matchups[played.series], played)
                results.add(played)
            bar.advance()
    simulation = results.simulation()
    saved = f"{plural(results.played, 'record')} saved in {out}"
    with output.after_saving(saved) if out else nullcontext():
        if as_json:
            output.show_json(simulation)
        else:
            output.show(simulation_text(simulation, output.width()))
            output.show(["", saved] if out else [])
    return INTERRUPTED if simulation.interrupted else 0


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


def _seats(typed: str, players: int | None, rule_sets: list[RuleSet]) -> list[str]:
    bots = [bot_named(rule_sets[0].game, name) for name in typed.split(",")]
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


def _save(folder: Path, matchup: Matchup, played: PlayedGame) -> None:
    """Save a game. An identical existing file is accepted, so an interrupted run can be repeated."""
    path = folder / f"{matchup.game}-{len(matchup.bots)}p-seed{matchup.seed}-{played.number:05}.jsonl"
    if oversize_line(played.record):
        raise CannotRun(f"game {played.number} is too large to be a record: leave out --out")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        why = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise CannotRun(f"cannot write to {folder}: {why}") from None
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
