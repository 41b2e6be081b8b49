"""The mistakes of a descent loop over a weight a and an intercept b, whatever the model."""

STOP = "abs(da) < threshold and abs(db) < threshold"
STEP_A = "a - learning_rate * da"
STEP_B = "b - learning_rate * db"
LOOP = "    for _ in range(max_iterations):\n"
BREAK = "        if settled:\n            break\n"
TEST_AFTER_UPDATE = {BREAK: "", "    return ": f"{BREAK}    return "}


def add_descent_slips(train):
    _add_update_slips(train.slip)
    _add_stopping_slips(train.slip)


def _add_update_slips(slip):
    slip(
        "ascent",
        "Each step goes uphill, so the cost grows. Step against the gradient.",
        {"a - ": "a + ", "b - ": "b + "},
    )
    slip("ascent", "Only a steps uphill. Step against the gradient.", {"a - ": "a + "})
    slip("ascent", "Only b steps uphill. Step against the gradient.", {"b - ": "b + "})
    slip(
        "updated-too-early",
        "a moves before db is worked out, so db belongs to another point. Find both derivatives"
        " first.",
        {STEP_B: "b - learning_rate * gradient(x, y, a, b)[1]"},
        {
            f"{STEP_A}\n": (
                f"{STEP_A}\n        db = gradient(x, y, a, b)[1]\n        settled = {STOP}\n"
            )
        },
    )
    slip(
        "updated-too-early",
        "b moves before da is worked out, so da belongs to another point. Find both derivatives"
        " first.",
        {STEP_A: f"a - learning_rate * gradient(x, y, a, {STEP_B})[0]"},
    )
    slip(
        "stale-gradient",
        "The gradient is only ever found at the starting point. Find it again after each update.",
        {LOOP: f"    start = a, b\n{LOOP}", "gradient(x, y, a, b)": "gradient(x, y, *start)"},
    )
    slip(
        "accumulator-not-cleared",
        "The gradient's totals carry over from one update to the next. Set them to zero each time.",
        *(
            {
                LOOP: f"    da = db = 0\n{LOOP}",
                "= gradient(x, y, a, b)": (
                    f"= np.add(gradient(x, y, a, b), np.divide((da, db), {kept}))"
                ),
            }
            for kept in ("1", "len(x)")
        ),
    )
    slip(
        "rate-ignored",
        "The learning rate is not used: the steps have a fixed size of their own.",
        *({LOOP: f"    learning_rate = {rate}\n{LOOP}"} for rate in (1, 0.1, 0.01, 0.001, 0.0005)),
    )
    slip("rate-ignored", "The step in b is not scaled by the learning rate.", {STEP_B: "b - db"})
    slip("rate-ignored", "The step in a is not scaled by the learning rate.", {STEP_A: "a - da"})
    slip(
        "step-size",
        "The steps are not the learning rate times the gradient: they are scaled once more.",
        *(
            {LOOP: f"    learning_rate = {rate}\n{LOOP}"}
            for rate in (
                "learning_rate * 2",
                "learning_rate / 2",
                "learning_rate / len(x)",
                "learning_rate**2",
                "1 / learning_rate",
            )
        ),
    )
    slip(
        "rate-decays",
        "The learning rate shrinks as it goes. Keep it fixed.",
        *(
            {f"{STEP_B}\n": f"{STEP_B}\n        learning_rate *= {f}\n"}
            for f in (0.5, 0.9, 0.95, 0.99, 0.999)
        ),
    )
    slip(
        "not-updated",
        "Nothing is ever updated: it returns the a and b it was given.",
        {STEP_A: "a", STEP_B: "b"},
    )
    slip("not-updated", "b is never updated.", {STEP_B: "b"})
    slip("not-updated", "a is never updated.", {STEP_A: "a"})
    slip(
        "derivatives-mixed-up",
        "A parameter is moved by the other one's derivative.",
        {"* da": "* (db)", "* db": "* da"},
        {"* db": "* da"},
        {"* da": "* db"},
    )
    slip("wrong-parameter", "The new b is worked out from a.", {"b - ": "a - "})
    slip(
        "step-replaces-parameter",
        "The step replaces the parameter, where it should be subtracted from it. Is it `=-` for"
        " `-=`?",
        {"a - ": "-", "b - ": "-"},
        {"a - ": "", "b - ": ""},
    )
    slip(
        "lost-brackets",
        "The learning rate multiplies the parameter as well as its derivative.",
        {STEP_A: "learning_rate * (a - da)", STEP_B: "learning_rate * (b - db)"},
        {STEP_A: "(a - learning_rate) * da", STEP_B: "(b - learning_rate) * db"},
    )
    slip(
        "sign-lost",
        "The step uses the size of the derivative and loses its sign. `abs` is only for the test.",
        {"* da": "* abs(da)", "* db": "* abs(db)"},
    )
    slip(
        "start-ignored",
        "It starts from values of its own, not from the a and b that it was given.",
        *({LOOP: f"    a, b = {start}\n{LOOP}"} for start in ("0, 0", "1, 0", "1, 1", "a, 0")),
    )
    slip(
        "parameter-frozen",
        "A parameter is held still while its own derivative is small. Both move until both are"
        " small.",
        {"* da": "* da * (abs(da) >= threshold)", "* db": "* db * (abs(db) >= threshold)"},
    )
    slip(
        "gradient-returned",
        "It returns the last gradient. Return the parameters.",
        {"return a, b": "return da, db"},
    )
    slip(
        "not-batch",
        "It updates after each example. Batch descent makes one update from all of them.",
        {
            f"a = {STEP_A}\n": (
                "for i in range(len(x)):\n            da, db = gradient(x[i : i + 1], y[i : i +"
                f" 1], a, b)\n            a = {STEP_A}\n    "
            )
        },
    )


