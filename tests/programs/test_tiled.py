"""Tiled's features, as its reference and its editor give them. Each is tried as XML and as JSON."""
import json
import os
import shutil
import unittest
from pathlib import Path

from map_support import BLOCKED, BRIDGE, GAME, MapTest, encode, layer, objects, properties, tmx
from support import SOURCE
from tiled_json import as_json

DATA = os.environ.get("TACTUS_TEST_DATA")
OPEN = BLOCKED.replace("true", "false")
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def tileset(inside, more='tilewidth="16" tileheight="16"'):
    return f'<tileset firstgid="1" {more}>{inside}</tileset>'


def typed(*items):
    """Each is a name, a type, a value or what the property holds, and perhaps a custom type."""
    def one(name, kind, value, custom=None):
        head = f'<property name="{name}" type="{kind}"' + f' propertytype="{custom}"' * bool(custom)
        return head + (f">{value}</property>" if kind in ("class", "list") else
                       f' value="{value}"/>')
    return "<properties>" + "".join(one(*item) for item in items) + "</properties>"


def items(kind, *values):
    return "".join(f'<item type="{kind}" value="{value}"/>' for value in values)


def box(x, y, width, height, inside=BLOCKED, more=""):
    return f'<object x="{x}" y="{y}" width="{width}" height="{height}" {more}>{inside}</object>'


def custom_class(name, uses, *members):
    return {"type": "class", "name": name, "useAs": uses.split(), "members": [
        dict(zip(("name", "type", "value", "propertyType"), member)) for member in members]}


