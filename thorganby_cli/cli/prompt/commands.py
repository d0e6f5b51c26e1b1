"""What can be typed at the prompt beside entries."""

import re

from msgspec import Struct

from thorganby_cli.engine.abbreviations import meanings, misread, pick
from thorganby_cli.engine.diagnostics import CannotRun, Hint
from thorganby_cli.engine.names import Names
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import text_table
from thorganby_cli.scorekeeping.echo import hints_text
from thorganby_cli.shorthand.parsing import GRAMMAR
from thorganby_cli.shorthand.phrases import split
from thorganby_cli.shorthand.positions import position_grammar


class Command(Struct, frozen=True):
    name: str
    meaning: str
    example: str = ""
    """Words that might follow the name."""
    is_common: bool = False
    """Whether the short help lists it."""

    @property
    def hint(self) -> Hint:
        return Hint(f".{self.name} {self.example}".strip(), self.meaning)


COMMANDS = (
    Command("undo", "take back whatever was done last; .undo 5 takes five", is_common=True),
    Command("fix", "pick an earlier entry, to change it, strike it out or add one", is_common=True),
    Command("state", "the whole table, in full (also .board)", is_common=True),
    Command("score", "the score so far", is_common=True),
    Command("moves", "all that may be done now", is_common=True),
    Command("secret", "each player types their plan unseen; .secret a retypes one", is_common=True),
    Command("sync", "say how the table stands; `.sync 6` or `.sync final` only counts", is_common=True),
    Command("redo", "take an undo back; .redo 5 takes five"),
    Command("allow", "enter the refused entry, though it breaks a rule"),
    Command("adjust", "after a mismatch, adjust the referee's count to the table's", "WHY"),
    Command("park", "keep the refused entry as a note, to sort out later"),
    Command("suggest", "search for the slip behind a refusal or an error"),
    Command("rename", "correct a name; .rename Ann=Bo, Bo=Ann swaps two", "Bo=Bob"),
    Command("rate", "ask each player for a rating of the game and a remark"),
    Command("help", "the common commands; `help all` for the rest; `? NAME` for a rule"),
    Command("quit", "leave; everything is saved already (also Ctrl-D)", is_common=True),
)
_REPLACED = {
    "insert": "type .fix, pick the entry that comes after it, and put one before it",
    "void": "type .fix, pick the entry, and strike it out",
    "lines": "type .fix, which lists the entries",
    "revert": "type .undo; or if there are entries since, .fix the entry again",
    "ok": "type .allow",
}
"""What to type in place of each command that an earlier release had."""
SPELLINGS = (
    Hint("3lo, lo", "3 logs, 1 log; if an id starts with a digit, write 3:9x"),
    Hint("expect, end", "the same as = and ."),
    Hint("seat:2", "the player in seat 2"),
    Hint("KEY=forest+field", "a list in a house rule; a value may also be JSON or TOML"),
    Hint('why: TEXT note: "TEXT"', "both a reason and a note; text may be quoted as in JSON"),
    Hint("@2 @m13 !CODE #", "short for seat:2, at:m13, allow:CODE and note:, but a shell needs them quoted"),
    Hint("== =NAME $ > 3*9x", "likewise for only, name:NAME, coins, produce and 3:9x"),
)
_NAMES = Names("command", ["board", *(command.name for command in COMMANDS)])
_BARE = {name: name for name in _NAMES} | {"?": "help", "exit": "quit"}
"""One of these words by itself needs no dot."""
_BARE_WITH_A_WORD = re.compile("(undo|redo) +[0-9]+|help +.+")


def read_command(text: str, referee: Referee | None) -> tuple[str, list[str]] | None:
    """The command's name and its words. Without a dot, a word that begins a player's name is no command."""
    if text.startswith(".") and text[1:2].isalpha():
        name, *words = (word for _, word in split(text[1:]))
        if advice := _REPLACED.get(name.lower()):
            raise CannotRun(f".{name} is gone: {advice}")
        return pick(name, _NAMES), words
    if text.startswith("?"):
        return "help", text[1:].split()
    name, *words = text.lower().split()
    if name == "oops" and not (referee and meanings(name, referee.state.names)):
        raise CannotRun("to take back the last entry, type .undo; for an earlier one, .fix")
    is_bare = _BARE_WITH_A_WORD.fullmatch(text.lower()) if words else name in _BARE
    return (_BARE[name], words) if is_bare and not (referee and meanings(name, referee.state.names)) else None


def read_steps(name: str, words: list[str]) -> int:
    """The number after `.undo` or `.redo`."""
    if not words:
        return 1
    if len(words) > 1 or not (words[0].isdecimal() and len(words[0]) <= 3 and int(words[0])):
        raise misread(f"after .{name}, say how many steps, like .{name} 5", "for an earlier entry, use .fix")
    return int(words[0])


def help_text(referee: Referee | None, all_: bool, width: int) -> list[str]:
    commands = hints_text((command.hint for command in COMMANDS if all_ or command.is_common), width)
    if not all_:
        return [*commands, "? gives examples. `help all` lists the other commands, and the shorthand."]
    if not referee:
        return commands
    grammar = [*referee.game.shorthand().grammar, *GRAMMAR, *position_grammar(referee.game), *SPELLINGS]
    rows = [[f"{hint.player} {hint.typed}".strip(), hint.meaning] for hint in grammar]
    return [
        "Any unique prefix will do. Here, a stands for a player.",
        *text_table(rows, width, indent="   "),
        "Commands:",
        *commands,
    ]
