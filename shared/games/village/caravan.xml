<?xml version="1.0" encoding="UTF-8"?>
<!-- Far from every hero, a caravan is one entity, and its members are rows of three lists. Near a hero, they are
     entities that walk beside it, and the lists are empty. A member is never in both places, so a change of form
     gains and loses nothing. -->
<game>
  <function name="hero_within" of="e reach">count(h in Hero within reach of e) > 0</function>
  <function name="caravan_size" of="c">
    length(c.Caravan.kinds) + count(m in Traveller where m.Traveller.caravan = c)
  </function>
  <function name="caravan_spice" of="c">
    sum(load in c.Caravan.cargo, load) + sum(m in Traveller where m.Traveller.caravan = c, m.Pack.spice)
  </function>

  <procedure name="come_apart">
    <each name="kind" index="i" in="Caravan.kinds">
      <let name="offset" value="1.3 * direction(2 * pi() * i / length(Caravan.kinds))"/>
      <spawn type="kind">
        <component class="Position"><xy value="Position.xy + offset"/></component>
        <component class="Traveller"><caravan value="self"/><offset value="offset"/></component>
        <component class="Health"><hp value="Caravan.health[i]"/></component>
        <component class="Pack"><spice value="Caravan.cargo[i]"/></component>
      </spawn>
    </each>
    <clear field="Caravan.kinds"/>
    <clear field="Caravan.health"/>
    <clear field="Caravan.cargo"/>
    <set field="Caravan.apart" to="true"/>
  </procedure>

  <!-- A member who was killed on this very tick is still an entity, and must be left to die. -->
  <procedure name="join_up">
    <each name="m" in="Traveller" where="m.Traveller.caravan = self and m.Health.hp > 0">
      <push field="Caravan.kinds" value="m.type"/>
      <push field="Caravan.health" value="m.Health.hp"/>
      <push field="Caravan.cargo" value="m.Pack.spice"/>
      <remove entity="m"/>
    </each>
    <set field="Caravan.apart" to="false"/>
  </procedure>

  <components>
    <!-- It changes form in the last phase, after the tick's blows and sales. It comes apart at 10 and joins at 14,
         so a hero who walks along one boundary does not make it flicker. -->
    <component name="Caravan" requires="Position" phase="events">
      <field name="kinds" type="type" max="8" default="merchant, mule, mule, outrider, outrider"/>
      <field name="health" type="int" max="8" default="60, 40, 40, 80, 80"/>
      <field name="cargo" type="int" max="8" default="6, 12, 12, 0, 0"/>
      <field name="apart" type="bool"/>
      <!-- Whoever last struck a member. -->
      <field name="foe" type="entity"/>
      <if test="caravan_size(self) = 0"><remove/></if>
      <else>
        <if test="Caravan.apart">
          <let name="watched" value="count(m in Traveller where m.Traveller.caravan = self and hero_within(m, 14))"/>
          <call procedure="join_up" when="watched = 0 and not hero_within(self, 14)"/>
        </if>
        <else><call procedure="come_apart" when="hero_within(self, 10)"/></else>
      </else>
    </component>

    <!-- The caravan itself keeps the road in both forms, so it arrives at the same time whoever is near. -->
    <component name="Journey" requires="Travel Caravan">
      <field name="stops" type="vector" max="4" default="62, 2.5, 62, 34, 30.5, 34, 62, 34"/>
      <field name="next" type="int" default="1"/>
      <if test="distance(self, Journey.stops[Journey.next]) &lt; 0.5">
        <!-- With nothing left to sell, it leaves the country at the first stop. -->
        <remove when="Journey.next = 0 and not Caravan.apart and not hero_within(self, 10) and caravan_spice(self) = 0"/>
        <set field="next" to="(Journey.next + 1) % length(Journey.stops)"/>
      </if>
      <set field="Travel.xy" to="Journey.stops[Journey.next]"/>
      <set field="Travel.going" to="true"/>
    </component>

    <component name="Traveller" requires="Pack Seller">
      <field name="caravan" type="entity"/>
      <field name="offset" type="vector"/>
      <on event="blow"><set field="Traveller.caravan.Caravan.foe" to="sender"/></on>
      <on event="buy">
        <let name="willing" value="sender != Traveller.caravan.Caravan.foe"/>
        <if test="willing and Pack.spice > 0 and gold_of(sender) >= 4">
          <call procedure="charge"><buyer value="sender"/><price value="4"/><receipt value="bought_spice"/></call>
          <add field="Pack.spice" value="-1"/>
          <add field="sender.Pack.spice" value="1"/>
        </if>
        <else>
          <call procedure="tell">
            <player value="sender_owner"/>
            <what value="if(not willing, refused, if(Pack.spice > 0, too_dear, sold_out))"/>
            <amount value="4"/>
          </call>
        </else>
      </on>
    </component>

    <component name="KeepPlace" requires="Travel Traveller">
      <set field="Travel.xy" to="Traveller.caravan.Position.xy + Traveller.offset"/>
      <set field="Travel.range" to="0.3"/>
      <set field="Travel.going" to="true"/>
    </component>
  </components>

  <tree name="Protect" requires="Traveller">
    <selector>
      <while test="alive(Traveller.caravan.Caravan.foe) and distance(Traveller.caravan, Traveller.caravan.Caravan.foe) &lt; 7">
        <task name="defend" runs="Approach Strike">
          <during><set field="Approach.target" to="Traveller.caravan.Caravan.foe"/></during>
        </task>
      </while>
      <task name="ride" runs="KeepPlace"/>
    </selector>
  </tree>

  <types>
    <type name="caravan">
      <component class="Position"><xy value="62, 2.5"/></component>
      <component class="Travel"><speed value="0.0625"/><radius value="0"/></component>
      <component class="Journey"/>
    </type>
    <type name="traveller" extends="walker">
      <component class="KeepPlace"/>
      <component class="Stand" remove="true"/>
      <component class="Spill"><activation>Health.hp &lt;= 0</activation></component>
    </type>
    <type name="merchant" extends="traveller"><component class="Health"><hp value="60"/></component></type>
    <type name="mule" extends="traveller"><component class="Health"><hp value="40"/></component></type>
    <type name="outrider" extends="traveller">
      <component class="Health"><hp value="80"/></component>
      <component class="Protect"/>
      <component class="Strike"><damage value="4"/></component>
    </type>
  </types>
</game>
