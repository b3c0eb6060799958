"""A tree, naive Bayes or an SVM on sparse rows. scikit-learn trains them, and plain arrays keep them."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from xmlsift.graph.arrays import Floats, Integers
from xmlsift.graph.settings import Learner
from xmlsift.graph.storage import Arrays, expect

Sparse = Any  # a scipy.sparse array


class Linear(NamedTuple):
    weights: Floats  # a row a feature, a column a class
    bias: Floats

    def scores(self, rows: Sparse) -> Floats:
        scores: Floats = rows @ self.weights + self.bias
        return scores


class Tree(NamedTuple):
    feature: Integers
    children: Integers  # where the feature is absent, and present; -1 in a leaf
    shares: Floats  # of each class

    def scores(self, rows: Sparse) -> Floats:
        at = np.zeros(rows.shape[0], np.intp)
        while len(moving := np.flatnonzero(self.children[at, 0] >= 0)):
            is_present = rows[moving, self.feature[at[moving]]] > 0
            at[moving] = self.children[at[moving], is_present.astype(np.intp)]
        return self.shares[at]


Predictor = Linear | Tree


def learn(learner: Learner, rows: Sparse, classes: Integers, class_count: int, leaf: int = 5) -> Predictor:
    """A tree sees only whether a feature is present. A class with no example is never chosen."""
    known, examples = np.unique(classes, return_counts=True)
    weights, bias = np.zeros((rows.shape[1], class_count), np.float32), np.full(class_count, -np.inf)
    if len(known) < 2 or not rows.shape[1]:
        bias[known] = np.log(examples / len(classes))
    elif learner is Learner.TREE:
        return _tree(rows, classes, known, class_count, leaf)
    elif learner is Learner.BAYES:
        weights[:, known], bias[known] = _bayes(rows, classes)
    else:
        weights[:, known], bias[known] = _svm(rows, classes, known, examples)
    return Linear(weights, bias)


def restore_predictor(arrays: Arrays, features: int, class_count: int) -> Predictor:
    if "weights" in arrays:
        expect(arrays["weights"].shape == (features, class_count) and arrays["bias"].shape == (class_count,))
        return Linear(arrays["weights"], arrays["bias"])
    tree = Tree(*(arrays[name] for name in Tree._fields))
    size, inner = len(tree.feature), np.flatnonzero(tree.children[:, 0] >= 0)
    expect(size and tree.children.shape == (size, 2) and tree.shares.shape == (size, class_count))
    expect(np.all((tree.children[inner] > inner[:, None]) & (tree.children[inner] < size)))
    expect(np.all((tree.feature[inner] >= 0) & (tree.feature[inner] < features)))
    return tree


def _tree(rows: Sparse, classes: Integers, known: Integers, class_count: int, leaf: int) -> Tree:
    from sklearn.tree import DecisionTreeClassifier

    leaf = max(1, min(leaf, len(classes) // 20))
    tree = DecisionTreeClassifier(min_samples_leaf=leaf, random_state=0).fit(rows.sign(), classes).tree_
    shares = np.zeros((tree.node_count, class_count))
    shares[:, known] = tree.value[:, 0]
    return Tree(tree.feature.copy(), np.column_stack([tree.children_left, tree.children_right]), shares)


def _bayes(rows: Sparse, classes: Integers) -> tuple[Floats, Floats]:
    from sklearn.naive_bayes import MultinomialNB

    model = MultinomialNB(alpha=0.1).fit(rows, classes)
    return model.feature_log_prob_.T, model.class_log_prior_


def _svm(rows: Sparse, classes: Integers, known: Integers, examples: Integers) -> tuple[Floats, Floats]:
    from sklearn.svm import LinearSVC

    # Halfway between treating documents alike and treating classes alike.
    balance = dict(zip(known.tolist(), np.sqrt(examples.mean() / examples).tolist(), strict=True))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an SVM that stops early still classifies
        model = LinearSVC(class_weight=balance, tol=0.1, random_state=0).fit(rows, classes)
    if len(known) == 2:
        return model.coef_.T * [-1, 1], model.intercept_ * [-1, 1]
    return model.coef_.T, model.intercept_
