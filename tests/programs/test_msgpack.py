"""Our MessagePack reader, against kawanet's suite of every valid encoding of some values."""
import ast
import json
import os
import subprocess
import unittest
from pathlib import Path

from support import BUILD

DATA = os.environ.get("TACTUS_TEST_DATA")
FLOATS = ("ca", "cb")


def readings(value):
    """What each reader that should accept it gives. We use no nil, float, map or extension."""
    if isinstance(value, bool):
        return {"bool": value}
    if isinstance(value, int):
        ranges = {"int": range(-2**31, 2**31), "uint64": range(2**64)}
        return {name: value for name, allowed in ranges.items() if value in allowed}
    if isinstance(value, bytes):
        return {"bin": value.hex()}
    if isinstance(value, str):
        return {"str": value.encode().hex()}
    return {"array": list(map(readings, value))} if isinstance(value, list) else {}


def value_of(case, encoding):
    if encoding.startswith(FLOATS):
        return None
    if "binary" in case:
        return bytes.fromhex(case["binary"].replace("-", ""))
    if "bignum" in case:
        return int(case["bignum"])
    return next((case[key] for key in ("bool", "number", "string", "array") if key in case), None)


@unittest.skipUnless(DATA, "TACTUS_TEST_DATA is not set")
class PublishedEncodings(unittest.TestCase):
    def test_those_of_our_types_are_read_and_the_rest_may_follow_them(self):
        groups = json.loads(Path(DATA, "msgpack", "msgpack-test-suite.json").read_bytes())
        cases = [(encoding, readings(value_of(case, encoding)))
                 for group in groups.values() for case in group for encoding in case["msgpack"]]
        self.assertGreater(sum(bool(expected) for _, expected in cases), 150)
        # Each stands between two sevens, in an array with each of the three kinds of head.
        for head in "93", "dc-00-03", "dd-00-00-00-03":
            lines = subprocess.run(
                [BUILD / "tests" / "base" / "unpack", *(f"{head}-07-{e}-07" for e, _ in cases)],
                check=True, capture_output=True, encoding="utf-8").stdout.splitlines()
            self.assertEqual(len(lines), len(cases))
            for (encoding, expected), line in zip(cases, lines):
                self.assertEqual(ast.literal_eval(line),
                                 [readings(7), expected] + [readings(7)] * bool(expected), encoding)
