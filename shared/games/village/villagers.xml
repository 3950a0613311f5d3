<?xml version="1.0" encoding="UTF-8"?>
<!-- A machine keeps the hours, and inside its states a planner sees to a villager's needs. Beds,
     tables and plots offer the actions, and each serves one villager at a time. -->
<game>
  <components>
    <component name="Body">
      <field name="hunger" type="int"/>
      <field name="weariness" type="int"/>
      <field name="grain" type="int"/>
      <add field="hunger" value="dt"/>
      <add field="weariness" value="dt"/>
    </component>
    <component name="Bed" requires="Position"/>
    <component name="Table" requires="Position"/>
    <component name="Plot" requires="Position"/>
    <component name="Bell" requires="Position"><field name="ready" type="int"/></component>
    <component name="Ringing" timed="true">
      <emit event="noise"><loudness value="60"/></emit>
    </component>
  </components>

  <machine name="Routine" requires="Body">
    <state name="about" runs="Needs">
      <go push="startled" on="noise" within="loudness" from="bell"/>
      <state name="day"><go to="night" when="tick % $day >= $day * 2 / 3"/></state>
      <state name="night"><go to="day" when="tick % $day &lt; $day * 2 / 3"/></state>
    </state>
    <state name="startled" runs="Approach">
      <enter><set field="Approach.target" to="nearest(b in Bell)"/></enter>
      <go pop="true" after="60"/>
    </state>
  </machine>

  <!-- Go to whatever Approach was given, and stay a while. -->
  <tree name="Visit">
    <sequence>
      <timeout ticks="400">
        <task name="walk" runs="Approach" until="distance(self, Approach.target) &lt; 1.3"/>
      </timeout>
      <task name="stay" for="40"/>
    </sequence>
  </tree>

  <goap name="Needs" requires="Body Routine">
    <fact name="fed" sense="Body.hunger &lt; $day / 2"/>
    <fact name="has_grain" sense="Body.grain > 0"/>
    <fact name="has_plenty" sense="Body.grain >= 5"/>
    <fact name="rested" sense="Body.weariness &lt; $day / 8"/>

    <action name="reap" offered-by="Plot" cost="1 + distance(self, object)" effect="has_grain has_plenty" runs="Visit">
      <enter><set field="Approach.target" to="object"/></enter>
      <done><add field="Body.grain" value="1"/></done>
    </action>
    <action name="eat" offered-by="Table" pre="has_grain" effect="fed" runs="Visit">
      <enter><set field="Approach.target" to="object"/></enter>
      <done>
        <add field="Body.grain" value="-1"/>
        <set field="Body.hunger" to="0"/>
      </done>
    </action>
    <action name="sleep" offered-by="Bed" effect="rested" runs="Approach" until="Routine.state = day">
      <enter><set field="Approach.target" to="object"/></enter>
      <done><set field="Body.weariness" to="0"/></done>
    </action>

    <goal name="eat" want="fed" priority="2"/>
    <goal name="rest" want="rested" priority="if(Routine.state = night or Needs.goal = rest, 3, 0)"/>
    <goal name="store_grain" want="has_plenty" priority="if(Routine.state = day, 1, 0)"/>
  </goap>

  <types>
    <type name="villager" extends="walker">
      <component class="Routine"/>
      <component class="Memory"/>
      <component class="Gossip"><activation>tick % 50 = 25</activation></component>
      <component class="Forget"><activation>tick % 100 = 0</activation></component>
    </type>
    <type name="bed"><component class="Bed"/></type>
    <type name="table"><component class="Table"/></type>
    <type name="plot"><component class="Plot"/></type>
    <type name="bell"><component class="Bell"/><component class="Ringing"/></type>
  </types>
</game>
