"""A share of what scripts/soak runs, and the bugs that it must find."""
import os
import re
import runpy
import subprocess
import unittest

from support import BUILD, SOURCE

SKIPPED = 77
RARE = ("torn_ends", "overrulings")  # each is in a few matches of a hundred


class Soak(unittest.TestCase):
    def soak(self, *words, bug=None):
        program = BUILD / "tests" / "soak" / ("soak-planted" if bug else "soak")
        done = subprocess.run([program, *map(str, words)], capture_output=True, check=False,
                              encoding="utf-8", env={**os.environ, "TACTUS_BUG": bug or ""})
        if done.returncode == SKIPPED:
            self.skipTest(done.stdout)
        self.assertEqual(done.returncode != 0, bool(bug), f"{bug}: {done.stdout}{done.stderr}")
        return done

    def test_the_first_seeds_pass_and_meet_every_kind_of_fault(self):
        tallies = re.findall(r"^ +(\d+) (\w+)$", self.soak("--seeds", 50, "--jobs", 2).stdout,
                             re.MULTILINE)
        self.assertIn("server_crashes", [name for _, name in tallies])
        self.assertEqual([name for count, name in tallies if count == "0" and name not in RARE], [])

    def test_a_seed_repeats_exactly(self):
        alone = self.soak("--seed", 3, "--trace").stderr
        self.assertIn("the match has ended", alone)
        self.assertTrue(self.soak("--seed", 2, "--seeds", 2, "--trace").stderr.endswith(alone))

    def test_ten_minutes_with_a_lossy_link(self):
        rate = re.search(r"([\d.]+) kB/s", self.soak("--lossy", "--seeds", 1).stdout)
        self.assertGreaterEqual(float(rate[1]), 20)

    def test_prediction_meets_its_targets_from_the_whole_state_and_from_a_view(self):
        said = self.soak("--action", "--seeds", 2, "--jobs", 2).stdout
        print(*re.findall(r"^seed .*", said, re.MULTILINE), sep="\n")
        for kind in "whole state", "view":
            self.assertRegex(said, f"{kind}, 100 ms, 2%(?s:.*){kind}, 200 ms, 10%")

    def test_several_jobs_play_each_seed_once_and_name_every_one_that_fails(self):
        words = ("--seed", 11, "--seeds", 6, "--keep-going")
        alone = self.soak(*words, bug="records-a-wrong-hash").stdout
        shared = self.soak(*words, "--jobs", 3, bug="records-a-wrong-hash").stdout
        self.assertGreater(alone.count("FAILED"), 1)
        self.assertEqual(sorted(shared.splitlines()), sorted(alone.splitlines()))

    def test_a_seed_that_crashes_is_named_and_the_rest_are_played(self):
        said = self.soak("--seeds", 3, "--jobs", 2, "--keep-going", bug="crashes").stdout
        named = re.findall(r"seed (\d) FAILED with a crash", said)
        self.assertEqual(sorted(named), ["1", "2", "3"])

    def test_each_planted_bug_is_found_and_its_seed_printed(self):
        bugs = runpy.run_path(SOURCE / "tests" / "soak" / "plant.py")["BUGS"]
        for name, (*_, complaint) in bugs.items():
            kind = complaint.split(" match")[0]
            only = {"bulk": ["--bulk"], "waiting": ["--waits"]}.get(kind, [])
            self.assertRegex(self.soak("--seeds", 100, *only, bug=name).stdout,
                             rf"seed \d+ FAILED .*({complaint})", name)
