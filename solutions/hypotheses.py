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

from typing import Protocol

import numpy as np

from .arrays import Array, Labels
from .logistic import sigmoid


class Hypothesis(Protocol):
    def value(self, X: Array, theta: Array) -> Array: ...
    def derivative(self, X: Array, theta: Array) -> Array: ...


class Cost(Protocol):
    def value(self, X: Array, y: Array | Labels, theta: Array) -> float: ...
    def gradient(self, X: Array, y: Array | Labels, theta: Array) -> Array: ...


def design_matrix(X: Array) -> Array:
    """X with a column of ones in front, for the intercept: shape (m, n + 1)."""
    return np.column_stack([np.ones(len(X)), X])


class LinearHypothesis:
    """The model of linear regression. theta is the intercept, then a weight for each feature."""

    def value(self, X: Array, theta: Array) -> Array:
        """The prediction for each example: shape (m,)."""
        return design_matrix(X) @ theta

    def derivative(self, X: Array, theta: Array) -> Array:
        """The derivative of each prediction in each parameter: shape (m, n + 1)."""
        return design_matrix(X)


def polynomial_features(X: Array, degree: int) -> Array:
    """The powers of each feature, from the first up to `degree` (1 or more): (m, n * degree).

    All the first powers come first, then all the squares, and so on. There is no column of ones,
    and no product of different features. With degree 3, the row [2, 3] gives [2, 3, 4, 9, 8, 27].
    """
    return np.hstack([X**power for power in range(1, degree + 1)])


class PolynomialHypothesis:
    """theta is the intercept, then a weight for each column of `polynomial_features`."""

    def __init__(self, degree: int) -> None:
        """degree is the highest power: 1 or more."""
        self.degree = degree

    def value(self, X: Array, theta: Array) -> Array:
        """The prediction for each example: shape (m,)."""
        return design_matrix(polynomial_features(X, self.degree)) @ theta

    def derivative(self, X: Array, theta: Array) -> Array:
        """The derivative of each prediction in each parameter: shape (m, n * degree + 1)."""
        return design_matrix(polynomial_features(X, self.degree))


class LogisticHypothesis:
    """Turns any hypothesis into a classifier, by taking that one's values as scores."""

    def __init__(self, underlying: Hypothesis | None = None) -> None:
        """Keep the hypothesis that scores as `self.underlying`. None means a linear one."""
        self.underlying = underlying or LinearHypothesis()

    def value(self, X: Array, theta: Array) -> Array:
        """The probability that each example's label is 1: shape (m,)."""
        return sigmoid(self.underlying.value(X, theta))

    def derivative(self, X: Array, theta: Array) -> Array:
        """The derivative of each probability in each parameter: shape (m, k)."""
        p = self.value(X, theta)
        return (p * (1 - p))[:, None] * self.underlying.derivative(X, theta)


class SquaredError:
    """The cost for regression: half the mean squared error of any hypothesis."""

    def __init__(self, hypothesis: Hypothesis) -> None:
        self.hypothesis = hypothesis

    def value(self, X: Array, y: Array | Labels, theta: Array) -> float:
        """The cost: one number."""
        error = self.hypothesis.value(X, theta) - y
        return float(np.mean(error**2)) / 2

    def gradient(self, X: Array, y: Array | Labels, theta: Array) -> Array:
        """The derivative of the cost in each parameter: shape (k,)."""
        error = self.hypothesis.value(X, theta) - y
        return self.hypothesis.derivative(X, theta).T @ error / len(y)


class CrossEntropy:
    """The mean cross-entropy, in natural logarithms, of any hypothesis that gives probabilities.

    y holds the integers 0 and 1. The hypothesis need not be a logistic one. A logistic one, of
    whatever class, is known by its attribute `underlying`; you need that only for extreme scores.
    """

    def __init__(self, hypothesis: Hypothesis) -> None:
        self.hypothesis = hypothesis

    def value(self, X: Array, y: Array | Labels, theta: Array) -> float:
        """The cost: one number."""
        if scores := getattr(self.hypothesis, "underlying", None):
            z = scores.value(X, theta)  # p may have rounded to 0 or 1, but z has lost nothing
            return float(np.mean(np.logaddexp(0, np.where(y == 1, -z, z))))
        p = self.hypothesis.value(X, theta)
        return float(np.mean(-np.log(np.where(y == 1, p, 1 - p))))

    def gradient(self, X: Array, y: Array | Labels, theta: Array) -> Array:
        """The derivative of the cost in each parameter: shape (k,)."""
        p = self.hypothesis.value(X, theta)
        if scores := getattr(self.hypothesis, "underlying", None):
            return np.asarray(scores.derivative(X, theta).T @ (p - y) / len(y))
        slope = -1 / np.where(y == 1, p, p - 1)
        return self.hypothesis.derivative(X, theta).T @ slope / len(y)


def descend(
    cost: Cost, X: Array, y: Array | Labels, theta: Array, learning_rate: float, steps: int
) -> Array:
    """Batch gradient descent on any cost, from the given theta. Return the last theta.

    Make exactly `steps` updates, which may be none: there is no stopping test.
    """
    for _ in range(steps):
        theta = theta - learning_rate * cost.gradient(X, y, theta)
    return theta


def normal_equation(X: Array, y: Array) -> Array:
    """The theta that gives a linear hypothesis the least squared error, found with no descent.

    It has n + 1 entries, the intercept first. The data always leaves just one best theta.
    """
    # This solves AᵀAθ = Aᵀy without forming AᵀA, which would square the condition number.
    return np.asarray(np.linalg.lstsq(design_matrix(X), y, rcond=None)[0])
