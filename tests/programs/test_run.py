"""tactus run: scripts, computer seats, recording and resuming."""
import os
import pty
import resource
import signal
import subprocess
import time

from replay_support import DAY, ReplayTest
from support import SOURCE, TACTUS


class Scripts(ReplayTest):
    def test_commands_of_every_kind_take_effect_on_their_tick(self):
        name = self.record()
        self.assertEqual([self.gold(name, tick) for tick in (4, 5, 19, 20, 130)],
                         [10, 40, 40, 15, 115])
        self.assertEqual(
            self.entities(name, 25)[3]["components"]["Look"], {
                "enabled": True,
                "colour": "blue",
                "shiny": True,
                "size": -2.5,
                "friend": 6
            })
        self.assert_has(self.entities(name, 9)[8], type="guard", owner=2)
        self.assertEqual(
            self.result("replay", "dump", name, "--tick", 35)["world"]["Match"]["present"],
            [True, False])

    def test_the_run_stops_when_the_match_ends(self):
        self.assert_has(self.play(DAY, "--ticks", 999), ticks=150, winner=1, entities=7, commands=8,
                        refused=1)

    def test_with_no_end_in_sight_it_runs_for_an_hour_and_says_so(self):
        done = self.tactus("run", "bank.xml")
        self.assertIn("tick 36000,", done.stdout)
        self.assertIn("an hour", done.stderr)

    def test_a_refusal_has_its_line_and_reason_and_changes_nothing(self):
        self.write("s.txt",
                   "seats 2\n\n7 2 spend amount=11\n8 1 dismiss units=6\n9 1 deposit amount=0\n")
        *events, result = self.lines("run", "bank.xml", "--commands", "s.txt", "--ticks", 10)
        self.assertEqual([(event["line"], event["reason"]) for event in events],
                         [(3, "not enough gold"), (4, "entity 6 is not yours"),
                          (5, "amount is 0, but must be from 1 to 100")])
        self.assertEqual(result["hash"], self.play("seats 2", "--ticks", 10)["hash"])
        self.assertIn("s.txt:3:5: warning: spend is refused at tick 7: not enough gold",
                      self.tactus("run", "bank.xml", "--commands", "s.txt", "--ticks", 10).stderr)

    def test_lines_run_by_tick_then_seat_then_as_written(self):
        ordered = self.play(
            "3 1 hire kind=guard\n3 2 hire kind=clerk\n4 1 deposit amount=5\n"
            "4 1 spend amount=15\n", "--ticks", 5)
        shuffled = self.play(
            "4 1 deposit amount=5\n3 2 hire kind=clerk\n4 1 spend amount=15\n"
            "3 1 hire kind=guard\n", "--ticks", 5)
        self.assertEqual(shuffled, ordered)
        self.assertEqual(ordered["refused"], 0)

    def test_a_failed_expectation_shows_the_values_and_exits_1(self):
        script = DAY + "0 expect seat(1).Purse.gold = 10\n12 expect @alice.Age.ticks = 11  # no\n"
        self.assert_has(self.play(script, status=1), expectations=2, expectations_failed=1,
                        ticks=150)
        errors = self.tactus("run", "bank.xml", "--commands", "script.txt", status=1).stderr
        self.assertIn("script.txt:13:11: this does not hold at tick 12: @alice.Age.ticks is 12",
                      errors)

    def test_an_expectation_that_is_never_reached_fails(self):
        self.assert_has(self.play(DAY + "151 expect true\n", status=1), expectations_failed=1)

    def test_options_override_directives(self):
        script = "scenario day\nseed 7\nseats 3\nparam clerks=5\nticks 20\n"
        plain = self.result("run", "bank.xml", "--seed", 7, "--players", 3, "--param", "clerks=5",
                            "--ticks", 20)
        self.assertEqual(self.play(script), plain)
        self.assertEqual(plain["entities"], 3 + 1 + 15)
        words = ["--seed", 8, "--players", 1, "--param", "clerks=1", "--ticks", 4]
        self.assertEqual(self.play(script, *words), self.result("run", "bank.xml", *words))
        self.assertEqual(self.play(script, "--scenario", "night")["entities"], 3 + 1)

    def test_seats_come_from_the_script_the_computer_and_the_scenario(self):
        self.assertEqual(self.play("", "--ticks", 1)["seats"], 1)
        self.assertEqual(self.play("1 3 leave", "--ticks", 1, "--ai", 2)["seats"], 5)
        self.assertEqual(self.play("", "--ticks", 1, "--scenario", "night")["seats"], 0)
        self.play("1 3 leave", "--players", 2, status=2)
        self.play("1 3 leave", "--ai", 62, status=2)

    def test_every_mistake_is_reported_with_its_place(self):
        mistakes = [
            ("5 1 deposti amount=3", 5, "did you mean 'deposit'?"),
            ("5 1 deposit amuont=3", 13, "did you mean 'amount'?"),
            ("5 1 deposit", 5, "deposit needs amount="),
            ("5 1 deposit amount=1.5", 20, "a whole number"),
            ("5 1 deposit amount=1 amount=2", 22, "given twice"),
            ("5 1 deposit 30", 13, "expected name=value"),
            ("5 1 hire kind=gaurd", 15, "did you mean 'guard'?"),
            ("5 1 dismiss units=4,@alcie", 21, "did you mean 'alice'?"),
            ("5 1 dismiss", 5, "needs units="),
            ("5 1 paint colour=bleu", 18, "did you mean 'blue'?"),
            ("5 1 paint size=1,5", 17, "decimal comma"),
            ("5 0 leave", 3, "no seat 0"),
            ("0 1 leave", 1, "tick 1"),
            ("5 expcet true", 3, "did you mean 'expect'?"),
            ("5 expect @alice.Age.tikcs = 1", 21, "did you mean 'ticks'?"),
            ("seed 4", 1, "must come before"),
            ("99999999999 1 leave", 1, "expected a tick"),
        ]
        self.write("bad.txt", "".join(line + "\n" for line, _, _ in mistakes))
        errors = self.tactus("run", "bank.xml", "--commands", "bad.txt", "--record", "x.tacreplay",
                             status=2).stderr.splitlines()
        for number, (line, column, words) in enumerate(mistakes):
            with self.subTest(line):
                self.assertTrue(errors[3 * number].startswith(f"bad.txt:{number + 1}:{column}: "),
                                errors[3 * number])
                self.assertIn(words, errors[3 * number])
                self.assertEqual(errors[3 * number + 1].strip(), line)
        self.assertFalse((self.folder / "x.tacreplay").exists())

    def test_a_script_is_read_however_it_was_saved(self):
        expected = self.play(DAY)["hash"]
        loose = "# café\n\n" + DAY.replace("=", " = ").replace(",", " , ").replace("\n", "  # x\n")
        for label, contents in {
                "BOM and CRLF": ("\ufeff" + DAY.replace("\n", "\r\n")).encode(),
                "tabs, and no last line end": DAY.replace(" ", "\t").rstrip(),
                "no-break spaces": DAY.replace(" ", "\u00a0"),
                "UTF-16": loose.encode("utf-16"),
                "UTF-32": loose.encode("utf-32"),
        }.items():
            with self.subTest(label):
                self.assertEqual(self.play(contents)["hash"], expected)

    def test_the_manuals_example_holds(self):
        example = (SOURCE / "docs" / "scripts.md").read_text().split("```")[1].removeprefix("text")
        self.assert_has(self.play(example, game="zombies"), expectations=1, refused=0)

    def test_an_empty_script_gets_a_warning(self):
        done = self.tactus("run", "bank.xml", "--commands", self.write("s.txt", ""), "--ticks", 1)
        self.assertIn("s.txt is empty", done.stderr)

    def test_a_replay_given_as_a_script_is_recognised(self):
        self.assertIn(
            "is a replay",
            self.result("run", "bank.xml", "--commands", self.record(), status=2)["error"])


