"""Judging a classifier.

y holds the true labels of m examples, and `predicted` a model's labels for them. Both are 1-D NumPy
arrays of the integers 0 and 1, and 1 is the positive class. `scores` and p are 1-D arrays of
floats, with an entry for each example. Any array that you return may be a list instead.

Your functions may call each other, and none may change its arguments.
"""

import numpy as np

from .arrays import Array, Labels


def confusion_counts(y: Labels, predicted: Labels) -> tuple[int, int, int, int]:
    """The numbers of true positives, false positives, false negatives and true negatives.

    Return them in that order: (tp, fp, fn, tn).
    """
    tp = int(y @ predicted)
    fp, fn = int(predicted.sum()) - tp, int(y.sum()) - tp
    return tp, fp, fn, len(y) - tp - fp - fn


def precision(y: Labels, predicted: Labels) -> float:
    """The precision for the positive class, from 0 to 1. Where it would be 0/0, return 0."""
    tp, fp, _, _ = confusion_counts(y, predicted)
    return tp / (tp + fp) if tp else 0.0


def recall(y: Labels, predicted: Labels) -> float:
    """The recall for the positive class, from 0 to 1. Where it would be 0/0, return 0."""
    tp, _, fn, _ = confusion_counts(y, predicted)
    return tp / (tp + fn) if tp else 0.0


def f1(y: Labels, predicted: Labels) -> float:
    """The F1 score for the positive class, from 0 to 1. With no true positive, it is 0."""
    tp, fp, fn, _ = confusion_counts(y, predicted)
    return 2 * tp / (2 * tp + fp + fn) if tp else 0.0


def roc_curve(y: Labels, scores: Array) -> tuple[Array, Array]:
    """The points of the ROC curve, as two arrays: (false positive rates, true positive rates).

    The first point is (0, 0). Then comes one point for each distinct score, from the highest to
    the lowest: the one you get by calling an example positive when its score is at least that.
    Scores are any real numbers, in any order. y holds both labels.
    """
    order = np.argsort(-scores)
    last_of_its_score = np.append(np.diff(scores[order]) != 0, True)
    fp = np.cumsum(1 - y[order])[last_of_its_score]
    tp = np.cumsum(y[order])[last_of_its_score]
    return np.append(0, fp / fp[-1]), np.append(0, tp / tp[-1])


def roc_auc(y: Labels, scores: Array) -> float:
    """The exact area under the ROC curve, with its points joined by straight lines.

    Scores are any real numbers, in any order, and some may be equal. y holds both labels.
    """
    fpr, tpr = roc_curve(y, scores)
    return float(np.diff(fpr) @ (tpr[:-1] + tpr[1:])) / 2


def weighted_loss(y: Labels, p: Array, w1: float, w0: float) -> float:
    """The cross-entropy, with each positive example weighted by w1 and each negative one by w0.

    p is each example's predicted probability of a 1. It can be exactly 0 or 1, but only where that
    is the label. Use natural logarithms, and divide by m, not by the total weight.
    """
    p_of_label = np.where(y == 1, p, 1 - p)
    return float(np.mean(np.where(y == 1, w1, w0) * -np.log(p_of_label)))


def calibration_bins(y: Labels, p: Array, bins: int) -> tuple[Array, Array, Labels]:
    """Three arrays with an entry for each bin: (mean of p, share of positives, number of examples).

    p is each example's predicted probability of a 1. Cut the range from 0 to 1 into `bins` bins of
    equal width, lowest first. A p on an edge goes in the bin above it, except that 1 goes in the
    last bin. Leave out the bins that hold no example.
    """
    which = np.minimum((p * bins).astype(int), bins - 1)
    used, counts = np.unique(which, return_counts=True)
    return np.bincount(which, p)[used] / counts, np.bincount(which, y)[used] / counts, counts
