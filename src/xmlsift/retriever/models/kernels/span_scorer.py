# ruff: noqa: F821 (structs and C types come from span_scorer.pxd)
"""Scores the spans of one document at a time from where the query's terms, and pairs of them, occur in it."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.constants import roles
from cython.cimports.libc.math import INFINITY, log, pow
from cython.cimports.xmlsift.retriever.match.kernels.merging import is_typed_in, merged, position_in, term_in
from cython.cimports.xmlsift.retriever.models.kernels.bm25 import saturation
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Occurrence, Postings, advance
from cython.cimports.xmlsift.store.kernels.places import COMPLETE, doc_of, place_of, position_of
from cython.cimports.xmlsift.store.kernels.reader import marks_at, zone_at


@cy.final
@cy.cclass
class SpanScorer:
    """score = context x BM25 of the article + (1 - context) x BM25 of the span, each over terms and pairs.

    For each document, `glance` and then `read` say how much any of its spans can score, the second more exactly.
    """

    def __init__(self, collection: Collection, query: Features, formula: ScoreFormula) -> None:
        self.collection, self.query, self.formula = collection, query, formula
        self.cursors = [cy.cast(Postings, postings).cursor() for postings in query.terms]
        self.openers = query.openers
        self.term_count, self.feature_count = len(query.terms), len(query.terms) + len(query.pairs)
        self.memory, self.links = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        self.heading_rows = Buffer.__new__(Buffer)
        self.scratch, self.found = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        size: int64_t = self.feature_count * (cy.sizeof(Feature) + 8) + 4 * self.term_count * self.term_count + 4
        self.features = cy.cast(cy.pointer[Feature], self.memory.zeros(size))
        self.counts = cy.cast(cy.p_int, self.features + self.feature_count)
        self.touched = self.counts + self.feature_count
        self.first_links = self.touched + self.feature_count + 1
        for number in range(self.term_count):
            feature: cy.pointer[Feature] = self.features + number
            feature.weight, feature.hit_weight = query.article_weights[number], query.span_weights[number]
            feature.cursor = cy.cast(cy.p_void, self.cursors[number])
        for number in range(self.term_count, self.feature_count):
            feature = self.features + number
            feature.first, feature.second, feature.weight, feature.any_order = query.pairs[number - self.term_count]
            feature.hit_weight = feature.weight
            self.link(feature.first, feature.second, number)
            if feature.any_order:
                self.link(feature.second, feature.first, number)

    def link(self, first, second, feature):
        head: cy.p_int = self.first_links + first * self.term_count + second
        cy.cast(cy.pointer[Link], self.links.extend(cy.sizeof(Link)))[0] = Link(feature, head[0])
        head[0] = self.links.size // cy.sizeof(Link)
        return 0

    def parts(self, spans: cy.const[int64_t][:, :]) -> tuple[np.ndarray, np.ndarray]:
        """For each span, what each feature and then the heading adds: through the article, and through itself."""
        result = np.zeros((2, spans.shape[0], self.feature_count + 1))
        out: cy.double[:, :, ::1] = result
        order: cy.Py_ssize_t[::1] = np.argsort(spans[:, 0])
        for at in range(spans.shape[0]):
            row, doc = order[at], doc_of(spans[order[at], 0])
            if not at or doc != self.doc:
                self.glance(doc)
                self.read()
            stop: cy.int = min(spans[row, 1] - place_of(doc, 0), NO_MORE)
            unit: Unit = Unit(position_of(spans[row, 0]), stop, spans[row, 2], True, 0, 0)
            self.score(cy.address(unit), cy.address(out[1, row, 0]))
            share: cy.double = self.formula.context * self.share_of_article()
            for number in range(self.feature_count):
                out[0, row, number] = share * self.features[number].article
            out[0, row, self.feature_count] = share * self.heading_score
        return result[0], result[1]

    def glance(self, doc):
        """From its counts alone."""
        self.doc, self.length = doc, self.collection.length_of(doc)
        k1, b = self.formula.article.k1, self.formula.article.b
        span_k1, span_b = self.formula.span.k1, self.formula.span.b
        relative_length: cy.double = self.length / self.formula.article_length
        self.word_score = self.heading_score = 0 if self.openers is None else self.openers.glance(doc)
        spans: cy.double = self.openers.most() if self.heading_score else 0
        present: cy.int = 0
        number: cy.int
        feature: cy.pointer[Feature]
        for number in range(self.term_count):
            feature = self.features + number
            self.counts[number] = feature.article = feature.article_tf = feature.span_tf = 0
            if advance(cy.cast(Cursor, feature.cursor), doc) == doc:
                self.counts[number] = weigh(feature, cy.cast(Cursor, feature.cursor), self.formula, relative_length)
                self.word_score += feature.article
                spans += feature.hit_weight * saturation(feature.span_tf, span_k1, span_b, 0)
                present += 1
        articles: cy.double = self.word_score
        # A pair occurs at most once for each occurrence of a term that can end it.
        for feature in self.features[self.term_count : self.feature_count if present > 1 else 0]:
            if self.counts[feature.first] and self.counts[feature.second]:
                first, second = self.features + feature.first, self.features + feature.second
                tf: cy.double = second.article_tf + feature.any_order * first.article_tf
                articles += feature.weight * saturation(tf, k1, b, relative_length)
                spans += feature.weight * saturation(
                    second.span_tf + feature.any_order * first.span_tf, span_k1, span_b, 0
                )
        return self.formula.context * articles + (1 - self.formula.context) * spans

    def read(self):
        """From its positions."""
        self.collection.marks_of(self.doc, cy.address(self.marks))
        self.scratch.size = self.heading_count = self.start = self.first_match = 0
        number: cy.int
        feature: cy.pointer[Feature]
        for number in range(self.term_count):
            if self.counts[number]:
                cy.cast(Cursor, self.features[number].cursor).read(0, NO_MORE, self.scratch)
        for number in range(self.term_count, self.feature_count):
            feature = self.features + number
            self.counts[number] = feature.article = feature.article_tf = feature.span_tf = feature.seen = 0
        self.opener_count = self.openers.read(self.marks) if self.heading_score else 0
        count: int64_t = self.scratch.size // cy.sizeof(Occurrence)
        self.find_pairs(merged(self.scratch, self.counts, self.term_count, self.length), count)
        if self.formula.above:
            self.find_headings()

        articles: cy.double = self.word_score
        spans: cy.double = self.openers.most() if self.opener_count else 0
        relative_length: cy.double = self.length / self.formula.article_length
        for number in range(self.feature_count):
            if not self.counts[number]:
                continue
            feature = self.features + number
            if number >= self.term_count:
                tf: cy.double = saturation(
                    feature.article_tf, self.formula.article.k1, self.formula.article.b, relative_length
                )
                feature.article, feature.seen = feature.weight * tf, False
                articles += feature.article
            feature.local = feature.hit_weight
            if self.formula.local_idf:
                # A term that is all over the document says little about where in it to look.
                stretches: cy.double = 1 + self.length / self.formula.span_length
                rarity: cy.double = log(1 + stretches / self.counts[number]) / log(1 + stretches)
                feature.local *= pow(rarity, self.formula.local_idf)
            spans += feature.local * saturation(feature.span_tf, self.formula.span.k1, self.formula.span.b, 0)
        self.base = self.formula.context * articles
        return self.base + (1 - self.formula.context) * spans

    def find_pairs(self, entries, count):
        """Makes the list of matches: each term's, followed by those of the pairs that end there."""
        links = cy.cast(cy.pointer[Link], self.links.data)
        marks: Marks = self.marks
        window: cy.int = self.query.window
        matches: cy.pointer[Match] = cy.cast(cy.pointer[Match], self.found.reserve((count + 1) * cy.sizeof(Match)))
        size: int64_t = 0
        in_body: cy.bint = False
        i: int64_t
        for i in range(count):
            position, term = position_in(entries[i]), term_in(entries[i])
            zone: cy.int = zone_at(marks, position)
            in_body |= zone != roles.MINOR_ZONE
            matches[size] = Match(position, term, zone, is_typed_in(entries[i]))
            size += 1
            before: int64_t = i - 1
            cleared: cy.int = position  # no sentence starts after here
            while before >= 0 and position - position_in(entries[before]) <= window:
                earlier: cy.int = position_in(entries[before])
                number: cy.int = self.first_links[term_in(entries[before]) * self.term_count + term]
                while number and cleared > earlier and not marks_at(marks, cleared) & word_marks.SENTENCE:
                    cleared -= 1
                while number and cleared == earlier:
                    link: cy.pointer[Link] = links + number - 1
                    pair: cy.pointer[Feature] = self.features + link.feature
                    if position > earlier and pair.seen != i + 1:
                        pair.seen = i + 1
                        pair.article_tf += self.formula.article.zones[zone]
                        pair.span_tf += self.formula.span.zones[zone]
                        self.counts[link.feature] += 1
                        matches = cy.cast(
                            cy.pointer[Match], self.found.reserve((size + count - i + 1) * cy.sizeof(Match))
                        )
                        matches[size] = Match(position, link.feature, zone, True)
                        size += 1
                    number = link.next
                before -= 1
        matches[size].position = NO_MORE
        self.matches, self.match_count, self.matches_in_body = matches, size, in_body
        return 0

    def find_headings(self):
        self.heading_rows.size = 0
        match: cy.pointer[Match]
        for match in self.matches[: self.match_count]:
            if match.zone not in (roles.HEADING_ZONE, roles.TITLE_ZONE) or match.feature >= self.term_count:
                continue
            is_title: cy.bint = match.zone == roles.TITLE_ZONE
            stop: cy.int = self.length if is_title else self.collection.headed_stop(self.doc, match.position)
            row = cy.cast(cy.pointer[Heading], self.heading_rows.extend(cy.sizeof(Heading)))
            self.headings = row - self.heading_count
            outer: cy.int = self.heading_count - 1
            while outer >= 0 and self.headings[outer].stop <= match.position:
                outer = self.headings[outer].outer
            row[0] = Heading(match[0], stop, outer)
            self.heading_count += 1
        return 0

    def score(self, span, parts):
        """Unless they are NULL, `parts` get what each feature, and then the heading, adds through the span itself."""
        start, end = span.first, min(span.stop, self.length)
        own_share: cy.double = 1 - self.formula.context
        self.may_match_within = self.is_matched = self.has_match(start, end)
        self.is_minor, self.most_within = False, self.base
        bonus: cy.double = own_share * self.openers.bonus(start, end, self.is_matched) if self.opener_count else 0
        if self.opener_count and self.openers.is_within:
            self.may_match_within = True
            self.most_within += own_share * self.openers.most()
        if parts != cy.NULL:
            parts[self.feature_count] = bonus
        if not (self.is_matched and span.is_fit):
            self.most_within = INFINITY if self.is_matched else self.most_within
            self.is_matched |= bonus > 0
            return self.base + bonus
        touched: cy.int = self.count_features(end)
        if self.heading_count:
            touched = self.count_headings(start, end, touched)
        factor: cy.double = own_share * (self.formula.minor if self.is_minor else 1)
        factor *= 1 if span.reference & COMPLETE else min(1.0, (end - start) / self.formula.min_words)
        k1, b, relative_length = self.formula.span.k1, self.formula.span.b, (end - start) / self.formula.span_length
        total: cy.double = 0
        most: cy.double = 0
        number: cy.int
        for number in self.touched[:touched]:
            feature: cy.pointer[Feature] = self.features + number
            weight: cy.double = feature.local * (1 if feature.is_typed else self.formula.span.other_forms)
            part: cy.double = weight * saturation(feature.tf, k1, b, relative_length)
            total += part
            if span.rows_within:
                most += weight * saturation(feature.tf, k1, b, 0)
            feature.tf, feature.seen = 0, False
            if parts != cy.NULL:
                parts[number] = factor * part
        self.most_within += own_share * most
        return factor * total + bonus + self.base * self.share_of_article()

    def share_of_article(self):
        """A span that matches only in minor parts must not ride on what the body has earned the article."""
        return self.formula.minor if self.is_matched and self.is_minor and self.matches_in_body else 1

    def has_match(self, start, end):
        """Finds the first from `start` on. Mostly that is the same as for the span before."""
        low: cy.int = self.first_match if start >= self.start else 0
        span: cy.int = self.match_count + 1 - low if self.matches[low].position < start else 0
        while span > 1:
            half: cy.int = span >> 1
            low += half if self.matches[low + half - 1].position < start else 0
            span -= half
        self.start, self.first_match = start, low
        return self.matches[low].position < end

    def count_features(self, end):
        """Sets the tf of each feature that matches from there on, before `end`. Returns how many are in `touched`."""
        zones: cy.p_double = self.formula.span.zones
        match: cy.pointer[Match] = self.matches + self.first_match
        touched: cy.int = 0
        is_minor: cy.bint = True
        while match.position < end:
            touched = tally(self, match, zones[match.zone], touched)
            is_minor &= match.zone == roles.MINOR_ZONE
            match += 1
        self.is_minor = is_minor
        return touched

    def count_headings(self, start, end, touched):
        """Adds the matches in the headings that the span stands under. Returns how many are in `touched` then."""
        at: cy.int = -1
        span: cy.int = self.heading_count + 1
        while span > 1:
            half: cy.int = span >> 1
            at += half if self.headings[at + half].match.position < start else 0
            span -= half
        while at >= 0:
            if self.headings[at].stop >= end:
                touched = tally(self, cy.address(self.headings[at].match), self.formula.above, touched)
            at = self.headings[at].outer
        return touched


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def tally(scorer: SpanScorer, match: cy.pointer[Match], weight: cy.double, touched: cy.int) -> cy.int:
    feature: cy.pointer[Feature] = scorer.features + match.feature
    scorer.touched[touched] = match.feature
    touched += not feature.seen
    feature.is_typed = match.is_typed | (feature.seen & feature.is_typed)
    feature.seen = True
    feature.tf += weight
    return touched


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1, check=False)
def weigh(term: cy.pointer[Feature], cursor: Cursor, formula: ScoreFormula, relative_length: cy.double) -> cy.int:
    """In the cursor's document. Returns its count."""
    term.article_tf = term.span_tf = cursor.counts[cursor.row]
    cursor.add_zones(cursor.row, cursor.row + 1, formula.article.extras, cy.address(term.article_tf))
    cursor.add_zones(cursor.row, cursor.row + 1, formula.span.extras, cy.address(term.span_tf))
    is_typed: cy.uchar = True
    cursor.find_typed(cursor.row, cursor.row + 1, cy.address(is_typed))
    term.article = term.weight * saturation(term.article_tf, formula.article.k1, formula.article.b, relative_length)
    term.article *= 1 if is_typed else formula.article.other_forms
    return cursor.counts[cursor.row]
