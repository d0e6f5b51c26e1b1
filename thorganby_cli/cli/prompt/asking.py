"""Single questions."""

import typer
from prompt_toolkit import prompt
from prompt_toolkit.application import get_app_session
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import InMemoryHistory

from thorganby_cli.cli import output
from thorganby_cli.engine.words import listed
from thorganby_cli.render.text import visible

_MOST_SHOWN = 4


def ring_bell() -> None:
    """Signal a refusal to a scorekeeper who is watching the table."""
    output.flush()
    get_app_session().output.bell()


def ask(question: str, choices: list[str] | None = None, default: str = "", recalled: str = "") -> str:
    """Ask for one line of text. The up arrow brings `recalled`. Ctrl-D gives up, as Ctrl-C does."""
    choices = [visible(choice) for choice in choices or ()]
    shown = f" ({listed(choices, 'or')})" if 0 < len(choices) <= _MOST_SHOWN else ""
    output.flush()
    try:
        completer = WordCompleter(choices, ignore_case=True, WORD=True) if choices else None
        history = InMemoryHistory([recalled] if recalled else [])
        return prompt(
            visible(f"{question}{shown}: "), completer=completer, default=default, history=history
        ).strip()
    except EOFError:
        raise typer.Abort from None


def agrees(question: str, default: bool) -> bool:
    """Ask until the answer is y, n or Enter, since the game's next entry may be typed here by mistake."""
    answers = {"": default, "y": True, "yes": True, "n": False, "no": False}
    while (typed := ask(f"{question}? {'Y/n' if default else 'y/N'}").lower()) not in answers:
        output.show(["Type y or n."])
    return answers[typed]
