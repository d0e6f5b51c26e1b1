"""`.sync`: questions about the table, whose answers make one `position` entry."""

import typer
from prompt_toolkit.history import History

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import ask
from thorganby_cli.engine.abbreviations import NOTHING, pick
from thorganby_cli.engine.diagnostics import Hint, Refusal, in_shorthand
from thorganby_cli.engine.names import Names
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Bad, Faint, styled, wrapped
from thorganby_cli.scorekeeping.echo import hints_text
from thorganby_cli.scorekeeping.offers import as_announced
from thorganby_cli.shorthand.positions import PositionQuestions, Topic

_BACK = (".back", "back", "<")
_KEYS = f"Enter keeps a value, {NOTHING} is nothing, .back goes back, and Ctrl-C gives up."
_STARTS = (
    Hint(".sync", "from a game in progress: say how the table stands"),
    Hint(".sync final", "from a final table: a score pad"),
)


def ways_to_start(width: int) -> list[str]:
    return ["Start from the beginning, with the first entry. Or start:", *hints_text(_STARTS, width)]


def ask_for_position(referee: Referee, words: list[str], history: History) -> str:
    """The entry, or nothing if no answer differs. Even after Ctrl-C, the history gets it."""
    final = bool(words and pick(" ".join(words), Names("word after .sync", ["final"])))
    questions = PositionQuestions(as_announced(referee.position), final or referee.state.finished)
    vocabulary = [id_ for names in referee.game.shorthand().vocabulary(referee.state) for id_ in names]
    _hint(_KEYS, "")
    try:
        _ask_all(questions, sorted(set(vocabulary)))
    except (KeyboardInterrupt, typer.Abort):
        if questions.entry:
            output.show(["Nothing is written. Up arrow brings back the answers so far."])
        raise
    finally:
        if questions.entry:
            history.append_string(questions.entry)
    if not questions.entry:
        output.show(["The table is as the referee has it, so nothing is written."])
    return questions.entry


def _ask_all(questions: PositionQuestions, vocabulary: list[str]) -> None:
    due, done, explained = questions.topics[::-1], list[Topic](), set()
    while due:
        if not questions.applies(topic := due.pop()):
            continue
        if topic.clause not in explained:
            explained.add(topic.clause)
            _explain(topic)
        if _ask_one(questions, topic, vocabulary):
            done.append(topic)
        else:
            due = questions.topics[questions.topics.index(done.pop() if done else topic) :][::-1]


def _ask_one(questions: PositionQuestions, topic: Topic, vocabulary: list[str]) -> bool:
    """Ask until the answer is sound, or is given twice. Returns False to go back."""
    value, question = questions.value(topic), questions.question(topic)
    if topic.clause.lists_pieces:
        typed = value and f"{value} "
    else:
        typed, question = "", f"{question} [{value or NOTHING}]"
    while True:
        typed = ask(question, vocabulary, typed)
        before, _, last = typed.rpartition(" ")
        if last.lower() in _BACK:
            return False
        try:
            faults = questions.answer(topic, typed)
        except Refusal as refusal:
            if last == "?" or last.startswith("."):  # a call for help, or a command of the main prompt
                typed = before and f"{before} "
                _explain(topic)
                _hint(f"{_KEYS} Other commands must wait.")
            else:
                _complain(refusal)
            continue
        if not faults:
            return True
        _complain(faults[0])
        _hint("Mend it; or Enter goes on, if a later answer will settle it or the table allowed it.")


def _explain(topic: Topic) -> None:
    _hint(f"{topic.clause.meaning}. Example: {topic.clause.example}")


def _hint(text: str, indent: str = "   ") -> None:
    output.show(styled(Faint, wrapped(text, output.width(), indent)))


def _complain(refusal: Refusal) -> None:
    output.show(styled(Bad, wrapped(refusal.message, output.width())))
    for remedy in in_shorthand(refusal.remedies):
        output.show(wrapped(remedy, output.width(), "   help: "))
