<?xml version="1.0" encoding="UTF-8"?>
<article xml:lang="en">
  <title>XML</title>
  <body>
    <p><em>XML</em>, the Extensible Markup Language, is a text format for documents and structured data. The World Wide Web Consortium published it in 1998 as a simplified form of the older SGML. It fixes a syntax but leaves authors free to choose their own vocabulary.</p>
    <sec>
      <title>Syntax</title>
      <p>A document is a tree of <em>elements</em> with a single root. An element is marked by a start tag and an end tag, such as &lt;title&gt; and &lt;/title&gt;, and may carry attributes. A document is well formed if it obeys rules such as the proper nesting of tags. It is valid if it also follows a declared grammar.</p>
      <sec>
        <title>Mixed content</title>
        <p>Text and child elements may alternate within one parent. This allows inline markup, such as a link or an emphasised term in the middle of a sentence. Such markup often coincides with the boundaries of a phrase, which makes it a useful clue in <link href="../computing/text-classification.xml">text classification</link>.</p>
      </sec>
    </sec>
    <sec>
      <title>Related standards</title>
      <list>
        <item>XML Schema describes which elements and values are allowed.</item>
        <item>XPath selects parts of the tree by their names and positions.</item>
        <item>XSLT transforms one document into another.</item>
      </list>
    </sec>
    <sec>
      <title>Searching XML</title>
      <p>XML retrieval is the branch of <link href="../computing/information-retrieval.xml">information retrieval</link> that returns elements rather than whole files. The query language NEXI adds a test of topical relevance to a small part of XPath, so that a reader can ask for sections about one subject within articles about another. An <link href="../computing/inverted-index.xml">inverted index</link> with positions supports such queries, and the answers are scored by <link href="../computing/precision-and-recall.xml">precision and recall</link>.</p>
    </sec>
  </body>
</article>
