<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Olive oil</title>
  <body>
    <p><em>Olive oil</em> is the fat pressed from the fruit of the <link href="../food/olive.xml">olive tree</link>. It is the main cooking fat of the <link href="../food/mediterranean-diet.xml">Mediterranean diet</link>, and Spain usually produces more of it than any other country.</p>
    <sec>
      <title>Production</title>
      <p>The fruit is washed and crushed to a paste, stones included. Slow stirring lets tiny droplets join into larger ones, and a centrifuge then separates the oil from water and pulp. Mills work quickly, because <link href="../food/fermentation.xml">fermentation</link> in heaped fruit spoils the flavour.</p>
      <sec>
        <title>Grades</title>
        <p>Oils are graded by laboratory tests and by trained tasters.</p>
        <list>
          <item><em>Extra virgin olive oil</em> is extracted mechanically, has no defect of taste and has a free acidity of at most 0.8 percent.</item>
          <item>Virgin olive oil may have slight defects and a higher acidity.</item>
          <item>Refined olive oil has been treated to remove faults and tastes of little.</item>
        </list>
      </sec>
    </sec>
    <sec>
      <title>Health benefits</title>
      <p>The best supported health benefit of olive oil is that it lowers LDL cholesterol when it replaces butter or other sources of saturated fat. Most of its fat is oleic acid, one of the monounsaturated <link href="../food/fatty-acid.xml">fatty acids</link>. In long studies, people who eat more olive oil tend to have less heart disease, although their other habits may explain part of the difference.</p>
      <p>Extra virgin olive oil also contains vitamin E and polyphenols, which may bring further health benefits by protecting blood lipids from oxidation. Like any fat, it is rich in energy.</p>
    </sec>
    <sec>
      <title>In the kitchen</title>
      <p>Cooks fry with it, pour it over <link href="../food/bread.xml">bread</link> and shake it with vinegar to dress salads. It keeps best in a cool, dark cupboard.</p>
    </sec>
  </body>
</article>
