"""What a printed table must say beside its drawing, so that the game can be set up again."""

from collections.abc import Iterator

from thorganby_cli.engine.words import listed, plural
from thorganby_cli.games.little_town.conditions import goals_lapse, wording
from thorganby_cli.games.little_town.position import once_held
from thorganby_cli.games.little_town.state import Player, State
from thorganby_cli.render.timeline import PaperFact


def paper_facts(state: State) -> Iterator[PaperFact]:
    if state.activated and not state.finished:
        yield PaperFact("Activated this round", listed(state.board.labels[at] for at in state.activated))
    if state.draws:
        yield PaperFact("Goals drawn in swaps", str(state.draws))
    for goal in state.discarded:
        yield PaperFact("Discarded goal", goal, state.held_by.get(goal), is_secret=True)
    for player in state.players:
        if player.lost_to_hunger:
            yield PaperFact("Lost to hunger", plural(player.lost_to_hunger, "point"), player.seat)
        if player.known:
            yield PaperFact("On the folded strip", plural(len(player.known), "goal"), player.seat)
        yield from _hand(state, player)


def _hand(state: State, player: Player) -> Iterator[PaperFact]:
    for goal in player.known:
        text = f"{goal}, {wording(state.rules, goal)} ({state.rules.goals[goal].vp} vp)"
        yield PaperFact("In hand", text, player.seat, is_secret=True)
    lists = {
        "Conditions met": set(player.met),
        "Perhaps met": player.last_met.keys() - player.met.keys(),
        "Just met": player.last_met.keys() & player.just_met if goals_lapse(state) else set(),
        "Perhaps swapped away": set(once_held(state, player)),
    }
    for number, since in enumerate(player.secret_since, 1):
        met_since = {goal for goal, at in player.last_met.items() if at >= since}
        if met_since != player.last_met.keys():
            lists[f"Met since secret goal {number} was drawn"] = met_since
    for label, goals in lists.items():
        if goals:
            yield PaperFact(label, ", ".join(sorted(goals)), player.seat, is_secret=True)
