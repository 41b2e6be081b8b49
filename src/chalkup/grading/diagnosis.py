"""Finds the mistake that accounts for an answer's values on every case, or finds none."""

import dis
import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from chalkup.grading import relations, variants
from chalkup.grading.exercise import Subject
from chalkup.grading.guard import Guard
from chalkup.grading.relations import Relation
from chalkup.grading.trials import Outcome, Trial, attempt, method_of
from chalkup.grading.values import Numbers, Value, agree, to_value
from chalkup.grading.variants import Cause, Variant

LEAST_EVIDENCE = 3
"""Fewer cases than this can fit a mistake by chance."""
MISFIT_SHARE = 0.02
"""An explanation may leave only this much of a wrong value's error unexplained."""

Focus = Callable[[Outcome], Value | None]
"""The part of an outcome that is under suspicion."""


@dataclass(frozen=True, eq=False)
class Observation:
    trial: Trial
    yours: Value
    truth: Value
    slack: Numbers | float
    count: int
    wrong: bool

    def fits(self, guess: Value, relation: Relation | None) -> bool:
        if guess.shape != self.yours.shape or guess.text != self.yours.text:
            return False
        numbers = relation.apply(guess.numbers, self.count) if relation else guess.numbers
        yours = self.yours.numbers
        close = np.abs(numbers - yours) <= self.slack
        return bool(close.all() or (close | ~(np.isfinite(numbers) | np.isfinite(yours))).all())


class Search:
    """Tries explanations against one part of the outcomes, on one set of trials."""

    def __init__(self, detective: "Detective", trials: Iterable[Trial], focus: Focus) -> None:
        self.detective, self.focus = detective, focus
        self.exercise = detective.exercise
        seen = [observation for trial in trials if (observation := self._observe(trial))]
        # Most guesses fail at once on a wrong value; costly cases come last, where few arrive.
        self.seen = sorted(seen, key=lambda o: (not detective.is_cheap(o.trial), not o.wrong))
        self.wrong = [observation for observation in self.seen if observation.wrong]
        self.telling = {
            o for o in self.wrong if o.yours.is_numeric and np.isfinite(o.yours.numbers).all()
        }

    def _observe(self, trial: Trial) -> Observation | None:
        yours, truth = self.focus(trial.yours), self.focus(trial.truth)
        if yours is None or truth is None:
            return None
        tolerance = self.exercise.tolerance
        wrong = trial.wrong_step is not None and not agree(yours, truth, tolerance, tolerance)
        slack = tolerance * (1 + np.abs(np.nan_to_num(yours.numbers, posinf=0, neginf=0)))
        if wrong and yours.shape == truth.shape:
            error = np.nan_to_num(np.abs(yours.numbers - truth.numbers), nan=np.inf).max(initial=0)
            slack = np.minimum(slack, MISFIT_SHARE * error)
        count = len(trial.case[self.exercise.examples[0]]) if self.exercise.examples else 1
        return Observation(trial, yours, truth, slack, count, wrong)

    def explains(self, variant: Variant | None, relation: Relation | None = None) -> bool:
        """Whether the variant (or the reference), seen through the relation, is the answer."""
        fitted, confirmed = 0, False
        for observation in self.seen:
            if self._fits(variant, relation, observation):
                fitted += 1
                confirmed = confirmed or observation in self.telling
            elif not self._excused(variant, observation):
                return False
        # With no wrong number to go on, a known mistake must give the same nan or inf everywhere.
        confirmed = confirmed or (not self.telling and len(self.seen) > 2 * len(self.wrong) > 0)
        return confirmed and fitted >= LEAST_EVIDENCE

    def _fits(self, variant: Variant | None, relation: Relation | None, seen: Observation) -> bool:
        outcomes = self.detective.outcomes(variant, seen.trial)
        guesses = (self.focus(o) for o in outcomes if self.detective.starts_right(o, seen.trial))
        return any(guess and seen.fits(guess, relation) for guess in guesses)

    def _excused(self, variant: Variant | None, observation: Observation) -> bool:
        """Cases in which there is no number to compare."""
        if observation.wrong and observation not in self.telling:
            return len(self.telling) >= 2 * LEAST_EVIDENCE
        return bool(variant and variant.cause.slug == "example-skipped" and observation.count == 1)

    def first(
        self, candidates: Iterable[Variant], relation: Relation | None = None
    ) -> Cause | None:
        return next((c.cause for c in candidates if self.explains(c, relation)), None)

    def one_mistake(self) -> Cause | None:
        if not self.telling:
            return self.first(variants.known(self.exercise))
        simple = [*relations.common(self.exercise), *relations.rare(*self._largest_wrong_pair())]
        return (
            self.first(variants.known(self.exercise))
            or self._constant()
            or next((r.cause for r in simple if self.explains(None, r)), None)
            or self.first(variants.singles(self.exercise))
        )

    def two_mistakes(self) -> Cause | None:
        if not self.telling:
            return None
        common = list(relations.common(self.exercise))
        for first, second in combinations(common, 2):
            if self.explains(None, _composed(first, second)):
                return first.cause.along_with(second.cause)
        # A mistake that would spoil a result that is right is not one of the two.
        right = [o for o in self.seen if not o.wrong and self.detective.is_cheap(o.trial)][:4]
        known, general = (
            [variant for variant in group if all(self._fits(variant, None, o) for o in right)]
            for group in (variants.known(self.exercise), variants.singles(self.exercise))
        )
        if cause := self.first(variants.pairs(known)):
            return cause
        for candidates in (known, general):
            for relation in common:
                if cause := self.first(candidates, relation):
                    return cause.along_with(relation.cause)
        return None

    def _constant(self) -> Cause | None:
        numbers = np.concatenate([observation.yours.numbers for observation in self.seen])
        if len(self.wrong) >= LEAST_EVIDENCE and numbers.size and (numbers == numbers[0]).all():
            return Cause("constant", f"It is {numbers[0] + 0.0:.5g} whatever the input.")
        return None

    def _largest_wrong_pair(self) -> tuple[float, float]:
        pairs = (
            (float(yours), float(right))
            for o in self.wrong
            if o in self.telling and o.yours.shape == o.truth.shape
            for yours, right in zip(o.yours.numbers[:20], o.truth.numbers, strict=False)
        )
        return max(pairs, key=lambda pair: abs(pair[1]), default=(np.nan, np.nan))


