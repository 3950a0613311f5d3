<look title="Cards" about="Crazy Eights, for two to six. Match the suit or the rank, and empty your hand first.">
  <ground fill="#14452f"/>
  <!-- A face's frame is the card's number, and the back's is 52. -->
  <sheet name="cards" file="pictures/cards.png" width="150" height="210" smooth="true"/>
  <sheet name="suits" file="pictures/suits.png" width="72" height="72" smooth="true"/>
  <figure label="Score" value="Hand.score" of="$goal" fill="#f2c14e"/>
  <figure label="Cards" value="Hand.size" show="table"/>

  <!-- The other players, in the order in which they follow this one. -->
  <panel anchor="top" direction="row" gap="12" fill="none">
    <list name="p" in="player" where="p != self" by="(p.owner - me + 6) % 6">
      <panel direction="stack" owner="p">
        <panel width="196" height="132" fill="#0d2f20"/>
        <panel width="196" height="132" fill="#1b4a33" edge="#f2c14e" when="world.Table.turn = p.owner"/>
        <panel align="middle" gap="4" width="176">
          <label text="{p}" size="16" bold="true" fill="owner"/>
          <panel direction="row" height="63">
            <list name="i" in="range(p.Hand.size)" gap="-27" width="172">
              <picture width="45" height="63"><sprite sheet="cards" frame="52" width="2"/></picture>
            </list>
          </panel>
          <label text="{p.Hand.size} {if(p.Hand.size = 1, 'card', 'cards')} · {p.Hand.score} points" size="13" fill="#c5dccb"/>
        </panel>
      </panel>
    </list>
  </panel>

  <panel anchor="middle" direction="stack" fill="none">
    <panel width="720" height="276" fill="#1c5e3f" edge="#c9a85c88"/>
    <panel align="middle" gap="8">
      <panel direction="row" gap="30" height="168">
        <panel width="150" gap="3">
          <label text="Eight: name a suit" size="13" fill="#b4d6be"/>
          <label text="Two: next draws two" size="13" fill="#b4d6be"/>
          <label text="Queen: skip the next" size="13" fill="#b4d6be"/>
          <label text="Ace: reverse the play" size="13" fill="#b4d6be"/>
        </panel>
        <button command="draw" key="D" about="Take one card, and end your turn." enabled="is_due(me, playing)">
          <picture width="126" height="168" size="58">
            <sprite sheet="cards" frame="52" width="2" x="0.08" y="0.06"/>
            <sprite sheet="cards" frame="52" width="2" x="0.04" y="0.03"/>
            <sprite sheet="cards" frame="52" width="2"/>
          </picture>
        </button>
        <picture width="126" height="168" size="58" when="tick > 0">
          <sprite sheet="cards" frame="world.Table.pile[length(world.Table.pile) - 1]" width="2" x="0.42" y="0.04"
                  fill="#b8c4bc" when="length(world.Table.pile) > 0"/>
          <sprite sheet="cards" frame="world.Table.top" width="2"/>
        </picture>
        <panel width="150" align="middle" gap="4">
          <picture width="64">
            <circle r="1" fill="#fbf8ef" edge="none"/>
            <sprite sheet="suits" frame="int(world.Table.suit)" width="1.3" when="world.Table.stage != naming"/>
            <text text="?" size="1.1" fill="#20242c" when="world.Table.stage = naming"/>
          </picture>
          <label text="{if(world.Table.stage = naming, 'Wild', world.Table.suit)}" size="15" bold="true"/>
          <label text="Play goes {if(world.Table.step = 1, 'left to right', 'right to left')}" size="12" fill="#b4d6be"
                 when="world.Match.seats > 2"/>
        </panel>
      </panel>

      <panel align="middle" gap="2" height="58">
        <panel align="middle" gap="2" when="world.Table.stage = playing or world.Table.stage = naming and world.Table.turn != me">
          <label text="Your turn" size="22" bold="true" fill="#f2c14e" when="world.Table.turn = me"/>
          <label text="{seat(world.Table.turn)} to {if(world.Table.stage = naming, 'name a suit', 'play')}" size="22"
                 when="world.Table.turn != me"/>
          <panel when="world.Table.mover > 0 and world.Table.stage = playing" direction="row" gap="3">
            <label text="{if(world.Table.mover = me, 'You', seat(world.Table.mover))}" size="14" bold="true"
                   fill="owner" owner="world.Table.mover"/>
            <label text="drew a card." fill="#c5dccb" when="seat(world.Table.mover).Hand.drew_on >= 0"/>
            <label text="played the {rank_of(world.Table.top)} of {suit_of(world.Table.top)}." fill="#c5dccb"
                   when="seat(world.Table.mover).Hand.drew_on &lt; 0"/>
          </panel>
        </panel>
        <panel direction="row" gap="10" when="is_due(me, naming)">
          <label text="Name a suit" size="20" bold="true" fill="#f2c14e"/>
          <list name="s" in="range(4)">
            <button command="name" label="{suit(s)}" fill="#e9e4d4" padding="8">
              <choice value="s"/>
              <picture width="36"><sprite sheet="suits" frame="s"/></picture>
            </button>
          </list>
        </panel>
        <panel align="middle" gap="2" when="world.Table.turn > 0 and (world.Table.stage = dealing or world.Table.stage = over)">
          <label text="{if(world.Table.turn = me, 'You win', seat(world.Table.turn))}{if(world.Table.turn = me, '', ' wins')} the {if(world.Table.stage = over, 'match', 'hand')}"
                 size="22" bold="true" fill="#f2c14e"/>
          <label text="{world.Table.won} points, for the cards that the others still hold." fill="#c5dccb"/>
        </panel>
      </panel>
    </panel>
  </panel>

  <panel anchor="bottom" direction="row" fill="none" padding="8">
    <list name="c" in="Hand.cards" by="c" width="1100">
      <button command="play" label="{rank_of(c)} of {suit_of(c)}" enabled="not is_due(me, playing) or fits(c)">
        <card value="c"/>
        <picture width="110" height="154"><sprite sheet="cards" frame="c" width="2"/></picture>
      </button>
    </list>
  </panel>

  <sound event="dealt" file="sounds/deal.ogg"/>
  <sound event="played" file="sounds/play.ogg" vary="0.1"/>
  <sound event="drew" file="sounds/draw.ogg" vary="0.1" volume="0.7"/>
  <sound rises="is_due(me, playing)" file="sounds/turn.ogg" volume="0.25"/>
  <sound rises="Hand.score" file="sounds/won.ogg" volume="0.6"/>
</look>
