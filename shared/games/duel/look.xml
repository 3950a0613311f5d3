<?xml version="1.0" encoding="UTF-8"?>
<!-- How duel looks, and what the window offers its players. A line from a piece shows its job. -->
<look title="Duel" about="Gather ore, raise an army, and destroy every enemy piece on a small board.">
  <ground fill="#3c4653" patches="#424d5b"/>

  <draw type="deposit" size="0.45" label="Ore" about="Right-click it with workers to gather it.">
    <polygon points="-0.9,0.75 -1,-0.1 -0.45,-0.8 0.4,-0.9 1,-0.15 0.85,0.75" fill="#58b981"/>
    <text text="{Ore.amount}" size="0.9" fill="#10241a" edge="none"/>
    <detail text="{Ore.amount} ore left"/>
  </draw>

  <draw type="piece" size="0.45" layer="1">
    <bar label="Health" value="Health.hp" max="Health.max"/>
    <bar label="Producing" value="Task.kind.Cost.ticks - (Task.due - tick)" max="Task.kind.Cost.ticks" fill="#7cc4f2"
         when="Task.job = producing"/>
    <link x="middle_of(Task.cell).x" y="middle_of(Task.cell).y" always="true" fill="#ffffff70" when="Task.job = moving"/>
    <link x="middle_of(Task.cell).x" y="middle_of(Task.cell).y" always="true" fill="#7fe3a9"
          when="Task.job = harvesting or Task.job = delivering"/>
    <link x="middle_of(Task.cell).x" y="middle_of(Task.cell).y" always="true" fill="#7cc4f2" when="Task.job = producing"/>
    <link x="middle_of(Task.cell).x" y="middle_of(Task.cell).y" always="true" fill="#ff7a66" when="Task.job = attacking"/>
    <detail text="Now {Task.job}"/>
  </draw>

  <draw type="base" about="Makes workers, and takes their ore.">
    <box width="2" height="2" round="0.2"/>
    <polygon points="0,-0.7 0.7,0 0,0.7 -0.7,0" fill="owner-light"/>
  </draw>
  <draw type="barracks" about="Makes light, heavy and ranged units.">
    <box width="1.9" height="1.7" round="0.1" fill="owner-dark"/>
    <line points="-0.5,-0.5 0.5,0.5" width="0.22" fill="#eef1f5" edge="none"/>
    <line points="-0.5,0.5 0.5,-0.5" width="0.22" fill="#eef1f5" edge="none"/>
  </draw>

  <draw type="unit" layer="2" turns="true"/>
  <draw type="worker" about="Gathers ore and builds. It can fight, but falls to one blow.">
    <circle r="0.62"/>
    <circle r="0.32" fill="#7fe3a9" when="Ore.amount > 0"/>
  </draw>
  <draw type="light" about="Quick, and strong against workers and ranged units.">
    <polygon points="1,0 -0.8,-0.8 -0.4,0 -0.8,0.8"/>
  </draw>
  <draw type="heavy" about="Slow and tough, and hits hardest.">
    <polygon points="1,0 0.5,0.87 -0.5,0.87 -1,0 -0.5,-0.87 0.5,-0.87"/>
    <circle r="0.4" fill="owner-dark" edge="none"/>
  </draw>
  <draw type="ranged" range="3" about="Strikes from three cells away, but falls to one blow.">
    <circle r="0.75" fill="owner-dark"/>
    <line points="0,0 1.1,0" width="0.3" fill="owner-light"/>
    <circle r="0.42"/>
  </draw>

  <figure label="Ore" value="Stock.ore" fill="#7fe3a9"/>
  <figure label="Units" count="Legs"/>
  <figure label="Gathered" value="Tally.delivered" show="table"/>
  <figure label="Produced" value="Tally.produced" show="table"/>
  <figure label="Hits" value="Tally.hits" show="table"/>

  <click command="attack" on="Health" when="target.owner != me"/>
  <click command="gather" on="deposit"/>
  <click command="move"/>

  <button command="move" key="M" icon="move" about="Go there, and ignore any enemy."/>
  <button command="attack" key="A" icon="attack" about="Fight that enemy, and then the nearest."/>
  <button command="stop" key="S" icon="stop" about="Stand still once this job is done."/>
  <button command="gather" key="G" icon="gather" about="Carry ore from a deposit to the nearest base."/>
  <button command="make" key="W" for="base" about="{it.Cost.ore} ore."><kind value="worker"/></button>
  <button command="make" key="L" for="barracks" about="{it.Cost.ore} ore."><kind value="light"/></button>
  <button command="make" key="H" for="barracks" about="{it.Cost.ore} ore."><kind value="heavy"/></button>
  <button command="make" key="R" for="barracks" about="{it.Cost.ore} ore."><kind value="ranged"/></button>
  <button command="make" key="B" for="worker" about="{it.Cost.ore} ore. The worker must be standing still."><kind value="barracks"/></button>
  <button command="make" key="C" for="worker" about="{it.Cost.ore} ore. The worker must be standing still."><kind value="base"/></button>

  <shortcut label="Idle worker" for="worker" where="Task.job = idle and Order.aim = rest" key="I"/>
</look>
