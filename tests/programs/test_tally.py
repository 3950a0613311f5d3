"""scripts/tally.py, which gives the last line of a test run."""
import json
import subprocess
import sys

from support import BUILD, SOURCE, ProgramTest


class Tally(ProgramTest):
    program = sys.executable

    def tally(self, command, output, result="OK", status=0):
        log = self.write("log", json.dumps({"command": command, "stdout": output,
                                            "result": result}))
        return self.tactus(SOURCE / "scripts" / "tally.py", log, status=status).stdout.strip()

    def test_criterion_tests_that_are_skipped_are_counted(self):
        suite = str(BUILD / "tests" / "test-world")
        listed = subprocess.run([suite, "--list"], capture_output=True, check=True).stdout
        total = sum(not line.endswith((b" test", b" tests")) for line in listed.splitlines())
        command = [suite, "--filter=delta/new_rows*"]
        output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
        self.assertEqual(self.tally(command, output), f"1 passed, 0 failed, {total - 1} skipped")

    def test_unittest_failures_and_skips_are_counted(self):
        self.assertEqual(
            self.tally([], "Ran 9 tests in 1s\n\nFAILED (failures=1, errors=2, skipped=4)", "FAIL",
                       status=1), "2 passed, 3 failed, 4 skipped")

    def test_a_suite_that_runs_nothing_fails(self):
        summary = "Synthesis: Tested: 0 | Passing: 0 | Failing: 0"
        self.assertRegex(self.tally([str(BUILD / "tests" / "test-world")], summary, status=1),
                         "^0 passed, 1 failed")
