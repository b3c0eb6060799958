<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Mars</title>
  <body>
    <p><em>Mars</em> is the fourth planet from the <link href="../astronomy/sun.xml">Sun</link> and the second smallest in the <link href="../astronomy/solar-system.xml">solar system</link>. It is a cold desert about half as wide as Earth, coloured red by iron oxides in its dust. Two small moons, Phobos and Deimos, circle it.</p>
    <sec>
      <title>Surface and atmosphere</title>
      <p>Olympus Mons, a broad volcano, stands more than twice as high as Mount Everest. The canyons of Valles Marineris stretch for about 4,000 kilometres. The southern highlands are crowded with craters, like those of the <link href="../astronomy/moon.xml">Moon</link>.</p>
      <p>The atmosphere is mostly carbon dioxide, at less than one percent of the pressure on Earth. Even so, winds can raise dust storms that cover the whole planet.</p>
    </sec>
    <sec>
      <title>Water on Mars</title>
      <p>Dry valleys, deltas and clay minerals show that <em>liquid water</em> flowed on Mars more than three billion years ago. The planet later lost much of its atmosphere, partly to the solar wind, and the surface became too cold and the air too thin for lakes. Large amounts of water ice remain in the polar caps and under the ground.</p>
      <sec>
        <title>Search for life</title>
        <p>The rover Curiosity found that Gale crater once held a lake in which microbes could have lived. Perseverance landed in 2021 to collect rocks near an ancient river delta. No life, past or present, has been confirmed.</p>
      </sec>
    </sec>
    <sec>
      <title>Observation</title>
      <p>Mars comes close to Earth about every 26 months. At those times a small telescope can show its polar caps, and it may briefly rival <link href="../astronomy/jupiter.xml">Jupiter</link> in brightness.</p>
    </sec>
  </body>
</article>
