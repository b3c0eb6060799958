<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Olive</title>
  <body>
    <p>The <em>olive</em> is a small evergreen tree, <em>Olea europaea</em>, and also the name of its fruit. People around the Mediterranean Sea have grown it for some six thousand years, chiefly to make <link href="../food/olive-oil.xml">olive oil</link>.</p>
    <sec>
      <title>Cultivation</title>
      <p>The olive tree suits places with mild, wet winters and long, dry summers. Its narrow leaves, silvery underneath, lose little water, and it tolerates stony ground on which wheat would fail. Hard frost can kill the branches, but new shoots often rise from the base. Some trees live for many centuries.</p>
      <sec>
        <title>Harvest</title>
        <p>In the northern hemisphere picking runs from autumn into winter. Workers comb the fruit into nets, or machines shake the trunks. Most of the crop goes straight to a mill, where it is crushed for oil. An early harvest gives less oil, with a greener and more peppery taste.</p>
      </sec>
    </sec>
    <sec>
      <title>Table olives</title>
      <p>A fresh olive is too bitter to enjoy, mainly because of a compound called oleuropein. Curing removes the bitterness. In the Spanish style, green fruit is soaked in lye, rinsed and left in brine, where <link href="../food/lactic-acid-bacteria.xml">lactic acid bacteria</link> carry out a slow <link href="../food/fermentation.xml">fermentation</link> that preserves it. In the Greek style, ripe fruit goes directly into brine for several months.</p>
      <p>Table olives are a familiar part of the <link href="../food/mediterranean-diet.xml">Mediterranean diet</link>, served with <link href="../food/bread.xml">bread</link> and <link href="../food/cheese.xml">cheese</link>. They contain the same fat as olive oil, but any health benefit has to be weighed against their large amount of salt.</p>
    </sec>
  </body>
</article>
