"""What a move uses while it is applied: the line's number, the transfer of goods, and the effects."""

from thorganby_cli.engine.effects import Effect, Goods, Stash, Transfer


class Context:
    __slots__ = ("effects", "emit", "line", "wants_effects")

    def __init__(self, line: int = 0, wants_effects: bool = False) -> None:
        self.line = line
        self.wants_effects = wants_effects
        """If nobody will read them, a frequent move may save the time that wording its effects takes."""
        self.effects: list[Effect | Transfer] = []
        self.emit = self.effects.append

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
        if source is not None:
            held = source.goods
            for good in goods:
                held[good] -= goods[good]
        if target is not None:
            held = target.goods
            for good in goods:
                held[good] = held[good] + goods[good] if good in held else goods[good]
        if self.wants_effects and goods:
            self.emit(Transfer(kind, text, goods, source, target, subject))
