<?xml version="1.0" encoding="UTF-8"?>
<!-- The computer's wall: a ring of 16 stretches round its hall, of which every fourth is all gates. -->
<game>
  <!-- Stretch 0 faces the middle of the map, and the rest are numbered to its left and right in turn. -->
  <function name="stretch_place" of="number">if(number % 2 = 0, number / 2, -(number + 1) / 2)</function>
  <function name="on_ring" of="place radius">
    Position.xy + radius * direction(angle(map_middle() - Position.xy) + place * pi() / 8)
  </function>
  <function name="kept_on_map" of="p">vector(clamp(p.x, 0, world.Terrain.width - 1), clamp(p.y, 0, world.Terrain.height - 1))</function>
  <function name="beyond" of="w">w.Position.xy + 1.5 * normalize(w.Position.xy - Position.xy)</function>

  <components>
    <component name="Fortifier" requires="Plot Survey Skill">
      <field name="stretch" type="int"/>  <!-- the next to lay -->
      <field name="builder" type="entity"/>
      <field name="give_up_at" type="int"/>
      <field name="inspect_at" type="int"/>

      <if test="Survey.threat = none and count(w in worker where own(w) and w.Orders.order = fortify) = 0">
        <let name="piece" value="nearest(w in Wall where own(w) and not finished(w) and workable(Survey.hall, w))"/>
        <if test="piece != none">
          <send command="repair" unit="spare_worker(wall, piece.Position.xy)"><target value="piece"/></send>
        </if>
        <else><call procedure="lay_stretch" when="Fortifier.stretch &lt; 16 and seat.Stock.wood >= 60"/></else>
      </if>

      <!-- Rock can close the ring where it has no gate. It then makes one where there is open ground
           that it cannot get to. -->
      <if test="tick >= Fortifier.inspect_at">
        <set field="inspect_at" to="tick + 400"/>
        <let name="barrier" value="nearest(w in wall at map_middle() where own(w) and not has(w, Gate) and workable(Survey.hall, w) and
                                           reachable(beyond(w), beyond(w)) and not reachable(Survey.hall, beyond(w)))"/>
        <each name="w" in="wall" within="1.5" of="barrier" where="own(w)"><send command="make-gate" unit="w"/></each>
      </if>
    </component>
  </components>

  <!-- A worker walks to the stretch, so that it is in sight, and lays it. -->
  <procedure name="lay_stretch">
    <let name="place" value="stretch_place(Fortifier.stretch)"/>
    <let name="stand" value="on_ring(place, 15)"/>
    <if test="Fortifier.give_up_at = 0 or not own(Fortifier.builder) or Fortifier.builder.Orders.order != move">
      <set field="Fortifier.builder" to="spare_worker(house, stand)"/>
      <set field="Fortifier.give_up_at" to="tick + 600" when="Fortifier.give_up_at = 0"/>
      <send command="move" unit="Fortifier.builder"><xy value="kept_on_map(stand)"/></send>
    </if>
    <let name="has_come" value="Fortifier.builder != none and distance(Fortifier.builder, stand) &lt; 4"/>
    <send command="build-line" unit="Fortifier.builder" when="has_come">
      <kind value="if(place % 4 = 0, gate, wall)"/>
      <from value="kept_on_map(on_ring(place - 0.5, 17))"/><xy value="kept_on_map(on_ring(place + 0.5, 17))"/>
    </send>
    <if test="has_come or Fortifier.builder = none or tick > Fortifier.give_up_at">
      <add field="Fortifier.stretch" value="1"/>
      <set field="Fortifier.give_up_at" to="0"/>
    </if>
  </procedure>
</game>
