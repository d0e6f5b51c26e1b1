"""The prompt's loop. The file is read again before each entry, and any change to it is announced."""

from collections.abc import Sequence
from contextlib import suppress

import typer
from msgspec.structs import replace
from prompt_toolkit import PromptSession
from prompt_toolkit.history import InMemoryHistory

from thorganby_cli.cli import output
from thorganby_cli.cli.prompt import suggestions
from thorganby_cli.cli.prompt.asking import agrees, ask
from thorganby_cli.cli.prompt.commands import BARE, COMMANDS, NAMES
from thorganby_cli.cli.prompt.completion import EntryCompleter
from thorganby_cli.cli.prompt.mending import CORRECTIONS, Mending
from thorganby_cli.cli.prompt.outside_changes import current, reconciled
from thorganby_cli.cli.prompt.sync import ask_for_position, ways_to_start
from thorganby_cli.cli.prompt.undoing import Undoing, read_steps
from thorganby_cli.cli.statuses import RECORD_ERROR
from thorganby_cli.engine.abbreviations import meanings, misread, pick
from thorganby_cli.engine.diagnostics import CannotRun, Refusal
from thorganby_cli.engine.lines import PARKED, Note
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.remedies import for_shorthand
from thorganby_cli.engine.shorthand import Hint, TableQuestion
from thorganby_cli.engine.words import listed, quoted
from thorganby_cli.record.reader import as_json
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.referee import Referee
from thorganby_cli.render.text import Bad, Faint, clipped, text_table, visible
from thorganby_cli.scorekeeping import offers
from thorganby_cli.scorekeeping.canonical_record import CanonicalRecord
from thorganby_cli.scorekeeping.entries import EntryRefused, Request, as_bytes
from thorganby_cli.scorekeeping.formatting import entries
from thorganby_cli.scorekeeping.logbook import ChangedOutside, InvalidRecord, Logbook, now
from thorganby_cli.scorekeeping.parsing import GRAMMAR
from thorganby_cli.scorekeeping.phrases import split
from thorganby_cli.scorekeeping.position_entries import position_grammar
from thorganby_cli.scorekeeping.suggesting.findings import Mend
from thorganby_cli.views import entries as view
from thorganby_cli.views.diagnostics import source_lines
from thorganby_cli.views.moves import moves_text, turn_text
from thorganby_cli.views.score import marks, score_text
from thorganby_cli.views.state import state_text

_GUIDED_ROUNDS = 1
"""Through setup and this many rounds, each phase shows its examples unasked."""


