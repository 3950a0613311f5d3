<?xml version="1.0" encoding="UTF-8"?>
<!-- The controls, and how the game is drawn. Shapes face to the right. Nothing here can change a match. -->
<look title="Arena" about="A quick shooter for 2 to 8. The last fighter standing wins the round.">
  <bind input="move_x" negative="a left" positive="d right" to="pad-left-x"/>
  <bind input="move_y" negative="w up" positive="s down" to="pad-left-y"/>
  <bind input="aim" to="mouse pad-right-stick" reach="8"/>
  <bind input="fire" to="mouse-left pad-right-trigger"/>
  <bind input="dash" to="space mouse-right pad-left-trigger pad-a"/>

  <!-- A player who has no fighter watches a teammate, or else anybody. -->
  <camera follows="best(f in fighter, if(f.owner = me, 2, if(friends(f.owner, me), 1, 0)))" span="48"/>

  <ground fill="#232936" patches="#272e3d" blocked="#66718a" style="walls"/>

  <!-- Most feedback is a shape whose `when` reads the state, so a rollback corrects it with no more work. -->
  <draw type="fighter" size="0.5" layer="3" turns="true" faint="dashing(self)">
    <circle r="3" fill="#ffffff14" edge="none" when="owner = me and world.Round.stage = countdown"/>
    <circle r="2" fill="#ffffff20" edge="none" when="owner = me and world.Round.stage = countdown"/>
    <circle r="1.3" fill="none" edge="owner-light" when="tick >= Dash.ready"/>
    <polygon points="2,0 2.5,-0.6 2.6,-0.2 3.5,0 2.6,0.2 2.5,0.6" fill="#fff1b8" edge="none" when="tick &lt; Gun.fired_at + 4"/>
    <box x="1.2" width="1.2" height="0.4" fill="#dfe3ea" when="Gun.weapon = pistol"/>
    <box x="1.3" width="1.5" height="0.75" fill="#ffb454" when="Gun.weapon = shotgun"/>
    <box x="1.6" width="2.2" height="0.35" fill="#6fe3ff" when="Gun.weapon = railgun"/>
    <box x="1.2" width="1.9" height="0.9" round="0.2" fill="#ff7a66" when="Gun.weapon = bazooka"/>
    <box x="1.2" width="1.3" height="1" round="0.45" fill="#9be564" when="Gun.weapon = launcher"/>
    <circle r="1"/>
    <box x="0.45" width="0.45" height="1.05" round="0.2" fill="#161a22" edge="none"/>
    <circle r="1.05" fill="#ffffffd0" edge="none" when="tick &lt; Health.hurt_at + 5"/>
    <bar label="Health" value="Health.hp" max="Health.full"/>
    <bar label="Ammunition" value="Gun.ammo" max="Gun.weapon.Weapon.ammo" fill="#b9c4dc" when="Gun.ammo > 0"/>
  </draw>

  <draw type="remains" size="0.5" layer="-2" selectable="false">
    <circle r="1.3" fill="#00000040" edge="none"/>
    <line points="-0.7,-0.7 0.7,0.7 0,0 -0.7,0.7 0.7,-0.7" width="0.35" fill="owner-dark" edge="none"/>
  </draw>

  <!-- A shot's label names it in the notice of a kill. -->
  <draw type="bullet" label="a pistol" size="0.15" layer="2" turns="true" selectable="false">
    <polygon points="0,-0.8 0,0.8 -6,0" fill="owner" edge="none"/>
    <circle r="1" fill="owner-light" edge="none"/>
  </draw>
  <draw type="pellet" label="a shotgun" size="0.11" layer="2" turns="true" selectable="false">
    <polygon points="0,-0.8 0,0.8 -5,0" fill="owner" edge="none"/>
    <circle r="1" fill="#ffb454" edge="none"/>
  </draw>
  <draw type="rocket" label="a rocket" size="0.25" layer="2" turns="true" selectable="false">
    <polygon points="-1.2,-0.6 -1.2,0.6 -5,0" fill="#ffb454c0" edge="none"/>
    <polygon points="1.7,0 0.7,0.7 -1.4,0.7 -1.4,-0.7 0.7,-0.7"/>
  </draw>
  <draw type="grenade" label="a grenade" size="0.27" layer="2" selectable="false">
    <circle r="1" fill="#9be564"/>
    <circle r="0.55" edge="none"/>
    <circle r="1.3" fill="#ffffffc0" edge="none" when="Lifetime.age > 30 and Lifetime.age % 6 &lt; 3"/>
  </draw>
  <draw type="beam" label="a railgun" size="0" layer="2" turns="true" selectable="false" faint="Lifetime.age > 6">
    <box width="2" height="2" fill="owner" edge="none" when="Lifetime.age &lt; 10"/>
    <box width="2" height="0.7" fill="#e6fbff" edge="none"/>
  </draw>
  <draw type="fireball" size="1" layer="4" selectable="false" faint="Lifetime.age > 7">
    <circle r="1" fill="#ff7a3040" edge="none" when="Lifetime.age > 1"/>
    <circle r="0.65" fill="#ffb45480" edge="none" when="Lifetime.age &lt; 9"/>
    <circle r="0.35" fill="#fff6d8" edge="none" when="Lifetime.age &lt; 5"/>
  </draw>

  <!-- A pickup is faint until it comes back. Each weapon has one colour, here and in a fighter's hands. -->
  <draw type="pickup" layer="-1" size="0.5" faint="tick &lt; Pickup.ready"/>
  <draw type="shotgun" about="Deadly from close by.">
    <circle r="1.4" fill="#161a22" edge="#ffb454"/>
    <line points="0.7,-0.6 -0.8,0 0.9,0 -0.8,0 0.7,0.6" width="0.25" fill="#ffb454" edge="none" when="tick >= Pickup.ready"/>
  </draw>
  <draw type="railgun" about="Hits at once, at any distance.">
    <circle r="1.4" fill="#161a22" edge="#6fe3ff"/>
    <polygon points="0.4,-1 -0.6,0.2 -0.1,0.2 -0.4,1 0.6,-0.2 0.1,-0.2" fill="#6fe3ff" edge="none" when="tick >= Pickup.ready"/>
  </draw>
  <draw type="bazooka" about="Its rockets burst on whatever they hit.">
    <circle r="1.4" fill="#161a22" edge="#ff7a66"/>
    <polygon points="1,0 0.4,0.35 -0.4,0.35 -0.9,0.65 -0.7,0 -0.9,-0.65 -0.4,-0.35 0.4,-0.35" fill="#ff7a66" edge="none"
             when="tick >= Pickup.ready"/>
  </draw>
  <draw type="launcher" about="Its grenades bounce round corners.">
    <circle r="1.4" fill="#161a22" edge="#9be564"/>
    <circle y="0.15" r="0.65" fill="#9be564" edge="none" when="tick >= Pickup.ready"/>
    <box y="-0.65" width="0.5" height="0.5" fill="#9be564" edge="none" when="tick >= Pickup.ready"/>
  </draw>
  <draw type="medkit" about="Heals a fighter who is hurt.">
    <circle r="1.4" fill="#161a22" edge="#f4f4f0"/>
    <line points="-0.7,0 0.7,0 0,0 0,-0.7 0,0.7" width="0.45" fill="#f4f4f0" edge="none" when="tick >= Pickup.ready"/>
  </draw>

  <draw type="storm" label="the storm" size="1" layer="5" selectable="false">
    <line width="0.02" fill="#c77dffb0" edge="none" when="Storm.enabled"
          points="1,0 0.991,0.131 0.966,0.259 0.924,0.383 0.866,0.5 0.793,0.609 0.707,0.707 0.609,0.793 0.5,0.866
                  0.383,0.924 0.259,0.966 0.131,0.991 0,1 -0.131,0.991 -0.259,0.966 -0.383,0.924 -0.5,0.866
                  -0.609,0.793 -0.707,0.707 -0.793,0.609 -0.866,0.5 -0.924,0.383 -0.966,0.259 -0.991,0.131 -1,0
                  -0.991,-0.131 -0.966,-0.259 -0.924,-0.383 -0.866,-0.5 -0.793,-0.609 -0.707,-0.707 -0.609,-0.793
                  -0.5,-0.866 -0.383,-0.924 -0.259,-0.966 -0.131,-0.991 0,-1 0.131,-0.991 0.259,-0.966 0.383,-0.924
                  0.5,-0.866 0.609,-0.793 0.707,-0.707 0.793,-0.609 0.866,-0.5 0.924,-0.383 0.966,-0.259
                  0.991,-0.131 1,0"/>
  </draw>

  <flash event="dashed" size="0.9" fill="#ffffff90"/>
  <flash event="spent" size="0.3" fill="#fff1b8"/>
  <flash event="hurt" size="0.7 + damage / 40" fill="#ff7a66"/>
  <flash event="taken" size="1.3" fill="#9be564"/>
  <flash event="died" size="3" fill="#ffffff"/>

  <figure label="Points" value="Score.points" of="$goal" fill="#ffd966"/>
  <figure label="Kills" value="Score.kills" show="table"/>
  <figure label="Deaths" value="Score.deaths" show="table"/>
  <figure label="Round" value="world.Round.number" show="world"/>

  <notice rises="tick >= 2" kind="hint" text="Move with W, A, S and D. Aim and fire with the mouse. Space dashes through shots."/>
  <notice event="round_began" text="Round {world.Round.number}. Get ready."/>
  <notice rises="world.Round.stage = fight" seat="owner" text="Fight!"/>
  <notice rises="count(s in storm where s.Pose.scale &lt; 23)" seat="owner" text="The storm is closing in. Get to the middle."/>
  <notice event="died" when="killer != none" text="{killer.owner} got {victim.owner} with {cause}."/>
  <notice event="died" when="killer = none" text="{victim.owner} fell to {cause}."/>
  <notice event="round_ended" when="winner != none" text="{winner.owner} wins the round."/>
  <notice event="round_ended" when="winner = none" text="Nobody wins the round."/>
</look>
