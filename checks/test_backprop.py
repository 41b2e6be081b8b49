"""Inputs, hints and known mistakes for `exercises/backprop.py`."""

from .backprop.activations import ReLU, Sigmoid, Tanh
from .backprop.dense import Dense
from .backprop.mlp import mlp
from .backprop.sequential import Sequential
from .backprop.training import train
from .backprop.value import Value
from .backprop.weights import he_weights

__all__ = ["Dense", "ReLU", "Sequential", "Sigmoid", "Tanh", "Value", "he_weights", "mlp", "train"]
