"""The mistakes of fitting a straight line."""


def add_predict_slips(predict):
    for slug, explanation, *forms in [
        ("intercept-missing", "The intercept b is left out.", "a * x"),
        ("slope-missing", "The slope a is left out.", "x + b"),
        (
            "intercept-sign",
            "The intercept has the wrong sign. After a minus, the prediction needs brackets.",
            "a * x - b",
        ),
        (
            "slope-brackets",
            "The slope multiplies the intercept too. It is for x alone.",
            "a * (x + b)",
        ),
        ("swapped-parameters", "a and b have changed places: a is the slope.", "b * x + a"),
        ("wrong-operator", "a is added to x, where it should multiply it.", "a + x + b"),
        ("wrong-operator", "b multiplies the rest, where it should be added.", "a * x * b"),
        (
            "logistic-model",
            (
                "A sigmoid is applied, as in logistic regression. Here the line itself is the"
                " prediction."
            ),
            "1 / (1 + np.exp(-(a * x + b)))",
        ),
        (
            "labels-not-values",
            "The predictions are turned into labels. A regression predicts a number.",
            *(f"1.0 * (a * x + b >= {level})" for level in (0, 0.5)),
        ),
        (
            "examples-combined",
            "The examples are combined into one number. Each gets a prediction of its own.",
            "np.sum(a * x) + b",
            "np.sum(a * x + b)",
            "np.mean(a * x + b)",
        ),
    ]:
        predict.slip(slug, explanation, *({"a * x + b": form} for form in forms))
    predict.slip(
        "first-example-only",
        "Only the first entry gets a prediction. Is the `return` inside the loop?",
        {"a * x + b": "a * x[:1] + b"},
        {"a * x + b": "a * x[0] + b"},
    )
    predict.slip(
        "last-example-only",
        "Only the last entry's prediction is returned. Collect each one inside the loop.",
        {"a * x + b": "a * x[-1:] + b"},
        {"a * x + b": "a * x[-1] + b"},
    )


def add_cost_slips(cost):
    cost.slip(
        "lost-brackets",
        "The intercept has the wrong sign. A prediction that follows a minus needs brackets.",
        {"p - y": "a * x - b - y"},
    )
    cost.slip(
        "half-missing",
        "This is the whole mean squared error. The task asks for half of it, which makes the"
        " gradient tidy.",
        {"(2 * len(x))": "len(x)"},
    )
    cost.slip(
        "sum-not-mean",
        "You summed over the examples. The cost is built from their mean.",
        {"(2 * len(x))": "2"},
    )
    cost.slip(
        "sum-not-mean",
        "This is the plain sum of the squared errors. Take their mean, and halve it.",
        {"(2 * len(x))": "1"},
    )
    cost.slip(
        "lost-brackets",
        "The number of examples multiplies where it should divide. Python reads `1/2*m` as"
        " `(1/2)*m`.",
        {"(2 * len(x))": "2 * len(x)"},
    )
    cost.slip(
        "square-missing",
        "The errors are not squared, so those above the line cancel those below. A power is `**`.",
        *({"error**2": form} for form in ("error", "-error", "error * 2", "-error * 2")),
    )
    cost.slip(
        "absolute-error",
        "This uses the size of each error. The task asks for its square.",
        {"error**2": "abs(error)"},
        {"error**2": "2 * abs(error)"},
    )
    cost.slip(
        "squared-too-late",
        "The errors are added up first and squared afterwards. Square each one, then add.",
        {"np.sum(error**2)": "np.sum(error) ** 2"},
        {"np.sum(error**2)": "np.sum(error) ** 2 / len(x)"},
    )
    cost.slip(
        "square-misplaced",
        "The square is not around the whole error. Check the brackets.",
        *({"error**2": form} for form in ("p - y**2", "p**2 - y", "p**2 - y**2", "y - p**2")),
    )
    cost.slip(
        "root-taken",
        "There is a square root in it, as in RMSE or a norm. The cost keeps the squares.",
        {"np.sum(error**2)": "np.linalg.norm(error)"},
        *(
            {"total / (2 * len(x))": form}
            for form in ("(total / len(x)) ** 0.5", "(total / len(x)) ** 0.5 / 2")
        ),
    )
    cost.slip(
        "errors-centred",
        "This is the variance of the errors. It forgives a line that is too high or too low"
        " everywhere.",
        {"error**2": "(error - error.mean()) ** 2"},
    )
    cost.slip("target-added", "The target is added. An error is a difference.", {"p - y": "p + y"})
    cost.slip(
        "error-against-x", "The predictions are compared with x, not with y.", {"p - y": "p - x"}
    )
    cost.slip(
        "outer-product",
        "Every target meets every prediction: an (m, 1) array was broadcast against an (m,) one.",
        {"p - y": "p[:, None] - y"},
        {"p - y": "p[:, None] - y", "np.sum(error**2)": "np.sum(error**2) / len(x)"},
    )
    cost.slip(
        "divided-in-loop",
        "The running total is divided inside the loop, so early examples are divided again and"
        " again.",
        {"np.sum(error**2)": "error**2 @ (2.0 * len(x)) ** -np.arange(len(x))[::-1]"},
        {"np.sum(error**2)": "error**2 @ (1.0 * len(x)) ** -np.arange(len(x))[::-1]"},
    )


