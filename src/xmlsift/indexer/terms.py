"""What a segment's words are searched by: their own terms, and those of compounds, of parts, of headings and of ids."""

from typing import Any

import numpy as np

from xmlsift.indexer.kernels.compounds import DOT, HYPHEN, WrittenWords
from xmlsift.languages import ENGLISH, LANGUAGES
from xmlsift.store import layout
from xmlsift.store.columns import offsets_of
from xmlsift.store.kernels.forward_writer import ForwardWriter
from xmlsift.store.segment import Keys
from xmlsift.store.segment_writer import NO_SHAPE, Extras, Terms
from xmlsift.text.analysis import Vocabulary, Words
from xmlsift.text.compounds import HYPHENS, camel_parts
from xmlsift.text.kernels.forms import form_of
from xmlsift.text.kernels.tokens import key_columns
from xmlsift.text.terms import analyzer, bare, is_stop

_JOINERS = {b".": DOT} | {hyphen.encode(): HYPHEN for hyphen in HYPHENS}
_SHAPES = 8


def terms_of(vocabulary: Vocabulary, forward: ForwardWriter, headings: Any, ids: Any) -> Terms:
    words, sequence = vocabulary.words(), np.frombuffer(forward.words, np.uint32)
    written = WrittenWords(vocabulary.written, sequence)
    heading_keys = headings.keys(sequence, np.frombuffer(forward.marks, np.uint8), words.forms)
    positions, keys = np.concatenate([heading_keys, ids.keys()]).T
    names = Extras(keys, np.full(len(keys), NO_SHAPE), positions.astype(np.int64), np.arange(len(keys)))
    extras = [_closed_up(written, forward), _parts(written, words, sequence), names]
    languages = np.flatnonzero(np.bincount(words.languages)).tolist()
    analyzers = {LANGUAGES[language]: analyzer(language).fingerprint() for language in languages}
    return Terms(vocabulary.written, words, extras, _aliases(words, languages), analyzers)


def _closed_up(written: WrittenWords, forward: ForwardWriter) -> Extras:
    joiners = np.array([_JOINERS.get(gap, 0) for gap in forward.gap_texts()], np.uint8)
    closed, found = written.closed_up(np.frombuffer(forward.gaps, np.uint32), joiners)
    positions, numbers, pieces = found.T
    distinct, rows = np.unique(numbers * _SHAPES + pieces, return_inverse=True)
    return Extras(Words.of(*key_columns(closed)).keys[distinct // _SHAPES], distinct % _SHAPES, positions, rows)


def _parts(written: WrittenWords, words: Words, sequence: Any) -> Extras:
    pairs = [(word, form_of(part)) for word, text in written.mixed_case() for part in camel_parts(text)]
    owners = np.array([word for word, _ in pairs], np.int64)
    keys = Words.of([form for _, form in pairs], words.languages[owners]).keys
    keys, counts = keys[~is_stop(keys)], np.bincount(owners[~is_stop(keys)], minlength=len(words.keys))
    positions = np.flatnonzero((counts > 0)[sequence])
    firsts, repeats = offsets_of(counts)[sequence[positions]], counts[sequence[positions]]
    rows = np.arange(repeats.sum()) + np.repeat(firsts - offsets_of(repeats)[:-1], repeats)
    return Extras(keys, np.full(len(keys), layout.PART), np.repeat(positions, repeats), rows)


def _aliases(words: Words, languages: list[int]) -> Keys:
    """Links each accented word's bare spelling to its term, where stemming that leads elsewhere."""
    aliases = [np.empty((0, 2), np.uint64)]
    for language in set(languages) - {ENGLISH}:
        rows = np.flatnonzero(words.languages == language)
        forms = [words.forms[row] for row in rows.tolist()]
        plain = bare("\n".join(forms)).split("\n")
        accented = [row for row, form in enumerate(forms) if form != plain[row]]
        spellings, keys = [plain[row] for row in accented], words.keys[rows[accented]]
        links = np.column_stack([analyzer(language).spelling_keys(spellings), keys])
        aliases.append(links[analyzer(language).keys(spellings) != keys])
    return np.concatenate(aliases)
