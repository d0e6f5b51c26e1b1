"""Applying custom rules. A game calls these functions at its moments. Without such rules they do nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from thorganby_cli.custom.vocabulary import (
    ACTION,
    EVENT,
    NO_OCCASION,
    ROUND_END,
    ROUND_START,
    TERM,
    Occasion,
    Scene,
    Value,
    vocabulary_of,
)
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event, Events, Goods, Reason, Stash
from thorganby_cli.engine.game import AnyGameRules
from thorganby_cli.engine.goods import POINTS, added, missing, times, within
from thorganby_cli.engine.lines import LARGEST_NUMBER
from thorganby_cli.engine.ruleset import CustomRule
from thorganby_cli.engine.state import AnyState, BasePlayer
from thorganby_cli.engine.words import amounts, listed

if TYPE_CHECKING:
    from thorganby_cli.custom.compiling import Rule, Rulebook

KIND = "custom"
_PAID = Reason(KIND, "paid for {}")
_GAINED = Reason(KIND, "from {}")


class RuleUsed(Event):
    """One use of a rule. `short` is what the player could not pay, and `to` whom they paid."""

    player: str
    subject: str
    rule: CustomRule
    paid: Goods = {}
    short: Goods = {}
    to: str = ""
    gained: Goods = {}

    kind = KIND
    amount = 1

    @property
    def text(self) -> str:
        if self.deeds:
            return f"{self.title}: {self.player} {self.deeds}"
        if self.rule.moment:
            return f"{self.title} applies to {self.player}"
        return f"{self.player or 'the table'} applies {self.title}"

    @property
    def title(self) -> str:
        return self.rule.title(self.subject)

    @property
    def is_automatic(self) -> bool:
        """Whether the referee applied the rule, and no player chose or cited it."""
        return self.rule.moment not in (None, ACTION)

    @property
    def deeds(self) -> str:
        """What the rule made the player do, in words. Empty if it was nothing."""
        gained, points = {good: n for good, n in self.gained.items() if n > 0}, self.gained.get(POINTS, 0)
        deeds = {
            f"pays {amounts(self.paid)}{self.to and ' to '}{self.to}": self.paid,
            f"cannot pay {amounts(self.short)}": self.short,
            f"gains {amounts(gained)}": gained,
            f"loses {-points} {POINTS}": points < 0,
            "claims the start of the next round": self.rule.first,
        }
        return listed(deed for deed, applies in deeds.items() if applies)


class RuleHolds(Event):
    """A rule has changed the game for everyone: it has set values, or ended the game."""

    subject: str
    rule: CustomRule

    kind = "custom-holds"

    @property
    def text(self) -> str:
        return f"{self.rule.title(self.subject)}: {self.rule.text}"


def read_out(events: Events) -> list[str]:
    """A sentence for each automatic rule that did something, to be read to the table."""
    uses: dict[str, list[str]] = {}
    for event in events:
        if isinstance(event, RuleUsed) and event.is_automatic and event.deeds:
            uses.setdefault(event.title, []).append(f"{event.player} {event.deeds}")
    held = [event.text for event in events if isinstance(event, RuleHolds)]
    return [*(f"{title}: {'; '.join(deeds)}." for title, deeds in uses.items()), *held]


def rulebook_of(state: AnyState) -> "Rulebook":
    return _rulebook(state.game, state.standing_rules)


@lru_cache(maxsize=64)
def _rulebook(game: AnyGameRules, rules: Any) -> "Rulebook":
    from thorganby_cli.custom.compiling import rulebook  # a game with no custom rule never loads it

    return rulebook(game, rules)


def is_entered_by_the_table(rule: CustomRule) -> bool:
    """Whether the rule is applied by hand, or is an event. Bots can play neither."""
    return rule.moment in (None, EVENT)


def rules_at(state: AnyState, moment: str | None) -> Sequence["Rule"]:
    if not state.rules.custom or state.custom.is_paused:
        return ()
    return rulebook_of(state).by_moment.get(moment, ())


def may_end_early(state: AnyState) -> bool:
    return any(rule.ends for rule in state.rules.custom.values())


def forbids_at(state: AnyState, moment: str) -> bool:
    return any(rule.declared.forbid for rule in rules_at(state, moment))


def in_turn_order(state: AnyState, players: Sequence[BasePlayer] | None = None) -> list[BasePlayer]:
    """The given players, or else all, from the one who starts the round. Any who has left is omitted."""
    first, count = vocabulary_of(state).starter(state), len(state.players)
    present = [player for player in players or state.players if player.seat not in state.absent]
    return sorted(present, key=lambda player: (player.seat - first) % count)


def scenes_of(
    state: AnyState, rule: "Rule", players: Sequence[BasePlayer], occasion: Occasion = NO_OCCASION
) -> list[Scene]:
    """A scene for each of the players, or of their buildings, that passes the rule's `if` and `for_most`."""
    scores: dict[int, int] = {}
    scenes = [
        Scene(state, player, rule.id, each, 1, scores)
        for player in (in_turn_order(state) if rule.for_most else players)
        for each in (vocabulary_of(state).owned(state, player) if rule.declared.each else [occasion])
    ]
    if rule.condition:
        scenes = [scene for scene in scenes if rule.condition(scene)]
    if rule.for_most and scenes:
        values = [rule.for_most(scene) for scene in scenes]
        highest = max(values)
        scenes = [scene for scene, value in zip(scenes, values, strict=True) if value == highest]
        tied = len({scene.player.seat for scene in scenes})
        scenes = [replace(scene, tied=tied) for scene in scenes if scene.player in players]
    return scenes


