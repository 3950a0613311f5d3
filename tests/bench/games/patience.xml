<!-- Loops and searches over lists. Each player fills a hand from a stock, and plays the highest card
     of the longest suit. It scores for each card of the same rank that is left in the hand. -->
<game name="patience">
  <param name="count" default="10000"/>

  <components>
    <component name="Player">
      <field name="stock" type="int" max="52"/>
      <field name="hand" type="int" max="7"/>
      <field name="score" type="int"/>
      <if test="length(Player.stock) = 0">
        <each name="c" in="range(52)"><push field="stock" value="c"/></each>
        <shuffle field="stock"/>
      </if>
      <each name="i" in="range(min(7 - length(Player.hand), length(Player.stock)))">
        <take name="c" field="stock"/>
        <push field="hand" value="c"/>
      </each>
      <let name="suit" value="best(s in range(4), count(c in Player.hand where c / 13 = s))"/>
      <let name="card" value="best(c in Player.hand where c / 13 = suit, c)"/>
      <erase field="hand" index="find(Player.hand, card)"/>
      <add field="score" value="sum(c in Player.hand where c % 13 = card % 13, 1 + c % 13)"/>
    </component>
  </components>

  <types><type name="player"><component class="Player"/></type></types>

  <!-- The first stocks differ in size, so that the players do not all shuffle on one tick. -->
  <scenario name="club">
    <spawn type="player" count="$count">
      <each name="c" in="range(index % 52)"><push field="Player.stock" value="c"/></each>
    </spawn>
  </scenario>
</game>
