<!-- Crazy Eights. A card is a number from 0 to 51: 13 times its suit, plus its rank from the ace. -->
<game name="cards" seat-type="player" waits="world.Table.pause = 0">
  <include file="look.xml"/>
  <param name="goal" default="100" min="1" max="1000" about="The score that wins the match."/>
  <enum name="suit" values="clubs diamonds spades hearts"/>
  <enum name="rank" values="ace two three four five six seven eight nine ten jack queen king"/>

  <function name="suit_of" of="c">suit(c / 13)</function>
  <function name="rank_of" of="c">rank(c % 13)</function>
  <function name="points" of="c">if(rank_of(c) = eight, 50, min(c % 13 + 1, 10))</function>
  <function name="fits" of="c">
    rank_of(c) = eight or suit_of(c) = world.Table.suit or rank_of(c) = rank_of(world.Table.top)
  </function>
  <function name="is_due" of="n stage">world.Table.turn = n and world.Table.stage = stage</function>
  <function name="next_seat">(world.Table.turn - 1 + world.Table.step) % world.Match.seats + 1</function>

  <events>
    <event name="dealt" presentation="true"/>
    <event name="played" presentation="true"/>
    <event name="drew" presentation="true"/>
  </events>
  <components>
    <component name="Table">
      <field name="stage" type="enum" values="dealing playing naming over"/>
      <field name="deck" type="int" max="52" send="none"/>
      <field name="pile" type="int" max="52"/> <!-- the discards under the top card -->
      <field name="top" type="int"/>
      <field name="suit" type="suit"/>
      <field name="turn" type="int"/>
      <field name="step" type="int" default="1"/> <!-- how many seats on the turn passes -->
      <field name="mover" type="int"/> <!-- the seat that moved last, or 0 after a deal -->
      <field name="won" type="int"/> <!-- the points that the last hand gave -->
      <field name="pause" type="int"/> <!-- ticks in which to see what has happened -->
      <add field="pause" value="-1" when="Table.pause > 0"/>
    </component>
    <component name="Hand">
      <field name="cards" type="int" max="52" send="owner"/>
      <field name="size" type="int"/> <!-- all that the others learn of the cards -->
      <field name="drew_on" type="int"/> <!-- the suit on which it drew last turn, or -1 -->
      <field name="score" type="int"/>
      <set field="size" to="length(Hand.cards)"/>
    </component>
  </components>
  <world><component class="Table"/></world>
  <types><type name="player"><component class="Hand"/></type></types>

  <procedure name="give" of="to count">
    <each name="i" in="range(count)">
      <if test="length(world.Table.deck) = 0">
        <each name="c" in="world.Table.pile"><push field="world.Table.deck" value="c"/></each>
        <clear field="world.Table.pile"/>
        <shuffle field="world.Table.deck"/>
      </if>
      <if test="length(world.Table.deck) > 0">
        <take name="c" field="world.Table.deck"/>
        <push field="to.Hand.cards" value="c"/>
      </if>
    </each>
  </procedure>
  <procedure name="end_turn">
    <set field="world.Table.mover" to="owner"/>
    <set field="world.Table.turn" to="next_seat()"/>
    <set field="world.Table.pause" to="16"/>
  </procedure>

  <commands>
    <command name="play">
      <arg name="card" type="int" min="0" max="51"/>
      <require test="is_due(owner, playing)" reason="it is not your turn to play a card"/>
      <require test="contains(Hand.cards, card)" reason="you do not hold that card"/>
      <require test="fits(card)" reason="match the suit or the rank, or play an eight"/>
      <erase field="Hand.cards" index="find(Hand.cards, card)"/>
      <set field="Hand.drew_on" to="-1"/>
      <push field="world.Table.pile" value="world.Table.top"/>
      <set field="world.Table.top" to="card"/>
      <set field="world.Table.suit" to="suit_of(card)"/>
      <set field="world.Table.step" to="world.Match.seats - world.Table.step" when="rank_of(card) = ace"/>
      <emit event="played"/>
      <if test="length(Hand.cards) = 0">
        <set field="world.Table.won" to="sum(p in player, sum(c in p.Hand.cards, points(c)))"/>
        <add field="Hand.score" value="world.Table.won"/>
        <set field="world.Table.stage" to="if(Hand.score >= $goal, over, dealing)"/>
        <set field="world.Table.pause" to="70"/>
      </if>
      <else>
        <set field="world.Table.stage" to="naming" when="rank_of(card) = eight"/>
        <call procedure="end_turn" when="rank_of(card) != eight"/>
        <call procedure="give" when="rank_of(card) = two">
          <to value="seat(world.Table.turn)"/><count value="2"/>
        </call>
        <call procedure="end_turn" when="rank_of(card) = two or rank_of(card) = queen"/>
      </else>
    </command>
    <command name="name">
      <arg name="choice" type="suit"/>
      <require test="is_due(owner, naming)" reason="only an eight lets you name a suit"/>
      <set field="world.Table.suit" to="choice"/>
      <set field="world.Table.stage" to="playing"/>
      <call procedure="end_turn"/>
    </command>
    <command name="draw">
      <require test="is_due(owner, playing)" reason="it is not your turn to draw"/>
      <call procedure="give"><to value="self"/><count value="1"/></call>
      <set field="Hand.drew_on" to="int(world.Table.suit)"/>
      <emit event="drew"/>
      <call procedure="end_turn"/>
    </command>
  </commands>

  <scenario name="table" min-seats="2" max-seats="6" about="Be the first to empty your hand.">
    <trigger when="Table.stage = dealing and Table.pause = 0">
      <clear field="Table.deck"/><clear field="Table.pile"/>
      <each name="card" in="range(52)"><push field="Table.deck" value="card"/></each>
      <shuffle field="Table.deck"/>
      <each name="p" in="player">
        <clear field="p.Hand.cards"/><set field="p.Hand.drew_on" to="-1"/>
        <call procedure="give"><to value="p"/><count value="if(Match.seats = 2, 7, 5)"/></call>
      </each>
      <take name="first" field="Table.deck"/>
      <set field="Table.top" to="first"/><set field="Table.suit" to="suit_of(first)"/>
      <set field="Table.turn" to="next_seat()"/><set field="Table.mover" to="0"/>
      <set field="Table.stage" to="playing"/><set field="Table.pause" to="25"/>
      <emit event="dealt"/>
    </trigger>
    <trigger when="Table.stage = over and Table.pause = 0"><end winner="Table.turn"/></trigger>
  </scenario>

  <!-- The computer keeps its eights, and steers toward a suit that it holds and the next seat lacks. -->
  <function name="held" of="s">count(k in seat.Hand.cards where k / 13 = s and rank_of(k) != eight)</function>
  <function name="appeal" of="s">4 * held(s) + if(seat(next_seat()).Hand.drew_on = s, 9, 0)</function>
  <function name="urge" of="c">if(rank_of(c) = two, 12, points(c) / 3)</function>
  <function name="worth" of="c">if(rank_of(c) = eight, -99, appeal(c / 13) + urge(c))</function>
  <components>
    <component name="Wit">
      <field name="luck" type="int" shared="true" default="1"/> <!-- how much chance sways a choice -->
      <if test="world.Table.pause = 0"> <!-- only the command that the rules accept is sent -->
        <let name="pick" value="best(c in seat.Hand.cards where fits(c), worth(c) + random(Wit.luck))"/>
        <send command="play"><card value="pick"/></send>
        <send command="draw" when="count(c in seat.Hand.cards where fits(c)) = 0"/>
        <send command="name"><choice value="suit(best(n in range(4), appeal(n) + random(Wit.luck)))"/></send>
      </if>
    </component>
  </components>
  <types>
    <type name="novice"><component class="Wit"><luck value="1000000"/></component></type>
    <type name="expert"><component class="Wit"/></type>
  </types>
  <computer default="expert"><level name="random" type="novice"/><level name="expert" type="expert"/></computer>
</game>
