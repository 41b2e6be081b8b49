"""What a file in `checks/` says about a code exercise."""

import inspect
import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Case = dict[str, Any]
"""The arguments of one call, by name."""
Subject = Callable[..., Any]
"""A function or a class that is being graded."""
Edits = Mapping[str, str]
"""Pieces of source text, each with what replaces it."""
S = TypeVar("S", bound=Subject)


class Draw(random.Random):
    """Seeded inputs. Python's generator is used since NumPy's is slow to import."""

    def number(self, low: float = -2, high: float = 2, decimals: int | None = None) -> float:
        value = self.uniform(low, high)
        return value if decimals is None else round(value, decimals)

    def array(
        self,
        shape: int | tuple[int, ...],
        low: float = -2,
        high: float = 2,
        decimals: int | None = None,
    ) -> NDArray[np.float64]:
        size = shape if isinstance(shape, int) else math.prod(shape)
        return np.array([self.number(low, high, decimals) for _ in range(size)]).reshape(shape)

    def labels(self, count: int, classes: int = 2) -> NDArray[np.int64]:
        return np.array(self.choices(range(classes), k=count), dtype=np.int64)


Cases = Callable[[Draw], Iterable[Case]]


class Violation(Exception):
    """Raised by a `drive` when an answer lacks a property that every right answer has."""

    def __init__(self, slug: str, explanation: str) -> None:
        super().__init__(explanation)
        self.slug = slug


@dataclass(frozen=True)
class Mistake:
    """A wrong implementation, given whole or as edits to the plain one."""

    slug: str
    explanation: str
    edits: Edits = field(default_factory=dict)
    implementation: Subject | None = None


@dataclass(eq=False)
class Exercise:
    """The fields are described in docs/adding-an-exercise.md."""

    reference: Subject
    hints: tuple[str, str, str]
    cases: Cases
    further: Cases | None = None
    extremes: Cases | None = None
    arrays: Cases | None = None
    plain: Subject | None = None
    also_right: tuple[Edits, ...] = ()
    drive: Callable[..., Iterator[tuple[str, Any]]] | None = None
    examples: tuple[str, ...] = ()
    mean: bool = False
    label: str | None = None
    parts: tuple[str, ...] = ()
    may_change: tuple[str, ...] = ()
    tolerance: float = 1e-4
    precision: float = 1e-6
    stability: str = ""
    mistakes: list[Mistake] = field(default_factory=list)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The reference, so that a plain or wrong implementation can call an earlier exercise."""
        return self.reference(*args, **kwargs)

    @property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def id(self) -> str:
        return f"{self.reference.__module__.rpartition('.')[2]}.{self.name}"

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.reference).parameters

    def slip(self, slug: str, explanation: str, *ways: Edits) -> None:
        """A known mistake, as one or more ways to edit the plain implementation."""
        self.mistakes.extend(Mistake(slug, explanation, edits) for edits in ways)

    def mistake(self, slug: str, explanation: str) -> Callable[[S], S]:
        """A known mistake, as the function or class below this decorator."""

        def register(implementation: S) -> S:
            self.mistakes.append(Mistake(slug, explanation, implementation=implementation))
            return implementation

        return register

    def draw(self, cases: Cases | None) -> list[Case]:
        return list(cases(Draw(f"{self.id} {cases.__name__}"))) if cases else []
