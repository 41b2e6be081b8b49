"""Finite differences, and the gradient check."""

import numpy as np

from chalkup.grading.exercise import Exercise, Violation

from ...solutions import optimizers
from ..common.brought import Function
from ..common.slips import each

# None is a quadratic, on which central differences are exact whatever h is.
SURFACES = [
    (2, "theta[0]**3 + theta[0] * theta[1]", "np.array([3 * theta[0]**2 + theta[1], theta[0]])"),
    (1, "np.exp(theta[0])", "np.exp(theta)"),
    (3, "np.sin(theta).sum() + theta.sum()**2", "np.cos(theta) + 2 * theta.sum()"),
    (4, "np.log(1 + theta @ theta)", "2 * theta / (1 + theta @ theta)"),
]
CENTRAL = "(f(theta + step) - f(theta - step)) / (2 * h)"
LENGTHS = "np.linalg.norm(claimed) + np.linalg.norm(measured)"
DISTANCE = "np.linalg.norm(claimed - measured)"


def drive_probing(subject, **case):
    """An answer may nudge theta and put it back, which can leave a rounding error behind."""
    before = case["theta"].copy()
    yield "", subject(*case.values())
    if not np.allclose(case["theta"], before, rtol=1e-12, atol=1e-12):
        raise Violation("argument-changed", "It leaves the caller's `theta` moved. Probe a copy.")


def probes(draw):
    for h in (0.5, 0.25, 0.1):
        for size, text, _ in SURFACES:
            yield {
                "f": Function("theta", text),
                "theta": draw.array(size, 0.5, 2, 1) * draw.choice((1, -1)),
                "h": h,
            }


def fine_probes(draw):
    for size, text, _ in SURFACES:
        yield {"f": Function("theta", text), "theta": draw.array(size)}
        yield {"f": Function("theta", text), "theta": np.zeros(size), "h": 0.5}
    yield {"f": Function("theta", SURFACES[2][1]), "theta": draw.array(12), "h": 1e-3}


def plain_numerical_gradient(f, theta, h=1e-5):
    slopes = np.zeros(len(theta))
    for i in range(len(theta)):
        step = np.zeros(len(theta))
        step[i] = h
        slopes[i] = (f(theta + step) - f(theta - step)) / (2 * h)
    return slopes


numerical_gradient = Exercise(
    optimizers.numerical_gradient,
    hints=(
        "A partial derivative is a rise over a run, with every other entry held still.",
        "For each entry, probe f once on each side of theta. How far apart are the two probes?",
        "The rows of `h * np.eye(len(theta))` are the nudges. Divide each rise by twice h.",
    ),
    cases=probes,
    further=fine_probes,
    plain=plain_numerical_gradient,
    drive=drive_probing,
    may_change=("theta",),
)
slip = numerical_gradient.slip
slip(
    "one-sided",
    "This is a one-sided difference, whose error is of order h. A central one probes both sides.",
    *each(CENTRAL, "(f(theta + step) - f(theta)) / h", "(f(theta) - f(theta - step)) / h"),
)
slip(
    "one-probe-at-theta",
    "One probe is at theta itself. If you nudge in place, undoing one nudge only takes you back to"
    " the middle.",
    {"f(theta - step)": "f(theta)"},
    {"f(theta + step)": "f(theta)"},
)
slip(
    "wrong-run",
    "The rise is divided by h, but the two probes are further apart than that.",
    {"(2 * h)": "h"},
)
slip(
    "wrong-run",
    "The rise is not divided by the distance between the probes.",
    *each("(2 * h)", "1", "2", "h**2", "(4 * h)"),
)
slip("lost-brackets", "You multiply by h. `/ 2 * h` is not `/ (2 * h)`.", {"(2 * h)": "2 * h"})
slip(
    "lost-brackets",
    "Only the second probe is divided. The rise needs brackets.",
    {CENTRAL: "f(theta + step) - f(theta - step) / (2 * h)"},
)
slip(
    "negated",
    "The sign is the wrong way round. The rise runs from the lower probe to the upper.",
    {"= h": "= -h"},
)
slip("probes-added", "The two probes are added. A rise is a difference.", {") - f(": ") + f("})
slip(
    "half-step",
    "Each probe is h/2 from theta. The task puts it at h.",
    {"= h": "= h / 2", "(2 * h)": "h"},
)
slip(
    "h-ignored",
    "The probes are much closer than h. Is a fixed step used in its place?",
    *each("    slopes = ", *(f"    h = {h}\n    slopes = " for h in (1e-5, 0.01))),
)
slip(
    "all-entries-nudged",
    "Every entry is nudged at once. A partial derivative moves one and holds the others.",
    {"step[i] = h": "step[:] = h"},
    {"step[i] = h": "step += h", "return slopes": "return slopes[0]"},
)
slip(
    "nudge-not-undone",
    "The nudges to earlier entries are still there when the next is probed. Start afresh each"
    " time.",
    {"step[i] = h": "step[: i + 1] = h"},
    *each(CENTRAL, *(f"{CENTRAL}\n        theta = theta {sign} step" for sign in "+-")),
)
slip(
    "aliased-probes",
    "Both probes are at one point, so every slope is 0. `=` does not copy an array; `.copy()`"
    " does.",
    {"f(theta - step)": "f(theta + step)"},
)
slip(
    "entry-skipped",
    "An entry of theta is never probed. Check the range of the loop.",
    *each("range(len(theta))", "range(1, len(theta))", "range(len(theta) - 1)"),
)
slip(
    "first-entry-only",
    "Only the first entry is probed. Is the `return` in the loop?",
    {"range(len(theta))": "range(1)"},
)
slip(
    "second-derivative",
    "This estimates the second derivative.",
    {CENTRAL: "(f(theta + step) - 2 * f(theta) + f(theta - step)) / h**2"},
)
slip(
    "relative-step",
    "Each entry is scaled by 1 ± h. The nudge is h itself, added or subtracted.",
    {"= h": "= h * theta[i]"},
)


