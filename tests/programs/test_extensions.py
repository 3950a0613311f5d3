"""Add-ons and modules."""
import os
import re
import subprocess

from support import SOURCE, TACTUS
from test_network import NetworkTest

HORDE = re.search(r"```xml\n(.*?)```", (SOURCE / "docs/extending.md").read_text(), re.S)[1]


class AddOns(NetworkTest):
    def damage(self, replay):
        entities = self.result("replay", "dump", replay, "--tick", 0)["entities"]
        return {e["components"]["Rifle"]["damage"] for e in entities if e["type"] == "survivor"}

    def test_they_apply_in_order_and_travel_in_the_replay(self):
        self.write("horde/mod.xml", HORDE)
        self.write("more/mild.xml", "<include file='parts/types.xml'/>".join(["<game>", "</game>"]))
        self.write("more/parts/types.xml", "<types><type name='survivor' extend='true'><component "
                   "class='Rifle'><damage value='2'/></component></type></types>")
        run = ["run", "zombies", "--ticks", 20, "--ai", 1, "--overwrite", "--record", "m.tacreplay"]
        self.assertGreater(self.result(*run, "--mod", "horde")["entities"], 200)
        self.assertEqual(self.damage("m.tacreplay"), {50})
        self.assertLess(self.result(*run, "--mod", "horde", "--param", "count=5")["entities"], 30)
        self.result(*run, "--mod", "horde/", "--mod", "more/mild.xml")
        self.assertEqual(self.damage("m.tacreplay"), {2})

        verify = ["replay", "verify", "m.tacreplay"]
        self.tactus(*verify, "--game", "zombies", "--mod", "horde", "--mod", "more/mild.xml")
        failure = self.result(*verify, "--game", "zombies", "--mod", "more/mild.xml", status=1)
        self.assertIn("--mod more/mild.xml", failure["reproduce"])
        self.assertIn("goes with --game", self.tactus(*verify, "--mod", "horde", status=2).stderr)
        os.remove(self.folder / "horde/mod.xml")
        self.tactus(*verify)

    def test_a_lockstep_client_is_sent_them(self):
        self.write("horde/mod.xml", HORDE)
        server = self.serve("--mod", "horde", "--ticks", 50, "--speed", "max", "--record",
                            "m.tacreplay")
        self.assertEqual(self.bot("--sync", "lockstep").finish()["hash"], server.finish()["hash"])
        self.assertEqual(self.damage("m.tacreplay"), {50})

    def test_mistakes_name_the_add_ons_own_file(self):
        self.write("a b/x.xml", "<game>\n<param name='cont' default='1' extend='true'/>\n"
                   "<param name='count' default='1' max='2' extend='true'/></game>")
        errors = self.result("check", "zombies", "--mod", "a b/x.xml", status=1)["errors"]
        self.assertEqual([(e["file"], e["line"]) for e in errors],
                         [("a b/x.xml", 2), ("a b/x.xml", 3)])
        twice = ["--mod", self.write("y.xml", "<types><type name='imp'/></types>")] * 2
        error, = self.result("check", "zombies", *twice, status=1)["errors"]
        self.assertRegex(error["message"], r"declared already, at .*y\.xml:1$")
        for mod, said in (("a b", "holds no mod.xml"), ("gone", "no file or folder gone")):
            self.assertIn(said, self.tactus("run", "zombies", "--mod", mod, status=2).stderr)
        self.assertIn("at most 64",
                      self.tactus("run", "zombies", *["--mod", "a b/x.xml"] * 65, status=2).stderr)


