"""Known mistakes in descent and the normal equation, as edits to the plain forms."""

from ..common.slips import each
from .model_slips import LINEAR_SCORES, LINEAR_SLOPES

STEP = "theta - learning_rate * gradient"
LOOP = "    for _ in range(steps):\n"
SOLVED = "np.linalg.pinv(A.T @ A) @ (A.T @ y)"


def add_loop_slips(slip):
    slip(
        "ascent",
        "Each step goes uphill, so the cost grows. Step against the gradient.",
        {"theta - ": "theta + "},
    )
    slip(
        "stale-gradient",
        "The gradient is only ever found at the starting point. Find it again after each update.",
        {LOOP: f"    start = theta\n{LOOP}", "gradient(X, y, theta)": "gradient(X, y, start)"},
    )
    slip(
        "one-update-only",
        "Only one update counts. Is the `return` in the loop, or does each step start from the"
        " first theta?",
        {"range(steps)": "range(min(steps, 1))"},
        {"range(steps)": "range(1)"},
    )
    slip(
        "not-updated",
        "It returns the theta that it was given. Is the new one kept?",
        {STEP: "theta"},
    )
    slip(
        "stops-early",
        "It stops once the gradient is small. The task asks for exactly `steps` updates.",
        {"* gradient": "* gradient * (abs(gradient).max() > 1e-6)"},
    )
    slip("off-by-one", "It makes one update too many.", {"range(steps)": "range(steps + 1)"})
    slip("off-by-one", "It makes one update too few.", {"range(steps)": "range(1, steps)"})
    slip(
        "off-by-one",
        "It makes an update even when steps is 0.",
        {"range(steps)": "range(max(steps, 1))"},
    )
    slip(
        "rate-ignored",
        "The learning rate is not used: the steps have a fixed size of their own.",
        *({"learning_rate * ": f"{rate} * "} for rate in (1, 0.1, 0.01, 0.001)),
    )
    slip(
        "averaged-twice",
        "The gradient is divided by the number of examples. The cost has done that already.",
        {"* gradient": "* gradient / len(y)"},
    )
    slip(
        "step-size",
        "The steps are not the learning rate times the gradient: they are scaled once more.",
        *each(
            "* gradient",
            "* gradient * 2",
            "* gradient / 2",
            "* gradient * len(y)",
            "* gradient / np.linalg.norm(gradient)",
        ),
    )
    slip(
        "rate-decays",
        "The learning rate shrinks as it goes. Keep it fixed.",
        *each("* gradient", "* gradient / (_ + 1)", "* gradient * 0.9**_", "* gradient * 0.99**_"),
    )
    slip(
        "step-replaces-parameter",
        "The step replaces theta, where it should be subtracted from it. Is it `=-` for `-=`?",
        *each("theta - ", "-", ""),
    )
    slip(
        "lost-brackets",
        "The learning rate multiplies theta as well as the gradient.",
        *each(STEP, "learning_rate * (theta - gradient)", "(theta - learning_rate) * gradient"),
    )
    slip(
        "cost-for-gradient",
        "It steps by the cost's value. Ask the cost for its gradient.",
        {"cost.gradient": "cost.value"},
    )
    slip(
        "start-ignored",
        "It starts from values of its own, not from the theta that it was given.",
        *({LOOP: f"    theta = theta * 0 + {start}\n{LOOP}"} for start in (0, 1)),
    )
    slip(
        "accumulator-not-cleared",
        "The gradients add up from one update to the next. Each update uses only its own.",
        {LOOP: f"    gradient = 0\n{LOOP}", "= cost.": "= gradient + cost."},
    )
    slip(
        "updated-too-early",
        "Each parameter moves before the next one's derivative is found. Find the whole gradient"
        " first.",
        {
            f"theta = {STEP}": (
                "for unit in np.eye(len(theta)):\n            theta = theta - learning_rate * unit"
                " * cost.gradient(X, y, theta)"
            )
        },
    )
    slip(
        "assumes-linear",
        "The gradient is that of linear regression, whatever the cost. Ask the cost for it.",
        {"cost.gradient(X, y, theta)": f"({LINEAR_SCORES} - y) @ {LINEAR_SLOPES} / len(y)"},
    )
    slip(
        "gradient-returned",
        "It returns the last gradient. Return theta.",
        {"return theta": "return gradient"},
    )
    slip(
        "not-batch",
        "It updates after each example. Batch descent makes one update from all of them.",
        {
            "_ in range(steps)": "i in [*range(len(y))] * steps",
            "gradient(X, y,": "gradient(X[[i]], y[[i]],",
        },
    )


def add_normal_equation_slips(slip):
    slip(
        "intercept-missing",
        "No intercept is fitted. Solve with the design matrix, not with X.",
        {"design_matrix(X)": "X"},
        {SOLVED: "np.append(0, np.linalg.pinv(X) @ y)"},
    )
    slip(
        "intercept-last",
        "The intercept comes last. It belongs first.",
        {"design_matrix(X)": "np.roll(design_matrix(X), -1, axis=1)"},
    )
    slip(
        "intercept-apart",
        "The intercept and the weights are fitted apart, but each depends on the other.",
        *(
            {SOLVED: f"np.append({b}, np.linalg.pinv({A}) @ {t})"}
            for b, A, t in [
                ("y.mean()", "X", "y"),
                ("y.mean()", "X", "(y - y.mean())"),
                ("y.mean()", "X - X.mean(axis=0)", "y"),
                ("np.mean(y - X @ np.linalg.pinv(X) @ y)", "X", "y"),
            ]
        ),
    )
    slip(
        "inverse-missing",
        "The matrix multiplies where it should be solved for, or inverted.",
        *each("np.linalg.pinv(A.T @ A)", "(A.T @ A)"),
        {SOLVED: "A.T @ y"},
    )
    slip(
        "element-wise-inverse",
        "`1 / M` and `M ** -1` invert each entry, not the matrix. Use `np.linalg.solve`.",
        {"np.linalg.pinv(A.T @ A)": "(1 / (A.T @ A))"},
        {SOLVED: "(A.T @ y) / (A.T @ A)"},
    )
    slip(
        "element-wise-product",
        "`*` multiplies entry by entry. The matrix product is `@`.",
        {") @ (": ") * ("},
    )
    slip(
        "features-apart",
        "Each parameter is fitted as if it were alone. They must be solved for together.",
        {SOLVED: "A.T @ y / (A**2).sum(axis=0)"},
    )
    slip(
        "one-side-averaged",
        "Only one side of the equation is divided by the number of examples.",
        {"(A.T @ y)": "(A.T @ y / len(y))"},
        {"(A.T @ A)": "(A.T @ A / len(y))"},
    )
    slip(
        "penalty-added",
        "Something is added to the diagonal. That is ridge regression, and shrinks the answer.",
        *({"A.T @ A": f"A.T @ A + {size} * np.eye(A.shape[1])"} for size in (1, 0.1, 0.01, 0.001)),
    )
    slip(
        "predictions-returned",
        "These are the fitted predictions. Return theta.",
        {"return ": "return A @ "},
    )
