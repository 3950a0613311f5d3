"""The examples in docs/python.md run, one after another, up to its section on learning."""
import contextlib
import io
import re

import tactus
from support import SOURCE, PackageTest


class Manual(PackageTest):
    def test_the_examples_run_and_print_what_they_say(self):
        page = (SOURCE / "docs/python.md").read_text(encoding="utf-8")
        page = re.split(r"(?m)^## .*[Ll]earn", page)[0]
        examples = re.findall(r"```python\n(.*?)```", page, re.S)
        self.assertGreaterEqual(len(examples), 7)
        server = self.serve("skirmish", "--ai", 1, "--ticks", 60, "--speed", "max", "--pace",
                            "strict", "--timeout", 3600, "--password", "sesame")
        names = {}
        for example in examples:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(example.replace("localhost", server), names)
            for line in re.findall(r"print\(.*\) +# (.*)", example):
                self.assertIn(line, printed.getvalue().splitlines())
        self.assertIn(1, tactus.Replay("live.tacreplay").commands("move")["seat"])
        names.clear()
