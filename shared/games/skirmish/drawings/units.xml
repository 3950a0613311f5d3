<?xml version="1.0" encoding="UTF-8"?>
<!-- How each unit and missile is drawn. scripts/media/troops.py makes the sheets, which have a row of seven
     frames for each kind: one to stand, four to walk and two to strike. A figure on foot stands on its owner's
     colour, which would otherwise be lost when the whole map is in view. -->
<look>
  <sheet name="foot" file="../pictures/foot.png" mask="../pictures/foot-mask.png" width="22" height="24"/>
  <sheet name="mounted" file="../pictures/mounted.png" mask="../pictures/mounted-mask.png" width="32" height="28"/>
  <sheet name="mammoth" file="../pictures/mammoth.png" mask="../pictures/mammoth-mask.png" width="38" height="32"/>

  <draw type="worker" about="Gathers, builds and repairs.">
    <box x="-0.1" y="0.8" width="2" height="0.9" round="0.45" edge="none"/>
    <sprite sheet="foot" frame="0" y="-0.55" width="3.2" flips="true">
      <animation frames="1-4" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="6 0 5 5" rate="4" when="Weapon.target != none or Harvest.enabled or Mend.enabled"/>
    </sprite>
    <circle y="0.35" r="0.42" fill="#ffd23f" when="Pack.amount > 0 and Pack.kind = gold"/>
    <box y="0.3" width="1.6" height="0.45" round="0.2" fill="#a06c38" when="Pack.amount > 0 and Pack.kind = wood"/>
    <detail text="Carrying {Pack.amount} {Pack.kind}" when="Pack.amount > 0"/>
    <detail text="Order: {Orders.order}" when="Orders.order != none"/>
  </draw>

  <draw type="spearman" about="Cheap and sturdy. Beats riders.">
    <box x="-0.1" y="0.8" width="2" height="0.9" round="0.45" edge="none"/>
    <sprite sheet="foot" frame="7" y="-0.55" width="3.2" flips="true">
      <animation frames="8-11" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="13 7 12 12" rate="2.7" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="archer" about="Shoots from afar. Beats spearmen and axemen.">
    <box x="-0.1" y="0.8" width="2" height="0.9" round="0.45" edge="none"/>
    <sprite sheet="foot" frame="14" y="-0.55" width="3.2" flips="true">
      <animation frames="15-18" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="20 14 19 19" rate="2.7" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="crossbowman" about="Shoots far, and through armour. Beats spearmen and axemen.">
    <box x="-0.1" y="0.8" width="2" height="0.9" round="0.45" edge="none"/>
    <sprite sheet="foot" frame="21" y="-0.55" width="3.2" flips="true">
      <animation frames="22-25" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="27 21 26 26" rate="1.7" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="cavalry" size="0.5" about="Fast, and sees far. Beats archers and slingers.">
    <sprite sheet="mounted" frame="0" y="-0.45" width="3.7" flips="true">
      <animation frames="1-4" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="6 0 5 5" rate="2.7" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="knight" size="0.5" about="A heavy rider. Only spears and axes stop it cheaply.">
    <sprite sheet="mounted" frame="7" y="-0.45" width="3.7" flips="true">
      <animation frames="8-11" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="13 7 12 12" rate="2.7" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="catapult" size="0.5" about="Slow. Its stones wreck buildings and crowds.">
    <sprite sheet="mounted" frame="21" y="-0.45" width="3.7" flips="true">
      <animation frames="22-25" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="27 21 26 26" rate="0.8" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="axeman" about="Cheap and quick. Beats riders.">
    <box x="-0.1" y="0.8" width="2" height="0.9" round="0.45" edge="none"/>
    <sprite sheet="foot" frame="28" y="-0.55" width="3.2" flips="true">
      <animation frames="29-32" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="34 28 33 33" rate="2.7" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="slinger" about="Cheap and quick. Beats spearmen and axemen.">
    <box x="-0.1" y="0.8" width="2" height="0.9" round="0.45" edge="none"/>
    <sprite sheet="foot" frame="35" y="-0.55" width="3.2" flips="true">
      <animation frames="36-39" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="41 35 40 40" rate="2.7" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="berserker" about="Runs fast and strikes fast. Keep it away from arrows.">
    <box x="-0.1" y="0.8" width="2" height="0.9" round="0.45" edge="none"/>
    <sprite sheet="foot" frame="42" y="-0.55" width="3.2" flips="true">
      <animation frames="43-46" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="48 42 47 47" rate="3.6" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="outrider" size="0.5" about="Shoots from the saddle, and sees far. Beats archers and slingers.">
    <sprite sheet="mounted" frame="14" y="-0.45" width="3.7" flips="true">
      <animation frames="15-18" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="20 14 19 19" rate="2.7" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="ram" size="0.5" about="Breaks buildings and walls. Arrows barely hurt it.">
    <sprite sheet="mounted" frame="28" y="-0.45" width="3.7" flips="true">
      <animation frames="29-32" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="34 28 33 33" rate="1.6" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="mammoth" size="0.6" about="Slow and huge. Crushes soldiers and buildings.">
    <sprite sheet="mammoth" frame="0" y="-0.45" width="3.7" flips="true">
      <animation frames="1-4" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="6 0 5 5" rate="2.2" when="Weapon.target != none"/>
    </sprite>
  </draw>

  <draw type="arrow" size="0.3" layer="3" turns="true" selectable="false">
    <line points="-1,0 0.7,0" width="0.16" fill="#fff6dd" edge="none"/>
    <polygon points="0.55,-0.26 1.15,0 0.55,0.26" fill="#fff6dd" edge="none"/>
  </draw>
  <draw type="stone" size="0.22"><circle r="1" fill="#d5d8de"/></draw>
  <draw type="pebble" size="0.1"><circle r="1" fill="#e6e2d8" edge="none"/></draw>
</look>
