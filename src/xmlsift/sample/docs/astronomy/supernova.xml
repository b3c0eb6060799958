<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Supernova</title>
  <body>
    <p>A <em>supernova</em> is the explosion of a star. For a few weeks it can rival the light of a whole <link href="../astronomy/galaxy.xml">galaxy</link>. About two are thought to occur each century in the <link href="../astronomy/milky-way.xml">Milky Way</link>, although dust hides most of them from us.</p>
    <sec>
      <title>Causes</title>
      <sec>
        <title>Core collapse</title>
        <p>At the end of <link href="../astronomy/stellar-evolution.xml">stellar evolution</link>, a massive star builds an iron core that nuclear fusion can no longer support. The core collapses in less than a second. A shock wave, helped by a flood of neutrinos, throws off the outer layers. The centre survives as a <link href="../astronomy/neutron-star.xml">neutron star</link> or, if it is too heavy, becomes a <link href="../astronomy/black-hole.xml">black hole</link>.</p>
      </sec>
      <sec>
        <title>Exploding white dwarfs</title>
        <p>A type Ia supernova occurs when a white dwarf gains matter from a companion, or merges with one, and its carbon ignites in a runaway reaction. The peak brightness can be calibrated, so these events serve to measure distance. In 1998 they showed that the expansion of the universe is speeding up.</p>
      </sec>
    </sec>
    <sec>
      <title>Making elements</title>
      <p>Supernovae scatter oxygen, silicon, iron and other heavy elements into space. The enriched gas goes into later stars and planets. Much of the iron in the <link href="../astronomy/solar-system.xml">solar system</link>, including that in human blood, was made in such explosions.</p>
    </sec>
    <sec>
      <title>Famous examples</title>
      <p>Chinese astronomers recorded a new star in 1054, whose remains are now the Crab Nebula. Kepler studied another in 1604, a few years before the telescope was invented. In 1987, detectors on Earth caught neutrinos from an explosion in the Large Magellanic Cloud.</p>
    </sec>
  </body>
</article>
