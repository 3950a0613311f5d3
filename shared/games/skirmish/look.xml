<?xml version="1.0" encoding="UTF-8"?>
<!-- What the window offers skirmish's players, and what they hear. drawings/ has the picture of each type. -->
<look title="Skirmish" span="50" defeated="Standing.defeated"
      about="Gather gold and wood, build a town, and raze every rival's town centres and barracks.">
  <!-- The maps' tiles are only for editing them. -->
  <ground fill="#4f6b47" patches="#61794c" blocked="#70757d" style="rocks" tiles="false"/>

  <draw type="unit" size="0.4" layer="2" y-sort="true" faces="Weapon.target">
    <bar label="Health" value="Health.hp" max="Health.max"/>
    <link x="Travel.x" y="Travel.y" when="Travel.going and Weapon.target = none"/>
    <link to="Weapon.target" fill="#ff7a66a0"/>
    <detail text="Damage {Weapon.damage + seat.Upgrades.attack}, armour {Body.armour + seat.Upgrades.armour}"/>
    <detail text="Order: {Orders.order}" when="Orders.order != none"/>
  </draw>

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

  <figure label="Army" count="Soldier" show="table"/>
  <figure label="Workers" count="worker" show="table"/>
  <figure label="Buildings" count="Building" where="not Wall" show="table"/>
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

  <button command="build" key="H" about="{it.Cost.wood} wood. Houses {it.Building.room} more people."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="house"/></button>
  <button command="build" key="B" about="{it.Cost.wood} wood. Trains soldiers."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="barracks"/></button>
  <button command="build" key="E" label="Store" about="{it.Cost.wood} wood. Workers bring their loads to the nearest."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="storehouse"/></button>
  <button command="build" key="T" when="faction_has(it)" about="{it.Cost.gold} gold, {it.Cost.wood} wood. Sees far, and shoots."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="tower"/></button>
  <button command="build" key="C" label="Centre" about="{it.Cost.gold} gold, {it.Cost.wood} wood. Another town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="town_centre"/></button>
  <button command="build" key="K" about="{it.Cost.wood} wood. Buys and sells wood for gold."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="market"/></button>
  <button command="build-line" key="W" drag="from" about="{it.Cost.wood} wood a piece. Drag a line on the map."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="wall"/></button>
  <button command="build-line" key="O" drag="from" about="{it.Cost.wood} wood a piece. Only your team can pass. Drag a line for a wide one."
          enabled="seat.Stock.wood >= it.Cost.wood"><kind value="gate"/></button>
  <button command="make-gate" key="O" icon="upgrade" when="not Gate"
          about="{gate.Cost.wood - wall.Cost.wood} wood a piece. Turn it into a gate, which only your team can pass."
          enabled="seat.Stock.wood >= gate.Cost.wood - wall.Cost.wood"/>

  <button command="buy" label="Buy wood" key="B" icon="gather" enabled="seat.Stock.gold >= buying_price()"
          about="Pay {buying_price()} gold for {market_lot()} wood. The price then rises, for every player."/>
  <button command="sell" label="Sell wood" key="S" icon="upgrade" enabled="seat.Stock.wood >= market_lot()"
          about="Get {selling_price()} gold for {market_lot()} wood. The price then falls, for every player."/>

  <button command="train" key="W" when="it.Cost.made_at = self.type" about="{it.Cost.gold} gold. Gathers, builds and repairs."
          enabled="seat.Stock.gold >= it.Cost.gold"><kind value="worker"/></button>
  <button command="train" key="S" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Beats riders."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="spearman"/></button>
  <button command="train" key="A" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Beats spearmen and axemen."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="archer"/></button>
  <button command="train" key="C" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Beats archers and slingers."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="cavalry"/></button>
  <button command="train" key="T" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Wrecks buildings. Needs {it.Cost.needs}, from a town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood and contains(seat.Upgrades.done, it.Cost.needs)">
    <kind value="catapult"/>
  </button>
  <button command="train" key="O" label="Crossbow" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Shoots through armour. Needs {it.Cost.needs}, from a town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood and contains(seat.Upgrades.done, it.Cost.needs)">
    <kind value="crossbowman"/>
  </button>
  <button command="train" key="K" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. A heavy rider. Needs {it.Cost.needs}, from a town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood and contains(seat.Upgrades.done, it.Cost.needs)">
    <kind value="knight"/>
  </button>
  <button command="train" key="A" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Beats riders."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="axeman"/></button>
  <button command="train" key="S" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Beats spearmen and axemen."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="slinger"/></button>
  <button command="train" key="O" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Shoots from the saddle. Beats archers and slingers."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="outrider"/></button>
  <button command="train" key="T" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Breaks buildings and walls. Needs {it.Cost.needs}, from a town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood and contains(seat.Upgrades.done, it.Cost.needs)">
    <kind value="ram"/>
  </button>
  <button command="train" key="E" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Runs fast and strikes fast. Needs {it.Cost.needs}, from a town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood and contains(seat.Upgrades.done, it.Cost.needs)">
    <kind value="berserker"/>
  </button>
  <button command="train" key="H" when="it.Cost.made_at = self.type and faction_has(it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Crushes soldiers and buildings. Needs {it.Cost.needs}, from a town centre."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood and contains(seat.Upgrades.done, it.Cost.needs)">
    <kind value="mammoth"/>
  </button>

  <button command="train" key="U" when="it.Cost.made_at = self.type and not contains(seat.Upgrades.done, it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Workers carry {it.Upgrade.load} more."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="carts"/></button>
  <button command="train" key="E" when="it.Cost.made_at = self.type and not contains(seat.Upgrades.done, it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Lets barracks make {if(is_of_clans(), 'rams', 'catapults')}."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="engineering"/></button>
  <button command="train" key="S" when="it.Cost.made_at = self.type and not contains(seat.Upgrades.done, it)"
          about="{it.Cost.gold} gold, {it.Cost.wood} wood. Lets barracks train {if(is_of_clans(), 'berserkers and mammoths', 'crossbowmen and knights')}."
          enabled="seat.Stock.gold >= it.Cost.gold and seat.Stock.wood >= it.Cost.wood"><kind value="stronghold"/></button>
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
  <button command="disband" key="Delete" icon="cancel" about="Destroy what is selected. Only unfinished buildings and queues are refunded."/>
  <button command="resign" resigns="true" when="not Standing.defeated" about="Give up the match."/>

  <shortcut label="Idle workers" key="I" for="worker" where="Orders.order = none and Orders.queued = 0"/>
  <shortcut label="Army" key="Q" for="Soldier" all="true"/>

  <flash event="fell" size="kind.Body.radius * 1.8" fill="#ffffffb0"/>
  <flash event="impact" size="1.5" fill="#ffb45c"/>

  <particles event="impact" count="18" speed="6" drag="4" life="0.7" size="0.3" end-size="0.6" fill="#b8a888b0"/>
  <particles event="fell" when="kind.Building" count="if(kind.Wall, 10, 50)" radius="1.2" speed="3" drag="2" life="1.5" size="0.5" end-size="1.2"
             fill="#a8a090a0"/>

  <!-- A player is not told when a weapon strikes, so a blow is heard when its victim's health falls. -->
  <music file="sounds/music.ogg" volume="0.4"/>
  <sound rises="-Health.hp" for="Health" when="not Building" file="sounds/clash-1.ogg sounds/clash-2.ogg sounds/blow.ogg"
         volume="0.45" vary="0.15" limit="5"/>
  <sound rises="-Health.hp" for="Building" file="sounds/blow.ogg sounds/chop.ogg" volume="0.45" vary="0.2"/>
  <sound rises="true" for="arrow" when="self.type != stone" file="sounds/arrow.ogg" volume="0.3" vary="0.15"/>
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
  <sound command="build-line" file="sounds/build.ogg" volume="0.5"/>
  <sound command="buy" file="sounds/pick.ogg" volume="0.4"/>
  <sound command="sell" file="sounds/pick.ogg" volume="0.4"/>
  <sound command="repair" file="sounds/build.ogg" volume="0.5"/>

  <notice event="alarm" kind="alert" seat="target.owner" sound="sounds/alarm.ogg" text="You are under attack."/>
  <notice event="built" seat="target.owner" when="not kind.Wall" sound="sounds/done.ogg" text="{kind} built."/>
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
          text="Your houses are nearly full. Select a worker and press H to build another."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = build_barracks and target.Standing.mainstays &lt; 2"
          text="Select a worker and press B to build a barracks."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = train_army"
          text="Click the barracks to train soldiers. Q selects your whole army."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = counters"
          text="Spears and axes beat riders, riders beat bows and slings, and those beat spears and axes."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = defend"
          text="Space jumps to the attack. Press A and click there to send soldiers."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = siege"
          text="Research engineering at the town centre: catapults and rams wreck buildings."/>
  <notice event="hint" kind="hint" seat="target.owner" when="topic = second_tier"
          text="Research the stronghold at the town centre to train your best soldiers."/>
</look>
