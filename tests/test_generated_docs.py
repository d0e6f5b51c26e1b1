import re
import subprocess

import pytest

from tests.helpers import ROOT, needs, run
from thorganby_cli.cli.outline import outline
from tools import roff
from tools.make_docs import committed, pages

MAN_PAGES = sorted(ROOT.glob("man/*/*"))


def groff(text):
    command = ["groff", "-t", "-man", "-ww", "-Tutf8", "-rLL=1000n", "-P-cbou"]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)


def formatted(name):
    return groff((ROOT / "man" / f"man{name[-1]}" / name).read_text()).stdout


def test_the_committed_pages_are_current():
    wanted = pages()
    found = {path: path.read_text("utf-8") for path in committed()}
    stale = sorted(path.name for path in wanted | found if wanted.get(path) != found.get(path))
    assert not stale, "run `make docs`"


@needs("groff")
@pytest.mark.parametrize("path", MAN_PAGES, ids=lambda path: path.name)
def test_groff_has_no_warning(path):
    done = subprocess.run(["groff", "-man", "-ww", "-z", "-Tutf8", path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@needs("groff")
def test_groff_would_warn():
    assert "XX" in groff(".TH A 1\n.XX\n").stderr


@needs("groff")
def test_text_comes_through_groff_as_it_was_typed():
    text = ".a \\fB --b 'c' \"d\" ~/e ^ Zo\u00eb"
    page = roff.page("a", 1, "A.", {"B": [*roff.paragraphs([text]), *roff.example([text])]})
    assert groff(page).stdout.count(text) == 2


@needs("groff")
@pytest.mark.parametrize("words", [command.words for command in outline().walk()], ids=" ".join)
def test_a_page_has_every_option_and_example_of_the_help(words):
    help, page = run(*words[1:], "--help").stdout, formatted(f"{'-'.join(words)}.1")
    examples = re.findall(r"^(?:    |  Example: )(thorganby .*)", help, re.MULTILINE)
    assert examples
    assert [text for text in examples + re.findall(r"--[a-z-]+", help) if text not in page] == []


@needs("groff")
def test_every_code_is_in_both_manuals():
    codes = {each["code"] for each in run("explain", "--json").json["codes"]}
    assert codes <= set(formatted("thorganby-record.5").split())
    page = (ROOT / "docs" / "reference" / "errors.md").read_text("utf-8")
    assert codes == set(re.findall(r"^\| `(\S+)`", page, re.MULTILINE))
