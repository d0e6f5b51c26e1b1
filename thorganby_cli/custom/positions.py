"""The `custom` part of a position: what the custom rules have done so far."""

from collections.abc import Mapping

from msgspec.structs import replace

from thorganby_cli.custom.applying import RuleHolds, hold_sets, in_turn_order, rules_at, scenes_of
from thorganby_cli.custom.scoring import rule_points
from thorganby_cli.custom.vocabulary import ROUND_START
from thorganby_cli.engine.events import Context
from thorganby_cli.engine.gaps import given, restock
from thorganby_cli.engine.goods import POINTS, added, read_goods
from thorganby_cli.engine.lines import CustomPosition, RuleUses
from thorganby_cli.engine.names import refuse_repeats
from thorganby_cli.engine.state import AnyState


def arrange(state: AnyState, position: CustomPosition, ctx: Context) -> None:
    refuse_repeats(state.names, position.players)
    for name, part in position.players.items():
        player = state.player(name)
        before = rule_points(state, player)
        _set_counts(state, player.seat, part, ("uses", "round_uses", "points"))
        restock(player.track, added(player.track.goods, {POINTS: rule_points(state, player) - before}), ctx)
        if part.first is not None:
            others = state.custom.first - {player.seat}
            state.custom = replace(state.custom, first=others | {player.seat} if part.first else others)
    if position.table:
        _set_counts(state, None, position.table, ("uses", "round_uses"))
    if position.places is not None:
        place_uses = {
            (rule, place.strip().upper()): count
            for place, uses in position.places.items()
            for rule, count in read_goods(state.rules.custom_names, uses).items()
        }
        state.custom = replace(state.custom, place_uses=place_uses)
    sets, next_sets = (
        tuple(dict.fromkeys(state.rules.custom_names[id_] for id_ in ids))
        for ids in (
            given(position.set, [*state.custom.sets]),
            given(position.next_set, [*state.custom.next_sets]),
        )
    )
    state.custom = replace(state.custom, next_sets=next_sets)
    hold_sets(state, state.standing_rules, sets, Context())


def hold_the_rounds_sets(state: AnyState, ctx: Context) -> None:
    """For a position in a new round that does not say which hold: those whose condition it meets."""
    due = [
        rule
        for rule in rules_at(state, ROUND_START)
        if rule.declared.set and scenes_of(state, rule, in_turn_order(state))
    ]
    for rule in due:
        ctx.emit(RuleHolds(rule.id, rule.declared))
    hold_sets(state, state.standing_rules, tuple(rule.id for rule in due), ctx)


def _set_counts(state: AnyState, seat: int | None, part: RuleUses, fields: tuple[str, ...]) -> None:
    for field in fields:
        if (typed := getattr(part, field)) is not None:
            counts = {key: n for key, n in getattr(state.custom, field).items() if key[1] != seat}
            counts |= {(rule, seat): n for rule, n in read_goods(state.rules.custom_names, typed).items()}
            state.custom = replace(state.custom, **{field: counts})


def describe(state: AnyState) -> CustomPosition:
    custom = state.custom

    def uses(seat: int | None) -> RuleUses:
        return RuleUses(uses=_counts_of(seat, custom.uses), round_uses=_counts_of(seat, custom.round_uses))

    players = {
        player.name: replace(
            uses(player.seat),
            points=_counts_of(player.seat, custom.points),
            first=player.seat in custom.first,
        )
        for player in state.players
    }
    places: dict[str, dict[str, int]] = {}
    for (rule, place), count in sorted(custom.place_uses.items()):
        places.setdefault(place, {})[rule] = count
    return CustomPosition(
        places=places, players=players, table=uses(None), set=[*custom.sets], next_set=[*custom.next_sets]
    )


def _counts_of(seat: int | None, counts: Mapping[tuple[str, int | None], int]) -> dict[str, int]:
    return dict(sorted((rule, n) for (rule, whose), n in counts.items() if whose == seat and n))
