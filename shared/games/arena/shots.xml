<?xml version="1.0" encoding="UTF-8"?>
<!-- What weapons fire. Collider sweeps every move, so no shot is too quick to hit a wall or a fighter. -->
<game>
  <events>
    <!-- A shot sends this to itself when it has hit something, or its time is up. -->
    <event name="spent" presentation="true"/>
  </events>

  <components>
    <!-- This is what a direct hit does. The push is added to the victim's velocity. -->
    <component name="Impact">
      <field name="damage" type="int" shared="true"/>
      <field name="push" type="fixed" shared="true"/>
    </component>

    <component name="Lifetime" requires="Transient">
      <field name="ticks" type="int" shared="true"/>
      <field name="age" type="int"/>
      <add field="age" value="1"/>
      <remove when="Lifetime.age >= Lifetime.ticks"/>
    </component>

    <component name="Beam" requires="Impact Lifetime Area Pose">
      <field name="reach" type="fixed" shared="true"/>
    </component>

    <component name="Shot" requires="Impact Lifetime Motion Collider">
      <field name="speed" type="fixed" shared="true"/>
      <field name="bounces" type="bool" shared="true"/>
      <field name="done" type="bool"/>
      <if test="Lifetime.age >= Lifetime.ticks">
        <set field="done" to="true"/>
        <emit event="spent" to="self"/>
      </if>
      <!-- `other` is none at a wall. The normal points from the other toward this shot. -->
      <on event="contact">
        <if test="not Shot.done and (other != none or not Shot.bounces)">
          <set field="done" to="true"/>
          <emit event="hit" to="other">
            <damage value="Impact.damage"/><push value="Impact.push"/>
            <angle value="angle(-normal)"/><cause value="self.type"/>
          </emit>
          <emit event="spent" to="self"/>
          <remove/>
        </if>
      </on>
    </component>

    <!-- A blast weakens toward its edge, and walls stop it. It throws everybody, but spares
         teammates, and does half its damage to whoever fired it. -->
    <component name="Blast" requires="Position">
      <field name="radius" type="fixed" shared="true"/>
      <field name="damage" type="int" shared="true"/>
      <field name="push" type="fixed" shared="true" default="0.55"/>
      <on event="spent">
        <each name="f" in="fighter" within="Blast.radius" where="in_sight(self, f) and not dashing(f)">
          <let name="force" value="1 - 0.7 * distance(self, f) / Blast.radius"/>
          <let name="share" value="if(f.owner = owner, 0.5, if(friends(f.owner, owner), 0, 1))"/>
          <emit event="hit" to="f">
            <damage value="round(Blast.damage * force * share)"/><push value="Blast.push * force"/>
            <angle value="bearing(self, f)"/><cause value="self.type"/>
          </emit>
        </each>
        <spawn type="fireball">
          <component class="Position"><xy value="Position.xy"/></component>
          <component class="Pose"><scale value="Blast.radius"/></component>
        </spawn>
      </on>
    </component>
  </components>

  <types>
    <!-- No mask has the shots' layer, so shots pass through one another, and cost little. -->
    <type name="projectile">
      <component class="Shot"/>
      <component class="Collider">
        <radius value="0.15"/>
        <layers value="shot_layer()"/>
        <mask value="wall_layer() + fighter_layer()"/>
        <response value="stop"/>
        <ignores value="friends"/>
      </component>
    </type>

    <type name="bullet" extends="projectile">
      <component class="Shot"><speed value="0.5"/></component>
      <component class="Lifetime"><ticks value="40"/></component>
      <component class="Impact"><damage value="12"/><push value="0.08"/></component>
    </type>
    <type name="pellet" extends="projectile">
      <component class="Shot"><speed value="0.55"/></component>
      <component class="Lifetime"><ticks value="18"/></component>
      <component class="Impact"><damage value="8"/><push value="0.06"/></component>
    </type>
    <type name="rocket" extends="projectile">
      <component class="Shot"><speed value="0.38"/></component>
      <component class="Lifetime"><ticks value="90"/></component>
      <component class="Impact"><damage value="15"/></component>
      <component class="Blast"><radius value="3.25"/><damage value="55"/></component>
      <component class="Collider"><radius value="0.25"/></component>
    </type>
    <type name="grenade" extends="projectile">
      <component class="Shot"><speed value="0.36"/><bounces value="true"/></component>
      <component class="Lifetime"><ticks value="50"/></component>
      <component class="Blast"><radius value="3"/><damage value="50"/></component>
      <component class="Collider"><radius value="0.25"/><response value="bounce"/><restitution value="0.7"/></component>
    </type>
    <type name="beam">
      <component class="Beam"><reach value="45"/></component>
      <component class="Lifetime"><ticks value="14"/></component>
      <component class="Impact"><damage value="30"/><push value="0.35"/></component>
      <component class="Area"><height value="0.4"/></component>
    </type>

    <!-- A fireball is only a picture. -->
    <type name="fireball">
      <component class="Position"/>
      <component class="Pose"/>
      <component class="Lifetime"><ticks value="12"/></component>
    </type>
  </types>
</game>
