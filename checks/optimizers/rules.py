"""Update rules with a memory: momentum and Adam."""

import numpy as np

from chalkup.grading.exercise import Exercise, Violation
from chalkup.grading.values import to_value

from ...solutions import optimizers
from ..common.slips import each


def drive_steps(subject, theta, gradients, **settings):
    """A second optimizer, as for another layer, must not feel the first one's steps."""
    ours, other = subject(*settings.values()), subject(*settings.values())
    start, thetas = (theta.copy(), gradients[0].copy()), []
    for index, gradient in enumerate(gradients):
        result = ours.step(theta, gradient)
        yield f"step(theta, gradients[{index}]) for a new theta", result
        thetas.append(np.array(result))
        theta = np.array(result)
    if not np.allclose(other.step(*start), thetas[0], equal_nan=True):
        raise Violation(
            "shared-state",
            "A second optimizer carries on from the first one's memory. Keep it on `self`, and set"
            " it in `__init__`.",
        )


def drive_adam(subject, **case):
    steps, divisions = drive_steps(subject, **case), []
    with np.errstate(all="ignore", divide="call", call=lambda *_: divisions.append(0)):
        label, result = next(steps)
    if (
        (case["gradients"][0] > 0).all()
        and divisions
        and not np.isfinite(to_value(result).numbers).all()
    ):
        text = "The very first step divides by 0. Is the count of steps still 0 when it corrects?"
        raise Violation("count-from-zero", text)
    yield label, result
    yield from steps


def journey(draw, steps, size):
    signs = 1 - 2 * draw.labels(steps * size).reshape(steps, size)
    return {
        "theta": draw.array(size, -2, 2, 1),
        "gradients": signs * draw.array((steps, size), 0.3, 4, 1),
    }


def rolls(draw):
    yield {
        "learning_rate": 0.5,
        "beta": 0.8,
        "theta": np.array([1.0, -2.0]),
        "gradients": np.array([[2.0, -3.0], [4.0, 1.0], [0.0, 0.0], [-1.0, 2.0]]),
    }
    for size, beta in [(1, 0.9), (3, 0.6), (2, 0.3), (4, 0.95), (2, 0.0), (3, 0.7)]:
        yield {"learning_rate": draw.number(0.15, 0.8, 2), "beta": beta, **journey(draw, 4, size)}


def long_rolls(draw):
    yield {"learning_rate": 0.3, **journey(draw, 40, 2)}
    yield {
        "learning_rate": 2.0,
        "beta": 0.5,
        "theta": np.zeros(2),
        "gradients": np.array([[0.0, 0.0], [900.0, 0.01], [-50.0, 0.0]]),
    }


class PlainMomentum:
    def __init__(self, learning_rate, beta=0.9):
        self.learning_rate, self.beta = learning_rate, beta
        self.velocity = 0

    def step(self, theta, gradient):
        rate, beta, old = self.learning_rate, self.beta, self.velocity
        velocity = beta * old + gradient
        self.velocity = velocity
        return theta - rate * velocity


Momentum = Exercise(
    optimizers.Momentum,
    hints=(
        "A ball has a velocity, and it lasts from one step to the next.",
        "Keep a velocity on `self`. In each step it first fades, and then the gradient joins it.",
        (
            "The new velocity is beta times the old, plus the gradient. Step against that, not the"
            " gradient."
        ),
    ),
    cases=rolls,
    further=long_rolls,
    plain=PlainMomentum,
    drive=drive_steps,
)
VELOCITY = "beta * old + gradient"
slip = Momentum.slip
slip(
    "ascent",
    "Each step goes uphill. The minus belongs in the velocity or in the step, in just one of them.",
    {"theta - ": "theta + "},
)
slip(
    "velocity-not-kept",
    "Every step is one of plain descent. Is the velocity stored on `self`, and used for the step?",
    {"        self.velocity = velocity\n": ""},
)
slip(
    "averaged-velocity",
    "The gradient is scaled by 1 - beta, as in a moving average. Here each gradient counts in"
    " full.",
    {"+ gradient": "+ (1 - beta) * gradient"},
    {
        "+ gradient": "+ (1 - beta) * gradient",
        "self.velocity = velocity": (
            "self.velocity = velocity = velocity if np.ndim(old) else gradient + 0"
        ),
    },
    {"+ gradient": "+ (1 - beta) * gradient", "self.velocity = velocity": "self.velocity = 0"},
)
slip(
    "old-velocity",
    "The step uses the velocity from before this gradient joined it. Update the velocity first.",
    {"rate * velocity": "rate * old"},
)
slip(
    "nesterov",
    "This is Nesterov's momentum, which looks a step ahead. The task asks for the classical kind.",
    {"rate * velocity": "rate * (beta * velocity + gradient)"},
)
slip(
    "gradient-twice",
    "The gradient counts twice: once in the velocity, and once more in the step.",
    {"rate * velocity": "rate * (velocity + gradient)"},
)
slip(
    "rate-twice",
    "The learning rate is applied twice: in the velocity, and again in the step.",
    {"+ gradient": "+ rate * gradient"},
)
slip("rate-ignored", "The learning rate is not used.", {"rate * velocity": "velocity"})
slip(
    "no-friction",
    "Old gradients never fade: beta is not applied to the velocity.",
    {"beta * old": "old"},
)
slip(
    "beta-misplaced",
    "beta scales the new gradient. It belongs to the old velocity alone.",
    *each(
        VELOCITY,
        "old + beta * gradient",
        "beta * (old + gradient)",
        "(1 - beta) * old + beta * gradient",
    ),
)
slip(
    "beta-complement",
    "The old velocity is scaled by 1 - beta. beta is the share that is kept.",
    {"beta * old": "(1 - beta) * old"},
)
slip("beta-ignored", "The velocity fades by 0.9, whatever beta is.", {"beta * old": "0.9 * old"})
slip(
    "velocity-sign",
    "The old velocity enters with the wrong sign, so it brakes where it should push.",
    {"beta * old": "-beta * old"},
)
slip(
    "last-gradient-only",
    "Only the previous gradient is remembered. Remember the velocity, which holds them all.",
    {"self.velocity = velocity": "self.velocity = gradient"},
)
slip(
    "rate-in-memory",
    "The old velocity is scaled by the learning rate again in every step.",
    {"beta * old": "rate * beta * old"},
)
slip(
    "not-at-rest",
    "The velocity does not start at zero.",
    {"velocity = 0": "velocity = 1"},
    {"beta * old": "beta * (old if np.ndim(old) else gradient)"},
    {"beta * old": "beta * (old if np.ndim(old) else theta)"},
)
slip(
    "step-returned",
    "It returns the velocity or the step. Return the new theta.",
    *each("theta - rate * velocity", "velocity", "rate * velocity", "-rate * velocity"),
)


