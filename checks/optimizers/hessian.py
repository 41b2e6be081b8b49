"""The Hessian of logistic regression."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ...solutions import optimizers
from ...solutions.hypotheses import design_matrix
from ...solutions.logistic import sigmoid
from ..common.slips import each
from ..hypotheses.inputs import FAR_SCORES, SHAPES, far_point, point


def points(draw):
    yield {"X": np.array([[2.0], [3.0]]), "theta": np.array([0.5, -1.0])}
    yield from (point(draw, m, n, n + 1) for m, n in SHAPES)
    yield {"X": np.array([[1.0], [1.0], [-2.0]]), "theta": np.zeros(2)}


def many_points(draw):
    yield point(draw, 120, 2, 3)
    yield {"X": draw.array((6, 1), 50, 80, 0), "theta": np.array([15.0, -0.23])}


def far_points(draw):
    return map(far_point, FAR_SCORES)


def plain_hessian(X, theta):
    A = design_matrix(X)
    z = A @ theta
    p = sigmoid(z)
    weights = p * (1 - p)
    return (A.T * weights) @ A / len(X)


hessian = Exercise(
    optimizers.hessian,
    hints=(
        "Differentiate the gradient once more. Only the probabilities in it depend on theta.",
        (
            "Each example adds the outer product of its row with itself, weighted by the sigmoid's"
            " slope."
        ),
        (
            "Scale each row of the design matrix by p(1 - p), multiply by the transposed design"
            " matrix on the left, and divide by m."
        ),
    ),
    cases=points,
    further=many_points,
    extremes=far_points,
    plain=plain_hessian,
    examples=("X",),
    mean=True,
    stability="Write the weights in terms of p, and never give `exp` a large positive number.",
)
WEIGHTS, PRODUCT = "p * (1 - p)", "(A.T * weights) @ A"
slip = hessian.slip
slip(
    "sum-not-mean",
    "You summed over the examples. The cost is a mean, so its Hessian is too.",
    {" / len(X)": ""},
)
slip(
    "wrong-count",
    "The total is divided by a count that is not the number of examples.",
    *each("len(X)", "len(theta)", "X.shape[1]"),
)
slip(
    "negated",
    "This is the Hessian of the log-likelihood. The cost is minus that, and curves upwards.",
    {WEIGHTS: "p * (p - 1)"},
)
slip(
    "weights-missing",
    "Every example has weight 1, as in linear regression. The sigmoid's slope is missing.",
    {WEIGHTS: "1"},
)
slip(
    "wrong-slope",
    "The examples' weights are not the sigmoid's slope. Derive it: chalkup derive logistic.d2C_db2",
    *each(WEIGHTS, "p", "1 - p", "p**2", "p * (1 + p)", "1 - p**2", "1 / (p * (1 - p))"),
)
slip(
    "slope-of-score",
    "The sigmoid is never applied: the slope's short form is in terms of p, not of the score.",
    {"sigmoid(z)": "z"},
)
slip(
    "slope-of-activation",
    "The sigmoid's slope is taken at p. It should be taken at the score.",
    {"sigmoid(z)": "sigmoid(sigmoid(z))"},
)
slip(
    "weights-twice",
    "The weights are applied on both sides of the product, so they count squared.",
    {WEIGHTS: f"({WEIGHTS}) ** 2"},
)
slip(
    "one-weight-for-all",
    "The examples' weights are combined into one number. Each example has its own.",
    *each(WEIGHTS, "p @ (1 - p)", f"np.mean({WEIGHTS})"),
)
slip(
    "outer-product",
    "The weights form a full matrix, which pairs every example with every other. Only its diagonal"
    " belongs.",
    *each(PRODUCT, "A.T @ np.outer(p, 1 - p) @ A", "A.T @ np.outer(1 - p, p) @ A"),
)
slip(
    "wrong-axis",
    "The weights scale the columns. Each belongs to an example, which is a row.",
    *each(PRODUCT, "A.T @ (A * weights)", "(A * weights).T @ A"),
)
slip(
    "transposed",
    "The product pairs examples with examples. Transpose the other factor, so that it sums over"
    " them.",
    *each(PRODUCT, "(A * weights) @ A.T", "(A * weights[:, None]) @ A.T"),
)
slip(
    "intercept-missing",
    "There is no row or column for the intercept, which is a parameter too.",
    {PRODUCT: "(X.T * weights) @ X"},
)
slip(
    "intercept-missing",
    "The intercept theta[0] is left out of the scores.",
    {"A @ theta": "X @ theta[1:]"},
)
slip(
    "intercept-missing",
    "X has no column of ones, so it is one column short of theta.",
    {"design_matrix(X)": "X"},
)
slip(
    "intercept-last",
    "The ones are in the last column. The intercept comes first.",
    {"design_matrix(X)": "np.roll(design_matrix(X), -1, axis=1)"},
)
slip(
    "diagonal-only",
    "The mixed derivatives are missing: only the diagonal is there.",
    *each(PRODUCT, "weights @ A**2", "np.diag(weights @ A**2)"),
)
slip(
    "dot-for-outer",
    "A row is multiplied by itself into one number. `.T` does nothing to a 1-D array; use"
    " `np.outer`.",
    *each(PRODUCT, "(weights @ A**2).sum()", "np.full((len(theta),) * 2, (weights @ A**2).sum())"),
)
slip(
    "dot-for-outer",
    "A row is squared entry by entry. Every pair of its entries is needed; use `np.outer`.",
    {PRODUCT: "np.tile(weights @ A**2, (len(theta), 1))"},
)
slip(
    "triangle-only",
    "Only one triangle is filled in. The matrix is symmetric.",
    *each(PRODUCT, f"np.triu({PRODUCT})", f"np.tril({PRODUCT})"),
)
