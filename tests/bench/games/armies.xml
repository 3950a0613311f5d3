<!-- Unbounded searches and references. Two armies start apart. Each soldier makes for the nearest
     enemy, however far, and strikes harder while his side has the more health for each head. -->
<game name="armies" seat-type="army">
  <param name="count" default="10000"/>
  <param name="side" default="sqrt($count / 100.0) * 40"/>

  <components>
    <component name="Army"><field name="blows" type="int"/></component>

    <component name="Soldier" requires="Position">
      <field name="hp" type="int" default="200"/>
      <field name="target" type="entity"/>
      <field name="reload" type="int"/>

      <set field="target" to="nearest(s in Soldier where s.owner != owner)"/>
      <add field="reload" value="-1" when="Soldier.reload > 0"/>
      <if test="alive(Soldier.target)">
        <let name="gap" value="distance(self, Soldier.target)"/>
        <if test="gap > 12">
          <add field="Position.x" value="0.5 * (Soldier.target.Position.x - Position.x) / gap"/>
          <add field="Position.y" value="0.5 * (Soldier.target.Position.y - Position.y) / gap"/>
        </if>
        <else>
          <if test="Soldier.reload = 0">
            <let name="ours" value="sum(s in Soldier where s.owner = owner, s.Soldier.hp) / count(s in Soldier where s.owner = owner)"/>
            <let name="theirs" value="sum(s in Soldier where s.owner != owner, s.Soldier.hp) / count(s in Soldier where s.owner != owner)"/>
            <add field="Soldier.target.Soldier.hp" value="-random(4, 9) - if(ours > theirs, 1, 0)"/>
            <add field="seat.Army.blows" value="1"/>
            <set field="reload" to="4"/>
          </if>
        </else>
      </if>
    </component>

    <component name="Fall" requires="Soldier"><remove when="Soldier.hp &lt;= 0"/></component>
  </components>

  <types>
    <type name="army"><component class="Army"/></type>
    <type name="soldier"><component class="Soldier"/><component class="Fall"/></type>
  </types>

  <scenario name="battle" min-seats="2" max-seats="2">
    <spawn type="soldier" count="$count / 2" per-seat="true">
      <component class="Position">
        <x value="if(owner = 1, -1, 1) * (20 + random($side / 2))"/>
        <y value="random($side)"/>
      </component>
    </spawn>
  </scenario>
</game>
