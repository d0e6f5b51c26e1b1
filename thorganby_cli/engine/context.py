"""What a rule talks to while one line is applied."""

from collections.abc import Container

from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.effects import Effect, Goods, Stash, Transfer


class Context:
    """A rule that cannot be waived raises its `Refusal`; one that can hands it to `breach`."""

    __slots__ = ("allowed", "breaches", "effects", "emit", "line", "warnings")

    def __init__(self, line: int = 0, allowed: Container[str] = ()) -> None:
        self.line = line
        self.allowed = allowed
        self.breaches: dict[str, Refusal] = {}
        self.warnings: list[Refusal] = []
        self.effects: list[Effect | Transfer] = []
        self.emit = self.effects.append

    def breach(self, refusal: Refusal) -> None:
        """Raise the refusal, unless the table let it stand."""
        if refusal.code not in self.allowed:
            raise refusal
        self.breaches.setdefault(refusal.code, refusal)

    def warn(self, refusal: Refusal) -> None:
        """A breach that the first release let by. The editions released with it can only warn of it."""
        if refusal.code in self.allowed:
            self.breaches.setdefault(refusal.code, refusal)
        else:
            self.warnings.append(refusal)

    def transfer(
        self,
        kind: str,
        text: str,
        goods: Goods,
        source: Stash | None,
        target: Stash | None,
        subject: str = "",
    ) -> None:
        """Move goods. Nothing else changes a stash, so the effects account for every token."""
        if not goods:
            return
        if source is not None:
            held = source.goods
            for good in goods:
                held[good] -= goods[good]
        if target is not None:
            held = target.goods
            for good in goods:
                try:
                    held[good] += goods[good]
                except KeyError:
                    held[good] = goods[good]
        self.emit(Transfer(kind, text, goods, source, target, subject))
