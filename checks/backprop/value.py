"""The scalar that differentiates itself."""

from chalkup.grading.exercise import Exercise

from ...solutions import backprop
from .graphs import FAULTS, differentiate


def operands(draw):
    """b is never 0 and c is positive, so that they can divide and have a logarithm."""
    for a, b, c in [(2, -3, 0.5), (-1.5, 0.7, 2), (0, 1.2, 3), (1.5, 1.5, 1.5)]:
        yield {"a": float(a), "b": float(b), "c": float(c)}
    yield {"a": draw.number(), "b": draw.number(0.3, 2), "c": draw.number(0.3, 2)}


def far_graphs(draw):
    yield {"a": 0.5, "repeat": "x = x + a", "times": 150}
    yield {"a": 0.5, "repeat": "x = x + x", "times": 40}
    yield from ({"a": a, "repeat": "x = x.tanh()", "times": 1} for a in (800.0, -800.0))


Value = Exercise(
    backprop.Value,
    hints=(
        "Each result must remember its inputs, and its own slope with respect to each.",
        (
            "A Value's derivative is complete only when everything that uses it has contributed. So"
            " add to `grad`, and visit the graph in reverse topological order."
        ),
        (
            "In `backward`, list the Values by a depth-first search with a `seen` set, each after"
            " its inputs. Set your own `grad` to 1, go through the list backwards, and add slope"
            " times `grad` to each input. Build the other operators from +, * and **."
        ),
    ),
    cases=operands,
    extremes=far_graphs,
    drive=differentiate,
    stability=("Visit each Value only once, and use `math.tanh` for a large number."),
)
POWER_RULE = "exponent * self.data ** (exponent - 1)"
slip = Value.slip
slip(
    "seed-wrong",
    "The result's own `grad` starts from its data. The derivative of a thing with respect to itself"
    " is 1.",
    {"self.grad = 1.0": "self.grad = self.data"},
)
slip(
    "wrong-start",
    "`grad` starts at 1. Contributions are added to it, so it starts at 0.",
    {"data, 0.0": "data, 1.0"},
)
for slug, edits in {
    "grad-overwritten": {"source.grad +=": "source.grad ="},
    "upstream-ignored": {" * node.grad": ""},
    "not-propagated": {"reversed(list(self._inputs_first(set())))": "[self]"},
    "visited-twice": {"self not in seen": "True"},
    "visited-too-early": {
        "            yield self\n": "",
        "seen.add(self)": "seen.add(self)\n            yield self",
        "reversed(list(": "iter(list(",
    },
    "plain-number": {"other if isinstance(other, Value) else Value(other)": "other"},
}.items():
    slip(slug, FAULTS[slug], edits)
slip(
    "not-propagated",
    "No derivative reaches the inputs of a sum. Does the result remember how to hand it back, and"
    " does `backward` ask it to?",
    {", (self, 1), (other, 1)": ""},
)
slip(
    "factors-swapped",
    "Each factor gets its own data as its slope. The slope in one factor is the other factor.",
    {"(self, other.data), (other, self.data)": "(self, self.data), (other, other.data)"},
)
slip(
    "slope-ignored",
    "A product hands its `grad` on unchanged, as a sum does.",
    {"(self, other.data), (other, self.data)": "(self, 1), (other, 1)"},
)
slip(
    "one-input-only",
    "Only the left operand gets a derivative.",
    {", (other, self.data)": ""},
    {", (other, 1)": ""},
)
slip(
    "operands-swapped",
    "The operands are the wrong way round. In this method, `self` stands on the right.",
    {"-self + other": "self - other"},
    {"self**-1 * other": "self / other"},
)
slip(
    "graph-cut",
    "The result has the right data, but no derivative gets through it. It must remember what it was"
    " computed from.",
    {", (self, other.data), (other, self.data)": ""},
    {"self * -1": "Value(-self.data)"},
    {"self + -other": "Value(self.data - self._lift(other).data)"},
    {"-self + other": "Value(other - self.data)"},
    {"self * other**-1": "Value(self.data / self._lift(other).data)"},
    {"self**-1 * other": "Value(other / self.data)"},
    {f", (self, {POWER_RULE})": ""},
    {", (self, power)": ""},
    {", (self, 1 / self.data)": ""},
    {", (self, 1 - squashed**2)": ""},
)
slip(
    "slope-sign",
    "The slope in the right operand has lost its minus: the result falls as that operand grows.",
    {"self + -other": "self._node(self.data - (b := self._lift(other)).data, (self, 1), (b, 1))"},
    {
        "self * other**-1": (
            "self._node(q := self.data / (b := self._lift(other)).data, (self, 1 / b.data), (b, q /"
            " b.data))"
        )
    },
)
slip(
    "slope-sign",
    "The slope has lost its minus.",
    {"self * -1": "self._node(-self.data, (self, 1))"},
)
slip(
    "one-input-only",
    "Only the right operand gets a derivative.",
    {"(self, other.data), ": ""},
    {"(self, 1), ": ""},
)
slip(
    "value-for-slope",
    "The slope is the result itself, or the input. That is not this function's derivative.",
    {POWER_RULE: "self.data**exponent"},
    {"1 / self.data": "self.data"},
    {"1 / self.data": "math.log(self.data)"},
    {"1 - squashed**2": "squashed"},
)
slip(
    "slope-ignored",
    "It hands its `grad` on unchanged, as if its slope were 1.",
    *({slope: "1"} for slope in ("1 / self.data", "1 - squashed**2")),
    {"(self, power)": "(self, 1)"},
)
slip("power-rule", "The slope's exponent is not lowered by 1.", {"(exponent - 1)": "exponent"})
slip("power-rule", "The slope lacks the exponent as a factor.", {"exponent * self": "self"})
slip(
    "lost-brackets",
    "In the slope, the lowered exponent has lost its brackets.",
    {"(exponent - 1)": "exponent - 1"},
)
slip(
    "slope-of-activation",
    "The slope's formula is fed the result where it wants the input.",
    {POWER_RULE: "exponent * (self.data**exponent) ** (exponent - 1)"},
    {"(self, power)": "(self, math.exp(power))"},
    {"1 / self.data": "1 / math.log(self.data)"},
    {"1 - squashed**2": "1 - math.tanh(squashed) ** 2"},
)
slip(
    "score-for-activation",
    "The slope's formula is fed the input where it wants the result.",
    {"(self, power)": "(self, self.data)"},
    {"1 - squashed**2": "1 - self.data**2"},
)
slip(
    "other-slope",
    "This slope has the form that belongs to the sigmoid.",
    {"1 - squashed**2": "squashed * (1 - squashed)"},
)
slip(
    "square-misplaced",
    "The square in the slope is missing or misplaced.",
    {"1 - squashed**2": "1 - squashed"},
    {"1 - squashed**2": "(1 - squashed) ** 2"},
)
slip(
    "log-base",
    "The logarithm has the wrong base. Use the natural one.",
    *({"math.log(": f"math.log{base}("} for base in (2, 10)),
)
# Last, since with no seed every operation looks as if it handed nothing back.
slip(
    "seed-missing",
    "The result's own `grad` is never set. The derivative of a thing with respect to itself is 1.",
    {"self.grad = 1.0": "pass"},
)
