<?xml version="1.0" encoding="UTF-8"?>
<!-- Each villager keeps a standing for each player, from -100 to 100. Deeds change it, gossip spreads it and time
     wears it away. The villager's prices and manners follow from it. -->
<game>
  <function name="standing" of="v player">v.Memory.standings[player - 1]</function>
  <function name="likes" of="v player">standing(v, player) >= 20</function>
  <function name="distrusts" of="v player">standing(v, player) &lt;= -10</function>
  <function name="fears" of="v player">standing(v, player) &lt;= -25</function>
  <function name="hates" of="v player">standing(v, player) &lt;= -50</function>
  <function name="bread_price" of="v player">max(1, 6 - standing(v, player) / 10)</function>

  <!-- Tests 15 points along the line, which is at least two in each cell for a line up to 8 long. -->
  <function name="in_sight" of="a b">count(i in range(1, 16) where blocked(a + (b - a) * i / 16)) = 0</function>

  <procedure name="remember" of="player change">
    <set field="Memory.standings[player - 1]" to="clamp(Memory.standings[player - 1] + change, -100, 100)"/>
  </procedure>

  <procedure name="outlaw" of="hero"><set field="hero.Hero.wanted_until" to="tick + 600"/></procedure>

  <components>
    <component name="Memory" requires="Position Seller Gossip Forget Heed">
      <field name="standings" type="int" max="8" default="0, 0, 0, 0, 0, 0, 0, 0"/>

      <!-- What is done to the villager counts in full, and what it sees done to others counts half. -->
      <on event="deed">
        <call procedure="remember"><player value="sender_owner"/><change value="worth"/></call>
      </on>
      <on event="deed" overhears="true" from="Hero" within="8"
          when="target != self and in_sight(Position.xy, sender_xy)">
        <call procedure="remember"><player value="sender_owner"/><change value="worth / 2"/></call>
      </on>

      <on event="talk">
        <let name="quest" value="sender.Hero.camp.Record.quest"/>
        <let name="willing" value="not distrusts(self, sender_owner)"/>
        <if test="willing and quest.Quest.giver = self and quest.Progress.state != seeking">
          <emit event="consulted" to="quest"/>
        </if>
        <else>
          <call procedure="tell">
            <player value="sender_owner"/>
            <what value="if(willing, chatted, refused)"/>
            <amount value="bread_price(self, sender_owner)"/>
          </call>
        </else>
      </on>

      <on event="buy">
        <let name="price" value="bread_price(self, sender_owner)"/>
        <let name="willing" value="not fears(self, sender_owner)"/>
        <if test="willing and gold_of(sender) >= price">
          <call procedure="charge"><buyer value="sender"/><price value="price"/><receipt value="bought_bread"/></call>
          <call procedure="heal"><hero value="sender"/><most value="40"/></call>
        </if>
        <else>
          <call procedure="tell">
            <player value="sender_owner"/><what value="if(willing, too_dear, refused)"/><amount value="price"/>
          </call>
        </else>
      </on>
    </component>

    <!-- A villager takes up half of the strongest opinion nearby, if that is stronger than its own. A tale weakens
         with each telling, so two neighbours cannot talk each other into a grudge. -->
    <component name="Gossip">
      <each name="player" in="range(1, world.Match.seats + 1)">
        <let name="teller" value="best(v in Memory within 4, abs(standing(v, player)))"/>
        <let name="heard" value="standing(teller, player) / 2"/>
        <set field="Memory.standings[player - 1]" to="heard" when="abs(heard) > abs(standing(self, player))"/>
      </each>
    </component>

    <component name="Forget">
      <each name="value" index="i" in="Memory.standings">
        <set field="Memory.standings[i]" to="value - sign(value)"/>
      </each>
    </component>

    <!-- Finds the heroes whom the machine below reacts to. -->
    <component name="Heed" phase="sensing">
      <field name="menace" type="entity"/>
      <field name="friend" type="entity"/>
      <field name="culprit" type="entity"/>
      <field name="next_greeting" type="int"/>
      <set field="menace" to="nearest(h in Hero within 5 where fears(self, h.owner))"/>
      <set field="friend" to="nearest(h in Hero within 3 where likes(self, h.owner))"/>
    </component>

    <!-- This is declared after Stand, so it has the last word on Travel. -->
    <component name="Flee" requires="Travel">
      <if test="alive(Heed.menace)">
        <set field="Travel.xy" to="Position.xy + 4 * normalize(Position.xy - Heed.menace.Position.xy)"/>
      </if>
      <set field="Travel.going" to="true"/>
    </component>
  </components>

  <!-- Each reaction interrupts the villager's day, which then goes on. -->
  <machine name="Routine" extend="true">
    <state name="about">
      <go push="reporting" when="alive(Heed.menace) and hates(self, Heed.menace.owner) and alive(@guard)
                                 and tick >= Heed.menace.Hero.wanted_until"/>
      <go push="fleeing" when="alive(Heed.menace)"/>
      <go push="greeting" when="alive(Heed.friend) and tick >= Heed.next_greeting"/>
    </state>
    <state name="reporting" runs="Approach">
      <enter>
        <set field="Heed.culprit" to="Heed.menace"/>
        <set field="Approach.target" to="@guard"/>
      </enter>
      <go pop="true" when="not alive(@guard) or not alive(Heed.culprit)"/>
      <go pop="true" when="distance(self, @guard) &lt; 4">
        <call procedure="outlaw"><hero value="Heed.culprit"/></call>
        <call procedure="tell"><player value="Heed.culprit.owner"/><what value="reported"/><amount value="0"/></call>
      </go>
      <go pop="true" after="400"/>
    </state>
    <state name="fleeing" runs="Flee"><go pop="true" after="30"/></state>
    <state name="greeting">
      <enter>
        <set field="Heed.next_greeting" to="tick + 400"/>
        <call procedure="tell"><player value="Heed.friend.owner"/><what value="greeted"/><amount value="0"/></call>
      </enter>
      <go pop="true" after="20"/>
    </state>
  </machine>
</game>
