"""Inputs, hints and known mistakes for `exercises/optimizers.py`, a topic to a file."""

from .optimizers.batches import minibatches, sgd
from .optimizers.checking import gradient_check, numerical_gradient
from .optimizers.hessian import hessian
from .optimizers.newton import newton, newton_step
from .optimizers.rules import Adam, Momentum

__all__ = [
    "Adam",
    "Momentum",
    "gradient_check",
    "hessian",
    "minibatches",
    "newton",
    "newton_step",
    "numerical_gradient",
    "sgd",
]
