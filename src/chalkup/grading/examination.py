"""Tries one answer on an exercise's cases, and decides its status."""

import inspect
import time
from dataclasses import replace
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from chalkup.grading.exercise import Cases, Exercise, Subject
from chalkup.grading.guard import TIME_LIMIT, Guard
from chalkup.grading.reach import Reach
from chalkup.grading.standins import Callee, Judgement
from chalkup.grading.trials import Trial, attempt, attempt_beside
from chalkup.grading.truths import truths
from chalkup.grading.variants import Cause
from chalkup.verdict import Verdict

if TYPE_CHECKING:
    from chalkup.grading.inquest import Inquest

PATIENCE = 1.0
"""Seconds to go on gathering evidence about an answer that is already known to be wrong."""
SLOWNESS_ALLOWED = 20
"""An answer that is right on the small cases gets this many times their time for a large one."""
PAIRS_OF_OBJECTS = 3
SHARED_STATE = Cause(
    "shared-state",
    "It is right alone, but not while a second object of the class is in use. Keep state on `self`,"
    " not on the class or in a global.",
)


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
        self.callees, self.reach = callees, reach
        self._limit = TIME_LIMIT
        self._scalar_only: dict[int, Cause] = {}

    @property
    def _inquest(self) -> "Inquest":
        from chalkup.grading.inquest import Inquest  # which a right answer need not wait for

        return Inquest(self.guard, self.exercise, self.subject, self.reach)

    def judgement(self) -> Judgement:
        start = time.monotonic()
        ordinary = self._try(self.exercise.cases)
        trials = ordinary
        if not any(trial.failed for trial in ordinary):
            if cause := self._changed_default():
                return Judgement(Verdict(self.exercise.id, "wrong", cause.text, cause.slug))
            self._limit += SLOWNESS_ALLOWED * (time.monotonic() - start)
            trials = ordinary + self._try(self.exercise.further, until_failure=True)
        if witness := self._witness(trials):
            known = self._scalar_only.get(id(witness))
            judgement = self._inquest.wrong(witness, trials, len(ordinary), known)
        else:
            judgement = self._beyond_the_ordinary(trials)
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
            yours = attempt(self.guard, self.exercise, self.subject, case, self._limit)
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

    def _changed_default(self) -> Cause | None:
        try:
            yours = inspect.signature(self.subject).parameters
        except (TypeError, ValueError):
            return None
        for name in (name for name in self.exercise.parameters if name in yours):
            own, right = yours[name].default, self.exercise.parameters[name].default
            if isinstance(own, int | float) and isinstance(right, int | float) and own != right:
                return Cause(
                    "default-changed", f"The default of `{name}` is {own}; the task's is {right}."
                )
        return None

    def _shares_state(self, trials: list[Trial]) -> Trial | None:
        if not (inspect.isclass(self.subject) and self.exercise.drive):
            return None
        pairs = islice(pairwise(trials), PAIRS_OF_OBJECTS)
        again = (
            replace(
                first,
                yours=attempt_beside(
                    self.guard, self.exercise, self.subject, first.case, second.case
                ),
            )
            for first, second in pairs
        )
        return next((trial for trial in again if trial.wrong_step is not None), None)

    def _beyond_the_ordinary(self, trials: list[Trial]) -> Judgement:
        if shared := self._shares_state(trials):
            return self._inquest.wrong(shared, [], 0, SHARED_STATE)
        extreme = self._try(self.exercise.extremes)
        if changer := next((t for t in extreme if t.changed and t.wrong_step is None), None):
            return self._inquest.wrong(changer, [], 0)
        coarse, broken = (
            [t for t in group if t.imprecise_step is not None] for group in (trials, extreme)
        )
        if broken or (coarse and extreme):
            return self._inquest.fragile(coarse, broken)
        flags = sorted({f for trial in trials + extreme for f in trial.yours.run.float_errors})
        note = f"The values are right, but on some inputs NumPy warns: {'; '.join(flags[:2])}."
        summary = f"Right on all {len(trials) + len(extreme)} inputs."
        return Judgement(
            Verdict(self.exercise.id, "passed", summary, notes=(note,) if flags else ())
        )
