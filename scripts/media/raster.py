"""Small pictures: drawing on them pixel by pixel, and saving them as PNG."""
import struct
import zlib
from collections.abc import Callable, Iterator

Colour = int  # 0xRRGGBBAA, where 0 is clear


def shade(colour: Colour, amount: int) -> Colour:
    """The colour with `amount` added to its red, green and blue."""
    levels = (min(max((colour >> shift & 255) + amount, 0), 255) << shift for shift in (8, 16, 24))
    return sum(levels) | colour & 255


def speckle(*numbers: int) -> int:
    """A repeatable random number from 0 to 99."""
    return zlib.crc32(str(zlib.crc32(repr(numbers).encode())).encode()) % 100


class Image:
    def __init__(self, width: int, height: int,
                 paint: Callable[[int, int], Colour] = lambda x, y: 0) -> None:
        self.width, self.height = width, height
        self.rows = [[paint(x, y) for x in range(width)] for y in range(height)]

    def get(self, x: int, y: int) -> Colour:
        return self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else 0

    def put(self, x: int, y: int, colour: Colour) -> None:
        if colour and 0 <= x < self.width and 0 <= y < self.height:
            self.rows[y][x] = colour

    def places(self) -> Iterator[tuple[int, int]]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def paste(self, left: int, top: int, other: "Image") -> "Image":
        for x, y in other.places():
            self.put(left + x, top + y, other.get(x, y))
        return self

    def stamp(self, left: int, top: int, rows: str, inks: dict[str, Colour]) -> "Image":
        """Draws words as rows of pixels. A letter that has no ink is clear."""
        for y, row in enumerate(rows.split()):
            for x, letter in enumerate(row):
                self.put(left + x, top + y, inks.get(letter, 0))
        return self

    def line(self, start: tuple[int, int], end: tuple[int, int], colour: Colour,
             width: int = 1, height: int = 1) -> None:
        steps = max(abs(end[0] - start[0]), abs(end[1] - start[1]), 1)
        for step in range(steps + 1):
            x, y = (a + (2 * (b - a) * step + steps) // (2 * steps) for a, b in zip(start, end))
            self.paste(x, y, Image(width, height, lambda x, y: colour))

    def outlined(self, colour: Colour) -> "Image":
        def paint(x: int, y: int) -> Colour:
            beside = self.get(x - 1, y) or self.get(x + 1, y) or self.get(x, y - 1)
            return self.get(x, y) or (colour if beside or self.get(x, y + 1) else 0)
        return Image(self.width, self.height, paint)

    def png(self) -> bytes:
        """It has a palette, so it may use at most 256 colours."""
        palette = sorted({colour for row in self.rows for colour in row})
        indexes = {colour: index for index, colour in enumerate(palette)}
        data = b"".join(bytes([0, *(indexes[colour] for colour in row)]) for row in self.rows)
        chunks = [b"IHDR" + struct.pack(">IIBB3x", self.width, self.height, 8, 3),
                  b"PLTE" + b"".join((colour >> 8).to_bytes(3, "big") for colour in palette),
                  b"tRNS" + bytes(colour & 255 for colour in palette),
                  b"IDAT" + zlib.compress(data, 9), b"IEND"]
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            for chunk in chunks)


def sheet(frames: list[Image], columns: int) -> Image:
    width, height = frames[0].width, frames[0].height
    whole = Image(columns * width, -(-len(frames) // columns) * height)
    for index, frame in enumerate(frames):
        whole.paste(index % columns * width, index // columns * height, frame)
    return whole
