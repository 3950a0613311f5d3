<?xml version="1.0" encoding="UTF-8"?>
<!-- The zombies of a siege's waves. Unlike those that roam the streets, they sense survivors anywhere in
     town, and neither run away nor heal. -->
<game>
  <components>
    <component name="Hunt" requires="Travel Sensor Sight Shoot">
      <field name="full" type="int"/>  <!-- the health that it came with -->
      <field name="victim" type="entity"/>  <!-- its prey, while that is within reach -->
      <let name="prey" value="Sensor.target"/>
      <set field="victim" to="if(Sight.seen = prey and Sensor.distance &lt;= Shoot.range, prey, none)"/>
      <set field="Travel.going" to="prey != none and Hunt.victim = none"/>
      <set field="Travel.xy" to="prey.Position.xy" when="Travel.going"/>
      <!-- A line of sight is only worth testing once the prey is nearly within reach. -->
      <set field="Sight.target" to="if(Sensor.distance &lt;= Shoot.range + 10, prey, none)"/>
    </component>

    <component name="Loot" phase="events">
      <spawn type="supplies"><component class="Position"><xy value="Position.xy"/></component></spawn>
    </component>
  </components>

  <types>
    <type name="walker" extends="zombie">
      <component class="Track" remove="true"/>
      <component class="Wander" remove="true"/>
      <component class="Stand" remove="true"/>
      <component class="Pursue" remove="true"/>
      <component class="Evade" remove="true"/>
      <component class="Heal" remove="true"/>
      <component class="Health"><hp value="150"/></component>
      <component class="Sensor"><range value="32000"/></component>
      <component class="Travel"><speed value="1.7"/></component>
      <component class="Hunt"/>
      <component class="Shoot">
        <range value="16"/><damage value="8"/><cooldown value="16"/>
        <activation>Sensor.target != none and Sight.seen = Sensor.target</activation>
      </component>
    </type>

    <type name="runner" extends="walker">
      <component class="Health"><hp value="65"/></component>
      <component class="Travel"><speed value="3.4"/></component>
      <component class="Shoot"><damage value="6"/><cooldown value="10"/></component>
    </type>

    <type name="spitter" extends="walker">
      <component class="Health"><hp value="85"/></component>
      <component class="Shoot"><range value="115"/><damage value="10"/><cooldown value="30"/></component>
    </type>

    <type name="smasher" extends="walker">
      <component class="Health"><hp value="800"/></component>
      <component class="Travel"><speed value="1.4"/><radius value="min($side / 150.0, 6)"/></component>
      <component class="Shoot"><range value="20"/><damage value="30"/><cooldown value="24"/></component>
      <component class="Loot">
        <activation>Health.hp &lt;= 0</activation>
      </component>
    </type>
  </types>
</game>
