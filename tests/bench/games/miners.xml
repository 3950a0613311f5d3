<!-- A nested state machine. Miners go down a shaft, dig and haul ore until they are tired, and then
     eat and sleep. Dust interrupts their work, and they go back to where they were. -->
<game name="miners">
  <param name="count" default="10000"/>
  <param name="side" default="sqrt($count / 100.0) * 50"/>

  <components>
    <component name="Miner" requires="Position">
      <field name="energy" type="int"/>
      <field name="depth" type="fixed"/>
      <field name="seam" type="fixed"/>
      <field name="load" type="int"/>
      <field name="ore" type="int"/>
      <field name="coughs" type="int"/>
    </component>
  </components>

  <machine name="Shift" requires="Miner">
    <state name="working">
      <during><add field="Miner.energy" value="-1"/></during>
      <go to="resting" when="Miner.energy &lt;= 0 and Miner.depth &lt;= 0"/>
      <go push="coughing" when="Miner.depth > 4 and chance(0.02)"/>

      <state name="descending">
        <enter><set field="Miner.seam" to="random(4.0, 12.0)"/></enter>
        <during><add field="Miner.depth" value="1.5"/></during>
        <go to="digging" when="Miner.depth >= Miner.seam"/>
      </state>
      <state name="digging">
        <during>
          <add field="Miner.load" value="random(1, 4)"/>
          <add field="Miner.energy" value="-1"/>
        </during>
        <go to="hauling" when="Miner.load >= 20 or Miner.energy &lt;= 0"/>
      </state>
      <state name="hauling">
        <during><set field="Miner.depth" to="max(Miner.depth - 1, 0)"/></during>
        <go to="unloading" when="Miner.depth &lt;= 0"/>
      </state>
      <state name="unloading">
        <go to="descending" after="3"/>
        <exit>
          <add field="Miner.ore" value="Miner.load"/>
          <set field="Miner.load" to="0"/>
        </exit>
      </state>
    </state>

    <state name="coughing">
      <enter><add field="Miner.coughs" value="1"/></enter>
      <go pop="true" after="2"/>
    </state>

    <state name="resting">
      <go to="working" when="Miner.energy >= 80"/>
      <state name="eating">
        <enter><add field="Miner.energy" value="10"/></enter>
        <during><add field="Position.x" value="random(-0.5, 0.5)"/></during>
        <go to="sleeping" after="5"/>
      </state>
      <state name="sleeping">
        <during><add field="Miner.energy" value="4"/></during>
        <go to="eating" when="chance(0.03)"/>
      </state>
    </state>
  </machine>

  <types><type name="miner"><component class="Shift"/></type></types>

  <scenario name="pit">
    <spawn type="miner" count="$count">
      <component class="Position"><x value="random($side)"/><y value="random($side)"/></component>
      <component class="Miner"><energy value="random(1, 80)"/></component>
    </spawn>
  </scenario>
</game>
