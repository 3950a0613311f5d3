"""Parameters that each seat chooses for itself."""
from support import ProgramTest

GAME = """<game seat-type="player">
  <enum name="side" values="red green blue"/>
  <param name="side" type="side" default="green" seat-field="Flag.side"/>
  <components>
    <component name="Flag">
      <field name="side" type="side"/><field name="size" type="int"/>
    </component>
  </components>
  <types><type name="player"><component class="Flag"/></type></types>
  <scenario name="s"><set field="seat(1).Flag.size" to="int(seat(1).Flag.side)"/></scenario>
</game>"""


class SeatParams(ProgramTest):
    def test_each_seat_has_its_item_or_the_default_before_the_scenario_runs(self):
        self.write("script", "1 expect seat(1).Flag.size = 2 and seat(2).Flag.side = green and "
                             "seat(3).Flag.side = red and seat(4).Flag.side = green\n")
        self.result("run", self.write("game.xml", GAME), "--param", "side=blue,, red", "--players",
                    4, "--commands", "script", "--ticks", 1, "--record", "m.tacreplay")
        self.tactus("replay", "verify", "m.tacreplay")

    def test_a_wrong_choice_or_a_65th_is_refused(self):
        game = self.write("game.xml", GAME)
        self.result("run", game, "--ticks", 1, "--param", "side=" + ",".join(["red"] * 64))
        for value in ("red,pink", ",".join(["red"] * 65)):
            done = self.tactus("run", game, "--param", f"side={value}", status=2)
            self.assertIn("at most 64 seats", done.stderr)
            self.assertIn("the choices are: red, green, blue", done.stderr)

    def test_a_wrong_declaration_is_a_mistake(self):
        inner = '<param name="p" type="side" default="red" seat-field="Flag.side"/><set'
        for old, new, cause in [
                ('type="side" default="green"', 'default="1"', "must be an <enum>"),
                ('"Flag.side"/>', '"Flag.colour"/>', "has no field 'Flag.colour'"),
                (' seat-type="player"', "", "has no field 'Flag.side'"),
                ('"Flag.side"/>', '"Flag.size"/>', "must have the parameter's type"),
                ("<set", inner, "outside any scenario")]:
            with self.subTest(cause):
                done = self.tactus("run", self.write("game.xml", GAME.replace(old, new)), status=2)
                self.assertIn(cause, done.stderr)
