"""Inputs, hints and known mistakes for `exercises/logistic.py`."""

import numpy as np

from chalkup.grading.exercise import Exercise

from ..solutions import logistic
from .descent import TEST_AFTER_UPDATE, add_descent_slips

FAR_SCORES = [
    sign * size
    for size in (40, 1000, 800, 710, 300, 100, 60, 36, 30, 25, 20, 15, 10, 7)
    for sign in (1, -1)
]


def line(draw, decimals=None):
    """With |x| ≤ 2, the score stays within ±5."""
    return {"a": draw.number(-1.7, 1.7, decimals), "b": draw.number(-1.5, 1.5, decimals)}


def sample(x, y, a, b):
    return {"x": np.array(x, dtype=float), "y": np.array(y), "a": float(a), "b": float(b)}


def scores(draw):
    yield from ({"z": z} for z in (1.0, -1.0, 0.0, 2.0, -2.0, 0.5, 5.0, -5.0, 0.01, -0.001))
    yield from ({"z": (step + draw.random()) / 4} for step in range(-20, 20))


def whole_scores(draw):
    return ({"z": z} for z in (2, 0, -3))


def far_scores(draw):
    yield from ({"z": float(z)} for z in FAR_SCORES)
    yield from ({"z": draw.choice((1, -1)) * 5 * 200 ** draw.random()} for _ in range(30))


def score_arrays(draw):
    yield {"z": np.array([0.0, 1.0, -2.0])}
    yield {"z": draw.array(7, -5, 5)}


def plain_sigmoid(z):
    return 1 / (1 + np.exp(-z))


sigmoid = Exercise(
    logistic.sigmoid,
    hints=(
        "It rises from 0 on the far left to 1 on the far right, through 0.5 at z = 0.",
        "The score is the logarithm of the odds p/(1 - p). Solve that for p.",
        (
            "Divide 1 by something that is just over 1 for a large z, and huge for a very negative"
            " z. It is built from exp(-z)."
        ),
    ),
    cases=scores,
    further=whole_scores,
    extremes=far_scores,
    arrays=score_arrays,
    plain=plain_sigmoid,
    stability="Arrange it so that `exp` never gets a large positive number.",
)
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
    "derivative-for-value",
    "This is the slope of the sigmoid, not the sigmoid.",
    {"1 / (1 + np.exp(-z))": "np.exp(-z) / (1 + np.exp(-z)) ** 2"},
)
sigmoid.slip(
    "clipped",
    "The score is cut off at a size that ordinary inputs reach.",
    *({"(-z)": f"(-np.clip(z, -{size}, {size}))"} for size in (1, 2, 3, 4)),
)


def examples(draw):
    for x, y, a, b in [
        (1, 1, 1, 0),
        (1, 0, 1, 0),
        (2, 1, 0.5, 1),
        (2, 0, -1, 0.5),
        (0, 1, 1, 0),
        (0, 0, 2, -1),
        (-2, 1, 2, -1),
        (2, 0, 2, 1),
        (2, 1, 2, 1),
        (-2, 0, 2, -1),
    ]:
        yield {"x": float(x), "y": y, "a": float(a), "b": float(b)}
    for index in range(40):
        yield {"x": draw.number(), "y": index % 2, **line(draw)}


def large_features(draw):
    for index in range(6):
        yield {"x": draw.number(-90, 90), "y": index % 2, "a": draw.number(-0.04, 0.04), "b": 0.7}


def far_examples(draw):
    return ({"x": float(z), "y": y, "a": 1.0, "b": 0.0} for z in FAR_SCORES for y in (0, 1))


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


def plain_element_cost(x, y, a, b):
    z = a * x + b
    p = sigmoid(z)
    if_one = -np.log(p)
    if_zero = -np.log(1 - p)
    return y * if_one + (1 - y) * if_zero


LOG_OF_P = (
    "Work from the score, not from p: the cost is log(1 + e^t) for some t, and `np.logaddexp`"
    " computes that safely."
)
BOTH_CASES = "y * if_one + (1 - y) * if_zero"

