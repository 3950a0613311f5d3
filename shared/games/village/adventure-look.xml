<?xml version="1.0" encoding="UTF-8"?>
<!-- How heroes, quests, loot and the caravan are drawn, and what a player can click and is told. -->
<look>
  <draw type="hero" size="0.55" about="Right-click to walk, to talk to a villager, to buy from the caravan or to fight a pest.">
    <circle r="1.25" fill="#ffffff50" edge="none"/>
    <circle r="1.5" fill="#ff3b30a0" edge="none" when="tick &lt; Hero.wanted_until"/>
    <line points="0.1,0.7 1.6,0.5" width="0.22" fill="#dfe3ea"/>
    <box width="1.3" height="1.9" round="0.5"/>
    <circle x="0.1" r="0.44" fill="#f0d5b0"/>
    <link to="Hero.camp.Record.quest" fill="#ffd23f60" when="owner = me" always="true"/>
    <detail text="{gold_of(self)} gold, {Pack.spice} spice"/>
    <detail text="Wanted by the guard" when="tick &lt; Hero.wanted_until"/>
    <detail text="Quest: {Hero.camp.Record.quest.Quest.kind}, for {Hero.camp.Record.quest.Quest.reward} gold"
            when="Hero.camp.Record.quest.Quest"/>
    <detail text="{ceil((Hero.camp.Record.quest.Quest.deadline - tick) / 20)} seconds left" when="Hero.camp.Record.quest.Quest"/>
  </draw>
  <draw type="camp" size="0.7" about="Keeps a player's gold and record, and sends out a new hero when one falls.">
    <polygon points="0,-1 1.1,0.8 -1.1,0.8"/>
    <polygon points="0,-0.1 0.35,0.8 -0.35,0.8" fill="owner-dark" edge="none"/>
    <detail text="{Purse.gold} gold, {Record.wins} quests won, challenge {challenge(self)} of 8"/>
  </draw>

  <draw type="quest" size="0.5" layer="5" selectable="false">
    <polygon points="0,-1 0.7,-2 0,-3 -0.7,-2" when="Progress.state != seeking"/>
    <circle r="4" fill="none" edge="owner" when="Progress.state = seeking"/>
    <text text="{Quest.kind}: {Quest.reward} gold" y="-4" size="1.7" edge="#000000" when="owner = me and Progress.state = offered"/>
    <text text="Kill {bandits_left(self)}" y="-5" size="1.7" edge="#000000" when="Progress.state = seeking and Quest.kind = hunt"/>
    <text text="Pick up the heirloom" y="-5" size="1.7" edge="#000000" when="Progress.state = seeking and Quest.kind = fetch"/>
    <text text="Bring the pilgrim here" y="-5" size="1.7" edge="#000000" when="Progress.state = seeking and Quest.kind = escort"/>
    <text text="Get {Quest.size} spice" y="-5" size="1.7" edge="#000000" when="Progress.state = seeking and Quest.kind = supply"/>
    <text text="Collect {Quest.reward} gold" y="-4" size="1.7" edge="#000000" when="owner = me and Progress.state = returning"/>
  </draw>
  <draw type="bandit" about="Attacks any hero or pilgrim who comes near.">
    <line points="0.2,0.6 1.4,0.3" width="0.2" fill="#dfe3ea"/>
    <box width="1.2" height="1.8" round="0.3" fill="#7a1f1f"/>
    <circle r="0.42" fill="#2a2733"/>
  </draw>
  <draw type="pilgrim" about="Follows the hero to a quest's site.">
    <box width="1.3" height="1.7" round="0.6" fill="#b9a7e0"/>
    <circle x="0.1" r="0.42" fill="owner"/>
  </draw>
  <draw type="heirloom" size="0.5" about="Only the hero whose quest it is can pick it up.">
    <circle r="0.8" fill="#ffd23f"/>
    <polygon points="0,-0.55 0.45,0 0,0.55 -0.45,0"/>
  </draw>
  <draw type="hoard" size="0.45" about="Walk over it to take it.">
    <circle x="-0.5" y="0.3" r="0.55" fill="#ffd23f"/>
    <circle x="0.5" y="0.3" r="0.55" fill="#ffd23f"/>
    <circle y="-0.4" r="0.55" fill="#ffe27a"/>
    <detail text="{Purse.gold} gold"/>
  </draw>
  <draw type="salve" size="0.45" about="Walk over it to use it.">
    <box y="-0.7" width="0.6" height="0.7" fill="#f4f1e8"/>
    <circle y="0.2" r="0.8" fill="#e0527a"/>
    <detail text="Heals {Loot.heals}"/>
  </draw>
  <draw type="sack" size="0.45" about="Walk over it to take it.">
    <polygon points="-0.45,-1 0.45,-1 0,-0.3" fill="#8e4fb5"/>
    <circle y="0.2" r="0.8" fill="#8e4fb5"/>
    <detail text="{Pack.spice} spice"/>
  </draw>

  <draw type="road" size="3" layer="-3" selectable="false">
    <line points="5,-5.3 5,5.5 -5.5,5.5" width="0.9" fill="#857a55" edge="none"/>
  </draw>
  <draw type="caravan" size="0.8" layer="1" turns="true" about="One entity while no hero is near, and its members when one is.">
    <box width="1.8" height="1.6" round="0.1" fill="#3a3632" when="not Caravan.apart"/>
    <box width="2.6" height="1.3" round="0.4" fill="#efe3c2" when="not Caravan.apart"/>
    <polygon points="0.6,0 -0.4,-0.45 -0.4,0.45" fill="#8e4fb5"/>
    <text text="{caravan_size(self)}" y="1.7" size="1.1" edge="#000000" when="not Caravan.apart"/>
    <detail text="{caravan_size(self)} members, {caravan_spice(self)} spice"/>
    <detail text="Health {sum(hp in Caravan.health, hp)} in all" when="not Caravan.apart"/>
  </draw>
  <draw type="traveller"><detail text="{Pack.spice} spice, at 4 gold each" when="Pack.spice > 0"/></draw>
  <draw type="merchant" about="Leads the caravan, and sells spice.">
    <box width="1.3" height="1.9" round="0.6" fill="#8e4fb5"/>
    <circle x="0.1" r="0.45" fill="#efe3c2"/>
  </draw>
  <draw type="mule" about="Carries the caravan's spice.">
    <box x="1" width="0.8" height="0.55" round="0.25" fill="#6b5a48"/>
    <box width="1.9" height="0.9" round="0.4" fill="#8c7a66"/>
    <box x="-0.1" width="0.8" height="1.6" round="0.2" fill="#8e4fb5" when="Pack.spice > 0"/>
  </draw>
  <draw type="outrider" about="Defends the caravan.">
    <line points="-0.4,0.7 1.6,0.5" width="0.2" fill="#dfe3ea"/>
    <box width="1.2" height="1.8" round="0.2" fill="#4f2d6b"/>
    <circle r="0.4" fill="#dfe3ea"/>
  </draw>

  <figure label="Gold" count="camp" value="Purse.gold" fill="#ffd23f" show="both"/>
  <figure label="Quests won" count="camp" value="Record.wins" show="table"/>

  <click command="talk" on="villager"/>
  <click command="buy" on="merchant mule"/>
  <click command="attack" on="bandit wolf burglar"/>
  <click command="walk"/>
  <button command="walk" key="M" icon="move" about="Walk there."/>
  <button command="talk" key="T" icon="flag" about="Take a quest from a villager, or collect its reward."/>
  <button command="buy" key="Y" icon="gather" about="Buy bread, which heals 40, from a villager, or spice from the caravan."/>
  <button command="give" key="G" icon="upgrade" about="Give a villager 5 gold."/>
  <button command="attack" key="A" icon="attack" about="Attack anyone. Those who see it will remember."/>
  <shortcut label="Hero" for="hero" key="H"/>

  <notice event="news" seat="player" when="what = quest_offered" kind="hint" text="A villager has a quest for you. Select your hero, and right-click the marked villager."/>
  <notice event="news" seat="player" when="what = quest_taken" text="You take the quest, for {amount} gold. Go to the ring."/>
  <notice event="news" seat="player" when="what = quest_met" text="That is done. Go back to the villager for your reward."/>
  <notice event="news" seat="player" when="what = quest_won" text="The quest is won, and you are paid {amount} gold."/>
  <notice event="news" seat="player" when="what = quest_lost" kind="alert" text="The quest is lost."/>
  <notice event="news" seat="player" when="what = quest_lapsed" kind="hint" text="The offer of a quest has lapsed."/>
  <notice event="news" seat="player" when="what = loot_placed" kind="hint" text="Something glints in the grass."/>
  <notice event="news" seat="player" when="what = found_gold" text="You find {amount} gold."/>
  <notice event="news" seat="player" when="what = found_salve" text="The salve heals up to {amount}."/>
  <notice event="news" seat="player" when="what = found_spice" text="You pick up {amount} spice."/>
  <notice event="news" seat="player" when="what = hero_fell" kind="alert" text="Your hero has fallen. Another sets out in ten seconds."/>
  <notice event="news" seat="player" when="what = greeted" every="5" text="“Good to see you, friend!”"/>
  <notice event="news" seat="player" when="what = chatted" text="“Good day. For you, bread is {amount} gold.”"/>
  <notice event="news" seat="player" when="what = refused" text="“I will have nothing to do with you.”"/>
  <notice event="news" seat="player" when="what = thanked" text="“{amount} gold! I will remember this.”"/>
  <notice event="news" seat="player" when="what = reported" kind="alert" every="5" text="A villager has set the guard on you."/>
  <notice event="news" seat="player" when="what = too_dear" text="That costs {amount} gold, which you do not have."/>
  <notice event="news" seat="player" when="what = bought_bread" text="You buy bread for {amount} gold."/>
  <notice event="news" seat="player" when="what = bought_spice" text="You buy one spice for {amount} gold."/>
  <notice event="news" seat="player" when="what = sold_out" text="That one carries no spice."/>
  <notice event="news" when="what = caravan_gone" text="The caravan is gone."/>
  <notice event="news" when="what = caravan_coming" text="A new caravan is on the road."/>
</look>
