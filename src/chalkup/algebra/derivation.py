"""The algebra's interface: check a derivation, pose a question, show or evaluate an answer."""

import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from chalkup.algebra import evidence, finishing, intervals, names, statements
from chalkup.algebra import terms as t
from chalkup.algebra.deciding import decide
from chalkup.algebra.limits import (
    MAX_LINE_LENGTH,
    WORK_PER_CHECK,
    ShapeError,
    TooBig,
    Unreadable,
    allowance,
)
from chalkup.algebra.lines import TOO_MUCH, Reader, written_lines
from chalkup.algebra.printing import latex, plain
from chalkup.algebra.problem import PROOF_SIZES, Problem, declarations, problem_of, sizes_from
from chalkup.algebra.questions import Differentiate, Question
from chalkup.algebra.scope import Binding, Scope
from chalkup.algebra.spelling import BAR, HAT, LETTER, WORD, key, respell
from chalkup.algebra.steps import Finding, Walk
from chalkup.algebra.tree import Node
from chalkup.verdict import Reading, Verdict

_NAME = re.compile(rf"{WORD}(?:_\{{\w+\}}|_\w+)?")
_LETTER = re.compile(rf"{LETTER}[{HAT}{BAR}]?(?:\d+|_\{{\w+\}}|_[^\W_]+)?")


def _problem(question: Question) -> Problem:
    return problem_of(question, sizes_from(question, PROOF_SIZES))


def check(id: str, question: Question, text: str) -> Verdict:
    """Judge a formula or a derivation. Nothing in `text` is executed, and the work is bounded."""
    lines = written_lines(text)
    if not lines:
        return Verdict(id, "todo", "Not started.")
    problem = _problem(question)
    reader = Reader(Walk(problem), _answer_names(id, problem.target))
    walk = reader.walk
    with allowance(WORK_PER_CHECK):
        reader.read(lines)
        line = reader.readings[-1].line if reader.readings else lines[-1][0]
        finding = walk.fault or reader.stop or walk.doubt
        try:
            finding = finding or finishing.what_is_left(walk, line, reader.is_numpy)
        except (TooBig, RecursionError):
            finding = Finding("undecided", TOO_MUCH, line)
    readings = tuple(reader.readings)
    if finding:
        notes = _consequences(finding.line, readings) if finding.status == "wrong" else ()
        status, summary, slug = finding.status, finding.summary, finding.mistake
        return Verdict(
            id, status, summary, slug, finding.line, None, finding.evidence, notes, readings
        )
    assert walk.chain and walk.chain.side
    shapes = walk.problem.shapes and f"Proved for {walk.problem.shapes}, and tried at other sizes."
    notes = tuple(filter(None, (finishing.nudge(walk.chain.side.node), shapes)))
    return Verdict(id, "passed", "Proved.", notes=notes, readings=readings)


def _answer_names(id: str, target: Node) -> set[str]:
    """Words which, on the left of `=`, mean the thing that was asked for."""
    words = ["answer", "ans", "result", "solution", id.rpartition(".")[2]]
    if target.kind == "d" and len(target.children) == 2:
        wrt = target.children[1].text
        words += ["grad", "gradient", "derivative", "deriv", f"d{wrt}", f"grad{wrt}"]
    elif target.kind == "d":
        words += ["hess", "hessian"]
    return {key(word).lower() for word in words}


def _consequences(line: int, readings: tuple[Reading, ...]) -> tuple[str, ...]:
    later = [reading for reading in readings if reading.line > line]
    if broken := [reading.line for reading in later if reading.outcome == "breaks"]:
        return (f"Line {broken[0]} does not hold either.",)
    if any(reading.outcome == "follows" for reading in later):
        return (f"The later lines follow from line {line}, so this is one slip.",)
    return ()


def own_question(of: str, wrt: str) -> Question:
    """Differentiate the learner's own expression. Each letter in it is a real variable."""
    variable = respell(wrt[:MAX_LINE_LENGTH]).text.strip()
    if not _NAME.fullmatch(variable) or names.is_known(variable, Scope({})):
        raise ValueError(f"Cannot differentiate by {wrt[:40]!r}: give one variable, such as x.")
    try:
        if len(of) > MAX_LINE_LENGTH:
            message = f"A formula can have {MAX_LINE_LENGTH} characters at most."
            raise Unreadable(message, MAX_LINE_LENGTH)
        with allowance(WORK_PER_CHECK):
            found = _variables(of, variable)
            question = Differentiate(variables=found, of=of, wrt=variable, hints=_HINTS)
            problem = _problem(question)
            truth = problem.truth.entries[0]
            if not problem.truth.is_scalar:
                raise Unreadable("Only a formula in numbers can be used here, not an array.", 0)
            if decide(((truth, truth),), problem.domain) is not True:
                raise Unreadable("I found no point at which this has a derivative.", 0)
    except Unreadable as error:
        raise ValueError("\n".join((error.message, *evidence.caret(of, error.column)))) from None
    except ShapeError as error:
        raise ValueError(str(error)) from None
    except TooBig:
        raise ValueError(TOO_MUCH) from None
    return question


