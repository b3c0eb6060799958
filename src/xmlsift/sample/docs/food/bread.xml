<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Bread</title>
  <body>
    <p><em>Bread</em> is a food made by cooking a dough of flour and water. Charred crumbs found in Jordan show that people made flatbread about fourteen thousand years ago, before they began to farm.</p>
    <sec>
      <title>Making a loaf</title>
      <p>Wheat flour contains proteins that join into <em>gluten</em> when they are wetted. Kneading turns the gluten into an elastic network, while salt strengthens the dough and seasons it. Rye forms a much weaker network and gives a denser loaf.</p>
      <sec>
        <title>Rising</title>
        <p>Bread dough rises because <link href="../food/yeast.xml">yeast</link> feeds on sugars from the flour and gives off carbon dioxide. The gas swells small bubbles that the gluten holds in place. This <link href="../food/fermentation.xml">fermentation</link> goes faster in a warm room, but a slow, cool rise develops more flavour. <link href="../food/sourdough.xml">Sourdough</link> relies on a living starter, whereas soda bread gets its gas from a chemical reaction.</p>
      </sec>
      <sec>
        <title>Baking</title>
        <p>In the oven the bubbles expand once more before the starch and protein set. The surface dries and grows much hotter than the crumb. There the <em>Maillard reaction</em> between sugars and amino acids makes a brown, fragrant crust, much as it darkens roasted coffee.</p>
      </sec>
    </sec>
    <sec>
      <title>At the table</title>
      <p>Bread is a staple of the <link href="../food/mediterranean-diet.xml">Mediterranean diet</link>, often eaten with <link href="../food/olive-oil.xml">olive oil</link> or <link href="../food/cheese.xml">cheese</link>. Loaves made from whole grains keep the bran and germ and so provide more fibre than white ones. Staling is largely caused by starch forming crystals again, and it happens faster in a refrigerator than on a shelf.</p>
    </sec>
  </body>
</article>
