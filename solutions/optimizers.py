"""Better ways downhill, and how to know that a gradient is right.

theta is a 1-D array of floats, and a gradient has the same shape. X is an (m, n) array of floats:
a row for each example, and no column of ones. y has shape (m,). Return NumPy arrays, and leave
every array that you are given as you found it.

The last three exercises are about logistic regression: y holds the integers 0 and 1, theta is the
intercept and then n weights, and the cost is the mean cross-entropy, with no penalty. You may
import `design_matrix` from `.hypotheses`, `logistic_gradient` from `.regularization`, and `sigmoid`
from `.logistic` (yours may take only one number at a time).
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrays import Array, Labels
from .hypotheses import design_matrix
from .logistic import sigmoid
from .regularization import logistic_gradient


def numerical_gradient(f: Callable[[Array], float], theta: Array, h: float = 1e-5) -> Array:
    """Estimate the gradient of f at theta by central differences.

    f takes an array like theta and gives one number. Each probe is a distance h from theta.
    """
    return np.array(
        [(f(theta + step) - f(theta - step)) / (2 * h) for step in h * np.eye(len(theta))]
    )


def gradient_check(
    f: Callable[[Array], float], gradient: Callable[[Array], Array], theta: Array, h: float = 1e-5
) -> float:
    """How far `gradient(theta)` is from the numerical gradient of f, as a relative error.

    That is the Euclidean distance between the two vectors over the sum of their lengths, so it
    lies between 0 and 1. It is 0 when both vectors are zero.
    """
    claimed, measured = gradient(theta), numerical_gradient(f, theta, h)
    scale = np.linalg.norm(claimed) + np.linalg.norm(measured)
    return float(np.linalg.norm(claimed - measured) / scale) if scale else 0.0


def minibatches(
    X: Array, y: Array, batch_size: int, rng: np.random.Generator
) -> list[tuple[Array, Array]]:
    """One epoch: every example once, shuffled, as pairs (X_batch, y_batch). Return or yield them.

    Each batch has batch_size examples; any that are left over make one smaller batch. Take all
    randomness from rng, which is what `np.random.default_rng` returns.
    """
    batches = np.split(rng.permutation(len(y)), range(batch_size, len(y), batch_size))
    return [(X[rows], y[rows]) for rows in batches]


def sgd(
    gradient: Callable[[Array, Array, Array], Array],
    X: Array,
    y: Array,
    theta: Array,
    learning_rate: float,
    batch_size: int,
    epochs: int,
    rng: np.random.Generator,
) -> Array:
    """Mini-batch gradient descent from the given theta, at a fixed rate. Return the last theta.

    `gradient(X_batch, y_batch, theta)` gives the gradient of a batch's mean cost: call it once for
    each update. Each epoch has its own shuffle, and is cut up as `minibatches` describes.
    """
    for _ in range(epochs):
        for X_batch, y_batch in minibatches(X, y, batch_size, rng):
            theta = theta - learning_rate * gradient(X_batch, y_batch, theta)
    return theta


class Momentum:
    """Descent with classical (heavy-ball) momentum, starting at rest.

    Each gradient counts in full in its own step, so the first step is one of plain descent. From
    then on its effect fades by the factor beta with every step.
    """

    def __init__(self, learning_rate: float, beta: float = 0.9) -> None:
        self.learning_rate, self.beta = learning_rate, beta
        self.velocity: Array | float = 0.0

    def step(self, theta: Array, gradient: Array) -> Array:
        """The next theta, as a new array. `gradient` is an array: the gradient at theta."""
        self.velocity = self.beta * self.velocity + gradient
        return theta - self.learning_rate * self.velocity


class Adam:
    """Kingma and Ba's optimizer, with both moments starting at zero and both corrected for bias.

    beta1 is the decay of the first moment, and beta2 of the second. epsilon is added to the
    finished denominator: after the correction, and outside any root.
    """

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
    ) -> None:
        self.learning_rate, self.epsilon = learning_rate, epsilon
        self.beta1, self.beta2 = beta1, beta2
        self.first: Array | float = 0.0
        self.second: Array | float = 0.0
        self.steps = 0

    def step(self, theta: Array, gradient: Array) -> Array:
        """The next theta, as a new array. `gradient` is an array: the gradient at theta."""
        self.steps += 1
        self.first = self.beta1 * self.first + (1 - self.beta1) * gradient
        self.second = self.beta2 * self.second + (1 - self.beta2) * gradient**2
        mean = self.first / (1 - self.beta1**self.steps)
        mean_square = self.second / (1 - self.beta2**self.steps)
        return theta - self.learning_rate * mean / (np.sqrt(mean_square) + self.epsilon)


def hessian(X: Array, theta: Array) -> Array:
    """The second derivatives in theta of logistic regression's mean cost: shape (n + 1, n + 1)."""
    design = design_matrix(X)
    p = sigmoid(design @ theta)
    return (design.T * (p * (1 - p))) @ design / len(X)


def newton_step(X: Array, y: Labels, theta: Array) -> Array:
    """The new theta after one full step of Newton's method on logistic regression's cost.

    There is no learning rate and no damping. The Hessian at theta always has an inverse.
    """
    return theta - np.linalg.solve(hessian(X, theta), logistic_gradient(X, y, theta, 0.0))


def newton(X: Array, y: Labels) -> Array:
    """Fit logistic regression by Newton's method, from all zeros, and return the fitted theta.

    Stop once a step moves no entry by more than 1e-8, or after 50 steps. The features may be on
    any scale. The classes overlap and no feature repeats the others, so there is one best theta.
    """
    theta = np.zeros(X.shape[1] + 1)
    for _ in range(50):
        theta, previous = newton_step(X, y, theta), theta
        if np.abs(theta - previous).max() <= 1e-8:
            break
    return theta
