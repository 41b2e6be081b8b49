import math

import numpy as np


def _dot(left, right):
    return math.fsum(a * b for a, b in zip(left, right, strict=False))


def _sigmoid(z):
    small = math.exp(-abs(z))
    return (1.0 if z >= 0 else small) / (1.0 + small)


def _softplus(z):
    return max(z, 0.0) + math.log1p(math.exp(-abs(z)))


def _mean_of_rows(weights, rows):
    return np.array([_dot(weights, column) / len(weights) for column in zip(*rows, strict=False)])


def design_matrix(X):
    return np.array([[1.0, *row] for row in X])


class LinearHypothesis:
    def value(self, X, theta):
        return np.array([_dot([1.0, *row], theta) for row in X])

    def derivative(self, X, theta):
        return design_matrix(X)


def polynomial_features(X, degree):
    return np.array([[x**power for power in range(1, degree + 1) for x in row] for row in X])


class PolynomialHypothesis:
    def __init__(self, degree):
        self.highest = degree

    def value(self, X, theta):
        predictions = []
        for row in X:
            total = theta[0]
            for j, x in enumerate(row):
                horner = 0.0
                for power in reversed(range(self.highest)):
                    horner = (horner + theta[1 + power * len(row) + j]) * x
                total += horner
            predictions.append(total)
        return np.array(predictions)

    def derivative(self, X, theta):
        return design_matrix(polynomial_features(X, self.highest))


class LogisticHypothesis:
    def __init__(self, underlying=None):
        self.underlying = LinearHypothesis() if underlying is None else underlying

    def value(self, X, theta):
        return np.array([_sigmoid(z) for z in self.underlying.value(X, theta)])

    def derivative(self, X, theta):
        rows = []
        for z, row in zip(
            self.underlying.value(X, theta), self.underlying.derivative(X, theta), strict=False
        ):
            slope = _sigmoid(z) * _sigmoid(-z)
            rows.append([slope * entry for entry in row])
        return np.array(rows)


class SquaredError:
    def __init__(self, hypothesis):
        self.model = hypothesis

    def _misses(self, X, y, theta):
        return [float(p) - float(t) for p, t in zip(self.model.value(X, theta), y, strict=False)]

    def value(self, X, y, theta):
        misses = self._misses(X, y, theta)
        return _dot(misses, misses) / (2 * len(misses))

    def gradient(self, X, y, theta):
        return _mean_of_rows(self._misses(X, y, theta), self.model.derivative(X, theta))


class CrossEntropy:
    def __init__(self, hypothesis):
        self.logistic = hasattr(hypothesis, "underlying")
        self.model = hypothesis.underlying if self.logistic else hypothesis

    def _cost(self, output, label):
        if self.logistic:
            return _softplus(-output if label else output)
        if output == 1 - label:
            return math.inf
        return -math.log(output) if label else -math.log1p(-output)

    def _slope(self, output, label):
        if self.logistic:
            return -_sigmoid(-output) if label else _sigmoid(output)
        return -1 / output if label else 1 / (1 - output)

    def value(self, X, y, theta):
        return math.fsum(map(self._cost, self.model.value(X, theta), y)) / len(y)

    def gradient(self, X, y, theta):
        slopes = list(map(self._slope, self.model.value(X, theta), y))
        return _mean_of_rows(slopes, self.model.derivative(X, theta))


def descend(cost, X, y, theta, learning_rate, steps):
    point = [float(entry) for entry in theta]
    for _ in range(steps):
        slopes = cost.gradient(X, y, np.array(point))
        point = [entry - learning_rate * slope for entry, slope in zip(point, slopes, strict=False)]
    return np.array(point)


def normal_equation(X, y):
    # Givens rotations make the system triangular without squaring its condition number.
    rows = [[1.0, *row, float(target)] for row, target in zip(X, y, strict=False)]
    k = len(rows[0]) - 1
    for j in range(k):
        for i in range(j + 1, len(rows)):
            top, low = rows[j], rows[i]
            if low[j] != 0:
                length = math.hypot(top[j], low[j])
                c, s = top[j] / length, low[j] / length
                rows[j] = [c * a + s * b for a, b in zip(top, low, strict=False)]
                rows[i] = [c * b - s * a for a, b in zip(top, low, strict=False)]
    theta = []
    for j in reversed(range(k)):
        theta.insert(0, (rows[j][k] - _dot(rows[j][j + 1 : k], theta)) / rows[j][j])
    return np.array(theta)
