<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Vector space model</title>
  <body>
    <p>The <em>vector space model</em> represents a text as a list of numbers, with one dimension for each term in the vocabulary. Gerard Salton and his colleagues developed it for <link href="../computing/information-retrieval.xml">information retrieval</link> in the 1960s and 1970s.</p>
    <sec>
      <title>Term weights</title>
      <p>A common weight is the product of two factors. <em>Term frequency</em> counts how often the word occurs in the document, and is often damped by a logarithm. <em>Inverse document frequency</em> is high for words found in few documents and low for words found nearly everywhere. Karen Spärck Jones proposed weighting by rarity in 1972. The product, known as tf-idf, favours words that set a document apart from the rest of the collection.</p>
    </sec>
    <sec>
      <title>Ranking by similarity</title>
      <p>A query is turned into a vector in the same way. Documents are ranked by <em>cosine similarity</em>, the inner product of the two vectors divided by the product of their lengths. The division keeps long documents from winning merely because they hold more words. Most entries are zero, so an <link href="../computing/inverted-index.xml">inverted index</link> can compute the scores quickly.</p>
    </sec>
    <sec>
      <title>Limits and extensions</title>
      <p>The model treats a text as a bag of words. It ignores their order and does not know that two different words may mean the same thing. Dense vectors learned by a <link href="../computing/neural-network.xml">neural network</link> address this by placing related texts near each other. Sparse vectors nevertheless remain a strong starting point for <link href="../computing/text-classification.xml">text classification</link> and <link href="../computing/cluster-analysis.xml">cluster analysis</link>.</p>
    </sec>
  </body>
</article>
