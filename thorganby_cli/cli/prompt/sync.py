"""`.sync`: questions about the table, whose answers make one `position` entry or each player's tally."""

import typer
from prompt_toolkit.history import History

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt.asking import ask
from thorganby_cli.cli.prompt.entering import RefusalMenu, make_entry
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.engine.abbreviations import NOTHING, pick, player_word
from thorganby_cli.engine.diagnostics import Hint, Refusal, in_shorthand
from thorganby_cli.engine.names import Names
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.tallies import item_names, piece_names, tally_in_words
from thorganby_cli.render.text import Bad, Faint, styled, wrapped
from thorganby_cli.scorekeeping.echo import News, hints_text
from thorganby_cli.scorekeeping.entries import Request
from thorganby_cli.scorekeeping.offers import as_announced
from thorganby_cli.shorthand.positions import PositionQuestions, Topic
from thorganby_cli.shorthand.tallies import FINAL, ROUND

_BACK = (".back", "back", "<")
_MORE = "+"
_KEYS = (
    f"Enter keeps the value in brackets, and an answer replaces it. Start with {_MORE} to add to it, or "
    f"edit it with the up arrow. {NOTHING} is nothing, .back goes back, and Ctrl-C gives up."
)
_TABLE = "table"
_WORDS = Names("word after .sync", [FINAL, _TABLE])
_STARTS = (
    Hint(".sync", "from a game in progress: say how the table stands"),
    Hint(".sync 6, .sync final", "with no moves: count after round 6, or at the end"),
)


def ways_to_start(width: int) -> list[str]:
    return ["Start from the beginning, with the first entry. Or start:", *hints_text(_STARTS, width)]


def tally_start(referee: Referee, words: list[str]) -> str:
    """How each player's entry starts, if the words after `.sync` ask for tallies. Otherwise ""."""
    text, state = " ".join(words).lower().removeprefix(ROUND).strip(), referee.state
    if text.isdecimal():
        return f"{ROUND} {text}"
    asked = pick(text, _WORDS) if words else FINAL if state.finished else _TABLE
    has_final_table = state.finished and not state.tallies
    return FINAL if asked == FINAL and not has_final_table else ""


def ask_for_tallies(record: OpenRecord, start: str) -> News:
    """Ask one question for each player. Each answer is saved at once."""
    referee = record.referee()
    state, players = referee.state, referee.state.present
    tallies = referee.game.tallies()
    vocabulary = sorted({*referee.game.goods(state.rules), *piece_names(state), *item_names(state)})
    values = {seat: tally_in_words(each.tally) for seat, each in state.tallies.items()}
    explanation = (
        f"all that each player has. Example: {tallies.example(state)}. Pieces may be named, and an item of "
        "the score may be given as: 6 points for ITEM"
    )
    _hint(_KEYS, "")
    _hint(explanation)
    index, typed = 0, ""
    while index < len(players):
        name, value = players[index].name, values.get(players[index].seat, "")
        question = f"{name} {'at the end' if start == FINAL else f'after {start}'}"
        if (answer := _answer(question, value, typed, vocabulary, explanation)) is None:
            index, typed = max(index - 1, 0), ""
            continue
        outcome = make_entry(record, Request(f"{start} {player_word(name, state.names)} {answer}"))
        if isinstance(outcome, RefusalMenu):
            _complain(outcome.found.refusal)
            if outcome.found.code in waivable(referee.game):
                _hint(f"If the table let it stand, add  allow:{outcome.found.code}")
            typed = answer
        else:
            output.show(outcome.text())
            values[players[index].seat] = answer
            index, typed = index + 1, ""
    return News()


def _answer(question: str, value: str, typed: str, vocabulary: list[str], explanation: str) -> str | None:
    """The whole answer, or None to go back. `typed` is an earlier answer, to be mended."""
    while True:
        typed = ask(f"{question} [{value or NOTHING}]", vocabulary, typed, value)
        before, _, last = typed.rpartition(" ")
        if last.lower() in _BACK:
            return None
        if not (last == "?" or last.startswith(".")):  # a call for help, or a command of the main prompt
            return f"{value} {typed[1:]}".strip() if typed.startswith(_MORE) else typed or value
        typed = before and f"{before} "
        _hint(explanation)
        _hint(f"{_KEYS} Other commands must wait.")


def ask_for_position(referee: Referee, words: list[str], history: History) -> str:
    """The entry, or nothing if no answer differs. Even after Ctrl-C, the history gets it."""
    final = bool(words)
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
            _hint(_explanation(topic))
        if _ask_one(questions, topic, vocabulary):
            done.append(topic)
        else:
            due = questions.topics[questions.topics.index(done.pop() if done else topic) :][::-1]


def _ask_one(questions: PositionQuestions, topic: Topic, vocabulary: list[str]) -> bool:
    """Ask until the answer is sound, or is given twice. Returns False to go back."""
    value, question, typed = questions.value(topic), questions.question(topic), ""
    while (answer := _answer(question, value, typed, vocabulary, _explanation(topic))) is not None:
        typed = answer
        try:
            faults = questions.answer(topic, answer)
        except Refusal as refusal:
            _complain(refusal)
            continue
        if not faults:
            return True
        _complain(faults[0])
        _hint("Mend it; or Enter goes on, if a later answer will settle it or the table allowed it.")
    return False


def _explanation(topic: Topic) -> str:
    return f"{topic.clause.meaning}. Example: {topic.clause.example}"


def _hint(text: str, indent: str = "   ") -> None:
    output.show(styled(Faint, wrapped(text, output.width(), indent)))


def _complain(refusal: Refusal) -> None:
    output.show(styled(Bad, wrapped(refusal.message, output.width())))
    for remedy in in_shorthand(refusal.remedies):
        output.show(wrapped(remedy, output.width(), "   help: "))
