"""A game's pictures and sounds as files: what `check` says of them, and how they travel."""
import struct
import zlib

from map_support import layer, objects, tmx
from media_support import chunk, png, wav
from support import SOURCE, ProgramTest
from test_limits import each, stated

GAME = """<game predicts="none"><events><event name="e" presentation="true"/></events>
<inputs><button name="b"/></inputs><machine name="M" parallel="true"><state name="legs">
<state name="walk"/></state><state name="arms"><state name="wave"/></state></machine>
<components><component name="C"><field name="n" type="int" send="none"/></component></components>
<types><type name="t"><component class="Position"/><component class="M"/><component class="C"/>
</type></types><scenario name="s">%s</scenario><look>
%s</look></game>"""
SHEET = '<sheet name="s" file="a.png" width="4" height="4"/>'
OGG = (SOURCE / "docs/examples/media/click.ogg").read_bytes()


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]


def ogg_page(packets, flags=0, position=0):
    """A page of the same stream as OGG, whose packets are under 255 bytes."""
    page = (struct.pack("<4sBBqIIIB", b"OggS", 0, flags, position, 1, 9, 0, len(packets))
            + bytes(map(len, packets)) + b"".join(packets))
    total = 0
    for byte in page:
        total ^= byte << 24
        for _ in range(8):
            total = total << 1 ^ (0x104c11db7 if total >> 31 else 0)
    return page[:22] + struct.pack("<I", total) + page[26:]


def sprite(inside="", attributes='sheet="s"'):
    return f'{SHEET}<draw type="t"><sprite {attributes}>{inside}</sprite></draw>'


class MediaTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.png", png(8, 8))
        self.write("a.wav", wav(bytes(40)))

    def expect(self, look, cause, kind="errors", stops=False, scenario=""):
        """`check` finds only this, at the ^ if there is one. Unless it `stops`, a match runs."""
        with self.subTest(cause):
            self.write("game.xml", GAME % (scenario, look.replace("^", "")))
            result = self.result("check", ".", status=int(kind == "errors"))
            self.assertEqual(len(result["errors"] + result["warnings"]), 1, result)
            self.assertIn(cause, result[kind][0]["message"])
            if "^" in look:
                self.assertEqual((result[kind][0]["line"], result[kind][0]["column"]),
                                 (7, look.index("^") + 1))
            self.tactus("run", ".", "--ticks", 1, status=2 * stops)
            return result[kind][0]

    def accepts(self, look, scenario=""):
        self.write("game.xml", GAME % (scenario, look))
        self.assertEqual(self.result("check", ".")["warnings"], [])


