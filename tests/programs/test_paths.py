"""tactus map path, on small maps and on the Moving AI benchmark; and crowds that are sent about."""
import os
import unittest
from pathlib import Path

from support import ProgramTest

DATA = os.environ.get("TACTUS_TEST_DATA")
MAP = "type octile\nheight 4\nwidth 7\nmap\n..@..@.\n..@..@.\n..@..@.\n.....@.\n"


class Paths(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.map", MAP)

    def path(self, *words, status=0):
        return self.result("map", "path", "a.map", *words, status=status)

    def test_a_path_cuts_no_corner(self):
        found = self.path("--from", "1,2", "--to", "4,2")
        self.assertEqual(found["cells"], [[1, 2], [1, 3], [2, 3], [3, 3], [4, 2]])
        self.assertAlmostEqual(found["length"], 3 + 2 ** 0.5, places=5)
        self.assertEqual(self.path("--from", "1,2", "--to", "1,2")["length"], 0)

    def test_no_path_is_a_no_with_its_reason(self):
        for words, reason in ((["--to", "6,0"], "walls lie between"), (["--to", "2,0"], "goal is"),
                              (["--to", "3,0", "--size", 2], "walls lie between")):
            self.assertIsNone(self.path("--from", "0,0", *words, status=1)["length"])
            said = self.tactus("map", "path", "a.map", "--from", "0,0", *words, status=1).stdout
            self.assertIn(reason, said)

    def test_a_scenario_gives_a_line_for_each_row(self):
        self.write("a.scen", "version 1\n0 a.map 7 4 0 0 0 3 3\n0 a.map 7 4 0 0 2 0 0\n")
        lines = self.lines("map", "path", "a.map", "--scen", "a.scen", status=1)
        self.assertEqual([line["length"] for line in lines], [3, None])

    def test_bad_input_is_named(self):
        self.write("bad.scen", "version 1\n0 a.map 7 4 0 0 0\n")
        for words, cause in ((["--from", "1", "--to", "1,1"], "such as 12,40"),
                             (["--from", "1,1", "--to", "7,0"], "off the map"),
                             (["--from", "1,1"], "--from and --to, or --scen"),
                             (["--scen", "bad.scen"], "bad.scen:2"),
                             (["--scen", "missing.scen"], "missing.scen")):
            self.assertIn(cause, self.tactus("map", "path", "a.map", *words, status=2).stderr)

    @unittest.skipUnless(DATA, "TACTUS_TEST_DATA is not set")
    def test_every_published_length_is_found(self):
        scenarios = sorted(Path(DATA, "movingai").glob("*.scen"))
        self.assertTrue(scenarios)
        for scenario in scenarios:
            rows = [row for row in scenario.read_text().splitlines()[1:] if row.strip()]
            lines = self.lines("map", "path", scenario.with_suffix(""), "--scen", scenario)
            self.assertEqual(len(lines), len(rows))
            for line, row in zip(lines, rows):
                self.assertAlmostEqual(line["length"], float(row.split()[-1]), delta=0.01, msg=row)


START = """<component class="Position">
  <x value="world.Terrain.start_x[owner - 1]"/><y value="world.Terrain.start_y[owner - 1]"/>
</component>"""
MUDDLE = f"""<game><param name="radius" default="0.4"/>
<types>
  <type name="small"><component class="Travel"><radius value="$radius"/></component></type>
  <type name="big"><component class="Travel"><radius value="1.2"/></component></type>
</types>
<scenario name="s" min-seats="2">
  <map generate="ridges" size="64"/>
  <spawn type="small" per-seat="true" count="40">{START}</spawn>
  <spawn type="big" per-seat="true" count="3">{START}</spawn>
  <trigger when="tick % 150 = 1 and tick &lt; 500">
    <let name="x" value="random(-5.0, 70.0)"/><let name="y" value="random(-5.0, 70.0)"/>
    <each name="u" in="Travel" where="chance(0.7)">
      <set field="u.Travel.x" to="x"/><set field="u.Travel.y" to="y"/>
      <set field="u.Travel.going" to="true"/>
    </each>
  </trigger>
</scenario></game>"""


class Crowds(ProgramTest):
    def test_rivals_of_two_sizes_that_are_sent_into_corners_come_to_rest(self):
        self.write("g.xml", MUDDLE)
        self.write("s.txt", "3000 expect count(u in Travel where u.Travel.going or u.Motion.vx != 0"
                   " or u.Motion.vy != 0 or blocked(u.Position.x, u.Position.y)) = 0")
        for radius in 0.1, 0.5, 0.9:
            for seed in range(1, 7):
                with self.subTest(radius=radius, seed=seed):
                    self.tactus("run", "g.xml", "--param", f"radius={radius}", "--seed", seed,
                                "--commands", "s.txt", "--ticks", 3000)
