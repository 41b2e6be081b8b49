"""Known mistakes in features and hypotheses, as edits to the plain forms in `test_hypotheses`."""

from ..common.slips import each

JOINED = "np.column_stack([ones, X])"
POWERS = "range(1, degree + 1)"
BY_FEATURE = "np.stack([X**p for p in range(1, self.degree + 1)], axis=2).reshape(len(X), -1)"
CHAIN = "slope[:, None] * inner"
LINEAR_SCORES = "theta[0] + X @ theta[1:]"
LINEAR_SLOPES = "np.insert(X, 0, 1, axis=1)"


def add_design_slips(slip):
    slip(
        "ones-last",
        "The ones are in the last column. The intercept comes first.",
        {"[ones, X]": "[X, ones]"},
    )
    slip(
        "ones-missing",
        "No column of ones is added. NumPy's joins return a new array.",
        {JOINED: "X"},
    )
    slip(
        "zeros-for-ones",
        "The new column holds zeros, so the intercept has no effect.",
        {"np.ones": "np.zeros"},
    )
    slip(
        "row-for-column",
        "The ones are added as a row, which is a new example. They belong in a column.",
        *each(JOINED, "np.insert(X, 0, 1, axis=0)", "np.insert(X, len(X), 1, axis=0)"),
    )
    slip(
        "flattened",
        "The result is flat. `np.insert` and `np.append` flatten an array unless given an axis.",
        *each(JOINED, "np.insert(X, 0, 1)", "np.append(ones, X)"),
    )
    slip(
        "feature-overwritten",
        "The ones replace the first feature. They go in front of it.",
        {"[ones, X]": "[ones, X[:, 1:]]"},
    )
    slip(
        "too-many-ones",
        "A block of ones as wide as X is added. One column is enough.",
        {"len(X)": "X.shape"},
    )
    slip(
        "ones-second",
        "The ones are in column 1. The first column is 0.",
        {JOINED: "np.insert(X, 1, 1, axis=1)"},
    )
    slip(
        "integer-array",
        "The features lose their fractions in an array of integers.",
        {"[ones, X]": "[ones, np.trunc(X)]"},
    )


def _add_linear_in_theta_slips(slip, features, slopes):
    """`features` is the text of what the weights multiply, and `slopes` that of the derivative."""
    value = f"design_matrix({features}) @ theta"
    for slug, explanation, *forms in [
        ("intercept-missing", "The intercept theta[0] is left out.", "{} @ theta[1:]"),
        (
            "intercept-missing",
            "theta has one entry more than there are features: the intercept has no column yet.",
            "{} @ theta",
        ),
        (
            "intercept-last",
            "The last entry of theta is used as the intercept. It is the first.",
            "{} @ theta[:-1] + theta[-1]",
        ),
        ("intercept-sign", "The intercept is subtracted. Add it.", "{} @ theta[1:] - theta[0]"),
        (
            "weights-shifted",
            "The weights are read from theta[0] on. They start at theta[1].",
            "{} @ theta[:-1] + theta[0]",
            "{} @ theta[:-1]",
        ),
        (
            "intercept-repeated",
            "The intercept is added once for every feature. Add it after the sum.",
            "({} * theta[1:] + theta[0]).sum(axis=1)",
        ),
        (
            "element-wise-product",
            "`*` multiplies entry by entry, and adds nothing up. The matrix product is `@`.",
            "design_matrix({}) * theta",
            "{} * theta[1:] + theta[0]",
        ),
        (
            "wrong-axis",
            "The products are added up over the examples. Add up along each row.",
            "(design_matrix({}) * theta).sum(axis=0)",
            "(design_matrix({}) * theta).sum()",
        ),
        (
            "mean-not-sum",
            "The weighted features are averaged. Add them up.",
            "(design_matrix({}) * theta).mean(axis=1)",
        ),
        (
            "sigmoid-applied",
            "A sigmoid is applied. That is the logistic hypothesis's job.",
            "1 / (1 + np.exp(-design_matrix({}) @ theta))",
        ),
    ]:
        slip(slug, explanation, *({value: form.format(features)} for form in forms))
    for slug, explanation, *forms in [
        (
            "intercept-missing",
            "There is no column for the intercept, which is a parameter too.",
            "slopes[:, 1:]",
        ),
        (
            "intercept-last",
            "The intercept's column comes last. It belongs first, as in theta.",
            "np.roll(slopes, -1, axis=1)",
        ),
        (
            "intercept-slope",
            (
                "The intercept's column is wrong. How far does a prediction move when theta[0]"
                " grows by 1?"
            ),
            *(f"np.insert(slopes[:, 1:], 0, {wrong}, axis=1)" for wrong in ("0", "theta[0]")),
        ),
        (
            "derivative-in-x",
            "These are the parameters, which are slopes in the features. Differentiate in theta.",
            "theta",
            "theta[1:]",
            "np.tile(theta, (len(X), 1))",
            "np.tile(theta[1:], (len(X), 1))",
        ),
        (
            "theta-left-in",
            "Each column is still multiplied by its parameter. Differentiating removes it.",
            "slopes * theta",
        ),
        (
            "reduced-too-early",
            "The examples are combined. That is the cost's job: keep a row for each.",
            "slopes.sum(axis=0)",
            "slopes.mean(axis=0)",
        ),
        (
            "transposed",
            "Rows and columns have changed places. Give each example a row.",
            "slopes.T",
        ),
    ]:
        results = (f"return {form.replace('slopes', slopes)}\n" for form in forms)
        slip(slug, explanation, *each(f"return {slopes}\n", *results))


