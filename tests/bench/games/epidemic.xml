<!-- A crowd with filtered radius searches. People catch a disease mostly from those near them, less easily
     through a mask, and the cautious step away from the nearest who is sick. -->
<game name="epidemic">
  <param name="count" default="10000"/>
  <param name="side" default="sqrt($count / 100.0) * 50"/>

  <components>
    <component name="Person" requires="Position">
      <field name="health" type="enum" values="healthy sick immune"/>
      <field name="days" type="int"/>
      <field name="masked" type="bool"/>
      <field name="cautious" type="bool"/>
      <field name="infections" type="int"/>

      <if test="Person.health = healthy">
        <let name="bare" value="count(p in Person within 6 where p.Person.health = sick and not p.Person.masked)"/>
        <let name="covered" value="count(p in Person within 6 where p.Person.health = sick and p.Person.masked)"/>
        <if test="chance(0.005 + 0.06 * bare + 0.02 * covered)">
          <set field="health" to="sick"/>
          <set field="days" to="random(10, 20)"/>
          <add field="infections" value="1"/>
        </if>
      </if>
      <else>
        <add field="days" value="-1"/>
        <if test="Person.days &lt;= 0">
          <set field="health" to="if(Person.health = sick, immune, healthy)"/>
          <set field="days" to="random(5, 25)"/>
        </if>
      </else>
    </component>

    <component name="Avoid" requires="Person">
      <let name="threat" value="nearest(p in Person within 10 where p.Person.health = sick)"/>
      <if test="alive(threat)">
        <let name="gap" value="max(distance(self, threat), 0.1)"/>
        <add field="Position.x" value="0.5 * (Position.x - threat.Position.x) / gap"/>
        <add field="Position.y" value="0.5 * (Position.y - threat.Position.y) / gap"/>
      </if>
    </component>

    <component name="Stroll" requires="Position">
      <set field="Position.x" to="clamp(Position.x + random(-2.0, 2.0), 0, $side)"/>
      <set field="Position.y" to="clamp(Position.y + random(-2.0, 2.0), 0, $side)"/>
    </component>
  </components>

  <types>
    <type name="person">
      <component class="Person"/>
      <component class="Avoid">
        <activation>Person.cautious and Person.health = healthy</activation>
      </component>
      <component class="Stroll"/>
    </type>
  </types>

  <scenario name="town">
    <spawn type="person" count="$count">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
      <component class="Person">
        <health value="if(index % 4 = 0, sick, healthy)"/>
        <days value="random(1, 20)"/>
        <masked value="index % 3 = 0"/>
        <cautious value="index % 5 &lt; 2"/>
      </component>
    </spawn>
  </scenario>
</game>
