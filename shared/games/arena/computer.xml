<?xml version="1.0" encoding="UTF-8"?>
<!-- The computer player. It sees what a person would, and has the same five inputs. Its entities
     exist only in its own copy of the world, where these components run once for each thought. -->
<game>
  <!-- `every` is the ticks between thoughts, so it is part of the reaction time. -->
  <computer default="normal" imagines="heading">
    <level name="easy" type="rookie" every="18"/>
    <level name="normal" type="regular" every="10"/>
    <level name="hard" type="veteran" every="6"/>
  </computer>

  <!-- These say where a shot is heading: how far it has to go to draw level with a fighter, and by how
       much it will then miss. The sign of the miss gives the side. -->
  <function name="course" of="s">angle(s.Motion.v)</function>
  <function name="to_go" of="s f">distance(s, f) * cos(bearing(s, f) - course(s))</function>
  <function name="miss" of="s f">distance(s, f) * sin(bearing(s, f) - course(s))</function>

  <!-- These say how far a fighter can go on a heading, up to 2, and whether a wall would hide it there. -->
  <function name="room" of="f h">ray_distance(f, h.Attachment.xy, wall_layer())</function>
  <function name="is_cover" of="h foe">not blocked(h.Position.xy) and not in_sight(foe, h)</function>

  <components>
    <component name="Skill">
      <field name="reaction" type="int" shared="true"/>  <!-- ticks before it fires at a foe who appears -->
      <field name="wobble" type="fixed" shared="true"/>  <!-- its greatest error of aim, in radians -->
      <field name="lead" type="fixed" shared="true"/>    <!-- how much of a foe's movement it allows for -->
      <field name="dodging" type="fixed" shared="true"/> <!-- the chance that a thought notices a shot -->
      <field name="hides" type="bool" shared="true"/>    <!-- whether it takes cover to reload -->
    </component>

    <!-- A heading is one of the eight ways that four keys can point. It stands 2 metres off in that direction. -->
    <component name="Heading" requires="Attachment"><field name="angle" type="fixed"/></component>

    <component name="Mind" phase="sensing" requires="Position">
      <field name="body" type="entity"/>
      <field name="foe" type="entity"/>
      <field name="sees_foe" type="bool"/>
      <field name="spotted_at" type="int"/>  <!-- when a foe appeared, after a second with none in sight -->
      <field name="seen_at" type="int"/>     <!-- when it last saw a foe -->
      <spawn type="heading" count="8" when="count(h in Heading) = 0">
        <component class="Heading"><angle value="index * pi() / 4"/></component>
        <component class="Attachment"><parent value="self"/><xy value="2 * direction(index * pi() / 4)"/></component>
      </spawn>
      <let name="mine" value="best(f in fighter where f.owner = owner, 0)"/>
      <set field="body" to="mine"/>
      <set field="Position.xy" to="mine.Position.xy"/>
      <set field="foe" to="best(f in fighter within 48 where not friends(f.owner, owner),
                                if(in_sight(mine, f), 8, 0) - distance(mine, f))"/>
      <set field="sees_foe" to="mine != none and Mind.foe != none and world.Round.stage = fight and in_sight(mine, Mind.foe)"/>
      <set field="spotted_at" to="tick" when="tick > Mind.seen_at + 60"/>
      <set field="seen_at" to="tick" when="Mind.sees_foe"/>
    </component>

    <!-- It picks somewhere to go. Travel then finds the way, and leaves the first step in Motion. -->
    <component name="Plan" requires="Mind Travel">
      <field name="on_errand" type="bool"/>
      <let name="body" value="Mind.body"/>
      <let name="eye" value="best(s in storm, 0)"/>
      <let name="wanted" value="nearest(p in Pickup within 12
                                        where tick >= p.Pickup.ready and distance(p, eye) &lt; eye.Pose.scale - 2
                                          and if(has(p, Weapon), body.Gun.ammo = 0, body.Health.hp &lt;= 60))"/>
      <let name="errand" value="if(distance(body, eye) > eye.Pose.scale - 2, eye, wanted)"/>
      <let name="place" value="if(errand != none, errand, Mind.foe)"/>
      <set field="on_errand" to="errand != none"/>
      <!-- The fighter strays from any route between thoughts, so Travel must start afresh. -->
      <set field="Travel.stage" to="idle"/>
      <set field="Travel.xy" to="place.Position.xy"/>
      <set field="Travel.going" to="body != none and place != none"/>
    </component>

    <!-- It scores each heading, and holds the keys for the best. Since keys are either up or down,
         most thoughts change nothing, and add nothing to the replay. -->
    <component name="Steer" phase="events" requires="Plan Skill">
      <field name="side" type="int" default="1"/>  <!-- which way it circles its foe: 1 or -1 -->
      <let name="body" value="Mind.body"/>
      <let name="foe" value="Mind.foe"/>
      <set field="side" to="-Steer.side" when="chance(0.15)"/>

      <!-- In a duel it circles, and turns inward or outward to reach its weapon's range. -->
      <let name="duelling" value="Mind.sees_foe and not Plan.on_errand and tick >= Mind.spotted_at + Skill.reaction"/>
      <let name="too_far" value="clamp((distance(body, foe) - body.Gun.weapon.Weapon.range) / 3, -1, 1)"/>
      <let name="circling" value="bearing(body, foe) + Steer.side * (pi() / 2 - too_far)"/>
      <let name="hiding" value="Skill.hides and duelling and body.Gun.ready > tick + 20"/>

      <let name="threat" value="nearest(s in Shot within 9
                                        where not friends(s.owner, owner) and s.Lifetime.age >= random(Skill.reaction)
                                          and to_go(s, body) > 0 and abs(miss(s, body)) &lt; 1)"/>
      <let name="dodges" value="threat != none and chance(Skill.dodging)"/>
      <let name="aside" value="course(threat) + if(miss(threat, body) &lt; 0, -1, 1) * pi() / 2"/>

      <let name="wish" value="if(dodges, aside, if(duelling, circling, angle(Motion.v)))"/>
      <let name="way" value="best(h in Heading within 3,
                                  cos(h.Heading.angle - wish)
                                  + if(duelling or dodges, room(body, h) / 2, 0)
                                  + if(hiding and is_cover(h, foe), 1, 0))"/>
      <let name="moves" value="body != none and world.Round.stage = fight"/>
      <send command="move_x"><value value="if(moves, round(cos(way.Heading.angle)), 0)"/></send>
      <send command="move_y"><value value="if(moves, round(sin(way.Heading.angle)), 0)"/></send>

      <!-- It dashes out of a shot's way, or toward something that is far off. -->
      <let name="hurries" value="distance(self, Travel.xy) > 8 and not duelling
                                 and room(body, way) > 1.9 and chance(Skill.dodging / 4)"/>
      <send command="dash">
        <down value="moves and not seat.Input.dash and tick >= body.Dash.ready and (hurries or dodges and to_go(threat, body) &lt; 5)"/>
      </send>
    </component>

    <!-- It aims where the foe will be when the shot arrives. It moves the pointer only when it is
         about to fire, and by eighths of a metre, which keeps the replay small. -->
    <component name="Shoot" phase="events" requires="Mind Skill">
      <let name="body" value="Mind.body"/>
      <let name="foe" value="Mind.foe"/>
      <let name="shot" value="body.Gun.weapon.Weapon.shot"/>
      <let name="gap" value="distance(body, foe)"/>
      <!-- From over 13 metres away, it might be off a person's screen. -->
      <let name="reach" value="if(has(shot, Beam), 13, min(shot.Shot.speed * shot.Lifetime.ticks, 13))"/>
      <let name="fires" value="Mind.sees_foe and tick >= Mind.spotted_at + Skill.reaction and gap &lt; reach"/>
      <!-- A beam has no speed, and division by zero gives zero, so a beam is not led. -->
      <let name="flight" value="Skill.lead * gap / shot.Shot.speed"/>
      <let name="error" value="gap * random(-Skill.wobble, Skill.wobble)"/>
      <let name="spot" value="foe.Position.xy + flight * foe.Motion.v + rotate(vector(0, error), bearing(body, foe))"/>
      <send command="aim" when="fires and body.Gun.ready &lt; tick + 18">
        <xy value="vector(round(8 * spot.x), round(8 * spot.y)) / 8"/>
      </send>
      <send command="fire"><down value="fires"/></send>
    </component>
  </components>

  <types>
    <type name="heading"><component class="Heading"/></type>
    <type name="brain">
      <component class="Steer"/>
      <component class="Shoot"/>
      <component class="Travel"><radius value="0.5"/></component>
    </type>
    <type name="rookie" extends="brain">
      <component class="Skill"><reaction value="36"/><wobble value="0.25"/><lead value="0.3"/><dodging value="0.1"/></component>
    </type>
    <type name="regular" extends="brain">
      <component class="Skill"><reaction value="20"/><wobble value="0.14"/><lead value="0.6"/><dodging value="0.4"/></component>
    </type>
    <type name="veteran" extends="brain">
      <component class="Skill">
        <reaction value="12"/><wobble value="0.07"/><lead value="0.8"/><dodging value="0.8"/><hides value="true"/>
      </component>
    </type>
  </types>
</game>
