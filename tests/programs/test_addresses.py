"""A server on the default bind, on a machine with several addresses, in network namespaces."""
import subprocess
import sys

import test_lan

# Sends a discovery probe to each address, and prints where each answer came from.
PROBE = r"""
import socket, sys
s = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
s.settimeout(10)
for address in sys.argv[1:]:
    s.sendto(b"\xff\xffTACTUS?".ljust(320, b"\0"), (address, 8228))
    print(s.recvfrom(320)[1][0])
"""


class Addresses(test_lan.LanTest):
    def add_address(self, machine, address):
        self.assertEqual(machine.ip(f"address add {address}/24 dev eth1").stderr, "")

    def assert_answers_from(self, machine, addresses):
        done = subprocess.run([*machine.enter, sys.executable, "-c", PROBE, *addresses],
                              capture_output=True, check=True, encoding="utf-8")
        self.assertEqual(done.stdout.split(), addresses)

    def test_it_is_joined_at_each_of_them_and_at_one_that_comes_later(self):
        host, players = self.machine(1), self.machine(2)
        self.add_address(host, "10.0.1.11")
        server = host.serve("zombies", "--players", 4)
        bots = [players.bot("10.0.1.11:8228", "--sync", "lockstep"), players.bot("10.0.1.1:8228"),
                host.bot("127.0.1.1:8228")]
        self.add_address(host, "10.0.1.12")
        bots.append(players.bot("10.0.1.12:8228"))
        server.until("started")
        self.stop_in_agreement(server, *bots)
        self.assertEqual([bot.all("reconnecting") for bot in bots], [[]] * 4)

    def test_a_probe_is_answered_from_the_address_that_it_was_sent_to(self):
        host, seeker = self.machine(1), self.machine(2)
        self.add_address(host, "10.0.1.11")
        host.serve("zombies")
        for address in ("10.0.1.11:8228", "10.0.1.1:8228"):
            found = seeker.tactus("discover", address, "--wait", 200).result()["servers"]
            self.assertEqual([server["address"] for server in found], [address])
        self.assertEqual(len(seeker.tactus("discover", "--wait", 400).result()["servers"]), 1)

    def test_more_addresses_than_it_has_sockets_for_do_not_disturb_a_match(self):
        host = self.machine(1)
        server = host.serve("zombies")
        bot = host.bot("127.0.0.2:8228")
        server.until("started")
        self.assert_answers_from(host, [f"127.0.1.{n}" for n in range(1, 101)])
        self.stop_in_agreement(server, bot)
        self.assertEqual(bot.all("reconnecting"), [])

    def test_its_port_is_still_in_use_on_every_address(self):
        host = self.machine(1)
        host.serve("zombies")
        self.assert_answers_from(host, ["10.0.1.1"])
        for bind in ([], ["--bind", "10.0.1.1"], ["--bind", "127.0.0.1"]):
            second = subprocess.run([*host.enter, test_lan.SERVER, "zombies", *bind],
                                    capture_output=True, check=False, encoding="utf-8", timeout=10)
            self.assertIn("the port is in use", second.stderr)
