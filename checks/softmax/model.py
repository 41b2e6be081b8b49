"""Softmax regression itself: the gradient in Theta, training and prediction."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ...solutions import softmax as solution
from ...solutions.hypotheses import design_matrix
from .costs import cross_entropy_gradient
from .scores import SHIFT, softmax  # noqa: F401 (slips call it)

# (m, n, k). With m = n + 1 = k every product fits, so a misplaced transpose gives values.
SIZES = [
    (2, 1, 2),
    (3, 2, 3),
    (3, 2, 3),
    (4, 3, 4),
    (1, 2, 3),
    (2, 2, 2),
    (4, 1, 3),
    (5, 3, 2),
    (7, 2, 4),
    (6, 2, 3),
]
DESIGN = "design_matrix(X)"
ONES_LAST = f"np.roll({DESIGN}, -1, axis=1)"
INTERCEPT_LAST = "The column of ones is put last. The intercepts are the first row of Theta."


def model(X, y, Theta):
    return {"X": np.array(X, dtype=float), "y": np.array(y), "Theta": np.array(Theta, dtype=float)}


def drawn_model(draw, m, n, k):
    return model(
        draw.array((m, n), decimals=1), draw.labels(m, k), draw.array((n + 1, k), -1, 1, 1)
    )


def models(draw):
    yield model([[2], [-1]], [1, 0], [[0.5, 0], [1, -1]])
    yield model([[1, 2], [0, -1], [2, 1]], [1, 2, 2], [[1, 0, -1], [0, 1, 0.5], [-1, 0, 1]])
    yield model([[2], [2]], [0, 0], [[0, 0], [0, 0]])
    yield from (drawn_model(draw, *size) for size in SIZES)


def large_models(draw):
    return (drawn_model(draw, *size) for size in ((70, 2, 3), (3, 6, 9)))


def far_models(draw):
    return (model([[x], [1]], [0, 1], [[0, 1], [1, 2]]) for x in (500, -900, 40))


def plain_gradient(X, y, Theta):
    design = design_matrix(X)
    Z = design @ Theta
    dZ = cross_entropy_gradient(Z, y)
    return design.T @ dZ


def add_intercept_slips(exercise):
    exercise.slip("intercept-last", INTERCEPT_LAST, {DESIGN: ONES_LAST})
    exercise.slip(
        "intercept-missing",
        "The intercepts are left out of the scores.",
        {"design @ Theta": "X @ Theta[1:]"},
    )
    exercise.slip(
        "ones-missing",
        "X has no column of ones, so it does not fit Theta, whose first row is the intercepts.",
        {DESIGN: "X"},
    )
    exercise.slip(
        "transposed",
        "Theta is used the wrong way round. It has a column for each class.",
        {"@ Theta": "@ Theta.T"},
    )


gradient = Exercise(
    solution.gradient,
    hints=(
        (
            "Theta reaches the cost only through the scores, and you have the derivative with"
            " respect to those."
        ),
        (
            "With a column of ones in front of X, the scores are one matrix product. Which product"
            " of that matrix and the scores' derivative has the shape of Theta?"
        ),
        (
            "Multiply the transposed design matrix by `cross_entropy_gradient` of the scores. The"
            " 1/m is already in it."
        ),
    ),
    cases=models,
    further=large_models,
    extremes=far_models,
    plain=plain_gradient,
    examples=("X", "y"),
    mean=True,
    stability=SHIFT,
)
add_intercept_slips(gradient)
gradient.slip(
    "sum-not-mean",
    "You summed over the examples. The cost is a mean, so its gradient is too.",
    {"@ dZ": "@ dZ * len(y)"},
)
gradient.slip(
    "divided-by-n",
    "You divide by the number of examples twice. `cross_entropy_gradient` has already done it.",
    {"@ dZ": "@ dZ / len(y)"},
)
gradient.slip(
    "transposed",
    "The last product has a transpose missing or misplaced. It must sum over the examples, and have"
    " the shape of Theta.",
    *(
        {"design.T @ dZ": form}
        for form in ("dZ.T @ design", "design @ dZ", "dZ @ design", "dZ @ design.T")
    ),
)
gradient.slip(
    "element-wise",
    "`*` multiplies entry by entry. The matrix product is `@`.",
    {"@ dZ": "* dZ"},
    {"@ Theta": "* Theta"},
)
gradient.slip(
    "intercept-row",
    "The first row is missing or zero. The intercepts have derivatives too.",
    {"design.T": "X.T"},
    {"design.T": "np.vstack([np.zeros(len(y)), X.T])"},
)
gradient.slip(
    "intercept-row",
    "The intercepts' derivatives are in the last row. They belong in the first.",
    {"design.T @ dZ": "np.roll(design.T @ dZ, -1, axis=0)"},
)
gradient.slip(
    "one-term-averaged",
    "The intercepts' row and the weights' rows are not divided by the number of examples equally"
    " often.",
    *(
        {"design.T": f"np.vstack([design.T[0] {first}, X.T {rest}])"}
        for scale in ("* len(y)", "/ len(y)")
        for first, rest in ((scale, ""), ("", scale))
    ),
)
gradient.slip(
    "chain-cut-short",
    "This is the derivative with respect to the scores. Carry it on to Theta.",
    {"design.T @ dZ": "dZ"},
)
gradient.slip(
    "softmax-twice",
    "Softmax is applied twice. `cross_entropy_gradient` takes scores, not probabilities.",
    {"(Z, y)": "(softmax(Z), y)"},
)


def run(draw, size, learning_rate, steps):
    data = drawn_model(draw, *size)
    return {
        "X": data["X"],
        "y": data["y"],
        "k": size[2],
        "learning_rate": learning_rate,
        "steps": steps,
    }


def descents(draw):
    start = {"X": np.array([[2.0], [-1.0], [1.0]]), "y": np.array([1, 0, 1]), "k": 2}
    for learning_rate, steps in ((1.0, 1), (0.3, 2), (0.3, 0)):
        yield start | {"learning_rate": learning_rate, "steps": steps}
    for size, steps in zip(SIZES, (1, 2, 3, 1, 2, 5, 3, 4, 2, 6), strict=True):
        yield run(draw, size, draw.number(0.2, 0.9, 2), steps)


def longer_descents(draw):
    yield run(draw, (70, 2, 3), 0.7, 2)
    yield run(draw, (3, 1, 3), 0.002, 12)
    nearly_flat = {"X": np.array([[1e-6], [-1e-6]]), "y": np.array([0, 1]), "k": 2}
    yield nearly_flat | {"learning_rate": 1000.0, "steps": 2}
    yield {"X": np.array([[-1.0], [0.5], [1.0]]), "y": np.array([0, 2, 1]), "k": 3}


def far_descents(draw):
    for x in (100.0, -60.0):
        yield {
            "X": np.array([[x], [1.0]]),
            "y": np.array([0, 1]),
            "k": 2,
            "learning_rate": 1.0,
            "steps": 2,
        }


def plain_train(X, y, k, learning_rate=0.5, steps=100):
    Theta = np.zeros((X.shape[1] + 1, k))
    for _ in range(steps):
        slope = gradient(X, y, Theta)
        Theta = Theta - learning_rate * slope
    return Theta


LOOP = "    for _ in range(steps):\n"
STEP = "Theta - learning_rate * slope"

train = Exercise(
    solution.train,
    hints=(
        "It is the descent loop of logistic regression, with a matrix of parameters.",
        "Theta has a row more than X has columns, and a column for each of the k classes.",
        (
            "Start from `np.zeros`. In each step, subtract the learning rate times `gradient` at"
            " the current Theta."
        ),
    ),
    cases=descents,
    further=longer_descents,
    extremes=far_descents,
    plain=plain_train,
    stability=SHIFT,
)
train.slip(
    "ascent",
    "Each step goes uphill, so the cost grows. Step against the gradient.",
    {"Theta - ": "Theta + "},
)
train.slip(
    "stale-gradient",
    "The gradient is only ever found at the starting point. Find the scores and the gradient again"
    " after each update.",
    {"y, Theta)": "y, 0 * Theta)"},
)
train.slip(
    "accumulator-not-cleared",
    "The gradient carries over from one update to the next. Start it from zero each time.",
    {LOOP: f"    slope = 0\n{LOOP}", "= gradient": "= slope + gradient"},
)
train.slip(
    "step-replaces-parameter",
    "The step replaces Theta, where it should be subtracted from it. Is it `=-` for `-=`?",
    {"Theta - ": "-"},
)
train.slip(
    "lost-brackets",
    "The learning rate multiplies Theta as well as its gradient.",
    {STEP: "learning_rate * (Theta - slope)"},
)
train.slip("not-updated", "Theta is never updated: it is still all zeros.", {STEP: "Theta"})
train.slip(
    "not-updated",
    "The intercepts are never updated.",
    {"        Theta = ": "        slope[0] = 0\n        Theta = "},
)
train.slip(
    "rate-ignored",
    "The learning rate is not used: the steps have a fixed size of their own.",
    *({"learning_rate * ": f"{rate} * "} for rate in (1, 0.5, 0.1, 0.01)),
)
train.slip(
    "one-update-only",
    "It stops after one update. Is the `return` inside the loop?",
    {"range(steps)": "range(min(steps, 1))"},
)
train.slip("off-by-one", "It makes one update too many.", {"range(steps)": "range(steps + 1)"})
train.slip("off-by-one", "It makes one update too few.", {"range(steps)": "range(1, steps)"})
train.slip(
    "wrong-start", "Theta starts from ones. The task starts it from zeros.", {"np.zeros": "np.ones"}
)
train.slip(
    "classes-from-labels",
    "The number of classes is taken from the labels. A class may not occur in y, so use k.",
    {"+ 1, k)": "+ 1, y.max() + 1)"},
    {"+ 1, k)": "+ 1, len(set(y)))"},
)
train.slip(
    "intercept-missing",
    "Theta has no row of intercepts.",
    {
        "X.shape[1] + 1": "X.shape[1]",
        "gradient(X, y, Theta)": "X.T @ cross_entropy_gradient(X @ Theta, y)",
    },
)
train.slip(
    "intercept-missing",
    "Theta is a row short. It has one for the intercepts too.",
    {"X.shape[1] + 1": "X.shape[1]"},
)
train.slip(
    "stops-early",
    "It stops once the gradient is small. Make exactly `steps` updates.",
    {
        "        Theta = ": (
            "        if abs(slope).max() < 1e-4:\n            break\n        Theta = "
        )
    },
)
train.slip(
    "not-batch",
    "It updates after each example. Batch descent makes one update from all of them.",
    {
        "for _ in range(steps)": "for i in list(range(len(y))) * steps",
        "(X, y, Theta)": "(X[[i]], y[[i]], Theta)",
    },
)


def question(X, Theta):
    return {"X": np.array(X, dtype=float), "Theta": np.array(Theta, dtype=float)}


def points(draw):
    yield question([[1, 2], [0, -1], [2, 0]], [[0, 0, 2], [0, 1.5, 0], [-3, 1, -0.5]])
    for m, n, k in [(4, 3, 4), (5, 4, 5), (4, 3, 4), *SIZES, (12, 2, 5), (20, 1, 3)]:
        yield question(draw.array((m, n), decimals=2), draw.array((n + 1, k), decimals=3))
    yield question([[1]], [[0, 0, 0], [0, 0, 0]])
    yield question([[1], [-1], [0]], [[0, 0, 0], [-1, 2, 2]])
    yield question([[1], [2]], [[-5, -3, -3], [-1, -1, -1]])


def far_points(draw):
    return (question([[x], [1]], [[0, 1, 0.5], [1, 1.5, 2]]) for x in (500, -900, 40))


def plain_predict(X, Theta):
    design = design_matrix(X)
    Z = design @ Theta
    return np.argmax(Z, axis=1)


BEST = "np.argmax(Z, axis=1)"

predict = Exercise(
    solution.predict,
    hints=(
        "Find every example's score for every class.",
        "Softmax keeps the order of the scores in a row, so you do not need it.",
        "Take `np.argmax` of the scores along axis 1. It gives the first of equal entries.",
    ),
    cases=points,
    extremes=far_points,
    plain=plain_predict,
    stability="The largest score wins, so no `exp` is needed.",
)
add_intercept_slips(predict)
predict.slip(
    "wrong-axis",
    "It finds the best example for each class. An example is a row, so work along axis 1.",
    {"axis=1": "axis=0"},
)
predict.slip(
    "whole-array",
    "It finds one position in the whole array. Each row has its own.",
    {", axis=1": ""},
)
predict.slip("least-probable", "It picks the least probable class.", {"argmax": "argmin"})
predict.slip(
    "value-not-position",
    "This is each row's largest value. The class is its position.",
    {"argmax": "max"},
    {"argmax(Z": "max(softmax(Z)"},
)
predict.slip(
    "probabilities-not-labels",
    "There is still a number for every class. Give one label for each example.",
    *(
        {BEST: form}
        for form in ("softmax(Z)", "Z", f"np.eye(Z.shape[1])[{BEST}]", "softmax(Z) >= 0.5")
    ),
)
predict.slip(
    "off-by-one", "Every label is one too high. Classes start at 0.", {BEST: f"{BEST} + 1"}
)
predict.slip(
    "tie-goes-to-highest",
    "A tie goes to the highest class, and the task asks for the lowest.",
    {BEST: "Z.shape[1] - 1 - np.argmax(Z[:, ::-1], axis=1)"},
)
predict.slip(
    "threshold-not-maximum",
    "It looks for a probability above one half. With three classes or more, the winner may have"
    " less.",
    {"argmax(Z": "argmax(softmax(Z) > 0.5"},
)
predict.slip(
    "best-starts-at-zero",
    "When every score is negative, class 0 wins. Does your best score so far start from 0?",
    {"argmax(Z": "argmax(np.maximum(Z, 0)"},
)
