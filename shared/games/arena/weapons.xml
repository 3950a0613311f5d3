<?xml version="1.0" encoding="UTF-8"?>
<!-- The weapons, and the gun that fires them. A weapon is a type: a gun reads its figures from the
     type, and an entity of that type is the pickup. To add one, copy a type here, give it a place in
     maps.xml, and draw it in look.xml. -->
<game>
  <events>
    <!-- The look plays each weapon's sound on this. -->
    <event name="fired" presentation="true"><arg name="weapon" type="type"/></event>
  </events>

  <components>
    <component name="Weapon">
      <field name="shot" type="type" shared="true"/>
      <field name="shots" type="int" shared="true" default="1"/>  <!-- for each pull of the trigger -->
      <field name="spread" type="fixed" shared="true"/>           <!-- radians between those shots -->
      <field name="reload" type="int" shared="true"/>
      <field name="ammo" type="int" shared="true"/>               <!-- 0 means that it never runs out -->
      <field name="recoil" type="fixed" shared="true"/>
      <field name="range" type="fixed" shared="true"/>            <!-- the distance that the computer keeps -->
    </component>

    <!-- This fires once. The fighter's activation rule says when. -->
    <component name="Gun" requires="Motion Pose">
      <field name="weapon" type="type" default="pistol"/>
      <field name="ammo" type="int"/>
      <field name="ready" type="int"/>
      <field name="fired_at" type="int" default="-100"/>
      <let name="held" value="Gun.weapon"/>
      <let name="shot" value="held.Weapon.shot"/>

      <!-- A beam is a ray, so it hits on this very tick. The entity that it leaves is only a picture. -->
      <if test="has(shot, Beam)">
        <let name="ray" value="shot.Beam.reach * direction(Pose.angle)"/>
        <let name="victim" value="ray_hit(self, ray, wall_layer() + fighter_layer())"/>
        <let name="span" value="ray_distance(self, ray, wall_layer() + fighter_layer())"/>
        <emit event="hit" to="victim" when="not friends(victim.owner, owner)">
          <damage value="shot.Impact.damage"/><push value="shot.Impact.push"/>
          <angle value="Pose.angle"/><cause value="shot"/>
        </emit>
        <spawn type="shot">
          <component class="Position"><xy value="Position.xy + span / 2 * direction(Pose.angle)"/></component>
          <component class="Area"><width value="span"/></component>
          <component class="Pose"><angle value="Pose.angle"/></component>
        </spawn>
      </if>
      <!-- Other shots start at the fighter's centre, so that none can start beyond a wall. -->
      <else>
        <spawn type="shot" count="held.Weapon.shots">
          <component class="Position"><xy value="Position.xy"/></component>
          <component class="Motion"><v value="shot.Shot.speed * direction(fanned(held, index))"/></component>
        </spawn>
      </else>

      <add field="Motion.v" value="-held.Weapon.recoil * direction(Pose.angle)"/>
      <emit event="fired"><weapon value="held"/></emit>
      <set field="fired_at" to="tick"/>
      <set field="ready" to="tick + held.Weapon.reload"/>
      <set field="ammo" to="max(Gun.ammo - 1, 0)"/>
      <set field="weapon" to="pistol" when="Gun.ammo = 0"/>
    </component>
  </components>

  <!-- This is the direction of a weapon's nth shot. The shots make an even fan around the aim. -->
  <function name="fanned" of="kind n">Pose.angle + kind.Weapon.spread * (n - (kind.Weapon.shots - 1) / 2.0)</function>

  <types>
    <type name="pistol" extends="pickup">
      <component class="Weapon"><shot value="bullet"/><reload value="15"/><range value="7"/></component>
    </type>
    <type name="shotgun" extends="pickup">
      <component class="Weapon">
        <shot value="pellet"/><shots value="7"/><spread value="0.07"/>
        <reload value="45"/><ammo value="6"/><recoil value="0.15"/><range value="3"/>
      </component>
    </type>
    <type name="railgun" extends="pickup">
      <component class="Weapon">
        <shot value="beam"/><reload value="80"/><ammo value="5"/><recoil value="0.1"/><range value="11"/>
      </component>
    </type>
    <type name="bazooka" extends="pickup">
      <component class="Weapon">
        <shot value="rocket"/><reload value="50"/><ammo value="5"/><recoil value="0.1"/><range value="7"/>
      </component>
    </type>
    <type name="launcher" extends="pickup">
      <component class="Weapon"><shot value="grenade"/><reload value="32"/><ammo value="8"/><range value="8"/></component>
    </type>
  </types>
</game>
