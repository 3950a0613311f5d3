<!-- A behaviour tree with references. Each medic looks after one hiker: runs to him and treats him
     when he is hurt, restocks when out of bandages, and otherwise keeps close. -->
<game name="medics">
  <param name="count" default="10000"/>
  <param name="hikers" default="$count / 3"/>
  <param name="side" default="sqrt($count / 100.0) * 100"/>

  <function name="gap">distance(self, Medic.patient)</function>

  <components>
    <component name="Hiker" requires="Position">
      <field name="hp" type="int"/>
      <add field="Position.x" value="random(-1.0, 1.5)"/>
      <add field="Position.y" value="random(-1.0, 1.0)"/>
      <set field="hp" to="max(Hiker.hp - random(10, 30), 0)" when="chance(0.08)"/>
    </component>

    <component name="Medic" requires="Position">
      <field name="patient" type="entity"/>
      <field name="bandages" type="int" default="3"/>
      <field name="treated" type="int"/>
    </component>

    <component name="Approach" requires="Medic">
      <let name="scale" value="1.5 / max(gap(), 1.5)"/>
      <add field="Position.x" value="(Medic.patient.Position.x - Position.x) * scale"/>
      <add field="Position.y" value="(Medic.patient.Position.y - Position.y) * scale"/>
    </component>
  </components>

  <tree name="Care" requires="Medic">
    <selector>
      <sequence>
        <condition test="Medic.bandages = 0"/>
        <task name="restock" for="8"><done><set field="Medic.bandages" to="3"/></done></task>
      </sequence>
      <while test="Medic.patient.Hiker.hp &lt; 60">
        <sequence>
          <task name="run" runs="Approach" until="gap() &lt; 3"/>
          <task name="treat" for="3">
            <done>
              <add field="Medic.patient.Hiker.hp" value="25"/>
              <add field="Medic.bandages" value="-1"/>
              <add field="Medic.treated" value="1"/>
            </done>
          </task>
        </sequence>
      </while>
      <sequence>
        <condition test="gap() > 10"/>
        <task name="follow" runs="Approach" until="gap() &lt; 5"/>
      </sequence>
      <task name="wait" for="4">
        <during><add field="Position.y" value="random(-0.5, 0.5)"/></during>
      </task>
    </selector>
  </tree>

  <types>
    <type name="hiker"><component class="Hiker"/></type>
    <type name="medic"><component class="Care"/></type>
  </types>

  <scenario name="hills">
    <spawn type="hiker" count="$hikers">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
      <component class="Hiker"><hp value="random(40, 100)"/></component>
    </spawn>
    <spawn type="medic" count="$count - $hikers">
      <component class="Medic"><patient value="entity(1 + random($hikers))"/></component>
    </spawn>
    <each name="m" in="Medic">
      <set field="m.Position.x" to="m.Medic.patient.Position.x + random(-15.0, 15.0)"/>
      <set field="m.Position.y" to="m.Medic.patient.Position.y + random(-15.0, 15.0)"/>
    </each>
  </scenario>
</game>