element_cost = Exercise(
    logistic.element_cost,
    hints=(
        "The cost is small when the model gave the true label a high probability.",
        "Find the score, then p. The model gave the true label p if y is 1; what if y is 0?",
        "Take minus the natural logarithm of the probability of the true label.",
    ),
    cases=examples,
    further=large_features,
    extremes=far_examples,
    plain=plain_element_cost,
    label="y",
    stability=LOG_OF_P,
)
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
    "The two cases are swapped: each label pays the cost of the other. Check the labels, and the"
    " sign of the score.",
    {BOTH_CASES: "(1 - y) * if_one + y * if_zero"},
)
element_cost.slip(
    "one-minus-log",
    "For y = 0 you take the logarithm first and subtract it from 1. The subtraction belongs"
    " inside.",
    {"np.log(1 - p)": "(1 - np.log(p))"},
    {"-np.log(1 - p)": "1 - np.log(p)"},
    {"np.log(1 - p)": "1 - np.log(p)"},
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
    "This is the gap between p and y, which belongs to the gradient. The cost takes a logarithm.",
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
    "In the form that works from the score, the term y*z has the wrong sign, or the exponent has.",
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
    "An epsilon or a clip guards the logarithm, and it is large enough to change ordinary costs.",
    *(
        {"np.log(p)": f"np.log(p + {e})", "np.log(1 - p)": f"np.log(1 - p + {e})"}
        for e in (0.1, 0.01, 1e-3, 1e-4, 1e-5)
    ),
    *({"sigmoid(z)": f"np.clip(sigmoid(z), {e}, 1 - {e})"} for e in (0.1, 0.05, 0.01)),
)
add_score_slips(element_cost)


def datasets(draw):
    yield sample([1, 2], [1, 0], 1, 0)
    yield sample([2], [1], 0.5, 1)
    yield sample([2], [0], -1, 0.5)
    yield sample([1, -2, 0.5], [1, 0, 0], 0.5, -1)
    yield sample([0, 1, 1, 1], [1, 0, 0, 1], 0, 0)
    yield sample([-2, 2], [1, 0], 2, 1)
    yield sample([1, 1, 1, -2, 0], [1, 1, 0, 0, 1], 1, 0.5)
    for size in (2, 3, 5):
        for label in (0, 1):
            yield {"x": draw.array(size), "y": np.full(size, label), **line(draw)}
    for size in (2, 2, 3, 3, 3, 4, 4, 5, 5, 5, 5, 7, 7, 8, 11, 12):
        yield {"x": draw.array(size), "y": draw.labels(size), **line(draw)}


def large_datasets(draw):
    yield {"x": draw.array(6, 0, 100), "y": draw.labels(6), "a": 0.07, "b": -3.0}
    yield sample([4000, -2500, 900], [0, 1, 1], 0.001, 0.2)
    yield from ({"x": draw.array(m), "y": draw.labels(m), **line(draw)} for m in (33, 300))
    x = draw.array(1100)
    yield sample(x, (x + draw.array(1100, -1, 1) > 0) * 1, 2.1, 0.3)


def far_datasets(draw):
    yield from (sample([z], [y], 1, 0) for z in FAR_SCORES for y in (0, 1))
    yield sample([-100, -3, 0.1, 4, 99], [1, 0, 1, 0, 0], 10, -0.5)


def plain_cost(x, y, a, b):
    costs = element_cost(x, y, a, b)
    return np.mean(costs)


cost = Exercise(
    logistic.cost,
    hints=(
        "You already have the cost of one example.",
        "Find the cost of each pair (x[i], y[i]), in a loop or all at once with arrays.",
        "Add up `element_cost` over the examples, and divide by how many there are.",
    ),
    cases=datasets,
    further=large_datasets,
    extremes=far_datasets,
    plain=plain_cost,
    examples=("x", "y"),
    mean=True,
    label="y",
    stability=LOG_OF_P,
)
cost.slip(
    "sum-not-mean", "You summed over the examples. The cost is their mean.", {"np.mean": "np.sum"}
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
    "The running total is divided inside the loop, so early examples are divided again and again.",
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
    {"element_cost(x, y, a, b)": "element_cost(x[y], 1, a, b) + element_cost(x[1 - y], 0, a, b)"},
)
cost.slip(
    "one-label-for-all",
    "One example's label is used for every example.",
    *({"(x, y, a, b)\n": f"(x, y[{index}], a, b)\n"} for index in (0, -1)),
)


