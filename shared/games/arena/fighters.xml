<?xml version="1.0" encoding="UTF-8"?>
<!-- A fighter is a player's body for one round. It runs, dashes, is hit and dies. -->
<game>
  <events>
    <!-- A shot, a beam or the storm sends this to the fighter that it hurts. `cause` is its type. -->
    <event name="hit">
      <arg name="damage" type="int"/>
      <arg name="push" type="fixed"/>
      <arg name="angle" type="fixed"/>
      <arg name="cause" type="type"/>
    </event>

    <!-- A client shows these as soon as it predicts them. A wrong guess costs only a stray flash. -->
    <event name="dashed" presentation="true"/>
    <event name="hurt" presentation="true"><arg name="damage" type="int"/></event>

    <!-- A kill must never be announced and then taken back, so this waits for the server.
         `victim` and `killer` are seats' entities. `killer` is none if no rival did it. -->
    <event name="died" presentation="true" predict="false">
      <arg name="victim" type="entity"/>
      <arg name="killer" type="entity"/>
      <arg name="cause" type="type"/>
    </event>
  </events>

  <function name="dashing" of="f">tick &lt; f.Dash.ends</function>

  <components>
    <!-- A fighter faces the pointer. -->
    <component name="Aim" requires="Position Pose">
      <set field="Pose.angle" to="angle(seat.Input.aim - Position.xy)"/>
    </component>

    <!-- The velocity moves only part of the way to what the player asks for. That gives a fighter
         weight, and it is also the friction that ends a knock-back. -->
    <component name="Run" requires="Motion">
      <field name="speed" type="fixed" shared="true" default="0.12"/>
      <field name="grip" type="fixed" shared="true" default="0.18"/>
      <!-- Two keys at once must not be quicker than one. -->
      <let name="pace" value="Run.speed / max(length(seat.Input.move), 1)"/>
      <add field="Motion.v" value="Run.grip * (pace * seat.Input.move - Motion.v)"/>
    </component>

    <!-- A timer is the tick at which something is due, so nothing has to count it down. -->
    <component name="Dash" requires="Motion Pose Collider">
      <field name="speed" type="fixed" shared="true" default="0.4"/>
      <field name="duration" type="int" shared="true" default="9"/>
      <field name="cooldown" type="int" shared="true" default="80"/>
      <field name="ends" type="int"/>
      <field name="ready" type="int"/>
      <if test="seat.Input.dash_pressed and tick >= Dash.ready">
        <let name="way" value="if(seat.Input.move != vector(0, 0), angle(seat.Input.move), Pose.angle)"/>
        <set field="Motion.v" to="Dash.speed * direction(way)"/>
        <set field="ends" to="tick + Dash.duration"/>
        <set field="ready" to="tick + Dash.cooldown"/>
        <emit event="dashed"/>
      </if>
      <!-- A dashing fighter is on no layer, so it passes through shots and other fighters. -->
      <set field="Collider.layers" to="if(tick &lt; Dash.ends, 0, fighter_layer())"/>
      <set field="Collider.mask" to="wall_layer() + Collider.layers"/>
    </component>

    <component name="Health" requires="Motion">
      <field name="full" type="int" shared="true" default="100"/>
      <field name="hp" type="int" default="100"/>
      <field name="hurt_at" type="int" default="-100"/>
      <on event="hit">
        <!-- A fighter is removed at the end of the tick, so more hits may reach it after the fatal one. -->
        <if test="Health.hp > 0">
          <add field="Motion.v" value="push * direction(angle)"/>
          <if test="damage > 0 and world.Round.stage = fight">
            <add field="hp" value="-damage"/>
            <set field="hurt_at" to="tick"/>
            <emit event="hurt"><damage value="damage"/></emit>
          </if>
          <if test="Health.hp &lt;= 0">
            <emit event="died">
              <victim value="seat"/>
              <killer value="if(friends(sender_owner, owner), none, seat(sender_owner))"/>
              <cause value="cause"/>
            </emit>
            <spawn type="remains"><component class="Position"><xy value="Position.xy"/></component></spawn>
            <remove/>
          </if>
        </if>
      </on>
    </component>

    <!-- Whatever has this is removed before the next round. -->
    <component name="Transient"/>
  </components>

  <types>
    <type name="fighter">
      <component class="Transient"/>
      <component class="Collider">
        <radius value="0.5"/>
        <layers value="fighter_layer()"/>
        <mask value="wall_layer() + fighter_layer()"/>
      </component>
      <component class="Health"/>
      <component class="Aim"/>
      <component class="Run"><activation>world.Round.stage != countdown and tick >= Dash.ends</activation></component>
      <component class="Dash"><activation>world.Round.stage != countdown</activation></component>
      <component class="Gun">
        <activation>world.Round.stage != countdown and seat.Input.fire and tick >= Gun.ready</activation>
      </component>
    </type>

    <type name="remains"><component class="Transient"/><component class="Position"/></type>
  </types>
</game>