def add_linear_slips(slip):
    _add_linear_in_theta_slips(slip, "X", "design_matrix(X)")
    slip(
        "transposed",
        "theta is multiplied into the columns of the design matrix. Each row is an example.",
        {"design_matrix(X) @ theta": "theta @ design_matrix(X)"},
    )


def add_power_slips(slip):
    slip(
        "top-power-missing",
        "The highest power is missing. `range` leaves out its end.",
        {"degree + 1": "degree"},
        {"degree + 1": "max(degree, 2)"},
    )
    slip(
        "zeroth-power",
        "The powers start at 0, which gives columns of ones. Start at 1.",
        *each(POWERS, "range(degree + 1)", "range(degree)"),
    )
    slip(
        "ones-included",
        "There is a column of ones. `design_matrix` adds that later.",
        {"(blocks)": "([X[:, :1] ** 0, *blocks])"},
    )
    slip(
        "first-power-missing",
        "The features themselves are missing. Start at the first power.",
        {"range(1,": "range(2,"},
    )
    slip(
        "first-power-twice",
        "The features themselves are there twice.",
        {"(blocks)": "([X, *blocks])"},
    )
    slip(
        "top-power-only",
        "Only the highest power is there. Keep the lower ones too.",
        {"np.hstack(blocks)": "X**degree"},
    )
    slip(
        "grouped-by-feature",
        "The columns are grouped by feature. Group them by power.",
        {"np.hstack(blocks)": "np.stack(blocks, axis=2).reshape(len(X), -1)"},
    )
    slip(
        "highest-first",
        "The highest power comes first. Start with the lowest.",
        {"(blocks)": "(blocks[::-1])"},
    )
    slip(
        "wrong-axis",
        "The blocks are not joined side by side. Each example keeps one row.",
        *each("np.hstack", "np.vstack", "np.array"),
    )
    slip(
        "times-for-power",
        "X is multiplied by the exponent. A power is `**`.",
        {"X**power": "X * power"},
    )
    slip(
        "same-power",
        "Every block has the power `degree`. Use the loop's variable.",
        {"X**power": "X**degree"},
    )
    slip(
        "repeated-squaring",
        "Each block is the square of the last, so the powers go 1, 2, 4, 8.",
        {"X**power": "X ** 2 ** (power - 1)"},
    )


def add_polynomial_slips(slip):
    features = "polynomial_features(X, self.degree)"
    _add_linear_in_theta_slips(slip, features, "design_matrix(features)")
    slip(
        "power-rule",
        "The power rule differentiates in x. The derivative is in theta, where the powers are"
        " constants.",
        *each(
            f"= {features}",
            *(
                f"= np.hstack([{term} for p in range(1, self.degree + 1)])"
                for term in (
                    "p * X ** (p - 1)",
                    "p * X ** (p - 1) * theta[1:].reshape(self.degree, -1)[p - 1]",
                    "p * X**p",
                )
            ),
        ),
    )
    slip(
        "features-not-expanded",
        "This is the linear hypothesis's derivative. Each power has a parameter, and needs a"
        " column.",
        {"design_matrix(features)": "design_matrix(X)"},
    )
    slip(
        "grouped-by-feature",
        "The weights are matched to the powers feature by feature. They are grouped by power.",
        {f"({features})": f"({BY_FEATURE})"},
        {f"= {features}": f"= {BY_FEATURE}"},
    )
    slip(
        "ones-expanded",
        "The ones are added before the powers are taken, so there is a column of them for each"
        " power.",
        {"design_matrix(features)": "polynomial_features(design_matrix(X), self.degree)"},
    )


