"""What the tests of the Python package share."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import tactus

SOURCE = Path(os.environ.get("TACTUS_SOURCE", Path(__file__).resolve().parents[2]))
BUILD = Path(os.environ.get("TACTUS_BUILD", SOURCE / "build"))
POND = Path(__file__).with_name("pond.xml")
PATIENCE_SECONDS = 120


def listed(table, *names):
    """Some columns of a table, as a list of rows."""
    return list(zip(*(table[name].tolist() for name in names)))


class PackageTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    pond = tactus.Game(POND)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def manuals_game(self, page):
        """The first game on a page of the manual."""
        text = (SOURCE / "docs" / page).read_text(encoding="utf-8")
        Path("manual.xml").write_text(re.search(r"```xml\n(.*?)```", text, re.S)[1])
        return tactus.Game("manual.xml")

    def run_tactus(self, *words):
        """The last line of JSON that the program prints."""
        done = subprocess.run([BUILD / "client/tactus", *map(str, words), "--json"], check=False,
                              capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return json.loads(done.stdout.splitlines()[-1])

    def serve(self, *words):
        """Starts a server on loopback, and returns its address."""
        server = subprocess.Popen([BUILD / "server/tactus-server", *map(str, words), "--bind",
                                   "127.0.0.1", "--port", "0", "--json"],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(server.__exit__, None, None, None)
        self.addCleanup(server.kill)
        self.server = server
        return f"127.0.0.1:{self.server_says('listening')['port']}"

    def server_says(self, name):
        for line in self.server.stdout:
            if (event := json.loads(line)).get("event") == name:
                return event
        return self.fail(f"the server ended with no {name} event")
