<?xml version="1.0" encoding="UTF-8"?>
<!-- A game whose results can be worked out by hand, with an argument of every kind. -->
<game name="bank" tick-rate="10" seat-type="player">
  <param name="clerks" type="int" default="2"/>
  <enum name="Colour" values="red green blue"/>

  <components>
    <component name="Purse">
      <field name="gold" type="int" default="10"/>
      <field name="ledger" type="int" max="4"/>
    </component>
    <component name="Age">
      <field name="ticks" type="int"/>
      <field name="mood" type="int"/>
      <set field="ticks" to="Age.ticks + 1"/>
      <set field="mood" to="random(0, 1000)"/>
    </component>
    <component name="Look">
      <field name="colour" type="Colour"/>
      <field name="shiny" type="bool"/>
      <field name="size" type="fixed"/>
      <field name="friend" type="entity"/>
    </component>
  </components>

  <types>
    <type name="player"><component class="Purse"/></type>
    <type name="clerk"><component class="Age"/><component class="Look"/></type>
    <type name="guard" extends="clerk"/>
  </types>

  <commands>
    <command name="deposit">
      <arg name="amount" type="int" min="1" max="100"/>
      <add field="Purse.gold" value="amount"/>
      <erase field="Purse.ledger" index="0" when="length(Purse.ledger) = 4"/>
      <push field="Purse.ledger" value="amount"/>
    </command>
    <command name="spend">
      <arg name="amount" type="int" min="1" max="100"/>
      <require test="Purse.gold >= amount" reason="not enough gold"/>
      <add field="Purse.gold" value="-amount"/>
    </command>
    <command name="win" bot-weight="0">
      <require test="Purse.gold >= 50" reason="winning takes 50 gold"/>
      <end winner="owner"/>
    </command>
    <command name="hire" bot-weight="2">
      <arg name="kind" type="type" has="Age"/>
      <spawn type="kind" owner="owner"/>
    </command>
    <command name="dismiss">
      <units has="Age" max="2"/>
      <remove/>
    </command>
    <command name="paint">
      <units has="Look"/>
      <arg name="colour" type="Colour"/>
      <arg name="shiny" type="bool"/>
      <arg name="size" type="fixed" min="-10" max="10"/>
      <arg name="friend" type="entity" optional="true"/>
      <set field="Look.colour" to="colour"/>
      <set field="Look.shiny" to="shiny"/>
      <set field="Look.size" to="size"/>
      <set field="Look.friend" to="friend"/>
    </command>
  </commands>

  <scenario name="day" min-seats="1">
    <spawn type="clerk" name="alice" owner="1"/>
    <spawn type="clerk" per-seat="true" count="$clerks"/>
  </scenario>

  <scenario name="night">
    <spawn type="guard" name="bob"/>
  </scenario>
</game>
