"""Fuzz the reading of component spreadsheets. It needs `pip install atheris`, and pytest does not collect it.

    python -m tools.fuzz.fuzz_components FINDINGS_FOLDER CORPUS_FOLDER -max_total_time=600

The first byte chooses the table. The rest must give either faults on lines of the spreadsheet, or rules that
a header reproduces and whose export reads back unchanged.
"""

import random
import re
import tempfile
from functools import partial
from pathlib import Path

import atheris

from thorganby_cli.games import GAMES, game_named
from thorganby_cli.record.source import line_count
from thorganby_cli.rules_files.export import exported_set
from thorganby_cli.rules_files.loading import BadRulesFile, parse_rules, rule_set, warnings_on
from thorganby_cli.rules_files.spreadsheets import component_tables
from thorganby_cli.rulesets.values import differing_keys, rules_for
from thorganby_cli.views.diagnostics import diagnostics_in_files
from tools.fuzz.running import fuzz

_TABLES = [(id_, table) for id_ in GAMES for table in component_tables(game_named(id_))]

_MORE_ROWS = {"objectives": b'baker,Baker,Two loaves,4,2,"2 bread, 1 log",1 mill,\r\n'}
_SEEDS = []
for _index, (_id, _table) in enumerate(_TABLES):
    _lines = exported_set(rule_set(_id))[f"{_table}.csv"].splitlines(keepends=True)
    _SEEDS += [
        bytes([_index]) + _lines[0] + _MORE_ROWS.get(_table, b"".join(rows))
        for rows in (_lines[1:4], _lines[-2:])
    ]
_CELL = re.compile(rb'"[^"]*"|[^,"\r\n]+|(?<=,)(?=[,\r])')
_CELLS = sorted({cell for seed in _SEEDS for cell in _CELL.findall(seed[4:])})
_ODD = b"yes false nothing - 0 -1 1.5 1.000 2E+99 9999999 [] {} [[]] {a=1} {logs=[1]} #REF! 1-Feb 'x".split()
_ODD += b'; # a:b a.b total =-1 """"""'.split()
_ODD += [b'""" a """', b"logs x2", b"1 log and 1 logs", b'"a\nb"']


def mutate(data, most, seed):
    """Swap whole cells, since most changes to single bytes only make a name unknown."""
    rng = random.Random(seed)
    choices = rng.choice([_CELLS, _ODD, None])
    if not choices or not (found := list(_CELL.finditer(data, 4))):
        return atheris.Mutate(data, most)
    old = rng.choice(found)
    return (data[: old.start()] + rng.choice(choices) + data[old.end() :])[:most]


def check_faults(bad, sheet):
    assert bad.diagnostics
    assert all(0 <= fault.line <= max(line_count(sheet), 2) for fault in bad.diagnostics)
    diagnostics_in_files(bad.file, bad.data, bad.others, bad.diagnostics, 80)


def read(folder, data):
    game, table = _TABLES[data[0] % len(_TABLES) if data else 0]
    toml, sheet = f'game = "{game}"\n{table} = "sheet.csv"'.encode(), data[1:]
    name, path = str(folder / "mine.toml"), folder / "sheet.csv"
    path.write_bytes(sheet)
    try:
        file = parse_rules(toml, name)
    except BadRulesFile as bad:
        check_faults(bad, sheet)
        return
    assert not differing_keys(file.rules, rules_for(file.game, file.edition, file.changes))
    diagnostics_in_files(name, toml, file.others, warnings_on(file), 80)
    if file.changes:
        path.write_bytes(exported_set(file)[f"{table}.csv"])
        assert not differing_keys(file.rules, parse_rules(toml, name).rules)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        fuzz(partial(read, Path(folder)), _SEEDS, mutate)
