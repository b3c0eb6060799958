"""Scores the spans of one document at a time from where the query's terms, and pairs of them, occur in it."""

import cython as cy
from cython.cimports.constants import marks as word_marks
from cython.cimports.constants import roles
from cython.cimports.libc.math import log, pow
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.retriever.models.kernels.bm25 import Weights, saturation
from cython.cimports.xmlsift.retriever.models.kernels.collector import Collector
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Cursor, Occurrence, Postings, advance
from cython.cimports.xmlsift.store.kernels.places import COMPLETE, doc_of, position_of
from cython.cimports.xmlsift.store.kernels.reader import Marks, marks_at, zone_at

# While they are sorted, a match is one number: its position, its term, and whether it is written as typed.
POSITION_SHIFT = cy.declare(cy.int, 32)
LABEL_WORDS = cy.declare(cy.int, 3)  # that may stand before the heading that opens a span
AFTER_HEADING = cy.declare(cy.double, 0.5)  # the share of the bonus for the span that follows it

# Features are the terms and then the pairs.
Feature = cy.struct(
    weight=cy.double,  # in an article's score
    hit_weight=cy.double,
    count=cy.int,  # in the document at hand
    article=cy.double,  # what it adds to that document's score
    local=cy.double,  # its weight in that document's hits
    tf=cy.double,
    seen=cy.int,
    is_typed=cy.bint,  # somewhere in the span at hand
)
Match = cy.struct(position=cy.int, feature=cy.int, zone=cy.int, is_typed=cy.bint)
# A pair occurs where its second term follows its first by at most `window` positions, in one sentence.
Link = cy.struct(feature=cy.int, next=cy.int)


@cy.final
@cy.cclass
class Features:
    """What a query is scored on. A pair is its two terms, its weight, and whether it may occur in either order."""

    terms: list
    article_weights: list
    span_weights: list
    pairs: list
    window: cy.int
    heading: Postings
    article_bonus: cy.double
    span_bonus: cy.double
    heading_words: cy.int

    def __init__(
        self, terms: list, article_weights: list, span_weights: list, pairs: list | None = None, window: cy.int = 0
    ) -> None:
        self.terms, self.article_weights, self.span_weights = terms, article_weights, span_weights
        self.pairs, self.window = pairs or [], window

    def add_heading(self, postings: Postings, article_bonus: float, span_bonus: float, words: int) -> None:
        """For a heading that is the query. Unless `words`, its length, is 0, the span after it is a match too."""
        self.heading, self.article_bonus, self.span_bonus, self.heading_words = (
            postings,
            article_bonus,
            span_bonus,
            words,
        )


@cy.final
@cy.cclass
class ScoreFormula:
    """The BM25 of articles and of spans, each with its normal length. models/parameters.py explains the rest."""

    article = cy.declare(Weights, visibility="readonly")
    article_length: cy.double
    span: Weights
    span_length: cy.double
    context = cy.declare(cy.double, visibility="readonly")
    local_idf: cy.double
    min_words: cy.double
    minor: cy.double

    def __init__(
        self,
        *,
        article: Weights,
        article_length: float,
        span: Weights,
        span_length: float,
        context: float = 0,
        local_idf: float = 0,
        min_words: float = 1,
        minor: float = 1,
    ) -> None:
        self.article, self.article_length, self.span, self.span_length = article, article_length, span, span_length
        self.context, self.local_idf, self.min_words, self.minor = context, local_idf, min_words, minor


