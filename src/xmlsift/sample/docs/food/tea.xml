<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Tea</title>
  <body>
    <p><em>Tea</em> is a drink made by steeping the leaves of the shrub <em>Camellia sinensis</em> in hot water. The custom began in China, which is still the largest producer. India, Kenya and Sri Lanka also grow large crops.</p>
    <sec>
      <title>Kinds of tea</title>
      <p>The main kinds come from the same species and differ in how far the picked leaf is allowed to oxidise. This browning is often called <link href="../food/fermentation.xml">fermentation</link>, although it is the work of enzymes in the leaf.</p>
      <list>
        <item><em>Green tea</em> is steamed or heated in a pan soon after picking, which stops the enzymes and keeps the colour.</item>
        <item><em>Oolong</em> is bruised and partly oxidised.</item>
        <item><em>Black tea</em> is rolled or cut and then fully oxidised before it is dried.</item>
      </list>
      <sec>
        <title>Fermented teas</title>
        <p>Dark teas such as pu-erh really are ripened by microbes. Kombucha is sweetened tea fermented by <link href="../food/yeast.xml">yeast</link> and acetic acid bacteria, which give it a taste of vinegar.</p>
      </sec>
    </sec>
    <sec>
      <title>Preparation</title>
      <p>Black tea is usually brewed with water just off the boil, while green tea tastes less bitter when the water is cooler. In Morocco it is served with mint and sugar, and in India it is often simmered with milk and spices.</p>
    </sec>
    <sec>
      <title>Caffeine and health</title>
      <p>A cup of tea usually holds about half as much caffeine as a cup of brewed coffee. Like <link href="../food/olive-oil.xml">extra virgin olive oil</link>, the leaf contains polyphenols. Surveys link tea drinking with somewhat less heart disease, but they do not prove that the drink itself causes the health benefit.</p>
    </sec>
  </body>
</article>
