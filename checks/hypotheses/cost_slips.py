"""Known mistakes in costs, as edits to the plain forms in `test_hypotheses`."""

from ..common.slips import each
from .model_slips import LINEAR_SCORES, LINEAR_SLOPES

SLOPES = "self.hypothesis.derivative(X, theta)"
CHAIN = "slopes.T @ error"
BOTH_CASES = "y * if_one + (1 - y) * if_zero"
BY_P = "(p - y) / (p * (1 - p))"
IS_LOGISTIC = "hasattr(self.hypothesis, 'underlying')"
SCORES = "self.hypothesis.underlying"


def _add_mean_and_chain_slips(slip):
    slip("sum-not-mean", "You summed over the examples. The cost is a mean.", {"np.mean": "np.sum"})
    slip(
        "sum-not-mean",
        "You summed over the examples. The cost is a mean, so its gradient is too.",
        {" / len(y)": ""},
    )
    slip(
        "wrong-count",
        "The total is divided by a count that is not the number of examples.",
        *(
            edits
            for count in ("len(theta)", "X.shape[1]", "X.size")
            for edits in ({"len(y)": count}, {"np.mean(costs)": f"np.sum(costs) / {count}"})
        ),
    )
    for kept, which in (("[1:]", "first"), ("[:-1]", "last")):
        slip(
            "example-skipped",
            f"The {which} example is left out. Check the range of the loop.",
            {"np.mean(costs)": f"np.sum(costs{kept}) / len(y)"},
            {CHAIN: f"slopes{kept}.T @ error{kept}"},
        )
    slip(
        "last-example-only",
        "Only the last example counts. Is the total overwritten in the loop?",
        {"np.mean(costs)": "costs[-1] / len(y)"},
        {CHAIN: "slopes[-1] * error[-1]"},
    )
    slip(
        "first-example-only",
        "Only the first example counts. Is a `return` in the loop?",
        {"np.mean(costs)": "costs[0] / len(y)"},
        {CHAIN: "slopes[0] * error[0]"},
    )
    slip(
        "negated",
        "The sign is the wrong way round: this points downhill, and a gradient points uphill.",
        {"@ error": "@ -error"},
    )
    slip(
        "transposed",
        "The derivative is multiplied the wrong way round. The sum must run over the examples,"
        " which are its rows.",
        {"slopes.T": "slopes"},
    )
    slip(
        "wrong-axis",
        "The errors scale the derivative's columns. Each belongs to an example, which is a row.",
        {CHAIN: "(slopes * error).sum(axis=0)"},
    )
    slip(
        "wrong-axis",
        "The products are added up over the parameters too, or instead. Add up over the examples"
        " only.",
        *each(
            CHAIN,
            "(slopes.T * error).sum()",
            "(slopes.T * error).sum(axis=0)",
            "(slopes.T * error).mean(axis=0) * len(y)",
            "(slopes.T * error).mean() * len(y)",
        ),
    )
    slip(
        "product-of-means",
        "The errors and the derivative are totalled apart. Multiply example by example first.",
        *each(CHAIN, "slopes.sum(axis=0) * error.mean()", "slopes.sum(axis=0) * error.sum()"),
    )
    slip(
        "inner-derivative-missing",
        "The hypothesis's derivative is never used, so the chain rule stops at the predictions.",
        *each(CHAIN, "error", "error * len(y)", "error.sum()"),
    )
    slip(
        "outer-derivative-missing",
        "This is the mean of the hypothesis's derivative. Weigh each row by how its prediction"
        " moves the cost.",
        {CHAIN: "slopes.sum(axis=0)"},
    )


