"""The tools that look into a replay, or make another from it."""
import csv
import io
import json
import resource
import subprocess

from replay_support import DAY, ReplayTest
from support import TACTUS

WRITERS = [["strip"], ["expand"], ["cut"], ["shrink", "--expect", "tick < 140"]]


class Looking(ReplayTest):
    def test_info(self):
        self.assert_has(self.result("replay", "info", self.record("day.tacreplay", "--seed", 9)),
                        game="bank", scenario="day", seed=9, seats=2, ticks=150, complete=True,
                        commands=8, refused=1, winner=1, hash=self.hash, damage=[], keyframes=2)
        self.assertIn("winner    seat 1", self.tactus("replay", "info", "day.tacreplay").stdout)

    def test_a_dump_needs_no_game_files_and_no_state_track(self):
        self.record("small.tacreplay", "--tracks", "commands")
        name = self.record()
        (self.folder / "bank.xml").unlink()
        dump = self.result("replay", "dump", name, "--tick", 111)
        self.assertEqual(self.result("replay", "dump", "small.tacreplay", "--tick", 111), dump)
        self.assert_has(dump["entities"][2], id=3, type="clerk", name="alice", owner=1)
        self.assertEqual(dump["entities"][2]["components"]["Age"]["ticks"], 111)
        self.assertEqual(dump["entities"][0]["components"],
                         {"Purse": {
                             "enabled": True,
                             "gold": 15,
                             "ledger": [30]
                         }})
        self.assert_has(self.result("replay", "dump", name), tick=150, hash=self.hash)
        self.assertIn("ticks 0 to 150",
                      self.result("replay", "dump", name, "--tick", 151, status=2)["error"])

    def test_dump_filters(self):
        name = self.record()
        for words, ids in [(["--type", "guard"], [8]), (["--owner", 2, "--type", "clerk"], [6, 7]),
                           (["--entity", "@alice", "--entity", 7, "--entity", 3], [3, 7]),
                           (["--component", "Purse"], [1, 2]), (["--entity", 99], [])]:
            self.assertEqual(list(self.entities(name, 20, *words)), ids)
        self.assertEqual(
            self.entities(name, 20, "--field", "Age.ticks")[8]["components"],
            {"Age": {
                "enabled": True,
                "ticks": 11
            }})
        self.assertIn(
            "entity 3 (clerk @alice, seat 1)\n  Age ticks=20\n",
            self.tactus("replay", "dump", name, "--tick", 20, "--field", "Age.ticks").stdout)
        for option, word, meant in [("--type", "gaurd", "guard"), ("--field", "Age.tick", "ticks"),
                                    ("--component", "purse", "Purse"),
                                    ("--entity", "alce", "alice")]:
            self.assertIn(f"did you mean '{meant}'",
                          self.result("replay", "dump", name, option, word, status=2)["error"])

    def test_trace_shows_each_change(self):
        def trace(*words):
            return [(line["tick"], line["entity"], line["field"], line["value"])
                    for line in self.lines("replay", "trace", name, *words)]

        for tracks in ("all", "commands"):
            name = self.record(f"{tracks}.tacreplay", "--tracks", tracks)
            self.assertEqual(trace("--entity", 1, "--field", "Purse.gold"), [(0, 1, "gold", 10),
                                                                             (5, 1, "gold", 40),
                                                                             (20, 1, "gold", 15),
                                                                             (130, 1, "gold", 115)])
            self.assertEqual(trace("--field", "Purse.ledger", "--from", 100),
                             [(100, 1, "ledger", [30]), (100, 2, "ledger", []),
                              (130, 1, "ledger", [30, 100])])
            self.assertEqual(trace("--owner", 2, "--field", "Look.shiny", "--from", 8),
                             [(8, 6, "shiny", False), (8, 7, "shiny", False), (9, 8, "alive", True),
                              (9, 8, "shiny", False), (60, 6, "alive", False)])
        self.assertEqual(
            len(trace("--entity", 1, "--field", "Purse.gold", "--to", 9, "--every-tick")), 10)
        self.tactus("replay", "trace", name, "--entity", 99, status=1)

    def test_the_script_of_a_replay_is_the_one_that_made_it(self):
        expected = DAY.replace("@alice", "3").replace("amount=11",
                                                      "amount=11  # refused").splitlines()[1:]
        self.assertEqual(self.script_of(self.record()), expected)
        self.assert_has(
            self.lines("replay", "commands", "day.tacreplay")[4], tick=25, seat=1, command="paint",
            units=[3, 4], arguments={
                "colour": "blue",
                "shiny": True,
                "size": -2.5,
                "friend": 6
            })

    def test_running_the_script_reproduces_the_hash(self):
        for game, param in [("bank.xml", "clerks=3"), ("zombies", "spacing=33.3")]:
            made = self.result("run", game, "--ai", 3, "--seed", 2**64 - 1, "--param", param,
                               "--ticks", 400, "--record", "ai.tacreplay", "--overwrite")
            script = self.tactus("replay", "commands", "ai.tacreplay").stdout
            self.assert_has(self.play(script, game=game),
                            **{key: made[key]
                               for key in ("hash", "ticks", "commands", "refused")})

    def test_stats(self):
        stats = self.result("replay", "stats", self.record())
        self.assertEqual([(seat["commands"], seat["refused"], seat["apm"])
                          for seat in stats["seats"]], [(5, 0, 20), (3, 1, 12)])
        types = {row["type"]: row for row in stats["entities"]}
        self.assert_has(types["clerk"], first=5, peak=5, last=4, mean=round((60 * 5 + 91 * 4) / 151,
                                                                            2))
        self.assert_has(types["(all)"], first=7, peak=8, last=7)
        fields = {row["field"]: row["bytes"] for row in stats["fields"]}
        self.assertEqual(next(iter(fields)), "Age.mood")
        # Three changes, each a gap, a mode, a bitmap and an end, with 1, 1 and 2 bytes of residual.
        self.assertEqual(fields["Purse.gold"], 3 * 4 + 4)
        self.assertEqual(sum(row["bytes"] for row in stats["tracks"]),
                         len(self.read("day.tacreplay")))
        rows = list(
            csv.reader(io.StringIO(self.tactus("replay", "stats", "day.tacreplay",
                                               "--csv").stdout)))
        self.assertEqual(rows[0], ["table", "seat", "name", "measure", "value"])
        self.assertIn(["seats", "2", "", "apm", "12.00"], rows)


