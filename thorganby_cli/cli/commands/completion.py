"""`completion`: a script for each shell. It lists every word, so Tab never has to start the program."""

import re
from collections.abc import Callable, Iterator
from shlex import quote
from typing import Annotated

from typer import Argument

from thorganby_cli.cli import output
from thorganby_cli.cli.commands.sheets import PAPERS
from thorganby_cli.cli.outline import Command, Parameter, outline
from thorganby_cli.engine.names import Names, chosen
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.referee.diagnosis import codes_of
from thorganby_cli.referee.requirements import REQUIREMENTS
from thorganby_cli.views.tables import TABLES

_PATH_OPTIONS = {"--against", "--csv", "--junit", "--out", "--output", "--record", "--rules"}
_WORD_ARGUMENTS = {"name_words", "entry", "shell"}
"""Every other argument is a path."""


def completion(shell: Annotated[str, Argument(metavar="bash|zsh|fish", help="Your shell.")]) -> None:
    """Print a script that completes commands and options at Tab.

    Save it, and again after an upgrade. For bash or zsh, source the file from ~/.bashrc or ~/.zshrc.

    \b
    Example:
      thorganby completion bash > ~/.thorganby.bash
      thorganby completion zsh > ~/.thorganby.zsh
      thorganby completion fish > ~/.config/fish/completions/thorganby.fish
    """
    script = _SCRIPTS[chosen(Names("shell", _SCRIPTS), shell)]
    output.show("\n".join(script(outline())).splitlines())


def _choices(*parameters: Parameter) -> str:
    """List the values that the parameters can take, where they are few and known."""
    games = [game_named(id_) for id_ in GAMES]
    known = {
        "--game": list(GAMES),
        "--edition": [name for game in games for name in game.editions],
        "--bots": list(dict.fromkeys(bot for game in games for bot in game.bots)),
        "--require": list(REQUIREMENTS),
        "--paper": list(PAPERS),
        "--table": list(TABLES),
        "name_words": sorted({code for game in games for code in codes_of(game)}),
        "shell": list(_SCRIPTS),
    }
    keys = [key for parameter in parameters for key in parameter.flags or [parameter.name]]
    return " ".join(word for key in keys for word in known.get(key, []))


def _takes_paths(*parameters: Parameter) -> bool:
    return any(
        _PATH_OPTIONS.intersection(each.flags) if each.flags else each.name not in _WORD_ARGUMENTS
        for each in parameters
    )


def _subcommand_names(program: Command) -> list[str]:
    return [quote(command.name) for command in program.walk() if command is not program]


def _bash(program: Command) -> Iterator[str]:
    def offer(*parameters: Parameter) -> str:
        return "return" if _takes_paths(*parameters) else f"words={quote(_choices(*parameters))}"

    yield f"""\
_thorganby() {{
  local typed=$2 before=${{COMP_WORDS[COMP_CWORD-1]}} command=thorganby word words
  # Bash splits --game=x into three words.
  [[ ${{COMP_WORDS[COMP_CWORD]}} != = && $before == = ]] && before=${{COMP_WORDS[COMP_CWORD-2]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in {"|".join(_subcommand_names(program))}) command+=" $word" ;; esac
  done
  case "$command:$before:$typed" in"""
    for command in program.walk():
        for option in command.options:
            if option.value:
                patterns = "|".join(f"'{command.name}:{flag}:'*" for flag in option.flags)
                yield f"    {patterns}) {offer(option)} ;;"
        flags = " ".join(flag for option in command.options for flag in option.flags)
        yield f"    '{command.name}:'*:-*) words={quote(flags)} ;;"
        below = " ".join(each.words[-1] for each in command.commands)
        yield f"    '{command.name}:'*) {f'words={quote(below)}' if below else offer(*command.arguments)} ;;"
    yield """\
  esac
  compopt +o default 2>/dev/null
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}
complete -o default -F _thorganby thorganby"""


def _zsh(program: Command) -> Iterator[str]:
    def function(command: Command) -> str:
        return "_" + "_".join(command.words)

    def value(parameter: Parameter) -> str:
        choices = _choices(parameter)
        action = "_files" if _takes_paths(parameter) else f"({choices})" if choices else " "
        return f":{parameter.value.replace(':', ' ')}:{action}"

    def repeat_mark(parameter: Parameter) -> str:
        return "*" if parameter.repeats else ""

    yield "#compdef thorganby"
    for command in program.walk():
        specs = [repeat_mark(each) + value(each) for each in command.arguments]
        for option in command.options:
            help = re.sub(r"[][\\]", r"\\\g<0>", option.help)
            for flag in option.flags:
                joint, rest = (
                    ("=" if flag.startswith("--") else "+", value(option)) if option.value else ("", "")
                )
                specs.append(f"{repeat_mark(option)}{flag}{joint}[{help}]{rest}")
        if command.commands:
            specs += [": :->command", "*:: :->rest"]
        yield f"{function(command)}() {{"
        yield "  local context state state_descr line; local -A opt_args"
        yield "  _arguments " + " \\\n    ".join(map(quote, specs)) + " && return"
        if command.commands:
            yield "  local -a below=("
            yield from (f"    {quote(f'{each.words[-1]}:{each.summary}')}" for each in command.commands)
            yield f"""\
  )
  case $state in
    command) _describe command below ;;
    rest) (( $+functions[{function(command)}_$words[1]] )) && {function(command)}_$words[1] ;;
  esac"""
        yield "}"
    yield "# Loaded from $fpath, it must complete now; sourced, it must register."
    yield 'if [[ $funcstack[1] == _thorganby ]]; then _thorganby "$@"; else compdef _thorganby thorganby; fi'


def _fish(program: Command) -> Iterator[str]:
    def offer(*parameters: Parameter) -> str:
        choices = _choices(*parameters)
        return "-F" if _takes_paths(*parameters) else f"-f -a {quote(choices)}" if choices else "-f"

    yield f"""\
function __thorganby_in
    set -l found thorganby
    for word in (commandline -opc)[2..]
        contains -- "$found $word" {" ".join(_subcommand_names(program))}; and set found "$found $word"
    end
    test "$found" = "$argv"
end"""
    for command in program.walk():
        complete = f"complete -c thorganby -n '__thorganby_in {command.name}'"
        if not _takes_paths(*command.arguments):
            yield f"{complete} {offer(*command.arguments)}"
        for each in command.commands:
            yield f"{complete} -a {each.words[-1]} -d {quote(each.summary)}"
        for option in command.options:
            flags = " ".join(f"-{'l' if f.startswith('--') else 's'} {f.lstrip('-')}" for f in option.flags)
            yield f"{complete} {flags} -d {quote(option.help)}" + (
                f" -r {offer(option)}" if option.value else ""
            )


_SCRIPTS: dict[str, Callable[[Command], Iterator[str]]] = {"bash": _bash, "zsh": _zsh, "fish": _fish}
