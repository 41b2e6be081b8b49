"""Inputs, hints and known mistakes for `exercises/linear.py`."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ..solutions import linear
from . import test_logistic as classic
from .common.descent import TEST_AFTER_UPDATE, add_descent_slips
from .common.slips import borrow
from .linear.slips import (
    add_closed_form_slips,
    add_cost_slips,
    add_gradient_slips,
    add_predict_slips,
)


def data(x, y):
    return {"x": np.array(x, dtype=float), "y": np.array(y, dtype=float)}


def sample(x, y, a, b):
    return data(x, y) | {"a": float(a), "b": float(b)}


def datasets(draw):
    yield sample([1, 2], [1, 2], 2, 1)
    yield sample([2], [5], 0.5, 1)
    yield sample([1, -2, 0.5], [-1, 3, 2], 0.5, -1)
    yield sample([0, 1, 1, 1], [2, 0, 3, 3], 0, 0)
    yield sample([1, 2, 3], [5, 7, 9], 2, 3)
    for m in (1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 7, 8, 11, 12):
        yield data(draw.array(m), draw.array(m, -4, 4)) | classic.line(draw)


def large_datasets(draw):
    yield sample([50, 80, 120], [210, 280, 450], 3.5, 20)
    yield sample([0.1, 0.2, 0.3], [1.1, 1.25, 1.28], 1, 1)
    yield from (sample(draw.array(m, 0, 9), draw.array(m, -9, 30), 2.2, -3) for m in (33, 1100))


def without_targets(cases):
    return ({name: case[name] for name in "xab"} for case in cases)


def points(draw):
    return without_targets(datasets(draw))


def many_points(draw):
    return without_targets(large_datasets(draw))


predict = Exercise(
    linear.predict,
    hints=(
        "The model is a straight line.",
        "At x = 0 the line is at the height b, and it climbs by a for each unit of x.",
        "Multiply x by the slope and add the intercept. NumPy does it for every entry at once.",
    ),
    cases=points,
    further=many_points,
)
add_predict_slips(predict)


def plain_cost(x, y, a, b):
    p = predict(x, a, b)
    error = p - y
    total = np.sum(error**2)
    return total / (2 * len(x))


cost = Exercise(
    linear.cost,
    hints=(
        "Each example has an error: how far its prediction is from its target.",
        "Square each error, so that a miss above cannot cancel a miss below.",
        "Add up the squared errors, and divide by twice the number of examples.",
    ),
    cases=datasets,
    further=large_datasets,
    plain=plain_cost,
    examples=("x", "y"),
    mean=True,
)
add_cost_slips(cost)


def plain_gradient(x, y, a, b):
    p = predict(x, a, b)
    error = p - y
    da = np.mean(error * x)
    db = np.mean(error)
    return da, db


gradient = Exercise(
    linear.gradient,
    hints=(
        "Differentiate the cost of one example first. The gradient of a mean is the mean gradient.",
        "Use the chain rule through the prediction. The 2 from the square cancels the 1/2.",
        (
            "Each example has an error, prediction minus target. Weigh it by the prediction's"
            " derivative in a for da, in b for db, and average."
        ),
    ),
    cases=datasets,
    further=large_datasets,
    plain=plain_gradient,
    examples=("x", "y"),
    mean=True,
    parts=("da", "db"),
)
borrow(
    gradient,
    classic.gradient,
    "sum-not-mean",
    "negated",
    "lost-brackets",
    "product-of-means",
    "divided-in-loop",
    "finite-difference",
    "step-not-gradient",
)
add_gradient_slips(gradient)


def scattered(draw, centre, spread):
    x = centre + spread * (np.array([-1.4, -0.5, 0.1, 0.6, 1.2]) + draw.array(5, -0.15, 0.15, 2))
    return data(x.round(3), (0.8 * x - 0.4 + draw.array(5, -0.6, 0.6)).round(2))


def descents(draw):
    """The rates are small enough that descent settles even with no cap on its updates."""
    run = classic.run
    yield run(sample([1, 2], [2, 5], 1, 0), 0.25, 0.05, 1)
    yield run(sample([1], [2], 0, 0), 0.25, 0.05, 1)
    yield run(sample([1, 2], [2, 5], 1, 0), 0.2, 0.05, 2)
    yield run(sample([1, 2], [2, 5], 1, 0.5), 0.2, 0.05, 0)
    for cap in (1, 2, 3, 5, 8):
        start = scattered(draw, 0.4, 1) | classic.line(draw, 1)
        yield run(start, draw.number(0.15, 0.35, 2), 0.02, cap)
    for centre, spread, a, b in [
        (0, 1, 2.5, -0.3),
        (0, 1, 0.7, -2),
        (0, 1, -1.5, 1.5),
        (0.8, 0.8, -1, -1),
        (-0.8, 0.8, 2, -2),
        (0, 0.6, 2, 0.5),
        (0.3, 1.5, 2, 2),
    ]:
        start = scattered(draw, centre, spread) | {"a": float(a), "b": float(b)}
        yield run(start, draw.number(0.2, 0.3, 2), draw.number(0.04, 0.07, 3), 100)
    yield run(sample([0, 1, 2, 3], [1, 0, 2, 2], -1, -1), 0.15, 0.03, 100)
    yield run(sample([0, 1, 2, 3], [1, 0, 2, 2], -0.5, -0.25), 0.1, 0.07, 100)
    yield run(sample([-1, -1, 1, 1], [0, 2, 1, 3], 0.53, 1.54), 0.5, 0.045, 100)


def longer_descents(draw):
    for settings in [(0.6, 0.0, 30), (0.002, 0.001, 1100), (0.7, 1e-7, 100), (2.6, 0.001, 4)]:
        yield classic.run(scattered(draw, 0.2, 1) | classic.line(draw, 1), *settings)
    yield classic.run(sample(draw.array(150), draw.array(150), 1.5, -1), 0.3, 0.001, 3)
    # The defaults settle quickly on these, since db is zero by symmetry.
    yield data([-20, 20], [-50, 50])
    yield data([-4, 3], [1, 5]) | {"max_iterations": 50}


train = Exercise(
    linear.train,
    hints=classic.train.hints,
    cases=descents,
    further=longer_descents,
    also_right=(TEST_AFTER_UPDATE,),
    parts=("a", "b"),
)
add_descent_slips(train)


def fits(draw):
    yield data([1, 2], [5, 7])
    yield data([0, 1, 2], [1, 4, 4])
    yield data([1, 1, 2, 4], [3, 5, 2, -2])
    for m in (2, 3, 3, 4, 4, 5, 5, 7, 8, 12):
        x = draw.array(m, -1, 1) + draw.sample(range(-3, 30, 2), m)
        yield data(x / 4, draw.array(m, -4, 4))


def other_fits(draw):
    yield data([-1, 0, 1], [2, 5, 2])
    yield data([0.001, 0.002, 0.004], [1, 3, 4])
    yield data([50, 80, 120], [210, 280, 450])
    x = draw.array(1100, 0, 10)
    yield data(x, 3 - 2 * x + draw.array(1100))


def far_or_level(draw):
    yield from (data(start + np.array([0, 1, 2, 5]), [1, 4, 4, 9]) for start in (1.7e9, 1e8 + 0.5))
    yield data([1, 2, 4], [3, 3, 3])


def plain_closed_form(x, y):
    dx = x - np.mean(x)
    dy = y - np.mean(y)
    top = np.sum(dx * dy)
    bottom = np.sum(dx**2)
    a = top / bottom
    b = np.mean(y) - a * np.mean(x)
    return a, b


closed_form = Exercise(
    linear.closed_form,
    hints=(
        "At the minimum, both derivatives of the cost are zero. That is two equations.",
        (
            "db = 0 says that the line passes through the mean point. Use that to remove b from da"
            " = 0."
        ),
        (
            "The slope is the covariance of x and y over the variance of x. The mean point then"
            " gives b."
        ),
    ),
    cases=fits,
    further=other_fits,
    extremes=far_or_level,
    plain=plain_closed_form,
    examples=("x", "y"),
    parts=("a", "b"),
    stability=(
        "Subtract the means first. With x far from 0, sums of raw squares are huge and nearly"
        " equal, and their difference is lost. Do not divide by the spread of y, which may be 0."
    ),
)
add_closed_form_slips(closed_form)
