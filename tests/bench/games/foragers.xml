<!-- Planners with objects. A hungry forager picks from the nearest free bush that has berries, or
     fishes if that is quicker, and then eats. A tired one finds a free bed, or dozes where he is. -->
<game name="foragers">
  <param name="count" default="10000"/>
  <param name="side" default="sqrt($count / 100.0) * 50"/>

  <function name="step" of="from to">clamp(to - from, -1, 1)</function>

  <components>
    <component name="Body" requires="Position">
      <field name="hunger" type="int"/>
      <field name="fatigue" type="int"/>
      <field name="meals" type="int"/>
      <add field="hunger" value="1"/>
      <add field="fatigue" value="1"/>
    </component>
    <component name="Bush" requires="Position">
      <field name="berries" type="int" default="2"/>
      <add field="berries" value="1" when="Bush.berries &lt; 3 and chance(0.06)"/>
    </component>
    <component name="Bed" requires="Position"/>
  </components>

  <goap name="Forager" requires="Body" budget="10000000">
    <fact name="fed" sense="Body.hunger &lt; 30"/>
    <fact name="rested" sense="Body.fatigue &lt; 70"/>
    <fact name="has_food"/>

    <action name="pick" offered-by="Bush" where="object.Bush.berries > 0" cost="distance(self, object)"
            effect="has_food" until="distance(self, object) &lt; 0.5">
      <during>
        <add field="Position.x" value="step(Position.x, object.Position.x)"/>
        <add field="Position.y" value="step(Position.y, object.Position.y)"/>
      </during>
      <done><add field="object.Bush.berries" value="-1"/></done>
    </action>
    <action name="fish" cost="20" effect="has_food" for="20"/>
    <action name="eat" pre="has_food" effect="fed !has_food" for="3">
      <done><set field="Body.hunger" to="0"/><add field="Body.meals" value="1"/></done>
    </action>

    <action name="go_to_bed" offered-by="Bed" within="20" cost="2" effect="rested"
            until="distance(self, object) &lt; 0.5">
      <during>
        <add field="Position.x" value="step(Position.x, object.Position.x)"/>
        <add field="Position.y" value="step(Position.y, object.Position.y)"/>
      </during>
      <done><set field="Body.fatigue" to="0"/></done>
    </action>
    <action name="doze" cost="10" effect="rested" for="10">
      <done><set field="Body.fatigue" to="30"/></done>
    </action>

    <goal name="feed" want="fed" priority="2"/>
    <goal name="rest" want="rested"/>
  </goap>

  <types>
    <type name="forager"><component class="Forager"/></type>
    <type name="bush"><component class="Bush"/></type>
    <type name="bed"><component class="Bed"/></type>
  </types>

  <scenario name="valley">
    <spawn type="forager" count="$count - $count / 4 - $count / 10">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
      <component class="Body"><hunger value="random(30)"/><fatigue value="random(70)"/></component>
    </spawn>
    <spawn type="bush" count="$count / 4">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
    </spawn>
    <spawn type="bed" count="$count / 10">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
    </spawn>
  </scenario>
</game>