def claim(text, gradient, theta, **settings):
    return {
        "f": Function("theta", text),
        "gradient": Function("theta", gradient),
        "theta": theta,
        **settings,
    }


def claims(draw):
    for fault in ("{} + 1", "2 * ({})", "-({})", "({}) / 3 - theta"):
        for size, text, gradient in SURFACES:
            yield claim(text, fault.format(gradient), draw.array(size, 0.4, 1.5, 1), h=1e-5)
    for size, text, gradient in SURFACES:
        yield claim(text, gradient, draw.array(size, 0.4, 1.5, 1), h=0.5)


def other_claims(draw):
    for size, text, gradient in SURFACES:
        yield claim(text, gradient, draw.array(size, 0.4, 1.5))
    yield claim("np.exp(theta[0]) / 20", "np.exp(theta) / 30", np.ones(1))
    yield claim("theta @ theta", "0 * theta", np.array([1.0, -2.0]))
    yield claim("3.0", "theta", np.array([1.0, -2.0]))
    yield claim("3.0", "0 * theta", np.array([1.0, -2.0]))


def faint_claims(draw):
    for scale in ("1e-12", "1e-30"):
        yield claim(f"{scale} * theta @ theta", f"{scale} * theta", np.array([1.0, -2.0]))


def drive_check(subject, **case):
    both_zero = not case["gradient"](case["theta"]).any() and case["f"].formula == "3.0"
    for label, result in drive_probing(subject, **case):
        if both_zero and isinstance(result, float) and np.isnan(result):
            raise Violation(
                "zero-over-zero",
                "When both vectors are zero it divides 0 by 0. The task asks for 0 there.",
            )
        yield label, result


def plain_gradient_check(f, gradient, theta, h=1e-5):
    claimed = gradient(theta)
    measured = numerical_gradient(f, theta, h)
    distance = np.linalg.norm(claimed - measured)
    scale = np.linalg.norm(claimed) + np.linalg.norm(measured)
    return distance / scale if scale else 0.0


gradient_check = Exercise(
    optimizers.gradient_check,
    hints=(
        "There are two vectors: the one that is claimed, and the one that you can measure.",
        "Pass h on to `numerical_gradient`. `np.linalg.norm` gives a vector's length.",
        "Divide the norm of the difference by the sum of the two norms, unless that sum is 0.",
    ),
    cases=claims,
    further=other_claims,
    extremes=faint_claims,
    plain=plain_gradient_check,
    drive=drive_check,
    may_change=("theta",),
    stability=(
        "A relative error must not depend on the scale of f. Test for exactly 0, with no epsilon."
    ),
)
slip = gradient_check.slip
slip(
    "absolute-error",
    "This is an absolute error, which grows with the scale of f. Divide by the lengths.",
    *each("distance / scale", "distance", "abs(claimed - measured).max()"),
)
slip(
    "norm-of-sum",
    "The denominator is the length of the sum, in which opposite vectors cancel. Add the two"
    " lengths.",
    {LENGTHS: "np.linalg.norm(claimed + measured)"},
)
slip(
    "difference-of-norms",
    "You compare the two lengths, so a wrong direction goes unseen. Take the length of the"
    " difference.",
    *each(
        DISTANCE,
        *(
            f"{size}(np.linalg.norm(claimed) - np.linalg.norm(measured))"
            for size in ("abs", "", "-")
        ),
    ),
)
slip(
    "wrong-scale",
    "The denominator is not the sum of the two lengths.",
    *each(
        LENGTHS,
        "np.linalg.norm(claimed)",
        "np.linalg.norm(measured)",
        f"max({LENGTHS.replace(' +', ',')})",
        LENGTHS.replace("+", "*"),
        f"({LENGTHS}) / 2",
        f"1 + {LENGTHS}",
    ),
)
slip(
    "lost-brackets",
    "Only one length divides. The sum needs brackets.",
    {"distance / scale": f"distance / {LENGTHS}"},
)
slip(
    "root-missing",
    "A squared length stands for a length. The square root is missing.",
    {"distance / scale": "distance**2 / scale"},
    {"distance / scale": "distance**2 / (claimed @ claimed + measured @ measured)"},
)
slip(
    "wrong-norm",
    "The lengths are not Euclidean. Use `np.linalg.norm`.",
    *(
        {
            DISTANCE: f"abs(claimed - measured).{total}()",
            LENGTHS: f"abs(claimed).{total}() + abs(measured).{total}()",
        }
        for total in ("sum", "max")
    ),
)
slip(
    "entry-by-entry",
    "The relative error is taken entry by entry. The task compares whole vectors.",
    *each(
        "distance / scale",
        *(
            f"(abs(claimed - measured) / (abs(claimed) + abs(measured))){total}"
            for total in ("", ".max()", ".mean()", ".sum()")
        ),
    ),
)
slip(
    "h-ignored",
    "h makes no difference. Pass it on to `numerical_gradient`.",
    {"(f, theta, h)": "(f, theta)"},
)
slip(
    "verdict-not-error",
    "It returns a yes or a no. Return the relative error itself.",
    *each("distance / scale", "distance / scale < 1e-6", "distance / scale > 1e-6"),
)
slip("zero-over-zero", "When both vectors are zero it divides 0 by 0.", {" if scale else 0.0": ""})
