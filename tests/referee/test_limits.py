"""Each limit, just under and far over."""

import json
import subprocess
import sys

import pytest

from tests.helpers import PROGRAM, posix, record, run, run_process
from tests.openings import HEADER, TOWN, adjust
from tests.verdicts import accepted, error_in, refused
from thorganby_cli import replay

RECORD, LINE, DEPTH, NUMBER = 16 << 20, 256 << 10, 32, 1_000_000
capped = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


def cap():
    """Runs in the child: 256 MiB of address space, and enough processor time for a busy machine."""
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def note(size):
    return '{"type":"note","text":"' + "x" * (size - 25) + '"}'


def padded(size):
    """A legal record of exactly that many bytes."""
    lines, rest = divmod(size - len(record(TOWN)), 100_000)
    return record(TOWN, *[note(99_999)] * lines, note(rest - 1))


def nested(depth, start='{"type":"stop"'):
    return start + ',"meta":' + '{"a":' * (depth - 2) + "[]" + "}" * (depth - 1)


def give(number):
    return f'{{"type":"adjust","player":"Ann","change":{{"vp":{number}}},"why":"a"}}'


def test_the_size_of_a_record():
    assert len(padded(RECORD)) == RECORD
    assert replay(padded(RECORD)).ok
    over = padded(RECORD + 1)
    error = error_in(over)
    assert (error.code, error.line) == ("too-large", over.count(b"\n"))
    assert replay(over, line=error.line - 1).ok


@pytest.mark.parametrize("end", [b"", b"\n", b"\r\n"])
def test_the_length_of_a_line_does_not_count_its_end(end):
    assert replay(record(TOWN) + note(LINE).encode() + end).ok
    assert error_in(record(TOWN) + note(LINE + 1).encode() + end).code == "too-large"


@pytest.mark.parametrize("lines", [[TOWN | {"title": "x" * LINE}], [TOWN, "#" * (LINE + 1)]])
def test_the_length_of_a_header_or_a_comment(lines):
    assert refused(*lines).code == "too-large"


@pytest.mark.parametrize("depth", [DEPTH + 1, 500, 40_000])
def test_nesting(depth):
    header = json.dumps(TOWN)[:-1]
    accepted(nested(DEPTH, header), nested(DEPTH))
    assert refused(TOWN, nested(depth)).code == "too-large"
    assert refused(nested(depth, header)).code == "too-large"


def test_brackets_side_by_side_or_in_text_or_comments_are_not_nesting():
    wide = {"type": "note", "text": "[" * 99, "meta": {"a": [[]] * 99}}
    assert accepted(TOWN, wide, json.dumps(wide) + " # " + "{" * 99).diagnostics == []


@pytest.mark.parametrize("number", [NUMBER, -NUMBER])
def test_the_largest_number(number):
    assert accepted(TOWN, give(number)).players[0].holds["vp"] == number


@pytest.mark.parametrize(
    "number",
    [
        NUMBER + 1,
        -NUMBER - 1,
        f'"{NUMBER + 1}"',
        "1e7",
        "1e999",
        "1e" + "9" * 30,
        "9" * 9999,
        f'"{"9" * 9999}"',
    ],
    ids=lambda number: str(number)[:12],
)
def test_a_number_past_the_limit(number):
    assert refused(TOWN, give(number)).code == "too-large"


def test_numbers_in_the_rules_have_the_same_limit():
    accepted(HEADER | {"rules": {"storage": {"spaces": NUMBER}}})
    assert refused(TOWN | {"rules": {"rent": NUMBER + 1}}).code == "too-large"
    assert refused(TOWN, {"type": "rules", "set": {"rent": NUMBER + 1}, "why": "a"}).code == "too-large"


@pytest.mark.parametrize("number", ["1700000000000", "1e999", "9" * 9999], ids=lambda number: number[:13])
def test_numbers_in_meta_have_none(number):
    assert accepted(TOWN, f'{{"type":"stop","meta":{{"a":{number}}}}}').status == "stopped"