def plain_gradient(x, y, a, b):
    z = a * x + b
    p = sigmoid(z)
    error = p - y
    da = np.mean(error * x)
    db = np.mean(error)
    return da, db


gradient = Exercise(
    logistic.gradient,
    hints=(
        "Derive it for one example first: chalkup derive logistic.dC_da",
        "Use the chain rule through p and z. Most of it cancels, and dC/dz is very short.",
        "Each example has an error, p - y. Weigh it by dz/da for da, by dz/db for db, and average.",
    ),
    cases=datasets,
    further=large_datasets,
    extremes=far_datasets,
    plain=plain_gradient,
    examples=("x", "y"),
    mean=True,
    label="y",
    parts=("da", "db"),
    stability="Cancel what you can on paper first, and never give `exp` a large positive number.",
)
gradient.slip(
    "sum-not-mean",
    "You summed over the examples. The cost is a mean, so its gradient is too.",
    {"da = np.mean": "da = np.sum", "db = np.mean": "db = np.sum"},
)
gradient.slip(
    "negated",
    "The sign is the wrong way round: this points downhill, and a gradient points uphill.",
    {"p - y": "y - p"},
)
gradient.slip(
    "x-missing", "The chain rule's last factor, dz/da, is missing from da.", {"error * x": "error"}
)
gradient.slip(
    "x-in-db",
    "db has a factor x. That is dz/da; dz/db is something else.",
    {"mean(error)": "mean(error * x)"},
)
gradient.slip(
    "wrong-inner-derivative",
    "The error is multiplied by the wrong thing. Differentiate the score itself, by a and by b.",
    *(
        {"error * x": f"error * {factor}"}
        for factor in ("a", "z", "y", "p", "a * x", "x**2", "abs(x)")
    ),
    {"mean(error)": "mean(error * b)"},
    {"error * x": "error * a", "mean(error)": "mean(error * b)"},
)
gradient.slip(
    "lost-brackets",
    "The error has lost its brackets, so x multiplies only one of its terms.",
    {"error * x": "p - y * x"},
    {"error * x": "p * x - y"},
)
gradient.slip(
    "sigmoid-missing",
    "The sigmoid is never applied. This is the gradient of linear regression.",
    {"sigmoid(z)": "z"},
)
gradient.slip(
    "sigmoid-twice", "The sigmoid is applied twice.", {"sigmoid(z)": "sigmoid(sigmoid(z))"}
)
gradient.slip(
    "squared-error-gradient",
    "There is an extra factor p(1 - p), as in the gradient of squared error. With cross-entropy it"
    " cancels.",
    {"p - y": "(p - y) * p * (1 - p)"},
    {"p - y": "2 * (p - y) * p * (1 - p)"},
)
gradient.slip(
    "sigmoid-slope-missing",
    "The chain rule skips a link: dC/dp is there, but not the sigmoid's slope dp/dz.",
    {"p - y": "(p - y) / (p * (1 - p))"},
)
gradient.slip(
    "slope-of-activation",
    "The sigmoid's slope is taken at p. It should be taken at the score.",
    {"p - y": "(p - y) / (p * (1 - p)) * sigmoid(p) * (1 - sigmoid(p))"},
)
gradient.slip(
    "label-for-probability",
    "The error uses the predicted label, 0 or 1. It needs the probability.",
    *({"sigmoid(z)": f"1.0 * (z {test} 0)"} for test in (">=", ">")),
)
gradient.slip(
    "one-case-only",
    "Only the case y = 1 is differentiated.",
    {"p - y": "p - 1"},
    {"p - y": "y * (p - 1)"},
)
gradient.slip(
    "one-case-only",
    "Only the case y = 0 is differentiated.",
    {"p - y": "p"},
    {"p - y": "(1 - y) * p"},
)
gradient.slip(
    "one-term-sign",
    "The examples of one label pull the wrong way. Check the sign of each case.",
    {"p - y": "abs(p - y)"},
    {"p - y": "-abs(p - y)"},
)
gradient.slip(
    "label-added", "The label is added to p. An error is a difference.", {"p - y": "p + y"}
)
gradient.slip(
    "cost-for-error",
    "The example's cost, or its squared error, stands where the cost's derivative belongs.",
    {"p - y": "element_cost(x, y, a, b)"},
    {"p - y": "(p - y) ** 2"},
)
gradient.slip(
    "product-of-means",
    "The errors and x are totalled apart and then multiplied. Multiply example by example first.",
    *({"np.mean(error * x)": f"np.mean(error) * np.{total}(x)"} for total in ("mean", "sum")),
)
gradient.slip(
    "outer-product",
    "Every label meets every example: an (m, 1) array was broadcast against an (m,) one.",
    *(
        {"p - y": f"({error}) * {scale}"}
        for error in ("p - y[:, None]", "p[:, None] - y")
        for scale in ("1", "len(x)")
    ),
)
gradient.slip(
    "divided-in-loop",
    "The running totals are divided inside the loop, so early examples are divided again and"
    " again.",
    {"p - y": "(p - y) * float(len(x)) ** -np.arange(len(x))[::-1]"},
)
gradient.slip(
    "integer-array",
    "Each example's error loses its fraction. An array made like y holds only integers.",
    {"p - y": "np.trunc(p - y)"},
    {"sigmoid(z)": "np.trunc(sigmoid(z))"},
)
gradient.slip(
    "finite-difference",
    "This is a coarse numerical estimate. Work the derivative out on paper, and code that.",
    *(
        {
            "da, db": (
                f"[(cost(x, y, a + h, b + k) - cost(x, y, a, b)) / {h} for h, k in {h} * np.eye(2)]"
            )
        }
        for h in (0.1, 0.01, 0.001)
    ),
)
gradient.slip(
    "step-not-gradient",
    "It returns the parameters after a step. Return the derivatives themselves.",
    *(
        {"return da, db": f"return a - {rate} * da, b - {rate} * db"}
        for rate in (1, 0.1, 0.01, 0.0005)
    ),
)
add_score_slips(gradient)


