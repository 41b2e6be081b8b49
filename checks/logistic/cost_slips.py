"""Known mistakes in the cost of one example, and of many."""

from .model_slips import add_score_slips

BOTH_CASES = "y * if_one + (1 - y) * if_zero"


def add_element_cost_slips(element_cost):
    element_cost.slip(
        "likelihood-not-loss",
        "The sign is the wrong way round: this is the log-likelihood, and the cost is minus that.",
        {BOTH_CASES: f"-({BOTH_CASES})"},
    )
    element_cost.slip(
        "one-term-sign",
        "The term for y = 0 has the wrong sign. Does the minus reach both terms?",
        {"= -np.log(1 - p)": "= np.log(1 - p)"},
    )
    element_cost.slip(
        "one-term-sign",
        "The term for y = 1 has the wrong sign. A cost is never negative.",
        {"= -np.log(p)": "= np.log(p)"},
    )
    element_cost.slip(
        "labels-swapped",
        "The two cases are swapped: each label pays the cost of the other. Check the labels, and"
        " the sign of the score.",
        {BOTH_CASES: "(1 - y) * if_one + y * if_zero"},
    )
    element_cost.slip(
        "one-minus-log",
        "For y = 0 you take the logarithm first and subtract it from 1. The subtraction belongs"
        " inside.",
        {"np.log(1 - p)": "(1 - np.log(p))"},
        {"-np.log(1 - p)": "1 - np.log(p)"},
        {"np.log(1 - p)": "1 - np.log(p)"},
        {BOTH_CASES: "y * if_one - (1 - y) * 1 + np.log(p)"},
    )
    element_cost.slip(
        "one-case-only",
        "Only y = 1 is ever charged. An example with y = 0 has a cost too.",
        {BOTH_CASES: "y * if_one"},
    )
    element_cost.slip(
        "one-case-only",
        "Only y = 0 is ever charged. An example with y = 1 has a cost too.",
        {BOTH_CASES: "(1 - y) * if_zero"},
    )
    element_cost.slip(
        "label-ignored",
        "The label makes no difference: both labels get the same cost.",
        *({BOTH_CASES: form} for form in ("if_one", "if_zero", "if_one + if_zero")),
    )
    element_cost.slip(
        "both-terms-charged",
        "One label pays both terms. Each term must vanish for the other label.",
        *(
            {BOTH_CASES: form}
            for form in (
                "y * if_one + if_zero",
                "if_one + (1 - y) * if_zero",
                "y * (if_one + if_zero)",
                "y * if_one + (1 + y) * if_zero",
            )
        ),
    )
    element_cost.slip(
        "lost-brackets",
        "The factor 1 - y has lost its brackets, so only y multiplies the logarithm.",
        {BOTH_CASES: "y * if_one - 1 - y * if_zero"},
        {BOTH_CASES: "y * if_one + 1 - y * if_zero"},
        {BOTH_CASES: "y * if_one - 1 + y * if_zero"},
    )
    element_cost.slip(
        "bitwise-not",
        "`~y` is not 1 - y: on integers, `~` flips every bit and gives -1 or -2.",
        {"(1 - y)": "(-1 - y)"},
    )
    element_cost.slip(
        "log-base",
        "The logarithm has the wrong base. Use the natural one, `np.log`.",
        *(
            {"np.log(p)": f"np.log{base}(p)", "np.log(1 - p)": f"np.log{base}(1 - p)"}
            for base in (10, 2)
        ),
    )
    element_cost.slip(
        "log-missing",
        "No logarithm is taken: the cost is built from the probability itself.",
        {"np.log(p)": "p", "np.log(1 - p)": "(1 - p)"},
        {"-np.log(p)": "p", "-np.log(1 - p)": "1 - p"},
    )
    element_cost.slip(
        "log-of-one-plus",
        "For y = 0 you take the logarithm of 1 + p. That is not the probability of a 0.",
        {"1 - p": "1 + p"},
    )
    element_cost.slip(
        "squared-error",
        "This is squared error. The task asks for cross-entropy.",
        *(
            {BOTH_CASES: form}
            for form in ("(p - y) ** 2", "(p - y) ** 2 / 2", "(z - y) ** 2", "(z - y) ** 2 / 2")
        ),
    )
    element_cost.slip(
        "residual-as-cost",
        "This is the gap between p and y, which belongs to the gradient. The cost takes a"
        " logarithm.",
        *({BOTH_CASES: form} for form in ("p - y", "y - p", "abs(p - y)")),
    )
    element_cost.slip(
        "sigmoid-missing",
        "The sigmoid is never applied: the logarithm gets the score, not a probability.",
        {"sigmoid(z)": "z"},
    )
    element_cost.slip(
        "sigmoid-twice", "The sigmoid is applied twice.", {"sigmoid(z)": "sigmoid(sigmoid(z))"}
    )
    element_cost.slip(
        "signed-labels",
        "This form of the cost needs labels of -1 and +1. Here they are 0 and 1.",
        {BOTH_CASES: "np.logaddexp(0, -y * z)"},
    )
    element_cost.slip(
        "logit-form",
        "In the form that works from the score, the term y*z has the wrong sign, or the exponent"
        " has.",
        *({BOTH_CASES: f"np.logaddexp(0, {form}"} for form in ("z) + y * z", "-z) - y * z")),
    )
    element_cost.slip(
        "logit-form",
        "In the form that works from |z|, the term max(z, 0) is missing or wrong.",
        *(
            {BOTH_CASES: f"np.logaddexp(0, -abs(z)) - y * z{term}"}
            for term in ("", " + z", " + abs(z)", " + np.minimum(z, 0)")
        ),
    )
    element_cost.slip(
        "large-epsilon",
        "An epsilon or a clip guards the logarithm, and it is large enough to change ordinary"
        " costs.",
        *(
            {"np.log(p)": f"np.log(p + {e})", "np.log(1 - p)": f"np.log(1 - p + {e})"}
            for e in (0.1, 0.01, 1e-3, 1e-4, 1e-5)
        ),
        *({"sigmoid(z)": f"np.clip(sigmoid(z), {e}, 1 - {e})"} for e in (0.1, 0.05, 0.01)),
    )
    add_score_slips(element_cost)


