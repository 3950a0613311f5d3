<?xml version="1.0" encoding="UTF-8"?>
<!-- How zombies looks and sounds, and what the window offers its players. Figures face to the right. -->
<look title="Zombies" span="760" about="Hold a town together against waves of the dead."
      defeated="in_siege() and @siege.Siege.stage = lost">
  <!-- The town has its own tiles. These colours are for the scenario that has no map. -->
  <ground fill="#3d434a" patches="#3d434a" blocked="#8d8378" tiles="true"/>

  <sheet name="survivor" file="pictures/survivor.png" mask="pictures/survivor-mask.png" width="32" height="24"/>
  <sheet name="zombie" file="pictures/zombie.png" width="32" height="24"/>
  <sheet name="supplies" file="pictures/supplies.png" width="16" height="16"/>

  <draw type="survivor" size="6" y-sort="true" layer="1" faces="Rifle.target"
        about="Right-click the ground to move, or a zombie to shoot it.">
    <sprite sheet="survivor" y="-0.95" width="4.8" flips="true">
      <animation frames="12-15" loop="false" when="Health.hp &lt;= 0"/>
      <animation frames="9-11" rate="20" loop="false" when="Rifle.fired > 0 and tick - Rifle.fired &lt; 3"/>
      <animation frames="2-7" rate="14" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="8" when="Rifle.target != none"/>
      <animation frames="0 0 1" rate="3" stagger="true"/>
    </sprite>
    <bar label="Health" value="Health.hp" max="100" when="Health.hp > 0"/>
    <bar label="Getting up" value="Rescue.progress" max="rescue_ticks()" fill="#7ff0b0" when="Rescue.progress > 0"/>
    <text text="Help!" y="-3" size="1.5" fill="#ffd040" edge="#000000" when="Rescue.down and Rescue.progress = 0"/>
    <text text="No ammo" y="1.4" size="1.2" fill="#ff7a66" edge="#000000"
          when="in_siege() and Health.hp > 0 and seat.Stores.ammo = 0"/>
    <link x="Travel.x" y="Travel.y" when="Travel.going and Rifle.target = none"/>
    <link to="Rifle.target" fill="#ff7a6690"/>
    <link to="Rifle.target" fill="#fff1b880" always="true" when="Rifle.fired > 0 and tick - Rifle.fired &lt; 2"/>
    <detail text="Fallen, and up again in {(Recover.due - tick) / 20} s" when="Recover.due > 0"/>
    <detail text="Fallen. Stand another survivor here to help." when="Rescue.down"/>
    <detail text="Rifle level {Rifle.level + 1} of {top_level() + 1}" when="in_siege()"/>
  </draw>

  <draw type="zombie" size="6" y-sort="true" layer="1" about="It chases whoever is near, and runs when it is hurt.">
    <sprite sheet="zombie" y="-0.95" width="4.8" flips="true">
      <animation frames="8-11" rate="12" loop="false" when="Shoot.ready - tick > 3"/>
      <animation frames="2-7" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="0-1" rate="2" stagger="true"/>
    </sprite>
    <bar label="Health" value="Health.hp" max="100"/>
  </draw>

  <draw type="supplies" size="7" about="Heals the first hurt survivor who comes near.">
    <sprite sheet="supplies"><animation frames="0 0 0 0 0 0 0 1-3 2 1"/></sprite>
    <particles rate="5" radius="7" direction="-90" spread="20" speed="16" life="0.9" size="1.6" fill="#7ff0b0"/>
  </draw>

  <!-- The rules send no events, so effects watch values. A wound is a fall in health. -->
  <particles rises="-Health.hp" for="body" count="7" y="-1.2" direction="-90" spread="200" speed="55" gravity="220"
             life="0.4" size="2" end-size="1.2" fill="#c42020"/>
  <particles rises="Shoot.ready" for="zombie" count="5" x="0.8" y="-1.5" spread="35" speed="85" gravity="90"
             life="0.35" size="1.8" fill="#b4e04c"/>

  <figure label="Kills" value="Score.kills" fill="#b4cf8c"/>
  <figure label="Times fallen" value="Score.falls" fill="#ff7a66"/>
  <figure label="Rescues" value="seat.Deeds.rescues" show="table"/>
  <figure label="Crates" value="seat.Deeds.crates" show="table"/>
  <figure label="Health" count="survivor" value="Health.hp * (Health.hp > 0)" show="table"/>
  <figure label="Waves" value="@siege.Siege.beaten + @director.Mood.waves" fill="#ffd040" show="world"/>
  <figure label="Zombies" count="zombie" fill="#5f7d47" show="world"/>

  <click command="shoot"/>
  <click command="move"/>

  <button command="move" key="M" icon="move" about="Go there, and keep firing on the way."/>
  <button command="shoot" key="A" icon="attack" about="Chase a zombie, and fire until it falls."/>
  <button command="stop" key="S" icon="stop" about="Stand still, and stop chasing."/>
  <shortcut label="Survivors" key="Q" for="survivor" all="true"/>

  <music file="sounds/music.ogg" volume="0.5"/>
  <sound rises="Rifle.fired" for="survivor" file="sounds/rifle.ogg" volume="0.7" vary="0.08" limit="4"/>
  <sound rises="-Health.hp" for="zombie" file="sounds/hit.ogg" volume="0.5" vary="0.15"/>
  <sound rises="-Health.hp" for="survivor" file="sounds/hurt.ogg" volume="0.5" vary="0.12" limit="2"/>
  <sound rises="Shoot.ready" for="zombie" file="sounds/snarl-1.ogg sounds/snarl-2.ogg" volume="0.4" vary="0.15"/>
  <sound rises="Score.kills" file="sounds/kill.ogg" volume="0.5" vary="0.15" limit="2"/>
  <sound command="move" file="sounds/order.ogg" volume="0.2"/>
  <sound command="shoot" file="sounds/order.ogg" volume="0.2"/>

  <notice rises="tick >= 2" kind="hint" when="not in_siege()"
          text="Drag a box round your survivors. Right-click the ground to move, or a zombie to shoot it."/>
  <notice rises="Score.falls" kind="alert" seat="owner" when="not in_siege()" sound="sounds/fallen.ogg"
          text="A survivor has fallen, and will get up somewhere else."/>
  <notice rises="@director.Mood.waves" kind="alert" sound="sounds/wave.ogg" text="A wave is closing in."/>
  <notice rises="@director.Mood.drops" sound="sounds/supplies.ogg" text="Supplies have been dropped."/>
  <notice rises="Score.kills >= 100" kind="achievement" seat="owner" text="A hundred zombies down."/>
</look>
