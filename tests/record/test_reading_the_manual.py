"""Each example in docs/record.md, added to its opening, does what the page says."""

import re

import pytest

from tests.helpers import ROOT, run

PAGE = (ROOT / "docs" / "record.md").read_text(encoding="utf-8")
(OPENING, _), *EXAMPLES = re.findall(r"```jsonl\n(.*?)```\n(?:```text\n(.*?)```)?", PAGE, re.DOTALL)


@pytest.mark.parametrize(("lines", "diagnostic"), [("", ""), *EXAMPLES], ids=range(len(EXAMPLES) + 1))
def test_an_example(saved, lines, diagnostic):
    done = run("check", saved(OPENING + lines))
    assert (done.status, done.stderr.partition("\n")[0]) == (1 if diagnostic else 0, diagnostic.strip())
