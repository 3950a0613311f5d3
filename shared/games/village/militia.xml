<?xml version="1.0" encoding="UTF-8"?>
<!-- The squad is an entity with a planner of its own. It hands out roles, and gives its members orders
     to match. -->
<game>
  <components>
    <component name="Squad" requires="Position">
      <field name="threat" type="entity"/>
      <on event="help" within="30"><set field="threat" to="threat"/></on>
    </component>
    <component name="Member">
      <field name="squad" type="entity"/>
      <field name="role" type="enum" values="reserve vanguard flanker"/>
    </component>
  </components>

  <orders name="Duties" max="4">
    <order name="go" runs="Approach" until="distance(self, place) &lt; 2.5" fails="not alive(place)">
      <arg name="place" type="entity"/>
      <enter><set field="Approach.target" to="place"/></enter>
    </order>
    <order name="attack" runs="Approach Strike" ready="alive(foe)" otherwise="drop" until="not alive(foe)">
      <arg name="foe" type="entity"/>
      <enter><set field="Approach.target" to="foe"/></enter>
    </order>
  </orders>

  <goap name="Tactics" requires="Squad">
    <fact name="threatened" sense="alive(Squad.threat)"/>
    <fact name="has_roles"/>
    <fact name="deployed"/>

    <!-- On entry, so that the members have their roles by the time that the next step reads them. -->
    <action name="hand_out_roles" pre="threatened" effect="has_roles">
      <enter>
        <let name="strongest" value="best(m in Member where m.Member.squad = self, m.Health.hp)"/>
        <let name="closest" value="nearest(m in Member of Squad.threat where m.Member.squad = self and m != strongest)"/>
        <each name="m" in="Member" where="m.Member.squad = self">
          <set field="m.Member.role" to="if(m = strongest, vanguard, if(m = closest, flanker, reserve))"/>
        </each>
      </enter>
    </action>
    <action name="close_in" pre="has_roles" effect="!threatened deployed" until="not alive(Squad.threat)">
      <enter>
        <each name="m" in="Member" where="m.Member.squad = self">
          <!-- The flanker goes round by the south post, and the reserve follows in its own time. -->
          <cancel orders="Duties" entity="m"/>
          <issue order="go" to="m" mode="append" when="m.Member.role = flanker"><place value="@south_post"/></issue>
          <issue order="attack" to="m" mode="append" at="tick + if(m.Member.role = reserve, 100, 0)">
            <foe value="Squad.threat"/>
          </issue>
        </each>
      </enter>
    </action>
    <action name="recall" pre="!threatened" effect="!deployed !has_roles">
      <done>
        <each name="m" in="Member" where="m.Member.squad = self">
          <set field="m.Member.role" to="reserve"/>
          <issue order="go" to="m"><place value="self"/></issue>
        </each>
      </done>
    </action>

    <goal name="be_safe" want="!threatened" priority="2"/>
    <goal name="stand_down" want="!deployed"/>
  </goap>

  <types>
    <type name="squad"><component class="Tactics"/></type>
    <type name="militiaman" extends="walker">
      <component class="Member"/>
      <component class="Duties"/>
      <component class="Travel"><speed value="0.3"/></component>
      <component class="Watcher"/>
    </type>
  </types>
</game>
