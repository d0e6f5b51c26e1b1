"""Picking one row of a list with the arrows. Typing narrows the list."""

import re
import shutil
from collections.abc import Sequence

import typer
from msgspec import Struct
from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from thorganby_cli.cli import output
from thorganby_cli.render.text import clipped, visible

_OTHER_ROWS = 4
"""The heading, the count of the rows that are out of sight, the prompt, and the line that was typed."""


class Row(Struct, frozen=True):
    text: str
    labels: frozenset[str] = frozenset()
    """Words in lower case that select the row when typed whole, such as its round."""


def narrowed(rows: Sequence[Row], typed: str) -> list[int]:
    """The indexes of the rows that match each typed word: as a label, or else as the start of a word."""
    kept = list(range(len(rows)))
    for word in typed.casefold().split():
        starts = re.compile(rf"(?<!\w){re.escape(word)}")
        labelled = [index for index in kept if word in rows[index].labels]
        kept = labelled or [index for index in kept if starts.search(rows[index].text.casefold())]
    return kept


def pick_row(heading: str, prompt: str, rows: Sequence[Row], start: int = 0, typed: str = "") -> int:
    """The index of the row that is picked. Esc and Ctrl-D give up, as Ctrl-C does."""
    picker = _Picker(heading, prompt, rows, start, typed)
    session: PromptSession[str] = PromptSession(
        picker.message, key_bindings=picker.keys(), erase_when_done=True
    )
    session.default_buffer.on_text_changed += picker.narrow
    output.flush()
    try:
        session.prompt(default=typed)
    except EOFError:
        raise typer.Abort from None
    return picker.kept[picker.at]


class _Picker:
    def __init__(self, heading: str, prompt: str, rows: Sequence[Row], start: int, typed: str) -> None:
        self._heading, self._prompt, self._rows = heading, prompt, rows
        self.kept = narrowed(rows, typed)
        self.at = self.kept.index(start) if start in self.kept else 0
        """Which of the `kept` rows is marked."""
        self._top = 0

    def narrow(self, buffer: Buffer) -> None:
        self.kept, self.at, self._top = narrowed(self._rows, buffer.text), 0, 0

    def keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("up")
        @keys.add("down")
        @keys.add("pageup")
        @keys.add("pagedown")
        def move(event: KeyPressEvent) -> None:
            steps = {"up": -1, "down": 1, "pageup": -self._height(), "pagedown": self._height()}
            self.at = max(min(self.at + steps[event.key_sequence[0].key], len(self.kept) - 1), 0)

        @keys.add("escape", eager=True)
        def give_up(event: KeyPressEvent) -> None:
            event.app.exit(exception=EOFError)

        @keys.add("enter", filter=Condition(lambda: not self.kept))
        def refuse(event: KeyPressEvent) -> None:
            event.app.output.bell()

        return keys

    def _height(self) -> int:
        return min(max(shutil.get_terminal_size().lines - _OTHER_ROWS, 1), len(self._rows))

    def message(self) -> StyleAndTextTuples:
        """The list keeps its height as it narrows, so that the prompt stays where it is."""
        height = self._height()
        self._top = min(max(self._top, self.at - height + 1), self.at)
        in_sight = self.kept[self._top : self._top + height]
        lines = [
            ("reverse", f"> {self._rows[index].text}")
            if place == self.at
            else ("", f"  {self._rows[index].text}")
            for place, index in enumerate(in_sight, self._top)
        ] or [("", "  Nothing matches. Backspace widens the list.")]
        lines += [("", "")] * (height - len(lines))
        unseen = {"above": self._top, "below": len(self.kept) - self._top - len(in_sight)}
        more = "".join(f"{count} more {where}. " for where, count in unseen.items() if count)
        lines = [("bold", self._heading), *lines, ("dim", f"{more}Arrows and Enter pick. Esc gives up.")]
        width = output.width() - 1
        return [*((style, f"{clipped(visible(text), width)}\n") for style, text in lines), ("", self._prompt)]