class Xml(MapTest):
    def save(self, name, xml):
        return self.write(name, xml)

    def play(self, text, *words):
        self.save("a.tmx", text)
        self.game()
        return self.state(*words)

    def ground(self, body, tiles="", width=4, height=2):
        return self.rows(self.play(tmx(body, width, height, tiles)))

    def places(self, body, tiles):
        return self.values(self.play(tmx(objects(body), 16, 16, tiles)), "Position", "x", "y")

    def project(self, *types, name="p.tiled-project"):
        self.write(name, json.dumps({"folders": ["."], "propertyTypes": types}))

    def test_a_tile_offset_moves_objects_and_is_scaled_and_turned_with_them(self):
        body = ('<object type="orc" gid="1" x="64" y="64"/>'
                f'<object type="orc" gid="{FLIP_X + 1}" x="64" y="64"/>'
                '<object type="orc" gid="1" x="64" y="64" width="32" height="8"/>'
                '<object type="orc" gid="1" x="64" y="64" rotation="90"/>')
        self.assertEqual(self.places(body, tileset('<tileoffset x="4" y="-2"/>')),
                         [(76, 54), (76, 54), (88, 59), (74, 76)])
        fitted = 'tilewidth="16" tileheight="16" fillmode="preserve-aspect-fit"'
        self.assertEqual(self.places(body, tileset('<tileoffset x="4" y="-2"/>', fitted))[2],
                         (82, 59))

    def test_a_tile_offset_moves_the_ground_that_is_drawn_off_its_cell(self):
        body = layer([0, 1] + [0] * 6)
        for offset, size, rows in (('x="4" y="-7"', 16, [".#..", "...."]),
                                   ('x="32" y="16"', 16, ["....", "...#"]),
                                   ('x="-16"', 32, [".#..", "...."])):
            tiles = tileset(f"{BLOCKED}<tileoffset {offset}/>",
                            f'tilewidth="{size}" tileheight="{size}"')
            self.assertEqual(self.ground(body, tiles), rows)
        self.assertEqual(self.ground(objects('<object gid="1" x="0" y="16"/>'),
                                     tileset(f'{BLOCKED}<tileoffset x="16" y="16"/>')),
                         ["....", ".#.."])

    def test_an_object_with_no_size_has_that_of_its_tiles_own_image(self):
        image = '<image source="a.png" width="40" height="20"/>'
        tiles = tileset(f'<tile id="0">{image}</tile><tile id="1" width="8">{image}</tile>')
        self.assertEqual(self.places('<object type="orc" gid="1" y="64"/>'
                                     '<object type="orc" gid="2" y="64" width="0" height="0"/>',
                                     tiles), [(20, 54), (4, 54)])

    def test_an_instance_has_its_templates_name_unless_that_is_taken(self):
        def names(body, spawn=""):
            self.save("a.tmx", tmx(objects(body)))
            self.game('<map file="a.tmx"/>' + spawn)
            return [entity.get("name") for entity in self.state()["entities"]]

        self.save("o.tx", '<template><object name="chief" type="orc"/></template>')
        instance = '<object template="o.tx" name=""/>'
        self.assertEqual(names(instance + '<object template="o.tx" name="b"/>'), ["chief", "b"])
        self.assertEqual(names(instance * 2), [None, None])
        self.assertEqual(names(instance + '<object type="orc" name="chief"/>'), [None, "chief"])
        self.assertEqual(names(instance, '<spawn type="orc" name="chief"/>'), [None, "chief"])

    def test_an_instances_property_overrules_its_templates_however_it_is_spelled(self):
        self.project(custom_class("orc", "object", ("hp", "int", 1)))
        inherited = typed(("Health.hp", "int", 2),
                          ("Guard", "class", typed(("awake", "bool", "true"))))
        self.save("o.tx", f'<template><object type="orc">{inherited}</object></template>')
        own = typed(("hp", "int", 3), ("Guard", "class", properties(mood="angry")))
        state = self.play(tmx(objects(f'<object template="o.tx">{own}</object>',
                                      '<object template="o.tx"/>')))
        self.assertEqual(self.values(state, "Health", "hp"), [(3,), (2,)])
        self.assertEqual(self.values(state, "Guard", "awake", "mood"),
                         [(False, "angry"), (True, "calm")])

    def test_lists_set_list_fields(self):
        self.write("game.xml", GAME.replace(
            '<field name="route" type="int" max="4"/>',
            '<field name="route" type="int" max="4" default="9"/>'
            '<field name="band" type="entity" max="4"/><field name="pace" type="fixed" max="4"/>')
            % '<scenario name="s"><map file="a.tmx"/></scenario>')
        first = typed(("route", "list", items("int", 3, -4)),
                      ("band", "list", items("object", 7, 0)),
                      ("Guard", "class", typed(("pace", "list", items("float", "2.5e-1", 2)))))
        self.save("a.tmx", tmx(objects(
            f'<object id="5" type="orc">{first}</object>',
            f'<object id="7" type="orc">{typed(("route", "list", ""))}</object>')))
        state = self.state()
        self.assertEqual(self.values(state, "Guard", "route", "pace"),
                         [([3, -4], [0.25, 2]), ([], [])])
        band = self.values(state, "Guard", "band")[0][0]
        self.assertEqual((band[0], bool(band[1])), (2, False))

    def test_numbers_may_have_exponents(self):
        cases = [("1e-05", 1 / 65536), ("-2.5E+2", -250), ("1e-300", 0), ("125e-3", 0.125)]
        state = self.play(tmx(objects(*(
            f'<object type="orc">{typed(("g.size", "float", text), ("hp", "float", "1.5e+06"))}'
            "</object>" for text, _ in cases))))
        self.assertEqual(self.values(state, "Guard", "size"), [(value,) for _, value in cases])
        self.assertEqual(self.values(state, "Health", "hp")[0], (1500000,))

    def test_a_capsule_has_round_ends(self):
        rows = [".######.", "########", "########", ".######."]
        for capsule in (box(0, 0, 128, 64, BLOCKED + "<capsule/>"),
                        box(128, 0, 64, 128, BLOCKED + "<capsule/>", 'rotation="90"')):
            self.assertEqual(self.ground(objects(capsule), "", 8, 4), rows)

    def test_text_blocks_nothing(self):
        self.save("t.tx", '<template><object width="64" height="16"><text>a</text></object>'
                  "</template>")
        body = objects(BLOCKED, box(0, 0, 64, 16, "<text>gate</text>"),
                       '<object template="t.tx" y="16"/>', box(0, 0, 16, 16, ""))
        self.assertEqual(self.ground(body), ["#...", "...."])
        self.assertEqual(self.result("check", "game.xml")["warnings"], [])

    def test_a_collision_shape_blocks_if_it_says_so(self):
        shapes = [box(0, 0, 16, 16), box(0, 0, 16, 16, ""), box(0, 14, 16, 2),
                  f'<object x="16">{BLOCKED}<polyline points="0,0 0,16"/></object>',
                  BLOCKED + box(2, 2, 12, 12, "<ellipse/>")]
        tiles = "".join(f'<tile id="{i}">{objects(shape)}</tile>' for i, shape in enumerate(shapes))
        tiles += f'<tile id="5">{OPEN}{objects(shapes[0])}</tile>'
        self.assertEqual(self.ground(layer([1, 2, 3, 6, 4, 0, 5, 0]), tileset(tiles)),
                         ["#.#.", "#.#."])

    def test_a_collision_shape_is_flipped_scaled_and_turned_with_its_tile(self):
        # The top right quarter of a tile that covers two cells by two.
        quarter = f'<tile id="0">{objects(box(16, 0, 16, 16))}</tile>'
        large = tileset(quarter, 'tilewidth="32" tileheight="32"')
        for flips, rows in ((0, [".#..", "...."]), (FLIP_X, ["#...", "...."]),
                            (FLIP_Y, ["....", ".#.."]), (FLIP_DIAGONAL, ["....", "#..."]),
                            (FLIP_DIAGONAL + FLIP_X, ["....", ".#.."])):
            self.assertEqual(self.ground(layer([0] * 4 + [flips + 1, 0, 0, 0]), large), rows)
        for more, rows in (('y="32" width="64" height="32"', ["..##", "...."]),
                           ('x="32" rotation="90"', ["....", "...#"])):
            self.assertEqual(self.ground(objects(f'<object gid="1" {more}/>'), large), rows)
        shrunk = tileset(quarter, 'tilewidth="32" tileheight="32" tilerendersize="grid"')
        self.assertEqual(self.ground(layer([0] * 4 + [1, 0, 0, 0]), shrunk), ["....", "#..."])

    def test_terrain_blocks_the_tiles_whose_centres_it_reaches(self):
        ids = ["0,2,0,2,0,2,0,2", "0,2,0,2,0,1,0,1", "0,2,0,1,0,1,0,1", "2,0,0,0,0,0,0,0"]
        wang = "".join(f'<wangtile tileid="{i}" wangid="{text}"/>' for i, text in enumerate(ids))
        old_wang = "".join(f'<wangtile tileid="{i}" wangid="0x{text[::-1].replace(",", "")}"/>'
                           for i, text in enumerate(ids))
        old_colours = "".join(f"<wang{kind}color/><wang{kind}color>{BLOCKED}</wang{kind}color>"
                              for kind in ("corner", "edge"))
        sets = [f"<wangcolor/><wangcolor>{BLOCKED}</wangcolor>{wang}",
                f"{BLOCKED}<wangcolor>{OPEN}</wangcolor><wangcolor/>{wang}", old_colours + old_wang]
        types = f"<terraintypes><terrain/><terrain>{BLOCKED}</terrain></terraintypes>" + "".join(
            f'<tile id="{i}" terrain="{text}"/>'
            for i, text in enumerate(["1,1,1,1", "1,,1,0", "0,0,1,0", ",,1,1"]))
        for inside in [f"<wangsets><wangset>{s}</wangset></wangsets>" for s in sets] + [types]:
            self.assertEqual(self.ground(layer([1, 2, 3, 4, 5, 5, 5, 5]), tileset(inside)),
                             ["##.#", "...."])

    def test_a_mark_may_be_inside_a_class(self):
        def within(inside):
            return typed(("body", "class", inside))
        tiles = tileset(f'<tile id="0">{within(BLOCKED)}</tile><tile id="1">{within(OPEN)}</tile>'
                        f'<tile id="2">{within(within(BLOCKED))}</tile>')
        body = (layer([1, 2, 3, 1, 0, 0, 0, 0]) + objects(box(0, 16, 16, 16, within(BLOCKED)))
                + layer([0, 0, 0, 2, 0, 0, 0, 0], inside=within(BRIDGE)))
        self.assertEqual(self.ground(body, tiles), ["#.#.", "#..."])

    def test_false_overrules_an_inherited_true(self):
        tiles = tileset(f'{BLOCKED}<tile id="1">{OPEN}</tile>')
        self.assertEqual(self.ground(layer([1, 2, 2, 1] + [0] * 4) + objects(
            '<object gid="1" y="32"/>', '<object gid="2" x="16" y="32"/>',
            f'<object gid="1" x="32" y="32">{OPEN}</object>',
            f'<object gid="2" x="48" y="32">{BLOCKED}</object>'), tiles), ["#..#", "#..#"])
        body = (layer([2] + [0] * 7) + layer([0, 2] + [0] * 6, inside=OPEN)
                + objects(box(0, 16, 16, 16, OPEN), box(16, 16, 16, 16, "")))
        self.assertEqual(self.ground(f"<group>{BLOCKED}{body}</group>", tiles), ["#...", ".#.."])

    def test_a_classs_defaults_set_fields(self):
        self.project(
            custom_class("orc", "object tile", ("hp", "int", 50), ("name", "string", "An orc"),
                         ("Guard.size", "string", ""),
                         ("Guard", "class", {"awake": True}, "Guard"), ("kind", "int", 3)),
            custom_class("Guard", "property", ("awake", "bool", False), ("ward", "object", 0),
                         ("mood", "int", 1, "Mood"),
                         ("route", "list", [{"type": "int", "value": 6}])),
            custom_class("rule", "layer", ("hp", "int", 1)),
            custom_class("start", "object", ("seat", "int", 0)),
            {"type": "enum", "name": "Mood", "storageType": "int", "values": ["angry", "calm"]})
        own = typed(("hp", "int", 7), ("Health.size", "int", 1, "Mood"), (
            "Guard", "class", typed(("ward", "object", 9), ("mood", "int", 0, "Mood")), "Guard"))
        state = self.play(tmx(objects(
            '<object id="9" type="orc"/>', f'<object type="orc">{own}</object>',
            '<object gid="1" y="16"/>', '<object type="rule"/>', '<object type="start"/>'),
            tileset=tileset(f'<tile id="0" type="orc">{properties(hp=8)}</tile>')))
        self.assertEqual(self.values(state, "Health", "hp", "size"),
                         [(50, 0), (7, 1), (8, 0), (10, 0)])
        self.assertEqual(self.values(state, "Guard", "awake", "mood", "route")[:2],
                         [(True, "calm", [6]), (False, "angry", [6])])
        self.assertEqual(self.values(state, "Guard", "ward")[1], (1,))
        (self.folder / "p.tiled-project").unlink()
        self.assertTrue(self.result("replay", "verify", "m.tacreplay")["ok"])

    def test_a_classs_defaults_mark_the_ground(self):
        self.project(custom_class("wall", "property object tile tileset layer wangcolor",
                                  ("blocked", "bool", True)))
        shape = box(0, 0, 16, 16, "", 'type="wall"')
        tiles = tileset(
            f'<tile id="0" type="wall"/><tile id="1" type="wall">{OPEN}</tile>'
            f'<tile id="2">{typed(("body", "class", "", "wall"))}</tile>'
            f'<tile id="3">{objects(shape)}</tile><wangsets><wangset><wangcolor class="wall"/>'
            '<wangtile tileid="4" wangid="1,1,1,1,1,1,1,1"/></wangset></wangsets>')
        tiles += '<tileset firstgid="9" class="wall"/>'
        body = (layer([1, 2, 3, 4, 5, 6, 9] + [0] * 7)
                + layer([0] * 7 + [6] + [0] * 6, attributes=' class="wall"')
                + objects(box(32, 16, 16, 16, "", 'type="wall"'),
                          box(48, 16, 16, 16, OPEN, 'type="wall"'),
                          '<object gid="1" x="64" y="32"/>'))
        self.assertEqual(self.ground(body, tiles, 7), ["#.###.#", "#.#.#.."])
        self.assertEqual(self.result("map", "info", "a.tmx")["blocked"], 8)

    def test_each_map_has_the_nearest_project_or_the_one_that_it_names(self):
        for name, blocked in ("p", True), ("game/near/p", False), ("other/p", False):
            self.project(custom_class("wall", "tile", ("blocked", "bool", blocked)),
                         name=f"{name}.tiled-project")
        self.save("game/t.tsx", '<tileset><tile id="0" type="wall"/></tileset>')
        named = typed(("tiled-project", "file", "../../other/p.tiled-project"))
        for name, more in ("far/a", ""), ("near/a", ""), ("far/b", named):
            self.save(f"game/{name}.tmx", tmx(more + layer([1]), 1, 1,
                                              '<tileset firstgid="1" source="../t.tsx"/>'))
        self.write("game/game.xml", GAME % "".join(
            f'<scenario name="s{i}"><map file="{name}.tmx"/></scenario>'
            for i, name in enumerate(["far/a", "near/a", "far/b"])))
        for i, rows in enumerate((["#"], ["."], ["."])):
            self.tactus("run", "game", "--scenario", f"s{i}", "--ticks", 1, "--tracks", "commands",
                        "--record", f"{i}.tacreplay")
            self.assertEqual(self.rows(self.result("replay", "dump", f"{i}.tacreplay")), rows)

    def test_every_layer_format_and_chunks(self):
        tiles = tileset(f'<tile id="1">{BLOCKED}</tile>')
        for how in "csv", "base64", "gzip", "zlib", "zstd":
            encoding, text = encode([FLIP_X + 2, 1, 0, 2], how)
            chunk = f'<chunk x="-2" y="4" width="2" height="2">{text}</chunk>'
            self.assertEqual(self.rows(self.play(tmx(
                f"<layer><data{encoding}>{chunk}</data></layer>", 9, 9, tiles, 'infinite="1"'))),
                ["#.", ".#"])
            self.assertEqual(self.ground(layer([2, 1, 0, 2], how), tiles, 2), ["#.", ".#"])


