"""All that the referee knows of a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from thorganby_cli.engine.context import Context
from thorganby_cli.engine.diagnostics import Code
from thorganby_cli.engine.effects import Goods, Stash
from thorganby_cli.engine.faults import Fault
from thorganby_cli.engine.lines import Adjust, Expect, Header, Line
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.results import Option, Turn
from thorganby_cli.engine.ruleset import RuleValues
from thorganby_cli.engine.state import BaseState, P, R

S = TypeVar("S", bound=BaseState[Any, Any])

Handler = Callable[[Any, Any, Context], None]
"""Checks one type of move and applies it: `(state, line, context)`."""


class GameRules(ABC, Generic[R, S, P]):
    """One game's rules, as functions of its state. It holds no state itself."""

    id: ClassVar[str]
    title: ClassVar[str]
    author: ClassVar[str]
    """Whose rules they are, as in "ours, not the designer's"."""
    is_draft: ClassVar[bool] = False
    """Whether the rulebook leaves numbers open, so that ours are made up."""
    folder: ClassVar[Path]
    editions: ClassVar[tuple[str, ...]]
    """Each is a file in `folder`/editions. The first is the default."""
    blank_editions: ClassVar[tuple[str, ...]] = ()
    """Those that are not valid until a rules file completes them."""
    reserved_names: ClassVar[tuple[str, ...]] = ()
    """What a player cannot be called."""
    rules_type: type[R]
    player_count_key: ClassVar[str]
    codes: ClassVar[Mapping[str, Code]]
    score_items: ClassVar[Names]

    header_type: ClassVar[type[Header]]
    setup_fields: ClassVar[tuple[str, ...]] = ()
    """Fields of the header in which any fault is `bad-header`. `start` refuses repeated keys in them."""
    expect_type: ClassVar[type[Expect]] = Expect
    adjust_type: ClassVar[type[Adjust]] = Adjust
    moves: ClassVar[Mapping[type[Line], Handler]]
    moves_after_the_end: ClassVar[tuple[type[Line], ...]] = ()

    def check_rules(self, values: RuleValues) -> Iterator[Fault]:
        """Every fault that the declarations of the keys cannot express."""
        return iter(())

    @abstractmethod
    def player_counts(self, rules: R) -> list[int]: ...

    @abstractmethod
    def goods(self, rules: R) -> Names:
        """All that a player's holdings can name."""

    @abstractmethod
    def start(self, header: Any, names: list[str], rules: R, ctx: Context) -> S: ...

    def check_form(self, state: S, line: Line) -> None:
        """Refuse a line whose fields do not suit these rules. That outranks its other faults."""

    def stash(self, state: S, player: P, line: Any) -> Stash:
        """The goods that an `expect` or `adjust` line means."""
        return player.holds

    def check_rules_may_change(self, state: S) -> None:
        """Refuse a `rules` line at this moment."""

    def after_intervention(self, state: S, ctx: Context) -> None:
        """Catch up with an `adjust` or `rules` line."""

    @abstractmethod
    def canonical(self, state: S, line: Line) -> dict[str, Any]:
        """The game's own fields of the line just applied, by id."""

    @abstractmethod
    def score(self, state: S, player: P) -> dict[str, int]: ...

    @abstractmethod
    def score_notes(self, state: S, player: P) -> dict[str, list[str]]:
        """How each item of the score came about."""

    def tie_breaks(self, state: S, player: P) -> dict[str, int]:
        return {}

    @abstractmethod
    def details(self, state: S, player: P) -> dict[str, Any]:
        """What `state --json` says of a player beside their name and holdings."""

    @abstractmethod
    def board(self, state: S) -> dict[str, Any]: ...

    @abstractmethod
    def turn(self, state: S) -> Turn: ...

    @abstractmethod
    def options(self, state: S) -> Iterator[Option]: ...

    def holdings(self, state: S, stash: Stash) -> Goods:
        return {good: stash.goods.get(good, 0) for good in self.goods(state.rules)}


AnyGameRules = GameRules[Any, Any, Any]