def add_squared_error_slips(slip):
    _add_mean_and_chain_slips(slip)
    slip(
        "half-missing",
        "This is the mean squared error. The task asks for half of it.",
        {") / 2": ")"},
    )
    slip(
        "half-missing",
        "The gradient is twice too large. The cost's 1/2 cancels the 2 from the square.",
        {"h - y": "2 * (h - y)"},
    )
    slip(
        "halved",
        "The gradient still has the cost's 1/2. The 2 from the square cancels it.",
        {"h - y": "(h - y) / 2"},
    )
    slip(
        "lost-brackets",
        "You multiply by the number of examples. `/ 2 * m` is not `/ (2 * m)`.",
        {"np.mean(costs) / 2": "np.sum(costs) / 2 * len(y)"},
    )
    slip(
        "lost-brackets",
        "The square does not cover the whole error.",
        *each("(predictions - y) ** 2", "predictions - y**2", "predictions**2 - y**2"),
    )
    slip(
        "not-squared",
        "The errors are not squared.",
        *each(
            "(predictions - y) ** 2",
            "predictions - y",
            "y - predictions",
            "abs(predictions - y)",
            "(predictions - y) * 2",
        ),
    )
    slip(
        "not-squared",
        "A root is taken. A norm must be squared to give the sum of squares.",
        *each(
            "np.mean(costs) / 2",
            "np.sum(costs) ** 0.5 / len(y) / 2",
            "np.mean(costs) ** 0.5 / 2",
            "np.mean(costs / 2) ** 0.5",
        ),
    )
    slip(
        "squared-too-late",
        "The errors are added up and then squared, so they can cancel. Square each one first.",
        *each(
            "(predictions - y) ** 2",
            "np.mean(predictions - y) ** 2",
            "np.sum(predictions - y) ** 2 / len(y)",
        ),
    )
    slip(
        "label-added",
        "y is added to the prediction. An error is a difference.",
        {"predictions - y": "predictions + y"},
        {"h - y": "h + y"},
    )
    slip(
        "outer-product",
        "Every target meets every prediction: an (m, 1) array was broadcast against an (m,) one.",
        *each(
            "(predictions - y) ** 2",
            "(predictions[:, None] - y) ** 2",
            "(predictions[:, None] - y) ** 2 * len(y)",
        ),
    )
    slip(
        "cost-for-error",
        "The squared or absolute error stands where the error itself belongs.",
        *each("h - y", "(h - y) ** 2", "(h - y) ** 2 / 2", "abs(h - y)"),
    )
    slip(
        "assumes-linear",
        "The design matrix or X stands for the predictions' derivative. Ask the hypothesis for it:"
        " it need not be linear.",
        *each(SLOPES, LINEAR_SLOPES, "X"),
    )
    slip(
        "assumes-linear",
        "The predictions are worked out as if they were linear in theta. Ask the hypothesis for"
        " them.",
        *(
            {f"{name} = self.hypothesis.value(X, theta)": f"{name} = {form}"}
            for name in ("predictions", " h")
            for form in (LINEAR_SCORES, f"{SLOPES} @ theta")
        ),
        {" h = self.hypothesis.value(X, theta)": f" h = {LINEAR_SCORES}", SLOPES: LINEAR_SLOPES},
    )


def _when_logistic(result, *forms):
    """Slips in only the branch that works from the scores."""
    return ({f"return {result}": f"return {form} if {IS_LOGISTIC} else {result}"} for form in forms)


def add_cross_entropy_slips(slip):
    _add_mean_and_chain_slips(slip)
    _add_log_loss_slips(slip)
    _add_log_loss_gradient_slips(slip)
    _add_other_branch_slips(slip)


def _add_log_loss_slips(slip):
    slip(
        "likelihood-not-loss",
        "The sign is the wrong way round: this is the log-likelihood, and the cost is minus that.",
        {BOTH_CASES: f"-({BOTH_CASES})"},
    )
    slip(
        "one-term-sign",
        "One label's term has the wrong sign. Does the minus reach both?",
        {"-np.log(h)": "np.log(h)"},
        {"-np.log(1 - h)": "np.log(1 - h)"},
    )
    slip(
        "labels-swapped",
        "Each label pays the cost of the other.",
        {BOTH_CASES: "(1 - y) * if_one + y * if_zero"},
    )
    slip(
        "one-case-only",
        "Only one of the two labels is ever charged.",
        *each(BOTH_CASES, "y * if_one", "(1 - y) * if_zero"),
    )
    slip(
        "label-ignored",
        "The label makes no difference to the cost.",
        *each(BOTH_CASES, "if_one", "if_one + if_zero"),
    )
    slip(
        "one-minus-log",
        "For y = 0 you take the logarithm first and subtract it from 1. The subtraction belongs"
        " inside.",
        {"np.log(1 - h)": "(1 - np.log(h))"},
    )
    slip(
        "halved",
        "The 1/2 belongs to squared error, not to cross-entropy.",
        {"np.mean(costs)": "np.mean(costs) / 2"},
        {"/ len(y)": "/ len(y) / 2"},
    )
    slip(
        "log-base",
        "The logarithm has the wrong base. Use the natural one, `np.log`.",
        *({"np.mean(costs)": f"np.mean(costs) / np.log({base})"} for base in (2, 10)),
    )
    slip(
        "squared-error",
        "This is squared error. The task asks for cross-entropy.",
        *each(BOTH_CASES, "(h - y) ** 2", "(h - y) ** 2 / 2"),
    )
    slip(
        "outer-product",
        "Every label meets every example: an (m, 1) array was broadcast against an (m,) one.",
        {"if_one = ": "h = h[:, None]\n        if_one = "},
    )
    slip(
        "one-term-averaged",
        "Only one of the two terms is divided by the number of examples.",
        *each(
            "np.mean(costs)",
            "np.sum(y * costs) + np.mean((1 - y) * costs)",
            "np.mean(y * costs) + np.sum((1 - y) * costs)",
        ),
    )
    slip(
        "sigmoid-twice",
        "A sigmoid is applied to the hypothesis's values, which are probabilities already.",
        {"if_one = ": "h = 1 / (1 + np.exp(-h))\n        if_one = "},
        *_when_logistic("np.mean(costs)", "np.mean(np.logaddexp(0, h) - y * h)"),
    )
    slip(
        "large-epsilon",
        "An epsilon or a clip guards the logarithm, and it is large enough to change ordinary"
        " costs.",
        *(
            {"log(h)": f"log(h + {e})", "log(1 - h)": f"log(1 - h + {e})"}
            for e in (0.01, 1e-3, 1e-4, 1e-5)
        ),
    )
    z = f"{SCORES}.value(X, theta)"
    slip(
        "logit-form",
        "In the form that works from the scores, a sign is wrong.",
        *_when_logistic(
            "np.mean(costs)",
            *(
                f"np.mean(np.logaddexp(0, {form} * {z})"
                for form in (f"{z}) + y", f"-{z}) - y", f"-{z}) + y")
            ),
        ),
    )
    slip(
        "signed-labels",
        "This form of the cost needs labels of -1 and +1. Here they are 0 and 1.",
        *_when_logistic("np.mean(costs)", f"np.mean(np.logaddexp(0, -y * {z}))"),
    )
    slip(
        "sum-not-mean",
        "For a logistic hypothesis, you sum over the examples. The cost is a mean.",
        *_when_logistic("np.mean(costs)", "np.sum(costs)"),
        *_when_logistic(f"{CHAIN} / len(y)", CHAIN),
    )


