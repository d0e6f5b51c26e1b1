"""A man page for the program and each command, from the tree that gives `--help`."""

import textwrap

from thorganby_cli.cli.commands import COMMANDS, PANELS
from thorganby_cli.cli.outline import Command, Parameter, outline
from thorganby_cli.cli.statuses import CANNOT_RUN, CLOSED_PIPE, INTERRUPTED, RECORD_ERROR
from tools import roff
from tools.record_page import RECORD, record_page

_STATUSES = {
    0: "No error. A game may be unfinished, and may have warnings.",
    RECORD_ERROR: "A record, an entry or a rules file has an error.",
    CANNOT_RUN: "The command could not run: wrong usage, an unreadable file or a failed write.",
    INTERRUPTED: "Interrupted by Ctrl-C.",
    CLOSED_PIPE: "The output pipe was closed.",
}
_ENVIRONMENT = {
    "COLUMNS": "The width to lay text out in, if not the terminal's.",
    "NO_COLOR": "If it is set and not empty, nothing is coloured.",
}
_UNWRAPPED = "\b\n"  # starts a paragraph of help whose lines are kept as they are


def man_pages() -> dict[str, str]:
    """Each page's text, by its file name."""
    program = outline()
    pages = {f"{_name(command)}.1": _page(command) for command in program.walk()}
    return pages | {f"{RECORD}.5": record_page()}


def _name(command: Command) -> str:
    return "-".join(command.words)


def _page(command: Command) -> str:
    is_program = len(command.words) == 1
    description, examples = _read_help(command.help)
    above = [roff.reference("-".join(command.words[:n])) for n in range(1, len(command.words))]
    sections = {
        "SYNOPSIS": [_synopsis(command)],
        "DESCRIPTION": description,
        "ARGUMENTS": [line for each in command.arguments for line in _parameter(each)],
        "OPTIONS": [line for each in command.options for line in _parameter(each)],
        "COMMANDS": _panels(command) if is_program else _listed(command.commands),
        "EXIT STATUS": _terms({str(status): text for status, text in _STATUSES.items()})
        if is_program
        else [],
        "ENVIRONMENT": _terms(_ENVIRONMENT) if is_program else [],
        "EXAMPLES": roff.example(PANELS.values()) if is_program else examples,
        "SEE ALSO": [", ".join([*above, roff.reference(RECORD, 5)])],
    }
    return roff.page(_name(command), 1, command.summary, sections)


def _read_help(help: str) -> tuple[list[str], list[str]]:
    """The description and the examples. The exit statuses have a fuller section of their own."""
    description, examples = [], []
    for paragraph in help.split("\n\n"):
        text = paragraph.removeprefix(_UNWRAPPED)
        if text.startswith("Example"):
            examples += roff.example(textwrap.dedent(text.partition("\n")[2]).splitlines())
        elif paragraph.startswith(_UNWRAPPED):
            description += roff.example(text.splitlines())
        elif not text.startswith("Exit status: 0"):
            description += roff.paragraphs([text])
    return description, examples


def _synopsis(command: Command) -> str:
    words = [roff.bold(command.name), f"[{roff.italic('OPTIONS')}]"]
    words += (_term(option, option.flags[-1:]) for option in command.options if option.required)
    words += (roff.italic(argument.value) for argument in command.arguments)
    if command.commands:
        words += [roff.italic("COMMAND"), f"[{roff.italic('ARGS')}]..."]
    return " ".join(words)


def _term(parameter: Parameter, flags: list[str]) -> str:
    return " ".join(
        filter(None, [", ".join(map(roff.bold, flags)), parameter.value and roff.italic(parameter.value)])
    )


def _parameter(parameter: Parameter) -> list[str]:
    default = "" if parameter.default in (None, "") else f"The default is `{parameter.default}`."
    repeats = "It may be given more than once." if parameter.flags and parameter.repeats else ""
    return roff.item(_term(parameter, parameter.flags), *map(roff.prose, (parameter.help, default, repeats)))


def _listed(commands: list[Command]) -> list[str]:
    return [
        line for each in commands for line in roff.item(roff.reference(_name(each)), roff.prose(each.summary))
    ]


def _panels(program: Command) -> list[str]:
    by_name = {command.words[-1]: command for command in program.commands}
    lines = []
    for panel in PANELS:
        lines += [f".SS {panel}", *_listed([by_name[name] for name, where in COMMANDS if where == panel])]
    return lines


def _terms(meanings: dict[str, str]) -> list[str]:
    return [line for term, text in meanings.items() for line in roff.item(roff.bold(term), roff.prose(text))]
