"""What programs and stored files depend on.

`facts` is a set of statements, and `results` the JSON that a release gave for the stored files. To record a
release, once nothing is broken:

    python -m tests.promises.surface
"""

import inspect
import json
import re
import tempfile
from contextlib import chdir
from pathlib import Path

import msgspec

import thorganby_cli
from tests.helpers import run
from thorganby_cli.cli.app import build
from thorganby_cli.cli.outline import outline
from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.reader import line_types
from thorganby_cli.referee.diagnosis import codes_of
from thorganby_cli.rulesets.values import edition, flattened

HERE = Path(__file__).parent
STORED = HERE / "stored"
FACTS = HERE / "facts.txt"
RESULTS = HERE / "results.jsonl"
WORDING = {"message", "rule", "help", "text", "notes", "ties", "label", "meaning"}
"""Fields whose words are for people, and may change."""


def _editions():
    for game in map(game_named, GAMES):
        yield f"{game.id} defaults to edition {game.default_edition}"
        for name in game.editions:
            rules = edition(game, name)
            for key, value in flattened(rules).items():
                yield f"{game.id} edition {name}: {'.'.join(key)} = {json.dumps(value)}"
            for field, table in msgspec.structs.asdict(rules).items():
                if isinstance(table, dict):
                    yield f"{game.id} edition {name}: {field} are {' '.join(table)}"


def _record_format():
    for game in map(game_named, GAMES):
        for name, code in codes_of(game).items():
            yield f"{game.id} has the code {name}"
            yield from [f"{game.id} can waive {name}"] if code.waived else []
        for name, kind in {"game": game.header_type, **line_types(game)}.items():
            fields = msgspec.structs.fields(kind)
            yield from (f"{game.id} line {name} has {field.encode_name}" for field in fields)
            yield f"{game.id} line {name} requires [{' '.join(sorted(f.name for f in fields if f.required))}]"


def _command_line():
    for name, command in build().commands.items():  # an option's earlier name works, but no help shows it
        yield from (
            f"thorganby {name} {each.opts[0]} takes a value" for each in command.params if each.hidden
        )
    for command in outline().walk():
        required = sorted(option.flags[-1] for option in command.options if option.required)
        arguments = sum(each.required for each in command.arguments)
        yield f"{command.name} requires {arguments} arguments and {required}"
        for number, argument in enumerate(command.arguments, 1):
            yield f"{command.name} takes argument {number}"
            if argument.repeats:
                yield f"{command.name} takes argument {number}, repeated"
        for option in command.options:
            for flag in option.flags:
                yield f"{command.name} {flag} {'takes a value' if option.value else 'is a switch'}"
                yield from [f"{command.name} {flag} repeats"] if option.repeats else []
                yield from (
                    [] if option.default is None else [f"{command.name} {flag} defaults to {option.default}"]
                )


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{name} requires {[each.name for each in parameters if each.default is each.empty]}"
    for number, each in enumerate(parameters):
        default = "" if each.default is each.empty else f" = {each.default!r}"
        yield f"{name} parameter {number} is {each.name}{default}, {each.kind.description}"


def _python():
    for name in thorganby_cli.__all__:
        thing = getattr(thorganby_cli, name)
        yield f"thorganby_cli has {name}"
        if inspect.isfunction(thing):
            yield from _signature(name, thing)
        elif inspect.isclass(thing):
            yield from (
                f"{name} is a {base.__name__}" for base in thing.__mro__ if base.__module__ == "builtins"
            )
            yield from (f"{name} has {field}" for field in getattr(thing, "__struct_fields__", ()))
            for member, value in vars(thing).items():
                if inspect.isfunction(value) and (member == "__init__" or not member.startswith("_")):
                    yield from _signature(f"{name}.{member}", value)
                elif isinstance(value, property):
                    yield f"{name} has {member}"


def _paths(value, path):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _paths(item, f"{path}[]")
    yield path


