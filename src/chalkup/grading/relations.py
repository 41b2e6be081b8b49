"""Ways in which wrong numbers can follow from right ones, whatever the exercise."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from chalkup.grading.exercise import Exercise
from chalkup.grading.values import Numbers
from chalkup.grading.variants import Cause


@dataclass(frozen=True)
class Relation:
    cause: Cause
    apply: Callable[[Numbers, int], Numbers]
    """From the right numbers and the count of examples to the wrong numbers."""


def scaled(factor: float) -> Relation:
    text = f"Every value is {factor:.5g} times what it should be."
    for base in (2, 10):
        if math.isclose(abs(factor), 1 / math.log(base), rel_tol=1e-4):
            text += f" That is what a logarithm to base {base} does; use the natural one."
    return Relation(Cause("constant-factor", text), lambda right, _: right * factor)


def common(exercise: Exercise) -> Iterator[Relation]:
    """The relations that are likely enough to be looked for on top of another mistake."""

    def relation(slug: str, text: str, apply: Callable[[Numbers, int], Numbers]) -> Relation:
        return Relation(Cause(slug, text), apply)

    yield relation("negated", "The sign is the wrong way round.", lambda right, _: -right)
    if exercise.examples:
        summed = "You summed over the examples, where the task asks for their mean."
        times_n = "Every value is too large by a factor of the number of examples."
        yield relation(
            *(("sum-not-mean", summed) if exercise.mean else ("times-n", times_n)),
            lambda right, n: right * n,
        )
        yield relation(
            "divided-by-n",
            "You divide by the number of examples once too often.",
            lambda right, n: right / n,
        )
    for step, word in ((-1, "less"), (1, "more")) if exercise.mean else ():
        yield relation(
            "wrong-count",
            f"You divide by one {word} than the number of examples.",
            lambda right, n, step=step: right * n / (n + step),  # type: ignore[misc]
        )
    if len(exercise.parts) == 2:
        text = f"The results are in the wrong order. Return ({', '.join(exercise.parts)})."
        yield relation("swapped-results", text, lambda right, _: right[::-1])
    yield from map(scaled, (2, 0.5))


def rare(yours: float, right: float) -> Iterator[Relation]:
    """Those that are only looked for alone. One wrong number fixes their constants."""
    forms: list[tuple[str, str, Callable[[Numbers, int], Numbers]]] = [
        ("complement", "You return 1 minus the right value.", lambda v, _: 1 - v),
        ("reciprocal", "You return 1 over the right value.", lambda v, _: 1 / v),
        (
            "sign-lost",
            "You return the size of the right value, without its sign.",
            lambda v, _: abs(v),
        ),
        ("squared", "You return the square of the right value.", lambda v, _: v * v),
        ("square-root", "You return the square root of the right value.", lambda v, _: v**0.5),
        ("exponentiated", "You return e to the power of the right value.", lambda v, _: np.exp(v)),
        ("logarithm", "You return the logarithm of the right value.", lambda v, _: np.log(v)),
        ("reversed", "The values are right, but in reverse order.", lambda v, _: v[::-1]),
        ("sorted", "The values are right, but sorted. Keep their order.", lambda v, _: np.sort(v)),
        ("sign-only", "You return only the sign of the right value.", lambda v, _: np.sign(v)),
        (
            "truncated",
            "The fraction is cut off. Look for `//`, `int` or an integer array.",
            lambda v, _: np.trunc(v),
        ),
        (
            "truncated",
            "The result is rounded down. `//` does that; `/` divides.",
            lambda v, _: np.floor(v),
        ),
    ]
    yield from (Relation(Cause(slug, text), apply) for slug, text, apply in forms)
    yield from map(_rounded, range(4))
    if math.isfinite(yours) and math.isfinite(right):
        if yours and right:
            yield scaled(yours / right)
        text = f"Values are cut off at a size of {abs(yours):.5g}."
        yield Relation(Cause("clipped", text), lambda v, _: v.clip(-abs(yours), abs(yours)))
        text = f"Every value is off by the same amount, {yours - right:+.5g}."
        yield Relation(Cause("constant-offset", text), lambda v, _: v + (yours - right))


def _rounded(decimals: int) -> Relation:
    to = f"{decimals} decimal place{'s' * (decimals > 1)}" if decimals else "a whole number"
    text = f"The result is rounded to {to}. Return it as it is."
    return Relation(Cause("rounded", text), lambda right, _: right.round(decimals))
