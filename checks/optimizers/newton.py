"""Newton's method for logistic regression."""

import numpy as np

from chalkup.grading.exercise import Exercise, Violation

from ...solutions import optimizers
from ...solutions.hypotheses import design_matrix
from ...solutions.logistic import sigmoid
from ..common.slips import each
from ..hypotheses.inputs import FAR_SCORES
from .hessian import hessian


def spread(draw, m, n):
    """Rows that span every direction well, so that the Hessian is far from singular."""
    return draw.array((m, n), -0.6, 0.6, 1) + 2 * np.eye(m, n)


def starts(draw):
    yield {
        "X": np.array([[0.0], [2.0], [3.0]]),
        "y": np.array([0, 1, 0]),
        "theta": np.array([0.5, -0.4]),
    }
    for m, n in [(2, 1), (3, 2), (4, 1), (5, 2), (4, 3), (6, 3), (7, 2), (9, 4)]:
        yield {
            "X": spread(draw, m, n),
            "y": draw.labels(m),
            "theta": draw.array(n + 1, -0.6, 0.6, 2),
        }


def other_starts(draw):
    yield {"X": spread(draw, 5, 2), "y": draw.labels(5), "theta": np.zeros(3)}
    yield {
        "X": draw.array((100, 2), 50, 80),
        "y": draw.labels(100),
        "theta": np.array([1.0, 0.02, -0.03]),
    }
    yield {"X": np.array([[-1.0], [1.0]]), "y": np.array([1, 0]), "theta": np.array([0.2, 2.5])}


def far_starts(draw):
    for z in FAR_SCORES:
        yield {
            "X": np.array([[0.0], [1.0], [z]]),
            "y": np.array([0, 1, int(z > 0)]),
            "theta": np.array([0.0, 1.0]),
        }


def plain_newton_step(X, y, theta):
    A = design_matrix(X)
    gradient = A.T @ (sigmoid(A @ theta) - y) / len(y)
    H = hessian(X, theta)
    return theta - np.linalg.solve(H, gradient)


newton_step = Exercise(
    optimizers.newton_step,
    hints=(
        (
            "Replace the cost by the bowl that has the same slope and curvature here, and jump to"
            " its bottom."
        ),
        (
            "With one parameter, the step is the slope over the curvature. What is division, for a"
            " matrix?"
        ),
        (
            "Subtract from theta the solution of a linear system: the Hessian on the left, the"
            " gradient on the right."
        ),
    ),
    cases=starts,
    further=other_starts,
    extremes=far_starts,
    plain=plain_newton_step,
    examples=("X", "y"),
    stability="Call your `hessian` and `sigmoid`, or never give `exp` a large positive number.",
)
SOLVE = "np.linalg.solve(H, gradient)"
slip = newton_step.slip
slip(
    "ascent",
    "The step goes the wrong way. Subtract it, and check that the gradient is the cost's, not the"
    " likelihood's.",
    {"theta - ": "theta + "},
)
slip(
    "sum-not-mean",
    "The step is m times too long: the gradient is a sum while the Hessian is a mean.",
    {" / len(y)": ""},
)
slip(
    "sum-not-mean",
    "The step is m times too short: the gradient is divided by m once more than the Hessian is.",
    {"len(y)": "len(y) ** 2"},
)
slip(
    "inverse-missing",
    "The gradient is multiplied by the Hessian. More curvature calls for a shorter step: solve"
    " with it.",
    {SOLVE: "H @ gradient"},
)
slip(
    "element-wise-inverse",
    "The Hessian is inverted or divided by entry by entry. Use `np.linalg.solve`.",
    *each(SOLVE, "(1 / H) @ gradient", "gradient / H"),
)
slip(
    "element-wise-product",
    "`*` multiplies entry by entry. The matrix product is `@`.",
    {SOLVE: "np.linalg.inv(H) * gradient"},
)
slip(
    "diagonal-only",
    "Only the Hessian's diagonal is used. The mixed derivatives count too.",
    {SOLVE: "gradient / np.diag(H)"},
)
slip(
    "hessian-missing",
    "This is a step of gradient descent. The Hessian plays no part.",
    *each(SOLVE, "gradient", "0.1 * gradient", "0.01 * gradient"),
)
slip(
    "step-size",
    "Only a part of the step is taken. There is no learning rate here.",
    *each(SOLVE, *(f"{share} * {SOLVE}" for share in (0.5, 0.1, 0.01))),
)
slip(
    "damped",
    "Something is added to the Hessian's diagonal. The task has no damping.",
    *each("(H,", *(f"(H + {size} * np.eye(len(H))," for size in (1, 0.1, 0.01, 1e-3, 1e-4, 1e-5))),
)
slip(
    "penalty-added",
    "The gradient includes a penalty. There is none here: lam is 0.",
    *each(
        "(H, gradient)",
        *(f"(H, gradient + {lam} * np.append(0, theta[1:]) / len(y))" for lam in (1, 0.1)),
    ),
)
slip("step-returned", "It returns the step. Return the new theta.", *each("theta - ", "", "-"))
slip(
    "sigmoid-missing",
    "The gradient uses the scores where it needs the probabilities.",
    {"sigmoid(A @ theta)": "A @ theta"},
)


