<?xml version="1.0" encoding="UTF-8"?>
<!-- The maps. Each is a text file, 32 cells square, in which @ is a wall. Each looks the same from all
     eight starts, which makes it fair. Keep the middle open, since the storm drives everybody there. -->
<game>
  <function name="middle">16</function>
  <function name="ring_x" of="angle radius">middle() + radius * cos(angle)</function>
  <function name="ring_y" of="angle radius">middle() + radius * sin(angle)</function>

  <!-- Weapons lie in pairs, at the two ends of a line through the middle. Line 0 is level, and each
       further line is turned by 45 degrees. -->
  <function name="pad_x" of="line end radius">ring_x(pi() * (line / 4.0 + end), radius)</function>
  <function name="pad_y" of="line end radius">ring_y(pi() * (line / 4.0 + end), radius)</function>

  <scenario name="yard" min-seats="2" max-seats="8" about="Open ground, with a few walls to hide behind.">
    <map file="maps/yard.map"/>
    <spawn type="railgun" count="2">
      <component class="Position"><x value="pad_x(0, index, 11)"/><y value="pad_y(0, index, 11)"/></component>
    </spawn>
    <spawn type="shotgun" count="2">
      <component class="Position"><x value="pad_x(1, index, 15.5)"/><y value="pad_y(1, index, 15.5)"/></component>
    </spawn>
    <spawn type="bazooka" count="2">
      <component class="Position"><x value="pad_x(2, index, 11)"/><y value="pad_y(2, index, 11)"/></component>
    </spawn>
    <spawn type="launcher" count="2">
      <component class="Position"><x value="pad_x(3, index, 15.5)"/><y value="pad_y(3, index, 15.5)"/></component>
    </spawn>
    <spawn type="medkit"><component class="Position"><x value="middle()"/><y value="middle()"/></component></spawn>
  </scenario>

  <scenario name="rooms" min-seats="2" max-seats="8" about="A hall in the middle, and tight corners around it.">
    <map file="maps/rooms.map"/>
    <spawn type="railgun" count="2">
      <component class="Position"><x value="pad_x(0, index, 13)"/><y value="pad_y(0, index, 13)"/></component>
    </spawn>
    <spawn type="shotgun" count="2">
      <component class="Position"><x value="pad_x(1, index, 17)"/><y value="pad_y(1, index, 17)"/></component>
    </spawn>
    <spawn type="bazooka" count="2">
      <component class="Position"><x value="pad_x(2, index, 13)"/><y value="pad_y(2, index, 13)"/></component>
    </spawn>
    <spawn type="launcher" count="2">
      <component class="Position"><x value="pad_x(3, index, 17)"/><y value="pad_y(3, index, 17)"/></component>
    </spawn>
    <spawn type="medkit"><component class="Position"><x value="middle()"/><y value="middle()"/></component></spawn>
  </scenario>

  <scenario name="pillars" min-seats="2" max-seats="8" about="Pillars to circle, and long lines between them.">
    <map file="maps/pillars.map"/>
    <spawn type="railgun" count="2">
      <component class="Position"><x value="pad_x(0, index, 12)"/><y value="pad_y(0, index, 12)"/></component>
    </spawn>
    <spawn type="shotgun" count="2">
      <component class="Position"><x value="pad_x(1, index, 16.25)"/><y value="pad_y(1, index, 16.25)"/></component>
    </spawn>
    <spawn type="bazooka" count="2">
      <component class="Position"><x value="pad_x(2, index, 12)"/><y value="pad_y(2, index, 12)"/></component>
    </spawn>
    <spawn type="launcher" count="2">
      <component class="Position"><x value="pad_x(3, index, 16.25)"/><y value="pad_y(3, index, 16.25)"/></component>
    </spawn>
    <spawn type="medkit"><component class="Position"><x value="middle()"/><y value="middle()"/></component></spawn>
  </scenario>
</game>
