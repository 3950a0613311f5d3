"""The tiles of zombies' town, and laying them on its map.

The map's layer named Walls says which cells are blocked, and that is never changed here. So after
editing the walls in Tiled, run this again to join them up and give them shadows.
"""
import math
import re
from collections.abc import Callable
from functools import partial

from raster import Colour, Image, shade, sheet, speckle

SIDE, COLUMNS, CELLS = 16, 16, 64
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
Painter = Callable[[int, int], Colour]
Area = tuple[int, int, int, int]  # the first and last column and row: left, top, right, bottom


def grain(colour: Colour, x: int, y: int, seed: int, amount: int = 5) -> Colour:
    chance = speckle(x, y, seed)
    return shade(colour, amount * ((chance > 86) - (chance < 14)))


def asphalt(seed: int, x: int, y: int) -> Colour:
    return grain(0x363940ff, x, y, seed, 4)


def slabs(colour: Colour, size: int, seed: int, x: int, y: int) -> Colour:
    if x % size == size - 1 or y % size == size - 1:
        return shade(colour, -11)
    return grain(shade(colour, 4 * (speckle(x // size, y // size, seed) % 2)), x, y, seed, 4)


def cobbles(seed: int, x: int, y: int) -> Colour:
    x = (x + 4 * (y // 4 % 2)) % SIDE
    if x % 8 == 7 or y % 4 == 3:
        return 0x4e4a47ff
    return shade(0x59544fff, 4 * (speckle(x // 8, y // 4, seed) % 3))


def planks(seed: int, x: int, y: int) -> Colour:
    if y % 4 == 3 or x == speckle(y // 4, seed) % 24:
        return 0x44332aff
    return shade(0x574132ff, 4 * (speckle(y // 4) % 3))


def chequers(seed: int, x: int, y: int) -> Colour:
    return grain(0x46565aff if (x // 8 + y // 8) % 2 else 0x3e4c50ff, x, y, seed, 3)


def grass(seed: int, x: int, y: int) -> Colour:
    is_blade = speckle(x, y // 2, seed) < 9
    return 0x425a3aff if is_blade else grain(0x364a32ff, x, y, seed, 4)


def wall(style: str, open_sides: int, x: int, y: int) -> Colour:
    """A wall that is open to the south shows its front below its top."""
    foot = 9 if open_sides & SOUTH else SIDE + 1
    sides = ((NORTH, y), (WEST, x), (EAST, SIDE - 1 - x), (SOUTH, SIDE - 1 - y))
    edge = min([distance for side, distance in sides if open_sides & side], default=SIDE)
    if edge == 0:
        return 0x1c1a20ff
    if style == "hedge":
        leaves = shade(0x3f7040ff, 12 * (speckle((x + y % 2) // 2, y // 2) % 3 - 1))
        return shade(leaves, -28 if y >= foot else 12 * (edge == 1))
    if y >= foot:
        if style == "roof":
            is_window = 5 <= x <= 10 and 10 <= y <= 13
            return (0x2c3a4cff if x != 8 else 0x6a6258ff) if is_window else shade(
                0x9a8e7aff, -40 * (y == foot))
        is_mortar = (y - foot) % 3 == 2 or (x + 4 * ((y - foot) // 3)) % 8 == 7
        return 0x4a3230ff if is_mortar else shade(0x7c4a3cff, 8 * (speckle(x // 4, y // 3) % 2))
    top = grain(0x938c84ff, x, y, 0)
    if style == "roof":
        top = shade(0x8a4c3eff, -22 if y % 4 == 3 else -12 * ((x + 2 * (y // 4)) % 4 == 0))
    return shade(top, 22 * (edge == 1 or y == foot - 1))


def shadow(walls: int, x: int, y: int) -> Colour:
    """`walls` has 1 for a wall to the north, 2 to the west, and 4 between those."""
    north, west = y < 3, x < 4
    return 0x0000104a * bool(walls & 1 and north or walls & 2 and west or
                             walls & 4 and north and west)


def blot(colour: Colour, seed: int, x: int, y: int) -> Colour:
    distance = math.hypot(x - 7.5, (y - 7.5) * 1.4)
    return colour * (distance < 2.5 + speckle(x // 2, y // 2, seed) / 30 or
                     distance < 8 and speckle(x, y, seed) < 5)


def puddle(frame: int, x: int, y: int) -> Colour:
    distance = math.hypot(x - 7.5, (y - 7.5) * 1.7)
    is_ripple = frame and abs(distance - 1.8 * frame) < 0.6
    return (0x7490a8c0 if is_ripple else 0x3c5068c0) * (distance < 6.6 + math.sin(x + 2 * y))


def manhole(x: int, y: int) -> Colour:
    distance = math.hypot(x - 7.5, y - 7.5)
    return (0x24262bff if distance > 4.8 or y % 2 == 0 and distance < 3.6 else 0x4a4c52ff) * (
        distance < 6)


def crack(x: int, y: int) -> Colour:
    return 0x00000050 * (1 < x < 14 and y == (3 + x * 2 // 3 + x % 4 // 2) or
                         x == 8 + y % 2 and 2 < y < 8)


def litter(x: int, y: int) -> Colour:
    return 0xa8a498c0 * ((x // 3, y // 2) in ((1, 2), (3, 5)) or (x, y) in ((12, 3), (3, 12)))


FLOORS: dict[str, Callable[[int, int, int], Colour]] = {
    "asphalt": asphalt, "pavement": partial(slabs, 0x55575cff, 8), "cobbles": cobbles,
    "planks": planks, "chequers": chequers, "concrete": partial(slabs, 0x484a48ff, 16),
    "grass": grass,
}
TILES: dict[str, Painter] = {
    **{f"{style}{sides}": partial(wall, style, sides)
       for style in ("brick", "roof", "hedge") for sides in range(16)},
    **{f"{name}{seed}": partial(paint, seed)
       for name, paint in FLOORS.items() for seed in range(3)},
    **{f"shadow{walls}": partial(shadow, walls) for walls in range(1, 8)},
    **{f"puddle{frame}": partial(puddle, frame) for frame in range(4)},
    "blood0": partial(blot, 0x5c1818b0, 0), "blood1": partial(blot, 0x5c1818b0, 1),
    "oil": partial(blot, 0x00000040, 2), "manhole": manhole, "crack": crack, "litter": litter,
    "dash": lambda x, y: 0xb8a458c0 * (y == 15 and 2 < x < 13),
    "crossing": lambda x, y: 0xb0b0a890 * (1 < y % 8 < 6 and 0 < x < 15),
}
GIDS = {name: gid for gid, name in enumerate(TILES, 1)}

BLOCKS = (range(5, 17), range(23, 41), range(47, 59))
SQUARE: Area = (22, 22, 41, 41)
ROOMS: list[tuple[str, Area]] = [
    ("cobbles", SQUARE), ("planks", (5, 5, 16, 16)), ("chequers", (23, 5, 31, 15)),
    ("concrete", (47, 5, 58, 16)), ("planks", (5, 32, 16, 40)), ("chequers", (47, 23, 58, 40)),
    ("concrete", (23, 47, 40, 58)), ("planks", (47, 47, 58, 58))]
WALL_STYLES: list[tuple[str, Area]] = [
    ("roof", (35, 5, 40, 16)), ("roof", (5, 23, 16, 28)), ("hedge", (5, 47, 16, 58)),
    ("hedge", SQUARE)]


def name_at(areas: list[tuple[str, Area]], x: int, y: int, otherwise: str) -> str:
    return next((name for name, (left, top, right, bottom) in areas
                 if left <= x <= right and top <= y <= bottom), otherwise)


def is_road(place: int) -> bool:
    return not any(block.start - 1 <= place <= block.stop for block in BLOCKS)


def floor_at(x: int, y: int) -> str:
    in_block = all(any(place in block for block in BLOCKS) for place in (x, y))
    return name_at(ROOMS, x, y, "asphalt" if is_road(x) or is_road(y) else
                   "grass" if in_block else "pavement")


def marking_at(x: int, y: int) -> int:
    """The same tiles serve for streets that run either way, by a diagonal flip."""
    for along, across, turn in ((x, y, 0), (y, x, FLIP_DIAGONAL)):
        if is_road(across) and not is_road(along):
            if is_road(along - 1) or is_road(along + 1):
                return GIDS["crossing"] | turn
            if across in (1, 19, 43, 61):
                return GIDS["dash"] | turn
    names = ["blood0", "blood1", "litter", "crack", "crack", "oil", "puddle0", "manhole"]
    choices = {"asphalt": 8, "grass": 3, "planks": 3, "chequers": 4}.get(floor_at(x, y), 7)
    if speckle(x, y, 1) >= 4:
        return 0
    return GIDS[names[speckle(x, y, 2) % choices]] | (0, FLIP_X, FLIP_Y)[speckle(x, y, 3) % 3]


def tileset() -> Image:
    return sheet([Image(SIDE, SIDE, paint) for paint in TILES.values()], COLUMNS)


def dressed(old: str) -> str:
    """The map that has the walls of `old`."""
    cells = re.findall(r'name="Walls".*?<data encoding="csv">(.*?)<', old, re.S)[0].split(",")
    walls = {(at % CELLS, at // CELLS) for at, gid in enumerate(cells) if int(gid)}

    def wall_at(x: int, y: int) -> int:
        beside = {NORTH: (x, y - 1), EAST: (x + 1, y), SOUTH: (x, y + 1), WEST: (x - 1, y)}
        sides = sum(side for side, place in beside.items() if place not in walls)
        return GIDS[f"{name_at(WALL_STYLES, x, y, 'brick')}{sides}"] * ((x, y) in walls)

    def shadow_at(x: int, y: int) -> int:
        near = ((x, y - 1) in walls) + 2 * ((x - 1, y) in walls) + 4 * ((x - 1, y - 1) in walls)
        return 0 if (x, y) in walls else GIDS.get(f"shadow{near}", 0)

    # The floors' variants repeat, so that the map compresses well.
    layers: dict[str, Painter] = {
        "Floor": lambda x, y: GIDS[f"{floor_at(x, y)}{(0, 1, 2, 1)[(x + 2 * y) % 4]}"],
        "Markings": marking_at, "Shadows": shadow_at, "Walls": wall_at}
    frames = "".join(f'<frame tileid="{GIDS[f"puddle{n}"] - 1}" duration="{140 if n else 1300}"/>'
                     for n in range(4))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{CELLS}" '
        f'height="{CELLS}" tilewidth="{SIDE}" tileheight="{SIDE}" infinite="0" '
        f'nextlayerid="{len(layers) + 1}" nextobjectid="1">',
        f' <tileset firstgid="1" name="town" tilewidth="{SIDE}" tileheight="{SIDE}" '
        f'tilecount="{-(-len(TILES) // COLUMNS) * COLUMNS}" columns="{COLUMNS}">',
        f'  <image source="pictures/town.png" width="{SIDE * COLUMNS}" '
        f'height="{-(-len(TILES) // COLUMNS) * SIDE}"/>',
        f'  <tile id="{GIDS["puddle0"] - 1}"><animation>{frames}</animation></tile>', " </tileset>"]
    for number, (name, gid_at) in enumerate(layers.items(), 1):
        lines.append(f' <layer id="{number}" name="{name}" width="{CELLS}" height="{CELLS}">')
        if name == "Walls":
            lines.append('  <properties><property name="blocked" type="bool" value="true"/>'
                         "</properties>")
        rows = (",".join(str(gid_at(x, y)) for x in range(CELLS)) for y in range(CELLS))
        lines += ['  <data encoding="csv">', ",\n".join(rows), "</data>", " </layer>"]
    return "\n".join([*lines, "</map>", ""])
