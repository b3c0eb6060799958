<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Moon</title>
  <body>
    <p>The <em>Moon</em> is the only permanent natural satellite of Earth and the fifth largest moon in the <link href="../astronomy/solar-system.xml">solar system</link>. It orbits at an average distance of about 384,000 kilometres and always turns nearly the same face towards us.</p>
    <sec>
      <title>Origin and surface</title>
      <p>The leading theory holds that a body about the size of <link href="../astronomy/mars.xml">Mars</link> struck the young Earth, and that the Moon gathered from the debris. Its bright highlands are old and heavily cratered. The dark plains are sheets of basalt that flooded great impact basins. With almost no atmosphere to wear them down, craters last for billions of years.</p>
      <sec>
        <title>Water ice</title>
        <p>Some crater floors near the poles never receive sunlight. Spacecraft have found water ice in these cold traps, although liquid water cannot persist on the surface.</p>
      </sec>
    </sec>
    <sec>
      <title>Effects on Earth</title>
      <p>The gravity of the Moon pulls more strongly on the near side of Earth than on the far side, and this difference is the main cause of the tides. When the Moon passes directly in front of the <link href="../astronomy/sun.xml">Sun</link> there is a <em>solar eclipse</em>. When it passes through the shadow of Earth there is a lunar eclipse.</p>
    </sec>
    <sec>
      <title>Exploration</title>
      <p>Galileo drew its mountains with the help of a telescope in 1609. The Soviet probe Luna 2 struck the surface in 1959. Between 1969 and 1972, six Apollo missions landed twelve people there and brought back about 382 kilograms of rock and soil.</p>
    </sec>
  </body>
</article>
