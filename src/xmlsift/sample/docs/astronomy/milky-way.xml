<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Milky Way</title>
  <body>
    <p>The <em>Milky Way</em> is the <link href="../astronomy/galaxy.xml">galaxy</link> that contains the <link href="../astronomy/solar-system.xml">solar system</link>. From a dark place it appears as a pale band across the night sky. Galileo turned a telescope on the band and saw that it is made of a multitude of faint stars.</p>
    <sec>
      <title>Structure</title>
      <p>The Milky Way is a barred spiral galaxy with between 100 and 400 billion stars. Its disc is about 100,000 light years across, and the arms are rich in gas and dust. The <link href="../astronomy/sun.xml">Sun</link> takes roughly 230 million years to travel once around the centre.</p>
      <sec>
        <title>Galactic centre</title>
        <p>Dust hides the centre in visible light, but infrared and radio waves pass through. By following stars that race around an unseen point, astronomers have shown that it holds a <link href="../astronomy/black-hole.xml">supermassive black hole</link> of about four million solar masses, called Sagittarius A*. The Event Horizon Telescope released an image of it in 2022.</p>
      </sec>
      <sec>
        <title>Halo</title>
        <p>Old stars and globular clusters surround the disc, and their ages are estimated from models of <link href="../astronomy/stellar-evolution.xml">stellar evolution</link>. The speeds of distant stars and satellite galaxies indicate a much larger halo of <em>dark matter</em>, which makes up most of the total mass.</p>
      </sec>
    </sec>
    <sec>
      <title>Neighbours</title>
      <p>The Milky Way and the Andromeda galaxy are the largest members of the Local Group. They are approaching each other and may merge billions of years from now. The two Magellanic Clouds are much smaller companions, easily seen from the southern hemisphere.</p>
    </sec>
  </body>
</article>
