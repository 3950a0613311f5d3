<?xml version="1.0" encoding="UTF-8"?>
<!-- The default scenario: the village of `one-day` in a wider country, with heroes, a director and a caravan. -->
<game>
  <types><type name="road"><component class="Position"/></type></types>

  <scenario name="adventure" max-seats="8"
            about="Lead a hero on quests, among villagers who remember how you treat them.">
    <map file="country.map"/>

    <!-- The village comes first, in the order of `one-day`, so that its entities have the same ids in both. -->
    <spawn type="bed" count="6">
      <component class="Position"><x value="4.5 + 8 * int(index / 2) + 4 * (index % 2)"/><y value="4.5"/></component>
    </spawn>
    <spawn type="table" count="2">
      <component class="Position"><xy value="5.5, 14.5 + 3 * index"/></component>
    </spawn>
    <spawn type="plot" count="6">
      <component class="Position"><xy value="6.5 + 3 * index, 26.5"/></component>
    </spawn>
    <spawn type="villager" name="miller">
      <component class="Position"><xy value="14.5, 11.5"/></component>
    </spawn>
    <spawn type="villager" count="5">
      <component class="Position"><xy value="15.5 + index, 11.5"/></component>
      <component class="Body"><hunger value="random(300)"/></component>
    </spawn>
    <spawn type="bell" name="bell"><component class="Position"><xy value="21.5, 15.5"/></component></spawn>

    <spawn type="place" name="north_post"><component class="Position"><xy value="27.5, 11.5"/></component></spawn>
    <spawn type="place" name="south_post"><component class="Position"><xy value="33.5, 24.5"/></component></spawn>
    <spawn type="guard" name="guard"><component class="Position"><xy value="27.5, 18.5"/></component></spawn>
    <spawn type="fitting" name="spear">
      <component class="Attachment"><parent value="@guard"/><x value="0.4"/></component>
    </spawn>
    <spawn type="fitting" name="lantern">
      <component class="Attachment"><parent value="@spear"/><x value="0.9"/><scale value="0.5"/></component>
    </spawn>

    <spawn type="squad" name="militia"><component class="Position"><xy value="19.5, 19.5"/></component></spawn>
    <spawn type="militiaman" count="3">
      <component class="Position"><xy value="18.5 + index, 20.5"/></component>
      <component class="Member"><squad value="@militia"/></component>
      <component class="Health"><hp value="80 + 10 * index"/></component>
    </spawn>

    <spawn type="door" name="door"><component class="Position"><xy value="38.5, 9.5"/></component></spawn>
    <spawn type="yard" name="store">
      <component class="Position"><xy value="38.5, 6.5"/></component>
      <component class="Area"><width value="7"/><height value="5"/></component>
    </spawn>
    <spawn type="chest" name="chest"><component class="Position"><xy value="36.5, 5.5"/></component></spawn>
    <spawn type="key" name="key"><component class="Position"><xy value="26.5, 1.5"/></component></spawn>
    <spawn type="place" name="hideout"><component class="Position"><xy value="46.5, 1.5"/></component></spawn>
    <spawn type="burglar" name="burglar"><component class="Position"><xy value="46.5, 2.5"/></component></spawn>

    <spawn type="sheep" count="12">
      <component class="Position"><xy value="random(35.0, 44.0), random(23.0, 30.0)"/></component>
    </spawn>

    <trigger at="300">
      <spawn type="wolf"><component class="Position"><xy value="46.5, 26.5"/></component></spawn>
    </trigger>
    <trigger enters="@store" who="burglar"><add field="Chronicle.burglaries" value="1"/></trigger>
    <trigger when="count(s in sheep) &lt; 6">
      <spawn type="sheep" count="6">
        <component class="Position"><xy value="random(35.0, 44.0), random(23.0, 30.0)"/></component>
      </spawn>
    </trigger>

    <spawn type="camp" per-seat="true">
      <component class="Position"><xy value="1.5 + 2 * owner, 35"/></component>
    </spawn>
    <spawn type="caravan" name="caravan"/>
    <spawn type="road"><component class="Position"><xy value="47, 17.5"/></component></spawn>
    <spawn type="place" name="market"><component class="Position"><xy value="30.5, 34"/></component></spawn>

    <!-- Newcomers take the empty beds, and know nothing of anyone until they hear the gossip. -->
    <trigger when="count(v in villager) &lt; 6">
      <step after="$day">
        <spawn type="villager" count="6 - count(v in villager)">
          <component class="Position"><xy value="0.5, 10.5 + index"/></component>
        </spawn>
      </step>
    </trigger>
    <trigger when="count(c in Caravan) = 0">
      <call procedure="tell"><player value="0"/><what value="caravan_gone"/><amount value="0"/></call>
      <step after="$day">
        <spawn type="caravan"/>
        <call procedure="tell"><player value="0"/><what value="caravan_coming"/><amount value="0"/></call>
      </step>
    </trigger>
  </scenario>
</game>
