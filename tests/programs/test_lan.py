"""Real processes on a LAN of network namespaces, which the tests make and which reaches nothing."""
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

from support import SERVER, TACTUS
from test_network import NetworkTest, Process

IP = shutil.which("ip", path=os.environ["PATH"] + ":/usr/sbin:/sbin")
# A machine lasts as long as this does, which is until its input closes.
HOLDER = ["sh", "-c", "echo made && exec cat"]


class Machine:
    def __init__(self, test, unshare):
        self.test = test
        self.holder = subprocess.Popen([*unshare, *HOLDER], stdin=subprocess.PIPE,
                                       stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        test.addCleanup(self.holder.communicate)
        if not self.holder.stdout.readline():
            test.skipTest(f"no network namespaces: {self.holder.stderr.readline().decode()}")
        self.enter = ["nsenter", f"--target={self.holder.pid}", "--user", "--net",
                      "--preserve-credentials"]

    def ip(self, *lines):
        return subprocess.run([*self.enter, IP, "-batch", "-"], input="\n".join(lines) + "\n",
                              encoding="utf-8", capture_output=True, check=False)

    def serve(self, *words):
        server = Process(self.test, [*self.enter, SERVER, *words])
        server.until("standby" if "--standby" in words else "listening")
        return server

    def tactus(self, *words):
        return Process(self.test, [*self.enter, TACTUS, *words])

    def bot(self, *words):
        bot = self.tactus("bot", *words)
        bot.until("joined")
        return bot

    def fragments_made(self):
        names, counts = Path(f"/proc/{self.holder.pid}/net/snmp").read_text().splitlines()[:2]
        return int(dict(zip(names.split(), counts.split()))["FragCreates"])


class LanTest(NetworkTest):
    """Two switches, 1 and 2, with no route between them. Every link has an MTU of 1,280."""

    def setUp(self):
        super().setUp()
        if not (IP and shutil.which("unshare") and shutil.which("nsenter")):
            self.skipTest("no network namespaces: they need ip, unshare and nsenter")
        self.switches = Machine(self, ["unshare", "--user", "--map-root-user", "--net"])
        made = self.switches.ip("link add name switch1 up type bridge",
                                "link add name switch2 up type bridge",
                                "link add name spare0 type veth peer name spare1")
        if made.returncode:
            self.skipTest(f"no bridges or veth pairs: {made.stderr}")

    def machine(self, number, switches=(1,)):
        """On switch S, its address is 10.0.S.number."""
        machine = Machine(self, [*self.switches.enter, "unshare", "--net"])
        for s in switches:
            outside = self.switches.ip(
                f"link add name cable{s}-{number} mtu 1280 type veth "
                f"peer name eth{s} mtu 1280 netns {machine.holder.pid}",
                f"link set dev cable{s}-{number} master switch{s} up")
            inside = machine.ip(f"address add 10.0.{s}.{number}/24 dev eth{s}",
                                f"link set dev eth{s} up", "link set dev lo up")
            self.assertEqual(outside.stderr + inside.stderr, "")
        return machine

    def plug(self, number, state):
        self.assertEqual(self.switches.ip(f"link set dev cable1-{number} {state}").stderr, "")

    def stop_in_agreement(self, server, *bots):
        server.child.send_signal(signal.SIGINT)
        finished = server.finish()
        for bot in bots:
            result = bot.finish()
            self.assertEqual((result["ticks"], result["desyncs"]), (finished["ticks"], 0))
            if result["sync"] == "lockstep":
                self.assertEqual(result["hash"], finished["hash"])
        self.assert_verifies(finished)
        return finished


class Lan(LanTest):
    def test_discovery_finds_every_server_on_every_interface_once(self):
        one, other, seeker = self.machine(1), self.machine(2, [2]), self.machine(3, [1, 2])
        servers = [one.serve("zombies", "--name", "Attic", "--players", 3),
                   one.serve("skirmish", "--players", 3, "--port", 41000),
                   other.serve("village", "--name", "Cellar", "--bind", "10.0.2.2",
                               "--password", "x"),
                   seeker.serve("zombies", "--name", "Den"),
                   other.serve("zombies", "--name", "Hidden", "--hidden", "--port", 0)]
        # The resolver may know the second name too, but not the port.
        machine = socket.gethostname()[:63]
        bots = [seeker.tactus("bot", name) for name in ("attic", machine)]
        for bot in bots:
            bot.until("joined")
        found = seeker.tactus("discover", "--wait", 400).result()["servers"]
        found.sort(key=lambda server: server["name"] == machine)
        self.assertEqual(
            [(s["name"], s["address"], s["game"], s["open_seats"], s["password"]) for s in found],
            [("Attic", "10.0.1.1:8228", "zombies", 2, False),
             ("Cellar", "10.0.2.2:8228", "village", 1, True),
             ("Den", found[2]["address"], "zombies", 1, False),
             (machine, "10.0.1.1:41000", "skirmish", 2, False)])
        self.assertRegex(found[2]["address"], r"^10\.0\.[12]\.3:8228$")
        version = self.tactus("--version").stdout.split()[-1]
        self.assertTrue(all(s["version"] == version and s["ping_ms"] > 0 for s in found))
        for process in (*bots, *servers):
            process.end()
        nobody = seeker.tactus("discover", "--wait", 20)
        self.assertEqual(nobody.result(status=1), {"servers": []})
        self.assertIn("firewall", nobody.errors)

    def test_a_cut_link_and_a_suspended_client_delay_nobody_and_come_back(self):
        host, cut_off, others = self.machine(1), self.machine(2), self.machine(3)
        server = host.serve("zombies", "--players", 3, "--param", "count=1000", "--timeout", 2)
        steady = others.bot("10.0.1.1:8228", "--sync", "lockstep")
        cut, suspended = cut_off.bot("10.0.1.1:8228"), others.bot("10.0.1.1:8228")
        server.until("started")
        self.plug(2, "down")
        suspended.child.send_signal(signal.SIGSTOP)
        left = [server.until("left"), server.until("left")]
        self.assertEqual({event["seat"] for event in left}, {2, 3})
        self.assertGreater(left[0]["tick"], 0)
        self.plug(2, "up")
        suspended.child.send_signal(signal.SIGCONT)
        for bot, seat in ((cut, 2), (suspended, 3)):
            back = bot.until("rejoined")
            self.assertEqual(back["seat"], seat)
            self.assertGreaterEqual(back["tick"], left[0]["tick"])
        self.stop_in_agreement(server, steady, cut, suspended)
        self.assertEqual(steady.all("restored") + steady.all("reconnecting") + cut.all("lost"), [])
        self.assertGreater(cut.events[-1]["bytes_received"], 10 * 1280)
        self.assertEqual((host.fragments_made(), cut_off.fragments_made()), (0, 0))

    def test_a_killed_server_is_resumed_and_then_its_standby_takes_over(self):
        host, spare, players = self.machine(1), self.machine(2), self.machine(3)
        admit = ("--admit-standby", "10.0.1.2")
        server = host.serve("zombies", "--players", 2, "--record", "m.tacreplay", "--port", 9000,
                            "--password", "sesame", *admit)
        bots = [players.bot("10.0.1.1:9000", "--password", "sesame", "--sync", sync)
                for sync in ("lockstep", "mirror")]
        server.until("started")
        while not self.recorded_ticks("m.tacreplay"):
            time.sleep(0.1)
        server.end()
        self.assertEqual((self.folder / "m.tacreplay.tokens").stat().st_mode & 0o777, 0o600)

        server = host.serve("--resume", "m.tacreplay", *admit)
        resumed = server.events[0]["tick"]
        standby = spare.serve("--standby", "10.0.1.1:9000", "--password", "sesame",
                              "--record", "copy.tacreplay", "--timeout", 3)
        for seat, bot in enumerate(bots, 1):
            back = bot.until("rejoined")
            self.assertEqual((back["seat"], back["tick"]), (seat, resumed))
        while self.recorded_ticks("copy.tacreplay") <= resumed:
            time.sleep(0.1)
        server.end()

        self.assertGreater(standby.until("started")["tick"], resumed)
        self.assertEqual([bot.until("rejoined")["seat"] for bot in bots], [1, 2])
        finished = self.stop_in_agreement(standby, *bots)
        self.assertEqual(finished["replay"], "copy.tacreplay")
        self.assertEqual([bot.all("lost") for bot in bots], [[], []])
        self.assertTrue((self.folder / "copy.tacreplay.tokens").exists())

    def test_when_a_partition_heals_the_side_without_the_players_stops(self):
        for cut, first in ((1, 1), (12, 11)):
            host, spare, players = (self.machine(first + n) for n in range(3))
            address, replay = f"10.0.1.{first}:8228", f"copy{first}.tacreplay"
            server = host.serve("zombies", "--admit-standby", f"10.0.1.{first + 1}")
            standby = spare.serve("--standby", address, "--record", replay, "--timeout", 3)
            bot = players.bot(address, "--sync", "lockstep")
            while not self.recorded_ticks(replay):
                time.sleep(0.1)
            self.plug(cut, "down")
            standby.until("listening")
            self.plug(cut, "up")
            loser, winner = (server, standby) if cut == first else (standby, server)
            self.assertIn("no result", loser.finish(status=3)["error"])
            winner.until("started" if cut == first else "overruled")
            self.stop_in_agreement(winner, bot)
