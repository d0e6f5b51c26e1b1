"""`position` lines: arranging the table and the hands from a line, and describing the table as a line."""

from collections import Counter
from collections.abc import Iterator

from thorganby_cli.custom.applying import may_end_early
from thorganby_cli.engine.diagnostics import Refusal
from thorganby_cli.engine.events import Context, Event
from thorganby_cli.engine.gaps import (
    Facts,
    SecretSubject,
    contradicted,
    given,
    impossible,
    restock,
    seat_after,
)
from thorganby_cli.engine.goods import POINTS, nonzero, read_goods
from thorganby_cli.engine.words import plural
from thorganby_cli.games.little_town import lines
from thorganby_cli.games.little_town.codes import CONSTRUCTION, PLACING, TURNS
from thorganby_cli.games.little_town.conditions import CONDITIONS, OF_A_TURN, goals_lapse, note_standing
from thorganby_cli.games.little_town.moves.construction import (
    copies_left,
    houses_left,
    no_house_left,
    not_in_market,
    on_offer,
)
from thorganby_cli.games.little_town.moves.hands import undeclared
from thorganby_cli.games.little_town.moves.squares import is_free, not_free, read_square
from thorganby_cli.games.little_town.moves.turns import turns_taken
from thorganby_cli.games.little_town.ruleset import GOODS
from thorganby_cli.games.little_town.scoring import SCORED_BY_PLACE, printed_points, rescore_early
from thorganby_cli.games.little_town.state import Player, Site, State

__all__ = ["arrange", "completed", "describe", "facts"]


def completed(state: State, line: lines.PositionLine) -> lines.PositionLine:
    return line


class NeighboursUnknown(Event):
    building: str

    kind = "position"

    @property
    def text(self) -> str:
        return f"no building without a square counts as beside the {self.building}"


def arrange(state: State, line: lines.PositionLine, ctx: Context) -> Iterator[Refusal]:
    parts = dict.fromkeys(state.players, lines.PlayerPosition())
    parts |= {state.player(name): part for name, part in line.players.items()}
    last_rounds = (
        dict(state.final_workers or state.workers)
        if state.finished or state.round == state.rules.rounds
        else {}
    )
    is_new_round = _set_round(state, line)
    staying, state.workers = last_rounds if _workers_score(state) else state.workers, {}
    if line.market is not None:
        _set_market(state, line.market, line.buildings)
    if line.buildings is not None:
        yield from _set_buildings(state, line.buildings, ctx)
    yield from _unplaced_faults(state, ctx)
    yield from _set_workers(state, line, parts, staying)
    if not state.finished:
        state.final_workers = {}
    elif _workers_score(state):  # otherwise they are kept, as a change of rules may yet count them
        state.final_workers = dict(state.workers)
    elif state.workers:
        named = {player.seat for player, part in parts.items() if part.placed is not None}
        kept = {at: seat for at, seat in state.final_workers.items() if seat not in named}
        state.final_workers, state.workers = kept | state.workers, {}
    _set_turn(state, line, parts, is_new_round)
    for player, part in parts.items():
        if part.houses is not None and part.houses != houses_left(state, player):
            player.extra_houses = part.houses + len(player.owned) - state.setup.houses
        if part.holds is not None:
            restock(player.holds, read_goods(GOODS, part.holds), ctx)
            player.track_just_counted = bool(player.holds.goods.get(POINTS))
        player.lost_to_hunger = given(part.lost_to_hunger, player.lost_to_hunger)
    yield from set_goals(state, line, parts, ctx)
    for player, part in parts.items():
        if part.holds is not None and state.rules.score_when == "at-once":
            player.scored_early = printed_points(state, player)  # the given track includes these
        rescore_early(state, player, ctx)


def _workers_score(state: State) -> bool:
    """Whether the game is finished and the workers still stand on the board."""
    return state.finished and not state.rules.watchtower_counts_workers


def _not_now(message: str) -> Refusal:
    help = ["check the round, and the workers that the position gives each player"]
    return Refusal("wrong-phase", message, help=help, source=TURNS)


def _set_round(state: State, line: lines.PositionLine) -> bool:
    """Set the round, and return whether play is now at the start of one."""
    last, was_finished = state.rules.rounds, state.finished
    if line.round and (
        line.round > last or (line.finished and line.round < last and not may_end_early(state))
    ):
        help = ['for a game that ended early, give "stopped"'] if line.round < last else []
        raise impossible("round", f"the game ends after round {last}, not {line.round}", *help)
    state.finished = given(line.finished, was_finished and not (line.round or line.phase))
    round = line.round or (last if state.finished and not was_finished else state.round)
    is_new = round != state.round or bool(line.round and not line.phase) or was_finished or state.finished
    if state.rules.start_player == "passes":
        state.start_seat = seat_after(state, state.start_seat, round - state.round)
    elif round != state.round and state.start_seat in state.absent:
        state.start_seat = state.left_of(state.start_seat)
    state.skipped_rounds |= round != state.round
    state.round = round
    if is_new:
        state.workers, state.activated = {}, ()
        for player in state.players:
            player.workers, player.fed = 0 if state.finished else state.setup.workers, state.finished
    return is_new


