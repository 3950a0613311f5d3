"""The limits, as docs/limits.md states them: each is reached, and refused past that, under a cap on
memory and on processor time. Those that take long run only if TACTUS_TEST_LONG is set."""
import base64
import itertools
import os
import re
import resource
import subprocess
import unittest
import zlib
from pathlib import Path

from map_support import layer, objects, tmx
from support import SOURCE, TACTUS, ProgramTest

MIB = 1 << 20
SANITIZED = b"__asan_init" in Path(TACTUS).read_bytes()
long_test = unittest.skipUnless(os.environ.get("TACTUS_TEST_LONG"), "TACTUS_TEST_LONG is not set")


def stated(what, place=0):
    """A number from the row of the manual's table that starts with those words."""
    row, = re.findall(rf"(?m)^\| {re.escape(what)}[^|]*\|(.*)",
                      (SOURCE / "docs" / "limits.md").read_text())
    return int(re.findall(r"\d[\d,]*\d|\d", row)[place].replace(",", ""))


def each(pattern, count):
    """The pattern that many times, with # counting from 0 and ^ one ahead of it."""
    if "#" not in pattern and "^" not in pattern:
        return pattern * count
    template = pattern.replace("#", "{0}").replace("^", "{1}")
    return "".join(map(template.format, range(count), range(1, count + 1)))


def game(sections="", scenario='<spawn type="t"/>', inside="", part=""):
    """It has a type t with a component C, which holds `inside`, and with `part` besides."""
    return (f'<game tick-rate="60"><components><component name="C"><field name="n" type="int"/>'
            f'{inside}</component></components><types><type name="t"><component class="C"/>{part}'
            f'</type></types>{sections}<scenario name="s">{scenario}</scenario></game>')


def decider(tag, inside, attributes=""):
    return game(f'<{tag} name="D" {attributes}>{inside}</{tag}>', part='<component class="D"/>')


def rule(expression, sections=""):
    return game(sections, inside=f'<set field="n" to="{expression}"/>')


def components(count):
    return "<components>" + each('<component name="C#"><field name="n" type="int"/>'
                                 '<add field="n" value="1"/></component>', count) + "</components>"


def command(inside):
    return game('<commands><command name="a"/>'
                f'<command name="b">{inside}</command></commands>')


