"""A game's secrets, as the programs keep them."""
import signal

from support import SOURCE
from test_network import NetworkTest

CARDS = """<game name="cards" seat-type="player">
  <events><event name="dealt" presentation="true"><arg name="rank" type="int"/></event></events>
  <components>
    <component name="Card">
      <field name="rank" type="int" send="%s"/>
      <field name="suit" type="text" shared="true" default="cups"/>
      <emit event="dealt" to="seat" when="tick = 10"><rank value="Card.rank"/></emit>
    </component>
    <component name="Plan"><send command="knock"/></component>
  </components>
  <types>
    <type name="player"/>
    <type name="card"><component class="Card"/></type>
    <type name="mind"><component class="Plan"/></type>
  </types>
  <commands><command name="knock" bot-weight="0"/></commands>
  <computer><level name="only" type="mind"/></computer>
  <scenario name="deal" min-seats="2">
    <spawn type="card" per-seat="true">
      <component class="Card">
        <rank value="7700 + owner + if(Card.suit = 'swords', 9, 0)"/>
      </component>
    </spawn>
  </scenario>
</game>"""


class Secrets(NetworkTest):
    def host(self, *words):
        self.write("game.xml", CARDS % "owner")
        server = self.launch("game.xml", "--ai", 1, "--ticks", 40, "--speed", "max", *words)
        self.listening = server.until("listening")
        self.port = self.listening["port"]
        return server

    def dump(self, replay, tick, *words):
        return self.result("replay", "dump", replay, "--tick", tick, *words)

    def test_an_event_reaches_only_its_seat_even_in_a_game_with_no_secrets(self):
        for send in "owner", "all":
            self.write("game.xml", CARDS % send)
            self.tactus("run", "game.xml", "--ticks", 10, "--record", f"{send}.tacreplay")
            for words, ranks in (((), [7701, 7702]), (("--seat", 1), [7701]),
                                 (("--seat", 2), [7702])):
                world = self.dump(f"{send}.tacreplay", 10, *words)["world"]
                self.assertEqual(world["event-dealt"]["rank"], ranks)

    def test_a_seat_of_a_replay_from_release_1_0_has_only_its_own_start(self):
        replay = SOURCE / "tests/compat/1.0/skirmish.tacreplay"
        starts = self.dump(replay, 5)["world"]["Terrain"]["start_x"]
        self.assertTrue(all(starts))
        self.assertEqual(self.dump(replay, 5, "--seat", 2)["world"]["Terrain"]["start_x"],
                         [0, starts[1]] + [0] * (len(starts) - 2))

    def test_a_mirror_runs_the_games_computer_player_and_has_the_dumps_hash(self):
        server = self.host()
        self.assertIn("--fog-lockstep", self.bot("--sync", "lockstep").finish(status=3)["error"])
        bot = self.bot()
        finished = bot.finish()
        self.assertEqual(bot.errors, "")
        self.assertGreater(finished["commands_sent"], 0)
        self.assertEqual(self.dump(server.finish()["replay"], 40, "--seat", 1)["hash"],
                         finished["hash"])
        # A seed of 53 bits fails this once in two million runs.
        self.assertGreaterEqual(self.listening["seed"], 1 << 32)

    def test_a_match_that_a_signal_stopped_holds_each_seat_for_its_token(self):
        def serve(*words):
            server = self.launch(*words)
            self.port = server.until("listening")["port"]
            return server

        def player(name, *words):
            return self.bot("--name", name, "--token-file", name, *words)

        self.write("game.xml", CARDS % "owner")
        server = serve("game.xml", "--players", 2, "--record", "a.tacreplay")
        ada, bo = player("ada", "--seat", 1), player("bo", "--seat", 2)
        server.until("started")
        server.child.send_signal(signal.SIGTERM)
        for process in ada, bo, server:
            process.finish()

        server = serve("--resume", "a.tacreplay", "--ticks", 200, "--speed", "max")
        impostor = self.bot("--name", "ada", "--seat", 1).result(status=3)
        self.assertIn("is kept for its own player", impostor["error"])
        bo, ada = player("bo", "--seat", 1), player("ada")
        self.assertEqual((ada.until("joined")["seat"], bo.until("joined")["seat"]), (1, 2))
        for process in ada, bo, server:
            process.finish()

        for words in ("--late-join", "on"), ("--at", 0):
            server = serve("--resume", "a.tacreplay", *words)
            self.bot("--name", "eve", "--seat", 1)
            self.assertEqual(server.until("joined")["seat"], 1)

    def test_the_spectators_option(self):
        for wrong in "some", "team:", "team:0", "team:65":
            self.assertIn("team:N",
                          self.launch("zombies", "--spectators", wrong).finish(status=2)["error"])
        self.host("--spectators", "off")
        self.assertIn("no spectators", self.bot("--spectate").finish(status=3)["error"])
        server = self.host("--spectators", "team:2")
        spectator = self.seated_bot("--spectate")
        self.bot().finish()
        hash_seen = spectator.finish()["hash"]
        self.assertEqual(self.dump(server.finish()["replay"], 40, "--seat", 2)["hash"], hash_seen)
