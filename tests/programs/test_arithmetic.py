"""Values that do not fit a fixed: on the way to a result, and as one."""
from support import SERVER, SOURCE, ProgramTest

GAME = """<game name="g">
  <events><event name="ping"><arg name="size" type="fixed"/></event></events>
  <components>
    <component name="C" requires="Position Motion">
      <field name="f" type="fixed"/><field name="n" type="int"/><field name="b" type="bool"/>
      <field name="e" type="entity"/><field name="list" type="fixed" max="4" default="30000"/>
      <on event="ping"><set field="f" to="size"/></on>
      {effects}
    </component>
    <component name="Bank"><field name="total" type="fixed"/></component>
  </components>
  <world><component class="Bank"/></world>
  <types><type name="u"><component class="C"/></type></types>
  <scenario name="s">
    <spawn type="u" name="first"/>
    <spawn type="u" count="599">
      <component class="Position"><x value="50 * (index + 1)"/></component>
    </spawn>
  </scenario>
</game>"""
SHIP = """<game><types><type name="ship"><component class="Pose"><scale value="200"/></component>
  </type><type name="gun"><component class="Attachment"><x value="3"/><scale value="200"/>
  </component></type></types><scenario name="s">
    <spawn type="ship" name="ship"><component class="Position"><x value="32700"/></component>
    </spawn><spawn type="gun" name="gun"><component class="Attachment"><parent value="@ship"/>
  </component></spawn></scenario></game>"""
SLOW = """<game><layers name="Detail" near="eye" check="1"><layer name="close" within="1"/>
    <layer name="far" every="10"/></layers>
  <types><type name="eye"><component class="Position"/></type>
    <type name="u"><component class="Detail"/><component class="Motion"/></type></types>
  <scenario name="s"><spawn type="u" name="a"><component class="Motion"><vx value="9000"/>
      <vy value="-20000"/></component></spawn>
    <spawn type="u" name="b"><component class="Motion"><vx value="1"/></component></spawn>
  </scenario></game>"""
PLANNER = """<game><components><component name="Body">
    <field name="hunger" type="fixed" default="190"/><field name="meals" type="int"/>
  </component></components><goap name="Agent" requires="Body"><fact name="fed"/>
    <action name="eat" effect="fed" for="1" cost="Body.hunger * 1000">
      <enter><add field="Body.meals" value="1"/></enter></action>
    <goal name="feed" want="fed" priority="Body.hunger * Body.hunger"/></goap>
  <types><type name="agent"><component class="Agent"/></type></types>
  <scenario name="s"><spawn type="agent" name="agent"/></scenario></game>"""
FACT = """<game><components><component name="Boss" requires="Position">
    <set field="nearest(a in agent).Agent.calm" to="false"/></component></components>
  <goap name="Agent" requires="Position"><fact name="calm" initial="true"/><fact name="fed"/>
    <action name="eat" effect="fed" for="100"/><goal name="feed" want="fed"/></goap>
  <types><type name="agent"><component class="Agent"/></type>
    <type name="boss"><component class="Boss"/></type></types>
  <scenario name="s"><spawn type="agent" name="agent"/><spawn type="boss"/></scenario></game>"""
LINE = 8
MOST = "32767.99999"
WAYS = ((), ("--simd", "off"), ("--paranoid",))


class Arithmetic(ProgramTest):
    def play(self, effects, *expectations, ticks=1, status=0, ways=WAYS):
        """Returns the overflows, as (line, tick, entity), which every way must agree on."""
        self.write("g.xml", GAME.format(effects=effects))
        self.write("s.txt", "".join(f"{ticks} expect {test}\n" for test in expectations))
        outcomes = []
        for way in ways:
            lines = self.lines("run", "g.xml", "--ticks", ticks, "--commands", "s.txt", *way,
                               status=status)
            self.assertEqual((lines[-1]["expectations"], lines[-1]["expectations_failed"]),
                             (len(expectations), 0), lines)
            found = [line["overflow"] for line in lines if line.get("event") == "overflow"]
            outcomes.append(sorted((o["line"], o["tick"], o["entity"]) for o in found))
        self.assertEqual(outcomes, [outcomes[0]] * len(ways))
        return outcomes[0]


