<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Sun</title>
  <body>
    <p>The <em>Sun</em> is the star at the centre of the <link href="../astronomy/solar-system.xml">solar system</link>. It is a ball of hot plasma, mostly hydrogen and helium, about 109 times as wide as Earth. Its light takes a little over eight minutes to reach us.</p>
    <sec>
      <title>Source of energy</title>
      <p>The Sun shines by <em>nuclear fusion</em>. In its core, at about 15 million degrees, a chain of reactions joins hydrogen nuclei into helium. The helium weighs slightly less than the hydrogen that made it, and the difference is released as energy. This works its way outward, first by radiation and then by convection. Neutrinos from the core, detected on Earth, confirm the account.</p>
    </sec>
    <sec>
      <title>Magnetic activity</title>
      <p>Sunspots are cooler patches where a strong magnetic field hinders the flow of heat. Their number rises and falls in a cycle of about eleven years. Flares and eruptions can disturb radio signals and cause auroras.</p>
      <sec>
        <title>Corona and solar wind</title>
        <p>The thin outer atmosphere, or corona, can be seen when the <link href="../astronomy/moon.xml">Moon</link> covers the disc in a total solar eclipse. It streams away as the solar wind, which has helped to strip <link href="../astronomy/mars.xml">Mars</link> of its air.</p>
      </sec>
    </sec>
    <sec>
      <title>Future</title>
      <p>The Sun is about halfway through its time on the main sequence, the longest stage of <link href="../astronomy/stellar-evolution.xml">stellar evolution</link>. In roughly five billion years it will swell into a red giant, then shed its outer layers and end as a white dwarf. It is far too light to explode as a <link href="../astronomy/supernova.xml">supernova</link>.</p>
    </sec>
  </body>
</article>
