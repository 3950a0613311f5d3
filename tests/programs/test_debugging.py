"""check's causes and stale reads, <log> and <assert>, and replay why."""
import re
import subprocess
import threading

from support import SERVER, SOURCE, ProgramTest

FIELDS = ('<field name="n" type="int"/><field name="f" type="fixed"/>'
          '<field name="pal" type="entity"/><field name="foe" type="entity"/>'
          '<field name="deck" type="int" max="4" default="5, 6, 7"/>')


def game(update="", sections="", scenario='<spawn type="t" name="a" owner="1"/>', part=""):
    """The update starts on line 2. The type t and the world both have the fields."""
    return (f'<game><components><component name="W">{FIELDS}</component>'
            f'<component name="C" requires="Position">{FIELDS}\n{update}</component></components>'
            f'<world><component class="W"/></world><types><type name="t"><component class="C"/>'
            f'{part}</type></types>{sections}'
            f'<scenario name="s" min-seats="1">{scenario}</scenario></game>')


def stated(place):
    row, = re.findall(r"(?m)^\| `<log>` and `<assert>` \|(.*)",
                      (SOURCE / "docs" / "limits.md").read_text())
    return int(re.findall(r"\d[\d,]*\d", row)[place].replace(",", ""))


class Causes(ProgramTest):
    def expect(self, xml, *causes):
        errors = self.result("check", self.write("g.xml", xml), status=1)["errors"]
        self.assertEqual(len(errors), len(causes), errors)
        for error, cause in zip(errors, causes):
            self.assertIn(cause, error["message"])

    def test_independent_mistakes_are_all_reported(self):
        xml = game('<set field="n" to="C.m"/>',
                   '<commands><command name="go"/></commands><look><draw type="t"><wobble/></draw>'
                   '<button command="go" key="Nonsense"/></look>')
        self.expect(xml.replace("<game>", '<game waits="nobody" predict-ticks="0">'),
                    "nothing named 'nobody'", "predict-ticks", "no field 'm'",
                    "cannot hold <wobble>", "a key is one letter")

    def test_what_follows_from_a_mistake_is_not(self):
        look = '<look><draw type="t"><bar value="C.hp" max="9"/></draw></look>'
        self.expect(game('<field name="hp"/><add field="hp" value="C.hp"/>', look),
                    "needs the attribute 'type'")
        self.expect(game('<let name="v"/><set field="n" to="v"/>'), "needs the attribute 'value'")
        self.expect(game('<remove when="blocked(Positon.xy)"/>'), "did you mean 'Position'")
        self.expect(game('<activate component="T" entity="C.pl" for="2"/>',
                         '<components><component name="T" timed="true"/></components>'), "'pl'")
        self.expect(game('<if><remove/></if><else><remove/></else>'), "needs the attribute 'test'")
        self.expect(game(sections='<look><draw type="t"><bar value="Motion.vx" max="9"/></draw>'
                         '</look>', part='<component class="Moton"/>'), "did you mean 'Motion'")

    def test_an_unknown_element_is_taken_for_another_only_if_its_attributes_fit(self):
        self.expect(game(sections='<look><round colour="red" size="2"/></look>'),
                    "cannot hold <round>")
        self.expect(game(sections='<look><round fill="#102030"/></look>'), "did you mean 'ground'")
        self.expect(game('<sed command="x" bogus="1"/>'), "cannot hold <sed>")
        self.expect(game('<sett field="n" to="oops"/>'), "did you mean 'set'", "'oops'")

    def test_a_field_without_its_component_gets_it(self):
        self.expect(game('<set field="n" to="t.n"/>'), "'t' is a type")
        self.expect(game('<set field="n" to="t.deck[0]"/>'), "did you mean 'C.deck'?")
        self.expect(game('<set field="n" to="@a.n"/>'), "did you mean 'C.n'?")
        self.expect(game('<set field="n" to="c.m"/>').replace('"t"', '"c"'), "did you mean 'C.m'?")

    def test_mistakes_in_a_log(self):
        for effect, cause in [
                ('<log text="{random(3)}"/>', "cannot draw"),
                ('<log text="a" when="chance(0.5)"/>', "cannot draw"),
                ('<assert test="chance(0.5)"/>', "cannot draw"),
                ('<log text="a {C.n"/>', "write '{{'"), ('<log text="a } b"/>', "write '}}'"),
                ('<log text="{}"/>', "expected"), ('<assert test="C.n"/>', "true or false"),
                (f'<log text="{"{tick}" * (stated(3) + 1)}"/>', "values in one text")]:
            with self.subTest(effect):
                self.expect(game(effect), cause)
        error, = self.result("check", self.write("g.xml", game('<log text="&lt; {C.m}"/>')),
                             status=1)["errors"]
        self.assertEqual((error["line"], error["column"]), (2, 20))