class Reworking(ReplayTest):
    def test_strip_and_expand_undo_each_other(self):
        self.result("replay", "strip", self.record(), "-o", "small.tacreplay")
        self.assertEqual(self.result("replay", "info", "small.tacreplay")["tracks"], "commands")
        self.assertLess(len(self.read("small.tacreplay")), len(self.read("day.tacreplay")) / 2)
        self.assertEqual(self.result("replay", "verify", "small.tacreplay")["hash"], self.hash)
        self.result("replay", "expand", "small.tacreplay", "-o", "again.tacreplay")
        self.assertEqual(self.read("again.tacreplay"), self.read("day.tacreplay"))

    def test_a_cut_keeps_its_ticks_and_stands_alone(self):
        for tracks in ("all", "commands"):
            name = self.record(f"{tracks}.tacreplay", "--tracks", tracks)
            self.result("replay", "cut", name, "--from", 20, "--to", 135, "-o", "cut.tacreplay",
                        "--overwrite")
            self.assert_has(self.result("replay", "info", "cut.tacreplay"), first_tick=20,
                            ticks=135, commands=3, winner=None, tracks=tracks)
            end = self.result("replay", "dump", name, "--tick", 135)
            self.assertEqual(self.result("replay", "dump", "cut.tacreplay"), end)
            self.assertEqual(self.result("replay", "verify", "cut.tacreplay")["hash"], end["hash"])
            self.write("cut.txt", self.tactus("replay", "commands", "cut.tacreplay").stdout)
            self.assertEqual(
                self.result("run", "--resume", "cut.tacreplay", "--at", 20, "--commands",
                            "cut.txt")["hash"], end["hash"])
        self.result("replay", "cut", name, "--from", 30, "--to", 20, "-o", "x.tacreplay", status=2)

    def test_diff_says_what_parted_first(self):
        def diff(*words, status=1, **changes):
            other = self.record("other.tacreplay", "--overwrite", *words, **changes)
            return self.result("replay", "diff", "day.tacreplay", other, status=status)

        self.record()
        self.assert_has(diff("--tracks", "commands", status=0), same=True, parted=None,
                        difference=None)
        self.assert_has(diff("--ticks", 100), parted="length", last_common_tick=100)
        self.assert_has(diff("--seed", 2), parted="content", content=["the seed is 2, not 1"],
                        tick=1)
        found = diff("--tracks", "commands", script=DAY.replace("amount=25", "amount=26"))
        self.assert_has(found, parted="commands", tick=20,
                        commands=["20 1 spend amount=25", "20 1 spend amount=26"])
        self.assert_has(found["difference"], tick=20, entity=1, field="gold", expected=15,
                        actual=14)
        found = diff(game=self.edited('value="-amount"', 'value="-2 * amount"'))
        self.assert_has(found, parted="content", content=["edited.xml differs from line 42"],
                        tick=20)

    def test_diff_blames_state_when_content_and_commands_agree_so_far(self):
        self.record("a.tacreplay")
        self.record("b.tacreplay", script=DAY.replace("amount=25", "amount=26"))
        self.result("replay", "cut", "b.tacreplay", "--from", 50, "-o", "late.tacreplay")
        found = self.result("replay", "diff", "a.tacreplay", "late.tacreplay", status=1)
        self.assert_has(found, parted="state", tick=50, content=[], commands_tick=None)


