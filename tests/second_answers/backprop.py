import math
from operator import mul

import numpy as np


def _table(rows):
    return np.asarray(rows, dtype=float).tolist()


def _products(rows, columns):
    return np.array([[sum(map(mul, row, column)) for column in columns] for row in rows])


def _sigmoid(z):
    small = math.exp(-abs(z))
    return (1.0 if z >= 0 else small) / (1.0 + small)


def _tanh_slope(z):
    return 4 * _sigmoid(2 * z) * _sigmoid(-2 * z)


class _Entrywise:
    def forward(self, Z):
        self.scores = _table(Z)
        return np.array([[self.height(z) for z in row] for row in self.scores])

    def backward(self, upstream):
        pairs = zip(self.scores, _table(upstream), strict=False)
        return np.array(
            [[self.slope(z) * u for z, u in zip(zs, us, strict=False)] for zs, us in pairs]
        )


class Sigmoid(_Entrywise):
    def height(self, z):
        return _sigmoid(z)

    def slope(self, z):
        return _sigmoid(z) * _sigmoid(-z)


class Tanh(_Entrywise):
    def height(self, z):
        return math.tanh(z)

    def slope(self, z):
        return _tanh_slope(z)


class ReLU(_Entrywise):
    def height(self, z):
        return max(z, 0.0)

    def slope(self, z):
        return 1.0 if z > 0 else 0.0


class Dense:
    def __init__(self, W, b):
        self.W, self.b = W, b

    def forward(self, X):
        self.inputs = _table(X)
        units = list(zip(*_table(self.W), _table(self.b), strict=False))
        return _products([[*row, 1.0] for row in self.inputs], units)

    def backward(self, upstream):
        rows = _table(upstream)
        units = list(zip(*rows, strict=False))
        self.dW = _products(zip(*self.inputs, strict=False), units)
        self.db = np.array([math.fsum(unit) for unit in units])
        return _products(rows, _table(self.W))

    def step(self, learning_rate):
        self.W = np.array(
            [row - learning_rate * d for row, d in zip(self.W, self.dW, strict=False)]
        )
        self.b = np.array(
            [bias - learning_rate * d for bias, d in zip(self.b, self.db, strict=False)]
        )


class Sequential:
    def __init__(self, layers):
        self.layers = layers

    def forward(self, X):
        for layer in self.layers:
            X = layer.forward(X)
        return X

    def backward(self, upstream):
        waiting = list(self.layers)
        while waiting:
            upstream = waiting.pop().backward(upstream)
        return upstream

    def step(self, learning_rate):
        for layer in self.layers:
            if callable(getattr(layer, "step", None)):
                layer.step(learning_rate)


def he_weights(n_in, n_out, rng):
    reach = math.sqrt(6 / n_in)
    return np.array([[rng.uniform(-reach, reach) for _ in range(n_out)] for _ in range(n_in)])


def mlp(sizes, rng):
    layers = []
    for i in range(1, len(sizes)):
        if layers:
            layers.append(ReLU())
        layers.append(Dense(he_weights(sizes[i - 1], sizes[i], rng), np.zeros(sizes[i])))
    return Sequential(layers)


def train(network, X, y, learning_rate, epochs):
    history, m = [], len(y)
    for _ in range(epochs):
        costs, upstream = [], []
        for scores, label in zip(_table(network.forward(X)), y, strict=False):
            top = max(scores)
            shares = [math.exp(z - top) for z in scores]
            total = math.fsum(shares)
            costs.append(top - scores[label] + math.log(total))
            upstream.append([(s / total - int(c == label)) / m for c, s in enumerate(shares)])
        history.append(math.fsum(costs) / m)
        network.backward(np.array(upstream))
        network.step(learning_rate)
    return history


def _lift(thing):
    return thing if isinstance(thing, Value) else Value(thing)


class Value:
    def __init__(self, data, *links):
        self.data, self.grad, self.links = float(data), 0.0, links

    def backward(self):
        # Count each node's uses; it passes its gradient on once all of them have reported.
        uses, stack = {}, [self]
        while stack:
            for source, _ in stack.pop().links:
                if source not in uses:
                    stack.append(source)
                uses[source] = uses.get(source, 0) + 1
        self.grad, ready = 1.0, [self]
        while ready:
            node = ready.pop()
            for source, slope in node.links:
                source.grad += slope * node.grad
                uses[source] -= 1
                if uses[source] == 0:
                    ready.append(source)

    def __add__(self, other):
        other = _lift(other)
        return Value(self.data + other.data, (self, 1.0), (other, 1.0))

    def __mul__(self, other):
        other = _lift(other)
        return Value(self.data * other.data, (self, other.data), (other, self.data))

    def __radd__(self, other):
        return _lift(other) + self

    def __rmul__(self, other):
        return _lift(other) * self

    def __neg__(self):
        return Value(-self.data, (self, -1.0))

    def __sub__(self, other):
        other = _lift(other)
        return Value(self.data - other.data, (self, 1.0), (other, -1.0))

    def __rsub__(self, other):
        return _lift(other) - self

    def __pow__(self, exponent):
        if exponent == 0:
            slope = 0.0
        elif self.data == 0 and exponent < 1:
            slope = math.inf
        else:
            slope = exponent * self.data ** (exponent - 1)
        return Value(self.data**exponent, (self, slope))

    def __truediv__(self, other):
        other = _lift(other)
        ratio = self.data / other.data
        return Value(ratio, (self, 1 / other.data), (other, -ratio / other.data))

    def __rtruediv__(self, other):
        return _lift(other) / self

    def exp(self):
        height = math.exp(self.data)
        return Value(height, (self, height))

    def log(self):
        return Value(math.log(self.data), (self, 1 / self.data))

    def tanh(self):
        return Value(math.tanh(self.data), (self, _tanh_slope(self.data)))
