<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Galaxy</title>
  <body>
    <p>A <em>galaxy</em> is a system of stars, gas, dust and dark matter held together by gravity. Dwarf galaxies may contain only thousands of stars, and giants contain trillions. The <link href="../astronomy/solar-system.xml">solar system</link> belongs to a large one, the <link href="../astronomy/milky-way.xml">Milky Way</link>.</p>
    <sec>
      <title>Types</title>
      <p>Edwin Hubble showed in the 1920s that the Andromeda nebula lies far outside our own galaxy. He went on to sort galaxies by their shapes.</p>
      <list>
        <item>A <em>spiral galaxy</em> has a rotating disc with arms in which new stars form.</item>
        <item>An <em>elliptical galaxy</em> is rounded and consists mostly of old stars.</item>
        <item>An <em>irregular galaxy</em> has no clear form, sometimes because a neighbour has disturbed it.</item>
      </list>
      <p>Modern surveys record too many for experts to inspect, so volunteers and <link href="../computing/neural-network.xml">neural networks</link> help to classify the images.</p>
    </sec>
    <sec>
      <title>Dark matter</title>
      <p>In the 1970s Vera Rubin and others found that the outer parts of spiral galaxies rotate too fast to be held by the visible material. The usual explanation is a halo of <em>dark matter</em>, which has mass but gives off no light. The bending of light by clusters of galaxies supports this view. What the substance consists of is unknown.</p>
    </sec>
    <sec>
      <title>Active galaxies</title>
      <p>Most large galaxies have a <link href="../astronomy/black-hole.xml">supermassive black hole</link> at the centre. When much gas falls towards it, the nucleus can outshine all the stars and is seen as a quasar. Its outflows, along with <link href="../astronomy/supernova.xml">supernova</link> explosions, heat the surrounding gas and can slow the birth of stars.</p>
    </sec>
  </body>
</article>
