<?xml version="1.0" encoding="UTF-8"?>
<!-- Sheep run less often when no one is about, and a noise wakes them. A wolf is one tree. -->
<game>
  <components>
    <component name="Watcher" requires="Position"/>
    <component name="Graze" requires="Motion">
      <field name="wool" type="int"/>
      <add field="wool" value="dt"/>
      <if test="chance(0.02 * dt)">
        <set field="Motion.v" to="random(-0.02, 0.02), random(-0.02, 0.02)"/>
      </if>
    </component>
    <component name="Bolt" requires="Motion">
      <wake event="noise" within="loudness" for="15"/>
      <set field="Motion.v" to="random(-0.15, 0.15), random(-0.15, 0.15)"/>
    </component>
  </components>

  <layers name="Attention" near="Watcher" hysteresis="1">
    <layer name="watched" within="8"/>
    <layer name="distant" within="20" every="4"/>
    <layer name="forgotten" frozen="true"/>
    <wake event="noise" within="loudness" for="40"/>
  </layers>

  <tree name="Prowl">
    <sequence>
      <condition test="alive(nearest(s in sheep))"/>
      <task name="hunt" runs="Approach Strike" until="not alive(Approach.target)">
        <enter><set field="Approach.target" to="nearest(s in sheep)"/></enter>
      </task>
      <task name="feed" for="60"/>
    </sequence>
  </tree>

  <types>
    <type name="sheep">
      <component class="Attention"/>
      <component class="Health"><hp value="40"/></component>
      <component class="Graze"/>
      <component class="Bolt"/>
      <component class="Bounds"><left value="34"/><right value="45"/><top value="23"/><bottom value="31"/></component>
      <component class="Die" layered="false"><activation>Health.hp &lt;= 0</activation></component>
    </type>
    <type name="wolf" extends="walker">
      <component class="Visible"/>
      <component class="Prowl"/>
      <component class="Health"><hp value="160"/></component>
    </type>
  </types>
</game>
