#!/usr/bin/env python3
"""Count the tests in Meson's logs, and print "N passed, N failed".

Meson counts a whole suite as one test, so the numbers come from each suite's own summary. A suite
that fails with no failed test (a leak, a timeout), or that runs no test at all, is one failure.

usage: tally.py [--failed N] TESTLOG.json...
"""
import argparse
import json
import re
import subprocess
import sys
from pathlib import Path


def number(pattern: str, text: str) -> int:
    return sum(int(found) for found in re.findall(pattern, text, re.MULTILINE))


def criterion_total(program: str) -> int:
    """Its summary leaves out the tests that were skipped, and asking it for a report leaks."""
    listed = subprocess.run([program, "--list"], capture_output=True, encoding="utf-8", check=False)
    return number(r": (\d+) tests?$", listed.stdout)


def count(command: list[str], output: str) -> tuple[int, int, int]:
    """Passed, failed and skipped, from Criterion's summary or unittest's."""
    if "Synthesis:" in output:
        passed, failed = number(r"Passing: (\d+)", output), number(r"Failing: (\d+)", output)
        return passed, failed, max(criterion_total(command[0]) - passed - failed, 0)
    verdict = "".join(re.findall(r"^(?:OK|FAILED) \(.*\)$", output, re.MULTILINE))
    failed = number(r"(?:failures|errors)=(\d+)", verdict)
    skipped = number(r"skipped=(\d+)", verdict)
    return max(number(r"^Ran (\d+) tests? in", output) - failed - skipped, 0), failed, skipped


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--failed", type=int, default=0, help="failures from outside the logs")
    parser.add_argument("logs", nargs="+", type=Path)
    arguments = parser.parse_args()

    passed, failed, skipped = 0, int(arguments.failed), 0
    for log in arguments.logs:
        lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
        failed += not lines
        for suite in map(json.loads, lines):
            output = f"{suite.get('stdout', '')}\n{suite.get('stderr', '')}"
            counts = count(suite["command"], output)
            passed += counts[0]
            ran_nothing = not any(counts) or "Tested: 0 " in output
            failed += max(counts[1], suite["result"] != "OK" or ran_nothing)
            skipped += counts[2]
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
