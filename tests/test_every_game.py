"""What holds for every game. It needs only the game's records."""

import json
import random
from collections import Counter
from contextlib import suppress

import msgspec
import pytest

from tests.edits import edited
from tests.every_game import FOLDERS, every_game, records
from tests.helpers import numbered, run
from tests.invariants import check_any_bytes
from thorganby_cli import Game, replay
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Stash, Transfer
from thorganby_cli.engine.goods import POINTS
from thorganby_cli.record.reader import reader_for
from thorganby_cli.referee.judge import check
from thorganby_cli.referee.replay import Replay

pytestmark = pytest.mark.usefixtures("orchard")


def lines_of(path):
    return path.read_bytes().splitlines(keepends=True)


def picture(referee):
    """All that can be seen of a game in play."""
    position = referee.position
    seen = [position.players(), referee.game.board(referee.state), position.turn(), position.options()]
    return msgspec.json.encode([*seen, position.irregular, referee.state.rules, len(referee.played)])


def stashes(thing, seen):
    """Every stash that can be reached from a state, without asking the game where it keeps them."""
    if id(thing) in seen:
        return
    seen.add(id(thing))
    if isinstance(thing, Stash):
        yield thing
    elif isinstance(thing, dict | list | tuple):
        for part in thing.values() if isinstance(thing, dict) else thing:
            yield from stashes(part, seen)
    elif isinstance(thing, msgspec.Struct):
        for field in thing.__struct_fields__:
            yield from stashes(getattr(thing, field), seen)


@every_game
def test_the_game_has_records_for_these_tests(game):
    assert all(any(FOLDERS[game].glob(f"{kind}*.jsonl")) for kind in ("legal/untidy-01", "illegal/"))


@every_game
def test_an_adjustment_counts_its_points_and_may_be_let_stand(game):
    played = Game(FOLDERS[game] / "legal/plain-01.jsonl")
    before = played.result.players[0]
    adjust = {"type": "adjust", "player": before.name, "why": "a test"}
    played.play(adjust | {"change": {POINTS: 7}})
    assert played.result.players[0].total == before.total + 7
    too_much = adjust | {"change": {next(iter(before.holds)): -1000}}
    assert played.check(too_much).code == "cannot-pay"
    assert played.check(too_much | {"allow": ["cannot-pay"]}) is None


@records("illegal/*")
def test_after_an_error_the_table_stands_as_before_that_line(path):
    refused = Replay(path.read_bytes())
    before = Replay(b"".join(lines_of(path)[: refused.diagnostics[-1].line - 1]))
    assert (refused.referee and picture(refused.referee)) == (before.referee and picture(before.referee))


@records("legal/*-01")
def test_refused_lines_change_nothing_for_the_rest_of_the_game(path):
    dice, whole = random.Random(path.name), Replay(path.read_bytes()).referee
    referee, read, lines = whole.fresh(), reader_for(whole.game).read, lines_of(path)
    refusals = 0
    for number, line in numbered(whole.played):
        for _ in range(8 * (dice.random() < 10 / len(lines))):
            before, wrong = picture(referee), None
            with suppress(Refusal):
                wrong = read(edited(lines[number - 1].strip(), dice).split(b"\n")[0])
            if wrong and check(referee.position, wrong):
                refusals += 1
                with pytest.raises(Refusal):
                    referee.play(number, wrong)
            elif wrong:
                referee.copy().play(number, wrong)
            assert picture(referee) == before
        referee.play(number, line)
    assert refusals
    assert picture(referee) == picture(whole)


@records("legal/*")
def test_the_effects_account_for_every_token_in_every_stash(path):
    books = Counter()

    def audit(referee, played):
        number = played.number
        for effect in referee.latest.events:
            if isinstance(effect, Transfer):
                assert effect.source is not effect.target
                assert all(n > 0 for good, n in effect.goods.items() if good != POINTS), (number, effect)
                for stash, good, change in effect.changes():
                    books[stash.owner, stash.place, good] += change
        held = {
            (stash.owner, stash.place, good): n
            for stash in stashes(referee.state.players, set())
            for good, n in stash.goods.items()
            if n
        }
        assert held == {key: n for key, n in books.items() if n}, number
        assert all(n > 0 for (_, _, good), n in held.items() if good != POINTS), number

    assert Replay(path.read_bytes(), watch=audit).ok
    assert books


@records("legal/*-01")
@pytest.mark.parametrize("command", ["state", "score", "moves", "replay"])
def test_line_n_is_the_file_cut_at_n(path, command):
    lines = [*lines_of(path), b"not judged \xff\n"]
    for n in (1, 2, random.Random(path.name + command).randrange(3, len(lines) - 1), len(lines) - 1):
        cut = run(command, "-", "--json", stdin=b"".join(lines[:n]))
        assert run(command, "-", "--json", "--line", n, stdin=b"".join(lines)) == cut


@records("legal/*-0[12]")
def test_any_one_edit_gives_a_result_or_a_diagnostic(path):
    dice, lines = random.Random(path.name), lines_of(path)
    verdicts = set()
    for _ in range(25):
        # Short records put the edit in the header more often, and keep the test quick.
        data = edited(b"".join(lines[: dice.choice([3, 12, 60, 120])]), dice)
        verdicts.add(check_any_bytes(data).ok)
    assert verdicts == {True, False}


@records("legal/untidy-01")
def test_every_command_can_show_an_edited_record(path):
    dice = random.Random(path.name)
    for _ in range(15):
        data = edited(b"".join(lines_of(path)[:30]), dice)
        statuses = {run(c, "-", stdin=data).status for c in ("check", "state", "score", "moves", "replay")}
        assert statuses == {0 if replay(data).ok else 1}


@records("legal/*-0[13]")
def test_the_order_of_keys_makes_no_difference(path):
    def backwards(line):
        if not line.startswith(b"{"):
            return line
        return (
            json.dumps(json.loads(line, object_pairs_hook=lambda pairs: dict(pairs[::-1]))).encode() + b"\n"
        )

    turned = b"".join(map(backwards, lines_of(path)))
    assert run("score", "-", stdin=turned).stdout == run("score", "-", stdin=path.read_bytes()).stdout
