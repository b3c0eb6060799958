<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Neutron star</title>
  <body>
    <p>A <em>neutron star</em> is the collapsed core of a massive star, left behind by a <link href="../astronomy/supernova.xml">supernova</link>. It typically packs about 1.4 times the mass of the <link href="../astronomy/sun.xml">Sun</link> into a ball some 24 kilometres across.</p>
    <sec>
      <title>Structure</title>
      <p>During the collapse, electrons and protons are squeezed together into neutrons. Beneath a solid crust, the matter is as dense as an atomic nucleus or denser. Quantum pressure and nuclear forces hold it up against gravity, but only to a limit. Above roughly two to three solar masses, the object must collapse into a <link href="../astronomy/black-hole.xml">black hole</link>.</p>
    </sec>
    <sec>
      <title>Pulsars</title>
      <p>Many neutron stars spin rapidly and have a strong magnetic field. They send out beams of radio waves that sweep past Earth as regular pulses. Jocelyn Bell Burnell noticed the first such <em>pulsar</em> in 1967, in the records of a radio telescope. The fastest turn hundreds of times a second. Their timing is so steady that small irregularities revealed the first confirmed <link href="../astronomy/exoplanet.xml">exoplanets</link>.</p>
    </sec>
    <sec>
      <title>Mergers</title>
      <p>Two neutron stars in a close orbit lose energy as <em>gravitational waves</em> and spiral together, as general relativity predicts. In 2017 the LIGO and Virgo observatories recorded such a merger in a <link href="../astronomy/galaxy.xml">galaxy</link> about 130 million light years away. A burst of gamma rays arrived less than two seconds later.</p>
      <p>The glow that followed showed that the debris was making heavy elements. Collisions of this kind are thought to be an important source of gold and platinum.</p>
    </sec>
  </body>
</article>
