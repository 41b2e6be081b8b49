"""Known mistakes in the score, the sigmoid and the labels."""

SCORE_SLIPS = [
    ("intercept-missing", "The intercept b is left out of the score.", "a * x"),
    (
        "intercept-sign",
        "The intercept has the wrong sign. If the score follows a minus, it needs brackets.",
        "a * x - b",
    ),
    (
        "weight-sign",
        "a*x has the wrong sign, but b has not. After a minus, the score needs brackets.",
        "b - a * x",
    ),
    (
        "score-brackets",
        "The weight multiplies the intercept too. It belongs to x alone.",
        "a * (x + b)",
    ),
    (
        "swapped-parameters",
        "a and b have changed places in the score: a is the weight.",
        "b * x + a",
    ),
    ("score-operator", "The score adds a to x, where it should multiply them.", "a + x + b"),
    ("score-operator", "The score is multiplied by b, where b should be added.", "a * x * b"),
    ("score-missing", "x is used as the score. The weight and the intercept play no part.", "x"),
]


def add_score_slips(exercise):
    for slug, explanation, score in SCORE_SLIPS:
        exercise.slip(slug, explanation, {"a * x + b": score})
    exercise.slip(
        "intercept-outside",
        "The intercept is added after the sigmoid. It is a part of the score.",
        {"sigmoid(z)": "sigmoid(a * x) + b"},
    )


def add_sigmoid_slips(sigmoid):
    sigmoid.slip(
        "exponent-sign",
        "The curve falls where it should rise: this is 1 - p. Check the sign in the exponent.",
        {"(-z)": "(z)"},
    )
    sigmoid.slip(
        "lost-brackets",
        "The whole denominator does not divide. Has it lost its brackets?",
        {"(1 + np.exp(-z))": "1 + np.exp(-z)"},
        {"1 / (1 + np.exp(-z))": "np.exp(z) / 1 + np.exp(z)"},
        {"1 / (1 + np.exp(-z))": "1 / np.exp(-z) + 1"},
    )
    sigmoid.slip(
        "minus-in-denominator",
        "The denominator subtracts where it should add, so it can reach zero.",
        {"1 + ": "1 - "},
        {"1 + np.exp(-z)": "1 - np.exp(z)"},
        {"1 + np.exp(-z)": "np.exp(-z) - 1"},
    )
    sigmoid.slip(
        "mixed-forms",
        "The numerator is from one form of the sigmoid, and the denominator from the other.",
        {"1 / ": "np.exp(z) / "},
        {"1 / (1 + np.exp(-z))": "np.exp(-z) / (1 + np.exp(z))"},
    )
    sigmoid.slip(
        "one-missing",
        "The 1 in the denominator is missing, or has slipped into the exponent.",
        {"1 + ": ""},
        {"1 + np.exp(-z)": "np.exp(1 - z)"},
    )
    sigmoid.slip(
        "wrong-base",
        "The base of the power is not e. Use `np.exp`.",
        *({"np.exp(-z)": f"{base} ** -z"} for base in (2.0, 10.0, 2.7, 2.71, 2.72, 3.0, "np.pi")),
    )
    sigmoid.slip(
        "times-for-power",
        "e is multiplied by the score, not raised to it. A power is `**`, or `np.exp`.",
        {"np.exp(-z)": "np.e * -z"},
    )
    sigmoid.slip(
        "tanh-scale",
        "The tanh is not scaled to the sigmoid. Its argument and its range both need halving.",
        *(
            {"1 / (1 + np.exp(-z))": form}
            for form in (
                "np.tanh(z)",
                "np.tanh(z / 2)",
                "(1 + np.tanh(z)) / 2",
                "1 + np.tanh(z / 2)",
                "0.5 + np.tanh(z / 2)",
                "np.tanh(z / 2) / 2",
                "(1 + np.tanh(2 * z)) / 2",
            )
        ),
    )
    sigmoid.slip(
        "one-branch",
        "It is right on one side of zero. On the other it gives 1 - p, the value for the opposite"
        " score.",
        {"(-z)": "(-abs(z))"},
        {"(-z)": "(abs(z))"},
    )
    sigmoid.slip(
        "one-branch",
        "It is right for a positive score. For a negative one, the numerator and denominator do not"
        " belong together.",
        {"1 / ": "np.exp(np.minimum(z, 0)) / "},
    )
    sigmoid.slip(
        "other-curve",
        "This is another S-shaped curve. The logistic function is built from an exponential.",
        *(
            {"1 / (1 + np.exp(-z))": f"(1 + {curve}) / 2"}
            for curve in ("z / (1 + abs(z))", "z / np.hypot(1, z)")
        ),
    )
    sigmoid.slip(
        "derivative-for-value",
        "This is the slope of the sigmoid, not the sigmoid.",
        {"1 / (1 + np.exp(-z))": "np.exp(-z) / (1 + np.exp(-z)) ** 2"},
    )
    sigmoid.slip(
        "clipped",
        "The score is cut off at a size that ordinary inputs reach.",
        *({"(-z)": f"(-np.clip(z, -{size}, {size}))"} for size in (1, 2, 3, 4)),
    )


