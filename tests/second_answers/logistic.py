import math


def sigmoid(z):
    small = math.exp(-abs(float(z)))
    return (1.0 if z >= 0 else small) / (1.0 + small)


def element_cost(x, y, a, b):
    score = float(a) * float(x) + float(b)
    against = -score if y == 1 else score
    return max(against, 0.0) + math.log1p(math.exp(-abs(against)))


def cost(x, y, a, b):
    return math.fsum(element_cost(xi, yi, a, b) for xi, yi in zip(x, y, strict=False)) / len(x)


def _slopes(examples, a, b):
    da = db = 0.0
    for x, y in examples:
        score = a * x + b
        miss = -sigmoid(-score) if y == 1 else sigmoid(score)
        da += miss * x
        db += miss
    return da / len(examples), db / len(examples)


def _pairs(x, y):
    return [(float(xi), int(yi)) for xi, yi in zip(x, y, strict=False)]


def gradient(x, y, a, b):
    return _slopes(_pairs(x, y), a, b)


def train(x, y, a=1.0, b=0.0, learning_rate=0.0005, threshold=0.001, max_iterations=5_000_000):
    examples = _pairs(x, y)
    updates = 0
    while updates < max_iterations:
        da, db = _slopes(examples, a, b)
        if abs(da) < threshold and abs(db) < threshold:
            break
        a, b = a - learning_rate * da, b - learning_rate * db
        updates += 1
    return a, b


def predict(x, a, b):
    return [1 if a * float(xi) + b >= 0 else 0 for xi in x]
