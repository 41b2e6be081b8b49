"""One descent loop for any model and any cost.

X is an (m, n) array of floats: a row for each example, and no column of ones. y is a 1-D array
with m entries. theta is a 1-D array of k parameters.

A hypothesis is any object with these two methods. It stores neither data nor parameters.

    value(X, theta)        its prediction for each example: shape (m,)
    derivative(X, theta)   shape (m, k): entry [i, j] is d(prediction i) / d(theta[j])

A cost is any object with these two:

    value(X, y, theta)     one number
    gradient(X, y, theta)  shape (k,): entry [j] is d(value) / d(theta[j])

The checks bring hypotheses and costs of their own. Those need not be linear in theta, and their
k need not be n + 1. Return NumPy arrays, and change no argument. You may import `sigmoid` from
`.logistic`, but yours may take only one number at a time.
"""

import numpy as np


def design_matrix(X):
    """X with a column of ones in front, for the intercept: shape (m, n + 1)."""
    raise NotImplementedError


class LinearHypothesis:
    """The model of linear regression. theta is the intercept, then a weight for each feature."""

    def value(self, X, theta):
        """The prediction for each example: shape (m,)."""
        raise NotImplementedError

    def derivative(self, X, theta):
        """The derivative of each prediction in each parameter: shape (m, n + 1)."""
        raise NotImplementedError


def polynomial_features(X, degree):
    """The powers of each feature, from the first up to `degree` (1 or more): (m, n * degree).

    All the first powers come first, then all the squares, and so on. There is no column of ones,
    and no product of different features. With degree 3, the row [2, 3] gives [2, 3, 4, 9, 8, 27].
    """
    raise NotImplementedError


class PolynomialHypothesis:
    """theta is the intercept, then a weight for each column of `polynomial_features`."""

    def __init__(self, degree):
        """degree is the highest power: 1 or more."""
        raise NotImplementedError

    def value(self, X, theta):
        """The prediction for each example: shape (m,)."""
        raise NotImplementedError

    def derivative(self, X, theta):
        """The derivative of each prediction in each parameter: shape (m, n * degree + 1)."""
        raise NotImplementedError


class LogisticHypothesis:
    """Turns any hypothesis into a classifier, by taking that one's values as scores."""

    def __init__(self, underlying=None):
        """Keep the hypothesis that scores as `self.underlying`. None means a linear one."""
        raise NotImplementedError

    def value(self, X, theta):
        """The probability that each example's label is 1: shape (m,)."""
        raise NotImplementedError

    def derivative(self, X, theta):
        """The derivative of each probability in each parameter: shape (m, k)."""
        raise NotImplementedError


class SquaredError:
    """The cost for regression: half the mean squared error of any hypothesis."""

    def __init__(self, hypothesis):
        raise NotImplementedError

    def value(self, X, y, theta):
        """The cost: one number."""
        raise NotImplementedError

    def gradient(self, X, y, theta):
        """The derivative of the cost in each parameter: shape (k,)."""
        raise NotImplementedError


class CrossEntropy:
    """The mean cross-entropy, in natural logarithms, of any hypothesis that gives probabilities.

    y holds the integers 0 and 1. The hypothesis need not be a logistic one. A logistic one, of
    whatever class, is known by its attribute `underlying`; you need that only for extreme scores.
    """

    def __init__(self, hypothesis):
        raise NotImplementedError

    def value(self, X, y, theta):
        """The cost: one number."""
        raise NotImplementedError

    def gradient(self, X, y, theta):
        """The derivative of the cost in each parameter: shape (k,)."""
        raise NotImplementedError


def descend(cost, X, y, theta, learning_rate, steps):
    """Batch gradient descent on any cost, from the given theta. Return the last theta.

    Make exactly `steps` updates, which may be none: there is no stopping test.
    """
    raise NotImplementedError


def normal_equation(X, y):
    """The theta that gives a linear hypothesis the least squared error, found with no descent.

    It has n + 1 entries, the intercept first. The data always leaves just one best theta.
    """
    raise NotImplementedError