def _set_market(state: State, typed: list[str], buildings: list[lines.StandingBuilding] | None) -> None:
    """Set the market. Buildings on the board count as dealt, and the order of the deal is kept."""
    names = state.rules.building_names
    built = list(state.built) if buildings is None else [each.building for each in buildings]
    dealt = [id_ for name in (*typed, *built) if (id_ := names[name]) not in state.rules.piles]
    state.market = [id_ for id_ in dict.fromkeys([*state.market, *dealt]) if id_ in dealt]


def _set_buildings(state: State, typed: list[lines.StandingBuilding], ctx: Context) -> Iterator[Refusal]:
    old, built, owned = state.sites, state.built, {player: len(player.owned) for player in state.players}
    state.sites, state.built = {}, {}
    for player in state.players:
        player.sites, player.unplaced = (), ()
    for each in typed:
        id_, player = state.rules.building_names[each.building], state.player(each.owner)
        square = None if each.at is None else read_square(state, each.at, CONSTRUCTION)
        if square is not None and not is_free(state, square):
            yield _taken(state, square, CONSTRUCTION)
        if not copies_left(state, id_) and state.built.get(id_, 0) >= built.get(id_, 0):
            fault = not_in_market(state, id_)
            if id_ in state.built and id_ not in state.rules.piles:
                fault.message = f"the {state.rules.title(id_)} is given twice, and there is one such tile"
            elif id_ not in state.rules.piles:
                fault.remedies.append("if the header is wrong, fix it, or give the market in the position")
            yield fault
        if not houses_left(state, player) and len(player.owned) >= owned[player]:
            yield no_house_left(state, player)
        state.built[id_] = state.built.get(id_, 0) + 1
        if square is None:
            player.unplaced += (id_,)
            continue
        stood = square in old and (old[square].building, old[square].seat) == (id_, player.seat)
        site = state.sites[square] = old[square] if stood else Site(id_, square, player.seat, ctx.line)
        player.sites += (site,)


def _taken(state: State, square: int, source: str) -> Refusal:
    fault = not_free(state, square, source)
    if site := state.sites.get(square):  # the usual message cites the line that built it
        owner, title = state.players[site.seat].name, state.rules.title(site.building)
        fault.message = f"{state.board.labels[square]} holds {owner}'s {title}, and can hold nothing else"
    return fault


def _unplaced_faults(state: State, ctx: Context) -> Iterator[Refusal]:
    unplaced = [id_ for player in state.players for id_ in player.unplaced]
    for id_ in unplaced:
        title = state.rules.title(id_)
        if not state.finished:
            yield impossible("buildings", f"the {title} needs a square, unless the game is finished")
        if state.rules.buildings[id_].special in SCORED_BY_PLACE:
            help = "give its square, and those of the buildings around it"
            yield impossible("buildings", f"the {title} needs a square, since that decides its points", help)
    if unplaced:
        for site in state.sites.values():
            if state.building(site).special in SCORED_BY_PLACE:
                ctx.emit(NeighboursUnknown(state.describe(site)))


def _set_workers(
    state: State, line: lines.PositionLine, parts: dict[Player, lines.PlayerPosition], staying: dict[int, int]
) -> Iterator[Refusal]:
    total = state.setup.workers
    placed = [(at, seat) for at, seat in staying.items() if parts[state.players[seat]].placed is None]
    for player, part in parts.items():
        placed += [(read_square(state, at, PLACING), player.seat) for at in part.placed or ()]
    for square, seat in placed:
        if not is_free(state, square):
            yield _taken(state, square, PLACING)
        state.workers[square] = seat
    was_out, out = Counter(staying.values()), Counter(state.workers.values())
    for player, part in parts.items():
        left = player.workers + was_out[player.seat] - out[player.seat]
        player.workers = given(part.workers, 0 if line.phase == "round-end" else max(left, 0))
        if player.seat in state.absent or state.finished:
            if part.workers and part.placed is None:  # with `placed`, `workers` only counts non-builders
                raise contradicted("workers", player.name, 0, f"{player.name} has no worker left to place")
            player.workers = 0
        if (count := player.workers + out[player.seat]) > total:
            yield _not_now(
                f"the position gives {player.name} {plural(count, 'worker')}, and they have {total}"
            )


