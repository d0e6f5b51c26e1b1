"""The commands, and who each is for."""

SCOREKEEPER = "For the scorekeeper"
DESIGNER = "For the designer"
PROGRAMMER = "For the programmer"

# Each help panel, with its example.
PANELS = {
    SCOREKEEPER: "thorganby new game.jsonl --game thorganby --players Ann,Bo",
    DESIGNER: "thorganby compare playtests/ --rules mine.toml",
    PROGRAMMER: "thorganby check playtests/ --require finished,pinned",
}

# Name, module and help panel. The module has a function of that name, which may return an exit status,
# or a `typer.Typer` of that name. Its docstring is the help, and ends with an example.
COMMANDS = (
    ("new", "new", SCOREKEEPER),
    ("log", "log", SCOREKEEPER),
    ("add", "add", SCOREKEEPER),
    ("undo", "undo", SCOREKEEPER),
    ("fix", "fix", SCOREKEEPER),
    ("state", "position", SCOREKEEPER),
    ("moves", "position", SCOREKEEPER),
    ("score", "position", SCOREKEEPER),
    ("replay", "ledger", SCOREKEEPER),
    ("sample", "sample", SCOREKEEPER),
    ("rules", "rules", DESIGNER),
    ("compare", "compare", DESIGNER),
    ("explain", "explain", DESIGNER),
    ("stats", "stats", DESIGNER),
    ("simulate", "simulate", DESIGNER),
    ("report", "report", DESIGNER),
    ("sheets", "sheets", DESIGNER),
    ("check", "check", PROGRAMMER),
    ("pin", "pin", PROGRAMMER),
    ("schema", "schema", PROGRAMMER),
    ("completion", "completion", PROGRAMMER),
    ("export", "export", PROGRAMMER),
)
