<?xml version="1.0" encoding="UTF-8"?>
<!-- The two factions, and what sets the clans apart besides their units. -->
<game>
  <enum name="faction" values="kingdom clans"/>
  <param name="faction" type="faction" default="kingdom" seat-field="Nation.faction"
         about="The Kingdom has sturdy troops, towers and catapults. The Clans are quick and cheap, heal between fights, and plunder."/>

  <function name="is_of_clans">seat.Nation.faction = clans</function>
  <function name="faction_has" of="kind">not has(kind, Exclusive) or kind.Exclusive.faction = seat.Nation.faction</function>

  <components>
    <component name="Nation" requires="Stock Tally">
      <field name="faction" type="faction"/>
      <on event="slew" when="Nation.faction = clans and has(kind, Building)">
        <let name="loot" value="(kind.Cost.gold + kind.Cost.wood) / 4"/>
        <add field="Stock.gold" value="loot"/>
        <add field="Tally.plundered" value="loot"/>
      </on>
    </component>

    <!-- Only one faction can train or build a type that has this. -->
    <component name="Exclusive">
      <field name="faction" type="faction" shared="true"/>
    </component>

    <component name="Recuperate" requires="Health Sensor">
      <set field="Health.hp" to="min(Health.hp + (Health.max + 39) / 40, Health.max)"/>
    </component>
  </components>

  <types>
    <type name="player" extend="true"><component class="Nation"/></type>
  </types>
</game>
