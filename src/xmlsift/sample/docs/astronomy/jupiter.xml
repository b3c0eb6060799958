<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Jupiter</title>
  <body>
    <p><em>Jupiter</em> is the fifth planet from the <link href="../astronomy/sun.xml">Sun</link> and the largest in the <link href="../astronomy/solar-system.xml">solar system</link>. This gas giant has more than twice the mass of all the other planets together, and it takes almost twelve years to complete an orbit.</p>
    <sec>
      <title>Atmosphere and interior</title>
      <p>Jupiter consists mainly of hydrogen and helium and has no solid surface. It spins once in about ten hours, and strong winds draw its clouds into light and dark bands. The Great Red Spot is a storm that has been watched continuously since the nineteenth century. Deep inside, pressure turns hydrogen into a liquid metal, whose currents generate a powerful magnetic field.</p>
    </sec>
    <sec>
      <title>Moons</title>
      <p>Galileo saw the four largest moons through his telescope in 1610. They showed that not everything circles Earth. Io is covered with active volcanoes, Callisto is heavily cratered, and Ganymede is wider than the planet Mercury.</p>
      <sec>
        <title>Europa</title>
        <p>Europa is slightly smaller than our own <link href="../astronomy/moon.xml">Moon</link>. Its cracked shell of water ice very probably covers a salty ocean of <em>liquid water</em>, kept warm by tidal flexing. Magnetic measurements provide the strongest evidence. The ocean is among the most promising places to search for life beyond Earth.</p>
      </sec>
    </sec>
    <sec>
      <title>Influence</title>
      <p>The gravity of Jupiter opens gaps in the asteroid belt and redirects comets, one of which broke apart and hit the planet in 1994. Spacecraft use the same pull to gain speed. Astronomers also take its mass as a unit for describing giant <link href="../astronomy/exoplanet.xml">exoplanets</link>.</p>
    </sec>
  </body>
</article>
