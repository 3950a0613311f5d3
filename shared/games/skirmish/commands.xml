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
  <function name="cell_at" of="p">vector(floor(p.x) + 0.5, floor(p.y) + 0.5)</function>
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

  <procedure name="lay_site" of="kind site">
    <call procedure="pay"><kind value="kind"/></call>
    <spawn type="kind">
      <component class="Position"><xy value="site"/></component>
      <component class="Building"><work value="kind.Cost.time"/><fresh value="true"/></component>
      <component class="Health"><hp value="kind.Health.max / 10"/></component>
    </spawn>
  </procedure>
  <!-- A site that has been harmed gives nothing back, or it would be a free shield. -->
  <procedure name="give_up_site" of="site">
    <call procedure="refund" when="Health.hp >= min(Health.max / 10 + Health.max * (Cost.time - site.Building.work) / Cost.time, Health.max)">
      <kind value="self.type"/>
    </call>
    <set field="site.Building.work" to="-1"/>  <!-- so that it is not refunded twice on this tick -->
    <remove/>
  </procedure>
  <procedure name="unqueue" of="building place">
    <take name="kind" field="building.Queue.items" index="place"/>
    <call procedure="refund"><kind value="kind"/></call>
    <add field="seat.Stock.population" value="-kind.Cost.population"/>
    <add field="building.Queue.population" value="-kind.Cost.population"/>
    <set field="building.Queue.due" to="0" when="place = 0"/>
  </procedure>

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
      <!-- A soldier that is walled out of its target breaks in. -->
      <if test="has(self, Soldier) and not assailable(target) and count(w in Wall where rival(w) and sees(owner, w)) > 0">
        <issue order="attack-move" mode="append"><xy value="target.Position.xy"/></issue>
      </if>
      <else><issue order="attack" mode="append"><target value="target"/></issue></else>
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
      <require test="faction_has(kind)" reason="your faction does not have that"/>
      <require test="fits_on_map(kind, site)" reason="that is off the map"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <require test="index > 0 or has_gold_for(kind)" reason="there is not enough gold"/>
      <require test="index > 0 or has_wood_for(kind)" reason="there is not enough wood"/>
      <require test="index > 0 or in_view(kind, site)" reason="that ground is not in sight"/>
      <require test="index > 0 or clear(kind, site)" reason="that ground is occupied"/>
      <require test="workable_at(self, kind, site)" reason="there is no way to that ground"/>
      <call procedure="lay_site" when="index = 0"><kind value="kind"/><site value="site"/></call>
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
      <if test="has(target, Wall) and not finished(target)">
        <issue order="fortify" mode="append"><xy value="target.Position.xy"/></issue>
      </if>
      <else><issue order="repair" mode="append"><target value="target"/></issue></else>
    </command>

    <!-- A unit or an upgrade, at each of the buildings that can make it and pay for it. -->
    <command name="train">
      <units has="Produce"/>
      <arg name="kind" type="type" has="Cost"/>
      <require test="kind.Cost.made_at = self.type" reason="that is not made here"/>
      <require test="faction_has(kind)" reason="your faction does not have that"/>
      <require test="finished(self)" reason="the building is not finished"/>
      <require test="kind.Cost.needs = none or researched(kind.Cost.needs)" reason="that needs an upgrade first"/>
      <require test="not has(kind, Upgrade) or not (researched(kind) or under_way(kind))" reason="that upgrade is done or under way"/>
      <require test="length(Queue.items) &lt; 8" reason="the queue is full"/>
      <require test="has_gold_for(kind)" reason="there is not enough gold"/>
      <require test="has_wood_for(kind)" reason="there is not enough wood"/>
      <require test="has_room_for(kind) or seat.Stock.room &lt; $population" reason="you have reached this match's population limit"/>
      <require test="has_room_for(kind)" reason="build another house first: yours have no room left"/>
      <call procedure="pay"><kind value="kind"/></call>
      <add field="seat.Stock.population" value="kind.Cost.population"/>
      <add field="Queue.population" value="kind.Cost.population"/>
      <push field="Queue.items" value="kind"/>
    </command>

    <!-- An unfinished building, or else an item of its queue, counting from 0. -1 is the last. -->
    <command name="cancel">
      <units has="Building"/>
      <arg name="position" type="int" min="-1" max="7" default="-1"/>
      <require test="Building.work > 0 or length(Queue.items) > max(position, 0)" reason="there is nothing to cancel"/>
      <if test="finished(self)">
        <call procedure="unqueue"><building value="self"/><place value="if(position &lt; 0, length(Queue.items) - 1, position)"/></call>
      </if>
      <else><call procedure="give_up_site"><site value="self"/></call></else>
    </command>

    <!-- A unit dies, and a building falls. Only a site, and what is in a queue, are refunded. -->
    <command name="disband" bot-weight="0">
      <units has="Health"/>
      <let name="it" value="entity(id(self))"/>  <!-- not every type that has Health is a building -->
      <each name="i" in="range(length(it.Queue.items))">
        <call procedure="unqueue"><building value="it"/><place value="0"/></call>
      </each>
      <if test="finished(it)"><set field="Health.hp" to="0"/></if>
      <else><call procedure="give_up_site"><site value="it"/></call></else>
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
