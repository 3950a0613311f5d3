"""Each mistake in a map gets its place and its cause. In these texts, '^' marks the place."""
import base64
import json
import zlib

from map_support import (BLOCKED, GAME, TILESET, MapTest, encode, layer, objects, properties, tmx)

GRASS = layer([1] * 8)


def data(attributes, text):
    return tmx(f"<layer><^data {attributes}>{text}</data></layer>".replace(
        "<^", "<" if "^" in attributes + text else "<^"))


def packed(compression, raw):
    return data(f'encoding="base64" compression="{compression}"', base64.b64encode(raw).decode())


def orc(inside):
    return tmx(objects(f'<object id="1" type="orc">{inside}</object>'))


class Mistakes(MapTest):
    def expect(self, text, cause, name="a.tmx", kind="errors"):
        """`tactus check` finds this and nothing else."""
        with self.subTest(cause):
            before = text[:text.index("^")]
            self.write(name, text.replace("^", ""))
            result = self.result("check", "game.xml", status=int(kind == "errors"))
            found = result["errors"] + result["warnings"]
            self.assertEqual([(f["file"], f["line"], f["column"]) for f in found],
                             [(name, before.count("\n") + 1, len(before) - before.rfind("\n"))],
                             found)
            self.assertIn(cause, result[kind][0]["message"])

    def setUp(self):
        super().setUp()
        self.game()

    def test_other_orientations_are_refused_by_name(self):
        for name in ("hexagonal", "isometric", "staggered"):
            self.expect(tmx(GRASS, extra=f'orientation="^{name}"'), name)
            refusal = self.tactus("map", "info", "a.tmx", status=2).stderr
            self.assertEqual(refusal.count("maps are not supported"), 1)
            self.assertIn("a.tmx:1:", self.result("map", "info", "a.tmx", status=2)["error"])

    def test_files_that_are_missing_or_something_else(self):
        self.write("t.tsj", '{"type": "template"}')
        for source, cause in (("gone.tsx", "the tileset cannot be read: cannot open gone.tsx"),
                              ("t.tsj", "its type is 'template'"), ("a.tmx", "is not a tileset"),
                              ("game.xml", "part of the game's XML"), ("C:/t.tsx", "by its path")):
            self.expect(tmx(GRASS, tileset=f'<tileset firstgid="1" source="^{source}"/>'), cause)
        self.expect(tmx(GRASS.replace("<data", "<^data"), tileset=""), "has no tileset for it")
        self.expect(tmx(objects('<object template="^gone.tx"/>')), "the template cannot be read")
        self.expect("^<tileset/>", "is not a map")
        self.write("a.tmx", tmx(GRASS, tileset='<tileset firstgid="1" source="t.tsx"/>'))
        self.expect(f'<tileset>\n<tile id="0">{properties(blocked="^maybe")}</tile></tileset>',
                    "must be true or false", "t.tsx")

    def test_a_wrong_cell_count_in_every_encoding(self):
        for how in ("xml", "csv", "base64", "gzip", "zlib", "zstd"):
            self.expect(data(*encode([1] * 7, how)), "has 7 cells, but 4 by 2 needs 8")
            self.expect(data(*encode([1] * 9, how)),
                        "has 9 cells" if how in ("xml", "csv", "base64") else "expands past")

    def test_bad_data(self):
        self.expect(data('encoding="base64"', "\n AQAA\n AQ^!A"), "not base64: '!'")
        self.expect(data('encoding="base64"', "AQ==^AQ=="), "follows the closing '='")
        self.expect(data('encoding="base64"', "AQAA^A"), "middle of a byte")
        self.expect(data('encoding="base64"', "AQAA"), "has 3 bytes")
        self.expect(data('encoding="csv"', "1,1,1,1,\n1,^x,1,1"), "'x' is not a tile's number")
        self.expect(data('encoding="csv"', "1,^4294967296"), "is not a tile's number")
        self.expect(data('encoding="^hex"', ""), "the encoding 'hex'")
        self.expect(data('encoding="base64" compression="^lzma"', ""), "the compression 'lzma'")
        self.expect(data("", "1,1"), "needs an encoding")
        whole = zlib.compress(bytes(32))
        for raw in (whole[:-1], whole[:-1] + b"?", whole + b"?", b""):
            self.expect(packed("zlib", raw), "the zlib data is damaged")
        self.expect(packed("zstd", whole), "the zstd data is damaged")

    def test_compressed_data_cannot_expand_past_the_declared_size(self):
        self.expect(packed("zlib", zlib.compress(bytes(50 << 20))), "expands past the declared")
        run_of_zeros = (1 << 17 << 3 | 2).to_bytes(3, "little") + b"\0"
        terabyte = b"\x28\xb5\x2f\xfd\xc0\x38" + (1 << 40).to_bytes(8, "little")
        self.expect(packed("zstd", terabyte + run_of_zeros * 1000 + b"\1\0\0"), "the zstd data")

    def test_maps_past_the_limits(self):
        self.expect(tmx(GRASS, "^4097"), "4097 by 2 cells, over the limit of 4096 by 4096")
        self.expect(tmx(GRASS, 2, "^2000000000"), "over the limit")
        self.expect(tmx(GRASS, "^0"), "must be a whole number from 1")
        chunks = "".join(f'<chunk x="{x}" y="0" width="1" height="1">1</chunk>' for x in (-9, 5000))
        self.expect(tmx(f'<layer><data encoding="csv">{chunks}</data></layer>',
                        extra='infinite="^1"'), "5010 by 1 cells, over the limit")
        wide = '<layer><data><chunk x="0" y="0" width="^99999" height="1"/></data></layer>'
        self.expect(tmx(wide, extra='infinite="1"'), "from 1 to 4096")

    def test_a_small_file_cannot_make_much_of_a_large_template(self):
        self.write("t.tx", f'<template><object>{properties(a="x" * (1 << 20))}</object></template>')
        items = ['<object template="t.tx"/>'] * 100
        items[63] = items[63].replace("<", "<^")
        self.expect(tmx(objects(*items)), "more than the limit of 64 MiB")

    def test_objects(self):
        self.expect(tmx(objects('<object class="^ork"/>')), "no type 'ork' for this object to "
                    "spawn; did you mean 'orc'?")
        self.expect(tmx(objects('<^object type="orc" x="65"/>')), "outside the map")
        self.expect(tmx(objects('<object type="orc" x="^1,5"/>')), "must be a number")
        self.expect(tmx(objects('<object><polygon points="^0,0 1"/></object>')), "needs points")
        for name, value, cause in (("^size", 1, "both Health.size and Guard.size"),
                                   ("^kind", 1, "shared by its whole type"),
                                   ("hp", "^1.5", "int"), ("mood", "^angyr", "angry"),
                                   ("owner", "^65", "a seat from 1 to 64"),
                                   ("name", "^a b", "cannot name")):
            self.expect(orc(properties(**{name: value})), cause)
        link = '<property name="ward" type="object" value="^7"/>'
        self.expect(orc(f"<properties>{link}</properties>"), "no object with the id 7")

    def test_lists_and_terrain(self):
        def listed(name, items):
            return orc(f'<properties><property name="{name}" type="list">{items}</property>'
                       "</properties>")
        self.expect(listed("^hp", '<item value="1"/>'), "hp holds one value")
        self.expect(listed("route", '<^item type="list"/>'), "cannot be a list or a class")
        self.expect(listed("^route", '<item value="1"/>' * 5), "at most 4 items")
        for wang_id in "0,1,0,2,0,1,0,1", "0,1", "0xg":
            self.expect(tmx(GRASS, tileset=(
                f'<tileset firstgid="1"><wangsets><wangset><wangcolor>{BLOCKED}</wangcolor>'
                f'<wangtile tileid="0" wangid="^{wang_id}"/></wangset></wangsets></tileset>')),
                "wangid must be eight numbers")

    def test_json(self):
        head = '{"name": "é \\" ]", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,\n'
        cells = (head + '"tilesets": [{"firstgid": 1}], '
                 '"layers": [{"type": "tilelayer", %s}]}')
        shape = head + '"layers": [{"type": "objectgroup", "objects": [{"a": [[], {}, [1]], %s}]}]}'
        for text, cause in (
            (head + '"layers": [] ^{', "not well-formed JSON"),
            (head + '^“layers”: []}', "curly quote"),
            (head + '"width^": 3}', "duplicate object key"),
            ('^{"width": 2, "height": 1, "tilewidth": 8}', "needs the key 'tileheight'"),
            ("^[]", "is a JSON object"),
            (head + '"orientation": "^isometric"}', "isometric maps are not supported"),
            (head + '"layers": ^{}}', "must be an array of objects"),
            (head + '"layers": [{"type": "^tiles"}]}', "must be tilelayer"),
            (head + '"tilesets": [{"^tileproperties": {}}]}', "before 1.2"),
            (cells % '"^data": [1]', "has 1 cells, but 2 by 1 needs 2"),
            (cells % '"data": [1,\n ^-1]', "'-1' is not a tile's number"),
            (cells % '"data": [1, 1, ^]', "not well-formed JSON"),
            (cells % '"data": [1, ^, 1]', "not well-formed JSON"),
            (cells % '"data": [1 ^1, 1]', "not well-formed JSON"),
            (cells % '"data": [1, ^null]', "'null' is not a tile's number"),
            (cells % '"encoding": "base64", "data": "AQ^!A"', "not base64"),
            (shape % '"x": ^{}', "must be a number"),
            (shape % '"polygon": ^[{"x": 1}]', "needs points"),
            (shape % '"type": "^ork"', "did you mean 'orc'"),
            (shape % '"type": "orc", "properties": [{"name": "hp", "value": ^1.5}]', "int"),
            ('{"a":' + "[" * 127 + "^[", "deeper than the limit of 128"),
        ):
            self.expect(text, cause)
        self.write("a.tmx", "[" + "[]," * (1 << 22))
        self.assertIn("limit of 4194304 JSON values",
                      self.result("map", "info", "a.tmx", status=2)["error"])

    def test_projects(self):
        def holding(name, *others):
            return {"type": "class", "name": name, "members": [
                {"name": f"m{i}", "type": "class", "propertyType": other, "value": {}}
                for i, other in enumerate(others)]}

        self.write("a.tmx", orc(""))
        self.expect('{"propertyTypes":\n^3}', "must be an array", "p.tiled-project")
        doubling = [holding(f"c{i}", f"c{i + 1}", f"c{i + 1}") for i in range(60)]
        doubling += [holding("orc", "c0"), holding("c60")]
        for types, cause in (([holding("orc", "orc", "orc")], "does one hold itself?"),
                             (doubling, "limit of 64 MiB")):
            self.write("p.tiled-project", json.dumps({"propertyTypes": types}))
            error, = self.result("check", "game.xml", status=1)["errors"]
            self.assertIn(cause, error["message"])
        self.write("q.tiled-project", "{}")
        self.expect(orc("").replace('"orc', '"^orc'), "both p.tiled-project and q.tiled-project")

    def test_the_names_in_a_map_that_cannot_be_read_are_not_missed(self):
        self.game('<map file="a.tmx"/><remove entity="@chief"/>')
        self.expect(tmx(GRASS, "^0"), "must be a whole number")

    def test_starts(self):
        def start(seat, mark=""):
            return f'<{mark}object type="start">{properties(seat=seat)}</object>'
        self.expect(tmx(objects(start(1), start(1, "^"))), "seat 1 has a start already, on line 3")
        self.expect(tmx(objects(start(1), start(3, "^"))), "for seat 3, but 2 has none")
        self.expect(tmx(objects(start("^0"))), "from 1 to 64")
        self.expect(tmx(objects(start(1, "^")) + layer([2] * 8)), "on blocked ground")

    def test_warnings(self):
        for text, cause in (
            (tmx(GRASS, tileset=TILESET.replace("blocked", "^collides")), "one named 'blocked'"),
            (data('encoding="csv"', "9,1,1,1,1,1,1,8"), "past the end of its tileset"),
            (tmx(objects(f"<^object>{BLOCKED}<point/></object>")), "covers no ground"),
            (tmx(objects('<^object type="trap" width="4" height="4"><ellipse/></object>')),
             "upright rectangle"),
            (tmx(objects('<object type="orc" name="a"/>', '<object type="orc" name="^a"/>')),
             "@a names neither"),
            (orc(properties(**{"^hpp": 1})), "did you mean 'hp'"),
            (orc(properties(**{"^Health.hpp": 1})), "did you mean 'hp'"),
            (orc(properties(**{"^Area.width": 1})), "'orc' has no Area"),
            (tmx(objects(f'<object type="start">{properties(**{"^team": 1})}</object>')),
             "a start has no property 'team'"),
            (tmx(objects(f"<^object>{BLOCKED}<text>a</text></object>")), "text covers no ground"),
            (tmx(f"<^imagelayer>{BLOCKED}</imagelayer>"), "image layer covers no ground"),
            (orc('<properties><property name="Health" type="class" propertytype="^Health"/>'
                 "</properties>"), "no .tiled-project file was found"),
        ):
            self.expect(text, cause, kind="warnings")

    def test_moving_ai_maps(self):
        head = "type octile\nheight 2\nwidth 3\nmap\n"
        for text, cause in ((head + "...\n..^\n", "has 2 cells, but the map's width is 3"),
                            (head + "...\n.^é.\n", "'é' is not a kind of ground"),
                            (head + "^...\n", "ends after 1 rows"),
                            (head + "...\n...\n^...\n", "more rows"),
                            ("type ^hex\n", "'hex' is not supported"),
                            ("type octile\nheight ^5000\nwidth 3\nmap\n", "over the limit"),
                            ("type octile\nheight 2\n^map\n", "width must come before"),
                            ("^version 1\n", "a .scen file"), ("^", "the file is empty")):
            self.expect(text, cause)

    def test_the_map_element(self):
        self.write("a.tmx", tmx(GRASS))
        for text, cause in (
            ("<^map/>", "needs file="), ('<map file="^gone.tmx"/>', "cannot open gone.tmx"),
            ('<map file="a.tmx"/><^map file="a.tmx"/>', "has one map"),
            ('<map file="a.tmx" cell-size="^9000"/>', "past the limit of positions"),
            ('<map file="a.tmx" cell-size="^0"/>', "at least"),
            ('<map file="a.tmx" size="^64"/>', "for a generated map"),
            ('<map generate="^caves"/>', "ridges"),
            ('<map generate="ridges" size="^5000"/>', "from 48 to 4096"),
            ('<map generate="ridges"><scatter type="^rule"/></map>', "has no Position"),
        ):
            scenarios = f'<scenario name="s"/><scenario name="unchosen">{text}</scenario>'
            self.expect(GAME % scenarios, cause, "game.xml")

    def test_a_scatter_with_no_room_stops_the_match_from_starting(self):
        self.game('<map generate="ridges"><scatter type="orc" count="99" near="2" far="4"/></map>')
        self.assertRegex(self.tactus("run", "game.xml", "--ai", 2, status=2).stderr,
                         r"game.xml:15:44: with 2 seats, the map has no room")
