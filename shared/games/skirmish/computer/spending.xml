<?xml version="1.0" encoding="UTF-8"?>
<!-- What the computer spends its stock on: units, upgrades and trade. -->
<game>
  <!-- It keeps back the wood for its next building, and the price of the upgrade that it is saving for. -->
  <function name="affords" of="kind">
    seat.Stock.gold >= kind.Cost.gold + if(kind = worker or kind = Recruiter.saving_for, 0, Recruiter.saving_for.Cost.gold) and
    (kind.Cost.wood = 0 or
     seat.Stock.wood >= kind.Cost.wood + max(Plot.saving, if(kind = Recruiter.saving_for, 0, Recruiter.saving_for.Cost.wood)))
  </function>
  <!-- After a quarter of an hour every level researches, or two weak ones would never finish. -->
  <function name="overdue">tick > 18000</function>
  <function name="wants_upgrade" of="kind">(Skill.researches or overdue()) and not researched(kind) and not under_way(kind)</function>

  <function name="own_of_type" of="kind">count(u in Soldier where own(u) and u.type = kind)</function>
  <!-- Once it has the second tier, it keeps `ratio` of the plain kind for each of the better. -->
  <function name="blend" of="plain better ratio">
    if(researched(stronghold) and ratio * own_of_type(better) &lt;= own_of_type(plain), better, plain)
  </function>
  <function name="spear_to_train">if(is_of_clans(), blend(axeman, berserker, 1), spearman)</function>
  <function name="bow_to_train">if(is_of_clans(), slinger, blend(archer, crossbowman, 1))</function>
  <function name="horse_to_train">if(is_of_clans(), blend(outrider, mammoth, 3), blend(cavalry, knight, 2))</function>
  <function name="engine_to_train">if(is_of_clans(), ram, catapult)</function>

  <components>
    <!-- It trains whatever is furthest under its share of the army. -->
    <component name="Recruiter" requires="Plot Survey Skill">
      <field name="taste" type="fixed"/>
      <field name="saving_for" type="type"/>
      <set field="taste" to="random(0.6, 1.6)" when="Recruiter.taste = 0"/>
      <let name="soldiers" value="count(u in Soldier where own(u))"/>
      <let name="study" value="if(Survey.workers >= 14 and wants_upgrade(carts), carts,
                               if(Survey.workers &lt; Skill.workers and Survey.sources > 0, none,
                               if(tick > 7000 and wants_upgrade(engineering), engineering,
                               if(tick > 9000 and soldiers >= 15 and wants_upgrade(stronghold), stronghold, none))))"/>
      <set field="saving_for" to="if(Survey.threat = none and Survey.sources > 0 and soldiers >= 10 and owned(town_centre) > 0, study, none)"/>
      <each name="hall" in="town_centre" where="own(hall) and length(hall.Queue.items) &lt; 2">
        <let name="kind" value="if(study != none and affords(study), study,
                                if(Survey.workers &lt; Skill.workers and Survey.sources > 0, worker, none))"/>
        <send command="train" unit="hall" when="kind != none and affords(kind)"><kind value="kind"/></send>
      </each>

      <let name="heed" value="if(Skill.counters, 1, 0)"/>
      <let name="spears" value="(3 + heed * 1.5 * Survey.horses) / (1 + own_of_class(spear))"/>
      <let name="bows" value="(4 * Recruiter.taste + heed * Survey.spears) / (1 + own_of_class(bow))"/>
      <let name="horses" value="(2 + heed * 0.8 * Survey.bows) / (1 + own_of_class(horse))"/>
      <let name="wanted" value="if(soldiers >= 10 and wants_upgrade(blades), blades,
                                if(soldiers >= 18 and wants_upgrade(mail), mail,
                                if(researched(engineering) and not under_way(engine_to_train()) and own_of_class(engine) &lt; soldiers / 12,
                                   engine_to_train(),
                                if(bows >= max(spears, horses), bow_to_train(), if(spears >= horses, spear_to_train(), horse_to_train())))))"/>
      <let name="rider" value="if(is_of_clans(), outrider, cavalry)"/>
      <let name="kind" value="if(affords(wanted) or (Survey.threat = none and in_stock() &lt; 600 and Survey.sources > 0),
                                 wanted, if(affords(rider), rider, if(is_of_clans(), axeman, spearman)))"/>
      <let name="school" value="best(b in barracks where own(b) and finished(b) and length(b.Queue.items) &lt; 2, -length(b.Queue.items))"/>
      <send command="train" unit="school"
            when="(affords(kind) or Survey.threat != none) and
                  (Survey.workers >= Skill.workers or seat.Stock.gold >= kind.Cost.gold + 50 or Survey.threat != none or owned(town_centre) = 0)">
        <kind value="kind"/>
      </send>
    </component>

    <!-- It trades what it has more of. The worse the price, the wider it lets the gap grow first. -->
    <component name="Trader" requires="Plot">
      <let name="stall" value="best(b in market where own(b) and finished(b), 0)"/>
      <let name="surplus" value="seat.Stock.wood - Plot.saving - seat.Stock.gold"/>
      <let name="dearness" value="world.Exchange.price - 100"/>
      <send command="sell" unit="stall" when="surplus > 180 - 6 * min(dearness, 0)"/>
      <send command="buy" unit="stall" when="-surplus > 220 + 6 * max(dearness, 0) and seat.Stock.gold > 220"/>
    </component>
  </components>
</game>