class Shrinking(ReplayTest):
    def shrink(self, *words, status=0):
        """With two more seats, alice is entity 5, and seat 1's other clerks are 6 and 7."""
        self.record("noisy.tacreplay", "--ai", 2, script=DAY.replace("@alice,4", "6,@alice,7"))
        return self.result("replay", "shrink", "noisy.tacreplay", *words, "-o", "small.tacreplay",
                           status=status)

    def test_an_expression_keeps_only_the_commands_that_break_it(self):
        self.assert_has(self.shrink("--expect", "seat(1).Purse.gold != 15"), commands=2, ticks=1)
        self.assertEqual(self.script_of("small.tacreplay"),
                         ["1 1 deposit amount=30", "1 1 spend amount=25"])
        self.result("replay", "verify", "small.tacreplay")

    def test_units_go_too_and_ticks_that_matter_stay(self):
        self.assert_has(self.shrink("--expect", "not @alice.Look.shiny or @alice.Age.ticks < 33"),
                        commands=1, ticks=33)
        self.assertRegex(self.script_of("small.tacreplay")[0], " 1 paint .* units=5$")

    def test_a_program_is_given_each_candidate(self):
        game = self.edited('value="-amount"', 'value="if(owner = 1, 1, 0) - amount"')
        self.assert_has(self.shrink("--exec", f"'{TACTUS}' replay verify --game {game}"),
                        commands=2, ticks=1)
        self.result("replay", "verify", "small.tacreplay", "--game", game, status=1)

    def test_only_the_first_candidate_shows_that_a_program_cannot_run(self):
        self.write("once.sh", "[ -e ran ] && exit 127\ntouch ran\nexit 1\n")
        self.assertGreater(self.shrink("--exec", "sh once.sh")["commands"], 2)

    def test_a_test_that_passes_or_cannot_run_writes_nothing(self):
        for words, status in [(["--paranoid"], 1), (["--exec", "true"], 1),
                              (["--exec", "./missing"], 2), (["--expect", "nonsense"], 2),
                              ([], 2)]:
            self.shrink(*words, status=status)
            (self.folder / "noisy.tacreplay").unlink()
            self.assertFalse((self.folder / "small.tacreplay").exists())


