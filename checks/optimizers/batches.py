"""Mini-batches. Any fair shuffle is right, so these check properties."""

from collections import Counter
from itertools import pairwise

import numpy as np

from chalkup.grading.exercise import Exercise, Violation
from chalkup.grading.showing import show_shape
from chalkup.grading.values import to_value

from ...solutions import optimizers
from ..common.brought import Function
from ..common.slips import each

TELLS_A_SHUFFLE = 60
"""With this many examples in 6 or more batches, a fair shuffle never looks like none."""


def numbered(m, n):
    """Examples whose rows tell where they came from."""
    return {"X": np.arange(m)[:, None] + np.arange(n) / 2, "y": np.arange(m) * 7 % 5}


def rows_of(batch, X, y):
    """The positions of a batch's examples."""
    try:
        X_batch, y_batch = map(np.asarray, batch)
    except (TypeError, ValueError):
        X_batch = y_batch = np.empty(())
    if X_batch.shape[1:] != X.shape[1:] or y_batch.ndim != 1:
        raise Violation(
            "not-pairs",
            f"A batch is {show_shape(to_value(batch))}. It must be a pair: a 2-D block of rows of"
            " X, just as they are, and a 1-D array of their y.",
        )
    position = {tuple(row): index for index, row in enumerate(X.tolist())}
    rows = [position.get(tuple(row)) for row in X_batch.tolist()]
    if None in rows:
        raise Violation("rows-scrambled", "A batch has a row that is not in X. Move whole rows.")
    if y[rows].tolist() != y_batch.tolist():
        raise Violation(
            "labels-misaligned",
            f"Rows {rows[:8]} of X come with the labels {y_batch.tolist()[:8]}, but theirs are"
            f" {y[rows].tolist()[:8]}. Take X and y in one and the same order.",
        )
    return rows


