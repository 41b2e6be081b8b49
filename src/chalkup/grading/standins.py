"""What an answer calls in place of an earlier exercise that cannot be relied on."""

import inspect
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from chalkup.grading.exercise import Exercise, Subject
from chalkup.grading.variants import Cause
from chalkup.verdict import Verdict

_REASONS = {"todo": "is not started", "fragile": "is fragile"}


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    error: BaseException | None = None
    """What the answer raised on the call that is shown, for a debugger."""
    scalar_only: bool = False
    """It may be given arrays, but copes only with single numbers."""
    returns: type | None = None


@dataclass
class Callee:
    """An exercise that the one being graded uses."""

    exercise: Exercise
    own: Subject
    judgement: Judgement
    called: bool = False
    handed_array_at: tuple[str, int] | None = None
    """The file and line from which a scalar-only answer was last given an array."""

    @property
    def trusted(self) -> bool:
        return self.judgement.verdict.status == "passed"

    def replacement(self) -> Subject:
        if self.trusted and not self.judgement.scalar_only:
            return self.own
        if inspect.isclass(self.exercise.reference):
            self.called = True
            return self.exercise.reference
        return self._stand_in

    def _stand_in(self, *args: Any, **kwargs: Any) -> Any:
        if self.judgement.scalar_only and any(map(np.ndim, (*args, *kwargs.values()))):
            caller = sys._getframe(1)
            self.handed_array_at = (caller.f_code.co_filename, caller.f_lineno)
            return self.own(*args, **kwargs)
        if self.trusted:
            return self.own(*args, **kwargs)
        self.called = True
        try:
            bound = inspect.signature(self.own).bind(*args, **kwargs) if kwargs else None
        except (TypeError, ValueError):
            bound = None
        if bound and not kwargs.keys() <= self.exercise.parameters.keys():
            args, kwargs = bound.args, bound.kwargs  # the learner renamed a parameter
        return self._as_the_learner_would(self.exercise.reference(*args, **kwargs))

    def _as_the_learner_would(self, result: Any) -> Any:
        """A pair may be a tuple, a list or an array, and the caller may count on which."""
        if isinstance(result, tuple) and all(map(np.isscalar, result)):
            kind = self.judgement.returns
            return kind(result) if kind in (tuple, list) else np.array(result)
        return result

    @property
    def misuse(self) -> Cause:
        name = self.exercise.name
        text = (
            f"It hands `{name}` a whole array, but your `{name}` handles one number at a time. "
            f"Call it for each entry, or write `{name}` with NumPy so that it takes arrays."
        )
        return Cause("scalar-only", text, self.handed_array_at)

    @property
    def note(self) -> str | None:
        if self.trusted or not self.called:
            return None
        reason = _REASONS.get(self.judgement.verdict.status, "does not pass yet")
        return f"Your `{self.exercise.name}` {reason}, so the reference stood in for it here."
