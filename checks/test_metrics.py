"""Inputs, hints and known mistakes for `exercises/metrics.py`."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ..solutions import metrics
from . import test_logistic as classic
from .common.slips import borrow
from .metrics.counting_slips import add_confusion_slips, add_f1_slips, add_rate_slips
from .metrics.probability_slips import add_calibration_slips, add_weighting_slips
from .metrics.roc_slips import add_roc_auc_slips, add_roc_curve_slips


def table(draw, *counts):
    """Shuffled examples with these counts of tp, fp, fn and tn."""
    pairs = draw.sample([(1, 1), (0, 1), (1, 0), (0, 0)], sum(counts), counts=counts)
    y, predicted = np.array(pairs).T.copy()
    return {"y": y, "predicted": predicted}


def tables(draw):
    """No count is 0, so that wrong ratios have values too."""
    yield from (table(draw, *counts) for counts in [(2, 1, 3, 4), (1, 2, 1, 1), (3, 2, 1, 5)])
    yield from (table(draw, *draw.sample(range(1, 10), 4)) for _ in range(12))


def lopsided_tables(draw):
    for counts in [(0, 0, 2, 1), (0, 2, 0, 1), (0, 1, 2, 1), (2, 0, 1, 1), (2, 1, 0, 0)]:
        yield table(draw, *counts)
    yield from (table(draw, *counts) for counts in np.eye(4, dtype=int).tolist())
    yield from (table(draw, *counts) for counts in [(2, 0, 0, 3), (0, 0, 0, 3), (3, 20, 7, 300)])


def plain_confusion_counts(y, predicted):
    tp = np.sum((y == 1) & (predicted == 1))
    fp = np.sum((y == 0) & (predicted == 1))
    fn = np.sum((y == 1) & (predicted == 0))
    tn = np.sum((y == 0) & (predicted == 0))
    return tp, fp, fn, tn


def counting(reference, plain, *hints, parts=()):
    return Exercise(
        reference,
        hints,
        cases=tables,
        further=lopsided_tables,
        plain=plain,
        examples=("y", "predicted"),
        parts=parts,
    )


confusion_counts = counting(
    metrics.confusion_counts,
    plain_confusion_counts,
    "Each example falls in exactly one of the four groups.",
    "The second word says what the model predicted. The first says whether it was right.",
    "A false positive has predicted == 1 and y == 0. Join two such masks with `&`, and sum.",
    parts=("tp", "fp", "fn", "tn"),
)
add_confusion_slips(confusion_counts)


def counts_of(y, predicted):
    """Passes on none of `confusion_counts`'s mistakes: here they look just like a wrong ratio."""
    return metrics.confusion_counts(y, predicted)


def ratio(top, bottom):
    return top / bottom if bottom else 0.0


def plain_precision(y, predicted):
    tp, fp, _fn, _tn = counts_of(y, predicted)
    return ratio(tp, tp + fp)


precision = counting(
    metrics.precision,
    plain_precision,
    "When the model raises the alarm, how far can you trust it?",
    "Look only at the examples that were predicted positive.",
    "Divide the true positives by the number of positive predictions, unless there are none.",
)
add_rate_slips(precision, "tp, tp + fp")


def plain_recall(y, predicted):
    tp, _fp, fn, _tn = counts_of(y, predicted)
    return ratio(tp, tp + fn)


recall = counting(
    metrics.recall,
    plain_recall,
    "Of what there was to find, how much did the model find?",
    "Look only at the examples that really are positive.",
    "Divide the true positives by the number of positive labels, unless there are none.",
)
add_rate_slips(recall, "tp, tp + fn")


def plain_f1(y, predicted):
    tp, fp, fn, _tn = counts_of(y, predicted)
    p, r = ratio(tp, tp + fp), ratio(tp, tp + fn)
    return ratio(2 * p * r, p + r)


f1 = counting(
    metrics.f1,
    plain_f1,
    "It is a mean of precision and recall that is low if either of them is.",
    "It is the harmonic mean: the reciprocal of the mean of the reciprocals.",
    "Divide twice their product by their sum, after dealing with the case where both are 0.",
)
add_f1_slips(f1)


def ranked(y, scores):
    return {"y": np.array(y), "scores": np.array(scores, dtype=float)}


