"""Fuzz the reading of rules files. It needs `pip install atheris`, and pytest does not collect it.

    python -m tools.fuzz.fuzz_rules FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600

Any bytes must give either faults on lines of the file, or rules that a header reproduces.
"""

import random
import re
from pathlib import Path

import atheris

from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.source import numbered_lines
from thorganby_cli.rules_files.export import exported
from thorganby_cli.rules_files.loading import BadRulesFile, parse_rules, warnings_on
from thorganby_cli.rules_files.text import settings, settings_text
from thorganby_cli.rulesets.values import differing_keys, rules_for
from thorganby_cli.views.diagnostics import diagnostics_text
from tools.fuzz.running import fuzz

_GAMES = [game_named(id_) for id_ in GAMES]

_SEEDS = [path.read_bytes() for path in sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))]
for _game in _GAMES:
    for _edition in _game.editions:
        _SEEDS.append(re.sub(r"\s*#.*", "", "\n".join(exported(_game, _edition))).encode())
        _SEEDS.append(f'game = "{_game.id}"\nedition = "{_edition}"\nname = "a"\n'.encode())
        _SEEDS.append((_game.folder / "editions" / f"{_edition}.toml").read_bytes())
_WORD = re.compile(rb"[\w-]+")
_VALUE = re.compile(rb'"[^"\n]*"|(?<== )\w+|\{[^{}\n]*\}|(?<== )\[[^][]*\]')
_WORDS = sorted({word for seed in _SEEDS for word in _WORD.findall(seed)} | {b'""', b'"a.b"', b"FOREST"})
_VALUES = sorted({value for seed in _SEEDS for value in _VALUE.findall(seed)})
_ODD = b'false null 0 -1 1.5 1e99 "" "2" "9999999" [] {} [[]] [{}] [1] [""] {a=1} 1979-05-27 1000000'.split()


def mutate(data, most, seed):
    """Swap whole words and values, since most changes to single bytes only break the TOML."""
    rng = random.Random(seed)
    pattern, choices = rng.choice([(_WORD, _WORDS), (_VALUE, _VALUES), (_VALUE, _ODD), (None, None)])
    if not pattern or not (found := list(pattern.finditer(data))):
        return atheris.Mutate(data, most)
    old = rng.choice(found)
    return (data[: old.start()] + rng.choice(choices) + data[old.end() :])[:most]


def check_faults(data, faults):
    last = max((number for number, _ in numbered_lines(data)), default=1)
    assert faults
    assert all(0 <= fault.line <= last for fault in faults)
    diagnostics_text("rules.toml", data, faults, 80)


def read(data):
    try:
        file = parse_rules(data, "rules.toml")
    except BadRulesFile as bad:
        check_faults(data, bad.diagnostics)
    else:
        assert not differing_keys(file.rules, rules_for(file.game, file.edition, file.changes))
        diagnostics_text("rules.toml", data, warnings_on(file), 80)
        settings_text(file, [each for each in settings(file) if each.origin == "changed"], 80)


if __name__ == "__main__":
    fuzz(read, _SEEDS, mutate)
