"""Inputs, hints and known mistakes for `exercises/softmax.py`."""

from .softmax.costs import cross_entropy, cross_entropy_gradient
from .softmax.model import gradient, predict, train
from .softmax.scores import log_sum_exp, one_hot, softmax

__all__ = [
    "cross_entropy",
    "cross_entropy_gradient",
    "gradient",
    "log_sum_exp",
    "one_hot",
    "predict",
    "softmax",
    "train",
]
