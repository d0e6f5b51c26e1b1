"""What the statistics count in Thorganby: the open items of §13."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from msgspec.structs import replace

from thorganby_cli.engine.events import Events, Transfer
from thorganby_cli.engine.lines import Header, Line
from thorganby_cli.engine.moves import legal_among
from thorganby_cli.games.thorganby import lines
from thorganby_cli.games.thorganby.hexes import Site, each_hex
from thorganby_cli.games.thorganby.moves.housing import workforce
from thorganby_cli.games.thorganby.moves.piles import PILES, on_offer
from thorganby_cli.games.thorganby.moves.placement import terrain_limit_fault
from thorganby_cli.games.thorganby.moves.setup import printed_sites, starting_kinds
from thorganby_cli.games.thorganby.moves.storage import is_full
from thorganby_cli.games.thorganby.moves.tiles import BuildMove, TerrainMove, terrain_may_not_fit
from thorganby_cli.games.thorganby.scoring import has_variety
from thorganby_cli.games.thorganby.state import COMMON, HOME, State
from thorganby_cli.stats.contract import (
    Measure,
    MeasureKey,
    Measurement,
    MeasureTopic,
    Meter,
    main_owner_wins,
    pair_name,
    wins_of_main_owners,
)

SETTLERS = MeasureTopic("settlers", "Settlers")
GOODS = MeasureTopic("goods", "Production and transport, in a whole game")
VILLAGE = MeasureTopic("village", "Houses and bonuses")
STARTS = MeasureTopic("starts", "Starting buildings")
BOARDS = MeasureTopic("boards", "Player boards")
CHOICES = MeasureTopic("choices", "Choices of pile and area")
TILES = MeasureTopic("tiles", "Tiles")
BUILDINGS = MeasureTopic("buildings", "Buildings")
OBJECTIVES = MeasureTopic("objectives", "Objectives")
SHARING = MeasureTopic("sharing", "Working together in the common area")

# fmt: off
MEASURES = (
    SENT := Measure(SETTLERS, "sent", "share", "Settlers assigned",
        "share of available settlers that were assigned", by_round=True),
    LOST := Measure(SETTLERS, "lost", "share", "Assigned settlers lost",
        "share of assigned settlers whose allocation was lost", "games with a settler assigned",
        by_round=True, highlight="{} of assigned settlers were lost for lack of room"),
    LOST_PER_GAME := Measure(SETTLERS, "lost-allocations", "mean", "Lost allocations per game",
        "allocations lost in a game, in whole or in part"),
    REDIRECTED := Measure(SETTLERS, "redirected", "share", "Lost settlers redirected",
        "share of lost settlers that were sent elsewhere", "games with a settler lost", by_round=True),
    IDLE := Measure(SETTLERS, "idle", "share", "Staffed buildings left idle",
        "share of staffed buildings that had too few settlers, over all rounds",
        "games with a settler committed", by_round=True),
    MADE_HOME := Measure(GOODS, "made-home", "mean", "Goods made at home",
        "goods made at home in a game, by all players"),
    MADE_COMMON := Measure(GOODS, "made-common", "mean", "Goods made in common",
        "goods made in the common area in a game, by all players"),
    COMMON_SHARE := Measure(GOODS, "common-share", "share", "Common share of production",
        "share of goods that were made in the common area", "games with a good made", by_round=True),
    UNPAID := Measure(GOODS, "unpaid", "mean", "Batches not paid for",
        "batches in a game that were not made for lack of inputs"),
    DELIVERED := Measure(GOODS, "delivered", "mean", "Goods carted home",
        "goods delivered in a game, by all players"),
    UNCARTED := Measure(GOODS, "uncarted", "mean", "Goods left uncarted",
        "goods on common hexes or on carts at the end, all players together"),
    DISCARDED := Measure(GOODS, "discarded", "mean", "Goods thrown away",
        "goods in a game that did not fit in storage"),
    BONUSES := Measure(GOODS, "placement-bonuses", "mean", "Goods from placement bonuses",
        "goods gained in a game for laying terrain, by all players"),
    PAID := Measure(GOODS, "paid-for-buildings", "mean", "Goods paid for buildings",
        "goods paid in a game to place buildings, by all players"),
    HOUSES := Measure(VILLAGE, "houses", "mean", "Houses per player", "houses that a player has at the end",
        at_the_end=True),
    VARIETY := Measure(VILLAGE, "variety", "share", "Players with the variety bonus",
        "share of players who earned the variety bonus", at_the_end=True),
    FULL := Measure(VILLAGE, "full-storage", "share", "Players with full storage",
        "share of players who earned the full-storage bonus", at_the_end=True),
    STARTED := Measure(STARTS, "started", "share", "Chosen",
        "share of players who started with one, if their board has its terrain", "games with such a board",
        untouched="{} a starting building"),
    STARTER_WINS := Measure(STARTS, "starter-wins", "share", "Win rate",
        "win rate of the players who started with one", "games with such a player"),
    BOARD_WINS := Measure(BOARDS, "board-wins", "share", "Win rate",
        "win rate of the players on this board", "games with the board", question="board", at_the_end=True),
    ONE_PILE := Measure(CHOICES, "one-pile", "share", "Rounds with only one pile",
        "share of tile rounds in which only one of the two piles had a tile on offer", by_round=True,
        question="forced", answer="only one pile could be drawn from in {} of tile rounds"),
    ONE_WAY := Measure(CHOICES, "one-way", "share", "Buildings with no choice of area",
        "share of drawn buildings that could not go both home and to the common area",
        "games with a building drawn", by_round=True,
        question="forced", answer="{} of drawn buildings fitted only one area, or none"),
    FORCED_COMMON := Measure(CHOICES, "forced-common", "share", "Common buildings with no place at home",
        "share of the buildings placed in the common area that had no place at home",
        "games with one placed there", by_round=True,
        question="forced", answer="{} of common buildings had no place at home"),
    CHOSE_COMMON := Measure(CHOICES, "chose-common", "share", "Common area chosen for a building",
        "share of the buildings that could go either way that were placed in the common area",
        "games with such a building", by_round=True, question="forced", open_choice=(0.2, 0.8),
        answer="of buildings that could go either way, {} went to the common area"),
    NO_FIT := Measure(TILES, "no-fit", "proportion", "Games with a tile discarded",
        "games in which some tile fitted nowhere"),
    DRAWN := Measure(TILES, "drawn", "mean", "Drawn",
        "tiles of this kind drawn in a game", untouched="{} drawn"),
    PLACED := Measure(TILES, "placed", "proportion", "Ever placed", "games in which one was placed",
        "games in which it was drawn", untouched="drawn, but {} placed"),
    TO_COMMON := Measure(TILES, "to-common", "share", "To common",
        "share of drawn tiles that were placed in the common area, by choice or not",
        "games in which it was drawn", by_round=True),
    TILE_FORCED := Measure(TILES, "tile-forced-common", "share", "Forced to common",
        "share of drawn tiles that went to the common area and had no place at home",
        "games in which it was drawn", by_round=True),
    TILE_EITHER_WAY := Measure(TILES, "tile-either-way", "share", "Had a choice",
        "share of drawn tiles that could go both home and to the common area", "games in which it was drawn",
        by_round=True),
    TILE_CHOSE := Measure(TILES, "tile-chose-common", "share", "Chose common",
        "share of the tiles that could go either way that were placed in the common area",
        "games with such a tile", by_round=True),
    UNPLACED := Measure(TILES, "unplaced", "share", "Discarded",
        "share of drawn tiles that fitted nowhere", "games in which it was drawn", by_round=True),
    WORKED := Measure(BUILDINGS, "worked", "proportion", "Ever activated",
        "games in which one was activated", "games in which one was in play", untouched="{} activated"),
    BUSY := Measure(BUILDINGS, "busy", "share", "Rounds active",
        "share of its rounds in play in which it was activated", "games in which one was in play",
        by_round=True),
    KIND_IDLE := Measure(BUILDINGS, "kind-idle", "share", "Left idle",
        "share of its staffed rounds in which it had too few settlers", "games in which one had settlers",
        by_round=True),
    OWNER_WINS := Measure(BUILDINGS, "owner-wins", "share", "Owner won",
        "win rate of the players with one at home", "games with such a player", at_the_end=True),
    MAIN_OWNER_WINS := main_owner_wins(BUILDINGS),
    CLAIMED := Measure(OBJECTIVES, "claimed", "proportion", "Ever claimed",
        "games in which someone claimed it", untouched="{} claimed", at_the_end=True),
    CLAIMER_WINS := Measure(OBJECTIVES, "claimer-wins", "share", "Claimer won",
        "win rate of the players who claimed it", "games with such a player", at_the_end=True),
    TOGETHER := Measure(SHARING, "together", "share", "Common buildings worked together",
        "share of activations of common buildings that had settlers of more than one player",
        "games with one activated", by_round=True,
        highlight="When a common building was activated, several players worked it {} of the time"),
    ROUNDS_TOGETHER := Measure(SHARING, "rounds-together", "share", "Rounds with one worked together",
        "share of rounds in which more than one player worked the same common building", by_round=True),
    PARTNERS := Measure(SHARING, "partners", "mean", "Together",
        "activations in a game in which both of these seats had settlers"),
)
# fmt: on


class ThorganbyMeter(Meter[State]):
    measures = MEASURES

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        """By kind of event, its amounts or its goods."""
        self.settlers = self.lost_allocations = self.made_home = 0
        self.started: dict[int, list[str]] = {}
        self.drawn: Counter[str] = Counter()
        self.to_common: Counter[str] = Counter()
        self.unplaced: Counter[str] = Counter()
        self.either_way: Counter[str] = Counter()
        self.chose_common: Counter[str] = Counter()
        self.tile_rounds = self.one_pile = 0
        self.never_at_home: list[str] = []
        """The terrains of which every home starts with as much as it may have."""
        self.before_tile: State | None = None
        """The table as it was when the latest tile was due."""
        self.stood: Counter[str] = Counter()
        self.activated: Counter[str] = Counter()
        self.idle: Counter[str] = Counter()
        self.crews: list[list[list[int]]] = []
        """For each round, the seats that worked each activated common building."""

    def setup(self, state: State) -> dict[str, object]:
        return {"boards": [player.board for player in state.players]}

    def without_labels(self, line: Line) -> Line:
        if isinstance(line, lines.Settle):
            unnamed = [replace(each, name=None, at=_in_order(each.at)) for each in line.buildings]
            return replace(line, buildings=sorted(unnamed, key=lambda each: each_hex(each.at)))
        if isinstance(line, lines.Terrain):
            return replace(line, at=sorted(line.at))
        return replace(line, name=None, at=_in_order(line.at)) if isinstance(line, lines.Build) else line

    def watch(self, state: State, line: Line, events: Events) -> None:
        for event in events:
            if isinstance(event, Transfer):
                goods = sum(event.goods.values())
                self.totals[event.kind] += goods
                if event.kind == "produce" and event.target and not event.target.place:
                    self.made_home += goods
                continue
            self.totals[event.kind] += event.amount
            if event.kind == "lost":
                self.lost_allocations += 1
            elif event.subject and isinstance(line, lines.TileLine):
                self.drawn[event.subject] += 1
                self.to_common[event.subject] += event.place == COMMON
                self.unplaced[event.subject] += event.kind == "discard-tile"
        if isinstance(line, lines.TileLine) and self.before_tile:
            self._note_choices(self.before_tile, line)
        if state.phase == "tile":
            self.before_tile = state.copy()
        if isinstance(line, lines.Produce):
            self.stood.update([building.kind for building in state.buildings.values()])
            self.activated.update([building.kind for building in state.activated])
            self.idle.update([building.kind for building in state.crews if building not in state.activated])
            self.crews.append([sorted(state.crews[each]) for each in state.activated if each.home is None])
        elif isinstance(line, lines.Plan):
            # A waiver can let a player send more settlers than they have.
            has = workforce(state.rules, state.player(line.player))
            self.settlers += max(has, sum(allocation.settlers for allocation in line.send))
        elif isinstance(line, lines.Settle):
            player = state.player(line.player)
            self.started[player.seat] = list(player.home.kinds())
        elif isinstance(line, Header):
            self.never_at_home = [
                terrain
                for terrain in state.rules.terrains
                if all(terrain_limit_fault(state.rules, each, each.home, terrain) for each in state.players)
            ]

    def _note_choices(self, before: State, line: lines.TileLine) -> None:
        self.tile_rounds += 1
        self.one_pile += not all(on_offer(before, pile) for pile in PILES)
        player = before.player(line.player)
        if isinstance(line, lines.Terrain):
            self._note_area(before, TerrainMove.resolve(before, player, line))
        elif isinstance(line, lines.Build):
            self._note_area(before, BuildMove.resolve(before, player, line))

    def _note_area(self, before: State, move: TerrainMove | BuildMove) -> None:
        other = before.area(move.player, COMMON if move.area.is_home else HOME)
        if any(legal_among(before, move.in_area(before, move.player, move.tile, other))):
            self.either_way[move.tile] += 1
            self.chose_common[move.tile] += not move.area.is_home

    def constants(self, state: State) -> Iterator[MeasureKey]:
        rules = state.rules
        mixes = [rules.setup_of(board).buildings for board in rules.boards]
        for kind in starting_kinds(rules):
            if None not in mixes:
                yield STARTED.id, kind
            if all(kind in kinds for kinds in self.started.values()):
                yield from ((STARTER_WINS.id, kind), (OWNER_WINS.id, kind))
        has_mixed_era = any(era.terrain and era.buildings for era in rules.eras)
        if not rules.eras or (rules.era_advance == "together" and not has_mixed_era):
            yield ONE_PILE.id, ""
        if not terrain_may_not_fit(state):
            for terrain in rules.terrains:
                yield from ((PLACED.id, terrain), (UNPLACED.id, terrain))
            for terrain in self.never_at_home:
                yield from ((each.id, terrain) for each in (TO_COMMON, TILE_FORCED, TILE_EITHER_WAY))

    def measurements(self, state: State, wins: Mapping[str, float]) -> Iterator[Measurement]:
        yield from self._settlers()
        yield from self._goods(state)
        yield from self._villages(state, wins)
        yield from self._choices(state)
        yield from self._tiles(state)
        homes = {player.name: player.home.kinds() for player in state.players}
        for kind in state.rules.buildings:
            activated, idle = self.activated[kind], self.idle[kind]
            owned = {name: kinds.get(kind, 0) for name, kinds in homes.items()}
            owners = [wins[name] for name, count in owned.items() if count]
            stood = self.stood[kind] if state.rules.buildings[kind].settlers else 0
            yield WORKED.of(activated > 0, kind, when=stood)
            yield BUSY.out_of(activated, stood, kind)
            yield KIND_IDLE.out_of(idle, idle + activated, kind)
            yield OWNER_WINS.out_of(sum(owners), len(owners), kind)
            yield MAIN_OWNER_WINS.out_of(*wins_of_main_owners(owned, wins), kind)
        yield from self._sharing(state)
        yield from self._optional_rules(state, wins)

    def _choices(self, state: State) -> Iterator[Measurement]:
        drawn, to_common, either_way, chose_common = (
            sum(counts[kind] for kind in state.rules.buildings)
            for counts in (self.drawn, self.to_common, self.either_way, self.chose_common)
        )
        yield ONE_PILE.out_of(self.one_pile, self.tile_rounds)
        yield ONE_WAY.out_of(drawn - either_way, drawn)
        yield FORCED_COMMON.out_of(to_common - chose_common, to_common)
        yield CHOSE_COMMON.out_of(chose_common, either_way)

    def _tiles(self, state: State) -> Iterator[Measurement]:
        rules = state.rules
        in_piles = {tile for era in rules.eras for tile in (*era.terrain, *era.buildings)}
        yield NO_FIT.of(self.unplaced.total() > 0)
        for tile in (*rules.terrains, *rules.buildings):
            drawn = self.drawn[tile]
            yield DRAWN.of(drawn, tile, when=drawn or tile in in_piles or not rules.eras)
            yield PLACED.of(drawn > self.unplaced[tile], tile, when=drawn)
            yield TO_COMMON.out_of(self.to_common[tile], drawn, tile)
            yield TILE_FORCED.out_of(self.to_common[tile] - self.chose_common[tile], drawn, tile)
            yield TILE_EITHER_WAY.out_of(self.either_way[tile], drawn, tile)
            yield TILE_CHOSE.out_of(self.chose_common[tile], self.either_way[tile], tile)
            yield UNPLACED.out_of(self.unplaced[tile], drawn, tile)

    def _optional_rules(self, state: State, wins: Mapping[str, float]) -> Iterator[Measurement]:
        rules = state.rules
        if rules.redirect_lost:
            yield REDIRECTED.out_of(min(self.totals["redirect"], self.totals["lost"]), self.totals["lost"])
        if rules.placement_bonus.common or rules.placement_bonus.home:
            yield BONUSES.of(self.totals["bonus"])
        if any(kind.cost for kind in rules.buildings.values()):
            yield PAID.of(self.totals["cost"])
        for id_ in rules.objectives:
            claimers = [wins[player.name] for player in state.players if id_ in player.objectives]
            yield CLAIMED.of(bool(claimers), id_)
            yield CLAIMER_WINS.out_of(sum(claimers), len(claimers), id_)

    def partners(self) -> Counter[tuple[int, int]]:
        return Counter(pair for round in self.crews for crew in round for pair in combinations(crew, 2))

    def _sharing(self, state: State) -> Iterator[Measurement]:
        crews = [crew for round in self.crews for crew in round]
        yield TOGETHER.out_of(sum(len(crew) > 1 for crew in crews), len(crews))
        yield ROUNDS_TOGETHER.out_of(
            sum(any(crew[1:] for crew in round) for round in self.crews), len(self.crews)
        )
        pairs = self.partners()
        for pair in combinations(range(len(state.players)), 2):
            yield PARTNERS.of(pairs[pair], pair_name(*pair))

    def _settlers(self) -> Iterator[Measurement]:
        sent, idle = self.totals["commit"] + self.totals["lost"], self.idle.total()
        yield SENT.out_of(sent, self.settlers)
        yield LOST.out_of(self.totals["lost"], sent)
        yield LOST_PER_GAME.of(self.lost_allocations)
        yield IDLE.out_of(idle, idle + self.activated.total())

    def _goods(self, state: State) -> Iterator[Measurement]:
        made = self.totals["produce"]
        away = [s for p in state.players for s in p.away]
        yield MADE_HOME.of(self.made_home)
        yield MADE_COMMON.of(made - self.made_home)
        yield COMMON_SHARE.out_of(made - self.made_home, made)
        yield UNPAID.of(self.totals["unpaid"])
        yield DELIVERED.of(self.totals["deliver"])
        yield UNCARTED.of(sum(sum(stash.goods.values()) for stash in away))
        yield DISCARDED.of(self.totals["discard"])

    def _villages(self, state: State, wins: Mapping[str, float]) -> Iterator[Measurement]:
        rules, players = state.rules, state.players
        yield HOUSES.of(sum(player.houses for player in players) / len(players))
        yield VARIETY.out_of(sum(has_variety(rules, player) for player in players), len(players))
        yield FULL.out_of(sum(is_full(rules, player) for player in players), len(players))
        for kind in starting_kinds(rules):
            starters = [wins[players[seat].name] for seat, kinds in self.started.items() if kind in kinds]
            able = sum(
                printed_sites(rules, player.board, [kind]) > 0 and kind in starting_kinds(rules, player.board)
                for player in players
                if player.seat in self.started
            )
            yield STARTED.out_of(len(starters), max(able, len(starters)), kind)
            yield STARTER_WINS.out_of(sum(starters), len(starters), kind)
        if len(rules.boards) > 1:
            for board in rules.boards:
                seated = [wins[player.name] for player in players if player.board == board]
                yield BOARD_WINS.out_of(sum(seated), len(seated), board)


def _in_order(at: Site) -> Site:
    """The site with all but its first hex sorted, since their order makes no difference."""
    return at if isinstance(at, str) else [*at[:1], *sorted(at[1:])]
