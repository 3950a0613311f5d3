<?xml version="1.0" encoding="UTF-8"?>
<!-- What a player has and does. Commands give the hero orders, and an order that is done emits an event, so the
     hero need not know who answers it. The camp keeps what must outlast a hero's death. -->
<game>
  <enum name="topic" values="greeted chatted refused thanked reported too_dear bought_bread bought_spice sold_out
                             found_gold found_salve found_spice hero_fell quest_offered quest_taken quest_met
                             quest_won quest_lost quest_lapsed loot_placed caravan_gone caravan_coming"/>

  <events>
    <event name="talk" phase="behaviours"/>
    <event name="buy" phase="behaviours"/>
    <!-- Something that the sender's player did to the target, for good or ill. -->
    <event name="deed"><arg name="worth" type="int"/></event>
    <!-- For the look's notices. Player 0 is everyone. -->
    <event name="news" presentation="true" max="64">
      <arg name="player" type="int"/>
      <arg name="what" type="topic"/>
      <arg name="amount" type="int"/>
    </event>
  </events>

  <procedure name="tell" of="player what amount">
    <emit event="news"><player value="player"/><what value="what"/><amount value="amount"/></emit>
  </procedure>

  <!-- The hero pays, and its player is told what for. -->
  <procedure name="charge" of="buyer price receipt">
    <add field="buyer.Hero.camp.Purse.gold" value="-price"/>
    <call procedure="tell"><player value="buyer.owner"/><what value="receipt"/><amount value="price"/></call>
  </procedure>

  <procedure name="heal" of="hero most">
    <add field="hero.Health.hp" value="min(most, hero.type.Health.hp - hero.Health.hp)"/>
  </procedure>

  <function name="gold_of" of="hero">hero.Hero.camp.Purse.gold</function>
  <function name="is_pest" of="e">e.type = wolf or e.type = burglar or e.type = bandit</function>
  <function name="blow_worth" of="victim">if(is_pest(victim), 4, if(has(victim, Travel), -30, -10))</function>

  <components>
    <component name="Camp" requires="Position Purse">
      <field name="hero" type="entity"/>
      <!-- The tick on which the next hero sets out. -->
      <field name="ready" type="int"/>
      <spawn type="hero" name="h" when="not alive(Camp.hero) and tick >= Camp.ready">
        <component class="Position"><xy value="Position.xy - vector(0, 2)"/></component>
        <component class="Hero"><camp value="self"/></component>
        <set field="hero" to="h"/>
      </spawn>
    </component>

    <component name="Hero" requires="Errands">
      <field name="camp" type="entity"/>
      <field name="wanted_until" type="int"/>
      <on event="blow" overhears="true" when="sender = self">
        <emit event="deed" to="target"><worth value="blow_worth(target)"/></emit>
        <call procedure="outlaw" when="target.type = guard or target.type = militiaman"><hero value="self"/></call>
      </on>
      <on event="blow" when="Errands.order = none and is_pest(sender)">
        <issue order="fight"><foe value="sender"/></issue>
      </on>
    </component>

    <component name="Fall" requires="Hero" phase="events">
      <set field="Hero.camp.Camp.ready" to="tick + 200"/>
      <call procedure="tell"><player value="owner"/><what value="hero_fell"/><amount value="0"/></call>
    </component>

    <component name="Stride" requires="Travel Errands">
      <set field="Travel.xy" to="Errands.spot"/>
      <set field="Travel.range" to="0"/>
      <set field="Travel.going" to="true"/>
    </component>

    <component name="Pack"><field name="spice" type="int"/></component>
    <component name="Spill" requires="Pack Position" phase="events">
      <spawn type="sack" owner="0" when="Pack.spice > 0">
        <component class="Position"><xy value="Position.xy"/></component>
        <component class="Pack"><spice value="Pack.spice"/></component>
      </spawn>
    </component>

    <!-- The loot chooses its finder, so two heroes who arrive together cannot both have it. -->
    <component name="Loot" requires="Position Purse Pack">
      <field name="heals" type="int"/>
      <let name="finder" value="nearest(h in Hero within 1.2)"/>
      <if test="finder != none">
        <add field="finder.Hero.camp.Purse.gold" value="Purse.gold"/>
        <add field="finder.Pack.spice" value="Pack.spice"/>
        <call procedure="heal"><hero value="finder"/><most value="Loot.heals"/></call>
        <call procedure="tell">
          <player value="finder.owner"/>
          <what value="if(Purse.gold > 0, found_gold, if(Pack.spice > 0, found_spice, found_salve))"/>
          <amount value="max(Purse.gold, Pack.spice, Loot.heals)"/>
        </call>
        <remove/>
      </if>
    </component>

    <!-- A Seller answers `buy` events, and bandits attack Prey. -->
    <component name="Seller"/>
    <component name="Prey" requires="Position"/>
  </components>

  <orders name="Errands" max="1">
    <order name="stroll" runs="Stride" until="distance(self, spot) &lt; 0.5">
      <arg name="spot" type="vector"/>
    </order>
    <order name="fight" runs="Approach Strike" until="not alive(foe)">
      <arg name="foe" type="entity"/>
      <enter><set field="Approach.target" to="foe"/></enter>
    </order>
    <order name="meet" runs="Approach" until="distance(self, host) &lt; 1.6" fails="not alive(host)">
      <arg name="host" type="entity"/>
      <arg name="purpose" type="enum" values="talking buying giving"/>
      <enter><set field="Approach.target" to="host"/></enter>
      <done>
        <emit event="talk" to="host" when="purpose = talking"/>
        <emit event="buy" to="host" when="purpose = buying"/>
        <if test="purpose = giving">
          <call procedure="charge"><buyer value="self"/><price value="5"/><receipt value="thanked"/></call>
          <emit event="deed" to="host"><worth value="10"/></emit>
        </if>
      </done>
    </order>
  </orders>

  <types>
    <type name="camp">
      <component class="Camp"/>
      <component class="Purse"><gold value="20"/></component>
      <component class="Director"><activation>tick % 20 = 0 and present(owner) and alive(Camp.hero)</activation></component>
    </type>
    <type name="hero" extends="walker">
      <component class="Hero"/>
      <component class="Travel"><speed value="0.25"/></component>
      <component class="Stand"><activation>Errands.order = none</activation></component>
      <component class="Prey"/>
      <component class="Watcher"/>
      <!-- The guard attacks whatever he can sense, so he needs no rule about outlaws. -->
      <component class="Visible"><activation>tick &lt; Hero.wanted_until</activation></component>
      <component class="Fall"><activation>Health.hp &lt;= 0</activation></component>
      <component class="Spill"><activation>Health.hp &lt;= 0</activation></component>
    </type>
    <type name="sack"><component class="Loot"/></type>
    <type name="hoard"><component class="Loot"/></type>
    <type name="salve"><component class="Loot"/></type>
  </types>

  <!-- Bots send commands at random, which would make murderers of their heroes, so they are given none of these. -->
  <commands>
    <command name="walk" bot-weight="0">
      <units has="Hero"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <require test="reachable(self, xy, 0.5)" reason="there is no way there"/>
      <issue order="stroll"><spot value="xy"/></issue>
    </command>
    <command name="attack" bot-weight="0">
      <units has="Hero"/>
      <arg name="foe" type="entity" has="Health"/>
      <require test="foe != self" reason="choose someone else"/>
      <issue order="fight"><foe value="foe"/></issue>
    </command>
    <command name="talk" bot-weight="0">
      <units has="Hero"/>
      <arg name="to" type="entity" has="Memory"/>
      <issue order="meet"><host value="to"/><purpose value="talking"/></issue>
    </command>
    <command name="buy" bot-weight="0">
      <units has="Hero"/>
      <arg name="from" type="entity" has="Seller"/>
      <issue order="meet"><host value="from"/><purpose value="buying"/></issue>
    </command>
    <command name="give" bot-weight="0">
      <units has="Hero"/>
      <arg name="to" type="entity" has="Memory"/>
      <require test="gold_of(self) >= 5" reason="a gift is 5 gold"/>
      <issue order="meet"><host value="to"/><purpose value="giving"/></issue>
    </command>
  </commands>
</game>
