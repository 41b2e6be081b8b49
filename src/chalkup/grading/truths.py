"""What the reference gives on each case, worked out once."""

from functools import cache

from chalkup.grading import variants
from chalkup.grading.exercise import Case, Cases, Exercise
from chalkup.grading.guard import Guard
from chalkup.grading.trials import Outcome, attempt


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
