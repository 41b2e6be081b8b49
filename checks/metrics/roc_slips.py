"""The mistakes of the ROC curve, and of the area under it."""

# The examples from the lowest score to the highest, by each usual way of settling a tie.
ORDERS = (
    "np.argsort(scores, kind='stable')",
    "np.argsort(-scores, kind='stable')[::-1]",
    "np.argsort(scores)",
    "np.argsort(-scores)[::-1]",
)
ORDERS_BY_LABEL = ("np.lexsort((y, scores))", "np.lexsort((-y, scores))")
THRESHOLDS = "np.unique(scores)[::-1]"
POINT_FOR_EACH_EXAMPLE = (
    {THRESHOLDS: "np.sort(scores)[::-1]"},
    *(
        {"scores >= thresholds[:, None]": f"np.eye(len(y))[{order}[::-1]].cumsum(axis=0)"}
        for order in (*ORDERS, *ORDERS_BY_LABEL)
    ),
)
POINTS = "np.append(0, fpr), np.append(0, tpr)"
AREA = "(wins + ties / 2) / pairs"


def add_roc_curve_slips(curve):
    slip = curve.slip
    slip(
        "ties-split",
        "There is a point for each example. Equal scores cross a threshold together, and make one"
        " point.",
        *POINT_FOR_EACH_EXAMPLE,
    )
    slip(
        "origin-missing",
        "The first point, (0, 0), is missing.",
        {POINTS: "fpr, tpr"},
    )
    slip(
        "origin-missing",
        "The first point, (0, 0), is missing. Also, each example has a point, where equal scores"
        " should share one.",
        *(edits | {POINTS: "fpr, tpr"} for edits in POINT_FOR_EACH_EXAMPLE),
    )
    slip(
        "scores-as-probabilities",
        "The first threshold is about 1, but a score can be larger. Start from (0, 0) itself.",
        *({THRESHOLDS: f"np.append({top}, {THRESHOLDS})", POINTS: "fpr, tpr"} for top in (1, 2)),
    )
    slip(
        "end-repeated",
        "(1, 1) is there twice. The lowest score already gives that point.",
        {THRESHOLDS: f"np.append({THRESHOLDS}, -np.inf)"},
    )
    slip(
        "strict-threshold",
        "A score equal to the threshold is called negative, so the curve never reaches (1, 1).",
        {">=": ">"},
        {">=": ">", POINTS: "fpr, tpr"},
    )
    slip(
        "threshold-order",
        "The thresholds do not run from the highest score to the lowest.",
        {THRESHOLDS: "np.unique(scores)"},
        {THRESHOLDS: "np.array(list(dict.fromkeys(scores)))"},
        {THRESHOLDS: "np.array(list(set(scores)))"},
        {POINTS: "np.append(fpr[::-1], 0), np.append(tpr[::-1], 0)"},
    )
    slip(
        "ranking-reversed",
        "The lowest scores are called positive first. `argsort` and `sorted` put the smallest"
        " first.",
        {THRESHOLDS: "np.unique(scores)", ">=": "<="},
    )
    slip(
        "swapped-results",
        "The two rates have changed places. The false positive rates come first.",
        {POINTS: "np.append(0, tpr), np.append(0, fpr)"},
    )
    slip(
        "points-not-arrays",
        "This is a list of points. Return two arrays, one for each rate.",
        {POINTS: f"np.transpose([{POINTS}])"},
    )
    slip(
        "counts-not-rates",
        "These are counts. A rate divides by the size of its class.",
        {" / np.sum(y == 0)": "", " / np.sum(y == 1)": ""},
    )
    slip(
        "wrong-denominator",
        "A rate is divided by the wrong total. Each is a share of one true class, and ends at 1.",
        {"np.sum(y == 0)": "len(y)", "np.sum(y == 1)": "len(y)"},
        {"y == 0": "y > 0", "y == 1": "y < 1"},
        {"y == 0": "y > 0"},
        {"y == 1": "y < 1"},
        {"np.sum(y == 0)": "len(y)"},
        {"np.sum(y == 0)": "called.sum(axis=1)"},
    )
    slip(
        "precision-instead",
        "The true positives are divided by the positive predictions. That is precision.",
        {"np.sum(y == 1)": "called.sum(axis=1)"},
        {"np.sum(y == 1)": "called.sum(axis=1)", "np.sum(y == 0)": "called.sum(axis=1)"},
    )
    slip(
        "specificity-instead",
        "The first rate counts the negatives that are called negative. It should count the others.",
        {"called @ (1 - y)": "~called @ (1 - y)"},
    )
    slip(
        "fixed-thresholds",
        "The thresholds are a fixed grid. Take them from the scores.",
        *(
            {THRESHOLDS: f"np.linspace(1, 0, {count})"} | origin
            for count in (11, 100, 101)
            for origin in ({}, {POINTS: "fpr, tpr"})
        ),
    )


