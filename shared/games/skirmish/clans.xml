<?xml version="1.0" encoding="UTF-8"?>
<!-- The clans' soldiers. -->
<types>
  <type name="clansman" extends="soldier">
    <component class="Exclusive"><faction value="clans"/></component>
    <component class="Recuperate">
      <activation>tick % 40 = 0 and Health.hp > 0 and Health.hp &lt; Health.max and Sensor.target = none and Weapon.target = none</activation>
    </component>
  </type>

  <type name="axeman" extends="clansman">
    <component class="Cost"><gold value="35"/><wood value="20"/><time value="260"/><population value="1"/><made_at value="barracks"/></component>
    <component class="Health"><hp value="54"/><max value="54"/></component>
    <component class="Body"><class value="spear"/></component>
    <component class="Travel"><speed value="0.12"/></component>
    <component class="Weapon"><damage value="6"/><beats value="horse"/><bonus value="7"/></component>
  </type>

  <type name="slinger" extends="clansman">
    <component class="Cost"><gold value="30"/><wood value="25"/><time value="280"/><population value="1"/><made_at value="barracks"/></component>
    <component class="Health"><hp value="33"/><max value="33"/></component>
    <component class="Body"><class value="bow"/></component>
    <component class="Travel"><speed value="0.12"/></component>
    <component class="Formation"><rank value="1"/></component>
    <component class="Weapon">
      <damage value="4"/><range value="4.5"/><missile value="pebble"/><beats value="spear"/><bonus value="3"/>
    </component>
  </type>

  <type name="outrider" extends="clansman">
    <component class="Cost"><gold value="65"/><wood value="35"/><time value="400"/><population value="1"/><made_at value="barracks"/></component>
    <component class="Health"><hp value="78"/><max value="78"/></component>
    <component class="Body"><class value="horse"/><radius value="0.42"/></component>
    <component class="Travel"><speed value="0.18"/><radius value="0.42"/></component>
    <component class="Formation"><rank value="1"/></component>
    <component class="Weapon"><damage value="6"/><range value="3"/><missile value="arrow"/><beats value="bow"/><bonus value="4"/></component>
    <component class="Vision"><range value="11"/></component>
  </type>

  <!-- It looks only for buildings, and does not turn on those who strike it. -->
  <type name="ram" extends="clansman">
    <component class="Cost">
      <gold value="60"/><wood value="110"/><time value="560"/><population value="2"/>
      <made_at value="barracks"/><needs value="engineering"/>
    </component>
    <component class="Health"><hp value="200"/><max value="200"/></component>
    <component class="Body"><class value="engine"/><armour value="4"/><radius value="0.48"/></component>
    <component class="Travel"><speed value="0.085"/><radius value="0.48"/></component>
    <component class="Formation"><rank value="2"/></component>
    <component class="Weapon"><damage value="3"/><reload value="50"/><beats value="building"/><bonus value="70"/></component>
    <component class="Sensor"><layers value="2"/></component>
    <component class="Retaliate" remove="true"/>
    <component class="Recuperate" remove="true"/>
  </type>

  <type name="berserker" extends="clansman">
    <component class="Cost">
      <gold value="75"/><wood value="25"/><time value="360"/><population value="1"/>
      <made_at value="barracks"/><needs value="stronghold"/>
    </component>
    <component class="Health"><hp value="90"/><max value="90"/></component>
    <component class="Body"><class value="spear"/></component>
    <component class="Travel"><speed value="0.135"/></component>
    <component class="Weapon"><damage value="10"/><reload value="22"/><beats value="horse"/><bonus value="4"/></component>
  </type>

  <type name="mammoth" extends="clansman">
    <component class="Cost">
      <gold value="180"/><wood value="100"/><time value="720"/><population value="3"/>
      <made_at value="barracks"/><needs value="stronghold"/>
    </component>
    <component class="Health"><hp value="380"/><max value="380"/></component>
    <component class="Body"><class value="horse"/><armour value="2"/><radius value="0.48"/></component>
    <component class="Travel"><speed value="0.1"/><radius value="0.48"/></component>
    <component class="Weapon">
      <damage value="24"/><reload value="36"/><range value="0.5"/><beats value="building"/><bonus value="24"/>
    </component>
  </type>

  <type name="pebble" extends="arrow"/>
</types>
