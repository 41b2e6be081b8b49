"""Inputs for any hypothesis or cost, and how one is put through its methods."""

import numpy as np

from chalkup.grading.exercise import Violation

from ...solutions.logistic import sigmoid
from ..common.brought import CUBE, LINE, PRODUCT, THROUGH_ORIGIN, WAVE

FAR_SCORES = [sign * size for size in (40.0, 800.0, 1000.0, 100.0, 30.0, 20.0) for sign in (1, -1)]
# Several have as many rows as parameters, so that a lost transpose gives values to recognise.
SHAPES = [(2, 1), (3, 2), (4, 3), (3, 1), (1, 1), (1, 3), (2, 2), (3, 3), (5, 2), (2, 3), (7, 3)]
MODELS = [
    *((LINE, m, n, n + 1) for m, n in SHAPES[:7]),
    *((WAVE, m, 1, 2) for m in (2, 3, 1, 5)),
    *((PRODUCT, m, 2, 3) for m in (3, 2, 6)),
    (WAVE, 4, 3, 2),
    (PRODUCT, 4, 1, 3),
    (CUBE, 3, 2, 1),
    (THROUGH_ORIGIN, 3, 2, 2),
]
"""Each with m, n and k."""


def not_small(draw, shape, limit):
    """Entries near 0 or 1 in size would hide a missing factor."""
    sizes = [size / 10 for size in range(4, round(10 * limit) + 1) if size != 10]
    values = [draw.choice(sizes) * draw.choice((1, -1)) for _ in range(np.prod(shape))]
    return np.reshape(values, shape)


def point(draw, m, n, k):
    """Every score stays within ±5."""
    return {"X": not_small(draw, (m, n), 1.4), "theta": not_small(draw, k, 0.9)}


def both_methods(make, slope, **arguments):
    """Ask for the value and the slope, then see whether earlier calls leave a trace."""
    model = make()
    for method in ("value", slope):
        yield f"{method}({', '.join(arguments)})", getattr(model, method)(*arguments.values())
    others = [array[::-1] if name == "y" else array / 2 for name, array in arguments.items()]
    used_slope, used_value = getattr(model, slope)(*others), model.value(*others)
    new = make()
    pairs = [(used_value, new.value(*others)), (used_slope, getattr(new, slope)(*others))]
    if not all(np.shape(a) == np.shape(b) and np.allclose(a, b, equal_nan=True) for a, b in pairs):
        raise Violation(
            "keeps-state",
            "A result depends on the calls that came before. Keep no data or result on `self`:"
            " each method must work from its own arguments.",
        )


def drive_hypothesis(subject, X, theta, **settings):
    return both_methods(lambda: subject(*settings.values()), "derivative", X=X, theta=theta)


def drive_logistic(subject, X, theta, **settings):
    yield from drive_hypothesis(subject, X, theta, **settings)
    model = subject(*settings.values())
    kept = getattr(model, "underlying", None)
    if not (
        hasattr(kept, "value")
        and np.allclose(sigmoid(np.asarray(kept.value(X, theta))), model.value(X, theta), atol=0.01)
    ):
        raise Violation(
            "underlying-not-kept",
            "`self.underlying` does not hold the hypothesis that scores. A cost will look for it"
            " there, even when it is the default one.",
        )


def drive_cost(subject, hypothesis, X, y, theta):
    return both_methods(lambda: subject(hypothesis), "gradient", X=X, y=y, theta=theta)


def far_point(z):
    return {"X": np.array([[z]]), "theta": np.array([0.0, 1.0])}