def overlapping(draw, m, n):
    """A few points that span the space carry both labels, so no plane separates the classes."""
    shared, X = spread(draw, n + 1, n), draw.array((m, n), -3, 3, 1)
    y = (X.sum(axis=1) + draw.array(m, -1, 1) > 0.5) * 1
    return {"X": np.vstack([shared, shared, X]), "y": np.concatenate([np.repeat([0, 1], n + 1), y])}


RAW = 50
"""Only `raw_fits` has features this large, and it is tried once the others pass."""


def fits(draw):
    yield {
        "X": np.array([[0.0], [1], [2], [3], [4], [6], [9]]),
        "y": np.array([0, 1, 0, 1, 1, 1, 1]),
    }
    yield from (overlapping(draw, m, n) for m, n in [(5, 1), (9, 1), (8, 2), (14, 2), (12, 3)])
    # Every entry of every step is negative here, and in the next the intercept never moves.
    yield {"X": np.array([[0.0]] * 4 + [[1.0]] * 9), "y": np.array([1, 0, 0, 0, 1] + [0] * 8)}
    for side in (1.0, -1.0):
        yield {"X": np.array([[-side]] * 6 + [[side]] * 6), "y": np.array([1] + [0] * 6 + [1] * 5)}


def raw_fits(draw):
    """Scales on which gradient descent would need millions of steps."""
    for scale, shift in (([8.0], 70), ([300.0, 0.02], [900, 0])):
        data = overlapping(draw, 20, len(scale))
        yield data | {"X": data["X"] * scale + shift}
    yield {"X": np.array([[-1.0], [-1], [1], [1]]), "y": np.array([0, 1, 0, 1])}
    # One far example takes a dozen steps to stop mattering.
    yield {
        "X": np.array([[-1.0], [-1], [-1], [1], [1], [1], [600]]),
        "y": np.array([0, 0, 1, 0, 1, 1, 1]),
    }


def drive_newton(subject, X, y):
    try:
        theta = subject(X, y)
    except np.linalg.LinAlgError:
        raise Violation(
            "singular-matrix",
            "The Hessian has no inverse, as happens once theta has run away. Does it start from"
            " zeros and step downhill? `newton_step` returns the new theta, not the change.",
        ) from None
    if X.max() > RAW and not np.allclose(optimizers.newton(X, y), theta, rtol=1e-4, atol=1e-4):
        raise Violation(
            "not-settled",
            "It fits small features, but stops short of the best theta on these. Newton's method"
            " does not mind the scale, if it takes full steps until they are tiny.",
        )
    yield "", theta


def plain_newton(X, y):
    theta = np.zeros(X.shape[1] + 1)
    for _ in range(50):
        step = optimizers.newton_step(X, y, theta) - theta
        theta = theta + step
        if np.abs(step).max() <= 1e-8:
            break
    return theta


newton = Exercise(
    optimizers.newton,
    hints=(
        "One step lands at the bottom of a bowl that only resembles the cost. So step again.",
        "Start from n + 1 zeros. Keep the old theta for long enough to see how far the step went.",
        "Loop over `newton_step`, and stop when the largest absolute change is small.",
    ),
    cases=fits,
    further=raw_fits,
    plain=plain_newton,
    drive=drive_newton,
)
NEWTON_STEP = "optimizers.newton_step(X, y, theta) - theta"
slip = newton.slip
slip(
    "one-update-only",
    "It stops after one step. Is the `return` in the loop, the test the wrong way round, or the old"
    " theta the same array as the new?",
    {"range(50)": "range(1)"},
)
slip(
    "too-few-steps",
    "It stops after a fixed few steps, before theta has settled.",
    *each("range(50)", *(f"range({count})" for count in (2, 3, 4, 5))),
)
slip(
    "abs-missing",
    "The stopping test lacks an absolute value, so a large negative change counts as small.",
    *each(
        "np.abs(step).max()",
        "step.max()",
        "(-step).max()",
        "abs(step.max())",
        "abs(step.min())",
        "step.sum()",
        "-step.sum()",
    ),
)
slip(
    "stops-on-either",
    "It stops when one entry has settled. Go on until all have.",
    *each("np.abs(step).max()", "np.abs(step).min()"),
)
slip(
    "not-updated",
    "It returns zeros. Is the new theta kept, and is it theta that is returned, not the last step?",
    {"theta = theta + step": "moved = theta + step"},
)
slip(
    "step-size",
    "Only a part of each step is taken, so theta has not settled after 50.",
    *each("theta + step", "theta + 0.1 * step", "theta + 0.01 * step"),
)
slip(
    "hessian-missing",
    "This is gradient descent, which has not settled after 50 steps. Use the Hessian.",
    *each(
        NEWTON_STEP,
        *(
            f"{rate} * (y - sigmoid(design_matrix(X) @ theta)) @ design_matrix(X) / len(y)"
            for rate in (1, 0.1, 0.01)
        ),
    ),
)
slip(
    "intercept-missing",
    "Only the weights are returned. The intercept comes first.",
    {"return theta": "return theta[1:]"},
)
slip(
    "intercept-last",
    "The intercept comes last. It belongs first.",
    {"return theta": "return np.roll(theta, -1)"},
)
slip(
    "scaling-not-undone",
    "This theta is for standardised features. The task asks for one that fits X as it is.",
    {"    theta = np.zeros": "    X = (X - X.mean(axis=0)) / X.std(axis=0)\n    theta = np.zeros"},
)
