<?xml version="1.0" encoding="UTF-8"?>
<!-- What allies can do for each other: send gold and wood, and mark the map. -->
<game>
  <events>
    <!-- To a seat, from the ally that has sent it something. -->
    <event name="tribute" presentation="true" max="64">
      <arg name="gold" type="int"/>
      <arg name="wood" type="int"/>
    </event>
  </events>

  <commands>
    <command name="tribute" bot-weight="0">
      <arg name="ally" type="int" min="1" max="64"/>
      <arg name="gold" type="int" min="0" max="1000000" default="0"/>
      <arg name="wood" type="int" min="0" max="1000000" default="0"/>
      <let name="receiver" value="seat(ally)"/>
      <require test="not Standing.defeated" reason="you are out of the match"/>
      <require test="ally != owner and receiver != none and friends(ally, owner)" reason="that is not an ally"/>
      <require test="not receiver.Standing.defeated" reason="that ally is out of the match"/>
      <require test="gold + wood > 0" reason="there is nothing to send"/>
      <require test="Stock.gold >= gold" reason="there is not enough gold"/>
      <require test="Stock.wood >= wood" reason="there is not enough wood"/>
      <add field="Stock.gold" value="-gold"/>
      <add field="Stock.wood" value="-wood"/>
      <add field="receiver.Stock.gold" value="gold"/>
      <add field="receiver.Stock.wood" value="wood"/>
      <emit event="tribute" to="receiver"><gold value="gold"/><wood value="wood"/></emit>
    </command>
  </commands>

  <look>
    <gift command="tribute" label="100 gold" enabled="Stock.gold >= 100"><ally value="target.owner"/><gold value="100"/></gift>
    <gift command="tribute" label="500 gold" enabled="Stock.gold >= 500"><ally value="target.owner"/><gold value="500"/></gift>
    <gift command="tribute" label="100 wood" enabled="Stock.wood >= 100"><ally value="target.owner"/><wood value="100"/></gift>
    <gift command="tribute" label="500 wood" enabled="Stock.wood >= 500"><ally value="target.owner"/><wood value="500"/></gift>
    <notice event="tribute" seat="target.owner" when="gold > 0" text="{sender.owner} has sent you {gold} gold."/>
    <notice event="tribute" seat="target.owner" when="wood > 0" text="{sender.owner} has sent you {wood} wood."/>
    <marker sound="sounds/done.ogg"/>
  </look>
</game>