class OnTheWay(Arithmetic):
    def test_a_square_is_compared_whole(self):
        self.play('<set field="b" to="Position.x * Position.x &lt; 2600"/>',
                  "count(u in C where u.C.b) = 2")

    def test_a_let_keeps_every_bit(self):
        self.play('<let name="square" value="Position.x * Position.x"/>'
                  '<set field="f" to="sqrt(square)"/><set field="n" to="round(square / 100)"/>'
                  '<set field="e" to="nearest(u in C where u.Position.x * 40000 > square)"/>',
                  "count(u in C where u.C.f = u.Position.x) = 600",
                  "entity(600).C.n = 8970025", "count(u in C where u.C.e = u) = 599")

    def test_a_large_int_becomes_a_fixed(self):
        self.play('<set field="f" to="fixed(tick * 40000) / 20 + (100000 + 0.5) % 7"/>',
                  "@first.C.f = 2005.5")

    def test_constants_may_be_large_on_the_way(self):
        self.play('<set field="f" to="200.0 * 200.0 / 8"/>'
                  '<set field="b" to="Position.x * Position.x > 300.0 * 300.0"/>',
                  "@first.C.f = 5000", "count(u in C where u.C.b) = 593")

    def test_a_mean_of_positions(self):
        self.play('<set field="f" to="sum(u in C within 100, u.Position.x) /'
                  ' count(u in C within 100)"/>'
                  '<set field="n" to="int(sum(u in C where u != self, u.Position.x))"/>',
                  "entity(500).C.f = entity(500).Position.x", "@first.C.n = 8985000",
                  "entity(2).C.n = 8984950")

    def test_a_sum_of_squares(self):
        self.play('<set field="n" to="int(sum(u in C within 50, u.Position.x * Position.x) / 3)"/>',
                  "entity(401).C.n = 400000000")

    def test_the_best_of_large_scores(self):
        self.play('<set field="e" to="best(u in C within 500, u.Position.x * u.Position.x'
                  ' - Position.x)"/>', "entity(300).C.e = entity(310)", "@first.C.e = entity(11)")

    def test_angles_and_lengths(self):
        self.play('<set field="f" to="sin(Position.x * 100)"/>'
                  '<set field="n" to="round(distance(Position.x * 3, Position.x * 4))"/>'
                  '<set field="b" to="abs(atan2(Position.x * 9, Position.x * 9) - pi() / 4)'
                  ' &lt; 0.001 and sign(Position.x * Position.x) = 1"/>',
                  "abs(entity(201).C.f + 0.34999) < 0.0001", "entity(600).C.n = 149750",
                  "count(u in C where u.C.b) = 599")

    def test_adds_that_cancel_do_not_overflow(self):
        self.play('<add field="world.Bank.total" value="if(id(self) > 300, -20000, 20001)"/>',
                  "world.Bank.total = 300")

    def test_a_place_past_the_world_is_blocked(self):
        self.write("m.map", "type octile\nheight 2\nwidth 2\nmap\n..\n.@\n")
        game = GAME.format(effects='<set field="b" to="blocked(Position.x * 2, 0.5 * tick)"/>')
        self.write("g.xml", game.replace('"s">', '"s"><map file="m.map"/>'))
        self.write("s.txt", "1 expect count(u in C where u.C.b) = 599\n")
        self.tactus("run", "g.xml", "--commands", "s.txt", "--ticks", 1, "--paranoid")

    def test_an_amount_need_not_fit_if_the_total_does(self):
        self.play('<set field="f" to="-30000"/><add field="self.C.f" value="200.0 * 200 * tick"/>'
                  '<lower field="Position.y" to="Position.x * Position.x"/>', "@first.C.f = 10000")

    def test_a_distance_may_be_past_the_range(self):
        self.play('<set field="b" to="distance(-20000, 0, Position.x, 0) &lt; C.list[0] * 1.5"/>',
                  "count(u in C where u.C.b) = 500")

    def test_an_int_wraps(self):
        self.play('<set field="n" to="2147483647 + tick"/>', "@first.C.n = -2147483647 - 1")

    def test_a_search_inside_another_keeps_its_own_candidate(self):
        self.play('<set field="e" to="nearest(u in C of best(v in C, v.Position.x)'
                  ' where u.Position.x &lt; 1000)" when="self = @first"/>',
                  "@first.C.e = entity(20)")

    def test_a_search_for_the_holder_of_a_fact_leaves_its_value_alone(self):
        self.write("g.xml", FACT)
        self.write("s.txt", "2 expect not @agent.Agent.calm\n")
        self.tactus("run", "g.xml", "--commands", "s.txt", "--ticks", 2, "--paranoid")


