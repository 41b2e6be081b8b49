"""Implementations that differ from the right one in a way that can be put into words."""

import __future__

import ast
import importlib
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import combinations
from types import CodeType
from typing import Any

import numpy as np

from chalkup.course.catalogue import PRIVATE_PACKAGE
from chalkup.course.source import without_docstrings
from chalkup.grading.exercise import Case, Edits, Exercise, Subject
from chalkup.grading.trials import call

ANNOTATIONS_UNEVALUATED: int = __future__.annotations.compiler_flag
Wrapper = Callable[[Callable[[Case], Any], Case], Any]
"""Takes the right computation and a case, and misuses the one on the other."""


@dataclass(frozen=True)
class Cause:
    slug: str
    text: str
    place: tuple[str, int] | None = None
    """The learner's file and line, if the cause was found there."""

    def along_with(self, other: "Cause") -> "Cause":
        return Cause(
            self.slug, f"The results fit two mistakes at once. {self.text} Also: {other.text}"
        )


@dataclass(frozen=True, eq=False)
class Variant:
    exercise: Exercise
    cause: Cause
    edits: tuple[Edits, ...] = ()
    callees: Mapping[str, "Variant"] = field(default_factory=dict)
    wrapper: Wrapper | None = None
    whole: Subject | None = None

    @cached_property
    def subjects(self) -> list[Subject]:
        """The variant in each of the exercise's right styles that its edits fit."""
        if self.whole:
            return [self.whole]
        callees = {name: variant.subjects[0] for name, variant in self.callees.items()}
        sources = (
            edited(self.exercise, style, *self.edits) for style in ({}, *self.exercise.also_right)
        )
        built = [build(self.exercise, source, callees) for source in sources if source]
        return (
            [self._wrapped(subject, self.wrapper) for subject in built] if self.wrapper else built
        )

    def _wrapped(self, subject: Subject, wrapper: Wrapper) -> Subject:
        def variant(*args: Any, **kwargs: Any) -> Any:
            case = dict(zip(self.exercise.parameters, args, strict=False)) | kwargs
            return wrapper(lambda changed: call(self.exercise, subject, changed), case)

        return variant


@cache
def plain_source(exercise: Exercise) -> str:
    """The text that slips are edits to: no docstrings, and the exercise's own name."""
    plain = exercise.plain or exercise.reference
    text = textwrap.dedent(inspect.getsource(plain))
    text = without_docstrings(ast.parse(text).body[0], text.split("\n"))
    return re.sub(rf"\b{plain.__name__}\b", exercise.name, text) + "\n"


def edited(exercise: Exercise, *all_edits: Edits) -> str | None:
    """None if a piece to replace is not there exactly once."""
    source = plain_source(exercise)
    for edits in all_edits:
        for old, new in edits.items():
            if source.count(old) != 1:
                return None
            source = source.replace(old, new)
    return source


@cache
def _compiled(source: str) -> CodeType:
    code: CodeType = compile(source, "<variant>", "exec", flags=ANNOTATIONS_UNEVALUATED)
    return code


def _namespace(exercise: Exercise) -> dict[str, Any]:
    return vars(sys.modules[(exercise.plain or exercise.reference).__module__])


def build(exercise: Exercise, source: str, callees: Mapping[str, Subject] | None = None) -> Subject:
    namespace = {**_namespace(exercise), **(callees or {})}
    exec(_compiled(source), namespace)
    subject: Subject = namespace[exercise.name]
    return subject


def right_ways(exercise: Exercise) -> list[Subject]:
    sources = (edited(exercise, style) for style in exercise.also_right)
    return [exercise.reference, *(build(exercise, source) for source in sources if source)]


def callees(exercise: Exercise) -> dict[str, Exercise]:
    """The other exercises that the plain implementation calls, by the name that it uses."""
    found = {}
    for name in dict.fromkeys(re.findall(r"(?<![\w.])(\w+)\(", plain_source(exercise))):
        target = _namespace(exercise).get(name)
        package, _, chapter = str(getattr(target, "__module__", "")).partition(".solutions.")
        if chapter and package.startswith(PRIVATE_PACKAGE):
            checks = vars(importlib.import_module(f"{package}.checks.test_{chapter}")).values()
            owners = (c for c in checks if isinstance(c, Exercise) and c.reference is target)
            target = next(owners, None)
        if isinstance(target, Exercise) and name != exercise.name:
            found[name] = target
    return found


