<?xml version="1.0" encoding="UTF-8"?>
<!-- A threat interrupts the patrol. The guard calls for help and fights, and then goes back to the leg
     of the patrol that was left. The spear follows the guard, and the lantern follows the spear. -->
<game>
  <components>
    <component name="Face" requires="Pose Motion" phase="deciders">
      <set field="Pose.angle" to="angle(Motion.v)" when="Motion.v != vector(0, 0)"/>
    </component>
  </components>

  <machine name="Guard" requires="Sensor Health">
    <state name="patrol" runs="Approach">
      <go push="alarm" when="alive(Sensor.target)"/>
      <state name="northward">
        <enter><set field="Approach.target" to="@north_post"/></enter>
        <go to="southward" when="distance(self, @north_post) &lt; 1.5"/>
      </state>
      <state name="southward">
        <enter><set field="Approach.target" to="@south_post"/></enter>
        <go to="northward" when="distance(self, @south_post) &lt; 1.5"/>
      </state>
    </state>

    <state name="alarm" parallel="true">
      <go pop="true" after="20" when="not alive(Sensor.target)"/>
      <state name="arms" runs="Fight"/>
      <state name="voice">
        <state name="calling">
          <enter><emit event="help"><threat value="Sensor.target"/></emit></enter>
          <go to="calling" after="100"/>
        </state>
      </state>
    </state>
  </machine>

  <tree name="Fight" requires="Sensor Health">
    <selector>
      <while test="Health.hp &lt; 30">
        <task name="fall_back" runs="Approach">
          <enter><set field="Approach.target" to="@militia"/></enter>
          <during><add field="Health.hp" value="1" when="tick % 4 = 0"/></during>
        </task>
      </while>
      <task name="engage" runs="Approach Strike">
        <during><set field="Approach.target" to="Sensor.target"/></during>
      </task>
    </selector>
  </tree>

  <types>
    <type name="guard" extends="walker">
      <component class="Sensor"><range value="16"/><layers value="1"/></component>
      <component class="Guard"/>
      <component class="Armour"/>
      <component class="Face"/>
      <component class="Strike"><damage value="5"/></component>
      <component class="Watcher"/>
    </type>
    <type name="fitting">
      <component class="Attachment"><orphan value="goes"/></component>
    </type>
  </types>
</game>
