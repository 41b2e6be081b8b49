"""The mistakes of putting a training set and a test set on one scale."""

import sys

MEAN = "X_train.mean(axis=0)"
DEVIATION = "X_train.std(axis=0)"
GUARD = "np.where(deviation == 0, 1, deviation)"
TRAIN = "(X_train - mean) / scale"
TEST = "(X_test - mean) / scale"
BOTH_SETS = "np.vstack([X_train, X_test])"


def add_standardize_slips(standardize):
    _add_leaks(standardize.slip)
    _add_formula_slips(standardize.slip)
    _add_constant_feature_slips(standardize.slip)


def _add_leaks(slip):
    slip(
        "test-statistics",
        "The test set is scaled by its own statistics, so the same example would get other numbers"
        " in other company. Use the training set's.",
        {TEST: "(X_test - X_test.mean(axis=0)) / X_test.std(axis=0)"},
        {TEST: "(X_test - X_test.mean(axis=0)) / scale"},
        {TEST: "(X_test - mean) / X_test.std(axis=0)"},
    )
    slip(
        "leakage",
        "The test set has a say in the statistics, so it leaks into training. Use the training set"
        " alone.",
        *(
            {MEAN: f"{rows}.mean(axis=0)", DEVIATION: f"{rows}.std(axis=0)"}
            for rows in (BOTH_SETS, "X_test")
        ),
        {MEAN: f"{BOTH_SETS}.mean(axis=0)"},
        {DEVIATION: f"{BOTH_SETS}.std(axis=0)"},
    )
    slip(
        "test-unscaled",
        "The test set comes back as it was. Is it skipped, or scaled by the statistics of a"
        " training set that is already standardised?",
        {TEST: "X_test"},
    )
    slip(
        "swapped-results",
        "The results are in the wrong order. The training set comes first.",
        {"train, test": "test, train"},
    )
    slip(
        "one-set-only",
        "Only one set is returned. Return the pair.",
        {"train, test": "train"},
        {"train, test": "test"},
    )
    slip(
        "statistics-returned",
        "These are the statistics. Return the two sets with them applied.",
        {"train, test": "mean, scale"},
    )


def _add_formula_slips(slip):
    slip(
        "wrong-axis",
        "A statistic is taken over the whole array. Each feature needs its own: use `axis=0`.",
        {MEAN: "X_train.mean()", DEVIATION: "X_train.std()"},
        {MEAN: "X_train.mean()"},
        {DEVIATION: "X_train.std()"},
        {DEVIATION: "(X_train - mean).std()"},
    )
    slip(
        "wrong-axis",
        "Each example is standardised across its features. Work down the columns: use `axis=0`.",
        {
            text: f"((X_{part}.T - X_{part}.mean(axis=1)) / X_{part}.std(axis=1)).T"
            for text, part in ((TRAIN, "train"), (TEST, "test"))
        },
    )
    slip(
        "sample-deviation",
        "The deviation divides by m - 1. The task asks for the kind that divides by m.",
        {DEVIATION: "X_train.std(axis=0, ddof=1)"},
    )
    slip(
        "variance-for-deviation",
        "It divides by the variance. The standard deviation is the root of that.",
        {".std(": ".var("},
    )
    slip(
        "sum-not-mean",
        "The deviation comes from the sum of the squares. It needs their mean.",
        {DEVIATION: f"{DEVIATION} * len(X_train) ** 0.5"},
    )
    slip(
        "not-the-deviation",
        "The features are divided by another measure of size than their standard deviation.",
        *(
            {DEVIATION: size}
            for size in (
                "np.ptp(X_train, axis=0)",
                "abs(X_train - mean).mean(axis=0)",
                "(X_train**2).mean(axis=0) ** 0.5",
                "X_train.max(axis=0)",
            )
        ),
    )
    slip(
        "min-max",
        "This squeezes each feature between 0 and 1. The task asks for mean 0 and deviation 1.",
        {MEAN: "X_train.min(axis=0)", DEVIATION: "np.ptp(X_train, axis=0)"},
    )
    slip(
        "lost-brackets",
        "Only the mean is divided by the deviation. The subtraction needs brackets.",
        {TRAIN: "X_train - mean / scale", TEST: "X_test - mean / scale"},
        {TRAIN: "X_train - mean / scale"},
        {TEST: "X_test - mean / scale"},
    )
    slip(
        "not-centred",
        "The mean is not subtracted.",
        {MEAN: "0"},
        {TEST: "X_test / scale"},
    )
    slip(
        "not-scaled",
        "The mean is subtracted, but nothing is divided by the deviation.",
        {GUARD: "1"},
        {TEST: "X_test - mean"},
    )


def _add_constant_feature_slips(slip):
    tiny = (*(10.0**-power for power in range(5, 17)), sys.float_info.epsilon)
    slip(
        "epsilon-for-constant",
        "A constant feature is divided by a tiny epsilon, so any other value in the test set"
        " explodes. Leave it unscaled.",
        *({GUARD: f"deviation + {epsilon}"} for epsilon in tiny),
        *({GUARD: f"(deviation**2 + {epsilon}) ** 0.5"} for epsilon in (1e-8, 1e-9, 1e-12)),
    )
    slip(
        "constant-feature",
        "A constant feature has a deviation of 0, and you divide by it. Leave that feature"
        " unscaled.",
        {GUARD: "deviation"},
    )
    slip(
        "constant-erased",
        "A feature that is constant in training becomes 0 in the test set, whatever its value."
        " Shift it, and leave it unscaled.",
        {GUARD: "np.where(deviation == 0, np.inf, deviation)"},
    )
    slip(
        "constant-not-shifted",
        "A constant feature is left as it was. It is not scaled, but its mean is still subtracted.",
        {GUARD: f"{GUARD}\n    mean = np.where(deviation == 0, 0, mean)"},
    )
    slip(
        "one-constant-stops-all",
        "One constant feature leaves every feature unscaled. Decide column by column.",
        {GUARD: "deviation if deviation.all() else 1"},
    )
    slip(
        "small-deviation-floored",
        "Every deviation below 1 is raised to 1. Only a constant feature goes unscaled.",
        {GUARD: "np.maximum(deviation, 1)"},
    )
