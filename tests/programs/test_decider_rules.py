"""Counts of nothing, exits of entities that go, and steps that a planner looks at again."""
from rules_support import RulesTest

# One entity takes a decider's plain form, and many take its batched form.
CROWDS = (1, 40)


def drill(node, times, crowd, trigger=""):
    return f"""<game name="drill">
      <components><component name="Count">
        <field name="times" type="int" default="2"/><field name="runs" type="int"/>
        <field name="end" type="int"/>
      </component></components>
      <tree name="Drill" requires="Count">
        <sequence>
          <selector resume="true">
            <sequence>
              <{node} times="{times}">
                <task fails="{str(node == 'retry').lower()}">
                  <enter><add field="Count.runs" value="1"/></enter>
                </task>
              </{node}>
              <task><done><set field="Count.end" to="1"/></done></task>
            </sequence>
            <task><done><set field="Count.end" to="-1"/></done></task>
          </selector>
          <task><during/></task>
        </sequence>
      </tree>
      <types><type name="cadet"><component class="Drill"/></type></types>
      <scenario name="square"><spawn type="cadet" count="{crowd}"/>{trigger}</scenario>
    </game>"""


class Counts(RulesTest):
    def check(self, node, times, runs, end, trigger=""):
        for crowd in CROWDS:
            self.play(
                drill(node, times, crowd, trigger),
                f"6 expect count(c in cadet where c.Count.runs = {runs} and c.Count.end = {end})"
                f" = {crowd}")

    def test_a_repeat_of_no_times_succeeds_without_its_child(self):
        for times in ("0", "-3", "Count.times - 2"):
            self.check("repeat", times, 0, 1)
        self.check("repeat", "Count.times", 2, 1)

    def test_a_retry_of_no_times_fails_without_its_child(self):
        for times in ("0", "1 - Count.times"):
            self.check("retry", times, 0, -1)
        self.check("retry", "3", 3, -1)

    def test_a_count_that_falls_between_runs_is_obeyed(self):
        self.check("repeat", "Count.times", 1, 1, """<trigger at="1">
            <each name="c" in="cadet"><set field="c.Count.times" to="1"/></each></trigger>""")


def hold(digit):
    """A task that holds a berth while it lasts, and logs its exit on its own entity."""
    return f"""<enter><add field="world.Port.berths" value="1"/></enter>
        <exit><add field="world.Port.berths" value="-1"/>
          <set field="Hull.log" to="Hull.log * 10 + {digit}"/>
          <raise field="world.Port.log" to="Hull.log"/></exit>
        <done><set field="world.Port.log" to="999999"/></done>"""


def harbour(crowd, fate, last_words=""):
    """Each ship is in a state that runs an order that runs a tree that runs a planner."""
    def state(digit):
        return hold(digit).split("<done>")[0]

    return f"""<game name="harbour">
      <events><event name="mayday"/></events>
      <components>
        <component name="Port">
          <field name="berths" type="int"/><field name="log" type="int"/>
          <field name="maydays" type="int"/>
          <on event="mayday" from="ship"><add field="maydays" value="1"/></on>
        </component>
        <component name="Hull"><field name="log" type="int"/></component>
        <component name="Crane" requires="Position"/>
      </components>
      <machine name="Voyage" requires="Hull">
        <state name="in_port">{state(5)}
          <state name="moored" runs="Duties">{state(4)}
            <enter><issue order="unload"/></enter><exit>{last_words}</exit>
          </state>
        </state>
      </machine>
      <orders name="Duties" requires="Hull">
        <order name="unload" runs="Routine" for="99">{hold(3)}</order>
      </orders>
      <tree name="Routine" requires="Hull"><task runs="Crew">{hold(2)}</task></tree>
      <goap name="Crew" requires="Hull Position">
        <fact name="empty"/>
        <action name="hoist" offered-by="Crane" effect="empty" for="99">{hold(1)}</action>
        <goal name="finish" want="empty"/>
      </goap>
      <world><component class="Port"/></world>
      <types>
        <type name="ship"><component class="Voyage"/></type>
        <type name="liner" extends="ship"/>
        <type name="barge"><component class="Duties"/></type>
        <type name="raft"><component class="Routine"/></type>
        <type name="punt"><component class="Crew"/></type>
        <type name="wreck"><component class="Hull"/></type>
        <type name="crane"><component class="Crane"/></type>
      </types>
      <scenario name="dawn">
        <spawn type="ship" count="{crowd}"/>
        <spawn type="crane" count="{crowd}"/>
        <trigger at="5">{fate}</trigger>
      </scenario>
    </game>"""


def each(effect):
    return f'<each name="s" in="Hull">{effect}</each>'


FREE = "count(c in Crane where c.Crane.reserved_by != none) = 0"


