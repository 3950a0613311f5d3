"""Writing small PNG and WAV files, sound or damaged."""
import struct
import zlib

SIGNATURE = b"\x89PNG\r\n\x1a\n"


def chunk(name, data=b""):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(width, height, rows=None, depth=1, kind=0, interlaced=0, extra=b"", data=None):
    """`rows` is the filtered data, which by default is black at one bit a pixel."""
    if data is None:
        data = zlib.compress(bytes((1 + (width + 7) // 8) * height) if rows is None else rows, 1)
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced)
    return SIGNATURE + chunk(b"IHDR", header) + extra + chunk(b"IDAT", data) + chunk(b"IEND")


def wav(samples, rate=4000, channels=1, bits=8, encoding=1):
    step = channels * bits // 8
    return struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 36 + len(samples), b"WAVEfmt ", 16, encoding,
                       channels, rate, rate * step, step, bits, b"data", len(samples)) + samples
