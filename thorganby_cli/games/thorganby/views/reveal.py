"""What to read aloud after the last plan. Production is tried on a copy, so no rule is restated here."""

from thorganby_cli.custom import applying
from thorganby_cli.engine.events import Event, Events, Goods
from thorganby_cli.engine.goods import added
from thorganby_cli.engine.words import amounts, listed, plural
from thorganby_cli.games.thorganby.hexes import label
from thorganby_cli.games.thorganby.moves.production import Unpaid, order_matters_to, trial_production
from thorganby_cli.games.thorganby.moves.redirection import may_redirect
from thorganby_cli.games.thorganby.state import Building, Player, State


def announcement(state: State) -> list[str]:
    if state.phase != "produce" or state.finished:
        return []
    events = trial_production(state, [])
    players = [p for p in state.clockwise(state.active) if p.plan or p.seat not in state.absent]
    sentences = [_sentence(state, player, events) for player in players]
    sentences += applying.read_out(events)
    if may := [player.name for player in may_redirect(state)]:
        sentences.append(f"{listed(may)} may first redirect lost settlers.")
    if concerned := order_matters_to(state):
        sentences.append(
            f"The order matters to {listed(concerned)}. {state.acting.name} may change it: produce HEX..."
        )
    return sentences


def _sentence(state: State, player: Player, events: Events) -> str:
    taken: dict[str, Goods] = {}
    paid: Goods = {}
    unpaid = []
    for event in events:
        if isinstance(event, Event):
            if isinstance(event, Unpaid) and event.player == player.name:
                unpaid.append(f"{plural(event.amount, 'batch', 'batches')} at the {event.subject}")
        elif event.kind == applying.KIND:
            continue  # what custom rules do is read out afterwards
        elif event.target and event.target.owner == player.name:
            taken[event.target.place] = added(taken.get(event.target.place, {}), event.goods)
        elif event.source and event.source.owner == player.name:
            paid = added(paid, event.goods)
    places = [f"{amounts(goods)} {f'on {place}' if place else 'at home'}" for place, goods in taken.items()]
    parts = [f"{player.name} takes {', '.join(places) or 'nothing'}"]
    parts += [f"pays {amounts(paid)}"] if any(paid.values()) else []
    parts += [f"cannot pay for {listed(unpaid)}"] if unpaid else []
    return "; ".join(parts + _wasted(state, player)) + "."


def _wasted(state: State, player: Player) -> list[str]:
    """The settlers who found no room, and those whose building stays idle."""
    placed = {building: crew.get(player.seat, 0) for building, crew in state.crews.items()}
    full = [_named(each) for each, sent in (player.plan or {}).items() if placed.get(each, 0) < sent]
    parts = []
    if player.lost:
        parts.append(f"loses {plural(player.lost, 'settler')}{f' at {listed(full)}' if full else ''}")
    idle = [f"{n} idle at {_named(each)}" for each, n in placed.items() if n and each not in state.activated]
    return parts + ([f"has {listed(idle)}"] if idle else [])


def _named(building: Building) -> str:
    return label(building.hex) if building.home is None else f"home {label(building.hex)}"
