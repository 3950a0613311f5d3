"""The documents against a real server, through the client that was written from them alone."""
import random
import subprocess
import unittest

from support import BUILD, SOURCE
from test_network import LOOPBACK, NetworkTest, Process

PYTHON = "/usr/bin/python3"  # the one that Debian's modules are for
CLIENT = SOURCE / "docs" / "examples" / "protocol_client" / "client.py"
MODULES = "argon2, dissononce, enet, msgpack, xxhash, zstandard"
OUT_OF_RANGE, UNMET_REQUIREMENT = 2, 4

# What no shipped game has: each corner of state-format.md, in a table of over 1,024 rows.
MARKS = [f"Mark{number}" for number in range(33)]
CORNERS = f"""
<game name="corners" seat-type="bare">
  <components>
    <component name="Spot">
      <field name="a" type="int"/><field name="b" type="int"/><field name="c" type="int"/>
      <field name="d" type="int"/><field name="wraps" type="int" advances="Spot.wraps"/>
    </component>
    <component name="Drift" requires="Spot">
      <field name="first" type="int" default="1" advances="Spot.a"/>
      <field name="second" type="int" advances="Spot.a"/>
      <field name="plain" type="int" advances="Spot.b"/>
      <field name="varied" type="int" advances="Spot.d"/>
      <field name="secret" type="int" send="none" advances="Spot.b"/>
      <field name="private" type="int" send="owner" advances="Spot.c"/>
      <field name="common" type="int" default="7" shared="true" advances="Spot.d"/>
      <field name="huge" type="int" default="1500000000" advances="Spot.wraps"/>
      <set field="second" to="random(1, 1000)"/>
      <set field="plain" to="random(1, 1000)"/>
      <set field="varied" to="random(1, 1000)"/>
      <set field="secret" to="random(1, 1000)"/>
      <set field="private" to="random(1, 1000)"/>
      <add field="Spot.a" value="Drift.second"/>
      <add field="Spot.b" value="Drift.plain"/>
      <add field="Spot.c" value="Drift.private"/>
      <add field="Spot.d" value="Drift.varied"/>
      <add field="Spot.wraps" value="Drift.huge"/>
    </component>
    <component name="Bag" requires="Spot">
      <field name="open" type="int" max="3" advances="Spot.a"/>
      <field name="own" type="int" max="2" send="owner"/>
      <field name="shut" type="int" max="2" send="none"/>
      <clear field="open" when="length(Bag.open) = 3 or random(0, 9) = 0"/>
      <push field="open" value="random(-5, 5)"/>
      <clear field="own" when="length(Bag.own) = 2"/>
      <push field="own" value="tick"/>
      <clear field="shut"/>
      <push field="shut" value="tick"/>
    </component>
    <component name="Churn">
      <if test="random(0, 40) = 0"><remove/><spawn type="mote"/></if>
      <else><become type="marked" when="random(0, 100) = 0"/></else>
    </component>
    {"".join(f'<component name="{name}"/>' for name in MARKS)}
  </components>
  <types>
    <type name="bare"/>
    <type name="mote">
      <component class="Drift"/><component class="Bag"/><component class="Churn"/>
    </type>
    <type name="marked">
      {"".join(f'<component class="{name}"/>' for name in MARKS)}<component class="Bag"/>
    </type>
  </types>
  <scenario name="all"><spawn type="mote" per-seat="true" count="700"/></scenario>
</game>
"""


def has_modules():
    try:
        return subprocess.run([PYTHON, "-c", f"import {MODULES}"],
                              capture_output=True, check=False).returncode == 0
    except FileNotFoundError:
        return False


def of_type(view, name):
    return [entity for entity in view.values() if entity["type"] == name]


def flatten(components):
    return {f"{component}.{field}": value
            for component, fields in components.items() for field, value in fields.items()}


def none_as_zero(value):
    """`replay dump` writes no entity and no type as null, and the client as 0 and "none"."""
    if isinstance(value, list):
        return list(map(none_as_zero, value))
    return 0 if value in (None, "none") else value


needs_modules = unittest.skipUnless(has_modules(), f"this needs Python's {MODULES}")


