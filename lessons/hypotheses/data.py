"""Three problems that one descent loop must fit."""

import numpy as np


def line():
    """Noisy points about y = 1 + 2x."""
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (40, 1))
    return X, 1 + 2 * X[:, 0] + rng.normal(0, 0.6, 40)


def clouds():
    """Two classes that a straight boundary suits."""
    y = np.repeat([0, 1], 40)
    return np.random.default_rng(1).normal(0, 0.7, (80, 2)) + np.outer(y - 0.5, [2, 1.5]), y


def ring():
    """Class 1 surrounds class 0, and their centre is not the origin."""
    rng = np.random.default_rng(2)
    y = np.repeat([0, 1], 50)
    angles, radii = rng.uniform(0, 2 * np.pi, 100), rng.uniform(0.1, 0.8, 100) + y
    return np.column_stack([0.3 + radii * np.cos(angles), -0.2 + radii * np.sin(angles)]), y
