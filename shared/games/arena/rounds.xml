<?xml version="1.0" encoding="UTF-8"?>
<!-- Rounds and the score. A round is a countdown, a fight until one side is left, and a short rest.
     A side is a team, or a player who has none. -->
<game>
  <param name="calm" type="int" default="15" min="0" max="3600" about="Seconds of fighting before the storm closes in."/>

  <!-- Like a kill, each of these waits for the server. `winner` is a seat's entity, or none. -->
  <events>
    <event name="round_began" presentation="true" predict="false"/>
    <event name="round_ended" presentation="true" predict="false"><arg name="winner" type="entity"/></event>
  </events>

  <!-- This is true if the players who are present are on at least two sides. -->
  <function name="contested">
    count(p in player where present(p.owner) and not friends(p.owner, best(q in player where present(q.owner), 0).owner)) > 0
  </function>

  <!-- Eight starts lie on a circle, and the players spread over them as evenly as they can. In each
       round, each takes the next player's start. When all have been round, they move on by one start. -->
  <function name="present_below" of="number">count(q in player where present(q.owner) and q.owner &lt; number)</function>
  <function name="start_angle" of="place players">
    pi() / 4 * (0.5 + Round.draw + floor((place + Round.number) % players * 8.0 / players) + floor((Round.number - 1.0) / players))
  </function>

  <components>
    <component name="Score">
      <field name="points" type="int"/>
      <field name="kills" type="int"/>
      <field name="deaths" type="int"/>
      <on event="died">
        <add field="deaths" value="1" when="victim = self"/>
        <add field="kills" value="1" when="killer = self"/>
        <add field="points" value="1" when="killer = self"/>
      </on>
    </component>

    <!-- The world has the next four components. The stage says which of the last three runs. -->
    <component name="Round">
      <field name="number" type="int"/>
      <field name="stage" type="enum" values="rest countdown fight"/>
      <field name="draw" type="int"/>   <!-- turns all the starts, so that no seat always has the same one -->
      <field name="since" type="int"/>  <!-- the tick on which the stage began -->
    </component>

    <component name="JudgeFight" requires="Round">
      <let name="survivor" value="best(f in fighter, 0)"/>
      <if test="count(f in fighter where not friends(f.owner, survivor.owner)) = 0">
        <set field="Round.stage" to="rest"/>
        <set field="Round.since" to="tick"/>
        <emit event="round_ended"><winner value="survivor.seat"/></emit>
        <each name="p" in="player" where="survivor != none and friends(p.owner, survivor.owner) and contested()">
          <add field="p.Score.points" value="1"/>
        </each>
      </if>
    </component>

    <component name="BeginFight" requires="Round">
      <set field="Round.stage" to="fight"/>
      <set field="Round.since" to="tick"/>
    </component>

    <!-- A tie at the goal is played off. While only one side is present, the rest goes on. -->
    <component name="BeginRound" requires="Round">
      <let name="leader" value="best(p in player, p.Score.points)"/>
      <let name="tied" value="count(p in player where p.Score.points = leader.Score.points
                                                  and not friends(p.owner, leader.owner)) > 0"/>
      <if test="Round.number >= $rounds or (leader.Score.points >= $goal and not tied)">
        <end winner="if(tied, 0, leader.owner)"/>
      </if>
      <else>
        <if test="Round.number = 0 or contested()">
          <set field="Round.draw" to="random(8)" when="Round.number = 0"/>
          <add field="Round.number" value="1"/>
          <set field="Round.stage" to="countdown"/>
          <set field="Round.since" to="tick"/>
          <emit event="round_began"/>
          <each name="e" in="Transient"><remove entity="e"/></each>
          <each name="e" in="Pickup"><set field="e.Pickup.ready" to="0"/></each>
          <each name="p" in="player" where="present(p.owner)">
            <let name="angle" value="start_angle(present_below(p.owner), present_below(9))"/>
            <spawn type="fighter" owner="p.owner">
              <component class="Position"><xy value="ring(angle, 13.5)"/></component>
            </spawn>
          </each>
          <spawn type="storm"><component class="Position"><xy value="middle()"/></component></spawn>
        </if>
      </else>
    </component>

    <!-- The storm ends a stalemate. It hurts whoever is outside a circle that shrinks to nothing.
         The circle's radius is Pose.scale, so that the look draws it at that size. -->
    <component name="Storm" requires="Position Pose Transient">
      <set field="Pose.scale" to="max(Pose.scale - 0.02, 0)"/>
      <if test="tick % 20 = 0">
        <each name="f" in="fighter" within="32" where="distance(self, f) >= Pose.scale">
          <emit event="hit" to="f"><damage value="6"/><cause value="storm"/></emit>
        </each>
      </if>
    </component>
  </components>

  <world>
    <component class="JudgeFight"><activation>Round.stage = fight</activation></component>
    <component class="BeginFight"><activation>Round.stage = countdown and tick >= Round.since + 120</activation></component>
    <component class="BeginRound">
      <activation>Round.stage = rest and (Round.number = 0 or tick >= Round.since + 120)</activation>
    </component>
  </world>

  <types>
    <type name="player"><component class="Score"/><component class="Team"/></type>
    <type name="storm">
      <component class="Pose"><scale value="23"/></component>
      <component class="Storm">
        <activation>world.Round.stage = fight and tick > world.Round.since + 60 * $calm</activation>
      </component>
    </type>
  </types>

  <!-- A player who leaves loses the fighter, but keeps the score. One who joins plays from the next round. -->
  <commands>
    <command name="leave">
      <each name="f" in="fighter" where="f.owner = owner"><remove entity="f"/></each>
    </command>
  </commands>
</game>
