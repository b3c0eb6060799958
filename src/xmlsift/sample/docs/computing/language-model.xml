<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Language model</title>
  <body>
    <p>A <em>language model</em> assigns probabilities to sequences of words. It can tell that one sentence is more likely than another, or predict what will come next. Such models are used in speech recognition, translation and <link href="../computing/information-retrieval.xml">information retrieval</link>.</p>
    <sec>
      <title>Counting words</title>
      <p>An n-gram model estimates the chance of a word from the few words before it, using counts taken from a body of text. In writing about astronomy, for instance, the word solar is often followed by system. Pairs that occur together far more often than chance predicts, such as <link href="../astronomy/solar-system.xml">solar system</link>, are called collocations.</p>
      <sec>
        <title>Smoothing</title>
        <p>Many reasonable sequences never appear in the training data. <em>Smoothing</em> reserves some probability for them, often by mixing in an estimate from a shorter context. Without it, a single unseen word would make a whole sentence impossible.</p>
      </sec>
    </sec>
    <sec>
      <title>Use in search</title>
      <p>In the query likelihood approach, a <link href="../computing/information-retrieval.xml">search engine</link> builds a small model of each document and ranks the documents by the probability that they give to the query. Each is smoothed with a model of the whole collection. This has an effect similar to inverse document frequency in the <link href="../computing/vector-space-model.xml">vector space model</link>.</p>
    </sec>
    <sec>
      <title>Neural models</title>
      <p>A modern large language model is a <link href="../computing/neural-network.xml">neural network</link>, usually a transformer, trained to predict pieces of words in a vast amount of text. It can be adapted to summarising, answering questions and <link href="../computing/text-classification.xml">text classification</link>. Its output is fluent but may be false, so factual statements need to be checked.</p>
    </sec>
  </body>
</article>
