"""Grades a function or class, together with the exercises that it leans on."""

import inspect
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from chalkup.course import source
from chalkup.course.catalogue import PRIVATE_PACKAGE, Course, Entry
from chalkup.grading.examination import Examination, truths
from chalkup.grading.exercise import Exercise, Subject
from chalkup.grading.guard import Guard
from chalkup.grading.reach import Reach
from chalkup.grading.standins import Callee, Judgement
from chalkup.grading.trials import attempt
from chalkup.verdict import Verdict

NOT_STARTED = "Not started."


def exercises_of(course: Course, chapter: str) -> dict[str, Exercise]:
    found = vars(course.module(f"checks.test_{chapter}")).values()
    ours = (e for e in found if isinstance(e, Exercise) and e.id.startswith(f"{chapter}."))
    return {exercise.name: exercise for exercise in ours}


class CodeJudge:
    """Judges the answers that live in one set of loaded modules or notebook cells."""

    def __init__(
        self,
        course: Course,
        namespaces: list[tuple[str, Mapping[str, Any]]],
        modules: list[ModuleType],
        is_own: Callable[[str], bool],
        judged: dict[str, Judgement],
        announce: Callable[[str], None] = lambda id: None,
        solutions_allowed: bool = False,
    ) -> None:
        """Each namespace comes with its chapter. `judged` is shared, and added to."""
        self.course, self.modules, self.is_own = course, modules, is_own
        self.judged, self.announce, self.solutions_allowed = judged, announce, solutions_allowed
        self._under_way: set[str] = set()
        self._ids = {
            id(namespace[entry.name]): entry.id
            for chapter, namespace in namespaces
            if chapter in course.chapters
            for entry in course.entries_of(chapter, "code")
            if callable(namespace.get(entry.name))
        }

    def judge(self, entry: Entry, subject: Subject) -> Judgement:
        if entry.id not in self.judged:
            self._under_way.add(entry.id)
            self.judged[entry.id] = self._judge(entry, subject)
            self._under_way.remove(entry.id)
        return self.judged[entry.id]

    def _exercise(self, entry: Entry) -> Exercise:
        return exercises_of(self.course, entry.chapter)[entry.name]

    def _judge(self, entry: Entry, subject: Subject) -> Judgement:
        if _is_blank(subject):
            return Judgement(Verdict(entry.id, "todo", NOT_STARTED))
        exercise = self._exercise(entry)
        reach = Reach(self._ids, self.modules, self.is_own).follow(subject)
        callees = {
            id: Callee(self._exercise(other), own, self.judge(other, own))
            for id, own in reach.used.items()
            if id not in self._under_way and (other := self.course.entry(id))
        }
        self.announce(entry.id)
        replacements = {id: callee.replacement() for id, callee in callees.items()}
        for cases in (exercise.cases, exercise.further, exercise.extremes):
            truths(exercise, cases)  # now, so that the guard never times or patches the kit
        with reach.swapping(replacements), _seeded(reach.names), Guard() as guard:
            if not self.solutions_allowed and self._borrows(guard, exercise, subject, reach):
                text = "It takes its answer from `solutions`. Write it yourself, as at the board."
                return Judgement(Verdict(entry.id, "wrong", text, "imported-solution"))
            examination = Examination(guard, exercise, subject, [*callees.values()], reach)
            judgement = examination.judgement()
        verdict = _unfinished(judgement, self.is_own) or judgement.verdict
        notes = (*verdict.notes, *(callee.note for callee in callees.values() if callee.note))
        return replace(judgement, verdict=replace(verdict, notes=notes))

    def _borrows(self, guard: Guard, exercise: Exercise, subject: Subject, reach: Reach) -> bool:
        """Whether the answer holds a solution, or fetches one when it is called."""
        if any(self._is_solution(function.__code__) for function in reach.functions):
            return True
        if not any(
            "import" in name or "solutions" in name or name in _FETCHERS for name in reach.names
        ):
            return False
        borrowed = []

        def watch(frame: FrameType, _event: str, _argument: object) -> None:
            stands_in = str(frame.f_globals.get("__name__")).startswith(PRIVATE_PACKAGE)
            if not stands_in and self._is_solution(frame.f_code):
                borrowed.append(frame.f_code)

        before = sys.getprofile()
        sys.setprofile(watch)
        try:
            attempt(guard, exercise, subject, truths(exercise, exercise.cases)[0][0])
        finally:
            sys.setprofile(before)
        return bool(borrowed) or any(name.startswith("solutions") for name in reach.names)

    def _is_solution(self, code: CodeType) -> bool:
        path = Path(code.co_filename)
        return path.parent.name == "solutions" and path.stem in self.course.chapters


_FETCHERS = ("exec", "eval", "run_path", "run_module", "exec_module", "modules")


def _is_blank(subject: Subject) -> bool:
    if inspect.isclass(subject):
        methods = [m for m in vars(subject).values() if isinstance(m, FunctionType)]
        return subject.__bases__ == (object,) and all(map(_is_blank, methods))
    return isinstance(subject, FunctionType) and source.is_blank(subject.__code__)


def _unfinished(judgement: Judgement, is_own: Callable[[str], bool]) -> Verdict | None:
    """A class that is right as far as it goes, up to a method that is still a stub."""
    traceback = judgement.error.__traceback__ if judgement.error else None
    while traceback and traceback.tb_next:
        traceback = traceback.tb_next
    code = traceback.tb_frame.f_code if traceback else None
    if code and is_own(code.co_filename) and "." in code.co_qualname and source.is_blank(code):
        summary = f"Right so far. `{code.co_name}` is not started."
        return replace(judgement.verdict, status="todo", summary=summary, mistake=None, evidence=())
    return None


@contextmanager
def _seeded(names: set[str]) -> Iterator[None]:
    """The same code gets the same verdict, even if it draws from a global generator."""
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        random.seed(0)
        if "random" in names or "numpy.random" in sys.modules:
            undo.callback(np.random.set_state, np.random.get_state())
            np.random.seed(0)
        yield
