<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Yogurt</title>
  <body>
    <p><em>Yogurt</em> is milk that has been thickened and soured by <link href="../food/lactic-acid-bacteria.xml">lactic acid bacteria</link>. It has long been made by herding peoples of western and central Asia and the Balkans, and its English name comes from Turkish.</p>
    <sec>
      <title>Production</title>
      <p>The milk is first heated to about 85 degrees Celsius, which kills unwanted microbes and unfolds the whey proteins so that the result will be firmer. After it has cooled to about 43 degrees, a culture of <em>Streptococcus thermophilus</em> and <em>Lactobacillus delbrueckii</em> subspecies <em>bulgaricus</em> is stirred in.</p>
      <p>Over several hours of <link href="../food/fermentation.xml">fermentation</link>, the bacteria turn some of the milk sugar into lactic acid. The acid makes the casein proteins link into a soft gel. Chilling then slows the culture before the taste becomes too sharp.</p>
      <sec>
        <title>Strained yogurt</title>
        <p>Draining away whey gives a thicker food with more protein, often sold as Greek yogurt. Longer straining gives labneh, which resembles a fresh <link href="../food/cheese.xml">cheese</link> and is served with <link href="../food/olive-oil.xml">olive oil</link> and <link href="../food/bread.xml">bread</link>.</p>
      </sec>
    </sec>
    <sec>
      <title>Nutrition</title>
      <p>Yogurt supplies protein, calcium and vitamin B12. Many people who digest lactose poorly tolerate it better than milk, because the live bacteria help to break down that sugar. Other health benefits are less firmly established, and flavoured products may contain a good deal of added sugar.</p>
    </sec>
    <sec>
      <title>In cooking</title>
      <p>Plain yogurt is common in the eastern forms of the <link href="../food/mediterranean-diet.xml">Mediterranean diet</link>, where it is mixed with cucumber and garlic. South Asian cooks use it in marinades, sauces and the drink lassi.</p>
    </sec>
  </body>
</article>