def _set_turn(
    state: State, line: lines.PositionLine, parts: dict[Player, lines.PlayerPosition], is_new_round: bool
) -> None:
    if line.start is not None:
        state.start_seat = state.player(line.start).seat
    able = [player for player in state.clockwise(state.players[state.start_seat]) if player.workers]
    if line.next is not None:
        if (player := state.player(line.next)) not in able:
            raise _not_now(f"{player.name} cannot be next, with no worker left")
        state.next_seat = player.seat
        if line.start is None and state.rules.start_player == "passes" and not turns_taken(state):
            state.start_seat = player.seat
    elif (
        is_new_round
        or state.next_seat not in [player.seat for player in able]
        or any(part.workers is not None or part.placed is not None for part in parts.values())
        or (line.start is not None and not turns_taken(state))
    ):
        state.next_seat = max(able, key=lambda player: player.workers).seat if able else None
    if line.phase not in (None, state.phase):
        raise _not_now(f"the phase is not {line.phase} while {'some' if able else 'no'} workers are left")
    if able and (line.activated or any(part.fed for part in parts.values())):
        raise _not_now("nobody feeds or uses a Residence while workers are left")
    if line.activated is not None:
        state.activated = tuple(read_square(state, at) for at in line.activated)
    state.activated = () if able else state.activated
    for player, part in parts.items():
        if state.finished and part.fed is False:
            raise contradicted("fed", player.name, None, "the game is not finished until everyone has fed")
        player.fed = state.finished or (not able and given(part.fed, player.fed))
    if not state.finished and all(player.fed for player in state.present):
        raise impossible("fed", "once everyone has fed, the round is over", "give the next round instead")


def set_goals(
    state: State, line: lines.PositionLine, parts: dict[Player, lines.PlayerPosition], ctx: Context
) -> Iterator[Refusal]:
    was = dict(_whereabouts(state))
    state.discarded = given(_ids(state, line.discarded), state.discarded)
    state.draws = given(line.draws, max(state.draws, len(state.discarded)))
    for player, part in parts.items():
        _set_hand(state, player, part)
        count = len(player.declared) + (len(player.known) if part.secret is None else 0)
        if count > state.setup.goals and (part.goals is not None or part.hand is not None):
            message = f"{player.name} has {count} goals, and a hand is {state.setup.goals}"
            yield Refusal("goal-unavailable", message, help=["check the player's goals"], player=player.name)
    places: dict[str, str] = {}
    for goal, place in _whereabouts(state):
        if goal in places:
            message = f"there is one tile of {goal}, and with this position it would be in two places"
            yield Refusal("goal-unavailable", message, help=["check each player's goals"], goal=goal)
        places[goal] = place
    state.named_at = {**state.named_at, **{g: ctx.line for g, place in places.items() if was.get(g) != place}}
    for player, part in parts.items():
        _set_met(state, player, part, ctx.line)
        note_standing(state, player, Context(ctx.line))


def _ids(state: State, typed: list[str] | None) -> tuple[str, ...] | None:
    return None if typed is None else tuple(state.rules.goal_names[name] for name in typed)


def _whereabouts(state: State) -> Iterator[tuple[str, str]]:
    yield from ((goal, "discarded") for goal in state.discarded)
    for player in state.players:
        yield from ((goal, f"declared by {player.name}") for goal in player.declared)
        yield from ((goal, f"in {player.name}'s hand") for goal in player.known)


def once_held(state: State, player: Player) -> list[str]:
    """The goals that were in the player's hand, and may have left it in secret."""
    placed = {goal for goal, _ in _whereabouts(state)}
    return [goal for goal, seat in state.held_by.items() if seat == player.seat and goal not in placed]


def _set_hand(state: State, player: Player, part: lines.PlayerPosition) -> None:
    declared, known = player.declared, player.known
    player.declared = given(_ids(state, part.goals), declared)
    if (hand := _ids(state, part.hand)) is not None:
        player.known = hand
        state.held_by = {goal: seat for goal, seat in state.held_by.items() if goal not in known}
    else:
        player.known = tuple(goal for goal in known if goal not in (*player.declared, *state.discarded))
        if player.known != known or player.declared != declared:
            # If too many are left, one was swapped unseen, and nobody knows which.
            player.known = player.known if len(player.known) <= undeclared(state, player) else ()
    held = (*(_ids(state, part.once_held) or ()), *(hand or ()))
    state.held_by = {**state.held_by, **dict.fromkeys(held, player.seat)}
    secret = undeclared(state, player) - len(player.known)
    if (player.declared, player.known) != (declared, known) or hand is not None:
        player.whole_hand, player.secret_since = not secret, (0,) * secret
    player.whole_hand = given(part.whole_hand, player.whole_hand)


