"""Verdicts as JUnit XML, which CI services display. Each record is a test case."""

import io
from contextlib import suppress
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, iterparse, tostring

from thorganby_cli.cli.output_files import require_replaceable
from thorganby_cli.cli.runner import SUFFIX
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.source import STANDARD_INPUT
from thorganby_cli.record.writer import overwrite
from thorganby_cli.render.text import visible
from thorganby_cli.views.verdict import Verdict
from thorganby_cli.views.verdict_text import is_unreadable

_SUITE = "thorganby check"


class JUnitReport:
    def __init__(self, path: str, force: bool) -> None:
        """Check the path before the run, so that `--junit *.jsonl` cannot overwrite a record."""
        self._path, self._force = Path(path), force
        self._suite = Element("testsuite", name=_SUITE)
        if path == STANDARD_INPUT or path.lower().endswith(SUFFIX) or self._path.is_dir():
            raise CannotRun(f"will not write the report to {path}: give --junit a name such as report.xml")
        self._require_replaceable()

    def _require_replaceable(self) -> None:
        require_replaceable(self._path, "a JUnit report", _is_ours, self._force)

    def _add_case(self, file: str, game: str | None) -> Element:
        name = _xml_safe(file)
        return SubElement(self._suite, "testcase", classname=game or "unknown", name=name, file=name)

    def add_skipped(self, file: str, game: str | None) -> None:
        SubElement(self._add_case(file, game), "skipped", message="the rules file is for another game")

    def add(self, verdict: Verdict, diagnostics: list[str]) -> None:
        case = self._add_case(verdict.file, verdict.game)
        text = "\n".join(map(_xml_safe, diagnostics))
        if not verdict.ok:
            first = next(each for each in verdict.diagnostics if each.severity == "error")
            kind = "error" if is_unreadable(verdict) else "failure"
            SubElement(case, kind, type=first.code, message=_xml_safe(first.message)).text = text
            if first.line:
                case.set("line", str(first.line))
        elif text:
            SubElement(case, "system-err").text = text

    def save(self) -> None:
        counts = {
            "tests": "testcase",
            "failures": "testcase/failure",
            "errors": "testcase/error",
            "skipped": "testcase/skipped",
        }
        totals = {name: str(len(self._suite.findall(path))) for name, path in counts.items()}
        self._suite.attrib.update(totals)
        root = Element("testsuites", totals)
        root.append(self._suite)
        indent(root)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CannotRun(f"cannot write {self._path}: {error.strerror}") from None
        self._require_replaceable()  # again, since the file may have appeared during the run
        overwrite(str(self._path), tostring(root, "utf-8", xml_declaration=True) + b"\n")


def _is_ours(xml: bytes) -> bool:
    with suppress(ParseError, ValueError, LookupError):  # the last two come from a bad encoding
        elements = (element for _, element in islice(iterparse(io.BytesIO(xml), ["start"]), 2))
        return any(each.tag == "testsuite" and each.get("name") == _SUITE for each in elements)
    return False


def _xml_safe(text: str) -> str:
    """Escape the characters that XML cannot hold, even as references."""
    return visible(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
