<?xml version="1.0" encoding="UTF-8"?>
<!-- Two armies of `count` units in all, drawn up on open ground, each ordered across to the other's
     place. Every third rank is of archers, with a few catapults; the rest are spearmen and cavalry. -->
<scenario name="battle" min-seats="2" max-seats="2" about="Two armies, and no towns.">
  <param name="count" default="400" min="2" max="200000" common="true" label="Units"
         about="Units in the two armies together."/>
  <param name="to_the_last" default="true"/>
  <param name="army" default="$count / 2"/>
  <param name="files" default="ceil(sqrt(4 * $army))"/>
  <param name="ranks" default="($army + $files - 1) / $files"/>

  <each name="s" in="player">
    <let name="back" value="if(s.owner = 1, -1.1, 1.1)"/>
    <let name="middle" value="20 + 1.1 * $ranks"/>
    <spawn owner="s.owner" count="$army"
           type="if(int(index / $files) % 3 &lt; 2, if(index % 3 = 0, cavalry, spearman), if(index % 23 = 0, catapult, archer))">
      <component class="Position">
        <x value="middle + back * (10 + int(index / $files))"/>
        <y value="10 + 1.1 * (index % $files)"/>
      </component>
      <component class="Travel">
        <x value="middle - back * (10 + int(index / $files))"/>
        <y value="10 + 1.1 * (index % $files)"/>
      </component>
      <component class="Course"><mustering value="true"/></component>
    </spawn>
  </each>

  <!-- Those who have come through look for whoever is left. -->
  <trigger when="tick % 100 = 0">
    <each name="s" in="player">
      <let name="foe" value="best(u in Soldier where u.owner != s.owner, 0)"/>
      <each name="u" in="Soldier" where="u.owner = s.owner and u.Orders.order = none">
        <issue order="attack-move" to="u"><xy value="foe.Position.xy"/></issue>
      </each>
    </each>
  </trigger>
</scenario>
