"""The dense layer."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ...solutions import backprop
from .activations import AFTER_ANOTHER, add_memory_slips
from .demands import array, attribute

# (m, n_in, n_out). Square first: there a misplaced transpose gives values, which can be recognised.
SIZES = [
    (2, 2, 2),
    (3, 3, 3),
    (3, 3, 3),
    (1, 1, 1),
    (1, 3, 2),
    (3, 2, 1),
    (4, 1, 3),
    (2, 3, 4),
    (5, 3, 2),
]


def dense_case(draw, m, n_in, n_out):
    shapes = {"W": (n_in, n_out), "b": n_out, "X": (m, n_in), "upstream": (m, n_out)}
    arrays = {name: draw.array(shape, decimals=1) for name, shape in shapes.items()}
    return arrays | {"learning_rate": draw.number(0.2, 0.9, 2)}


def dense_cases(draw):
    first = {
        "W": [[1, 2], [0, -1]],
        "b": [0.5, -1],
        "X": [[1, 2], [3, -1]],
        "upstream": [[1, -2], [0.5, 3]],
    }
    yield (
        {name: np.array(rows, dtype=float) for name, rows in first.items()} | {"learning_rate": 0.5}
    )
    yield from (dense_case(draw, *size) for size in SIZES)


def large_dense_cases(draw):
    yield dense_case(draw, 40, 6, 5)


def use_dense(layer_class, W, b, X, upstream, learning_rate):
    later, unrelated, doubled, again = 1 - X, X / 2, 2 * upstream, X.copy()
    other = layer_class(W + 1, b + 1)
    layer = layer_class(W, b)
    yield "__init__: the attributes (W, b)", (attribute(layer, "W"), attribute(layer, "b"))
    yield "forward(X)", array(layer.forward(X))
    yield "backward(upstream)", array(layer.backward(upstream))
    yield from (
        (f"backward: the attribute {name}", attribute(layer, name)) for name in ("dW", "db")
    )
    yield "forward(1 - X)", array(layer.forward(later))
    other.forward(unrelated)
    yield f"backward(2 * upstream), {AFTER_ANOTHER}", array(layer.backward(doubled))
    yield from (
        (f"backward: the attribute {name}", attribute(layer, name)) for name in ("dW", "db")
    )
    layer.step(learning_rate)
    yield from (
        (f"step(learning_rate): the attribute {name}", attribute(layer, name)) for name in "Wb"
    )
    yield "step(learning_rate), and now forward(X)", array(layer.forward(again))


class PlainDense:
    def __init__(self, W, b):
        self.W, self.b = W, b

    def forward(self, X):
        output = X @ self.W + self.b
        self.kept = X
        return output

    def backward(self, upstream):
        X = self.kept
        self.dW = X.T @ upstream
        self.db = upstream.sum(axis=0)
        return upstream @ self.W.T

    def step(self, learning_rate):
        self.W = self.W - learning_rate * self.dW
        self.b = self.b - learning_rate * self.db


Dense = Exercise(
    backprop.Dense,
    hints=(
        (
            "`backward` needs the input, so `forward` must keep it. Each derivative has the shape"
            " of its subject."
        ),
        (
            "Only one product of X and `upstream` has the shape of W, and only one of `upstream`"
            " and W has the shape of X. b is added to every row."
        ),
        (
            "dW is X transposed times `upstream`, and db sums `upstream` over the examples. What"
            " goes back is `upstream` times W transposed."
        ),
    ),
    cases=dense_cases,
    further=large_dense_cases,
    plain=PlainDense,
    drive=use_dense,
    may_change=("W", "b"),
)
DW, DB, DX = "X.T @ upstream", "upstream.sum(axis=0)", "upstream @ self.W.T"
MOVE_W, MOVE_B = " - learning_rate * self.dW", " - learning_rate * self.db"
ALREADY_A_MEAN = (
    "divided by the number of examples. If the cost is a mean, `upstream` already accounts for"
    " that."
)
add_memory_slips(Dense)
Dense.slip("bias-missing", "The bias is never added.", {" + self.b": ""})
Dense.slip("bias-sign", "The bias is subtracted.", {" + self.b": " - self.b"})
Dense.slip(
    "bias-on-rows",
    "The bias is spread down the rows. It has an entry for each output column, and no need of a"
    " reshape.",
    {" + self.b": " + self.b[:, None]"},
)
Dense.slip(
    "transposed",
    "The product is in another convention. Here examples are in rows, and W has a row for each"
    " input.",
    *(
        {"X @ self.W": form}
        for form in ("self.W @ X", "X @ self.W.T", "self.W.T @ X", "X.T @ self.W")
    ),
)
Dense.slip(
    "element-wise",
    "`*` multiplies entry by entry. The matrix product is `@`.",
    {"X @ self.W": "X * self.W"},
    {DX: "upstream * self.W.T"},
    {DX: "upstream * self.W"},
)
Dense.slip(
    "activation-applied",
    "An activation is applied. That is another layer's job.",
    *(
        {"X @ self.W + self.b": form.format("X @ self.W + self.b")}
        for form in ("np.maximum({}, 0)", "np.tanh({})", "1 / (1 + np.exp(-({})))")
    ),
)
Dense.slip(
    "transposed",
    "dW is transposed. Like W, it has a row for each input.",
    {DW: "upstream.T @ X"},
)
Dense.slip(
    "transposed",
    "In dW a transpose is missing or misplaced. The product must sum over the examples.",
    *({DW: form} for form in ("X @ upstream", "upstream @ X.T", "X @ upstream.T", "upstream @ X")),
)
Dense.slip(
    "element-wise",
    "In dW, `*` multiplies entry by entry. The matrix product is `@`.",
    {DW: "X.T * upstream"},
    {DW: "X * upstream"},
)
Dense.slip(
    "transposed",
    "In the derivative that it returns, a transpose is missing or misplaced. The product must sum"
    " over the outputs, and have the shape of X.",
    *(
        {DX: form}
        for form in (
            "upstream @ self.W",
            "self.W.T @ upstream",
            "self.W @ upstream.T",
            "self.W @ upstream",
        )
    ),
)
Dense.slip(
    "averaged-twice", f"dW and db are {ALREADY_A_MEAN}", {DW: f"{DW} / len(X)", ".sum": ".mean"}
)
Dense.slip("averaged-twice", f"dW is {ALREADY_A_MEAN}", {DW: f"{DW} / len(X)"})
Dense.slip("averaged-twice", f"db is {ALREADY_A_MEAN}", {".sum": ".mean"})
Dense.slip(
    "averaged-twice",
    f"What it returns is {ALREADY_A_MEAN}",
    {DX: f"{DX} / len(X)"},
    {"X = self.kept": "X, upstream = self.kept, upstream / len(upstream)"},
)
Dense.slip(
    "wrong-axis",
    "db sums over the outputs. Each bias is shared by the examples, so sum over those.",
    {"axis=0": "axis=1"},
)
Dense.slip(
    "whole-array",
    "db is one sum for the whole array. Each output has its own bias.",
    {"axis=0": ""},
)
Dense.slip(
    "not-reduced",
    "db still has a row for each example. They share the bias, so their parts add up.",
    {DB: "upstream"},
)
Dense.slip(
    "one-example-only",
    "db comes from one example. They all share the bias, so their parts add up.",
    {DB: "upstream[0]"},
    {DB: "upstream[-1]"},
)
Dense.slip(
    "wrong-shape",
    "db has an axis too many. It has the shape of b, (n_out,).",
    {"axis=0": "axis=0, keepdims=True"},
)
Dense.slip(
    "output-for-input",
    "dW is built from the layer's output. A weight multiplies the input.",
    {"kept = X": "kept = output"},
)
Dense.slip(
    "input-for-weights",
    "What it returns is built from X, not from W. The slope of a product in one factor is the other"
    " factor.",
    {DX: "upstream @ X.T"},
)
Dense.slip(
    "wrong-gradient-returned",
    "It returns something other than the derivative with respect to X, which the layer before"
    " needs.",
    *(
        {DX: form}
        for form in (
            "upstream",
            "self.dW",
            "upstream @ self.dW.T",
            "self.dW, self.db",
            f"{DX}, self.dW, self.db",
        )
    ),
)
Dense.slip(
    "accumulator-not-cleared",
    "A derivative from the pass before is added in. Each `backward` replaces dW and db.",
    *(
        {form: f"{form} + getattr(self, '{name}', 0)" for name, form in kept}
        for kept in ([("dW", DW), ("db", DB)], [("dW", DW)], [("db", DB)])
    ),
)
Dense.slip(
    "ascent",
    "The step goes uphill. Step against the gradient.",
    {"W - ": "W + ", "b - ": "b + "},
    {"W - ": "W + "},
    {"b - ": "b + "},
)
Dense.slip(
    "not-updated",
    "The layer's W and b stay as they were. Store the new values on `self`.",
    {MOVE_W: "", MOVE_B: ""},
)
Dense.slip("not-updated", "b is never updated.", {MOVE_B: ""})
Dense.slip("not-updated", "W is never updated.", {MOVE_W: ""})
Dense.slip(
    "rate-ignored",
    "A step is not scaled by the learning rate.",
    {MOVE_W: " - self.dW", MOVE_B: " - self.db"},
    {MOVE_W: " - self.dW"},
    {MOVE_B: " - self.db"},
)
Dense.slip(
    "step-replaces-parameter",
    "The step replaces the parameter, where it should be subtracted from it. Is it `=-` for `-=`?",
    {"self.W - ": "-", "self.b - ": "-"},
)
Dense.slip(
    "averaged-twice",
    f"The step is {ALREADY_A_MEAN}",
    {"        self.W = self.W": "        learning_rate /= len(self.kept)\n        self.W = self.W"},
)
