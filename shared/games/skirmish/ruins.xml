<?xml version="1.0" encoding="UTF-8"?>
<!-- The ruins that fallen buildings leave. They block nothing. A ruin stays its seat's, so its team
     knows of it at once, and others when they see it. -->
<game>
  <function name="most_ruins">32</function>  <!-- for each seat -->

  <components>
    <component name="Ruin" requires="Area"/>

    <component name="Crumble" phase="events" requires="Building">
      <spawn type="ruin" when="Building.work &lt; Cost.time / 2">
        <component class="Position"><xy value="Position.xy"/></component>
        <component class="Area"><width value="Area.width"/><height value="Area.height"/></component>
      </spawn>
    </component>

    <!-- A seat's oldest ruin goes if it has too many, and so do those that its team has built over. If a
         rival's building cleared one, the seat would learn of that building under fog. -->
    <component name="ClearRuins">
      <remove entity="best(r in Ruin where own(r), -id(r))" when="count(r in Ruin where own(r)) > most_ruins()"/>
      <each name="r" in="Ruin" where="own(r)">
        <remove entity="r" when="count(b in Building within 7.1 of r where friends(b.owner, owner) and b.Building.work &lt; b.Cost.time and
                                       overlaps(b, r, r.Position.xy)) > 0"/>
      </each>
    </component>
  </components>

  <types>
    <type name="ruin">
      <component class="Ruin"/>
      <component class="Seen"><remembered value="true"/></component>
    </type>
    <type name="player" extend="true">
      <component class="ClearRuins"><activation>tick % 20 = 0</activation></component>
    </type>
  </types>
</game>
