"""`simulate`: bots try out a rule set."""

from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from thorganby_cli.analysis.simulation.bot_games import Matchup
from thorganby_cli.analysis.simulation.series import PlayedGame, SimulationTally, play_one
from thorganby_cli.cli import output
from thorganby_cli.cli.commands.simulate.bot_names import bot_named, makers_for
from thorganby_cli.cli.commands.simulate.rule_sets import series_rules
from thorganby_cli.cli.html_files import require_page_name, save_page
from thorganby_cli.cli.options import Force, Jobs, Sets, assignments
from thorganby_cli.cli.parallel import interrupts_deferred, ordered_map
from thorganby_cli.cli.progress_bar import ProgressBar
from thorganby_cli.cli.statuses import INTERRUPTED, RECORD_ERROR
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.words import listed, plural, quoted
from thorganby_cli.games import GAMES
from thorganby_cli.record.rules_files import RuleSet
from thorganby_cli.record.source import oversize_line, read_file
from thorganby_cli.record.writer import make_folder
from thorganby_cli.views.statistics.simulation import simulation_text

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
            help="A built-in bot or module:function, for all seats or for each.",
        ),
    ] = "sensible",
    games: Annotated[int, Option(min=1, max=LARGEST_NUMBER, metavar="N", help="For each rule set.")] = 200,
    seed: Annotated[
        int, Option(min=0, max=LARGEST_NUMBER - 1, metavar="S", help="The same seed gives the same games.")
    ] = 1,
    out: Annotated[str | None, Option(metavar="DIR", help="Save each game here as a record.")] = None,
    page: Annotated[
        str | None, Option("--output", "-o", metavar="FILE.html", help="Draw the figures of --vary.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, with every figure.")] = False,
    force: Force = False,
    jobs: Jobs = None,
) -> int:
    """Let bots play many games, to try out a rule set before people play it.

    It prints the figures of `stats`, or for two rule sets their differences. Bots are not people, and their
    records are marked as generated. Ctrl-C reports the games played so far.

    \b
    Example:
      thorganby simulate --game thorganby --players 3 --games 500
      thorganby simulate --against mine.toml --players 4
      thorganby simulate --game thorganby --vary house.cost.logs=4,6,8
      thorganby simulate --game little-town --bots sensible,random --out bots/
    """
    if page is not None:
        _require_page(page, bool(vary), force)
    all_series = series_rules(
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
            seed=seed + index,
            bot_makers=makers_for(seats),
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
    simulation = results.simulation([series.values for series in all_series])
    saved = f"{plural(results.played, 'record')} saved in {out}"
    if page is not None:
        from thorganby_cli.views.report.variation_page import variation_html  # it loads jinja2

        save_page(Path(page), variation_html(simulation), force)
    with output.after_saving(saved) if out else nullcontext():
        if as_json:
            output.show_json(simulation)
        else:
            output.show(simulation_text(simulation, output.width()))
            output.show(["", saved] if out else [])
            output.show(["", f"Wrote {page}. Open it in a browser."] if page else [])
    return INTERRUPTED if simulation.interrupted else RECORD_ERROR if results.has_bot_failed else 0


def _require_page(page: str, is_varied: bool, force: bool) -> None:
    """Refuse before the games are played, and not after."""
    if not is_varied:
        raise CannotRun("-o draws the figures of --vary: add --vary KEY=V1,V2; or, to save games, --out DIR")
    if page in ("", "-") or Path(page).is_dir() or not Path(page).parent.is_dir():
        raise CannotRun(f"cannot write {quoted(page)}: give -o a file in a folder that exists")
    require_page_name(Path(page), force)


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
