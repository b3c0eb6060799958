<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Sourdough</title>
  <body>
    <p><em>Sourdough</em> is <link href="../food/bread.xml">bread</link> raised by a living culture of wild <link href="../food/yeast.xml">yeast</link> and <link href="../food/lactic-acid-bacteria.xml">lactic acid bacteria</link>. It was a usual way to leaven a loaf for thousands of years before factories began to supply yeast to bakers.</p>
    <sec>
      <title>The starter</title>
      <p>A sourdough starter begins as a paste of flour and water left at room temperature. The baker regularly discards a portion and feeds the rest with fresh flour. Over a week or two, microbes that tolerate acid take over, and the mixture begins to rise and fall predictably. They come mostly from the flour and the surroundings of the bakery.</p>
      <sec>
        <title>Keeping it alive</title>
        <p>A starter on the counter needs feeding about once a day. In a refrigerator it slows down and can wait a week or more. A culture that shows furry mould should be thrown away.</p>
      </sec>
    </sec>
    <sec>
      <title>Fermentation</title>
      <p>Two kinds of <link href="../food/fermentation.xml">fermentation</link> run side by side in the dough. Wild yeast makes most of the carbon dioxide that lifts it. The lactic acid bacteria, which greatly outnumber the yeast cells, make lactic acid and often acetic acid, the acid of vinegar. Together these give the loaf its sour taste and delay the growth of mould.</p>
    </sec>
    <sec>
      <title>Regional breads</title>
      <p>Sourdough is especially useful with rye, because acid restrains the enzymes that would otherwise make the crumb sticky. Dark rye loaves are common in Germany and around the Baltic Sea. San Francisco is known for a sharp white loaf associated with the gold rush.</p>
    </sec>
  </body>
</article>
