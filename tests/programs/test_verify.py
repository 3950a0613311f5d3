"""Regression runs: tactus replay verify and rerecord."""
import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

from replay_support import ReplayTest
from support import TACTUS

COSTLIER = ('value="-amount"', 'value="-amount - 1"')
COSMETIC = ('<field name="shiny" type="bool"/>',
            '<field name="glow" type="int" default="3"/><field name="shiny" type="bool"/>',
            "red green blue", "red amber green blue", '<type name="guard"',
            '<type name="auditor" extends="clerk"/><type name="guard"', '<command name="deposit">',
            '<command name="wave"/><command name="deposit">', '<field name="mood" type="int"/>', "",
            '<set field="mood" to="random(0, 1000)"/>', "")


class Explaining(ReplayTest):
    def test_a_changed_game_is_explained_with_or_without_a_state_track(self):
        game = self.edited(*COSTLIER, name="it's new.xml")
        for tracks in ("all", "commands"):
            found = self.result("replay", "verify",
                                self.record(f"{tracks}.tacreplay", "--tracks", tracks), "--game",
                                game, status=1)
            self.assertEqual(
                found["difference"], {
                    "tick": 20,
                    "entity": 1,
                    "type": "player",
                    "component": "Purse",
                    "field": "gold",
                    "expected": 15,
                    "actual": 14
                })
            self.assert_has(
                found, ok=False, cause="game", other_differences=0,
                changes=["it's new.xml differs from line 42"],
                commands=["5 1 deposit amount=30", "20 1 spend amount=25"], writers=[
                    "the command deposit (it's new.xml:35)", "the command spend (it's new.xml:42)"
                ])
            again = self.result(*shlex.split(found["reproduce"])[1:], status=1)
            self.assertEqual(again["difference"], found["difference"])

    def test_a_command_whose_verdict_changed_is_named_with_the_reason(self):
        name = self.record()
        for change, refused, accepted in [
            (('"deposit">', '"save">'),
             ["5 1 deposit amount=30: the game no longer has this command or value"], []),
            (('"deposit">', '"deposit"><require test="tick > 5" reason="closed"/>'),
             ["5 1 deposit amount=30: closed"], []),
            ((">= amount", ">= amount - 1"), [], ["7 2 spend amount=11: it was refused"]),
            (COSTLIER, [], []),
        ]:
            words = "replay", "verify", name, "--game", self.edited(*change)
            self.assert_has(self.result(*words, status=1), newly_refused=refused,
                            newly_accepted=accepted)
            for line in refused + accepted:
                self.assertIn(line, self.tactus(*words, status=1).stdout)

    def test_lists_the_world_and_other_differences(self):
        name = self.record()
        for change, expected, others in [
            (('value="amount"/>\n    </command>', 'value="1"/>\n    </command>'), {
                "field": "ledger",
                "index": 0,
                "tick": 5
            }, 0),
            (('winner="owner"', 'winner="2"'), {
                "entity": None,
                "field": "winner",
                "tick": 150
            }, 0),
            (("Age.ticks + 1", "Age.ticks + 2"), {
                "entity": 3,
                "expected": 1,
                "actual": 2,
                "tick": 1
            }, 4),
            (('default="10"', 'default="11"'), {
                "tick": 0
            }, 1),
        ]:
            found = self.result("replay", "verify", name, "--game", self.edited(*change), status=1)
            self.assert_has(found["difference"], **expected)
            self.assertEqual(found["other_differences"], others)

    def test_cosmetic_changes_fail_nothing_and_hide_nothing(self):
        self.record("all/full.tacreplay")
        self.record("all/small.tacreplay", "--tracks", "commands")
        self.result("replay", "cut", "all/full.tacreplay", "--from", 27, "-o", "all/late.tacreplay")
        for found in self.lines("replay", "verify", "all", "--game", self.edited(*COSMETIC)):
            self.assert_has(found, ok=True, ticks=150, added_fields=["Look.glow"],
                            removed_fields=["Age.mood"])
        game = self.edited(*COSMETIC, 'winner="owner"', 'winner="2"')
        self.assertEqual([
            found["difference"]["tick"]
            for found in self.lines("replay", "verify", "all", "--game", game, status=1)
        ], [150] * 3)


