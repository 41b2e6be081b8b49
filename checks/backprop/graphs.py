"""Puts a Value through one operation at a time, so that the first fault belongs to that operation.

Right answers keep their graph in many ways. So a fault in the graph is named by what it does to the
derivatives, and only a wrong local slope is left to the known mistakes.
"""

import math

from chalkup.grading.exercise import Violation

from .demands import attribute, lacking

REPEATS = {
    "x = x + a": lambda x, a: x + a,
    "x = x + x": lambda x, a: x + x,
    "x = x.tanh()": lambda x, a: x.tanh(),
}
ADD = ("__add__", "a + b", lambda a, b, c: a + b)
MULTIPLY = ("__mul__", "a * b", lambda a, b, c: a * b)
# Each may be built from those before it.
OPERATIONS = [
    ("__add__", "a + 3", lambda a, b, c: a + 3),
    ("__add__", "a + 2.5", lambda a, b, c: a + 2.5),
    ("__mul__", "a * 3", lambda a, b, c: a * 3),
    ("__mul__", "a * 2.5", lambda a, b, c: a * 2.5),
    ("__radd__", "3 + a", lambda a, b, c: 3 + a),
    ("__rmul__", "2.5 * a", lambda a, b, c: 2.5 * a),
    ("__neg__", "-a", lambda a, b, c: -a),
    ("__sub__", "a - b", lambda a, b, c: a - b),
    ("__sub__", "a - 3", lambda a, b, c: a - 3),
    ("__rsub__", "3 - a", lambda a, b, c: 3 - a),
    ("__pow__", "a ** 3", lambda a, b, c: a**3),
    ("__pow__", "b ** -1", lambda a, b, c: b**-1),
    ("__pow__", "c ** 0.5", lambda a, b, c: c**0.5),
    ("__truediv__", "a / b", lambda a, b, c: a / b),
    ("__truediv__", "a / 4", lambda a, b, c: a / 4),
    ("__rtruediv__", "3 / b", lambda a, b, c: 3 / b),
    ("exp", "a.exp()", lambda a, b, c: a.exp()),
    ("log", "c.log()", lambda a, b, c: c.log()),
    ("tanh", "a.tanh()", lambda a, b, c: a.tanh()),
]
# Whatever order the inputs are kept in, the first defeats a depth-first visit, and the second a
# breadth-first one.
FORKS = [
    ("(u + c) + (u + c)", lambda u, c: (u + c) + (u + c)),
    ("u + (u + c + c)", lambda u, c: u + (u + c + c)),
    ("u + u", lambda u, c: u + u),
]
TOPOLOGICAL = "List each Value once, after its inputs, and go through that list backwards."
FAULTS = {
    "not-propagated": (
        "Only the last operation hands its derivative back. Each result must remember its inputs,"
        " and be visited before them."
    ),
    "graph-cut": (
        "The derivative reaches this operation's inputs, and goes no further. The result must"
        " remember what it was computed from."
    ),
    "upstream-ignored": (
        "An input gets only the local slope. By the chain rule, multiply that by the result's"
        " `grad`."
    ),
    "grad-overwritten": (
        "A Value that is used twice keeps only one of its two contributions. Add to `grad` with"
        " `+=`."
    ),
    "visited-twice": (
        "A shared Value hands its derivative on more than once, so a part of it is counted again."
        f" {TOPOLOGICAL}"
    ),
    "visited-too-early": (
        f"A shared Value hands its derivative on before all of it has arrived. {TOPOLOGICAL}"
    ),
    "plain-number": "A plain number is treated as if it were a Value. Wrap it in one first.",
}
UPSTREAM = 3.0
GRADS = "(a.grad, b.grad, c.grad) for"


def forbid(slug, happened):
    if happened:
        raise Violation(slug, FAULTS[slug])


def numbers_unwrapped():
    return lacking(int | float, ("data", "grad"), "plain-number", FAULTS["plain-number"])


def stuck_at(these, found, expected):
    """Whether some derivative is this one, where it should be another."""
    return any(
        math.isclose(own, this) and not math.isclose(own, right, rel_tol=1e-4, abs_tol=1e-4)
        for this, own, right in zip(these, found, expected, strict=True)
    )


