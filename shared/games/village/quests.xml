<?xml version="1.0" encoding="UTF-8"?>
<!-- A quest is an entity that belongs to its player, with a machine for its course. The hero talks to the giver to
     take it, meets its goal, and talks to the giver again for the reward.

     hunt    Kill the bandits at the site.
     fetch   Pick up the heirloom at the site.
     escort  Lead a pilgrim to the site, alive.
     supply  Bring spice, which the caravan carries. -->
<game>
  <enum name="quest_kind" values="hunt fetch escort supply"/>

  <events><event name="consulted" phase="behaviours"/></events>

  <function name="bandits_left" of="q">count(b in Lurk where b.Prop.quest = q)</function>
  <function name="goal_is_met">
    Quest.kind = hunt and bandits_left(self) = 0
    or Quest.kind = fetch and not alive(Quest.charge)
    or Quest.kind = escort and alive(Quest.charge) and distance(Quest.charge, Quest.site) &lt; 2.5
    or Quest.kind = supply and Quest.hero.Pack.spice >= Quest.size
  </function>

  <procedure name="set_the_scene">
    <!-- A hunt has `size` bandits. The other sites have two fewer, so that the easiest have none. -->
    <let name="bandits" value="if(Quest.kind = hunt, Quest.size, max(0, Quest.size - 2))"/>
    <spawn type="bandit" count="bandits" owner="0" when="Quest.kind != supply">
      <component class="Position"><xy value="Quest.site + 0.7 * direction(2 * pi() * index / bandits)"/></component>
      <component class="Prop"><quest value="self"/></component>
    </spawn>
    <spawn type="if(Quest.kind = fetch, heirloom, pilgrim)" name="charge" when="Quest.kind = fetch or Quest.kind = escort">
      <component class="Position"><xy value="if(Quest.kind = fetch, Quest.site, Quest.giver.Position.xy)"/></component>
      <component class="Prop"><quest value="self"/></component>
      <set field="Quest.charge" to="charge"/>
    </spawn>
  </procedure>

  <!-- Tells the player, and has the director wait `rest` ticks before the next offer. -->
  <procedure name="close" of="outcome rest">
    <call procedure="tell"><player value="owner"/><what value="outcome"/><amount value="Quest.reward"/></call>
    <set field="Quest.camp.Record.next_quest" to="tick + rest"/>
    <remove/>
  </procedure>

  <components>
    <component name="Quest" requires="Position">
      <field name="kind" type="quest_kind"/>
      <field name="camp" type="entity"/>
      <field name="giver" type="entity"/>
      <field name="site" type="vector"/>
      <field name="size" type="int"/>
      <field name="reward" type="int"/>
      <field name="deadline" type="int"/>
      <field name="hero" type="entity"/>
      <!-- The heirloom or the pilgrim. -->
      <field name="charge" type="entity"/>
      <!-- The quest stands where its player should go next, and the look draws a marker there. -->
      <let name="target" value="if(Quest.kind = supply, nearest(c in Caravan).Position.xy, Quest.site)"/>
      <set field="Position.xy" to="if(Progress.state = seeking, target, Quest.giver.Position.xy)"/>
    </component>

    <!-- Something that a quest made, and that goes when the quest does. -->
    <component name="Prop">
      <field name="quest" type="entity"/>
      <remove when="not alive(Prop.quest)"/>
    </component>
    <component name="Heirloom" requires="Prop Position">
      <remove when="alive(Prop.quest.Quest.hero) and distance(self, Prop.quest.Quest.hero) &lt; 1.2"/>
    </component>
    <component name="Follow" requires="Prop" phase="sensing">
      <set field="Approach.target" to="if(Prop.quest.Progress.state = seeking, Prop.quest.Quest.hero, none)"/>
    </component>
    <component name="Lurk" requires="Prop" phase="sensing">
      <set field="Approach.target" to="nearest(p in Prey within 6)"/>
    </component>
  </components>

  <machine name="Progress" requires="Quest">
    <state name="offered">
      <go to="seeking" on="consulted">
        <set field="Quest.hero" to="Quest.camp.Camp.hero"/>
        <set field="Quest.deadline" to="tick + 2400 - 200 * $difficulty"/>
        <call procedure="set_the_scene"/>
        <call procedure="tell"><player value="owner"/><what value="quest_taken"/><amount value="Quest.reward"/></call>
      </go>
      <go to="lapsed" when="tick >= Quest.deadline or not alive(Quest.giver)"/>
    </state>
    <state name="taken">
      <go to="lost" when="tick >= Quest.deadline or not alive(Quest.giver) or not alive(Quest.hero)"/>
      <state name="seeking">
        <go to="returning" when="goal_is_met()">
          <call procedure="tell"><player value="owner"/><what value="quest_met"/><amount value="Quest.reward"/></call>
        </go>
        <go to="lost" when="Quest.kind = escort and not alive(Quest.charge)"/>
      </state>
      <state name="returning"><go to="won" on="consulted"/></state>
    </state>
    <state name="won">
      <enter>
        <add field="Quest.hero.Pack.spice" value="-Quest.size" when="Quest.kind = supply"/>
        <add field="Quest.camp.Purse.gold" value="Quest.reward"/>
        <emit event="deed" to="Quest.giver"><worth value="25"/></emit>
        <call procedure="note_win"><camp value="Quest.camp"/><kind value="Quest.kind"/></call>
        <call procedure="close"><outcome value="quest_won"/><rest value="200"/></call>
      </enter>
    </state>
    <state name="lost">
      <enter>
        <emit event="deed" to="Quest.giver"><worth value="-8"/></emit>
        <call procedure="note_loss"><camp value="Quest.camp"/><kind value="Quest.kind"/></call>
        <call procedure="close"><outcome value="quest_lost"/><rest value="400"/></call>
      </enter>
    </state>
    <state name="lapsed">
      <enter><call procedure="close"><outcome value="quest_lapsed"/><rest value="100"/></call></enter>
    </state>
  </machine>

  <types>
    <type name="quest"><component class="Progress"/></type>
    <type name="heirloom"><component class="Heirloom"/></type>
    <type name="pilgrim" extends="walker">
      <component class="Follow"/>
      <component class="Prey"/>
      <component class="Health"><hp value="60"/></component>
    </type>
    <type name="bandit" extends="walker">
      <component class="Lurk"/>
      <component class="Health"><hp value="30"/></component>
      <component class="Strike"><damage value="2"/><activation>alive(Approach.target)</activation></component>
    </type>
  </types>
</game>
