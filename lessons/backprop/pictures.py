import numpy as np

from chalkup.display.pictures import picture
from chalkup.grading.exercise import Draw

from ...checks.backprop.data import two_moons, xor
from ..drawing import decision_regions


@picture("Sigmoid", "Tanh", "ReLU", panels=3)
def activations_and_slopes(axes, use):
    """Each layer's forward pass, and what its backward pass lets through of a derivative of 1.

    Where a curve is flat, nothing gets back to the layers before it.
    """
    scores = np.linspace(-4, 4, 201)
    for ax, name in zip(axes, ("Sigmoid", "Tanh", "ReLU"), strict=True):
        layer = getattr(use, name)()
        ax.plot(scores, np.ravel(layer.forward(np.array([scores]))), label="activation")
        ax.plot(scores, np.ravel(layer.backward(np.ones((1, len(scores))))), "--", label="slope")
        ax.axhline(0, color="grey", linewidth=0.5, linestyle=":")
        ax.set(title=name, xlabel="score z", ylim=(-1.1, 2))
        ax.legend(loc="upper left")


def draw_learning(axes, use, X, y, hidden, epochs):
    regions, curves = axes
    for sizes, label in (
        ([2, 2], "no hidden layer"),
        ([2, *hidden, 2], f"widths {[2, *hidden, 2]}"),
    ):
        network = use.mlp(sizes, np.random.default_rng(0))
        costs = use.train(network, X.copy(), y.copy(), 0.3, epochs)
        curves.plot(costs, label=label, color="tab:purple" if len(sizes) > 2 else "grey")
    curves.set(xlabel="epoch", ylabel="cost", ylim=(0, 1))
    curves.legend()
    decision_regions(regions, lambda points: np.argmax(network.forward(points), axis=1), X, y)


FRAMEWORK = ("Dense", "ReLU", "Sequential", "he_weights", "mlp", "train")


@picture(*FRAMEWORK, panels=2)
def xor_learned(axes, use):
    """No line separates XOR. Without a hidden layer, a model can only guess."""
    draw_learning(axes, use, *xor(), [8], 150)


@picture(*FRAMEWORK, panels=2)
def two_moons_learned(axes, use):
    """The same layers on two moons. Rectifiers are straight in pieces, and so is the border."""
    draw_learning(axes, use, *two_moons(Draw(0), 30, 0.15), [12, 12], 300)
