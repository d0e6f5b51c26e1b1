"""The printed components: mats, and the tiles to cut out."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import cycle
from math import floor

from msgspec import Struct

from thorganby_cli.custom.compiling import Rule
from thorganby_cli.engine.words import amount, listed, plural
from thorganby_cli.games.thorganby.hexes import MIDDLE, coordinates, hex_at, label, read_hex, rotations
from thorganby_cli.games.thorganby.moves.setup import printed_sites, starting_kinds
from thorganby_cli.games.thorganby.ruleset import BuildingKind, Rules
from thorganby_cli.games.thorganby.views.print_run import enough_tiles
from thorganby_cli.render.printing import Paragraph, PrintJob, TextLine, is_legible, set_in_box
from thorganby_cli.render.svg import ROW_STEP, Axial, bounds, centre

HEX = 28.0
ROW = HEX * ROW_STEP
WIDTH = 6.5 * HEX
PAGE_ROWS = 9
BOARD_ROWS = 6

_PARTS = {
    (1, 1): [""],
    (2, 1): ["left", "right"],
    (1, 2): ["top", "bottom"],
    (2, 2): ["top left", "top right", "bottom left", "bottom right"],
    (3, 2): ["top left", "top middle", "top right", "bottom left", "bottom middle", "bottom right"],
}
_DIAMOND = [(0, 0), (1, 0), (0, 1), (1, 1)]
_MOST_ERAS = 12
_MOST_TERRAIN = 24
_MOST_BUILDINGS = 60
_SAMPLES = 3
_FACE = 25, 16.8  # between the box for a label and the version


class Cell(Struct):
    x: float
    y: float
    label: str
    """Empty where the edge of the page would cut it."""
    terrain: str | None


class Mat(Struct):
    part: str
    width: float
    height: float
    cells: list[Cell]


def mats(middle: Axial, across: int, down: int, rows: int, layout: Mapping[Axial, str]) -> list[Mat]:
    """Pages that join edge to edge. The joins pass between the labels."""
    x, y = centre(middle, HEX)
    left = (floor((x - across * WIDTH / 2) / (HEX / 2)) + 0.5) * HEX / 2
    top = y - (down * rows // 2 + 0.5) * ROW
    origins = [(left + i * WIDTH, top + j * rows * ROW) for j in range(down) for i in range(across)]
    return [
        Mat(part, WIDTH, rows * ROW, _cells(*origin, rows, layout))
        for part, origin in zip(_PARTS[across, down], origins, strict=True)
    ]


def _cells(left: float, top: float, rows: int, layout: Mapping[Axial, str]) -> list[Cell]:
    cells, first_row = [], floor(top / ROW)
    for row in range(first_row, first_row + rows + 2):
        first_column = floor(left / HEX - row / 2)
        for column in range(first_column, first_column + int(WIDTH / HEX) + 3):
            x, y = centre((column, row), HEX)
            x, y = x - left, y - top
            text = label(hex_at(column, row)) if 0 < x < WIDTH and 0 < y < rows * ROW else ""
            cells.append(Cell(x, y, text, layout.get((column, row))))
    return cells


def common_mats(terrain_tiles: int) -> list[Mat]:
    """The common area, with room for that many tiles to spread from the middle in any direction."""
    if terrain_tiles <= 1:
        across, down = 2, 1
    elif terrain_tiles <= 3:
        across, down = 2, 2
    else:
        across, down = 3, 2
    return mats(coordinates(MIDDLE), across, down, PAGE_ROWS, {})


def home_mats(layout: Mapping[Axial, str]) -> list[Mat]:
    """The fewest pages that show the layout with room to add tiles; at most four."""
    if not layout:
        return mats((4, 4), 1, 1, BOARD_ROWS, layout)
    left, top, width, height = bounds(layout, HEX)
    row = floor((top + height / 2) / ROW + 0.75)
    middle = floor((left + width / 2) / HEX - row / 2 + 0.5), row
    across = 1 if width <= WIDTH - 2 * HEX else 2
    down = 1 if height <= (PAGE_ROWS - 2) * ROW else 2
    if across * down == 1 and height <= (BOARD_ROWS - 2) * ROW:
        return mats(middle, 1, 1, BOARD_ROWS, layout)
    pages = mats(middle, across, down, PAGE_ROWS, layout)
    return pages if shown(pages) else mats(min(layout), across, down, PAGE_ROWS, layout)


def shown(pages: list[Mat]) -> int:
    """How many hexes of a layout these pages label."""
    return sum(bool(cell.terrain and cell.label) for page in pages for cell in page.cells)


class TerrainTile(Struct):
    terrain: str
    pile: str
    hexes: list[Axial]


class BuildingTile(Struct):
    kind: str
    pile: str
    hexes: list[Axial]
    faces: list[list[TextLine]]
    """The words on each hex."""


def supply(job: PrintJob, rules: Rules) -> tuple[list[TerrainTile], list[BuildingTile]]:
    """The tiles of every era; or a few of each kind, if the piles are not tracked."""
    eras = job.first(enough_tiles(job, _SAMPLES).items(), "eras", _MOST_ERAS)
    piles = {f"era {number}" if number else "supply": tiles for number, tiles in eras}
    shapes = cycle([_flattest(shape) for shape in rules.terrain_shapes] or [_DIAMOND])
    terrain, buildings = [], []
    for pile, (terrains, kinds) in piles.items():
        for name in _dealt(job, terrains, _MOST_TERRAIN, f"terrain tiles ({pile})"):
            terrain.append(TerrainTile(name, pile, next(shapes)))
        buildings += _buildings(job, rules, kinds, pile)
    return terrain, buildings


def starting_buildings(job: PrintJob, rules: Rules, boards: list[str]) -> list[BuildingTile]:
    """Enough starting buildings for every choice that the players of these boards could make."""
    counts: Counter[str] = Counter()
    for variant in job.variants:
        counts |= _starting_choices(variant, [board for board in boards if board in variant.boards])
    return _buildings(job, rules, counts, "start")


def _starting_choices(rules: Rules, boards: list[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for board in boards:
        if (mix := rules.setup_of(board).buildings) is not None:
            counts.update(mix)
            continue
        for kind in starting_kinds(rules, board):
            room = printed_sites(rules, board, [kind]) // rules.buildings[kind].size
            counts[kind] += min(rules.starting_buildings.max, room)
    return counts


def _buildings(job: PrintJob, rules: Rules, counts: Mapping[str, int], pile: str) -> list[BuildingTile]:
    kinds = _dealt(job, counts, _MOST_BUILDINGS, f"building tiles ({pile})")
    return [_building(job, rules, kind, pile) for kind in kinds]


def _dealt(job: PrintJob, counts: Mapping[str, int], most: int, what: str) -> Iterator[str]:
    """Each name as often as its count. Under a cap, every kind gets one before any gets two."""
    left = job.capped(sum(counts.values()), most, what)
    dealt = dict.fromkeys(counts, 0)
    while left:
        for name in [name for name in counts if dealt[name] < counts[name]][:left]:
            dealt[name] += 1
            left -= 1
    return (name for name, count in dealt.items() for _ in range(count))


def _flattest(shape: list[str]) -> list[Axial]:
    turns = [[*map(coordinates, turn)] for turn in sorted(rotations([*map(read_hex, shape)]))]
    return min(turns, key=lambda hexes: round(bounds(hexes, HEX)[3]))


def _building(job: PrintJob, rules: Rules, id_: str, pile: str) -> BuildingTile:
    """A building's tile. The first hex shows its rules, and any other its name. The last has its text."""
    size, title = rules.buildings[id_].size, rules.title(id_)
    name = Paragraph((title,), 3.4, bold=True)
    faces = [_rules_of(job, rules.buildings[id_], name)]
    faces += ([Paragraph((f"hex {number} of {size}",), 2.6)] for number in range(2, size + 1))
    if text := rules.buildings[id_].text:
        faces[-1].append(Paragraph((text,), 2.2))
    faces[-1] += _custom_text(job.rules_about(id_), [name, *faces[-1]])
    lettered = [job.lettered(title, [name, *face], *_FACE) for face in faces]
    return BuildingTile(id_, pile, _DIAMOND[:size], lettered)


