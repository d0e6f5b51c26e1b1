"""`report --follow`: rewriting the second screen's page whenever the record changes."""

import signal
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import NoReturn

from thorganby_cli.cli import output
from thorganby_cli.cli.output_files import save_page, write_page
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.source import read_file
from thorganby_cli.render.text import Caution
from thorganby_cli.report.second_screen import SecondScreen

_SECONDS_BETWEEN_READS = 0.2
_ADVICE = "Open it in a browser: it follows the record until you press Ctrl-C."
_LAST_GOOD = "This is the last good table."
_STOPPED = "This page is no longer following the game."


class Follower:
    """Rewrites the page `target` from the record `file`. A problem is shown beside the last good table."""

    def __init__(self, file: str, target: str, force: bool) -> None:
        self._file, self._target, self._force = file, target, force
        self._screen = SecondScreen(file)
        self._data: bytes | None = None
        self._problem = ""
        self._warned_of = ""
        self._is_saved = True

    def run(self) -> NoReturn:
        """Keep the page up to date until Ctrl-C, SIGHUP or SIGTERM."""
        self._read(read_file(self._file))
        if not (html := self._screen.html(self._problem)):
            raise CannotRun(f"{self._file} has no game to follow yet: `thorganby check` says why")
        write_page(html, self._target, _ADVICE, self._force)
        self._warn(self._problem)
        signals = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGTERM")]
        signals = [each for each in signals if signal.getsignal(each) == signal.SIG_DFL]  # not under `nohup`
        for each in signals:
            signal.signal(each, signal.default_int_handler)
        try:
            while True:
                sleep(_SECONDS_BETWEEN_READS)
                self._update()
        finally:
            for each in signals:
                signal.signal(each, signal.SIG_DFL)
            with suppress(CannotRun):
                self._save(f"{_STOPPED} {self._problem}".strip())

    def _update(self) -> None:
        before = self._data, self._problem
        try:
            self._read(read_file(self._file))  # two writes can share a time and size, so compare bytes
        except CannotRun:
            self._data, self._problem = None, f"The record cannot be read. {_LAST_GOOD}"
        if self._is_saved and (self._data, self._problem) == before:
            return
        try:
            self._save(self._problem)
        except CannotRun as error:  # Windows refuses while the browser is reading the page
            self._is_saved = False
            self._warn(f"{error}; still trying")
        else:
            self._is_saved = True
            self._warn(self._problem)

    def _read(self, data: bytes) -> None:
        if data != self._data:
            self._data, error = data, self._screen.read(data)
            self._problem = f"Line {error.line} has an error ({error.code}). {_LAST_GOOD}" if error else ""

    def _save(self, problem: str) -> None:
        if html := self._screen.html(problem):
            save_page(Path(self._target), html)

    def _warn(self, problem: str) -> None:
        if problem != self._warned_of:
            output.warn([Caution(problem) if problem else "The page is up to date again."])
        self._warned_of = problem