@cy.final
@cy.cclass
class SpanScorer:
    """score = context x BM25 of the article + (1 - context) x BM25 of the span, each over terms and pairs."""

    collection: Collection
    query: Features
    cursors: list
    heading_cursor: Cursor
    term_count: cy.int
    feature_count: cy.int
    formula: ScoreFormula
    memory: Buffer
    features: cy.pointer[Feature]
    touched: cy.p_int
    first_links: cy.p_int  # for each two terms, their first Link plus 1
    links: Buffer
    window: cy.int

    scratch: Buffer
    found: Buffer
    headings: Buffer
    marks: Marks
    heading_score: cy.double
    matches: cy.pointer[Match]
    match_count: cy.int
    length: cy.int
    article_score: cy.double
    word_score: cy.double
    is_minor: cy.bint
    is_matched: cy.bint
    matches_in_body: cy.bint

    def __init__(self, collection: Collection, query: Features, formula: ScoreFormula) -> None:
        pairs: list = query.pairs
        self.collection, self.query, self.formula = collection, query, formula
        self.cursors = [cy.cast(Postings, postings).cursor() for postings in query.terms]
        self.heading_cursor, self.headings = (
            None if query.heading is None else query.heading.cursor(),
            Buffer.__new__(Buffer),
        )
        self.term_count, self.feature_count = len(query.terms), len(query.terms) + len(pairs)
        self.memory, self.links = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        self.scratch, self.found = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        size: int64_t = self.feature_count * (cy.sizeof(Feature) + 4) + 4 * self.term_count * self.term_count + 4
        self.features = cy.cast(cy.pointer[Feature], self.memory.zeros(size))
        self.touched = cy.cast(cy.p_int, self.features + self.feature_count)
        self.first_links = self.touched + self.feature_count + 1
        self.window = query.window if pairs else -1
        for number in range(self.term_count):
            self.features[number].weight = query.article_weights[number]
            self.features[number].hit_weight = query.span_weights[number]
        for number in range(self.term_count, self.feature_count):
            first, second, self.features[number].weight, any_order = pairs[number - self.term_count]
            self.features[number].hit_weight = self.features[number].weight
            self.link(first, second, number)
            if any_order:
                self.link(second, first, number)

    @cy.cfunc
    def link(self, first: cy.int, second: cy.int, feature: cy.int) -> cy.int:
        head: cy.p_int = self.first_links + first * self.term_count + second
        cy.cast(cy.pointer[Link], self.links.extend(cy.sizeof(Link)))[0] = Link(feature, head[0])
        head[0] = self.links.size // cy.sizeof(Link)
        return 0

    def collect(
        self, spans: cy.const[int64_t][:, ::1], collector: Collector, capped: cy.bint, unmatched_too: cy.bint
    ) -> None:
        """The spans of one document must be together. If capped, its best gets just its article's word score."""
        at: cy.Py_ssize_t = 0
        while at < spans.shape[0]:
            doc: int64_t = doc_of(spans[at, 0])
            self.load(doc)
            base: cy.double = self.formula.context * self.article_score
            is_hopeless: cy.bint = not capped and base + self.ceiling() < collector.threshold
            while is_hopeless and at < spans.shape[0] and doc_of(spans[at, 0]) == doc:
                at += 1
            while at < spans.shape[0] and doc_of(spans[at, 0]) == doc:
                score: cy.double = self.span_score(cy.address(spans[at, 0]), None)
                score += base * self.share_of_article()
                if (self.is_matched or unmatched_too) and (capped or score >= collector.threshold):
                    collector.propose(score, cy.address(spans[at, 0]))
                at += 1
            collector.choose(capped, self.formula.context * self.word_score)

    def explain(self, span: cy.const[int64_t][::1]) -> tuple[list[float], list[float]]:
        """What each feature, and then the heading, adds through the article and through the span itself."""
        self.load(doc_of(span[0]))
        parts = [0.0] * (self.feature_count + 1)
        self.span_score(cy.address(span[0]), parts)
        share: cy.double = self.formula.context * self.share_of_article()
        article = [share * self.features[number].article for number in range(self.feature_count)]
        return [*article, share * self.heading_score], parts

    @cy.cfunc
    @cy.exceptval(check=False)
    def share_of_article(self) -> cy.double:
        """A span that matches only in minor parts must not ride on what the body has earned the article."""
        return self.formula.minor if self.is_matched and self.is_minor and self.matches_in_body else 1

    @cy.cfunc
    @cy.exceptval(check=False)
    def ceiling(self) -> cy.double:
        """No span of the document can add more than one of no length that holds all the matches."""
        weights: Weights = self.formula.span
        for at in range(self.match_count):
            self.features[self.matches[at].feature].tf += weights.zones[self.matches[at].zone]
        total: cy.double = self.query.span_bonus if self.headings.size else 0
        feature: cy.pointer[Feature]
        for feature in self.features[: self.feature_count]:
            total += feature.local * saturation(feature.tf, weights.k1, weights.b, 0)
            feature.tf = 0
        return (1 - self.formula.context) * total

    @cy.cfunc
    @cy.exceptval(-1, check=True)
    def span_score(self, span: cy.pointer[cy.const[int64_t]], parts: list | None) -> cy.double:
        formula: ScoreFormula = self.formula
        start: int64_t = position_of(span[0])
        end: int64_t = min(start + span[1] - span[0], self.length)
        first: cy.int = self.first_match(start)
        self.is_matched = first < self.match_count and self.matches[first].position < end
        bonus: cy.double = (1 - formula.context) * self.heading_bonus(start, end) if self.headings.size else 0
        if parts is not None:
            parts[self.feature_count] = bonus
        if not self.is_matched:
            self.is_matched, self.is_minor = bonus > 0, False
            return bonus
        touched: cy.int = self.count_features(first, end)
        factor: cy.double = 1 - formula.context
        factor *= 1 if span[2] & COMPLETE else min(1.0, (end - start) / formula.min_words)
        factor *= formula.minor if self.is_minor else 1
        relative_length: cy.double = (end - start) / formula.span_length
        total: cy.double = 0
        for i in range(touched):
            feature: cy.pointer[Feature] = self.features + self.touched[i]
            part: cy.double = feature.local * saturation(feature.tf, formula.span.k1, formula.span.b, relative_length)
            part *= 1 if feature.is_typed else formula.span.other_forms
            total += part
            feature.tf, feature.seen = 0, False
            if parts is not None:
                parts[self.touched[i]] = factor * part
        return factor * total + bonus

    @cy.cfunc
    @cy.exceptval(check=False)
    def heading_bonus(self, start: int64_t, end: int64_t) -> cy.double:
        """For the span that the query's heading opens, or the whole article if it is the title."""
        headings = cy.cast(cy.pointer[Occurrence], self.headings.data)
        count: cy.int = self.headings.size // cy.sizeof(Occurrence)
        words: cy.int = self.query.heading_words
        at: cy.int = 0
        span: cy.int = count + 1
        while span > 1:
            half: cy.int = span >> 1
            at += half if headings[at + half - 1].first < start - words else 0
            span -= half
        bonus: cy.double = 0
        while at < count and headings[at].first < end:
            first: cy.int = headings[at].first
            if zone_at(self.marks, first) == roles.TITLE_ZONE:
                bonus = max(bonus, end - start == self.length)
            elif first > start + LABEL_WORDS:
                break
            elif first >= start or first + words == start:
                bonus = max(bonus, 1 if first >= start else AFTER_HEADING)
            at += 1
        return bonus * self.query.span_bonus

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def first_match(self, position: int64_t) -> cy.int:
        low: cy.int = 0
        span: cy.int = self.match_count + 1
        while span > 1:
            half: cy.int = span >> 1
            low += half if self.matches[low + half - 1].position < position else 0
            span -= half
        return low

    @cy.cfunc
    @cy.exceptval(check=False)
    def count_features(self, at: cy.int, end: int64_t) -> cy.int:
        """Sets the tf of each feature that matches from `at` on, before `end`. Returns how many are in `touched`."""
        weights: Weights = self.formula.span
        touched: cy.int = 0
        is_minor: cy.bint = True
        while at < self.match_count and self.matches[at].position < end:
            match: cy.pointer[Match] = self.matches + at
            feature: cy.pointer[Feature] = self.features + match.feature
            self.touched[touched] = match.feature
            touched += not feature.seen
            feature.is_typed = match.is_typed | (feature.seen & feature.is_typed)
            feature.seen = True
            feature.tf += weights.zones[match.zone]
            is_minor &= match.zone == roles.MINOR_ZONE
            at += 1
        self.is_minor = is_minor
        return touched

    @cy.cfunc
    def load(self, doc: int64_t) -> cy.int:
        marks = cy.declare(Marks)
        self.collection.marks_of(doc, cy.address(marks))
        self.marks, self.length = marks, marks.length
        article: Weights = self.formula.article
        relative_length: cy.double = marks.length / self.formula.article_length
        self.scratch.size, self.word_score = 0, 0
        for number in range(self.feature_count):
            self.features[number].count, self.features[number].article = 0, 0
        for number in range(self.term_count):
            cursor = cy.cast(Cursor, self.cursors[number])
            if advance(cursor, doc) == doc:
                feature: cy.pointer[Feature] = self.features + number
                feature.count = cursor.read(0, NO_MORE, self.scratch)
                tf: cy.double = feature.count
                cursor.add_zones(cursor.row, cursor.row + 1, article.extras, cy.address(tf))
                feature.article = feature.weight * saturation(tf, article.k1, article.b, relative_length)
                is_typed: cy.uchar = True
                cursor.find_typed(cursor.row, cursor.row + 1, cy.address(is_typed))
                feature.article *= 1 if is_typed else article.other_forms
                self.word_score += feature.article
        self.headings.size, self.heading_score = 0, 0
        if self.heading_cursor is not None and advance(self.heading_cursor, doc) == doc:
            self.heading_cursor.read(0, NO_MORE, self.headings)
            self.heading_score = self.query.article_bonus
            self.word_score += self.heading_score
        self.find_pairs(self.sort_positions(), self.scratch.size // cy.sizeof(Occurrence), marks)

        self.article_score = self.word_score
        for number in range(self.feature_count):
            feature = self.features + number
            if feature.count:
                if number >= self.term_count:
                    feature.article = feature.weight * saturation(feature.tf, article.k1, article.b, relative_length)
                    self.article_score += feature.article
                    feature.tf, feature.seen = 0, False
                feature.local = feature.hit_weight
                if self.formula.local_idf:
                    # A term that is all over the document says little about where in it to look.
                    stretches: cy.double = 1 + marks.length / self.formula.span_length
                    rarity: cy.double = log(1 + stretches / feature.count) / log(1 + stretches)
                    feature.local *= pow(rarity, self.formula.local_idf)
        return 0

    @cy.cfunc
    def sort_positions(self) -> cy.pointer[uint64_t]:
        """The matches in order: dealt into buckets, then tidied."""
        count: int64_t = self.scratch.size // cy.sizeof(Occurrence)
        shift: cy.int = 0
        while self.length >> shift > 2 * count:
            shift += 1
        bucket_count: int64_t = (self.length >> shift) + 2
        self.scratch.reserve(8 + 8 * count + 4 * bucket_count)
        found = cy.cast(cy.pointer[Occurrence], self.scratch.data)
        merged = cy.cast(cy.pointer[uint64_t], self.scratch.data + self.scratch.size + self.scratch.size % 8)
        buckets = cy.cast(cy.p_int, merged + count)
        for i in range(bucket_count):
            buckets[i] = 0
        for i in range(count):
            buckets[(found[i].first >> shift) + 1] += 1
        for i in range(1, bucket_count):
            buckets[i] += buckets[i - 1]
        for term in range(self.term_count):
            for _ in range(self.features[term].count):
                bucket: cy.p_int = buckets + (found.first >> shift)
                merged[bucket[0]] = cy.cast(uint64_t, found.first) << POSITION_SHIFT | term << 1 | found.is_typed
                bucket[0] += 1
                found += 1
        for i in range(1, count):
            entry: uint64_t = merged[i]
            at: int64_t = i
            while at and merged[at - 1] > entry:
                merged[at] = merged[at - 1]
                at -= 1
            merged[at] = entry
        return merged

    @cy.cfunc
    def find_pairs(self, merged: cy.pointer[uint64_t], count: int64_t, marks: Marks) -> cy.int:
        """Makes the list of matches: each term's, followed by those of the pairs that end there."""
        links = cy.cast(cy.pointer[Link], self.links.data)
        self.found.size = 0
        self.match_count, self.matches_in_body = 0, False
        room: int64_t = 0
        for i in range(count):
            if self.match_count + self.feature_count > room:
                room = 2 * (count + self.match_count + self.feature_count)
                self.matches = cy.cast(cy.pointer[Match], self.found.reserve(room * cy.sizeof(Match)))
            position: cy.int = merged[i] >> POSITION_SHIFT
            term: cy.int = cy.cast(cy.int, merged[i]) >> 1
            zone: cy.int = zone_at(marks, position)
            self.matches_in_body |= zone != roles.MINOR_ZONE
            self.matches[self.match_count] = Match(position, term, zone, merged[i] & 1)
            self.match_count += 1
            before: int64_t = i - 1
            cleared: cy.int = position  # no sentence starts after here
            while before >= 0 and position - cy.cast(cy.int, merged[before] >> POSITION_SHIFT) <= self.window:
                earlier: cy.int = merged[before] >> POSITION_SHIFT
                number: cy.int = self.first_links[(cy.cast(cy.int, merged[before]) >> 1) * self.term_count + term]
                while number and cleared > earlier and not marks_at(marks, cleared) & word_marks.SENTENCE:
                    cleared -= 1
                while number and cleared == earlier:
                    link: cy.pointer[Link] = links + number - 1
                    pair: cy.pointer[Feature] = self.features + link.feature
                    if position > earlier and pair.seen != i + 1:
                        pair.seen = i + 1
                        pair.count += 1
                        pair.tf += self.formula.article.zones[zone]
                        self.matches[self.match_count] = Match(position, link.feature, zone, True)
                        self.match_count += 1
                    number = link.next
                before -= 1
        return 0