class Results(Arithmetic):
    def test_each_kind_of_store_stops_at_the_end(self):
        cases = (('<set field="f" to="Position.x * 2"/>', "entity(600).C.f", 329),
                 ('<add field="Position.x" value="10000"/>', "entity(600).Position.x", 457),
                 ('<add field="list[0]" value="Position.x"/>', "entity(600).C.list[0]", 57),
                 ('<add field="world.Bank.total" value="100"/>', "world.Bank.total", None),
                 ('<add field="@first.C.list[0]" value="100"/>', "@first.C.list[0]", 1),
                 ('<raise field="f" to="Position.x * 2"/>', "entity(600).C.f", 329),
                 ('<push field="list" value="Position.x * 2"/>', "entity(600).C.list[1]", 329),
                 ('<each name="u" in="C" within="50"><add field="f" value="u.Position.x"/></each>',
                  "entity(600).C.f", 220),
                 ('<emit event="ping" to="self"><size value="Position.x * 2"/></emit>',
                  "entity(600).C.f", 329),
                 ('<spawn type="u"><component class="C"><f value="Position.x * 2"/></component>'
                  '</spawn>', "entity(1200).C.f", 329))
        for effect, field, entity in cases:
            with self.subTest(effect):
                self.assertEqual(self.play(effect, f"{field} = {MOST}", status=1),
                                 [(LINE, 1, entity)])

    def test_the_low_end(self):
        self.play('<add field="f" value="-20000"/>', "@first.C.f = -32768", ticks=3, status=1)

    def test_each_line_is_reported_once(self):
        found = self.play('<add field="f" value="10000"/>\n<add field="Position.y" value="5000"/>',
                          ticks=9, status=1, ways=WAYS + (("--threads", 2),))
        self.assertEqual(found, [(LINE, 4, 1), (LINE + 1, 7, 1)])

    def test_motion_stops_at_the_edge_of_the_world(self):
        """Entity n starts at x = 50 * (n - 1), and 477 is the first for which 9000 more is out."""
        found = self.play('<set field="Motion.vx" to="9000"/><set field="Motion.vy" to="-9000"/>',
                          f"@first.Position.x = {MOST}", "@first.Position.y = -32768", ticks=5,
                          status=1, ways=WAYS + (("--threads", 2),))
        self.assertEqual(found, [(None, 1, 477)])

    def test_motion_leaves_alone_those_that_stay_inside_or_land_on_the_edge(self):
        found = self.play('<set field="Motion.vy" to="if(id(self) = 9, -16385, -16384)"/>',
                          "count(u in C where u.Position.y = -32768) = 600",
                          "entity(600).Position.x = 29950", ticks=2, status=1)
        self.assertEqual(found, [(None, 2, 9)])

    def test_motion_in_a_slow_layer_stops_at_the_edge_of_the_world(self):
        self.write("g.xml", SLOW)
        self.write("s.txt", f"40 expect @a.Position.x = {MOST} and @a.Position.y = -32768\n"
                            "40 expect 0 < @b.Position.x <= 40\n")
        event, result = self.lines("run", "g.xml", "--commands", "s.txt", "--ticks", 40, status=1)
        self.assertEqual([event["overflow"][key] for key in ("component", "entity")], ["Motion", 1])
        self.assertEqual((result["expectations"], result["expectations_failed"]), (2, 0))

    def test_an_attachment_stops_at_the_edge_of_the_world(self):
        self.write("g.xml", SHIP)
        self.write("s.txt", f"1 expect @gun.Position.x = {MOST} and @gun.Pose.scale = {MOST}\n")
        words = ("run", "g.xml", "--commands", "s.txt", "--ticks", 3)
        self.assertIn("Attachment: a fixed value overflows, first at tick 1 for entity 2",
                      self.tactus(*words, status=1).stderr)
        event, result = self.lines(*words, status=1)
        self.assertEqual(event["overflow"], {"file": None, "line": None, "column": None,
                                             "component": "Attachment", "tick": 1, "entity": 2})
        self.assertEqual((result["expectations"], result["expectations_failed"]), (1, 0))

    def test_a_radius_that_does_not_fit(self):
        self.assertEqual(self.play('<set field="n" to="count(u in C within Position.x * 2)"/>',
                                   status=1), [(LINE, 1, 329)])

    def test_a_priority_and_a_cost_that_do_not_fit(self):
        self.write("g.xml", PLANNER)
        self.write("s.txt", "3 expect @agent.Body.meals > 0\n")
        lines = self.lines("run", "g.xml", "--commands", "s.txt", "--ticks", 3, status=1)
        self.assertEqual(sorted(line["overflow"]["line"] for line in lines[:-1]), [4, 6])

    def test_a_constant_that_cannot_fit_is_a_mistake(self):
        self.write("g.xml", GAME.format(effects='<set field="f" to="200.0 * 200"/>'))
        self.assertIn("out of range", self.tactus("check", "g.xml", status=1).stderr)

    def test_an_old_replay_that_wrapped_is_reported_when_it_is_recorded_again(self):
        old = SOURCE / "tests/compat/1.0/faults/fixed-adds.tacreplay"
        self.write("old.tacreplay", old.read_bytes())
        self.assertNotIn("overflows", self.tactus("replay", "verify", "old.tacreplay").stdout)
        self.assertIn("game.xml:5:37: a fixed value overflows, first at tick 3",
                      self.tactus("replay", "rerecord", "old.tacreplay").stderr)

    def test_the_run_is_recorded_and_verifies(self):
        self.write("g.xml", GAME.format(effects='<add field="f" value="10000"/>'))
        done = self.tactus("run", "g.xml", "--ticks", 9, "--record", "o.tacreplay", status=1)
        message = f"g.xml:{LINE}:8: a fixed value overflows, first at tick 4 for entity 1"
        self.assertIn(message, done.stderr)
        self.assertIn("tick 9,", done.stdout)
        self.assertIn(message, self.tactus("replay", "verify", "o.tacreplay").stdout)
        self.assertIn(message, self.tactus("replay", "expand", "o.tacreplay", "-o", "e").stderr)
        self.program = SERVER
        self.assertIn(message, self.tactus("g.xml", "--players", 0, "--ai", 1, "--ticks", 9,
                                           "--speed", "max", "--bind", "127.0.0.1", "--port", 0,
                                           "--hidden").stderr)
