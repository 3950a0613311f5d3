"""What maps turn into."""
import csv
import math
import os
import re
import shutil
import unittest
from pathlib import Path

import test_network
from map_support import (BLOCKED, BRIDGE, TILES, TILESET, MapTest, encode, layer, objects,
                         properties, tmx)
from support import SOURCE, ProgramTest

DATA = os.environ.get("TACTUS_TEST_DATA")
ENCODINGS = ("xml", "csv", "base64", "gzip", "zlib", "zstd")


@unittest.skipUnless(DATA, "TACTUS_TEST_DATA is not set")
class PublishedMaps(MapTest):
    def test_each_tiled_map_gives_its_counts(self):
        folder = Path(DATA, "tiled")
        lines = (folder / "expected.tsv").read_text().splitlines()
        self.assertGreaterEqual(len(lines), 11)
        for row in csv.DictReader(lines, delimiter="\t"):
            with self.subTest(row["file"]):
                info = self.result("map", "info", folder / row["file"])
                wanted = {"tiles": row["nonempty_tiles"], "objects": row["objects"],
                          "width": row["width"], "height": row["height"]}
                if row["infinite"] == "1":
                    left, top, right, bottom = map(int, row["tile_bounds"].split(","))
                    wanted.update(stated_width=row["width"], stated_height=row["height"], left=left,
                                  top=top, width=right - left + 1, height=bottom - top + 1)
                self.assertEqual({key: info[key] for key in wanted},
                                 {key: int(value) for key, value in wanted.items()})

    def test_each_moving_ai_map_reaches_the_world_cell_for_cell(self):
        paths = list(Path(DATA, "movingai").glob("*.map"))
        self.assertGreaterEqual(len(paths), 5)
        self.game('<map file="a.map"/>')
        for path in paths:
            self.write("a.map", path.read_bytes())
            rows = [re.sub("[GS]", ".", re.sub("[@OTW]", "#", row))
                    for row in path.read_text().split()[7:]]
            self.assertEqual(self.rows(self.state()), rows)
            self.assertEqual(self.result("map", "info", path)["blocked"], "".join(rows).count("#"))


class Ground(MapTest):
    def test_moving_ai_letters_and_header_order(self):
        self.write("a.map", "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.")
        self.game('<map file="a.map"/>')
        self.assertEqual(self.rows(self.state()), ["...#", "###."])

    def test_every_encoding_gives_the_same_ground_however_tiles_are_flipped(self):
        gids = [1, 2, 0, 0x80000002, 0x40000001, 0xE0000002, 0x10000002, 0x80000000]
        for how in ENCODINGS:
            with self.subTest(how):
                self.assertEqual(self.rows(self.play(tmx(layer(gids, how)))), [".#.#", ".##."])
                self.assertEqual(self.result("map", "info", "a.tmx")["tiles"], 6)

    def test_an_infinite_map_is_as_large_as_its_tiles_and_objects_move_with_it(self):
        for how in ENCODINGS:
            encoding, first = encode([0, 0, 0, 2], how)
            chunks = (f'<chunk x="-4" y="-2" width="2" height="2">{first}</chunk>'
                      f'<chunk x="0" y="0" width="2" height="1">{encode([2, 1], how)[1]}</chunk>')
            body = (f"<layer><data{encoding}>{chunks}</data></layer><layer><data/></layer>"
                    + objects('<object type="orc" x="-8" y="4"/>'))
            state = self.play(tmx(body, 9000, 9000, extra='infinite="1"'))
            self.assertEqual(self.rows(state), ["#....", "...#."])
            self.assertEqual(self.values(state, "Position", "x", "y"), [(40, 20)])

    def test_layers_groups_and_tilesets_block_and_a_bridge_opens_what_is_under_it(self):
        body = (layer([1, 0, 0, 0, 0, 0, 1, 1], inside=BLOCKED, attributes=' visible="0"')
                + f'<group offsetx="16">{BLOCKED}<group>{layer([0, 1] + [0] * 6)}</group></group>'
                + layer([0, 0, 0, 0, 0, 0, 1, 0], inside=BRIDGE)
                + layer([1, 1, 1, 1, 5, 1, 1, 1], inside=properties(blocked="false")))
        tilesets = f'<tileset firstgid="5">{BLOCKED}</tileset>' + TILESET
        self.assertEqual(self.rows(self.play(tmx(body, tileset=tilesets))), ["#.#.", "#..#"])

    def test_shapes_with_no_type_block_the_cells_whose_centres_they_cover(self):
        body = objects(
            f'<object x="0" y="0" width="64" height="64">{BLOCKED}<ellipse/></object>',
            f'<object x="80" y="0">{BLOCKED}<polygon points="0,0 50,0 0,50"/></object>',
            f'<object x="160" y="0" width="48" height="16" rotation="90">{BLOCKED}</object>',
            '<object gid="2" x="112" y="64"/>', '<object x="0" y="0" width="160" height="64"/>')
        self.assertEqual(self.rows(self.play(tmx(body, 10, 4))),
                         [".##..###.#", "####.##..#", "####.#...#", ".##....#.."])

    def test_rules_ask_where_it_is_blocked(self):
        row = "." * 31 + "@.@.."
        self.write("a.map", f"type octile\nheight 2\nwidth 36\nmap\n{'.' * 36}\n{row}\n")
        self.write("game.xml", """<game><components><component name="Probe" requires="Position">
            <field name="hit" type="bool"/><set field="hit" to="blocked(Position.x, Position.y)"/>
            </component></components><types><type name="p"><component class="Probe"/></type></types>
            <scenario name="s"><map file="a.map" cell-size="2"/><spawn type="p" count="152">
            <component class="Position"><x value="index % 38 * 2 - 0.001"/>
            <y value="floor(index / 38) * 2 - 0.001"/></component></spawn></scenario>
            <scenario name="bare"><spawn type="p"><component class="Position">
            <x value="world.Terrain.width - 1"/></component></spawn></scenario></game>""")
        hits = self.values(self.state("--paranoid", tick=1), "Probe", "hit")
        self.assertEqual("".join(".@"[hit] for hit, in hits),
                         "@" * 38 + f"@{'.' * 36}@" + f"@{row}@" + "@" * 38)
        bare = self.state("--scenario", "bare", tick=1)
        self.assertEqual(self.values(bare, "Probe", "hit"), [(False,)])
        self.assertNotIn("Terrain", bare["world"])


