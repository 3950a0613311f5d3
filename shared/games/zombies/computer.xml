<?xml version="1.0" encoding="UTF-8"?>
<!-- The computer player. In a siege it fetches crates, holds its place by the team's flag, helps the
     fallen, and spends its supplies. It never moves the flag, so people can lead it by doing so. -->
<game>
  <computer default="normal">
    <level name="normal" type="teammate" every="10"/>
  </computer>

  <function name="is_mine" of="s">s.owner = owner and is_up(s)</function>
  <function name="heads_for" of="s place">is_up(s) and s.Travel.going and distance(s.Travel.xy, place) &lt; 30</function>

  <!-- Of several survivors who are on their way to one crate, only the first goes on. -->
  <function name="is_fetching" of="s">
    count(c in Crate where s = best(o in survivor where heads_for(o, c.Position.xy), 0)) > 0
  </function>

  <components>
    <!-- It buys what is urgent first. Better rifles wait for a pause, and for enough ammunition. -->
    <component name="Buy">
      <let name="stocked" value="seat.Stores.ammo >= @siege.Siege.squad * if(in_pause(), 40 + 5 * @siege.Siege.wave, 10)"/>
      <send command="buy-ammo" when="not stocked"/>
      <send command="first-aid" when="not in_pause()"
            unit="best(s in survivor where is_mine(s) and s.Health.hp &lt; 35, -s.Health.hp)"/>
      <let name="worst_armed" value="best(s in survivor where is_mine(s), -s.Rifle.level)"/>
      <send command="upgrade" unit="worst_armed"
            when="in_pause() and stocked and seat.Stores.supplies >= upgrade_price(worst_armed) + 4 * @siege.Siege.wave"/>
    </component>

    <!-- It throws a firebomb at a crowd that has come close, unless a fire is there already. -->
    <component name="Bomb">
      <let name="thrower" value="best(s in survivor where is_mine(s), random())"/>
      <let name="foe" value="nearest(z in Hunt within 70 of thrower)"/>
      <if test="foe != none and count(f in Fire within 60 of foe) = 0 and (tick / 10 + owner) % 3 = 0">
        <send command="firebomb" when="sum(z in Hunt within 50 of foe, z.Health.hp) >= 450">
          <x value="foe.Position.x"/><y value="foe.Position.y"/>
        </send>
      </if>
    </component>

    <!-- On each thought, it sends at most one survivor for a crate that nobody is fetching. -->
    <component name="Fetch">
      <let name="crate" value="best(c in Crate where count(s in survivor where heads_for(s, c.Position.xy)) = 0, random())"/>
      <let name="runner" value="best(s in survivor where is_mine(s) and s.Health.hp >= 60 and not is_fetching(s), s.Health.hp)"/>
      <if test="crate != none and distance(runner, crate) &lt; 2 * (@siege.Siege.due - tick)">
        <send command="move" unit="runner"><x value="crate.Position.x"/><y value="crate.Position.y"/></send>
      </if>
    </component>

    <component name="Hold">
      <let name="post" value="post_of(owner)"/>
      <each name="s" in="survivor" where="is_mine(s) and not is_fetching(s)">
        <let name="fallen" value="nearest(f in survivor within 200 of s where not is_up(f) and not in_pause())"/>
        <let name="helps" value="fallen != none and s = nearest(o in survivor within 200 of fallen where is_up(o))"/>
        <let name="goal" value="if(helps, fallen.Position.xy, post)"/>
        <let name="spitter" value="nearest(z in spitter within 125 of s)"/>
        <let name="snipes" value="spitter != none and seat.Stores.ammo > 0 and distance(s, goal) &lt; 60
                                  and count(z in Hunt within 30 of s) = 0"/>
        <send command="shoot" unit="s" when="snipes and s.Rifle.target != spitter"><target value="spitter"/></send>
        <send command="move" unit="s" when="not snipes and distance(s, goal) > 50 and not heads_for(s, goal)">
          <x value="goal.x"/><y value="goal.y"/>
        </send>
      </each>
      <send command="ready" when="in_pause() and not seat.Stores.ready and count(s in survivor where s.owner = owner and
                                  (is_fetching(s) or not is_resting(s) or s.Health.hp &lt; 80)) = 0"/>
    </component>

    <!-- Outside a siege survivors fire only when told to, so it gives each of them a target. -->
    <component name="Patrol">
      <each name="s" in="survivor" where="is_mine(s)">
        <let name="foe" value="nearest(z in Die within 400 of s)"/>
        <send command="shoot" unit="s" when="foe != none and foe != s.Rifle.target"><target value="foe"/></send>
      </each>
    </component>
  </components>

  <types>
    <type name="teammate">
      <component class="Buy"><activation>in_siege()</activation></component>
      <component class="Bomb"><activation>in_siege() and seat.Stores.supplies >= bomb_price()</activation></component>
      <component class="Fetch"><activation>in_pause()</activation></component>
      <component class="Hold"><activation>in_siege()</activation></component>
      <component class="Patrol"><activation>not in_siege()</activation></component>
    </type>
  </types>
</game>
