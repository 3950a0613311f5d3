<?xml version="1.0" encoding="UTF-8"?>
<!-- Weapons and medkits lie on the floor. One that is taken stays where it is, and comes back later. -->
<game>
  <events>
    <event name="taken" presentation="true"><arg name="taker" type="entity"/></event>
  </events>

  <components>
    <component name="Pickup" requires="Position">
      <field name="heals" type="int" shared="true"/>
      <field name="delay" type="int" shared="true" default="600"/>
      <field name="ready" type="int"/>
      <!-- A fighter who is unhurt leaves a medkit alone. -->
      <let name="taker" value="nearest(f in fighter within 1.1 where Pickup.heals = 0 or f.Health.hp &lt; f.Health.full)"/>
      <if test="taker != none">
        <set field="ready" to="tick + Pickup.delay"/>
        <emit event="taken"><taker value="taker"/></emit>
        <if test="has(self, Weapon)">
          <set field="taker.Gun.weapon" to="self.type"/>
          <set field="taker.Gun.ammo" to="self.type.Weapon.ammo"/>
        </if>
        <else>
          <add field="taker.Health.hp" value="Pickup.heals"/>
          <lower field="taker.Health.hp" to="taker.Health.full"/>
        </else>
      </if>
    </component>
  </components>

  <types>
    <type name="pickup">
      <component class="Pickup"><activation>tick >= Pickup.ready</activation></component>
    </type>
    <type name="medkit" extends="pickup">
      <component class="Pickup"><heals value="40"/><delay value="900"/></component>
    </type>
  </types>
</game>
