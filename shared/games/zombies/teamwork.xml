<?xml version="1.0" encoding="UTF-8"?>
<!-- What holds a team together in a siege: survivors cover one another, help the fallen up, and rest at
     the team's flag. -->
<game>
  <function name="rest_range">90 + 12 * sqrt(world.Match.seats)</function>
  <function name="is_resting" of="s">in_pause() and distance(s, @flag) &lt;= rest_range()</function>
  <function name="rescue_ticks">50</function>

  <!-- Where a seat's survivors stand, from the flag. The places lie on a spiral, evenly spread. -->
  <function name="place_in_line" of="n">direction(2.4 * n) * 15 * sqrt(n - 0.5)</function>
  <function name="post_of" of="n">
    if(blocked(@flag.Position.xy + place_in_line(n)), @flag.Position.xy, @flag.Position.xy + place_in_line(n))
  </function>

  <procedure name="regroup">
    <each name="s" in="survivor" where="s.owner = owner and is_up(s)">
      <call procedure="walk_to"><who value="s"/><goal value="post_of(owner)"/></call>
    </each>
  </procedure>

  <components>
    <!-- Aims at the nearest zombie in sight, unless the player has chosen one. -->
    <component name="Defend" requires="Rifle" phase="deciders">
      <if test="not Rifle.chasing">
        <!-- Neighbours open fire on different ticks, so that they do not all spend a round on one kill. -->
        <raise field="Rifle.ready" to="tick + id(self) % 4" when="Rifle.target = none and Sensor.target != none"/>
        <set field="Rifle.target" to="Sensor.target"/>
        <set field="Sight.target" to="none"/>
      </if>
    </component>

    <!-- A fallen survivor lies where they fell, until someone has stood by them for long enough. The
         nearest survivor who has nothing else to do comes over. In a pause, they get up unaided. -->
    <component name="Rescue" requires="Rifle Health" phase="events">
      <field name="down" type="bool"/>
      <field name="progress" type="int"/>
      <if test="not Rescue.down">
        <set field="down" to="true"/>
        <set field="Travel.going" to="false"/>
        <add field="seat.Score.falls" value="1"/>
      </if>
      <let name="helper" value="nearest(s in survivor within 80 where is_up(s) and not s.Travel.going)"/>
      <let name="helped" value="helper != none and distance(self, helper) &lt;= 22"/>
      <if test="helper != none and not helped and not helper.Rifle.chasing">
        <call procedure="walk_to"><who value="helper"/><goal value="Position.xy"/></call>
        <set field="helper.Travel.range" to="16"/>
      </if>
      <set field="progress" to="if(helped or in_pause(), Rescue.progress + 1, 0)"/>
      <if test="Rescue.progress >= rescue_ticks() and @siege.Siege.stage != lost">
        <set field="down" to="false"/>
        <set field="progress" to="0"/>
        <set field="Health.hp" to="40"/>
        <add field="helper.seat.Deeds.rescues" value="1" when="helped"/>
      </if>
    </component>

    <component name="Deeds">
      <field name="rescues" type="int"/>
      <field name="crates" type="int"/>
    </component>

    <component name="Flag" requires="Position">
      <field name="moves" type="int"/>
      <field name="mover" type="int"/>  <!-- the seat that last moved it -->
    </component>
  </components>

  <types>
    <!-- Each seat's entity becomes one of these when a siege begins. -->
    <type name="team-player" extends="player">
      <component class="Team"/>
      <component class="Stores"/>
      <component class="Deeds"/>
    </type>
    <type name="team-flag"><component class="Flag"/></type>
  </types>

  <commands>
    <command name="regroup" bot-weight="0">
      <require test="in_siege()" reason="only a siege has a flag"/>
      <call procedure="regroup"/>
    </command>

    <command name="rally" bot-weight="0">
      <arg name="x" type="fixed" min="0" max="$side"/>
      <arg name="y" type="fixed" min="0" max="$side"/>
      <require test="in_siege()" reason="only a siege has a flag"/>
      <require test="not blocked(xy)" reason="the flag needs open ground"/>
      <set field="@flag.Position.xy" to="xy"/>
      <set field="@flag.Flag.mover" to="owner"/>
      <add field="@flag.Flag.moves" value="1"/>
      <call procedure="regroup"/>
    </command>

    <command name="ready" bot-weight="0">
      <require test="in_pause()" reason="no wave is waiting"/>
      <set field="seat.Stores.ready" to="true"/>
    </command>
  </commands>
</game>
