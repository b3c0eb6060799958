<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Precision and recall</title>
  <body>
    <p><em>Precision and recall</em> are two measures of how well a system picks out the items that are wanted. They come from <link href="../computing/information-retrieval.xml">information retrieval</link> and are also used throughout <link href="../computing/machine-learning.xml">machine learning</link>, especially in <link href="../computing/text-classification.xml">text classification</link>.</p>
    <sec>
      <title>Definitions</title>
      <p>Precision is the share of the returned items that are relevant. Recall is the share of all relevant items that are returned. Suppose a collection holds twenty relevant documents, and a search returns ten results of which eight are relevant. Its precision is 80 percent and its recall is 40 percent.</p>
      <p>Returning more results tends to raise recall and lower precision. The <em>F-score</em> combines them in a harmonic mean, which is high only when both are high.</p>
    </sec>
    <sec>
      <title>Ranked results</title>
      <p>A search engine returns an ordered list, so the measures are taken at various depths. <em>Average precision</em> adds up the precision at the rank of each relevant document found and divides by the number of relevant documents. Its mean over many topics is called mean average precision.</p>
      <sec>
        <title>Parts of documents</title>
        <p>In focused retrieval the results are passages or <link href="../computing/xml.xml">XML</link> elements. Assessors highlight the relevant text, and precision and recall are counted in characters. A system that returns a whole article for one good sentence is therefore penalised.</p>
      </sec>
    </sec>
    <sec>
      <title>Relevance judgments</title>
      <p>Nobody can read a large test collection in full. Organisers usually pool the top results of many systems and judge only those. Some relevant documents are missed, so the measured recall is an estimate.</p>
    </sec>
  </body>
</article>