class Json(Xml):
    def save(self, name, xml):
        return self.write(name, as_json(xml))

    @unittest.skipUnless(DATA, "TACTUS_TEST_DATA is not set")
    def test_published_maps_give_the_same_counts_as_their_xml(self):
        folder = Path(DATA, "tiled", "rs-tiled")
        paths = [path for path in folder.glob("*.t*x") if path.name != "tiled_xml.tmx"]
        for path in paths:
            self.save(path.name, path.read_text(encoding="utf-8"))
        for path in paths:
            if path.suffix == ".tmx":
                self.assertEqual(self.result("map", "info", path.name),
                                 self.result("map", "info", path), path.name)


class OldReplays(MapTest):
    def test_they_keep_1_0s_reading_until_they_are_recorded_again(self):
        paths = list((SOURCE / "tests" / "compat" / "1.0" / "faults").glob("map-*.tacreplay"))
        self.assertGreaterEqual(len(paths), 13)
        for path in paths:
            with self.subTest(path.stem):
                shutil.copy(path, self.folder)
                self.assertTrue(self.result("replay", "verify", path.name)["ok"])
                self.tactus("run", "--resume", path.name, "--ticks", 8)
                self.tactus("replay", "rerecord", path.name)
                self.assertTrue(self.result("replay", "verify", path.name)["ok"])
        state = self.result("replay", "dump", "map-list.tacreplay")
        self.assertEqual(self.values(state, "Guard", "route")[0], ([7, 8],))
