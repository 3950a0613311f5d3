<?xml version="1.0" encoding="UTF-8"?>
<!-- Not a game to play: it puts every operation, kind of value and effect into the hash, at the edges
     where compilers and processors are likeliest to differ. -->
<game name="workshop" tick-rate="30" seat-type="foreman">
  <param name="gears" type="int" default="300" min="1"/>
  <param name="goal" type="int" default="1000000"/>
  <enum name="Metal" values="tin brass steel"/>

  <components>
    <component name="Store">
      <field name="coins" type="int" default="50" send="owner"/>
      <field name="visits" type="int" send="none"/>
      <field name="orders" type="int" max="6"/>
      <end winner="owner" when="Store.coins >= $goal"/>
    </component>

    <component name="Whole">
      <field name="a" type="int"/>
      <field name="b" type="int"/>
      <field name="sum" type="int"/>
      <set field="a" to="if(chance(0.1), -2147483647 - 1, random(-2000000000, 2000000000))"/>
      <set field="b" to="if(chance(0.5), random(-2, 3), random(-70000, 70000))"/>
      <set field="sum" to="Whole.sum * 31 + Whole.a / Whole.b + Whole.a % Whole.b - abs(Whole.a)
                           + sign(Whole.b) * clamp(Whole.a, -5, 5) + min(Whole.a, Whole.b, tick)"/>
    </component>

    <component name="Real" requires="Whole">
      <field name="p" type="fixed"/>
      <field name="q" type="fixed"/>
      <field name="ratio" type="fixed"/>
      <field name="wave" type="fixed"/>
      <field name="rounded" type="int"/>
      <field name="ahead" type="bool"/>
      <set field="p" to="random(-150.0, 150.0)"/>
      <set field="q" to="if(chance(0.1), 0, random(-3.0, 3.0))"/>
      <!-- These two overflow now and then, on purpose. -->
      <set field="ratio" to="Real.p / Real.q + Real.p * Real.p * Real.q + Real.p % Real.q"/>
      <set field="wave" to="sin(Real.p) * cos(Real.q) + sqrt(abs(Real.p))
                            + distance(Real.p, Real.q, Real.ratio, -Real.ratio)"/>
      <set field="rounded" to="Real.rounded + floor(Real.p) + 3 * ceil(Real.q) + 5 * round(Real.ratio) + int(Real.wave)"/>
      <set field="ahead" to="Real.p > Whole.b or not (Real.q != 0 and Real.ahead)"/>
    </component>

    <component name="Gear">
      <field name="metal" type="Metal"/>
      <field name="oiled" type="bool"/>
      <field name="drives" type="entity"/>
      <field name="turns" type="int"/>
      <field name="least" type="int"/>
      <field name="most" type="int"/>
      <field name="marks" type="fixed" max="5"/>
      <field name="look" type="text" shared="true"/>
      <set field="drives" to="Sensor.target" when="not alive(Gear.drives)"/>
      <add field="Gear.drives.Gear.turns" value="1 + Gear.drives.Gear.turns % 3"/>
      <lower field="Gear.drives.Gear.least" to="-Gear.turns"/>
      <raise field="@master.Gear.most" to="Gear.turns"/>
      <if test="length(Gear.marks) = 5">
        <erase field="marks" index="random(0, 5)"/>
        <clear field="marks" when="chance(0.1)"/>
      </if>
      <else>
        <push field="marks" value="Position.x" when="chance(0.05)"/>
      </else>
    </component>

    <component name="Drift" requires="Motion">
      <set field="Motion.vx" to="random(-2.0, 2.0)" when="chance(0.05)"/>
      <set field="Motion.vy" to="random(-2.0, 2.0)" when="chance(0.05)"/>
    </component>

    <component name="Wear" phase="events">
      <spawn type="gear" owner="owner">
        <component class="Position"><x value="random(400.0)"/><y value="random(400.0)"/></component>
      </spawn>
      <add field="seat.Store.coins" value="2"/>
      <remove/>
    </component>
  </components>

  <types>
    <type name="foreman"><component class="Store"/></type>
    <type name="gear">
      <component class="Gear"><look value="gear.png"/></component>
      <component class="Visible"/>
      <component class="Sensor"><range value="60"/></component>
      <component class="Drift"><activation>not Gear.oiled</activation></component>
      <component class="Bounds"><right value="400"/><bottom value="400"/></component>
      <component class="Wear"><activation>Gear.turns > 400 and self != @master</activation></component>
    </type>
    <type name="calculator" extends="gear">
      <component class="Real"/>
      <component class="Wear" remove="true"/>
    </type>
  </types>

  <commands>
    <command name="join"><add field="Store.visits" value="1"/></command>
    <command name="leave"><clear field="Store.orders"/></command>
    <command name="build">
      <arg name="kind" type="type" has="Gear"/>
      <arg name="count" type="int" min="1" max="3"/>
      <require test="Store.coins >= 10 * count" reason="too few coins"/>
      <add field="Store.coins" value="-10 * count"/>
      <erase field="Store.orders" index="0" when="length(Store.orders) = 6"/>
      <push field="Store.orders" value="count"/>
      <spawn type="kind" count="count" owner="owner"/>
    </command>
    <command name="fit" bot-weight="4">
      <units has="Gear"/>
      <arg name="metal" type="Metal"/>
      <arg name="oiled" type="bool"/>
      <arg name="speed" type="fixed" min="-3" max="3"/>
      <arg name="drives" type="entity" has="Gear" optional="true"/>
      <set field="Gear.metal" to="metal"/>
      <set field="Gear.oiled" to="oiled"/>
      <set field="Motion.vx" to="speed"/>
      <set field="Gear.drives" to="drives"/>
    </command>
    <command name="sell">
      <arg name="gear" type="entity" has="Gear" own="true"/>
      <add field="Store.coins" value="15"/>
      <remove entity="gear"/>
    </command>
  </commands>

  <scenario name="shift" min-seats="1">
    <spawn type="gear" name="master"/>
    <spawn type="gear" per-seat="true" count="10">
      <component class="Position"><x value="40 * owner"/><y value="10 * index"/></component>
    </spawn>
    <spawn type="calculator" count="$gears">
      <component class="Position"><x value="random(400.0)"/><y value="random(400.0)"/></component>
    </spawn>
  </scenario>
</game>
