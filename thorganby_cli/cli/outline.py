"""The tree of commands as plain data, for shell completion and the man pages."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from thorganby_cli.cli.app import PROGRAM, build


class Parameter(Struct):
    """An option, or an argument if it has no `flags`. `value` is its placeholder, and empty for a switch."""

    name: str
    flags: list[str]
    value: str
    help: str
    required: bool
    repeats: bool
    default: Any


class Command(Struct):
    words: list[str]
    summary: str
    help: str
    arguments: list[Parameter]
    options: list[Parameter]
    commands: list["Command"]

    @property
    def name(self) -> str:
        return " ".join(self.words)

    def walk(self) -> Iterator["Command"]:
        yield self
        for command in self.commands:
            yield from command.walk()


def outline() -> Command:
    return _command(build(), [PROGRAM], None)


def _command(command: Any, words: list[str], parent: Any) -> Command:
    ctx = command.context_class(command, parent=parent, **command.context_settings)
    parameters = [_parameter(each, ctx) for each in command.get_params(ctx) if not each.hidden]
    return Command(
        words=words,
        summary=command.get_short_help_str(200),
        help=command.help,
        arguments=[each for each in parameters if not each.flags],
        options=[each for each in parameters if each.flags],
        commands=[
            _command(sub, [*words, name], ctx) for name, sub in getattr(command, "commands", {}).items()
        ],
    )


def _parameter(parameter: Any, ctx: Any) -> Parameter:
    is_option = parameter.param_type_name == "option"
    is_switch = is_option and parameter.is_flag
    return Parameter(
        name=parameter.name,
        flags=sorted([*parameter.opts, *parameter.secondary_opts], key=len) if is_option else [],
        value="" if is_switch else parameter.metavar or parameter.make_metavar(ctx),
        help=parameter.help or "",
        required=parameter.required,
        repeats=parameter.multiple or parameter.nargs == -1,
        default=None if is_switch else parameter.default,
    )
