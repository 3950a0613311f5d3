<?xml version="1.0" encoding="UTF-8"?>
<!-- How each building, source and upgrade is drawn. The clans have tents and timber where the kingdom has stone.
     A button shows the shapes that have the first condition, which are the kingdom's. -->
<look>
  <draw type="town_centre" about="Trains workers, takes in what they gather, and shoots at raiders.">
    <box width="1.72" height="1.72" round="0.06" fill="#b9b2a2" when="not is_of_clans()"/>
    <box width="1.46" height="1.46" fill="#8f8672" edge="none" when="not is_of_clans()"/>
    <box y="0.84" width="0.36" height="0.2" fill="#5b4128" when="not is_of_clans()"/>
    <circle x="-0.76" y="-0.76" r="0.2" fill="owner-dark" when="not is_of_clans()"/>
    <circle x="0.76" y="-0.76" r="0.2" fill="owner-dark" when="not is_of_clans()"/>
    <circle x="-0.76" y="0.76" r="0.2" fill="owner-dark" when="not is_of_clans()"/>
    <circle x="0.76" y="0.76" r="0.2" fill="owner-dark" when="not is_of_clans()"/>
    <box width="1.1" height="1.1" when="not is_of_clans()"/>
    <polygon points="-0.55,-0.55 0.55,-0.55 0,0" fill="owner-light" edge="none" when="not is_of_clans()"/>
    <polygon points="-0.55,0.55 0.55,0.55 0,0" fill="owner-dark" edge="none" when="not is_of_clans()"/>
    <circle r="0.1" fill="#ffd23f" when="not is_of_clans()"/>
    <circle r="0.96" fill="#5b4128" when="is_of_clans()"/>
    <circle r="0.88" fill="#a8916a" edge="none" when="is_of_clans()"/>
    <box y="0.28" width="1.36" height="0.56" round="0.08" fill="#e6d5ae" when="is_of_clans()"/>
    <polygon points="-0.78,0.08 -0.5,-0.38 0,-0.66 0.5,-0.38 0.78,0.08" when="is_of_clans()"/>
    <polygon points="0,-0.66 0.5,-0.38 0.78,0.08 0.26,0.08" fill="owner-dark" edge="none" when="is_of_clans()"/>
    <polygon points="0,-0.66 -0.5,-0.38 -0.78,0.08 -0.26,0.08" fill="owner-light" edge="none" when="is_of_clans()"/>
    <box y="0.38" width="0.28" height="0.36" fill="#33291f" edge="none" when="is_of_clans()"/>
    <line points="-0.24,-0.92 -0.18,-0.72 0,-0.64 0.18,-0.72 0.24,-0.92" width="0.07" fill="#fff8e0" when="is_of_clans()"/>
  </draw>

  <draw type="house" about="Raises the population that you can have.">
    <box y="0.42" width="1.4" height="0.9" fill="#e2d6ba" when="not is_of_clans()"/>
    <box y="0.58" width="0.36" height="0.58" fill="#5b4128" edge="none" when="not is_of_clans()"/>
    <box x="0.48" y="-0.5" width="0.24" height="0.5" fill="#8f8672" when="not is_of_clans()"/>
    <polygon points="-0.95,0.1 0,-0.9 0.95,0.1" when="not is_of_clans()"/>
    <polygon points="0,-0.9 0.95,0.1 0,0.1" fill="#00000030" edge="none" when="not is_of_clans()"/>
    <line points="-0.22,-0.98 0,-0.62 0.22,-0.98" width="0.1" fill="#5b4128" when="is_of_clans()"/>
    <polygon points="-0.9,0.88 0,-0.7 0.9,0.88" fill="#e6d5ae" when="is_of_clans()"/>
    <polygon points="-0.56,0.28 0,-0.7 0.56,0.28" when="is_of_clans()"/>
    <polygon points="-0.22,0.88 0,0.32 0.22,0.88" fill="#33291f" edge="none" when="is_of_clans()"/>
  </draw>

  <draw type="storehouse" about="Takes in gold and wood, so that workers walk less.">
    <box y="0.25" width="1.7" height="1.25" fill="#7a5a38"/>
    <box x="-0.4" y="0.48" width="0.56" height="0.56" fill="#d8b47c"/>
    <circle x="0.4" y="0.48" r="0.3" fill="#ffd23f"/>
    <polygon points="-0.95,0 -0.65,-0.85 0.65,-0.85 0.95,0"/>
    <line points="-0.62,-0.42 0.62,-0.42" width="0.07" fill="owner-dark" edge="none"/>
  </draw>

  <draw type="barracks" about="Trains soldiers, and improves their arms.">
    <box width="1.84" height="1.84" round="0.06" fill="#8f8672" when="not is_of_clans()"/>
    <polygon points="-0.92,-0.92 0.92,-0.92 0.92,0.85 0.5,0.85 0.5,-0.2 -0.5,-0.2 -0.5,0.85 -0.92,0.85" when="not is_of_clans()"/>
    <polygon points="-0.92,-0.92 0.92,-0.92 0.7,-0.56 -0.7,-0.56" fill="owner-light" edge="none" when="not is_of_clans()"/>
    <polygon points="-0.7,-0.56 0.7,-0.56 0.5,-0.2 -0.5,-0.2" fill="owner-dark" edge="none" when="not is_of_clans()"/>
    <line points="-0.28,0.62 0.28,0.04" width="0.09" fill="#eef1f5" when="not is_of_clans()"/>
    <line points="0.28,0.62 -0.28,0.04" width="0.09" fill="#eef1f5" when="not is_of_clans()"/>
    <box width="1.84" height="1.84" round="0.4" fill="#a8916a" when="is_of_clans()"/>
    <box y="0.36" width="1.6" height="0.6" fill="#7a5a38" when="is_of_clans()"/>
    <polygon points="-0.94,0.14 -0.62,-0.6 0.62,-0.6 0.94,0.14" when="is_of_clans()"/>
    <line points="-0.86,-0.88 -0.62,-0.6 0.62,-0.6 0.86,-0.88" width="0.1" fill="#fff8e0" when="is_of_clans()"/>
    <line points="-0.24,0.62 0.2,-0.1" width="0.08" fill="#d8b47c" when="is_of_clans()"/>
    <line points="0.24,0.62 -0.2,-0.1" width="0.08" fill="#d8b47c" when="is_of_clans()"/>
    <polygon points="0.14,-0.04 0.34,-0.26 0.5,0.14" fill="#eef1f5" when="is_of_clans()"/>
    <polygon points="-0.14,-0.04 -0.34,-0.26 -0.5,0.14" fill="#eef1f5" when="is_of_clans()"/>
  </draw>

  <draw type="tower" about="Sees far, and shoots at enemies who come near.">
    <box width="1.9" height="0.5" fill="#8f8a7e"/>
    <box width="0.5" height="1.9" fill="#8f8a7e"/>
    <circle r="0.8" fill="#c4beb0"/>
    <circle r="0.56"/>
    <polygon points="0,0 0.55,0 0.39,0.39 0,0.55 -0.39,0.39" fill="owner-dark" edge="none"/>
    <circle r="0.1" fill="#eef1f5" edge="none"/>
  </draw>

  <draw type="market" about="Buys and sells wood for gold.">
    <box y="0.3" width="1.7" height="1.1" fill="#7a5a38"/>
    <box y="0.62" width="1.7" height="0.46" fill="#d8b47c"/>
    <circle x="-0.5" y="0.36" r="0.2" fill="#ffd23f"/>
    <circle x="-0.18" y="0.4" r="0.16" fill="#f0b429"/>
    <box x="0.42" y="0.36" width="0.62" height="0.24" round="0.1" fill="#a06c38"/>
    <polygon points="-0.95,0 -0.75,-0.85 0.75,-0.85 0.95,0"/>
    <polygon points="-0.57,0 -0.45,-0.85 -0.15,-0.85 -0.19,0" fill="#f4f0e6" edge="none"/>
    <polygon points="0.57,0 0.45,-0.85 0.15,-0.85 0.19,0" fill="#f4f0e6" edge="none"/>
    <detail text="{market_lot()} wood costs {buying_price()} gold, and sells for {selling_price()}"/>
  </draw>

  <draw type="wall" about="Keeps everyone out. Leave a gate for your own side.">
    <box width="2" height="2" fill="#c4beb0" when="not is_of_clans()"/>
    <box y="0.62" width="1.9" height="0.66" fill="#8f8a7e" edge="none" when="not is_of_clans()"/>
    <box y="-0.1" width="1.9" height="0.6" edge="none" when="not is_of_clans()"/>
    <polygon points="-1,1 -1,-0.6 -0.5,-1.3 0,-0.6 0,1" fill="#b98a4e" when="is_of_clans()"/>
    <polygon points="0,1 0,-0.6 0.5,-1.3 1,-0.6 1,1" fill="#a0743e" when="is_of_clans()"/>
    <box y="-0.1" width="1.9" height="0.6" edge="none" when="is_of_clans()"/>
  </draw>

  <draw type="gate" about="Only your team can pass through it.">
    <box width="2" height="2" fill="#5b4128"/>
    <box width="1.6" height="1.6" edge="none"/>
    <line points="-0.8,-0.8 0.8,0.8" width="0.3" fill="#ffd23f" edge="none"/>
    <line points="-0.8,0.8 0.8,-0.8" width="0.3" fill="#ffd23f" edge="none"/>
  </draw>

  <draw type="ruin" size="0" layer="-1" selectable="false">
    <polygon points="-0.95,-0.2 -0.6,-0.85 0.2,-0.92 0.9,-0.5 0.94,0.4 0.45,0.92 -0.55,0.86" fill="#2c2a2870" edge="none"/>
    <polygon points="-0.75,0.1 -0.75,-0.7 -0.1,-0.7 -0.2,-0.5 -0.52,-0.5 -0.52,-0.05" fill="#8a8578" edge="#3a3834"/>
    <polygon points="0.72,0.05 0.72,0.68 0.2,0.68 0.32,0.48 0.5,0.48 0.5,0.18" fill="#77736b" edge="#3a3834"/>
    <line points="-0.4,0.5 0.35,-0.3" width="0.12" fill="#33291f" edge="none"/>
    <line points="-0.15,-0.2 0.15,0.35" width="0.1" fill="#4a3a2a" edge="none"/>
    <circle x="0.52" y="-0.5" r="0.12" fill="#8a8578" edge="#3a3834"/>
    <circle x="-0.58" y="0.58" r="0.1" fill="#77736b" edge="#3a3834"/>
  </draw>

  <draw type="mine" label="Gold mine" size="0" about="Right-click it with workers to gather gold.">
    <polygon points="-0.95,0.2 -0.6,-0.7 0.1,-0.95 0.8,-0.5 0.97,0.35 0.45,0.92 -0.5,0.88" fill="#5d5a55"/>
    <polygon points="-0.6,-0.7 0.1,-0.95 0.8,-0.5 0.2,-0.1 -0.5,-0.1" fill="#77736b" edge="none"/>
    <polygon points="-0.62,0.2 -0.38,-0.2 0,0.02 -0.08,0.48 -0.48,0.54" fill="#ffd23f"/>
    <polygon points="0.15,0.3 0.42,0.02 0.72,0.26 0.56,0.6 0.24,0.6" fill="#f0b429"/>
    <polygon points="-0.08,-0.5 0.2,-0.7 0.46,-0.44 0.22,-0.18" fill="#ffe27a"/>
    <bar label="Left" value="Source.amount" max="self.type.Source.amount" fill="#ffd23f"/>
  </draw>

  <draw type="grove" about="Right-click it with workers to cut wood.">
    <circle x="-0.42" y="-0.42" r="0.54" fill="#27552f"/>
    <circle x="0.46" y="-0.36" r="0.5" fill="#2f6637"/>
    <circle x="0.42" y="0.48" r="0.5" fill="#27552f"/>
    <circle x="-0.44" y="0.42" r="0.52" fill="#2f6637"/>
    <circle r="0.48" fill="#3c7c42"/>
    <circle x="-0.12" y="-0.14" r="0.22" fill="#52985a" edge="none"/>
    <circle x="-0.58" y="0.36" r="0.17" fill="#3c7c42" edge="none"/>
    <circle x="0.52" y="-0.5" r="0.16" fill="#3c7c42" edge="none"/>
    <bar label="Left" value="Source.amount" max="self.type.Source.amount" fill="#c99a5f"/>
  </draw>

  <draw type="carts">
    <box y="-0.2" width="1.6" height="0.9" fill="#d8b47c"/>
    <circle x="-0.4" y="0.45" r="0.36" fill="#7a5a38"/>
    <circle x="0.4" y="0.45" r="0.36" fill="#7a5a38"/>
  </draw>
  <draw type="blades">
    <polygon points="-0.5,0.25 0.6,-0.85 0.9,-0.9 0.85,-0.6 -0.25,0.5" fill="#eef1f5"/>
    <line points="-0.7,0.05 -0.05,0.7 -0.38,0.38 -0.8,0.8" width="0.2" fill="#ffd23f"/>
  </draw>
  <draw type="mail">
    <polygon points="-0.35,-0.8 0,-0.55 0.35,-0.8 0.95,-0.4 0.75,0 0.52,-0.1 0.52,0.85 -0.52,0.85 -0.52,-0.1 -0.75,0 -0.95,-0.4" fill="#c9ced6"/>
  </draw>
  <draw type="engineering">
    <line points="-0.8,0 0.8,0 0,0 0,-0.8 0,0.8 0,0 -0.56,-0.56 0.56,0.56 0,0 0.56,-0.56 -0.56,0.56" width="0.32" fill="#c9ced6"/>
    <circle r="0.6" fill="#c9ced6" edge="none"/>
    <circle r="0.24" fill="#33291f" edge="none"/>
  </draw>
  <draw type="stronghold">
    <polygon points="-0.8,0.9 -0.8,-0.9 -0.45,-0.9 -0.45,-0.5 -0.18,-0.5 -0.18,-0.9 0.18,-0.9 0.18,-0.5 0.45,-0.5 0.45,-0.9 0.8,-0.9 0.8,0.9"
             fill="#c9ced6"/>
    <box y="0.5" width="0.5" height="0.8" round="0.2" fill="#33291f" edge="none"/>
  </draw>
</look>