def add_cost_slips(cost):
    cost.slip(
        "sum-not-mean",
        "You summed over the examples. The cost is their mean.",
        {"np.mean": "np.sum"},
    )
    cost.slip(
        "halved",
        "The cost is half of what it should be. The 1/2 belongs to squared error, not to"
        " cross-entropy.",
        {"np.mean(costs)": "np.mean(costs) / 2"},
    )
    cost.slip(
        "outer-product",
        "Every label meets every example: an (m, 1) array was broadcast against an (m,) one.",
        {"(x, y, a, b)\n": "(x[:, None], y, a, b)\n"},
        {"(x, y, a, b)\n": "(x[:, None], y, a, b) * len(x)\n"},
    )
    cost.slip(
        "one-term-averaged",
        "Only one of the two terms is divided by the number of examples. Check the brackets.",
        {"np.mean(costs)": "np.sum(y * costs) + np.mean((1 - y) * costs)"},
        {"np.mean(costs)": "np.mean(y * costs) + np.sum((1 - y) * costs)"},
    )
    cost.slip(
        "mean-per-class",
        "Each class is averaged by itself. The cost is one mean over all the examples.",
        *(
            {"np.mean(costs)": f"np.{total}([costs[y == label].mean() for label in set(y)])"}
            for total in ("sum", "mean")
        ),
    )
    cost.slip(
        "not-the-mean",
        "The costs of the examples are combined, but not by their mean.",
        *({"np.mean": f"np.{other}"} for other in ("median", "max", "min", "prod")),
    )
    cost.slip(
        "mean-too-early",
        "The mean is taken too early. Find each example's cost first, then average.",
        {"(x, y, a, b)\n": "(x.mean(), 1, a, b) * y + element_cost(x.mean(), 0, a, b) * (1 - y)\n"},
        {"np.mean(costs)": "-np.log(np.mean(np.exp(-costs)))"},
        {"element_cost(x, y, a, b)": "-np.log(abs(1 - y - sigmoid(a * x + b).mean()))"},
    )
    cost.slip(
        "divided-in-loop",
        "The running total is divided inside the loop, so early examples are divided again and"
        " again.",
        {"np.mean(costs)": "costs @ float(len(x)) ** -np.arange(len(x), 0, -1)"},
    )
    cost.slip(
        "integer-array",
        "Each example's cost loses its fraction. An array made like y holds only integers.",
        {"np.mean(costs)": "np.mean(np.trunc(costs))"},
    )
    cost.slip(
        "labels-as-positions",
        "`x[y]` reads the integer labels as positions. A mask needs booleans, such as `y == 1`.",
        *(
            {
                "element_cost(x, y, a, b)": (
                    f"element_cost(x[y], 1, a, b) + element_cost(x[{rest}], 0, a, b)"
                )
            }
            for rest in ("1 - y", "~y")
        ),
    )
    cost.slip(
        "one-label-for-all",
        "One example's label is used for every example.",
        *({"(x, y, a, b)\n": f"(x, y[{index}], a, b)\n"} for index in (0, -1)),
    )