def _custom_text(naming: list[Rule], face: list[Paragraph]) -> list[Paragraph]:
    """The most that can be said legibly of the custom rules that name a building. The aid has them all."""
    if not naming:
        return []
    for texts in (
        [rule.declared.text for rule in naming],
        [f"See {listed(rule.title for rule in naming)}"],
        ["See the player aid"],
    ):
        paragraphs = [Paragraph((text,), 2.2) for text in texts]
        if is_legible(set_in_box((*face, *paragraphs), *_FACE)):
            return paragraphs
    return []


def _rules_of(job: PrintJob, kind: BuildingKind, name: Paragraph) -> list[Paragraph]:
    """All of a building's rules. Its cost and terrain are left to the aid if that makes the rest legible."""
    work = _work_of(job, kind)
    whole = [*work, *_placing_of(job, kind)]
    brief = [*work, Paragraph((f"{kind.vp} VP ·", "to place: see aid"), 2.2)]
    return next((face for face in (whole, brief) if is_legible(set_in_box((name, *face), *_FACE))), whole)


def _work_of(job: PrintJob, kind: BuildingKind) -> list[Paragraph]:
    paragraphs = []
    if kind.settlers:
        first, *rest = _sum_of(job.by_title(kind.makes)) or ["nothing"]
        batches = [f"· \u00d7{kind.batches}"] if kind.batches > 1 else []
        paragraphs += [
            Paragraph((plural(kind.settlers, "settler"), *batches), 2.7, bold=True),
            Paragraph((*_sum_of(job.by_title(kind.takes)), f"→ {first}", *rest), 2.6),
        ]
    else:
        paragraphs.append(Paragraph(("no settlers",), 2.7, bold=True))
    if kind.storage:
        paragraphs.append(Paragraph((f"+{kind.storage} storage",), 2.6))
    return paragraphs


def _placing_of(job: PrintJob, kind: BuildingKind) -> list[Paragraph]:
    paragraphs = []
    if kind.cost:
        first, *rest = _sum_of(job.by_title(kind.cost))
        paragraphs.append(Paragraph((f"costs {first}", *rest), 2.4))
    *terrains, last = kind.terrain
    return [*paragraphs, Paragraph((*(f"{each} /" for each in terrains), last, f"· {kind.vp} VP"), 2.2)]


def _sum_of(goods: Mapping[str, int]) -> list[str]:
    terms = [amount(count, good) for good, count in goods.items()]
    return terms[:1] + [f"+ {term}" for term in terms[1:]]
