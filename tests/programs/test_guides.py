"""The commands in the guides print what those say they do."""
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
from pathlib import Path

from support import SERVER, SOURCE, TACTUS, ProgramTest

MARK = "\x1e"


class Guides(ProgramTest):
    def follow(self, name, change=lambda command: command):
        """Gives a page's commands to one shell. One may fail only where the page shows that."""
        page = (SOURCE / "docs" / name).read_text()
        session = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
        steps = [step.split("\n", 1) for step in re.split(r"^\$ ", session, flags=re.M)[1:]]
        self.assertGreater(len(steps), 10)
        script = "".join(f"(exit ${{s:-0}}); {change(command)}\ns=$?; printf '{MARK}%d{MARK}' $s\n"
                         for command, _ in steps)
        path = os.pathsep.join([str(Path(TACTUS).parent), str(Path(SERVER).parent),
                                os.environ["PATH"]])
        with subprocess.Popen(["sh", "-c", script], cwd=self.folder, encoding="utf-8",
                              env={**os.environ, "PATH": path}, start_new_session=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as shell:
            try:
                parts = shell.communicate(timeout=120)[0].split(MARK)
            except subprocess.TimeoutExpired:
                os.killpg(shell.pid, signal.SIGKILL)
                raise
        self.assertEqual(len(parts), 2 * len(steps) + 1)
        for n, (command, shown) in enumerate(steps):
            printed, status = parts[2 * n:2 * n + 2]
            pattern = ".*".join(map(re.escape, shown.split("...")))
            self.assertTrue(re.fullmatch(pattern, printed, re.S), f"{command}\n{printed}")
            shows_status = steps[n + 1:] and steps[n + 1][0] == "echo $?"
            self.assertTrue(status == "0" or shows_status, f"{command} failed:\n{printed}")

    def test_testing_for_desyncs(self):
        shutil.copytree(SOURCE / "docs" / "examples" / "orchard", self.folder / "orchard")
        self.follow("desync-testing.md")

    def test_clusters(self):
        self.follow("clusters.md")

    def test_the_tutorial(self):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        server = shlex.join(["tactus-server", "--bind", "127.0.0.1", "--port", str(port),
                             "--speed", "10"])
        self.follow("tutorial.md", lambda command: command.replace("tactus-server", server)
                    .replace("localhost", f"127.0.0.1:{port}"))
