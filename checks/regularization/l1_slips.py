"""The mistakes of an L1 penalty: in the threshold, and in the step that uses it."""

SHRINK = "soft_threshold(moved[1:], amount)"


def add_soft_threshold_slips(soft_threshold):
    for slug, explanation, *forms in [
        (
            "hard-threshold",
            (
                "Small entries become 0, but large ones are left as they are. The penalty pulls on"
                " those too."
            ),
            *(f"values * (abs(values) {test} amount)" for test in (">", ">=")),
        ),
        (
            "overshoots-zero",
            "A small entry is pushed through 0 and out on the other side. It should stop at 0.",
            "values - amount * np.sign(values)",
        ),
        (
            "small-entries-kept",
            "Large entries are right, but small ones are left as they are. Where is their minimum?",
            *(
                f"np.where(abs(values) {test} amount, np.sign(values) * size, values)"
                for test in (">", ">=")
            ),
        ),
        ("sign-lost", "Negative entries come out positive. Put each sign back.", "size"),
        (
            "one-side-only",
            (
                "Positive entries are right, but negative ones are not. The problem is symmetric"
                " about 0."
            ),
            "np.maximum(values - amount, 0)",
            "np.sign(values) * np.maximum(values - amount, 0)",
            "(values - amount) * (abs(values) > amount)",
            "np.where(values < 0, values, size)",
        ),
        (
            "pushed-away",
            "Entries move away from 0. The penalty pulls them towards it.",
            "values + amount * np.sign(values)",
            "(values + amount * np.sign(values)) * (size > 0)",
        ),
        (
            "l2-shrinkage",
            (
                "Entries shrink in proportion, as under an L2 penalty. The slope of |w| is the same"
                " at any size."
            ),
            *(
                f"values {form}"
                for form in ("/ (1 + amount)", "/ (1 + 2 * amount)", "* (1 - amount)")
            ),
        ),
        (
            "clipped",
            "This is the part that should be taken away. Return what is left.",
            "np.clip(values, -amount, amount)",
        ),
        (
            "value-for-sign",
            "The new size is multiplied by the entry itself, where only its sign belongs.",
            "values * size",
        ),
        (
            "sign-by-division",
            "An entry of 0 gives 0/0 when it is divided by its size. `np.sign` has no such gap.",
            "values / abs(values) * size",
        ),
        (
            "thresholded-twice",
            (
                "Entries that have already moved are tested again, and set to 0. Make every mask"
                " from the original values."
            ),
            *(f"np.sign(values) * size * (size {test} amount)" for test in (">", ">=")),
        ),
        (
            "whole-vector",
            "The length of the whole vector is shrunk. Each entry is a problem of its own.",
            "values * max(1 - amount / np.linalg.norm(values), 0)",
        ),
    ]:
        soft_threshold.slip(
            slug, explanation, *({"np.sign(values) * size": form} for form in forms)
        )
    soft_threshold.slip(
        "max-for-maximum",
        "`np.max(a, 0)` is the largest entry along axis 0. `np.maximum` compares entry by entry.",
        {"np.maximum": "np.max"},
    )
    soft_threshold.slip(
        "minimum-for-maximum",
        "Large entries become 0 and small ones survive. The comparison is the wrong way round.",
        {"np.maximum": "np.minimum"},
    )
    soft_threshold.slip(
        "wrong-amount",
        "Entries move by half or twice as much as they should. The square carries a 1/2.",
        {"- amount": "- amount / 2"},
        {"- amount": "- amount * 2"},
    )


