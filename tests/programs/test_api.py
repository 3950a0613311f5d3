"""The public API serves an outside program, in C or through a foreign function interface."""
import ctypes
import re
import struct
import subprocess
import unittest

from support import BUILD, SOURCE, ProgramTest

GAMES = SOURCE / "shared/games"
LIBRARY = BUILD / "shared/libtactus.so"


class Example(ProgramTest):
    def play(self, game, ticks):
        return subprocess.run([BUILD / "docs/play", game, str(ticks)], capture_output=True,
                              encoding="utf-8", check=True, timeout=120).stdout

    def test_it_plays_every_shipped_game(self):
        games = [path.parent for path in GAMES.glob("*/game.xml")]
        self.assertGreaterEqual(len(games), 3)
        for game in games:
            with self.subTest(game=game.name):
                self.assertRegex(self.play(game, 20), r"seat 1's view at tick 20:\n\S+ \d+ of seat")

    def test_it_shows_commands_events_and_only_what_the_seat_sees(self):
        said = self.play(GAMES / "skirmish", 300)
        self.assertIn("command build kind:type x:fixed y:fixed queued:bool (to units)\n", said)
        self.assertRegex(said, r"tick \d+: trained from \d+ kind=worker")
        self.assertEqual(set(re.findall(r"^worker \d+ of seat (\d)", said, re.M)), {"1"})


class Core(ProgramTest):
    def test_it_plays_a_match_without_sockets_or_threads(self):
        done = subprocess.run([BUILD / "tests/core/core-alone"], capture_output=True,
                              encoding="utf-8", check=False, timeout=120)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


@unittest.skipIf(b"__asan_init" in LIBRARY.read_bytes(), "Python cannot load a sanitized library")
class Binding(ProgramTest):
    """Apart from one descriptor, every argument here is a number, a string or a handle."""

    def call(self, name, *arguments, gives=ctypes.c_int32):
        function = getattr(ctypes.CDLL(str(LIBRARY)), "tac_" + name)
        function.restype = gives
        result = function(*arguments)
        return ctypes.c_void_p(result) if gives is ctypes.c_void_p else result

    def test_a_match_is_given_a_command_by_name_and_read_by_column(self):
        self.write("game.xml", """<game><types><type name="dot"><component class="Position"/></type>
            </types><commands><command name="add"><arg name="n" type="int" min="1" max="9"/>
            <spawn type="dot" owner="owner" count="n"/></command></commands>
            <scenario name="s" min-seats="2"/></game>""")
        handle = ctypes.c_void_p
        game = self.call("content_load_path", bytes(self.folder), None, 0, None, None, gives=handle)
        desc = (struct.pack("PQi", game.value, 1, 2)).ljust(256, b"\0")
        match = self.call("match_create", desc, None, gives=handle)
        world = self.call("match_world", match, gives=handle)
        kind = self.call("command_kind", world, b"add")
        argument = self.call("command_argument", world, kind, 0, gives=handle)
        self.assertEqual(self.call("argument_name", argument, gives=ctypes.c_char_p), b"n")

        commands = self.call("commands_create", gives=handle)
        self.call("commands_add_named", commands, world, 2, b"add", None, 0, None)
        self.call("commands_set", commands, world, b"n", self.call("argument_max", argument), None)
        self.call("match_give", match, self.call("commands_at", commands, 0, gives=handle))
        self.assertTrue(self.call("match_step", match, None, gives=ctypes.c_bool))
        owners = self.call("world_owners", world, self.call("world_type", world, b"dot"),
                           gives=ctypes.POINTER(ctypes.c_int32))
        self.assertEqual(self.call("world_entity_count", world), 9)
        self.assertEqual(owners[:9], [2] * 9)
        for name, thing in (("commands", commands), ("match", match), ("content", game)):
            self.call(name + "_destroy", thing, gives=None)
