"""Logistic regression with one feature.

An example is a number x with a label y, which is 0 or 1. The model has a weight a and an
intercept b. It gives the example the score z = a*x + b, and from the score the probability
p = sigmoid(z) that its label is 1.

Start anywhere. Your functions may call each other, and none may change its arguments.
"""

import numpy as np

from .arrays import Array, Labels


def sigmoid(z: float | Array) -> Array:
    """The logistic function: the probability, between 0 and 1, that goes with the score z.

    One number in, one out. It is welcome to take arrays too, but need not.
    """
    odds: Array = np.exp(np.minimum(z, 40.0))  # from 40 on, the result rounds to 1 anyway
    return odds / (1 + odds)


def element_cost(x: float | Array, y: int | Labels, a: float, b: float) -> Array:
    """The cross-entropy cost of one example, with natural logarithms. x and y are numbers."""
    z = a * x + b
    loss: Array = np.logaddexp(0, np.where(y == 1, -z, z))  # -log(p) is log(1 + e^-z)
    return loss


def cost(x: Array, y: Labels, a: float, b: float) -> float:
    """The mean cost of the examples. x (floats) and y (integers) are 1-D NumPy arrays."""
    return float(np.mean(element_cost(x, y, a, b)))


def gradient(x: Array, y: Labels, a: float, b: float) -> tuple[float, float]:
    """The pair (da, db): the derivatives of `cost` with respect to a and to b."""
    error = sigmoid(a * x + b) - y
    return float(error @ x) / len(x), float(error.sum()) / len(x)


def train(
    x: Array,
    y: Labels,
    a: float = 1.0,
    b: float = 0.0,
    learning_rate: float = 0.0005,
    threshold: float = 0.001,
    max_iterations: int = 5_000_000,
) -> tuple[float, float]:
    """Fit the model by batch gradient descent from the given a and b, and return (a, b).

    Each update moves both parameters together. Stop once |da| and |db| are both below the
    threshold, or after max_iterations updates. You may test before the update or after it.
    """
    for _ in range(max_iterations):
        da, db = gradient(x, y, a, b)
        if abs(da) < threshold and abs(db) < threshold:
            break
        a, b = a - learning_rate * da, b - learning_rate * db
    return a, b


def predict(x: Array, a: float, b: float) -> Labels:
    """The label of each entry of the 1-D array x: 1 where p is at least 0.5, and 0 elsewhere.

    Return integers or booleans, in an array or a list.
    """
    return np.where(a * x + b >= 0, 1, 0)
