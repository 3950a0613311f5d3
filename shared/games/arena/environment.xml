<?xml version="1.0" encoding="UTF-8"?>
<!-- What an agent sees and does in arena. The game does not include this file; it is loaded beside it.
     Places are measured from the agent's own fighter. -->
<environment frame-skip="4" max-ticks="10800" win="5" loss="-5">
  <globals name="globals">
    <feature name="stage" value="world.Round.stage"/>
    <feature name="points" value="Score.points" max="$goal"/>
    <feature name="rival_points" value="best(p in player where not friends(p.owner, me), p.Score.points).Score.points" max="$goal"/>
    <feature name="storm" value="best(s in storm, 0).Pose.scale" max="23"/>
  </globals>

  <entities name="body" in="fighter" where="owner = me" max="1">
    <feature name="x" value="Position.x - 16" min="-16" max="16"/>
    <feature name="y" value="Position.y - 16" min="-16" max="16"/>
    <feature name="vx" value="Motion.vx" min="-0.5" max="0.5"/>
    <feature name="vy" value="Motion.vy" min="-0.5" max="0.5"/>
    <feature name="hp" value="Health.hp" max="100"/>
    <feature name="weapon" value="Gun.weapon" of="pistol shotgun railgun bazooka launcher"/>
    <feature name="ammo" value="Gun.ammo" max="16"/>
    <feature name="reload" value="Gun.ready - tick" max="90"/>
    <feature name="dash" value="Dash.ready - tick" max="80"/>
  </entities>

  <entities name="things" in="Position" max="24" where="self.type != storm and self.type != remains and not (self.type = fighter and owner = me)"
            by="if(self.type = fighter, -64, 0) + distance(self, best(f in fighter where f.owner = me, 0))">
    <feature name="dx" value="Position.x - best(f in fighter where f.owner = me, 0).Position.x" min="-32" max="32"/>
    <feature name="dy" value="Position.y - best(f in fighter where f.owner = me, 0).Position.y" min="-32" max="32"/>
    <feature name="vx" value="Motion.vx" min="-1" max="1"/>
    <feature name="vy" value="Motion.vy" min="-1" max="1"/>
    <feature name="friend" value="friends(owner, me)"/>
    <feature name="hp" value="Health.hp" max="100"/>
    <feature name="wait" value="Pickup.ready - tick" max="600"/>
    <feature name="type" value="self.type" of="fighter bullet pellet rocket grenade medkit shotgun railgun bazooka launcher"/>
  </entities>

  <planes name="walls" in="fighter" width="11" height="11" blocked="true"
          x="best(f in fighter where f.owner = me, 0).Position.x - 5.5"
          y="best(f in fighter where f.owner = me, 0).Position.y - 5.5">
    <feature name="rival" value="not friends(owner, me)"/>
  </planes>

  <!-- An input keeps its value, so choice 0 of each of these holds what was chosen before. -->
  <actions name="move_x">
    <choose name="to" from="-1" count="3"><action command="move_x"><value value="to"/></action></choose>
  </actions>
  <actions name="move_y">
    <choose name="to" from="-1" count="3"><action command="move_y"><value value="to"/></action></choose>
  </actions>
  <actions name="aim">
    <choose name="bearing" count="32">
      <action command="aim">
        <xy value="best(f in fighter where f.owner = me, 0).Position.xy + 16 * direction(bearing * pi() / 16)"/>
      </action>
    </choose>
  </actions>
  <actions name="fire"><action command="fire"/></actions>
  <actions name="dash"><action command="dash"/></actions>

  <reward change="Score.kills - Score.deaths"/>
</environment>
