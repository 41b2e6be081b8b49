"""Two problems that no straight line solves, for the checks and the pictures."""

import numpy as np


def xor():
    """The corners of a square, with label 1 where the two signs differ."""
    return np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([0, 1, 1, 0])


def two_moons(draw, count, noise):
    """Two interlocking half circles of `count` points each, with standardised features."""
    angles = np.linspace(0, np.pi, count)
    upper = np.column_stack([np.cos(angles), np.sin(angles)])
    X = np.vstack([upper, [1, 0.5] - upper]) + draw.array((2 * count, 2), -noise, noise)
    return (X - X.mean(axis=0)) / X.std(axis=0), np.repeat([0, 1], count)
