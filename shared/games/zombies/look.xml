<?xml version="1.0" encoding="UTF-8"?>
<!-- How zombies is drawn, and what the window offers its players. Bodies face to the right. -->
<look title="Zombies" span="820" about="Keep a few survivors alive in a town where the dead keep coming.">
  <ground fill="#3d434a" patches="#474b4c" blocked="#8d8378" style="walls"/>

  <draw type="survivor" size="5.5" layer="2" turns="true" faces="Rifle.target" faint="Health.hp &lt;= 0"
        about="Right-click the ground to move, or a zombie to shoot it.">
    <line points="0.2,0.35 1.9,0.35" width="0.3" fill="#dfe3ea"/>
    <box width="1.3" height="2" round="0.6"/>
    <circle x="0.1" r="0.45" fill="#f0d2b0"/>
    <bar label="Health" value="Health.hp" max="100"/>
    <link x="Travel.x" y="Travel.y" when="Travel.going and Rifle.target = none"/>
    <link to="Rifle.target" fill="#ff7a6690"/>
    <link to="Rifle.target" fill="#fff1b8" always="true" when="Rifle.ready - tick > Rifle.cooldown - 2"/>
    <detail text="Fallen, and up again in {(Recover.due - tick) / 20} s" when="Recover.due > 0"/>
  </draw>

  <draw type="zombie" size="5" layer="1" turns="true" about="It chases whoever is near, and runs when it is hurt.">
    <line points="0,-0.7 1.35,-0.55" width="0.34" fill="#9dbb72"/>
    <line points="0,0.7 1.15,0.65" width="0.34" fill="#9dbb72"/>
    <polygon points="0.45,-0.9 0.55,0.9 -0.4,1 -0.55,0.4 -0.9,0.1 -0.55,-0.3 -0.5,-1" fill="#5f7d47"/>
    <circle x="0.2" r="0.45" fill="#b4cf8c"/>
    <circle x="0.2" r="0.45" fill="#e8735c" when="Shoot.ready - tick > Shoot.cooldown - 3"/>
    <bar label="Health" value="Health.hp" max="100"/>
  </draw>

  <draw type="supplies" size="6" about="Heals the first hurt survivor who comes near.">
    <box width="2" height="2" round="0.3" fill="#f4f4f0"/>
    <line points="-0.5,0 0.5,0 0,0 0,-0.5 0,0.5" width="0.4" fill="#1f9d6b" edge="none"/>
  </draw>

  <figure label="Kills" value="Score.kills" fill="#b4cf8c"/>
  <figure label="Falls" value="Score.falls" fill="#ff7a66"/>
  <figure label="Health" count="survivor" value="Health.hp * (Health.hp > 0)" show="table"/>
  <figure label="Zombies" count="zombie" fill="#5f7d47" show="world"/>

  <click command="shoot"/>
  <click command="move"/>

  <button command="move" key="M" icon="move" about="Go there. A survivor keeps firing at a target that is in range."/>
  <button command="shoot" key="A" icon="attack" about="Chase a zombie, and fire until it falls."/>
  <button command="stop" key="S" icon="stop" about="Stand still, and hold fire."/>
  <shortcut label="Survivors" key="Q" for="survivor" all="true"/>

  <notice rises="tick >= 2" kind="hint"
          text="Drag a box round your survivors. Right-click the ground to move, or a zombie to shoot it."/>
  <notice rises="Score.falls" kind="alert" seat="owner" text="A survivor has fallen, and will get up somewhere else."/>
  <notice rises="@director.Mood.waves" kind="alert" text="A wave is closing in."/>
  <notice rises="@director.Mood.drops" text="Supplies have been dropped."/>
  <notice rises="Score.kills >= 100" kind="achievement" seat="owner" text="A hundred zombies down."/>
</look>
