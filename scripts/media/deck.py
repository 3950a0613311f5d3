"""The playing cards of the game cards. Lengths are in pixels, from the middle of what is drawn."""
import math
from collections import Counter
from functools import cache

from raster import Colour, Image, sheet

Point = tuple[float, float]
Outline = list[Point]

WIDTH, HEIGHT, SAMPLES = 150, 210, 3
CLEAR, EDGE, PAPER, BLACK, RED, GOLD, BLUE, SKIN, CREAM = range(9)
INKS = (0, 0x8d8a80ff, 0xfbf8efff, 0x20242cff, 0xc62b35ff, 0xe0b04cff, 0x27467fff, 0xf3d3b0ff,
        0xf1e7cbff)


def arc(x: float, y: float, wide: float, high: float, start: float = 0,
        end: float = 360) -> Outline:
    """Part of an ellipse. Angles are in degrees, clockwise from the right."""
    angles = (math.radians(start + (end - start) * n / 24) for n in range(25))
    return [(x + wide * math.cos(a), y + high * math.sin(a)) for a in angles]


def rounded(wide: float, high: float, radius: float) -> Outline:
    corners = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    return [point for n, (x, y) in enumerate(corners) for point in
            arc(x * (wide - radius), y * (high - radius), radius, radius, 90 * n, 90 * n + 90)]


def placed(outline: Outline, x: float, y: float, size: float) -> Outline:
    """A negative size also turns it upside down."""
    return [(x + size * a, y + size * b) for a, b in outline]


def mirrored(half: Outline) -> Outline:
    return half + [(-x, y) for x, y in reversed(half)]


HEART = mirrored([(0, -0.5), *arc(0.47, -0.45, 0.47, 0.5, 190, 395), (0.42, 0.4), (0, 1)])
STEM = mirrored([(0.05, 0.1), (0.1, 0.6), (0.2, 0.85), (0.38, 1)])
SUITS = (
    [STEM, arc(0, -0.54, 0.45, 0.45), arc(-0.5, 0.16, 0.45, 0.45), arc(0.5, 0.16, 0.45, 0.45),
     arc(0, 0, 0.3, 0.3)],
    [mirrored([(0, -1.05), (0.37, -0.48), (0.8, 0), (0.37, 0.48), (0, 1.05)])],
    [STEM, [(0.95 * x, -0.18 - 0.85 * y) for x, y in HEART]],
    [HEART],
)

# Each rank's strokes, in a square that reaches 1 each way.
RANKS: tuple[list[Outline], ...] = (
    [[(-0.7, 1), (0, -1), (0.7, 1)], [(-0.45, 0.4), (0.45, 0.4)]],
    [[*arc(0, -0.45, 0.58, 0.55, 190, 400), (-0.6, 1), (0.62, 1)]],
    [arc(0, -0.53, 0.52, 0.47, 205, 455), arc(0, 0.46, 0.6, 0.54, 265, 515)],
    [[(0.35, 1), (0.35, -1), (-0.7, 0.45), (0.7, 0.45)]],
    [[(0.5, -1), (-0.42, -1), *arc(-0.02, 0.36, 0.62, 0.64, 222, 510)]],
    [arc(0, 0.38, 0.6, 0.62), arc(0.3, 0.3, 0.9, 1.3, 180, 277)],
    [[(-0.62, -1), (0.62, -1), (-0.18, 1)]],
    [arc(0, -0.55, 0.5, 0.45), arc(0, 0.46, 0.6, 0.54)],
    [arc(0, -0.38, 0.6, 0.62), arc(-0.3, -0.3, 0.9, 1.3, 0, 97)],
    [[(-0.85, -1), (-0.85, 1)], arc(0.35, 0, 0.55, 1)],
    [[(0.45, -1), *arc(-0.05, 0.45, 0.5, 0.55, 0, 170)]],
    [arc(0, 0, 0.68, 1), [(0.15, 0.45), (0.8, 1.15)]],
    [[(-0.55, -1), (-0.55, 1)], [(0.6, -1), (-0.55, 0.25)], [(-0.15, -0.15), (0.65, 1)]],
)