def worked_out(amounts: Mapping[str, Value], scene: Scene) -> Goods:
    """The amounts as numbers. Only points can be below 0, and none is past a million."""
    counts = {good: _capped(int(formula(scene))) for good, formula in amounts.items()}
    return {good: count for good, count in counts.items() if count > 0 or (count and good == POINTS)}


def _capped(count: int) -> int:
    return min(max(count, -LARGEST_NUMBER), LARGEST_NUMBER)


def has_uses_left(state: AnyState, rule: "Rule", seat: int | None) -> bool:
    return rule.limit is None or state.custom.round_uses.get((rule.id, seat), 0) < rule.limit


def broken(rule: "Rule", fault: str, player: str | None) -> Refusal:
    """A refusal that quotes the rule."""
    message = f'{fault}: "{rule.declared.text}"'
    return Refusal("custom-rule", message, source=f"the custom rule {rule.id}", rule=rule.id, player=player)


def forbidding(
    state: AnyState, moment: str, player: BasePlayer, occasion: Callable[[], Occasion] = Occasion
) -> Iterator[Refusal]:
    """The refusal of each rule that forbids the player's move."""
    for rule in rules_at(state, moment):
        if rule.declared.forbid and scenes_of(state, rule, [player], occasion()):
            yield broken(rule, f"the rule {rule.title} forbids that", player.name)


def condition_faults(state: AnyState, rule: "Rule", player: BasePlayer | None) -> Iterator[Refusal]:
    """Why the player cannot choose to use the rule now. For a line of the whole table, any player will do."""
    name = player.name if player else None
    if not scenes_of(state, rule, [player] if player else state.present):
        yield broken(rule, f"the rule {rule.title} does not apply to {name or 'anyone'} now", name)
    if not has_uses_left(state, rule, player.seat if player else None):
        limit = "once" if rule.limit == 1 else f"{rule.limit} times"
        yield broken(rule, f"{name or 'the table'} has already used {rule.title} {limit} in this round", name)


