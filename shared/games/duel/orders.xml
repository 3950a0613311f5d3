<?xml version="1.0" encoding="UTF-8"?>
<!-- Standing orders, for people and the computer player. A unit that has one begins its own jobs, which
     take as long as those that an agent gives. -->
<game>
  <function name="is_free" of="w">mark(beside(way(w))) = free_mark()</function>

  <procedure name="command_to" of="what whom place">
    <set field="Order.aim" to="what"/>
    <set field="Order.target" to="whom"/>
    <set field="Order.goal" to="place"/>
    <set field="world.Board.has_orders" to="true"/>
  </procedure>

  <enum name="aim" values="rest walk gather fight"/>

  <components>
    <component name="Order">
      <field name="aim" type="aim"/>
      <field name="target" type="entity"/>  <!-- a deposit or an enemy; if it has gone, the nearest one -->
      <field name="goal" type="vector"/>    <!-- where it walks to -->
    </component>

    <!-- An idle unit strikes any enemy in range, unless it is told to walk. Otherwise it works on its
         target if that is beside it, and steps toward it if not. -->
    <component name="Obey" phase="deciders" requires="Order Task Legs Weapon">
      <let name="prey" value="nearest(e in Health within Weapon.range where is_enemy(e))"/>
      <if test="Order.aim != walk and not alive(Order.target)">
        <set field="Order.target"
             to="if(Order.aim = gather, nearest(d in deposit), nearest(e in Health where is_enemy(e)))"/>
      </if>
      <let name="laden" value="Order.aim = gather and Ore.amount > 0"/>
      <let name="site" value="if(laden, nearest(b in base where b.owner = owner), Order.target)"/>
      <let name="goal" value="if(Order.aim = walk, Order.goal, site.Position.xy)"/>
      <let name="gap" value="distance(self, goal)"/>
      <!-- The random part lets a unit find its way round what stands in front of it. -->
      <let name="turn" value="best(w in range(4) where is_free(w), random(0.9) - distance(middle_of(beside(way(w))), goal))"/>
      <if test="prey != none and Order.aim != walk">
        <call procedure="begin"><work value="attacking"/><place value="prey.Piece.cell"/><ticks value="Weapon.ticks"/></call>
        <set field="Task.target" to="prey"/>
      </if>
      <else>
        <set field="Order.aim" to="rest"
             when="if(Order.aim = walk, gap = 0 or (gap &lt; 1.5 and mark(cell_at(goal)) != free_mark()), site = none)"/>
        <if test="Order.aim = gather and gap = 1">
          <call procedure="begin">
            <work value="if(laden, job(3), job(2))"/>
            <place value="site.Piece.cell"/>
            <ticks value="if(laden, worker.Hands.deliver_ticks, worker.Hands.harvest_ticks)"/>
          </call>
          <set field="Task.target" to="site"/>
        </if>
        <if test="is_idle() and Order.aim != rest and turn >= 0">
          <call procedure="begin"><work value="moving"/><place value="beside(way(turn))"/><ticks value="Legs.ticks"/></call>
          <set field="world.Board.marks[Task.cell]" to="-id(self)"/>
        </if>
      </else>
    </component>

    <!-- If several units have stepped toward one cell on this tick, the cell has the mark of only one. -->
    <component name="Yield" phase="deciders" requires="Obey">
      <set field="Task.job" to="idle" when="mark(Task.cell) != -id(self)"/>
    </component>
  </components>

  <commands>
    <command name="move">
      <units has="Order"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <require test="not blocked(xy)" reason="that is off the map"/>
      <call procedure="command_to"><what value="walk"/><whom value="self"/><place value="middle_of(cell_at(xy))"/></call>
    </command>

    <command name="gather">
      <units has="Hands"/>
      <arg name="target" type="entity" has="RunOut"/>
      <call procedure="command_to"><what value="gather"/><whom value="target"/><place value="Position.xy"/></call>
    </command>

    <command name="attack">
      <units has="Order"/>
      <arg name="target" type="entity" has="Health"/>
      <require test="is_enemy(target)" reason="that is not an enemy"/>
      <call procedure="command_to"><what value="fight"/><whom value="target"/><place value="Position.xy"/></call>
    </command>

    <command name="stop">
      <units has="Order"/>
      <set field="Order.aim" to="rest"/>
    </command>

    <!-- This produces into the free cell beside the piece that is nearest to the middle of the map. -->
    <command name="make">
      <units has="Task"/>
      <arg name="kind" type="type" has="Cost"/>
      <do command="produce">
        <kind value="kind"/>
        <way value="way(best(w in range(4) where is_free(w), -distance(middle_of(beside(way(w))), vector(8, 8))))"/>
      </do>
    </command>
  </commands>
</game>