def add_gradient_slips(gradient):
    gradient.slip(
        "lost-brackets",
        "The intercept has the wrong sign. A prediction that follows a minus needs brackets.",
        {"p - y": "a * x - b - y"},
    )
    gradient.slip(
        "half-missing",
        "This is twice the gradient. The cost carries a 1/2, which cancels the 2 from the square.",
        {"p - y": "2 * (p - y)"},
    )
    gradient.slip(
        "half-kept",
        "This is half the gradient. Differentiating the square brings a 2, which cancels the 1/2.",
        {"p - y": "(p - y) / 2"},
    )
    gradient.slip(
        "x-missing",
        "The chain rule's last factor is missing from da: how fast the prediction changes with a.",
        {"error * x": "error"},
    )
    gradient.slip(
        "x-in-db",
        "db has a factor x. That is how fast the prediction changes with a, not with b.",
        {"mean(error)": "mean(error * x)"},
    )
    gradient.slip(
        "wrong-inner-derivative",
        "The error is multiplied by the wrong thing. Differentiate the prediction itself, by a and"
        " by b.",
        *(
            {"error * x": f"error * {factor}"}
            for factor in ("a", "y", "p", "a * x", "x**2", "abs(x)")
        ),
        {"mean(error)": "mean(error * b)"},
        {"error * x": "error * a", "mean(error)": "mean(error * b)"},
    )
    gradient.slip(
        "square-kept",
        "The error is still squared. Differentiating lowers the power.",
        {"p - y": "(p - y) ** 2"},
        {"p - y": "(p - y) ** 2 / 2"},
    )
    gradient.slip(
        "sign-lost",
        "The errors lose their signs, and the sign is what says which way to move.",
        {"p - y": "abs(p - y)"},
    )
    gradient.slip(
        "absolute-error",
        "Only the sign of each error counts. That is the gradient of absolute error, not squared"
        " error.",
        {"p - y": "np.sign(p - y)"},
    )
    gradient.slip(
        "outer-product",
        "Every target meets every prediction: an (m, 1) array was broadcast against an (m,) one.",
        *(
            {"p - y": f"({error}) * {scale}"}
            for error in ("p - y[:, None]", "p[:, None] - y")
            for scale in ("1", "len(x)")
        ),
    )


def add_closed_form_slips(closed_form):
    closed_form.slip(
        "not-centred",
        "The slope is that of a line through the origin. With an intercept, measure x and y from"
        " their means.",
        {"x - np.mean(x)": "x", "y - np.mean(y)": "y"},
        {"x - np.mean(x)": "x", "y - np.mean(y)": "y", "np.mean(y) - a * np.mean(x)": "0.0"},
    )
    closed_form.slip(
        "not-centred",
        "Only one half of the slope's fraction measures from the means. Both must.",
        {"dx**2": "x**2"},
        {"dx * dy": "x * y"},
    )
    closed_form.slip(
        "mixed-counts",
        "The covariance and the variance divide by different counts. `np.cov` uses m - 1, and"
        " `np.var` uses m.",
        {"top / bottom": "top / bottom * len(x) / (len(x) - 1)"},
        {"top / bottom": "top / bottom / len(x) * (len(x) - 1)"},
    )
    closed_form.slip(
        "sum-against-mean",
        "One half of the slope's fraction is a sum, and the other a mean.",
        {"top = np.sum": "top = np.mean"},
        {"bottom = np.sum": "bottom = np.mean"},
    )
    closed_form.slip(
        "count-missing",
        "In the form with raw sums, a factor of the number of examples is missing.",
        *(
            {
                "np.sum(dx * dy)": f"x @ y - {middle}(x) * {middle}(y)",
                "np.sum(dx**2)": f"x @ x - {middle}(x) ** 2",
            }
            for middle in ("np.sum", "np.mean")
        ),
    )
    closed_form.slip(
        "wrong-variance",
        "The slope divides by the spread of y. It is the spread of x that belongs there.",
        {"dx**2": "dy**2"},
    )
    closed_form.slip(
        "deviation-for-variance",
        "The slope divides by how far x strays, not by the square of that.",
        {"np.sum(dx**2)": "len(x) * np.std(x)"},
        {"np.sum(dx**2)": "np.linalg.norm(dx)"},
        {"dx**2": "abs(dx)"},
    )
    closed_form.slip(
        "correlation-for-slope",
        "This is the correlation, which has no units. A slope is in units of y for each unit of x.",
        {"np.sum(dx**2)": "np.linalg.norm(dx) * np.linalg.norm(dy)"},
    )
    closed_form.slip(
        "correlation-missing",
        "The slope is just the ratio of the two spreads. It ignores whether y rises or falls"
        " with x.",
        {"top / bottom": "np.std(y) / np.std(x)"},
    )
    closed_form.slip(
        "upside-down", "The slope's fraction is upside down.", {"top / bottom": "bottom / top"}
    )
    closed_form.slip(
        "slope-sign",
        "The slope has the wrong sign. Subtract in the same order for x as for y.",
        {"top / bottom": "-top / bottom"},
    )
    closed_form.slip(
        "two-points-only",
        "The slope comes from two points alone. Every example has a say in it.",
        *(
            {"top / bottom": f"(y[{i}] - y[{j}]) / (x[{i}] - x[{j}])"}
            for i, j in (("-1", "0"), ("x.argmax()", "x.argmin()"))
        ),
    )
    closed_form.slip(
        "misses-mean-point",
        "The slope is right, but not the intercept. The best line passes through the point of the"
        " two means.",
        *(
            {"np.mean(y) - a * np.mean(x)": form}
            for form in (
                "np.mean(y) + a * np.mean(x)",
                "a * np.mean(x) - np.mean(y)",
                "np.mean(x) - a * np.mean(y)",
                "np.mean(y) - np.mean(x)",
                "(np.mean(y) - a) * np.mean(x)",
                "np.sum(y) - a * np.sum(x)",
                "np.sum(y) - a * np.mean(x)",
                "y[0] - a * x[0]",
                "np.mean(y)",
                "0.0",
            )
        ),
    )