class BadInput(ReplayTest):
    def every_use(self, name):
        return [
            *(["replay", tool, name]
              for tool in ("info", "dump", "commands", "stats", "verify", "rerecord")),
            *(["replay", *tool, name, "-o", "out.tacreplay"] for tool in WRITERS),
            ["replay", "trace", name, "--entity", 1], ["replay", "diff", "day.tacreplay", name],
            ["run", "--resume", name]
        ]

    def test_what_is_not_a_replay_gets_a_message_that_says_so(self):
        good = self.read(self.record())
        for name, words in [(self.write("empty", b""), "empty"),
                            ("bank.xml", "not a Tactus replay"),
                            (self.write("newer", good[:12] + b"\x63" + good[13:]), "newer"),
                            ("missing", "cannot open")]:
            before = self.files()
            for use in self.every_use(name):
                with self.subTest(use):
                    done = self.tactus(*use, "--json", status=2)
                    self.assertIn(words, json.loads(done.stdout)["error"])
                    self.assertIn(name, done.stderr)
            self.assertEqual(self.files(), before)

    def damaged(self, kind, tick):
        """The match, with a bit flipped in the chunk of this kind that starts at the tick."""
        data = bytearray(self.read("day.tacreplay"))
        at = 16
        while (data[at + 4], int.from_bytes(data[at + 8:at + 12], "little")) != (kind, tick):
            at += 32 + int.from_bytes(data[at + 12:at + 16], "little")
        data[at + 40] ^= 4
        return self.write("hurt.tacreplay", bytes(data))

    def test_damaged_state_is_reported_skipped_and_mended(self):
        self.record()
        name = self.damaged(2, 41)
        self.assert_has(
            self.result("replay", "info", name)["damage"][0], first_tick=41, last_tick=50)
        self.assert_has(self.result("replay", "verify", name, status=1), ok=False, cause="damage")
        self.assertIn("ticks 41 to 50",
                      self.result("replay", "dump", name, "--tick", 70, status=2)["error"])
        self.assertEqual([self.gold(name, tick) for tick in (40, 100, 130)], [15, 15, 115])
        self.assertIn("hurt.tacreplay: the replay is damaged at ticks 41 to 50",
                      self.tactus("replay", "diff", "day.tacreplay", name).stderr)
        self.result("replay", "cut", name, "--from", 100, "-o", "rest.tacreplay")
        self.result("replay", "expand", name, "-o", "mended.tacreplay")
        self.assertEqual(self.read("mended.tacreplay"), self.read("day.tacreplay"))

    def test_damaged_commands_leave_no_output_behind(self):
        self.record()
        name = self.damaged(4, 41)
        before = self.files()
        uses = [["replay", *tool, name, "-o", "out.tacreplay"] for tool in WRITERS]
        for use in uses + [["replay", tool, name] for tool in ("commands", "rerecord", "stats")]:
            done = self.tactus(*use, status=2)
            self.assertIn("ticks 41 to 50", done.stderr)
            self.assertEqual(done.stdout, "")
        self.assertEqual(self.files(), before)

    def test_no_tool_overwrites_unasked_or_touches_its_input(self):
        name = self.record()
        self.write("taken", "precious")
        (self.folder / "alias").symlink_to(name)
        before = self.files()
        for tool in WRITERS:
            self.result("replay", *tool, name, "-o", "taken", status=2)
            self.result("replay", *tool, name, "-o", "alias", "--overwrite", status=2)
            self.result("replay", *tool, name, "-o", "no/such/folder", status=3)
            self.result("replay", *tool, name, status=2)
            done = subprocess.run(
                [TACTUS, "replay", *tool, name, "-o", "taken", "--overwrite"], cwd=self.folder,
                capture_output=True, check=False,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500)))
            self.assertEqual(done.returncode, 3)
        self.assertEqual(self.files(), before)
