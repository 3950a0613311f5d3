"""Each command, unit and step of a macro sees what those before it did."""
from rules_support import RulesTest

FARM = """<game name="farm" seat-type="farmer">
  <events><event name="bell"/></events>
  <components>
    <component name="Purse">
      <field name="coins" type="int" default="30"/>
      <field name="seen" type="int"/>
      <field name="bells" type="int"/>
      <field name="ledger" type="int" max="3" default="7, 8"/>
      <on event="bell"><add field="bells" value="1"/></on>
    </component>
    <component name="Beast" requires="Position"><field name="mate" type="entity"/></component>
    <component name="Young"/>
    <component name="Pen" requires="Position"><field name="inside" type="int"/></component>
  </components>
  <machine name="Life" requires="Beast">
    <state name="penned">
      <enter><add field="@pen.Pen.inside" value="1"/></enter>
      <exit><add field="@pen.Pen.inside" value="-1"/></exit>
    </state>
  </machine>
  <orders name="Chores"><order name="graze" for="50"/></orders>
  <types>
    <type name="farmer"><component class="Purse"/></type>
    <type name="pen"><component class="Pen"/></type>
    <type name="calf">
      <component class="Life"/><component class="Young"/><component class="Chores"/>
    </type>
    <type name="cow"><component class="Beast"/></type>
    <type name="stone"><component class="Position"/></type>
  </types>
  <commands>
    <command name="sell">
      <units has="Beast"/>
      <remove/>
      <add field="seat.Purse.coins" value="if(alive(self), 5, 1000)"/>
    </command>
    <command name="eat">
      <units has="Beast"/>
      <arg name="food" type="entity"/>
      <add field="seat.Purse.coins" value="1"/>
      <remove entity="food"/>
    </command>
    <command name="sell-pair">
      <units has="Beast"/>
      <add field="seat.Purse.coins" value="5"/>
      <remove/>
      <remove entity="Beast.mate"/>
    </command>
    <command name="look">
      <set field="Purse.seen" to="Purse.seen * 10000 + count(b in Beast) * 1000
          + count(b in Beast within 5 at (0, 0)) * 100
          + count(b in Beast where alive(b.Beast.mate)) * 10 + @pen.Pen.inside"/>
    </command>
    <command name="raise">
      <units has="Young"/>
      <add field="seat.Purse.coins" value="-10"/>
      <become type="cow"/>
    </command>
    <command name="lay">
      <arg name="x" type="fixed"/>
      <require test="count(s in stone within 0.4 at (x, 50)) = 0" reason="taken"/>
      <add field="Purse.coins" value="-1"/>
      <spawn type="stone">
        <component class="Position"><x value="x"/><y value="50"/></component>
      </spawn>
    </command>
    <command name="lift">
      <arg name="x" type="fixed"/>
      <require test="count(s in stone within 0.4 at (x, 50)) = 1" reason="bare"/>
      <remove entity="nearest(s in stone within 0.4 at (x, 50))"/>
    </command>
    <command name="roll">
      <set field="@stone.Position.y" to="if(count(s in stone within 1 at (0, 90)) = 0, 90, 0)"/>
      <set field="Purse.seen" to="count(s in stone within 1 at (0, 90)) * 10
          + count(s in stone within 0.4 at (0, 50))"/>
    </command>
    <command name="pay">
      <arg name="price" type="int"/>
      <require test="Purse.coins >= price" reason="poor"/>
      <add field="Purse.coins" value="-price"/>
    </command>
    <command name="graze">
      <units has="Chores"/>
      <require test="Chores.queued = 0" reason="busy"/>
      <issue order="graze" mode="append"/>
    </command>
    <command name="riot">
      <erase field="Purse.ledger" index="0"/>
      <push field="Purse.ledger" value="1"/>
      <push field="Purse.ledger" value="2"/>
      <push field="Purse.ledger" value="3"/>
      <emit event="bell"/>
      <emit event="bell" delay="2"/>
      <each name="s" in="stone" where="s.Position.x > 10"><remove entity="s"/></each>
      <become entity="@pen" type="stone"/>
      <become entity="@stone" type="pen"/>
      <become entity="@pen" type="cow"/>
      <spawn type="calf" count="100"/>
      <end winner="1"/>
    </command>
    <command name="pay-both">
      <arg name="first" type="int"/>
      <arg name="second" type="int"/>
      <do command="pay"><price value="first"/></do>
      <do command="pay"><price value="second"/></do>
    </command>
    <command name="trade">
      <units has="Beast"/>
      <do command="sell"/>
      <do command="look"/>
      <do command="pay"><price value="35"/></do>
    </command>
    <command name="sell-twice">
      <units has="Beast"/><do command="sell"/><do command="sell"/>
    </command>
    <command name="graze-twice">
      <units has="Chores"/><do command="graze"/><do command="graze"/>
    </command>
    <command name="everything">
      <units has="Young"/>
      <do command="graze"/>
      <do command="raise"/>
      <do command="sell-pair"/>
      <do command="lay"><x value="-5"/></do>
      <do command="roll"/>
      <do command="riot"/>
      <do command="look"/>
      <do command="pay"><price value="999"/></do>
    </command>
  </commands>
  <scenario name="yard" min-seats="2">
    <param name="sandbox" default="true"/>
    <spawn type="pen" name="pen"/>
    <spawn type="calf" name="a" owner="1">
      <component class="Beast"><mate value="@b"/></component>
    </spawn>
    <spawn type="calf" name="b" owner="1">
      <component class="Beast"><mate value="@a"/></component>
    </spawn>
    <spawn type="calf" name="c" owner="1"/>
    <spawn type="cow" count="4" owner="2">
      <component class="Position"><x value="20"/></component>
    </spawn>
    <spawn type="stone" name="stone"><component class="Position"><y value="50"/></component></spawn>
    <spawn type="stone" count="40">
      <component class="Position"><x value="1 + index"/><y value="50"/></component>
    </spawn>
  </scenario>
</game>"""


