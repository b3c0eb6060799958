<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Exoplanet</title>
  <body>
    <p>An <em>exoplanet</em> is a planet outside the <link href="../astronomy/solar-system.xml">solar system</link>. The first confirmed examples were reported in 1992, in orbit around a <link href="../astronomy/neutron-star.xml">neutron star</link>. A planet of a star like the <link href="../astronomy/sun.xml">Sun</link> followed in 1995, and thousands are now known in the <link href="../astronomy/milky-way.xml">Milky Way</link>.</p>
    <sec>
      <title>Detection</title>
      <p>A planet is far fainter than its star, so most are detected indirectly.</p>
      <sec>
        <title>Transit method</title>
        <p>When a planet crosses in front of its star, the star dims slightly. The depth of the dip gives the size of the planet relative to the star, and the interval between dips gives its year. The Kepler space telescope found more than 2,600 planets in this way. <link href="../computing/machine-learning.xml">Machine learning</link> helps to tell real transits from false alarms.</p>
      </sec>
      <sec>
        <title>Radial velocity</title>
        <p>An orbiting planet makes its star move back and forth, which shifts the lines in the spectrum of the star. The size of the shift gives a minimum mass for the planet. Together with a transit, it reveals the density.</p>
      </sec>
    </sec>
    <sec>
      <title>Variety</title>
      <p><em>Hot Jupiters</em> are gas giants like <link href="../astronomy/jupiter.xml">Jupiter</link> that orbit in just a few days. Planets between Earth and Neptune in size are much more common, although our own system has none.</p>
    </sec>
    <sec>
      <title>Habitable zone</title>
      <p>The habitable zone is the range of distances from a star at which a rocky planet could keep liquid water on its surface. Lying there is no guarantee, as the thin air and dry ground of <link href="../astronomy/mars.xml">Mars</link> suggest. No sign of life on an exoplanet has been confirmed.</p>
    </sec>
  </body>
</article>