_HINTS = (
    "Which operation is the outermost?",
    "Name the inner parts, differentiate each, and multiply along the chain.",
    "Write one link of the chain a line, such as du/dx = ..., and each will be checked.",
)


def _variables(of: str, variable: str) -> tuple[str, ...]:
    """Declare each unknown letter in turn. A longer word is more likely a misspelt function."""
    scope, source = Scope(), respell(of)
    found = [variable]
    while True:
        scope.bind(found[-1], Binding(found[-1], scope["e"].value, "question"))
        try:
            tree = statements.expression(of, scope)
            break
        except Unreadable as error:
            word = _NAME.match(source.text, list(source.columns).index(error.column))
            if error.slug != "unknown-name" or not word:
                raise
            letters = _LETTER.findall(word[0])
            new = [each for each in letters if not names.is_known(key(each), scope)]
            is_called = source.text.startswith("(", word.end())
            if not new or len(letters) > (2 if is_called else 3) or len(found) > 26:
                raise
            found.append(re.sub("[{}]", "", new[0]))
    if not any(key(node.text) == key(variable) for node in tree.walk()):
        raise Unreadable(f"{variable} does not appear in this formula.", 0)
    return tuple(found)


def worked_answer(question: Question) -> Reading:
    """The computed answer to a question about numbers, in the shortest form found."""
    from chalkup.algebra import symbolic  # SymPy is slow to import.

    problem = _problem(question)
    if not problem.truth.is_scalar or problem.sizes:
        raise ValueError("Only a question about numbers has a computed answer to show.")
    shorthands = {
        spelling: name
        for name in sorted(problem.scope.allowed)
        if (term := problem.scope[name].value.entries[0]).op == "named"
        and name != problem.scope.subject
        for spelling in (term, term.args[0])
    }
    fixed = {
        k: t.number(v)
        for group in problem.domain.labels
        if len(group) == 1
        for k, v in group[0].items()
    }
    forms: dict[str, Node] = {}
    with suppress(TooBig), allowance(WORK_PER_CHECK):
        fix = t.substitution(fixed)
        for symbols in ({fix(term): name for term, name in shorthands.items()}, {}):
            for text in symbolic.spellings(fix(problem.truth.entries[0]), symbols):
                with suppress(Unreadable):
                    node = statements.expression(text, problem.scope)
                    forms[plain(node)] = node
    for text in sorted(forms, key=len):
        if check("", question, text).status == "passed":
            return Reading(1, text, latex(forms[text]), "holds")
    raise ValueError("I found no short form of the answer that I can prove.")


def evaluate(question: Question, text: str, values: Mapping[str, Any]) -> float | list[Any]:
    """The value of the text's last expression. A vector comes back flat, a matrix by rows."""
    given = {key(respell(name).text): value for name, value in values.items()}
    sizes, numbers = {}, {}
    for declared in declarations(question):
        if key(declared.name) in given:
            shape, numbers[declared.name] = _flatten(given[key(declared.name)])
            dimensions = [name for name in declared.dimensions if name != "1"]
            sizes |= dict(zip(dimensions, shape[-len(dimensions) :], strict=False))
    defaults = sizes_from(question, PROOF_SIZES)
    reader = Reader(Walk(_problem(question)))
    reader.read(written_lines(text))
    chain = reader.walk.chain
    if reader.stop or not chain or not chain.side:
        raise ValueError(reader.stop.summary if reader.stop else "The text has no answer.")
    problem = problem_of(question, tuple((name, sizes.get(name, size)) for name, size in defaults))
    point = {
        entry: number
        for name, flat in numbers.items()
        for entry, number in zip(problem.scope[name].value.entries, flat, strict=True)
    }
    answer = finishing.replay(problem, reader.walk.definitions, chain.side.node).stacked()
    if answer.shape != problem.truth.shape == answer.shape[::-1]:
        answer = answer.transposed()
    evaluator = intervals.Evaluator(point.__getitem__)
    flat = [intervals.as_float(evaluator(entry)) for entry in answer.entries]
    if 1 in answer.shape:
        return flat[0] if _problem(question).truth.is_scalar and answer.is_scalar else flat
    return [flat[n : n + answer.columns] for n in range(0, len(flat), answer.columns)]


def _flatten(value: Any) -> tuple[tuple[int, ...], list[Fraction]]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list | tuple):
        return (), [Fraction(value)]
    parts = [_flatten(each) for each in value]
    return (len(parts), *parts[0][0]), [number for _, flat in parts for number in flat]
