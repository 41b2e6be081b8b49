import math
from fractions import Fraction


def predict(x, a, b):
    return [a * float(value) + b for value in x]


def _misses(x, y, a, b):
    return [guess - float(target) for guess, target in zip(predict(x, a, b), y, strict=False)]


def cost(x, y, a, b):
    return math.fsum(miss * miss for miss in _misses(x, y, a, b)) / (2 * len(x))


def gradient(x, y, a, b):
    misses = _misses(x, y, a, b)
    da = math.fsum(miss * float(value) for miss, value in zip(misses, x, strict=False))
    return da / len(x), math.fsum(misses) / len(x)


def train(x, y, a=1.0, b=0.0, learning_rate=0.0005, threshold=0.001, max_iterations=5_000_000):
    xs, ys = list(map(float, x)), list(map(float, y))
    updates = 0
    while updates < max_iterations:
        da, db = gradient(xs, ys, a, b)
        if abs(da) < threshold and abs(db) < threshold:
            break
        a, b = a - learning_rate * da, b - learning_rate * db
        updates += 1
    return a, b


def closed_form(x, y):
    xs = [Fraction(float(value)) for value in x]
    ys = [Fraction(float(value)) for value in y]
    m, sx, sy = len(xs), sum(xs), sum(ys)
    sxx = sum(u * u for u in xs)
    sxy = sum(u * v for u, v in zip(xs, ys, strict=False))
    slope = (m * sxy - sx * sy) / (m * sxx - sx * sx)
    return float(slope), float((sy - slope * sx) / m)
