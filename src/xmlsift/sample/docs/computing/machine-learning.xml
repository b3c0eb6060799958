<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Machine learning</title>
  <body>
    <p><em>Machine learning</em> is the study of programs that improve at a task by using data. Instead of writing every rule by hand, a developer chooses a family of models and lets an algorithm find one that fits the examples.</p>
    <sec>
      <title>Kinds of learning</title>
      <sec>
        <title>Supervised learning</title>
        <p>In supervised learning, each example in the training data comes with the desired answer. Predicting a category is called classification, as in <link href="../computing/text-classification.xml">text classification</link>, and predicting a number is called regression. Common models include decision trees, the <link href="../computing/neural-network.xml">neural network</link> and the <link href="../computing/support-vector-machine.xml">support vector machine</link>, which can draw curved boundaries by means of the <link href="../computing/kernel-method.xml">kernel trick</link>.</p>
      </sec>
      <sec>
        <title>Unsupervised learning</title>
        <p>In unsupervised learning no answers are given, and the program looks for structure by itself. <link href="../computing/cluster-analysis.xml">Cluster analysis</link> gathers similar examples into groups, while other methods summarise many measurements with a few.</p>
      </sec>
    </sec>
    <sec>
      <title>Overfitting</title>
      <p>A flexible model can memorise accidents of its training data and then fail on new cases. This is called <em>overfitting</em>. It is detected by testing on examples that were held back, for instance by cross-validation, in which each part of the data takes a turn as the test set. More data, a simpler model or a penalty on large weights can reduce it.</p>
    </sec>
    <sec>
      <title>Applications</title>
      <p>Learned models recognise speech, translate text and rank results in a <link href="../computing/information-retrieval.xml">search engine</link>. Astronomers use them to sort images of <link href="../astronomy/galaxy.xml">galaxies</link>. A model can repeat any bias in its examples, so its mistakes deserve as much study as its average score.</p>
    </sec>
  </body>
</article>
