"""What can be typed at the prompt beside entries."""

from thorganby_cli.engine.names import Names
from thorganby_cli.engine.shorthand import Hint

COMMANDS = (
    Hint(".board", "the whole table"),
    Hint(".score", "the score so far"),
    Hint(".moves", "all that may be done now"),
    Hint(".sync", "say how the table stands, after missing some play; `.sync final` is a score pad"),
    Hint(".undo", "take back the last entry or correction; .undo 5 takes five"),
    Hint(".redo", "take an undo back; .redo 5 takes five"),
    Hint(".lines r3 a", "the numbered lines of round 3 and player a; either is optional"),
    Hint(".fix r3 a", "replace one of those lines; or .fix 12, or .fix 12 ENTRY"),
    Hint(".insert r3 a", "put a forgotten entry before one"),
    Hint(".void r3 a", "strike one out"),
    Hint(".allow r3 a", "let the breach in one stand"),
    Hint(".suggest", "search for the slip behind a refusal or an error"),
    Hint(".rename Bo=Bob", "correct a name; .rename Ann=Bo, Bo=Ann swaps two"),
    Hint(".revert", "take back the latest correction, whatever was entered since"),
    Hint(".ok", "let the refused entry stand, with a waiver"),
    Hint(".adjust WHY", "after a mismatch, adjust the referee's count to the table's"),
    Hint(".park", "keep the refused entry as a note, to sort out later"),
    Hint(".help", "examples for now; `.help all` for all the shorthand (also ?)"),
    Hint(".quit", "leave; everything is saved already (also Ctrl-D)"),
)
NAMES = Names("command", (hint.typed.split()[0][1:] for hint in COMMANDS))
BARE = {name: name for name in NAMES} | {"?": "help", "exit": "quit"}
"""One of these words by itself needs no dot."""
