<?xml version="1.0" encoding="UTF-8"?>
<!-- Two ways through a locked door. The planner takes whichever costs less. -->
<game>
  <components>
    <component name="Lock"><field name="locked" type="bool" default="true"/></component>
    <component name="Key" requires="Position"/>
    <component name="Chest" requires="Position"><field name="gold" type="int" default="50"/></component>
    <component name="Purse"><field name="gold" type="int"/></component>
    <component name="Splinter" phase="events"><become type="doorway"/></component>
  </components>

  <goap name="Burglar" requires="Purse">
    <fact name="has_key"/>
    <fact name="door_open" sense="not @door.Lock.locked"/>
    <fact name="has_loot" sense="Purse.gold > 0"/>
    <fact name="away"/>

    <action name="take_key" offered-by="Key" effect="has_key" runs="Approach"
            cost="distance(self, object) + distance(object, @door)" until="distance(self, object) &lt; 1.3">
      <enter><set field="Approach.target" to="object"/></enter>
      <done><remove entity="object"/></done>
    </action>
    <action name="unlock" pre="has_key" effect="door_open" runs="Approach" until="distance(self, @door) &lt; 1.6">
      <enter><set field="Approach.target" to="@door"/></enter>
      <done><set field="@door.Lock.locked" to="false"/></done>
    </action>
    <action name="break_in" effect="door_open" cost="distance(self, @door) + @door.Health.hp" runs="Approach Strike">
      <enter><set field="Approach.target" to="@door"/></enter>
    </action>
    <action name="steal" offered-by="Chest" where="object.Chest.gold > 0" pre="door_open" effect="has_loot" runs="Visit">
      <enter><set field="Approach.target" to="object"/></enter>
      <done>
        <add field="Purse.gold" value="object.Chest.gold"/>
        <set field="object.Chest.gold" to="0"/>
      </done>
    </action>
    <action name="slip_away" pre="has_loot" effect="away" runs="Approach" until="distance(self, @hideout) &lt; 1.5">
      <enter><set field="Approach.target" to="@hideout"/></enter>
    </action>

    <goal name="rich" want="has_loot away"/>
  </goap>

  <types>
    <type name="burglar" extends="walker"><component class="Burglar"/></type>
    <type name="key"><component class="Key"/></type>
    <type name="chest"><component class="Chest"/></type>
    <type name="doorway"><component class="Position"/></type>
    <type name="door" extends="doorway">
      <component class="Area"><width value="1"/><height value="1"/></component>
      <component class="Lock"/>
      <component class="Health"><hp value="$door_strength"/></component>
      <component class="Obstacle"><activation>Lock.locked</activation></component>
      <component class="Splinter"><activation>Health.hp &lt;= 0</activation></component>
    </type>
  </types>
</game>