def happen(
    state: AnyState,
    moment: str,
    ctx: Context,
    players: Sequence[BasePlayer] | None = None,
    occasion: Callable[[], Occasion] = Occasion,
    only: str | None = None,
) -> list["Rule"]:
    """Apply the rules of a moment, or `only` one, to these players or to all. Returns those that applied."""
    rules = [rule for rule in rules_at(state, moment) if not rule.declared.forbid and only in (None, rule.id)]
    if not rules:
        return []
    concerned, place = in_turn_order(state, players), occasion()
    applied = []
    for rule in rules:
        if not _use_in_each(state, rule, scenes_of(state, rule, concerned, place), ctx):
            continue
        applied.append(rule)
        if rule.declared.set or rule.declared.ends:
            ctx.emit(RuleHolds(rule.id, rule.declared))
        if rule.declared.set and moment in (ROUND_START, EVENT) and rule.id not in state.custom.sets:
            hold_sets(state, state.standing_rules, (*state.custom.sets, rule.id), ctx)
    return applied


def _use_in_each(state: AnyState, rule: "Rule", scenes: list[Scene], ctx: Context) -> bool:
    """Use the rule in each scene, up to its limit. Returns whether it was used at all."""
    # All amounts are worked out first, so that one player's gain cannot change another's.
    due = [[worked_out(each, scene) for each in (rule.pay, rule.gain, rule.unpaid)] for scene in scenes]
    is_used = False
    for scene, (pay, gain, unpaid) in zip(scenes, due, strict=True):
        if has_uses_left(state, rule, scene.player.seat):
            use(scene, rule, pay, gain, unpaid, ctx)
            is_used = True
    return is_used


def use(scene: Scene, rule: "Rule", pay: Goods, gain: Goods, unpaid: Goods, ctx: Context) -> None:
    """Use the rule once: the player pays what they can, and then gains."""
    state, player, occasion = scene.state, scene.player, scene.occasion
    count_use(state, rule.id, player.seat)
    _count_use_here(state, rule.id, occasion.place)
    sources = vocabulary_of(state).in_common(player) if rule.declared.from_ else [player.holds]
    short = without_points(pay)
    for source in sources:
        short = missing(source.goods, short)
    paid = added(pay, short, -1) if short else pay
    payee = state.players[occasion.owner] if rule.declared.to and occasion.owner is not None else None
    if rule.declared.to and not rule.pay:  # with nothing to pay, it is the gain that goes to the owner
        if payee is None:
            return
        player, payee = payee, None
    if payee is player:
        paid, short = {}, {}
    event = RuleUsed(player.name, rule.id, rule.declared, paid, short, payee.name if payee else "")
    ctx.emit(event)
    if paid:
        _pay(state, rule, paid, sources, player, payee, ctx)
    if short:
        gain = added(gain, times(unpaid, sum(short.values())))
    if gain:
        event.gained = _gain(state, rule, gain, player, occasion, ctx)
    if rule.declared.first:
        state.custom = replace(state.custom, first=state.custom.first | {player.seat})
    if rule.declared.set and rule.when == ACTION and rule.id not in state.custom.next_sets:
        state.custom = replace(state.custom, next_sets=(*state.custom.next_sets, rule.id))


def _pay(
    state: AnyState,
    rule: "Rule",
    goods: Goods,
    sources: list[Stash],
    payer: BasePlayer,
    payee: BasePlayer | None,
    ctx: Context,
) -> None:
    target, due = payee.holds if payee else None, without_points(goods)
    for source in sources:
        taken, due = within(source.goods, due), missing(source.goods, due)
        ctx.transfer(_PAID, taken, source, target, rule.id, (rule.title,))
    give_points(state, rule.id, goods.get(POINTS, 0), payer, payee, _PAID, ctx)
    for player in filter(None, (payer, payee)):
        vocabulary_of(state).after_transfer(state, player, ctx)


def _gain(
    state: AnyState, rule: "Rule", due: Goods, player: BasePlayer, occasion: Occasion, ctx: Context
) -> Goods:
    """Give the player as much of what is due as the supply has, and return that."""
    vocabulary = vocabulary_of(state)
    gained = vocabulary.available(state, {good: _capped(count) for good, count in due.items()})
    if goods := without_points(gained):
        stash = occasion.stash_for(player) if occasion.stash_for else player.holds
        ctx.transfer(_GAINED, goods, None, stash, rule.id, (rule.title,))
    give_points(state, rule.id, gained.get(POINTS, 0), None, player, _GAINED, ctx)
    vocabulary.after_transfer(state, player, ctx)
    return gained


