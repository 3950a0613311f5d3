<?xml version="1.0" encoding="UTF-8"?>
<!-- What a seat has, how it is counted, and how it wins or loses. -->
<game>
  <function name="census_day">tick % 10 = 1</function>

  <events>
    <!-- To each seat, as a match with towns opens. -->
    <event name="opened"/>
    <!-- To a seat, from something of its own that is being hurt; at most once in ten seconds. -->
    <event name="alarm" presentation="true" max="64"/>
    <!-- To everyone, from the seat. -->
    <event name="defeated" presentation="true" max="16"><arg name="who" type="int"/></event>
    <!-- To each seat of the team that has won. -->
    <event name="won" presentation="true" max="16"/>
  </events>

  <components>
    <component name="Stock">
      <field name="gold" type="int" default="$gold" send="team"/>
      <field name="wood" type="int" default="$wood" send="team"/>
      <field name="population" type="int" send="team"/>  <!-- with those in training -->
      <field name="room" type="int" default="10" send="team"/>
    </component>

    <component name="Tally">
      <field name="gathered" type="int" send="owner"/>
      <field name="spent" type="int" send="owner"/>
      <field name="dropped" type="int" send="owner"/>  <!-- by workers who fell -->
      <field name="plundered" type="int" send="owner"/>
      <field name="bought" type="int" send="owner"/>   <!-- the gold and wood that markets gave it -->
      <field name="sold" type="int" send="owner"/>     <!-- and that it gave them -->
      <field name="trained" type="int" send="owner"/>
      <field name="built" type="int" send="owner"/>
      <field name="killed" type="int" send="owner"/>
      <field name="lost" type="int" send="owner"/>
      <on event="slew"><add field="killed" value="1"/></on>
      <on event="trained"><add field="trained" value="1" when="has(kind, Travel)"/></on>
      <on event="built"><add field="built" value="1"/></on>
    </component>

    <!-- The tally, made public when the match ends. -->
    <component name="Summary">
      <field name="victor" type="bool"/>
      <field name="gathered" type="int"/>
      <field name="trained" type="int"/>
      <field name="built" type="int"/>
      <field name="killed" type="int"/>
      <field name="lost" type="int"/>
    </component>

    <component name="Standing">
      <field name="defeated" type="bool"/>
      <field name="resigned" type="bool" send="owner"/>
      <field name="mainstays" type="int" send="owner"/>
      <field name="calm" type="int" send="none"/>
      <on event="alarm" priority="1">
        <if test="tick &lt; Standing.calm"><drop/></if>
        <else><set field="calm" to="tick + 200"/></else>
      </on>
    </component>

    <!-- The census: seats start from nothing, and then everything that they own adds itself. -->
    <component name="Recount" phase="sensing" requires="Stock Standing">
      <set field="Stock.population" to="0"/>
      <set field="Stock.room" to="0"/>
      <set field="Standing.mainstays" to="0"/>
    </component>
    <component name="UnitCount" phase="sensing" requires="Cost Health">
      <add field="seat.Stock.population" value="Cost.population"/>
      <add field="seat.Standing.mainstays" value="1" when="$to_the_last"/>
      <set field="Health.hp" to="0" when="seat.Standing.defeated"/>
    </component>
    <component name="BuildingCount" phase="sensing" requires="Building Queue Health">
      <add field="seat.Stock.population" value="Queue.population"/>
      <if test="Building.work = 0">
        <add field="seat.Stock.room" value="Building.room"/>
        <add field="seat.Standing.mainstays" value="1" when="Building.mainstay"/>
      </if>
      <set field="Health.hp" to="0" when="seat.Standing.defeated"/>
    </component>
    <component name="Judge" phase="sensing" requires="Stock Standing">
      <emit event="opened" to="self" when="tick = 1 and not $to_the_last"/>
      <lower field="Stock.room" to="$population"/>
      <if test="not Standing.defeated and (Standing.mainstays = 0 or Standing.resigned)">
        <set field="Standing.defeated" to="true"/>
        <emit event="defeated"><who value="owner"/></emit>
      </if>
    </component>

    <!-- The winner is the first seat that is left of the only team that is left. -->
    <component name="Referee">
      <let name="first" value="best(s in player where not s.Standing.defeated, 0).owner"/>
      <if test="count(s in player where not s.Standing.defeated and not friends(s.owner, first)) = 0">
        <end winner="first"/>
        <each name="s" in="player">
          <emit event="won" to="s" when="friends(s.owner, first)"/>
          <set field="s.Summary.victor" to="friends(s.owner, first)"/>
          <set field="s.Summary.gathered" to="s.Tally.gathered"/>
          <set field="s.Summary.trained" to="s.Tally.trained"/>
          <set field="s.Summary.built" to="s.Tally.built"/>
          <set field="s.Summary.killed" to="s.Tally.killed"/>
          <set field="s.Summary.lost" to="s.Tally.lost"/>
        </each>
      </if>
    </component>
  </components>

  <world>
    <component class="Referee"><activation>census_day()</activation></component>
  </world>

  <types>
    <type name="player">
      <component class="Team"/>
      <component class="LastSeen"/>
      <component class="Tally"/>
      <component class="Summary"/>
      <component class="Upgrades"/>
      <component class="Achievements"/>
      <component class="Hints"/>
      <component class="Recount"><activation>census_day()</activation></component>
      <component class="Judge"><activation>census_day()</activation></component>
    </type>
  </types>
</game>