@cache
def known(exercise: Exercise) -> list[Variant]:
    return [
        Variant(exercise, Cause(m.slug, m.explanation), (m.edits,), whole=m.implementation)
        for m in exercise.mistakes
    ]


@cache
def singles(exercise: Exercise) -> list[Variant]:
    """Every variant with one mistake that is not the exercise's own known one."""
    general = [Variant(exercise, cause, wrapper=wrapper) for cause, wrapper in _misuses(exercise)]
    return [*general, *_inherited(exercise)]


def pairs(variants: list[Variant]) -> Iterator[Variant]:
    """Two known slips at once, each in the first and likeliest of its ways."""
    likeliest = {variant.cause: variant for variant in reversed(variants) if not variant.whole}
    for second, first in combinations(likeliest.values(), 2):
        if first.cause.slug != second.cause.slug:
            cause = first.cause.along_with(second.cause)
            yield Variant(first.exercise, cause, first.edits + second.edits)


def _inherited(exercise: Exercise) -> Iterator[Variant]:
    """A learner who writes a callee's formula out again can make the callee's mistakes."""
    for name, callee in callees(exercise).items():
        for variant in (*known(callee), *singles(callee)):
            text = variant.cause.text
            if not variant.callees:
                text = f"The fault is in the `{callee.name}` step. {text}"
            if variant.subjects:
                yield Variant(exercise, replace(variant.cause, text=text), callees={name: variant})


def _misuses(exercise: Exercise) -> Iterator[tuple[Cause, Wrapper]]:
    """What can be done wrong with the arguments of any function."""
    if inspect.isclass(exercise.reference):
        return
    yield from _lost_examples(exercise)
    sample = exercise.draw(exercise.cases)[-1]
    names = [n for n in exercise.parameters if isinstance(sample.get(n), int | float | np.ndarray)]
    for first, second in combinations(names, 2):
        if np.shape(sample[first]) == np.shape(sample[second]):
            text = f"`{first}` and `{second}` have changed places."
            yield Cause("swapped-arguments", text), _swapping(first, second)
    for name in names:
        default = exercise.parameters[name].default
        text = f"`{name}` makes no difference to any result. Is it ignored?"
        for value in (0, 1, *([default] if isinstance(default, float) else [])):
            yield (
                Cause("argument-ignored", text),
                _changing(name, lambda old, value=value: old * 0 + value),
            )
        text = f"`{name}` enters with the wrong sign."
        yield Cause("argument-negated", text), _changing(name, lambda old: -old)
        if name == exercise.label:
            text = "The labels are the wrong way round: each is treated as the other."
            yield Cause("labels-swapped", text), _changing(name, lambda old: 1 - old)
        elif isinstance(sample[name], int):
            for step, word in ((1, "more"), (-1, "less")):
                text = f"It is off by one: it behaves as if `{name}` were one {word}."
                yield Cause("off-by-one", text), _changing(name, lambda old, step=step: old + step)


def _swapping(first: str, second: str) -> Wrapper:
    return lambda right, case: right(case | {first: case[second], second: case[first]})


def _changing(name: str, change: Callable[..., Any]) -> Wrapper:
    return lambda right, case: right(case | {name: change(case[name])})


def _lost_examples(exercise: Exercise) -> Iterator[tuple[Cause, Wrapper]]:
    losses = [
        (slice(1, None), "example-skipped", "The first example is left out. Indexes start at 0."),
        (slice(-1), "example-skipped", "The last example is left out. Check where the loop ends."),
        (
            slice(1),
            "first-example-only",
            "Only the first example counts. Is a `return` in the loop?",
        ),
        (
            slice(-1, None),
            "last-example-only",
            (
                "Only the last example counts. Is the total overwritten in the loop, or added to"
                " after it?"
            ),
        ),
    ]
    for kept, slug, text in losses if exercise.examples else ():
        for rescaled in (False, True) if exercise.mean else (False,):
            yield Cause(slug, text), _keeping(exercise.examples, kept, rescaled)


def _keeping(examples: tuple[str, ...], kept: slice, still_over_all: bool) -> Wrapper:
    def wrapper(right: Callable[[Case], Any], case: Case) -> Any:
        fewer = case | {name: case[name][kept] for name in examples}
        share = len(fewer[examples[0]]) / len(case[examples[0]])
        return np.multiply(right(fewer), share) if still_over_all else right(fewer)

    return wrapper
