<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="24" tileheight="24" tilecount="3" columns="3">
 <tile id="1">
  <properties><property name="blocked" type="bool" value="true"/></properties>
 </tile>
 <tile id="2" type="mine"/>
</tileset>
