<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>Inverted index</title>
  <body>
    <p>An <em>inverted index</em> is a data structure that maps each term to the places where it occurs, much like the index at the back of a book. It lets a <link href="../computing/information-retrieval.xml">search engine</link> answer a query without reading every document, and it is central to <link href="../computing/information-retrieval.xml">information retrieval</link>.</p>
    <sec>
      <title>Structure</title>
      <p>The index has two parts. A dictionary holds the distinct terms, and for each term a <em>posting list</em> names the documents that contain it, in increasing order. A posting often records the term frequency as well, for use in the <link href="../computing/vector-space-model.xml">vector space model</link> and other ranking methods. To find documents with two given words, the system walks through both lists together.</p>
      <sec>
        <title>Positions</title>
        <p>A positional index also stores where each occurrence lies. The phrase <link href="../food/olive-oil.xml">olive oil</link> matches wherever the second word stands one place after the first. If the start and end of each <link href="../computing/xml.xml">XML</link> element are stored too, the same positions show which section contains a match.</p>
      </sec>
    </sec>
    <sec>
      <title>Compression</title>
      <p>Since a posting list is sorted, it can be stored as the gaps between successive numbers. Frequent terms have small gaps, which take little space in a variable-byte code or when packed in blocks of bits. Compression can make queries faster as well, because decoding often costs less than fetching more data.</p>
    </sec>
    <sec>
      <title>Construction</title>
      <p>A large collection is indexed in batches. Each batch is sorted in memory and written to disk, and the pieces are later merged. New documents can be added in the same way.</p>
    </sec>
  </body>
</article>