def adam_runs(draw):
    settings = {"learning_rate": 0.5, "beta1": 0.6, "beta2": 0.8, "epsilon": 1e-8}
    yield settings | {
        "theta": np.array([1.0, -2.0]),
        "gradients": np.array([[2.0, 3.0], [4.0, -1.0], [-1.0, 0.0], [0.5, 2.0]]),
    }
    # Large epsilons and small betas, since at the defaults most slips are too faint to see.
    for size, beta1, beta2, epsilon in [
        (1, 0.9, 0.999, 1e-8),
        (3, 0.7, 0.9, 0.5),
        (2, 0.8, 0.4, 0.2),
        (4, 0.9, 0.99, 0.1),
        (2, 0.0, 0.7, 0.3),
        (3, 0.3, 0.6, 1e-8),
    ]:
        settings = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon}
        yield {"learning_rate": draw.number(0.15, 0.8, 2), **settings, **journey(draw, 4, size)}


def other_adam_runs(draw):
    yield {"learning_rate": 0.5, **journey(draw, 40, 2)}
    yield journey(draw, 3, 2)
    yield {
        "learning_rate": 0.5,
        "theta": np.ones(3),
        "gradients": np.array([[0.0, 1e-8, 1e4], [0.0, -3e-8, 5e3], [2.0, 0.0, 0.0]]),
    }


class PlainAdam:
    def __init__(self, learning_rate=0.001, beta1=0.9, beta2=0.999, epsilon=1e-8):
        self.settings = learning_rate, beta1, beta2, epsilon
        self.m, self.v, self.t = 0, 0, 0

    def step(self, theta, gradient):
        rate, beta1, beta2, epsilon = self.settings
        t = self.t + 1
        m = beta1 * self.m + (1 - beta1) * gradient
        v = beta2 * self.v + (1 - beta2) * gradient**2
        m_hat = m / (1 - beta1**t)
        v_hat = v / (1 - beta2**t)
        self.m, self.v, self.t = m, v, t
        return theta - rate * m_hat / (np.sqrt(v_hat) + epsilon)


