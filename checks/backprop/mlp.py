"""A whole network, judged by its layout and by what it can learn."""

from itertools import pairwise

import numpy as np

from chalkup.grading.exercise import Draw, Exercise, Violation

from ...solutions import backprop
from .data import two_moons, xor
from .weights import SAMPLE, require_distinct, require_drawn_from_rng, require_he_spread


def is_dense(layer):
    return getattr(layer, "W", None) is not None


def is_rectifier(layer):
    return not is_dense(layer) and np.array_equal(layer.forward(np.array([[-2.0, 9.0]])), [[0, 9]])


def require_layout(network, sizes):
    if not all(hasattr(network, name) for name in ("layers", "forward", "backward", "step")):
        raise Violation(
            "wrong-type",
            f"It gives {'None' if network is None else f'a {type(network).__name__}'}, where the"
            " task asks for a `Sequential`.",
        )
    layers = list(network.layers)
    if any(isinstance(layer, type) for layer in layers):
        raise Violation(
            "class-not-layer",
            "`layers` holds a class itself. Call it, as in `ReLU()`, to make a layer.",
        )
    if len(set(map(id, layers))) < len(layers):
        raise Violation(
            "layer-shared",
            "One layer object is used in two places. It remembers only its latest input, so the"
            " backward pass would be wrong. Make a new one each time.",
        )
    dense = [layer for layer in layers if is_dense(layer)]
    shapes, wanted = [np.shape(layer.W) for layer in dense], list(pairwise(sizes))
    if shapes != wanted:
        slug = (
            "wrong-shape"
            if len(shapes) == len(wanted)
            else "layer-skipped"
            if len(shapes) < len(wanted)
            else "extra-layer"
        )
        raise Violation(slug, f"The weights have the shapes {shapes}, not {wanted}.")
    if layers[-1] is not dense[-1]:
        raise Violation(
            "activation-on-output",
            "An activation follows the last dense layer. The outputs are scores, which must be free"
            " to be negative.",
        )
    if len(layers) < 2 * len(dense) - 1:
        raise Violation(
            "activation-missing",
            "Two dense layers have no activation between them, so together they are one linear"
            " layer.",
        )
    if layers[::2] != dense or not all(map(is_rectifier, layers[1::2])):
        raise Violation(
            "wrong-activation",
            "Between each two dense layers there should be one `ReLU`, and nothing before the"
            " first.",
        )
    for layer, (_, n_out) in zip(dense, wanted, strict=True):
        if np.shape(layer.b) != (n_out,):
            raise Violation("wrong-shape", f"A bias has shape {np.shape(layer.b)}, not {(n_out,)}.")
        if np.any(layer.b):
            raise Violation("wrong-start", "The biases do not start at 0.")
        if np.asarray(layer.b).dtype.kind != "f":
            raise Violation(
                "integer-array",
                "The biases are integers, which cannot take a small step. Make them with"
                " `np.zeros`.",
            )


PROBLEMS = {"XOR": xor, "two moons": lambda: two_moons(Draw(0), 10, 0.05)}
FRESH_STARTS, ROUNDS, EPOCHS_A_ROUND, LEARNING_RATE = 3, 40, 10, 0.5


def learns(network, X, y):
    for _ in range(ROUNDS):
        backprop.train(network, X, y, LEARNING_RATE, EPOCHS_A_ROUND)
        if (np.argmax(network.forward(X), axis=1) == y).all():
            return True
    return False


def build_networks(subject, sizes, seed, problem=None):
    def build(rng):
        return subject(list(sizes), rng)

    rng = np.random.default_rng(seed)
    require_layout(build(rng), sizes)
    if problem:
        # A right network can start unluckily, so it gets a few starts.
        if not any(learns(build(rng), *PROBLEMS[problem]()) for _ in range(FRESH_STARTS)):
            raise Violation("does-not-learn", f"Training does not bring it to solve {problem}.")
    else:
        for index, (n_in, n_out) in enumerate(pairwise(sizes)):

            def weights(rng, position=2 * index):
                return np.array(build(rng).layers[position].W, dtype=float)

            require_distinct(W := weights(rng))
            require_drawn_from_rng(weights, seed)
            if W.size >= SAMPLE:
                require_he_spread(W, n_in, n_out)
    yield from ()


def architectures(draw):
    for sizes in ([2, 8, 3], [3, 2], [2, 5, 4, 3], [4, 4, 4, 4, 1], [80, 260, 80]):
        yield {"sizes": sizes, "seed": draw.randrange(100)}


def problems(draw):
    yield {"sizes": [2, 8, 2], "seed": draw.randrange(100), "problem": "XOR"}
    yield {"sizes": [2, 10, 10, 2], "seed": draw.randrange(100), "problem": "two moons"}


mlp = Exercise(
    backprop.mlp,
    hints=(
        "Each two neighbouring widths make one dense layer.",
        (
            "Without an activation between them, dense layers collapse into one. What would an"
            " activation do to the final scores?"
        ),
        (
            "For each pair (n_in, n_out), append a `Dense` and a new `ReLU()`. Drop the last"
            " `ReLU`, and wrap the list in a `Sequential`."
        ),
    ),
    cases=architectures,
    further=problems,
    drive=build_networks,
)
ZEROS, HE = "np.zeros(n_out)", "he_weights(n_in, n_out, rng)"
mlp.slip(
    "activation-on-output", "A `ReLU` follows the last dense layer.", {"layers[:-1]": "layers"}
)
mlp.slip(
    "activation-missing",
    "There are no activations, so the network is linear.",
    {"layers[:-1]": "layers[::2]"},
)
mlp.slip("wrong-activation", "The hidden layers are not rectified.", {"ReLU()": "Tanh()"})
mlp.slip("class-not-layer", "The class is listed, not a layer made from it.", {"ReLU()": "ReLU"})
mlp.slip(
    "layer-shared",
    "One `ReLU` object is used in every place.",
    {"    for ": "    relu = ReLU()\n    for ", "ReLU()]": "relu]"},
)
mlp.slip("layer-skipped", "The last dense layer is left out.", {"(sizes)": "(sizes[:-1])"})
mlp.slip(
    "wrong-shape",
    "The two widths have changed places.",
    {HE: "he_weights(n_out, n_in, rng)"},
    {ZEROS: "np.zeros(n_in)"},
)
mlp.slip("wrong-start", "The biases do not start at 0.", {"np.zeros": "np.ones"})
mlp.slip("integer-array", "The biases are integers.", {ZEROS: "np.full(n_out, 0)"})
mlp.slip(
    "wrong-type",
    "It returns the list, not a `Sequential`.",
    {"Sequential(layers[:-1])": "layers[:-1]"},
)
mlp.slip("symmetric", "The weights start at 0.", {HE: "np.zeros((n_in, n_out))"})
mlp.slip("scale-ignored", "The weights are not scaled.", {HE: "rng.normal(size=(n_in, n_out))"})
mlp.slip(
    "rng-ignored",
    "Each layer draws from a new Generator.",
    {"n_out, rng": "n_out, np.random.default_rng(0)"},
)
