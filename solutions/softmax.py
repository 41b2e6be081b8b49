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

from .arrays import Array, Labels
from .hypotheses import design_matrix


def log_sum_exp(Z: Array) -> Array:
    """The log-sum-exp of each row of Z, with natural logarithms, in an array of shape (m,)."""
    top: Array = Z.max(axis=1)
    totals: Array = np.exp(Z - top[:, None]).sum(axis=1)
    return top + np.log(totals)


def softmax(Z: Array) -> Array:
    """The probability that each example gives to each class, in an array of shape (m, k)."""
    odds: Array = np.exp(Z - Z.max(axis=1, keepdims=True))
    totals: Array = odds.sum(axis=1, keepdims=True)
    return odds / totals


def one_hot(y: Labels, k: int) -> Array:
    """An array of shape (m, k) with a 1 at each example's own class, and 0 elsewhere."""
    return np.where(y[:, None] == np.arange(k), 1.0, 0.0)


def cross_entropy(Z: Array, y: Labels) -> float:
    """The mean cross-entropy cost of the examples, with natural logarithms.

    Z holds scores, not probabilities.
    """
    return float(np.mean(log_sum_exp(Z) - Z[np.arange(len(y)), y]))


def cross_entropy_gradient(Z: Array, y: Labels) -> Array:
    """The derivative of `cross_entropy` with respect to each score, in an array of shape (m, k)."""
    return (softmax(Z) - one_hot(y, Z.shape[1])) / len(y)


def gradient(X: Array, y: Labels, Theta: Array) -> Array:
    """The derivative of the model's mean cross-entropy with respect to each entry of Theta.

    The result has the shape of Theta.
    """
    design = design_matrix(X)
    return design.T @ cross_entropy_gradient(design @ Theta, y)


def train(X: Array, y: Labels, k: int, learning_rate: float = 0.5, steps: int = 100) -> Array:
    """Fit the model by batch gradient descent from a Theta of zeros, and return Theta.

    Make exactly `steps` updates, each from all the examples. There is no penalty.
    """
    Theta = np.zeros((X.shape[1] + 1, k))
    for _ in range(steps):
        Theta -= learning_rate * gradient(X, y, Theta)
    return Theta


def predict(X: Array, Theta: Array) -> Labels:
    """The most probable class of each example, in shape (m,). A tie goes to the lowest class."""
    labels: Labels = np.argmax(design_matrix(X) @ Theta, axis=1)
    return labels
