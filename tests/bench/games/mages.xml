<!-- Area effects with <each>. Two sides mingle. Mages throw fireballs, which burn enemies and knock
     them back, and priests heal the friends round them. Whoever falls gets up again. -->
<game name="mages">
  <param name="count" default="10000"/>
  <param name="side" default="sqrt($count / 100.0) * 30"/>

  <components>
    <component name="Fighter" requires="Position">
      <field name="hp" type="fixed" default="100"/>
      <field name="falls" type="int"/>
      <set field="Position.x" to="clamp(Position.x + random(-4.0, 4.0), 0, $side)"/>
      <set field="Position.y" to="clamp(Position.y + random(-4.0, 4.0), 0, $side)"/>
      <if test="Fighter.hp &lt;= 0">
        <add field="falls" value="1"/>
        <set field="hp" to="100"/>
      </if>
      <lower field="hp" to="100"/>
    </component>

    <component name="Mage" requires="Fighter">
      <field name="hits" type="int"/>
      <if test="chance(0.25)">
        <let name="x" value="Position.x + random(-10.0, 10.0)"/>
        <let name="y" value="Position.y + random(-10.0, 10.0)"/>
        <each name="f" in="Fighter" within="8" at="x, y" where="f.owner != owner">
          <let name="dx" value="f.Position.x - x"/>
          <let name="dy" value="f.Position.y - y"/>
          <add field="f.Fighter.hp" value="3 * distance(dx, dy) - 30"/>
          <add field="f.Position.x" value="dx / 8"/>
          <add field="f.Position.y" value="dy / 8"/>
          <add field="hits" value="1"/>
        </each>
      </if>
    </component>

    <component name="Priest" requires="Fighter">
      <each name="f" in="Fighter" within="5" where="f.owner = owner and f.Fighter.hp &lt; 100">
        <add field="f.Fighter.hp" value="2"/>
      </each>
    </component>
  </components>

  <types>
    <type name="fighter"><component class="Fighter"/></type>
    <type name="mage"><component class="Mage"/></type>
    <type name="priest"><component class="Priest"/></type>
  </types>

  <scenario name="melee" min-seats="2" max-seats="2">
    <spawn type="mage" count="$count / 10" per-seat="true">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
    </spawn>
    <spawn type="priest" count="$count / 20" per-seat="true">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
    </spawn>
    <spawn type="fighter" count="$count / 2 - $count / 10 - $count / 20" per-seat="true">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
    </spawn>
  </scenario>
</game>
