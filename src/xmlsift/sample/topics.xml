<?xml version="1.0" encoding="UTF-8"?>
<inex-topic-file>
  <topic id="1">
    <title>olive oil health benefit</title>
    <castitle>//article[about(., olive oil)]//sec[about(., health)]</castitle>
    <phrasetitle>"olive oil" "health benefit"</phrasetitle>
    <description>What is known about the effects of olive oil on health?</description>
  </topic>
  <topic id="2">
    <title>kernel trick</title>
    <castitle>//sec[about(., kernel trick)]</castitle>
    <phrasetitle>"kernel trick"</phrasetitle>
    <description>Explain how the kernel trick works and what it makes possible.</description>
  </topic>
  <topic id="3">
    <title>why bread dough rises</title>
    <castitle>//article[about(., bread)]//sec[about(., dough rise yeast)]</castitle>
    <phrasetitle>"bread dough" "carbon dioxide" rise</phrasetitle>
    <description>What makes bread dough rise?</description>
  </topic>
  <topic id="4">
    <title>lactic acid bacteria milk</title>
    <castitle>//article[about(., milk)]//p[about(., lactic acid bacteria)]</castitle>
    <phrasetitle>"lactic acid bacteria" milk</phrasetitle>
    <description>How do lactic acid bacteria turn milk into other foods?</description>
  </topic>
  <topic id="5">
    <title>diet and heart disease</title>
    <castitle>//article[about(., diet)]//sec[about(., heart disease)]</castitle>
    <phrasetitle>diet "heart disease"</phrasetitle>
    <description>Which foods and ways of eating are linked to the risk of heart disease?</description>
  </topic>
  <topic id="6">
    <title>green tea black tea difference</title>
    <castitle>//article[about(.//title, tea)]//(sec|item)[about(., green black)]</castitle>
    <phrasetitle>"green tea" "black tea"</phrasetitle>
    <description>How does the making of black tea differ from that of green tea?</description>
  </topic>
  <topic id="7">
    <title>overfitting training data</title>
    <castitle>//article[about(., machine learning)]//sec[about(., overfitting)]</castitle>
    <phrasetitle>overfitting "training data"</phrasetitle>
    <description>What is overfitting, and how is it detected and reduced?</description>
  </topic>
  <topic id="8">
    <title>XML element retrieval</title>
    <castitle>//article[about(., XML)]//sec[about(., element retrieval)]</castitle>
    <phrasetitle>"XML retrieval" "focused retrieval" element</phrasetitle>
    <description>How are parts of XML documents searched for, and how are the results evaluated?</description>
  </topic>
  <topic id="9">
    <title>inverse document frequency term weighting</title>
    <castitle>//sec[about(., inverse document frequency)]</castitle>
    <phrasetitle>"inverse document frequency" "term weighting"</phrasetitle>
    <description>What is inverse document frequency, and where is it used to weight words?</description>
  </topic>
  <topic id="10">
    <title>evaluating search results test collection</title>
    <castitle>//article[about(., information retrieval)]//sec[about(., evaluation precision recall)]</castitle>
    <phrasetitle>"test collection" "precision and recall"</phrasetitle>
    <description>How is the quality of the results of a search engine measured?</description>
  </topic>
  <topic id="11">
    <title>supermassive black hole galaxy centre</title>
    <castitle>//article[about(., galaxy)]//sec[about(., supermassive black hole)]</castitle>
    <phrasetitle>"supermassive black hole" galaxy centre</phrasetitle>
    <description>What is known about the black holes at the centres of galaxies?</description>
  </topic>
  <topic id="12">
    <title>liquid water beyond Earth</title>
    <castitle>//article[about(., planet)]//sec[about(., liquid water)]</castitle>
    <phrasetitle>"liquid water" "beyond Earth"</phrasetitle>
    <description>Where other than on Earth may liquid water exist, or have existed? Ice alone is not relevant.</description>
  </topic>
  <topic id="13">
    <title>massive star core collapse</title>
    <castitle>//sec[about(., massive star) and about(., core collapse)]</castitle>
    <phrasetitle>"massive star" "core collapse"</phrasetitle>
    <description>How does a massive star die, and what does it leave behind?</description>
  </topic>
  <topic id="14">
    <title>gravitational waves merger</title>
    <castitle>//article//p[about(., gravitational waves merger)]</castitle>
    <phrasetitle>"gravitational waves" merger</phrasetitle>
    <description>Which collisions have been observed through gravitational waves?</description>
  </topic>
  <topic id="15">
    <title>machine learning in astronomy</title>
    <castitle>//article[about(., astronomy galaxy planet)]//p[about(., machine learning) or about(., neural network)]</castitle>
    <phrasetitle>"machine learning" astronomy</phrasetitle>
    <description>For which tasks do astronomers use machine learning?</description>
  </topic>
</inex-topic-file>
