"""The error codes that do not depend on the game."""

from thorganby_cli.engine.diagnostics import Code, Worded

_FORMAT = "the record format"

CANNOT_PAY = Code(
    refuses="a payment or an adjustment of goods that the player does not hold",
    source=_FORMAT,
    mend="check the amounts against `thorganby replay`",
    waived="they pay what they hold",
)
"""The default description of `cannot-pay`, for a game that does not have its own."""

CODES = {
    "bad-encoding": Code(
        refuses="bytes that are neither UTF-8 nor UTF-16 with a byte-order mark",
        source=_FORMAT,
        mend="save the file again as UTF-8 (in Notepad: File, Save as, Encoding: UTF-8)",
    ),
    "bad-json": Code(
        refuses="a line that is not one whole JSON object, or that gives a key twice",
        source=_FORMAT,
        mend="write one object on each line, with straight double quotes; start a remark with #",
    ),
    "bad-header": Code(
        refuses="a header that is missing or repeated, or whose game, edition, players or setup cannot be",
        source=_FORMAT,
        mend="start the record with one header line; `thorganby new` writes it",
    ),
    "bad-line": Code(
        refuses="an unknown type or field, a missing field, or the wrong kind of value",
        source=_FORMAT,
        mend=Worded("correct the field that the message names"),
    ),
    "bad-rules": Code(
        refuses="in the rules: an unknown key, a value out of range, or a reference to nothing; "
        "in a rules line, also a deletion or a key that is fixed at setup",
        source=_FORMAT,
        mend="correct the key that the message names; `thorganby rules export` lists every key",
    ),
    "cannot-work": Code(
        refuses="nothing: `rules check` warns of a value that is allowed, but cannot work in play",
        source="rules files",
        mend="change the value, unless that is what you mean",
    ),
    "no-edition": Code(
        refuses="nothing: `rules check` warns of a rules file that names no edition to build on",
        source="rules files",
        mend="add the line that the message gives",
    ),
    "unstated-rule": Code(
        refuses="an entry whose meaning depends on a rule on which tables differ, until that rule is stated",
        source="the record's header",
        mend="state it, with `thorganby fix FILE --set KEY=VALUE`, or with --set for `new` and `import`",
    ),
    "unknown-name": Code(
        refuses="a name that matches nothing: of a player, good, score item, place or other part of the game",
        source=_FORMAT,
        mend="write its id or its display name; letter case does not matter",
    ),
    "ambiguous-name": Code(
        refuses="a name that matches more than one thing",
        source=_FORMAT,
        mend="write the id of the one that was meant, or its place",
    ),
    "too-large": Code(
        refuses="more than 16 MiB in a record or 256 KiB in a line, nesting deeper than 32, "
        "or a number past 1,000,000 outside meta",
        source=_FORMAT,
        mend="check that the file is a game record, with one game in it",
    ),
    "game-over": Code(
        refuses="a move or a stop after the game has ended or been stopped",
        source=_FORMAT,
        mend="strike out this line, or the line that ended the game too soon",
    ),
    "has-left": Code(
        refuses="a move by a player who has left the game, or the last player leaving",
        source=f"{_FORMAT}, people",
        mend="check the player's name. If someone took over the seat, fix the leave line to say who",
    ),
    "mismatch": Code(
        refuses="a checkpoint that differs from the referee's count",
        source=f"{_FORMAT}, checkpoints",
        mend=Worded(
            "mend the line that is wrong, or put an adjust line before the checkpoint; "
            "`thorganby fix FILE --suggest` searches a failing record for the slip",
            "mend the line that is wrong, or put an adjust line before the checkpoint",
        ),
        waived="the referee's count stands",
    ),
    "custom-rule": Code(
        refuses="a move that a custom rule forbids; or the use of one whose condition or limit is not met",
        source="the custom rules",
        mend="check the move against the rule's text",
        waived="the line is played as written",
    ),
    "unused-allow": Code(
        refuses="nothing: it warns of an allowed code that the line does not break",
        source=f"{_FORMAT}, allowed breaches",
        mend='take the code out of "allow"',
    ),
    "empty-void": Code(
        refuses='a "void" that is empty, or says "false" or the like, so that it may mean "not void"',
        source=_FORMAT,
        mend='if the line should count, take "void" out or make it null; if not, give the reason',
    ),
    "required": Code(
        refuses="a record that is not finished, pinned, regular or complete, under `check --require`",
        source="the command line",
        mend="finish or pin the record, or check it without that requirement",
    ),
    "unreadable": Code(
        refuses="a file or folder that is missing, or cannot be read or written (exit status 2)",
        source="the command line",
        mend="check the path and its permissions",
    ),
}
