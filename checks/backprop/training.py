"""The training loop."""

import numpy as np

from chalkup.grading.exercise import Exercise, Violation

from ...solutions import backprop
from ...solutions.softmax import cross_entropy, cross_entropy_gradient, softmax  # noqa: F401
from .demands import lacking
from .sequential import GivenDense, GivenSequential, given_layers

NO_BACKWARD = "`step` is called before any `backward`, so there are no derivatives to step by."


def run(draw, m, widths, epochs):
    return {
        "network": GivenSequential(given_layers(draw, *widths)),
        "X": draw.array((m, widths[0]), decimals=1),
        "y": np.arange(m) % widths[-1],
        "learning_rate": draw.number(0.3, 0.9, 2),
        "epochs": epochs,
    }


def runs(draw):
    yield run(draw, 2, (1, 2), 2)
    yield run(draw, 3, (2, 2), 3)
    yield run(draw, 3, (2, 2, 3), 3)
    yield run(draw, 1, (2, 2, 2), 1)
    yield run(draw, 2, (1, 2), 0)
    yield run(draw, 2, (2, 3, 4), 4)
    yield run(draw, 5, (3, 2, 2, 3), 5)


def longer_runs(draw):
    yield run(draw, 70, (2, 3, 2), 3)
    yield run(draw, 4, (2, 3, 2), 25) | {"learning_rate": 0.002}


def confident_runs(draw):
    network = GivenSequential(given_layers(draw, 1, 2))
    network.layers[0].W[:] = [[1, 2]]
    for x in (500.0, -900.0, 40.0):
        data = {"X": np.array([[x], [1.0]]), "y": np.array([0, 1])}
        yield {"network": network} | data | {"learning_rate": 1e-6, "epochs": 2}


def use_train(subject, network, X, y, learning_rate, epochs):
    probe = X.copy()
    with lacking(GivenDense, ("dW",), "backward-missing", NO_BACKWARD):
        costs = subject(network, X, y, learning_rate, epochs)
    if costs is network:
        raise Violation("wrong-type", "It returns the network. Return the list of costs.")
    yield "", costs
    yield "(trained network).forward(X)", network.forward(probe)


def plain_train(network, X, y, learning_rate, epochs):
    costs = []
    for _ in range(epochs):
        Z = network.forward(X)
        costs.append(cross_entropy(Z, y))
        upstream = cross_entropy_gradient(Z, y)
        network.backward(upstream)
        network.step(learning_rate)
    return costs


train = Exercise(
    backprop.train,
    hints=(
        "Each epoch goes forward, measures, goes backward, and steps.",
        (
            "The backward pass starts from the derivative of the cost with respect to the network's"
            " output. The softmax chapter has it."
        ),
        (
            "Record `cross_entropy` of the scores, hand `cross_entropy_gradient` of them to"
            " `network.backward`, and call `network.step`."
        ),
    ),
    cases=runs,
    further=longer_runs,
    extremes=confident_runs,
    plain=plain_train,
    drive=use_train,
    stability="Call `cross_entropy` and `cross_entropy_gradient` on the scores.",
)
LOOP, FORWARD = "    for _ in range(epochs):\n", "        Z = network.forward(X)\n"
RECORD, STEP = (
    "        costs.append(cross_entropy(Z, y))\n",
    "        network.step(learning_rate)\n",
)
train.slip(
    "not-updated",
    "The network never changes, so every cost is the same. Call its `step` in each epoch.",
    {STEP: ""},
)
train.slip(
    "not-updated",
    "The network is stepped only once, after the loop.",
    {STEP: "    if epochs:\n" + STEP},
)
train.slip("backward-missing", NO_BACKWARD, {"        network.backward(upstream)\n": ""})
train.slip(
    "stale-forward",
    "The scores are found only once. Run `forward` again after each update.",
    {LOOP + FORWARD: FORWARD[4:] + LOOP},
)
train.slip(
    "cost-after-update",
    "Each cost is measured after its epoch's update. The task asks for the one before.",
    {RECORD: "", STEP: STEP + RECORD.replace("Z", "network.forward(X)")},
)
train.slip(
    "ascent",
    "Each step goes uphill. Check the sign of what you hand to `backward` and to `step`.",
    {"(upstream)": "(-upstream)"},
)
train.slip(
    "sum-not-mean",
    "The steps are too large by the number of examples. The cost is a mean, so its derivative is"
    " too.",
    {"(upstream)": "(upstream * len(y))"},
)
train.slip(
    "averaged-twice",
    "The steps are too small by the number of examples. `cross_entropy_gradient` has already"
    " divided by it.",
    {"(upstream)": "(upstream / len(y))"},
)
train.slip(
    "softmax-twice",
    "Softmax is applied twice. `cross_entropy` and its gradient take scores, not probabilities.",
    {"network.forward(X)": "softmax(network.forward(X))"},
    {"gradient(Z": "gradient(softmax(Z)"},
    {"entropy(Z": "entropy(softmax(Z)"},
)
train.slip(
    "wrong-upstream",
    "`backward` is handed something other than the derivative of the cost with respect to the"
    " scores.",
    *(
        {"(upstream)": f"({form})"}
        for form in ("Z", "softmax(Z)", "np.ones_like(Z)", "upstream * costs[-1]")
    ),
)
train.slip(
    "rate-ignored",
    "The learning rate that was given is not used.",
    *({"(learning_rate)": f"({rate})"} for rate in (1, 0.1, 0.01)),
)
train.slip(
    "rate-applied-twice",
    "The learning rate is applied twice. `step` applies it.",
    {"(upstream)": "(learning_rate * upstream)"},
)
train.slip("off-by-one", "It runs one epoch too many.", {"(epochs)": "(epochs + 1)"})
train.slip("off-by-one", "It runs one epoch too few.", {"(epochs)": "(1, epochs)"})
train.slip(
    "one-update-only",
    "It stops after one epoch. Is the `return` inside the loop?",
    {"(epochs)": "(min(epochs, 1))"},
)
train.slip(
    "last-cost-only",
    "Only the last cost is returned. Keep one for each epoch.",
    {"return costs": "return costs[-1]"},
    {"return costs": "return costs[-1:]"},
)
train.slip(
    "copy-trained",
    "The network that was given has not changed. Train it in place, not a copy.",
    {"    costs = []": "    from copy import deepcopy\n    network, costs = deepcopy(network), []"},
)
train.slip(
    "input-overwritten",
    "The network's output replaces X, so the next epoch starts from the scores.",
    {"Z = network": "Z = X = network"},
)
