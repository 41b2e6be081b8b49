"""Tries one answer on an exercise's cases, and reaches the verdict."""

import inspect
import time
from dataclasses import replace
from functools import cache

from chalkup.grading import exceptions, forms, fragility, repair, variants
from chalkup.grading.diagnosis import Detective, raising_mistake
from chalkup.grading.exercise import Case, Cases, Exercise, Subject
from chalkup.grading.guard import Guard
from chalkup.grading.reach import Reach
from chalkup.grading.showing import evidence
from chalkup.grading.standins import Callee, Judgement
from chalkup.grading.trials import Outcome, Trial, attempt, method_of
from chalkup.grading.values import agree
from chalkup.grading.variants import Cause
from chalkup.verdict import Status, Verdict

PATIENCE = 1.0
"""Seconds to go on gathering evidence about an answer that is already known to be wrong."""
EDIT_TIME_LIMIT = 0.15
MOST_OVERRUNS = 3
FORMULA_IS_RIGHT = "The formula is right, so you are free to move on."
UNEXPLAINED = "The result is wrong for this call, and it fits no mistake that chalkup knows."


@cache
def truths(exercise: Exercise, cases: Cases | None) -> list[tuple[Case, list[Outcome]]]:
    ways = variants.right_ways(exercise)
    guard = Guard()  # not entered: the reference needs no watching
    table = [(c, [attempt(guard, exercise, w, c) for w in ways]) for c in exercise.draw(cases)]
    for case, outcomes in table:
        if error := next((outcome.run.error for outcome in outcomes if outcome.run.error), None):
            raise RuntimeError(f"The reference for {exercise.id} fails on {case}") from error
    return table


def prepare(exercise: Exercise) -> None:
    """Work out the truth now, outside any guard."""
    for cases in (exercise.cases, exercise.further, exercise.extremes, exercise.arrays):
        truths(exercise, cases)


class Examination:
    def __init__(
        self,
        guard: Guard,
        exercise: Exercise,
        subject: Subject,
        callees: list[Callee],
        reach: Reach,
    ) -> None:
        self.guard, self.exercise, self.subject = guard, exercise, subject
        self.callees, self.is_own = callees, reach.is_own
        self.functions = [f for f in reach.functions if self.is_own(f.__code__.co_filename)]
        self._scalar_only: dict[int, Cause] = {}

    def judgement(self) -> Judgement:
        ordinary = self._try(self.exercise.cases)
        trials = ordinary
        if not any(trial.failed for trial in ordinary):
            if cause := self._changed_default():
                return Judgement(Verdict(self.exercise.id, "wrong", cause.text, cause.slug))
            trials = ordinary + self._try(self.exercise.further, until_failure=True)
        witness = self._witness(trials)
        judgement = self._wrong(witness, trials, len(ordinary)) if witness else self._right(trials)
        first = ordinary[0].yours
        if first.run.error or any(trial.yours.run.timed_out for trial in trials):
            return judgement
        arrays = self._try(self.exercise.arrays, until_failure=True)
        if judgement.verdict.status == "wrong":
            scalar_only = any(trial.yours.run.error for trial in arrays)
        else:
            scalar_only = any(trial.failed for trial in arrays)
        return replace(judgement, scalar_only=scalar_only, returns=type(first.run.result))

    def _try(self, cases: Cases | None, until_failure: bool = False) -> list[Trial]:
        trials: list[Trial] = []
        give_up = float("inf")
        for case, right in truths(self.exercise, cases):
            for callee in self.callees:
                callee.handed_array_at = None
            yours = attempt(self.guard, self.exercise, self.subject, case)
            trials.append(trial := Trial(self.exercise, case, yours, right))
            self._scalar_only |= {id(trial): c.misuse for c in self.callees if c.handed_array_at}
            if trial.failed:
                give_up = min(give_up, time.monotonic() + PATIENCE)
                endless = yours.run.timed_out or isinstance(yours.run.error, RecursionError)
                if until_failure or endless or time.monotonic() > give_up:
                    break
        return trials

    def _witness(self, trials: list[Trial]) -> Trial | None:
        """The smallest case on which the earliest step fails."""
        wrong = [trial for trial in trials if trial.wrong_step is not None]
        earliest = min(wrong, key=lambda trial: trial.wrong_step or 0, default=None)
        return earliest or next((trial for trial in trials if trial.changed), None)

    def _wrong(self, witness: Trial, trials: list[Trial], cheap: int) -> Judgement:
        step = witness.wrong_step
        if step is None:
            text = f"It changes its argument `{witness.changed[0]}`, and the caller's data with it."
            cause: Cause | None = Cause("argument-changed", f"{text} Work on a new array.")
        elif id(witness) in self._scalar_only:
            cause = self._scalar_only[id(witness)]
        elif error := witness.error_at(step):
            cause = (
                self._bad_signature(witness)
                or raising_mistake(self.guard, trials)
                or exceptions.explain(error, exceptions.place_of(witness.yours.run, self.is_own))
            )
        else:
            cause = self._cause_of_value(witness, step, trials, cheap)
        return self._failure("wrong", witness, step, cause)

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

    def _signature(self) -> inspect.Signature | None:
        try:
            return inspect.signature(self.subject)
        except (TypeError, ValueError):
            return None

    def _bad_signature(self, trial: Trial) -> Cause | None:
        error, signature = trial.yours.run.error, self._signature()
        if not isinstance(error, TypeError) or exceptions.own_places(error, self.is_own):
            return None
        if signature and ("argument" in str(error)) and not self.exercise.drive:
            wanted = f"{self.exercise.name}({', '.join(self.exercise.parameters)})"
            return Cause("wrong-signature", f"Its parameters are not those of the task: {wanted}.")
        return None

    def _changed_default(self) -> Cause | None:
        signature = self._signature()
        for name, right in self.exercise.parameters.items():
            yours = signature and signature.parameters.get(name)
            defaults = (right.default, yours.default if yours else None)
            if (
                yours
                and all(isinstance(d, int | float) for d in defaults)
                and len(set(defaults)) > 1
            ):
                text = f"The default of `{name}` is {yours.default}; the task's is {right.default}."
                return Cause("default-changed", text)
        return None

    def _right(self, trials: list[Trial]) -> Judgement:
        id = self.exercise.id
        extreme = self._try(self.exercise.extremes)
        if changer := next((t for t in extreme if t.changed and t.wrong_step is None), None):
            return self._wrong(changer, [], 0)
        coarse = [t for t in trials if t.imprecise_step is not None] if extreme else []
        broken = [trial for trial in extreme if trial.imprecise_step is not None]
        if broken or coarse:
            # A gross failure teaches more than a lost digit.
            shown = sorted(broken, key=lambda trial: trial.wrong_step is None)
            mild = not shown or (shown[0].wrong_step is None and bool(coarse))
            shown = coarse + shown if mild else shown
            return self._failure(
                "fragile", shown[0], shown[0].imprecise_step, fragility.cause_of(shown, mild)
            )
        flags = sorted({f for trial in trials + extreme for f in trial.yours.run.float_errors})
        note = f"The values are right, but on some inputs NumPy warns: {'; '.join(flags[:2])}."
        summary = f"Right on all {len(trials) + len(extreme)} inputs."
        return Judgement(Verdict(id, "passed", summary, notes=(note,) if flags else ()))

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
