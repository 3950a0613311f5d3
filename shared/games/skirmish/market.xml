<?xml version="1.0" encoding="UTF-8"?>
<!-- Markets, which buy and sell wood for gold. All the seats trade at one price, which each trade moves. -->
<game>
  <function name="market_lot">100</function>
  <!-- The market's margin is wider than a trade's step, so that buying and selling back always loses. -->
  <function name="buying_price">world.Exchange.price + 15</function>
  <function name="selling_price">world.Exchange.price - 15</function>

  <procedure name="trade" of="gold_gained wood_gained">
    <add field="seat.Stock.gold" value="gold_gained"/>
    <add field="seat.Stock.wood" value="wood_gained"/>
    <add field="seat.Tally.bought" value="max(gold_gained, wood_gained)"/>
    <add field="seat.Tally.sold" value="-min(gold_gained, wood_gained)"/>
    <set field="world.Exchange.price" to="clamp(world.Exchange.price + 5 * sign(wood_gained), 35, 300)"/>
  </procedure>

  <components>
    <component name="Market"/>

    <!-- The price is in gold for one lot of wood. It drifts back to where it began. -->
    <component name="Exchange">
      <field name="price" type="int" default="100"/>
      <add field="price" value="sign(100 - Exchange.price)"/>
    </component>
  </components>

  <world>
    <component class="Exchange"><activation>tick % 100 = 0</activation></component>
  </world>

  <types>
    <type name="market" extends="structure">
      <component class="Market"/>
      <component class="Cost"><wood value="120"/><time value="600"/></component>
      <component class="Health"><hp value="600"/><max value="600"/></component>
      <component class="Area"><width value="3"/><height value="3"/></component>
      <component class="Body"><radius value="1.8"/></component>
    </type>
  </types>

  <!-- Each trades one lot, however many markets are selected. -->
  <commands>
    <command name="buy">
      <units has="Market"/>
      <require test="finished(self)" reason="the building is not finished"/>
      <require test="index > 0 or seat.Stock.gold >= buying_price()" reason="there is not enough gold"/>
      <call procedure="trade" when="index = 0"><gold_gained value="-buying_price()"/><wood_gained value="market_lot()"/></call>
    </command>

    <command name="sell">
      <units has="Market"/>
      <require test="finished(self)" reason="the building is not finished"/>
      <require test="index > 0 or seat.Stock.wood >= market_lot()" reason="there is not enough wood"/>
      <call procedure="trade" when="index = 0"><gold_gained value="selling_price()"/><wood_gained value="-market_lot()"/></call>
    </command>
  </commands>
</game>