class StaleReads(ProgramTest):
    ADD = '<add field="C.pal.C.n" value="1"/>\n'
    READ = '<set field="n" to="C.pal.C.n"/>'

    def warnings(self, *parts, **named):
        found = self.result("check", self.write("g.xml", game(*parts, **named)))["warnings"]
        return [(warning["line"], warning["message"]) for warning in found]

    def expect(self, pattern, *parts, **named):
        (_, message), = self.warnings(*parts, **named)
        self.assertRegex(message, pattern)

    def test_both_lines_are_named(self):
        (line, message), = self.warnings(self.ADD + self.READ + self.READ)
        self.assertEqual(line, 3)
        self.assertRegex(message, "before the <add> at g.xml:2: .* in a <let>")

    def test_each_case_has_its_own_remedy(self):
        loop = '<each name="i" in="range(3)">%s</each>'
        deal = '<push field="deck" value="%s.deck[0]"/><erase field="%s.deck" index="0"/>'
        self.expect("earlier turn.*use <add>", loop % '<set field="world.W.n" to="world.W.n + 1"/>')
        self.expect("earlier turn.*Use <take>", loop % (deal % ("world.W", "world.W")))
        self.expect("earlier turn.*field of self",
                    loop % '<add field="world.W.n" value="-i" when="world.W.n >= i"/>')
        for write, read in ("world.W.n", "world.W.n"), ("world.W.n", "W.n"), ("W.n", "world.W.n"):
            self.expect("drop 'world.' and write W.n", scenario=f'<trigger at="1"><add field='
                        f'"{write}" value="1"/><end when="{read} > 3"/></trigger>')

    def test_it_is_seen_through_names_and_procedures(self):
        self.expect("<add>", '<let name="p" value="C.pal"/><add field="p.C.n" value="1"/>'
                    + self.READ)
        self.expect("<add>", '<call procedure="p"><who value="C.pal"/></call>' + self.READ,
                    '<procedure name="p" of="who"><add field="who.C.n" value="1"/></procedure>')

    def test_no_warning_where_the_read_is_right(self):
        for update in [
                self.READ + self.ADD,
                self.ADD + '<set field="n" to="C.foe.C.n + C.n"/><set field="f" to="C.pal.C.f"/>',
                self.ADD + '<set field="pal" to="C.foe"/>' + self.READ,
                f'<if test="C.n > 0">{self.ADD}</if><else>{self.READ}</else>',
                f'<if test="C.f > 0">{self.ADD}</if><if test="C.f <= 0">{self.READ}</if>',
                '<each name="e" in="C" within="2"><set field="e.C.n" to="e.C.n + 1"/></each>',
                '<set field="C.pal.C.deck[0]" to="1"/><set field="n" to="C.pal.C.deck[1]"/>',
                '<add field="C.pal.C.n" value="-C.n"/><remove when="C.pal.C.n <= C.n"/>',
                '<set field="C.pal.Position.xy" to="vector(C.pal.Position.y, C.pal.Position.x)"/>',
                f'{self.ADD}<spawn type="t" when="tick = 1">{self.READ}</spawn>']:
            with self.subTest(update):
                self.assertEqual(self.warnings(update), [])
        both = '<add field="world.W.n" value="1"/><end when="world.W.n > 3"/>'
        self.assertEqual(self.warnings(
            sections=f'<commands><command name="go">{both}</command></commands>',
            scenario=f'{both}<trigger at="1"><shuffle field="world.W.deck"/>{both}</trigger>'), [])


