"""From scores to probabilities: log-sum-exp, softmax and one-hot labels."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ...solutions import softmax as solution

# Square shapes come first: there a wrong axis gives values, which can be recognised.
SHAPES = [(2, 2), (3, 3), (3, 3), (4, 4), (1, 2), (1, 4), (2, 3), (3, 2), (4, 3), (2, 5), (7, 4)]
FAR_SCORES = [
    [[1000, 1001]],
    [[-1000, -1001]],
    [[1000, 1001], [-1000, -999]],
    [[0, 800, -800]],
    [[0, 1000, 3], [2, 1, 0]],
    *([[0, gap], [gap, 0]] for gap in (700, 100, 40, 25, 15)),
]
SHIFT = "Shift each row by its own largest score, so that `exp` gets nothing above 0."


def scores(draw):
    for Z in ([[1, 2], [3, 0]], [[0, 0], [1, 1]], [[-1, -2], [-4, -3]]):
        yield {"Z": np.array(Z, dtype=float)}
    yield from ({"Z": draw.array(shape, -3, 3, 2)} for shape in SHAPES)
    yield {"Z": np.zeros((2, 3))}
    yield {"Z": np.array([[2.0, 2, -1], [0, 1, 1]])}
    yield {"Z": np.array([[5.0, -5, 0], [-5, -4, -5]])}


def more_scores(draw):
    yield from ({"Z": draw.array(shape, -5, 5)} for shape in ((1, 1), (3, 1), (40, 3), (3, 30)))


def far_scores(draw):
    return ({"Z": np.array(Z, dtype=float)} for Z in FAR_SCORES)


def plain_log_sum_exp(Z):
    top = Z.max(axis=1, keepdims=True)
    totals = np.sum(np.exp(Z - top), axis=1)
    return np.log(totals) + top.ravel()


UNSHIFTED = {"Z.max(axis=1, keepdims=True)": "0 * Z[:, :1]"}
ADDED_BACK = " + top.ravel()"
MISALIGNED_SHIFT = (
    "The row maxima have shape (m,), so they are subtracted along the columns. Keep them as a"
    " column, with `keepdims=True`."
)

log_sum_exp = Exercise(
    solution.log_sum_exp,
    hints=(
        "Read the name from right to left. Each row becomes one number.",
        "`exp` overflows past 709. What happens to the result if you subtract c from a whole row?",
        (
            "Subtract each row's maximum, exponentiate, sum along axis 1, take the logarithm, and"
            " add the maximum back."
        ),
    ),
    cases=scores,
    further=more_scores,
    extremes=far_scores,
    plain=plain_log_sum_exp,
    stability=SHIFT,
)
log_sum_exp.slip(
    "shift-not-undone",
    "You subtract the maximum, and never add it back. Unlike softmax, log-sum-exp moves with the"
    " shift.",
    {ADDED_BACK: ""},
    {ADDED_BACK: "", "Z.max(axis=1, keepdims=True)": "Z.max()"},
)
log_sum_exp.slip(
    "shift-not-undone",
    "The shift is undone wrongly. What was subtracted from the scores is added once, outside the"
    " logarithm.",
    {ADDED_BACK: " - top.ravel()"},
    {ADDED_BACK: " * top.ravel()"},
    {ADDED_BACK: " + np.exp(top.ravel())"},
    {ADDED_BACK: " + Z.max()"},
    {ADDED_BACK: "", "(totals)": "(totals + top.ravel())"},
    {"Z - top": "Z + top"},
)
log_sum_exp.slip(
    "shift-not-made",
    "The maximum is added at the end, but was never subtracted from the scores.",
    {"Z - top": "Z"},
)
log_sum_exp.slip("keepdims-missing", MISALIGNED_SHIFT, {", keepdims=True": ""})
log_sum_exp.slip(
    "outer-sum",
    "A column of shape (m, 1) is added to an array of shape (m,), which pairs every row with every"
    " other. Give both the shape (m,).",
    {"top.ravel()": "top"},
    {"(totals)": "(totals)[:, None]"},
)
log_sum_exp.slip(
    "wrong-axis",
    "It works down the columns. An example is a row, so work along axis 1.",
    {"    top =": "    Z = Z.T\n    top ="},
    {"top), axis=1": "top), axis=0"},
)
log_sum_exp.slip(
    "whole-array",
    "The sum runs over the whole array. Each row has its own.",
    {"Z.max(axis=1, keepdims=True)": "Z.max()", "top), axis=1": "top)", ".ravel()": ""},
    {"top), axis=1": "top)"},
)
log_sum_exp.slip(
    "mean-not-sum", "The exponentials are averaged. Add them up.", {"np.sum": "np.mean"}
)
log_sum_exp.slip(
    "log-missing",
    "The logarithm is never taken.",
    {"np.log(totals)": "totals"},
    UNSHIFTED | {"np.log(totals)": "totals"},
)
log_sum_exp.slip(
    "log-before-sum",
    "The logarithm undoes `exp` before anything is added up. The sum goes between the two.",
    {"np.log(totals)": "np.sum(Z - top, axis=1)"},
    {"np.log(totals)" + ADDED_BACK: "Z.sum(axis=1)"},
)
log_sum_exp.slip(
    "log-base",
    "The logarithm has the wrong base. Use the natural one, `np.log`.",
    *(shift | {"np.log": f"np.log{base}"} for base in (2, 10) for shift in ({}, UNSHIFTED)),
)
log_sum_exp.slip(
    "one-too-many",
    "There is an extra 1 inside the logarithm. `log1p` adds one, and the row's own terms are all in"
    " the sum already.",
    {"np.log": "np.log1p"},
    UNSHIFTED | {"np.log": "np.log1p"},
)
log_sum_exp.slip(
    "maximum-only",
    "This is the maximum of each row, which log-sum-exp only comes near.",
    {"np.log(totals) + ": ""},
)


def plain_softmax(Z):
    shifted = Z - Z.max(axis=1, keepdims=True)
    odds = np.exp(shifted)
    return odds / odds.sum(axis=1, keepdims=True)


ROW_MAXIMA = "Z.max(axis=1, keepdims=True)"
ROW_TOTALS = "odds.sum(axis=1, keepdims=True)"
SHIFTS = [{ROW_MAXIMA: "0"}, {}]

softmax = Exercise(
    solution.softmax,
    hints=(
        "Each row must become positive numbers that add up to 1.",
        "Exponentiate, then normalise each row. Adding a constant to a row changes nothing.",
        (
            "Subtract each row's maximum, exponentiate, and divide by each row's sum. Use `axis=1,"
            " keepdims=True` both times."
        ),
    ),
    cases=scores,
    further=more_scores,
    extremes=far_scores,
    plain=plain_softmax,
    stability=SHIFT,
)
softmax.slip(
    "whole-array",
    "You divide by the sum of the whole array. Each row must add up to 1 by itself.",
    *(shift | {ROW_TOTALS: "odds.sum()"} for shift in SHIFTS),
)
softmax.slip(
    "wrong-axis",
    "The columns add up to 1. An example is a row, so sum along axis 1.",
    *(shift | {ROW_TOTALS: "odds.sum(axis=0)"} for shift in SHIFTS),
)
softmax.slip(
    "wrong-axis",
    "Each column is shifted by its own maximum. Only a shift that is the same along a row leaves"
    " the probabilities alone.",
    {ROW_MAXIMA: "Z.max(axis=0)"},
)
softmax.slip(
    "keepdims-missing",
    "The row totals have shape (m,), so they are spread along the columns. Keep them as a column,"
    " with `keepdims=True`.",
    *(
        shift | {ROW_TOTALS: "odds.sum(axis=1)"}
        for shift in (*SHIFTS, {ROW_MAXIMA: "Z.max(axis=1)"})
    ),
)
softmax.slip("keepdims-missing", MISALIGNED_SHIFT, {ROW_MAXIMA: "Z.max(axis=1)"})
softmax.slip(
    "not-normalised",
    "The exponentials are never divided by their sum.",
    *(shift | {f" / {ROW_TOTALS}": ""} for shift in (*SHIFTS, {ROW_MAXIMA: "Z.max()"})),
)
softmax.slip(
    "shifted-once",
    "Only one of the numerator and the denominator is shifted, so the shift does not cancel.",
    {"odds / ": "np.exp(Z) / "},
    {"odds.sum": "np.exp(Z).sum"},
)
softmax.slip(
    "exp-missing",
    "The scores themselves are normalised, or divided by. Both parts of the fraction need `exp`.",
    {"np.exp(shifted)": "Z"},
    {"np.exp(shifted)": "shifted"},
    {"odds / ": "Z / ", "(shifted)": "(Z)"},
    *(shift | {"odds.sum": "shifted.sum"} for shift in SHIFTS),
)
softmax.slip(
    "exp-of-sum",
    "The denominator is the exponential of a sum. It should be a sum of exponentials.",
    *(shift | {ROW_TOTALS: "np.exp(shifted.sum(axis=1, keepdims=True))"} for shift in SHIFTS),
)
softmax.slip(
    "exponent-sign",
    "The lowest score gets the highest probability. Check the sign in the exponent.",
    {"(shifted)": "(-shifted)"},
)
softmax.slip(
    "shift-misapplied",
    "The maximum must be subtracted from the scores, before `exp`. Any other use of it changes the"
    " result.",
    {"Z - ": "Z / "},
    {"np.exp(shifted)": "np.exp(Z) - (Z - shifted)"},
)
softmax.slip(
    "mean-not-sum",
    "You divide by the mean of each row, so a row adds up to k.",
    {"odds.sum": "odds.mean"},
)
softmax.slip(
    "sigmoid-for-softmax",
    "Each score goes through a sigmoid by itself. In softmax the classes share one denominator, the"
    " sum of their exponentials.",
    *(shift | {ROW_TOTALS: "(1 + odds)"} for shift in SHIFTS),
    {"np.exp(shifted)": "1 / (1 + np.exp(-Z))"},
)
softmax.slip(
    "one-too-many",
    "The denominator has an extra 1, as in the sigmoid. Here every class has its own term already.",
    *(shift | {ROW_TOTALS: f"(1 + {ROW_TOTALS})"} for shift in SHIFTS),
)
softmax.slip(
    "log-probabilities",
    "These are the logarithms of the probabilities. One `exp` is missing.",
    {f"odds / {ROW_TOTALS}": f"shifted - np.log({ROW_TOTALS})"},
)
softmax.slip(
    "divided-by-log",
    "You divide by the log-sum-exp. That is the logarithm of the denominator.",
    {ROW_MAXIMA: "0", ROW_TOTALS: f"np.log({ROW_TOTALS})"},
)


def labellings(draw):
    for y, k in [
        ([1, 2, 0], 3),
        ([2, 0, 2], 3),
        ([0, 1], 4),
        ([3, 1, 1, 0], 4),
        ([0], 2),
        ([2, 2], 3),
    ]:
        yield {"y": np.array(y), "k": k}
    yield from ({"y": draw.labels(m, k), "k": k} for m, k in [*SHAPES, (2, 1), (9, 12)])


def plain_one_hot(y, k):
    Y = np.zeros((len(y), k))
    Y[np.arange(len(y)), y] = 1
    return Y


one_hot = Exercise(
    solution.one_hot,
    hints=(
        "Row i has a single 1, and y[i] says where.",
        "Start from zeros, and set one entry in each row. Or compare each label with every class.",
        "Index with two arrays at once: the row numbers from `np.arange`, and the labels.",
    ),
    cases=labellings,
    plain=plain_one_hot,
)
one_hot.slip(
    "whole-columns",
    "Every row gets a 1 for every label that occurs. `[:, y]` picks whole columns, and `[row] * m`"
    " repeats one list. Pair each row with its own label.",
    {"np.arange(len(y)), y": ":, y"},
)
one_hot.slip(
    "whole-rows",
    "Whole rows are set to 1: `[y]` picks rows. Give a row and a column.",
    {"np.arange(len(y)), y": "y"},
)
one_hot.slip(
    "transposed",
    "The examples are in the columns. Each should have a row.",
    {"return Y": "return Y.T"},
)
one_hot.slip(
    "off-by-one", "Each 1 is a place too far left. The labels start at 0.", {", y]": ", y - 1]"}
)
one_hot.slip(
    "classes-from-labels",
    "The number of columns is taken from the labels. A class may not occur in y, so use k.",
    {"return Y": "return Y[:, : y.max() + 1]"},
    {"return Y": "return Y[:, np.unique(y)]"},
)
one_hot.slip(
    "row-not-cleared",
    "Each row still has the ones of the rows before it. Start every row from zeros.",
    {"return Y": "return np.maximum.accumulate(Y)"},
)
one_hot.slip("label-for-one", "The label itself is written where a 1 belongs.", {"] = 1": "] = y"})
