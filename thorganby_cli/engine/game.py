"""`GameRules`: all that the referee knows of a game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic

from thorganby_cli.engine.codes import CANNOT_PAY
from thorganby_cli.engine.coercion import BadValue
from thorganby_cli.engine.diagnostics import Code, Refusal, SetRule
from thorganby_cli.engine.events import Context, Goods, Stash
from thorganby_cli.engine.lines import (
    Adjust,
    Expect,
    Header,
    Line,
    PlayerLine,
    PositionLine,
    Unseen,
)
from thorganby_cli.engine.moves import AnyGameMove, S, refuse_incomplete
from thorganby_cli.engine.names import Names
from thorganby_cli.engine.ruleset import RuleValues
from thorganby_cli.engine.secrets import Secrets
from thorganby_cli.engine.state import P, R, Turn


class GameRules(ABC, Generic[R, S, P]):
    """One game's rules, as functions of its state. The object itself holds no state."""

    id: ClassVar[str]
    title: ClassVar[str]
    author: ClassVar[str] = "the designer's"
    """Whose rules they are, as in "ours, not the designer's"."""
    is_draft: ClassVar[bool] = False
    """Whether the rulebook leaves numbers open, so that ours are made up."""
    folder: ClassVar[Path]
    editions: ClassVar[tuple[str, ...]]
    """The editions, each a file in `folder`/editions. A rules file that names none builds on the first."""
    default_edition: ClassVar[str]
    """The edition that a command uses if none is named."""
    blank_editions: ClassVar[tuple[str, ...]] = ()
    """The editions that are not valid until a rules file completes them."""
    reserved_names: ClassVar[tuple[str, ...]] = ()
    """What a player cannot be called."""
    rules_type: type[R]
    player_count_key: ClassVar[str]
    """The key of the rules that says how many can play."""
    codes: ClassVar[Mapping[str, Code]]
    score_items: ClassVar[Names]
    optional_score_items: ClassVar[tuple[str, ...]] = ()
    """Every item that `score_items_under` can add."""

    header_type: ClassVar[type[Header]] = Header
    setup_fields: ClassVar[tuple[str, ...]] = ()
    """Fields of the header in which any fault is `bad-header`. `start` refuses repeated keys in them."""
    expect_type: ClassVar[type[Expect]] = Expect
    adjust_type: ClassVar[type[Adjust]] = Adjust
    unseen_type: ClassVar[type[Unseen]] = Unseen
    position_type: ClassVar[type[PositionLine] | None] = None
    moves: ClassVar[tuple[type[AnyGameMove], ...]]

    @cached_property
    def move_types(self) -> Mapping[type, type[AnyGameMove]]:
        """The `moves`, by the type of their line."""
        return {kind.line_type: kind for kind in self.moves}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for kind in getattr(cls, "moves", ()):
            refuse_incomplete(kind)

    def own_codes(self) -> Mapping[str, Code]:
        """The game's `codes` and those of its moves. In any game, an `adjust` can break `cannot-pay`."""
        codes = {**self.codes, **{name: code for kind in self.moves for name, code in kind.codes.items()}}
        codes.setdefault("cannot-pay", CANNOT_PAY)
        return codes

    def sentence(self, state: S, move: Line) -> str:
        """What a canonical move does, with its player."""
        text = self.move_types[type(move)].sentence(state, move)
        return f"{move.player} {text}" if isinstance(move, PlayerLine) else text

    def secrets(self) -> Secrets[S]:
        return Secrets()

    @property
    def custom_vocabulary(self) -> Any:
        """What its custom rules can say: a `Vocabulary`."""
        raise NotImplementedError

    def check_custom_rules(self, rules: R) -> Iterable[BadValue]:
        raise NotImplementedError

    def check_rules(self, values: RuleValues) -> Iterator[BadValue]:
        """Every fault that the declarations of the keys cannot express."""
        return iter(())

    @abstractmethod
    def player_counts(self, rules: R) -> list[int]: ...

    @abstractmethod
    def goods(self, rules: R) -> Names:
        """The goods that a player can hold."""

    @abstractmethod
    def start(self, header: Any, names: list[str], rules: R, ctx: Context) -> S: ...

    def canonical_header(self, state: S, header: Any) -> dict[str, Any]:
        """The game's own fields of the header, by id."""
        return {}

    def form_fault(self, state: S, line: Line) -> Refusal | None:
        """The refusal for a field that does not suit these rules. It outranks the line's other faults."""
        return None

    def stash(self, state: S, player: P, line: Any) -> Stash:
        """The goods that an `expect` or `adjust` line means."""
        return player.holds

    def keep_stash(self, state: S, player: P, stash: Stash) -> None:
        """Called before an `adjust`. If `stash` returned a new, empty stash, add it to the state."""

    def other_ways_to_count(self, state: S, player: P, holds: Goods) -> Iterator[SetRule]:
        """Each rule on which tables differ, and under which a checkpoint would have these goods right."""
        return iter(())

    def rules_timing_fault(self, state: S) -> Refusal | None:
        """Why the rules cannot change at this moment."""
        return None

    def after_intervention(self, state: S, ctx: Context) -> None:
        """Update whatever depends on the goods or the rules, after an `adjust` or `rules` line."""

    @abstractmethod
    def score(self, state: S, player: P) -> dict[str, int]:
        """The points for each of `score_items_under`. They must include the `vp` in `player.track`."""

    def score_items_under(self, rules: R) -> Names:
        """The `score_items`, and any that only some rules have."""
        return self.score_items

    def score_notes(self, state: S, player: P) -> dict[str, list[str]]:
        """How each item of the score came about."""
        return {}

    def score_rulings(self, state: S, player: P) -> dict[str, tuple[str, str]]:
        """For each item that a ruling changes: the ruling in words, and its key."""
        return {}

    def tie_breaks(self, state: S, player: P) -> dict[str, int]:
        return {}

    def details(self, state: S, player: P) -> dict[str, Any]:
        """What `state --json` says of a player beside their name and holdings."""
        return {}

    def board(self, state: S) -> dict[str, Any]:
        """What `state --json` says of everything that belongs to no player."""
        return {}

    def pieces(self, state: S, player: P | None) -> dict[str, str] | None:
        """The player's pieces by place, or without a player the unowned ones. None if there can be none.

        Pins store the result, so its spelling can never change. The result names no player.
        """
        return None

    @abstractmethod
    def turn(self, state: S) -> Turn: ...

    def holdings(self, state: S, stash: Stash) -> Goods:
        return {good: stash.goods.get(good, 0) for good in self.goods(state.rules)}


AnyGameRules = GameRules[Any, Any, Any]