def without_points(goods: Goods) -> Goods:
    return {good: count for good, count in goods.items() if good != POINTS}


def count_use(state: AnyState, rule: str, seat: int | None) -> None:
    custom, key = state.custom, (rule, seat)
    state.custom = replace(
        custom,
        uses={**custom.uses, key: custom.uses.get(key, 0) + 1},
        round_uses={**custom.round_uses, key: custom.round_uses.get(key, 0) + 1},
    )


def _count_use_here(state: AnyState, rule: str, place: str) -> None:
    if place and (TERM, "uses_here") in rulebook_of(state).named:
        key, counts = (rule, place), state.custom.place_uses
        state.custom = replace(state.custom, place_uses={**counts, key: counts.get(key, 0) + 1})


def give_points(
    state: AnyState,
    rule: str,
    count: int,
    giver: BasePlayer | None,
    taker: BasePlayer | None,
    reason: Reason,
    ctx: Context,
) -> None:
    """Move points between tracks, or to or from nobody, and keep them as the rule's item of the score."""
    if not count:
        return
    points = dict(state.custom.points)
    for player, change in ((giver, -count), (taker, count)):
        if player:
            player.track.goods.setdefault(POINTS, 0)
            points[rule, player.seat] = points.get((rule, player.seat), 0) + change
    state.custom = replace(state.custom, points=points)
    source, target = (player.track if player else None for player in (giver, taker))
    ctx.transfer(reason, {POINTS: count}, source, target, rule, (state.rules.custom[rule].title(rule),))


def hold_sets(state: AnyState, standing: Any, sets: tuple[str, ...], ctx: Context) -> None:
    """Make these the rules in force: the standing ones, with the `set` of each of those custom rules."""
    rules = standing
    if sets:
        from thorganby_cli.custom.compiling import with_sets

        rules = with_sets(state.game, standing, sets)
    state.custom = replace(state.custom, sets=sets, standing_rules=standing if sets else None)
    if rules is not state.rules:
        state.rules = rules
        state.game.after_intervention(state, ctx)


def change_rules(state: AnyState, standing: Any, ctx: Context) -> None:
    """Play on under other standing rules. The points of a rule that is deleted stay on the track."""
    custom, kept = state.custom, standing.custom
    counts = {
        name: {key: n for key, n in getattr(custom, name).items() if key[0] in kept}
        for name in ("uses", "round_uses", "points", "place_uses")
    }
    sets, next_sets = (tuple(id_ for id_ in ids if id_ in kept) for ids in (custom.sets, custom.next_sets))
    state.custom = replace(custom, next_sets=next_sets, **counts)
    hold_sets(state, standing, sets, ctx)


def start_round(state: AnyState, ctx: Context) -> None:
    """Apply the rules of the round's start. The round must have its number and its first player."""
    if not state.rules.custom:
        return
    sets = tuple(sorted(state.custom.next_sets))
    state.custom = replace(state.custom, round_uses={}, first=frozenset(), next_sets=())
    for id_ in sets:
        ctx.emit(RuleHolds(id_, state.rules.custom[id_]))
    hold_sets(state, state.standing_rules, sets, ctx)
    happen(state, ROUND_START, ctx)


def end_round(state: AnyState, ctx: Context) -> bool:
    """Apply the rules of the round's end, and drop what was set for the round. True ends the game."""
    if not state.rules.custom:
        return False
    ends = any(rule.declared.ends for rule in happen(state, ROUND_END, ctx))
    hold_sets(state, state.standing_rules, (), ctx)
    return ends


def next_starter(state: AnyState, seat: int) -> int:
    """Who starts the next round, if without custom rules it would be this seat."""
    claims = state.custom.first - state.absent
    return min(claims, key=lambda each: (each - seat) % len(state.players), default=seat)
