"""Stems, stop words and folding follow each document's language."""

import unicodedata

import pytest
from documents.reading import found, index_files, index_of, marked, search_program, write

import xmlsift
from xmlsift.languages import LANGUAGES, language_number
from xmlsift.text.terms import analyzer

# A text, and another form of its last word.
FORMS = {
    "de": ("die Häuser", "Haus"),
    "fr": ("les chevaux", "cheval"),
    "es": ("estaban cantando", "cantar"),
    "ru": ("над книгами", "книга"),
    "fi": ("ja taloissa", "talo"),
    "ar": ("في الكتاب", "كتاب"),
    "hi": ("और लड़कियों", "लड़कियाँ"),
    "en": ("the running", "runs"),
}


@pytest.mark.parametrize(
    "template",
    ['<p xml:lang="{}">{}</p>', '<d lang="{}-XX"><p>{}</p></d>', "<!DOCTYPE html><html LANG={}><p>{}"],
)
def test_a_mixed_collection_needs_no_language_in_the_query(tmp_path, template):
    index = index_of(tmp_path, {code: template.format(code, text) for code, (text, _) in FORMS.items()})
    for code, (text, query) in FORMS.items():
        [hit] = index.search(query)
        assert (hit.doc, marked(hit)) == (code, [text.split()[-1]])


def test_english_is_assumed_unless_an_option_or_the_document_says_otherwise(tmp_path):
    files = {"bare.xml": "<p>chevaux running</p>", "english.xml": '<p xml:lang="en">chevaux running</p>'}
    index, _ = index_files(tmp_path, files)
    assert found(index, "runs") == {"bare", "english"} and not found(index, "cheval")
    search_program("index", write(tmp_path / "files", {}), "--language", "fr", "--index", tmp_path / "french")
    french = xmlsift.Index.open(tmp_path / "french")
    assert found(french, "runs") == {"english"} and found(french, "cheval") == {"bare"}


def test_the_language_may_change_within_a_document(tmp_path):
    index = index_of(tmp_path, '<d><p xml:lang="de">Häuser</p><code lang="python">running</code></d>')
    assert found(index, "Haus") == found(index, "runs") == {"doc"}


def test_stop_words_are_those_of_the_language(tmp_path):
    documents = {"die": "<p>die Katze</p>", "the": "<p>the Katze</p>", "dog": "<p>Hund</p>"}
    assert found(index_of(tmp_path / "de", documents, language="de"), "die the Hund") == {"the", "dog"}
    assert found(index_of(tmp_path / "en", documents), "die the Hund") == {"die", "dog"}


def test_a_language_without_stems_matches_words_as_written(tmp_path):
    index = index_of(tmp_path, '<p xml:lang="la">Gallias</p>')
    assert found(index, "gallias") and not found(index, "gallia")


def test_an_unknown_language_option_lists_the_known_ones(tmp_path):
    with pytest.raises(xmlsift.UsageError, match="Stems exist for: ar ca"):
        index_of(tmp_path, "<p>a</p>", language="klingon")


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_listed_language_has_an_analyser(code):
    assert len(set(analyzer(language_number(code)).keys(["walrus", "penguin"]).tolist())) == 2


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", ["café", "CAFÉ", "cafe", "cafe\u0301"]),
        ("fr", ["église", "ÉGLISE", "eglise", "e\u0301glise"]),
        ("en", ["ﬁnancial", "financial", "ＦＩＮＡＮＣＩＡＬ"]),
        ("fr", ["cœur", "coeur", "CŒUR"]),
        ("en", ["O’Brien", "O'Brien", "oʼbrien"]),
        ("de", ["Straße", "STRASSE", "strasse"]),
        ("el", ["δρόμος", "ΔΡΟΜΟΣ", "δρομος"]),
        ("ru", ["Ёлка", "елка", "ЁЛКА"]),
        ("tr", ["İstanbul", "istanbul", "ISTANBUL"]),
        ("tr", ["ışık", "IŞIK", "isik"]),
        ("hi", ["ज़मीन", "जमीन", "\u095bमीन"]),
        ("vi", ["Việt", "VIỆT", unicodedata.normalize("NFD", "Việt")]),
        ("ar", ["كِتَاب", "كتاب", "كتـــاب"]),
        ("he", ["שָׁלוֹם", "שלום"]),
        ("ja", ["ガラス", "ｶﾞﾗｽ", unicodedata.normalize("NFD", "ガラス")]),
        ("ko", ["한국", unicodedata.normalize("NFD", "한국")]),
    ],
)
def test_spellings_of_one_word_match_each_other(tmp_path, language, spellings):
    documents = {str(number): f'<p xml:lang="{language}">- {word} -</p>' for number, word in enumerate(spellings)}
    index = index_of(tmp_path, documents)
    for query in spellings:
        hits = index.search(f'"{query}"~')
        assert {hit.doc: marked(hit) for hit in hits} == {doc: [spellings[int(doc)]] for doc in documents}


@pytest.mark.parametrize(
    ("language", "word", "part"), [("hi", "किताब", "ताब"), ("ar", "مُحَمَّد", "د"), ("he", "שָׁלוֹם", "לו")]
)
def test_combining_marks_belong_to_the_word(tmp_path, language, word, part):
    index = index_of(tmp_path, f'<p xml:lang="{language}">{word}</p>')
    assert marked(index.search(word)[0]) == [word] and not found(index, part)


@pytest.mark.parametrize("text", ["北京大学生活动中心", "私はコーヒーを飲みたい", "ภาษาไทยไม่มีช่องว่าง"])
def test_any_substring_is_found_in_scripts_without_spaces(tmp_path, text):
    index = index_of(tmp_path, {"doc": f"<p>{text}</p>", "reversed": f"<p>{text[::-1]}</p>"})
    for start in range(len(text)):
        for end in range(start + 1, len(text) + 1):
            assert "doc" in found(index, text[start:end])
            assert any(text[start:end] in mark for mark in marked(index.search(f'"{text[start:end]}"', doc="doc")[0]))
    assert index.search(text[1:5])[0].doc == "doc"


@pytest.mark.parametrize(
    "before",
    ["İİİ ß", "e\u0301e\u0301", "ﬃ ﷺ", "’’", "किताब", "كِتَاب", "東京𠮷", "ไม่มี", "😀👩‍👩‍👧", "a\u00adb\r\n"],
)
def test_offsets_and_highlights_land_on_the_word_after_any_script(tmp_path, before):
    [hit] = index_of(tmp_path, f"<d><p>{before}</p><p>{before} walrus</p></d>").search("walrus", tag="p")
    length = len(before.replace("\r", ""))
    assert (hit.offset, hit.length, marked(hit)) == (length, length + len(" walrus"), ["walrus"])