def run(data, learning_rate, threshold, max_iterations):
    settings = {"learning_rate": float(learning_rate), "threshold": threshold}
    return data | settings | {"max_iterations": max_iterations}


def overlapping(draw, centre, spread):
    """Classes that no line separates, so that descent settles even with no cap on its updates."""
    x = centre + spread * (
        np.array([-1.5, -0.6, -0.2, 0.3, 0.8, 1.4]) + draw.array(6, -0.15, 0.15, 2)
    )
    return {"x": x.round(3), "y": np.array([0, 1, 0, 1, 0, 1]) ^ draw.randrange(2)}


def descents(draw):
    yield run(sample([1, 2], [1, 0], 1, 0), 1, 0.05, 1)
    yield run(sample([1], [1], 0, 0), 1, 0.05, 1)
    yield run(sample([1, 2], [1, 0], 1, 0), 0.5, 0.05, 2)
    yield run(sample([1, 2], [1, 0], 1, 0.5), 0.5, 0.05, 0)
    for cap in (1, 2, 3, 5, 8):
        yield run(overlapping(draw, 0.4, 1) | line(draw, 1), draw.number(0.5, 1.2, 1), 0.02, cap)
    for centre, spread, a, b in [
        (0, 1, 1.5, 0.1),
        (0, 1, 0.2, -2),
        (0, 1, -1.5, 1.5),
        (0.8, 0.8, -1, -1),
        (-0.8, 0.8, 1, -1),
        (0, 0.6, 2, 0.5),
        (0.3, 1.5, 1.2, 2),
    ]:
        start = overlapping(draw, centre, spread) | {"a": float(a), "b": float(b)}
        yield run(start, draw.number(0.4, 0.7, 2), draw.number(0.04, 0.07, 3), 100)
    yield run(sample([0, 1, 2, 3], [0, 1, 0, 1], -1, -1), 0.5, 0.03, 100)
    yield run(sample([0, 1, 2, 3], [0, 1, 0, 1], 0, 0), 0.5, 0.03, 100)
    yield run(sample([-1, -1, 1, 1], [0, 1, 0, 1], 0.1, 0.1), 0.5, 0.05, 100)


