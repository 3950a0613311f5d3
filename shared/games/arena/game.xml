<?xml version="1.0" encoding="UTF-8"?>
<!-- A top-down shooter for 2 to 8 players. Lengths are in metres, and times in ticks, of which there
     are 60 a second. No field is secret, so every client predicts the whole match. -->
<game name="arena" tick-rate="60" seat-type="player" min-teams="2">
  <param name="goal" type="int" default="10" min="1" max="1000"
         about="The points that win the match. A kill is worth one, and so is a round."/>
  <param name="rounds" type="int" default="20" min="1" max="1000"
         about="The match ends after this many rounds, even if nobody has reached the goal."/>

  <!-- This is all that a player can do. Rules read an input like a field: seat.Input.fire. -->
  <inputs>
    <axis name="move_x"/>
    <axis name="move_y"/>
    <pointer name="aim"/>
    <button name="fire"/>
    <button name="dash"/>
  </inputs>

  <!-- These are the collision layers, which add up to masks. The map's walls are always on 1. -->
  <function name="wall_layer">1</function>
  <function name="fighter_layer">2</function>
  <function name="shot_layer">4</function>

  <!-- This is the direction from one entity to another, in radians. -->
  <function name="bearing" of="a b">angle(b.Position.xy - a.Position.xy)</function>

  <!-- This is true if no wall lies between two entities. The 0.01 allows for rounding. -->
  <function name="in_sight" of="a b">ray_distance(a, b.Position.xy - a.Position.xy, wall_layer()) > distance(a, b) - 0.01</function>

  <!-- Within a phase, components run in the order in which these files declare them. -->
  <include file="fighters.xml"/>
  <include file="weapons.xml"/>
  <include file="shots.xml"/>
  <include file="pickups.xml"/>
  <include file="rounds.xml"/>
  <include file="maps.xml"/>
  <include file="computer.xml"/>
  <include file="look.xml"/>
</game>