class Mistakes(MediaTest):
    def test_a_damaged_picture_is_a_mistake_but_stops_no_match(self):
        whole = png(8, 8)
        for data, cause in [
                (b"GIF89a" + bytes(40), "not a PNG"), (whole[:20], "cut short"),
                (whole[:-12], "cut short"), (flipped(whole, 43), "byte 33 fails its checksum"),
                (png(0, 8), "header is damaged"), (png(8, 8, depth=3), "header is damaged"),
                (png(8, 8, bytes(15)), "pixels are damaged"), (png(8, 8, bytes(17)), "more pixels"),
                (png(8, 1, b"\5\0"), "pixels are damaged"), (png(8, 8, kind=3), "its palette"),
                (png(8, 8, data=flipped(zlib.compress(bytes(16)), 8)), "pixels are damaged"),
                (png(8, 8, kind=3, extra=chunk(b"IDAT") + chunk(b"PLTE", bytes(6))), "its palette"),
                (png(8, 8, extra=chunk(b"ABCD")), "does not belong")]:
            self.write("b.png", data)
            self.expect('<sheet name="s" file="^b.png"/>', cause)

    def test_a_damaged_sound_is_a_mistake_but_stops_no_match(self):
        for data, cause in [
                (b"ID3" + bytes(40), "not a WAV or an Ogg"), (wav(bytes(40))[:-1], "cut short"),
                (wav(b""), "no samples"), (wav(bytes(9), channels=3), "3 channels"),
                (wav(bytes(9), rate=100), "100 samples a second"), (OGG[:-1], "cut short"),
                (wav(bytes(9), encoding=2), "not PCM"), (flipped(OGG, 99), "fails its checksum"),
                (OGG + b"TAG" + bytes(125), "ID3 tag"),
                (ogg_page([b"OpusHead" + bytes(22)], 2), "not Vorbis"), (OGG * 2, "one stream")]:
            self.write("b", data)
            self.expect('<sound event="e" file="a.wav ^b"/>', cause)

    def test_a_sounds_path_may_hold_spaces(self):
        self.write("my sounds/01. big  bang.wav", wav(bytes(40)))
        self.accepts('<sound event="e" file="my sounds/01. big  bang.wav a.wav, ./a.wav"/>')
        self.expect('<sound event="e" file="a.wav ^small bang.wav"/>', "small bang.wav cannot")

    def test_a_wav_that_was_written_to_a_pipe_has_no_length_and_is_whole(self):
        whole = wav(bytes(40))
        self.write("b.wav", whole[:4] + b"\xff" * 4 + whole[8:40] + b"\xff" * 4 + whole[44:])
        self.accepts('<sound event="e" file="b.wav"/>')

    def test_what_depends_on_a_file_stops_no_match(self):
        self.write("small.png", png(4, 4))
        for look, cause in [
                ('<music file="^gone.ogg"/>', "gone.ogg cannot be used: cannot open"),
                ('<notice event="e" text="" sound="^/a.wav"/>', "by its path from this file"),
                ('<^sheet name="s" file="a.png" width="9"/>', "does not fit"),
                ('<sheet name="s" file="a.png" mask="^small.png"/>', "the mask is 4 by 4"),
                (sprite('<animation frames="0 ^2-4"/>'), "no frame 4; the sheet's frames are 0 to"),
                (sprite("", 'sheet="s" frame="^4"'), "no frame 4")]:
            self.expect(look, cause)

    def test_mistakes_in_the_xml(self):
        for look, cause in [
                (sprite("", 'sheet="^t"'), "no sheet 't'"), (sprite("", ""), "'file' or 'sheet'"),
                (SHEET * 2, "a sheet 's' on line 7"), (sprite('<animation frames="^a"/>'), "range"),
                (sprite('<animation frames="0" state="^walk"/>'), "a machine and one of its"),
                (sprite('<animation frames="0" state="^C.n"/>'), "no type has a machine 'C'"),
                (sprite('<animation frames="0" state="^M.wakl"/>'), "did you mean 'walk'"),
                (sprite('<animation frames="0" state="^M.wave"/>'), "first parallel region"),
                ('<^sound file="a.wav"/>', "one of 'event', 'command' and 'rises'"),
                ('<sound file="a.wav" command="^b"/>', "is an input"),
                ('<^particles rises="tick"/>', "needs 'for'")]:
            self.expect(look, cause, stops=True)
        self.accepts(sprite('<animation frames="0" state="M.legs"/>'))
        self.expect(sprite('<animation frames="0" when="C.^n > 0"/>'), "not sent", "warnings")

    def test_a_tilesets_missing_picture_is_a_mistake_only_if_the_look_asks_for_tiles(self):
        self.write("a.tmx", tmx(layer([1] * 8)))
        for look, kind in (("", "warnings"), ('<ground tiles="true"/>', "errors")):
            found = self.expect(look, "gone.png cannot be used", kind, False, '<map file="a.tmx"/>')
            self.assertEqual((found["file"], found["line"]), ("./a.tmx", 2))
        self.accepts('<ground tiles="false"/>', '<map file="a.tmx"/>')


