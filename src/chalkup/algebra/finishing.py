"""Whether true lines end in an answer: the right value, at any size, in the form asked for."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from chalkup.algebra import evidence, intervals, statements
from chalkup.algebra import terms as t
from chalkup.algebra.deciding import Counterexample, decide, refute, seem_equal
from chalkup.algebra.domain import Point, admits
from chalkup.algebra.limits import ShapeError
from chalkup.algebra.printing import plain
from chalkup.algebra.problem import OTHER_SIZES, Problem, listed, problem_of, sizes_from
from chalkup.algebra.questions import Rewrite
from chalkup.algebra.statements import Naming, Side
from chalkup.algebra.steps import Finding, Walk
from chalkup.algebra.tables import Table, paired, tabulate, whole
from chalkup.algebra.tree import PRODUCTS, Node

_FLOAT_BITS = 1023


def replay(problem: Problem, definitions: Sequence[tuple[Naming, Side]], answer: Node) -> Table:
    """The answer's value in the same problem at other sizes."""
    scope = problem.scope.copy()
    wanted = {part.text for part in answer.walk()}
    needed = []
    for naming, side in reversed(definitions):
        if naming.name in wanted:
            needed.append((naming, side))
            wanted = wanted - {naming.name} | {part.text for part in side.node.walk()}
    for naming, side in reversed(needed):
        statements.introduce(naming.parameters, scope)
        scope.bind(naming.name, statements.define(naming, side.node, scope))
    return tabulate(answer, scope)


def what_is_left(walk: Walk, line: int, is_numpy: bool) -> Finding | None:
    problem, chain = walk.problem, walk.chain
    goal = plain(problem.target) if len(plain(problem.target)) < 30 else "the answer"
    elsewhere = Finding(
        "incomplete", f"True so far, but the last expression is not yet {goal}.", line
    )
    if not chain or not chain.side:
        return elsewhere
    node = chain.side.node
    try:
        pairs = paired(walk.truth, chain.last)
    except ShapeError:
        return elsewhere
    if problem.solution:
        solved = t.substitution(problem.solution)
        pairs = tuple((left, solved(right)) for left, right in pairs)
    if complaint := _form(walk, node):
        is_on_course = seem_equal(pairs, problem.domain, 2)
        return Finding("incomplete", complaint, line) if is_on_course else elsewhere
    result = decide(pairs, problem.domain)
    if isinstance(result, Counterexample):
        return elsewhere
    if not result:
        summary = "I found neither a proof that this is the answer nor a counterexample."
        return Finding("undecided", summary, line)
    truth, given = problem.truth, chain.last.first
    if truth.is_vector and truth.columns == 1 == given.rows < given.columns and not is_numpy:
        summary = f"The shapes differ: this is a row, {given}, where a column, {truth}, is needed."
        return Finding("wrong", summary, line, "shape", (f"shapes tried: {problem.shapes}",))
    if isinstance(problem.question, Rewrite) and problem.question.stable and _overflows(chain.last):
        summary = "This is equal, but part of it still leaves the range of a float at large inputs."
        return Finding("incomplete", summary, line)
    return _at_other_sizes(walk, node, line) if problem.sizes else None


def _form(walk: Walk, node: Node) -> str | None:
    used, allowed = statements.uses(node, walk.scope), walk.scope.allowed
    if "d()" in used:
        return "True so far, but there is still a derivative to work out."
    if extra := sorted(name for name in used - allowed if not name.endswith("()")):
        may = ", ".join(listed(walk.problem.question.using) or sorted(allowed))
        return f"True so far, but it still uses {', '.join(extra)}. The answer may use {may}."
    for name in walk.problem.question.without.replace(",", " ").split():
        if f"{name}()" in used:
            what = "a variable exponent" if name == "power" else name
            return f"True so far, but the answer must be written without {what}."
    return None


def _overflows(answer: Table) -> bool:
    variables = [part for part in t.walk(answer.terms) if part.op == "var"]
    for values in product((1000, -1000, 1, 0), repeat=min(len(variables), 3)):
        chosen = zip(variables, map(Fraction, values), strict=False)
        fixed = {
            each: x
            for each, x in chosen
            if admits(each, x) or (each.data[1] == "label" and x in (0, 1))
        }
        evaluate = intervals.Evaluator(Point(0, fixed), 3000)
        for part in t.walk(answer.terms):
            if part.op in ("exp", "log", "pow") and part not in _unused(answer, evaluate):
                try:
                    size = intervals.magnitude(evaluate(part.args[0] if part.op == "log" else part))
                except (intervals.Undefined, intervals.Unknown):
                    continue
                if (abs(size) if part.op == "log" else size) > _FLOAT_BITS:
                    return True
    return False


def _unused(answer: Table, evaluate: intervals.Evaluator) -> set[t.Term]:
    """The parts that lie on a branch not taken at this point."""
    try:
        for term in answer.terms:
            evaluate(term)
    except (intervals.Undefined, intervals.Unknown):
        return set()
    return set(t.walk(answer.terms)) - evaluate.values.keys()


def _at_other_sizes(walk: Walk, node: Node, line: int) -> Finding | None:
    """Catches an answer that fits the proof's sizes by luck, such as 3 written for m."""
    question = walk.problem.question
    other = problem_of(question, sizes_from(question, OTHER_SIZES))
    shapes = f"shapes tried: {other.shapes}"
    try:
        pairs = paired(whole(other.truth), replay(other, walk.definitions, node))
    except ShapeError as error:
        return Finding("wrong", str(error), line, "shape", (shapes,))
    if found := refute(pairs, other.domain):
        shown = evidence.counterexample(found, pairs, other.scope, ("expected", "yours"))
        return Finding(
            "wrong", "This holds at one size only.", line, "fixed-size", (*shown, shapes)
        )
    return None


def nudge(answer: Node) -> str | None:
    """A remark on a right answer that an interviewer would want simplified."""
    for node in answer.walk():
        if node.kind in (*PRODUCTS, "/"):
            factors = list(_factors(node, 1))
            tops = [each for each, way in factors if way > 0]
            for each, way in factors:
                if way < 0 and each in tops:
                    return f"It can be simpler: {plain(each)} cancels."
                if way < 0 and any(part.kind == "/" for part in _terms(each)):
                    return "It can be simpler: clear the fraction within a fraction."
            if sum(each.kind == "neg" for each, _ in factors) > 1:
                return "It can be simpler: two minus signs cancel."
            divisors = [
                part.children[1] for top in tops for part in _terms(top) if part.kind == "/"
            ]
            if shared := next((each for each in divisors if each in tops), None):
                return f"It can be simpler: multiply out, and {plain(shared)} cancels."
        terms = list(_terms(node))
        if len(set(terms)) < len(terms):
            return "It can be simpler: collect the like terms."
    return None


def _factors(node: Node, way: int) -> Iterator[tuple[Node, int]]:
    if node.kind in (*PRODUCTS, "/"):
        yield from _factors(node.children[0], way)
        yield from _factors(node.children[1], -way if node.kind == "/" else way)
    elif node.kind == "neg":
        yield Node("neg"), 0
        yield from _factors(node.children[0], way)
    elif node.kind == "^" and node.children[1].kind == "number":
        yield node.children[0], way
    else:
        yield node, way


def _terms(node: Node) -> Iterator[Node]:
    if node.kind in ("+", "-"):
        for child in node.children:
            yield from _terms(child)
    else:
        yield node
