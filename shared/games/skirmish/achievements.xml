<?xml version="1.0" encoding="UTF-8"?>
<!-- Achievements. They only listen: nothing else in the game knows of them. -->
<game>
  <enum name="feat" values="archer_slayer unscathed back_to_basics"/>

  <events>
    <event name="achievement" presentation="true" max="64"><arg name="feat" type="feat"/></event>
  </events>

  <components>
    <component name="Achievements">
      <field name="earned" type="feat" max="8" send="owner"/>
      <field name="archers_slain" type="int" send="owner"/>
      <field name="bombarded" type="bool" send="none"/>
      <field name="advanced" type="bool" send="none"/>

      <!-- Kill 100 archers. -->
      <on event="slew" when="kind = archer">
        <add field="archers_slain" value="1"/>
        <emit event="achievement" to="self" when="Achievements.archers_slain = 100"><feat value="archer_slayer"/></emit>
      </on>

      <!-- Win, having taken no damage from a siege engine. -->
      <on event="hit" overhears="true" from="stone" when="own(target)"><set field="bombarded" to="true"/></on>
      <on event="hit" overhears="true" from="ram" when="own(target)"><set field="bombarded" to="true"/></on>
      <on event="won" when="not Achievements.bombarded">
        <emit event="achievement" to="self"><feat value="unscathed"/></emit>
      </on>

      <!-- Win, having trained only workers and the foot soldiers of the first tier. -->
      <on event="trained" when="has(kind, Soldier) and (kind.Body.class = horse or kind.Cost.needs != none)"><set field="advanced" to="true"/></on>
      <on event="won" when="not Achievements.advanced">
        <emit event="achievement" to="self"><feat value="back_to_basics"/></emit>
      </on>

      <on event="achievement"><push field="earned" value="feat"/></on>
    </component>
  </components>
</game>