def _add_stopping_slips(slip):
    slip(
        "one-update-only",
        "It stops after one update. Is the `return` or a `break` inside the loop?",
        {"range(max_iterations)": "range(min(max_iterations, 1))"},
    )
    slip(
        "stops-on-stale-test",
        "A derivative that was small once counts as small for good. Both must be small at the same"
        " time.",
        {
            LOOP: f"    small = np.zeros(2)\n{LOOP}",
            f"settled = {STOP}": (
                "small += np.abs([da, db]) < threshold\n        settled = small.all()"
            ),
        },
    )
    slip(
        "stops-on-either",
        "It stops when either derivative is small. Go on until both are.",
        {" and ": " or "},
    )
    slip("stops-on-one", "The stopping test looks at da alone.", {" and abs(db) < threshold": ""})
    slip("stops-on-one", "The stopping test looks at db alone.", {"abs(da) < threshold and ": ""})
    slip(
        "abs-missing",
        "The stopping test lacks an absolute value, so a large negative derivative counts as"
        " small.",
        {"abs(da)": "da", "abs(db)": "db"},
        {"abs(da)": "da"},
        {"abs(db)": "db"},
        {STOP: "abs(max(da, db)) < threshold"},
        {STOP: "da < threshold or db < threshold"},
    )
    slip(
        "test-inverted",
        "The stopping test is the wrong way round: it stops while the gradient is large.",
        {STOP: STOP.replace("<", ">")},
        {STOP: f"not ({STOP})"},
    )
    slip(
        "stops-on-norm",
        "The stopping test combines the two derivatives into one number. Test each by itself.",
        *(
            {STOP: f"{size} < threshold"}
            for size in (
                "np.hypot(da, db)",
                "abs(da) + abs(db)",
                "abs(da + db)",
                "da**2 + db**2",
                "abs(da * db)",
                "(abs(da) + abs(db)) / 2",
            )
        ),
    )
    slip(
        "stops-on-step",
        "The stopping test is on the size of the step. The threshold is for the gradient itself.",
        {STOP: "learning_rate * max(abs(da), abs(db)) < threshold"},
    )
    slip(
        "stops-on-cost",
        "The stopping test is on the cost or its change. The threshold is for the gradient.",
        {STOP: f"abs(cost(x, y, a, b) - cost(x, y, {STEP_A}, {STEP_B})) < threshold"},
        {
            LOOP: f"    costs = [np.inf]\n{LOOP}",
            f"settled = {STOP}": (
                "costs.append(cost(x, y, a, b))\n        settled = abs(costs[-1] - costs[-2]) <"
                " threshold"
            ),
        },
    )
    slip(
        "never-stops-early",
        "It makes all max_iterations updates: it does not stop when the gradient is below the"
        " threshold.",
        {STOP: "False"},
    )
    slip(
        "no-cap",
        "It does not stop after max_iterations updates. Are they counted, and is the count tested?",
        {"range(max_iterations)": "range(300)"},
        {"range(max_iterations)": "range(300 if max_iterations else 0)"},
    )
    slip(
        "no-cap",
        "It goes on until both reasons to stop hold. Either one is enough.",
        {"range(max_iterations)": "range(300)", STOP: f"{STOP} and _ >= max_iterations"},
    )
    slip(
        "off-by-one",
        "It makes one update too many when it stops at max_iterations.",
        {"range(max_iterations)": "range(max_iterations + 1)"},
    )
    slip(
        "off-by-one",
        "It makes one update too few when it stops at max_iterations.",
        {"range(max_iterations)": "range(1, max_iterations)"},
    )
    slip(
        "off-by-one",
        "It makes an update even when max_iterations is 0.",
        {"range(max_iterations)": "range(max(max_iterations, 1))"},
    )
