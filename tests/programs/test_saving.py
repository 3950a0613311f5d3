"""Games, scripts and maps as people save and type them."""
import re

from map_support import TILES, layer, objects, properties, tmx
from support import ProgramTest

GAME = """<?xml version="1.0" encoding="UTF-8"?>
<game name="café" seat-type="player">
  <param name="rate" default="0.5"/>
  <enum name="Mood" values="calm fâché"/>
  <function name="under" of="a b">a &lt; b</function>
  <include file="les pièces/types.xml"/>
  <components>
    <component name="Pot">
      <field name="level" type="fixed" default="0.5"/>
      <field name="marks" type="fixed" max="4" default="0.5, 2"/>
      <field name="hot" type="bool" default="true"/>
      <field name="mood" type="Mood" default="fâché"/>
      <add field="level" value="max($rate, 0.25)" when="Pot.hot and under(tick, 9)"/>
    </component>
  </components>
  <commands>
    <command name="pour">
      <units has="Pot"/>
      <arg name="amount" type="fixed"/>
      <arg name="hot" type="bool"/>
      <arg name="mood" type="Mood"/>
      <add field="Pot.level" value="amount"/>
      <set field="Pot.hot" to="hot"/>
      <set field="Pot.mood" to="mood"/>
    </command>
  </commands>
  <scenario name="été" min-seats="1">
    <map file="les pièces/île.tmx" cell-size="16"/>
    <spawn type="pot" name="théière" owner="1"/>
  </scenario>
  <scenario name="grid" min-seats="1">
    <map file="les pièces/île.map"/>
    <spawn type="pot" name="théière" owner="1"/>
  </scenario>
  <look><ground tiles="false"/></look>
</game>
"""
TYPES = """<types>
  <type name="player"/>
  <type name="pot">
    <component class="Position"/>
    <component class="Pot">
      <activation>tick &gt; 1 and Pot.level &lt; 100</activation>
    </component>
  </type>
</types>
"""
# Off in tick 1, then 0.5 in each of three ticks, and 0.5 from the command.
SCRIPT = """# Thé à 5 €
param rate=0.5
ticks 4
3 1 pour amount=0.5 hot=true mood=fâché units=@théière
4 expect @théière.Pot.level = 2.5 and @théière.Pot.hot = true
"""
THING = '<object id="1" name="bouée" type="pot" x="0.5" y="24">%s</object>'
FILES = {
    "game.xml": GAME,
    "les pièces/types.xml": TYPES,
    "les pièces/île.tmx": tmx(layer([1, 2, 1, 1, 1, 1, 2, 1]) + "\n" + objects(
        THING % properties(level="0.5", hot="true")),
        tileset='<tileset firstgid="1" source="pavés.tsx"/>'),
    "les pièces/pavés.tsx": f'<tileset tilewidth="16" tileheight="16">\n{TILES}\n</tileset>\n',
    "les pièces/île.map": "type octile\nheight 2\nwidth 3\nmap\n.@.\n..T\n",
    "mes coups.txt": SCRIPT,
}
FOLDER = "mon jeu préféré"


def in_values(text, pattern, replacement):
    """The change is made in every attribute but those of the XML declaration."""
    return re.sub(r'(?<!version=)(?<!encoding=)(?<==)"[^"]*"',
                  lambda value: re.sub(pattern, replacement, value[0]), text)


SAVINGS = {
    "a BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, high byte first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252, where it can be declared": lambda text: (
        text.replace("UTF-8", "windows-1252").encode("cp1252") if "<?xml" in text else text),
    "a blank first line": lambda text: "\n" + text,
    "a BOM and then a blank line": lambda text: ("\r\n" + text).encode("utf-8-sig"),
    "no last line end": str.rstrip,
    "spaces at the ends of lines": lambda text: text.replace("\n", " \t\n"),
    "tabs": lambda text: re.sub(r"(?<!les) +", "\t", text),
    "no-break spaces": lambda text: text if text.startswith("type") else re.sub(
        r"(?m)^ +| (?=name=|and )", "\u00a0", text),
    "spaces round values": lambda text: in_values(text, r'"(.+)"', r'" \1 "').replace(
        "amount=", "amount = ").replace("rate=", "rate = "),
    ".5": lambda text: text.replace("0.5", ".5"),
    "TRUE": lambda text: text.replace("true", "TRUE").replace(" and ", " AND "),
    "a bare <": lambda text: text.replace("&lt; ", "<").replace("&gt;", ">"),
    "a comment within a rule": lambda text: text if text.startswith("#") else text.replace(
        " and ", " <!-- it's not <b> & --> and "),
    "backslashes in paths": lambda text: text.replace("pièces/", "pièces\\"),
    "single quotes": lambda text: text.replace('"', "'"),
}


