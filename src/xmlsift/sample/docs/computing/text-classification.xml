<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Text classification</title>
  <body>
    <p><em>Text classification</em> is the task of assigning documents to categories that are fixed in advance. It is used to filter unwanted mail, to route questions to the right department and to sort news by subject. Most systems are built by supervised learning, a branch of <link href="../computing/machine-learning.xml">machine learning</link>.</p>
    <sec>
      <title>Features</title>
      <p>The simplest representation is a <em>bag of words</em>, which counts terms and ignores their order. The counts are often weighted by inverse document frequency, as in the <link href="../computing/vector-space-model.xml">vector space model</link>, so that rare words matter more than common ones. Phrases can add meaning that single words lose: an article on a <link href="../astronomy/black-hole.xml">black hole</link> is about neither colour nor digging.</p>
      <p>Documents in <link href="../computing/xml.xml">XML</link> offer further clues, because a word in a title or a link may say more than the same word in a footnote.</p>
    </sec>
    <sec>
      <title>Classifiers</title>
      <p>Naive Bayes treats the words as independent once the class is known. The assumption is false, but the method is fast and needs little training data. A linear <link href="../computing/support-vector-machine.xml">support vector machine</link> is often more accurate and copes well with a large vocabulary. A pretrained <link href="../computing/language-model.xml">language model</link> can do better still, at a greater cost in computation.</p>
    </sec>
    <sec>
      <title>Evaluation</title>
      <p>A classifier must be tested on documents it has not seen, or overfitting will go unnoticed. Accuracy misleads when one class is rare, so <link href="../computing/precision-and-recall.xml">precision and recall</link> are reported for each class. When no categories are known beforehand, <link href="../computing/cluster-analysis.xml">cluster analysis</link> can suggest some.</p>
    </sec>
  </body>
</article>
