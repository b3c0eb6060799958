<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Cheese</title>
  <body>
    <p><em>Cheese</em> is made by curdling milk and separating the solid curd from the watery whey. It concentrates the protein and fat of milk from cows, sheep, goats or buffalo into a food that is easier to store and carry.</p>
    <sec>
      <title>Making cheese</title>
      <p>Most recipes begin with <link href="../food/lactic-acid-bacteria.xml">lactic acid bacteria</link>, which turn milk sugar into lactic acid, as they do in <link href="../food/yogurt.xml">yogurt</link>. The maker then adds <em>rennet</em>, whose enzymes cause the casein proteins to clump. The curd is cut, drained, salted and shaped. Smaller pieces and more heat drive out more whey and give a harder cheese.</p>
      <sec>
        <title>Ripening</title>
        <p>During weeks or years in a cool room, enzymes break proteins into savoury fragments and release <link href="../food/fatty-acid.xml">fatty acids</link> from the fat. Moulds form the white coat of Camembert and the blue veins of Roquefort. The holes in Emmental are bubbles of carbon dioxide from a second <link href="../food/fermentation.xml">fermentation</link>.</p>
      </sec>
    </sec>
    <sec>
      <title>Styles</title>
      <list>
        <item>Fresh cheeses, such as mozzarella, are eaten soon after they are made.</item>
        <item>Brined cheeses, such as feta, are kept in salt water and are common in the <link href="../food/mediterranean-diet.xml">Mediterranean diet</link>.</item>
        <item>Hard cheeses, such as Parmesan, may mature for two years or more.</item>
      </list>
    </sec>
    <sec>
      <title>Nutrition</title>
      <p>Cheese is rich in calcium and protein, and often also in salt and saturated fat. Long-ripened kinds contain almost no lactose, since most leaves with the whey and bacteria consume the rest. With <link href="../food/bread.xml">bread</link>, it has long made a portable meal for people who work outdoors.</p>
    </sec>
  </body>
</article>
