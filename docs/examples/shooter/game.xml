<?xml version="1.0" encoding="UTF-8"?>
<!-- A small top-down shooter, which shows inputs and prediction. Lengths are in metres, and times
     in ticks, of which there are 60 a second. -->
<game name="shooter" tick-rate="60" seat-type="player" predicts="all">
  <inputs>
    <axis name="move_x"/>
    <axis name="move_y"/>
    <pointer name="aim"/>
    <button name="fire" bot-weight="4"/>
    <button name="dash"/>
  </inputs>

  <events>
    <event name="hit" phase="behaviours"><arg name="damage" type="int"/></event>
    <event name="shot" presentation="true"/>
    <event name="impact" presentation="true"><arg name="damage" type="int"/></event>
    <event name="fell" presentation="true" predict="false"/>
  </events>

  <components>
    <component name="Score"><field name="kills" type="int"/></component>

    <component name="Walk" requires="Motion" predict="true">
      <field name="dash_until" type="int"/>
      <set field="dash_until" to="tick + 10" when="seat.Input.dash_pressed and tick > Walk.dash_until + 50"/>
      <let name="speed" value="if(tick &lt; Walk.dash_until, 0.375, 0.125)"/>
      <set field="Motion.v" to="speed * seat.Input.move"/>
    </component>

    <component name="Gun" requires="Position" predict="true">
      <field name="ready" type="int"/>
      <let name="way" value="angle(seat.Input.aim - Position.xy)"/>
      <set field="ready" to="tick + 8"/>
      <emit event="shot"/>
      <spawn type="bullet">
        <component class="Position"><xy value="Position.xy"/></component>
        <component class="Motion"><v value="0.5 * direction(way)"/></component>
        <component class="Bullet"><expires value="tick + 60"/></component>
      </spawn>
    </component>

    <component name="Bullet" requires="Position" predict="true">
      <field name="expires" type="int"/>
      <let name="victim" value="nearest(e in Health within 0.6 where e.owner != owner)"/>
      <remove when="victim != none or tick >= Bullet.expires"/>
      <emit event="hit" to="victim"><damage value="20"/></emit>
      <emit event="impact" to="victim"><damage value="20"/></emit>
    </component>

    <component name="Health" requires="Position">
      <field name="hp" type="int" default="100"/>
      <on event="hit">
        <add field="hp" value="-damage"/>
        <if test="Health.hp &lt;= 0">
          <emit event="fell"/>
          <add field="seat(sender_owner).Score.kills" value="1"/>
          <set field="hp" to="100"/>
          <set field="Position.xy" to="random(0.0, 32.0), random(0.0, 32.0)"/>
        </if>
      </on>
    </component>
  </components>

  <types>
    <type name="player"><component class="Score"/></type>
    <type name="fighter">
      <component class="Walk"/>
      <component class="Gun"><activation>seat.Input.fire and tick >= Gun.ready</activation></component>
      <component class="Health"/>
      <component class="Motion" predict="true"/>
      <component class="Bounds" predict="true"><right value="32"/><bottom value="32"/></component>
    </type>
    <type name="bullet"><component class="Bullet"/><component class="Motion" predict="true"/></type>
  </types>

  <scenario name="yard" min-seats="2" max-seats="8">
    <spawn type="fighter" per-seat="true">
      <component class="Position"><xy value="4 * owner - 2, 16"/></component>
    </spawn>
  </scenario>

  <look title="Shooter" panels="false">
    <camera follows="best(f in fighter where f.owner = me, 1)" span="36"/>
    <bind input="move_x" negative="a left" positive="d right" to="pad-left-x"/>
    <bind input="move_y" negative="w up" positive="s down" to="pad-left-y"/>
    <bind input="aim" to="mouse pad-right-stick"/>
    <bind input="fire" to="mouse-left pad-right-trigger"/>
    <bind input="dash" to="space mouse-right pad-a"/>
    <draw type="fighter" size="0.5" layer="1">
      <circle r="1"/>
      <circle r="0.4" fill="owner-light" edge="none"/>
      <bar value="Health.hp" max="100"/>
    </draw>
    <draw type="bullet" size="0.15" turns="true" selectable="false">
      <box width="3" height="1.4" round="0.7" fill="owner-light"/>
    </draw>
    <figure label="Kills" value="Score.kills"/>
    <flash event="impact" size="damage / 20"/>
    <notice event="fell" text="{owner} fell"/>
  </look>
</game>
