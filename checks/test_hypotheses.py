"""Inputs and hints for `exercises/hypotheses.py`, and the plain forms that its slips edit."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ..solutions import hypotheses
from ..solutions.logistic import sigmoid
from .common.brought import (
    CUBE,
    LINE,
    PRODUCT,
    arctan_of,
    log_cosh_of,
    logistic_of,
    squared_error_of,
)
from .hypotheses import cost_slips, fitting_slips, model_slips
from .hypotheses.inputs import (
    FAR_SCORES,
    MODELS,
    SHAPES,
    drive_cost,
    drive_hypothesis,
    drive_logistic,
    far_point,
    not_small,
    point,
)


def tables(draw):
    yield {"X": np.array([[2.0, 3.0], [4.0, 5.5]])}
    yield {"X": np.array([[1.0, 2.5], [1.0, -3.0], [1.0, 2.5]])}
    yield from ({"X": draw.array(shape, -9, 9, 2)} for shape in SHAPES)


def plain_design_matrix(X):
    ones = np.ones(len(X))
    return np.column_stack([ones, X])


design_matrix = Exercise(
    hypotheses.design_matrix,
    hints=(
        "The intercept is the weight of a feature that is always 1.",
        "Make one 1 for each row of X, and join that column to X side by side.",
        "`np.column_stack` takes a list of columns and blocks: `np.ones(len(X))` first, then X.",
    ),
    cases=tables,
    plain=plain_design_matrix,
)
model_slips.add_design_slips(design_matrix.slip)


def lines(draw):
    yield {"X": np.array([[2.0], [3.0]]), "theta": np.array([0.5, -2.0])}
    yield from (point(draw, m, n, n + 1) for m, n in SHAPES)
    yield {"X": np.array([[1.0, 80.0], [1.0, -45.5]]), "theta": np.array([-7.0, 0.0, 30.0])}


class PlainLinear:
    def value(self, X, theta):
        return design_matrix(X) @ theta

    def derivative(self, X, theta):
        return design_matrix(X)


LinearHypothesis = Exercise(
    hypotheses.LinearHypothesis,
    hints=(
        "With a column of ones, the intercept is a weight like any other.",
        "The value is one matrix product. How does prediction i change when theta[j] grows by 1?",
        (
            "Multiply the design matrix by theta. The derivative of a matrix times theta is the"
            " matrix."
        ),
    ),
    cases=lines,
    plain=PlainLinear,
    drive=drive_hypothesis,
    examples=("X",),
)
model_slips.add_linear_slips(LinearHypothesis.slip)

DEGREES = [(2, 2, 2), (2, 1, 3), (1, 2, 3), (3, 2, 1), (3, 1, 2), (3, 3, 2), (5, 2, 4), (2, 1, 6)]


def powers(draw):
    yield {"X": np.array([[3.0, 5.0], [-2.0, 0.5]]), "degree": 3}
    yield {"X": np.array([[0.0, 1.0], [-4.0, -4.0]]), "degree": 2}
    yield from ({"X": not_small(draw, (m, n), 3), "degree": degree} for m, n, degree in DEGREES)


def plain_polynomial_features(X, degree):
    blocks = [X**power for power in range(1, degree + 1)]
    return np.hstack(blocks)


polynomial_features = Exercise(
    hypotheses.polynomial_features,
    hints=(
        "`**` on an array works entry by entry.",
        "Make one block, shaped like X, for each power, and put the blocks side by side.",
        "Give `np.hstack` a list of X to each power. `range` leaves out its end.",
    ),
    cases=powers,
    plain=plain_polynomial_features,
)
model_slips.add_power_slips(polynomial_features.slip)


def curves(draw):
    yield {"degree": 2, "X": np.array([[3.0, 5.0]]), "theta": np.array([0.5, 1, -2, 3, 4])}
    for m, n, degree in [*DEGREES, (4, 1, 3), (2, 2, 3)]:
        yield {"degree": degree, **point(draw, m, n, n * degree + 1)}


class PlainPolynomial:
    def __init__(self, degree):
        self.degree = degree

    def value(self, X, theta):
        return design_matrix(polynomial_features(X, self.degree)) @ theta

    def derivative(self, X, theta):
        features = polynomial_features(X, self.degree)
        return design_matrix(features)


PolynomialHypothesis = Exercise(
    hypotheses.PolynomialHypothesis,
    hints=(
        "It curves in X, but is it curved in theta?",
        "It is a linear hypothesis on other features. Keep the degree, and expand X in each call.",
        "Do what `LinearHypothesis` does, with `polynomial_features(X, self.degree)` for X.",
    ),
    cases=curves,
    plain=PlainPolynomial,
    drive=drive_hypothesis,
    examples=("X",),
)
model_slips.add_polynomial_slips(PolynomialHypothesis.slip)


def classifiers(draw):
    yield {"underlying": LINE, "X": np.array([[2.0], [3.0]]), "theta": np.array([0.5, -1.0])}
    yield from ({"underlying": model, **point(draw, *sizes)} for model, *sizes in MODELS)


def default_classifiers(draw):
    yield from (point(draw, m, n, n + 1) for m, n in SHAPES[:6])
    yield {"underlying": None, **point(draw, 3, 2, 3)}
    yield {"X": np.array([[-45.0], [0.0], [55.0]]), "theta": np.array([-0.5, 0.1])}


def far_classifiers(draw):
    return ({"underlying": LINE, **far_point(z)} for z in FAR_SCORES)


class PlainLogistic:
    def __init__(self, underlying=None):
        self.underlying = underlying or hypotheses.LinearHypothesis()

    def value(self, X, theta):
        scores = self.underlying.value(X, theta)
        return sigmoid(scores)

    def derivative(self, X, theta):
        z = self.underlying.value(X, theta)
        p = sigmoid(z)
        slope = p * (1 - p)
        inner = self.underlying.derivative(X, theta)
        return slope[:, None] * inner


LogisticHypothesis = Exercise(
    hypotheses.LogisticHypothesis,
    hints=(
        "Ask the underlying hypothesis for all that depends on theta. Assume nothing about it.",
        "The chain rule: theta moves the score, and the score moves the probability.",
        (
            "Multiply row i of the underlying derivative by the sigmoid's slope at example i."
            " `[:, None]` makes the slopes a column."
        ),
    ),
    cases=classifiers,
    further=default_classifiers,
    extremes=far_classifiers,
    plain=PlainLogistic,
    drive=drive_logistic,
    examples=("X",),
    stability="Write the slope in terms of p, and never give `exp` a large positive number.",
)
model_slips.add_logistic_slips(LogisticHypothesis.slip)


def regressions(draw):
    first = {"X": np.array([[2.0], [3.0]]), "y": np.array([1.0, 5.0]), "theta": np.array([0.5, 1])}
    yield {"hypothesis": LINE, **first}
    for model, m, n, k in MODELS:
        yield {"hypothesis": model, **point(draw, m, n, k), "y": not_small(draw, m, 3)}


def other_regressions(draw):
    yield {"hypothesis": logistic_of(LINE), **point(draw, 4, 2, 3), "y": np.array([1, 0, 0, 1])}
    yield {"hypothesis": PRODUCT, **point(draw, 150, 2, 3), "y": draw.array(150, -90, 90)}


class PlainSquaredError:
    def __init__(self, hypothesis):
        self.hypothesis = hypothesis

    def value(self, X, y, theta):
        predictions = self.hypothesis.value(X, theta)
        costs = (predictions - y) ** 2
        return np.mean(costs) / 2

    def gradient(self, X, y, theta):
        h = self.hypothesis.value(X, theta)
        error = h - y
        slopes = self.hypothesis.derivative(X, theta)
        return slopes.T @ error / len(y)


SquaredError = Exercise(
    hypotheses.SquaredError,
    hints=(
        "Keep the hypothesis. Only it knows how a prediction depends on X and theta.",
        "The chain rule: theta moves each prediction, and each prediction moves the cost.",
        "Weigh each row of the hypothesis's derivative by that example's error, and average them.",
    ),
    cases=regressions,
    further=other_regressions,
    plain=PlainSquaredError,
    drive=drive_cost,
    examples=("X", "y"),
    mean=True,
)
cost_slips.add_squared_error_slips(SquaredError.slip)


def classifications(draw):
    first = {"X": np.array([[1.0], [2.0]]), "y": np.array([1, 0]), "theta": np.array([0.5, 1])}
    for squashed, models in ((logistic_of, MODELS), (arctan_of, MODELS[1::2])):
        yield {"hypothesis": squashed(LINE), **first}
        for index, (model, m, n, k) in enumerate(models):
            y = np.full(m, index % 2) if index % 3 == 2 else (np.arange(m) + index) % 2
            yield {"hypothesis": squashed(model), **point(draw, m, n, k), "y": y}


def other_classifications(draw):
    for squashed in (logistic_of, arctan_of):
        yield {"hypothesis": squashed(PRODUCT), **point(draw, 150, 2, 3), "y": draw.labels(150)}
        for z in (5.0, -5.0):
            yield from (
                {"hypothesis": squashed(LINE), **far_point(z), "y": np.array([y])} for y in (0, 1)
            )


def far_classifications(draw):
    for z in FAR_SCORES:
        for y in (0, 1):
            yield {"hypothesis": logistic_of(LINE), **far_point(z), "y": np.array([y])}
    far = {"X": np.array([[2.0], [-0.1], [-3.0]]), "theta": np.array([5.0])}
    yield {"hypothesis": logistic_of(CUBE), **far, "y": np.array([0, 1, 0])}


class PlainCrossEntropy:
    def __init__(self, hypothesis):
        self.hypothesis = hypothesis

    def value(self, X, y, theta):
        h = self.hypothesis.value(X, theta)
        if_one = -np.log(h)
        if_zero = -np.log(1 - h)
        costs = y * if_one + (1 - y) * if_zero
        return np.mean(costs)

    def gradient(self, X, y, theta):
        p = self.hypothesis.value(X, theta)
        error = (p - y) / (p * (1 - p))
        slopes = self.hypothesis.derivative(X, theta)
        return slopes.T @ error / len(y)


CrossEntropy = Exercise(
    hypotheses.CrossEntropy,
    hints=(
        "The hypothesis gives the probabilities, and their derivative. Apply no sigmoid yourself.",
        "Find dC/dp for each example and chain it with the derivative. In general nothing cancels.",
        (
            "Weigh row i of the derivative by -1/p if y is 1, by 1/(1 - p) if y is 0, and average."
            " With an `underlying`, use its scores and its derivative as in logistic regression."
        ),
    ),
    cases=classifications,
    further=other_classifications,
    extremes=far_classifications,
    plain=PlainCrossEntropy,
    drive=drive_cost,
    examples=("X", "y"),
    mean=True,
    label="y",
    stability=(
        "Once p has rounded to 0 or 1, nothing can bring the score back. If `hasattr(hypothesis,"
        ' "underlying")`, work from that one\'s scores and derivative instead.'
    ),
)
cost_slips.add_cross_entropy_slips(CrossEntropy.slip)


def descent(draw, cost, m, n, k, learning_rate, steps):
    data = {"cost": cost, **point(draw, m, n, k), "y": not_small(draw, m, 2)}
    return data | {"learning_rate": learning_rate, "steps": steps}


def descents(draw):
    for steps in (2, 1, 3, 0, 5):
        yield descent(draw, squared_error_of(LINE), 3, 1, 2, draw.number(0.2, 0.4, 2), steps)
    for model, m, n, k in MODELS[1:14:2]:
        yield descent(draw, log_cosh_of(model), m, n, k, draw.number(0.2, 0.4, 2), 4)


def longer_descents(draw):
    yield descent(draw, log_cosh_of(PRODUCT), 5, 1, 3, 0.1, 6)
    yield descent(draw, squared_error_of(LINE), 4, 2, 3, 3.0, 4)
    yield descent(draw, log_cosh_of(CUBE), 40, 1, 1, 0.01, 120)
    # So flat that any stopping test fires, though the steps still matter.
    flat = {"X": np.array([[1e-5]]), "y": np.array([1e-5]), "theta": np.array([0.5])}
    yield {"cost": squared_error_of(CUBE), **flat, "learning_rate": 1e9, "steps": 5}


def plain_descend(cost, X, y, theta, learning_rate, steps):
    for _ in range(steps):
        gradient = cost.gradient(X, y, theta)
        theta = theta - learning_rate * gradient
    return theta


descend = Exercise(
    hypotheses.descend,
    hints=(
        "The loop needs to know nothing about the model. What does it need from the cost?",
        "Each time round, ask the cost for its gradient at the current theta, and step against it.",
        (
            "Subtract the rate times `cost.gradient(X, y, theta)`. `-=` would change the caller's"
            " array."
        ),
    ),
    cases=descents,
    further=longer_descents,
    plain=plain_descend,
)
fitting_slips.add_loop_slips(descend.slip)


def fits(draw):
    yield {"X": np.array([[1.0], [2.0], [4.0]]), "y": np.array([3.0, 4.0, 9.0])}
    yield {"X": np.array([[1.0], [1.0], [3.0], [3.0]]), "y": np.array([2.0, 0.0, 5.0, 8.0])}
    for m, n in [(4, 2), (2, 1), (3, 2), (4, 3), (5, 1), (6, 2), (7, 3), (9, 4)]:
        X = draw.array((m, n), -1, 1, 1) + 3 * np.eye(m, n)
        yield {"X": X, "y": draw.array(m, -5, 5, 1)}


def raw_fits(draw):
    X = draw.array((60, 3), 1, 5) * [400, 1, 0.01]
    yield {"X": X, "y": X @ [0.2, -3, 50] + draw.array(60, 0, 20)}


def plain_normal_equation(X, y):
    A = design_matrix(X)
    return np.linalg.pinv(A.T @ A) @ (A.T @ y)


normal_equation = Exercise(
    hypotheses.normal_equation,
    hints=(
        "At the bottom of the bowl, the gradient is zero.",
        "Write the gradient with the design matrix A, and set it to zero: that is a linear system.",
        (
            "The errors are orthogonal to the columns of A: A.T @ (A @ theta - y) = 0. Give that"
            " system to `np.linalg.solve`."
        ),
    ),
    cases=fits,
    further=raw_fits,
    plain=plain_normal_equation,
    examples=("X", "y"),
)
fitting_slips.add_normal_equation_slips(normal_equation.slip)