class Running(ReplayTest):
    def test_computer_seats_depend_on_the_seed_and_on_nothing_else(self):
        words = ["run", "zombies", "--scenario", "outbreak", "--ai", 3, "--ticks", 200]
        first = self.result(*words)
        self.assertGreater(first["commands"], 30)
        self.assertEqual(self.result(*words, "--simd", "off", "--paranoid"), first)
        self.assertNotEqual(self.result(*words, "--seed", 2)["hash"], first["hash"])

    def test_paranoid_warns_of_the_first_overflow_with_its_line(self):
        game = self.edited('<set field="mood" to="random(0, 1000)"/>',
                           '<set field="Look.size" to="Look.size + 10000"/>',
                           '<component name="Age">', '<component name="Age" requires="Look">')
        event = self.lines("run", game, "--ticks", 9, "--paranoid", "--record", "o.tacreplay",
                           status=1)[0]
        self.assert_has(event["overflow"], file="edited.xml", line=16, tick=4)
        self.assertEqual(
            self.result("replay", "verify", "o.tacreplay", "--paranoid")["overflow"],
            event["overflow"])

    def test_what_is_dropped_at_a_limit_is_reported(self):
        game = self.edited('when="length(Purse.ledger) = 4"', 'when="false"')
        self.write("s.txt", "1 1 deposit amount=1\n" * 6)
        self.assertIn("was dropped because the list was full; raise its max (2 such so far)",
                      self.tactus("run", game, "--commands", "s.txt", "--ticks", 1).stderr)

    def test_a_resumed_match_reports_only_its_own_losses(self):
        game = self.edited('when="length(Purse.ledger) = 4"', 'when="false"')
        self.write("s.txt", "1 1 deposit amount=1\n" * 6 + "3 1 deposit amount=1\n")
        self.tactus("run", game, "--commands", "s.txt", "--ticks", 4, "--record", "l.tacreplay")
        resume = ["run", "--resume", "l.tacreplay", "--ticks", 4]
        self.assertEqual(self.tactus(*resume).stderr, "")
        self.assertRegex(self.tactus(*resume, "--at", 2).stderr, r"at tick 3, .*\(1 such so far")
        self.assertNotIn("dropped", self.tactus("replay", "events", "l.tacreplay").stderr)

    def test_a_file_is_overwritten_only_when_asked_and_never_an_input(self):
        before = self.read(self.record())
        self.assertIn("--overwrite",
                      self.play("", "--ticks", 3, "--record", "day.tacreplay", status=2)["error"])
        self.result("run", "--resume", "day.tacreplay", "--record", "./day.tacreplay",
                    "--overwrite", status=2)
        self.assertEqual(self.read("day.tacreplay"), before)
        self.play("", "--ticks", 3, "--record", "day.tacreplay", "--overwrite")
        self.assert_has(self.result("replay", "verify", "day.tacreplay"), ticks=3, complete=True)

    def test_a_full_disk_is_an_error_that_leaves_no_file(self):
        done = subprocess.run([TACTUS, "run", "zombies", "--ai", "1", "--record", "big.tacreplay"],
                              cwd=self.folder, capture_output=True, encoding="utf-8", check=False,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE,
                                                                    (20000, 20000)))
        self.assertEqual(done.returncode, 3)
        self.assertIn("cannot write big.tacreplay", done.stderr)
        self.assertFalse((self.folder / "big.tacreplay").exists())

    def test_tracks_with_nowhere_to_go_are_refused(self):
        self.assertIn("--record", self.play("", "--tracks", "commands", status=2)["error"])

    def test_a_terminal_shows_progress_and_ctrl_c_leaves_a_complete_replay(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([
                TACTUS, "run", "zombies", "--scenario", "field", "--ticks", "2000000", "--tracks",
                "commands", "--record", "long.tacreplay", "--json"
        ], cwd=self.folder, stdout=subprocess.PIPE, stderr=theirs, env={
                **os.environ, "TERM": "xterm"
        }) as child:
            os.close(theirs)
            shown = b""
            deadline = time.monotonic() + 60
            while b"%" not in shown and time.monotonic() < deadline:
                shown += os.read(ours, 100)
            child.send_signal(signal.SIGINT)
            self.assertIn(b'"interrupted": true', child.stdout.read())
        self.assertIn(b"\rtactus run [", shown)
        self.assert_has(self.result("replay", "verify", "long.tacreplay"), ok=True, complete=True)


class Resuming(ReplayTest):
    def test_any_tick_of_either_kind_of_replay_goes_on_to_the_same_end(self):
        for tracks in ("all", "commands"):
            name = self.record(f"{tracks}.tacreplay", "--tracks", tracks)
            for tick in (0, 1, 35, 99, 100, 101, 149, 150):
                with self.subTest(tracks=tracks, tick=tick):
                    self.assert_has(
                        self.result("run", "--resume", name, "--at", tick, "--record",
                                    "on.tacreplay", "--overwrite", "--tracks", tracks), ticks=150,
                        hash=self.hash, winner=1)
                    self.assert_has(self.result("replay", "verify", "on.tacreplay"), ok=True,
                                    hash=self.hash)

    def test_new_commands_make_a_fork_that_stands_alone(self):
        self.write("fork.txt", "12 1 deposit amount=7\n30 expect seat(1).Purse.gold = 47\n")
        fork = self.result("run", "--resume", self.record(), "--at", 10, "--commands", "fork.txt",
                           "--ticks", 40, "--record", "fork.tacreplay")
        (self.folder / "day.tacreplay").unlink()
        self.assert_has(self.result("replay", "verify", "fork.tacreplay"), ok=True,
                        hash=fork["hash"])
        whole = "".join(DAY.splitlines(keepends=True)[:4]) + "12 1 deposit amount=7\n"
        self.assertEqual(self.play(whole, "--ticks", 40)["hash"], fork["hash"])

    def test_it_goes_on_from_the_end_by_default(self):
        self.record("start.tacreplay", "--ticks", 70)
        self.assertEqual(
            self.result("run", "--resume", "start.tacreplay", "--ticks", 120)["hash"],
            self.play(DAY, "--ticks", 120)["hash"])

    def test_the_computer_takes_over_the_last_seats(self):
        self.result("run", "--resume", self.record(), "--at", 10, "--ai", 1, "--record",
                    "ai.tacreplay")
        lines = self.script_of("ai.tacreplay")
        self.assertIn("20 1 spend amount=25", lines)
        self.assertNotIn("30 2 leave", lines)
        self.assertGreater(sum(line.split()[1] == "2" for line in lines), 10)

    def test_what_makes_no_sense_is_refused(self):
        name = self.record()
        for words in (["--at", 151], ["--at", 20, "--ticks", 10], ["--seed",
                                                                   3], ["bank.xml"], ["--ai", 3]):
            self.result("run", "--resume", name, *words, status=2)
        self.result("run", "bank.xml", "--at", 3, status=2)
        self.result("run", status=2)
