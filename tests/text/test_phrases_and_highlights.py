"""Any run of words from a paragraph is found as a phrase and highlighted, whatever its markup and script."""

import random
import re
from html import escape

import pytest
from documents.reading import index_of, marked

SPACED = {
    "en": "the of not king running O’Brien café ﬁne x86 1984 e\u0301tude well-known",
    "de": "die und Straße Häuser Übung größer",
    "ru": "и не чайка Ёлка книгами Москва",
    "el": "και δρόμος ΟΔΟΣ λόγος",
    "ar": "في كِتَاب المدرسة قلم",
    "he": "שָׁלוֹם ספר של",
    "hi": "और किताब लड़कियों हिन्दी",
    "ko": "한국어 서울 학교에",
}
UNSPACED = {"zh": "北 京 大 学 生 𠮷 的", "ja": "東 京 は コ ー ヒ が を", "th": "ภา ษา ไทย ไม่ มี น้ำ"}
FORMATS = {
    "xml": ('<d xml:lang="{}"><title>T</title><p>{}</p></d>', "b i link term odd", "<note>aside</note>"),
    "html": ("<!DOCTYPE html><html lang={}><title>T</title><p>{}", "b i em span code", "<script>x</script>"),
}


def paragraph(rng, language, tags, aside):
    """Markup, the text that a reader sees, and where each word is in that."""
    is_spaced = language in SPACED
    words = rng.choices((SPACED | UNSPACED)[language].split(), k=rng.randint(4, 25))
    markup, text, places, open_tags = "0: ", "0: ", [], []
    for word in words:
        if len(open_tags) < 2 and rng.random() < 0.3:
            open_tags.append(rng.choice(tags))
            markup += f"<{open_tags[-1]}>"
        places.append((len(text), len(text) + len(word)))
        text += word
        markup += written(rng, word, tags)
        while open_tags and rng.random() < 0.5:
            markup += f"</{open_tags.pop()}>"
        gap = rng.choice([" ", " ", ", ", ". ", " (", " & "] if is_spaced else ["", "", "", "、"])
        text += gap
        markup += rng.choice(["", "", "", aside, "<!-- c -->"])
        markup += escape(gap).replace(" ", rng.choice([" ", "\r\n  ", "&nbsp;"]))
    return markup + "".join(f"</{tag}>" for tag in reversed(open_tags)) + "#", text + "#", places


def written(rng, word, tags):
    choice = rng.random()
    if choice < 0.1:
        return "".join(f"&#{ord(character)};" for character in word)
    if choice < 0.2 and word[1:].isalpha():
        return f"{word[0]}\u00ad{word[1:]}"
    if choice < 0.4 and word.isalpha():
        tag = rng.choice(tags)
        return f"<{tag}>{word[0]}</{tag}>{word[1:]}"
    return word


def letters(text):
    return re.sub(r"\W", "", text)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", FORMATS)
def test_any_run_of_words_is_found_and_highlighted(tmp_path, kind, seed):
    rng = random.Random(seed)
    template, tags, aside = FORMATS[kind]
    documents, paragraphs = {}, {}
    for number, language in enumerate([*SPACED, *UNSPACED] * 4):
        markup, *paragraphs[str(number)] = paragraph(rng, language, tags.split(), aside)
        documents[str(number)] = template.format(language, markup)
    index = index_of(tmp_path, documents)
    for doc, (text, places) in paragraphs.items():
        for _ in range(5):
            first, last = sorted(rng.choices(range(len(places)), k=2))
            start, end = places[first][0], places[last][1]
            [hit] = [hit for hit in index.search(f'"{text[start:end]}"', 100, tag="p") if hit.doc == doc]
            assert hit.text.partition("\n")[0] == text
            shown = {at for low, high in hit.highlights for at in range(low, high)}
            assert shown >= set(range(start, end)), documents[doc]
            # Anything else that is highlighted is the same run again.
            assert all(letters(text[start:end]) in letters(mark) for mark in marked(hit))
