"""The examples in README.md and docs/ are run as a reader would run them.

Each page gets a scratch folder: an empty one for a guide, and otherwise one with copies of records/ and
examples/. Its `console` blocks run in one shell, 80 columns wide, and then its `pycon` blocks as one doctest.
In both, `...` stands for any text. A command goes on over lines that start with `> `, after a backslash, or
through a here-document. Other blocks, such as `sh`, are not run.
"""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig
import textwrap
from contextlib import chdir
from typing import NamedTuple

import pytest

from tests.helpers import ROOT, needs

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
GUIDES = ("scorekeeper", "designer", "programmer")
FENCED = re.compile(r"^( *)```(\w*).*\n((?:.*\n)*?)\1```$", re.MULTILINE)
DIVIDER = "\x1e"


class Example(NamedTuple):
    line: int
    command: str
    shown: str


def blocks(text, language):
    """Each block's text, with the number of its first line."""
    for found in FENCED.finditer(text):
        if found[2] == language:
            yield text.count("\n", 0, found.start(3)) + 1, textwrap.dedent(found[3])


def examples(text):
    for line, block in blocks(text, "console"):
        before, *parts = re.split(r"^\$ ", block, flags=re.MULTILINE)
        assert not before, f"line {line}: a console block starts with `$ `"
        for part in parts:
            command, *rest = part.splitlines()
            while rest and (rest[0].startswith("> ") or is_unfinished(command)):
                command += "\n" + rest.pop(0).removeprefix("> ")
            yield Example(line, command, "\n".join(rest))
            line += part.count("\n")


def is_unfinished(command):
    document = re.search(r"(?<!<)<< ?['\"]?(\w+)", command)
    return command.endswith("\\") or (document and document[1] not in command.splitlines())


def matches(shown, printed):
    shown, printed = ("\n".join(map(str.rstrip, text.rstrip().splitlines())) for text in (shown, printed))
    return doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)


def console_faults(text, folder):
    found = list(examples(text))
    # The divider must not disturb the status that `echo $?` shows.
    script = "".join(f"{each.command}\nlast=$?; printf {DIVIDER}; (exit $last)\n" for each in found)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    outputs = subprocess.run(
        ["bash", "-c", script],
        cwd=folder,
        env={**os.environ, "PATH": path, "COLUMNS": "80", "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=600,
    ).stdout.split(DIVIDER)
    faults = [
        f"line {each.line}: $ {each.command}\n--- the page shows\n{each.shown}\n--- it prints\n{printed}"
        for each, printed in zip(found, outputs, strict=False)
        if not matches(each.shown, printed)
    ]
    if len(outputs) <= len(found):
        faults.append(f"line {found[len(outputs) - 1].line}: the shell ended here")
    return faults


def pycon_faults(text, folder):
    faults, names = [], {}
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    with chdir(folder):
        for line, block in blocks(text, "pycon"):
            test = doctest.DocTestParser().get_doctest(block, names, "the page", "the page", line - 1)
            assert test.examples, f"line {line}: a pycon block has lines that start with `>>> `"
            runner.run(test, out=faults.append, clear_globs=False)
            names = test.globs
    return faults


@needs("bash")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_the_pages_examples_print_what_it_shows(page, tmp_path):
    for folder in () if page.stem in GUIDES else ("records", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    text = page.read_text("utf-8")
    if faults := console_faults(text, tmp_path) + pycon_faults(text, tmp_path):
        pytest.fail("\n".join(faults), pytrace=False)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = set()
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = (page.parent / (path or page.name)).resolve()
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"
            linked.add(target)
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []


@needs("bash")
@pytest.mark.parametrize(
    ("session", "faults"),
    [
        ("$ echo one two\none ...", 0),
        ("$ echo one\ntwo", 1),
        ("$ echo one", 1),
        ("$ echo one >&2; false\none\n$ echo $?\n1", 0),
        ("$ false\n$ echo $?\n0", 1),
        ("$ cat > a <<'END'\none\nEND\n$ cat \\\n  a\none", 0),
        ("$ exit\n$ true", 1),
    ],
)
def test_a_wrong_console_example_is_found(session, faults, tmp_path):
    assert len(console_faults(f"```sh\n$ echo no\n```\n```console\n{session}\n```\n", tmp_path)) == faults


@pytest.mark.parametrize(("shown", "faults"), [(2, 0), (3, 1)])
def test_a_wrong_python_example_is_found(shown, faults, tmp_path):
    page = f"```pycon\n>>> n = 1\n```\n\n```pycon\n>>> n + 1\n{shown}\n```\n"
    assert len(pycon_faults(page, tmp_path)) == faults
