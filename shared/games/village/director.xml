<?xml version="1.0" encoding="UTF-8"?>
<!-- The director runs on each player's camp. It reads the player's record, and decides what comes next: a quest,
     a hoard of gold, a salve, or a rest. It only places things. Their rules are in quests.xml and heroes.xml. -->
<game>
  <!-- From 1 to 8. It sets a quest's size, distance and reward. -->
  <function name="challenge" of="camp">min($difficulty + camp.Record.level, 8)</function>

  <!-- A kind loses 1, 2 or 3 for being among the last three offers, the latest costing most, and 2 for each failure.
       The random part is less than 1, so it only breaks ties. -->
  <function name="appeal" of="camp kind">
    random() - 2 * camp.Record.failures[kind]
    - sum(i in range(length(camp.Record.recent)) where int(camp.Record.recent[i]) = kind,
          i + 4 - length(camp.Record.recent))
  </function>
  <function name="is_possible" of="kind size">quest_kind(kind) != supply or sum(c in Caravan, caravan_spice(c)) >= size</function>

  <!-- A place is one of 32 bearings on a circle. The choice is -1 if the hero could walk to none of them. -->
  <function name="place_at" of="centre radius bearing">centre + radius * direction(bearing * pi() / 16)</function>
  <function name="is_open" of="hero spot">not blocked(spot, 2, 2) and reachable(hero, spot)</function>
  <function name="is_wild" of="spot">
    count(c in Camp within 9 at spot) + count(p in Plot within 6 at spot)
    + count(b in Bed within 6 at spot) + count(t in Table within 6 at spot) = 0
  </function>

  <procedure name="note_win" of="camp kind">
    <add field="camp.Record.wins" value="1"/>
    <add field="camp.Record.level" value="1" when="challenge(camp) &lt; 8"/>
    <set field="camp.Record.failures[int(kind)]" to="0"/>
  </procedure>
  <procedure name="note_loss" of="camp kind">
    <add field="camp.Record.level" value="-1" when="challenge(camp) > 1"/>
    <add field="camp.Record.failures[int(kind)]" value="1"/>
  </procedure>

  <procedure name="offer_quest" of="hero">
    <let name="size" value="1 + challenge(self) / 2"/>
    <let name="radius" value="8 + 4 * challenge(self)"/>
    <let name="kind" value="quest_kind(best(k in range(4) where is_possible(k, size), appeal(self, k)))"/>
    <let name="giver" value="best(v in Memory within 50 of @bell where not distrusts(v, owner),
                                  standing(v, owner) + random(10))"/>
    <let name="bearing" value="best(b in range(32) where is_open(hero, place_at(@bell.Position.xy, radius, b))
                                    and is_wild(place_at(@bell.Position.xy, radius, b)), random())"/>
    <spawn type="quest" name="q" when="giver != none and bearing >= 0">
      <component class="Position"><xy value="giver.Position.xy"/></component>
      <component class="Quest">
        <kind value="kind"/>
        <camp value="self"/>
        <giver value="giver"/>
        <site value="place_at(@bell.Position.xy, radius, bearing)"/>
        <size value="size"/>
        <reward value="10 + 5 * challenge(self)"/>
        <deadline value="tick + 1200"/>
      </component>
      <set field="Record.quest" to="q"/>
      <erase field="Record.recent" index="0" when="length(Record.recent) = 3"/>
      <push field="Record.recent" value="kind"/>
      <call procedure="tell"><player value="owner"/><what value="quest_offered"/><amount value="0"/></call>
    </spawn>
  </procedure>

  <!-- A hurt hero gets a salve close by, and any other a hoard further off. It replaces the last, if that is still there. -->
  <procedure name="place_loot" of="hero hurt">
    <let name="radius" value="if(hurt, 2 + $difficulty, 6 + 2 * challenge(self))"/>
    <let name="bearing" value="best(b in range(32) where is_open(hero, place_at(hero.Position.xy, radius, b)), random())"/>
    <spawn type="if(hurt, salve, hoard)" name="loot" when="bearing >= 0">
      <component class="Position"><xy value="place_at(hero.Position.xy, radius, bearing)"/></component>
      <component class="Loot"><heals value="if(hurt, 70 - 10 * $difficulty, 0)"/></component>
      <component class="Purse"><gold value="if(hurt, 0, max(2, 12 - 2 * $difficulty + 2 * Record.level))"/></component>
      <remove entity="Record.loot"/>
      <set field="Record.loot" to="loot"/>
      <set field="Record.last_loot" to="tick"/>
      <call procedure="tell"><player value="owner"/><what value="loot_placed"/><amount value="0"/></call>
    </spawn>
  </procedure>

  <components>
    <component name="Record">
      <field name="wins" type="int"/>
      <!-- A win raises it and a loss lowers it. It is added to the difficulty. -->
      <field name="level" type="int"/>
      <!-- For each kind of quest, the losses since it was last won. -->
      <field name="failures" type="int" max="4" default="0, 0, 0, 0"/>
      <!-- The kinds of the last offers, oldest first. -->
      <field name="recent" type="quest_kind" max="3"/>
      <field name="quest" type="entity"/>
      <field name="loot" type="entity"/>
      <!-- These two are ticks. -->
      <field name="next_quest" type="int" default="100"/>
      <field name="last_loot" type="int"/>
    </component>

    <!-- A player has one quest at a time, and is offered none while hurt, wanted or resting from the last. -->
    <component name="Director" requires="Record Camp">
      <let name="hurt" value="Camp.hero.Health.hp &lt; 50"/>
      <let name="busy" value="alive(Record.quest) or tick &lt; Camp.hero.Hero.wanted_until"/>
      <call procedure="offer_quest" when="not hurt and not busy and tick >= Record.next_quest">
        <hero value="Camp.hero"/>
      </call>
      <call procedure="place_loot" when="tick >= Record.last_loot + $difficulty * if(hurt, 100, 400)">
        <hero value="Camp.hero"/><hurt value="hurt"/>
      </call>
    </component>
  </components>
</game>
