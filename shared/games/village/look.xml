<?xml version="1.0" encoding="UTF-8"?>
<!-- How the village is drawn. Whatever walks faces to the right. -->
<look title="Village" span="52" about="A village that runs by itself. Take its quests, make friends or enemies, or just watch.">
  <ground fill="#587349" patches="#6a7f4d" blocked="#9c8466" style="walls"/>

  <draw type="walker" size="0.42" layer="2" turns="true" faces="Approach.target">
    <bar label="Health" value="Health.hp" max="self.type.Health.hp"/>
    <link to="Approach.target" when="Approach.enabled"/>
  </draw>
  <draw type="villager" about="Works, eats and sleeps, as a planner sees fit.">
    <circle r="1.4" fill="#7fe08a60" edge="none" when="likes(self, me)"/>
    <circle r="1.4" fill="#ff3b3070" edge="none" when="distrusts(self, me)"/>
    <box width="1.2" height="1.8" round="0.6" fill="#e6c27a"/>
    <circle x="0.1" r="0.42" fill="#8a6238"/>
    <detail text="Hunger {Body.hunger}, weariness {Body.weariness}, grain {Body.grain}"/>
    <detail text="Your standing: {standing(self, me)}. Bread costs you {bread_price(self, me)}." when="me > 0"/>
    <text text="Hello!" y="2.4" size="1.9" edge="#000000" when="Routine.state = greeting"/>
    <text text="Help!" y="2.4" size="1.9" fill="#ffd23f" edge="#000000" when="Routine.state = fleeing"/>
    <text text="Guard!" y="2.4" size="1.9" fill="#ff7a66" edge="#000000" when="Routine.state = reporting"/>
  </draw>
  <draw type="guard" about="A state machine: patrols, and calls for help at a threat.">
    <box width="1.3" height="1.9" round="0.2" fill="#56b4e9"/>
    <circle r="0.44" fill="#dfe3ea"/>
  </draw>
  <draw type="militiaman" about="Takes orders from the squad.">
    <line points="0.2,0.6 1.5,0.4" width="0.2" fill="#dfe3ea"/>
    <polygon points="0.9,0 -0.7,-1 -0.4,0 -0.7,1" fill="#0072b2"/>
    <circle r="0.34" fill="#dfe3ea"/>
    <detail text="Role: {Member.role}"/>
  </draw>
  <draw type="burglar" about="Plans a way to the chest: by the key, or through the door.">
    <circle x="-0.8" r="0.5" fill="#ffd23f" when="Purse.gold > 0"/>
    <polygon points="1,0 0,-0.95 -0.8,0 0,0.95" fill="#2a2733" edge="#cc79a7"/>
    <circle x="0.15" r="0.28" fill="#cc79a7" edge="none"/>
  </draw>
  <draw type="wolf" size="0.5" about="A behaviour tree: hunts the nearest sheep, and then feeds.">
    <polygon points="-0.8,-0.2 -1.7,0 -0.8,0.2" fill="#4a4d55"/>
    <box x="-0.15" width="1.7" height="0.85" round="0.4" fill="#6b6f79"/>
    <polygon points="0.3,-0.6 1.5,0 0.3,0.6 0.5,0" fill="#d55e00"/>
  </draw>
  <draw type="sheep" size="0.4" layer="2" turns="true" about="Runs less often when nobody is about.">
    <box x="0.85" width="0.7" height="0.6" round="0.25" fill="#3a3632"/>
    <box x="-0.1" width="1.8" height="1.4" round="0.65" fill="#f4f1e8"/>
    <bar label="Health" value="Health.hp" max="40"/>
  </draw>
  <draw type="fitting" size="0.3" layer="3" turns="true" selectable="false">
    <line points="-2,0.9 2.2,0.9" width="0.22" fill="#d9c9a0" when="self != @lantern"/>
    <circle y="1.8" r="1" fill="#ffe27a" when="self = @lantern"/>
  </draw>

  <draw type="bed" size="0.5">
    <box width="1.3" height="2" round="0.15" fill="#f4f1e8"/>
    <box y="0.3" width="1.3" height="1.4" round="0.15" fill="#b5584a" edge="none"/>
  </draw>
  <draw type="table" size="0.6">
    <circle r="1" fill="#8a6238"/>
    <circle r="0.36" fill="#f4f1e8" edge="none"/>
  </draw>
  <draw type="plot" size="1.1" layer="-1">
    <box width="2" height="2" round="0.15" fill="#6b4f32" edge="none"/>
    <line points="-0.7,-0.55 0.7,-0.55" width="0.2" fill="#c9b458" edge="none"/>
    <line points="-0.7,0 0.7,0" width="0.2" fill="#c9b458" edge="none"/>
    <line points="-0.7,0.55 0.7,0.55" width="0.2" fill="#c9b458" edge="none"/>
  </draw>
  <draw type="bell" size="0.55">
    <circle y="0.7" r="0.24" fill="#8a6238"/>
    <polygon points="0,-0.95 0.45,-0.7 0.6,0.2 0.95,0.65 -0.95,0.65 -0.6,0.2 -0.45,-0.7" fill="#e0a83a"/>
  </draw>
  <draw type="chest" size="0.5">
    <box width="2" height="1.4" round="0.2" fill="#8a6238"/>
    <circle r="0.34" fill="#ffd23f" when="Chest.gold > 0"/>
    <detail text="{Chest.gold} gold"/>
  </draw>
  <draw type="key" size="0.4">
    <line points="-0.2,0 1,0 1,0.45" width="0.26" fill="#ffd23f"/>
    <circle x="-0.55" r="0.45" fill="#ffd23f"/>
  </draw>
  <draw type="doorway" size="0.5"><box width="2" height="0.4" fill="#00000030" edge="none"/></draw>
  <draw type="door">
    <box width="2" height="0.9" fill="#5b4128"/>
    <circle r="0.24" fill="#ffd23f" when="Lock.locked"/>
    <bar label="Strength" value="Health.hp" max="self.type.Health.hp"/>
  </draw>
  <draw type="place" size="0.4" layer="-1"><circle r="1" fill="none" edge="#ffffff60"/></draw>
  <draw type="squad" size="0.5" about="Hands out roles to the militia, and gives them orders.">
    <line points="-0.6,1 -0.6,-1" width="0.16" fill="#d9c9a0"/>
    <polygon points="-0.55,-1 0.9,-0.5 -0.55,0" fill="#0072b2"/>
  </draw>
  <draw type="yard" layer="-2" selectable="false"><box width="2" height="2" fill="#00000022" edge="none"/></draw>

  <figure label="Sheep" count="sheep" show="world"/>
  <figure label="Sheep lost" value="Chronicle.sheep_lost" fill="#ff7a66" show="world"/>
  <figure label="Wolves slain" value="Chronicle.wolves_slain" fill="#d55e00" show="world"/>
  <figure label="Burglaries" value="Chronicle.burglaries" fill="#cc79a7" show="world"/>

  <button command="wolf" key="W" icon="attack" about="Set a wolf on the sheep."/>
  <button command="bell" key="B" icon="bell" about="Ring the bell."/>
  <button command="drill" key="D" icon="flag" about="Both at once."/>

  <flash event="noise" size="1" fill="#ffffff70"/>
  <flash event="died" size="1.2" fill="#ff7a66"/>
  <notice event="help" kind="alert" every="10" text="The guard calls for help."/>
  <notice rises="world.Chronicle.sheep_lost" text="A sheep is lost."/>
  <notice rises="world.Chronicle.wolves_slain" text="A wolf is slain."/>
  <notice rises="world.Chronicle.burglaries" kind="alert" text="The burglar is in the store."/>
</look>
