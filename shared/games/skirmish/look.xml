<?xml version="1.0" encoding="UTF-8"?>
<!-- How skirmish looks and sounds, and what the window offers its players. Units face to the right. -->
<look title="Skirmish" span="50" defeated="Standing.defeated"
      about="Gather gold and wood, build a town, and raze every rival's town centres and barracks.">
  <!-- The maps' tiles are only for editing them. -->
  <ground fill="#4f6b47" patches="#61794c" blocked="#70757d" style="rocks" tiles="false"/>

  <draw type="unit" size="0.4" layer="2" turns="true" faces="Weapon.target">
    <bar label="Health" value="Health.hp" max="Health.max"/>
    <link x="Travel.x" y="Travel.y" when="Travel.going and Weapon.target = none"/>
    <link to="Weapon.target" fill="#ff7a66a0"/>
    <detail text="Damage {Weapon.damage + seat.Upgrades.attack}, armour {Body.armour + seat.Upgrades.armour}"/>
    <detail text="Order: {Orders.order}" when="Orders.order != none"/>
  </draw>

  <draw type="worker" about="Gathers, builds and repairs.">
    <line points="0.1,0.55 1.1,0.45" width="0.18" fill="#8a6238"/>
    <box x="1.08" y="0.45" width="0.26" height="0.62" round="0.08" fill="#c9ced6"/>
    <box x="-0.75" width="0.7" height="0.9" round="0.3" fill="#ffd23f" when="Pack.amount > 0 and Pack.kind = gold"/>
    <box x="-0.7" width="0.5" height="1.6" round="0.2" fill="#a06c38" when="Pack.amount > 0 and Pack.kind = wood"/>
    <circle r="0.72"/>
    <circle x="0.1" r="0.36" fill="#e9d7a8"/>
    <detail text="Carrying {Pack.amount} {Pack.kind}" when="Pack.amount > 0"/>
    <detail text="Order: {Orders.order}" when="Orders.order != none"/>
  </draw>

  <draw type="spearman" about="Cheap and sturdy. Beats cavalry.">
    <line points="-1,0.58 1.5,0.58" width="0.15" fill="#d9c9a0"/>
    <polygon points="1.4,0.34 2.15,0.58 1.4,0.82" fill="#eef1f5"/>
    <box width="1.15" height="1.7" round="0.25"/>
    <box x="0.62" y="-0.3" width="0.34" height="1.2" round="0.15" fill="owner-light"/>
    <circle r="0.36" fill="#c9ced6"/>
  </draw>

  <draw type="archer" about="Shoots from afar. Beats spearmen.">
    <line points="0.5,-1.15 0.5,1.15" width="0.07" fill="#f4f0e6" edge="none"/>
    <line points="0.5,-1.15 0.95,-0.7 1.15,0 0.95,0.7 0.5,1.15" width="0.2" fill="#d8a560"/>
    <polygon points="0.85,0 -0.75,-0.9 -0.45,0 -0.75,0.9"/>
    <circle r="0.3" fill="owner-dark" edge="none"/>
  </draw>

  <draw type="cavalry" size="0.5" about="Fast, and sees far. Beats archers.">
    <line points="-1.15,0 -1.6,0" width="0.2" fill="#3a2a20"/>
    <box x="1.2" width="1" height="0.46" round="0.22" fill="#8b5e3c"/>
    <box x="-0.1" width="2.3" height="0.95" round="0.46" fill="#8b5e3c"/>
    <box x="-0.15" width="1.35" height="1.3" round="0.35"/>
    <circle x="-0.05" r="0.32" fill="#c9ced6"/>
  </draw>

  <draw type="catapult" size="0.62" about="Slow. Its stones wreck buildings and crowds.">
    <box x="0.6" width="0.6" height="2" round="0.1" fill="#33291f"/>
    <box x="-0.6" width="0.6" height="2" round="0.1" fill="#33291f"/>
    <box width="2.1" height="1.4" round="0.1"/>
    <box width="1.5" height="0.75" fill="owner-dark" edge="none"/>
    <line points="0.8,0 -0.9,0" width="0.24" fill="#d8b47c"/>
    <circle x="-1.05" r="0.38" fill="#b9bdc4"/>
  </draw>

  <draw type="arrow" size="0.3" layer="3" turns="true" selectable="false">
    <line points="-1,0 0.7,0" width="0.16" fill="#fff6dd" edge="none"/>
    <polygon points="0.55,-0.26 1.15,0 0.55,0.26" fill="#fff6dd" edge="none"/>
  </draw>
  <draw type="stone" size="0.22"><circle r="1" fill="#d5d8de"/></draw>

  <draw type="structure" size="0" layer="1" faint="Building.work > 0">
    <bar label="Health" value="Health.hp" max="Health.max"/>
    <bar label="Built" value="Cost.time - Building.work" max="Cost.time" fill="#7cc4f2" when="Building.work > 0"/>
    <link x="Rally.x" y="Rally.y" when="Rally.given" fill="owner-light"/>
    <particles when="Building.work = 0 and Health.hp &lt; Health.max / 2" rate="9" radius="0.6" direction="-80" spread="30"
               speed="1.3" life="1.8" size="0.35" end-size="1" fill="#2c2a28a0"/>
    <particles when="Building.work = 0 and Health.hp &lt; Health.max / 4" rate="22" radius="0.7" direction="-90" spread="25"
               speed="1.4" life="0.6" size="0.4" end-size="0.1" fill="#ffd23f" end-fill="#e0401880"/>
    <queue list="Queue.items" command="cancel" position="position"
           progress="(Queue.due > 0) * (1 - (Queue.due - tick) / Queue.items[0].Cost.time)"/>
  </draw>

  <draw type="town_centre" about="Trains workers, takes in what they gather, and shoots at raiders.">
    <box width="1.72" height="1.72" round="0.06" fill="#b9b2a2"/>
    <box width="1.46" height="1.46" fill="#8f8672" edge="none"/>
    <box y="0.84" width="0.36" height="0.2" fill="#5b4128"/>
    <circle x="-0.76" y="-0.76" r="0.2" fill="owner-dark"/>
    <circle x="0.76" y="-0.76" r="0.2" fill="owner-dark"/>
    <circle x="-0.76" y="0.76" r="0.2" fill="owner-dark"/>
    <circle x="0.76" y="0.76" r="0.2" fill="owner-dark"/>
    <box width="1.1" height="1.1"/>
    <polygon points="-0.55,-0.55 0.55,-0.55 0,0" fill="owner-light" edge="none"/>
    <polygon points="-0.55,0.55 0.55,0.55 0,0" fill="owner-dark" edge="none"/>
    <circle r="0.1" fill="#ffd23f"/>
  </draw>

  <draw type="house" about="Makes room for more units.">
    <box y="0.42" width="1.4" height="0.9" fill="#e2d6ba"/>
    <box y="0.58" width="0.36" height="0.58" fill="#5b4128" edge="none"/>
    <box x="0.48" y="-0.5" width="0.24" height="0.5" fill="#8f8672"/>
    <polygon points="-0.95,0.1 0,-0.9 0.95,0.1"/>
    <polygon points="0,-0.9 0.95,0.1 0,0.1" fill="#00000030" edge="none"/>
  </draw>

  <draw type="storehouse" about="Takes in gold and wood, so that workers walk less.">
    <box y="0.25" width="1.7" height="1.25" fill="#7a5a38"/>
    <box x="-0.4" y="0.48" width="0.56" height="0.56" fill="#d8b47c"/>
    <circle x="0.4" y="0.48" r="0.3" fill="#ffd23f"/>
    <polygon points="-0.95,0 -0.65,-0.85 0.65,-0.85 0.95,0"/>
    <line points="-0.62,-0.42 0.62,-0.42" width="0.07" fill="owner-dark" edge="none"/>
  </draw>

  <draw type="barracks" about="Trains soldiers, and improves their arms.">
    <box width="1.84" height="1.84" round="0.06" fill="#8f8672"/>
    <polygon points="-0.92,-0.92 0.92,-0.92 0.92,0.85 0.5,0.85 0.5,-0.2 -0.5,-0.2 -0.5,0.85 -0.92,0.85"/>
    <polygon points="-0.92,-0.92 0.92,-0.92 0.7,-0.56 -0.7,-0.56" fill="owner-light" edge="none"/>
    <polygon points="-0.7,-0.56 0.7,-0.56 0.5,-0.2 -0.5,-0.2" fill="owner-dark" edge="none"/>
    <line points="-0.28,0.62 0.28,0.04" width="0.09" fill="#eef1f5"/>
    <line points="0.28,0.62 -0.28,0.04" width="0.09" fill="#eef1f5"/>
  </draw>

  <draw type="tower" about="Sees far, and shoots at enemies who come near.">
    <box width="1.9" height="0.5" fill="#8f8a7e"/>
    <box width="0.5" height="1.9" fill="#8f8a7e"/>
    <circle r="0.8" fill="#c4beb0"/>
    <circle r="0.56"/>
    <polygon points="0,0 0.55,0 0.39,0.39 0,0.55 -0.39,0.39" fill="owner-dark" edge="none"/>
    <circle r="0.1" fill="#eef1f5" edge="none"/>
  </draw>

  <draw type="mine" label="Gold mine" size="0" about="Right-click it with workers to gather gold.">
    <polygon points="-0.95,0.2 -0.6,-0.7 0.1,-0.95 0.8,-0.5 0.97,0.35 0.45,0.92 -0.5,0.88" fill="#5d5a55"/>
    <polygon points="-0.6,-0.7 0.1,-0.95 0.8,-0.5 0.2,-0.1 -0.5,-0.1" fill="#77736b" edge="none"/>
    <polygon points="-0.62,0.2 -0.38,-0.2 0,0.02 -0.08,0.48 -0.48,0.54" fill="#ffd23f"/>
    <polygon points="0.15,0.3 0.42,0.02 0.72,0.26 0.56,0.6 0.24,0.6" fill="#f0b429"/>
    <polygon points="-0.08,-0.5 0.2,-0.7 0.46,-0.44 0.22,-0.18" fill="#ffe27a"/>
    <bar label="Left" value="Source.amount" max="self.type.Source.amount" fill="#ffd23f"/>
  </draw>

  <draw type="grove" about="Right-click it with workers to cut wood.">
    <circle x="-0.42" y="-0.42" r="0.54" fill="#27552f"/>
    <circle x="0.46" y="-0.36" r="0.5" fill="#2f6637"/>
    <circle x="0.42" y="0.48" r="0.5" fill="#27552f"/>
    <circle x="-0.44" y="0.42" r="0.52" fill="#2f6637"/>
    <circle r="0.48" fill="#3c7c42"/>
    <circle x="-0.12" y="-0.14" r="0.22" fill="#52985a" edge="none"/>
    <circle x="-0.58" y="0.36" r="0.17" fill="#3c7c42" edge="none"/>
    <circle x="0.52" y="-0.5" r="0.16" fill="#3c7c42" edge="none"/>
    <bar label="Left" value="Source.amount" max="self.type.Source.amount" fill="#c99a5f"/>
  </draw>

  <draw type="carts">
    <box y="-0.2" width="1.6" height="0.9" fill="#d8b47c"/>
    <circle x="-0.4" y="0.45" r="0.36" fill="#7a5a38"/>
    <circle x="0.4" y="0.45" r="0.36" fill="#7a5a38"/>
  </draw>
  <draw type="blades">
    <polygon points="-0.5,0.25 0.6,-0.85 0.9,-0.9 0.85,-0.6 -0.25,0.5" fill="#eef1f5"/>
    <line points="-0.7,0.05 -0.05,0.7 -0.38,0.38 -0.8,0.8" width="0.2" fill="#ffd23f"/>
  </draw>
  <draw type="mail">
    <polygon points="-0.35,-0.8 0,-0.55 0.35,-0.8 0.95,-0.4 0.75,0 0.52,-0.1 0.52,0.85 -0.52,0.85 -0.52,-0.1 -0.75,0 -0.95,-0.4" fill="#c9ced6"/>
  </draw>
  <draw type="engineering">
    <line points="-0.8,0 0.8,0 0,0 0,-0.8 0,0.8 0,0 -0.56,-0.56 0.56,0.56 0,0 0.56,-0.56 -0.56,0.56" width="0.32" fill="#c9ced6"/>
    <circle r="0.6" fill="#c9ced6" edge="none"/>
    <circle r="0.24" fill="#33291f" edge="none"/>
  </draw>

  <figure label="Army" count="Soldier" show="table"/>
  <figure label="Workers" count="worker" show="table"/>
  <figure label="Buildings" count="Building" show="table"/>
  <figure label="Gathered" value="Tally.gathered" show="table"/>
  <figure label="Killed" value="Tally.killed" show="table"/>
  <figure label="Lost" value="Tally.lost" show="table"/>
  <figure label="Gold" value="Stock.gold" fill="#ffd23f" allies="true"/>
  <figure label="Wood" value="Stock.wood" fill="#c99a5f" allies="true"/>
  <figure label="Population" value="Stock.population" of="Stock.room" allies="true"/>

  <click command="attack" on="Health" when="not friends(target.owner, me)"/>
  <click command="gather" on="Source"/>
  <click command="repair" on="Building"
         when="friends(target.owner, me) and (target.Building.work > 0 or target.Health.hp &lt; target.Health.max)"/>
  <click command="move"/>
  <click command="rally" when="not Building.work"/>

  <button command="move" key="M" icon="move" about="Go there, whatever is in the way."/>
  <button command="attack-move" label="Attack" key="A" icon="attack" about="Go there, and fight any enemy on the way."/>
  <button command="stop" key="S" icon="stop" about="Drop every order."/>
  <button command="hold" key="D" icon="hold" for="Soldier" about="Fight without leaving this spot."/>
  <button command="patrol" key="P" icon="patrol" for="Soldier" about="Go to and fro, and fight any enemy on the way."/>
  <button command="gather" key="G" icon="gather" about="Work a gold mine or a grove."/>
  <button command="repair" key="R" icon="repair" about="Mend a building, or help to finish one."/>

  <button command="build" key="H" about="{it.Cost.wood} wood. Room for {it.Building.room} more units."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="house"/></button>
  <button command="build" key="B" about="{it.Cost.wood} wood. Trains soldiers."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="barracks"/></button>
  <button command="build" key="E" label="Store" about="{it.Cost.wood} wood. Workers bring their loads to the nearest."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="storehouse"/></button>
  <button command="build" key="T" about="{it.Cost.gold} gold, {it.Cost.wood} wood. Sees far, and shoots."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="tower"/></button>
  <button command="build" key="C" label="Centre" about="{it.Cost.gold} gold, {it.Cost.wood} wood. Another town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="town_centre"/></button>

  <button command="train" key="W" when="it.Cost.made_at = self.type" about="{it.Cost.gold} gold. Gathers, builds and repairs."
          enabled="seat.Stock.gold >= it.Cost.gold"><kind value="worker"/></button>
  <button command="train" key="S" when="it.Cost.made_at = self.type" about="{it.Cost.gold} gold, {it.Cost.wood} wood. Beats cavalry."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="spearman"/></button>
  <button command="train" key="A" when="it.Cost.made_at = self.type" about="{it.Cost.gold} gold, {it.Cost.wood} wood. Beats spearmen."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="archer"/></button>
  <button command="train" key="C" when="it.Cost.made_at = self.type" about="{it.Cost.gold} gold, {it.Cost.wood} wood. Beats archers."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="cavalry"/></button>
  <button command="train" key="T" when="it.Cost.made_at = self.type"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Wrecks buildings. Needs {it.Cost.needs}, from a town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood and contains(seat.Upgrades.done, it.Cost.needs)">
    <kind value="catapult"/>
  </button>

  <button command="train" key="U" when="it.Cost.made_at = self.type and not contains(seat.Upgrades.done, it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Workers carry {it.Upgrade.load} more."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="carts"/></button>
  <button command="train" key="E" when="it.Cost.made_at = self.type and not contains(seat.Upgrades.done, it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Lets barracks make catapults."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="engineering"/></button>
  <button command="train" key="B" when="it.Cost.made_at = self.type and not contains(seat.Upgrades.done, it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Soldiers deal {it.Upgrade.attack} more damage."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="blades"/></button>
  <button command="train" key="M" when="it.Cost.made_at = self.type and not contains(seat.Upgrades.done, it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Soldiers take {it.Upgrade.armour} less damage."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="mail"/></button>

  <button command="rally" key="R" icon="flag" about="Where new units go. Workers gather from a mine or a grove there."/>
  <button command="cancel" key="X" icon="cancel" when="Building.work > 0 or Queue"
          enabled="Building.work > 0 or Queue.items > 0"
          about="Give up an unfinished building, or the last thing in the queue."/>
  <button command="disband" key="Delete" icon="cancel" about="Be rid of what is selected. Nothing is given back."/>
  <button command="resign" resigns="true" when="not Standing.defeated" about="Give up the match."/>

  <shortcut label="Idle workers" key="I" for="worker" where="Orders.order = none and Orders.queued = 0"/>
  <shortcut label="Army" key="Q" for="Soldier" all="true"/>

  <flash event="fell" size="kind.Body.radius * 1.8" fill="#ffffffb0"/>
  <flash event="impact" size="1.5" fill="#ffb45c"/>

  <particles event="impact" count="18" speed="6" drag="4" life="0.7" size="0.3" end-size="0.6" fill="#b8a888b0"/>
  <particles event="fell" when="kind.Building" count="50" radius="1.2" speed="3" drag="2" life="1.5" size="0.5" end-size="1.2"
             fill="#a8a090a0"/>

  <!-- A player is not told when a weapon strikes, so a blow is heard when its victim's health falls. -->
  <music file="sounds/music.ogg" volume="0.4"/>
  <sound rises="-Health.hp" for="Health" when="not Building" file="sounds/clash-1.ogg sounds/clash-2.ogg sounds/blow.ogg"
         volume="0.45" vary="0.15" limit="5"/>
  <sound rises="-Health.hp" for="Building" file="sounds/blow.ogg sounds/chop.ogg" volume="0.45" vary="0.2"/>
  <sound rises="true" for="arrow" when="self.type = arrow" file="sounds/arrow.ogg" volume="0.3" vary="0.15"/>
  <sound rises="true" for="stone" file="sounds/catapult.ogg" volume="0.6" vary="0.1" limit="2"/>
  <sound rises="-Source.amount" for="grove" file="sounds/chop.ogg" volume="0.3" vary="0.12" limit="2"/>
  <sound rises="-Source.amount" for="mine" file="sounds/pick.ogg" volume="0.25" vary="0.08" limit="2"/>
  <sound event="impact" file="sounds/impact.ogg" volume="0.8" vary="0.15"/>
  <sound event="fell" when="not kind.Building" file="sounds/fall.ogg" volume="0.4" vary="0.2" limit="2"/>
  <sound event="fell" when="kind.Building" file="sounds/collapse.ogg" vary="0.1" limit="2"/>
  <sound event="trained" when="target.owner = me and not kind.Upgrade" file="sounds/trained.ogg" volume="0.3" limit="1" placed="false"/>
  <sound event="won" when="target.owner = me" file="sounds/fanfare.ogg" limit="1" placed="false"/>
  <sound command="move" file="sounds/move.ogg" volume="0.3"/>
  <sound command="gather" file="sounds/move.ogg" volume="0.3"/>
  <sound command="train" file="sounds/move.ogg" volume="0.3"/>
  <sound command="attack" file="sounds/attack.ogg" volume="0.4"/>
  <sound command="attack-move" file="sounds/attack.ogg" volume="0.4"/>
  <sound command="build" file="sounds/build.ogg" volume="0.5"/>
  <sound command="repair" file="sounds/build.ogg" volume="0.5"/>

  <notice event="alarm" kind="alert" seat="target.owner" sound="sounds/alarm.ogg" text="You are under attack."/>
  <notice event="built" seat="target.owner" sound="sounds/done.ogg" text="{kind} built."/>
  <notice event="trained" seat="target.owner" when="kind.Upgrade" sound="sounds/done.ogg" text="{kind} researched."/>
  <notice event="defeated" kind="alert" sound="sounds/fanfare.ogg" text="{sender.owner} is defeated."/>

  <notice event="achievement" kind="achievement" seat="target.owner" when="feat = archer_slayer" text="Archer slayer: killed 100 archers."/>
  <notice event="achievement" kind="achievement" seat="target.owner" when="feat = unscathed" text="Unscathed: won without taking siege damage."/>
  <notice event="achievement" kind="achievement" seat="target.owner" when="feat = back_to_basics" text="Back to basics: won with basic units only."/>

  <notice event="hint" kind="hint" seat="target.owner" when="topic = gather"
          text="Drag a box round your workers, then right-click a gold mine or a grove."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = train_workers and target.Stock.population &lt;= 5"
          text="Click your town centre and press W to train more workers."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = cut_wood"
          text="Buildings cost wood, so keep some workers at a grove."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = build_house"
          text="You are running out of room. Select a worker and press H to build a house."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = build_barracks and target.Standing.mainstays &lt; 2"
          text="Select a worker and press B to build a barracks."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = train_army"
          text="Click the barracks to train soldiers. Q selects your whole army."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = counters"
          text="Spearmen beat cavalry, cavalry beats archers, and archers beat spearmen."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = defend"
          text="Space jumps to the attack. Press A and click there to send soldiers."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = siege"
          text="Research engineering at the town centre: catapults wreck buildings."/>
</look>
