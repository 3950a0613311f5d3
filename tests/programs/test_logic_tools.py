"""tactus plan, graph, replay why and replay events, and the sandbox."""
import json
import os
import unittest
from pathlib import Path

from support import ProgramTest

DATA = os.environ.get("TACTUS_TEST_DATA")
SOLDIER = """<goap name="soldier">
  <fact name="armed" initial="true"/><fact name="loaded"/><fact name="enemy_down"/>
  <action name="load" cost="1" pre="armed !loaded" effect="loaded"/>
  <action name="fire" cost="2.5" pre="loaded" effect="enemy_down !loaded"/>
  <action name="holster" pre="enemy_down" effect="!armed !loaded"/>
  <goal name="win" want="enemy_down"/>
  <goal name="odd" want="loaded !armed"/>
</goap>"""


def domain(problem):
    lines = ['<game><goap name="p">']
    lines += [f'<fact name="{fact}" initial="{fact in problem["init"]}"/>'
              for fact in problem["facts"]]
    for action in problem["actions"]:
        effect = action["add"] + ["!" + fact for fact in action["del"] if fact not in action["add"]]
        lines.append(f'<action name="{action["name"]}" cost="{action["cost"]}" '
                     f'pre="{" ".join(action["pre"])}" effect="{" ".join(effect)}"/>')
    lines.append(f'<goal name="g" want="{" ".join(problem["goal"])}"/></goap></game>')
    return "\n".join(lines)