def both_labels(draw, m):
    return draw.sample([0, 1, *draw.labels(m - 2)], m)


def rankings(draw):
    yield ranked([1, 0, 1], [0.9, 0.6, 0.3])
    yield ranked([0, 1, 0, 1, 0], [0.1, 0.8, 0.6, 0.4, 0.3])
    yield ranked([1, 0, 0], [0.7, 0.7, 0.2])
    yield ranked([0, 1], [0.2, 0.7])
    yield ranked([0, 1, 1], [0.8, 0.3, 0.4])
    yield ranked([1, 0, 0, 1, 0, 1], [0.5, 0.5, 0.5, 0.5, 0.5, 0.9])
    for m in (4, 5, 6, 7, 8, 11):
        yield ranked(both_labels(draw, m), draw.array(m, 0.02, 0.98))
        yield ranked(both_labels(draw, m + 1), draw.choices([0.15, 0.35, 0.65, 0.85], k=m + 1))


def odd_rankings(draw):
    yield ranked([0, 1, 0, 1, 1], [-3, 2.5, 4, -1, 7])
    yield ranked([1, 0, 1, 0], [1, 1, 0, 0.5])
    yield ranked([1, 0, 0, 1, 0], [0.3] * 5)
    yield ranked([0, 1, 0, 1], [0.50001, 0.50004, 0.50003, 0.50002])
    yield ranked([1, 0, 1, 0], [-900, -1000, 1000, 900])
    y = draw.labels(150)
    yield ranked(y, y + draw.labels(150, 12) / 4)


def plain_roc_curve(y, scores):
    thresholds = np.unique(scores)[::-1]
    called = scores >= thresholds[:, None]
    fpr = called @ (1 - y) / np.sum(y == 0)
    tpr = called @ y / np.sum(y == 1)
    return np.append(0, fpr), np.append(0, tpr)


roc_curve = Exercise(
    metrics.roc_curve,
    hints=(
        "Lower a threshold through the scores. Each example that it passes is now called positive.",
        (
            "The true positive rate is a share of the positive examples, and the false positive"
            " rate a share of the negative ones."
        ),
        (
            "Start both lists with 0. For each of `np.unique(scores)`, from the top, count each"
            " class among the scores at or above it, and divide by the size of that class."
        ),
    ),
    cases=rankings,
    further=odd_rankings,
    plain=plain_roc_curve,
    parts=("fpr", "tpr"),
)
add_roc_curve_slips(roc_curve)


def plain_roc_auc(y, scores):
    positive, negative = scores[y == 1], scores[y == 0]
    wins = np.sum(positive[:, None] > negative)
    ties = np.sum(positive[:, None] == negative)
    pairs = len(positive) * len(negative)
    return (wins + ties / 2) / pairs


roc_auc = Exercise(
    metrics.roc_auc,
    hints=(
        "You can add up the area under your `roc_curve`, or use what the area means.",
        "It is the chance that a random positive example outscores a random negative one.",
        (
            "Over all pairs of a positive and a negative, count a win as 1 and a tie as a half. Or"
            " add up trapezoids under the curve."
        ),
    ),
    cases=rankings,
    further=odd_rankings,
    plain=plain_roc_auc,
)
add_roc_auc_slips(roc_auc)


def forecast(y, p, **settings):
    return {"y": np.array(y), "p": np.array(p, dtype=float)} | settings


def weighted(draw):
    yield forecast([1, 0], [0.8, 0.4], w1=3.0, w0=1.0)
    yield forecast([1, 0, 0], [0.3, 0.3, 0.1], w1=1.0, w0=1.0)
    yield forecast([0, 1, 0], [0.9, 0.6, 0.2], w1=2.0, w0=0.0)
    uniform = [[label] * m for m in (1, 2, 3) for label in (0, 1)]
    for y in [*uniform, *(both_labels(draw, m) for m in (2, 3, 3, 4, 5, 5, 7, 8, 12))]:
        p = draw.array(len(y), 0.01, 0.99)
        yield forecast(y, p, w1=draw.number(0.2, 5), w0=draw.number(0.2, 3))


def rare_positives(draw):
    yield forecast([1] * 3 + [0] * 297, draw.array(300, 0.01, 0.6), w1=50.0, w0=0.505)