COUNTER = '<add field="n" value="1"/>'
# What the row starts with, the number's place in it, and a game that has so many.
COUNTS = [
    ("Types", 0, lambda n: game(
        f"""<types>{each('<type name="t#" extends="t"/>', n - 1)}</types>""")),
    ("Types", 1, lambda n: game(components(n - 1))),
    ("Nesting of XML", 0, lambda n: game(
        inside=each('<if test="tick > 0">', n - 4) + COUNTER + each("</if>", n - 4))),
    ("Nesting of XML", 0, lambda n: game(
        f"""<types>{each('<type name="t#" extends="t^"/>', n)}<type name="t{n}"/></types>""")),
    ("An expression", 0, lambda n: rule("(" * n + "tick" + ")" * n)),
    ("An expression", 1, lambda n: rule("tick" + " + tick" * (n - 1))),
    ("A function's", 0, lambda n: rule(
        f"f({', '.join('1' * n)})", f'<function name="f" of="{each("a# ", n)}">a0</function>')),
    ("A function's", 1, lambda n: rule("f1()", each(
        '<function name="f#">f^()</function>', n) + f'<function name="f{n}">1</function>')),
    ("A procedure's", 0, lambda n: game(
        f'<procedure name="p" of="{each("a# ", n)}">{COUNTER}</procedure>',
        inside=f"""<call procedure="p">{each('<a# value="tick"/>', n)}</call>""")),
    ("A procedure's", 1, lambda n: game(
        each('<procedure name="p#"><call procedure="p^"/></procedure>', n)
        + f'<procedure name="p{n}"/>', inside='<call procedure="p1"/>')),
    ("Numbers in a range", 0, lambda n: rule(f"count(i in range({n}))")),
    ("A look's widgets", 0, lambda n: game(f"<look>{each('<panel/>', n)}</look>")),
    ("A look's widgets", 1, lambda n: game(
        "<look><panel>" + each('<list name="v#" in="t">', min(n, 50)) + "</list>" * min(n, 50)
        + "</panel></look>")),
    ("A name", 0, lambda n: game(f'<types><type name="{"a" * n}"/></types>')),
    ("Values in an enumeration", 0, lambda n: game(f'<enum name="E" values="{each("v# ", n)}"/>')),
    ("Items in a list", 0, lambda n: game(inside=f'<field name="l" type="int" max="{n}"/>',
                                          scenario="")),
    ("Arguments and", 0, lambda n: game(inside=each('<let name="v#" value="tick"/>', n))),
    ("Commands in a game", 0, lambda n: game(
        f"""<commands>{each('<command name="c#"/>', n)}</commands>""")),
    ("Commands in a game", 1, lambda n: command(each('<arg name="a#" type="int"/>', n))),
    ("Commands in a macro", 0, lambda n: command(each('<do command="a"/>', n))),
    ("Kinds of event", 0, lambda n: game(f"""<events>{each('<event name="e#"/>', n)}</events>""")),
    ("Levels of a computer", 0, lambda n: game(
        f"""<computer>{each('<level name="l#" type="t"/>', n)}</computer>""")),
    ("Orders in a queue", 0, lambda n: decider(
        "orders", '<order name="o" for="1"/>', f'max="{n}"')),
    ("Orders in a queue", 1, lambda n: decider("machine", each('<state name="s#"/>', n))),
    ("Orders in a queue", 2, lambda n: decider("machine", '<state name="s"/>', f'stack="{n}"')),
    ("Orders in a queue", 3, lambda n: decider(
        "tree", f"""<sequence>{each('<task for="1"/>', n - 1)}</sequence>""")),
    ("Orders in a queue", 4, lambda n: decider("layers", each(
        '<layer name="l#" within="^"/>', n - 1) + '<layer name="far"/>', 'near="Position"')),
    ("A planning domain", 0, lambda n: decider("goap", each('<fact name="f#"/>', n))),
    ("A planning domain", 1, lambda n: decider(
        "goap", '<fact name="f"/>' + each('<action name="a#" effect="f"/>', n))),
    ("A planning domain", 2, lambda n: decider(
        "goap", '<fact name="f"/><action name="a" effect="f"/>'
        + each('<goal name="g#" want="f"/>', n))),
    ("A planning domain", 3, lambda n: decider("goap", '<fact name="f"/>', f'steps="{n}"')),
    ("Ticks", 1, lambda n: f'<game tick-rate="{n}"><scenario name="s"/></game>'),
]


class Capped(ProgramTest):
    def capped(self, *words, status=0, mib=128, seconds=2):
        """A sanitizer maps terabytes, so it is asked to keep the cap itself, with its overheads."""
        def set_caps():
            resource.setrlimit(resource.RLIMIT_CPU, (seconds * (10 if SANITIZED else 2),) * 2)
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (mib * MIB,) * 2)

        options = f"{os.environ.get('ASAN_OPTIONS', '')}:hard_rss_limit_mb={3 * mib + 400}"
        done = subprocess.run([TACTUS, *map(str, words)], cwd=self.folder, check=False,
                              env=dict(os.environ, ASAN_OPTIONS=options), preexec_fn=set_caps,
                              capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout[-500:] + done.stderr[:1000])
        return done

    def plays(self, text=None, script="", *words, **caps):
        """It runs, and its replay verifies."""
        if text:
            self.write("game.xml", text)
        self.write("script", script + "\n1 expect tick = 1")
        self.capped("run", ".", "--ticks", 2, "--threads", 1, "--commands", "script", "--record",
                    "m.tacreplay", "--overwrite", *words, **caps)
        self.capped("replay", "verify", "m.tacreplay", **caps)

    def refused(self, cause, text=None, *words, **caps):
        if text:
            self.write("game.xml", text)
        said = self.capped("run", ".", "--ticks", 1, *words, status=2, **caps).stderr
        self.assertRegex(said, rf"(?m)^(?!    ).*\b{cause}\b")


