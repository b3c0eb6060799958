# ruff: noqa: F821 (C types come from stages.pxd)
"""Ranks articles, and then scores the candidates of the best. Neither stage holds the GIL."""

import cython as cy
from cython.cimports.xmlsift.kernels.deadlines import keep_going
from cython.cimports.xmlsift.retriever.match.kernels.sources import ListedSource
from cython.cimports.xmlsift.retriever.models.kernels.collector import arrange, score_of
from cython.cimports.xmlsift.retriever.models.kernels.likeness import EXEMPLARS
from cython.cimports.xmlsift.store.kernels.places import doc_of, place_of
from cython.cimports.xmlsift.store.kernels.units import Unit

SMALLEST_BATCH = cy.declare(cy.int, 32)
LARGEST_BATCH = cy.declare(cy.int, 4096)
SPARE_DOCS = cy.declare(cy.int, 4)  # cheaper to list than another batch
GROWTH = cy.declare(cy.int, 8)  # of the ranking, whenever it has run out


@cy.final
@cy.cclass
class Stages:
    """The first `depth` articles that have a hit are deep. No hit of a later one beats `ceiling` times its score.

    Its best hit gets just that, unless `depth` is 0; and if articles are taken whole, it is that hit itself.
    """

    def __init__(
        self,
        articles: ArticleScorer,
        scorer: SpanScorer,
        source: Source,
        ceiling: float,
        depth: int64_t = 0,
        takes_whole: cy.bint = False,
        likeness: Likeness | None = None,
    ) -> None:
        self.articles, self.scorer, self.source, self.ceiling = articles, scorer, source, ceiling
        self.is_listed, self.takes_whole, self.is_capped = isinstance(source, ListedSource), takes_whole, depth > 0
        self.left, self.ranked = min(depth, articles.collection.count + 1), Collector(articles.collection, 1)
        self.likeness = likeness
        self.ceiling *= 1 if likeness is None else likeness.least

    def collect(self, hits: Collector) -> object:
        self.hits = hits
        with cy.nogil:
            self.run()

    def likeness_factor(self, doc: cy.int) -> float:
        """By which the scores of a deep article's hits were multiplied."""
        return 1 if self.likeness is None else self.likeness.factor(doc)

    def is_deep(self, doc: int64_t) -> bool:
        for row in range(self.deep):
            if doc_of(self.ranked.best[row].start) == doc:
                return True
        return False

    def run(self):
        wanted: int64_t = max(self.hits.k, self.left * (1 if self.takes_whole else 8 if self.is_listed else 2))
        row: int64_t = 0
        while True:
            self.ranked.restart(wanted)
            self.articles.offer_all(self.ranked)
            self.ranked.trim()
            self.ranked.sort(self.left if self.takes_whole else wanted)
            if not row and self.likeness is not None:
                self.choose_exemplars()
            while row < self.ranked.count and (self.left or not self.takes_whole):
                self.hits.trim()
                # Ties at 0 are ranked as these articles are.
                is_at_zero: cy.bint = not self.left and not score_of(self.ranked.best[row].key)
                if self.is_hopeless(row) or (is_at_zero and self.hits.count >= self.hits.k):
                    return 0
                row += self.search_batch(row)
            if self.takes_whole or self.ranked.count < wanted:
                break
            wanted *= GROWTH
        article: cy.pointer[Scored]
        for article in self.ranked.best[row : self.ranked.count]:
            if self.ceiling * score_of(article.key) >= self.hits.threshold:
                self.hits.offer(self.ceiling * score_of(article.key), article.start, article.end, 0)
        return 0

    def choose_exemplars(self):
        best: cy.pointer[Scored] = self.ranked.best
        row: cy.int
        for row in range(min(cy.cast(int64_t, EXEMPLARS), self.left, self.ranked.count)):
            if score_of(best[row].key) > 0:
                self.likeness.add_exemplar(
                    doc_of(best[row].start), row + 1, score_of(best[row].key) / score_of(best.key)
                )
        return 0

    def is_hopeless(self, row):
        return not self.left and self.ceiling * score_of(self.ranked.best[row].key) < self.hits.threshold

    def search_batch(self, first):
        """Returns how many articles it took."""
        batch: cy.pointer[Scored] = self.ranked.best + first
        count: int64_t = max(first, SMALLEST_BATCH)
        if self.left and self.is_listed:
            count = self.left if self.source.enough is None else max(2 * self.left + SPARE_DOCS, first // 2)
        elif self.left:
            count = min(count, self.left)
        count = min(count, LARGEST_BATCH, self.ranked.count - first)
        while self.is_hopeless(first + count - 1):
            count -= 1
        count = self.source.prepare(cy.address(batch.start), cy.sizeof(Scored) // 8, count)
        number: cy.int
        if not self.is_listed and SMALLEST_BATCH < count <= self.left:
            # In the order of the documents, each block of postings is decoded once. Deep ones need their keys no more.
            for number in range(count):
                batch[number].key = ~batch[number].start
            arrange(batch, count, 0, count)
        for number in range(count):
            keep_going()
            doc: cy.int = doc_of(batch[number].start)
            if self.left:
                self.deep = first + number + 1
                has_hit: cy.bint = self.search(number, doc) or self.source.has_hit(number, doc)
                self.left -= has_hit
            elif not self.is_hopeless(first + number):
                self.search(number, doc)
        return count

    def search(self, number, doc):
        """Offers the document's hits, unless none can be among the best. Returns whether it came across any."""
        is_capped: cy.bint = self.is_capped and not self.left
        needed: cy.double = 0 if is_capped else self.hits.threshold
        most: cy.double = self.scorer.glance(doc)
        factor: cy.double = 1
        if self.likeness is not None and self.left and most >= needed:
            factor = self.likeness.factor(doc)
            needed /= factor
        if most < needed:
            return False
        self.source.open(number, doc)
        if self.scorer.read() < needed:
            return False
        span = cy.declare(Unit)
        takes_unmatched: cy.bint = self.source.takes_unmatched
        has_condition: cy.bint = self.source.condition is not None
        has_hit: cy.bint = False
        skips_within: cy.bint = False
        while self.source.next(cy.address(span), skips_within):
            stop: cy.int = self.source.stop_of(cy.address(span)) if has_condition else 0
            skips_within = has_condition and not self.source.condition.may_hold_within(doc, span.first, stop)
            if skips_within:
                continue
            score: cy.double = self.scorer.score(cy.address(span), cy.NULL)
            if not (self.scorer.is_matched or takes_unmatched or self.scorer.opener_count):
                self.source.pass_over(span.first, self.scorer.matches[self.scorer.first_match].position)
                skips_within = False
                continue
            skips_within = self.scorer.most_within < needed or not (self.scorer.may_match_within or takes_unmatched)
            is_wanted: cy.bint = span.is_fit and (self.scorer.is_matched or takes_unmatched) and score >= needed
            if is_wanted and (not has_condition or self.source.condition.holds(doc, span.first, stop)):
                self.hits.propose(factor * score, place_of(doc, span.first), place_of(doc, span.stop), span.reference)
                has_hit = True
        self.hits.choose(is_capped, self.ceiling * self.scorer.word_score)
        return has_hit
