<?xml version="1.0" encoding="UTF-8"?>
<!-- What a unit can be told to do. A fight interrupts the behaviours that an order runs, and not the
     order itself, so the unit goes back to it afterwards. A client does not predict the end of an order
     that depends on Course's marks, which it is not sent. -->
<game>
  <function name="there">not Travel.going and Course.laid and Weapon.target = none</function>

  <components>
    <component name="Course" requires="Travel">
      <field name="laid" type="bool" send="none" predict="true"/>  <!-- Travel holds the order's goal -->
      <field name="mustering" type="bool" send="none"/>  <!-- it is new, and Travel holds its rally point -->
      <field name="mark" type="entity" send="none"/>     <!-- what a worker is working at -->
      <field name="mark_x" type="fixed" send="none"/>    <!-- where that is, or where a patrol came from -->
      <field name="mark_y" type="fixed" send="none"/>
      <field name="mark_kind" type="resource" send="none"/>  <!-- of the source at its rally point -->
    </component>

    <component name="March" requires="Course Orders" predict="true">
      <set field="Travel.xy" to="Orders.xy"/>
      <set field="Travel.range" to="0"/>
      <set field="Travel.going" to="true"/>
      <set field="Course.laid" to="true"/>
    </component>

    <component name="Muster" phase="sensing" requires="Course Orders">
      <if test="Orders.queued = 0">
        <issue order="attack-move" when="Course.mark = none"><xy value="Travel.xy"/></issue>
        <issue order="gather" when="Course.mark != none">
          <target value="Course.mark"/><xy value="Travel.xy"/><kind value="Course.mark_kind"/>
        </issue>
      </if>
      <set field="Course.mustering" to="false"/>
    </component>
  </components>

  <orders name="Orders" requires="Course Weapon" max="16" predict="true">
    <order name="move" runs="March" until="there()">
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <enter><set field="Course.laid" to="false"/><set field="Weapon.target" to="none"/></enter>
      <exit><set field="Travel.going" to="false"/></exit>
    </order>

    <order name="attack-move" runs="March Seek" until="there()">
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <enter><set field="Course.laid" to="false"/></enter>
      <exit><set field="Travel.going" to="false"/><set field="Weapon.target" to="none"/></exit>
    </order>

    <order name="patrol" runs="March Seek" until="there()" predict="false">
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <enter>
        <set field="Course.laid" to="false"/>
        <set field="Course.mark_xy" to="Position.xy"/>
      </enter>
      <exit><set field="Travel.going" to="false"/><set field="Weapon.target" to="none"/></exit>
      <done>
        <issue order="patrol" mode="append"><xy value="Course.mark_xy"/></issue>
      </done>
    </order>

    <order name="attack" ready="sees(owner, target)" otherwise="drop" until="Weapon.target = none">
      <arg name="target" type="entity"/>
      <enter><set field="Weapon.target" to="target"/></enter>
      <exit><set field="Travel.going" to="false"/><set field="Weapon.target" to="none"/></exit>
    </order>

    <order name="hold" runs="Seek" until="Orders.queued > 0">
      <exit><set field="Weapon.target" to="none"/></exit>
    </order>

    <order name="gather" runs="Harvest Deliver" until="Course.mark = none" predict="false">
      <arg name="target" type="entity"/>
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <arg name="kind" type="resource"/>
      <enter>
        <set field="Course.mark" to="target"/>
        <set field="Course.mark_xy" to="xy"/>
        <set field="Course.laid" to="false"/>
      </enter>
      <exit><set field="Travel.going" to="false"/></exit>
    </order>

    <order name="repair" runs="Mend" until="whole(target) or Course.mark = none" predict="false">
      <arg name="target" type="entity"/>
      <enter><set field="Course.mark" to="target"/></enter>
      <exit><set field="Travel.going" to="false"/></exit>
    </order>

    <!-- The site is not there yet when this is issued, so it is named by its place. -->
    <order name="build" runs="Mend" until="finished(Course.mark)" predict="false">
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <enter><set field="Course.mark" to="nearest(b in Building within 0 at xy where own(b))"/></enter>
      <exit><set field="Travel.going" to="false"/></exit>
    </order>

    <!-- It builds the unfinished piece of wall that is nearest the point. NextPiece then finds it others. -->
    <order name="fortify" runs="Mend" until="Course.mark = none" predict="false">
      <arg name="x" type="fixed"/>
      <arg name="y" type="fixed"/>
      <enter><set field="Course.mark" to="piece_to_build(xy, 57)"/></enter>
      <exit><set field="Travel.going" to="false"/></exit>
    </order>
  </orders>
</game>