class Content(Capped):
    def test_each_count_is_reached_and_refused_past_that(self):
        for number, (what, place, make) in enumerate(COUNTS):
            most = stated(what, place)
            with self.subTest(f"{number}: {what}, {most}"):
                self.plays(make(most))
                self.refused(most, make(most + 1))
                self.refused(most, make(most + 30000))

    def test_fields(self):
        def make(count):
            return game(inside=each('<field name="f#" type="int"/>', count - 1),
                        part=f"""<component class="C">{each('<f# value="1"/>', count - 1)}"""
                             "</component>").replace('<component class="C"/>', "")

        most = stated("Types", 2)
        self.plays(make(most - 100), mib=256)  # The engine has a few of its own.
        self.refused(most, make(most + 1), mib=256)

    def test_what_types_inherit_is_counted(self):
        heirs = f"""<types>{each('<type name="t#" extends="t"/>', 10000)}</types>"""
        self.refused(stated("Each type's"),
                     game(heirs, inside=each('<field name="f#" type="int"/>', 10000)))

    def test_work_does_not_grow_with_the_square_of_the_game(self):
        many = 50000
        fields = each('<field name="f#" type="int"/>', many)
        params = each('<param name="p#" default="#"/>', many)
        self.write("game.xml", game(
            params + each('<param name="p#" default="1" extend="true"/>', many), params,
            fields + each('<add field="f#" value="1"/>', many)))
        self.capped("run", ".", "--ticks", 1, "--threads", 1, mib=512)
        self.refused("no field", game("<!--" + "." * 30000000 + "-->",
                                      '<spawn type="nobody"/>' * 500,
                                      fields + each('<add field="g#" value="1"/>', 500)), mib=512)

    def test_bytes(self):
        most = stated("A game's files") * MIB
        text = game('<include file="more.xml"/>')
        filler = b"<!-- " + b"." * 1014 + b" -->\n"
        more = (filler * (most // len(filler) - 1) + b"<types/>").ljust(most - len(text))
        self.write("more.xml", more)
        self.plays(text, mib=1024, seconds=5)
        self.refused("64 MiB", text + " ", mib=256)
        os.truncate(self.folder / "more.xml", 100 * most)
        self.refused("64 MiB", text, mib=256)
        self.refused("64 MiB", game(), "--commands", "more.xml", mib=256)

    @long_test
    def test_files(self):
        most = stated("A game's files", 1)
        for i in range(most):
            (self.folder / f"{i}.xml").write_bytes(b"<types/>")
        self.plays(game(each('<include file="#.xml"/>', most - 1)))
        self.refused(most, game(each('<include file="#.xml"/>', most)))

    def test_add_ons(self):
        most = stated("Add-ons")
        words = []
        for i in range(most + 1):
            words += ["--mod", self.write(f"{i}.xml", (
                f'<game><param name="p" default="{i + 1}" extend="true"/></game>'))]
        self.plays(game('<param name="p" default="0"/>'), f"1 expect $p = {most}", *words[:-2])
        self.refused(most, None, *words)

    def test_nested_includes_count_once_however_often_they_are_named(self):
        most = stated("Nesting of XML")
        for i in range(most + 1):
            names = [f"{i + 1}.xml", f"./{i + 1}.xml", f"a/../{i + 1}.xml"]
            self.write(f"{i}.xml", "<game>%s</game>" % "".join(
                f'<include file="{name}"/>' for name in names * (i < most)))
        self.plays(game('<include file="1.xml"/>'))
        self.refused(most, game('<include file="0.xml"/>'))

    def test_includes_that_multiply_through_links_are_stopped(self):
        for name in "ab":
            (self.folder / name).symlink_to(".")
        for i in range(30):
            self.write(f"{i}.xml", f'<game><include file="a/{i + 1}.xml"/>'
                                   f'<include file="b/{i + 1}.xml"/></game>')
        self.write("30.xml", "<game/>")
        self.refused(stated("A game's files", 1), game('<include file="0.xml"/>'))

    def test_entities_of_xml_are_not_expanded(self):
        laughs = each('<!ENTITY e^ "' + "&e#;" * 10 + '">', 12)
        doctype = f'<!DOCTYPE game [<!ENTITY e0 "ha">{laughs}]>'
        self.refused("DOCTYPE", doctype + '<game name="&e12;"/>')
        self.write("a.tmx", doctype + '<map class="&e12;"/>')
        self.refused("DOCTYPE", game(scenario='<map file="a.tmx"/>'))

    def test_calls_that_multiply_are_stopped(self):
        functions = each('<function name="f#" of="x">f^(x) + f^(x) + f^(x) + f^(x)</function>', 15)
        self.refused("limit", rule("f0(tick)",
                                   functions + '<function name="f15" of="x">x</function>'), mib=256)

    def test_mistakes_are_reported_up_to_a_limit(self):
        self.write("game.xml", game(scenario=each('<spawn type="nobody#"/>', 50000)))
        said = self.capped("check", ".", status=1).stderr
        self.assertEqual(said.count("there is no type"), stated("Mistakes reported"))
        self.write("game.xml", game())
        said = self.capped("run", ".", "--commands", self.write("script", "1 1 x\n" * 50000),
                           status=2).stderr
        self.assertEqual(said.count("no command"), stated("A command script", 1))

    def test_a_parameter_that_is_accepted_fits_in_a_replay(self):
        most = stated("Parameters that are given", 1)
        text = game('<param name="p" type="text" default="x"/>')
        self.plays(text, "", "--param", "p=" + "x" * most)
        self.refused(most, text, "--param", "p=" + "x" * (most + 1))
        most = stated("Parameters that are given")
        text = game(each('<param name="p#" default="0"/>', most + 1))
        self.plays(text, each("param p#=1\n", most))
        self.refused(most, text, "--commands", self.write("script", each("param p#=1\n", most + 1)))


class Maps(Capped):
    GAME = game(scenario='<map file="a" cell-size="1"/>')

    @staticmethod
    def packed(side, plain):
        data = base64.b64encode(zlib.compress(plain, 1)).decode()
        return tmx(f'<layer><data encoding="base64" compression="zlib">{data}</data></layer>',
                   side, side)

    def test_the_largest_maps_are_played(self):
        side = stated("A map")
        script = f"1 expect blocked({side - 0.5}, {side - 0.5}) and not blocked({side - 1.5}, 0.5)"
        self.write("a", f"type octile\nheight {side}\nwidth {side}\nmap\n"
                   + ("." * (side - 1) + "@\n") * side)
        self.plays(self.GAME, script, mib=384)
        self.write("a", self.packed(side, bytes(4 * side * side - 4) + b"\2\0\0\0"))
        self.plays(self.GAME, script, mib=384)

    def test_larger_ones_are_refused(self):
        side = stated("A map")
        for past in side + 1, 2000000000:
            self.write("a", f"type octile\nheight {past}\nwidth {past}\nmap\n")
            self.refused(side, self.GAME)
            self.write("a", self.packed(past, b""))
            self.refused(side)
            self.refused(side, game(scenario=f'<map generate="ridges" size="{past}"/>'))

    def test_a_layer_is_not_unpacked_past_its_size(self):
        self.write("a", self.packed(2, bytes(64 * MIB)))
        self.refused("cells", self.GAME, mib=48)

    def test_starts(self):
        def make(count):
            return tmx(layer([1] * 8) + objects(each('<object type="start" x="1" y="1"/>', count)))

        most = stated("A map", 2)
        self.write("a", make(most))
        self.plays(self.GAME, "", "--players", most)
        self.write("a", make(most + 1))
        self.refused(most)


class Matches(Capped):
    def crowd(self, count):
        return game(inside=COUNTER, scenario=f'<spawn type="t" count="{count}"/>')

    def test_entities(self):
        most = stated("Entities alive")
        self.plays(self.crowd(most), f"2 expect count(c in C where c.C.n = 2) = {most}", mib=512)
        for past in most + 1, 2000000000:
            self.refused(most, self.crowd(past))
        self.refused(most, game(scenario=each(f'<spawn type="t" count="{most}"/>', 1000)), mib=256)

    def test_spawns_that_multiply_stop_at_the_limit(self):
        most = stated("Entities alive")
        self.write("game.xml", game(inside='<spawn type="t" count="2000000000"/>'))
        done = self.capped("run", ".", "--ticks", 3, "--threads", 1, "--json", mib=512)
        self.assertIn(f'"entities": {most}', done.stdout)
        self.assertIn("dropped", done.stderr)

    def test_state(self):
        self.refused("limit", game(inside='<field name="l" type="int" max="16000000"/>',
                                   scenario='<spawn type="t" count="1000"/>'))

    def test_seats(self):
        most = stated("Seats")
        self.plays(game(scenario='<spawn type="t" per-seat="true"/>'),
                   f"1 expect entity({most}).owner = {most}", "--players", most)
        self.refused(most, None, "--players", most + 1)
        self.refused(most, None, "--players", most, "--ai", 1)

    def test_one_command_to_the_most_units(self):
        most = stated("Commands in a game", 2)
        text = game(f'<commands><command name="go"><units has="C" max="{most}"/>'
                    '<set field="C.n" to="7"/></command></commands>',
                    f'<spawn type="t" owner="1" count="{most + 1}"/>')
        order = "1 1 go units=1" + each(",^", most)[2:]
        self.plays(text, f"{order}\n1 expect count(c in C where c.C.n = 7) = {most}")
        for more in 1, 1000000:
            self.refused(most, None, "--commands", self.write("script", order + ",1" * more))

    def test_a_plan_in_the_largest_domain(self):
        facts, actions = stated("A planning domain"), stated("A planning domain", 1)
        steps = itertools.islice(itertools.product(range(1, 9), range(facts - 1)), actions)
        self.write("game.xml", decider("goap", '<fact name="f0" initial="true"/>' + each(
            '<fact name="f^"/>', facts - 1) + "".join(
                f'<action name="a{cost}_{i}" cost="{cost}" pre="f{i}" effect="f{i + 1} !f{i}"/>'
                for cost, i in steps) + f'<goal name="g" want="f{facts - 1}"/>'))
        done = self.capped("plan", ".", "--goap", "D", "--goal", "g", "--json", mib=256)
        self.assertIn(f'"cost": {facts - 1},', done.stdout)

    def test_ticks_past_the_last_are_refused(self):
        most = stated("Ticks")
        self.write("game.xml", game())
        self.assertIn(str(most), self.capped("run", ".", "--ticks", most + 1, status=2).stderr)
        self.refused(most, None, "--commands", self.write("script", f"{most + 1} expect true"))

    @long_test
    def test_a_day_at_sixty_ticks_a_second_is_recorded_verified_and_sought_in(self):
        ticks = 24 * 60 * 60 * 60
        self.write("game.xml", self.crowd(10))
        self.capped("run", ".", "--ticks", ticks, "--threads", 1, "--record", "m.tacreplay",
                    seconds=60, mib=256)
        self.capped("replay", "verify", "m.tacreplay", seconds=60)
        done = self.capped("replay", "dump", "m.tacreplay", "--tick", ticks - 1, "--json")
        self.assertEqual(done.stdout.count(f'"n": {ticks - 1}'), 10)