# The heights of the pips from two to ten, in the two side columns and in the middle one.
PIPS: tuple[tuple[tuple[float, ...], tuple[float, ...]], ...] = (
    ((), (-1, 1)), ((), (-1, 0, 1)), ((-1, 1), ()), ((-1, 1), (0,)), ((-1, 0, 1), ()),
    ((-1, 0, 1), (-0.5,)), ((-1, 0, 1), (-0.5, 0.5)), ((-1, -1 / 3, 1 / 3, 1), (0,)),
    ((-1, -1 / 3, 1 / 3, 1), (-2 / 3, 2 / 3)))


@cache
def blend(samples: bytes) -> Colour:
    inks = [INKS[ink] for ink in samples if ink]
    if not inks:
        return 0
    return sum(sum(ink >> shift & 255 for ink in inks) // len(inks) << shift
               for shift in (8, 16, 24)) | 255 * len(inks) // len(samples)


class Canvas:
    """Holds an ink for each of several samples in a pixel, which makes edges smooth."""

    def __init__(self, width: int = WIDTH, height: int = HEIGHT) -> None:
        self.width, self.height = width, height
        self.rows = [bytearray(width * SAMPLES) for _ in range(height * SAMPLES)]

    def fill(self, ink: int, outline: Outline) -> None:
        points = placed(outline, self.width * SAMPLES / 2, self.height * SAMPLES / 2, SAMPLES)
        crossings: dict[int, list[int]] = {}
        for (x0, y0), (x1, y1) in zip(points, points[1:] + points[:1]):
            for y in range(math.ceil(min(y0, y1) - 0.5), math.ceil(max(y0, y1) - 0.5)):
                x = x0 + (x1 - x0) * (y + 0.5 - y0) / (y1 - y0)
                crossings.setdefault(y, []).append(round(x))
        for y, xs in crossings.items():
            xs.sort()
            for left, right in zip(xs[::2], xs[1::2]):
                self.rows[y][left:right] = bytes([ink]) * (right - left)

    def stroke(self, ink: int, width: float, line: Outline) -> None:
        for (x0, y0), (x1, y1) in zip(line, line[1:]):
            angle = math.degrees(math.atan2(y1 - y0, x1 - x0))
            self.fill(ink, arc(x1, y1, width / 2, width / 2, angle - 90, angle + 90)[::4]
                      + arc(x0, y0, width / 2, width / 2, angle + 90, angle + 270)[::4])

    def pip(self, suit: int, x: float, y: float, size: float, ink: int = CLEAR) -> None:
        for outline in SUITS[suit]:
            self.fill(ink or (RED if suit % 2 else BLACK), placed(outline, x, y, size))

    def image(self) -> Image:
        rows = [bytes(row) for row in self.rows]

        def paint(x: int, y: int) -> Colour:
            part = slice(SAMPLES * x, SAMPLES * (x + 1))
            return blend(rows[SAMPLES * y][part] + rows[SAMPLES * y + 1][part]
                         + rows[SAMPLES * y + 2][part])
        return Image(self.width, self.height, paint)


def blank() -> Canvas:
    card = Canvas()
    card.fill(EDGE, rounded(74, 104, 11))
    card.fill(PAPER, rounded(73, 103, 10))
    return card


