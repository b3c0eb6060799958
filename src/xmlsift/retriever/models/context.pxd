cimport cython

from xmlsift.retriever.match.candidates cimport Candidates
from xmlsift.retriever.match.terms cimport Resolved, Term
from xmlsift.retriever.models.kernels.bm25 cimport ArticleScorer
from xmlsift.retriever.models.kernels.collector cimport Collector
from xmlsift.retriever.models.kernels.features cimport Features, ScoreFormula
from xmlsift.retriever.models.kernels.likeness cimport Likeness
from xmlsift.retriever.models.kernels.openers cimport Openers
from xmlsift.retriever.models.kernels.span_scorer cimport SpanScorer
from xmlsift.retriever.models.kernels.stages cimport Stages
from xmlsift.retriever.request cimport Request
from xmlsift.store.kernels.cursors cimport Postings
from xmlsift.store.kernels.pairs cimport PairTable


@cython.locals(expected=double)
cdef double _clumping(Postings postings, double documents) except -1

@cython.locals(part=Postings, total=double)
cdef double _hit_idf(Term term, double stretches) except -1


@cython.final
cdef class Context:
    cdef Request _request
    cdef list _pairs
    cdef Features _features
    cdef ScoreFormula _formula
    cdef Stages _stages
    cdef Openers _openers
    @cython.locals(
        query=Resolved, term=Term, idfs=list, hit_idfs=list, row=Py_ssize_t, words=int,
        share=double, hit_words=double, word_share=double, stretches=double, burstiness=double,
    )
    cdef _weigh(self, options, snapshot)
    @cython.locals(request=Request, candidates=Candidates, headings=Postings, openers=Openers)
    cdef Openers _weighed_openers(self, options, double article_weight, double span_weight)
    cdef list _near_pairs(self, double weight)
    @cython.locals(table=PairTable, term=Term, words=list, first=Py_ssize_t, second=Py_ssize_t, counts=list, pairs=list)
    cdef list _phrase_pairs(self, double weight)
    @cython.locals(articles=ArticleScorer, features=Features, candidates=Candidates)
    cpdef collect(self, Collector collector)
    cdef Likeness _likeness(self)
    cdef SpanScorer _scorer(self)
