<?xml version="1.0" encoding="UTF-8"?>
<!-- The controls, and how the game looks and sounds. Shapes face to the right. Nothing here can change a match. -->
<look title="Arena" about="A quick shooter for 2 to 8. The last fighter standing wins the round.">
  <bind input="move_x" negative="a left" positive="d right" to="pad-left-x"/>
  <bind input="move_y" negative="w up" positive="s down" to="pad-left-y"/>
  <bind input="aim" to="mouse pad-right-stick" reach="8"/>
  <bind input="fire" to="mouse-left pad-right-trigger"/>
  <bind input="dash" to="space mouse-right pad-left-trigger pad-a"/>

  <!-- A player who has no fighter watches a teammate, or else anybody. -->
  <camera follows="best(f in fighter, if(f.owner = me, 2, if(friends(f.owner, me), 1, 0)))" span="48"/>

  <ground fill="#283040" patches="#2f394c" blocked="#66718a" style="walls"/>
  <sheet name="puff" file="pictures/puff.png" smooth="true"/>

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
    <text text="{owner}" y="2.3" size="0.9" fill="owner-light" edge="#10141cc0"/>
    <particles when="dashing(self)" rate="90" speed="0" life="0.3" size="1.4" end-size="0.4" sheet="puff" fill="owner"/>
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
    <particles x="-2" rate="90" speed="1" life="0.6" size="0.5" end-size="1.3" sheet="puff" fill="#c0c4d080"/>
  </draw>
  <draw type="grenade" label="a grenade" size="0.27" layer="2" selectable="false">
    <circle r="1" fill="#9be564"/>
    <circle r="0.55" edge="none"/>
    <circle r="1.3" fill="#ffffffc0" edge="none" when="Lifetime.age > 30 and Lifetime.age % 6 &lt; 3"/>
    <particles rate="50" speed="2" life="0.25" size="0.12" fill="#d8ffa0"/>
  </draw>
  <draw type="beam" label="a railgun" size="0" layer="2" turns="true" selectable="false" faint="Lifetime.age > 6">
    <box width="2" height="2" fill="owner" edge="none" when="Lifetime.age &lt; 10"/>
    <box width="2" height="0.7" fill="#e6fbff" edge="none"/>
  </draw>
  <draw type="fireball" size="1" layer="4" selectable="false" faint="Lifetime.age > 7">
    <sprite sheet="puff" width="3" fill="#ff7a30c0" when="Lifetime.age > 1"/>
    <sprite sheet="puff" width="2" fill="#ffc060" when="Lifetime.age &lt; 9"/>
    <sprite sheet="puff" width="1.2" fill="#fffbe8" when="Lifetime.age &lt; 6"/>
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
    <sprite file="pictures/storm.png" smooth="true" width="3" when="Storm.enabled"/>
  </draw>

  <flash event="dashed" size="0.9" fill="#ffffff90"/>
  <flash event="taken" size="1.3" fill="#9be564"/>
  <flash event="died" size="3" fill="#ffffff"/>

  <!-- Like flashes, particles and sounds come as soon as their event is predicted, and stop if it is cancelled. -->
  <particles event="spent" count="6" speed="7" drag="6" life="0.3" size="0.14" end-size="0.04" fill="#fff1b8"/>
  <particles event="hurt" count="3 + damage / 4" speed="8" drag="5" life="0.45" size="0.22" end-size="0.08" fill="owner"/>
  <particles event="died" count="45" speed="13" drag="4" life="0.9" size="0.36" end-size="0.08" fill="owner"/>
  <particles rises="true" for="fireball" count="14" speed="9" drag="4" life="1" size="1.5" end-size="3.2" sheet="puff"
             fill="#ffb454b0" end-fill="#38343c00"/>
  <particles rises="true" for="fireball" count="26" speed="17" drag="4" life="0.55" size="0.18" end-size="0.05" fill="#ffd890"/>

  <music file="sounds/music.ogg" volume="0.4" when="world.Round.stage = fight"/>
  <music file="sounds/music.ogg" volume="0.15"/>
  <sound event="fired" when="weapon = pistol" file="sounds/pistol.ogg" volume="0.4" vary="0.08" limit="4"/>
  <sound event="fired" when="weapon = shotgun" file="sounds/shotgun.ogg" volume="0.8" vary="0.06"/>
  <sound event="fired" when="weapon = railgun" file="sounds/railgun.ogg" volume="0.6"/>
  <sound event="fired" when="weapon = bazooka" file="sounds/rocket.ogg" volume="0.7" vary="0.06"/>
  <sound event="fired" when="weapon = launcher" file="sounds/grenade.ogg" volume="0.6" vary="0.08"/>
  <sound event="spent" file="sounds/ricochet.ogg" volume="0.15" vary="0.25" limit="2"/>
  <sound rises="true" for="fireball" file="sounds/explosion.ogg" vary="0.12"/>
  <sound event="hurt" file="sounds/hurt.ogg" volume="0.6" vary="0.12" limit="2"/>
  <sound event="dashed" file="sounds/dash.ogg" volume="0.45" vary="0.1"/>
  <sound event="taken" file="sounds/pickup.ogg" volume="0.35"/>
  <sound event="died" file="sounds/death.ogg" volume="0.8" vary="0.06"/>
  <sound event="round_began" file="sounds/ready.ogg" volume="0.35"/>
  <sound rises="world.Round.stage = fight" file="sounds/fight.ogg" volume="0.4"/>
  <sound event="round_ended" file="sounds/won.ogg" volume="0.4"/>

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