def draw_figure(card: Canvas, suit: int, rank: int, way: int) -> None:
    """Draws the upper half of a jack, a queen or a king, or with a `way` of -1, the lower."""
    robe, trim = (RED, BLUE) if suit % 2 else (BLUE, RED)

    def fill(ink: int, outline: Outline) -> None:
        card.fill(ink, placed(outline, 0, 0, way))

    def stroke(ink: int, width: float, line: Outline) -> None:
        card.stroke(ink, width, placed(line, 0, 0, way))

    hair = (GOLD, BLACK, EDGE)[rank - 10]
    fill(hair, arc(0, -41, 19, 22) if rank == 11 else arc(0, -46, 17, 15))
    fill(robe, mirrored([(9, -29), (26, -24), (35, -14), (39, 0)]))
    fill(GOLD, mirrored([(9, -29), (17, -27), (10, 0)]))
    fill(trim, mirrored([(9, -29), (11, -28), (5, 0)]))
    for x, y in ((-25, -15), (25, -15), (-29, -6), (29, -6), (-20, -6), (20, -6)):
        fill(GOLD, arc(x, y, 1.8, 1.8))
    fill(PAPER, arc(0, -28, 13, 7))
    fill(SKIN, arc(0, -43, 12, 15))
    if rank == 12:
        fill(EDGE, mirrored([(0, -37), (6, -38), (12, -42), (11, -30), (0, -17)]))
    for x in (-5, 5):
        fill(BLACK, arc(x, -45, 1.5, 1.7))
    stroke(RED, 1.6, arc(0, -36, 3.5, 2, 20, 160))
    if rank == 10:
        stroke(GOLD, 4, arc(20, -60, 13, 12, 180, 290))
        fill(trim, [(-18, -52), *arc(-2, -57, 19, 10, 180, 360), (15, -52)])
        stroke(GOLD, 3, [(-15, -53), (14, -53)])
    else:
        peaks = [(0, -73), (5, -62), (10, -71), (13, -62), (19, -69)] if rank == 12 else [
            (0, -71), (7, -60), (16, -66)]
        fill(GOLD, mirrored([*peaks, (14, -52)]))
        for x in (-8, 0, 8):
            fill(trim, arc(x, -56, 2, 2))
    card.pip(suit, -29 * way, -63 * way, 8 * way)


def face(suit: int, rank: int) -> Image:
    card = blank()
    if rank == 0:
        card.pip(suit, 0, 0, 36)
    elif rank < 10:
        sides, middle = PIPS[rank - 1]
        size = 15 if rank < 8 else 13
        for x, y in [(x, y) for x in (-25, 25) for y in sides] + [(0, y) for y in middle]:
            card.pip(suit, x, 62 * y, -size if y > 0 else size)
    else:
        card.fill(GOLD, rounded(43, 79, 5))
        card.fill(CREAM, rounded(41, 77, 3))
        for way in (1, -1):
            draw_figure(card, suit, rank, way)
        card.stroke(GOLD, 2, [(-40, 0), (40, 0)])
    for way in (1, -1):
        for line in RANKS[rank]:
            card.stroke(RED if suit % 2 else BLACK, 3.8,
                        placed(line, -56.5 * way, -83 * way, 10 * way))
        card.pip(suit, -57 * way, -57 * way, 9.5 * way)
    return card.image()


def back() -> Image:
    card = blank()
    card.fill(BLUE, rounded(66, 96, 6))
    card.fill(GOLD, rounded(61, 91, 4))
    card.fill(BLUE, rounded(59.5, 89.5, 3))
    for row in range(-5, 6):
        for column in range(-4 + row % 2, 5, 2):
            card.pip(1, 12 * column, 15.5 * row, 6, CREAM if row % 2 else GOLD)
    for ink, radius in ((BLUE, 36), (GOLD, 31), (BLUE, 28)):
        card.fill(ink, arc(0, 0, radius, radius))
    for line in RANKS[7]:
        card.stroke(GOLD, 5, placed(line, 0, 0, 17))
    return card.image()


def with_palette(image: Image) -> Image:
    """Replaces all but the 256 commonest colours with the nearest of those."""
    counts = Counter(colour for row in image.rows for colour in row)
    kept = [colour for colour, _ in counts.most_common(256)]
    nearest = {colour: min(kept, key=lambda other: math.dist(colour.to_bytes(4, "big"),
                                                             other.to_bytes(4, "big")))
               for colour in counts}
    image.rows = [[nearest[colour] for colour in row] for row in image.rows]
    return image


def cards() -> Image:
    """The faces by suit and then by rank, and last the back."""
    return with_palette(sheet([face(*divmod(card, 13)) for card in range(52)] + [back()], 9))


def suits() -> Image:
    frames = [Canvas(72, 72) for _ in SUITS]
    for suit, frame in enumerate(frames):
        frame.pip(suit, 0, 0, 33)
    return sheet([frame.image() for frame in frames], 4)