def check_epoch(batches, m, batch_size):
    counts = Counter(row for rows in batches for row in rows)
    sizes, left_over = [len(rows) for rows in batches], m % batch_size
    if 0 in sizes:
        raise Violation(
            "empty-batch",
            "One batch is empty. Check the number of batches when the size divides m.",
        )
    if len(counts) < counts.total():
        raise Violation(
            "examples-repeated",
            "An example comes twice in one epoch. Shuffle once, and cut that order into pieces that"
            " do not overlap.",
        )
    if left_over and sizes == [batch_size] * (m // batch_size):
        raise Violation(
            "last-batch-dropped",
            "The examples that are left over after the full batches are dropped. They make one"
            " smaller batch.",
        )
    if len(counts) < m:
        raise Violation(
            "examples-missing",
            f"The batches hold {len(counts)} of the {m} examples. An epoch has them all.",
        )
    if sorted(sizes) != [left_over] * (left_over > 0) + [batch_size] * (m // batch_size):
        shown = ", ".join(map(str, sizes[:8])) + ", ..." * (len(sizes) > 8)
        raise Violation(
            "batch-sizes",
            f"The batches have sizes {shown}. All but one for the left-overs must have"
            f" {batch_size}.",
        )


def check_shuffles(first, second, repeated):
    """Two epochs from one generator, and the first again from a generator with the same seed."""
    for epoch in (first, second):
        batch_of = {row: index for index, rows in enumerate(epoch) for row in rows}
        together = sum(batch_of[a] == batch_of[b] for a, b in pairwise(sorted(batch_of)))
        if together > len(batch_of) / 2:
            raise Violation(
                "not-shuffled",
                "Neighbours in X stay in the same batch. Shuffle the examples before you cut, and"
                " cut the shuffled order.",
            )
    if set(map(frozenset, first)) == set(map(frozenset, second)):
        raise Violation(
            "same-every-epoch",
            "The next epoch has the same batches. Draw a new order from `rng` each time.",
        )
    if first != repeated:
        raise Violation(
            "rng-ignored",
            "The same seed gives other batches. Take all randomness from `rng`, not from"
            " `np.random`.",
        )


def drive_minibatches(subject, X, y, batch_size, seed):
    before = X.copy(), y.copy()

    def epoch(rng):
        batches = subject(X, y, batch_size, rng)
        if not np.iterable(batches):
            raise Violation(
                "nothing-returned", "It gives no batches. Return a list of them, or `yield` each."
            )
        found = [rows_of(batch, *before) for batch in batches]
        check_epoch(found, len(y), batch_size)
        return found

    rng = np.random.default_rng(seed)
    first = epoch(rng)
    if len(y) >= TELLS_A_SHUFFLE and np.array_equal(X, before[0]):
        check_shuffles(first, epoch(rng), epoch(np.random.default_rng(seed)))
    yield from ()  # right answers share no value, only the properties above


def epochs(draw):
    for seed, (m, n, size) in enumerate(
        [
            (7, 2, 3),
            (8, 2, 2),
            (10, 3, 4),
            (9, 1, 4),
            (4, 4, 1),
            (5, 2, 5),
            (3, 2, 8),
            (1, 2, 1),
            (60, 2, 8),
            (72, 3, 6),
        ]
    ):
        yield {**numbered(m, n), "batch_size": size, "seed": seed}


def plain_minibatches(X, y, batch_size, rng):
    order = rng.permutation(len(y))
    batches = []
    for start in range(0, len(y), batch_size):
        rows = order[start : start + batch_size]
        batches.append((X[rows], y[rows]))
    return batches


minibatches = Exercise(
    optimizers.minibatches,
    hints=(
        "X and y must stay in step, so shuffle neither of them.",
        "Shuffle the positions 0 to m - 1 once, and cut them into pieces.",
        "Slice `rng.permutation(m)` at every batch_size, and index both X and y with each slice.",
    ),
    cases=epochs,
    plain=plain_minibatches,
    drive=drive_minibatches,
)
ORDER = "rng.permutation(len(y))"
slip = minibatches.slip
slip(
    "not-shuffled",
    "The examples are never shuffled.",
    {ORDER: "np.arange(len(y))"},
    {"(X[rows], y[rows])": "(X[start : start + batch_size], y[start : start + batch_size])"},
)
slip(
    "labels-misaligned",
    "The rows are shuffled, but not their labels.",
    {"y[rows]": "y[start : start + batch_size]"},
)
slip(
    "examples-repeated",
    "Examples are drawn with replacement.",
    {ORDER: "rng.integers(len(y), size=len(y))"},
)
slip("examples-repeated", "The batches overlap.", {"range(0, len(y), batch_size)": "range(len(y))"})
slip(
    "last-batch-dropped",
    "The left-over examples are dropped.",
    {"range(0, len(y),": "range(0, len(y) - batch_size + 1,"},
)
slip(
    "examples-missing",
    "Each batch is one short.",
    {"start + batch_size]": "start + batch_size - 1 + (start + 1 == len(y))]"},
)
slip(
    "empty-batch",
    "There is an empty batch when the size divides m.",
    {"range(0, len(y),": "range(0, len(y) + 1,"},
)
slip(
    "same-every-epoch",
    "A fixed seed gives every epoch the same batches.",
    {"rng.": "np.random.default_rng(0)."},
)
slip("rng-ignored", "The shuffle does not come from `rng`.", {"rng.": "np.random."})
slip("not-pairs", "It returns positions, not the examples.", {"(X[rows], y[rows])": "rows"})


def drive_sgd(subject, gradient, X, y, theta, learning_rate, batch_size, epochs, seed):
    """First with a gradient that no shuffle can affect, then with one that records its calls."""
    before = X.copy(), y.copy(), theta.copy()

    def train(gradient, epochs):
        return subject(
            gradient, X, y, theta, learning_rate, batch_size, epochs, np.random.default_rng(seed)
        )

    def watched():
        calls = []

        def recording(X_batch, y_batch, theta):
            rows = rows_of((X_batch, y_batch), *before[:2])
            calls.append(rows)
            return np.full(len(theta), np.mean(np.sin(rows)))

        result = train(recording, 2)
        half = len(calls) // 2
        for epoch in (calls[:half], calls[half:]):
            if len(epoch) > 1 and all(len(rows) == len(y) for rows in epoch):
                raise Violation(
                    "whole-data-set",
                    "Every gradient is taken on the whole data set. Give it the batch.",
                )
            check_epoch(epoch, len(y), batch_size)
        return calls[:half], calls[half:], result

    yield "", train(gradient, epochs)
    if not epochs or not all(map(np.array_equal, (X, y, theta), before)):
        return
    first, second, result = watched()
    if len(y) >= TELLS_A_SHUFFLE:
        check_shuffles(first, second, watched()[0])
    travelled = learning_rate * sum(np.mean(np.sin(rows)) for rows in first + second)
    if not np.allclose(result, theta - travelled):
        raise Violation(
            "wrong-batch-gradient", "An update does not use the gradient of its own batch."
        )


def trainings(draw):
    for seed, (m, size, epochs) in enumerate(
        [
            (6, 2, 2),
            (5, 2, 1),
            (7, 3, 3),
            (8, 2, 1),
            (4, 1, 2),
            (3, 5, 3),
            (4, 2, 0),
            (6, 3, 2),
            (60, 8, 2),
        ]
    ):
        yield {
            "gradient": Function("X, y, theta", "np.tanh(theta) + 2"),
            **numbered(m, 2),
            "theta": draw.array(3, -2, 2, 1),
            "learning_rate": draw.number(0.12, 0.3, 2),
            "batch_size": size,
            "epochs": epochs,
            "seed": seed,
        }


def plain_sgd(gradient, X, y, theta, learning_rate, batch_size, epochs, rng):
    for _ in range(epochs):
        batches = optimizers.minibatches(X, y, batch_size, rng)
        for X_batch, y_batch in batches:
            theta = theta - learning_rate * gradient(X_batch, y_batch, theta)
    return theta


sgd = Exercise(
    optimizers.sgd,
    hints=(
        "It is gradient descent, with an update after every batch.",
        "Two loops: over the epochs, and inside that over a fresh set of mini-batches.",
        (
            "Call `minibatches` inside the outer loop, and step against each batch's gradient. `-=`"
            " would change the caller's theta."
        ),
    ),
    cases=trainings,
    plain=plain_sgd,
    drive=drive_sgd,
)
GRADIENT = "gradient(X_batch, y_batch, theta)"
EPOCHS = "    for _ in range(epochs):\n"
BATCHES = "batches = optimizers.minibatches(X, y, batch_size, rng)\n"
slip = sgd.slip
slip(
    "ascent",
    "Each step goes uphill, so the cost grows. Step against the gradient.",
    {"theta - ": "theta + "},
)
slip(
    "one-epoch-only",
    "Only one epoch counts. Is the `return` in the loop, or is a generator used up after the"
    " first?",
    *each("range(epochs)", "range(min(epochs, 1))", "range(1)"),
)
slip(
    "one-update-an-epoch",
    "There is one update in each epoch. Update after every batch.",
    {"in batches": "in batches[-1:]"},
)
slip(
    "one-update-only",
    "It stops after one update. Is the `return` in the loop?",
    {"in batches": "in batches[:1]", "range(epochs)": "range(min(epochs, 1))"},
)
slip(
    "last-batch-dropped",
    "There is no update for the smaller batch of left-over examples.",
    {"in batches": "in batches[: len(y) // batch_size]"},
)
slip(
    "averaged-twice",
    "The gradient is divided by a number of examples. It is a mean already.",
    *each(
        GRADIENT, *(f"{GRADIENT} / {count}" for count in ("len(y_batch)", "batch_size", "len(y)"))
    ),
)
slip(
    "stale-gradient",
    "The gradient is taken at an old theta. Use the latest one.",
    {EPOCHS: f"    start = theta\n{EPOCHS}", "y_batch, theta)": "y_batch, start)"},
)
slip(
    "stale-gradient",
    "All of an epoch's gradients are taken at the same theta. Update after every batch, and use the"
    " new theta for the next.",
    {EPOCHS: f"{EPOCHS}        start = theta\n", "y_batch, theta)": "y_batch, start)"},
)
slip(
    "off-by-one",
    "The number of epochs is off by one.",
    *each("range(epochs)", "range(epochs + 1)", "range(1, epochs)", "range(max(epochs, 1))"),
)
slip(
    "rate-ignored",
    "The learning rate is not used: the steps have a fixed size of their own.",
    *each("learning_rate * ", "", "0.1 * ", "0.01 * "),
)
slip(
    "rate-decays",
    "The learning rate shrinks as it goes. Keep it fixed.",
    *each(GRADIENT, f"{GRADIENT} / (_ + 1)", f"{GRADIENT} * 0.9**_"),
)
slip(
    "not-updated",
    "It returns the theta that it was given. Is the new one kept?",
    {"theta = theta": "moved = theta"},
)
slip(
    "start-ignored",
    "It starts from zeros, not from the theta that it was given.",
    {EPOCHS: f"    theta = 0 * theta\n{EPOCHS}"},
)
slip(
    "whole-data-set",
    "Every gradient is taken on the whole data set.",
    {GRADIENT: "gradient(X, y, theta)"},
)
slip(
    "same-every-epoch",
    "The batches are drawn once, and used for every epoch.",
    {f"{EPOCHS}        {BATCHES}": f"    {BATCHES}{EPOCHS}"},
)
