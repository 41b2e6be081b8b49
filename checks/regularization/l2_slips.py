"""The mistakes of an L2 penalty: in a cost, in its gradient and in ridge's equations."""

INTERCEPT_PENALISED = "The intercept is penalised along with the weights. Leave theta[0] out."
WRONG_ONE_SPARED = "The penalty spares the wrong entries of theta. Only the first is the intercept."


def add_score_slips(exercise):
    exercise.slip(
        "ones-missing",
        "theta has one more entry than X has columns. X has no column of ones to meet the intercept"
        " until you add one.",
        *({"theta[0] + X @ theta[1:]": product} for product in ("X @ theta", "np.dot(X, theta)")),
    )
    for slug, explanation, score in [
        (
            "intercept-missing",
            "The intercept theta[0] is left out of the scores, or set to 0 before they are found.",
            "X @ theta[1:]",
        ),
        (
            "intercept-last",
            "The scores take the last entry of theta as the intercept. It is the first.",
            "theta[-1] + X @ theta[:-1]",
        ),
        (
            "intercept-for-each-feature",
            "The intercept is added once for each feature. A score has it once.",
            "X.shape[1] * theta[0] + X @ theta[1:]",
        ),
        (
            "weights-shifted",
            "Feature j meets theta[j]. The intercept comes first, so its weight is theta[j + 1].",
            "theta[0] + X @ theta[:-1]",
        ),
    ]:
        exercise.slip(slug, explanation, {"theta[0] + X @ theta[1:]": score})


def _add_factor_slips(exercise, factor):
    """`factor` is the text of what multiplies the penalty's sum."""
    for slug, explanation, *changes in [
        ("penalty-missing", "The penalty has no effect: lam changes nothing.", "0"),
        ("penalty-sign", "The penalty is subtracted, so it rewards large weights.", "-1"),
        ("penalty-not-averaged", "The penalty is not divided by the number of examples.", "m"),
        ("penalty-averaged-twice", "The penalty is divided by m twice.", "1 / m"),
        (
            "penalty-times-m",
            (
                "The penalty is multiplied by m, not divided by it. Python reads `lam/2*m` as"
                " `(lam/2)*m`."
            ),
            "m**2",
        ),
        ("lam-squared", "lam is squared. It enters the penalty as it is.", "lam"),
        (
            "wrong-count",
            (
                "The penalty is divided by the number of features or parameters. m counts the"
                " examples."
            ),
            "m / len(theta)",
            "m / X.shape[1]",
        ),
        (
            "penalty-mean-of-weights",
            "The penalty averages over the weights. It should add them up.",
            "1 / X.shape[1]",
        ),
    ]:
        exercise.slip(slug, explanation, *({factor: f"{factor} * {change}"} for change in changes))


def add_penalty_slips(cost):
    slip, squares = cost.slip, "np.sum(theta[1:] ** 2)"
    slip("intercept-penalised", INTERCEPT_PENALISED, {"theta[1:] **": "theta **"})
    slip(
        "wrong-entry-spared",
        WRONG_ONE_SPARED,
        *({"theta[1:] **": f"theta[{kept}] **"} for kept in (":-1", "2:", "1:-1", "1", "-1", "0")),
    )
    _add_factor_slips(cost, "lam / (2 * m)")
    slip("half-missing", "The penalty is twice too large: its 1/2 is missing.", {"(2 * m)": "m"})
    slip(
        "penalty-not-averaged",
        "The penalty is lam times the squares, with no 1/(2m).",
        {"lam / (2 * m)": "lam"},
    )
    slip(
        "norm-not-squared",
        "The penalty uses the length of the weights. It should use the square of that length.",
        {squares: "np.linalg.norm(theta[1:])"},
    )
    slip(
        "l1-for-l2",
        "The penalty uses absolute values, which makes it L1. L2 uses squares.",
        {squares: "np.sum(abs(theta[1:]))"},
    )
    slip(
        "square-missing",
        "The weights are not squared, so a negative one lowers the cost. A power is `**`.",
        {"** 2": "* 1"},
        {"** 2": "* 2"},
    )
    slip(
        "squared-too-late",
        "The weights are added up first and squared afterwards. Square each one, then add.",
        {squares: "np.sum(theta[1:]) ** 2"},
    )
    slip(
        "penalty-not-reduced",
        "There is one penalty for each weight, and they are never added up.",
        {squares: "theta[1:] ** 2"},
    )
    slip(
        "penalty-only",
        "This is the penalty alone. Add it to the mean cross-entropy.",
        {"np.mean(costs) + ": ""},
    )


