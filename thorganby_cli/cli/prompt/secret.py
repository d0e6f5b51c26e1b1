"""`.secret`: the players pass the laptop round, and each types their own plan."""

from prompt_toolkit.utils import is_dumb_terminal

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.commands import read_command
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.cli.prompt.screen import read_secret
from thorganby_cli.corrections.text import lines_text
from thorganby_cli.engine.abbreviations import meanings, seat_word
from thorganby_cli.engine.diagnostics import AmbiguousName, CannotRun, UnknownName, in_shorthand
from thorganby_cli.engine.words import listed
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Bad, Heading, visible
from thorganby_cli.scorekeeping.echo import News
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, lines_for
from thorganby_cli.scorekeeping.logbook import ChangedOutside, now
from thorganby_cli.scorekeeping.plans import plan_lines, planners
from thorganby_cli.views.state import turn_text


def take_plans(record: OpenRecord) -> News:
    """Ask each player for a plan. Each is saved as it is typed, and none is shown until the last."""
    record.catch_up()
    referee = record.referee()
    if not referee.game.shorthand().secret_plan:
        raise CannotRun(f"{referee.game.title} has no secret plans")
    if not planners(referee):
        raise CannotRun(f".secret is for the plans. {referee.position.turn().text}")
    if is_dumb_terminal():
        raise CannotRun("this terminal cannot hide what is typed")
    done: list[str] = []
    try:
        while waiting := planners(record.referee()):
            done += _take_plan(record, waiting[0], done)
    except (KeyboardInterrupt, EOFError):
        saved = [f"Saved, and still hidden: the plans of {listed(done)}."] if done else []
        output.show(said := [*saved, "Type .secret to go on."])
        return News(said)
    referee = record.referee()
    numbers = set(plan_lines(referee).values())
    plans = {each.number: each.line for each in referee.played if each.number in numbers}
    output.show(lines_text("The plans:", plans, output.width()))
    return News(["The plans are revealed; scroll up for each in full."])


def _take_plan(record: OpenRecord, name: str, done: list[str]) -> list[str]:
    """Take one plan. Returns its player, or nobody if a change from outside has made it needless."""
    typed, trouble = "", list[str]()
    while name in planners(referee := record.referee()):
        output.show(turn_text(referee.position, output.width()))
        said = [f"{done[-1]}'s plan is saved."] if done else []
        said += [Heading(f"Pass the laptop to {name}."), "Type your plan without your name; - sends nobody."]
        typed = read_secret(visible(f"{name}'s plan> "), referee, News(trouble or said), typed)
        request = Request(f"{seat_word(name, referee.state.names)} {typed}", time=now())
        if not typed:
            continue
        if faults := _faults(referee, request, name, typed):
            trouble = [*faults, "   Your text is still there: Tab shows it, and Ctrl-U clears it."]
            continue
        try:
            record.book.add(request)
        except ChangedOutside:
            record.catch_up()
            trouble = [Bad("The record was changed meanwhile. Press Enter if your plan still stands.")]
        except CannotRun as error:
            trouble = [Bad(f"Not saved: {error}")]
        else:
            return [name]
    return []


def _faults(referee: Referee, request: Request, name: str, typed: str) -> list[str]:
    try:
        lines = lines_for(referee.position, request, 0)
    except EntryRefused as refused:
        first = typed.split()[0]
        if first.startswith(".") or read_command(typed, referee):
            return [Bad("Not entered: for a command, press Ctrl-C first. The saved plans stay hidden.")]
        found = refused.diagnostic.refusal
        if (
            isinstance(found, UnknownName | AmbiguousName)
            and found.name == first
            and meanings(first, referee.state.names)
        ):
            return [Bad(f"Not entered: it is {name}'s turn to type a plan, with no name before it")]
        advice = [f"   {text}" for text in in_shorthand(refused.diagnostic.remedies)]
        return [Bad(f"Not entered: {refused.diagnostic.message}"), *advice[:1]]
    is_plan = [*map(type, lines)] == [referee.game.shorthand().secret_plan]
    return [] if is_plan else [Bad("Not entered: only a plan can be typed here")]
