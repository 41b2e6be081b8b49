"""Why a right formula breaks in floating point."""

import numpy as np

from chalkup.grading import forms
from chalkup.grading.guard import OutOfTime
from chalkup.grading.trials import Trial
from chalkup.grading.values import Value, agree
from chalkup.grading.variants import Cause


def cause_of(broken: list[Trial], mild: bool) -> Cause | None:
    """`broken` are the trials that miss the precision; `mild` if the first is an ordinary one."""
    witness = broken[0]
    error = witness.error_at(witness.imprecise_step)
    if isinstance(error, RecursionError):
        return Cause("too-deep", "But on this input its recursion goes deeper than Python allows.")
    if isinstance(error, OutOfTime):
        return Cause("too-slow", "But on this input it does not end in time.")
    cause = _in_floating_point(broken, mild)
    opening = "But floating point breaks it here."
    return Cause(cause.slug, f"{opening} {cause.text}") if cause else None


def _in_floating_point(broken: list[Trial], mild: bool) -> Cause | None:
    witness = broken[0]
    error = witness.error_at(witness.imprecise_step)
    if isinstance(error, OverflowError):
        return Cause("overflow", "A number grows too large for floating point, and Python raises.")
    if isinstance(error, ValueError) and ("domain" in str(error) or "positive input" in str(error)):
        return Cause("log-of-zero", "A value rounds to exactly 0, and then its logarithm is taken.")
    if isinstance(error, ZeroDivisionError):
        return Cause("division-by-zero", "A value rounds to exactly 0, and is then divided by.")
    if not (values := _values(witness)):
        return None
    if cause := forms.not_finite(witness, values[0]):
        return cause
    warned = " ".join(witness.yours.run.float_errors)
    if "overflow" in warned and "invalid" in warned:
        return Cause("overflow", "A number grows too large for floating point, and a nan follows.")
    if _levels_off(broken):
        text = (
            "The result levels off where the true one goes on: an epsilon, a clip or a cut-off does"
            " that."
        )
        return Cause("capped", text)
    if mild:
        text = (
            "Digits are lost even on ordinary input. Look for an epsilon, rounding, a short"
            " constant or float32."
        )
        return Cause("imprecise", text)
    if witness.wrong_step is None:
        return Cause(
            "imprecise", "The result is close, but loses digits. Look for an epsilon or a clip."
        )
    return None


def _values(trial: Trial) -> tuple[Value, Value] | None:
    step = trial.imprecise_step
    if step is None or step >= min(len(trial.yours.steps), len(trial.truth.steps)):
        return None
    return trial.yours.steps[step][1], trial.truth.steps[step][1]


def _levels_off(broken: list[Trial]) -> bool:
    """Whether two inputs with unlike true results get the same finite one."""
    pairs = [pair for pair in map(_values, broken) if pair and np.isfinite(pair[0].numbers).all()]
    return any(
        agree(yours, other_yours, 0, 1e-9) and not agree(truth, other_truth, 0, 0.01)
        for index, (yours, truth) in enumerate(pairs)
        for other_yours, other_truth in pairs[:index]
    )
