"""Inputs, hints and known mistakes for `exercises/regularization.py`."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ..solutions import regularization
from ..solutions.logistic import sigmoid
from . import test_logistic as classic
from .common.slips import borrow
from .regularization.l1_slips import add_lasso_step_slips, add_soft_threshold_slips
from .regularization.l2_slips import (
    add_penalty_gradient_slips,
    add_penalty_slips,
    add_ridge_slips,
    add_score_slips,
)
from .regularization.scaling_slips import add_standardize_slips

SHAPES = [(1, 1), (1, 3), (2, 1), (2, 2), (3, 2), (3, 3), (2, 4), (4, 3), (5, 2), (7, 3), (9, 4)]


def floats(values):
    return np.array(values, dtype=float)


def sample(X, y, theta, lam):
    return {"X": floats(X), "y": np.array(y), "theta": floats(theta), "lam": float(lam)}


def drawn(draw, y, n):
    """The scores stay within ±5."""
    X = draw.array((len(y), n), -2 / n, 2 / n)
    return sample(X, y, draw.array(n + 1, -1.6, 1.6), draw.number(0.3, 4))


def datasets(draw):
    yield sample([[0], [0]], [1, 0], [1, 2], 1)
    yield sample([[1], [2]], [1, 0], [0, 1], 0)
    yield sample([[1, 2], [-1, 0], [1, 2]], [1, 0, 0], [0.5, -2, 1.5], 3)
    yield sample([[1, 2], [-1, 3]], [0, 1], [-1, 0, 0], 2)
    for m, n in ((2, 1), (3, 2), (4, 2)):
        yield from (drawn(draw, [label] * m, n) for label in (0, 1))
    yield from (drawn(draw, draw.labels(m), n) for m, n in SHAPES)


def large_datasets(draw):
    yield drawn(draw, draw.labels(4), 2) | {"lam": 1000.0}
    yield drawn(draw, draw.labels(3), 2) | {"lam": 0.01}
    yield sample([[400, 0.1], [-250, 0.3], [90, -0.2]], [0, 1, 1], [0.2, 0.004, 9], 0.5)
    yield from (drawn(draw, draw.labels(m), n) for m, n in ((3, 20), (300, 3)))


def far_datasets(draw):
    yield from (sample([[z]], [y], [0, 1], 0.5) for z in classic.FAR_SCORES for y in (0, 1))
    yield sample([[-100, 1], [-3, 2], [0.1, 0], [99, 1]], [1, 0, 1, 0], [-0.5, 10, 1], 0.1)


def plain_logistic_cost(X, y, theta, lam):
    m = len(y)
    z = theta[0] + X @ theta[1:]
    p = sigmoid(z)
    if_one = -np.log(p)
    if_zero = -np.log(1 - p)
    costs = y * if_one + (1 - y) * if_zero
    size = np.sum(theta[1:] ** 2)
    penalty = lam / (2 * m) * size
    return np.mean(costs) + penalty


logistic_cost = Exercise(
    regularization.logistic_cost,
    hints=(
        "It is the cost that you know, plus one term that never looks at the data.",
        "Each row of X has a score: the intercept, plus the row's dot product with the weights.",
        "Average the examples' costs. Then add the penalty, with theta[1:] as the weights.",
    ),
    cases=datasets,
    further=large_datasets,
    extremes=far_datasets,
    plain=plain_logistic_cost,
    examples=("X", "y"),
    mean=True,
    label="y",
    stability=classic.LOG_OF_P,
)
add_penalty_slips(logistic_cost)
add_score_slips(logistic_cost)
borrow(logistic_cost, classic.cost, "halved", "one-term-averaged", "sum-not-mean")
borrow(
    logistic_cost,
    classic.element_cost,
    "likelihood-not-loss",
    "one-term-sign",
    "labels-swapped",
    "one-minus-log",
    "one-case-only",
    "lost-brackets",
    "log-base",
    "squared-error",
    "signed-labels",
    "logit-form",
)
logistic_cost.slip(
    "outer-product",
    "Every label meets every example: an (m, 1) array was broadcast against an (m,) one.",
    {"sigmoid(z)": "sigmoid(z)[:, None]"},
    {"sigmoid(z)": "sigmoid(z)[:, None]", "np.mean(costs)": "np.sum(costs) / m"},
)


def plain_logistic_gradient(X, y, theta, lam):
    m = len(y)
    z = theta[0] + X @ theta[1:]
    p = sigmoid(z)
    error = p - y
    from_data = np.append(np.sum(error), X.T @ error) / m
    weights = np.append(0, theta[1:])
    from_penalty = lam / m * weights
    return from_data + from_penalty


logistic_gradient = Exercise(
    regularization.logistic_gradient,
    hints=(
        "The cost is a sum of two terms, so differentiate them one at a time.",
        (
            "The first term's gradient is the one you know, with a column of X in place of x. In"
            " the second, each weight occurs just once."
        ),
        (
            "Average each column of the design matrix times the errors p - y. To every entry but"
            " the first, add the slope of lam/(2m) times that weight squared."
        ),
    ),
    cases=datasets,
    further=large_datasets,
    extremes=far_datasets,
    plain=plain_logistic_gradient,
    examples=("X", "y"),
    mean=True,
    label="y",
    stability=classic.gradient.stability,
)
add_penalty_gradient_slips(logistic_gradient)
add_score_slips(logistic_gradient)
borrow(
    logistic_gradient,
    classic.gradient,
    "sigmoid-missing",
    "squared-error-gradient",
    "label-for-probability",
    "one-case-only",
    "one-term-sign",
)


def regression(X, y, lam):
    return {"X": floats(X), "y": floats(y), "lam": float(lam)}


def regressions(draw):
    """Each has one minimum even with no penalty, so that wrong answers give values."""
    yield regression([[0], [2]], [1, 5], 3)
    yield regression([[0], [1], [2]], [1, 4, 4], 0)
    yield regression([[1, 0], [0, 1], [1, 1], [1, 1]], [2, -1, 3, 4], 3)
    for m, n in [(3, 1), (3, 2), (4, 3), (4, 2), (5, 2), (5, 3), (6, 1), (7, 3), (9, 4)]:
        yield regression(draw.array((m, n), -1, 3), draw.array(m, -2, 5), draw.number(0.3, 4))


def hard_regressions(draw):
    yield regression([[1, 1], [2, 2], [4, 4]], [1, 3, 4], 0.5)
    for m, n, lam in [(3, 3, 1.5), (2, 5, 0.7), (1, 2, 2), (6, 2, 1000), (5, 3, 0.01), (200, 3, 9)]:
        yield regression(draw.array((m, n), -1, 3), draw.array(m, -2, 5), lam)
    yield regression([[50, 1], [80, 3], [120, 2], [65, 2]], [210, 280, 450, 260], 4)


def plain_ridge(X, y, lam):
    m, n = X.shape
    design = np.column_stack([np.ones(m), X])
    penalised = np.diag([0] + [1] * n)
    left = design.T @ design + lam * penalised
    right = design.T @ y
    return np.linalg.solve(left, right)


ridge = Exercise(
    regularization.ridge,
    hints=(
        "Set the gradient of the penalised cost to zero. The equations are linear in theta.",
        "Multiply through by m. It is the normal equation, with something added to its matrix.",
        (
            "Add lam to each diagonal entry of the normal equation's matrix but the intercept's,"
            " and use `np.linalg.solve`."
        ),
    ),
    cases=regressions,
    further=hard_regressions,
    plain=plain_ridge,
    examples=("X", "y"),
)
add_ridge_slips(ridge)


def vectors(draw):
    yield {"values": floats([3, -3, 0.5]), "amount": 1.0}
    yield {"values": floats([-0.5]), "amount": 2.0}
    yield {"values": floats([1.5, -4, 1.5]), "amount": 0.25}
    yield {"values": floats([1, -2]), "amount": 0.0}
    for size in (1, 2, 3, 4, 4, 5, 5, 6, 8, 8, 12):
        yield {"values": draw.array(size, -3, 3), "amount": draw.number(0.2, 1.8)}


def edge_vectors(draw):
    yield {"values": floats([2, -2, 3]), "amount": 2.0}
    yield {"values": floats([0, 3]), "amount": 1.0}
    yield {"values": floats([0, -1]), "amount": 0.0}
    yield {"values": floats([0.004, -0.003, 0.0005]), "amount": 0.001}
    yield {"values": draw.array(300, -900, 900), "amount": 250.0}


def plain_soft_threshold(values, amount):
    size = np.maximum(np.abs(values) - amount, 0)
    return np.sign(values) * size


soft_threshold = Exercise(
    regularization.soft_threshold,
    hints=(
        "|w| has a corner at 0, so take three cases: w > 0, w < 0 and w = 0.",
        (
            "Set the derivative to zero for w > 0. For which v is that w really positive? Then the"
            " same for w < 0."
        ),
        "Each entry moves towards 0 by `amount`, and stops there if it arrives.",
    ),
    cases=vectors,
    further=edge_vectors,
    plain=plain_soft_threshold,
)
add_soft_threshold_slips(soft_threshold)


def step(X, y, theta, lam, learning_rate):
    return sample(X, floats(y), theta, lam) | {"learning_rate": learning_rate}


def steps(draw):
    yield step([[1], [2]], [2, 5], [1, 1], 3, 0.5)
    yield step([[1, 0], [0, 1], [1, 1]], [1, 0, 2], [0.5, 2, 0], 3, 0.3)
    yield step([[1], [2]], [2, 5], [1, 1], 0, 0.25)
    yield step([[1], [-1]], [-1, 1], [0.5, 0.25], 0.5, 0.75)
    for m, n in SHAPES:
        X, y, theta = draw.array((m, n)), draw.array(m), draw.array(n + 1)
        yield step(X, y, theta, draw.number(0.5, 1.5 * m), draw.number(0.1, 0.6))


def other_steps(draw):
    for m, n, lam in ((4, 2, 1000), (3, 20, 2), (300, 3, 40)):
        yield step(draw.array((m, n)), draw.array(m), draw.array(n + 1), lam, 0.2)
    yield step(draw.array((5, 3)), draw.array(5), np.zeros(4), 0.8, 1.5)


def plain_lasso_step(X, y, theta, lam, learning_rate):
    m = len(y)
    z = theta[0] + X @ theta[1:]
    error = z - y
    gradient = np.append(np.sum(error), X.T @ error) / m
    moved = theta - learning_rate * gradient
    amount = learning_rate * lam / m
    weights = soft_threshold(moved[1:], amount)
    return np.append(moved[0], weights)


lasso_step = Exercise(
    regularization.lasso_step,
    hints=(
        "There are two moves. The first is a step of linear regression that knows of no penalty.",
        (
            "The second thresholds the weights that the first produced. How far would the penalty"
            " alone move a weight in one step?"
        ),
        (
            "The amount is the learning rate times the factor in front of the absolute values."
            " Leave the intercept out of it."
        ),
    ),
    cases=steps,
    further=other_steps,
    plain=plain_lasso_step,
    examples=("X", "y"),
)
add_lasso_step_slips(lasso_step)
add_score_slips(lasso_step)


def split(train, test):
    return {"X_train": floats(train), "X_test": floats(test)}


def splits(draw):
    yield split([[1, 20], [5, 40]], [[7, 30], [9, 0], [2, 50]])
    yield split([[0, 10], [2, 40], [7, 10]], [[1, 20], [5, -10]])
    for m, k, n in [(2, 2, 2), (3, 3, 3), (3, 2, 1), (4, 4, 2), (3, 5, 4), (5, 2, 3), (8, 3, 2)]:
        scales = draw.array(n, 0.5, 9)
        yield split(draw.array((m, n), -1, 3) * scales, draw.array((k, n), -3, 4) * scales)


def odd_splits(draw):
    yield split([[3, 1], [3, 5]], [[5, 4], [2, 0]])
    yield split([[0, 1], [0, 5], [0, 3]], [[1, 4]])
    yield split([[4, -2]], [[5, 1], [4, 0]])
    yield split([[0.0001, 5000], [0.0004, 90000], [0.0002, 20000]], [[0.0009, 100]])
    yield split(draw.array((200, 3), 0, 50), draw.array((40, 3), -50, 200))


def rounding_splits(draw):
    yield split([[0.1], [0.1], [0.1]], [[0.2]])
    yield split(1.7e9 + floats([[0], [1], [2], [5]]), [[1.7e9 + 7]])


def plain_standardize(X_train, X_test):
    mean = X_train.mean(axis=0)
    deviation = X_train.std(axis=0)
    scale = np.where(deviation == 0, 1, deviation)
    train = (X_train - mean) / scale
    test = (X_test - mean) / scale
    return train, test


standardize = Exercise(
    regularization.standardize,
    hints=(
        "A feature is a column, so each column has a mean and a deviation of its own.",
        (
            "The model was trained on one scale. New data must be put on that scale, and has no say"
            " in it."
        ),
        (
            "Take the mean and deviation of X_train along axis 0. Put 1 for a constant column's"
            " deviation, and apply both to both sets."
        ),
    ),
    cases=splits,
    further=odd_splits,
    extremes=rounding_splits,
    plain=plain_standardize,
    parts=("X_train", "X_test"),
    stability=(
        "Subtract the mean before squaring. Rounding can leave a constant column a deviation just"
        " above 0, so test whether its largest and smallest entries are equal."
    ),
)
add_standardize_slips(standardize)
