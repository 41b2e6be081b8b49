import math
import statistics
from fractions import Fraction

import numpy as np


def _rows(X):
    return [[1.0, *map(float, row)] for row in X]


def _dot(us, vs):
    return math.fsum(float(u) * float(v) for u, v in zip(us, vs, strict=False))


def _softplus(z):
    return max(z, 0.0) + math.log1p(math.exp(-abs(z)))


def _chance(z):
    return math.exp(-_softplus(-z))


def logistic_cost(X, y, theta, lam):
    terms = [lam * float(weight) ** 2 / 2 for weight in theta[1:]]
    for row, label in zip(_rows(X), y, strict=False):
        z = _dot(row, theta)
        terms.append(_softplus(-z if label else z))
    return math.fsum(terms) / len(y)


def logistic_gradient(X, y, theta, lam):
    rows, misses = _rows(X), []
    for row, label in zip(rows, y, strict=False):
        z = _dot(row, theta)
        misses.append(-_chance(-z) if label else _chance(z))
    slopes = []
    for j, column in enumerate(zip(*rows, strict=False)):
        pull = lam * theta[j] if j else 0.0
        slopes.append((_dot(column, misses) + pull) / len(y))
    return np.array(slopes)


def ridge(X, y, lam):
    # Gauss-Jordan in exact arithmetic. The matrix is positive definite: no pivot is 0.
    columns = [[Fraction(value) for value in column] for column in zip(*_rows(X), strict=False)]
    targets = [Fraction(float(value)) for value in y]
    table = []
    for i, left in enumerate(columns):
        line = [
            sum(u * v for u, v in zip(left, right, strict=False)) for right in [*columns, targets]
        ]
        if i:
            line[i] += Fraction(float(lam))
        table.append(line)
    for i in range(len(table)):
        pivot = [value / table[i][i] for value in table[i]]
        table = [[u - line[i] * v for u, v in zip(line, pivot, strict=False)] for line in table]
        table[i] = pivot
    return np.array([float(line[-1]) for line in table])


def soft_threshold(values, amount):
    shrunk = []
    for value in map(float, values):
        if value > amount:
            shrunk.append(value - amount)
        elif value < -amount:
            shrunk.append(value + amount)
        else:
            shrunk.append(0.0)
    return np.array(shrunk)


def lasso_step(X, y, theta, lam, learning_rate):
    rows, rate = _rows(X), learning_rate / len(y)
    misses = [_dot(row, theta) - target for row, target in zip(rows, y, strict=False)]
    moved = [
        old - rate * _dot(column, misses)
        for old, column in zip(theta, zip(*rows, strict=False), strict=False)
    ]
    return np.array([moved[0], *soft_threshold(moved[1:], rate * lam)])


def standardize(X_train, X_test):
    results = np.zeros(np.shape(X_train)), np.zeros(np.shape(X_test))
    for j, column in enumerate(zip(*X_train, strict=False)):
        values = [float(value) for value in column]
        centre = statistics.mean(values)
        spread = 1.0 if min(values) == max(values) else statistics.pstdev(values)
        for source, result in zip((X_train, X_test), results, strict=False):
            for i, row in enumerate(source):
                result[i, j] = (row[j] - centre) / spread
    return results
