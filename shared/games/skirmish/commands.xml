<?xml version="1.0" encoding="UTF-8"?>
<!-- What a seat can ask for. No requirement reads anything that the seat cannot see, or a refusal
     would give it away. The exception is whether there is a way to a site, which any unit that is
     sent there shows at once. -->
<game>
  <function name="on_map" of="p">
    p.x >= 0 and p.y >= 0 and
    if(world.Terrain.width = 0, p.x &lt; 4096 and p.y &lt; 4096, p.x &lt; world.Terrain.width and p.y &lt; world.Terrain.height)
  </function>
  <function name="takes_order" of="queued">not queued or Orders.queued &lt; 16</function>
  <function name="has_gold_for" of="kind">seat.Stock.gold >= kind.Cost.gold</function>
  <function name="has_wood_for" of="kind">seat.Stock.wood >= kind.Cost.wood</function>
  <function name="has_room_for" of="kind">
    kind.Cost.population = 0 or seat.Stock.population + kind.Cost.population &lt;= seat.Stock.room
  </function>
  <function name="researched" of="kind">contains(seat.Upgrades.done, kind)</function>
  <function name="under_way" of="kind">count(b in Queue where own(b) and contains(b.Queue.items, kind)) > 0</function>

  <!-- The nearest centre at which a thing of this kind covers whole cells. -->
  <function name="snap" of="p kind">vector(snap_along(p.x, kind), snap_along(p.y, kind))</function>
  <function name="snap_along" of="v kind">floor(v - kind.Area.width / 2 + 0.5) + kind.Area.width / 2</function>
  <function name="corner" of="kind">vector(kind.Area.width, kind.Area.width) / 2</function>
  <function name="fits_on_map" of="kind p">on_map(p - corner(kind)) and on_map(p + corner(kind) - vector(1, 1))</function>
  <function name="gap" of="e p">max(abs(e.Position.x - p.x), abs(e.Position.y - p.y))</function>
  <function name="overlaps" of="e kind p">gap(e, p) &lt; (e.Area.width + kind.Area.width) / 2</function>
  <function name="in_view" of="kind p">
    count(v in Vision within 12 at p where friends(v.owner, owner) and v.Vision.enabled and
          distance(v, p) + kind.Body.radius &lt;= v.Vision.range) > 0
  </function>
  <function name="clear" of="kind p">
    not blocked(p, kind.Area.width, kind.Area.width) and
    count(e in Body within 8 at p where overlaps(e, kind, p) and (has(e, Area) or rival(e)) and sees(owner, e)) = 0
  </function>

  <commands>
    <command name="move" predict="true">
      <units has="Orders"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <arg name="queued" type="bool"/>
      <require test="on_map(xy)" reason="that is off the map"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <cancel orders="Orders" when="not queued"/>
      <issue order="move" mode="append"><xy value="xy"/></issue>
    </command>

    <command name="attack-move" predict="true">
      <units has="Orders"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <arg name="queued" type="bool"/>
      <require test="on_map(xy)" reason="that is off the map"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <cancel orders="Orders" when="not queued"/>
      <issue order="attack-move" mode="append"><xy value="xy"/></issue>
    </command>

    <command name="patrol" predict="true">
      <units has="Orders"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <arg name="queued" type="bool"/>
      <require test="on_map(xy)" reason="that is off the map"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <cancel orders="Orders" when="not queued"/>
      <issue order="patrol" mode="append"><xy value="xy"/></issue>
    </command>

    <command name="attack">
      <units has="Orders"/>
      <arg name="target" type="entity" has="Health"/>
      <arg name="queued" type="bool"/>
      <require test="rival(target)" reason="that is not an enemy"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <cancel orders="Orders" when="not queued"/>
      <issue order="attack" mode="append"><target value="target"/></issue>
    </command>

    <command name="hold" predict="true">
      <units has="Orders"/>
      <arg name="queued" type="bool"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <cancel orders="Orders" when="not queued"/>
      <issue order="hold" mode="append"/>
    </command>

    <command name="stop" predict="true">
      <units has="Orders"/>
      <cancel orders="Orders"/>
      <set field="Weapon.target" to="none"/>
      <set field="Travel.going" to="false"/>
    </command>

    <command name="gather">
      <units has="Pack"/>
      <arg name="target" type="entity" has="Source"/>
      <arg name="queued" type="bool"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <cancel orders="Orders" when="not queued"/>
      <issue order="gather" mode="append">
        <target value="target"/><xy value="target.Position.xy"/><kind value="target.Source.kind"/>
      </issue>
    </command>

    <!-- The first worker pays and lays the site, and all of them go to work on it. -->
    <command name="build">
      <units has="Pack"/>
      <arg name="kind" type="type" has="Building"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <arg name="queued" type="bool"/>
      <let name="site" value="snap(xy, kind)"/>
      <require test="kind.Cost.time > 0" reason="that cannot be built"/>
      <require test="fits_on_map(kind, site)" reason="that is off the map"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <require test="index > 0 or has_gold_for(kind)" reason="there is not enough gold"/>
      <require test="index > 0 or has_wood_for(kind)" reason="there is not enough wood"/>
      <require test="index > 0 or in_view(kind, site)" reason="that ground is not in sight"/>
      <require test="index > 0 or clear(kind, site)" reason="that ground is occupied"/>
      <require test="workable_at(self, kind, site)" reason="there is no way to that ground"/>
      <if test="index = 0">
        <call procedure="pay"><kind value="kind"/></call>
        <spawn type="kind">
          <component class="Position"><xy value="site"/></component>
          <component class="Building"><work value="kind.Cost.time"/><fresh value="true"/></component>
          <component class="Health"><hp value="kind.Health.max / 10"/></component>
        </spawn>
      </if>
      <cancel orders="Orders" when="not queued"/>
      <issue order="build" mode="append" at="tick + 1"><xy value="site"/></issue>
    </command>

    <command name="repair">
      <units has="Pack"/>
      <arg name="target" type="entity" has="Building"/>
      <arg name="queued" type="bool"/>
      <require test="friends(target.owner, owner)" reason="that is not your team's"/>
      <require test="not whole(target)" reason="that needs no work"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <cancel orders="Orders" when="not queued"/>
      <issue order="repair" mode="append"><target value="target"/></issue>
    </command>

    <!-- A unit or an upgrade, at each of the buildings that can make it and pay for it. -->
    <command name="train">
      <units has="Produce"/>
      <arg name="kind" type="type" has="Cost"/>
      <require test="kind.Cost.made_at = self.type" reason="that is not made here"/>
      <require test="finished(self)" reason="the building is not finished"/>
      <require test="kind.Cost.needs = none or researched(kind.Cost.needs)" reason="that needs an upgrade first"/>
      <require test="not has(kind, Upgrade) or not (researched(kind) or under_way(kind))" reason="that upgrade is done or under way"/>
      <require test="length(Queue.items) &lt; 8" reason="the queue is full"/>
      <require test="has_gold_for(kind)" reason="there is not enough gold"/>
      <require test="has_wood_for(kind)" reason="there is not enough wood"/>
      <require test="has_room_for(kind)" reason="there is no room for more units"/>
      <call procedure="pay"><kind value="kind"/></call>
      <add field="seat.Stock.population" value="kind.Cost.population"/>
      <add field="Queue.population" value="kind.Cost.population"/>
      <push field="Queue.items" value="kind"/>
    </command>

    <!-- An unfinished building, or else an item of its queue: by default, the last. A site that has
         been harmed gives nothing back, or it would be a free shield. -->
    <command name="cancel">
      <units has="Building"/>
      <arg name="position" type="int" min="-1" max="7" default="-1"/>
      <require test="Building.work > 0 or length(Queue.items) > max(position, 0)" reason="there is nothing to cancel"/>
      <let name="item" value="if(position &lt; 0, length(Queue.items) - 1, position)"/>
      <let name="kind" value="if(finished(self), Queue.items[item], self.type)"/>
      <if test="finished(self) or Health.hp >= min(Health.max / 10 + Health.max * (Cost.time - Building.work) / Cost.time, Health.max)">
        <call procedure="refund"><kind value="kind"/></call>
      </if>
      <if test="finished(self)">
        <add field="seat.Stock.population" value="-kind.Cost.population"/>
        <add field="Queue.population" value="-kind.Cost.population"/>
        <erase field="Queue.items" index="item"/>
        <set field="Queue.due" to="0" when="item = 0"/>
      </if>
      <else>
        <set field="Building.work" to="-1"/>  <!-- so that it is not refunded twice on this tick -->
        <remove/>
      </else>
    </command>

    <command name="disband" bot-weight="0">
      <units has="Travel"/>
      <set field="Health.hp" to="0"/>
    </command>

    <!-- New workers gather from a source that is at the rally point. -->
    <command name="rally">
      <units has="Rally"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <require test="on_map(xy)" reason="that is off the map"/>
      <let name="source" value="nearest(s in Source within 2.2 at xy where sees(owner, s))"/>
      <set field="Rally.given" to="true"/>
      <set field="Rally.source" to="source"/>
      <set field="Rally.kind" to="source.Source.kind"/>
      <set field="Rally.xy" to="if(source = none, xy, source.Position.xy)"/>
    </command>

    <command name="resign" bot-weight="0">
      <require test="not Standing.defeated and not Standing.resigned" reason="you are out of the match already"/>
      <set field="Standing.resigned" to="true"/>
    </command>
  </commands>
</game>
