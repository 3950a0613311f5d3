<?xml version="1.0" encoding="UTF-8"?>
<!-- A siege's supplies: where they come from, and what they buy. Every seat gets the same, whoever
     fetches a crate, so that players have nothing to quarrel over. -->
<game>
  <function name="ammo_price">10</function>
  <function name="ammo_pack">100</function>
  <function name="aid_price">5</function>
  <function name="bomb_price">15</function>
  <function name="bomb_range">220</function>
  <function name="top_level">3</function>
  <function name="upgrade_price" of="s">30 + 15 * s.Rifle.level</function>

  <procedure name="give_all" of="amount">
    <each name="n" in="range(world.Match.seats)"><add field="seat(n + 1).Stores.supplies" value="amount"/></each>
  </procedure>

  <!-- Pays each seat, and leaves new crates. A larger team has more to fetch, for the same total. -->
  <procedure name="resupply">
    <let name="crates" value="min(world.Match.seats + 2, 8)"/>
    <let name="first" value="random(8)"/>
    <call procedure="give_all"><amount value="8 * Siege.squad"/></call>
    <each name="i" in="range(crates)">
      <let name="place" value="(first + 3 * i) % 8"/>
      <spawn type="supply-crate">
        <component class="Position">
          <x value="$side / 64.0 * 'supply-crate'.Crate.columns[place]"/>
          <y value="$side / 64.0 * 'supply-crate'.Crate.rows[place]"/>
        </component>
        <component class="Crate"><worth value="max(10 * Siege.squad / crates, 1)"/><wave value="Siege.wave"/></component>
      </spawn>
    </each>
  </procedure>

  <procedure name="pay" of="price"><add field="seat.Stores.supplies" value="-price"/></procedure>

  <components>
    <component name="Stores" phase="events">
      <field name="ammo" type="int"/>
      <field name="supplies" type="int"/>
      <field name="ready" type="bool"/>  <!-- the player wants the next wave now -->
      <set field="ready" to="false" when="not in_pause()"/>
      <!-- Several survivors may have fired the last round on one tick. -->
      <raise field="ammo" to="0"/>
    </component>

    <component name="Crate" requires="Position" phase="events">
      <!-- The cells where crates are left, clockwise round the town. -->
      <field name="columns" type="int" max="8" shared="true" default="10, 27, 55, 53, 55, 30, 12, 11"/>
      <field name="rows" type="int" max="8" shared="true" default="14, 10, 14, 31, 54, 50, 52, 36"/>
      <field name="worth" type="int"/>
      <field name="wave" type="int"/>  <!-- it is lost once this wave is beaten -->
      <let name="finder" value="nearest(s in survivor within 20 where is_up(s))"/>
      <if test="finder != none">
        <call procedure="give_all"><amount value="Crate.worth"/></call>
        <add field="finder.seat.Deeds.crates" value="1"/>
      </if>
      <remove when="finder != none or Crate.wave != @siege.Siege.wave"/>
    </component>

    <!-- It harms only zombies. -->
    <component name="Fire" requires="Position">
      <field name="radius" type="fixed" default="42" shared="true"/>
      <field name="life" type="int" default="160"/>
      <add field="life" value="-1"/>
      <each name="z" in="Die" within="Fire.radius" when="Fire.life % 5 = 0">
        <call procedure="wound"><victim value="z"/><damage value="12"/></call>
      </each>
      <remove when="Fire.life = 0"/>
    </component>
  </components>

  <types>
    <type name="supply-crate"><component class="Crate"/></type>
    <type name="street-fire"><component class="Fire"/></type>
  </types>

  <commands>
    <command name="buy-ammo" bot-weight="0">
      <require test="seat.Stores.supplies >= ammo_price()" reason="you lack the supplies"/>
      <call procedure="pay"><price value="ammo_price()"/></call>
      <add field="seat.Stores.ammo" value="ammo_pack()"/>
    </command>

    <command name="first-aid" bot-weight="0">
      <units has="Rifle"/>
      <require test="is_up(self)" reason="someone must help a fallen survivor up first"/>
      <require test="Health.hp &lt; 80" reason="nobody is badly hurt"/>
      <require test="seat.Stores.supplies >= aid_price()" reason="you lack the supplies"/>
      <call procedure="pay"><price value="aid_price()"/></call>
      <set field="Health.hp" to="100"/>
    </command>

    <command name="upgrade" bot-weight="0">
      <units has="Rifle"/>
      <require test="Rifle.level &lt; top_level()" reason="there is no better rifle"/>
      <require test="seat.Stores.supplies >= upgrade_price(self)" reason="you lack the supplies"/>
      <call procedure="pay"><price value="upgrade_price(self)"/></call>
      <add field="Rifle.level" value="1"/>
    </command>

    <command name="firebomb" bot-weight="0">
      <arg name="x" type="fixed" min="0" max="$side"/>
      <arg name="y" type="fixed" min="0" max="$side"/>
      <require test="seat.Stores.supplies >= bomb_price()" reason="you lack the supplies"/>
      <require test="count(s in survivor within bomb_range() at xy where s.owner = owner and is_up(s)) > 0"
               reason="that is too far to throw"/>
      <call procedure="pay"><price value="bomb_price()"/></call>
      <spawn type="street-fire"><component class="Position"><xy value="xy"/></component></spawn>
    </command>
  </commands>
</game>
