"""Layers in sequence."""

from itertools import pairwise

from chalkup.grading.exercise import Exercise, Violation
from chalkup.grading.showing import show_argument

from ...solutions import backprop
from .demands import attribute, lacking
from .dense import dense_case

NO_PARAMETERS = "An activation layer has nothing to update, and no `step`. Pass over such layers."


class Shown:
    """A layer that the checks supply, shown in a verdict as the call that would make it."""

    def __repr__(self):
        given = [getattr(self, name) for name in ("W", "b", "layers") if hasattr(self, name)]
        return f"{type(self).__bases__[1].__name__}({', '.join(map(show_argument, given))})"


class GivenDense(Shown, backprop.Dense):
    pass


class GivenTanh(Shown, backprop.Tanh):
    pass


class GivenSequential(Shown, backprop.Sequential):
    pass


def given_layers(draw, *widths):
    """Dense layers with a Tanh between each two."""
    layers = []
    for shape in pairwise(widths):
        W, b = draw.array(shape, -1, 1, 1), draw.array(shape[1], -1, 1, 1)
        layers += [GivenDense(W, b), GivenTanh()]
    return layers[:-1]


def stack(draw, layers, m, n_in, n_out):
    case = dense_case(draw, m, n_in, n_out)
    return {"layers": layers} | {name: case[name] for name in ("X", "upstream", "learning_rate")}


def stacks(draw):
    yield stack(draw, given_layers(draw, 2, 2, 2), 1, 2, 2)
    yield stack(draw, [*given_layers(draw, 2, 2), GivenTanh()], 2, 2, 2)
    yield stack(draw, [GivenTanh(), *given_layers(draw, 2, 2)], 2, 2, 2)
    yield stack(draw, given_layers(draw, 2, 2, 2, 2), 3, 2, 2)
    yield stack(draw, given_layers(draw, 2, 3), 2, 2, 3)
    yield stack(draw, given_layers(draw, 3, 4, 2), 5, 3, 2)
    yield stack(draw, given_layers(draw, 1, 2) + given_layers(draw, 2, 3, 1), 4, 1, 1)
    yield stack(draw, [GivenSequential(given_layers(draw, 2, 3, 2)), GivenTanh()], 2, 2, 2)


def use_sequential(network_class, layers, X, upstream, learning_rate):
    given, later, doubled, again = list(layers), 1 - X, 2 * upstream, X.copy()
    network_class([GivenTanh()])  # nothing of this one may reach the next
    network = network_class(layers)
    if list(attribute(network, "layers")) != given:
        raise Violation(
            "layers-not-kept",
            "`layers` must hold the very layers that were given, in their order, and no others.",
        )
    yield "forward(X)", network.forward(X)
    yield "backward(upstream)", network.backward(upstream)
    yield "forward(1 - X)", network.forward(later)
    yield "backward(2 * upstream)", network.backward(doubled)
    with lacking(Shown, ("step", "W", "dW"), "no-parameters", NO_PARAMETERS):
        network.step(learning_rate)
    yield "step(learning_rate), and now forward(X)", network.forward(again)


Sequential = Exercise(
    backprop.Sequential,
    hints=(
        "Each layer's output is the next one's input.",
        (
            "Derivatives flow the other way: what a layer's `backward` returns is `upstream` for"
            " the layer before it."
        ),
        (
            "Loop over the layers in `forward`, and over `reversed(self.layers)` in `backward`,"
            " replacing the array each time. `hasattr` finds the layers with a `step`."
        ),
    ),
    cases=stacks,
    drive=use_sequential,
)
FORWARD, BACKWARD = "self.layers:\n            X", "reversed(self.layers)"
STEPS = "self.layers:\n            if"
Sequential.slip(
    "not-chained",
    "Every layer gets the network's own input. Hand each the output of the one before.",
    {"X = layer.forward(X)": "output = layer.forward(X)", "return X": "return output"},
)
Sequential.slip(
    "result-dropped",
    "It returns its input. What each layer gives back is thrown away.",
    {"X = layer": "layer"},
    {"upstream = layer": "layer"},
)
Sequential.slip(
    "not-chained",
    "Every layer gets the network's own `upstream`. Hand each what the layer after it returned.",
    {"upstream = layer": "result = layer", "return upstream": "return result"},
)
Sequential.slip(
    "not-reversed",
    "It visits the layers from first to last. Derivatives flow from the output back.",
    {BACKWARD: "self.layers"},
)
Sequential.slip(
    "wrong-order",
    "It visits the layers from last to first.",
    {FORWARD: FORWARD.replace(":", "[::-1]:")},
)
Sequential.slip(
    "reversed-in-place",
    "The order of the layers has changed since the first pass. `list.reverse` turns the list round"
    " for good; `reversed` leaves it alone.",
    {f"for layer in {BACKWARD}": "self.layers.reverse()\n        for layer in self.layers"},
)
for layers, which in (("[1:]", "first"), ("[:-1]", "last")):
    Sequential.slip(
        "layer-skipped",
        f"The {which} layer is left out. Check where the loop starts and ends.",
        {BACKWARD: f"reversed(self.layers{layers})"},
        *({loop: loop.replace(":", f"{layers}:")} for loop in (FORWARD, STEPS)),
    )
Sequential.slip(
    "one-layer-only",
    "Only one layer is run. Is a `return` inside the loop?",
    {"X = layer": "return layer"},
    {"upstream = layer": "return layer"},
    {"layer.step(": "return layer.step("},
)
Sequential.slip(
    "multiplied-twice",
    "You multiply by what each layer returns. Its `backward` has already applied the chain rule.",
    {"upstream = layer": "upstream = upstream * layer"},
)
Sequential.slip(
    "not-updated",
    "No layer is updated. The layers may be of any class, so look for a `step` method, not for your"
    " own `Dense`.",
    {'hasattr(layer, "step")': "False"},
)
Sequential.slip("no-parameters", NO_PARAMETERS, {'hasattr(layer, "step")': "True"})
Sequential.slip(
    "dense-only",
    "A layer with a `step` but no W of its own, such as a `Sequential`, is not updated. Look for"
    " the method.",
    {'"step"': '"W"'},
)
Sequential.slip(
    "ascent",
    "The layers step uphill. Hand on the learning rate as it is.",
    {"step(learning_rate)\n": "step(-learning_rate)\n"},
)
Sequential.slip(
    "rate-ignored",
    "The layers get a learning rate other than the one that was given.",
    *({"step(learning_rate)\n": f"step({rate})\n"} for rate in (1, 0.1, 0.01)),
)
Sequential.slip(
    "iterator-used-up",
    "Only the first `backward` runs the layers. What `reversed` gives can be looped over once, so"
    " call it each time.",
    {"= layers\n": "= layers\n        self.back = reversed(layers)\n", BACKWARD: "self.back"},
)
