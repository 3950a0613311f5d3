"""tactus replay render, and the window's commands where there is no display."""
import os
import shutil
import struct
import subprocess
import unittest
import zlib
from unittest import mock

from map_support import layer, tmx
from media_support import chunk, png
from support import TACTUS, ProgramTest
from tiled_json import as_json
from window_support import HAS_WINDOW

GAME = """<game name="dots" tick-rate="10">
  <types><type name="dot">
    <component class="Motion"><vx value="1"/></component>
    <component class="Seen"/><component class="Vision"><range value="3"/></component>
  </type></types>
  <scenario name="pair" min-seats="2">
    <spawn type="dot" owner="1" name="left"/>
    <spawn type="dot" owner="2" name="right">
      <component class="Position"><x value="8"/></component>
    </spawn>
  </scenario>
  <look><ground fill="#204020"/><draw type="dot" size="1"><circle r="1"/></draw></look>
</game>"""
BLUE, VERMILION, GROUND = (0x56, 0xb4, 0xe9), (0xd5, 0x5e, 0x00), (0x20, 0x40, 0x20)


def read_png(path):
    """Rows of (red, green, blue), by the PNG specification."""
    data, at, packed = path.read_bytes(), 8, b""
    width, height, depth, kind = struct.unpack_from(">IIBB", data, 16)
    assert data[1:4] == b"PNG" and depth == 8 and kind in (2, 6)
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    raw, step, rows = zlib.decompress(packed), 3 if kind == 2 else 4, []
    above = bytearray(step * (width + 1))
    for y in range(height):
        start = y * (step * width + 1)
        row = bytearray(step) + raw[start + 1:start + 1 + step * width]
        for x in range(step, len(row)):
            a, b, c = row[x - step], above[x], above[x - step]
            paeth = min((a, b, c), key=lambda value: abs(a + b - c - value))
            row[x] = (row[x] + (0, a, b, (a + b) // 2, paeth)[raw[start]]) % 256
        rows.append([tuple(row[x:x + 3]) for x in range(step, len(row), step)])
        above = row
    return rows


@unittest.skipUnless(HAS_WINDOW, "the window is not built")
class Render(ProgramTest):
    def setUp(self):
        super().setUp()
        bare = {name: value for name, value in os.environ.items()
                if "DISPLAY" not in name and name not in ("SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")}
        patch = mock.patch.dict(os.environ, bare, clear=True)
        patch.start()
        self.addCleanup(patch.stop)
        self.tactus("run", self.write("dots.xml", GAME), "--ticks", 20, "--record", "a.tacreplay")

    def render(self, *words, status=0):
        return self.tactus("replay", "render", "a.tacreplay", *words, status=status)

    def picture(self, *words):
        self.render("--size", "200x100", "--span", 20, "-o", "a.png", "--overwrite", *words)
        return read_png(self.folder / "a.png")

    def test_a_picture_has_the_looks_colours_where_the_entities_are(self):
        rows = self.picture("--tick", 5, "--follow", "left")
        self.assertEqual((len(rows[0]), len(rows)), (200, 100))
        self.assertEqual([rows[50][x] for x in (100, 140, 180)], [BLUE, GROUND, VERMILION])

    def test_a_json_map_is_drawn_as_its_xml_is(self):
        self.write("dots.xml", GAME.replace('seats="2">', 'seats="2"><map file="a.map"/>'))
        walled, bare = tmx(layer([1, 1, 2, 1, 2, 1, 1, 1])), tmx(layer([1] * 8))
        pictures = []
        for text in walled, as_json(walled), as_json(bare):
            self.write("a.map", text)
            self.tactus("run", "dots.xml", "--ticks", 1, "--record", "a.tacreplay", "--overwrite")
            pictures.append(self.picture("--tick", 0))
        self.assertTrue(pictures[0] == pictures[1] != pictures[2])

    def with_sprite(self, data, *words):
        """The picture of a replay whose own files are gone."""
        self.write("dots.xml", GAME.replace('<circle r="1"/>', '<sprite file="art/a.png"/>'))
        self.write("art/a.png", data)
        self.tactus("run", "dots.xml", "--ticks", 1, "--record", "a.tacreplay", "--overwrite",
                    *words)
        shutil.rmtree(self.folder / "art")
        return self.picture("--follow", "left")[45][95:106:10]

    def test_a_replay_alone_shows_every_kind_of_png(self):
        red, white = (255, 0, 0), (255, 255, 255)
        palette = chunk(b"PLTE", bytes(red + white)) + chunk(b"tRNS", b"\xff\0")
        for data, colours in [
                (png(2, 2, b"\0\x40" * 2), [(0, 0, 0), white]),
                (png(2, 2, b"\0\x40" * 2, kind=3, extra=palette), [red, GROUND]),
                (png(2, 2, b"\0\xff\xff\xff\0" * 2, 8, 4), [white, GROUND]),
                (png(2, 2, (b"\0\xff\xff" + bytes(4) + b"\xff" * 6) * 2, 16, 2), [red, white]),
                (png(2, 2, b"\0\xc8\x10" * 2, 8, extra=chunk(b"tRNS", b"\0\x10")),
                 [(200, 200, 200), GROUND]),
                (png(2, 2, (b"\0" + b"\x80" * 6 + b"\1" * 6) * 2, 16, 2,
                     extra=chunk(b"tRNS", b"\1" * 6)), [(128, 128, 128), GROUND]),
                (png(2, 2, b"\0\x80\0\0\0\x80", interlaced=1), [white, (0, 0, 0)]),
                (png(2, 2)[:-1], [(0xe0, 0x40, 0xc0), (0x0d, 0x11, 0x17)])]:
            self.assertEqual(self.with_sprite(data), colours)

    def test_an_add_on_brings_its_own_picture(self):
        self.write("mod/mod.xml", '<look><draw type="dot" size="1"><sprite file="a.png"/></draw>'
                   "</look>")
        self.write("mod/a.png", png(2, 2, b"\0\x80" * 2))
        self.assertEqual(self.with_sprite(png(2, 2), "--mod", "mod"), [(255, 255, 255), (0, 0, 0)])

    def test_a_picture_has_the_particles_of_the_ticks_before_and_is_repeatable(self):
        self.write("dots.xml", GAME.replace('<circle r="1"/>', '<particles rate="100" speed="0.1" '
                                            'life="2" size="2" fill="#ff0000" when="tick > 12"/>'))
        self.tactus("run", "dots.xml", "--ticks", 20, "--record", "a.tacreplay", "--overwrite")
        rows = self.picture("--follow", "left")
        self.assertTrue(rows[50][50][0] > 200 and rows[50][5] == GROUND)
        self.assertEqual(rows, self.picture("--follow", "left"))

    def test_a_seats_picture_lacks_what_it_could_not_see(self):
        rows = self.picture("--tick", 5, "--follow", "right", "--seat", 2)
        self.assertEqual(rows[50][100], VERMILION)
        self.assertNotIn(BLUE, rows[50])
        self.assertLess(rows[50][20][1], GROUND[1])

    def test_bad_requests_are_refused_and_write_nothing(self):
        for words, message in [
                (["--tick", 21], "21"), (["--seat", 3], "no seat 3"), (["--size", "9x"], "--size"),
                (["--follow", "nobody"], "no entity 'nobody'"), (["--from", 2], "one --tick"),
                (["--follow", "left", "--seat", 2], "no entity 'left'")]:
            self.assertIn(message, self.render("-o", "a.png", *words, status=2).stderr)
        self.assertIn(".png", self.render("-o", "a.tacreplay", status=2).stderr)
        self.assertFalse((self.folder / "a.png").exists())
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assertIn("needs ffmpeg", self.render("-o", "a.gif", status=2).stderr)

    def test_a_file_is_not_replaced_unasked(self):
        for name in ("a.png", "a.gif"):
            self.write(name, "precious")
            self.assertIn("--overwrite", self.render("-o", name, status=2).stderr)
            self.assertEqual((self.folder / name).read_text(), "precious")

    @unittest.skipUnless(shutil.which("ffprobe"), "ffmpeg is not installed")
    def test_a_film_has_a_frame_for_each_step_of_its_range(self):
        for name in ("a.gif", "-b:c.mp4"):
            self.render("-o", "./" + name, "--from", 5, "--to", 15, "--rate", 20, "--size", "96x64")
            probe = subprocess.run(
                ["ffprobe", "-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries",
                 "stream=width,height,nb_read_frames", self.folder / name],
                capture_output=True, encoding="utf-8", check=True)
            self.assertEqual(probe.stdout.strip(), "96,64,21")

    def test_with_no_display_play_names_the_commands_that_need_none(self):
        with mock.patch.dict(os.environ, SDL_VIDEODRIVER="offscreen"):
            for words in (["play"], ["watch", "a.tacreplay"]):
                said = self.tactus(*words, status=2).stderr
                for part in ("no display", "tactus run", "tactus bot", "tactus replay render"):
                    self.assertIn(part, said)

    def test_without_the_window_the_other_commands_still_run(self):
        (self.folder / "alone").mkdir()
        self.program = shutil.copy(TACTUS, self.folder / "alone")
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assertIn("tactus-window", self.tactus("play", status=2).stderr)
            self.assertTrue(self.result("replay", "verify", "a.tacreplay")["ok"])
        self.assertNotIn(b"libSDL2", (self.folder / "alone" / "tactus").read_bytes())
