<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Information retrieval</title>
  <body>
    <p><em>Information retrieval</em> is the science of finding material that meets a need, usually in a large collection of text. Unlike a database query, a request seldom defines its answer exactly, so a search engine has to estimate which documents are relevant.</p>
    <sec>
      <title>Ranking</title>
      <p>Early systems returned every document that satisfied a Boolean expression. Modern ones put the results in order. The <link href="../computing/vector-space-model.xml">vector space model</link> ranks by the angle between a query and a document, while another approach asks how likely the query is under a <link href="../computing/language-model.xml">language model</link> of each document.</p>
      <p>The widely used BM25 formula combines term frequency, inverse document frequency and document length, and gives less credit for each further repeat of a word. All these scores can be computed from an <link href="../computing/inverted-index.xml">inverted index</link>.</p>
    </sec>
    <sec>
      <title>Focused retrieval</title>
      <p>A long document may contain only one useful paragraph. <em>Focused retrieval</em> returns that part instead of the whole. In an <link href="../computing/xml.xml">XML</link> collection the candidates are elements, such as articles, sections and paragraphs. Because elements nest, a system must choose the right size and avoid showing the same text twice. The INEX campaigns, which began in 2002, compared methods for this kind of XML retrieval.</p>
    </sec>
    <sec>
      <title>Evaluation</title>
      <p>A test collection consists of documents, topics and relevance judgments. Systems answer the same topics and are compared by measures built on <link href="../computing/precision-and-recall.xml">precision and recall</link>. The method goes back to the Cranfield experiments and has been applied on a large scale by TREC since 1992.</p>
    </sec>
  </body>
</article>
