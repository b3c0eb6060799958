cimport cython

from xmlsift.retriever.match.terms cimport Term
from xmlsift.retriever.models.kernels.bm25 cimport ArticleScorer, Weights
from xmlsift.retriever.request cimport Request
from xmlsift.store.kernels.cursors cimport Postings


@cython.locals(scorer=ArticleScorer)
cpdef ArticleScorer article_scorer(Request request, list idfs, Weights weights)

cpdef double idf(double holders, double total) except? -1

@cython.locals(term=Term, part=Postings, total=double)
cpdef list article_idfs(list terms, double documents)
