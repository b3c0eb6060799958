<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Lactic acid bacteria</title>
  <body>
    <p><em>Lactic acid bacteria</em> are a group of microbes that get their energy by turning sugar into lactic acid. They live on plants, in milk and in the bodies of animals, and they are responsible for many kinds of food <link href="../food/fermentation.xml">fermentation</link>.</p>
    <sec>
      <title>Biology</title>
      <p>The cells are rods or spheres and do not form spores. They have no need of oxygen, although most tolerate it. Some species make almost nothing but lactic acid from glucose, while others also give off carbon dioxide and ethanol or acetic acid. Well-known genera include <em>Lactobacillus</em>, <em>Lactococcus</em> and <em>Leuconostoc</em>.</p>
    </sec>
    <sec>
      <title>Role in food</title>
      <sec>
        <title>Preservation</title>
        <p>As acid builds up, most organisms that spoil food or cause illness can no longer grow. Salt gives the lactic acid bacteria a head start, because they bear it better than many competitors. Some also release small proteins that kill rival bacteria. One of these, nisin, is used as a food preservative.</p>
      </sec>
      <sec>
        <title>Products</title>
        <list>
          <item>In milk they make <link href="../food/yogurt.xml">yogurt</link> and sour the curd for <link href="../food/cheese.xml">cheese</link>.</item>
          <item>In a <link href="../food/sourdough.xml">sourdough starter</link> they live beside wild <link href="../food/yeast.xml">yeast</link> and give the bread its tang.</item>
          <item>In brine they ferment cabbage, cucumbers and table <link href="../food/olive.xml">olives</link>.</item>
          <item>In wine they convert sharp malic acid into softer lactic acid.</item>
        </list>
      </sec>
    </sec>
    <sec>
      <title>Probiotics</title>
      <p>Certain strains are sold as probiotics, with claims of health benefits for the gut. The evidence depends on the strain and the condition, and a result for one product cannot be assumed to hold for another.</p>
    </sec>
  </body>
</article>
