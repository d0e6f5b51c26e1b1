"""Going through the table part by part, to make one `position` entry of what differs."""

from msgspec.structs import replace

from thorganby_cli.engine.abbreviations import misread
from thorganby_cli.engine.clauses import ENDINGS
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.record.reader import reader_for
from thorganby_cli.referee.diagnosis import waivable
from thorganby_cli.referee.judge import after, check
from thorganby_cli.referee.position import Position
from thorganby_cli.referee.position_move import position_line
from thorganby_cli.scorekeeping.shorthand.phrases import Phrase, read_phrase, write_phrase
from thorganby_cli.scorekeeping.shorthand.positions import DIVIDER, Topic, read_parts, topics, write_parts


class PositionQuestions:
    """With `final` it is a score pad, which asks only for what scores."""

    def __init__(self, position: Position, final: bool) -> None:
        self._position, self._final = position, final
        self._answers: dict[Topic, list[str]] = {}
        self._table = position
        """As the answers so far have it, up to any that makes it impossible."""
        self.faults: list[Refusal] = []
        self._told: set[str] = set()
        self.topics = [topic for topic in topics(position) if self.question(topic)]
        if final and not position.state.finished:
            self._answers[Topic(ENDINGS[0])] = []
            self._judge()

    def question(self, topic: Topic) -> str:
        return (topic.clause.final_question if self._final else topic.clause.question).format(topic.player)

    def applies(self, topic: Topic) -> bool:
        return topic in self._answers or bool(topic.clause.applies(self._table.state))

    def value(self, topic: Topic) -> str:
        """The answer that Enter gives."""
        words = self._answers.get(topic)
        if words is None:
            words = topic.clause.write(self._table.state, position_line(self._table), topic.player)
        return " ".join(words or ())

    def answer(self, topic: Topic, text: str) -> list[Refusal]:
        """Return its faults, which a later answer may mend. Words that mean nothing are refused."""
        if text not in ("", self.value(topic)):
            self._take(topic, read_phrase(text))
        # A fault in a player's part waits for the questions about that player.
        later = {each.player for each in self.topics[self.topics.index(topic) :]} - {topic.player}
        due = [fault for fault in self.faults if fault.player not in later]
        told, self._told = self._told, {fault.message for fault in due}
        return [fault for fault in due if fault.message not in told]

    def _take(self, topic: Topic, phrase: Phrase) -> None:
        if phrase != Phrase(phrase.words) or DIVIDER in phrase.words:
            raise misread("answer just this question, with no reason or note")
        answers = {**self._answers, topic: phrase.words}
        reader_for(self._position.game).from_fields(
            {"type": "position", **read_parts(self._position, answers)}
        )
        self._answers = answers
        self._judge()

    def _judge(self) -> None:
        position, self.faults = self._position, []
        fields = read_parts(position, self._answers)
        line = reader_for(position.game).from_fields({"type": "position", **fields})
        while fault := check(position, line):
            self.faults.append(fault)
            if fault.code not in waivable(position.game):
                return
            line = replace(line, allow=(*line.allow, fault.code))
        self._table = after(position, [line])

    @property
    def entry(self) -> str:
        """Empty if every value was kept."""
        return write_phrase(Phrase(write_parts(self._position, self._answers))) if self._answers else ""