def _add_other_branch_slips(slip):
    for slug, fault, factor in [
        ("sum-not-mean", "you sum over the examples. The cost is a mean", "len(y)"),
        ("negated", "the sign is the wrong way round", "-1"),
    ]:
        slip(
            slug,
            f"For a hypothesis that is not logistic, {fault}.",
            *(
                {result: f"{result} * (1 if {IS_LOGISTIC} else {factor})"}
                for result in ("np.mean(costs)", CHAIN)
            ),
        )


def _add_log_loss_gradient_slips(slip):
    slip(
        "cancelled-too-early",
        "The error p - y is dC/dz, but it is multiplied by the derivative of p. So the sigmoid's"
        " slope is counted twice. With the derivative of p, use dC/dp.",
        {BY_P: "p - y"},
        {BY_P: f"p - y if {IS_LOGISTIC} else {BY_P}"},
    )
    slip(
        "assumes-logistic",
        "It is right for a logistic hypothesis. For any other, nothing cancels: the derivative of p"
        " goes with dC/dp, not with p - y.",
        {BY_P: f"{BY_P} if {IS_LOGISTIC} else p - y"},
    )
    slip(
        "assumes-linear",
        "This is the gradient of plain logistic regression. The scores need not be linear: ask for"
        " their derivative.",
        *({BY_P: "p - y", SLOPES: slopes} for slopes in (LINEAR_SLOPES, "X")),
        *_when_logistic(f"{CHAIN} / len(y)", f"(p - y) @ {LINEAR_SLOPES} / len(y)"),
    )
    slip(
        "sigmoid-slope-missing",
        "dC/dp is multiplied by the derivative of the scores, so the chain rule skips the sigmoid.",
        {SLOPES: "getattr(self.hypothesis, 'underlying', self.hypothesis).derivative(X, theta)"},
    )
    slip(
        "sigmoid-missing",
        "The error is the score minus y. It needs the probability.",
        *_when_logistic(
            f"{CHAIN} / len(y)",
            f"({SCORES}.value(X, theta) - y) @ {SCORES}.derivative(X, theta) / len(y)",
        ),
    )
    slip(
        "negated",
        "For a logistic hypothesis the sign is the wrong way round. A gradient points uphill.",
        {BY_P: f"{BY_P} * (-1 if {IS_LOGISTIC} else 1)"},
    )
    slip(
        "one-term-sign",
        "The examples of one label pull the wrong way. Differentiating log(1 - p) brings out a"
        " minus.",
        *(
            {BY_P: f"{sign}abs({BY_P}){branch}"}
            for sign in ("", "-")
            for branch in ("", f" if not {IS_LOGISTIC} else {BY_P}")
        ),
    )
    slip(
        "lost-brackets",
        "The denominator of dC/dp has lost its brackets, so only p divides.",
        *each(BY_P, "(p - y) / p * (1 - p)", f"{BY_P} if {IS_LOGISTIC} else (p - y) / p * (1 - p)"),
    )
    slip(
        "one-case-only",
        "Only one label's cost is differentiated.",
        *each(BY_P, "-y / p", "-1 / p", "(1 - y) / (1 - p)"),
    )
    slip(
        "wrong-slope",
        "dC/dp is wrong: check its denominator against the cost of each label.",
        *each(BY_P, "(p - y) / p", "(p - y) / (1 - p)", "(p - y) * p * (1 - p)"),
    )
