"""The prompt's loop: show the table, read a line, and act on it."""

from collections.abc import Sequence
from contextlib import suppress

import typer

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt import closing, suggestions
from thorganby_cli.cli.prompt.asking import ring_bell
from thorganby_cli.cli.prompt.commands import help_text, read_command, read_steps
from thorganby_cli.cli.prompt.completion import EntryCompleter, EntryHistory, past_entries
from thorganby_cli.cli.prompt.correcting import undo_steps
from thorganby_cli.cli.prompt.entering import (
    EDIT,
    WAYS_ON,
    Choice,
    RefusalMenu,
    is_unnamed_turn,
    make_entry,
    with_decision,
)
from thorganby_cli.cli.prompt.looking_up import rule_text
from thorganby_cli.cli.prompt.open_record import OpenRecord
from thorganby_cli.cli.prompt.screen import Screen
from thorganby_cli.cli.prompt.secret import take_plans
from thorganby_cli.cli.prompt.sync import ask_for_position, ask_for_tallies, tally_start, ways_to_start
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.corrections.edits import LineEdit
from thorganby_cli.engine.diagnostics import CannotRun, Refusal, SetRule, in_shorthand
from thorganby_cli.engine.lines import Unseen
from thorganby_cli.engine.words import quoted
from thorganby_cli.referee.knowledge import REFEREE, TABLE, known_to
from thorganby_cli.referee.referee import Referee
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Bad, Caution, clipped, paragraphs, styled, visible, wrapped
from thorganby_cli.scorekeeping import echo as view
from thorganby_cli.scorekeeping import offers
from thorganby_cli.scorekeeping.echo import News, entry_news
from thorganby_cli.scorekeeping.entries import Request
from thorganby_cli.scorekeeping.logbook import InvalidRecord, Logbook, sound
from thorganby_cli.scorekeeping.offers import as_announced
from thorganby_cli.scorekeeping.plans import planners
from thorganby_cli.slips.findings import Mend
from thorganby_cli.views.diagnostics import source_lines
from thorganby_cli.views.public import HIDDEN, as_shown
from thorganby_cli.views.score import score_text
from thorganby_cli.views.state import moves_text, state_text, turn_text

_GUIDED_ROUNDS = 1
"""Through setup and this many rounds, the screen has examples."""
_MORE_HELP = "`? NAME` gives a rule; `help` lists the commands, and `help all` the shorthand."
_ANSWER_A_REFUSAL = ("allow", "adjust", "park", "fix", "undo", "sync")
_VIEWS = {"board": state_text, "state": state_text, "score": score_text, "moves": moves_text}