def certainties(draw):
    yield forecast([1, 0, 1], [1, 0, 0.5], w1=2.0, w0=1.0)
    yield from (forecast([1], [p], w1=2.0, w0=1.0) for p in (1e-30, 1e-200, 1e-12))
    yield forecast([0], [1 - 2**-40], w1=2.0, w0=1.0)


def plain_weighted_loss(y, p, w1, w0):
    if_one = -np.log(p) * w1
    if_zero = -np.log(1 - p) * w0
    costs = y * if_one + (1 - y) * if_zero
    return np.mean(costs)


weighted_loss = Exercise(
    metrics.weighted_loss,
    hints=(
        "Start from the cross-entropy of each example.",
        (
            "An example's true label picks both its weight and the probability to take the"
            " logarithm of."
        ),
        (
            "Multiply minus the logarithm of the true label's probability by that label's weight,"
            " and take the plain mean."
        ),
    ),
    cases=weighted,
    further=rare_positives,
    extremes=certainties,
    plain=plain_weighted_loss,
    examples=("y", "p"),
    mean=True,
    label="y",
    stability=(
        "Pick the true label's probability first, and take only its logarithm: 0 * log(0) is nan."
        " Then no epsilon is needed."
    ),
)
add_weighting_slips(weighted_loss)
borrow(weighted_loss, classic.cost, "sum-not-mean", "halved", "one-term-averaged", "mean-per-class")
borrow(
    weighted_loss,
    classic.element_cost,
    "likelihood-not-loss",
    "one-term-sign",
    "one-minus-log",
    "one-case-only",
    "label-ignored",
    "lost-brackets",
    "bitwise-not",
    "log-base",
    "log-of-one-plus",
)


def spread(draw, bins, m):
    """Every bin gets an example, and none is near an edge."""
    which = draw.sample([*range(bins), *draw.labels(m - bins, bins)], m)
    return forecast(draw.labels(m), (which + draw.array(m, 0.05, 0.95)) / bins, bins=bins)


def forecasts(draw):
    yield forecast([0, 1, 1, 0, 1], [0.1, 0.9, 0.2, 0.4, 0.6], bins=2)
    yield forecast([1], [0.3], bins=1)
    yield forecast([1, 0, 0, 1], [0.7, 0.7, 0.2, 0.7], bins=2)
    for bins, m in [(1, 4), (2, 6), (3, 3), (3, 7), (3, 9), (4, 10), (5, 14), (10, 25)]:
        yield spread(draw, bins, m)


def edge_forecasts(draw):
    yield forecast([0, 1, 1], [0.1, 0.6, 0.7], bins=4)
    yield forecast([0, 1, 0, 1], [0.2, 0.5, 0.6, 0.9], bins=2)
    yield forecast([0, 0, 1], [0.2, 0.7, 1], bins=2)
    yield forecast([0, 1, 1], [0, 0.3, 0.8], bins=2)
    yield forecast([1, 0, 1, 0, 1, 1], [1, 0, 0.25, 0.75, 0.5, 0.25], bins=4)
    yield forecast([1], [1], bins=10)
    yield forecast([0, 1, 0], [0.499, 0.501, 0.001], bins=8)
    yield spread(draw, 15, 300)


def plain_calibration_bins(y, p, bins):
    which = np.floor(p * bins)
    which = np.minimum(which, bins - 1)
    rows = []
    for k in range(bins):
        inside = which == k
        if inside.any():
            rows.append((p[inside].mean(), y[inside].mean(), inside.sum()))
    mean, share, count = np.reshape(rows, (-1, 3)).T
    return mean, share, count


calibration_bins = Exercise(
    metrics.calibration_bins,
    hints=(
        "First give each example the number of its bin. Then take the bins one at a time.",
        "Scale p so that each bin is one unit wide, and round down. Which p then lands outside?",
        (
            "Cap the whole part of p * bins at bins - 1. For each bin whose mask is not empty, take"
            " the mean of p, the mean of y and the count."
        ),
    ),
    cases=forecasts,
    further=edge_forecasts,
    plain=plain_calibration_bins,
    parts=("mean of p", "share of positives", "number of examples"),
)
add_calibration_slips(calibration_bins)