def _json_shapes():
    """For commands whose figures may be corrected or added to, only the keys are promised."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "game.jsonl"
        copy.write_bytes((STORED / "thorganby-tutorial.jsonl").read_bytes())
        variation = ["--game", "thorganby", "--games", 2, "--bots", "random", "--vary", "scoring.house=2,3"]
        for name, *args in (
            ("add", copy, "# a note"),
            ("log", copy),
            ("pin", copy),
            ("import", "phone-notes.txt", "-o", Path(folder) / "notes.jsonl"),
            ("import", "scoresheet.csv", "-o", Path(folder) / "sheet.jsonl"),
            ("fix", "thorganby-slip.jsonl", "--suggest"),
            ("explain", "cannot-pay"),
            ("replay", "thorganby-tutorial.jsonl"),
            ("journal", "thorganby-gaps.jsonl", "thorganby-first-evening.jsonl", "thorganby-every-key.jsonl"),
            ("stats", "thorganby-plain-01.jsonl", "thorganby-must-touch.jsonl"),
            (
                "compare",
                "thorganby-plain-01.jsonl",
                "thorganby-tutorial.jsonl",
                "--rules",
                "dearer-houses.toml",
            ),
            ("diff", "thorganby-slip.jsonl", "thorganby-first-evening.jsonl"),
            *(
                (f"export --table {table}", "thorganby-tutorial.jsonl")
                for table in ("moves", "changes", "scores")
            ),
            ("rules check", "harbour.toml"),
            ("rules show", "dearer-houses.toml"),
            ("rules diff", "0.1-a", "dearer-houses.toml"),
            ("simulate", "--against", "dearer-houses.toml", "--games", 2, "--bots", "random"),
            ("simulate", *variation),
            ("simulate", "--game", "thorganby", "--games", 20, "--bots", "random", "--without", "common"),
            ("explain", "sawmill", "--record", "thorganby-0.1-c.jsonl"),
        ):
            objects = run(*name.split(), *args, "--json", stdin="note: a note\nnonsense\n").objects
            assert objects, name
            for each in objects:
                yield from (f"{name} --json has {path}" for path in _paths(each, "") if path)


def facts():
    with chdir(STORED):
        return {*_editions(), *_record_format(), *_command_line(), *_python(), *_json_shapes()}


def _commands():
    for path in sorted(STORED.glob("*.jsonl")):
        yield from (f"{command} {path.name}" for command in ("check", "score", "state"))
        yield from (f"{command} {path.name} --line 20" for command in ("moves", "state"))
    yield from (f"rules check {path.name}" for path in sorted(STORED.glob("*.toml")))


def result(command):
    with chdir(STORED):
        done = run(*command.split(), "--json")
    return {"command": command, "status": done.status, "json": done.json}


def breaks(released, now, path=""):
    """Where `now` no longer says what `released` did."""
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            if key not in now:
                yield f"{path}.{key} is gone"
            elif key not in WORDING:
                yield from breaks(value, now[key], f"{path}.{key}")
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        for number, pair in enumerate(zip(released, now, strict=True)):
            yield from breaks(*pair, f"{path}[{number}]")
    elif type(released) is not type(now) or released != now:
        yield f"{path} was {released!r}, and is {now!r}"


def broken_result(released):
    now = result(released["command"])
    for each in (released, now):  # the manual gives options no order
        if isinstance(each.get("json"), dict) and "options" in each["json"]:
            each["json"]["options"].sort(key=lambda option: (option["type"], option["player"]))
    return list(breaks(released, now, released["command"]))


def released_facts():
    return set(FACTS.read_text(encoding="utf-8").splitlines())


def broken_facts(released, now):
    """The released facts that no longer hold. A command or a line may come to require less than it did."""

    def required(fact):
        found = re.fullmatch(r"(.* arguments and|\S+ line \S+ requires) (.*)", fact)
        return (found[1], set(re.findall(r"[\w-]+", found[2]))) if found else (None, set())

    needs = dict(map(required, now))

    def is_relaxed(fact):
        command, options = required(fact)
        return command and command in needs and needs[command] <= options

    return sorted(fact for fact in released - now if not is_relaxed(fact))


def released_results():
    return [json.loads(line) for line in RESULTS.read_text(encoding="utf-8").splitlines()]


def main():
    now = facts()
    broken = broken_facts(released_facts(), now)
    broken += [fault for old in released_results() for fault in broken_result(old)]
    if broken:
        raise SystemExit("\n".join(["These promises are broken:", *broken]))
    FACTS.write_text("".join(f"{fact}\n" for fact in sorted(now | released_facts())), encoding="utf-8")
    known = {old["command"] for old in released_results()}
    with RESULTS.open("a", encoding="utf-8") as file:
        for command in _commands():
            if command not in known:
                file.write(json.dumps(result(command), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
