"""A tick that hangs is named, recorded and can be stopped."""
import signal
import time

from support import BUILD, TACTUS
from test_network import NetworkTest, Process

SLOW = """count(c in A where count(a in A where count(b in A where b.Position.x &lt; a.Position.x
 + c.Position.x + Position.x) &gt; 5) &gt; 5)""".replace("\n", "")
GAME = f"""<game name="hang" seat-type="player">
  <param name="player" default="0"/>
  <components>
    <component name="A" requires="Position">
      <field name="v" type="int"/>
      <add field="v" value="1"/>
      <set field="v" to="{SLOW}" when="tick = 9 and $player = 0 and Position.x &gt; 12000"/>
    </component>
    <component name="Mind" requires="Position">
      <field name="v" type="int"/>
      <set field="v" to="{SLOW}" when="tick &gt; 5 and $player = 1"/>
    </component>
  </components>
  <types>
    <type name="player"/>
    <type name="u"><component class="A"/></type>
    <type name="mind"><component class="Mind"/></type>
  </types>
  <commands><command name="poke"/></commands>
  <computer><level name="only" type="mind" every="1"/></computer>
  <scenario name="s" min-seats="1">
    <spawn type="u" count="16000"><component class="Position"><x value="index"/></component></spawn>
  </scenario>
</game>"""


class Hangs(NetworkTest):
    def setUp(self):
        super().setUp()
        self.write("game.xml", GAME)

    def assert_place(self, process, *expected):
        hang = process.until("hang")
        self.assertEqual(tuple(hang[key] for key in ("tick", "seat", "component", "file", "line")),
                         expected)

    def assert_two_signals_end(self, process, place):
        process.child.send_signal(signal.SIGTERM)
        while "waiting for" not in (line := process.child.stderr.readline()):
            self.assertTrue(line)
        self.assertIn(place, line)
        process.child.send_signal(signal.SIGTERM)
        self.assertEqual(process.child.wait(timeout=10), 3)

    def test_a_server_names_the_line_on_any_thread_and_its_replay_hangs_too(self):
        server = self.launch("game.xml", "--players", 0, "--ai", 1, "--threads", 2, "--record", "m")
        self.assert_place(server, 9, None, "A", "game.xml", 7)
        self.assert_two_signals_end(server, "tick 9, in A at game.xml:7")
        self.assertEqual(self.result("replay", "info", "m")["ticks"], 8)
        self.assertEqual(self.result("replay", "verify", "m", "--timeout", 1, status=1)["cause"],
                         "timeout")

    def test_a_computer_player_that_hangs_is_named(self):
        server = self.launch("game.xml", "--players", 0, "--ai", 1, "--param", "player=1")
        self.assert_place(server, 6, 1, "Mind", "game.xml", 11)

    def test_run_saves_the_commands_of_the_tick(self):
        script = self.write("s.txt", "9 1 poke\n")
        run = Process(self, [TACTUS, "run", "game.xml", "--commands", script, "--record", "m"])
        self.assert_place(run, 9, None, "A", "game.xml", 7)
        self.assertRegex(self.tactus("replay", "commands", "m").stdout, r"\n *9 +1 poke")
        self.assert_two_signals_end(run, "tick 9, in A at game.xml:7")

    def test_a_suspended_process_has_not_hung(self):
        game = self.write("native.xml", """<game name="native">
            <types><type name="t"><component class="Hangs"/></type></types>
            <scenario name="s"><spawn type="t"/></scenario></game>""")
        run = Process(self, [BUILD / "tests/replay/tactus-planted", "run", game, "--record", "m"])
        while not self.recorded_ticks("m"):
            time.sleep(0.05)
        run.child.send_signal(signal.SIGSTOP)
        time.sleep(3.5)
        woke = time.monotonic()
        run.child.send_signal(signal.SIGCONT)
        self.assert_place(run, 27, None, "Hangs", None, None)
        self.assertGreater(time.monotonic() - woke, 1)