def _composed(first: Relation, second: Relation) -> Relation:
    return replace(first, apply=lambda right, n: second.apply(first.apply(right, n), n))


def raising_mistake(guard: Guard, trials: list[Trial]) -> Cause | None:
    """A known mistake that raises word for word as the answer does, if the words hold the sizes."""
    raised = [(trial, repr(trial.yours.run.error)) for trial in trials if trial.yours.run.error]
    if len({words for _, words in raised}) < LEAST_EVIDENCE:
        return None
    exercise = trials[0].exercise
    for variant in variants.known(exercise):
        errors = (
            attempt(guard, exercise, variant.subjects[0], t.case).run.error for t, _ in raised
        )
        if all(repr(error) == words for error, (_, words) in zip(errors, raised, strict=True)):
            return variant.cause
    return None


class Detective:
    """Looks for the cause of a wrong value. `cheap` is how many trials come from `cases`."""

    def __init__(
        self, guard: Guard, subject: Subject, trials: list[Trial], cheap: int, witness: Trial
    ) -> None:
        self.guard, self.subject, self.trials, self.witness = guard, subject, trials, witness
        self.exercise = witness.exercise
        self._cheap = {id(trial) for trial in trials[:cheap]}
        self._outcomes: dict[tuple[Variant, int], list[Outcome]] = {}
        self._method = method_of(witness.yours.steps[witness.wrong_step or 0][0])
        self._whole = Search(self, trials, self._result)

    def is_cheap(self, trial: Trial) -> bool:
        return id(trial) in self._cheap

    def outcomes(self, variant: Variant | None, trial: Trial) -> Iterable[Outcome]:
        if variant is None:
            return trial.truths
        key = (variant, id(trial))
        if key not in self._outcomes:
            self._outcomes[key] = [
                attempt(self.guard, self.exercise, subject, trial.case)
                for subject in variant.subjects
            ]
        return self._outcomes[key]

    def starts_right(self, outcome: Outcome, trial: Trial) -> bool:
        """A variant that fails in an earlier method than the answer is another mistake."""
        if not self.exercise.drive:
            return True
        step = replace(trial, yours=outcome).wrong_step
        labels = [method_of(label) for label, _ in trial.truth.steps]
        own = labels.index(self._method) if self._method in labels else 0
        return step is None or step >= min(
            own, len(labels) if trial.wrong_step is None else trial.wrong_step
        )

    def known_mistake(self) -> Cause | None:
        return self._whole.first(variants.known(self.exercise))

    def cause(self, locate: Callable[[], Cause | None]) -> Cause | None:
        """`locate` looks for a slip in the code itself: likelier than two mistakes at once."""
        if cause := self._whole.one_mistake():
            return cause
        partial = list(self._partly_wrong())
        for where, search in partial:
            if cause := search.one_mistake():
                return Cause(cause.slug, f"{where.text} {cause.text}")
        return (
            locate()
            or self._whole.two_mistakes()
            or self._each_part_its_own()
            or self._unread_parameter()
            or next((where for where, _ in partial), None)
        )

    def _result(self, outcome: Outcome) -> Value | None:
        values = [value for label, value in outcome.steps if method_of(label) == self._method]
        if len(values) < 2:
            return values[0] if values else None
        shapes = tuple(value.shape for value in values)
        return Value(shapes, np.concatenate([value.numbers for value in values]), tuple(values))

    def _part(self, index: int) -> Search:
        def focus(outcome: Outcome) -> Value | None:
            value = self._result(outcome)
            if value is None or value.shape == () or value.text:
                return None
            parts = value.parts or tuple(map(to_value, value.numbers))
            return parts[index] if len(parts) == len(self.exercise.parts) else None

        return Search(self, self.trials, focus)

    def _partly_wrong(self) -> Iterator[tuple[Cause, Search]]:
        """Where the fault lies, if all else is right: in one component, or with one label."""
        parts = {name: self._part(index) for index, name in enumerate(self.exercise.parts)}
        faulty = [name for name, search in parts.items() if search.wrong]
        if len(faulty) == 1:
            text = f"Only `{faulty[0]}` is wrong."
            yield Cause("one-component", text), parts[faulty[0]]
        if label := self.exercise.label:
            groups = [[t for t in self.trials if np.all(t.case[label] == y)] for y in (0, 1)]
            for y, (these, others) in enumerate((groups, groups[::-1])):
                right_for_others = all(trial.wrong_step is None for trial in others)
                failures = sum(trial.wrong_step is not None for trial in these)
                if right_for_others and min(len(others), failures) >= LEAST_EVIDENCE:
                    text = f"It is right when {label} = {1 - y}, and wrong when {label} = {y}."
                    yield Cause("one-label", text), Search(self, these, self._result)

    def _each_part_its_own(self) -> Cause | None:
        found = []
        for index, name in enumerate(self.exercise.parts):
            if (search := self._part(index)).wrong:
                if not (cause := search.one_mistake()):
                    return None
                found.append(Cause(cause.slug, f"In `{name}`: {cause.text}"))
        return found[0].along_with(found[1]) if len(found) == 2 else None

    def _unread_parameter(self) -> Cause | None:
        code = getattr(inspect.unwrap(self.subject), "__code__", None)
        if code is None:
            return None
        loads = (step.argval for step in dis.get_instructions(code) if "LOAD_FAST" in step.opname)
        read = {name for load in loads for name in ([load] if isinstance(load, str) else load)}
        names = zip(code.co_varnames[: code.co_argcount], self.exercise.parameters, strict=False)
        unread = (own for own, _ in names if own not in (*read, *code.co_cellvars))
        return next((Cause("argument-ignored", f"It never uses `{own}`.") for own in unread), None)
