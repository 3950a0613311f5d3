"""tactus check, and finding a game."""
import re
import subprocess
import sys
from xml.etree import ElementTree

from support import SOURCE, ProgramTest

TYPES = """<types>
  <type name="ghoul">
    <component class="Motion">
      <activation>Motion.vxx < 40</activation>
    </component>
  </type>
</types>"""
CROWD = """<game><components><component name="Unit" requires="Position">
    <field name="hp" type="int"/><field name="n" type="int"/>
    <field name="foe" type="entity"/>
    {effect}
  </component></components><events><event name="cry"/></events>
  <types><type name="unit"><component class="Unit"/></type></types>
  <scenario name="s"><spawn type="unit" count="{count}"/></scenario></game>"""


class Check(ProgramTest):
    def test_a_mistake_has_its_file_line_column_source_and_suggestion(self):
        self.write("my game/game.xml", '<game><include file="parts/types.xml"/></game>')
        self.write("my game/parts/types.xml", TYPES)
        message = "Motion has no field 'vxx'; did you mean 'vx'?"
        self.assertEqual(self.tactus("check", "my game", status=1).stderr,
                         f"my game/parts/types.xml:4:26: {message}\n"
                         "    <activation>Motion.vxx < 40</activation>\n"
                         "                       ^~~\n")
        self.assertEqual(self.result("check", "my game/game.xml", status=1)["errors"], [
            {"file": "my game/parts/types.xml", "line": 4, "column": 26, "message": message}])
        self.assertIn(message, self.tactus("run", "my game", status=2).stderr)

    def test_a_warning_does_not_fail(self):
        self.write("g.xml", TYPES.replace("Motion.vxx < 40", "Motion.vx < tick / 2"))
        result = self.result("check", "g.xml")
        self.assertEqual((result["errors"], len(result["warnings"])), ([], 1))

    def quadratic_lines(self, effect, count=100):
        self.write("g.xml", CROWD.format(effect=effect, count=count))
        warnings = self.result("check", "g.xml")["warnings"]
        for warning in warnings:
            self.assertRegex(warning["message"], "is quadratic: .* Limit it with `within`")
        return [warning["line"] for warning in warnings]

    def test_a_quadratic_rule_is_a_warning(self):
        for effect in ('<set field="n" to="count(u in Unit where u.Unit.hp > Unit.hp)"/>',
                       '<set field="foe" to="best(u in Unit, u.Unit.hp - distance(self, u))"/>',
                       '<each name="u" in="Unit"><add field="u.Unit.hp" value="1"/></each>',
                       '<emit event="cry"/><on event="cry"><add field="n" value="1"/></on>'):
            with self.subTest(effect):
                self.assertEqual(self.quadratic_lines(effect), [4])
                self.assertEqual(self.quadratic_lines(effect, count=4), [])

    def test_a_search_that_is_planned_is_no_warning(self):
        for effect in ('<set field="n" to="count(u in Unit within 5 where u.Unit.hp > Unit.hp)"/>',
                       '<set field="n" to="count(u in Unit where u.owner = owner and u != self)"/>',
                       '<set field="n" to="sum(u in Unit where u.Unit.foe = self, u.Unit.hp)"/>',
                       '<set field="foe" to="nearest(u in Unit where u.owner != owner)"/>',
                       '<set field="foe" to="best(u in Unit, u.Unit.hp)"/>'):
            with self.subTest(effect):
                self.assertEqual(self.quadratic_lines(effect), [])

    def test_shipped_games_are_clean_and_well_formed(self):
        games = sorted(path.parent for path in SOURCE.glob("shared/games/*/game.xml"))
        self.assertTrue(games)
        for game in games:
            result = self.result("check", game.name)
            self.assertEqual((result["errors"], result["warnings"]), ([], []))
            self.assertEqual(self.result("run", game.name, "--ticks", 5),
                             self.result("run", game, "--ticks", 5))
            for file in game.glob("*.xml"):
                ElementTree.parse(file)

    def test_the_order_is_printed(self):
        order = self.result("check", "zombies", "--order")["order"]
        wanted = ["Sensor", "Wander", "Pursue", "Shoot", "Motion", "Die"]
        self.assertEqual([name for name in order if name in wanted], wanted)

    def test_a_replay_is_not_taken_for_xml(self):
        self.tactus("run", "zombies", "--ticks", 1, "--record", "x.tacreplay")
        for verb in "check", "run":
            self.assertIn("x.tacreplay is a replay, not a game",
                          self.tactus(verb, "x.tacreplay", status=2).stderr)

    def test_bad_usage_is_explained(self):
        (self.folder / "empty").mkdir()
        for words, cause in [(["check", "zombis"], "did you mean 'zombies'?"),
                             (["check", "empty"], "holds no game.xml"),
                             (["check"], "expected GAME"),
                             (["chek"], "did you mean 'check'?"),
                             (["check", "zombies", "--ordr"], "did you mean '--order'?"),
                             (["check", "zombies", "--param", "count=-1"], "at least 0")]:
            self.assertIn(cause, self.tactus(*words, status=2).stderr)


