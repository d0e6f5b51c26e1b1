"""What must hold of any bytes given as a record. The seeded tests and the fuzzer both check it."""

import msgspec

from thorganby_cli.record.source import as_utf8
from thorganby_cli.referee.replay import Replay
from thorganby_cli.views.verdict import result_of


def check_any_bytes(data):
    """They give a result that can be printed, whichever of the two readers reads them."""
    replay = Replay(data)
    result = result_of(replay)
    msgspec.json.encode(result)
    text = as_utf8(data)
    assert sum(diagnostic.severity == "error" for diagnostic in result.diagnostics) == (not result.ok)
    for diagnostic in result.diagnostics:
        assert 1 <= diagnostic.line <= text.count(b"\n") + 1
        assert all([diagnostic.message, diagnostic.rule, diagnostic.help])
    if replay.referee:
        msgspec.json.encode([replay.referee.position.turn(), replay.referee.position.options()])
    # A comment after the object sends a line past the quick reader to the careful one.
    careful = result_of(Replay(text.replace(b"}\n", b"} #\n")))
    assert _gist(careful) == _gist(result)
    return result


def _gist(result):
    return [(d.code, d.line) for d in result.diagnostics], result.status, result.board, result.players
