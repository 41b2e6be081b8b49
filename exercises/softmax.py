"""Softmax regression: logistic regression for any number of classes.

There are m examples and k classes. y is an integer array of shape (m,), with labels from 0 to
k - 1; a class need not occur in it. Z has shape (m, k): a row for each example, with that
example's score (its logit) for each class.

The model finds the scores from the features X, of shape (m, n) with no column of ones. Theta has
shape (n + 1, k): a column for each class, with its intercept first and then its n weights.

Your functions may call each other, and none may change its arguments. You may also write
`from .hypotheses import design_matrix`, which puts a column of ones in front of X.
"""

import numpy as np


def log_sum_exp(Z):
    """The log-sum-exp of each row of Z, with natural logarithms, in an array of shape (m,)."""
    raise NotImplementedError


def softmax(Z):
    """The probability that each example gives to each class, in an array of shape (m, k)."""
    raise NotImplementedError


def one_hot(y, k):
    """An array of shape (m, k) with a 1 at each example's own class, and 0 elsewhere."""
    raise NotImplementedError


def cross_entropy(Z, y):
    """The mean cross-entropy cost of the examples, with natural logarithms.

    Z holds scores, not probabilities.
    """
    raise NotImplementedError


def cross_entropy_gradient(Z, y):
    """The derivative of `cross_entropy` with respect to each score, in an array of shape (m, k)."""
    raise NotImplementedError


def gradient(X, y, Theta):
    """The derivative of the model's mean cross-entropy with respect to each entry of Theta.

    The result has the shape of Theta.
    """
    raise NotImplementedError


def train(X, y, k, learning_rate=0.5, steps=100):
    """Fit the model by batch gradient descent from a Theta of zeros, and return Theta.

    Make exactly `steps` updates, each from all the examples. There is no penalty.
    """
    raise NotImplementedError


def predict(X, Theta):
    """The most probable class of each example, in shape (m,). A tie goes to the lowest class."""
    raise NotImplementedError
