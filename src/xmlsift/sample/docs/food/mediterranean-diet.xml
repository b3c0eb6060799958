<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Mediterranean diet</title>
  <body>
    <p>The <em>Mediterranean diet</em> is a way of eating modelled on the habits of Crete, other parts of Greece and southern Italy in the middle of the twentieth century. It is a general pattern rather than a fixed menu, and it differs from one coast to the next.</p>
    <sec>
      <title>Typical foods</title>
      <p>Plants supply most of the meal, and red meat and sweets appear only occasionally.</p>
      <list>
        <item>Vegetables, fruit, beans and nuts are eaten daily.</item>
        <item>Whole grains come as <link href="../food/bread.xml">bread</link>, bulgur or other cereal dishes.</item>
        <item><link href="../food/olive-oil.xml">Olive oil</link> is the main fat, and cured <link href="../food/olive.xml">olives</link> are a common snack.</item>
        <item>Fish, eggs, <link href="../food/cheese.xml">cheese</link> and <link href="../food/yogurt.xml">yogurt</link> are eaten in moderate amounts.</item>
      </list>
    </sec>
    <sec>
      <title>Research</title>
      <p>Ancel Keys and his colleagues drew attention to the diet through the Seven Countries Study, which began in the late 1950s. They found little heart disease in Crete, where people ate plenty of fat but not much <link href="../food/fatty-acid.xml">saturated fat</link>.</p>
      <sec>
        <title>Clinical trials</title>
        <p>The Spanish PREDIMED trial followed about 7,400 adults at high risk of heart disease. Those given a Mediterranean diet with extra virgin olive oil or nuts had fewer major cardiovascular events, notably strokes, than those advised to eat less fat. The report was withdrawn over faults in randomisation and republished in 2018 with similar findings. It is hard to assign the benefit to any single food.</p>
      </sec>
    </sec>
    <sec>
      <title>Culture</title>
      <p>Shared meals and seasonal markets belong to the tradition, as does wine at the table. UNESCO lists these customs as intangible cultural heritage.</p>
    </sec>
  </body>
</article>
