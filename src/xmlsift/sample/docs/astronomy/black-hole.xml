<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Black hole</title>
  <body>
    <p>A <em>black hole</em> is a region of space where gravity is so strong that nothing, not even light, can leave. Such objects are predicted by general relativity, and several independent kinds of observation show that they exist.</p>
    <sec>
      <title>Event horizon</title>
      <p>The boundary of a black hole is its <em>event horizon</em>. It is not a material surface, but the limit beyond which no signal can reach the outside. Its radius grows in proportion to mass. For a body as heavy as the <link href="../astronomy/sun.xml">Sun</link> that does not spin, the radius would be about three kilometres.</p>
    </sec>
    <sec>
      <title>Kinds</title>
      <sec>
        <title>Stellar black holes</title>
        <p>When a massive star reaches the end of <link href="../astronomy/stellar-evolution.xml">stellar evolution</link>, its core collapses. If the core is too heavy to become a <link href="../astronomy/neutron-star.xml">neutron star</link>, it forms a black hole, with or without a bright <link href="../astronomy/supernova.xml">supernova</link>.</p>
      </sec>
      <sec>
        <title>Supermassive black holes</title>
        <p>Most large <link href="../astronomy/galaxy.xml">galaxies</link> have a supermassive black hole at the centre, with millions or billions of solar masses. The one in the <link href="../astronomy/milky-way.xml">Milky Way</link> is called Sagittarius A*. How they grew so large early in cosmic history is an open question.</p>
      </sec>
    </sec>
    <sec>
      <title>Observation</title>
      <p>Gas falling towards a black hole grows hot and can shine in X-rays. In 2019 the Event Horizon Telescope, a network of radio telescopes, published an image of the glowing ring around the supermassive black hole in the galaxy M87.</p>
      <p>In 2015 LIGO made the first direct detection of gravitational waves. They came from the merger of two black holes, each of roughly thirty solar masses.</p>
    </sec>
  </body>
</article>
