<!-- Churn. A seed drifts and becomes a sprout, and that a flower, which scatters three seeds and
     dies. One of the three is fertile, so the population holds steady. -->
<game name="meadow">
  <param name="count" default="10000"/>
  <param name="side" default="sqrt($count / 100.0) * 30"/>

  <components>
    <component name="Meadow"><field name="blooms" type="int"/></component>

    <component name="Life" requires="Position">
      <field name="ticks" type="int"/>
      <add field="ticks" value="-1"/>
    </component>

    <component name="Seed" requires="Life Motion">
      <field name="fertile" type="bool"/>
      <if test="Life.ticks &lt;= 0">
        <become type="sprout" when="Seed.fertile">
          <component class="Life"><ticks value="random(4, 12)"/></component>
        </become>
        <remove when="not Seed.fertile"/>
      </if>
    </component>

    <component name="Sprout" requires="Life">
      <field name="height" type="fixed"/>
      <add field="height" value="random(0.5)"/>
      <if test="Life.ticks &lt;= 0">
        <become type="flower">
          <component class="Life"><ticks value="random(4, 12)"/></component>
          <component class="Flower"><reach value="Sprout.height / 4"/></component>
        </become>
        <add field="world.Meadow.blooms" value="1"/>
      </if>
    </component>

    <component name="Flower" requires="Life">
      <field name="reach" type="fixed"/>
      <if test="Life.ticks &lt;= 0">
        <spawn type="seed" count="3">
          <component class="Position"><x value="Position.x"/><y value="Position.y"/></component>
          <component class="Motion">
            <vx value="random(-1.0, 1.0) * Flower.reach"/>
            <vy value="random(-1.0, 1.0) * Flower.reach"/>
          </component>
          <component class="Life"><ticks value="random(4, 12)"/></component>
          <component class="Seed"><fertile value="index = 0"/></component>
        </spawn>
        <remove/>
      </if>
    </component>
  </components>

  <world><component class="Meadow"/></world>
  <types>
    <type name="seed"><component class="Seed"/></type>
    <type name="sprout"><component class="Sprout"/></type>
    <type name="flower"><component class="Flower"/></type>
  </types>

  <!-- Each plant has two barren seeds for a third of its life, so these grow to `count`. -->
  <scenario name="spring">
    <spawn type="sprout" count="$count * 3 / 5">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
      <component class="Life"><ticks value="random(1, 23)"/></component>
    </spawn>
  </scenario>
</game>