Adam = Exercise(
    optimizers.Adam,
    hints=(
        "Keep three things between steps: two moving averages, and a count.",
        (
            "Average the gradient and its square. Both start at zero, so early averages are too"
            " small: by what factor, after t steps?"
        ),
        (
            "Divide each average by 1 - beta**t, with its own beta and t from 1. Step by the first"
            " over the root of the second, and store the uncorrected ones."
        ),
    ),
    cases=adam_runs,
    further=other_adam_runs,
    plain=PlainAdam,
    drive=drive_adam,
)
FIRST_BIAS, SECOND_BIAS = " / (1 - beta1**t)", " / (1 - beta2**t)"
DENOMINATOR = "(np.sqrt(v_hat) + epsilon)"
KEPT = "= m, v, t"
slip = Adam.slip
slip(
    "ascent",
    "Each step goes uphill, so the cost grows. Step against the gradient.",
    {"theta - ": "theta + "},
)
slip(
    "no-bias-correction",
    "Neither moment is corrected for starting at zero, or the corrected ones are not used.",
    {FIRST_BIAS: "", SECOND_BIAS: ""},
)
slip(
    "no-bias-correction",
    "The step uses the first moment with no correction for bias.",
    {FIRST_BIAS: ""},
)
slip(
    "no-bias-correction",
    "The step uses the second moment with no correction for bias.",
    {SECOND_BIAS: ""},
)
slip(
    "count-stuck",
    "The correction is always that of the first step. It must fade as the steps are counted.",
    {KEPT: "= m, v, 0"},
)
slip("count-from-zero", "The first step has t = 0.", {"= 0, 0, 0": "= 0, 0, -1"})
slip(
    "off-by-one",
    "The count of steps is one too high. The first step has t = 1.",
    {"= 0, 0, 0": "= 0, 0, 1"},
)
slip(
    "count-per-entry",
    "The count goes up for every entry of theta. It counts calls of `step`.",
    {"t = self.t + 1": "t = self.t + 1 + np.arange(len(theta))", KEPT: "= m, v, t[-1]"},
)
slip(
    "correction-stored",
    "The corrected moments are stored, so they are corrected again in the next step. Store the raw"
    " ones.",
    *each(KEPT, "= m_hat, v_hat, t", "= m_hat, v, t", "= m, v_hat, t"),
)
slip(
    "moments-not-kept",
    "A moment starts from zero in every step. Store both on `self`.",
    *each(KEPT, "= 0, 0, t", "= 0, 0, 0", "= 0, v, t", "= m, 0, t"),
)
slip(
    "correction-form",
    "The correction has the wrong form. After t steps, how much weight has an average given out in"
    " all?",
    *(
        {FIRST_BIAS: form.format(1), SECOND_BIAS: form.format(2)}
        for form in (
            " * (1 - beta{}**t)",
            " / (1 - beta{}) ** t",
            " / (1 + beta{}**t)",
        )
    ),
)
slip(
    "betas-mixed-up",
    "A moment uses the other one's beta.",
    {"rate, beta1, beta2, epsilon = self": "rate, beta2, beta1, epsilon = self"},
    {"beta2**t": "beta1**t"},
    {"beta1**t": "beta2**t"},
    {"(1 - beta2) *": "(1 - beta1) *"},
    {"beta2 * self.v": "beta1 * self.v"},
    {"beta2 * self.v + (1 - beta2)": "beta1 * self.v + (1 - beta1)"},
)
slip(
    "beta-complement",
    "beta and 1 - beta have changed places. beta is the share of the old average that is kept.",
    {
        "beta1 * self.m + (1 - beta1)": "(1 - beta1) * self.m + beta1",
        "beta2 * self.v + (1 - beta2)": "(1 - beta2) * self.v + beta2",
    },
)
slip(
    "sum-not-average",
    "A new term enters a moment in full. In a moving average it is scaled by 1 - beta.",
    {"(1 - beta1) * ": ""},
    {"(1 - beta2) * ": ""},
    {"(1 - beta1) * ": "", "(1 - beta2) * ": ""},
)
slip(
    "not-squared",
    "The second moment does not average the square of the gradient.",
    *each("gradient**2", "gradient", "gradient * 2", "abs(gradient)", "m**2"),
)
slip(
    "one-scale-for-all",
    "The squares of all the entries are added into one number. Each entry has its own second"
    " moment.",
    *each("gradient**2", "(gradient @ gradient)", "np.mean(gradient**2)"),
)
slip(
    "root-missing",
    "The step divides by the second moment itself. It needs its square root.",
    {"np.sqrt(v_hat)": "v_hat"},
)
slip(
    "epsilon-in-root",
    "epsilon is inside the square root. The task adds it outside.",
    {DENOMINATOR: "np.sqrt(v_hat + epsilon)"},
)
slip(
    "epsilon-before-correction",
    "epsilon is added before the second moment is corrected. The task adds it after.",
    {DENOMINATOR: "((np.sqrt(v) + epsilon) / np.sqrt(1 - beta2**t))"},
)
slip(
    "epsilon-ignored",
    "`epsilon` is not used: it is left out, or a tiny constant stands in its place.",
    {" + epsilon)": ")"},
)
slip(
    "lost-brackets",
    "epsilon is added to the result. It belongs in the denominator, in brackets.",
    {DENOMINATOR: "np.sqrt(v_hat) + epsilon"},
    {DENOMINATOR: "np.sqrt(v_hat) - rate * epsilon"},
    {DENOMINATOR: "np.sqrt(v_hat) - epsilon"},
)
slip(
    "no-momentum",
    "The step follows the latest gradient, as in RMSProp. Adam follows the first moment.",
    {"rate * m_hat": "rate * gradient"},
    {"rate * m_hat": "rate * gradient", SECOND_BIAS: ""},
)
slip(
    "rate-ignored",
    "The learning rate is not used: the steps have a fixed size of their own.",
    *each("rate * m_hat", "m_hat", "0.001 * m_hat"),
)
slip("step-returned", "It returns the step. Return the new theta.", *each("theta - ", "", "-"))