class Plan(ProgramTest):
    def plan(self, *words, status=0):
        return self.result("plan", self.write("g.xml", SOLDIER), *words, status=status)

    def test_the_cheapest_plan_is_printed(self):
        plan = self.plan("--goap", "soldier", "--goal", "win")
        self.assertEqual((plan["cost"], plan["actions"], plan["expanded"]),
                         (3.5, ["load", "fire"], 2))
        self.assertEqual(self.plan("--goal", "win", "--assume", "loaded")["actions"], ["fire"])

    def test_no_plan_says_why(self):
        plan = self.plan("--goal", "win", "--assume", "!armed", status=1)
        self.assertEqual((plan["cost"], plan["unreachable"]), (None, ["enemy_down"]))
        self.assertIn("cannot all hold at once",
                      self.tactus("plan", "g.xml", "--goal", "odd", status=1).stderr)
        self.assertTrue(self.plan("--goal", "win", "--max-nodes", 1, status=1)["gave_up"])
        self.assertIn("win, odd", self.plan("--goal", "wn", status=2)["error"])

    @unittest.skipUnless(DATA, "TACTUS_TEST_DATA is not set")
    def test_competition_problems_get_valid_plans_of_the_published_cost(self):
        files = sorted(Path(DATA, "strips").glob("*.json"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file.name):
                problem = json.loads(file.read_text())
                plan = self.result("plan", self.write("p.xml", domain(problem)))
                actions = {action["name"]: action for action in problem["actions"]}
                state = set(problem["init"])
                for step in map(actions.get, plan["actions"]):
                    self.assertLessEqual(set(step["pre"]), state)
                    state = state - set(step["del"]) | set(step["add"])
                self.assertLessEqual(set(problem["goal"]), state)
                self.assertEqual(sum(actions[name]["cost"] for name in plan["actions"]),
                                 problem["optimal_cost"])
                self.assertEqual(plan["cost"], problem["optimal_cost"])


class Graph(ProgramTest):
    def test_a_machine_a_tree_and_a_domain(self):
        for name, kind, words in [("Guard", "machine", r"push\nwhen alive(Sensor.target)"),
                                  ("Fight", "tree", "while Health.hp < 30"),
                                  ("Burglar", "goap", r"unlock\nruns Approach")]:
            graph = self.result("graph", "village", name)
            self.assertEqual(graph["kind"], kind)
            self.assertIn(words, graph["dot"])
            self.assertEqual(graph["dot"].count("{"), graph["dot"].count("}"))
        self.assertIn("Guard", self.tactus("graph", "village", status=2).stderr)


class Village(ProgramTest):
    def setUp(self):
        super().setUp()
        self.result("run", "village", "--ticks", 340, "--record", "v.tacreplay", "--paranoid")

    def why(self, entity, tick=330):
        answer = self.result("replay", "why", "v.tacreplay", "--tick", tick, "--entity", entity)
        return ({decider["name"]: decider for decider in answer["deciders"]},
                {entry["component"]: entry for entry in answer["components"]})

    def test_why_shows_states_paths_plans_orders_and_rules(self):
        deciders, components = self.why("guard")
        self.assertEqual([state["state"] for state in deciders["Guard"]["states"]],
                         ["alarm", "arms", "voice", "calling"])
        self.assertEqual(deciders["Guard"]["interrupted"], [["patrol", "southward"]])
        self.assertEqual(deciders["Fight"]["path"], ["selector", "engage"])
        self.assertEqual(components["Die"]["gates"], [
            {"kind": "rule", "what": "Health.hp <= 0", "allows": False,
             "values": "Health.hp is 100"}])
        burglar = self.why("@burglar", tick=10)[0]["Burglar"]
        self.assertEqual((burglar["goal"], burglar["plan"]),
                         ("rich", ["take_key", "unlock", "steal", "slip_away"]))
        orders = self.why(29)[0]["Duties"]
        self.assertEqual([orders["running"]["order"], orders["queue"][0]["order"]],
                         ["go", "attack"])
        self.assertIn("no entity", self.tactus("replay", "why", "v.tacreplay", "--tick", 5,
                                               "--entity", 999, status=2).stderr)

    def test_events_have_senders_and_handlers_and_reach_the_state_track(self):
        named = {entity["name"]: entity["id"] for entity in
                 self.result("replay", "dump", "v.tacreplay", "--tick", 0)["entities"]}
        (call,) = self.lines("replay", "events", "v.tacreplay", "--event", "help")
        self.assertEqual((call["sender"], call["handlers"]),
                         (named["guard"], [{"component": "Squad", "entity": named["militia"]}]))

        def brief(*words):
            return sorted((event["tick"], event["event"], event["sender"], str(event["arguments"]))
                          for event in self.lines("replay", "events", "v.tacreplay", *words))
        self.assertEqual(brief("--shown"), [event for event in brief() if event[1] != "blow"])
        self.assertEqual(brief("--entity", "militia"), brief("--entity", named["militia"]))
        self.assertIn("help", [event[1] for event in brief("--entity", "militia")])


class Sandbox(ProgramTest):
    def test_undo_and_redo_are_recorded_as_edits_and_the_replay_verifies(self):
        self.write("script", "param sandbox=true\n"
                   "20 1 edit entity=@guard field=Health-hp index=0 value=7\n"
                   "21 1 edit-remove entity=@guard\n"
                   "22 1 undo\n22 expect @guard.Health.hp = 7 and length(@guard.Guard.active) = 2\n"
                   "23 1 undo\n23 expect @guard.Health.hp = 100\n"
                   "24 1 undo\n25 1 redo\n26 1 redo\n26 expect not alive(@guard)\n")
        result = self.result("run", "village", "--commands", "script", "--ticks", 30,
                             "--record", "s.tacreplay")
        self.assertEqual((result["expectations"], result["refused"]), (3, 1))
        self.assertEqual(self.result("replay", "verify", "s.tacreplay")["hash"], result["hash"])
        recorded = self.tactus("replay", "commands", "s.tacreplay").stdout
        self.assertIn("22 1 edit-revive type=guard", recorded)
        self.assertNotIn("redo", recorded)

    def test_only_a_sandbox_has_edits(self):
        self.write("script", "1 1 edit-remove entity=1\n")
        self.tactus("run", "village", "--commands", "script", "--ticks", 2, status=2)
