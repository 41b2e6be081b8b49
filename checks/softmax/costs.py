"""Cross-entropy from scores, and its derivative with respect to them."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ...solutions import softmax as solution
from .scores import SHAPES, SHIFT, far_scores, one_hot, softmax


def batch(Z, y):
    return {"Z": np.array(Z, dtype=float), "y": np.array(y)}


def batches(draw):
    yield batch([[1, 2], [3, 0]], [1, 0])
    yield batch([[1, 2, 0], [3, 0, 1], [-1, 1, 2]], [1, 2, 2])
    yield batch([[1, 2], [3, 0]], [0, 0])
    yield batch([[0, 0], [0, 0]], [1, 1])
    yield batch([[0.5, -1], [2, 1], [0, 3]], [0, 0, 0])
    yield from (batch(draw.array((m, k), -3, 3, 2), draw.labels(m, k)) for m, k in SHAPES)
    yield batch([[0.2, 0.7, 0.1], [0.5, 0.25, 0.25]], [1, 0])  # scores that look like probabilities
    yield batch([[3, -3, 0], [2, 2, -1], [2, 2, -1], [0, 1, 1]], [1, 0, 0, 2])


def large_batches(draw):
    for m, k in ((70, 3), (3, 30), (2, 1)):
        yield batch(draw.array((m, k), -3, 3), draw.labels(m, k))


def far_batches(draw):
    for case in far_scores(draw):
        yield from (case | {"y": np.full(len(case["Z"]), label)} for label in (0, 1))


def plain_cross_entropy(Z, y):
    P = softmax(Z)
    chosen = P[np.arange(len(y)), y]
    costs = -np.log(chosen)
    return np.mean(costs)


PICK = "P[np.arange(len(y)), y]"
LOG = "-np.log(chosen)"
Y = "one_hot(y, Z.shape[1])"

cross_entropy = Exercise(
    solution.cross_entropy,
    hints=(
        (
            "As with two classes, an example is charged for the probability that it gave its own"
            " label."
        ),
        (
            "Write out the logarithm of that softmax entry. It splits into a score and a function"
            " that you already have."
        ),
        (
            "An example costs its row's log-sum-exp less the score of its own class."
            " `Z[np.arange(m), y]` picks those scores."
        ),
    ),
    cases=batches,
    further=large_batches,
    extremes=far_batches,
    plain=plain_cross_entropy,
    examples=("Z", "y"),
    mean=True,
    stability=(
        "Work from the scores with a shifted `log_sum_exp`, and never take the logarithm of a"
        " probability."
    ),
)
cross_entropy.slip(
    "likelihood-not-loss",
    "The sign is the wrong way round: this is the log-likelihood, and the cost is minus that.",
    {"-np.log": "np.log"},
)
cross_entropy.slip(
    "sum-not-mean", "You summed over the examples. The cost is their mean.", {"np.mean": "np.sum"}
)
cross_entropy.slip(
    "mean-over-classes",
    "You divide by the number of classes. Sum over the classes, and average over the examples"
    " only.",
    {"np.mean(costs)": "np.sum(costs) / Z.size"},
    {"np.mean(costs)": "np.sum(costs) / Z.shape[1]"},
)
cross_entropy.slip(
    "whole-columns",
    "Every example is charged for every example's label. `[:, y]` picks whole columns; pair each"
    " row with its own label.",
    {PICK: "P[:, y]"},
    {PICK: "P[:, y]", "np.mean(costs)": "np.sum(costs) / len(y)"},
)
cross_entropy.slip(
    "labels-as-rows",
    "The labels are used to pick rows. A label picks a column, in its own example's row.",
    {PICK: "P[y]"},
    {LOG: "np.logaddexp.reduce(Z, axis=1) - Z[y]"},
    {PICK: "P[y, np.arange(len(y))]"},
)
cross_entropy.slip(
    "off-by-one",
    "Each label picks the class before its own. Labels start at 0.",
    {", y]": ", y - 1]"},
)
cross_entropy.slip(
    "label-ignored",
    "The labels play no part. An example is charged for its own class, not the likeliest one or all"
    " of them.",
    {PICK: "P.max(axis=1)"},
    {PICK: "P"},
    {PICK: "P.prod(axis=1)"},
    {LOG: "-np.sum(P * np.log(P), axis=1)"},
)
cross_entropy.slip(
    "softmax-missing",
    "The scores are used as if they were probabilities, or their logarithms. They are never"
    " normalised.",
    {"softmax(Z)": "Z"},
    {"softmax(Z)": "np.exp(Z)"},
    {"softmax(Z)": "np.exp(Z - Z.max(axis=1, keepdims=True))"},
)
cross_entropy.slip(
    "softmax-twice", "Softmax is applied twice.", {"softmax(Z)": "softmax(softmax(Z))"}
)
cross_entropy.slip(
    "log-missing",
    "No logarithm is taken: the cost is built from the probability itself.",
    *({LOG: form} for form in ("-chosen", "chosen", "1 - chosen")),
)
cross_entropy.slip(
    "log-base",
    "The logarithm has the wrong base. Use the natural one, `np.log`.",
    *({"np.log": f"np.log{base}"} for base in (2, 10)),
)
cross_entropy.slip(
    "mean-too-early",
    "The probabilities are averaged before the logarithm. Find each example's cost first.",
    {"(chosen)": "(chosen.mean())"},
)
cross_entropy.slip(
    "binary-form",
    "The other classes are charged too, as in the two-class formula. Softmax has already made them"
    " compete, so only the true class has a term.",
    *({LOG: f"-np.log(np.where({Y}, P, 1 - P)).{total}(axis=1)"} for total in ("sum", "mean")),
)
cross_entropy.slip(
    "label-as-weight",
    "The label multiplies the cost. It is the position of a class, not a one-hot row.",
    {LOG: f"y * {LOG}"},
    *(
        {LOG: f"-{labels} * np.log(P){scale}"}
        for labels in ("y", "y[:, None]")
        for scale in ("", " * Z.shape[1]")
    ),
)
cross_entropy.slip(
    "shifted-once",
    "The shift by the row's maximum reaches only one of the two terms, so it does not cancel.",
    *({LOG: f"{LOG} {sign} Z.max(axis=1)"} for sign in "+-"),
)
cross_entropy.slip(
    "one-term-sign",
    "The true class's score has the wrong sign. The higher it is, the lower the cost.",
    {LOG: f"{LOG} + 2 * Z[range(len(y)), y]"},
)
cross_entropy.slip(
    "score-term-missing",
    "This is the log-sum-exp alone. The true class's own score is left out.",
    {LOG: f"{LOG} + Z[range(len(y)), y]"},
)
cross_entropy.slip(
    "squared-error",
    "This is squared error. The task asks for cross-entropy.",
    *(
        {LOG: f"((P - {Y}) ** 2).{form}"}
        for form in ("sum(axis=1)", "mean(axis=1)", "sum(axis=1) / 2")
    ),
)
cross_entropy.slip(
    "large-epsilon",
    "An epsilon or a clip guards the logarithm, and it is large enough to change ordinary costs.",
    *({"(chosen)": f"(chosen + {e})"} for e in (0.01, 1e-3, 1e-4, 1e-5)),
    {"(chosen)": "(np.maximum(chosen, 0.01))"},
)


def plain_cross_entropy_gradient(Z, y):
    P = softmax(Z)
    Y = one_hot(y, Z.shape[1])
    return (P - Y) / len(y)


cross_entropy_gradient = Exercise(
    solution.cross_entropy_gradient,
    hints=(
        "One example's cost has two terms. Differentiate each with respect to one score.",
        (
            "The derivative of log-sum-exp is a function that you have written. The other term"
            " depends on one score only."
        ),
        (
            "Take the probabilities, subtract 1 at each example's own class, and remember that the"
            " cost is a mean."
        ),
    ),
    cases=batches,
    further=large_batches,
    extremes=far_batches,
    plain=plain_cross_entropy_gradient,
    stability=SHIFT,
)
slip = cross_entropy_gradient.slip
slip(
    "sum-not-mean",
    "This is the derivative of the summed cost. The cost is a mean, so each example counts 1/m.",
    {" / len(y)": ""},
)
slip(
    "mean-over-classes",
    "You divide by the number of classes. The cost is a mean over the examples only.",
    {"len(y)": "Z.size"},
    {"len(y)": "Z.shape[1]"},
)
slip("divided-by-n", "You divide by the number of examples twice.", {"len(y)": "len(y) ** 2"})
slip(
    "residual-sign",
    "The sign is the wrong way round. Raising the true class's score lowers the cost.",
    {"P - Y": "Y - P"},
)
slip(
    "one-term-sign",
    "The 1 at the true class is added, where it should be subtracted.",
    {"P - Y": "P + Y"},
)
slip(
    "one-term-averaged",
    "Only one of the two terms is divided by the number of examples. Check the brackets.",
    {"(P - Y)": "P - Y"},
    {"(P - Y) / len(y)": "P / len(y) - Y"},
)
slip(
    "labels-not-one-hot",
    "The labels themselves are subtracted. A label is the position of a class: turn it into a"
    " one-hot row.",
    {"P - Y": "P - y[:, None]"},
    {"P - Y": "P - y"},
)
slip(
    "label-ignored",
    "The labels play no part. The true class's score has a term of its own.",
    {"P - Y": "P"},
    {"P - Y": "P - 1"},
)
slip(
    "true-class-only",
    "Only the true class's score gets a derivative. The others change the cost too, through the"
    " denominator.",
    {"(P - Y)": "Y * (P - 1)"},
)
slip(
    "softmax-missing",
    "The scores stand where the probabilities belong.",
    {"softmax(Z)": "Z"},
    {"softmax(Z)": "np.exp(Z)"},
)
slip(
    "log-probabilities",
    "The logarithms of the probabilities stand where the probabilities belong.",
    {"softmax(Z)": "np.log(softmax(Z))"},
)
slip(
    "with-respect-to-p",
    "This is the derivative with respect to the probabilities. Carry it on through softmax, to the"
    " scores.",
    {"(P - Y)": "-Y / P"},
)
slip(
    "extra-slope",
    "There is an extra factor p(1 - p). The logarithm in the cost has already cancelled the slope"
    " of softmax.",
    {"(P - Y)": "(P - Y) * P * (1 - P)"},
)
slip(
    "reduced",
    "The examples are combined. Each score has its own derivative, so keep the shape (m, k).",
    {"(P - Y) / len(y)": "(P - Y).mean(axis=0)"},
    {"(P - Y) / len(y)": "(P - Y).mean(axis=0, keepdims=True)"},
)
slip(
    "classes-from-labels",
    "The number of classes is taken from the labels. A class may not occur in y, so take it"
    " from Z.",
    {"Z.shape[1]": "y.max() + 1"},
)
