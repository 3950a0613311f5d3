"""What each release promised still holds. The build itself checks types and layouts."""
import re
import subprocess
import sys

from support import BUILD, SERVER, SOURCE, TACTUS, ProgramTest

COMPAT = SOURCE / "tests/compat"
RELEASES = sorted(path.parent for path in COMPAT.glob("*/api.inc"))
WINDOW = re.compile(r"option tactus (play|watch|replay render) ")


def run(*words):
    return subprocess.run(words, capture_output=True, encoding="utf-8", check=False, timeout=120)


class Compatibility(ProgramTest):
    def setUp(self):
        super().setUp()
        self.assertTrue(RELEASES)

    def test_the_library_and_the_programs_export_just_what_the_headers_declare(self):
        headers = "".join(path.read_text() for path in SOURCE.glob("shared/include/tactus/*.h"))
        declared = set(re.findall(r"^TAC_API [^(]*?(\w+)\(", headers, re.M)) - {"tac_module"}
        for file in (BUILD / "shared/libtactus.so", TACTUS, SERVER):
            symbols = run("nm", "--dynamic", "--defined-only", file).stdout
            self.assertEqual(set(re.findall(r" (tac\w+)$", symbols, re.M)), declared, file)

    def test_options_xml_and_json_keys_are_all_still_there(self):
        for release in RELEASES:
            done = run(sys.executable, COMPAT / "surface.py", TACTUS, SERVER, release)
            self.assertEqual(done.returncode, 0, done.stderr)
            promised = (release / "surface.txt").read_text().splitlines()
            if not WINDOW.search(done.stdout):
                promised = [fact for fact in promised if not WINDOW.match(fact)]
            self.assertEqual(set(promised) - set(done.stdout.splitlines()), set())

    def test_old_replays_verify(self):
        for release in RELEASES:
            count = len(list(release.rglob("*.tacreplay")))
            self.assertGreaterEqual(count, 4)
            for simd in ("on", "off"):
                lines = self.lines("replay", "verify", release, "--jobs", 2, "--simd", simd)
                self.assertEqual([line["ok"] and line["complete"] for line in lines],
                                 [True] * count)

    def test_the_start_of_each_old_replay_passes_the_paranoid_twin(self):
        for release in RELEASES:
            self.tactus("replay", "verify", release, "--paranoid", "--ticks", 60, "--jobs", 2)

    def test_the_old_game_still_does_what_it_did(self):
        game = COMPAT / "game"
        done = self.tactus("run", game, "--mod", game / "add-on.xml", "--commands",
                           game / "match.txt")
        self.assertIn("1 of 1 expectation", done.stdout)

    def test_a_program_written_for_1_0_plays_a_match_between_a_room_and_a_seat(self):
        program = BUILD / "tests/compat/old-program"
        done = run(program, "record", self.folder / "packets.bin")
        self.assertEqual((done.returncode, done.stdout), (0, "room: right\nseat: right\n"))
        self.assertEqual(run(program, "play", self.folder / self.write("blank", "")).stdout,
                         "room: wrong\nseat: wrong\n")
