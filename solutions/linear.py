"""Linear regression with one feature: the warm-up.

An example is a number x with a target y, which is any real number. The model is a straight line
with a slope a and an intercept b. x and y are 1-D NumPy arrays of floats, with an entry for each
of m examples.

Start anywhere. Your functions may call each other, and none may change its arguments.
"""

import numpy as np

from .arrays import Array


def predict(x: Array, a: float, b: float) -> Array:
    """The model's prediction for each entry of x, in an array or a list."""
    return a * x + b


def cost(x: Array, y: Array, a: float, b: float) -> float:
    """Half of the mean squared error of the predictions."""
    return float(np.mean((predict(x, a, b) - y) ** 2)) / 2


def gradient(x: Array, y: Array, a: float, b: float) -> tuple[float, float]:
    """The pair (da, db): the derivatives of `cost` with respect to a and to b."""
    error = predict(x, a, b) - y
    return float(error @ x) / len(x), float(error.sum()) / len(x)


def train(
    x: Array,
    y: Array,
    a: float = 1.0,
    b: float = 0.0,
    learning_rate: float = 0.0005,
    threshold: float = 0.001,
    max_iterations: int = 5_000_000,
) -> tuple[float, float]:
    """Fit the line by batch gradient descent from the given a and b, and return (a, b).

    Each update moves both parameters together. Stop once |da| and |db| are both below the
    threshold, or after max_iterations updates. You may test before the update or after it.
    """
    for _ in range(max_iterations):
        da, db = gradient(x, y, a, b)
        settled = abs(da) < threshold and abs(db) < threshold
        if settled:
            break
        a = a - learning_rate * da
        b = b - learning_rate * db
    return a, b


def closed_form(x: Array, y: Array) -> tuple[float, float]:
    """The pair (a, b) with the least `cost`, straight from a formula, with no descent.

    x holds at least two different values.
    """
    dx, dy = x - x.mean(), y - y.mean()
    a = float(dx @ dy / (dx @ dx))
    return a, float(y.mean() - a * x.mean())
