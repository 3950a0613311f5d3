<?xml version="1.0" encoding="UTF-8"?>
<!-- What an agent sees and does in skirmish. The game does not include this file; it is loaded beside it. -->
<environment frame-skip="10" max-ticks="36000" win="10" loss="-10">
  <globals name="globals">
    <feature name="gold" value="Stock.gold" max="2000"/>
    <feature name="wood" value="Stock.wood" max="2000"/>
    <feature name="population" value="Stock.population" max="$population"/>
    <feature name="room" value="Stock.room" max="$population"/>
    <feature name="time" value="tick" max="36000"/>
  </globals>

  <planes name="map" in="Body" width="32" height="32" blocked="true"
          cell="max(world.Terrain.width, world.Terrain.height, 32) / 32.0">
    <feature name="own_units" value="if(owner = me and not has(self, Building), 1, 0)" max="8"/>
    <feature name="own_buildings" value="owner = me and has(self, Building)"/>
    <feature name="rival_units" value="if(owner != 0 and not friends(owner, me) and not has(self, Building), 1, 0)" max="8"/>
    <feature name="rival_buildings" value="owner != 0 and not friends(owner, me) and has(self, Building)"/>
    <feature name="source" value="self.type" of="mine grove"/>
  </planes>

  <entities name="own" in="Health" where="owner = me" max="64">
    <feature name="x" value="Position.x / max(world.Terrain.width, 1)" max="1"/>
    <feature name="y" value="Position.y / max(world.Terrain.height, 1)" max="1"/>
    <feature name="health" value="fixed(Health.hp) / Health.max" max="1"/>
    <feature name="idle" value="Orders.order = none"/>
    <feature name="load" value="Pack.amount" max="20"/>
    <feature name="unfinished" value="Building.work > 0"/>
    <feature name="queue" value="length(Queue.items)" max="8"/>
    <feature name="type" value="self.type"
             of="worker spearman archer cavalry catapult crossbowman knight axeman slinger outrider ram berserker mammoth
                 town_centre house storehouse barracks tower market wall gate"/>
  </entities>

  <entities name="rivals" in="Health" where="owner != 0 and not friends(owner, me)" max="16"
            by="distance(self, nearest(e in Health where e.owner = me))">
    <feature name="x" value="Position.x / max(world.Terrain.width, 1)" max="1"/>
    <feature name="y" value="Position.y / max(world.Terrain.height, 1)" max="1"/>
    <feature name="health" value="fixed(Health.hp) / Health.max" max="1"/>
    <feature name="in_sight" value="sees(me, self)"/>
    <feature name="type" value="self.type"
             of="worker spearman archer cavalry catapult crossbowman knight axeman slinger outrider ram berserker mammoth
                 town_centre house storehouse barracks tower market wall gate"/>
  </entities>

  <actions name="orders" per="own">
    <action command="stop"/>
    <choose name="bearing" count="8">
      <action command="move"><xy value="Position.xy + 6 * direction(bearing * pi() / 4)"/><queued value="false"/></action>
      <action command="attack-move"><xy value="Position.xy + 16 * direction(bearing * pi() / 4)"/><queued value="false"/></action>
    </choose>
    <choose name="foe" among="rivals">
      <action command="attack"><target value="foe"/><queued value="false"/></action>
    </choose>
    <action command="gather"><target value="nearest(s in mine where sees(me, s))"/><queued value="false"/></action>
    <action command="gather"><target value="nearest(s in grove where sees(me, s))"/><queued value="false"/></action>
    <action command="repair">
      <target value="nearest(b in Building where b.owner = me and b.Health.hp &lt; b.Health.max)"/><queued value="false"/>
    </action>
    <choose name="bearing" count="4">
      <action command="build"><xy value="Position.xy + 4 * direction(bearing * pi() / 2)"/><queued value="false"/></action>
    </choose>
    <action command="train"/>
  </actions>

  <reward change="Tally.gathered" weight="0.001"/>
  <reward change="Tally.trained + Tally.built + Tally.killed - Tally.lost" weight="0.0625"/>
</environment>
