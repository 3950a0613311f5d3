<?xml version="1.0" encoding="UTF-8"?>
<!-- The director paces the scenario `outbreak`. While the survivors do well it sends waves at the fittest of them;
     when they do badly it leaves them be, and drops supplies by the one who is worst off. -->
<game>
  <components>
    <component name="Mood" phase="sensing">
      <field name="health" type="int" default="100" send="none"/>  <!-- the survivors' average -->
      <field name="waves" type="int"/>
      <field name="drops" type="int"/>
      <set field="health" to="sum(s in survivor, max(s.Health.hp, 0)) / count(s in survivor)"/>
    </component>

    <component name="Supplies" requires="Position" phase="events">
      <field name="age" type="int" send="none"/>
      <let name="finder" value="nearest(s in survivor within 20 where 0 &lt; s.Health.hp &lt; 100)"/>
      <raise field="finder.Health.hp" to="100"/>
      <add field="age" value="1"/>
      <remove when="finder != none or Supplies.age > 1200"/>
    </component>
  </components>

  <goap name="Director" requires="Mood">
    <fact name="struggling" sense="Mood.health &lt; 60"/>
    <fact name="has_room" sense="world.Horde.size &lt; 2 * world.Horde.limit"/>
    <fact name="lull_over"/>
    <fact name="tense" remember="200"/>
    <fact name="supplied" remember="150"/>

    <action name="lull" pre="!struggling" effect="lull_over" for="200"/>
    <action name="send_wave" pre="lull_over has_room !struggling" effect="tense !lull_over">
      <done>
        <let name="fittest" value="best(s in survivor, s.Health.hp)"/>
        <let name="size" value="world.Match.seats + Mood.health / 25"/>
        <add field="Mood.waves" value="1"/>
        <add field="world.Horde.size" value="size"/>
        <spawn type="zombie" count="size">
          <component class="Position">
            <x value="clamp(fittest.Position.x + 95 * cos(2 * pi() * index / size), 0, $side)"/>
            <y value="clamp(fittest.Position.y + 95 * sin(2 * pi() * index / size), 0, $side)"/>
          </component>
        </spawn>
      </done>
    </action>
    <action name="drop_supplies" effect="supplied" for="60">
      <done>
        <let name="weakest" value="best(s in survivor where s.Health.hp > 0, -s.Health.hp)"/>
        <if test="weakest != none">
          <add field="Mood.drops" value="1"/>
          <spawn type="supplies">
            <component class="Position">
              <xy value="weakest.Position.xy + vector(random(-25.0, 25.0), random(-25.0, 25.0))"/>
            </component>
          </spawn>
        </if>
      </done>
    </action>

    <goal name="relieve" want="supplied" priority="if(Director.struggling, 2, 0)"/>
    <goal name="frighten" want="tense" priority="if(Director.struggling, 0, 1)"/>
  </goap>

  <types>
    <type name="director"><component class="Director"/></type>
    <type name="supplies"><component class="Supplies"/></type>
  </types>
</game>
