"""Inputs, hints and known mistakes for `exercises/logistic.py`."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ..solutions import logistic
from .common.descent import TEST_AFTER_UPDATE, add_descent_slips
from .logistic.cost_slips import add_cost_slips, add_element_cost_slips
from .logistic.gradient_slips import add_gradient_slips
from .logistic.model_slips import add_predict_slips, add_sigmoid_slips

FAR_SCORES = [
    sign * size
    for size in (40, 1000, 800, 710, 300, 100, 60, 36, 30, 25, 20, 15, 10, 7)
    for sign in (1, -1)
]


def line(draw, decimals=None):
    """With |x| ≤ 2, the score stays within ±5."""
    return {"a": draw.number(-1.7, 1.7, decimals), "b": draw.number(-1.5, 1.5, decimals)}


def sample(x, y, a, b):
    return {"x": np.array(x, dtype=float), "y": np.array(y), "a": float(a), "b": float(b)}


def scores(draw):
    yield from ({"z": z} for z in (1.0, -1.0, 0.0, 2.0, -2.0, 0.5, 5.0, -5.0, 0.01, -0.001))
    yield from ({"z": (step + draw.random()) / 4} for step in range(-20, 20))


def whole_scores(draw):
    return ({"z": z} for z in (2, 0, -3))


def far_scores(draw):
    yield from ({"z": float(z)} for z in FAR_SCORES)
    yield from ({"z": draw.choice((1, -1)) * 5 * 200 ** draw.random()} for _ in range(30))


def score_arrays(draw):
    yield {"z": np.array([0.0, 1.0, -2.0])}
    yield {"z": draw.array(7, -5, 5)}


def plain_sigmoid(z):
    return 1 / (1 + np.exp(-z))


sigmoid = Exercise(
    logistic.sigmoid,
    hints=(
        "It rises from 0 on the far left to 1 on the far right, through 0.5 at z = 0.",
        "The score is the logarithm of the odds p/(1 - p). Solve that for p.",
        (
            "Divide 1 by something that is just over 1 for a large z, and huge for a very negative"
            " z. It is built from exp(-z)."
        ),
    ),
    cases=scores,
    further=whole_scores,
    extremes=far_scores,
    arrays=score_arrays,
    plain=plain_sigmoid,
    stability="Arrange it so that `exp` never gets a large positive number.",
)
add_sigmoid_slips(sigmoid)


def examples(draw):
    for x, y, a, b in [
        (1, 1, 1, 0),
        (1, 0, 1, 0),
        (2, 1, 0.5, 1),
        (2, 0, -1, 0.5),
        (0, 1, 1, 0),
        (0, 0, 2, -1),
        (-2, 1, 2, -1),
        (2, 0, 2, 1),
        (2, 1, 2, 1),
        (-2, 0, 2, -1),
    ]:
        yield {"x": float(x), "y": y, "a": float(a), "b": float(b)}
    for index in range(40):
        yield {"x": draw.number(), "y": index % 2, **line(draw)}


def large_features(draw):
    for index in range(6):
        yield {"x": draw.number(-90, 90), "y": index % 2, "a": draw.number(-0.04, 0.04), "b": 0.7}


def far_examples(draw):
    return ({"x": float(z), "y": y, "a": 1.0, "b": 0.0} for z in FAR_SCORES for y in (0, 1))


def plain_element_cost(x, y, a, b):
    z = a * x + b
    p = sigmoid(z)
    if_one = -np.log(p)
    if_zero = -np.log(1 - p)
    return y * if_one + (1 - y) * if_zero


LOG_OF_P = (
    "Work from the score, not from p: the cost is log(1 + e^t) for some t, and `np.logaddexp`"
    " computes that safely."
)

element_cost = Exercise(
    logistic.element_cost,
    hints=(
        "The cost is small when the model gave the true label a high probability.",
        "Find the score, then p. The model gave the true label p if y is 1; what if y is 0?",
        "Take minus the natural logarithm of the probability of the true label.",
    ),
    cases=examples,
    further=large_features,
    extremes=far_examples,
    plain=plain_element_cost,
    label="y",
    stability=LOG_OF_P,
)
add_element_cost_slips(element_cost)


def datasets(draw):
    yield sample([1, 2], [1, 0], 1, 0)
    yield sample([2], [1], 0.5, 1)
    yield sample([2], [0], -1, 0.5)
    yield sample([1, -2, 0.5], [1, 0, 0], 0.5, -1)
    yield sample([0, 1, 1, 1], [1, 0, 0, 1], 0, 0)
    yield sample([-2, 2], [1, 0], 2, 1)
    yield sample([1, 1, 1, -2, 0], [1, 1, 0, 0, 1], 1, 0.5)
    for size in (2, 3, 5):
        for label in (0, 1):
            yield {"x": draw.array(size), "y": np.full(size, label), **line(draw)}
    for size in (2, 2, 3, 3, 3, 4, 4, 5, 5, 5, 5, 7, 7, 8, 11, 12):
        yield {"x": draw.array(size), "y": draw.labels(size), **line(draw)}


def large_datasets(draw):
    yield {"x": draw.array(6, 0, 100), "y": draw.labels(6), "a": 0.07, "b": -3.0}
    yield sample([4000, -2500, 900], [0, 1, 1], 0.001, 0.2)
    yield from ({"x": draw.array(m), "y": draw.labels(m), **line(draw)} for m in (33, 300))
    x = draw.array(1100)
    yield sample(x, (x + draw.array(1100, -1, 1) > 0) * 1, 2.1, 0.3)


def far_datasets(draw):
    yield from (sample([z], [y], 1, 0) for z in FAR_SCORES for y in (0, 1))
    yield sample([-100, -3, 0.1, 4, 99], [1, 0, 1, 0, 0], 10, -0.5)


def plain_cost(x, y, a, b):
    costs = element_cost(x, y, a, b)
    return np.mean(costs)


cost = Exercise(
    logistic.cost,
    hints=(
        "You already have the cost of one example.",
        "Find the cost of each pair (x[i], y[i]), in a loop or all at once with arrays.",
        "Add up `element_cost` over the examples, and divide by how many there are.",
    ),
    cases=datasets,
    further=large_datasets,
    extremes=far_datasets,
    plain=plain_cost,
    examples=("x", "y"),
    mean=True,
    label="y",
    stability=LOG_OF_P,
)
add_cost_slips(cost)


def plain_gradient(x, y, a, b):
    z = a * x + b
    p = sigmoid(z)
    error = p - y
    da = np.mean(error * x)
    db = np.mean(error)
    return da, db


gradient = Exercise(
    logistic.gradient,
    hints=(
        "Derive it for one example first: chalkup derive logistic.dC_da",
        "Use the chain rule through p and z. Most of it cancels, and dC/dz is very short.",
        "Each example has an error, p - y. Weigh it by dz/da for da, by dz/db for db, and average.",
    ),
    cases=datasets,
    further=large_datasets,
    extremes=far_datasets,
    plain=plain_gradient,
    examples=("x", "y"),
    mean=True,
    label="y",
    parts=("da", "db"),
    stability="Cancel what you can on paper first, and never give `exp` a large positive number.",
)
add_gradient_slips(gradient)


def run(data, learning_rate, threshold, max_iterations):
    settings = {"learning_rate": float(learning_rate), "threshold": threshold}
    return data | settings | {"max_iterations": max_iterations}


def overlapping(draw, centre, spread):
    """Classes that no line separates, so that descent settles even with no cap on its updates."""
    x = centre + spread * (
        np.array([-1.5, -0.6, -0.2, 0.3, 0.8, 1.4]) + draw.array(6, -0.15, 0.15, 2)
    )
    return {"x": x.round(3), "y": np.array([0, 1, 0, 1, 0, 1]) ^ draw.randrange(2)}


def descents(draw):
    yield run(sample([1, 2], [1, 0], 1, 0), 1, 0.05, 1)
    yield run(sample([1], [1], 0, 0), 1, 0.05, 1)
    yield run(sample([1, 2], [1, 0], 1, 0), 0.5, 0.05, 2)
    yield run(sample([1, 2], [1, 0], 1, 0.5), 0.5, 0.05, 0)
    for cap in (1, 2, 3, 5, 8):
        yield run(overlapping(draw, 0.4, 1) | line(draw, 1), draw.number(0.5, 1.2, 1), 0.02, cap)
    for centre, spread, a, b in [
        (0, 1, 1.5, 0.1),
        (0, 1, 0.2, -2),
        (0, 1, -1.5, 1.5),
        (0.8, 0.8, -1, -1),
        (-0.8, 0.8, 1, -1),
        (0, 0.6, 2, 0.5),
        (0.3, 1.5, 1.2, 2),
    ]:
        start = overlapping(draw, centre, spread) | {"a": float(a), "b": float(b)}
        yield run(start, draw.number(0.4, 0.7, 2), draw.number(0.04, 0.07, 3), 100)
    yield run(sample([0, 1, 2, 3], [0, 1, 0, 1], -1, -1), 0.5, 0.03, 100)
    yield run(sample([0, 1, 2, 3], [0, 1, 0, 1], 0, 0), 0.5, 0.03, 100)
    yield run(sample([-1, -1, 1, 1], [0, 1, 0, 1], 0.1, 0.1), 0.5, 0.05, 100)


def longer_descents(draw):
    yield run(overlapping(draw, 0.2, 1) | line(draw, 1), 1.5, 0.0, 30)
    yield run(overlapping(draw, 0.2, 1) | line(draw, 1), 0.004, 0.001, 1100)
    yield run(overlapping(draw, 0, 1) | line(draw, 1), 3, 1e-7, 100)
    yield run(sample([-2, -1, 1, 2, 2], [0, 1, 0, 1, 1], 1, 0), 7, 0.001, 4)
    yield run({"x": draw.array(150), "y": draw.labels(150), **line(draw)}, 0.8, 0.001, 3)
    # The defaults settle quickly on these, since db is zero by symmetry.
    yield {"x": np.array([-60.0, -60, 60, 60]), "y": np.array([0, 1, 0, 1]), "a": 0.05}
    yield {"x": np.array([-4.0, 4]), "y": np.array([0, 1]), "max_iterations": 50}


def far_descents(draw):
    return (run(sample([z, 1], [0, 1], 1, 0), 0.0001, 0.001, 2) for z in (40, -800, 800, -1000))


def plain_train(
    x, y, a=1.0, b=0.0, learning_rate=0.0005, threshold=0.001, max_iterations=5_000_000
):
    for _ in range(max_iterations):
        da, db = gradient(x, y, a, b)
        settled = abs(da) < threshold and abs(db) < threshold
        if settled:
            break
        a = a - learning_rate * da
        b = b - learning_rate * db
    return a, b


train = Exercise(
    logistic.train,
    hints=(
        "The gradient points uphill, and you want to go down.",
        "Loop at most max_iterations times: find the gradient, see whether to stop, take a step.",
        (
            "Get da and db from one call, and move each parameter by minus the learning rate times"
            " its derivative. Stop on `abs` of both."
        ),
    ),
    cases=descents,
    further=longer_descents,
    extremes=far_descents,
    plain=plain_train,
    also_right=(TEST_AFTER_UPDATE,),
    parts=("a", "b"),
    stability="Call your `gradient`, or never give `exp` a large positive number.",
)
add_descent_slips(train)


def points(draw):
    yield {"x": np.array([-1.0, 1.0]), "a": 1.0, "b": 0.0}
    yield {"x": np.array([0.0]), "a": 1.0, "b": 0.0}
    yield {"x": np.array([0.0, 1.0, 2.0]), "a": -2.0, "b": 2.0}
    yield {"x": np.array([3.0, -1.0, 0.5]), "a": 0.0, "b": 0.0}
    yield {"x": np.array([1.0, 2.0]), "a": 1.0, "b": 0.5}
    yield {"x": np.array([1.0, 2.0]), "a": -1.0, "b": -0.5}
    for size in (1, 3, 4, 4, 5, 5, 6, 6, 6, 6, 8, 8, 8, 8, 12, 20, 30, 30):
        yield {"x": draw.array(size, decimals=3), **line(draw, 2)}
    yield {"x": np.array([-0.01, 0.01, -1e-4, 1e-4, -1e-6, 1e-6]), "a": 1.0, "b": 0.0}


def many_points(draw):
    yield {"x": draw.array(1200, 0, 100), "a": 0.09, "b": -4.4}


def far_points(draw):
    return ({"x": np.array([z, 1.0]), "a": 1.0, "b": 0.0} for z in FAR_SCORES)


def plain_predict(x, a, b):
    z = a * x + b
    p = sigmoid(z)
    return p >= 0.5


predict = Exercise(
    logistic.predict,
    hints=(
        "Each entry of x has a score, and so a probability.",
        "Compare every probability with 0.5. A comparison on an array works entry by entry.",
        "Which score has a probability of exactly 0.5? Compare with that, and you need no sigmoid.",
    ),
    cases=points,
    further=many_points,
    extremes=far_points,
    plain=plain_predict,
    stability="The sign of the score decides, so no `exp` is needed.",
)
add_predict_slips(predict)
