"""Clients of a real server, on loopback."""
import subprocess
import sys
import threading

import tactus
from support import PATIENCE_SECONDS, POND, PackageTest, listed

STRICT = ["--pace", "strict", "--delay", 1, "--speed", "max", "--timeout", 3600]


class Clients(PackageTest):
    def join(self, server, **options):
        client = tactus.Client(server, timeout=PATIENCE_SECONDS, **options)
        self.addCleanup(client.close)
        return client

    def until(self, client, condition):
        while not condition():
            self.assertTrue(client.wait(PATIENCE_SECONDS))

    def test_it_plays_a_match_and_sees_what_the_replay_says_it_saw(self):
        server = self.serve(POND, "--ai", 1, "--ticks", 30, "--password", "lily", *STRICT)
        with self.assertRaisesRegex(tactus.RefusedError, "password"):
            self.join(server, password="lotus")
        client = self.join(server, name="Ada", password="lily", record="m.tacreplay")
        self.assertRaises(tactus.UsageError, client.view)
        views, refusals, splashes = [], client.step(timeout=PATIENCE_SECONDS), []
        client.give("jump", units="kermit", to=(7, 0.123))
        client.give("pay", amount=99)
        client.set_input("lean", -1)
        while not client.ended:
            views.append(client.view())
            refusals += client.step(5, timeout=PATIENCE_SECONDS)
            splashes += listed(client.events("splash"), "tick", "sender", "size")
        self.assertEqual([view.tick for view in views][:6], [0, 5, 10, 15, 20, 25])
        self.assertEqual([(one.command, one.reason) for one in refusals],
                         [("pay", "not enough gold")])
        self.assertEqual(views[-1].seat_entity(1)["Input.lean"], -1)
        self.assertEqual((client.seat, client.game.name), (1, "pond"))

        replay = tactus.Replay("m.tacreplay")
        self.assertEqual((replay.names[1], replay.last_tick), ("Ada", 30))
        self.assertIn(3, [sender for _, sender, _ in splashes])
        self.assertEqual(splashes, listed(replay.events("splash"), "tick", "sender", "size"))
        for view in views:
            for field in "Position.x", "Purse.gold":
                self.assertEqual(listed(view.table(field), "id", field),
                                 listed(replay.view(view.tick, seat=1).table(field), "id", field))

    def test_the_host_sets_up_a_match_and_ends_it(self):
        client = self.join(self.serve(POND, "--players", 2, "--timeout", 3600), name="Ada",
                           ready=False, team=2)
        self.assertTrue(client.is_host)
        self.assertRaises(TimeoutError, client.step, timeout=0)
        self.until(client, lambda: client.lobby.seats[1].team == 2)
        client.choose_game(client.lobby.game, seats=3, params={"frogs": 4})
        client.set_computer(9)
        client.set_computer(3)
        client.chat("hello")
        messages = []
        with self.assertLogs("tactus"):
            self.until(client, lambda: messages.extend(client.messages()) or len(messages) == 2)
        self.assertEqual([one.kind for one in messages], ["denied", "chat"], messages)
        self.assertEqual((messages[1].name, messages[1].text), ("Ada", "hello"))
        self.until(client, lambda: 3 in client.lobby.seats and client.lobby.seats[3].computer)
        client.set_ready()
        client.start()
        client.step(timeout=PATIENCE_SECONDS)
        self.assertEqual((client.view().seats, client.lobby.params), (3, {"frogs": "4"}))
        client.end()
        list(client.views())
        self.assertEqual((client.ended, client.winner), (True, None))

    def test_it_moves_once_in_each_wait_and_wins(self):
        self.manuals_game("waiting.md")
        client = self.join(self.serve("manual.xml", "--ai", 1, "--speed", "max", "--timeout", 3600))
        moved_at = None
        while not client.ended:
            self.assertEqual(client.step(1000, timeout=PATIENCE_SECONDS), [])
            table = client.view().world
            stones = table["Table.stones"]
            if table["Table.turn"] == 1 and not client.ended and stones != moved_at:
                client.give("take", stones=stones % 4)
                moved_at = stones
        self.assertEqual(client.winner, 1)

    def test_a_token_takes_the_seat_back_after_a_crash(self):
        server = self.serve(POND, "--ai", 1, *STRICT)
        crash = ("import os, sys, tactus; client = tactus.Client(sys.argv[1], timeout=120)\n"
                 "client.step(); client.give('pay', amount=4); client.step(5)\n"
                 "print(client.token, flush=True); os._exit(0)")
        token = subprocess.check_output([sys.executable, "-c", crash, server], encoding="utf-8",
                                        timeout=PATIENCE_SECONDS).strip()
        client = self.join(server, token=token)
        client.step(timeout=PATIENCE_SECONDS)
        self.assertEqual((client.seat, client.view().seat_entity(1)["Purse.gold"]), (1, 6))

    def test_it_reconnects_after_the_server_has_dropped_it(self):
        client = self.join(self.serve(POND, "--ai", 1, "--timeout", 1))
        client.step(timeout=PATIENCE_SECONDS)
        watchdog = threading.Timer(PATIENCE_SECONDS, self.server.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.server_says("left")
        while "reconnected" not in [message.kind for message in client.messages()]:
            client.step(timeout=PATIENCE_SECONDS)
        self.assertEqual(client.seat, 1)
