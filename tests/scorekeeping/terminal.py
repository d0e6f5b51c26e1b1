"""The program in a real terminal, for the tests of the prompt."""

import os
import time

from tests.helpers import PROGRAM

_TIMEOUT = 60  # seconds; only a failing test waits this long

_PROMPT_CLOSED = b"\x1b[?2004l"  # bracketed paste is turned off


class Terminal:
    """The program on an 80-column screen."""

    def __init__(self, *args, rows=24):
        import pexpect
        import pyte

        self._errors = (pexpect.TIMEOUT, pexpect.EOF)
        self._screen = pyte.Screen(80, rows)
        self.scrollback = []
        scroll = self._screen.index

        def keep_and_scroll():
            if self._screen.cursor.y == self._screen.lines - 1:
                self.scrollback.append(self._text(0))
            scroll()

        self._screen.index = keep_and_scroll
        self._stream, self._output = pyte.ByteStream(self._screen), bytearray()
        env = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
        self.child = pexpect.spawn(
            PROGRAM[0], [*PROGRAM[1:], *map(str, args)], env=env, dimensions=(rows, 80)
        )
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0.01
        self._screen.write_process_input = self.child.send

    def wait(self, done):
        deadline = time.monotonic() + _TIMEOUT
        while not done():
            assert time.monotonic() < deadline, "\n".join(self._screen.display)
            try:
                output = self.child.read_nonblocking(65536, 0.05)
            except self._errors:
                continue
            self._output += output
            self._stream.feed(output)

    def _text(self, row, end=80):
        """Much quicker than `display`, which measures every character on the screen."""
        cells = self._screen.buffer[row]
        return "".join([cells[column].data for column in range(end)]) if cells else ""

    def is_after(self, prompt):
        cursor = self._screen.cursor
        return self._text(cursor.y, cursor.x).rstrip().endswith(prompt)

    def rows(self):
        return [self._text(row).rstrip() for row in range(self._screen.lines)]

    def sees(self, *texts, scrolled=40):
        """On the screen, or that many lines above it. Spaces do not count: a line may break anywhere."""
        wanted = [text.replace(" ", "") for text in texts]

        def all_shown():
            shown = "".join(self.scrollback[max(len(self.scrollback) - scrolled, 0) :] + self.rows()).replace(
                " ", ""
            )
            return all(text in shown for text in wanted)

        self.wait(all_shown)

    def answers(self, prompt, keys):
        """Type a line once the cursor stands after the prompt."""
        self.wait(lambda: self.is_after(prompt))
        start = len(self._output)
        self.child.send(keys + "\r")
        # Until the prompt closes it may be drawn again, and would be answered twice.
        self.wait(lambda: self._output.find(_PROMPT_CLOSED, start) >= 0)

    def enters(self, *entries):
        for entry in entries:
            self.answers(">", entry)

    def fixes(self, words, action):
        """Pick the first entry that the words leave in the list of `.fix`, and then the action."""
        self.enters(".fix")
        self.answers("Which entry:", words)
        self.answers("Action:", action)

    def agrees(self):
        """Give a correction no reason, and write it."""
        self.answers("none):", "")
        self.answers("y/m/n:", "")

    @property
    def bells(self):
        return self._output.count(b"\a")

    def status(self, keys=""):
        if keys:
            self.wait(lambda: self.is_after(">"))
            self.child.send(keys)
        self.wait(lambda: not self.child.isalive())
        return self.child.exitstatus
