"""The terminal. The screen is the text of the prompt: it is redrawn on a resize, and erased on Enter.

Everything else is printed as usual, and so stays in the terminal's own scrollback.
"""

import shutil
from collections.abc import Callable
from functools import lru_cache

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.buffer import CompletionState
from prompt_toolkit.completion import Completer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FloatContainer
from prompt_toolkit.layout.processors import (
    ConditionalProcessor,
    Processor,
    Transformation,
    TransformationInput,
)
from prompt_toolkit.styles import Style
from prompt_toolkit.utils import is_dumb_terminal

from thorganby_cli.cli import output
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Bad, Caution, Faint, Heading, clipped, display_width, visible
from thorganby_cli.scorekeeping.echo import News
from thorganby_cli.scorekeeping.screen import screen_text
from thorganby_cli.views.lookup import reminder

_STYLES: dict[type[str], str] = {Heading: "bold", Faint: "dim", Bad: "ansired", Caution: "ansiyellow"}
_STYLE = Style.from_dict({"bottom-toolbar": "noreverse"})
_OTHER_ROWS = 3
"""The prompt, the hints under it, and the last line that was printed, which says who is next."""
_GAP = "  "
_STARS = "******"


class Screen:
    def __init__(self, history: History, completer: Completer) -> None:
        self._session: PromptSession[str] = PromptSession(
            history=history, completer=completer, reserve_space_for_menu=0, style=_STYLE, erase_when_done=True
        )
        for container in self._session.layout.walk():
            if isinstance(container, FloatContainer):
                container.floats = []  # a menu would cover the table, so the choices go under the prompt
        self.drafts: set[str] = set()
        """Each text that the latest line held while it was typed or recalled."""
        self._session.default_buffer.on_text_changed += lambda buffer: self.drafts.add(buffer.text.strip())

    def read(
        self, prompt: str, referee: Referee | None, news: News | None, hint: str, draft: str = ""
    ) -> str:
        """Read a line. Without news, no table is drawn, so that what was printed last stays in view."""
        buffer = self._session.default_buffer

        @lru_cache(maxsize=1)
        def reminder_for(entry: str) -> str:
            return reminder(referee.position, entry) if referee else ""

        def toolbar() -> StyleAndTextTuples:
            """A reminder takes the row of the line that says who is next, which scrolls out of sight."""
            text = clipped(visible(reminder_for(buffer.text)), get_app().output.get_size().columns - 1)
            return [("", text and f"{text}\n"), *_hints(buffer.complete_state, hint)]

        while True:
            output.flush()
            self.drafts = {draft}
            try:
                typed = self._session.prompt(
                    _message(prompt, referee, news, lambda: bool(reminder_for(buffer.text))),
                    bottom_toolbar=toolbar,
                    default=draft,
                )
            except KeyboardInterrupt:
                if not buffer.text:
                    raise
                draft = ""
            else:
                output.show(prompt + line for line in typed.splitlines())
                return typed


class _Mask(Processor):
    """Shows the same stars for any text, since a plan's length tells how many places it names."""

    def apply_transformation(self, transformation_input: TransformationInput) -> Transformation:
        stars = _STARS if transformation_input.document.text else ""
        return Transformation([("", stars)], source_to_display=lambda _: len(stars))


def read_secret(prompt: str, referee: Referee, news: News, typed: str) -> str:
    """Read a line that is masked until Tab is pressed. It reaches neither the history nor the scrollback."""
    keys, masked = KeyBindings(), True

    @keys.add("tab")
    def toggle(event: KeyPressEvent) -> None:
        nonlocal masked
        masked = not masked

    session: PromptSession[str] = PromptSession(
        _message(prompt, referee, news),
        input_processors=[ConditionalProcessor(_Mask(), Condition(lambda: masked))],
        key_bindings=keys,
        bottom_toolbar=lambda: _hints(None, "Tab shows or hides what you type. Ctrl-C stops."),
        style=_STYLE,
        erase_when_done=True,
    )
    output.flush()
    return session.prompt(default=typed).strip()


def _message(
    prompt: str, referee: Referee | None, news: News | None, has_reminder: Callable[[], bool] = lambda: False
) -> Callable[[], StyleAndTextTuples]:
    sizes = set()

    @lru_cache(maxsize=1)
    def table(rows: int, columns: int) -> list[str]:
        return screen_text(referee, news, columns, rows - _OTHER_ROWS) if referee and news else []

    def fitted(rows: int, columns: int) -> StyleAndTextTuples:
        sizes.add((rows, columns))
        lines = table(rows, columns)
        # After a resize, the line that was printed above the screen may be out of sight.
        if referee and news and len(sizes) > 1 and not has_reminder():
            lines = [Heading(clipped(referee.position.turn().text, columns)), *lines]
        return [*((_STYLES.get(type(line), ""), f"{visible(line)}\n") for line in lines), ("", prompt)]

    if is_dumb_terminal():  # there, the library does not ask for the size
        return lambda: fitted(*reversed(shutil.get_terminal_size()))
    return lambda: fitted(*get_app().output.get_size())


def _hints(state: CompletionState | None, otherwise: str) -> StyleAndTextTuples:
    """The words that may come next, with their meanings if there is room, or else the chosen one's."""
    width = get_app().output.get_size().columns - 1
    if not state:
        return [(_STYLES[Faint], clipped(visible(otherwise), width))]
    choices, chosen = state.completions, state.current_completion
    texts = [
        f"{each.text} ({each.display_meta_text})" if each.display_meta_text else each.text for each in choices
    ]
    if display_width(_GAP.join(texts)) > width:
        texts = [text if each is chosen else each.text for each, text in zip(choices, texts, strict=True)]
    first, at = 0, state.complete_index or 0
    while first < at and display_width(_GAP.join(texts[first : at + 1])) > width - len("  ..."):
        first += 1
    fragments: StyleAndTextTuples = []
    for each, text in zip(choices[first:], texts[first:], strict=True):
        if fragments and display_width(text) > width - len("..."):
            return [*fragments, ("", "...")]
        fragments += [("reverse" if each is chosen else "", text), ("", _GAP)]
        width -= display_width(text + _GAP)
    return fragments
