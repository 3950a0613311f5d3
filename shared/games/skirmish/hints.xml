<?xml version="1.0" encoding="UTF-8"?>
<!-- Hints for a first match. They only listen, and each is given once. -->
<game>
  <enum name="topic" values="gather train_workers cut_wood build_house build_barracks train_army counters defend siege second_tier"/>

  <events>
    <event name="hint" presentation="true" max="64"><arg name="topic" type="topic"/></event>
  </events>

  <components>
    <component name="Hints" requires="Stock">
      <field name="given" type="topic" max="16" send="none"/>
      <on event="hint" priority="1">
        <if test="contains(Hints.given, topic)"><drop/></if>
        <else><push field="given" value="topic"/></else>
      </on>

      <on event="opened"><emit event="hint" to="self"><topic value="gather"/></emit></on>
      <on event="delivered" when="not contains(Hints.given, train_workers)">
        <emit event="hint" to="self"><topic value="train_workers"/></emit>
      </on>
      <on event="trained" when="kind = worker">
        <emit event="hint" to="self"><topic value="if(Stock.population + 2 >= Stock.room, build_house, cut_wood)"/></emit>
      </on>
      <on event="built" when="kind = house or kind = barracks">
        <emit event="hint" to="self"><topic value="if(kind = house, build_barracks, train_army)"/></emit>
      </on>
      <on event="trained" when="has(kind, Soldier)">
        <emit event="hint" to="self"><topic value="if(Stock.population >= 40, siege, counters)"/></emit>
      </on>
      <on event="trained" when="kind = engineering"><emit event="hint" to="self"><topic value="second_tier"/></emit></on>
      <on event="alarm"><emit event="hint" to="self"><topic value="defend"/></emit></on>
    </component>
  </components>
</game>
