<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Solar system</title>
  <body>
    <p>The <em>solar system</em> consists of the <link href="../astronomy/sun.xml">Sun</link> and everything held in orbit by its gravity. It lies in the disc of the <link href="../astronomy/milky-way.xml">Milky Way</link>, about 26,000 light years from the centre. The Sun contains more than 99 percent of its mass.</p>
    <sec>
      <title>Formation</title>
      <p>The solar system formed about 4.6 billion years ago, when part of a cloud of gas and dust collapsed. Most of the material gathered in the middle, and the rest settled into a spinning disc. Grains stuck together and grew into planets. Near the young Sun only rock and metal could stay solid, while farther out ice added to the supply.</p>
    </sec>
    <sec>
      <title>Planets</title>
      <sec>
        <title>Inner planets</title>
        <p>Mercury, Venus, Earth and <link href="../astronomy/mars.xml">Mars</link> are small, rocky worlds with metal cores. Earth is the only one with oceans of liquid water today, and the only one with a large satellite, the <link href="../astronomy/moon.xml">Moon</link>.</p>
      </sec>
      <sec>
        <title>Outer planets</title>
        <p><link href="../astronomy/jupiter.xml">Jupiter</link> and Saturn are <em>gas giants</em>, made mostly of hydrogen and helium. Uranus and Neptune hold a larger share of heavier substances and are called ice giants. All four have rings and many moons.</p>
      </sec>
    </sec>
    <sec>
      <title>Small bodies</title>
      <list>
        <item>The asteroid belt lies between Mars and Jupiter.</item>
        <item>The Kuiper belt, beyond Neptune, contains Pluto and many other icy objects.</item>
        <item>The distant Oort cloud has not been seen directly, but is inferred from the orbits of comets.</item>
      </list>
      <p>The discovery of <link href="../astronomy/exoplanet.xml">exoplanets</link> has shown that other planetary systems can be arranged very differently from ours.</p>
    </sec>
  </body>
</article>
