"""Penalties that keep the weights small.

X is an (m, n) array of floats: a row for each of m examples, a column for each of n features, and
no column of ones. y has shape (m,). theta has shape (n + 1,): the intercept, then a weight for each
feature. lam, which is 0 or more, is the strength of the penalty. No penalty touches the intercept.

You may import `design_matrix` from `.hypotheses` and `sigmoid` from `.logistic` (yours may take
only one number at a time). No function may change its arguments.
"""

import numpy as np


def logistic_cost(X, y, theta, lam):
    """The mean cross-entropy of logistic regression on the 0/1 labels y, plus an L2 penalty.

    The penalty is lam/(2m) times the sum of the squared weights. Use natural logarithms.
    """
    raise NotImplementedError


def logistic_gradient(X, y, theta, lam):
    """The gradient of `logistic_cost` with respect to theta, with the shape of theta."""
    raise NotImplementedError


def ridge(X, y, lam):
    """The theta of ridge regression, in closed form: no descent.

    It minimises 1/(2m) times the sum of the squared errors of a linear model, plus lam/(2m) times
    the sum of the squared weights. There may be more features than examples, or two equal columns,
    but then lam is above 0: there is always exactly one minimum.
    """
    raise NotImplementedError


def soft_threshold(values, amount):
    """For each entry v of the 1-D array, the w that minimises (w - v)**2 / 2 + amount * |w|.

    amount is 0 or more. Work out the minimum on paper: no search is needed.
    """
    raise NotImplementedError


def lasso_step(X, y, theta, lam, learning_rate):
    """The new theta after one step of proximal gradient descent (ISTA) for the lasso.

    The cost is 1/(2m) times the sum of the squared errors of a linear model, plus lam/m times the
    sum of the weights' absolute values. Take an ordinary step on the squared error alone, then
    let `soft_threshold` do the penalty's share of that step.
    """
    raise NotImplementedError


def standardize(X_train, X_test):
    """The pair (training set, test set), put on one scale so that a penalty treats features alike.

    Each feature of the training set ends with mean 0 and standard deviation 1 (the kind that
    divides by m, not m - 1). Treat the test set as you would data that arrives after training. A
    feature that is constant in the training set is shifted, but not scaled.
    """
    raise NotImplementedError