class Exits(RulesTest):
    def test_a_removal_runs_every_exit_once_from_the_innermost(self):
        for crowd in CROWDS:
            self.play(harbour(crowd, each('<remove entity="s"/><remove entity="s"/>')), f"""
                4 expect world.Port.berths = {5 * crowd} and not ({FREE})
                5 expect world.Port.berths = 0 and world.Port.log = 12345 and {FREE}""")

    def test_each_kind_of_decider_exits_when_it_is_the_outermost(self):
        for kind, log in (("barge", 123), ("raft", 12), ("punt", 1)):
            for crowd in CROWDS:
                game = harbour(crowd, each('<remove entity="s"/>'))
                game = game.replace('<spawn type="ship"', f'<spawn type="{kind}"').replace(
                    "<trigger", each('<issue order="unload" to="s"/>') + "<trigger")
                self.play(game, f"""
                    5 expect world.Port.berths = 0 and world.Port.log = {log} and {FREE}""")

    def test_becoming_a_type_without_the_decider_runs_its_exits(self):
        for crowd in CROWDS:
            self.play(harbour(crowd, each('<become entity="s" type="wreck"/>')), f"""
                5 expect world.Port.berths = 0 and entity(1).Hull.log = 12345 and {FREE}""")

    def test_a_decider_that_both_types_have_carries_on(self):
        self.play(harbour(1, each('<become entity="s" type="liner"/>')), """
            7 expect world.Port.berths = 5 and world.Port.log = 0 and entity(1).type = liner""")

    def test_a_decider_that_is_lost_on_the_way_exits(self):
        fate = '<become entity="s" type="wreck"/><become entity="s" type="liner"/>'
        self.play(harbour(1, each(fate)), """
            5 expect world.Port.berths = 0
            9 expect world.Port.berths = 5""")

    def test_one_that_a_lost_decider_was_running_starts_afresh(self):
        for crowd in CROWDS:
            self.play(harbour(crowd, each('<become entity="s" type="barge"/>')), f"""
                5 expect world.Port.berths = 0 and entity(1).Duties.queued = 1
                9 expect world.Port.berths = {3 * crowd}""")

    def test_an_exit_may_remove_spawn_and_emit(self):
        last_words = """<remove entity="entity(1)"/><spawn type="wreck"/><emit event="mayday"/>
            <remove entity="nearest(s in ship where s != self and s.Hull.log = 0)"/>"""
        for crowd in CROWDS:
            self.play(harbour(crowd, '<remove entity="entity(1)"/>', last_words), f"""
                5 expect world.Port.berths = 0 and count(s in ship) = 0
                5 expect count(w in wreck) = {crowd}
                6 expect world.Port.maydays = {crowd}""")


class Triggers(RulesTest):
    def test_each_of_a_large_crowd_enters_an_area_once(self):
        self.play("""<game name="gate">
          <components><component name="Tally"><field name="n" type="int"/></component></components>
          <world><component class="Tally"/></world>
          <types>
            <type name="fan"><component class="Position"/></type>
            <type name="stand">
              <component class="Area"><width value="2"/><height value="2"/></component>
            </type>
          </types>
          <scenario name="final">
            <spawn type="stand" name="stand"/><spawn type="fan" count="1000"/>
            <trigger enters="@stand" who="fan"><add field="world.Tally.n" value="1"/></trigger>
          </scenario></game>""", "3 expect world.Tally.n = 1000")


def traveller(change, inns=2):
    """It packs for five ticks, and then takes the cheapest way to a bed."""
    return f"""<game name="road">
      <components>
        <component name="Trip">
          <field name="fare" type="fixed" default="2"/><field name="slept_in" type="entity"/>
          <field name="way" type="int"/>
        </component>
        <component name="Inn" requires="Position">
          <field name="open" type="bool" default="true"/><field name="price" type="int"/>
        </component>
      </components>
      <goap name="Plan" requires="Trip Position">
        <fact name="packed"/><fact name="rested"/>
        <action name="pack" effect="packed" for="5"/>
        <action name="lodge" pre="packed" offered-by="Inn" within="20" where="object.Inn.open"
                cost="object.Inn.price" effect="rested">
          <enter><set field="Trip.slept_in" to="object"/><set field="Trip.way" to="1"/></enter>
        </action>
        <action name="sleeper" pre="packed" cost="Trip.fare + 5" effect="rested">
          <enter><set field="Trip.way" to="2"/></enter>
        </action>
        <action name="camp" pre="packed" cost="9" effect="rested">
          <enter><set field="Trip.way" to="3"/></enter>
        </action>
        <goal name="rest" want="rested"/>
      </goap>
      <types>
        <type name="walker"><component class="Plan"/></type>
        <type name="inn"><component class="Inn"/></type>
        <type name="ruin"><component class="Position"/></type>
      </types>
      <scenario name="dusk">
        <spawn type="walker" name="walker"/>
        <spawn type="inn" count="{inns}">
          <component class="Inn"><price value="1 + 2 * index"/></component>
        </spawn>
        <trigger at="2">{change}</trigger>
      </scenario>
    </game>"""


class Steps(RulesTest):
    def test_an_object_that_no_longer_suits_is_given_up_with_no_tick_lost(self):
        for change in ('<set field="entity(2).Inn.open" to="false"/>',
                       '<set field="entity(2).Inn.price" to="4"/>',
                       '<set field="entity(2).Position.x" to="21"/>',
                       '<become entity="entity(2)" type="ruin"/>',
                       '<remove entity="entity(2)"/>'):
            self.play(traveller(change), """
                5 expect @walker.Trip.way = 0
                6 expect @walker.Trip.slept_in = entity(3) and entity(2).Inn.reserved_by = none""")

    def test_a_cost_that_has_risen_makes_it_plan_again(self):
        for fare, way in ((4.5, 3), (3.5, 2), (0, 2)):
            self.play(traveller(f'<set field="@walker.Trip.fare" to="{fare}"/>', inns=0),
                      f"6 expect @walker.Trip.way = {way}")

    def test_a_step_that_is_no_worse_is_kept(self):
        self.play(traveller('<set field="entity(3).Inn.price" to="0"/>'),
                  "6 expect @walker.Trip.slept_in = entity(2)")

    def test_an_agent_that_must_wait_for_a_plan_does_not_start_the_step(self):
        game = traveller('<set field="entity(2).Inn.open" to="false"/>')
        self.play(game.replace('<goap name="Plan"', '<goap name="Plan" budget="1"').replace(
            'for="5"', 'for="2"'), """
            3 expect @walker.Trip.way = 0 and @walker.Plan.action = none
            30 expect @walker.Trip.slept_in = entity(3)""")
