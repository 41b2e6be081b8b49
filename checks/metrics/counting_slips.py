"""The mistakes of the confusion counts, and of the ratios that are made from them."""

from itertools import permutations

COUNTS = ("tp", "fp", "fn", "tn")
MASKS = {
    "tp": "(y == 1) & (predicted == 1)",
    "fp": "(y == 0) & (predicted == 1)",
    "fn": "(y == 1) & (predicted == 0)",
    "tn": "(y == 0) & (predicted == 0)",
}
ORDER = ", ".join(COUNTS)
TOTAL = "len(y)"
UNPACKING = "If you unpack `confusion_counts`, check the order."
EVERY_COUNT = {"    return": f"    {ORDER} = counts_of(y, predicted)\n    return"}

# Each ratio as "top, bottom", with the name of the mistake and what the ratio is.
RATES = {
    "tp, tp + fp": ("precision-instead", "precision: it looks at the positive predictions"),
    "tp, tp + fn": ("recall-instead", "recall: it looks at the positive labels"),
    "tn, tn + fp": ("wrong-class", "specificity, which is the recall of class 0"),
    "tn, tn + fn": ("wrong-class", "the precision of class 0"),
    "fp, fp + tn": ("false-positive-rate", "the false positive rate"),
    "fp, tp + fp": ("errors-counted", "the share of the positive predictions that are wrong"),
    "fn, tp + fn": ("errors-counted", "the share of the positive examples that are missed"),
    f"tp + tn, {TOTAL}": ("accuracy-instead", "accuracy, which counts true negatives too"),
    f"tp, {TOTAL}": ("over-all-examples", "the true positives as a share of all the examples"),
    "tp, tp + fp + fn": ("jaccard", "the Jaccard index: hits, against hits and all the errors"),
    "2 * tp, 2 * tp + fp + fn": ("f1-instead", "F1"),
    "tp, tp + tn": ("wrong-counts", "the true positives as a share of the right predictions"),
}


def add_confusion_slips(counts):
    slip = counts.slip
    named = {
        "tp, fn, fp, tn": (
            "errors-swapped",
            (
                "False positives and false negatives have changed places. A false positive is a"
                " wrong prediction of 1."
            ),
        ),
        "tn, fp, fn, tp": (
            "wrong-order",
            "This is scikit-learn's order, (tn, fp, fn, tp). The task asks for (tp, fp, fn, tn).",
        ),
        "tn, fn, fp, tp": (
            "wrong-class",
            "The counts are in reverse order, as if 0 were the positive class. It is 1.",
        ),
    }
    for order in map(", ".join, permutations(COUNTS)):
        if order != ORDER:
            usual = f"These are the counts ({order}). Check each condition, and the order."
            slip(*named.get(order, ("wrong-order", usual)), {ORDER: order})
    for name, other in permutations(COUNTS, 2):
        slip(
            "same-condition-twice",
            f"`{name}` is counted by the condition of `{other}`.",
            {f"{name} = np.sum({MASKS[name]})": f"{name} = np.sum({MASKS[other]})"},
        )
    slip(
        "or-for-and",
        "An example is counted when either condition holds. Both must. On masks, `+` means or.",
        {mask: mask.replace("&", "|") for mask in MASKS.values()},
    )
    slip(
        "mask-brackets",
        "`&` binds more tightly than `==`, so each comparison needs its own brackets.",
        {mask: mask.replace("(predicted", "predicted")[:-1] for mask in MASKS.values()},
    )
    slip(
        "bitwise-not",
        "`~` is not `not` here: on integers it flips every bit, and gives -1 or -2.",
        {MASKS["tn"]: "~y & ~predicted"},
        {
            MASKS["fp"]: "~y * predicted",
            MASKS["fn"]: "y * ~predicted",
            MASKS["tn"]: "~y * ~predicted",
        },
    )
    slip(
        "one-condition-only",
        "`tp` counts every right prediction, or every positive of one array. It needs a 1 in both.",
        *({MASKS["tp"]: mask} for mask in ("y == predicted", "y", "predicted")),
    )
    slip(
        "shares-not-counts",
        "These are shares of the examples. Return the counts themselves.",
        {ORDER: f"np.divide(({ORDER}), {TOTAL})"},
    )
    slip(
        "matrix-not-counts",
        "This is the 2 by 2 confusion matrix. Return its four counts in a row: (tp, fp, fn, tn).",
        *(
            {ORDER: f"np.reshape(({order}), (2, 2))"}
            for order in (ORDER, "tp, fn, fp, tn", "tn, fp, fn, tp")
        ),
    )


def _add_other_rates(exercise, own, right):
    for rate, (slug, name) in RATES.items():
        if rate != right:
            edits = EVERY_COUNT | {f"return ratio({own})": f"return ratio({rate})"}
            exercise.slip(slug, f"This is {name}. {UNPACKING}", edits)
    exercise.slip(
        "truncated",
        "The ratio is rounded down to a whole number. `//` does that; `/` divides.",
        {f"return ratio({own})": f"return int(ratio({own}))"},
    )
    exercise.slip(
        "percentage",
        "This is a percentage. Return a number from 0 to 1.",
        {"return ratio(": "return 100 * ratio("},
    )
    for value, name in (("1.0", "1"), ("np.nan", "nan"), ("-1.0", "-1")):
        exercise.slip(
            "zero-over-zero",
            f"Where the ratio is 0/0, your result is {name}. The task asks for 0.",
            {f"return ratio({own})": f"return ratio({own}) if {own.split(', ')[1]} else {value}"},
        )