def longer_descents(draw):
    yield run(overlapping(draw, 0.2, 1) | line(draw, 1), 1.5, 0.0, 30)
    yield run(overlapping(draw, 0.2, 1) | line(draw, 1), 0.004, 0.001, 1100)
    yield run(overlapping(draw, 0, 1) | line(draw, 1), 3, 1e-7, 100)
    yield run(sample([-2, -1, 1, 2, 2], [0, 1, 0, 1, 1], 1, 0), 7, 0.001, 4)
    yield run({"x": draw.array(150), "y": draw.labels(150), **line(draw)}, 0.8, 0.001, 3)
    # The defaults settle quickly on these, since db is zero by symmetry.
    yield {"x": np.array([-60.0, -60, 60, 60]), "y": np.array([0, 1, 0, 1]), "a": 0.05}
    yield {"x": np.array([-4.0, 4]), "y": np.array([0, 1]), "max_iterations": 50}


def far_descents(draw):
    return (run(sample([z, 1], [0, 1], 1, 0), 0.0001, 0.001, 2) for z in (40, -800, 800, -1000))


def plain_train(
    x, y, a=1.0, b=0.0, learning_rate=0.0005, threshold=0.001, max_iterations=5_000_000
):
    for _ in range(max_iterations):
        da, db = gradient(x, y, a, b)
        settled = abs(da) < threshold and abs(db) < threshold
        if settled:
            break
        a = a - learning_rate * da
        b = b - learning_rate * db
    return a, b


train = Exercise(
    logistic.train,
    hints=(
        "The gradient points uphill, and you want to go down.",
        "Loop at most max_iterations times: find the gradient, see whether to stop, take a step.",
        (
            "Get da and db from one call, and move each parameter by minus the learning rate times"
            " its derivative. Stop on `abs` of both."
        ),
    ),
    cases=descents,
    further=longer_descents,
    extremes=far_descents,
    plain=plain_train,
    also_right=(TEST_AFTER_UPDATE,),
    parts=("a", "b"),
    stability="Call your `gradient`, or never give `exp` a large positive number.",
)
add_descent_slips(train)


def points(draw):
    yield {"x": np.array([-1.0, 1.0]), "a": 1.0, "b": 0.0}
    yield {"x": np.array([0.0]), "a": 1.0, "b": 0.0}
    yield {"x": np.array([0.0, 1.0, 2.0]), "a": -2.0, "b": 2.0}
    yield {"x": np.array([3.0, -1.0, 0.5]), "a": 0.0, "b": 0.0}
    yield {"x": np.array([1.0, 2.0]), "a": 1.0, "b": 0.5}
    yield {"x": np.array([1.0, 2.0]), "a": -1.0, "b": -0.5}
    for size in (1, 3, 4, 4, 5, 5, 6, 6, 6, 6, 8, 8, 8, 8, 12, 20, 30, 30):
        yield {"x": draw.array(size, decimals=3), **line(draw, 2)}
    yield {"x": np.array([-0.01, 0.01, -1e-4, 1e-4, -1e-6, 1e-6]), "a": 1.0, "b": 0.0}


def many_points(draw):
    yield {"x": draw.array(1200, 0, 100), "a": 0.09, "b": -4.4}


def far_points(draw):
    return ({"x": np.array([z, 1.0]), "a": 1.0, "b": 0.0} for z in FAR_SCORES)


def plain_predict(x, a, b):
    z = a * x + b
    p = sigmoid(z)
    return p >= 0.5


predict = Exercise(
    logistic.predict,
    hints=(
        "Each entry of x has a score, and so a probability.",
        "Compare every probability with 0.5. A comparison on an array works entry by entry.",
        "Which score has a probability of exactly 0.5? Compare with that, and you need no sigmoid.",
    ),
    cases=points,
    further=many_points,
    extremes=far_points,
    plain=plain_predict,
    stability="The sign of the score decides, so no `exp` is needed.",
)
predict.slip(
    "tie-goes-to-zero",
    "At exactly p = 0.5 you predict 0, and the task asks for 1. Both `>` and rounding do that.",
    {">=": ">"},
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
        for level in (0.05, 0.1, 0.25, 0.3, 0.4, 0.45, 0.49, 0.51, 0.55, 0.6, 0.7, 0.75, 0.8, 0.9)
    ),
)
predict.slip(
    "threshold-from-data",
    "The threshold depends on the other points. Each point's label depends on that point alone.",
    *({"0.5": f"np.{middle}(p)"} for middle in ("mean", "median")),
)
predict.slip(
    "weight-sign-forgotten",
    "You compare x with the boundary -b/a. Dividing by a negative a turns the comparison round.",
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
