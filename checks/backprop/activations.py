"""The activation layers."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ...solutions import backprop
from ..test_logistic import sigmoid
from .demands import array

SHAPES = [(2, 2), (3, 3), (3, 3), (1, 1), (1, 3), (3, 1), (2, 3), (4, 2), (5, 4)]
AFTER_ANOTHER = "after a forward on another layer of this class"


def batch(Z, upstream):
    return {"Z": np.array(Z, dtype=float), "upstream": np.array(upstream, dtype=float)}


def batches(draw):
    yield batch([[1, -2], [0.5, 3]], [[2, 3], [-1, 0.5]])
    yield batch([[0, 1], [-1, 0]], [[2, -3], [1, 4]])
    yield from (batch(draw.array(s, -4, 4, 2), draw.array(s, decimals=1)) for s in SHAPES)
    yield batch([[0.001, -0.001, 5, -5]], [[1, 2, 3, 3]])


def large_batches(draw):
    yield batch([[8, -8, 0.5]], [[1, 2, 300]])
    yield batch(draw.array((40, 5), -5, 5), draw.array((40, 5)))


def far_batches(draw):
    return (batch([[z, -z, 1]], [[2, 3, 1]]) for z in (1000, 720, 400, 100, 40, 20))


def two_passes(layer_class, Z, upstream):
    later, unrelated, doubled = 1 - Z, Z + 1.5, 2 * upstream
    layer = layer_class()
    yield "forward(Z)", array(layer.forward(Z))
    yield "backward(upstream)", array(layer.backward(upstream))
    yield "backward(upstream), a second time", array(layer.backward(upstream))
    yield "forward(1 - Z)", array(layer.forward(later))
    layer_class().forward(unrelated)
    yield f"backward(2 * upstream), {AFTER_ANOTHER}", array(layer.backward(doubled))


def activation(reference, plain, hints, **more):
    exercise = Exercise(
        reference, hints, batches, further=large_batches, plain=plain, drive=two_passes, **more
    )
    slip = exercise.slip
    slip(
        "upstream-ignored",
        "It returns the layer's own slope. By the chain rule, that must multiply `upstream`.",
        {"upstream * slope": "slope"},
    )
    slip(
        "slope-ignored",
        "It hands `upstream` on unchanged, as if the layer's slope were 1 everywhere.",
        {"upstream * slope": "upstream"},
    )
    slip(
        "added-not-multiplied",
        "The slope is added to `upstream`. The chain rule multiplies.",
        {"upstream * slope": "upstream + slope"},
    )
    slip(
        "matrix-product",
        "This is a matrix product. Each output depends on one input only, so multiply entry by"
        " entry.",
        *(
            {"upstream * slope": f"{left} @ {right}"}
            for left, right in (("upstream", "slope"), ("slope", "upstream"))
        ),
    )
    slip(
        "slope-at-upstream",
        "The slope is taken at `upstream`. It belongs at the input that `forward` was given.",
        *(
            {
                "upstream):\n": "upstream):\n        self.forward(upstream)\n",
                "upstream * slope": result,
            }
            for result in ("slope", "upstream * slope")
        ),
    )
    slip(
        "averaged-twice",
        "You divide by the number of examples. If the cost is a mean, `upstream` already accounts"
        " for that.",
        {"upstream * slope": "upstream * slope / len(upstream)"},
    )
    add_memory_slips(exercise)
    return exercise


def add_memory_slips(exercise):
    """For a plain form whose `forward` keeps one array, as `self.kept`."""
    exercise.slip(
        "stale-cache",
        "It works from the first `forward`, not the latest. Replace what you keep on each call.",
        {
            "self.kept = ": "kept = ",
            "        return output": (
                "        self.kept = getattr(self, 'kept', kept)\n        return output"
            ),
        },
    )
    exercise.slip(
        "shared-cache",
        "All layers of this class share what `forward` keeps. Keep it on `self`, not on the class"
        " or in a global.",
        {"self.kept = ": "type(self).kept = "},
    )


class PlainSigmoid:
    def forward(self, Z):
        output = sigmoid(Z)
        self.kept = output
        return output

    def backward(self, upstream):
        A = self.kept
        slope = A * (1 - A)
        return upstream * slope


FED_ACTIVATION = (
    "The slope's formula is fed the activation where it wants the score, so the function is applied"
    " twice."
)
FED_SCORE = "The slope's formula is fed the score where it wants the activation."
VALUE_FOR_SLOPE = "`upstream` is multiplied by the activation itself, not by its slope."
LOST_BRACKETS = "The slope has lost its brackets, so a part of it is not multiplied."
KEEP_SCORE = {"kept = output": "kept = Z"}


def add_squashing_slips(exercise, function, slope):
    """For a plain form that finds its slope from the activation A."""
    exercise.slip(
        "slope-of-activation", FED_ACTIVATION, {"A = self.kept": f"A = {function}(self.kept)"}
    )
    exercise.slip("score-for-activation", FED_SCORE, KEEP_SCORE)
    exercise.slip("value-for-slope", VALUE_FOR_SLOPE, {slope: "A"})


Sigmoid = activation(
    backprop.Sigmoid,
    PlainSigmoid,
    (
        "`backward` is not given Z, so `forward` must keep something on `self`.",
        (
            "The chain rule, entry by entry: `upstream` times the sigmoid's slope. That slope can"
            " be written from the output alone."
        ),
        "Keep the output A. The slope is A times its complement.",
    ),
    extremes=far_batches,
    stability="Never divide one large exponential by another, and find the slope from the output.",
)
SLOPE = "A * (1 - A)"
add_squashing_slips(Sigmoid, "sigmoid", SLOPE)
Sigmoid.slip(
    "lost-brackets",
    LOST_BRACKETS,
    {SLOPE: "A * 1 - A"},
    {"upstream * slope": "upstream * A * 1 - A"},
    {"upstream * slope": "upstream * A - A**2"},
)
Sigmoid.slip("other-slope", "This slope has the form that belongs to tanh.", {SLOPE: "1 - A**2"})
Sigmoid.slip("factor-missing", "The slope has two factors, and one is missing.", {SLOPE: "1 - A"})
Sigmoid.slip(
    "slope-sign",
    "A sign in the slope is wrong. The sigmoid always rises, and flattens at both ends.",
    {"1 - A": "A - 1"},
    {"1 - A": "1 + A"},
)
Sigmoid.slip(
    "slope-formula",
    "The slope is not the sigmoid's. It should be 1/4 at a score of 0, and the same at z and -z.",
    *(
        {SLOPE: form}
        for form in ("A * A", "A * (1 - A**2)", "A / (1 - A)", "(1 - A) ** 2", "A * (1 - A) ** 2")
    ),
)
Sigmoid.slip(
    "other-activation", "This is tanh, which runs from -1 to 1.", {"sigmoid(Z)": "np.tanh(Z)"}
)


class PlainTanh:
    def forward(self, Z):
        output = np.tanh(Z)
        self.kept = output
        return output

    def backward(self, upstream):
        A = self.kept
        slope = 1 - A**2
        return upstream * slope


Tanh = activation(
    backprop.Tanh,
    PlainTanh,
    (
        "NumPy has the function. `forward` must keep something on `self` for `backward`.",
        (
            "The slope is 1 where the output is 0, and 0 where the output is ±1. It can be written"
            " from the output alone."
        ),
        "Keep the output A, and multiply `upstream` by one less the square of A.",
    ),
    extremes=far_batches,
    stability="Use `np.tanh`, and find the slope from the output.",
)
SLOPE = "1 - A**2"
add_squashing_slips(Tanh, "np.tanh", SLOPE)
Tanh.slip(
    "lost-brackets",
    LOST_BRACKETS,
    {"upstream * slope": f"upstream * {SLOPE}"},
    {"upstream * slope": f"{SLOPE} * upstream"},
)
Tanh.slip(
    "other-slope", "This slope has the form that belongs to the sigmoid.", {SLOPE: "A * (1 - A)"}
)
Tanh.slip(
    "square-misplaced",
    "The square in the slope is missing or misplaced. The slope should be the same at z and -z, and"
    " 1 at 0.",
    *({SLOPE: form} for form in ("1 - A", "(1 - A) ** 2", "1 - A * 2", "A**2")),
    KEEP_SCORE | {SLOPE: "1 - np.tanh(A**2)"},
)
Tanh.slip("square-misplaced", "The slope lacks a square.", {SLOPE: "np.sqrt(1 - A**2)"})
Tanh.slip(
    "slope-sign",
    "A sign in the slope is wrong. tanh always rises, and flattens at both ends.",
    {SLOPE: "A**2 - 1"},
    {SLOPE: "1 + A**2"},
)
Tanh.slip(
    "other-activation",
    "This is another function than the hyperbolic tangent, `np.tanh`.",
    *({"np.tanh(Z)": form} for form in ("np.tan(Z)", "np.arctan(Z)", "np.sinh(Z)", "sigmoid(Z)")),
)
Tanh.slip(
    "tanh-scale",
    "The curve has the right form, but is twice too wide or too narrow. Check the factor on Z.",
    *({"tanh(Z)": f"tanh(Z * {factor})"} for factor in (0.5, 2)),
)


class PlainReLU:
    def forward(self, Z):
        output = np.maximum(Z, 0)
        self.kept = Z
        return output

    def backward(self, upstream):
        slope = self.kept > 0
        return upstream * slope


ReLU = activation(
    backprop.ReLU,
    PlainReLU,
    (
        "The rectifier keeps what is positive, and turns the rest into 0.",
        "Its slope is either 0 or 1, so `backward` is a gate. The input decides where it is open.",
        (
            "In `forward`, keep the mask of where Z is above 0. In `backward`, multiply `upstream`"
            " by it."
        ),
    ),
)
SLOPE = "self.kept > 0"
ReLU.slip(
    "slope-at-zero",
    "At a score of exactly 0 the slope should count as 0.",
    {"> 0": ">= 0"},
    {SLOPE: "np.heaviside(self.kept, 0.5)"},
)
ReLU.slip(
    "gate-inverted", "The gate is open where it should be shut.", {"> 0": "< 0"}, {"> 0": "<= 0"}
)
ReLU.slip("value-for-slope", VALUE_FOR_SLOPE, {SLOPE: "np.maximum(self.kept, 0)"})
ReLU.slip(
    "score-for-slope",
    "`upstream` is multiplied by the score itself, not by the slope there.",
    {SLOPE: "self.kept"},
)
ReLU.slip(
    "sign-for-slope", "The slope for a negative score is 0, not -1.", {SLOPE: "np.sign(self.kept)"}
)
ReLU.slip(
    "negative-gradient-lost",
    "Negative entries of `upstream` are lost too. Only the input decides what gets through.",
    {"upstream * slope": "np.maximum(upstream, 0) * slope"},
)
ReLU.slip(
    "leaky",
    "A little gets through for a negative score. That is the leaky rectifier.",
    *({"(Z, 0)": f"(Z, {leak} * Z)"} for leak in (0.01, 0.1)),
    *({SLOPE: f"np.where({SLOPE}, 1, {leak})"} for leak in (0.01, 0.1)),
)
ReLU.slip(
    "max-for-maximum",
    "`np.max(Z, 0)` finds the largest entry along axis 0. `np.maximum` compares entry by entry.",
    {"np.maximum": "np.max"},
)
ReLU.slip(
    "gate-inverted",
    "It keeps the negative scores, and drops the positive ones.",
    {"np.maximum": "np.minimum"},
)
ReLU.slip(
    "mask-returned",
    "It returns where the scores are positive. Return those scores themselves.",
    {"np.maximum(Z, 0)": "Z > 0"},
)
ReLU.slip(
    "clipped",
    "Large scores are cut off. The rectifier has no upper limit.",
    {"np.maximum(Z, 0)": "np.clip(Z, 0, 1)"},
)
ReLU.slip(
    "lost-brackets",
    "The product is compared with 0, since `*` binds tighter than `>`. Put the comparison in"
    " brackets.",
    {"upstream * slope": "upstream * self.kept > 0"},
)
ReLU.slip(
    "entries-dropped",
    "Indexing with a mask drops the other entries. Keep the shape, and make them 0.",
    {"upstream * slope": "upstream[slope]"},
    {"np.maximum(Z, 0)": "Z[Z > 0]"},
)
