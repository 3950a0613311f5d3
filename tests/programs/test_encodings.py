"""Files are UTF-8 or in the encoding that they state, and nothing is guessed."""
import shutil

from map_support import objects, tmx
from support import SOURCE, ProgramTest

GAME = '<game><types><type name="t"/></types>\n<scenario name="s">%s</scenario></game>'
FAULTS = SOURCE / "tests" / "compat" / "1.0" / "faults"


def declaring(encoding, text):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{text}'


def spawning(name):
    return GAME % f'<spawn type="t" name="{name}"/>'


class Encodings(ProgramTest):
    def names_in(self, replay):
        self.assertTrue(self.result("replay", "verify", replay)["ok"])
        return [entity["name"] for entity in self.result("replay", "dump", replay)["entities"]]

    def names(self, *words):
        self.tactus("run", "game.xml", "--ticks", 1, "--record", "m.tacreplay", "--overwrite",
                    *words)
        return self.names_in("m.tacreplay")

    def test_a_declared_encoding_is_read(self):
        for encoding, name in (("windows-1251", "Олег"), ("KOI8-R", "Олег"), ("ISO-8859-2", "Łódź"),
                               ("windows-1252", "Œuvre"), ("Shift_JIS", "表示"), ("GBK", "城堡"),
                               ("utf8", "Олег"), ("UTF-16LE", "Олег"), ("UTF-16BE", "Олег")):
            with self.subTest(encoding):
                self.write("game.xml", declaring(encoding, spawning(name)).encode(encoding))
                self.assertEqual(self.names(), [name])

    def test_a_byte_order_mark_overrules_a_declaration(self):
        for encoding in "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be":
            with self.subTest(encoding):
                text = "\ufeff" + declaring("windows-1251", spawning("Олег"))
                self.write("game.xml", text.encode(encoding))
                self.assertEqual(self.names(), ["Олег"])

    def test_each_file_of_a_game_has_its_own_encoding(self):
        self.write("game.xml", (GAME % '<map file="a.tmx"/>').encode("utf-16"))
        self.write("a.tmx", declaring("cp1251", tmx(objects(
            '<object type="t" name="Олег"/><object template="b.tx"/>'))).encode("cp1251"))
        self.write("b.tx", '{"object": {"type": "t", "name": "Łódź"}}'.encode("utf-16"))
        self.write("mod.xml", declaring("iso-8859-7", (
            '<game><scenario name="λ"><map file="../a.tmx"/><spawn type="t" name="Ζευς"/>'
            "</scenario></game>")).encode("iso-8859-7"))
        self.assertEqual(self.names("--mod", "mod.xml", "--scenario", "λ"),
                         ["Олег", "Łódź", "Ζευς"])

    def refused(self, place, cause, *words):
        first = self.tactus(*words, status=2).stderr.splitlines()[0]
        self.assertRegex(first, f"{place}: .*{cause}.*save it as UTF-8")

    def test_a_file_that_is_not_what_it_states_is_refused_at_its_line(self):
        text = spawning("Олег")
        for contents, place, cause in (
            (text.encode("cp1251"), "2:42", "0xCE is not UTF-8"),
            (text.replace("\n", "\r\n").encode("cp1251"), "2:42", "0xCE is not UTF-8"),
            (declaring("UTF-8", text).encode("cp1251"), "3:42", "not UTF-8"),
            (declaring("US-ASCII", text).encode(), "3:42", "this is not US-ASCII"),
            (declaring("UTF-16", text).encode(), "1:1", "not in the encoding that it declares"),
            (declaring("UTF-8", text).encode("utf-16-be"), "1:1", "not in the encoding that it"),
            (declaring("klingon", text).encode(), "1:1", "klingon cannot be read"),
            (spawning("a").encode("utf-16-le"), "1:2", "zero byte"),
            (text.encode("utf-16")[:-1], "2:66", "this is not UTF-16LE"),
            (spawning("\ud800").encode("utf-16", "surrogatepass"), "2:42", "not UTF-16LE"),
        ):
            with self.subTest(cause):
                self.write("game.xml", contents)
                self.refused(f"game.xml:{place}", cause, "run", "game.xml")

    def test_every_kind_of_file_is_refused_alike(self):
        self.write("game.xml", GAME % "")
        self.write("including.xml", '<game><include file="bad"/></game>')
        self.write("a.tmx", tmx("", tileset='<tileset firstgid="1" source="bad"/>'))
        self.write("a.map", "type octile\nheight 1\nwidth 1\nmap\n.\n")
        for start in b"<a>", b'{"a":', b"# a":
            self.write("bad", start + b"\n \xe9")
            for words in (["run", "including.xml"], ["run", "game.xml", "--mod", "bad"],
                          ["run", "game.xml", "--commands", "bad"], ["map", "info", "bad"],
                          ["map", "info", "a.tmx"], ["map", "path", "a.map", "--scen", "bad"]):
                with self.subTest(words):
                    self.refused("bad:2:2", "0xE9 is not UTF-8", *words)

    def test_a_replay_from_1_0_keeps_the_text_that_was_guessed_then(self):
        garbled = "Олег".encode("cp1251").decode("cp1252")
        for fault, name in (("windows-1252", "Zoë_œ"), ("windows-1251", garbled), ("map", "Zoë"),
                            ("utf-16", "Zoë"), ("utf-16-unmarked", "Zoë"), ("zero-byte", "Zoë"),
                            ("misdeclared", "Олег")):
            with self.subTest(fault):
                shutil.copy(FAULTS / f"text-{fault}.tacreplay", self.folder / "old.tacreplay")
                self.assertEqual(self.names_in("old.tacreplay"), [name])
                self.tactus("run", "--resume", "old.tacreplay", "--ticks", 8, "--record",
                            "new.tacreplay", "--overwrite")
                self.assertEqual(self.names_in("new.tacreplay"), [name])
                self.tactus("replay", "rerecord", "old.tacreplay")
                self.assertEqual(self.names_in("old.tacreplay"), [name])