def add_predict_slips(predict):
    predict.slip(
        "tie-goes-to-zero",
        "At exactly p = 0.5 you predict 0, and the task asks for 1. Both `>` and rounding do that.",
        {">=": ">"},
    )
    predict.slip(
        "tie-undecided",
        "At exactly p = 0.5 you give neither label. The task asks for 1.",
        {"p >= 0.5": "(np.sign(z) + 1) / 2"},
    )
    predict.slip(
        "score-against-half",
        "You compare the score with 0.5. That threshold is for the probability.",
        {"p >=": "z >="},
        {"p >=": "z >"},
    )
    predict.slip(
        "probability-against-zero",
        "Every label is 1. A probability is always above 0; that threshold is for the score.",
        {"0.5": "0"},
    )
    predict.slip(
        "probabilities-not-labels",
        "These are the probabilities. Turn each one into a label.",
        {"p >= 0.5": "p"},
    )
    predict.slip(
        "scores-not-labels", "These are the scores. Turn each one into a label.", {"p >= 0.5": "z"}
    )
    predict.slip(
        "labels-swapped",
        "The labels are the wrong way round: you predict 1 where p is low.",
        {">=": "<"},
        {">=": "<="},
    )
    predict.slip(
        "signed-labels",
        "The negative class comes out as -1. The labels here are 0 and 1.",
        *(
            {"p >= 0.5": form}
            for form in ("np.where(z >= 0, 1, -1)", "np.where(z > 0, 1, -1)", "np.sign(z)")
        ),
    )
    predict.slip(
        "truncated",
        "Every label is 0. Turning a probability into an integer rounds it down; compare it first.",
        {"p >= 0.5": "p.astype(int)"},
    )
    predict.slip(
        "wrong-threshold",
        "The threshold on p is not 0.5.",
        *(
            {"0.5": str(level)}
            for level in (
                0.05,
                0.1,
                0.25,
                0.3,
                0.4,
                0.45,
                0.49,
                0.51,
                0.55,
                0.6,
                0.7,
                0.75,
                0.8,
                0.9,
            )
        ),
    )
    predict.slip(
        "threshold-from-data",
        "The threshold depends on the other points. Each point's label depends on that point"
        " alone.",
        *({"0.5": f"np.{middle}(p)"} for middle in ("mean", "median")),
    )
    predict.slip(
        "weight-sign-forgotten",
        "You compare x with the boundary -b/a. Dividing by a negative a turns the comparison"
        " round.",
        {"p >= 0.5": "x >= np.divide(-b, a)"},
        {"p >= 0.5": "x >= -b / a if a else p >= 0.5"},
    )
    predict.slip(
        "positions-not-labels",
        "You return only the points of class 1, or their positions. Give every point a label.",
        *(
            {"p >= 0.5": form}
            for form in (
                "np.flatnonzero(p >= 0.5)",
                "np.where(p >= 0.5)",
                "x[p >= 0.5]",
                "np.ones(sum(p >= 0.5))",
            )
        ),
    )
    add_score_slips(predict)
