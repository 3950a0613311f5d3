<?xml version="1.0" encoding="UTF-8"?>
<!-- How the window draws the game, and what it offers players. None of it affects a match. -->
<look title="@NAME@" span="700" about="Send your miners to the crystals before anyone else does."
      xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="tactus.xsd">
  <ground fill="#2f3b45" patches="#35434d"/>

  <draw type="miner" size="8" layer="1" turns="true" about="Right-click to send it somewhere.">
    <polygon points="1.3,0 -0.9,0.9 -0.4,0 -0.9,-0.9"/>
    <link x="Travel.x" y="Travel.y" when="Travel.going"/>
  </draw>

  <draw type="crystal" size="7" about="A point for whoever reaches it.">
    <polygon points="0,-1.2 0.8,0 0,1.2 -0.8,0" fill="#8fe3f0"/>
  </draw>

  <figure label="Points" value="Score.points" fill="#8fe3f0"/>
  <click command="move"/>
  <button command="move" key="M" icon="move" about="Go there."/>
  <shortcut label="Miners" key="Q" for="miner" all="true"/>
  <notice rises="tick >= 2" kind="hint" text="Select a miner, and right-click a crystal."/>
</look>
