"""The commands in docs/desync-testing.md print what it says they do."""
import os
import re
import shutil
import subprocess
from pathlib import Path

from support import SOURCE, TACTUS, ProgramTest


class Guide(ProgramTest):
    def test_every_command(self):
        shutil.copytree(SOURCE / "docs" / "examples" / "orchard", self.folder / "orchard")
        page = (SOURCE / "docs" / "desync-testing.md").read_text()
        session = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
        steps = [step.split("\n", 1) for step in re.split(r"^\$ ", session, flags=re.M)[1:]]
        self.assertGreater(len(steps), 10)
        path = f"{Path(TACTUS).parent}{os.pathsep}{os.environ['PATH']}"
        status = 0
        for command, shown in steps:
            self.assertTrue(status == 0 or command == "echo $?", f"it failed before {command}")
            done = subprocess.run(["sh", "-c", f"(exit {status}); {command}"], cwd=self.folder,
                                  env={
                                      **os.environ, "PATH": path
                                  }, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  encoding="utf-8", check=False)
            status = done.returncode
            pattern = ".*".join(map(re.escape, shown.split("...")))
            self.assertTrue(re.fullmatch(pattern, done.stdout, re.S), f"{command}\n{done.stdout}")
        self.assertEqual(status, 0)