def add_lasso_step_slips(lasso_step):
    lasso_step.slip(
        "intercept-penalised",
        "The intercept is thresholded along with the weights. No penalty touches it.",
        {"moved[0]": "soft_threshold(moved, amount)[0]"},
    )
    lasso_step.slip(
        "intercept-frozen",
        "The intercept does not move. It is spared the penalty, but not the step on the squared"
        " error.",
        {"moved[0]": "theta[0]"},
    )
    lasso_step.slip(
        "intercept-dropped",
        "Only the weights are returned. theta starts with the intercept.",
        {"np.append(moved[0], weights)": "weights"},
    )
    for slug, explanation, *amounts in [
        (
            "rate-missing-from-threshold",
            (
                "The threshold ignores the learning rate. A shorter step gives the penalty less say"
                " too."
            ),
            "lam / m",
        ),
        (
            "penalty-not-averaged",
            "The threshold is m times too large. The penalty is divided by the number of examples.",
            "learning_rate * lam",
        ),
        (
            "threshold-is-lam",
            (
                "The threshold is lam itself. It should be as far as the penalty's slope moves a"
                " weight in one step."
            ),
            "lam",
        ),
        (
            "penalty-halved",
            (
                "The threshold is half of what it should be. The 1/2 belongs to squares, not to"
                " this penalty."
            ),
            "learning_rate * lam / (2 * m)",
        ),
        (
            "penalty-times-m",
            "The threshold is multiplied by the number of examples, not divided by it.",
            "learning_rate * lam * m",
        ),
        (
            "wrong-count",
            "The threshold divides by the number of features or parameters. m counts the examples.",
            "learning_rate * lam / len(theta)",
            "learning_rate * lam / X.shape[1]",
        ),
        ("penalty-missing", "The penalty has no effect: this is a plain step of descent.", "0"),
    ]:
        lasso_step.slip(slug, explanation, *({"learning_rate * lam / m": form} for form in amounts))
    lasso_step.slip(
        "subgradient-step",
        "The penalty's slope is stepped along like any other. A weight then jumps over 0, and never"
        " lands on it.",
        *({SHRINK: f"moved[1:] - amount * np.sign({at}[1:])"} for at in ("theta", "moved")),
    )
    lasso_step.slip(
        "penalised-twice",
        "The penalty is in the gradient and in the threshold. The first move is on the squared"
        " error alone.",
        {SHRINK: "soft_threshold(moved[1:] - amount * np.sign(theta[1:]), amount)"},
        {SHRINK: "soft_threshold(moved[1:] - amount * theta[1:], amount)"},
    )
    lasso_step.slip(
        "threshold-first",
        "The weights are thresholded before the step, which then moves them off 0 again.",
        {SHRINK: "soft_threshold(theta[1:], amount) - learning_rate * gradient[1:]"},
        {
            "    z = ": (
                "    theta = np.append(theta[0], soft_threshold(theta[1:], learning_rate * lam /"
                " len(y)))\n    z = "
            ),
            SHRINK: "moved[1:]",
        },
    )
    lasso_step.slip(
        "gradient-thresholded",
        "The gradient is thresholded. It is the weights that the penalty pulls towards 0.",
        *(
            {SHRINK: f"theta[1:] - learning_rate * soft_threshold(gradient[1:], {amount})"}
            for amount in ("lam / m", "amount")
        ),
    )
    lasso_step.slip(
        "step-lost",
        "The old weights are thresholded, so their step on the squared error is lost.",
        {"moved[1:]": "theta[1:]"},
    )
    lasso_step.slip(
        "l2-shrinkage",
        "The weights shrink in proportion. That is the step for an L2 penalty.",
        {SHRINK: "moved[1:] - amount * theta[1:]"},
    )
    lasso_step.slip(
        "ascent",
        "The step on the squared error goes uphill. Check the sign of the error, and of the step.",
        {"z - y": "y - z"},
    )
    lasso_step.slip(
        "sum-not-mean",
        "The squared error's gradient is summed over the examples. Its cost is a mean.",
        {"error) / m": "error)"},
    )
    lasso_step.slip(
        "gradient-scale",
        "The squared error's gradient is off by a factor of 2. The 2 from the square cancels the"
        " 1/2.",
        {"z - y": "2 * (z - y)"},
        {"z - y": "(z - y) / 2"},
    )
    lasso_step.slip(
        "logistic-model",
        "A sigmoid is applied. The lasso's model is linear.",
        {"z - y": "sigmoid(z) - y"},
    )
