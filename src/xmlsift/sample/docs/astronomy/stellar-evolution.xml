<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Stellar evolution</title>
  <body>
    <p><em>Stellar evolution</em> is the sequence of changes that a star goes through during its life. The course is set mostly by mass. The heaviest stars last a few million years, while the lightest will outlive the present age of the universe many times over.</p>
    <sec>
      <title>Birth and main sequence</title>
      <p>Stars form when dense parts of a cold cloud of gas and dust collapse. The centre heats up until <em>nuclear fusion</em> begins to turn hydrogen into helium. The energy released keeps the gas hot enough for its pressure to balance gravity. A star in this long, steady stage, like the <link href="../astronomy/sun.xml">Sun</link> today, is on the main sequence.</p>
    </sec>
    <sec>
      <title>Final stages</title>
      <sec>
        <title>Stars like the Sun</title>
        <p>When the hydrogen in its core is spent, the star expands into a red giant. It later fuses helium into carbon and oxygen, and finally casts off its outer layers. The exposed core is a <em>white dwarf</em>, about as large as Earth, which slowly cools.</p>
      </sec>
      <sec>
        <title>Massive stars</title>
        <p>A star born with more than about eight solar masses goes on to make heavier elements, usually ending with a core of iron. Fusing iron yields no energy, so the core collapses, often setting off a <link href="../astronomy/supernova.xml">supernova</link>. What remains is a <link href="../astronomy/neutron-star.xml">neutron star</link> or a <link href="../astronomy/black-hole.xml">black hole</link>.</p>
      </sec>
    </sec>
    <sec>
      <title>Evidence</title>
      <p>Nobody can watch one star through its whole life. Astronomers instead compare star clusters in the <link href="../astronomy/milky-way.xml">Milky Way</link>. The members of a cluster share an age, so their differences reveal the effect of mass.</p>
    </sec>
  </body>
</article>