def add_penalty_gradient_slips(gradient):
    slip, weights = gradient.slip, "np.append(0, theta[1:])"
    slip("intercept-penalised", INTERCEPT_PENALISED, {weights: "theta"})
    slip(
        "wrong-entry-spared",
        WRONG_ONE_SPARED,
        {weights: "np.append(theta[:-1], 0)"},
        {weights: "np.append([0, 0], theta[2:])"},
    )
    slip(
        "weights-shifted",
        "Each entry gets the penalty of its neighbour. The indexes are off by one.",
        {weights: "np.append(theta[1:], 0)"},
        {weights: "np.append(0, theta[:-1])"},
    )
    _add_factor_slips(gradient, "lam / m")
    slip(
        "cost-and-gradient-disagree",
        "The penalty's slope is off by a factor of 2. The 2 from the square cancels the cost's"
        " 1/2.",
        *({"lam / m": factor} for factor in ("lam / (2 * m)", "2 * lam / m")),
    )
    slip(
        "penalty-not-averaged",
        "This is the slope of lam times the squares. The cost's penalty also carries 1/(2m).",
        {"lam / m": "2 * lam"},
    )
    slip(
        "penalty-summed",
        "Every weight gets the same pull, from all the weights together. Each gets its own.",
        *(
            {weights: f"np.sum({terms}) * (np.arange(len(theta)) {which} 0)"}
            for terms in ("theta[1:]", "theta[1:] ** 2", "theta[1:] ** 2 / 2")
            for which in (">", ">=")
        ),
    )
    slip(
        "square-kept",
        "The weights are still squared. Differentiating lowers the power.",
        *({weights: f"{weights} ** 2{half}"} for half in ("", " / 2")),
    )
    slip(
        "l1-for-l2",
        "Only the sign of each weight counts. That is the slope of an L1 penalty.",
        {weights: f"np.sign({weights})"},
    )
    slip(
        "sign-lost",
        "The penalty's slope loses the weight's sign, so a negative weight is pushed away from 0.",
        {weights: f"abs({weights})"},
    )
    slip(
        "weight-missing",
        "The penalty's slope is the same whatever the weight. It grows with the weight.",
        {weights: "(np.arange(len(theta)) > 0)"},
    )
    slip(
        "intercept-frozen",
        "The intercept's derivative is 0. It is spared the penalty, but the data still pulls"
        " on it.",
        {"np.sum(error)": "0"},
    )
    slip(
        "intercept-dropped",
        "The intercept's derivative is missing. The gradient has an entry for each entry of theta.",
        {"from_data + from_penalty": "(from_data + from_penalty)[1:]"},
    )
    slip(
        "intercept-last",
        "The intercept's derivative comes last. It belongs first, as in theta.",
        {"from_data + from_penalty": "np.roll(from_data + from_penalty, -1)"},
    )
    slip(
        "intercept-last",
        "The column of ones comes last. It belongs first, as the intercept does in theta.",
        {
            "theta[0] + X @ theta[1:]": "theta[-1] + X @ theta[:-1]",
            "np.sum(error), X.T @ error": "X.T @ error, np.sum(error)",
        },
    )
    slip(
        "sum-not-mean",
        "The errors are summed over the examples. The cost is a mean, so its gradient is too.",
        {"error) / m": "error)"},
    )
    slip(
        "sum-not-mean",
        "The intercept's derivative is a sum over the examples. It is a mean, like the others.",
        {"np.sum(error)": "np.sum(error) * m"},
    )
    slip(
        "negated",
        "The error has the wrong sign, so the data's share points downhill. A gradient points"
        " uphill.",
        {"p - y": "y - p"},
    )
    slip(
        "product-of-means",
        "The errors and the features are totalled apart. Multiply example by example first.",
        *({"X.T @ error": f"X.{total}(axis=0) * error.sum()"} for total in ("mean", "sum")),
    )
    slip(
        "integer-array",
        "The entries lose their fractions. An array made from integers holds only integers.",
        {"from_data + from_penalty": "np.trunc(np.trunc(from_data) + from_penalty)"},
        {"from_data + from_penalty": "np.trunc(from_data * m) / m + from_penalty"},
        {"from_data + from_penalty": "from_data + np.trunc(from_penalty)"},
    )