class Saving(ProgramTest):
    def save(self, change):
        for name, text in FILES.items():
            self.write(f"{FOLDER}/{name}", change(text))

    def play(self, *words, status=0):
        return self.tactus("run", FOLDER, "--commands", f"{FOLDER}/mes coups.txt", "--json", *words,
                           status=status)

    def test_every_way_of_saving_gives_the_same_match(self):
        def outcomes():
            played = [self.play("--scenario", name) for name in ("été", "grid")]
            return [(re.search(r'"hash": "\w+"', done.stdout)[0], done.stderr) for done in played]

        self.save(str)
        expected = outcomes()
        self.assertEqual([warnings for _, warnings in expected], ["", ""])
        for label, change in SAVINGS.items():
            with self.subTest(label):
                self.assertTrue(any(change(text) != text for text in FILES.values()))
                self.save(change)
                self.assertEqual(outcomes(), expected)

    def expect_causes(self, cases, status=2):
        for right, wrong, cause in cases:
            with self.subTest(wrong):
                self.save(lambda text: text.replace(right, wrong))
                self.assertIn(cause, self.play(status=status).stderr.splitlines()[0])

    def test_a_decimal_comma_is_named(self):
        self.expect_causes((right, right.replace(".", ","), "decimal comma") for right in [
            'fixed" default="0.5"', 'rate" default="0.5"', "amount=0.5", "rate=0.5", "= 2.5",
            'x="0.5"', 'value="0.5"'])
        self.expect_causes([("under(tick, 9)", "under(tick, 9,5)", "decimal comma"),
                            ("max($rate, 0.25)", "abs(0,25)", "decimal comma")])
        self.save(str)
        self.assertIn("decimal comma", self.play("--param", "rate=0,5", status=2).stderr)

    def test_a_comma_that_may_be_either_gets_a_warning(self):
        self.save(str)
        for right, wrong in ("0.25)", "0,25)"), ("0.5, 2", "0,5, 2"):
            self.write(f"{FOLDER}/game.xml", GAME.replace(right, wrong))
            warning, = self.result("check", FOLDER)["warnings"]
            self.assertIn("decimal comma", warning["message"])

    def test_a_curly_quote_is_named(self):
        self.expect_causes((right, wrong, "curly quote") for right, wrong in [
            ('class="Pot"', "class=“Pot”"), ('class="Pot"', "class=„Pot“"),
            ('class="Pot"', 'class="Pot”'), ('type name="pot"', 'type name="pot”'),
            ('class="Pot"', 'class="“Pot”"'), ("tick &gt; 1", "Pot.mood = ‘calm’"),
            ("mood=fâché", "mood=“fâché”"), ("rate=0.5", "rate=“0.5”"),
            ("ticks 4", "scenario «été»"), ('x="0.5"', "x=“0.5”")])

    def test_a_name_in_the_wrong_case_gets_the_right_one(self):
        self.expect_causes((context % name, context % name.upper(), f"did you mean '{name}'?")
                           for context, name in [
            ("<%s name=\"Mood", "enum"), ("%s=\"Pot\">", "class"), ('class="%s"', "Pot"),
            ("Pot.%s &lt;", "level"), ("$%s", "rate"), ("%s($", "max"), ("%s(tick", "under"),
            ('spawn type="%s"', "pot"), ('type="%s" x', "pot"),
            ('"hot" type="%s" default', "bool"), ("1 %s", "pour"), ("%s=0.5 hot", "amount"),
            ("param %s=", "rate"), ("%s 4", "ticks"), ("4 %s", "expect")])
        self.expect_causes([('property name="level"', 'property name="LEVEL"',
                             "warning: 'pot' has no field 'LEVEL'; did you mean 'level'?")],
                           status=0)
        self.expect_causes([
            ("tick &gt; 1", "count(p IN Pot) > 0", "did you mean 'in'?"),
            ("les pièces/types", "Les pièces/Types", f"mean '{FOLDER}/les pièces/types.xml'?"),
            ("pavés.tsx", "Pavés.TSX", f"did you mean '{FOLDER}/les pièces/pavés.tsx'?")])
        self.assertIn(f"mean '{FOLDER}'?", self.tactus("run", FOLDER.title(), status=2).stderr)

    def test_what_else_is_pasted_or_habitual_is_named(self):
        self.expect_causes([
            ("&lt; 100", "&lt; 100 // full", "a comment is written <!--"),
            ("&lt; 100", "≤ 100", "write !=, <= or >="),
            ("tick &gt;", "tick\u200b &gt;", "does not show"),
            ("mood=fâché", "mood=fa\u0302che\u0301", "apart from its letter"),
            ('default="fâché"', 'default="fâche\u0301"', "apart from its letter"),
            ("amount=0.5", "amount=−0.5", "a minus or a hyphen is '-'"),
            ("les pièces/types", "C:\\jeu\\types", "by its path from the file that includes it")])