class Objects(MapTest):
    def test_each_kind_of_object_stands_at_its_centre(self):
        tilesets = TILESET + '<tileset firstgid="9" objectalignment="center"/>'
        body = objects(
            '<object type="orc" x="10" y="20" width="30" height="8"/>',
            '<object class="orc" gid="2147483649" x="10" y="20" width="30" height="8"/>',
            '<object type="orc" gid="1" x="32" y="32"/>',
            '<object type="orc" gid="9" x="10" y="20" width="30" height="8"/>',
            '<object type="orc" x="5.5" y="1.25e1"><point/></object>',
            '<object type="orc" x="40" y="20" width="30" height="8" rotation="90"/>',
            '<object type="orc" x="40" y="20"><polyline points="0,0 -20,10"/></object>',
            '<object name="a note" x="1" y="1"/>')
        body += f'<group offsetx="3" offsety="-2">{body}</group>'
        centres = [(25, 24), (25, 16), (40, 24), (10, 20), (5.5, 12.5), (36, 35), (30, 25)]
        self.assertEqual(self.values(self.play(tmx(body, 8, 8, tilesets)), "Position", "x", "y"),
                         centres + [(x + 3, y - 2) for x, y in centres])

    def test_properties_override_fields(self):
        first = properties(hp="3 * 4", Health_size=2, g_size=0.5, mood="angry", awake="true",
                           route="1, 2", ward="@chief", x=7, **{"#note": "anything"})
        second = ('<properties><property name="ward" type="object" value="3"/>'
                  '<property name="Health" type="class" propertytype="Health">'
                  f"{properties(hp=99)}</property></properties>")
        state = self.play(tmx(objects(
            f'<object id="1" type="orc" x="1" y="2">{first}</object>',
            f'<object id="2" type="orc" name="chief">{second}</object>',
            '<object id="3" type="rule" name="Not a name"/>')))
        self.assertEqual(self.values(state, "Health", "hp", "size"), [(12, 2), (99, 0), (10, 0)])
        self.assertEqual(self.values(state, "Guard", "size", "mood", "awake", "route", "ward"),
                         [(0.5, "angry", True, [1, 2], 2), (0, "calm", False, [], 3)])
        self.assertEqual(self.values(state, "Position", "x", "y")[0], (7, 2))

    def test_an_object_lies_over_its_template_and_that_over_its_tile(self):
        tile = f'<tile id="2" class="orc">{properties(hp=1, Health_size=1, mood="angry")}</tile>'
        self.write("art/t.tsx", f"<tileset>{TILES}{tile}</tileset>")
        self.write("art/kinds/orc.tx", '<template><tileset firstgid="7" source="../t.tsx"/>'
                   f'<object gid="9" width="8" height="4">{properties(hp=2, Health_size=2)}'
                   "</object></template>")
        self.write("maps/a.tmx", tmx(layer([2] + [1] * 7) + objects(
            '<object gid="3" x="0" y="16" width="16" height="16"/>',
            '<object template="../art/kinds/orc.tx" x="16" y="16"/>',
            f'<object template="../art/kinds/orc.tx" x="16" y="16" width="2">{properties(hp=3)}'
            "</object>"), tileset='<tileset firstgid="1" source="..\\art\\t.tsx"/>'))
        self.game('<map file="maps/a.tmx" cell-size="8"/>')
        state = self.state()
        self.assertEqual(self.values(state, "Health", "hp", "size"), [(1, 1), (2, 2), (3, 2)])
        self.assertEqual(self.values(state, "Guard", "mood"), [("angry",)] * 3)
        self.assertEqual(self.values(state, "Position", "x", "y"), [(4, 4), (10, 7), (8.5, 7)])

        for folder in ("maps", "art"):
            shutil.rmtree(self.folder / folder)
        self.assertTrue(self.result("replay", "verify", "m.tacreplay")["ok"])

    def test_a_rectangle_gives_an_area_its_size(self):
        state = self.play(tmx(objects(
            '<object type="trap" x="16" y="8" width="32" height="10"/>',
            '<object type="area" name="goal" x="20" y="0" width="30" height="8" rotation="90"/>')))
        self.assertEqual(self.values(state, "Area", "width", "height"), [(32, 10), (8, 30)])
        self.assertEqual(self.values(state, "Position", "x", "y"), [(32, 13), (16, 15)])
        self.assertIn(("area", "goal"), [(e["type"], e["name"]) for e in state["entities"]])

    def test_starts_limit_the_seats_and_an_absent_seat_has_no_objects(self):
        text = tmx(objects(
            '<object type="start" x="1" y="2"/>',
            f'<object type="start" x="3" y="4">{properties(seat=1)}</object>',
            *(f'<object type="orc">{properties(owner=seat)}</object>' for seat in (2, 1, 0))))
        for seats, owners in ((2, [2, 1, 0]), (1, [1, 0])):
            state = self.play(text, "--ai", seats)
            self.assertEqual([entity["owner"] for entity in state["entities"]], owners)
            self.assertEqual((self.terrain(state)["start_x"], self.terrain(state)["start_y"]),
                             ([3, 1], [4, 2]))
        self.assertIn("to 2 seats", self.tactus("run", "game.xml", "--ai", 3, status=2).stderr)