class Removals(RulesTest):
    def test_a_unit_is_sold_once(self):
        refused = self.play(FARM, """
            3 1 sell units=@a
            3 1 sell units=@a
            3 1 sell units=@a,@b
            3 expect seat(1).Purse.coins = 40""")
        self.assertEqual(refused, [(3, "none of those units is alive")])

    def test_a_later_unit_that_an_earlier_one_removed_does_not_act(self):
        self.play(FARM, """
            3 1 sell-pair units=@a,@b,@c
            3 expect seat(1).Purse.coins = 40""")

    def test_an_argument_is_gone_for_later_units_and_commands(self):
        refused = self.play(FARM, """
            3 1 eat food=@stone units=@a,@b
            3 1 eat food=@stone units=@c
            3 expect seat(1).Purse.coins = 31""")
        self.assertEqual(refused, [(3, "food must be a living entity")])

    def test_searches_references_and_exits_show_a_removal(self):
        self.play(FARM, """
            3 1 look
            3 1 sell units=@a
            3 1 look
            3 expect seat(1).Purse.seen = 73236202""")

    def test_undo_brings_back_an_entity_whose_decider_starts_again(self):
        self.play(FARM, """
            3 1 edit-remove entity=@a
            3 expect @pen.Pen.inside = 2
            4 1 undo
            4 expect @pen.Pen.inside = 3 and @a.Beast.mate = @b
            5 1 redo
            5 expect @pen.Pen.inside = 2 and not alive(@a)""")


class SpawnsAndMoves(RulesTest):
    def test_an_upgrade_is_paid_for_once(self):
        self.play(FARM, """
            3 1 raise units=@a
            3 1 raise units=@a
            3 expect seat(1).Purse.coins = 20 and @a.type = cow and @pen.Pen.inside = 2""")

    def test_one_spot_is_built_on_once_until_it_is_cleared(self):
        refused = self.play(FARM, """
            3 1 lay x=60
            3 2 lay x=60
            3 2 lift x=5
            3 2 lift x=5
            3 2 lay x=5
            3 2 lift x=60
            3 expect count(s in stone) = 41 and seat(1).Purse.coins = 29
            3 expect seat(2).Purse.coins = 29""")
        self.assertEqual(refused, [(3, "taken"), (3, "bare")])

    def test_new_components_take_their_first_turn_on_the_next_tick(self):
        self.play("""<game name="range" seat-type="gunner">
          <components>
            <component name="Age"><field name="n" type="int"/><add field="n" value="1"/></component>
            <component name="Burn">
              <field name="n" type="int"/><add field="n" value="1"/>
            </component>
          </components>
          <types>
            <type name="gunner"/>
            <type name="shell">
              <component class="Age"><activation>tick > 0</activation></component>
              <component class="Motion"><vx value="1"/></component>
            </type>
            <type name="flare" extends="shell"><component class="Burn"/></type>
          </types>
          <commands>
            <command name="fire"><spawn type="shell"/></command>
            <command name="light"><units/><become type="flare"/></command>
          </commands>
          <scenario name="day" min-seats="2"/></game>""", """
            1 1 fire
            1 expect entity(3).Age.n = 0 and entity(3).Position.x = 0
            2 1 light units=3
            2 expect entity(3).Age.n = 1 and entity(3).Position.x = 1 and entity(3).Burn.n = 0
            3 expect entity(3).Age.n = 2 and entity(3).Burn.n = 1""")

    def test_an_index_stays_right_through_many_changes(self):
        lines = [f"3 1 {verb} x={x}" for _ in range(4) for verb in ("lift", "lay")
                 for x in range(1, 41)]
        self.assertEqual(
            self.play(FARM, "\n".join(lines + ["3 expect count(s in stone) = 41"])), [])

    def test_a_search_sees_a_move_by_its_own_command(self):
        self.play(FARM, """
            3 1 roll
            3 expect seat(1).Purse.seen = 10""")

    def test_a_search_in_a_scenario_sees_where_things_have_been_put(self):
        self.play("""<game name="row">
          <types><type name="post"><component class="Position"/></type></types>
          <scenario name="fence">
            <spawn type="post" count="30"><component class="Position">
              <x value="100 + count(p in post within 50 at (100, 0))"/>
            </component></spawn>
          </scenario></game>""", "1 expect entity(30).Position.x = 129")


