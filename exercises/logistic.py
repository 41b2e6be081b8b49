"""Logistic regression with one feature.

An example is a number x with a label y, which is 0 or 1. The model has a weight a and an
intercept b. It gives the example the score z = a*x + b, and from the score the probability
p = sigmoid(z) that its label is 1.

Start anywhere. Your functions may call each other, and none may change its arguments.
"""

import numpy as np


def sigmoid(z):
    """The logistic function: the probability, between 0 and 1, that goes with the score z.

    One number in, one out. It is welcome to take arrays too, but need not.
    """
    raise NotImplementedError


def element_cost(x, y, a, b):
    """The cross-entropy cost of one example, with natural logarithms. x and y are numbers."""
    raise NotImplementedError


def cost(x, y, a, b):
    """The mean cost of the examples. x (floats) and y (integers) are 1-D NumPy arrays."""
    raise NotImplementedError


def gradient(x, y, a, b):
    """The pair (da, db): the derivatives of `cost` with respect to a and to b."""
    raise NotImplementedError


def train(x, y, a=1.0, b=0.0, learning_rate=0.0005, threshold=0.001, max_iterations=5_000_000):
    """Fit the model by batch gradient descent from the given a and b, and return (a, b).

    Each update moves both parameters together. Stop once |da| and |db| are both below the
    threshold, or after max_iterations updates. You may test before the update or after it.
    """
    raise NotImplementedError


def predict(x, a, b):
    """The label of each entry of the 1-D array x: 1 where p is at least 0.5, and 0 elsewhere.

    Return integers or booleans, in an array or a list.
    """
    raise NotImplementedError
