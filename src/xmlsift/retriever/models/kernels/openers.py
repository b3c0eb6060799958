# ruff: noqa: F821 (C types come from openers.pxd)
"""The bonus for a part that the query names: by its heading or defined term, word for word, or by its id."""

import cython as cy
from cython.cimports.constants import marks as word_marks
from cython.cimports.constants import roles
from cython.cimports.libc.math import log2
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Occurrence, advance
from cython.cimports.xmlsift.store.kernels.reader import marks_at, zone_at

ID_SHARE = cy.declare(cy.double, 2)  # of the bonus, where a heading has 1
AFTER_HEADING = cy.declare(cy.double, 0.5)  # the share for the span that follows it, if that has a score of its own


@cy.final
@cy.cclass
class Openers:
    """With `takes_next`, the span after a heading is a match too, as it must be where no element holds both."""

    def __init__(self, headings: Postings, heading_words: int, ids: Postings, takes_next: bool) -> None:
        self.headings, self.heading_words, self.ids, self.takes_next = headings, heading_words, ids, takes_next
        self.heading_cursor, self.id_cursor, self.found = headings.cursor(), ids.cursor(), Buffer.__new__(Buffer)

    def weigh(self, article_bonus: cy.double, span_bonus: cy.double) -> object:
        """Those of a heading."""
        self.article_bonus, self.span_bonus = article_bonus, span_bonus

    def add_to(self, articles: ArticleScorer) -> object:
        articles.add(self.headings, self.article_bonus, True)
        articles.add(self.ids, ID_SHARE * self.article_bonus, True)

    def glance(self, doc):
        """Returns the article's bonus."""
        self.has_heading, self.has_id = advance(self.heading_cursor, doc) == doc, advance(self.id_cursor, doc) == doc
        return self.article_bonus * (self.has_heading + ID_SHARE * self.has_id)

    def read(self, marks):
        """Where the document has the id, its headings do not count."""
        self.marks, self.found.size, self.count, self.words = marks, 0, 0, self.heading_words
        if self.has_id:
            self.count = self.id_cursor.read(0, NO_MORE, self.found)
            first: cy.int = cy.cast(cy.pointer[Occurrence], self.found.data).first
            self.words = zone_at(marks, first) == roles.HEADING_ZONE
            while 0 < self.words < marks.length - first and not marks_at(marks, first + self.words) & word_marks.BLOCK:
                self.words += 1
        elif self.has_heading:
            self.count = self.heading_cursor.read(0, NO_MORE, self.found)
        self.words *= self.takes_next
        return self.count

    def most(self):
        return self.span_bonus * (2 * ID_SHARE if self.has_id else 1)

    def bonus(self, start, end, has_match):
        """For the span that one of them opens, or the whole article if it is the title."""
        found = cy.cast(cy.pointer[Occurrence], self.found.data)
        at: cy.int = 0
        span: cy.int = self.count + 1
        while span > 1:
            half: cy.int = span >> 1
            at += half if found[at + half - 1].first < start - self.words else 0
            span -= half
        self.is_within = at < self.count and found[at].first < end
        share: cy.double = 0
        while at < self.count and found[at].first < end:
            first: cy.int = found[at].first
            if zone_at(self.marks, first) == roles.TITLE_ZONE:
                share = 1 if end - start == self.marks.length else share
            elif first > start + (0 if self.has_id else word_marks.LABEL_WORDS):
                break
            elif first >= start or first + self.words == start:
                share = max(share, AFTER_HEADING if first < start and (has_match or self.has_id) else 1)
            at += 1
        if self.has_id:  # a list starts where its first definition does, and the shorter of the two is meant
            share *= ID_SHARE * (2 - log2(end - start + 1) / 32)
        return share * self.span_bonus
