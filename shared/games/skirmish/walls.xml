<?xml version="1.0" encoding="UTF-8"?>
<!-- Walls and gates: laying a line of them, building it, and breaking through an enemy's. -->
<game>
  <function name="advancing">Orders.order = 'attack-move' or Orders.order = patrol</function>
  <!-- There is no way to the point, though it is neither rock nor in a building that there is a way to. -->
  <function name="walled_out" of="p">
    not reachable(self, p, 0.7) and not blocked(p) and
    not workable(self, nearest(b in Obstacle within 4.5 at p where not has(b, Wall) and gap(b, p) &lt;= b.Area.width / 2 + 0.5))
  </function>
  <!-- The enemy's piece that is most on the way to a point. Damage counts too, so that all strike a few. -->
  <function name="piece_to_break" of="p radius">
    best(w in Wall within radius where rival(w) and sees(owner, w) and fair_game(w),
         -distance(self, w) - distance(w, p) - 2.0 * w.Health.hp / w.Health.max)
  </function>
  <function name="piece_to_build" of="p radius">
    nearest(w in Wall within radius at p where friends(w.owner, owner) and w.Building.work > 0 and workable(self, w))
  </function>

  <function name="steps_between" of="a b">round(max(abs(b.x - a.x), abs(b.y - a.y)))</function>
  <function name="step_along" of="a b i">cell_at(a + (b - a) * i / max(steps_between(a, b), 1))</function>
  <function name="can_lay" of="kind p">in_view(kind, p) and clear(kind, p) and workable_at(self, kind, p)</function>

  <components>
    <component name="Wall" requires="Building"/>

    <component name="NextPiece" requires="Course Orders">
      <set field="Course.mark" to="piece_to_build(Position.xy, 12)" when="finished(Course.mark) or looking() and cut_off(Course.mark)"/>
    </component>

    <!-- A soldier that is walled out of its goal attacks a wall that it passes, or any that it can see
         once it has come as near as it can. It stops when there is a way through. This runs before
         Orders, which would otherwise end the order. -->
    <component name="Breach" phase="sensing" requires="Weapon Orders">
      <if test="count(w in Wall) > 0 and (Weapon.target = none or has(Weapon.target, Wall))">
        <if test="walled_out(Orders.xy)">
          <set field="Weapon.target" to="piece_to_break(Orders.xy, 9)" when="Weapon.target = none"/>
          <set field="Weapon.target" to="piece_to_break(Orders.xy, 40)" when="Weapon.target = none and Course.laid and not Travel.going"/>
        </if>
        <else><set field="Weapon.target" to="none"/></else>
      </if>
    </component>
  </components>

  <types>
    <!-- It is on a layer that Sensors ignore. Its site blocks nothing until work on it begins, so that
         laying a line cannot stop an army. -->
    <type name="wall" extends="structure">
      <component class="Wall"/>
      <component class="Cost"><wood value="3"/><time value="50"/></component>
      <component class="Health"><hp value="200"/><max value="200"/></component>
      <component class="Area"><width value="1"/><height value="1"/></component>
      <component class="Body"><radius value="0.6"/></component>
      <component class="Vision"><range value="3"/></component>
      <component class="Visible"><layers value="4"/></component>
      <component class="Obstacle"><activation>Building.work &lt; Cost.time</activation></component>
      <component class="Crumble" remove="true"/>
    </type>

    <type name="gate" extends="wall">
      <component class="Gate"/>
      <component class="Cost"><wood value="8"/></component>
    </type>
  </types>

  <commands>
    <!-- The first worker lays a piece on each cell of the line that can take one, while the wood lasts. -->
    <command name="build-line">
      <units has="Pack"/>
      <arg name="kind" type="type" has="Wall"/>
      <arg name="from" type="vector"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <arg name="queued" type="bool" default="false"/>
      <let name="first" value="cell_at(from)"/>
      <let name="last" value="cell_at(xy)"/>
      <require test="on_map(from) and on_map(xy)" reason="that is off the map"/>
      <require test="steps_between(first, last) &lt; 40" reason="a line can have at most 40 pieces"/>
      <require test="takes_order(queued)" reason="no more orders can be queued"/>
      <require test="index > 0 or has_gold_for(kind)" reason="there is not enough gold"/>
      <require test="index > 0 or has_wood_for(kind)" reason="there is not enough wood"/>
      <require test="index > 0 or count(i in range(steps_between(first, last) + 1) where can_lay(kind, step_along(first, last, i))) > 0"
               reason="a wall needs clear ground that is in sight"/>
      <each name="i" in="range(steps_between(first, last) + 1)" where="index = 0">
        <let name="site" value="step_along(first, last, i)"/>
        <call procedure="lay_site" when="has_gold_for(kind) and has_wood_for(kind) and can_lay(kind, site)">
          <kind value="kind"/><site value="site"/>
        </call>
      </each>
      <cancel orders="Orders" when="not queued"/>
      <issue order="fortify" mode="append" at="tick + 1"><xy value="first"/></issue>
    </command>

    <command name="make-gate">
      <units has="Wall"/>
      <require test="not has(self, Gate)" reason="that is a gate already"/>
      <require test="seat.Stock.wood >= gate.Cost.wood - Cost.wood" reason="there is not enough wood"/>
      <call procedure="refund"><kind value="self.type"/></call>
      <call procedure="pay"><kind value="gate"/></call>
      <become type="gate"/>
    </command>
  </commands>
</game>