HEAVY = {
    "the largest record": (lambda: padded(RECORD), None),
    "the largest record in UTF-16": (lambda: padded(RECORD // 2 - 1).decode().encode("utf-16"), None),
    "one line of 15 MiB": (lambda: record(TOWN, note(15 << 20)), "too-large"),
    "15 MiB of brackets": (lambda: record(TOWN, nested(2 << 20)), "too-large"),
    "15 MiB of list items": (
        lambda: record(TOWN, nested(3).replace("[]", f"[{'[],' * (5 << 20)}0]")),
        "too-large",
    ),
    "a header of 15 MiB": (lambda: record(TOWN | {"meta": {"a": [[]] * (7 << 19)}}), "too-large"),
    "zeros that are no number": (lambda: record(TOWN, give(f'"{"0" * 250_000}x"')), "bad-line"),
    "a very long name": (lambda: record(TOWN, adjust("An" * 120_000)), "unknown-name"),
    "a heap of accents": (
        lambda: record(TOWN, adjust("\u0301" * 60_000 + "\u0323" * 60_000)),
        "unknown-name",
    ),
    "unclosed quotes": (lambda: record(TOWN, "{\u00a0" + '"\\' * 120_000), "bad-json"),
    "a crowd": (lambda: record(HEADER | {"players": [str(n) for n in range(20_000)]}), "bad-header"),
}


@capped
@pytest.mark.parametrize("case", HEAVY)
def test_heavy_input_is_judged_within_the_cap(case):
    data, code = HEAVY[case]
    done = run_process("check", "-", "--json", stdin=data(), preexec_fn=cap)
    assert (done.status, done.stderr) == (1 if code else 0, "")
    assert [d["code"] for d in done.json["diagnostics"]] == ([code] if code else [])


@capped
@pytest.mark.parametrize(
    "command",
    ["check", "replay", "compare --rules rent.toml", "stats", "report -o -", "rules show", "pin"],
)
def test_millions_of_blank_lines_are_passed_over_within_the_cap(command, saved):
    blanks = "\n" * (RECORD // 2 - 1000)
    saved('game = "little-town"', "rent = 2", name="rent.toml")
    game = saved(blanks, TOWN, blanks, {"type": "stop", "allow": ["cannot-pay"]}, name="game")
    done = run_process(*command.split(), game, preexec_fn=cap)
    assert done.status == 0, done.stderr


@pytest.mark.parametrize("filler", ["", " \t", "# a", "  // a", "\u00a0", "# \u00e9"])
def test_lines_keep_their_numbers_after_a_run_of_filler(filler):
    data = record(*[filler] * 2500, TOWN, *[filler] * 2500, "oops")
    assert error_in(data).line == 5002
    assert replay(data, line=5001).ok


@pytest.mark.parametrize(
    ("line", "code"),
    [(b"# \xe9", "bad-encoding"), (b"# \0", "bad-encoding"), (b" " * (LINE + 1), "too-large")],
    ids=["latin-1", "zero", "long"],
)
def test_a_fault_within_a_run_of_filler_is_found(line, code):
    error = error_in(record(TOWN, "", "#") + line + b"\n\n")
    assert (error.code, error.line) == (code, 4)


@pytest.mark.parametrize(
    ("lines", "codes"), [(100_000, ["no-edition"]), (100_001, ["too-large"]), (RECORD - 99, ["too-large"])]
)
def test_the_lines_of_a_rules_file(lines, codes):
    checked = run("rules", "check", "-", "--json", stdin='game = "little-town"' + "\n" * lines).json
    assert [d["code"] for d in checked["diagnostics"]] == codes


@posix
def test_a_record_with_the_longest_name_can_be_written(saved):
    assert run("pin", saved(TOWN, name="x" * 249 + ".jsonl")).status == 0


@capped
@pytest.mark.parametrize(
    "chunk", [b"x", b"\n", b"\r", b"\xff\xfe", record({"type": "note", "text": "again"})]
)
def test_an_endless_standard_input_is_refused_within_the_cap(chunk):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*PROGRAM, "check", "-"], bufsize=0, preexec_fn=cap, **pipes) as child:

        def feed():
            while True:
                child.stdin.write(chunk * 65536)

        with pytest.raises(BrokenPipeError):
            feed()
        errors = child.stderr.read()
    assert child.returncode == 1
    assert b"error[too-large]" in errors
