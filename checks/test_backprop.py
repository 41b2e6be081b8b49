"""Inputs, hints and known mistakes for `exercises/backprop.py`."""

from .backprop_activations import ReLU, Sigmoid, Tanh
from .backprop_dense import Dense
from .backprop_mlp import mlp
from .backprop_sequential import Sequential
from .backprop_training import train
from .backprop_value import Value
from .backprop_weights import he_weights

__all__ = ["Dense", "ReLU", "Sequential", "Sigmoid", "Tanh", "Value", "he_weights", "mlp", "train"]
