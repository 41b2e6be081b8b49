"""Penalties that keep the weights small.

X is an (m, n) array of floats: a row for each of m examples, a column for each of n features, and
no column of ones. y has shape (m,). theta has shape (n + 1,): the intercept, then a weight for each
feature. lam, which is 0 or more, is the strength of the penalty. No penalty touches the intercept.

You may import `design_matrix` from `.hypotheses` and `sigmoid` from `.logistic` (yours may take
only one number at a time). No function may change its arguments.
"""

import numpy as np

from .arrays import Array, Labels
from .hypotheses import design_matrix
from .logistic import sigmoid


def logistic_cost(X: Array, y: Labels, theta: Array, lam: float) -> float:
    """The mean cross-entropy of logistic regression on the 0/1 labels y, plus an L2 penalty.

    The penalty is lam/(2m) times the sum of the squared weights. Use natural logarithms.
    """
    z, weights = design_matrix(X) @ theta, theta[1:]
    costs = np.logaddexp(0, np.where(y == 1, -z, z))
    return float(costs.mean() + lam / (2 * len(y)) * weights @ weights)


def logistic_gradient(X: Array, y: Labels, theta: Array, lam: float) -> Array:
    """The gradient of `logistic_cost` with respect to theta, with the shape of theta."""
    design = design_matrix(X)
    total: Array = design.T @ (sigmoid(design @ theta) - y)
    total[1:] += lam * theta[1:]
    return total / len(y)


def ridge(X: Array, y: Array, lam: float) -> Array:
    """The theta of ridge regression, in closed form: no descent.

    It minimises 1/(2m) times the sum of the squared errors of a linear model, plus lam/(2m) times
    the sum of the squared weights. There may be more features than examples, or two equal columns,
    but then lam is above 0: there is always exactly one minimum.
    """
    design = design_matrix(X)
    penalty = lam * np.eye(design.shape[1])
    penalty[0, 0] = 0
    return np.asarray(np.linalg.solve(design.T @ design + penalty, design.T @ y))


def soft_threshold(values: Array, amount: float) -> Array:
    """For each entry v of the 1-D array, the w that minimises (w - v)**2 / 2 + amount * |w|.

    amount is 0 or more. Work out the minimum on paper: no search is needed.
    """
    return values - np.clip(values, -amount, amount)


def lasso_step(X: Array, y: Array, theta: Array, lam: float, learning_rate: float) -> Array:
    """The new theta after one step of proximal gradient descent (ISTA) for the lasso.

    The cost is 1/(2m) times the sum of the squared errors of a linear model, plus lam/m times the
    sum of the weights' absolute values. Take an ordinary step on the squared error alone, then
    let `soft_threshold` do the penalty's share of that step.
    """
    design, m = design_matrix(X), len(y)
    moved: Array = theta - learning_rate * design.T @ (design @ theta - y) / m
    moved[1:] = soft_threshold(moved[1:], learning_rate * lam / m)
    return moved


def standardize(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    """The pair (training set, test set), put on one scale so that a penalty treats features alike.

    Each feature of the training set ends with mean 0 and standard deviation 1 (the kind that
    divides by m, not m - 1). Treat the test set as you would data that arrives after training. A
    feature that is constant in the training set is shifted, but not scaled.
    """
    mean = X_train.mean(axis=0)
    # Rounding can leave a constant column a deviation just above 0, but never a range.
    scale = np.where(np.ptp(X_train, axis=0) > 0, X_train.std(axis=0), 1.0)
    return (X_train - mean) / scale, (X_test - mean) / scale