def differentiate(value_class, a, b=None, c=None, repeat=None, times=0):
    if repeat:
        x = leaf = value_class(a)
        for _ in range(times):
            x = REPEATS[repeat](x, leaf)
        x.backward()
        yield "(x.data, a.grad), from x = a and after x.backward()", (x.data, leaf.grad)
        return
    trial = Expressions(value_class, [a, b, c])
    yield from trial.foundations()
    for operation in (ADD, MULTIPLY):
        yield from trial.in_a_graph(*operation)
    yield from trial.shared_results()
    for operation in OPERATIONS:
        yield trial.data(*operation)
        yield from trial.in_a_graph(*operation)


class Expressions:
    """Builds each expression from new Values. A label starts with the method to blame, if any."""

    def __init__(self, value_class, numbers):
        self.value_class, self.numbers = value_class, numbers

    def foundations(self):
        a = self.value_class(self.numbers[0])
        yield "__init__: (a.data, a.grad)", (attribute(a, "data"), attribute(a, "grad"))
        yield from (self.data(*operation) for operation in (ADD, MULTIPLY))
        yield f"backward: {GRADS} a", self._grads(lambda a, b, c: a)
        yield f"{GRADS} a + b", self._grads(ADD[2])
        yield f"__mul__: {GRADS} a * b", self._grads(MULTIPLY[2])
        reached = {
            "__add__: a.grad is set by a + b + c": self._grads(lambda a, b, c: a + b + c)[0] != 0,
            "__mul__: a.grad is set by a * b * c": self._grads(lambda a, b, c: a * b * c)[0] != 0,
        }
        forbid("not-propagated", not any(reached.values()))
        yield "backward: a.grad is set through two operations", True
        for label, is_set in reached.items():
            forbid("graph-cut", not is_set)
            yield label, is_set

    def data(self, method, text, build):
        if not hasattr(self.value_class, method):
            raise Violation("missing-method", f"There is no such method, so `{text}` fails.")
        inputs = self._inputs()
        with numbers_unwrapped():
            result = build(*inputs)
        if not isinstance(result, self.value_class):
            kind = "None" if result is None else f"a {type(result).__name__}"
            raise Violation("not-a-value", f"`{text}` gives {kind}. Return a new Value.")
        if [value.data for value in inputs] != self.numbers:
            raise Violation(
                "argument-changed", f"`{text}` changes an operand's `data`. Return a new Value."
            )
        return f"{method}: the data of {text}", result.data

    def in_a_graph(self, method, text, build):
        """By itself, before another operation, after one, and twice on the same inputs."""
        new = self.value_class
        yield f"{method}: {GRADS} {text}", (slopes := self._grads(build))

        grads = self._grads(lambda *inputs: build(*inputs) * new(UPSTREAM))
        forbid("upstream-ignored", stuck_at(slopes, grads, [UPSTREAM * s for s in slopes]))
        yield f"{method}: {GRADS} ({text}) * Value({UPSTREAM:g})", grads

        grads = self._grads(lambda *inputs: build(*(value + new(0.0) for value in inputs)))
        forbid("graph-cut", stuck_at((0, 0, 0), grads, slopes))
        yield f"{method}: {GRADS} {text}, with Value(0) first added to each input", grads

        grads = self._grads(lambda *inputs: build(*inputs) + build(*inputs))
        forbid("grad-overwritten", stuck_at(slopes, grads, [2 * s for s in slopes]))
        yield f"{method}: {GRADS} ({text}) + ({text})", grads

    def shared_results(self):
        for text, build, one_part in [
            ("a + a", lambda a, b, c: a + a, 1),
            ("b * b", lambda a, b, c: b * b, self.numbers[1]),
        ]:
            grads = self._grads(build)
            forbid("grad-overwritten", math.isclose(sum(grads), one_part))
            yield f"{GRADS} {text}", grads
        for text, build in FORKS:
            grads = self._grads(lambda a, b, c, build=build: build(a + b, c))
            forbid("visited-twice", grads[0] > 2.5)
            forbid("visited-too-early", grads[0] < 1.5)
            yield f"backward: {GRADS} {text}, where u = a + b", grads
        a, b, c = self._inputs()
        u = a * b
        ((u * c + a) * u + u * c).backward()
        label = "backward: (a.grad, u.grad) for (u * c + a) * u + u * c, where u = a * b"
        yield label, (a.grad, u.grad)

    def _inputs(self):
        return [self.value_class(number) for number in self.numbers]

    def _grads(self, build):
        inputs = self._inputs()
        with numbers_unwrapped():
            build(*inputs).backward()
        return tuple(value.grad for value in inputs)
