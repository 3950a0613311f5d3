<?xml version="1.0" encoding="UTF-8"?>
<!-- Duel: a small strategy game for two, on 16 by 16 cells, made for training agents. docs/duel.md has
     the rules. Each cell holds one piece, and each piece does one job at a time. Times are in ticks. -->
<game name="duel" tick-rate="20" seat-type="player" min-teams="2">
  <param name="ore" default="5" min="0" max="1000" about="What each player starts with."/>
  <param name="minutes" default="10" min="1" max="1000" about="After this long, the match is a draw."/>

  <enum name="way" values="north east south west"/>
  <enum name="job" values="idle moving harvesting delivering producing attacking"/>

  <!-- Cells are numbered along rows of 20, with a row above the map and a row below it. The spare
       cells are walls, so no step or attack can wrap round to the other side. -->
  <function name="cell_at" of="p">20 * (floor(p.y) + 1) + floor(p.x)</function>
  <function name="middle_of" of="c">vector(c % 20 + 0.5, int(c / 20) - 0.5)</function>
  <function name="beside" of="w">Piece.cell + if(w = north, -20, if(w = east, 1, if(w = south, 20, -1)))</function>
  <function name="piece_in" of="c">best(p in Piece where p.Piece.cell = c, 0)</function>

  <!-- A cell's mark says what is in it, so that a rule need not look at the piece. A cell that a piece is
       moving or producing into has minus that piece's id. -->
  <function name="mark" of="c">world.Board.marks[c]</function>
  <function name="free_mark">0</function>
  <function name="wall_mark">1</function>
  <function name="ore_mark">2</function>
  <function name="mark_of" of="side kind">if(kind = deposit, ore_mark(), 4 * side + int(kind = base))</function>
  <function name="holds_enemy" of="c">mark(c) / 4 = 3 - owner</function>

  <function name="is_enemy" of="e">e.owner = 3 - owner</function>
  <function name="is_idle">Task.job = idle</function>
  <function name="holds_cell">Task.job = moving or Task.job = producing</function>

  <!-- A job that takes one tick ends on the tick on which it begins. -->
  <procedure name="begin" of="work place ticks">
    <set field="Task.job" to="work"/>
    <set field="Task.cell" to="place"/>
    <set field="Task.due" to="tick + ticks - 1"/>
  </procedure>

  <components>
    <component name="Board">
      <field name="marks" type="int" max="360"/>
      <!-- These two let the rare rules cost nothing on other ticks. -->
      <field name="struck_at" type="int" default="-1"/>  <!-- the last tick on which a piece may have gone -->
      <field name="has_orders" type="bool"/>              <!-- some piece has been given a standing order -->
    </component>

    <component name="Stock"><field name="ore" type="int" default="$ore"/></component>
    <component name="Tally">
      <field name="delivered" type="int"/>
      <field name="produced" type="int"/>
      <field name="hits" type="int"/>
    </component>

    <component name="Piece" requires="Position"><field name="cell" type="int"/></component>
    <component name="Ore"><field name="amount" type="int"/></component>  <!-- in a deposit, or in a worker's hands -->
    <component name="Health">
      <field name="hp" type="int"/>
      <field name="max" type="int" shared="true"/>
    </component>
    <component name="Cost">
      <field name="ore" type="int" shared="true"/>
      <field name="ticks" type="int" shared="true"/>
      <field name="made_by" type="type" shared="true"/>
    </component>
    <component name="Legs"><field name="ticks" type="int" shared="true" default="10"/></component>
    <component name="Weapon">
      <field name="damage" type="int" shared="true" default="1"/>
      <field name="range" type="int" shared="true" default="1"/>
      <field name="ticks" type="int" shared="true" default="5"/>
    </component>
    <component name="Hands">
      <field name="harvest_ticks" type="int" shared="true" default="20"/>
      <field name="deliver_ticks" type="int" shared="true" default="10"/>
    </component>

    <!-- This runs on the tick on which a piece's job is due, and finishes it. -->
    <component name="Task" requires="Piece Health Ore">
      <field name="job" type="job"/>
      <field name="cell" type="int"/>  <!-- that the job is aimed at -->
      <field name="due" type="int"/>
      <field name="kind" type="type"/>  <!-- that is being produced -->
      <field name="target" type="entity"/>  <!-- that is being harvested or attacked -->
      <if test="Task.job = moving">
        <set field="world.Board.marks[Piece.cell]" to="free_mark()"/>
        <set field="world.Board.marks[Task.cell]" to="mark_of(owner, self.type)"/>
        <set field="Piece.cell" to="Task.cell"/>
        <set field="Position.xy" to="middle_of(Task.cell)"/>
      </if>
      <else>
        <if test="Task.job = harvesting and mark(Task.cell) = ore_mark()">
          <set field="Ore.amount" to="1"/>
          <add field="Task.target.Ore.amount" value="-1"/>
          <set field="world.Board.struck_at" to="tick"/>
        </if>
        <if test="Task.job = delivering and mark(Task.cell) = mark_of(owner, base)">
          <set field="Ore.amount" to="0"/>
          <add field="seat.Stock.ore" value="1"/>
          <add field="seat.Tally.delivered" value="1"/>
        </if>
        <!-- An attack is quicker than any step, so an enemy in the cell is still the target. -->
        <if test="Task.job = attacking and holds_enemy(Task.cell)">
          <add field="Task.target.Health.hp" value="-self.type.Weapon.damage"/>
          <add field="seat.Tally.hits" value="1"/>
          <set field="world.Board.struck_at" to="tick"/>
        </if>
        <if test="Task.job = producing">
          <add field="seat.Tally.produced" value="1"/>
          <set field="world.Board.marks[Task.cell]" to="mark_of(owner, Task.kind)"/>
          <spawn type="Task.kind">
            <component class="Piece"><cell value="Task.cell"/></component>
            <component class="Position"><xy value="middle_of(Task.cell)"/></component>
          </spawn>
        </if>
      </else>
      <set field="job" to="idle"/>
    </component>

    <component name="Die" requires="Task">
      <set field="world.Board.marks[Piece.cell]" to="free_mark()"/>
      <set field="world.Board.marks[Task.cell]" to="free_mark()" when="holds_cell()"/>
      <remove/>
    </component>
    <component name="RunOut" requires="Piece Ore">
      <set field="world.Board.marks[Piece.cell]" to="free_mark()"/>
      <remove/>
    </component>

    <!-- A player who has no piece left has lost. -->
    <component name="Referee" phase="events">
      <let name="first" value="count(p in Health where p.owner = 1 and p.Health.hp > 0)"/>
      <let name="second" value="count(p in Health where p.owner = 2 and p.Health.hp > 0)"/>
      <end winner="if(first > 0, 1, if(second > 0, 2, 0))" when="first = 0 or second = 0"/>
      <end when="tick >= 1200 * $minutes"/>
    </component>
  </components>

  <!-- These five commands each begin one job. They are all that an agent uses. -->
  <commands>
    <command name="step">
      <units has="Legs"/>
      <arg name="way" type="way"/>
      <require test="is_idle()" reason="it is busy"/>
      <require test="mark(beside(way)) = free_mark()" reason="that cell is taken"/>
      <call procedure="begin"><work value="moving"/><place value="beside(way)"/><ticks value="Legs.ticks"/></call>
      <set field="world.Board.marks[Task.cell]" to="-id(self)"/>
    </command>

    <command name="harvest">
      <units has="Hands"/>
      <arg name="way" type="way"/>
      <require test="is_idle()" reason="it is busy"/>
      <require test="Ore.amount = 0" reason="its hands are full"/>
      <require test="mark(beside(way)) = ore_mark()" reason="there is no ore there"/>
      <call procedure="begin"><work value="harvesting"/><place value="beside(way)"/><ticks value="Hands.harvest_ticks"/></call>
      <set field="Task.target" to="piece_in(Task.cell)"/>
    </command>

    <command name="deliver">
      <units has="Hands"/>
      <arg name="way" type="way"/>
      <require test="is_idle()" reason="it is busy"/>
      <require test="Ore.amount > 0" reason="it carries no ore"/>
      <require test="mark(beside(way)) = mark_of(owner, base)" reason="there is no base of yours there"/>
      <call procedure="begin"><work value="delivering"/><place value="beside(way)"/><ticks value="Hands.deliver_ticks"/></call>
    </command>

    <command name="produce">
      <units has="Task"/>
      <arg name="kind" type="type" has="Cost"/>
      <arg name="way" type="way"/>
      <require test="kind.Cost.made_by = self.type" reason="it cannot make that"/>
      <require test="is_idle()" reason="it is busy"/>
      <require test="seat.Stock.ore >= kind.Cost.ore" reason="there is not enough ore"/>
      <require test="mark(beside(way)) = free_mark()" reason="there is no room beside it"/>
      <call procedure="begin"><work value="producing"/><place value="beside(way)"/><ticks value="kind.Cost.ticks"/></call>
      <set field="Task.kind" to="kind"/>
      <set field="world.Board.marks[Task.cell]" to="-id(self)"/>
      <add field="seat.Stock.ore" value="-kind.Cost.ore"/>
    </command>

    <command name="strike">
      <units has="Weapon"/>
      <arg name="dx" type="int" min="-3" max="3"/>
      <arg name="dy" type="int" min="-3" max="3"/>
      <let name="aim" value="Piece.cell + (20 * dy + dx)"/>
      <require test="is_idle()" reason="it is busy"/>
      <require test="dx * dx + dy * dy &lt;= Weapon.range * Weapon.range and (dx != 0 or dy != 0)" reason="that is out of range"/>
      <require test="holds_enemy(aim)" reason="there is no enemy there"/>
      <call procedure="begin"><work value="attacking"/><place value="aim"/><ticks value="Weapon.ticks"/></call>
      <set field="Task.target" to="piece_in(Task.cell)"/>
    </command>
  </commands>

  <world>
    <component class="Board"/>
    <component class="Referee">
      <activation>world.Board.struck_at = tick or tick >= 1200 * $minutes</activation>
    </component>
  </world>

  <types>
    <type name="player"><component class="Stock"/><component class="Tally"/></type>

    <type name="deposit">
      <component class="Ore"><amount value="25"/></component>
      <component class="RunOut"><activation>world.Board.struck_at = tick and Ore.amount &lt;= 0</activation></component>
    </type>

    <type name="piece">
      <component class="Task"><activation>Task.due = tick</activation></component>
      <component class="Die"><activation>world.Board.struck_at = tick and Health.hp &lt;= 0</activation></component>
    </type>
    <type name="base" extends="piece">
      <component class="Health"><hp value="10"/><max value="10"/></component>
      <component class="Cost"><ore value="10"/><ticks value="250"/><made_by value="worker"/></component>
    </type>
    <type name="barracks" extends="piece">
      <component class="Health"><hp value="4"/><max value="4"/></component>
      <component class="Cost"><ore value="5"/><ticks value="200"/><made_by value="worker"/></component>
    </type>

    <type name="unit" extends="piece">
      <component class="Legs"/>
      <component class="Weapon"/>
      <component class="Obey"><activation>world.Board.has_orders and is_idle() and Order.aim != rest</activation></component>
      <component class="Yield"><activation>world.Board.has_orders and Task.job = moving</activation></component>
    </type>
    <type name="worker" extends="unit">
      <component class="Hands"/>
      <component class="Health"><hp value="1"/><max value="1"/></component>
      <component class="Cost"><ore value="1"/><ticks value="50"/><made_by value="base"/></component>
    </type>
    <type name="light" extends="unit">
      <component class="Health"><hp value="4"/><max value="4"/></component>
      <component class="Legs"><ticks value="8"/></component>
      <component class="Weapon"><damage value="2"/></component>
      <component class="Cost"><ore value="2"/><ticks value="80"/><made_by value="barracks"/></component>
    </type>
    <type name="heavy" extends="unit">
      <component class="Health"><hp value="8"/><max value="8"/></component>
      <component class="Legs"><ticks value="12"/></component>
      <component class="Weapon"><damage value="4"/></component>
      <component class="Cost"><ore value="3"/><ticks value="120"/><made_by value="barracks"/></component>
    </type>
    <type name="ranged" extends="unit">
      <component class="Health"><hp value="1"/><max value="1"/></component>
      <component class="Weapon"><range value="3"/></component>
      <component class="Cost"><ore value="2"/><ticks value="100"/><made_by value="barracks"/></component>
    </type>
  </types>

  <!-- This is the middle of a cell, counted from one player's corner. -->
  <function name="from_corner" of="side x y">if(side = 1, vector(x + 0.5, y + 0.5), vector(15.5 - x, 15.5 - y))</function>

  <scenario name="corners" min-seats="2" max-seats="2" about="Each player has a base, a worker and two deposits, in one corner.">
    <map file="field.map"/>
    <spawn type="deposit" count="4">
      <component class="Position"><xy value="from_corner(1 + index / 2, 0, index % 2)"/></component>
    </spawn>
    <spawn type="base" per-seat="true"><component class="Position"><xy value="from_corner(owner, 2, 2)"/></component></spawn>
    <spawn type="worker" per-seat="true"><component class="Position"><xy value="from_corner(owner, 1, 1)"/></component></spawn>
    <each name="c" in="range(360)"><push field="world.Board.marks" value="if(blocked(middle_of(c)), wall_mark(), free_mark())"/></each>
    <each name="p" in="Piece">
      <set field="p.Piece.cell" to="cell_at(p.Position.xy)"/>
      <set field="world.Board.marks[p.Piece.cell]" to="mark_of(p.owner, p.type)"/>
    </each>
  </scenario>

  <include file="orders.xml"/>
  <include file="computer.xml"/>
  <include file="environment.xml"/>
  <include file="look.xml"/>
</game>
