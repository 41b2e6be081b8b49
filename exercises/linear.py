"""Linear regression with one feature: the warm-up.

An example is a number x with a target y, which is any real number. The model is a straight line
with a slope a and an intercept b. x and y are 1-D NumPy arrays of floats, with an entry for each
of m examples.

Start anywhere. Your functions may call each other, and none may change its arguments.
"""

import numpy as np


def predict(x, a, b):
    """The model's prediction for each entry of x, in an array or a list."""
    raise NotImplementedError


def cost(x, y, a, b):
    """Half of the mean squared error of the predictions."""
    raise NotImplementedError


def gradient(x, y, a, b):
    """The pair (da, db): the derivatives of `cost` with respect to a and to b."""
    raise NotImplementedError


def train(x, y, a=1.0, b=0.0, learning_rate=0.0005, threshold=0.001, max_iterations=5_000_000):
    """Fit the line by batch gradient descent from the given a and b, and return (a, b).

    Each update moves both parameters together. Stop once |da| and |db| are both below the
    threshold, or after max_iterations updates. You may test before the update or after it.
    """
    raise NotImplementedError


def closed_form(x, y):
    """The pair (a, b) with the least `cost`, straight from a formula, with no descent.

    x holds at least two different values.
    """
    raise NotImplementedError