@needs_modules
class Noise(unittest.TestCase):
    def test_the_handshake_and_the_packets_are_byte_for_byte_those_of_dissononce(self):
        for seed, counter, payload in ((1, 0, ""), (2, 513, "x"), (3, 2**40 + 7, "salt" * 300)):
            keys = random.Random(seed)
            words = [*(keys.randbytes(32).hex() for _ in range(4)), str(counter), "prologue" * seed,
                     payload]
            ours, theirs = (
                subprocess.check_output([*program, *words], encoding="ascii").split()
                for program in ([BUILD / "tests/net/noise-transcript"],
                                [PYTHON, SOURCE / "tests/programs/noise_transcript.py"]))
            self.assertEqual(len(theirs), 8)
            self.assertEqual(ours, theirs, f"seed {seed}")


@needs_modules
class ProtocolClient(NetworkTest):
    def host(self, game, *words, speed="max"):
        self.server = self.launch(game, "--seed", 1, "--speed", speed, "--pace", "strict",
                                  "--delay", 2, "--record", "match.tacreplay", *words)
        self.port = self.server.until("listening")["port"]

    def join(self, *words, commands=(), dumps=()):
        return Process(self, [PYTHON, CLIENT, f"{LOOPBACK}:{self.port}", *words,
                              *(f"--command={command}" for command in commands),
                              *(f"--dump={tick}" for tick in dumps)], flags=())

    def assert_followed(self, client):
        """It matched the hash of every tick from the one that it joined at."""
        finished = client.finish()
        self.assertEqual(client.all("desync") + client.all("restored"), [])
        self.assertEqual(finished["hashes_matched"],
                         finished["ticks"] - client.all("joined")[0]["tick"] + 1)
        return finished

    def recorded_view(self, tick):
        return self.result("replay", "dump", "match.tacreplay", "--tick", tick, "--seat", 1)

    def views(self, client):
        """Each that it printed, by id. A hash covers no names, so the replay checks those."""
        views = []
        for event in client.all("view"):
            views.append({entity["id"]: entity for entity in event["entities"]})
            dump = self.recorded_view(event["tick"])
            recorded = {entity["id"]: {**entity, **flatten(entity["components"])}
                        for entity in dump["entities"] if not entity.get("remembered")}
            recorded[-1] = {"id": -1, "type": "world", "owner": 0, **flatten(dump["world"])}
            self.assertEqual(sorted(views[-1]), sorted(recorded))
            for number, entity in views[-1].items():
                for name, value in entity.items():
                    self.assertEqual(none_as_zero(value), none_as_zero(recorded[number][name]),
                                     f"{name} of {number} at tick {event['tick']}")
        return views

    def play(self, ticks, **options):
        client = self.join(**options)
        self.assertEqual(self.assert_followed(client)["ticks"], ticks)
        self.assertEqual(self.server.finish()["ticks"], ticks)
        return client

    def test_a_command_takes_effect_after_the_delay_and_a_bad_one_is_refused(self):
        self.host("zombies", "--ticks", 200)
        client = self.play(200, commands=["move 12 7.5", "move -1 0"], dumps=[1, 2, 200])
        self.assertEqual([(event["sequence"], event["code"]) for event in client.all("refused")],
                         [(2, OUT_OF_RANGE)])
        before, after, _ = ([(unit["Travel.going"], unit["Travel.x"], unit["Travel.y"])
                             for unit in of_type(view, "survivor")] for view in self.views(client))
        self.assertEqual(before, [(False, 0, 0)] * 3)
        self.assertEqual(after, [(True, 12, 7.5)] * 3)

    def test_a_password_is_proved_both_ways(self):
        right = ("--password-file", self.write("right", "sésame\n"))
        self.host("zombies", "--ticks", 20, *right)
        for words, error in (([], "the server needs a password"),
                             (["--password-file", self.write("wrong", "x")], "password is wrong")):
            self.assertIn(error, self.join(*words).finish(status=1)["error"])
        self.assertEqual(self.assert_followed(self.join(*right))["ticks"], 20)
        self.server.finish()
        self.host("zombies", "--overwrite")
        self.assertIn("has no password", self.join(*right).finish(status=1)["error"])

    def test_a_bots_token_gives_the_same_key_and_so_its_seat(self):
        self.host("zombies", speed=5)
        bot = self.seated_bot("--token-file", "token")
        self.server.until("started")
        self.assertIn("already started", self.join().finish(status=1)["error"])
        self.assert_followed(self.join("--token-file", "token", "--leave-after", 5))
        self.assertTrue(self.server.until("joined")["rejoined"])
        self.assertIn("this one's token", bot.finish(status=3)["error"])
        self.assertEqual(self.server.until("left")["reason"], "the client closed the connection")

    def test_a_field_of_several_blocks(self):
        self.host("zombies", "--scenario", "field", "--param", "count=1300", "--ticks", 60)
        view, = self.views(self.play(60, dumps=[60]))
        self.assertEqual(len(of_type(view, "restless-zombie")), 1300)

    def test_the_village_spawns_what_is_asked_for_and_refuses_in_its_own_words(self):
        self.host("village", "--ticks", 400)
        client = self.play(400, commands=["wolf", "bell", "bell"], dumps=[1, 2, 400])
        self.assertEqual(client.all("refused"), [{
            "event": "refused", "sequence": 3, "code": UNMET_REQUIREMENT,
            "reason": "the bell is still swinging"}])
        before, after, _ = (len(of_type(view, "wolf")) for view in self.views(client))
        self.assertEqual(after, before + 1)

    def test_a_town_under_fog_queues_and_trains_a_worker(self):
        self.host("skirmish", "--ai", 1, "--ticks", 320)
        views = self.views(self.play(320, commands=["train worker"], dumps=[2, 320]))
        self.assertEqual([[centre["Queue.items"] for centre in of_type(view, "town_centre")]
                          for view in views], [[["worker"]], [[]]])
        self.assertEqual([[worker["owner"] for worker in of_type(view, "worker")]
                          for view in views], [[1] * 5, [1] * 6])

    def test_an_army_comes_out_of_the_fog_and_falls(self):
        self.host("skirmish", "--scenario", "battle", "--param", "count=60", "--ai", 1,
                  "--ticks", 400)
        views = self.views(self.play(400, dumps=[1, 150, 400]))
        own, enemy = ([sum(entity["owner"] == seat and "Weapon.target" in entity
                           for entity in view.values()) for view in views] for seat in (1, 2))
        self.assertEqual((own[0], enemy[0]), (30, 0))
        self.assertGreater(enemy[1], 0)
        self.assertLess(own[2], 30)

    def test_a_latecomer_takes_over_a_seat_from_a_keyframe(self):
        self.host("skirmish", "--ai", 1, speed=20)
        self.assert_followed(self.join("--leave-after", 100))
        self.server.until("left")
        late = self.join("--leave-after", 100)
        finished = self.assert_followed(late)
        joined, = late.all("joined")
        self.assertEqual(joined["seat"], 1)
        self.assertGreaterEqual(joined["tick"], 100)
        self.server.child.terminate()
        self.server.finish()
        self.assertEqual(finished["hash"], self.recorded_view(finished["ticks"])["hash"])

    def test_the_corners_of_the_format(self):
        self.host(self.write("corners.xml", CORNERS), "--ai", 1, "--ticks", 12)
        view, = self.views(self.play(12, dumps=[12]))
        self.assertGreater(len(of_type(view, "mote")), 1024)
        self.assertTrue(of_type(view, "marked"))
        self.assertEqual({(mote["owner"], bool(mote["Bag.own"])) for mote in of_type(view, "mote")
                          if mote["Bag.open"]}, {(1, True), (2, False)})

    def test_a_corrupted_view_is_noticed_on_that_tick_and_repaired(self):
        self.host("zombies", "--ticks", 100)
        client = self.join("--corrupt", 50, dumps=[100])
        self.assertEqual(client.finish()["ticks"], 100)
        self.server.finish()
        for end in client, self.server:
            self.assertEqual([event["tick"] for event in end.all("desync")], [50])
        self.assertEqual(len(client.all("restored")), 1)
        view, = self.views(client)
        self.assertEqual(view[-1]["Match.winner"], 0)
