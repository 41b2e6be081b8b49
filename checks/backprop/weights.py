"""Starting weights, judged by their properties."""

import numpy as np

from chalkup.grading.exercise import Exercise, Violation

from ...solutions import backprop
from .demands import array, lacking

SAMPLE = 20_000
"""This many weights put a right variance within 6% of the truth, by six standard errors."""
VARIANCE_SLACK = 0.06
LEGACY = "A Generator has no `rand` or `randn`. It has `normal` and `uniform`."

# The variance as a function of the two widths, the slug, the explanation.
OTHER_VARIANCES = [
    (
        lambda i, o: 1 / i,
        "gain-missing",
        (
            "It is half of what it should be. ReLU zeroes half of the signal, and the weights must"
            " make up for that."
        ),
    ),
    (
        lambda i, o: 2 / (i + o),
        "xavier-for-he",
        (
            "That is Xavier's, which depends on both widths. He's depends on the number of inputs"
            " alone."
        ),
    ),
    (
        lambda i, o: 2 / o,
        "fan-out",
        "It follows the number of outputs. Each score is a sum over the inputs.",
    ),
    (
        lambda i, o: (2 / i) ** 2,
        "root-missing",
        (
            "The variance is used as the scale. A scale is a standard deviation, so it needs a"
            " square root."
        ),
    ),
    (
        lambda i, o: 4 / i,
        "gain-outside-root",
        "It is twice what it should be. Is the 2 outside the square root?",
    ),
    (
        lambda i, o: 2 / i / 3,
        "uniform-limit",
        "It is a third of what it should be. A uniform draw from -a to a has a variance of a²/3.",
    ),
    (
        lambda i, o: 1,
        "scale-ignored",
        "The draws are not scaled. The more inputs a unit has, the smaller its weights must be.",
    ),
    (
        lambda i, o: i / 2,
        "scale-inverted",
        "It grows with the number of inputs, where it should shrink.",
    ),
]


def near(variance, target):
    return abs(variance / target - 1) < VARIANCE_SLACK


def require_he_spread(weights, n_in, n_out):
    """`weights` is a large sample."""
    if abs(weights.mean()) > 6 * weights.std() / np.sqrt(weights.size):
        advice = " `rng.random` and `rng.uniform` start from 0." if weights.min() >= 0 else ""
        raise Violation(
            "not-centred", f"The weights have a mean of {weights.mean():.3g}, not 0.{advice}"
        )
    if not near(variance := weights.var(), 2 / n_in):
        found = f"The weights have a variance of {variance:.3g}."
        for formula, slug, explanation in OTHER_VARIANCES:
            if near(variance, formula(n_in, n_out)):
                raise Violation(slug, f"{found} {explanation}")
        raise Violation("wrong-variance", f"{found} He initialisation gives {2 / n_in:.3g} here.")


def require_distinct(W):
    if W.size > 1 and (W[0, 0] == W).all():
        raise Violation(
            "symmetric",
            "All the weights are equal, so every unit computes the same thing and gets the same"
            " update, for ever. Draw them at random.",
        )
    if any(len(rows) > 1 and (rows[0] == rows[1]).all() for rows in (W, W.T)):
        raise Violation("symmetric", "Rows or columns repeat. Draw each weight by itself.")


def require_drawn_from_rng(make, seed):
    """`make` takes a Generator, and gives an array."""
    rng = np.random.default_rng(seed)
    first, second = make(rng), make(rng)
    if not np.array_equal(first, make(np.random.default_rng(seed))):
        raise Violation(
            "rng-ignored",
            "The same seed gives other weights the second time. Draw them from `rng`, not from"
            " `np.random` or a new Generator.",
        )
    if np.array_equal(first, second):
        raise Violation(
            "rng-ignored",
            "Two calls in a row give the same weights. Draw them from `rng`, and set no seed of"
            " your own.",
        )


def widths(draw):
    # On the first, all the variances that are mistaken for He's lie well apart.
    for n_in, n_out in ((20, 70), (100, 30), (3, 200), (40, 40)):
        yield {"n_in": n_in, "n_out": n_out, "seed": draw.randrange(100)}


def draw_weights(subject, n_in, n_out, seed):
    def make(rng):
        with lacking(type(rng), ("rand", "randn"), "legacy-method", LEGACY):
            W = array(subject(n_in, n_out, rng))
        if W is None:
            raise Violation("nothing-returned", "It returns nothing. Use `return`.")
        if np.shape(W) != (n_in, n_out):
            slug = "transposed" if np.shape(W) == (n_out, n_in) else "wrong-shape"
            raise Violation(slug, f"The weights have shape {np.shape(W)}, not {(n_in, n_out)}.")
        return np.array(W, dtype=float)

    rng = np.random.default_rng(seed)
    draws = np.array([make(rng) for _ in range(SAMPLE // (n_in * n_out) + 1)])
    require_distinct(draws[0])
    require_drawn_from_rng(make, seed)
    require_he_spread(draws, n_in, n_out)
    yield from ()  # no two right answers need share a number


def plain_he_weights(n_in, n_out, rng):
    scale = np.sqrt(2 / n_in)
    return scale * rng.standard_normal((n_in, n_out))


SCALE, NORMAL = "np.sqrt(2 / n_in)", "rng.standard_normal((n_in, n_out))"

he_weights = Exercise(
    backprop.he_weights,
    hints=(
        "A score is a sum of n_in terms. What does that do to its variance?",
        (
            "The score's variance is n_in times a weight's variance times the input's mean square."
            " ReLU then halves the mean square."
        ),
        (
            "Choose the variance so that n_in times it is 2. `rng.normal` takes a standard"
            " deviation, and a shape."
        ),
    ),
    cases=widths,
    plain=plain_he_weights,
    also_right=({NORMAL: "rng.uniform(-1, 1, (n_in, n_out)) * 3**0.5"},),
    drive=draw_weights,
)
WRONG_WEIGHTS = {
    "gain-missing": {"2 / ": "1 / "},
    "xavier-for-he": {"/ n_in": "/ (n_in + n_out)"},
    "fan-out": {"/ n_in": "/ n_out"},
    "root-missing": {SCALE: "2 / n_in"},
    "gain-outside-root": {SCALE: "2 / np.sqrt(n_in)"},
    "uniform-limit": {NORMAL: "rng.uniform(-1, 1, (n_in, n_out))"},
    "scale-ignored": {SCALE: "1"},
    "scale-inverted": {"scale * ": "1 / scale * "},
}
for _, slug, explanation in OTHER_VARIANCES:
    he_weights.slip(slug, f"The variance is wrong. {explanation}", WRONG_WEIGHTS[slug])
he_weights.slip("wrong-variance", "The scale does not depend on the widths.", {SCALE: "0.01"})
he_weights.slip("legacy-method", LEGACY, {NORMAL: "rng.randn(n_in, n_out)"})
he_weights.slip("not-centred", "`rng.random` draws from 0 to 1.", {"standard_normal": "random"})
he_weights.slip(
    "transposed", "The widths have changed places.", {"((n_in, n_out))": "((n_out, n_in))"}
)
he_weights.slip(
    "symmetric",
    "Weights repeat. Each must be drawn by itself.",
    *(
        {NORMAL: f"np.full((n_in, n_out), {fill})"}
        for fill in ("0", "rng.normal()", "rng.normal(size=n_out)")
    ),
)
he_weights.slip(
    "rng-ignored",
    "The weights are not drawn from `rng`.",
    *({"rng.standard": f"{other}.standard"} for other in ("np.random", "np.random.default_rng(0)")),
)
