<?xml version="1.0" encoding="UTF-8"?>
<!-- The course of the scenario `siege`: a pause, a wave, and so on until the team has won or lost.
     Times are in ticks, at 20 a second. -->
<game>
  <enum name="compass" values="east south west north"/>

  <function name="in_siege">@siege != none</function>
  <function name="in_pause">in_siege() and @siege.Siege.stage = pause</function>
  <function name="town_square">vector($side / 2.0, $side / 2.0)</function>

  <!-- The direction of one of the sides from which the wave comes. Two sides are opposite each other. -->
  <function name="front" of="n">direction(pi() / 2 * int(Siege.from) + 2 * pi() * n / Siege.fronts)</function>

  <!-- A wave's strength is counted in survivors. A larger team has more rifles on each zombie, so it
       counts for more than its number. The figures give computer players about the same chance at each size. -->
  <function name="team_weight" of="team">team * (1 + 0.026 * clamp(team - 5, 0, 7) + 0.0018 * clamp(team - 12, 0, 180))</function>
  <function name="strength">if(Siege.difficulty = 1, 70, if(Siege.difficulty = 2, 103, 113))</function>
  <function name="threat">team_weight(Siege.squad * world.Match.seats) * strength() / 100</function>

  <!-- Past a point, more zombies would only queue in the streets, so they become tougher instead. -->
  <function name="crowd_limit">20</function>
  <function name="wave_size">
    ceil(min(threat(), crowd_limit()) * min(3 * Siege.wave, 5 + Siege.wave) * random(1.5, 1.85))
  </function>
  <function name="toughness">max(threat() / crowd_limit(), 1)</function>

  <!-- Each of the first four waves brings a new kind. `roll` is from 0 to 99. -->
  <function name="attacker" of="roll">
    if(Siege.wave >= 4 and roll &lt; 4, smasher,
    if(Siege.wave >= 3 and 4 &lt;= roll &lt; 14, spitter,
    if(Siege.wave >= 2 and roll >= 75, runner, walker)))
  </function>

  <procedure name="begin_pause">
    <add field="Siege.wave" value="1"/>
    <set field="Siege.stage" to="pause"/>
    <set field="Siege.due" to="tick + if(Siege.wave = 1, 800, 600)"/>
    <set field="Siege.from" to="compass(random(4))"/>
    <set field="Siege.fronts" to="if(Siege.wave &lt; 4, 1, if(Siege.wave &lt; Siege.waves, 2, 4))"/>
    <each name="n" in="range(Siege.fronts)">
      <spawn type="warning">
        <component class="Position"><xy value="town_square() + front(n) * $side * 0.15"/></component>
        <component class="Pose"><angle value="angle(-front(n))"/></component>
      </spawn>
    </each>
    <call procedure="resupply"/>
  </procedure>

  <procedure name="begin_wave">
    <set field="Siege.stage" to="attack"/>
    <set field="Siege.packs" to="3"/>
    <set field="Siege.waiting" to="wave_size()"/>
    <set field="Siege.left" to="Siege.waiting"/>
  </procedure>

  <!-- A wave comes in packs, which are of different sizes. Each is shared among the sides. -->
  <procedure name="release_pack">
    <let name="share" value="if(Siege.packs = 1, 1.0, random(0.6, 1.4) / Siege.packs)"/>
    <let name="size" value="round(Siege.waiting * share)"/>
    <let name="shift" value="random(-0.2, 0.2)"/>
    <let name="spread" value="min(0.04 + 0.01 * world.Match.seats, 0.29)"/>
    <each name="i" in="range(size)">
      <let name="way" value="front(i % Siege.fronts)"/>
      <let name="along" value="vector(way.y, -way.x) * (shift + random(-spread, spread))"/>
      <let name="kind" value="attacker((Siege.waiting - i) * 37 % 100)"/>
      <let name="hp" value="round(kind.Health.hp * toughness())"/>
      <spawn type="kind">
        <component class="Health"><hp value="hp"/></component>
        <component class="Hunt"><full value="hp"/></component>
        <component class="Position"><xy value="town_square() + (way * random(0.44, 0.49) + along) * $side"/></component>
      </spawn>
    </each>
    <add field="Siege.waiting" value="-size"/>
    <add field="Siege.packs" value="-1"/>
    <set field="Siege.due" to="tick + 180"/>
    <add field="world.Horde.size" value="size"/>
  </procedure>

  <procedure name="finish" of="result">
    <set field="Siege.stage" to="result"/>
    <set field="Siege.due" to="tick + 40"/>
  </procedure>

  <components>
    <component name="Siege" phase="sensing">
      <field name="difficulty" type="int"/>
      <field name="waves" type="int"/>
      <field name="squad" type="int"/>    <!-- survivors for each seat -->
      <field name="stage" type="enum" values="pause attack won lost"/>
      <field name="wave" type="int"/>     <!-- in a pause, the one that is to come -->
      <field name="beaten" type="int"/>
      <field name="due" type="int"/>      <!-- when the pause ends, the next pack comes, or the match ends -->
      <field name="from" type="compass"/>
      <field name="fronts" type="int"/>   <!-- the number of sides that the wave comes from -->
      <field name="packs" type="int"/>    <!-- still to come -->
      <field name="waiting" type="int"/>  <!-- the wave's zombies that are not yet in town -->
      <field name="left" type="int"/>     <!-- those, and the ones that are -->
      <field name="standing" type="int"/>

      <set field="standing" to="count(s in survivor where is_up(s))"/>
      <set field="left" to="Siege.waiting + count(z in Hunt)"/>
      <let name="now" value="Siege.stage"/>
      <let name="over" value="now = won or now = lost"/>

      <if test="over">
        <end winner="if(now = won, 1, 0)" when="tick >= Siege.due"/>
      </if>
      <if test="not over and Siege.standing = 0">
        <call procedure="finish"><result value="lost"/></call>
      </if>
      <if test="now = pause and Siege.standing > 0">
        <call procedure="begin_pause" when="Siege.wave = 0"/>
        <let name="unready" value="count(p in Stores where present(p.owner) and not p.Stores.ready)"/>
        <lower field="due" to="tick + 60" when="unready = 0 and count(p in Stores where p.Stores.ready) > 0"/>
        <call procedure="begin_wave" when="tick >= Siege.due"/>
      </if>
      <if test="now = attack and Siege.standing > 0">
        <call procedure="release_pack" when="Siege.packs > 0 and tick >= Siege.due"/>
        <if test="Siege.left = 0">
          <add field="beaten" value="1"/>
          <call procedure="begin_pause" when="Siege.beaten &lt; Siege.waves"/>
          <call procedure="finish" when="Siege.beaten = Siege.waves"><result value="won"/></call>
        </if>
      </if>
    </component>

    <!-- It marks a side of the square from which the wave comes, until the wave is all in town. -->
    <component name="Warning" requires="Position Pose">
      <remove when="not in_pause() and @siege.Siege.waiting = 0"/>
    </component>
  </components>

  <types>
    <type name="siege"><component class="Siege"/></type>
    <type name="warning"><component class="Warning"/></type>
  </types>
</game>
