<?xml version="1.0" encoding="UTF-8"?>
<!-- The computer player. Its first workers gather, and everything else attacks the nearest enemy. The
     levels differ in what they make, and in how often they think. -->
<game>
  <computer default="normal">
    <level name="easy" type="idler" every="40"/>
    <level name="normal" type="captain" every="10"/>
    <level name="hard" type="rusher" every="1"/>
  </computer>

  <function name="is_mine" of="e">e.owner = owner</function>
  <function name="is_making" of="kind">
    count(p in Task where is_mine(p) and p.Task.job = producing and p.Task.kind = kind) > 0
  </function>

  <components>
    <component name="Strategy">
      <field name="gatherers" type="int" shared="true"/>
      <field name="workers" type="int" shared="true"/>  <!-- the most that it keeps -->
      <field name="soldier" type="type" shared="true"/> <!-- none if it builds no barracks -->

      <let name="wants_barracks"
           value="Strategy.soldier != none and count(b in barracks where is_mine(b)) = 0 and not is_making(barracks)"/>
      <!-- A builder stands clear of the deposits, or its barracks would wall them in. -->
      <let name="builder" value="best(w in worker where is_mine(w) and count(d in deposit within 1.5 of w) = 0, id(w))"/>
      <if test="wants_barracks and seat.Stock.ore >= barracks.Cost.ore and builder != none">
        <send command="stop" unit="builder" when="builder.Order.aim != rest"/>
        <send command="make" unit="builder"><kind value="barracks"/></send>
      </if>
      <each name="b" in="barracks" where="is_mine(b) and b.Task.job = idle and Strategy.soldier != none">
        <send command="make" unit="b"><kind value="Strategy.soldier"/></send>
      </each>
      <each name="b" in="base" where="is_mine(b) and b.Task.job = idle and count(w in worker where is_mine(w)) &lt; Strategy.workers">
        <send command="make" unit="b"><kind value="worker"/></send>
      </each>

      <each name="u" in="Order" where="is_mine(u) and not (wants_barracks and u = builder and seat.Stock.ore >= barracks.Cost.ore)">
        <let name="source" value="nearest(d in deposit within 8 of u)"/>
        <let name="foe" value="nearest(e in Health within 32 of u where is_enemy(e))"/>
        <if test="u.type = worker and source != none and count(b in base where is_mine(b)) > 0 and
                  count(w in worker where is_mine(w) and id(w) &lt; id(u)) &lt; Strategy.gatherers">
          <send command="gather" unit="u" when="u.Order.aim != gather"><target value="source"/></send>
        </if>
        <else>
          <send command="attack" unit="u" when="foe != none and (u.Order.aim != fight or u.Order.target != foe)">
            <target value="foe"/>
          </send>
        </else>
      </each>
    </component>
  </components>

  <types>
    <type name="idler">
      <component class="Strategy"><gatherers value="1"/><workers value="1"/><soldier value="ranged"/></component>
    </type>
    <type name="captain">
      <component class="Strategy"><gatherers value="2"/><workers value="2"/><soldier value="heavy"/></component>
    </type>
    <type name="rusher">
      <component class="Strategy"><gatherers value="2"/><workers value="100"/></component>
    </type>
  </types>
</game>
