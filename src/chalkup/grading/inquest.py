"""Turns a failed trial into a verdict that says why it failed."""

import inspect
from dataclasses import replace

from chalkup.grading import exceptions, forms, fragility, repair
from chalkup.grading.diagnosis import Detective, raising_mistake
from chalkup.grading.exercise import Exercise, Subject
from chalkup.grading.guard import Guard
from chalkup.grading.reach import Reach
from chalkup.grading.showing import evidence
from chalkup.grading.standins import Judgement
from chalkup.grading.trials import Trial, attempt, method_of
from chalkup.grading.truths import truths
from chalkup.grading.values import agree
from chalkup.grading.variants import Cause
from chalkup.verdict import Status, Verdict

EDIT_TIME_LIMIT = 0.15
MOST_OVERRUNS = 3
FORMULA_IS_RIGHT = "The formula is right, so you are free to move on."
UNEXPLAINED = "The result is wrong for this call, and it fits no mistake that chalkup knows."


class Inquest:
    def __init__(self, guard: Guard, exercise: Exercise, subject: Subject, reach: Reach) -> None:
        self.guard, self.exercise, self.subject = guard, exercise, subject
        self.is_own = reach.is_own
        self.functions = [f for f in reach.functions if self.is_own(f.__code__.co_filename)]

    def wrong(
        self, witness: Trial, trials: list[Trial], cheap: int, known: Cause | None = None
    ) -> Judgement:
        """`cheap` is how many of the trials come from the exercise's `cases`."""
        step = witness.wrong_step
        if step is None:
            text = f"It changes its argument `{witness.changed[0]}`, and the caller's data with it."
            cause: Cause | None = Cause("argument-changed", f"{text} Work on a new array.")
        elif error := witness.error_at(step):
            cause = known or self._cause_of_error(witness, error, trials)
        else:
            cause = known or self._cause_of_value(witness, step, trials, cheap)
        return self._failure("wrong", witness, step, cause)

    def fragile(self, coarse: list[Trial], broken: list[Trial]) -> Judgement:
        """The trials that miss the precision, among the ordinary cases and the extreme ones."""
        # A gross failure teaches more than a lost digit.
        shown = sorted(broken, key=lambda trial: trial.wrong_step is None)
        mild = not shown or (shown[0].wrong_step is None and bool(coarse))
        shown = coarse + shown if mild else shown
        return self._failure(
            "fragile", shown[0], shown[0].imprecise_step, fragility.cause_of(shown, mild)
        )

    def _cause_of_error(
        self, witness: Trial, error: BaseException, trials: list[Trial]
    ) -> Cause | None:
        return (
            self._bad_signature(error)
            or raising_mistake(self.guard, trials)
            or exceptions.explain(error, exceptions.place_of(witness.yours.run, self.is_own))
            or self._locate(witness)
        )

    def _cause_of_value(
        self, witness: Trial, step: int, trials: list[Trial], cheap: int
    ) -> Cause | None:
        if step >= min(len(witness.yours.steps), len(witness.truth.steps)):
            return None
        yours, truth = witness.yours.steps[step][1], witness.truth.steps[step][1]
        if yours.is_numeric and not self._repeats(witness, step):
            text = "The same call gives another result the second time."
            advice = "Does it draw random numbers, or keep a value between calls?"
            return Cause("not-repeatable", f"{text} {advice}")
        detective = Detective(self.guard, self.subject, trials, cheap, witness)
        if yours.shape != truth.shape:
            form = forms.wrong_form(witness, yours, truth)
            located = detective.known_mistake() or (
                form.slug == "wrong-shape" and self._locate(witness)
            )
            return located or form
        return (
            self._needs_floats(witness)
            or detective.cause(lambda: self._locate(witness))
            or forms.not_finite(witness, yours)
        )

    def _locate(self, witness: Trial) -> Cause | None:
        everything = [
            *truths(self.exercise, self.exercise.cases),
            *truths(self.exercise, self.exercise.further),
        ]
        overruns = 0

        def is_right() -> bool:
            nonlocal overruns
            for case, right in [(witness.case, witness.truths), *everything]:
                yours = attempt(self.guard, self.exercise, self.subject, case, EDIT_TIME_LIMIT)
                overruns += yours.run.timed_out
                if overruns > MOST_OVERRUNS or yours.run.debugged:
                    raise repair.GiveUp
                if Trial(self.exercise, case, yours, right).imprecise_step is not None:
                    return False
            return True

        slow = witness.yours.run.debugged or witness.yours.run.spent > EDIT_TIME_LIMIT
        return None if slow else repair.locate(self.functions, is_right)

    def _repeats(self, trial: Trial, step: int) -> bool:
        again = attempt(self.guard, self.exercise, self.subject, trial.case)
        return step >= len(again.steps) or agree(
            again.steps[step][1], trial.yours.steps[step][1], 1e-9, 1e-9
        )

    def _needs_floats(self, trial: Trial) -> Cause | None:
        """An answer that is right once the whole numbers in the call are written as floats."""
        floats = {name: float(v) for name, v in trial.case.items() if type(v) is int}
        if floats:
            again = attempt(self.guard, self.exercise, self.subject, trial.case | floats)
            if replace(trial, yours=again).wrong_step is None:
                text = "Given an integer, it works in integers and loses the fraction."
                return Cause("integer-array", f"{text} Make new arrays with `dtype=float`.")
        return None

    def _bad_signature(self, error: BaseException) -> Cause | None:
        at_the_call = isinstance(error, TypeError) and not exceptions.own_places(error, self.is_own)
        if at_the_call and "argument" in str(error) and not self.exercise.drive:
            wanted = f"{self.exercise.name}({', '.join(self.exercise.parameters)})"
            return Cause("wrong-signature", f"Its parameters are not those of the task: {wanted}.")
        return None

    def _failure(
        self, status: Status, witness: Trial, step: int | None, cause: Cause | None
    ) -> Judgement:
        run, error = witness.yours.run, witness.error_at(step)
        place = exceptions.place_of(run, self.is_own) if error else None
        if status == "fragile":
            reason = cause.text if cause else "But it breaks on this extreme input."
            summary = f"{FORMULA_IS_RIGHT} {reason} {self.exercise.stability}".strip()
        else:
            summary = cause.text if cause else "It raises an exception." if error else UNEXPLAINED
        file, line = (place[0].f_code.co_filename, place[1]) if place else (None, None)
        if cause and cause.place:
            file, line = cause.place
        if method := self._method_at(witness, step):
            summary = (
                f"In `{method}`: {summary}" if status == "wrong" else f"{summary} (In `{method}`.)"
            )
            code = getattr(getattr(self.subject, method, None), "__code__", None)
            if code and not file and self.is_own(code.co_filename):
                file, line = code.co_filename, code.co_firstlineno
        verdict = Verdict(
            self.exercise.id,
            status,
            summary,
            cause.slug if cause else None,
            line,
            file,
            evidence(witness, step, exceptions.describe(error) if error else ""),
            printed=run.printed,
        )
        return Judgement(verdict, error)

    def _method_at(self, trial: Trial, step: int | None) -> str | None:
        """The method of a class that a failing step tests."""
        if step is None or not inspect.isclass(self.subject):
            return None
        error = trial.error_at(step)
        for frame, _ in exceptions.own_places(error, self.is_own) if error else ():
            if hasattr(self.subject, frame.f_code.co_name):
                return frame.f_code.co_name
        labels = [label for label, _ in trial.truth.steps[step : step + 1]]
        return next(
            (m for m in map(method_of, labels) if hasattr(self.exercise.reference, m)), None
        )