class Session:
    def __init__(self, book: Logbook) -> None:
        self._book = book
        self._position: Position | None = None
        """None while the record has an error."""
        self._shown: object = None
        self._refused: tuple[Request, EntryRefused] | None = None
        self._offers: Sequence[Hint | Mend] = []
        self._undoing = Undoing(book.path)
        book.expected = read_file(book.path)
        self._history = InMemoryHistory(_past_entries(book.path))

    def run(self) -> int:
        prompt: PromptSession[str] = PromptSession(
            history=self._history,
            completer=EntryCompleter(lambda: self._referee() if self._position else None),
            bottom_toolbar=self._status,
            reserve_space_for_menu=6,
        )
        output.show([Faint("Each entry is saved at once. Tab completes, ? helps, Ctrl-D leaves.")])
        while True:
            self._refresh()
            output.flush()
            try:
                typed = prompt.prompt(self._prompt_text())
            except KeyboardInterrupt:
                if prompt.default_buffer.text:
                    continue
                raise
            except EOFError:
                break
            if not self._take(typed):
                break
        return 0 if self._position else RECORD_ERROR

    def _refresh(self) -> None:
        """Read the record, and say what is new about it."""
        width = output.width()
        with suppress(KeyboardInterrupt, typer.Abort):
            self._catch_up()
        try:
            referee = self._referee()
            position = self._position = referee.position
        except InvalidRecord as invalid:
            self._position, line = None, invalid.replay.diagnostics[-1].line
            if self._shown != invalid.replay.data:
                mend = f"Mend it first, with .fix {line}, .insert {line}, .void {line} or .allow {line}"
                error = invalid.replay.diagnostics[-1]
                source = source_lines(invalid.replay.data, {line}).get(line, "")
                output.show([*view.at_the_prompt(self._book.path, error, source, width), mend])
                output.show(["Or type .suggest to search for the slip."] if invalid.replay.referee else [])
            self._shown = invalid.replay.data
            return
        stage = (position.state.round, position.turn().phase)
        if stage != self._shown:
            if position.over:
                output.show(score_text(position, width))
            elif self._shown is None or position.state.round <= _GUIDED_ROUNDS:
                output.show([*turn_text(position, width), *view.hints_text(offers.examples(referee), width)])
                output.show([] if referee.played else ways_to_start(width))
        self._shown = stage

    def _data(self) -> bytes:
        """The record as the prompt last showed it."""
        return self._book.expected or b""

    def _referee(self) -> Referee:
        return self._book.referee(self._data())

    def _catch_up(self) -> bool:
        """Take in any change from outside, and return whether there was one."""
        if (now := current(self._book.path)) == self._data():
            return False
        self._book.expected = reconciled(self._book.path, self._data(), now)
        self._offers = []
        return True

    def _confirm(self, text: str) -> None:
        """If the record has changed since it was shown, go on only if the scorekeeper agrees."""
        shown = self._data()
        if self._catch_up():
            with suppress(InvalidRecord):
                output.show(turn_text(self._referee().position, output.width()))
            if not agrees(f"Go on with {quoted(text)}", default=self._data() == shown):
                raise typer.Abort

    def _prompt_text(self) -> str:
        if self._position is None:
            return "error> "
        turn, round = self._position.turn(), self._position.state.round
        who = f" {','.join(turn.players)}" if turn.players else ""
        return (
            visible(clipped(f"{f'r{round} ' if round else ''}{turn.phase}{who}", output.width() // 2)) + "> "
        )

    def _status(self) -> str:
        if self._position is None:
            return "The record has an error."
        scores = "  ".join(f"{each.name} {each.total}" for each in self._position.standings())
        rows = (self._position.turn().text, f"Score: {scores}{marks(self._position)}")
        return "\n".join(visible(clipped(row, output.width())) for row in rows)

    def _take(self, typed: str) -> bool:
        """Act on what was typed or pasted, up to the first refusal. Returns whether to go on."""
        texts = [text.strip() for text in typed.splitlines() if text.strip()]
        for done, text in enumerate(texts, 1):
            earlier = self._refused
            try:
                if not self._act(text):
                    return False
                if self._refused in (None, earlier):
                    continue
            except Refusal as refusal:
                remedies = filter(None, map(for_shorthand, refusal.remedies))
                output.show([Bad(refusal.message), *(f"   help: {remedy}" for remedy in remedies)])
            except CannotRun as error:
                output.show([Bad(str(error))])
            except InvalidRecord:
                self._shown = None
            except (KeyboardInterrupt, typer.Abort):
                output.show(["Given up."])
            if texts[done:]:
                output.show(["Not entered:", *(f"   {text}" for text in texts[done:])])
            break
        return True

    def _act(self, text: str) -> bool:
        if text in map(str, range(1, len(self._offers) + 1)):
            self._take_offer(self._offers[int(text) - 1])
        elif bare := BARE.get(text.lower()):
            return self._command(bare, [])
        elif text.startswith(".") and text[1:2].isalpha():
            name, *words = (word for _, word in split(text[1:]))
            return self._command(pick(name, NAMES), words)
        else:
            self._enter(Request(text))
        return True

    def _take_offer(self, offer: Hint | Mend) -> None:
        if isinstance(offer, Hint):
            self._enter(Request(offer.typed))
            return
        if self._catch_up():
            raise CannotRun("the record has changed since the search: type .suggest again")
        data, refused = self._data(), self._refused[0] if self._refused and self._position else None
        self._book.expected, request = suggestions.apply(self._book.path, data, offer, refused)
        if self._data() != data:
            self._offers = []
        if request:
            self._enter(request)

    def _command(self, name: str, words: list[str]) -> bool:
        width = output.width()
        if name in CORRECTIONS:
            self._confirm(" ".join([f".{name}", *words]))
            self._offers = []
            self._book.expected = Mending(self._book.path, self._data()).command(name, words)
        elif name == "suggest":
            self._catch_up()
            refused = self._refused[0] if self._refused else None
            self._offers = suggestions.suggest(self._book.path, self._data(), refused)
        elif name == "lines":
            self._catch_up()
            Mending(self._book.path, self._data()).show(words)
        elif name in ("undo", "redo"):
            steps = read_steps(name, words)
            self._confirm(" ".join([f".{name}", *words]))
            self._offers = []
            self._book.expected = self._undoing.go(self._data(), steps, redo=name == "redo")
        elif name in ("ok", "adjust", "park"):
            self._enter(self._with_decision(name, " ".join(words)))
        elif name == "sync":
            self._catch_up()
            if entry := ask_for_position(self._referee(), words, self._history):
                self._enter(Request(entry))
        elif name == "help":
            output.show(self._help(bool(words), width))
        elif name != "quit":
            views = {"board": state_text, "score": score_text, "moves": moves_text}
            self._catch_up()
            output.show(views[name](self._referee().position, width))
        return name != "quit"

    def _help(self, all_: bool, width: int) -> list[str]:
        commands = text_table([[hint.typed, hint.meaning] for hint in COMMANDS], width, indent="   ")
        if not (position := self._position):
            return commands
        if not all_:
            return [
                *commands,
                *turn_text(position, width),
                *view.hints_text(offers.examples(self._referee()), width),
            ]
        grammar = [*position.game.shorthand().grammar, *GRAMMAR, *position_grammar(position.game)]
        rows = [[f"{hint.player} {hint.typed}".strip(), hint.meaning] for hint in grammar]
        return [
            "Any unique prefix will do. Here, a stands for a player.",
            *text_table(rows, width, indent="   "),
        ]

    def _with_decision(self, how: str, words: str) -> Request:
        """The refused entry again, with the table's decision on it."""
        if not self._refused:
            raise misread(f".{how} is for an entry that has just been refused")
        request, found = self._refused[0], self._refused[1].diagnostic
        if how == "park":
            text = f"{PARKED}{request.text} ({'; '.join(filter(None, [words, found.code]))})"
            return Request(as_json(Note(as_bytes(text).decode(errors="replace"))))
        if how == "adjust" and found.code == "mismatch":
            return replace(request, balance=words or "to agree with the table's count")
        if how == "ok" and (codes := offers.waivers_for(self._referee(), request)):
            return replace(request, waive=codes)
        raise misread(
            f".{how} cannot settle {found.code}", "mend the entry, correct an earlier one, or .park it"
        )

    def _enter(self, request: Request, asks: bool = True) -> None:
        self._confirm(request.text)
        echo, self._refused, self._offers = view.Echo(output.width()), None, []
        try:
            self._book.add(replace(request, time=now(), asks=asks), echo.watch)
        except ChangedOutside:
            self._enter(request)
        except EntryRefused as refused:
            if question := refused.diagnostic.data.get("question"):
                self._ask_the_table(question)
                self._enter(request, asks=False)
            else:
                self._refused = request, refused
                self._explain(request, refused)
        else:
            output.show(echo.text())

    def _ask_the_table(self, question: TableQuestion) -> None:
        answers = Names("answer", question.answers)
        while len(found := meanings(ask(question.text, list(answers)), answers)) != 1:
            output.show([f"Type {listed(answers, 'or')}."])
        if changes := question.answers[found[0][1]]:
            why = f"{question.text}? {found[0][1]}"
            self._book.expected = Mending(self._book.path, self._data()).amend_rules(changes, why)
            settings = listed(f"{key} is {value}" for key, value in changes.items())
            output.show([f"The header's rules now say that {settings}."])

    def _explain(self, request: Request, refused: EntryRefused) -> None:
        referee, found, width = self._referee(), refused.diagnostic, output.width()
        self._offers = others = offers.alternatives(referee, refused)
        ways = [Hint(str(n), f"{offer.typed}  ({offer.meaning})") for n, offer in enumerate(others, 1)]
        ways += offers.guidance(referee, found)
        if "unseen" in found.data:
            ways.append(Hint(".sync", "say how the table stands, after the moves that nobody saw"))
        if found.code == "mismatch":
            ways.append(Hint(".suggest", "search the record for the slip that explains it"))
        if view.can_be_balanced(found) and not offers.refusal_of(
            referee, replace(request, balance="a trial")
        ):
            ways.append(Hint(".adjust", "the table's count is right: write the adjust that balances it"))
        if codes := offers.waivers_for(referee, request):
            ways.append(Hint(".ok", f"let it stand, with a waiver of {listed(codes)}"))
        if refused.line:
            ways.append(Hint(".fix", "an earlier line is the wrong one; or .undo, .insert or .suggest"))
        ways.append(Hint(".park", "keep it as a note for later"))
        output.show(view.at_the_prompt(self._book.path, refused.diagnostic, refused.entry, width))
        output.show(["Not entered. Up arrow to mend it, or:", *view.hints_text(ways, width)])


def _past_entries(path: str) -> list[str]:
    """History comes from the record itself, so it outlasts the session without a file of its own."""
    canonical_record = CanonicalRecord(read_file(path), path)
    referee = canonical_record.replay.referee
    return (
        list(entries(referee.fresh(), [each.line for each in canonical_record.lines[1:]])) if referee else []
    )
