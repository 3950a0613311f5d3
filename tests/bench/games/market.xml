<!-- Events. Traders order from a supplier, who delivers or refuses; a toll takes a share of some
     deliveries; and one with a glut advertises it to those nearby. -->
<game name="market">
  <param name="count" default="10000"/>
  <param name="side" default="sqrt($count / 100.0) * 50"/>

  <events>
    <event name="request"><arg name="quantity" type="int"/></event>
    <event name="delivery"><arg name="quantity" type="int"/></event>
    <event name="refusal"/>
    <event name="advert"/>
  </events>

  <components>
    <component name="Trader" requires="Position">
      <field name="stock" type="int"/>
      <field name="supplier" type="entity"/>
      <field name="bought" type="int"/>

      <add field="stock" value="1" when="Trader.stock &lt; 30"/>
      <emit event="request" to="Trader.supplier" when="chance(0.3)">
        <quantity value="random(1, 7)"/>
      </emit>
      <emit event="advert" when="Trader.stock >= 30 and chance(0.01)"/>

      <on event="request">
        <if test="Trader.stock >= quantity">
          <add field="stock" value="-quantity"/>
          <emit event="delivery" to="sender"><quantity value="quantity"/></emit>
        </if>
        <else><emit event="refusal" to="sender"/></else>
      </on>
      <on event="delivery"><add field="bought" value="quantity"/></on>
      <on event="refusal"><set field="supplier" to="entity(1 + random($count))"/></on>
      <on event="advert" within="8" when="sender != self"><set field="supplier" to="sender"/></on>
    </component>

    <component name="Toll">
      <field name="paid" type="int"/>
      <on event="delivery" priority="1" when="quantity > 2">
        <change arg="quantity" to="quantity - 1"/>
        <add field="paid" value="1"/>
      </on>
    </component>
  </components>

  <types>
    <type name="local"><component class="Trader"/></type>
    <type name="foreigner" extends="local"><component class="Toll"/></type>
  </types>

  <scenario name="fair">
    <spawn type="local" count="$count - $count / 4">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
      <component class="Trader"><stock value="random(31)"/><supplier value="entity(1 + random($count))"/></component>
    </spawn>
    <spawn type="foreigner" count="$count / 4">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
      <component class="Trader"><stock value="random(31)"/><supplier value="entity(1 + random($count))"/></component>
    </spawn>
  </scenario>
</game>
