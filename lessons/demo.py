"""The classic training run, which `chalkup demo` does with the learner's functions."""

from contextlib import redirect_stdout

import numpy as np

from .logistic.data import classic

NEEDS = ("logistic.cost", "logistic.gradient", "logistic.train")
LEARNING_RATE, THRESHOLD = 0.0005, 0.01
STRIDE = 1000
SHOWN_EVERY, SHOWN_AT_THE_END = 30_000, 7


def run(answers, advance):
    """Yields the lines to print. `advance` takes the share that is done, and a few words."""
    x, y = classic()

    def call(function, *arguments):
        with redirect_stdout(None), np.errstate(all="ignore"):
            return function(x, y, *arguments)

    def steepness(a, b):
        return max(map(abs, call(answers.gradient, a, b)))

    def row(updates, a, b):
        numbers = (float(call(answers.cost, a, b)), *call(answers.gradient, a, b))
        return f"{updates:>8}" + "".join(f"{number:>14.6g}" for number in numbers)

    yield (
        f"{len(x):,} points, from a = 1, b = 0, at learning rate {LEARNING_RATE} and threshold"
        f" {THRESHOLD}\n"
    )
    yield f"{'updates':>8}{'cost':>14}{'da':>14}{'db':>14}"
    # Descent has no memory, so it can be run a stride at a time, and the last stride again singly.
    updates, a, b = 0, 1.0, 0.0
    unshown = []
    while True:
        after = call(answers.train, a, b, LEARNING_RATE, THRESHOLD, STRIDE)
        if steepness(*after) < THRESHOLD:
            break
        updates, (a, b) = updates + STRIDE, after
        advance(THRESHOLD / steepness(a, b), f"{updates:,} updates")
        unshown.append((updates, a, b))
        if len(unshown) > SHOWN_AT_THE_END and (old := unshown.pop(0))[0] % SHOWN_EVERY == 0:
            yield row(*old)
    yield from (row(*point) for point in unshown)
    while steepness(a, b) >= THRESHOLD:
        updates, (a, b) = updates + 1, call(answers.train, a, b, LEARNING_RATE, THRESHOLD, 1)
    yield f"\nStopped after {updates:,} updates at a = {a:.6g}, b = {b:.6g}"
    yield (
        f"p(x) = 1 / (1 + exp(-({a:.6g} x {'-' if b < 0 else '+'} {abs(b):.6g}))), which is 0.5 at"
        f" x = {-b / a:.4g}"
    )
