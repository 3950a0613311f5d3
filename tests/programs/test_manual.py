"""The manual's examples load and do what it says, and its links lead somewhere."""
import re
import shutil

from support import SOURCE, ProgramTest

PAGES = sorted(SOURCE.glob("docs/*.md")) + [SOURCE / "README.md"]
# A whole game, and the command script that follows it, if one does.
EXAMPLE = re.compile(r"```xml\n(<game (?:(?!```).)*</game>)\n```\s*(?:```script\n(.*?)```)?", re.S)


class Manual(ProgramTest):
    def test_every_whole_game_runs_and_meets_its_expectations(self):
        examples = [(page.name, game, script) for page in PAGES
                    for game, script in EXAMPLE.findall(page.read_text(encoding="utf-8"))
                    if "<map " not in game and "<include " not in game]
        self.assertGreaterEqual(len(examples), 2)
        shutil.copytree(SOURCE / "docs/examples/media", self.folder, dirs_exist_ok=True)
        for page, game, script in examples:
            with self.subTest(page=page, game=game.splitlines()[0]):
                self.write("game.xml", game)
                self.write("script", script or "# nothing\n")
                self.assertEqual(self.result("check", "game.xml")["warnings"], [])
                options = "".join(re.findall(r"^# tactus run (.*)", script)).split()
                result = self.result("run", "game.xml", "--commands", "script", "--paranoid",
                                     "--ticks", 200, *options)
                self.assertEqual(result["expectations"], script.count(" expect "))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8")):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
