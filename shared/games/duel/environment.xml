<?xml version="1.0" encoding="UTF-8"?>
<!-- What an agent sees and does: the board as planes, and a job for the idle piece in each cell. -->
<environment max-ticks="2000" win="10" loss="-10">
  <globals name="globals">
    <feature name="ore" value="Stock.ore" max="32"/>
    <feature name="enemy_ore" value="seat(3 - me).Stock.ore" max="32"/>
    <feature name="time" value="tick" max="2000"/>
  </globals>

  <planes name="board" in="Piece" width="16" height="16" blocked="true">
    <feature name="own" value="owner = me"/>
    <feature name="enemy" value="owner = 3 - me"/>
    <feature name="hp" value="Health.hp" max="10"/>
    <feature name="ore" value="Ore.amount" max="25"/>
    <feature name="type" value="self.type" of="deposit base barracks worker light heavy ranged"/>
    <feature name="job" value="Task.job" of="moving harvesting delivering producing attacking"/>
  </planes>

  <actions name="jobs" per="board" where="is_idle()">
    <action command="step"/>
    <action command="harvest"/>
    <action command="deliver"/>
    <action command="produce"/>
    <action command="strike"/>
  </actions>

  <reward change="Tally.delivered + Tally.produced + Tally.hits" weight="0.125"/>
</environment>
