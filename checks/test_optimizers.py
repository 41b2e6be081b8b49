"""Inputs, hints and known mistakes for `exercises/optimizers.py`, a topic to a file."""

from .optimizers_batches import minibatches, sgd
from .optimizers_checking import gradient_check, numerical_gradient
from .optimizers_hessian import hessian
from .optimizers_newton import newton, newton_step
from .optimizers_rules import Adam, Momentum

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
