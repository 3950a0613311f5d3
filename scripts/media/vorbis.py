"""A small Ogg Vorbis encoder for one channel, since Python's library has none.

It has one size of block. A block's floor is a straight line, which serves as the step to which its
spectrum is rounded. The codebooks are Huffman codes made for each file.
"""
import cmath
import heapq
import math
import struct
from collections import Counter

PARTITION = 16
# The largest value in each class of partition but the silent one, and how many share a codeword.
BOOKS = [(1, 4), (4, 2), (127, 1)]
CLASS_COUNT = len(BOOKS) + 1
FLOOR_STEP = math.log(1 / 1.0649863e-07) / 255  # the logarithm of the ratio between floor levels
LOWEST_LEVEL, TILT = 105, 20  # TILT is the levels by which the floor falls across the spectrum

Symbol = tuple[int, int]  # a codebook and an entry
Block = tuple[int, list[Symbol]]  # the floor's first level, or 0 for silence, and the residue


class Bits:
    def __init__(self, start: bytes = b"") -> None:
        self.value, self.count = int.from_bytes(start, "little"), 8 * len(start)

    def put(self, *fields: tuple[int, int]) -> None:
        """Each field is a value and its width."""
        for value, width in fields:
            self.value |= value << self.count
            self.count += width

    def packet(self) -> bytes:
        return self.value.to_bytes((self.count + 7) // 8, "little")


def fft(values: list[complex], turns: list[complex]) -> list[complex]:
    if len(values) == 2:
        return [values[0] + values[1], values[0] - values[1]]
    even = fft(values[::2], turns[::2])
    odd = [v * t for v, t in zip(fft(values[1::2], turns[::2]), turns)]
    return [e + o for e, o in zip(even, odd)] + [e - o for e, o in zip(even, odd)]


def spectra(samples: list[float], size: int, loops: bool) -> list[list[float]]:
    """The MDCT of each block. A loop's first and last blocks reach round to its other end."""
    half = size // 2
    before = [math.sin(math.pi / 2 * math.sin(math.pi * (n + 0.5) / size) ** 2)
              * cmath.exp(-1j * math.pi * n / size) for n in range(size)]
    after = [4 / size * cmath.exp(-2j * math.pi * (size / 4 + 0.5) * (k + 0.5) / size)
             for k in range(half)]
    turns = [cmath.exp(-2j * math.pi * k / size) for k in range(half)]
    edges = samples if loops else [0.0] * size
    padded = edges[-half:] + samples + edges[:size]
    return [[(v * a).real for v, a in zip(
        fft([s * b for s, b in zip(padded[at:at + size], before)], turns), after)]
        for at in range(0, len(samples) + half, half)]


def quantise(spectrum: list[float], decibels: float) -> Block:
    count = len(spectrum)
    fall = [math.exp(-FLOOR_STEP * (TILT * k // count)) for k in range(count)]
    strength = math.sqrt(sum(v * v for v in spectrum) / count)
    step = max(strength * math.sqrt(12) * 10 ** (-decibels / 20),
               max(abs(v) / f for v, f in zip(spectrum, fall)) / BOOKS[-1][0], 1e-9)
    level = max(255 + math.ceil(math.log(step) / FLOOR_STEP), LOWEST_LEVEL)
    step = math.exp(FLOOR_STEP * (level - 255))
    values = [round(v / step / f) for v, f in zip(spectrum, fall)]
    parts = [values[at:at + PARTITION] for at in range(0, count, PARTITION)]
    peaks = [max(abs(value) for value in part) for part in parts]
    classes = [sum(peak > most for most in (0, BOOKS[0][0], BOOKS[1][0])) for peak in peaks]
    symbols: list[Symbol] = []
    for index, (part, kind) in enumerate(zip(parts, classes)):
        if index % 2 == 0:
            symbols.append((0, kind * CLASS_COUNT + classes[index + 1]))
        most, width = BOOKS[kind - 1]
        symbols += [(kind, sum((v + most) * (2 * most + 1) ** n
                               for n, v in enumerate(part[at:at + width])))
                    for at in range(0, PARTITION if kind else 0, width)]
    return (level, symbols) if any(classes) else (0, [])


def huffman(counts: list[int]) -> list[tuple[int, int]]:
    """Each entry's codeword, with its first bit lowest, and its length."""
    lengths = [0] * len(counts)
    heap = [(count + 1, [entry]) for entry, count in enumerate(counts)]
    heapq.heapify(heap)
    while len(heap) > 1:
        (first, ours), (second, theirs) = heapq.heappop(heap), heapq.heappop(heap)
        for entry in ours + theirs:
            lengths[entry] += 1
        heapq.heappush(heap, (first + second, ours + theirs))
    # Vorbis gives each entry in turn the lowest codeword that is still free.
    free, codes = [""], []
    for length in lengths:
        prefix = min(word for word in free if len(word) <= length)
        free.remove(prefix)
        free += [prefix + "0" * n + "1" for n in range(length - len(prefix))]
        codes.append((int(prefix.ljust(length, "0")[::-1], 2), length))
    return codes


def setup_header(codes: list[list[tuple[int, int]]], size: int) -> bytes:
    whole = 788 << 21  # the exponent of a packed float whose mantissa is its value
    bits = Bits(b"\x05vorbis")
    bits.put((len(codes) - 1, 8))
    for book, (most, width) in zip(codes, [(0, 2), *BOOKS]):
        bits.put((0x564342, 24), (width, 16), (len(book), 24), (0, 2))
        bits.put(*((length - 1, 5) for _, length in book), (most > 0, 4))
        if most:
            bits.put((1 << 31 | whole | most, 32), (whole | 1, 32), (7, 4), (0, 1))
            bits.put(*((value, 8) for value in range(2 * most + 1)))
    bits.put((0, 6), (0, 16))  # no transforms in time
    bits.put((0, 6), (1, 16), (0, 5), (0, 2), (size.bit_length() - 2, 4))  # a floor of two points
    bits.put((0, 6), (1, 16), (0, 24), (size // 2, 24), (PARTITION - 1, 24))  # one residue
    bits.put((CLASS_COUNT - 1, 6), (0, 8), (0, 4), *[(1, 4)] * len(BOOKS))
    bits.put(*((book, 8) for book in range(1, CLASS_COUNT)))
    bits.put((0, 6), (0, 16), (0, 4), (0, 24))  # one mapping
    bits.put((0, 6), (0, 41), (1, 1))  # one mode, and the framing bit
    return bits.packet()


def checksum(data: bytes) -> int:
    total = 0
    for byte in data:
        total ^= byte << 24
        for _ in range(8):
            total = total << 1 ^ (0x104c11db7 if total >> 31 else 0)
    return total


def page(packets: list[bytes], number: int, flags: int, position: int) -> bytes:
    lacing = b"".join(b"\xff" * (len(p) // 255) + bytes([len(p) % 255]) for p in packets)
    head = struct.pack("<4sBBqII", b"OggS", 0, flags, position, 1, number)
    body = bytes([len(lacing)]) + lacing + b"".join(packets)
    return head + struct.pack("<I", checksum(head + bytes(4) + body)) + body


def encode(samples: list[float], rate: int, size: int, decibels: float,
           loops: bool = False) -> bytes:
    """`size` is that of a block. The noise is about `decibels` below each block's signal."""
    blocks = [quantise(spectrum, decibels) for spectrum in spectra(samples, size, loops)]
    counts = Counter(symbol for _, symbols in blocks for symbol in symbols)
    entries = [CLASS_COUNT ** 2, *((2 * most + 1) ** width for most, width in BOOKS)]
    codes = [huffman([counts[book, entry] for entry in range(count)])
             for book, count in enumerate(entries)]
    packets = []
    for level, symbols in blocks:
        bits = Bits()
        bits.put((0, 1), (level > 0, 1), *([(level, 8), (level - TILT, 8)] if level else []))
        bits.put(*(codes[book][entry] for book, entry in symbols))
        packets.append(bits.packet())

    sizes = (size.bit_length() - 1) * 0x11
    pages = [page([struct.pack("<7sIBI12xBB", b"\x01vorbis", 0, 1, rate, sizes, 1)], 0, 2, 0),
             page([b"\x03vorbis" + bytes(8) + b"\x01", setup_header(codes, size)], 1, 0, 0)]
    for first in range(0, len(packets), 64):
        last = min(first + 64, len(packets)) - 1
        pages.append(page(packets[first:last + 1], len(pages), 4 * (last == len(packets) - 1),
                          min(last * size // 2, len(samples))))
    return b"".join(pages)
