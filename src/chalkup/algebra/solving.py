"""Solving equations: Cramer's rule for linear ones, SymPy for the rest."""

from collections.abc import Sequence

from chalkup.algebra import arrays
from chalkup.algebra import terms as t
from chalkup.algebra.calculus import partial
from chalkup.algebra.deciding import Pairs, decide, seem_equal
from chalkup.algebra.domain import Domain
from chalkup.algebra.terms import Term


def solve(equations: Pairs, unknowns: Sequence[Term], domain: Domain) -> dict[Term, Term]:
    if solution := solve_linear(equations, unknowns, domain):
        return solution
    from chalkup.algebra import symbolic  # SymPy is slow to import.

    gaps = [t.sub(left, right) for left, right in equations]
    found = [
        solution
        for solution in symbolic.solutions(gaps, unknowns)
        if decide(_residuals(gaps, solution), domain) is True
    ]
    if len(found) != 1:
        raise ValueError(f"The equations must have one solution, and {len(found)} were proved.")
    return found[0]


def solve_linear(
    equations: Pairs, unknowns: Sequence[Term], domain: Domain
) -> dict[Term, Term] | None:
    if len(equations) != len(unknowns):
        return None
    gaps = [t.sub(left, right) for left, right in equations]
    at_zero = t.substitution(dict.fromkeys(unknowns, t.ZERO))
    size = len(unknowns)
    slopes = arrays.build(size, size, lambda r, c: at_zero(partial(gaps[r], unknowns[c])))
    offsets = arrays.vector(t.neg(at_zero(gap)) for gap in gaps)
    linear = arrays.entrywise(t.sub, arrays.product("@", slopes, arrays.vector(unknowns)), offsets)
    if not seem_equal(tuple(zip(gaps, linear.entries, strict=True)), domain, 2):
        return None
    values = arrays.product("@", arrays.inverse(slopes), offsets)
    return dict(zip(unknowns, values.entries, strict=True))


def _residuals(gaps: Sequence[Term], solution: dict[Term, Term]) -> Pairs:
    return tuple((t.substitution(solution)(gap), t.ZERO) for gap in gaps)