def _set_met(state: State, player: Player, part: lines.PlayerPosition, number: int) -> None:
    """Set the goals that the player has met. Unless the position lists them, any may have been met unseen."""
    names = state.rules.goal_names
    for goal in CONDITIONS.keys() - names.keys():  # a rules line may yet add it
        names = names.including(goal)
    if part.met is not None:
        player.met = {goal: player.met.get(goal, number) for goal in map(names.__getitem__, part.met)}
        player.met_before_draw = player.last_met_before_draw = {}
    maybe = given(part.maybe_met, list(CONDITIONS) if part.met is None else [])
    just_met = [names[goal] for goal in part.just_met or ()]
    player.last_met = dict.fromkeys([*player.met, *map(names.__getitem__, maybe), *just_met], number)
    lately = player.last_met if part.just_met is None else just_met
    player.just_met = tuple(goal for goal in OF_A_TURN if goal in lately)
    if part.secret is None:
        return
    # Only the order of these draws and of meeting each goal is known, so they get numbers below any line's.
    tiles = [{names[goal] for goal in tile} for tile in part.secret]
    player.secret_since = tuple(-age for age in range(len(tiles), 0, -1))
    player.last_secret_draw = number
    for goal in player.last_met:
        if too_new := sum(goal not in tile for tile in tiles):
            player.last_met[goal] = -too_new - 1


def describe(state: State) -> lines.PositionLine:
    return lines.PositionLine(
        round=state.round,
        finished=state.finished,
        phase=None if state.finished else state.phase,
        start=state.players[state.start_seat].name,
        next=None if state.next_seat is None else state.players[state.next_seat].name,
        buildings=standing_buildings(state),
        market=[id_ for id_ in on_offer(state) if id_ not in state.rules.piles],
        players={player.name: _player(state, player) for player in state.players},
        activated=[state.board.labels[square] for square in state.activated if not state.finished],
        discarded=list(state.discarded),
        draws=state.draws,
    )


def standing_buildings(state: State) -> list[lines.StandingBuilding]:
    return [each for player in state.players for each in _buildings(state, player)]


def _buildings(state: State, player: Player) -> list[lines.StandingBuilding]:
    places = [(site.building, state.board.labels[site.square]) for site in player.sites]
    return [
        lines.StandingBuilding(building=id_, at=at, owner=player.name)
        for id_, at in (*places, *((id_, None) for id_ in player.unplaced))
    ]


def _placed(state: State, player: Player) -> list[str]:
    """The player's placed workers. A final table keeps them, since a change of rules may yet count them."""
    return [state.board.labels[at] for at, seat in state.latest_workers.items() if seat == player.seat]


def _player(state: State, player: Player) -> lines.PlayerPosition:
    return lines.PlayerPosition(
        holds=nonzero(player.holds.goods),
        houses=houses_left(state, player),
        workers=player.workers,
        placed=_placed(state, player),
        fed=None if state.finished else player.fed,
        lost_to_hunger=player.lost_to_hunger,
        goals=list(player.declared),
        hand=list(player.known),
        met=sorted(player.met),
        maybe_met=sorted(player.last_met.keys() - player.met.keys()),
        just_met=sorted(player.last_met.keys() & player.just_met) if goals_lapse(state) else None,
        whole_hand=player.whole_hand,
        once_held=sorted(once_held(state, player)),
        secret=[
            sorted(g for g, at in player.last_met.items() if at >= since) for since in player.secret_since
        ],
    )


def facts(state: State) -> Facts:
    at_rest = "nobody" if state.finished else "the meals"
    found: Facts = {
        ("", "round"): str(state.round),
        ("", "start player"): state.players[state.start_seat].name,
        ("", "next"): at_rest if state.next_seat is None else state.players[state.next_seat].name,
        ("", "the market as dealt"): [*map(state.rules.title, state.market)],
        ("", SecretSubject("discarded goals")): list(state.discarded),
    }
    for player in state.players:
        name = player.name
        found[name, "buildings"] = [
            *map(state.describe, player.sites),
            *map(state.rules.title, player.unplaced),
        ]
        found[name, "extra houses"] = str(player.extra_houses)
        found[name, "workers on the board"] = _placed(state, player)
        found[name, "workers left"] = str(player.workers)
        found[name, "meal"] = "eaten" if player.fed and not state.finished else "not eaten"
        found[name, "declared goals"] = list(player.declared)
        found[name, SecretSubject("hand")] = list(player.known)
    return found
