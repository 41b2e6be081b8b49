import math

import numpy as np


def _top_and_excess(row):
    *others, top = sorted(map(float, row))
    return top, math.log1p(math.fsum(math.exp(score - top) for score in others))


def _surprises(row):
    top, excess = _top_and_excess(row)
    return [(top - float(score)) + excess for score in row]


def _dot(us, vs):
    return math.fsum(u * v for u, v in zip(us, vs, strict=False))


def _rows(X):
    return [[1.0, *map(float, row)] for row in X]


def _scores(X, Theta):
    classes = list(zip(*np.asarray(Theta).tolist(), strict=False))
    return [[_dot(row, weights) for weights in classes] for row in _rows(X)]


def log_sum_exp(Z):
    return np.array([sum(_top_and_excess(row)) for row in Z])


def softmax(Z):
    return np.array([[math.exp(-surprise) for surprise in _surprises(row)] for row in Z])


def one_hot(y, k):
    return np.array([[int(label == c) for c in range(k)] for label in y])


def cross_entropy(Z, y):
    return math.fsum(_surprises(row)[label] for row, label in zip(Z, y, strict=False)) / len(y)


def cross_entropy_gradient(Z, y):
    slopes = []
    for row, label in zip(Z, y, strict=False):
        surprises = _surprises(row)
        line = [math.exp(-surprise) for surprise in surprises]
        line[label] = math.expm1(-surprises[label])
        slopes.append([value / len(y) for value in line])
    return np.array(slopes)


def gradient(X, y, Theta):
    classes = list(zip(*cross_entropy_gradient(_scores(X, Theta), y).tolist(), strict=False))
    return np.array(
        [[_dot(feature, slopes) for slopes in classes] for feature in zip(*_rows(X), strict=False)]
    )


def train(X, y, k, learning_rate=0.5, steps=100):
    Theta = [[0.0] * k for _ in range(len(X[0]) + 1)]
    for _ in range(steps):
        for line, slopes in zip(Theta, gradient(X, y, Theta).tolist(), strict=False):
            for c, slope in enumerate(slopes):
                line[c] -= learning_rate * slope
    return np.array(Theta)


def predict(X, Theta):
    return np.array([row.index(max(row)) for row in _scores(X, Theta)])
