<?xml version="1.0" encoding="UTF-8"?>
<!-- How the window draws the game, and what it offers players. None of it affects a match. -->
<look title="Towers" about="Build towers beside the road, and hold the keep together."
      defeated="world.Siege.lives &lt;= 0">
  <ground fill="#b79b6c" patches="#ad9163" blocked="#4f7d45"/>

  <draw type="cave" size="0" layer="3" about="The creeps come from here.">
    <circle r="1" fill="#6c6a66"/>
    <circle x="0.3" r="0.65" fill="#17151a"/>
  </draw>
  <draw type="keep" size="0" layer="3" about="Each creep that gets here costs a life.">
    <box width="2" height="2" round="0.1" fill="#c4beb0"/>
    <box width="1.2" height="1.2" fill="#8f8672"/>
    <polygon points="-0.25,-0.4 0.45,0 -0.25,0.4" fill="#ffd23f"/>
    <bar label="Lives" value="world.Siege.lives" max="$lives"/>
  </draw>

  <draw type="creep" size="0.25" layer="2" turns="true">
    <bar label="Health" value="Creep.hp" max="Creep.full"/>
    <detail text="Worth {Creep.bounty} gold to each seat"/>
  </draw>
  <draw type="goblin">
    <circle r="1" fill="#8fd14f"/>
    <circle r="1.3" fill="#9fe3ff90" edge="none" when="Chill.enabled"/>
  </draw>
  <draw type="wolf" about="Fast.">
    <polygon points="1.5,0 -1,0.8 -0.6,0 -1,-0.8" fill="#d5d8de"/>
    <circle r="1.3" fill="#9fe3ff90" edge="none" when="Chill.enabled"/>
  </draw>
  <draw type="ogre" size="0.38" about="Slow and tough.">
    <box width="1.5" height="2" round="0.5" fill="#a8452f"/>
    <circle x="0.3" r="0.45" fill="#d98f6a"/>
    <circle r="1.2" fill="#9fe3ff90" edge="none" when="Chill.enabled"/>
  </draw>

  <draw type="tower" size="0" layer="1" faces="Tower.target" range="Tower.range">
    <link to="Tower.target" always="true" fill="#fff6dd" when="Tower.ready_at - tick > Tower.reload - 3"/>
    <detail text="Level {Tower.level} of {$top_level}"/>
    <detail text="{floor(Tower.damage * (3 * Tower.level - 1) / 2)} damage every {Tower.reload / 20} s"/>
  </draw>
  <draw type="bow">
    <circle r="0.9" fill="#ffd23f" when="Tower.level = $top_level"/>
    <circle r="0.76" fill="#c4beb0"/>
    <polygon points="0.9,0 -0.5,0.55 -0.25,0 -0.5,-0.55"/>
  </draw>
  <draw type="cannon">
    <circle r="0.9" fill="#ffd23f" when="Tower.level = $top_level"/>
    <circle r="0.76" fill="#c4beb0"/>
    <circle r="0.55"/>
    <box x="0.5" width="1" height="0.4" fill="#33291f"/>
  </draw>
  <draw type="frost">
    <circle r="0.9" fill="#ffd23f" when="Tower.level = $top_level"/>
    <circle r="0.76"/>
    <polygon points="0.7,0 0,0.45 -0.7,0 0,-0.45" fill="#e4f7ff"/>
  </draw>

  <figure label="Gold" value="Purse.gold" fill="#ffd23f"/>
  <figure label="Kills" value="Purse.kills" show="table"/>
  <figure label="Towers" count="Tower" show="table"/>
  <figure label="Lives" value="max(world.Siege.lives, 0)" fill="#ff7a66" show="world"/>
  <figure label="Wave" value="world.Siege.wave" of="$waves" show="world"/>
  <figure label="Next wave in" show="top"
          value="if(world.Siege.wave = $waves, 0, max(0, ceil((world.Siege.next_wave_at - tick) / 20)))"/>

  <button command="build" key="B" ground="blocked" about="{it.Tower.cost} gold. Quick, and reaches far."
          enabled="Purse.gold >= it.Tower.cost"><kind value="bow"/></button>
  <button command="build" key="C" ground="blocked" about="{it.Tower.cost} gold. Hits a crowd."
          enabled="Purse.gold >= it.Tower.cost"><kind value="cannon"/></button>
  <button command="build" key="F" ground="blocked" about="{it.Tower.cost} gold. Slows a crowd."
          enabled="Purse.gold >= it.Tower.cost"><kind value="frost"/></button>
  <button command="call-wave" label="Next wave" key="N" icon="bell" about="Do not wait for it."
          enabled="world.Siege.waiting = 0 and world.Siege.wave &lt; $waves"/>
  <button command="upgrade" key="U" icon="upgrade" about="{Tower.cost} gold."
          when="Tower.level &lt; $top_level" enabled="seat.Purse.gold >= Tower.cost"/>
  <button command="sell" key="S" icon="cancel" about="For {Tower.cost * Tower.level / 2} gold."/>

  <flash event="slain" size="0.5"/>
  <notice rises="tick >= 2" kind="hint" text="Press B, and click the grass beside the road to build a bow."/>
  <notice event="wave" text="Wave {number} of {$waves}."/>
  <notice event="breach" kind="alert" every="3" text="A creep is in the keep."/>
</look>
