<!-- A small game with one of everything, whose results can be worked out by hand. -->
<game name="pond" tick-rate="10" seat-type="player">
  <param name="frogs" type="int" default="2" min="0" max="100000" about="Seat 2's frogs."/>
  <param name="speed" type="fixed" default="0.5"/>
  <param name="wet" type="bool" default="true"/>
  <enum name="Mood" values="calm cross"/>
  <inputs><axis name="lean"/><button name="croak"/><pointer name="aim"/></inputs>
  <events>
    <event name="splash" presentation="true"><arg name="size" type="fixed"/></event>
    <event name="ripple"><arg name="mood" type="Mood"/></event>
  </events>
  <components>
    <component name="Swim" requires="Position" predict="true"><add field="Position.x" value="$speed"/></component>
    <component name="Weather"><field name="age" type="int"/><add field="age" value="1"/></component>
    <component name="Purse">
      <field name="gold" type="int" default="10" send="owner"/>
      <field name="ledger" type="int" max="3"/>
    </component>
    <component name="Frog" requires="Swim">
      <field name="mood" type="Mood"/>
      <field name="wet" type="bool" default="$wet"/>
      <field name="legs" type="int" shared="true" default="4"/>
      <field name="call" type="text" shared="true" default="ribbit"/>
      <field name="friend" type="entity"/>
      <field name="prey" type="type"/>
      <field name="luck" type="int"/>
      <set field="luck" to="random(0, 1000)"/>
    </component>
  </components>
  <world><component class="Weather"/></world>
  <types>
    <type name="player"><component class="Purse"/><component class="Team"/></type>
    <type name="frog"><component class="Frog"/></type>
    <type name="fly"><component class="Position"/></type>
  </types>
  <commands>
    <command name="pay">
      <arg name="amount" type="int" min="1" max="100" default="1"/>
      <require test="Purse.gold >= amount" reason="not enough gold"/>
      <add field="Purse.gold" value="-amount"/>
      <push field="Purse.ledger" value="amount"/>
      <log text="paid {amount}"/>
      <assert test="Purse.gold > 0"/>
    </command>
    <command name="jump">
      <units has="Frog" max="4"/>
      <arg name="to" type="vector"/>
      <arg name="mood" type="Mood" default="calm"/>
      <arg name="onto" type="entity" optional="true"/>
      <arg name="after" type="type" optional="true"/>
      <set field="Position.xy" to="to"/>
      <set field="Frog.mood" to="mood"/>
      <set field="Frog.friend" to="onto"/>
      <set field="Frog.prey" to="after"/>
      <emit event="splash"><size value="to.y"/></emit>
      <emit event="ripple"><mood value="mood"/></emit>
    </command>
    <command name="hatch" bot-weight="0">
      <arg name="amount" type="int" min="1" max="5000"/>
      <spawn type="frog" owner="owner" count="amount"/>
    </command>
    <command name="fly-off"><units has="Frog"/><remove/></command>
    <command name="win" bot-weight="0"><end winner="owner"/></command>
  </commands>
  <scenario name="day" min-seats="2" max-seats="3" about="In the sun.">
    <spawn type="frog" name="kermit" owner="1"/>
    <spawn type="frog" count="$frogs" owner="2"/>
    <spawn type="fly" name="snack"/>
  </scenario>
  <scenario name="night" min-seats="1"/>
</game>
