"""The real window's sound, heard through SDL's disk driver, which opens no device."""
import array
import math
import struct
import unittest

from media_support import wav
from support import SOURCE, ProgramTest
from window_support import HAS_DISPLAY, Window

RATE = 44100
# The left bell rings on tick 10, and on each tick from 60. A crowd on the right rings on tick 20.
GAME = """<game tick-rate="20"><events><event name="ring" presentation="true"/></events><components>
  <component name="Bell" requires="Position"><field name="at" type="int" default="10"/>
    <emit event="ring" when="tick = Bell.at or Bell.at = 10 and tick >= 60"/></component>
  </components><types><type name="bell"><component class="Bell"/></type></types>
  <scenario name="s"><map file="a.map"/>
    <spawn type="bell"><component class="Position"><x value="1"/><y value="1"/></component></spawn>
    <spawn type="bell" count="40"><component class="Position"><x value="19"/><y value="1"/>
      </component><component class="Bell"><at value="20"/></component></spawn>
  </scenario><look><sound event="ring" file="tone.wav" limit="32"/>%s</look></game>"""


def peak(samples):
    return max(map(abs, samples), default=0)


@unittest.skipUnless(HAS_DISPLAY, "this needs the window, Xvfb and xdotool")
class Sound(ProgramTest):
    def watch(self, *words, look="", driver="disk"):
        self.write("game.xml", GAME % look)
        self.write("a.map", "type octile\nheight 2\nwidth 20\nmap\n" + ("." * 20 + "\n") * 2)
        self.write("tone.wav", wav(b"".join(struct.pack("<h", int(16000 * math.sin(n / 3)))
                                            for n in range(800)), 8000, bits=16))
        self.write("theme.ogg", (SOURCE / "docs/examples/media/click.ogg").read_bytes())
        self.tactus("run", ".", "--ticks", 2000, "--record", "a.tacreplay")
        self.output = self.folder / "out.raw"
        window = Window(self.folder / "window", "watch", self.folder / "a.tacreplay", *words,
                        size=(640, 360),
                        env={"SDL_AUDIODRIVER": driver, "SDL_DISKAUDIOFILE": str(self.output)})
        self.addCleanup(window.close)
        return window

    def heard(self, start=0):
        """The left and the right channel, from that many pairs of samples on."""
        data = self.output.read_bytes()[8 * start:] if self.output.exists() else b""
        samples = array.array("f", data[:len(data) // 8 * 8])
        return samples[::2], samples[1::2]

    def hear_more(self, window, seconds):
        """Waits for that much more sound, and returns how many pairs there then are."""
        def length():
            return self.output.stat().st_size // 8 if self.output.exists() else 0
        wanted = length() + int(seconds * RATE)
        window.until(lambda _: length() >= wanted)
        return length()

    def test_sounds_start_on_time_in_their_places_and_not_while_seeking(self):
        window = self.watch()
        window.until(lambda screen: screen.get("tick", 0) >= 26)
        window.key("space")
        quiet = self.hear_more(window, 0.3)
        left, right = self.heard()
        first = next(n for n, sample in enumerate(left) if abs(sample) > 0.01)
        second = next(n for n, sample in enumerate(right) if abs(sample) > 0.5)
        self.assertTrue(first > RATE / 10 and second - first > RATE / 10, (first, second))
        self.assertGreater(peak(left[:second - 100]), 2 * peak(right[:second - 100]))
        self.assertGreater(peak(right[second:]), 2 * peak(left[second:]))
        self.assertTrue(0.9 < peak(right) < 0.96, "32 voices at once are limited, and do not clip")

        line = window.control("Timeline")
        window.drag({"x": line["x"] - 60, "y": line["y"]}, line)
        window.key("comma", "bracketright", "space")
        tick = window.until(lambda screen: screen["tick"])
        window.until(lambda screen: screen["tick"] > tick + 10 > 70)
        self.hear_more(window, 0.1)
        self.assertEqual(peak(self.heard(quiet)[0]), 0)
        window.key("bracketleft")
        window.until(lambda _: peak(self.heard(quiet)[0]) > 0.1)

    def test_vorbis_music_loops_until_it_is_muted(self):
        window = self.watch("--volume", 50, look='<music file="theme.ogg"/>')
        window.key("space")
        start = self.hear_more(window, 1.3)
        self.hear_more(window, 0.3)
        self.assertTrue(0.15 < peak(self.heard(start)[1]) < 0.45, peak(self.heard(start)[1]))
        window.key("F9")
        start = self.hear_more(window, 0.2)
        self.hear_more(window, 0.2)
        self.assertEqual(peak(self.heard(start)[1]), 0)

    def test_no_device_is_no_error(self):
        window = self.watch(driver="none-such")
        window.until(lambda screen: screen.get("tick", 0) >= 12)
        self.assertEqual(window.close(), 0)
