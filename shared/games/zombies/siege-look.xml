<?xml version="1.0" encoding="UTF-8"?>
<!-- What the scenario `siege` adds to the look. -->
<look>
  <sheet name="runner" file="pictures/runner.png" width="32" height="24"/>
  <sheet name="spitter" file="pictures/spitter.png" width="32" height="24"/>
  <sheet name="smasher" file="pictures/smasher.png" width="32" height="24"/>
  <sheet name="flag" file="pictures/flag.png" width="16" height="24"/>

  <draw type="walker" about="Slow, and never alone.">
    <sprite sheet="zombie" y="-0.95" width="4.8" flips="true">
      <animation frames="8-11" rate="12" loop="false" when="Shoot.ready - tick > Shoot.cooldown - 7"/>
      <animation frames="2-7" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="0-1" rate="2" stagger="true"/>
    </sprite>
    <bar label="Health" value="Health.hp" max="Hunt.full"/>
  </draw>
  <draw type="runner" size="5.4" about="Faster than you, but easily killed.">
    <sprite sheet="runner" y="-0.95" width="4.8" flips="true">
      <animation frames="8-11" rate="12" loop="false" when="Shoot.ready - tick > Shoot.cooldown - 7"/>
      <animation frames="2-7" rate="18" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="0-1" rate="2" stagger="true"/>
    </sprite>
  </draw>
  <draw type="spitter" about="It spits from afar. Right-click it to shoot it first.">
    <sprite sheet="spitter" y="-0.95" width="4.8" flips="true">
      <animation frames="8-11" rate="12" loop="false" when="Shoot.ready - tick > Shoot.cooldown - 7"/>
      <animation frames="2-7" rate="8" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="0-1" rate="2" stagger="true"/>
    </sprite>
    <link to="Hunt.victim" fill="#d4f03cd0" always="true" when="Shoot.ready - tick > Shoot.cooldown - 4"/>
  </draw>
  <draw type="smasher" size="10" about="Very tough, and hits hard. It drops a first-aid box.">
    <sprite sheet="smasher" y="-0.95" width="4.8" flips="true">
      <animation frames="8-11" rate="12" loop="false" when="Shoot.ready - tick > Shoot.cooldown - 7"/>
      <animation frames="2-7" rate="6" stagger="true" when="Motion.vx != 0 or Motion.vy != 0"/>
      <animation frames="0-1" rate="2" stagger="true"/>
    </sprite>
  </draw>

  <draw type="supply-crate" label="Crate" size="10" layer="2" about="Walk up to it, and every player gets supplies.">
    <circle r="1.5" fill="#ffd04040" edge="#ffd040"/>
    <sprite file="pictures/crate.png"/>
    <detail text="{Crate.worth} supplies for each player"/>
  </draw>
  <draw type="team-flag" label="Flag" size="9" range="rest_range()"
        about="Survivors heal near it between waves, and computer players stand by it.">
    <sprite sheet="flag" x="0.9" y="-2" height="4.6"><animation frames="0-3" rate="6"/></sprite>
  </draw>
  <draw type="warning" size="16" layer="-1" turns="true" selectable="false">
    <polygon points="-0.2,-1.2 1,0 -0.2,1.2" fill="#ff4a38b0" edge="none"/>
    <polygon points="-1.5,-1.2 -0.3,0 -1.5,1.2" fill="#ff4a3870" edge="none"/>
  </draw>
  <draw type="street-fire" label="Fire" size="42" layer="-1" selectable="false">
    <circle r="1" fill="#ff6a1838" edge="#ff8a2880"/>
    <particles rate="110" radius="38" direction="-90" spread="30" speed="30" life="0.7" size="8" end-size="2"
               fill="#ffd040e0" end-fill="#e0301800"/>
  </draw>

  <objective text="Beat {@siege.Siege.waves} waves together" when="in_siege()" done="@siege.Siege.stage = won"/>
  <objective text="Keep at least one survivor standing" when="in_siege()"
             done="@siege.Siege.stage = won" failed="@siege.Siege.stage = lost"/>

  <panel anchor="top-right" when="in_siege()" width="250">
    <label text="Wave {@siege.Siege.wave} of {@siege.Siege.waves}" size="20" bold="true"/>
    <label text="In {ceil((@siege.Siege.due - tick) / 20)} s, from {if(@siege.Siege.fronts = 4, 'all sides',
                 if(@siege.Siege.fronts = 2, if(int(@siege.Siege.from) % 2 = 0, 'east and west', 'north and south'),
                 'the'))} {if(@siege.Siege.fronts = 1, @siege.Siege.from, '')}"
           fill="#ffd040" when="in_pause()"/>
    <label text="{@siege.Siege.left} left in this wave" fill="#ff7a66" when="not in_pause()"/>
    <bar value="@siege.Siege.standing" max="@siege.Siege.squad * world.Match.seats" width="230" fill="#3f8f5f"
         label="Survivors: {@siege.Siege.standing} of {@siege.Siege.squad * world.Match.seats}"/>
    <label text="Ammo: {seat.Stores.ammo}" size="16" bold="true" when="seat.Stores.ammo >= 10 * @siege.Siege.squad"/>
    <label text="Ammo: {seat.Stores.ammo}. Press B!" size="16" bold="true" fill="#ff7a66"
           when="seat.Stores.ammo &lt; 10 * @siege.Siege.squad"/>
    <label text="Supplies: {seat.Stores.supplies}" size="16" bold="true"/>
    <button command="buy-ammo" key="B" width="230" label="Buy {ammo_pack()} ammo for {ammo_price()} (B)"
            enabled="seat.Stores.supplies >= ammo_price()" about="Each shot takes one. Your survivors share them."/>
    <button command="firebomb" key="F" width="230" label="Firebomb for {bomb_price()} (F)"
            enabled="seat.Stores.supplies >= bomb_price()"
            about="Click the ground to set it alight for 8 seconds. It burns only zombies."/>
    <label text="Crates to fetch: {count(c in Crate)}" when="count(c in Crate) > 0"/>
    <button command="ready" key="N" width="230" when="in_pause()" enabled="not seat.Stores.ready"
            label="{if(seat.Stores.ready, 'Waiting for the others', 'Ready for the wave (N)')}"
            about="The wave comes early once everyone is ready."/>
  </panel>

  <button command="regroup" key="G" icon="patrol" when="in_siege()" about="Send all your survivors to the flag."/>
  <button command="rally" label="Move flag" key="R" icon="flag" when="in_siege()"
          about="Move the team's flag. Your survivors and the computer's go to it."/>
  <button command="first-aid" key="H" icon="repair" when="in_siege()" enabled="seat.Stores.supplies >= aid_price()"
          about="Heals each selected survivor who is badly hurt, for {aid_price()} supplies each."/>
  <button command="upgrade" label="Better rifle" key="U" icon="upgrade" when="in_siege()"
          enabled="Rifle.level &lt; top_level() and seat.Stores.supplies >= upgrade_price(self)"
          about="Each round does more harm. {upgrade_price(self)} supplies for each selected survivor."/>

  <sound rises="true" for="street-fire" file="sounds/fire.ogg" volume="0.7"/>
  <sound rises="Rifle.level" for="survivor" file="sounds/supplies.ogg" volume="0.4"/>
  <sound command="buy-ammo" file="sounds/order.ogg" volume="0.3"/>
  <sound command="regroup" file="sounds/order.ogg" volume="0.2"/>
  <sound rises="seat.Deeds.crates" file="sounds/supplies.ogg" volume="0.5"/>

  <notice rises="tick >= 2" kind="hint" when="in_siege()"
          text="Press Q to select your survivors, and right-click to move. They shoot by themselves."/>
  <notice rises="tick >= 120" kind="hint" when="in_siege()"
          text="Fetch the yellow crates from round the town. Then press G to come back to the flag."/>
  <notice rises="seat.Stores.supplies >= 30" kind="hint" every="3600"
          text="Spend supplies on ammo (B), a better rifle (U), first aid (H) or a firebomb (F)."/>
  <notice rises="in_siege() and @siege.Siege.stage = attack" sound="sounds/wave.ogg"
          text="Wave {@siege.Siege.wave} is coming. {
                if(@siege.Siege.wave = @siege.Siege.waves, 'It is the last!',
                if(@siege.Siege.wave = 1, 'Stand together: you fire twice as fast when still.',
                if(@siege.Siege.wave = 2, 'The red ones are faster than you.',
                if(@siege.Siege.wave = 3, 'The yellow ones spit. Right-click them to shoot them first.',
                if(@siege.Siege.wave = 4, 'The big ones hit hard. Try a firebomb.', '')))))}"/>
  <notice rises="@siege.Siege.beaten" when="in_pause()" sound="sounds/beaten.ogg"
          text="Wave {@siege.Siege.beaten} is beaten. Rest by the flag, or fetch the new crates."/>
  <notice rises="in_siege() and seat.Stores.ammo &lt; 10 * @siege.Siege.squad" kind="alert" seat="owner" every="15"
          text="You are nearly out of ammo. Press B to buy more."/>
  <notice rises="Score.falls" kind="alert" when="in_siege()" every="4" sound="sounds/fallen.ogg"
          text="One of {seat}'s survivors has fallen. Stand by them to help them up."/>
  <notice rises="@flag.Flag.moves" every="3" text="{seat(@flag.Flag.mover)} has moved the flag. Press G to go to it."/>
</look>