class Session:
    def __init__(self, book: Logbook, secrets: bool | None) -> None:
        self._record = OpenRecord(book, secrets)
        self._referee: Referee | None = None
        """The referee, or None while the record has an error."""
        self._shown: bytes | None = None
        """The record when it was last described."""
        self._latest = News()
        """What the screen said when the record last changed."""
        self._news: News | None = self._latest
        """What the screen says now. None after a command whose output must stay in view."""
        self._refused: RefusalMenu | None = None
        self._holds_turns = False
        """Whether a turn must name its player, because the refusal may have gone unnoticed."""
        self._draft = ""
        """The text with which the next prompt opens."""
        self._numbered: Sequence[Choice | Mend] = []
        self._numbered_for = b""
        self._history = EntryHistory(past_entries(book.path, secrets))

    def run(self) -> int:
        screen = Screen(self._history, EntryCompleter(lambda: self._referee))
        while True:
            self._refresh()
            draft, self._draft = self._draft, ""
            try:
                typed = screen.read(self._prompt_text(), self._referee, self._news, self._hint(), draft)
            except EOFError:
                break
            if not typed.strip() or (self._refused and self._refused.request.text in screen.drafts - {typed}):
                self._holds_turns = False  # the refusal was dismissed, or its entry was edited
            if not self._take(typed):
                break
        return 0 if self._referee else RECORD_ERROR

    def _refresh(self) -> None:
        """Read the record, and say what is new about it."""
        with suppress(KeyboardInterrupt, typer.Abort):
            if self._record.catch_up():
                self._news = None
        is_new, is_first = self._shown != self._record.data, self._shown is None
        self._shown, width = self._record.data, output.width()
        try:
            referee = self._referee = self._record.referee()
        except InvalidRecord as invalid:
            self._referee = None
            if is_new or self._news is self._latest:
                output.show(_error_text(invalid, width))
            return
        if is_new:
            self._latest = _with_guidance(referee, self._news or News(), is_first)
            self._news = None if referee.position.over or not self._news else self._latest
            if referee.position.over:
                output.show(score_text(referee.position, width))
            output.show(closing.offer(referee))
        if self._news:
            output.show(turn_text(referee.position, width))

    def _prompt_text(self) -> str:
        if self._referee is None:
            return "error> "
        turn, round = self._referee.position.turn(), self._referee.state.round
        who = f" {','.join(turn.players)}" if turn.players else ""
        text = f"{f'r{round} ' if round else ''}{turn.phase}{who}"
        return visible(clipped(text, output.width() // 2)) + "> "

    def _hint(self) -> str:
        if not self._referee:
            return "The record has an error. .fix opens on the entry that has it."
        if self._holds_turns and self._refused and self._refused.data == self._record.data:
            return WAYS_ON
        if not self._news:
            return "Enter shows the table again."
        if tip := self._referee.game.shorthand().tip(self._referee.state):
            return f"Tab completes, ? NAME gives a rule, {tip}."
        if planners(self._referee):
            return "Tab completes, ? helps, .secret lets each player type their own plan."
        return "Each entry is saved at once. Tab completes, ? helps, Ctrl-D leaves."

    def _say(self, lines: list[str]) -> None:
        """Print the lines, and keep them on the screen."""
        output.show(lines)
        self._news = News(lines)

    def _number(self, choices: Sequence[Choice | Mend]) -> None:
        self._numbered, self._numbered_for = choices, self._record.data

    def _take(self, typed: str) -> bool:
        """Act on what was typed or pasted, up to the first refusal. Returns whether to go on."""
        texts = [text.strip() for text in typed.splitlines() if text.strip()]
        self._news = self._latest
        for done, text in enumerate(texts, 1):
            earlier, self._news = self._refused, None
            try:
                if not self._act(text):
                    return False
                if self._refused in (None, earlier):
                    continue
            except Refusal as refusal:
                ring_bell()
                remedies = in_shorthand(refusal.remedies)
                self._say([Bad(refusal.message), *(f"   help: {remedy}" for remedy in remedies)])
            except CannotRun as error:
                ring_bell()
                self._say([Bad(str(error))])
            except InvalidRecord:
                self._news = self._latest
            except (KeyboardInterrupt, typer.Abort):
                output.show(["Given up."])
            if texts[done:]:
                output.show(["Not entered:", *(f"   {text}" for text in texts[done:])])
                self._news = None
            break
        return True

    def _act(self, text: str) -> bool:
        if self._numbered_for != self._record.data:
            self._numbered = []
        if text in map(str, range(1, len(self._numbered) + 1)):
            self._take_numbered(self._numbered[int(text) - 1])
        elif text.isdecimal():
            raise CannotRun(f"Nothing on the screen has the number {text}.")
        elif text == "?" and self._refused and self._refused.data == self._record.data:
            output.show(self._refused.in_full(self._record.path, output.width()))
            self._number(self._refused.choices)
        elif text == "?" and self._referee:
            self._say([*_examples(self._referee), _MORE_HELP])
        elif self._referee and closing.is_answer(text, self._referee):
            return self._command("rate", []) if text.lower().startswith("y") else True
        elif command := read_command(text, self._referee):
            return self._command(*command)
        elif self._holds_turns and self._refused and is_unnamed_turn(self._record.referee(), text):
            self._offer(*self._refused.holding_back(text, output.width()))
        else:
            self._enter(Request(text))
        return True

    def _take_numbered(self, choice: Choice | Mend) -> None:
        record = self._record
        if record.catch_up():
            raise CannotRun("the record has changed since that was offered, so nothing was written")
        self._holds_turns = False
        if isinstance(choice, Mend):
            refused = self._refused.request if self._refused and self._referee else None
            record.data, request = suggestions.apply(record.path, record.data, choice, refused)
            if request:
                self._enter(request)
        elif isinstance(choice.step, LineEdit):
            data = record.correcting().make_edit(choice.step)
            done = "Replaced with" if choice.step.action == "with" else "Added"
            self._note_correction(data, f"{done} {quoted(choice.step.entry)}. .undo takes that back.")
            self._refused = None
        elif isinstance(choice.step, SetRule) and self._refused:
            record.data = record.correcting().state_rule(choice.step)
            self._enter(self._refused.request)
        elif isinstance(choice.step, Request):
            self._enter(choice.step)
        elif choice.step == EDIT and self._refused:
            self._draft = self._refused.request.text
        elif isinstance(choice.step, str):
            self._command(choice.step, [])

    def _note_correction(self, data: bytes, done: str) -> None:
        self._news = News([done if data != self._record.data else "Nothing was changed."])
        self._record.data = data

    def _command(self, name: str, words: list[str]) -> bool:
        record, typed = self._record, quoted(" ".join([f".{name}", *words]))
        if name in _ANSWER_A_REFUSAL:
            self._holds_turns = False
        if name in ("fix", "rename"):
            record.confirm(typed)
            dialogue = record.correcting()
            data = dialogue.fix(words) if name == "fix" else dialogue.rename(words)
            self._note_correction(data, "Corrected. .undo takes that back.")
        elif name == "suggest":
            record.catch_up()
            self._number(
                suggestions.suggest(
                    record.path, record.data, self._refused.request if self._refused else None
                )
            )
        elif name in ("undo", "redo"):
            steps = read_steps(name, words)
            record.confirm(typed)
            record.data, said = undo_steps(record.path, record.data, steps, redo=name == "redo")
            self._say(said)
        elif name in ("allow", "adjust", "park"):
            self._enter(with_decision(record, self._refused, name, " ".join(words)))
        elif name == "sync":
            record.catch_up()
            if start := tally_start(record.referee(), words):
                self._news = ask_for_tallies(record, start)
            elif entry := ask_for_position(record.referee(), words, self._history):
                self._enter(Request(entry))
        elif name == "secret":
            self._news = take_plans(record, words)
        elif name == "rate":
            closing.ask_everyone(record)
        elif name == "help" and words not in ([], ["all"]):
            self._say(rule_text(record, self._referee, " ".join(words)))
        elif name == "help":
            output.show(help_text(self._referee, bool(words), output.width()))
        elif name != "quit":
            record.catch_up()
            shown = as_shown(Replay(record.data, record.path), record.secrets)
            position = sound(shown).position
            output.show(_VIEWS[name](position if name == "moves" else as_announced(position), output.width()))
            if shown.whole:
                output.show(styled(Caution, wrapped(f"{HIDDEN} `log --secrets` shows them.", output.width())))
        return name != "quit"

    def _offer(self, lines: list[str], choices: list[Choice]) -> None:
        """Say why an entry was not entered, with its numbered choices."""
        ring_bell()
        self._number(choices)
        self._say(lines)

    def _enter(self, request: Request) -> None:
        were_due = bool(self._referee and closing.last_questions(self._referee))
        outcome = make_entry(self._record, request)
        referee = self._record.referee()
        shorthand = referee.game.shorthand()
        if isinstance(outcome, RefusalMenu):
            self._refused = outcome
            self._holds_turns = shorthand.turns_follow_turns and not referee.position.over
            self._offer(*outcome.brief(output.width()))
            return
        played = referee.played[-len(outcome.entries) :]
        lines = [each.line for each in played]
        # A count or a goal leaves a refused turn as it was: still to be made.
        is_turn = isinstance(lines[-1], (*shorthand.turns, Unseen))
        if is_turn or not (self._holds_turns and self._refused and self._refused.may_be_a_turn):
            self._refused, self._holds_turns = None, False
        output.show(outcome.text())
        self._news = entry_news(referee, outcome.entries)
        known = known_to(referee, REFEREE if self._record.secrets or referee.position.over else TABLE)
        if any(known.hides_part_of(each.number, each.line) for each in played):
            self._history.forget(request.text)
        closing.ask_after_entry(self._record, lines, were_due)


def _with_guidance(referee: Referee, news: News, is_first: bool) -> News:
    """Add what is to be read aloud, which is printed too, and a newcomer's examples."""
    width = output.width()
    if referee.position.over:
        return news
    if aloud := referee.game.screen_view().announcement(referee.state):
        output.show(paragraphs(aloud, width, hang="   "))
        news = News(news.main + aloud)
    if not (is_first or referee.state.round <= _GUIDED_ROUNDS):
        return news
    starts = [] if referee.played else ways_to_start(width)
    return News(news.main, news.asides, [*_examples(referee), *starts])


def _examples(referee: Referee) -> list[str]:
    return [f"e.g. {hint.typed}  ({hint.meaning})" for hint in offers.examples(referee.position)]


def _error_text(invalid: InvalidRecord, width: int) -> list[str]:
    replay, error = invalid.replay, invalid.replay.diagnostics[-1]
    source = source_lines(replay.data, {error.line}).get(error.line, "")
    return [
        *view.at_the_prompt(replay.file, error, source, width),
        "Mend it first: .fix opens on that entry.",
        *(["Or type .suggest to search for the slip."] if replay.referee else []),
    ]
