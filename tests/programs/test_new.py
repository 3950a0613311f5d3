"""tactus new, the XML Schema, man pages and shell completion."""
import os
import shutil
import subprocess
import unittest

from support import BUILD, SOURCE, TACTUS, ProgramTest


class New(ProgramTest):
    def ci(self, folder):
        return subprocess.run([self.folder / folder / "ci.sh"],
                              env={**os.environ, "TACTUS": TACTUS},
                              capture_output=True, encoding="utf-8", check=False)

    def test_its_ci_passes_until_the_game_changes(self):
        for name, options in (("plain", []), ("some where/<é & \"$x\">", ["--native"])):
            with self.subTest(name):
                self.assertTrue(self.result("new", name, *options)["recorded"])
                passed = self.ci(name)
                self.assertEqual((passed.returncode, passed.stderr), (0, ""))
                info = self.result("replay", "info", f"{name}/replays/first.tacreplay")
                self.assertEqual(info["game"], name.split("/")[-1])
                game = self.folder / name / "game.xml"
                game.write_text(game.read_text().replace('speed value="4"', 'speed value="5"'))
                self.assertIn("FAILED replays/first.tacreplay", self.ci(name).stdout)

    def test_a_copy_of_arena_has_its_own_name_and_passes_its_ci(self):
        self.assertTrue(self.result("new", "a & b", "--template", "arena")["recorded"])
        passed = self.ci("a & b")
        self.assertEqual((passed.returncode, passed.stderr), (0, ""))
        info = self.result("replay", "info", "a & b/replays/first.tacreplay")
        self.assertEqual(info["game"], "a & b")
        self.assertIn('<look title="a &#38; b"', (self.folder / "a & b/look.xml").read_text())
        shots = self.folder / "a & b/shots.xml"
        shots.write_text(shots.read_text().replace('speed value="0.5"', 'speed value="0.51"'))
        self.assertIn("FAILED replays/first.tacreplay", self.ci("a & b").stdout)

    def test_a_copy_of_cards_passes_its_ci(self):
        self.assertTrue(self.result("new", "eights", "--template", "cards")["recorded"])
        passed = self.ci("eights")
        self.assertEqual((passed.returncode, passed.stderr), (0, ""))

    def test_a_wrong_template_makes_nothing(self):
        for options, why in ((["nothing"], "no template"), (["common"], "no template"),
                             (["zombies"], "no template"), (["arena", "--native"], "only with")):
            self.assertIn(why, self.tactus("new", "x", "--template", *options, status=2).stderr)
        self.assertEqual(os.listdir(self.folder), [])

    def test_it_overwrites_nothing(self):
        self.write("mine/notes", "precious")
        self.assertIn("exists already", self.tactus("new", "mine", status=2).stderr)
        self.assertEqual(os.listdir(self.folder / "mine"), ["notes"])
        for name in ("", "x" * 64, "a\tb"):
            self.assertIn("a game's name", self.tactus("new", name, status=2).stderr)
        self.assertEqual(os.listdir(self.folder), ["mine"])


@unittest.skipUnless(shutil.which("xmllint"), "xmllint is not installed")
class Schema(ProgramTest):
    def validate(self, *files):
        self.write("tactus.xsd", self.tactus("schema").stdout)
        return subprocess.run(["xmllint", "--noout", "--schema", "tactus.xsd", *files], check=False,
                              cwd=self.folder, capture_output=True, encoding="utf-8")

    def test_every_shipped_file_is_valid(self):
        self.tactus("new", "fresh")
        files = [*SOURCE.glob("shared/games/**/*.xml"), *SOURCE.glob("docs/examples/**/*.xml"),
                 *self.folder.glob("fresh/*.xml")]
        self.assertGreater(len(files), 25)
        done = self.validate(*files)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_it_finds_what_does_not_belong(self):
        for wrong, named in (("<game><typs/></game>", "typs"), ("<game speed='1'/>", "speed"),
                             ("<types><type/></types>", "'name' is required"),
                             ("<game><field name='a' type='int'/></game>", "field")):
            done = self.validate(self.write("game.xml", wrong))
            self.assertEqual(done.returncode, 3)
            self.assertIn(named, done.stderr)


class Manuals(ProgramTest):
    def complete(self, *words):
        script = ('. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); "_${1/-/_}"; '
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        return subprocess.run(["bash", "-c", script, BUILD / "docs" / f"{words[0]}.bash", *words],
                              cwd=self.folder, capture_output=True, encoding="utf-8",
                              check=True).stdout.split()

    def test_completion(self):
        self.write("zebra.tacreplay", "")
        self.assertEqual(self.complete("tactus", "rep"), ["replay"])
        self.assertEqual(self.complete("tactus", "replay", "ve"), ["verify"])
        self.assertEqual(self.complete("tactus", "replay", "verify", "x", "--par"), ["--paranoid"])
        self.assertEqual(self.complete("tactus", "replay", "info", "z"), ["zebra.tacreplay"])
        self.assertEqual(self.complete("tactus", "run", "z"), ["zombies", "zebra.tacreplay"])
        self.assertEqual(self.complete("tactus-server", "--pace", ""), ["deadline", "strict"])

    def test_man_pages_hold_every_command(self):
        page = (BUILD / "docs" / "tactus.1").read_text()
        for command in self.result("replay", "--help")["commands"]:
            if command["name"] != "render":
                self.assertIn(f'.SS "\\&tactus replay {command["name"]} ', page)
        self.assertIn("\\-\\-players", (BUILD / "docs" / "tactus-server.1").read_text())