class Limits(MediaTest):
    def test_pictures(self):
        side, total = stated("A picture"), stated("A picture", 1)
        self.assertEqual(side * side, total)
        self.write("b.png", png(side, side))
        self.accepts('<sheet name="b" file="b.png"/>')
        self.expect('<sheet name="b" file="b.png"/><sheet name="a" file="^a.png"/>', f"{total} pix")
        self.write("b.png", png(side + 1, 2 ** 31, b""))
        self.expect('<sheet name="b" file="^b.png"/>', f"over the limit of {side}")

    def test_sounds(self):
        one, total, music = (stated("A sound", place) for place in range(3))
        for n in range(total // one):
            self.write(f"{n}.wav", wav(bytes(4000 * one)))
        self.accepts(f'<sound event="e" file="{each("#.wav ", total // one)}"/>')
        self.expect(f'<sound event="e" file="{each("#.wav ", total // one)}^a.wav"/>', f"{total} s")
        self.write("b.wav", wav(bytes(4000 * one + 1)))
        self.expect('<sound event="e" file="^b.wav"/>', f"limit of {one} seconds")
        self.write("b.wav", wav(bytes(4000 * music)))
        self.accepts('<music file="b.wav"/>')
        self.write("b.wav", wav(bytes(4000 * music + 4)))
        self.expect('<music file="^b.wav"/>', f"limit of {music} seconds")

    def test_a_vorbis_stream_cannot_hide_its_length(self):
        self.write("b.ogg", OGG + ogg_page([b""] * 255, position=100) * 90)
        self.expect('<sound event="e" file="^b.ogg"/>', "lasts longer")

    def test_sheets_and_frames(self):
        sheets, frames = stated("A look's sheets"), stated("A look's sheets", 1)
        self.accepts(each('<sheet name="s#" file="a.png"/>', sheets))
        self.expect(each('<sheet name="s#" file="a.png"/>', sheets + 1), f"{sheets}", stops=True)
        self.accepts(sprite(f'<animation frames="{"0-3 " * (frames // 4)}"/>'))
        self.expect(sprite(f'<animation frames="{"0-3 " * (frames // 4)}0"/>'), f"{frames} frames",
                    stops=True)

    def test_what_a_map_shows(self):
        cells, tiles, frames, things, layers = (stated("What a Tiled map shows", place)
                                                for place in range(5))
        tileset = '<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="a.png"/>' \
                  "</tileset>"
        corners = "<layer><data encoding='csv'>" + "".join(
            f"<chunk x='{at}' y='{at}' width='1' height='1'>1</chunk>"
            for at in (0, 1023)) + "</data></layer>"

        def animated(count):
            shown = '<frame tileid="0" duration="9"/>' * count
            return tileset.replace("</", f'<tile id="0"><animation>{shown}</animation></tile></')

        for limit, text in (
                (cells, lambda n: tmx(corners * -(-n // 1024 ** 2), 1, 1, tileset, 'infinite="1"')),
                (frames, lambda n: tmx(layer([1]), 1, 1, animated(n))),
                (things, lambda n: tmx(objects('<object gid="1" x="0" y="1"/>' * n), 1, 1,
                                       tileset)),
                (layers, lambda n: tmx(layer([1]) * n, 1, 1, tileset)),
                (tiles, lambda n: tmx(layer([min(gid + 1, n) for gid in range(256 * 65)]),
                                      256, 65, tileset))):
            self.write("a.tmx", text(limit))
            self.accepts("", '<map file="a.tmx"/>')
            self.write("a.tmx", text(limit + 1))
            self.expect("", f"limit of {limit} ", "warnings", False, '<map file="a.tmx"/>')


class Travel(MediaTest):
    def record(self, name, *words):
        self.tactus("run", ".", "--ticks", 3, "--seed", 1, "--record", name, *words)
        return (self.folder / name).stat().st_size

    def test_other_pictures_and_sounds_make_no_other_match(self):
        self.write("game.xml", GAME % ("", sprite() + '<music file="a.wav"/>'))
        self.record("a.tacreplay")
        self.write("script", self.tactus("replay", "commands", "a.tacreplay").stdout)
        self.write("a.png", png(16, 16))
        (self.folder / "a.wav").unlink()
        self.record("b.tacreplay")
        said = self.tactus("replay", "diff", "a.tacreplay", "b.tacreplay").stdout
        said += self.tactus("replay", "verify", "a.tacreplay", "--game", ".").stdout
        self.assertNotRegex(said, "a.png|a.wav")
        self.assertNotIn("other game files", self.tactus("run", ".", "--commands", "script").stderr)

    def test_a_file_that_is_no_picture_or_sound_does_not_travel(self):
        noise = b"".join(struct.pack("<I", zlib.crc32(b"%d" % n ** 3)) for n in range(5000))
        self.write("game.xml", GAME % ("", '<music file="a.wav"/>'))
        small = self.record("a.tacreplay")
        self.write("a.wav", noise)
        self.assertLess(self.record("b.tacreplay"), small + 100)
        self.write("a.wav", wav(noise))
        self.assertGreater(self.record("c.tacreplay"), small + 15000)

    def test_the_shipped_games_files_are_small(self):
        for game in (SOURCE / "shared/games").glob("*/game.xml"):
            files = [path for kind in ("png", "ogg") for path in game.parent.rglob(f"*.{kind}")]
            self.assertLess(sum(path.stat().st_size for path in files), 150_000, game)