class Macros(RulesTest):
    def test_a_step_sees_what_earlier_ones_spent(self):
        refused = self.play(FARM, """
            3 1 pay-both first=20 second=20
            3 2 pay-both first=20 second=10
            3 expect seat(1).Purse.coins = 30 and seat(2).Purse.coins = 0""")
        self.assertEqual(refused, [(3, "poor")])

    def test_a_step_may_spend_what_an_earlier_one_earned(self):
        self.play(FARM, """
            3 1 trade units=@a
            3 expect seat(1).Purse.coins = 0 and seat(1).Purse.seen = 6202""")

    def test_a_unit_whose_step_is_refused_is_passed_over(self):
        self.play(FARM, """
            3 1 trade units=@a,@b
            3 1 look
            3 expect alive(@b) and seat(1).Purse.seen = 62026202""")

    def test_a_step_sees_removals_and_orders(self):
        refused = self.play(FARM, """
            3 1 sell-twice units=@a
            3 1 graze-twice units=@a
            3 expect seat(1).Purse.coins = 30 and @a.Chores.order = none""")
        self.assertEqual(refused, [(3, "sell needs a living unit"), (3, "busy")])

    def test_an_empty_instead_stops_the_steps_of_a_macro_that_has_no_effects(self):
        self.play("""<game name="barracks">
          <components>
            <component name="Legs"><field name="steps" type="int"/></component>
          </components>
          <machine name="Mood"><state name="asleep"><instead command="drill"/></state></machine>
          <types>
            <type name="guard"><component class="Legs"/><component class="Mood"/></type>
          </types>
          <commands>
            <command name="step"><units/><add field="Legs.steps" value="1"/></command>
            <command name="drill"><units/><do command="step"/></command>
          </commands>
          <scenario name="s" min-seats="1"><spawn type="guard" name="g" owner="1"/></scenario>
        </game>""", "3 1 drill units=@g\n4 expect @g.Legs.steps = 0")

    def test_a_refused_macro_changes_nothing(self):
        others = "3 1 look\n3 1 lay x=-5\n3 1 lift x=20\n3 1 roll\n"
        self.assert_same_state(FARM, "3 1 look\n3 1 everything units=@a,@c\n" + others,
                               "3 1 look\n" + others)
        refused = self.play(FARM, """
            3 1 everything units=@a
            6 expect not world.Match.ended and seat(1).Purse.bells = 0""")
        self.assertEqual(refused, [(3, "poor")])
        self.assertNotIn("full", self.tactus("run", "game.xml", "--commands", "script.txt",
                                             "--ticks", 6).stderr)


class ComputerPlayer(RulesTest):
    def test_it_sends_nothing_that_its_own_earlier_commands_have_ruled_out(self):
        self.write("game.xml", """<game name="plot" seat-type="player">
          <components>
            <component name="Memo"><remove/></component>
            <component name="Plan">
              <send command="sell" unit="@old"/><send command="build"/>
              <send command="sell" unit="@old"/><send command="build"/>
            </component>
            <component name="Regret">
              <each name="h" in="hut"><send command="sell" unit="h"/></each>
              <send command="count"><memos value="count(m in memo)"/></send>
            </component>
            <component name="Jot"><spawn type="memo"/></component>
          </components>
          <types>
            <type name="player"/><type name="shed"/><type name="hut"/>
            <type name="memo"><component class="Memo"/></type>
            <type name="mind">
              <component class="Plan"/><component class="Regret"/><component class="Jot"/>
            </type>
          </types>
          <computer imagines="memo"><level name="only" type="mind" every="1"/></computer>
          <commands>
            <command name="sell"><units/><remove/></command>
            <command name="build"><require test="count(h in hut) = 0"/><spawn type="hut"/></command>
            <command name="count"><arg name="memos" type="int"/></command>
          </commands>
          <scenario name="field" min-seats="1"><spawn type="shed" name="old" owner="1"/></scenario>
        </game>""")
        self.tactus("run", "game.xml", "--ai", 1, "--ticks", 3, "--record", "m.tacreplay")
        script = self.tactus("replay", "commands", "m.tacreplay").stdout
        # On its second thought, the memo that it is removing is still there.
        self.assertEqual([line for line in script.splitlines() if line[:1].isdigit()],
                         ["2 1 sell units=2", "2 1 build", "2 1 count memos=0",
                          "3 1 sell units=3", "3 1 count memos=1"])
