<?xml version="1.0" encoding="UTF-8"?>
<!-- Duel for a very small policy: a row for each of the agent's pieces, and a step every five ticks. -->
<environment frame-skip="5" max-ticks="1500" win="10" loss="-10">
  <entities name="pieces" in="Task" where="owner = me" max="12">
    <feature name="enemy_dx" value="sign(nearest(e in Health where is_enemy(e)).Position.x - Position.x)" min="-1" max="1"/>
    <feature name="enemy_dy" value="sign(nearest(e in Health where is_enemy(e)).Position.y - Position.y)" min="-1" max="1"/>
  </entities>

  <actions name="jobs" per="pieces" where="is_idle()">
    <action command="step"/>
    <action command="harvest"/>
    <action command="deliver"/>
    <action command="produce"/>
    <action command="strike"><dx value="0"/><dy value="-1"/></action>
    <action command="strike"><dx value="1"/><dy value="0"/></action>
    <action command="strike"><dx value="0"/><dy value="1"/></action>
    <action command="strike"><dx value="-1"/><dy value="0"/></action>
  </actions>

  <reward change="Tally.hits - seat(3 - me).Tally.hits"/>
</environment>
