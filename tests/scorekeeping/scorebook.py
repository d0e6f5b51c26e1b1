"""A record kept through the commands."""

import json

from tests.helpers import run

ANN_AND_BO = ["--game", "thorganby", "--edition", "0.1-a", "--players", "Ann,Bo"]
TOWN = ["--game", "little-town", "--players", "Ann,Bo", "--board", "A", "--market", "first-game"]
SETTLED = ["a lo d4 fa d5", "b lo d4 lo e4 fa d5"]
# Ann lays a forest in the common area; Bo builds a Logging Shed on it; both work and cart there.
THREE_ROUNDS = [
    *SETTLED,
    *["a fo m13 n13 m14 n14", "a hd4", "b hd5", "."],
    *["b lo n13", "a n13/1", "b n13/1", "b c n13 +", "."],
    *["a mill he5", "a hd5", "b hd4", "b c h", "."],
]


class Book:
    def __init__(self, folder, game="thorganby", *options, players="Ann,Bo"):
        self.path = folder / "game.jsonl"
        town = ["--board", "A", "--market", "first-game"] if game == "little-town" else []
        names_rules = game == "little-town" or {"--edition", "--rules"} & set(options)
        edition = [] if names_rules else ["--edition", "0.1-a"]
        assert (
            run("new", self.path, "--game", game, "--players", players, *town, *edition, *options).status == 0
        )

    def run(self, command, *args):
        return run(command, self.path, *args)

    def add(self, *entries):
        done = run("log", self.path, stdin="\n".join(entries))
        assert done.status == 0, done.stderr
        return done

    def written(self, entry):
        """The lines that an entry writes."""
        known = len(self.lines())
        self.add(entry)
        return self.lines()[known:]

    def refused(self, *args, command="add"):
        before = self.path.read_bytes()
        done = self.run(command, *args)
        assert done.status == 1, done
        assert self.path.read_bytes() == before
        return " ".join((done.stdout + done.stderr).split())

    def lines(self):
        return without_stamps(self.run("export").stdout)

    def stored(self):
        return [json.loads(text) for text in self.path.read_text().splitlines() if text.startswith("{")]

    def number(self, **fields):
        """The number of the first live line with these fields."""
        return next(
            number
            for number, line in enumerate(self.stored(), 1)
            if "void" not in line and fields.items() <= line.items()
        )

    def holds(self, name):
        (player,) = (each for each in self.run("state", "--json").json["players"] if each["name"] == name)
        return {good: count for good, count in player["holds"].items() if count}

    def verdict(self):
        return self.run("check", "--json").json


class Importer:
    def __init__(self, folder):
        self.folder, self.record = folder, folder / "imported.jsonl"

    def run(self, source, *options, name="notes.txt"):
        text = "\n".join(source) if isinstance(source, list) else source
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        self.record.unlink(missing_ok=True)
        return run("import", self.folder / name, "-o", self.record, *options)

    def whole(self, source, *options, **name):
        done = self.run(source, *options, **name)
        assert done.status == 0, done.stderr
        return without_stamps(run("export", self.record).stdout)

    def lines(self, source, options=ANN_AND_BO, **name):
        return self.whole(source, *options, **name)[1:]

    def faults(self, source, options=ANN_AND_BO, **name):
        done = self.run(source, *options, "--json", **name)
        assert (done.status, done.json["ok"], self.record.exists()) == (1, False, False)
        return [(each["line"], each["code"]) for each in done.json["diagnostics"]]


def without_stamps(export):
    lines = map(json.loads, export.splitlines())
    return [{name: value for name, value in line.items() if name not in ("time", "meta")} for line in lines]
