"""The recorded matches under replays/ still come out as they did."""
import configparser
import subprocess

from support import BUILD, SOURCE, ProgramTest

CORPUS = SOURCE / "replays"
REPLAYS = sorted(CORPUS.rglob("*.tacreplay"))


class Corpus(ProgramTest):
    def test_each_replay_verifies_with_its_own_content_and_either_vector_setting(self):
        for simd in ("on", "off"):
            lines = self.lines("replay", "verify", CORPUS, "--jobs", 2, "--simd", simd)
            self.assertEqual([line["ok"] and line["complete"] for line in lines],
                             [True] * len(REPLAYS))

    def test_the_start_of_each_replay_verifies_on_any_number_of_threads(self):
        self.program = BUILD / "tests" / "verify-threaded"
        for threads, simd in ((2, "on"), (3, "off"), (9, "on")):
            done = self.tactus(*REPLAYS, "--threads", threads, "--simd", simd, "--ticks", 40)
            self.assertIn(f"{len(REPLAYS)} replays verify", done.stdout)

    def test_each_replay_has_the_fields_that_this_build_gives_its_game(self):
        for line in self.lines("replay", "verify", CORPUS, "--ticks", 0):
            self.assertEqual(line["added_fields"] + line["removed_fields"], [],
                             f"scripts/record-corpus brings {line['file']} up to date")

    def test_each_replay_verifies_with_its_game_as_it_is_now(self):
        for folder in {replay.parent for replay in REPLAYS}:
            game = folder if (folder / "game.xml").exists() else folder.name
            self.tactus("replay", "verify", folder, "--game", game, "--jobs", 2)

    def test_the_start_of_each_replay_passes_the_paranoid_twin(self):
        self.tactus("replay", "verify", CORPUS, "--paranoid", "--ticks", 60, "--jobs", 2)

    def test_it_is_small_and_each_file_has_a_recipe(self):
        self.assertLess(sum(replay.stat().st_size for replay in REPLAYS), 5_000_000)
        recipes = configparser.ConfigParser()
        recipes.read(CORPUS / "recipes.ini")
        self.assertEqual(sorted(CORPUS / f"{name}.tacreplay" for name in recipes.sections()),
                         REPLAYS)

    def test_the_script_follows_a_recipe(self):
        names = ["workshop/rota", "zombies/field-sparse-excerpt", "zombies/field-crowded"]
        subprocess.run([
            SOURCE / "scripts" / "record-corpus", *names, "--build", BUILD, "--into", self.folder
        ], check=True, capture_output=True)
        for name in names:
            self.tactus("replay", "diff", f"{name}.tacreplay", CORPUS / f"{name}.tacreplay")
        self.assertLess((self.folder / "zombies/field-crowded.tacreplay").stat().st_size, 20_000,
                        "it must not hold the game's pictures and sounds")
