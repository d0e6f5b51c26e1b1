"""`fix`: correct an earlier line."""

from collections.abc import Callable
from typing import Annotated

from msgspec.structs import replace
from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.options import RecordToWrite, ShowSecrets, as_text, assignments
from thorganby_cli.cli.refusals import print_invalid, print_refused
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.corrections import operations
from thorganby_cli.corrections.edits import LineEdit, Options, read_edit
from thorganby_cli.corrections.operations import AS_PLAYED, CannotUndo, Correction, rules_edit
from thorganby_cli.corrections.text import RENUMBERED, correction_text
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.engine.words import quoted
from thorganby_cli.record.source import read_file
from thorganby_cli.record.writer import locked_record
from thorganby_cli.scorekeeping.entries import EntryRefused
from thorganby_cli.scorekeeping.logbook import InvalidRecord


def fix(
    file: RecordToWrite,
    line: Annotated[
        list[int] | None, Option(min=1, metavar="N", help="The line, as `replay` numbers it.")
    ] = None,
    why: Annotated[str, Option(metavar="TEXT", help="The reason, which is kept in the record.")] = "",
    with_: Annotated[list[str] | None, Option("--with", metavar="ENTRY", help="Replace the line.")] = None,
    before: Annotated[
        list[str] | None, Option(metavar="ENTRY", help="Insert a forgotten entry before it.")
    ] = None,
    void: Annotated[bool, Option("--void", help="Strike it out, even if it is not JSON.")] = False,
    allow: Annotated[bool, Option("--allow", help="Allow its breach of the rules.")] = False,
    also: Annotated[
        list[str] | None,
        Option(
            metavar="CHANGE", help="One more change: 'N with ENTRY', 'N before ENTRY', 'N void' or 'N allow'."
        ),
    ] = None,
    allow_later: Annotated[
        bool, Option("--allow-later", help="Allow later lines that become illegal.")
    ] = False,
    reaim: Annotated[bool, Option("--reaim", help="Point later lines at a moved piece's new place.")] = False,
    shift_turns: Annotated[
        bool, Option("--shift-turns", help="Pass later turns that are out of step to whoever is next.")
    ] = False,
    rename: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Correct a name throughout. Repeat it to swap two.")
    ] = None,
    sets: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="State a rule that the table played by from the start."),
    ] = None,
    revert: Annotated[bool, Option("--revert", help="Take back the latest correction.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the effect, and write nothing.")] = False,
    suggest: Annotated[
        bool,
        Option("--suggest", help="Search for the one change that mends a failing record. Writes nothing."),
    ] = False,
    as_json: Annotated[bool, Option("--json", help="With --suggest, print JSON.")] = False,
    secrets: ShowSecrets = None,
) -> int:
    """Correct an earlier line or a name. The old line stays, struck out.

    It shows the scores before and after. If any later line becomes illegal, it lists them all, writes
    nothing and exits with 1. Line numbers are those of the record before the change. Most changes need --line
    and --why. --rename needs only --why. --set and --revert need neither.

    \b
    Example:
      thorganby fix game.jsonl --line 12 --with 'a mill he5' --why 'wrong hex'
      thorganby fix game.jsonl --suggest
    """
    changes_lines = bool(line or with_ or before or void or allow or also or reaim or shift_turns)
    if suggest:
        if changes_lines or allow_later or rename or revert or sets:
            raise CannotRun("--suggest only searches: make a change with a command of its own")
        from thorganby_cli.cli import suggesting

        return suggesting.suggest(file, as_json, secrets)
    if as_json:
        raise CannotRun("--json is for --suggest")
    if sum((changes_lines, bool(rename), revert, bool(sets))) > 1:
        raise CannotRun(
            "--rename, --set and --revert each go alone: make any other change with a command of its own"
        )
    if not (line or rename or revert or sets):
        raise CannotRun(
            "give the --line to correct, or --suggest to search for it; or --rename, --set or --revert"
        )
    if not (why := as_text("--why", why)).strip() and not (revert or sets):
        raise CannotRun("--why must say what was wrong")
    options = Options(why.strip(), allow_later, reaim, shift_turns)
    edits = _edits(line, with_ or [], before or [], void, allow) if line else []
    edits += map(_also, also or ())
    pairs, rules = [as_text("--rename", pair) for pair in rename or ()], assignments(sets)

    def work_out(data: bytes) -> Correction:
        if revert:
            return operations.revert(data, file, options)
        if pairs:
            return operations.rename(data, file, pairs, options.why)
        if rules:
            stating = replace(options, why=options.why or AS_PLAYED)
            return operations.correct(data, file, [rules_edit(data, file, rules)], stating)
        return operations.correct(data, file, edits, options)

    return _carry_out(file, work_out, dry_run, secrets)


def _carry_out(
    file: str, work_out: Callable[[bytes], Correction], dry_run: bool, secrets: bool | None
) -> int:
    try:
        if dry_run:
            correction = work_out(read_file(file))
        else:
            with locked_record(file) as record:
                correction = work_out(record.data)
                if not correction.effects.broken:
                    record.write(correction.data)
    except CannotUndo as obstacle:
        output.complain(str(obstacle))
        return RECORD_ERROR
    except InvalidRecord as invalid:
        return print_invalid(invalid)
    except EntryRefused as refused:
        return print_refused(file, refused, None)
    effect = correction_text(correction, output.width(), secrets)
    if correction.effects.broken:
        output.show(effect)
        output.warn(["Nothing was written.", *_remedies(correction)])
        return RECORD_ERROR
    if dry_run:
        output.show([*effect, "", "Nothing was written."])
    else:
        with output.after_saving("the correction itself is saved"):
            output.show([*effect, "", f"Written to {file}."])
            if correction.renumbers:
                output.show([RENUMBERED])
    return 0


def _edits(lines: list[int], with_: list[str], before: list[str], void: bool, allow: bool) -> list[LineEdit]:
    if sum(map(bool, (with_, before, void, allow))) != 1:
        raise CannotRun("give one of --with, --before, --void and --allow; add other changes with --also")
    if void or allow:
        return [LineEdit(number, "void" if void else "allow") for number in lines]
    if before and len(lines) == 1:
        lines = lines * len(before)
    if len(lines) != len(with_ or before):
        raise CannotRun("give one --line for each entry")
    return [
        LineEdit(n, "with" if with_ else "before", entry)
        for n, entry in zip(lines, with_ or before, strict=True)
    ]


def _also(text: str) -> LineEdit:
    edit = read_edit(text)
    if not edit or bool(edit.entry) != edit.takes_an_entry:
        raise CannotRun(
            f"--also {quoted(text)} is not 'N with ENTRY', 'N before ENTRY', 'N void' or 'N allow'"
        )
    return edit


def _remedies(correction: Correction) -> list[str]:
    if correction.mark.renames:
        return ["   help: mend the record first, and then rename"]
    remedies = []
    if correction.needs_shifting:
        remedies.append("--shift-turns passes each later turn to the player whose turn it then is")
    if correction.needs_reaiming:
        remedies.append("--reaim points the later lines at the piece's new place")
    if correction.effects.waivable:
        remedies.append("--allow-later allows their breaches, where that is possible")
    first = correction.effects.broken[0].line
    if correction.reverts:
        remedies.append(f"line {first} relies on the correction: undo it first, or make a new correction")
    else:
        remedies.append(f"--also '{first} with ENTRY' mends another line in the same step")
    return [f"   help: {remedy}" for remedy in remedies]