def add_logistic_slips(slip):
    slip(
        "sigmoid-missing",
        "These are the scores. Turn each into a probability.",
        {"sigmoid(scores)": "scores"},
    )
    slip(
        "sigmoid-twice",
        "The sigmoid is applied twice.",
        {"sigmoid(scores)": "sigmoid(sigmoid(scores))"},
    )
    slip(
        "slope-of-activation",
        "The sigmoid's slope is taken at p. It should be taken at the score.",
        {"sigmoid(z)": "sigmoid(sigmoid(z))"},
    )
    slip(
        "label-for-probability",
        "These are labels. The value is the probability.",
        {"sigmoid(scores)": "scores >= 0"},
    )
    slip(
        "assumes-linear",
        "The scores are worked out as a linear model's. Ask the underlying hypothesis for them.",
        {"scores = self.underlying.value(X, theta)": f"scores = {LINEAR_SCORES}"},
        {"z = self.underlying.value(X, theta)": f"z = {LINEAR_SCORES}"},
    )
    slip(
        "assumes-linear",
        "The design matrix stands for the scores' derivative, which holds only for a linear model."
        " Ask the underlying hypothesis.",
        *each("self.underlying.derivative(X, theta)", LINEAR_SLOPES, "X"),
    )
    slip(
        "assumes-linear",
        "The scores are taken to be the derivative times theta, which holds only if they are linear"
        " in theta. Ask for their value.",
        {"z = self.underlying.value(X, theta)": "z = self.underlying.derivative(X, theta) @ theta"},
    )
    slip(
        "sigmoid-slope-missing",
        "This is the derivative of the scores. The chain rule needs the sigmoid's slope too.",
        {CHAIN: "inner"},
    )
    slip(
        "inner-derivative-missing",
        "This is the sigmoid's slope alone. The chain rule needs the scores' derivative in theta"
        " too.",
        *each(CHAIN, "slope", "slope[:, None]"),
    )
    slip(
        "slope-of-score",
        "The sigmoid's slope is written in terms of the score. That short form is in terms of p.",
        {"p * (1 - p)": "z * (1 - z)"},
    )
    slip(
        "wrong-slope",
        "The factor for the sigmoid is not its slope. Derive it: chalkup derive"
        " logistic.sigmoid_prime",
        *each(
            "p * (1 - p)",
            "p",
            "1 - p",
            "p * (1 + p)",
            "1 - p**2",
            "p * (1 - z)",
            "z * (1 - p)",
            "p**2",
            "np.exp(-z) * p**3",
            "1 / (p * (1 - p))",
        ),
    )
    slip(
        "lost-brackets",
        "The factor 1 - p has lost its brackets.",
        {"p * (1 - p)": "p * 1 - p"},
        {CHAIN: "p[:, None] - p[:, None] * inner"},
    )
    slip(
        "wrong-axis",
        "The slopes scale the columns. Each belongs to an example, which is a row: make them a"
        " column first.",
        {"slope[:, None]": "slope"},
    )
    slip(
        "reduced-too-early",
        "The examples are combined. That is the cost's job: keep a row for each.",
        *each(CHAIN, "slope @ inner", "slope @ inner / len(X)"),
    )
    slip(
        "dot-for-product",
        "The slopes of all the examples are added into one number. Multiply entry by entry.",
        {"p * (1 - p)": "np.full(len(p), p @ (1 - p))"},
    )
    slip(
        "chain-added",
        "The two links of the chain rule are added. Multiply them.",
        {"] * inner": "] + inner"},
    )
    slip(
        "transposed",
        "Rows and columns have changed places. Give each example a row.",
        {CHAIN: "slope * inner.T"},
    )
    slip(
        "sigmoid-of-derivative",
        "The sigmoid is applied to the scores' derivative. The chain rule multiplies by its slope"
        " at the scores.",
        *each(CHAIN, "sigmoid(inner)", "sigmoid(inner) * (1 - sigmoid(inner))"),
    )
    slip(
        "keeps-state",
        "`derivative` uses the probabilities from the last call of `value`.",
        {
            "return sigmoid(scores)": "self.p = sigmoid(scores)\n        return self.p",
            "p = sigmoid(z)": "p = self.p",
        },
    )
