<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Yeast</title>
  <body>
    <p><em>Yeast</em> is a name for fungi that live mainly as single cells. Well over a thousand species are known, but one, <em>Saccharomyces cerevisiae</em>, does most of the work in bakeries, breweries and wineries.</p>
    <sec>
      <title>Biology</title>
      <p>A cell of this species is a few thousandths of a millimetre across. It multiplies by growing a bud that eventually breaks away. When oxygen is scarce or sugar is plentiful, it lives by <link href="../food/fermentation.xml">alcoholic fermentation</link>, turning sugar into ethanol and carbon dioxide.</p>
    </sec>
    <sec>
      <title>Uses in food</title>
      <sec>
        <title>Baking</title>
        <p>In <link href="../food/bread.xml">bread</link> dough the carbon dioxide is trapped by gluten, so the dough rises. Bakers buy yeast as moist blocks or dry granules, or keep wild yeast in a <link href="../food/sourdough.xml">sourdough starter</link>. Cold slows the cells, too much salt hinders them, and the heat of the oven kills them.</p>
      </sec>
      <sec>
        <title>Brewing and winemaking</title>
        <p>Brewers choose strains for the aromas they make and the temperatures they prefer. Lager is fermented in the cold by a hybrid of two species. In wine, yeast consumes the sugar of grape juice until it runs out or until the alcohol becomes too strong for the cells.</p>
      </sec>
    </sec>
    <sec>
      <title>In the laboratory</title>
      <p>Yeast is cheap to grow and shares much of its basic machinery with human cells, which makes it a favourite organism for experiments. In 1996 it became the first eukaryote to have its whole genome sequenced. Engineered strains now manufacture insulin, vaccines and an enzyme used to curdle milk for <link href="../food/cheese.xml">cheese</link>.</p>
    </sec>
  </body>
</article>
