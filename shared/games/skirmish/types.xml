<?xml version="1.0" encoding="UTF-8"?>
<!-- The kingdom's units, and the buildings, sources, missiles and upgrades. Sensors find units on layer 1
     and buildings on layer 2. A Sensor's range is at least 1.5 short of its Vision's, so that it finds
     nothing hidden. In a formation, rank 0 fights hand to hand, rank 1 shoots, and rank 2 is siege. -->
<game>
  <components>
    <component name="Soldier"/>
  </components>

  <types>
    <type name="unit">
      <component class="Seen"/>
      <component class="Vision"><range value="9"/></component>
      <component class="Visible"/>
      <component class="Travel" predict="true"><speed value="0.1"/><radius value="0.35"/></component>
      <component class="Motion" predict="true"/>
      <component class="Orders"/>
      <component class="Retaliate"/>
      <component class="Brace"/>
      <component class="Muster"><activation>Course.mustering</activation></component>
      <component class="March"><activation>not Course.laid and Weapon.target = none</activation></component>
      <component class="Track"><activation>Weapon.target != none</activation></component>
      <component class="Strike"><activation>Weapon.target != none and Weapon.reaches and tick >= Weapon.ready</activation></component>
      <component class="Chase"><activation>Track.enabled</activation></component>
      <component class="UnitCount"><activation>census_day()</activation></component>
      <component class="Die"><activation>Health.hp &lt;= 0</activation></component>
      <component class="Seek" remove="true"/>
      <component class="Sensor" remove="true"/>
      <component class="Harvest" remove="true"/>
      <component class="Deliver" remove="true"/>
      <component class="Mend" remove="true"/>
      <component class="Pack" remove="true"/>
    </type>

    <type name="worker" extends="unit">
      <component class="Cost"><gold value="50"/><time value="280"/><population value="1"/><made_at value="town_centre"/></component>
      <component class="Health"><hp value="35"/><max value="35"/></component>
      <component class="Travel"><speed value="0.11"/></component>
      <component class="Weapon"><damage value="3"/><leash value="2.5"/></component>
      <component class="Pack"/>
      <component class="Harvest"><activation>Weapon.target = none and Pack.amount = 0</activation></component>
      <component class="Deliver"><activation>Weapon.target = none and Pack.amount > 0</activation></component>
      <component class="Mend"><activation>Weapon.target = none</activation></component>
      <component class="Redirect"><activation>tick % 20 = 0 and Course.mark != none</activation></component>
      <component class="NextPiece"><activation>Orders.order = fortify</activation></component>
      <component class="Spill"><activation>Health.hp &lt;= 0</activation></component>
    </type>

    <type name="soldier" extends="unit">
      <component class="Soldier"/>
      <component class="Formation"/>
      <component class="Breach"><activation>advancing() and (looking() or Course.laid and not Travel.going)</activation></component>
      <component class="Sensor">
        <range value="7.5"/><sees value="rivals"/><layers value="3"/>
        <activation>looking()</activation>
      </component>
      <component class="Seek"><activation>looking() and Sensor.target != none</activation></component>
      <component class="Guard">
        <activation>
          looking() and Orders.order = none and Orders.queued = 0 and (Sensor.target != none or Weapon.target != none)
        </activation>
      </component>
    </type>

    <type name="spearman" extends="soldier">
      <component class="Cost"><gold value="35"/><wood value="25"/><time value="320"/><population value="1"/><made_at value="barracks"/></component>
      <component class="Exclusive"><faction value="kingdom"/></component>
      <component class="Health"><hp value="70"/><max value="70"/></component>
      <component class="Body"><class value="spear"/></component>
      <component class="Weapon"><damage value="6"/><range value="0.5"/><beats value="horse"/><bonus value="10"/></component>
    </type>

    <type name="archer" extends="soldier">
      <component class="Cost"><gold value="35"/><wood value="40"/><time value="360"/><population value="1"/><made_at value="barracks"/></component>
      <component class="Exclusive"><faction value="kingdom"/></component>
      <component class="Health"><hp value="40"/><max value="40"/></component>
      <component class="Body"><class value="bow"/></component>
      <component class="Formation"><rank value="1"/></component>
      <component class="Weapon"><damage value="5"/><range value="5"/><missile value="arrow"/><beats value="spear"/><bonus value="5"/></component>
    </type>

    <type name="cavalry" extends="soldier">
      <component class="Cost"><gold value="80"/><wood value="20"/><time value="440"/><population value="1"/><made_at value="barracks"/></component>
      <component class="Exclusive"><faction value="kingdom"/></component>
      <component class="Health"><hp value="110"/><max value="110"/></component>
      <component class="Body"><class value="horse"/><armour value="1"/><radius value="0.42"/></component>
      <component class="Travel"><speed value="0.17"/><radius value="0.42"/></component>
      <component class="Vision"><range value="11"/></component>
      <component class="Weapon"><damage value="8"/><beats value="bow"/><bonus value="5"/></component>
    </type>

    <type name="catapult" extends="soldier">
      <component class="Cost">
        <gold value="120"/><wood value="180"/><time value="700"/><population value="3"/>
        <made_at value="barracks"/><needs value="engineering"/>
      </component>
      <component class="Exclusive"><faction value="kingdom"/></component>
      <component class="Health"><hp value="90"/><max value="90"/></component>
      <component class="Body"><class value="engine"/><armour value="2"/><radius value="0.48"/></component>
      <component class="Travel"><speed value="0.07"/><radius value="0.48"/></component>
      <component class="Formation"><rank value="2"/></component>
      <component class="Vision"><range value="12"/></component>
      <component class="Sensor"><range value="10.5"/></component>
      <component class="Weapon">
        <damage value="18"/><reload value="100"/><range value="8.5"/><too_near value="2.5"/><leash value="14"/>
        <missile value="stone"/><beats value="building"/><bonus value="96"/>
      </component>
      <component class="BackOff"><activation>Weapon.target != none and crowds(Weapon.target)</activation></component>
    </type>

    <type name="knight" extends="soldier">
      <component class="Cost">
        <gold value="140"/><wood value="40"/><time value="560"/><population value="2"/>
        <made_at value="barracks"/><needs value="stronghold"/>
      </component>
      <component class="Exclusive"><faction value="kingdom"/></component>
      <component class="Health"><hp value="200"/><max value="200"/></component>
      <component class="Body"><class value="horse"/><armour value="2"/><radius value="0.45"/></component>
      <component class="Travel"><speed value="0.14"/><radius value="0.45"/></component>
      <component class="Weapon"><damage value="14"/><beats value="bow"/><bonus value="6"/></component>
    </type>

    <type name="crossbowman" extends="soldier">
      <component class="Cost">
        <gold value="60"/><wood value="45"/><time value="420"/><population value="1"/>
        <made_at value="barracks"/><needs value="stronghold"/>
      </component>
      <component class="Exclusive"><faction value="kingdom"/></component>
      <component class="Health"><hp value="50"/><max value="50"/></component>
      <component class="Body"><class value="bow"/></component>
      <component class="Formation"><rank value="1"/></component>
      <component class="Weapon">
        <damage value="13"/><reload value="48"/><range value="6"/><missile value="arrow"/><beats value="spear"/><bonus value="5"/>
      </component>
    </type>

    <type name="arrow">
      <component class="Seen"/>
      <component class="Missile"><speed value="0.7"/><activation>tick >= Missile.lands</activation></component>
    </type>

    <type name="stone" extends="arrow">
      <component class="Missile"><speed value="0.35"/><blast value="1.1"/></component>
    </type>

    <type name="structure">
      <component class="Seen"><remembered value="true"/></component>
      <!-- A site that could see would be a scout that costs nothing, since it can be cancelled. -->
      <component class="Vision"><range value="8"/><activation>Building.work &lt; Cost.time</activation></component>
      <component class="Visible"><layers value="2"/></component>
      <component class="Obstacle"><opaque value="false"/></component>
      <component class="Body"><class value="building"/><armour value="3"/></component>
      <component class="Settle"><activation>Building.fresh</activation></component>
      <component class="Crumble"><activation>Health.hp &lt;= 0</activation></component>
      <component class="BuildingCount"><activation>census_day()</activation></component>
      <component class="Die"><activation>Health.hp &lt;= 0</activation></component>
    </type>

    <type name="town_centre" extends="structure">
      <component class="Cost"><gold value="150"/><wood value="350"/><time value="2000"/></component>
      <component class="Health"><hp value="2000"/><max value="2000"/></component>
      <component class="Area"><width value="5"/><height value="5"/></component>
      <component class="Body"><radius value="3.2"/></component>
      <component class="Building"><room value="10"/><mainstay value="true"/></component>
      <component class="Vision"><range value="12"/></component>
      <component class="Depot"/>
      <component class="Produce"/>
      <component class="Weapon"><damage value="7"/><range value="5"/><missile value="arrow"/></component>
      <component class="Sensor">
        <range value="8.7"/><sees value="rivals"/><layers value="1"/>
        <activation>looking() and finished(self)</activation>
      </component>
      <component class="Seek"><activation>looking() and Sensor.target != none</activation></component>
      <component class="Track"><activation>Weapon.target != none</activation></component>
      <component class="Strike"><activation>Weapon.target != none and Weapon.reaches and tick >= Weapon.ready</activation></component>
    </type>

    <type name="house" extends="structure">
      <component class="Cost"><wood value="50"/><time value="340"/></component>
      <component class="Health"><hp value="300"/><max value="300"/></component>
      <component class="Area"><width value="2"/><height value="2"/></component>
      <component class="Body"><radius value="1.2"/></component>
      <component class="Building"><room value="8"/></component>
    </type>

    <type name="storehouse" extends="structure">
      <component class="Cost"><wood value="80"/><time value="360"/></component>
      <component class="Health"><hp value="400"/><max value="400"/></component>
      <component class="Area"><width value="2"/><height value="2"/></component>
      <component class="Body"><radius value="1.2"/></component>
      <component class="Depot"/>
    </type>

    <type name="barracks" extends="structure">
      <component class="Cost"><wood value="160"/><time value="800"/></component>
      <component class="Health"><hp value="900"/><max value="900"/></component>
      <component class="Area"><width value="3"/><height value="3"/></component>
      <component class="Body"><radius value="1.8"/></component>
      <component class="Building"><mainstay value="true"/></component>
      <component class="Produce"/>
    </type>

    <type name="tower" extends="structure">
      <component class="Cost"><gold value="50"/><wood value="130"/><time value="900"/></component>
      <component class="Exclusive"><faction value="kingdom"/></component>
      <component class="Health"><hp value="550"/><max value="550"/></component>
      <component class="Area"><width value="2"/><height value="2"/></component>
      <component class="Body"><radius value="1.2"/></component>
      <component class="Vision"><range value="12"/></component>
      <component class="Weapon"><damage value="9"/><range value="6"/><missile value="arrow"/></component>
      <component class="Sensor">
        <range value="9"/><sees value="rivals"/><layers value="1"/>
        <activation>looking() and finished(self)</activation>
      </component>
      <component class="Seek"><activation>looking() and Sensor.target != none</activation></component>
      <component class="Track"><activation>Weapon.target != none</activation></component>
      <component class="Strike"><activation>Weapon.target != none and Weapon.reaches and tick >= Weapon.ready</activation></component>
    </type>

    <type name="mine">
      <component class="Seen"><remembered value="true"/></component>
      <component class="Obstacle"><opaque value="false"/></component>
      <component class="Area"><width value="3"/><height value="3"/></component>
      <component class="Body"><radius value="1.9"/></component>
      <component class="Source"><kind value="gold"/><amount value="2600"/></component>
    </type>

    <type name="grove" extends="mine">
      <component class="Source"><kind value="wood"/><amount value="1400"/></component>
    </type>

    <type name="carts">
      <component class="Cost"><gold value="100"/><wood value="100"/><time value="600"/><made_at value="town_centre"/></component>
      <component class="Upgrade"><load value="4"/></component>
    </type>

    <type name="blades">
      <component class="Cost"><gold value="200"/><wood value="100"/><time value="800"/><made_at value="barracks"/></component>
      <component class="Upgrade"><attack value="2"/></component>
    </type>

    <type name="mail">
      <component class="Cost"><gold value="200"/><wood value="150"/><time value="800"/><made_at value="barracks"/></component>
      <component class="Upgrade"><armour value="1"/></component>
    </type>

    <type name="engineering">
      <component class="Cost"><gold value="100"/><wood value="200"/><time value="900"/><made_at value="town_centre"/></component>
      <component class="Upgrade"/>
    </type>

    <!-- The second tier. -->
    <type name="stronghold">
      <component class="Cost"><gold value="250"/><wood value="200"/><time value="1200"/><made_at value="town_centre"/></component>
      <component class="Upgrade"/>
    </type>
  </types>
</game>
