<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Cluster analysis</title>
  <body>
    <p><em>Cluster analysis</em> divides a set of objects into groups whose members resemble one another. It is a form of unsupervised learning, the branch of <link href="../computing/machine-learning.xml">machine learning</link> in which the examples carry no labels.</p>
    <sec>
      <title>Methods</title>
      <sec>
        <title>K-means</title>
        <p>The k-means algorithm starts with a chosen number of centres. It assigns every point to the nearest centre, moves each centre to the mean of its points, and repeats until nothing changes. The result depends on the starting positions, so it is usual to try several. The method favours round clusters, although a variant using the <link href="../computing/kernel-method.xml">kernel trick</link> can find other shapes.</p>
      </sec>
      <sec>
        <title>Hierarchical clustering</title>
        <p>Agglomerative methods begin with every object in a group of its own and repeatedly merge the two closest groups. The merges form a tree that can be cut at any height to give coarse or fine clusters.</p>
      </sec>
    </sec>
    <sec>
      <title>Clustering documents</title>
      <p>Texts are commonly represented in the <link href="../computing/vector-space-model.xml">vector space model</link> and compared by cosine similarity. A <link href="../computing/information-retrieval.xml">search engine</link> can group its results so that pages on the planet Mercury appear apart from pages on the metal. Frequent phrases often make clearer labels for such groups than single words do.</p>
    </sec>
    <sec>
      <title>Judging the result</title>
      <p>There is rarely one correct grouping. Internal measures ask whether clusters are compact and well separated. External measures compare them with known classes, such as the labels used in <link href="../computing/text-classification.xml">text classification</link>. Purity is a simple external measure, but it can be made perfect by putting each object alone.</p>
    </sec>
  </body>
</article>