class Scenarios(MapTest):
    def test_a_parameter_chooses_the_file(self):
        self.write("a.tmx", tmx(layer([2] * 8)))
        self.write("b.map", "type octile\nheight 1\nwidth 2\nmap\n.@\n")
        self.game('<param name="map" type="text" default="a.tmx"/><map file="$map"/>')
        self.assertEqual(self.rows(self.state()), ["####"] * 2)
        self.assertEqual(self.rows(self.state("--param", "map=b.map")), [".#"])
        self.assertTrue(self.result("replay", "verify", "m.tacreplay")["ok"])

    def test_a_map_in_one_scenario_leaves_another_as_it_was(self):
        self.write("a.tmx", tmx(layer([2] * 8) + objects('<object type="orc" name="chief"/>')))
        hashes = []
        for other in ("", '<scenario name="t"><map file="a.tmx"/></scenario>'):
            self.game('<spawn type="orc"/>', other)
            hashes.append(self.result("run", "game.xml", "--ticks", 3)["hash"])
        self.assertEqual(hashes[0], hashes[1])

    def test_a_match_has_the_map_that_the_tool_shows_for_its_seed(self):
        self.game('<param name="n" default="64"/><map generate="ridges" size="$n" cover="30"/>')
        shown = self.tactus("map", "generate", "--seed", 9, "--seats", 3, "--size", 64,
                            "--cover", 30).stdout
        self.assertEqual(self.rows(self.state("--seed", 9, "--ai", 3)),
                         shown.replace("S", ".").replace("@", "#").split()[7:])
        self.assertEqual(shown.count("S"), 3)
        info = self.result("map", "info", self.write("a.map", shown))
        self.assertEqual(info["blocked"], shown.count("@"))
        self.assertIn("from 2 to 12 seats",
                      self.tactus("run", "game.xml", "--ai", 13, status=2).stderr)
        self.assertEqual(len(self.terrain(self.state())["start_x"]), 2)

    def test_scattered_entities_lie_round_each_start(self):
        self.game("""<map generate="ridges" cell-size="2">
            <scatter type="orc" count="2" near="3" far="5" owned="true"/>
            <scatter type="trap" count="3" near="15" far="20">
            <component class="Health"><hp value="index"/></component></scatter></map>""")
        state = self.state("--ai", 4)
        starts = list(zip(self.terrain(state)["start_x"], self.terrain(state)["start_y"]))
        places = self.values(state, "Position", "x", "y")
        self.assertEqual([entity["owner"] for entity in state["entities"]],
                         [1, 1, 2, 2, 3, 3, 4, 4] + [0] * 12)
        self.assertEqual(self.values(state, "Health", "hp")[8:], [(0,), (1,), (2,)] * 4)
        for i, place in enumerate(places[:8]):
            self.assertTrue(6 <= math.dist(place, starts[i // 2]) <= 10)
        for i, place in enumerate(places[8:]):
            self.assertTrue(30 <= math.dist(place, starts[i // 3]) <= 40)

    def test_the_largest_map_plays(self):
        self.write("a.tmx", tmx(layer([2] + [1] * 4095, "zlib").replace(
            "<layer", '<layer width="4096" height="1" offsety="65520"'), 4096, 4096))
        self.game('<map file="a.tmx"/>')
        self.write("script", "ticks 2\n0 expect blocked(0, 4095) and not blocked(4095.5, 4095)\n")
        self.assertEqual(self.result("run", "game.xml", "--commands", "script")["expectations"], 1)

    def test_the_manuals_generated_map_runs(self):
        page = (SOURCE / "docs" / "maps.md").read_text(encoding="utf-8")
        self.write("game.xml", re.search(r"```xml\n(<game .*?</game>)", page, re.S).group(1))
        self.assertEqual(self.result("run", "game.xml", "--ai", 12, "--ticks", 1)["entities"], 60)


class Clients(test_network.NetworkTest):
    def test_both_kinds_of_client_get_the_map_from_the_server(self):
        for scenario in ("isle", "wilds"):
            server = self.launch(SOURCE / "replays" / "atlas", "--scenario", scenario,
                                 "--players", 2, "--ticks", 100, "--speed", "max")
            self.port = server.until("listening")["port"]
            mirror, lockstep = self.seated_bot(), self.bot("--sync", "lockstep")
            finished = server.finish()
            self.assertEqual(lockstep.finish()["hash"], finished["hash"])
            self.assertEqual((mirror.finish()["ticks"], mirror.events[-1]["desyncs"]), (100, 0))
            self.assert_verifies(finished)


class MapSeed(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("g.xml", """<game><scenario name="wilds"><map generate="ridges" size="64"/>
            </scenario><scenario name="bare"/></game>""")

    def terrain(self, *words):
        self.tactus("run", "g.xml", "--ai", 2, "--ticks", 1, "--record", "m.tacreplay",
                    "--overwrite", *words)
        return self.result("replay", "dump", "m.tacreplay")["world"]["Terrain"]

    def test_it_gives_the_ground_of_that_seed_and_the_matchs_seed_gives_the_starts(self):
        plain = self.terrain("--seed", 9)
        others = [self.terrain("--seed", seed, "--param", "map-seed=9") for seed in range(1, 7)]
        self.assertEqual([other["blocked"] for other in others], [plain["blocked"]] * 6)
        self.assertEqual({tuple(other["start_x"]) for other in others},
                         {tuple(plain["start_x"]), tuple(reversed(plain["start_x"]))})
        self.assertTrue(self.result("replay", "verify", "m.tacreplay", "--game", "g.xml")["ok"])
        self.write("again.txt", self.tactus("replay", "commands", "m.tacreplay").stdout)
        self.tactus("run", "g.xml", "--commands", "again.txt", "--record", "again.tacreplay")
        self.tactus("replay", "diff", "m.tacreplay", "again.tacreplay")

    def test_it_must_be_a_number_and_is_dropped_where_no_map_is_generated(self):
        for value in ("0", "-1", "x"):
            refusal = self.tactus("run", "g.xml", "--param", f"map-seed={value}", status=2)
            self.assertIn("it must be a whole number from 1 to", refusal.stderr)
        self.tactus("run", "g.xml", "--scenario", "bare", "--param", "map-seed=9", "--ticks", 1,
                    "--record", "m.tacreplay")
        self.assertNotIn("map-seed", self.tactus("replay", "commands", "m.tacreplay").stdout)
