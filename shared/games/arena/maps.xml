<?xml version="1.0" encoding="UTF-8"?>
<!-- The maps. Each is a text file, 32 cells square, in which @ is a wall. Each looks the same from all
     eight starts, which makes it fair. Keep the middle open, since the storm drives everybody there. -->
<game>
  <function name="middle">vector(16, 16)</function>
  <function name="ring" of="angle radius">middle() + radius * direction(angle)</function>

  <!-- Weapons lie in pairs, at the two ends of a line through the middle. Line 0 is level, and each
       further line is turned by 45 degrees. -->
  <function name="pad" of="line end radius">ring(pi() * (line / 4.0 + end), radius)</function>

  <scenario name="yard" min-seats="2" max-seats="8" about="Open ground, with a few walls to hide behind.">
    <map file="maps/yard.map"/>
    <spawn type="railgun" count="2"><component class="Position"><xy value="pad(0, index, 11)"/></component></spawn>
    <spawn type="shotgun" count="2"><component class="Position"><xy value="pad(1, index, 15.5)"/></component></spawn>
    <spawn type="bazooka" count="2"><component class="Position"><xy value="pad(2, index, 11)"/></component></spawn>
    <spawn type="launcher" count="2"><component class="Position"><xy value="pad(3, index, 15.5)"/></component></spawn>
    <spawn type="medkit"><component class="Position"><xy value="middle()"/></component></spawn>
  </scenario>

  <scenario name="rooms" min-seats="2" max-seats="8" about="A hall in the middle, and tight corners around it.">
    <map file="maps/rooms.map"/>
    <spawn type="railgun" count="2"><component class="Position"><xy value="pad(0, index, 13)"/></component></spawn>
    <spawn type="shotgun" count="2"><component class="Position"><xy value="pad(1, index, 17)"/></component></spawn>
    <spawn type="bazooka" count="2"><component class="Position"><xy value="pad(2, index, 13)"/></component></spawn>
    <spawn type="launcher" count="2"><component class="Position"><xy value="pad(3, index, 17)"/></component></spawn>
    <spawn type="medkit"><component class="Position"><xy value="middle()"/></component></spawn>
  </scenario>

  <scenario name="pillars" min-seats="2" max-seats="8" about="Pillars to circle, and long lines between them.">
    <map file="maps/pillars.map"/>
    <spawn type="railgun" count="2"><component class="Position"><xy value="pad(0, index, 12)"/></component></spawn>
    <spawn type="shotgun" count="2"><component class="Position"><xy value="pad(1, index, 16.25)"/></component></spawn>
    <spawn type="bazooka" count="2"><component class="Position"><xy value="pad(2, index, 12)"/></component></spawn>
    <spawn type="launcher" count="2"><component class="Position"><xy value="pad(3, index, 16.25)"/></component></spawn>
    <spawn type="medkit"><component class="Position"><xy value="middle()"/></component></spawn>
  </scenario>
</game>
