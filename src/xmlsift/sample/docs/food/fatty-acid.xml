<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Fatty acid</title>
  <body>
    <p>A <em>fatty acid</em> is a chain of carbon and hydrogen atoms with an acid group at one end. Most fat in food consists of triglycerides, in which three fatty acids are attached to one molecule of glycerol.</p>
    <sec>
      <title>Kinds</title>
      <p>Chemists sort the chains by the number of double bonds between their carbon atoms.</p>
      <list>
        <item><em>Saturated</em> chains have none. They are plentiful in butter, <link href="../food/cheese.xml">cheese</link> and the cocoa butter of chocolate.</item>
        <item><em>Monounsaturated</em> chains have one. Oleic acid, the chief fatty acid of <link href="../food/olive-oil.xml">olive oil</link>, is an example.</item>
        <item><em>Polyunsaturated</em> chains have two or more, and abound in sunflower oil, walnuts and oily fish.</item>
      </list>
      <p>Straight chains pack closely together, so saturated fat is usually solid at room temperature. Most natural double bonds put a bend in the chain, which helps to keep an oil liquid.</p>
    </sec>
    <sec>
      <title>Diet and health</title>
      <p>Replacing saturated fat with unsaturated fat, such as that in rapeseed oil or olive oil, lowers LDL cholesterol, a cause of heart disease. This is one proposed reason for the good record of the <link href="../food/mediterranean-diet.xml">Mediterranean diet</link>. Trans fat from partly hardened oils raises the risk, and many countries restrict it.</p>
      <p>The human body cannot make linoleic acid or alpha-linolenic acid, so both must come from food.</p>
    </sec>
    <sec>
      <title>Spoilage</title>
      <p>Oxygen attacks fats near their double bonds and breaks them into smaller molecules with a stale smell. Heat and light speed up the process, which is why delicate oils are sold in dark bottles or tins.</p>
    </sec>
  </body>
</article>