def _from_the_curve(area):
    return {AREA: area, "    pairs =": "    fpr, tpr = metrics.roc_curve(y, scores)\n    pairs ="}


def add_roc_auc_slips(auc):
    slip, start = auc.slip, "    positive, negative = "
    slip(
        "ties-lose",
        "A positive that ties with a negative earns nothing. The curve is diagonal there, not a"
        " step.",
        {"ties / 2": "0"},
    )
    slip(
        "ties-win",
        "A positive that ties with a negative counts as a full win. The curve is diagonal there,"
        " not a step.",
        {"ties / 2": "ties"},
    )
    slip(
        "ties-by-position",
        "Equal scores are ranked by where the sort leaves them, so shuffling the examples changes"
        " the area. Treat them as one group.",
        *({start: f"    scores = np.argsort({order})\n{start}"} for order in ORDERS),
    )
    slip(
        "ranking-reversed",
        "This is the area above the curve. Are the two classes, or the two axes, the wrong way"
        " round?",
        {"> negative": "< negative"},
    )
    slip(
        "labels-not-scores",
        "The scores are turned into labels first, which leaves one point of the curve. The area"
        " covers every threshold.",
        *({start: f"    scores = scores {test}\n{start}"} for test in (">= 0.5", "> 0.5", "> 0")),
    )
    slip(
        "accuracy-instead",
        "This is the accuracy at a threshold of 0.5. The area covers every threshold.",
        *({AREA: f"np.mean((scores {test} 0.5) == y)"} for test in (">=", ">")),
    )
    slip(
        "wrong-pair-count",
        "The total is not divided by the number of pairs of one positive and one negative.",
        *(
            {"len(positive) * len(negative)": count}
            for count in (
                "1",
                "len(y)",
                "len(y) ** 2",
                "len(y) * (len(y) - 1) / 2",
                "len(y) * (len(y) - 1)",
                "len(positive)",
                "len(negative)",
                "len(positive) ** 2",
            )
        ),
    )
    slip(
        "ties-dropped",
        "Tied pairs are left out of the count. They are pairs too.",
        {AREA: "ratio(wins, pairs - ties)"},
    )
    slip(
        "lost-brackets",
        "The count of pairs has lost its brackets, so one class's size multiplies.",
        {"/ pairs": "/ len(positive) * len(negative)"},
        {"/ pairs": "/ len(negative) * len(positive)"},
    )
    slip(
        "rank-offset",
        "The sum of ranks is not corrected by the least that it can be. Do your ranks start at 0 or"
        " at 1?",
        *(
            {"(wins + ": f"(wins + {extra} + "}
            for extra in ("len(positive)", "-len(positive)", "sum(range(len(positive) + 1))")
        ),
    )
    slip(
        "ties-share-end-rank",
        "Equal scores all get the lowest or the highest of their ranks. Give them the mean of those"
        " ranks.",
        *(
            {
                AREA: (
                    f"(np.sum(positive[:, None] {test} scores) - sum(range(len(positive) +"
                    f" {first}))) / pairs"
                )
            }
            for test, first in ((">", 0), (">=", 1))
        ),
    )
    slip(
        "flipped-when-low",
        "An area below 0.5 is turned into 1 minus itself. Report it: it shows a ranking that is"
        " worse than chance.",
        {AREA: f"0.5 + abs({AREA} - 0.5)"},
    )
    slip(
        "order-for-ranks",
        "`argsort` says which example has each rank, not which rank each example has.",
        {AREA: "(np.argsort(scores) @ y - sum(range(len(positive)))) / pairs"},
    )
    slip(
        "not-the-area",
        "The heights of the curve are not weighted by the widths between its points.",
        *map(_from_the_curve, ("tpr.mean()", "tpr[1:].mean()", "np.sum(tpr[1:] + tpr[:-1]) / 2")),
    )
    slip(
        "first-piece-missing",
        "The piece of the area that starts at (0, 0) is missing.",
        _from_the_curve("np.diff(fpr[1:]) @ (tpr[1:-1] + tpr[2:]) / 2"),
    )
    slip(
        "last-piece-missing",
        "The piece of the area that ends at (1, 1) is missing.",
        _from_the_curve("np.diff(fpr[:-1]) @ (tpr[:-2] + tpr[1:-1]) / 2"),
    )
    slip(
        "fixed-thresholds",
        "The scores are rounded, or cut by a fixed grid of thresholds, so different ones tie. Use"
        " the scores themselves.",
        *(
            {start: f"    scores = {coarse}\n{start}"}
            for coarse in (
                "scores.clip(0, 1)",
                *(f"np.digitize(scores, np.linspace(0, 1, {n}))" for n in (11, 50, 100, 101)),
                *(f"scores.round({decimals})" for decimals in (1, 2, 3, 4)),
            )
        ),
    )