class Modules(NetworkTest):
    REPLAY = "g/replays/first.tacreplay"
    MODULE = ["--module", "g/module.so"]

    def setUp(self):
        super().setUp()
        self.tactus("new", "g", "--native")

    def rebuild(self, *changes):
        source = self.folder / "g/drift.c"
        for old, new in changes:
            self.assertIn(old, source.read_text())
            source.write_text(source.read_text().replace(old, new))
        subprocess.run(source.with_name("build.sh"), env={**os.environ, "TACTUS": TACTUS},
                       check=True)

    def test_without_it_the_game_says_what_it_lacks(self):
        self.assertIn("no component 'Drift'; one in C needs its --module",
                      self.tactus("run", "g", status=2).stderr)

    def test_without_it_a_replay_can_only_be_watched(self):
        with_it = self.tactus("replay", "dump", self.REPLAY, *self.MODULE)
        without = self.tactus("replay", "dump", self.REPLAY)
        self.assertEqual((with_it.stdout, with_it.stderr), (without.stdout, ""))
        self.assertIn("turn_at=", without.stdout)
        self.assertIn("takes Drift from a module", without.stderr)
        self.assertIn("--module", self.tactus("replay", "verify", self.REPLAY, status=2).stderr)
        self.assertNotIn(b"module.so", (self.folder / self.REPLAY).read_bytes())

    def test_another_build_is_tried_and_named(self):
        self.rebuild(("static void update", "int padding = 1;\nstatic void update"))
        self.assertIn("another build",
                      self.tactus("replay", "dump", self.REPLAY, *self.MODULE).stderr)
        self.tactus("replay", "verify", self.REPLAY, *self.MODULE)
        self.rebuild(("tick + 40", "tick + 41"))
        failure = self.tactus("replay", "verify", self.REPLAY, *self.MODULE, status=1).stdout
        for part in ("Drift.turn_at: expected 41, actual 42", "another build",
                     "--module g/module.so"):
            self.assertIn(part, failure)

    def test_an_older_revision_serves_the_replays_that_recorded_it(self):
        self.rebuild((".revision = 1", ".revision = 2"), ("tick + 40", "tick + delay"),
                     ("update(tac_step *step, const tac_rows *rows)",
                      "turn(tac_step *step, const tac_rows *rows, int delay)"),
                     ("static const tac_component_desc drift",
                      "static void update(tac_step *s, const tac_rows *r) { turn(s, r, 9); }\n"
                      "static const tac_component_desc drift"))
        refused = self.tactus("replay", "verify", self.REPLAY, *self.MODULE, status=2)
        self.assertIn("needs revision 1", refused.stderr)
        self.rebuild(("{&drift}", "{&drift, &old}"),
                     ("tac_natives tac_module",
                      "static void before(tac_step *s, const tac_rows *r) { turn(s, r, 40); }\n"
                      'static const tac_component_desc old = {"Drift", 1, .fields = fields, '
                      ".field_count = 2, .uses = uses, .use_count = 4, .update = before};\n"
                      "tac_natives tac_module"))
        self.tactus("replay", "verify", self.REPLAY, *self.MODULE)
        self.tactus("replay", "verify", self.REPLAY, *self.MODULE, "--game", "g", status=1)

    def test_a_resumed_match_takes_the_newest_revision_and_its_new_field(self):
        self.rebuild((".revision = 1", ".revision = 2"), ("{&drift}", "{&drift, &old}"),
                     ('"turn_at", .kind = TAC_INT},',
                      '"turn_at", .kind = TAC_INT}, {"mood", TAC_INT, .initial = 7},'),
                     ("tac_natives tac_module",
                      'static const tac_component_desc old = {"Drift", 1, .fields = fields, '
                      ".field_count = 2, .uses = uses, .use_count = 4, .update = update};\n"
                      "tac_natives tac_module"))
        done = self.tactus("run", "--resume", self.REPLAY, "--at", 10, *self.MODULE, "--ticks", 60,
                           "--record", "on.tacreplay")
        self.assertIn("Drift has revision 2, not 1", done.stderr)
        self.tactus("replay", "verify", "on.tacreplay", *self.MODULE)
        old, new = (self.tactus("replay", "dump", name, "--tick", 60).stdout
                    for name in (self.REPLAY, "on.tacreplay"))
        self.assertIn(" mood=7", new)
        self.assertEqual(new.replace(" mood=7", "").splitlines()[1:], old.splitlines()[1:])

    def test_a_script_says_that_it_needs_it(self):
        printed = self.tactus("replay", "commands", self.REPLAY)
        self.assertIn("lacks the module that has Drift", printed.stdout)
        self.rebuild(("tick + 40", "tick + 41"))
        done = self.tactus("run", "g", *self.MODULE, "--commands",
                           self.write("s.txt", printed.stdout), status=1)
        self.assertIn("give the same build of it with --module", done.stderr)

    def test_a_match_is_mirrored_without_it_and_simulated_with_it(self):
        server = self.launch("g", *self.MODULE, "--players", 2, "--ticks", 100, "--speed", "max")
        self.port = server.until("listening")["port"]
        refused = self.bot("--sync", "lockstep")
        refused.finish(status=2)
        self.assertIn("only a mirror", refused.errors)
        mirror, lockstep = self.bot(), self.bot("--sync", "lockstep", *self.MODULE)
        self.assertEqual(lockstep.finish()["hash"], server.finish()["hash"])
        mirrored = mirror.finish()
        self.assertEqual((mirrored["ticks"], mirrored["desyncs"]), (100, 0))
        self.assertIn("takes Drift from a module", mirror.errors)
        self.assertEqual(lockstep.errors, "")

    def test_what_is_not_a_module_is_refused(self):
        def refusal(path):
            return self.tactus("run", "g", "--module", path, status=2).stderr

        self.assertIn("cannot open libm.so.6", refusal("libm.so.6"))
        self.assertIn("cannot load the module g/game.xml", refusal("g/game.xml"))
        self.assertIn("is a folder", refusal("g"))
        self.rebuild(('.name = "speed"', '.name = "top speed"'))
        self.assertIn("Drift: fields[0] needs a name", refusal("g/module.so"))
        self.rebuild(("tac_module", "other"))
        self.assertIn("does not define tac_module", refusal("g/module.so"))

    def test_a_module_for_another_major_version_is_refused_before_it_is_called(self):
        # Without the header's macro, the entry point has the name that release 1.0 gave it.
        entry = "tac_natives tac_module(void)\n{"
        source = (self.folder / "g/drift.c").read_text()
        for name, major in (("tac_module", 1), ("tac_module_v3", 3)):
            for call in ("__builtin_trap", "tac_function_of_that_version"):
                self.write("g/drift.c", source)
                self.rebuild((entry, "#undef tac_module\nvoid tac_function_of_that_version(void);\n"
                                     f"TAC_API tac_natives {name}(void)\n{{ {call}();"))
                self.assertRegex(
                    self.tactus("run", "g", *self.MODULE, status=2).stderr,
                    rf"module g/module\.so was built for Tactus {major}\.x, .* 2\..*; rebuild it")
        self.write("g/drift.c", source)
        self.rebuild()
        self.tactus("replay", "verify", self.REPLAY, *self.MODULE)

    def test_a_function_that_the_program_lacks_is_named(self):
        self.rebuild(("static void update", "void tac_absent(void);\nstatic void update"),
                     ("turn_at[row] = tick", "tac_absent(), turn_at[row] = tick"))
        self.assertRegex(self.tactus("run", "g", *self.MODULE, status=2).stderr,
                         "cannot load the module g/module.so.*tac_absent")

    def test_what_it_prints_or_does_to_its_process_affects_only_its_own_job(self):
        self.rebuild(("static void update", "#include <stdio.h>\n#include <stdlib.h>\n"
                                            "static void update"),
                     ("    tac_fixed speed =", '    if (tick == 3) puts("from the module");\n'
                                               "    if (tick == 7) exit(0);\n"
                                               "    tac_fixed speed ="))
        done = self.tactus("replay", "verify", self.REPLAY, *self.MODULE, "--ticks", 5)
        self.assertRegex(done.stdout, r"^from the module\nok ")
        done = self.tactus("replay", "verify", self.REPLAY, *self.MODULE, status=1)
        self.assertIn("exited with status 0 in tick 7", done.stderr)
        done = self.tactus("tournament", "g", *self.MODULE, "--seeds", 2, "--ai", 1, status=2)
        self.assertEqual(done.stderr.count("exited with status 0 after tick 6"), 2)
