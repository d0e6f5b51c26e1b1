"""`.secret`: the players pass the laptop round, and each types their own plan."""

from contextlib import suppress

from prompt_toolkit.utils import is_dumb_terminal

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import ring_bell
from thorganby_cli.cli.prompt.commands import read_command
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.cli.prompt.screen import read_secret
from thorganby_cli.corrections import operations
from thorganby_cli.corrections.edits import LineEdit, Options
from thorganby_cli.engine.abbreviations import meanings, read_player, seat_word
from thorganby_cli.engine.diagnostics import AmbiguousName, CannotRun, UnknownName, in_shorthand
from thorganby_cli.engine.words import listed
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Bad, Heading, paragraphs, visible
from thorganby_cli.scorekeeping.echo import News
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, lines_for
from thorganby_cli.scorekeeping.logbook import ChangedOutside, now, sound, write_over
from thorganby_cli.scorekeeping.plans import plan_lines, planners
from thorganby_cli.views.sentences import sentence_of
from thorganby_cli.views.state import turn_text


def take_plans(record: OpenRecord, words: list[str]) -> News | None:
    """Ask each player for a plan, or only the one that the words name.

    Each plan is saved as it is typed, and none is shown until the last. Then there is no news, so that the
    table is not drawn over the plans.
    """
    record.catch_up()
    referee = record.referee()
    if not referee.game.shorthand().secret_plan:
        raise CannotRun(f"{referee.game.title} has no secret plans")
    if not planners(referee):
        advice = ". To change a plan that is revealed, type .fix" if words and plan_lines(referee) else ""
        raise CannotRun(f".secret is for the plans. {referee.position.turn().text}{advice}")
    if is_dumb_terminal():
        raise CannotRun("this terminal cannot hide what is typed")
    done: list[str] = []
    with suppress(KeyboardInterrupt, EOFError):
        if words:
            done += _take_plan(record, _planner(referee, " ".join(words)), done)
        else:
            while waiting := planners(record.referee()):
                done += _take_plan(record, waiting[0], done)
    if planners(referee := record.referee()):
        saved = [f"Saved, and still hidden: what {listed(done)} planned."] if done else []
        output.show(said := [*saved, "Type .secret to go on."])
        return News(said)
    numbers = plan_lines(referee).values()
    plans = [sentence_of(referee.state, [each.line]) for each in referee.played if each.number in numbers]
    output.show([Heading("All the plans are in:"), *paragraphs(plans, output.width(), hang="   "), ""])
    return None


def _planner(referee: Referee, word: str) -> str:
    name = read_player(word, referee.state.names)
    if name not in (*planners(referee), *plan_lines(referee)):
        raise CannotRun(f"{name} has no plan to type in this round")
    return name


def _take_plan(record: OpenRecord, name: str, done: list[str]) -> list[str]:
    """Take one plan, in place of any that the player has made.

    Returns the player, or nobody if a change from outside has made the plan needless.
    """
    typed, trouble = "", list[str]()
    is_retyped = name in plan_lines(record.referee())
    while waiting := planners(referee := record.referee()):
        old = plan_lines(referee).get(name) if is_retyped else None
        if not (old or name in waiting):
            break
        output.show(turn_text(referee.position, output.width()))
        said = [f"{done[-1]}'s plan is saved."] if done else []
        said += [Heading(f"Pass the laptop to {name}."), "Type your plan without your name; - sends nobody."]
        said += ["It replaces the plan that you made."] if old else []
        if trouble:
            ring_bell()
        typed = read_secret(visible(f"{name}'s plan> "), referee, News(trouble or said), typed)
        request = Request(f"{seat_word(name, referee.state.names)} {typed}", time=now())
        if not typed:
            continue
        judge = sound(Replay(record.data, record.path, until=old - 1)) if old else referee
        if faults := _faults(judge, request, name, typed):
            trouble = [*faults, "   Your text is still there: Tab shows it, and Ctrl-U clears it."]
            continue
        try:
            if old:
                _replace_plan(record, old, request)
            else:
                record.book.add(request)
        except ChangedOutside:
            record.catch_up()
            trouble = [Bad("The record was changed meanwhile. Press Enter if your plan still stands.")]
        except CannotRun as error:
            trouble = [Bad(f"Not saved: {error}")]
        else:
            return [name]
    return []


def _replace_plan(record: OpenRecord, number: int, request: Request) -> None:
    if read_file(record.path) != record.data:
        raise ChangedOutside
    edits = [LineEdit(number, "with", request.text)]
    correction = operations.correct(record.data, record.path, edits, Options("entered again"))
    if broken := correction.effects.broken:
        raise CannotRun(f"line {broken[0].line} would become illegal; press Ctrl-C, and use .fix")
    write_over(record.path, record.data, correction.data)
    record.data = correction.data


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