def add_rate_slips(exercise, own):
    _add_other_rates(exercise, own, own)
    errors = own[-2:]

    def slip(slug, explanation, *forms):
        exercise.slip(slug, explanation, *(EVERY_COUNT | {f"ratio({own})": f} for f in forms))

    slip(
        "wrong-counts",
        f"The ratio is made of the wrong counts. {UNPACKING}",
        *(
            f"ratio({a}, {a} + {b})"
            for a, b in (("fp", "fn"), ("fn", "fp"), ("fn", "tn"), ("tn", "tp"))
        ),
        "ratio(tp, fp + fn)",
        "ratio(tp, fp + tn)",
    )
    slip(
        "right-for-true-positive",
        "The top counts more than the true positives. Only examples with a 1 in both arrays belong"
        " there.",
        f"ratio(tp + tn, tp + {errors})",
        f"ratio(tp + tn, tp + tn + {errors})",
        f"ratio(tp + fp + fn - {errors}, tp + {errors})",
    )
    slip(
        "lost-brackets",
        "Only the first count divides. The denominator needs brackets.",
        f"ratio(tp, tp) + {errors}",
        f"ratio(tp, {errors}) + tp",
    )
    slip(
        "odds-not-share",
        "The true positives are missing from the denominator, so the result can exceed 1.",
        f"ratio(tp, {errors})",
    )
    slip(
        "macro-average",
        "This is averaged over both classes. The task asks about the positive class alone.",
        f"(ratio({own}) + ratio(tn, tn + fp + fn - {errors})) / 2",
    )
    slip(
        "smoothed",
        "Adding to the denominator avoids 0/0, but changes every result. Test for 0 instead.",
        *(f"ratio({own} + {extra})" for extra in (1, 0.1, 0.01, 0.001)),
    )


def add_f1_slips(f1):
    own = "2 * p * r, p + r"
    _add_other_rates(f1, own, "2 * tp, 2 * tp + fp + fn")
    f1.slip(
        "zero-over-zero",
        "With no positive in either array, your result is 1. The task asks for 0.",
        {f"ratio({own})": f"ratio({own}) if tp + fp + fn else 1.0"},
    )
    of_class_0 = "ratio(2 * tn, 2 * tn + fp + fn)"
    for slug, explanation, *forms in [
        (
            "arithmetic-mean",
            (
                "This is the ordinary mean of precision and recall, which lets one make up for the"
                " other. F1 is another kind of mean."
            ),
            "(p + r) / 2",
        ),
        (
            "geometric-mean",
            "This is the geometric mean of precision and recall. F1 is another kind of mean.",
            "(p * r) ** 0.5",
        ),
        (
            "two-missing",
            "This is half of F1: a perfect model would get 0.5.",
            "ratio(p * r, p + r)",
        ),
        (
            "two-misplaced",
            "In the form with counts, the factors of 2 do not match. A perfect model must get 1.",
            "ratio(2 * tp, tp + fp + fn)",
        ),
        (
            "lost-brackets",
            "Only the first term divides. The denominator needs brackets.",
            "ratio(2 * p * r, p) + r",
            "ratio(2 * p * r, r) + p",
            "ratio(2, ratio(1, p)) + ratio(1, r)",
        ),
        (
            "upside-down",
            "The product and the sum have changed places.",
            "ratio(2 * (p + r), p * r)",
            "ratio(p + r, 2 * p * r)",
        ),
        (
            "not-a-mean",
            "Precision and recall are combined, but not by a mean: if both are 0.8, so is F1.",
            *("p * r", "2 * p * r", "ratio(2, p + r)", "p + r"),
        ),
        (
            "worse-of-the-two",
            "This is the lower of precision and recall. F1 lies between them.",
            "min(p, r)",
        ),
        (
            "specificity-for-recall",
            f"Specificity, the recall of class 0, has taken a place in it. {UNPACKING}",
            *(f"ratio(2 * {s} * tn, {s} * (tn + fp) + tn)" for s in "pr"),
        ),
        (
            "negatives-counted",
            (
                "The true negatives stand in for one kind of error. F1 does not depend on them."
                f" {UNPACKING}"
            ),
            *(f"ratio(2 * tp, 2 * tp + tn + {errors})" for errors in ("fp", "fn")),
        ),
        ("wrong-class", f"This is the F1 of class 0. {UNPACKING}", of_class_0),
        (
            "macro-average",
            "This is averaged over both classes. The task asks about the positive class alone.",
            f"(ratio({own}) + {of_class_0}) / 2",
        ),
    ]:
        f1.slip(slug, explanation, *(EVERY_COUNT | {f"ratio({own})": form} for form in forms))
