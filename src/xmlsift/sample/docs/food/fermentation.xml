<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Fermentation</title>
  <body>
    <p><em>Fermentation</em> in food is the controlled use of microbes to change an ingredient. Biochemists use the word more narrowly, for ways in which cells get energy from sugar without using oxygen.</p>
    <sec>
      <title>Main kinds</title>
      <sec>
        <title>Alcoholic fermentation</title>
        <p>In alcoholic fermentation, <link href="../food/yeast.xml">yeast</link> turns sugar into ethanol and carbon dioxide. Makers of wine and beer want the alcohol. Bakers want the gas, which makes <link href="../food/bread.xml">bread</link> dough rise. Louis Pasteur showed in the nineteenth century that the change is the work of living cells.</p>
      </sec>
      <sec>
        <title>Lactic acid fermentation</title>
        <p><link href="../food/lactic-acid-bacteria.xml">Lactic acid bacteria</link> turn sugar into lactic acid. They sour milk into <link href="../food/yogurt.xml">yogurt</link>, begin the making of most <link href="../food/cheese.xml">cheese</link> and transform salted cabbage into sauerkraut and kimchi. The process needs little equipment beyond a clean vessel that keeps out air.</p>
      </sec>
    </sec>
    <sec>
      <title>Why foods are fermented</title>
      <p>People valued fermented foods long before anyone had seen a microbe.</p>
      <list>
        <item>Acid and alcohol preserve food by holding back the organisms that spoil it, so that a harvest can last through the winter.</item>
        <item>New flavours develop, as in soy sauce and the cocoa beans used for chocolate.</item>
        <item>Bitter or harmful substances can be reduced, as in table <link href="../food/olive.xml">olives</link> and cassava.</item>
      </list>
    </sec>
    <sec>
      <title>Loose uses of the word</title>
      <p>The souring of alcohol into vinegar is called fermentation even though it needs oxygen. The darkening of black <link href="../food/tea.xml">tea</link> has traditionally carried the same name, but it is caused by enzymes of the leaf itself rather than by microbes.</p>
    </sec>
  </body>
</article>
