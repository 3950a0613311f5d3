"""The window uses only what the oldest SDL that the build accepts has."""
import re
import unittest

from support import SOURCE

WINDOW = SOURCE / "client/window"


class OldestSdl(unittest.TestCase):
    def test_every_name_from_sdl_is_known_to_be_in_the_oldest_version(self):
        lines = (SOURCE / "tests/window/sdl_names.txt").read_text().splitlines()
        version, *known = [line for line in lines if not line.startswith("#")]
        self.assertIn(f"'sdl2': '>={version}'", (WINDOW / "meson.build").read_text())
        code = "".join(path.read_text() for path in WINDOW.glob("sdl/*.[ch]"))
        code = re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"|#include <.*?>', "", code, flags=re.S)
        used = set(re.findall(r"\b(?:SDLK?|KMOD|AUDIO)_(?!TTF_)\w+", code))
        self.assertIn("SDL_Init", used)
        self.assertEqual(sorted(used - set(known)), [], f"look for these in SDL {version}")
