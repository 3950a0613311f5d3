"""Running the built programs from tests."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ.get("TACTUS_SOURCE", Path(__file__).resolve().parents[2]))
BUILD = Path(os.environ.get("TACTUS_BUILD", SOURCE / "build"))
TACTUS = str(BUILD / "client" / "tactus")
SERVER = str(BUILD / "server" / "tactus-server")


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    program = TACTUS

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def tactus(self, *words, status=0):
        done = subprocess.run([self.program, *map(str, words)], cwd=self.folder, check=False,
                              capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr[-4000:])
        return done

    def lines(self, *words, status=0):
        """Every JSON line that the command prints."""
        done = self.tactus(*words, "--json", status=status)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def result(self, *words, status=0):
        return self.lines(*words, status=status)[-1]