class Folders(ReplayTest):
    def setUp(self):
        super().setUp()
        self.names = [
            self.record(f"all/{name}.tacreplay", "--seed", seed, "--ticks", ticks)
            for seed, (name, ticks) in enumerate([("a", 150), ("b", 10), ("c", 10), ("d/a",
                                                                                     150), ("e",
                                                                                            10)])
        ]

    def test_jobs_give_the_same_lines_in_the_same_order(self):
        lines = self.lines("replay", "verify", "all")
        self.assertEqual([line["file"] for line in lines], self.names)
        for jobs in (0, 3):
            self.assertEqual(self.lines("replay", "verify", "all", "--jobs", jobs), lines)

    def test_shards_cover_each_file_once(self):
        for count in (2, 6):
            shares = [
                self.lines("replay", "verify", "all", "--shard", f"{i}/{count}")
                for i in range(1, count + 1)
            ]
            self.assertEqual(sorted(line["file"] for share in shares for line in share), self.names)
        for shard in ("0/2", "3/2", "2", "a/b"):
            self.result("replay", "verify", "all", "--shard", shard, status=2)

    def test_an_empty_folder_or_a_broken_game_is_an_error(self):
        self.write("none/notes.txt", "")
        self.assertIn("no replays",
                      self.result("replay", "verify", "all", "none", status=2)["error"])
        self.result("replay", "verify", "all", "--game", self.edited("Age.ticks + 1", "Age.tocks"),
                    status=2)

    def test_junit_holds_every_result_with_names_escaped(self):
        odd = self.write("all/z<&\"\x01>.tacreplay", "junk")
        words = ["replay", "verify", "all", "--game", self.edited(*COSTLIER), "--junit", "out.xml"]
        self.assertEqual(self.lines(*words, status=1)[-1]["file"], odd)
        suite = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        self.assert_has(suite.attrib, tests="6", failures="2", errors="1")
        self.assertEqual([case.get("name") for case in suite],
                         self.names + [odd.replace("\x01", "\ufffd")])
        self.assertIn("Purse.gold: expected 15, actual 14", suite[0].find("failure").get("message"))
        self.result(*words, status=2)
        self.result(*words, "--overwrite", status=1)

    def test_artifacts_hold_each_diverging_run(self):
        words = [
            "replay", "verify", "all", "--game",
            self.edited(*COSTLIER), "--artifacts", "out/new", "--jobs", 2
        ]
        failed = [line for _ in range(2) for line in self.lines(*words, status=1) if not line["ok"]]
        self.assertEqual(len(list((self.folder / "out/new").iterdir())), 4)
        for line in failed:
            self.assertEqual(
                self.result("replay", "diff", line["file"], line["artifact"],
                            status=1)["difference"], line["difference"])

    def test_a_timeout_fails_only_its_own_file(self):
        self.result("run", "zombies", "--scenario", "field", "--ticks", 300, "--tracks", "commands",
                    "--record", "all/0.tacreplay")
        with subprocess.Popen([
                TACTUS, "replay", "verify", "all", "--paranoid", "--timeout", "3", "--json"
        ], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              encoding="utf-8") as parent:
            children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
            if not children.exists():
                parent.kill()
                self.skipTest("this kernel does not list a process's children")
            while not (found := children.read_text().split()) and parent.poll() is None:
                time.sleep(0.001)
            # Until the child has started its own program, stopping it would stop the parent too.
            child, own = (Path(f"/proc/{pid}/cmdline") for pid in (found[0], parent.pid))
            while child.read_bytes() == own.read_bytes():
                time.sleep(0.001)
            os.kill(int(found[0]), signal.SIGSTOP)  # as good as a hang
            causes = [json.loads(line)["cause"] for line in parent.stdout]
        self.assertEqual((parent.returncode, causes), (1, ["timeout"] + [None] * 5))


class Rerecording(ReplayTest):
    def test_a_deliberate_change_is_shown_and_accepted(self):
        game = self.edited(*COSTLIER)
        for tracks in ("all", "commands"):
            name = self.record(f"{tracks}.tacreplay", "--tracks", tracks)
            before, script = self.read(name), self.script_of(name)
            self.assert_has(self.result("replay", "rerecord", name, "--game", game, "--dry-run"),
                            changed=True, replaced=False)
            self.assert_has(self.result("replay", "rerecord", name), changed=False, replaced=False)
            self.assertEqual(self.read(name), before)
            with open(self.folder / name, "rb") as reader:
                change = self.result("replay", "rerecord", name, "--game", game)
                self.assertEqual(reader.read(), before,
                                 "whoever has the old file open still reads it whole")
            self.assert_has(change, replaced=True, old_hash=self.hash, winner=1)
            self.assert_has(change["difference"], tick=20, expected=15, actual=14)
            self.assertEqual((self.script_of(name), self.gold(name, 20)), (script, 14))
            self.assertEqual(
                self.result("replay", "verify", name, "--game", game)["hash"], change["hash"])
            self.assertEqual(self.result("replay", "info", name)["tracks"], tracks)

    def test_new_refusals_or_another_winner_need_force(self):
        for change, expected in [
            (("Purse.gold >= amount", "Purse.gold >= 2 * amount"), {
                "refusals": ["20 1 spend amount=25: not enough gold"]
            }),
            (('name="dismiss"', 'name="fire"'), {
                "newly_refused": 1,
                "winner": 1
            }),
            (('winner="owner"', 'winner="2"'), {
                "newly_refused": 0,
                "old_winner": 1,
                "winner": 2
            }),
            (('<push field', '<end winner="1" when="amount = 100"/><push field'), {
                "newly_refused": 1,
                "ticks": 130
            }),
        ]:
            name = self.record("day.tacreplay", "--overwrite")
            game = self.edited(*change)
            before = self.files()
            self.assert_has(self.result("replay", "rerecord", name, "--game", game, status=1),
                            replaced=False, needs_force=True, **expected)
            self.assertEqual(self.files(), before)
            self.assert_has(self.result("replay", "rerecord", name, "--game", game, "--force"),
                            replaced=True)
            self.result("replay", "verify", name, "--game", game)

    def test_a_replay_that_starts_midway_takes_on_new_fields(self):
        self.result("replay", "cut", self.record(), "--from", 27, "-o", "late.tacreplay")
        self.result("replay", "rerecord", "late.tacreplay", "--game", self.edited(*COSMETIC))
        self.assert_has(
            self.entities("late.tacreplay", 27)[3]["components"]["Look"], colour="blue", glow=3,
            size=-2.5)
        self.assertEqual(self.entities("late.tacreplay", 27)[8]["type"], "guard")
