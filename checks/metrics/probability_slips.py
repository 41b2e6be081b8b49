"""The mistakes of the metrics that judge probabilities."""

from itertools import permutations


def add_weighting_slips(loss):
    slip, ones, zeros = loss.slip, "(p) * w1", "(1 - p) * w0"
    slip(
        "weights-swapped",
        "The weights have changed places: w1 is for the examples whose label is 1.",
        {ones: "(p) * w0", zeros: "(1 - p) * w1"},
    )
    slip("weight-missing", "w0 is not used.", {zeros: "(1 - p)"})
    slip("weight-missing", "w1 is not used.", {ones: "(p)"})
    slip("weight-missing", "Neither weight is used.", {ones: "(p)", zeros: "(1 - p)"})
    slip(
        "one-weight-for-all",
        "The same weight is used for both classes.",
        {zeros: "(1 - p) * w1"},
        {ones: "(p) * w0"},
    )
    slip(
        "divided-by-total-weight",
        "You divide by the total weight, as some libraries do. The task divides by m.",
        {"np.mean(costs)": "np.sum(costs) / np.sum(np.where(y, w1, w0))"},
    )
    slip(
        "weights-normalised",
        "The weights are rescaled by their sum. Use them as they are.",
        {"np.mean(costs)": "np.mean(costs) / (w1 + w0)"},
        {"np.mean(costs)": "np.sum(costs) / (w1 + w0)"},
    )
    slip(
        "weight-inside-log",
        "The weight multiplies the probability. It should multiply the example's cost.",
        {ones: "(p * w1)", zeros: "((1 - p) * w0)"},
    )
    slip(
        "weight-by-prediction",
        "The predicted label picks the weight. The true label should.",
        {ones: "(p) * np.where(p >= 0.5, w1, w0)", zeros: "(1 - p) * np.where(p >= 0.5, w1, w0)"},
    )
    slip(
        "labels-swapped",
        "Each label is charged for the other one's probability. p is the probability of a 1.",
        {ones: "(1 - p) * w1", "zero = -np.log(1 - p)": "zero = -np.log(p)"},
    )
    slip(
        "complement-missing",
        "A negative example is charged for p. The model gave its label another probability.",
        {zeros: "(p) * w0"},
    )
    slip(
        "sigmoid-twice",
        "A sigmoid is applied to p, which is a probability already.",
        {"    if_one =": "    p = 1 / (1 + np.exp(-p))\n    if_one ="},
    )
    slip(
        "large-epsilon",
        "An epsilon guards the logarithm, and it is large enough to change ordinary costs.",
        *({ones: f"(p + {e}) * w1", zeros: f"(1 - p + {e}) * w0"} for e in (0.01, 1e-3, 1e-4)),
    )


def add_calibration_slips(calibration):
    slip, floor, cap = calibration.slip, "np.floor(p * bins)", "np.minimum(which, bins - 1)"
    slip(
        "empty-bins-kept",
        "A bin with no example still has an entry. Leave it out.",
        *(
            {"    mean, ": f"        else:\n            rows.append(({filler}, 0))\n    mean, "}
            for filler in ("0, 0", "np.nan, np.nan", "(k + 0.5) / bins, 0")
        ),
    )
    slip(
        "edge-goes-down",
        "A p on an edge goes in the bin below. The task puts it in the bin above.",
        {floor: "np.maximum(np.ceil(p * bins) - 1, 0)"},
    )
    slip(
        "edge-counted-twice",
        "A p on an edge is counted in both bins. It belongs to the one above.",
        {"which == k": "(k <= p * bins) & (p * bins <= k + 1)"},
    )
    slip(
        "edge-dropped",
        "A p on an edge is in neither bin. It belongs to the one above.",
        {"which == k": "(k < p * bins) & (p * bins < k + 1)"},
    )
    slip("one-dropped", "p = 1 falls outside every bin. It belongs to the last.", {cap: "which"})
    slip(
        "one-in-extra-bin",
        "p = 1 gets a bin of its own. It belongs to the last.",
        {cap: "which", "range(bins)": "range(bins + 1)"},
    )
    slip(
        "bins-shifted",
        "The bins' numbers are one too high, so the top bin is lost or merged. `np.digitize` counts"
        " from 1.",
        {floor: f"{floor} + 1"},
        {floor: f"{floor} + 1", cap: "which"},
    )
    slip(
        "rounded-to-nearest",
        "p is rounded to the nearest edge or centre, which moves the bins. Round down.",
        {floor: "np.round(p * bins)"},
        {floor: "np.round(p * (bins - 1))"},
    )
    slip(
        "edges-for-bins",
        "There is one bin too few. It takes bins + 1 edges to make that many bins.",
        {floor: "np.floor(p * (bins - 1))"},
    )
    slip(
        "bins-ignored",
        "There are always ten bins. Use `bins`.",
        {"    which = np.floor": "    bins = 10\n    which = np.floor"},
    )
    slip(
        "counts-missing",
        "The third array, the number of examples in each bin, is missing.",
        {"return mean, share, count": "return mean, share"},
    )
    slip(
        "equal-counts",
        "The bins hold equal numbers of examples. The task asks for equal widths.",
        {"which == k": "np.isin(range(len(p)), np.array_split(np.argsort(p), bins)[k])"},
        {floor: "np.digitize(p, np.quantile(p, np.arange(1, bins) / bins))"},
    )
    slip(
        "range-from-data",
        "The bins run from the smallest p to the largest. They should run from 0 to 1.",
        {floor: "np.digitize(p, np.linspace(p.min(), p.max(), bins + 1)[1:-1])"},
    )
    slip(
        "bins-accumulate",
        "A bin has only one edge, so it holds the examples of other bins too.",
        *({"which == k": f"which {test} k"} for test in ("<=", ">=")),
    )
    slip(
        "bin-order",
        "The bins are in the order in which the examples reach them. The lowest comes first.",
        {"range(bins)": "dict.fromkeys(which)"},
    )
    slip(
        "centre-for-mean",
        "The first array holds the bins' centres or edges. It needs the mean of the p in each bin.",
        *({"p[inside].mean()": f"(k + {offset}) / bins"} for offset in (0.5, 0, 1)),
    )
    slip(
        "accuracy-for-share",
        "The second array comes from thresholding p. It is the share of labels that are 1.",
        {"y[inside].mean()": "((p >= 0.5) == y)[inside].mean()"},
        {"y[inside].mean()": "(p >= 0.5)[inside].mean()"},
    )
    slip(
        "sum-not-mean",
        "A bin's total is not divided by the number of examples in that bin.",
        *(
            {f"{name}[inside].mean()": f"{name}[inside].sum(){over}" for name in names}
            for names in ("y", "p", "yp")
            for over in ("", " / len(y)")
        ),
        {"y[inside].mean()": "y[inside].sum() / y.sum()"},
    )
    slip(
        "wrong-count",
        "The third array is not the number of examples in each bin.",
        *({"inside.sum()": count} for count in ("inside.mean()", "len(inside)", "y[inside].sum()")),
    )
    _, *wrong_orders = map(", ".join, permutations(("mean", "share", "count")))
    slip(
        "swapped-results",
        "The arrays are in the wrong order: mean of p, then share of positives, then count.",
        *({"return mean, share, count": f"return {order}"} for order in wrong_orders),
    )
    slip(
        "rows-not-arrays",
        "There is a triple for each bin. Return three arrays, each with an entry for each bin.",
        {"return mean, share, count": "return rows"},
    )