class Layers(ProgramTest):
    def check(self, folder):
        return subprocess.run([sys.executable, SOURCE / "scripts/check_layers.py", folder],
                              capture_output=True, encoding="utf-8", check=False)

    def test_the_tree_keeps_to_its_layers(self):
        done = self.check(SOURCE)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_each_kind_of_breach_is_found(self):
        self.write("shared/world/a.c", '#include "logic/ops.h"\n#include <tactus/sim.h>\n')
        self.write("shared/sim/b.c", '#include <time.h>\n#include "base/bytes.h"\n')
        self.write("shared/kit/c.c", '#include "world/world.h"\n')
        self.write("shared/content/expr/d.c", '#include "content/loader/loader.h"\n'
                   '#include "content/content.h"\n#include "content/xml/xml.h"\n')
        done = self.check(self.folder)
        self.assertEqual((done.returncode, done.stderr.count("cannot include")), (1, 6))

    def test_the_two_ends_of_the_network_share_only_the_protocol(self):
        shared = '#include "net/protocol/link.h"\n'
        ends = '#include "net/server/room.h"\n#include "net/client/seat.h"\n'
        for folder in ("net/server", "net/client", "net/protocol", "platform"):
            self.write(f"shared/{folder}/a.c", shared + ends)
        self.write("server/a.c", shared)
        refused = re.findall(r"(\w+)/a\.c:(\d): cannot", self.check(self.folder).stderr)
        self.assertEqual([folder + line for folder, line in refused],
                         "client2 protocol2 protocol3 server3 platform2 platform3 server1".split())

    def test_a_program_may_use_only_the_public_api_and_the_plain_layers(self):
        allowed = ("#include <tactus/match.h>\n"
                   + "".join(f'#include "{layer}/a.h"\n' for layer in ("base", "platform", "cli")))
        for folder in ("client/window", "server", "shared/cli"):
            self.write(f"{folder}/a.c", allowed)
        self.assertEqual(self.check(self.folder).stderr, "")
        for folder in ("client/window", "server", "shared/cli"):
            self.write(f"{folder}/b.c", '#include "world/world.h"\n#include "match/match.h"\n'
                       '#include "../shared/sim/sim.h"\n')
            said = self.check(self.folder).stderr
            self.assertEqual(len(re.findall(f"{folder}/b.c:.*only the public API", said)), 3)

    def test_only_travel_may_include_the_steering_header_and_it_may_include_no_other(self):
        self.write("shared/kit/travel.c", '#include "nav/travel.h"\n#include "nav/nav.h"\n')
        self.write("shared/kit/sight.c", '#include "nav/travel.h"\n')
        said = self.check(self.folder).stderr
        self.assertEqual(said.count("cannot include"), 2)
        self.assertIn("sight.c:1:", said)
        self.assertIn("travel.c:2:", said)

    def test_the_system_is_refused_everywhere_but_in_its_own_folder(self):
        uses = '#include <unistd.h>\n#include "platform/posix/descriptor.h"\nf("/dev/stdin");\n'
        self.write("shared/platform/posix/a.c", uses)
        self.write("client/window/sdl/a.c", "#include <SDL.h>\n")
        self.assertEqual(self.check(self.folder).stderr, "")
        for folder in ("client", "server", "shared/cli", "shared/platform"):
            self.write(f"{folder}/b.c", uses + "#include <SDL.h>\n#include <enet/enet.h>\n")
            done = self.check(self.folder)
            self.assertEqual((done.returncode, done.stderr.count(f"{folder}/b.c:")), (1, 5))

    def test_a_look_is_told_what_cannot_work_in_a_match(self):
        self.write("game.xml", """<game><components><component name="Gun">
            <field name="heat" type="int" send="none"/></component></components>
            <types><type name="gun"><component class="Gun"/></type><type name="hut"/></types>
            <commands><command name="build"><arg name="kind" type="type" has="Gun"/></command>
            </commands><look><draw type="gun" faint="Gun.heat > it.Gun.heat"/>
            <button command="build"><kind value="hut"/></button>
            <button command="build" about="{it}"/></look></game>""")
        result = self.result("check", "game.xml", status=1)
        self.assertEqual(
            [(found["line"], found["message"]) for found in result["warnings"] + result["errors"]],
            [(5, "heat is not sent to players, so in a live match it reads as zero here"),
             (6, "kind must have Gun, and a hut does not"),
             (7, "only a <draw>, and a button or a click that gives a type, have 'it'")])