class Logs(ProgramTest):
    def run_game(self, xml, *words, status=0):
        return self.lines("run", self.write("g.xml", xml), *words, status=status)

    def texts(self, xml, *words):
        return [event["text"] for event in self.run_game(xml, *words)[:-1]
                if event["event"] == "log"]

    def test_values_are_printed_and_text_stays_text(self):
        xml = game('<let name="v" value="Position.xy + vector(0.1, 2)"/><log text="{{{C.deck}}} '
                   '{v} {C.pal} {self.type} {if(tick = 1, \'one\', \'b}\')} &quot;%s&#x9b;"/>')
        text = '{[5, 6, 7]} (0.1, 2) none t one "%s?'
        self.assertEqual(self.run_game(xml, "--ticks", 1)[0], {
            "event": "log", "tick": 1, "file": "g.xml", "line": 2, "entity": 1, "type": "t",
            "text": text})
        self.assertEqual(self.tactus("run", "g.xml", "--ticks", 1).stderr,
                         f"g.xml:2: tick 1, t 1: {text}\n")

    def test_a_failed_assert_names_its_values_and_fails_the_run_and_the_tournament(self):
        xml = game('<add field="n" value="2"/><assert test="C.n &lt; 5" text="at {tick}"/>')
        failure, result = self.run_game(xml, "--ticks", 3, status=1)
        self.assertEqual([failure[key] for key in ("event", "tick", "test", "values", "text")],
                         ["assert_failed", 3, "C.n < 5", "C.n is 6", "at 3"])
        self.assertEqual((result["ok"], result["asserts_failed"]), (False, 1))
        match = self.lines("tournament", "g.xml", "--seeds", 1, "--ticks", 4, status=1)[0]
        self.assertEqual(match["asserts_failed"], 2)
        self.assertIn("tick 3, t 1: assert failed: C.n < 5 (C.n is 6)", match["first_failure"])

    def test_the_lowest_ids_are_kept_at_the_limits(self):
        logs, failures, size = stated(0), stated(1), stated(2)
        xml = game(f'<log text="{"é" * size}"/><assert test="id(self) < 2000"/>',
                   scenario='<spawn type="t" count="5000"/>')
        *events, dropped, result = self.run_game(xml, "--ticks", 1, "--threads", 2, status=1)
        self.assertEqual([event["entity"] for event in events],
                         [*range(1, logs + 1), *range(2000, 2000 + failures)])
        self.assertEqual(events[0]["text"], "é" * ((size - 3) // 2) + "...")
        self.assertEqual((dropped["count"], result["asserts_failed"]),
                         (8001 - logs - failures, 3001))

    def test_nothing_is_repeated_or_said_by_a_refused_macro(self):
        xml = game('<log text="{tick}"/>', '<commands><command name="say"><log text="said"/>'
                   '</command><command name="late"><require test="tick > 1"/></command>'
                   '<command name="both"><do command="say"/><do command="late"/></command>'
                   '</commands>', '<spawn type="t"/><log text="start"/>')
        self.assertEqual(self.texts(xml, "--ticks", 3, "--paranoid", "--sync-test", 2, "--commands",
                                    self.write("s", "1 1 both\n2 1 both\n")),
                         ["start", "1", "said", "2", "3"])
        self.tactus("run", "g.xml", "--ticks", 3, "--record", "m.tacreplay")
        self.assertEqual(self.tactus("run", "--resume", "m.tacreplay", "--at", 2).stderr,
                         "g.xml:2: tick 3, t 1: 3\n")

    def test_a_computer_player_logs_and_its_trial_of_a_command_does_not(self):
        xml = game(sections='<commands><command name="go"><log text="went"/></command></commands>'
                   '<components><component name="Mind"><log text="seat {owner}"/>'
                   '<send command="go"/></component></components><types><type name="mind">'
                   '<component class="Mind"/></type></types>'
                   '<computer><level name="easy" type="mind" every="9"/></computer>')
        self.assertEqual(self.texts(xml, "--ticks", 5, "--ai", 1), ["seat 1", "went"])

    def test_a_log_changes_nothing_where_another_effect_would(self):
        """Each of these would alter the layers, the order of rows, an event or a name's scope."""
        xml = game('<spawn type="t" when="tick = 2">#</spawn><remove when="tick = 2"/>'
                   '<emit event="e" delay="3"/><on event="e">@</on>',
                   '<events><event name="e"/></events><components><component name="Data">#'
                   '</component></components><layers name="L" near="u">'
                   '<layer name="k" within="0.5"/><layer name="l" every="2"/>'
                   '</layers><types><type name="u"><component class="Position"/></type></types>'
                   '<commands><command name="go">#<let name="v" value="1"/>'
                   '<require test="v > 0"/></command></commands>',
                   '<spawn type="t" count="2"><component class="Position"><x value="3"/>'
                   '</component></spawn>', '<component class="Data"/><component class="L"/>')
        self.write("plain.xml", re.sub("[#@]", "", xml))
        self.tactus("run", "plain.xml", "--ticks", 8, "--record", "m.tacreplay")
        self.write("g.xml", xml.replace("#", '<log text="x"/>')
                   .replace("@", '<log text="{sender_x}"/>'))
        self.assertTrue(self.result("replay", "verify", "m.tacreplay", "--game", "g.xml",
                                    "--by-id")["ok"])
        self.assertIn("reads as zero", self.tactus("check", "g.xml").stderr)

    def test_they_can_be_added_to_an_old_replay(self):
        count = '<add field="n" value="1"/>'
        self.run_game(game(count), "--ticks", 5, "--record", "m.tacreplay")
        self.write("g.xml", game(count + '<log text="n={C.n}" when="tick = 2"/>'))
        self.assertIn("g.xml:2: tick 2, t 1: n=2",
                      self.tactus("replay", "verify", "m.tacreplay", "--game", "g.xml").stdout)
        self.write("g.xml", game(count + '<assert test="C.n != 4"/>'))
        found = self.lines("replay", "verify", "m.tacreplay", "--game", "g.xml", status=1)[0]
        self.assertEqual((found["cause"], found["ticks"], found["log"][0]["tick"]),
                         ("assert", 5, 4))
        why = ("replay", "why", "m.tacreplay", "--entity", "a", "--tick", 4, "--game", "g.xml")
        self.assertEqual(self.result(*why)["summary"][0],
                         "The assert C.n != 4 failed at g.xml:2: C.n is 4.")
        self.write("g.xml", game(count * 2))
        self.assertIn("does not reproduce", self.tactus(*why, status=1).stderr)

    def test_the_server_limits_their_rate(self):
        self.write("g.xml", game('<log text="x"/><assert test="tick != 3 or id(self) > 1"/>',
                                 scenario='<spawn type="t" count="600"/>'))
        self.program = SERVER
        events = self.lines("g.xml", "--bind", "127.0.0.1", "--port", 0, "--hidden", "--players", 0,
                            "--ai", 1, "--ticks", 4)
        names = [event["event"] for event in events]
        dropped = sum(event["count"] for event in events if event["event"] == "log_dropped")
        self.assertEqual((names.count("log") + dropped, names.count("assert_failed")), (2400, 1))
        self.assertLess(names.count("log"), 1600)


class WaitingComputers(ProgramTest):
    """The player's first command is accepted on tick 2, and it drops all the later ones."""

    def setUp(self):
        super().setUp()
        self.write("g.xml", game(
            sections='<commands><command name="go"><arg name="to" type="int"/>'
            '<require test="world.W.n = 0" reason="gone already"/><set field="world.W.n" to="1"/>'
            '</command></commands><components><component name="Mind">'
            '<assert test="tick != 5"/><send command="go"><to value="7"/></send></component>'
            '</components><types><type name="mind"><component class="Mind"/></type></types>'
            '<computer><level name="easy" type="mind" every="1"/></computer>')
            .replace("<game>", '<game waits="true">'))

    def test_a_failed_assert_gives_the_seat_and_the_tick_of_the_match(self):
        failure, result = self.lines("run", "g.xml", "--ai", 1, status=1)
        self.assertEqual([failure[key] for key in ("event", "tick", "seat", "entity", "values")],
                         ["assert_failed", result["ticks"], 1, None, "tick is 5"])
        self.assertEqual((result["waiting"], result["asserts_failed"]), (True, 1))
        match = self.lines("tournament", "g.xml", "--seeds", 1, status=1)[0]
        self.assertIn("tick 2, mind of seat 1: assert failed", match["first_failure"])

    def test_the_last_dropped_command_is_named(self):
        self.assertIn("could not give was go to=7 from seat 1: gone already\n",
                      self.tactus("run", "g.xml", "--ai", 1, status=1).stderr)

    def test_the_server_prints_the_failure_during_the_wait(self):
        with subprocess.Popen(
                [SERVER, "g.xml", "--bind", "127.0.0.1", "--port", "0", "--hidden", "--players",
                 "0", "--ai", "1"], cwd=self.folder, text=True,
                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
            deadline = threading.Timer(20, server.kill)
            deadline.start()
            failure = next((line for line in server.stderr if "assert failed" in line), "")
            deadline.cancel()
            server.kill()
        self.assertIn("tick 2, mind of seat 1: assert failed: tick != 5", failure)


class Writers(ProgramTest):
    def writers(self, xml):
        """Plays the game with 1 for its # sign, and verifies that with 2."""
        self.tactus("run", self.write("g.xml", xml.replace("#", "1")), "--ticks", 2, "--record",
                    "m.tacreplay")
        self.write("g.xml", xml.replace("#", "2"))
        return self.lines("replay", "verify", "m.tacreplay", "--game", "g.xml",
                          status=1)[0]["writers"]

    def test_the_scenario_is_a_writer_and_a_send_is_not(self):
        commands = "".join(f'<command name="c{i}"/>' for i in range(8))
        sends = "".join(f'<send command="c{i}"/>' for i in range(8))
        self.assertEqual(self.writers(game(
            sections=f'<commands>{commands}</commands><components><component name="Mind">{sends}'
            '</component></components><types><type name="mind"><component class="Mind"/></type>'
            '</types><computer><level name="easy" type="mind"/></computer>',
            scenario='<spawn type="t" name="a"/>\n<set field="@a.C.n" to="#"/>')),
            ["the scenario (g.xml:3)"])

    def test_a_spawn_of_another_type_is_not(self):
        spawn = '<spawn type="%s" when="tick = 9"><component class="C"><n value="4"/></component>' \
                '</spawn>\n'
        self.assertEqual(self.writers(game(
            spawn % "u" + spawn % "t" + spawn % "if(C.n > 0, u, v)" + spawn % "if(C.n > 0, u, t)"
            + '<set field="n" to="#"/>', '<types><type name="u"><component class="C"/></type>'
            '<type name="v"><component class="C"/></type></types>')),
            ["C (g.xml:3)", "C (g.xml:5)", "C (g.xml:6)"])

    def test_a_full_list_is_named_with_its_component(self):
        self.write("g.xml", game('<push field="deck" value="1"/>'))
        self.assertIn("the list 'C.deck' was", self.tactus("run", "g.xml", "--ticks", 2).stderr)


class Why(ProgramTest):
    def why(self, xml, entity=1, tick=1, script=""):
        self.tactus("run", self.write("g.xml", xml), "--ticks", tick, "--record", "m.tacreplay",
                    "--overwrite", "--commands", self.write("s", script + "\n"))
        words = ("replay", "why", "m.tacreplay", "--tick", tick, "--entity", entity)
        answer = self.result(*words)
        self.assertTrue(answer["as_recorded"])
        return answer, self.tactus(*words).stdout

    def test_it_leads_with_the_reason_and_rounds_only_for_people(self):
        for rule, reason in [("C.f < 0.25", "C.f is 0.33, not under 0.25"),
                             ("tick > 0 and 0.334 <= C.f", "C.f is 0.33333, less than 0.334"),
                             ("C.n > tick or not C.enabled",
                              "C.n is 0, not over tick, which is 1, and C.enabled is true")]:
            answer, text = self.why(game(
                '<set field="f" to="1.0 / 3"/>',
                part=f'<component class="Motion"><activation>{rule}</activation></component>'))
            self.assertEqual(answer["summary"], [
                "C.f rose from 0 to 0.33: t 1 set it to 0.33 at g.xml:2.",
                f"t 1 did not run Motion, because {reason}."])
            self.assertEqual(text.splitlines()[1:3], answer["summary"])
            self.assertEqual(answer["steps"][0]["new"], 21845 / 65536)

    def test_what_became_of_each_queued_write(self):
        xml = game('<add field="@a.C.n" value="5"/><set field="@a.C.n" to="10 * id(self)"/>'
                   '<push field="@a.C.deck" value="9"/><set field="C.foe.C.n" to="1"/>',
                   scenario='<spawn type="t" name="a"/><spawn type="t"/>')

        def writes(entity):
            answer, _ = self.why(xml, entity)
            return answer["summary"], [
                (step["by"], step["op"], step["outcome"], step.get("old"), step.get("new"))
                for step in answer["steps"] if step["kind"] == "write"]
        second = [(2, "add", "applied", 15, 20), (2, "set", "lost", 0, 10),
                  (2, "push", "full", None, None)]
        summary, steps = writes(1)
        self.assertEqual(steps, [(1, "add", "applied", 10, 15), (1, "set", "applied", 0, 10),
                                 (1, "push", "applied", 3, 4), (1, "set", "ignored", None, None),
                                 *second])
        self.assertRegex(summary[0], "^C.n rose from 0 to 20: ")
        self.assertIn("lost to the set to 10 by t 1, whose id is lower", summary[2])
        self.assertEqual(writes(2)[1][:3], second)

    def test_commands_handlers_deciders_and_triggers_are_traced(self):
        xml = game('<on event="e" when="tick = 2"><let name="v" value="C.n + 1"/></on>',
                   '<events><event name="e"/></events><commands><command name="pay"><units/>'
                   '<add field="C.n" value="7"/></command><command name="no"><units/>'
                   '<require test="C.n < 7"/></command><command name="both"><units/>'
                   '<do command="pay"/><do command="no"/></command></commands><machine name="M">'
                   '<state name="a"><go to="b" when="tick = 2"/></state><state name="b"><enter>'
                   '<set field="C.n" to="3"/></enter></state></machine>',
                   '<spawn type="t" owner="1"/><trigger when="tick > 1"><emit event="e"/>'
                   '<set field="W.n" to="4"/></trigger>', '<component class="M"/>')
        answer, _ = self.why(xml, tick=2, script="2 1 both units=1")
        self.assertEqual([(step["what"], step["value"], step["values"]) for step in answer["steps"]
                          if step["kind"] in ("test", "let")], [
            ("require C.n < 7", False, {"C.n": 7}), ("test tick = 2", True, {"tick": 2}),
            ('<on event="e" when="tick = 2">', True, {"tick": 2}), ("v", 4, {"C.n": 3})])
        self.assertEqual([(step["stage"], step["outcome"]) for step in answer["steps"]
                          if step["kind"] == "write"], [("commands", "undone"), ("M", "applied")])
        self.assertIn("both was refused", answer["summary"][0])
        answer, text = self.why(xml, "world", 2)
        self.assertEqual(answer["summary"],
                         ["W.n rose from 0 to 4: the world set it to 4 at g.xml:2."])
        self.assertIn('yes  <trigger when="tick > 1"> fires', text)

    def test_a_long_loop_is_summarised_and_keeps_the_turn_that_acted(self):
        answer, text = self.why(game('<each name="i" in="range(5000)"><add field="n" value="i" '
                                     'when="i = 4321"/></each>'))
        self.assertEqual([step["value"] for step in answer["steps"] if step["kind"] == "turn"],
                         [0, 1, 4321])
        self.assertIn("5000 turns, of which 4997 not shown", text)
        answer, text = self.why(game(
            '<each name="i" in="range(100)"><add field="n" value="1"/></each>'))
        self.assertRegex(answer["summary"][0], "^C.n rose from 0 to 100: .* and 98 more")
        self.assertLess(len(text.splitlines()), 20)
        answer, _ = self.why(game(
            f'<each name="i" in="range({stated(5) + 9})"><add field="n" value="1"/></each>'))
        self.assertEqual(len(answer["steps"]), stated(5))
        self.assertGreater(answer["steps_dropped"], 0)

    def test_a_sort_shows_the_list_before_and_after(self):
        answer, text = self.why(game('<sort field="deck"/><set field="deck[0]" to="9"/>'
                                     '<sort field="deck"/>'))
        self.assertIn("C.deck went from [9, 6, 7] to [6, 7, 9]: t 1 sorted it at g.xml:2.",
                      answer["summary"])
        self.assertIn('<sort field="deck"/>: stays [5, 6, 7]', text)
        self.assertEqual((answer["steps"][-1]["old"], answer["steps"][-1]["new"]),
                         ([9, 6, 7], [6, 7, 9]))
        answer, text = self.why(game(
            '<field name="big" type="int" max="99"/><each name="i" in="range(99)">'
            '<push field="big" value="i"/></each><shuffle field="big"/>'))
        self.assertEqual(answer["steps"][-1]["old"], list(range(stated(6))))
        self.assertRegex(text, f"and {99 - stated(6)} more.: t 1 shuffled it")

    def test_the_end_of_the_match_is_told(self):
        command = '<commands><command name="quit"><units/><end winner="1"/></command></commands>'
        for xml, script in [(game('<end winner="1"/>'), ""),
                            (game(sections=command), "1 1 quit units=1")]:
            for entity in (1, "world"):
                self.assertEqual(self.why(xml, entity, script=script)[0]["summary"],
                                 ["The match ended, and seat 1 won: t 1 ran <end> at g.xml:2."])

    def test_a_list_is_not_given_the_value_of_its_length_or_its_holder(self):
        answer, _ = self.why(game(
            '<call procedure="mark"><list value="@a.C.deck"/></call>'
            '<assert test="length(C.deck) = 3"/>',
            '<procedure name="mark" of="list"><push field="list" value="1"/></procedure>'))
        self.assertEqual([step["values"] for step in answer["steps"]], [{}, {"length(C.deck)": 3}])

    def test_commands_calls_and_comparisons_show_their_values(self):
        answer, text = self.why(game(
            sections='<function name="row" of="c">c / 6</function>'
            '<function name="far" of="c">c > 9</function>\n<commands><command name="go"><units/>'
            '<arg name="to" type="int"/><require test="row(to + 12) > to - 3"/>'
            '<require test="far(to)"/></command></commands>'), script="1 1 go to=4 units=1")
        self.assertIn("command go to=4 from seat 1", text)
        self.assertEqual([(step["what"], step["line"], step["values"])
                          for step in answer["steps"]], [
            ("go", None, {"to": 4}),
            ("require row(to + 12) > to - 3", 3,
             {"row(to + 12)": 2, "to - 3": 1, "to + 12": 16, "to": 4}),
            ("require far(to)", 3, {"to": 4})])

    def test_tick_0_explains_the_scenario(self):
        xml = game(scenario='<spawn type="t" name="a"><component class="C"><n value="3"/>'
                   '</component></spawn>\n<push field="@a.C.deck" value="8"/>')
        self.assertEqual(self.why(xml, "a", 0)[0]["summary"], [
            "C.n rose from 0 to 3: t 1 set it to 3 at g.xml:2.",
            "C.deck went from 3 to 4 items: the world pushed 8 at g.xml:3."])
