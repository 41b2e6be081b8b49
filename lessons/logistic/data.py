"""The data sets of the classic problem."""

import numpy as np

# Launch temperatures in °F of the 23 shuttle flights before Challenger, from NASA's flight record.
DAMAGED = [53, 57, 58, 63, 70, 70, 75]
UNDAMAGED = [66, 67, 67, 67, 68, 69, 70, 70, 72, 73, 75, 76, 76, 78, 79, 81]


def challenger():
    """Temperatures, and 1 for each flight with O-ring damage."""
    return np.array(DAMAGED + UNDAMAGED, float), np.repeat([1, 0], [len(DAMAGED), len(UNDAMAGED)])


def classic():
    """Label 0 from 0 to 19 and label 1 from 80 to 99, by the minimal standard generator."""
    state, x = 1, []
    for offset in [0, 80] * 1000:
        state = 16807 * state % (2**31 - 1)
        x.append(offset + state % 20)
    return np.array(x, float), np.tile([0, 1], 1000)