def add_ridge_slips(ridge):
    slip, diagonal = ridge.slip, "np.diag([0] + [1] * n)"
    solve = "np.linalg.solve(left, right)"
    slip(
        "intercept-penalised",
        "The intercept is penalised along with the weights. Its entry on the diagonal gets"
        " nothing.",
        {diagonal: "np.eye(n + 1)"},
    )
    slip("wrong-entry-spared", WRONG_ONE_SPARED, {"[0] + [1] * n": "[1] * n + [0]"})
    slip(
        "identity-size",
        "The penalty's matrix has a row for each feature. It needs one for the intercept too.",
        {diagonal: "np.eye(n)"},
        {diagonal: "np.diag([0] + [1] * (n - 1))"},
    )
    slip(
        "added-everywhere",
        "lam is added off the diagonal too. A weight's penalty involves that weight alone.",
        *(
            {diagonal: matrix}
            for matrix in (
                "1",
                "np.sign(np.arange(n + 1))",
                "np.pad(np.ones((n, n)), (1, 0))",
                "np.sign(np.add.outer(range(n + 1), range(n + 1)))",
            )
        ),
    )
    for slug, explanation, *strengths in [
        ("penalty-missing", "The penalty has no effect: this is plain least squares.", "0"),
        ("penalty-sign", "The penalty is subtracted, so it rewards large weights.", "-lam"),
        (
            "penalty-times-m",
            "The penalty is m times too strong. Both terms of the cost carry 1/m, so it cancels.",
            "lam * m",
        ),
        (
            "m-not-cancelled",
            "lam is divided by m, but the rest is not. Both terms carry 1/(2m), so it cancels.",
            "lam / m",
            "lam / (2 * m)",
        ),
        (
            "penalty-factor",
            "The penalty is off by a factor of 2. Both terms carry 1/2, and both are squares.",
            "lam * 2",
            "lam / 2",
        ),
        ("lam-squared", "lam is squared. If you add rows to X, they carry its root.", "lam**2"),
        (
            "integer-array",
            "lam loses its fraction. Is it stored in an array of integers?",
            "int(lam)",
        ),
        ("lam-rooted", "The penalty's strength is the root of lam, not lam.", "lam**0.5"),
    ]:
        slip(slug, explanation, *({"lam * ": f"{strength} * "} for strength in strengths))
    slip(
        "intercept-missing",
        "The model has no intercept. X has no column of ones until you add one.",
        {solve: "np.linalg.solve(left[1:, 1:], right[1:])"},
    )
    slip(
        "intercept-dropped",
        "Only the weights are returned. theta starts with the intercept.",
        {solve: f"{solve}[1:]"},
    )
    slip(
        "intercept-last",
        "The intercept comes last. It belongs first.",
        {solve: f"np.roll({solve}, -1)"},
        {"[np.ones(m), X]": "[X, np.ones(m)]"},
    )
    slip(
        "intercept-is-mean",
        "The intercept is the mean of y. That holds only if every feature has mean 0.",
        {"np.ones(m), X]": "np.ones(m), X - X.mean(axis=0)]"},
        *(
            {solve: f"np.append(y.mean(), np.linalg.solve(left[1:, 1:], X.T @ {targets}))"}
            for targets in ("y", "(y - y.mean())")
        ),
    )
    slip(
        "inverse-missing",
        "The matrix multiplies the right-hand side. The equations need solving.",
        {solve: "left @ right"},
    )
    slip(
        "elementwise-inverse",
        "`1 / A` and `A ** -1` invert each entry by itself. That is not the inverse of a matrix.",
        {solve: "1 / left @ right"},
    )
    slip(
        "elementwise-product",
        "The inverse meets the right-hand side entry by entry. A matrix product is `@`.",
        {solve: "np.linalg.inv(left) * right"},
    )
    slip(
        "penalty-outside-inverse",
        "The penalty is added after the matrix is inverted. It belongs inside.",
        {solve: "(np.linalg.inv(design.T @ design) + lam * penalised) @ right"},
    )
