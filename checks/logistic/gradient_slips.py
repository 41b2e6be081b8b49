"""Known mistakes in the gradient."""

from .model_slips import add_score_slips


def add_gradient_slips(gradient):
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
        "x-missing",
        "The chain rule's last factor, dz/da, is missing from da.",
        {"error * x": "error"},
    )
    gradient.slip(
        "x-in-db",
        "db has a factor x. That is dz/da; dz/db is something else.",
        {"mean(error)": "mean(error * x)"},
    )
    gradient.slip(
        "wrong-inner-derivative",
        "The error is multiplied by the wrong thing. Differentiate the score itself, by a and"
        " by b.",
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
        "There is an extra factor p(1 - p), as in the gradient of squared error. With cross-entropy"
        " it cancels.",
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
        "The errors and x are totalled apart and then multiplied. Multiply example by example"
        " first.",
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
        "shared-accumulator",
        "da and db are added up in one place. `da = db = ...` gives one array two names.",
        {"return da, db": "return da + db, da + db"},
    )
    gradient.slip(
        "finite-difference",
        "This is a coarse numerical estimate. Work the derivative out on paper, and code that.",
        *(
            {
                "da, db": (
                    f"[(cost(x, y, a + h, b + k) - cost(x, y, a, b)) / {h} for h, k in {h} *"
                    " np.eye(2)]"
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
