import os
from pathlib import Path

import pytest

from xmlsift.errors import XmlsiftError
from xmlsift.topics.topic_files import Topic, read_topics

INEX = """<?xml version="1.0"?>
<!DOCTYPE inex-topic-file [
<!ENTITY  lt      "lessthan">
<!ENTITY  amp     "ampersand">
<!ENTITY  oil     "olive oil">
<!ELEMENT topic (title,castitle,phrasetitle,description,narrative)>
]>
<inex-topic-file>
<!-- <topic id="0"><title>withdrawn</title></topic> -->
<topic id="1" ct_no="186">
  <title>&oil; &amp;
     caf&eacute;</title>
  <castitle>//article[.//yr &lt; 2000]</castitle>
  <phrasetitle>"olive oil"</phrasetitle>
  <description><![CDATA[a <b> &oil;]]></description>
</topic>
</inex-topic-file>
"""

FORMS = {
    "topic": '<topics>\n<topic id="1"><title>café noir</title></topic>\n'
    '<topic id="2"><title>tea</title></topic></topics>',
    "inex_topic": "<inex_topic topic_id='1'><title>café noir</title></inex_topic>\n"
    "<inex_topic topic_id='2'><title>tea</title></inex_topic>",
    "2002": '<INEX-Topic topic-id="1"><Title><te>sec</te><cw>café</cw><cw>noir</cw></Title></INEX-Topic>\n'
    '<INEX-Topic topic-id="2"><Title><cw>tea</cw></Title></INEX-Topic>',
    "web": '<t><topic number="1"><query>café noir</query></topic><topic number="2"><query>tea</query></topic></t>',
    "closed": "<top>\n<num> 1</num><title>\ncafé\nnoir\n</title>\n</top>\n<top><num>2</num><title>tea</title></top>",
    "unclosed": "<top>\n<num> Number: 001\n<title> Topic: café noir\n<narr> no\n<TOP>\n<NUM> 2\n<TITLE> tea\n",
    "cacm": "<DOC>\n<DOCNO> 1 </DOCNO>\n\n café\nnoir\n</DOC>\n<DOC>\n<DOCNO> 2 </DOCNO>\ntea\n</DOC>\n",
    "lines": "# drinks\n1 café noir\n2 tea",
    "quoted": '"1"\t"café noir"\n"2"\t"tea"\n',
    "colons": "1:café noir\n2:tea\n",
}
SAVINGS = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "loose": lambda text: ("\n" + text.replace("\n", " \n\n").replace(" ", "\t")).encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "topics").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_topics(tmp_path / "topics")

    return read


def test_inex_fields_survive_a_dtd_that_redeclares_entities(read):
    topic = Topic("1", "olive oil & café", '"olive oil"', "//article[.//yr < 2000]", "a <b> &oil;", inex=True)
    assert read(INEX) == ([topic], [])


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same_however_it_is_saved(read, form, saving):
    topics, problems = read(SAVINGS[saving](FORMS[form]))
    assert [(topic.id, topic.title) for topic in topics] == [("1", "café noir"), ("2", "tea")]
    assert topics[0].inex == (form in ("topic", "inex_topic", "2002"))
    assert not problems


def test_trec_description_loses_its_label_but_not_its_marked_up_words(read):
    topics, _ = read("<top><num>7<title>x<desc> Description:\nIs 1 < 2 <i>always</i> true?<narr>no</top>")
    assert topics[0].text("description") == "Is 1 < 2 always true?"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('<topic id="2"><title>a < b</title></topic>', "topic 2 is left out: malformed XML"),
        ('<topic id="2"><title>unclosed</title>', "topic 2 is left out: malformed XML"),
        ('<topic id="2"><title>&unknown;</title></topic>', "unknown"),
        ('<topic id="2"><title> </title></topic>', "no text"),
        ('<topic id="1"><title>again</title></topic>', "same id"),
        ('<topic id="2 b"><title>x</title></topic>', "white space"),
        ("<topic><title>x</title></topic>", "no id"),
    ],
)
def test_a_bad_topic_is_named_and_the_rest_are_read(read, bad, cause):
    good = '<topic id="{}"><title>fine</title></topic>'.format
    topics, [problem] = read(f"<topics>{good(1)}\n{bad}\n{good(3)}</topics>")
    assert [topic.id for topic in topics] == ["1", "3"]
    assert "topics, line 2" in problem
    assert cause in problem


def test_a_line_without_an_id_is_not_taken_for_a_topic(read):
    topics, [problem] = read("1 olive oil\ngreen tea\n3 rye")
    assert [topic.id for topic in topics] == ["1", "3"]
    assert "line 2" in problem


def test_what_a_file_points_to_is_never_read(read, tmp_path):
    (tmp_path / "private").write_text("hidden")
    doctype = f'<!DOCTYPE t [<!ENTITY x SYSTEM "{tmp_path / "private"}">]>'
    topics, problems = read(doctype + FORMS["topic"].replace("tea", "&x;"))
    assert [topic.title for topic in topics] == ["café noir"]
    assert len(problems) == 1


def test_a_folder_gives_the_topics_of_its_xml_files(tmp_path):
    for number in (2, 1):
        (tmp_path / f"{number}.xml").write_text(
            f'<inex_topic topic_id="{number}"><title>//a[about(., b)]</title></inex_topic>'
        )
    (tmp_path / "3.xml").write_text("")
    (tmp_path / "README").write_text("2005 topics")
    topics, [problem] = read_topics(tmp_path)
    assert [(topic.id, topic.castitle) for topic in topics] == [(n, "//a[about(., b)]") for n in "12"]
    assert "3.xml" in problem


@pytest.mark.parametrize("content", [b"", b"<html><p>no</p></html>", b"\x00\x01", b'{"topics": ["x"]}'])
def test_a_file_without_topics_is_an_error(read, content):
    with pytest.raises(XmlsiftError, match="topics: no"):
        read(content)


@pytest.mark.skipif("XMLSIFT_DATA" not in os.environ, reason="needs $XMLSIFT_DATA")
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("inex/topics.xml", 115),
        ("evidence/topics.xml", 606),
        ("xquad/th/topics.xml", 1190),
        ("classic/cacm/topics.txt", 64),
        ("classic/vaswani/topics.txt", 93),
        ("classic/cranfield/topics.xml", 225),
    ],
)
def test_real_topic_files(name, count):
    topics, problems = read_topics(Path(os.environ["XMLSIFT_DATA"], name))
    assert (sum(bool(topic.title) for topic in topics), problems) == (count, [])
