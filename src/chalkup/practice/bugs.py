"""Short programs with one of the known mistakes planted in them."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass

from chalkup.course import source
from chalkup.course.catalogue import Course, Entry
from chalkup.grading import specs, variants
from chalkup.practice import pages

LONGEST_LINE = 80


@dataclass(frozen=True)
class Bug:
    entry: Entry
    slug: str
    explanation: str
    lines: tuple[str, ...]
    line: int
    """The faulty one, counted from 1."""
    mended: str
    imports: str

    def page(self, course: Course, lines: list[str]) -> str:
        return self.imports + pages.one_exercise(course, self.entry, "\n".join(lines) + "\n")


def bugs_in(course: Course, entry: Entry) -> Iterator[Bug]:
    """The slips that change just one line, of a program that can stand by itself."""
    exercise = specs.exercise_of(course, entry)
    earlier = {
        n: e.id.partition(".")[0] for n, e in variants.callees(exercise).items() if n == e.name
    }
    imports = "".join(f"from .{c} import {n}\n" for n, c in earlier.items() if c != entry.chapter)
    known = {
        "np",
        *earlier,
        *vars(builtins),
        *(e.name for e in course.entries_of(entry.chapter, "code")),
    }
    right = _as_on_a_board(variants.plain_source(exercise))
    for mistake in exercise.mistakes:
        edited = variants.edited(exercise, mistake.edits) if mistake.edits else None
        lines = _as_on_a_board(edited) if edited else []
        changed = [
            i for i, pair in enumerate(zip(lines, right, strict=False)) if len(set(pair)) > 1
        ]
        if len(lines) != len(right) or len(changed) != 1 or len(lines[changed[0]]) > LONGEST_LINE:
            continue
        functions = [
            n
            for text in (lines, right)
            for n in ast.walk(ast.parse("\n".join(text)))
            if isinstance(n, ast.FunctionDef)
        ]
        if all(source.uses(function) <= known | {"self"} for function in functions):
            index = changed[0]
            yield (
                Bug(
                    entry,
                    mistake.slug,
                    mistake.explanation,
                    tuple(lines),
                    index + 1,
                    right[index],
                    imports,
                )
            )


def _as_on_a_board(text: str) -> list[str]:
    """Without annotations, or comments that could point at the line."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return ast.unparse(_WithoutAnnotations().visit(tree)).split("\n")


class _WithoutAnnotations(ast.NodeTransformer):
    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return (
            ast.copy_location(ast.Assign([node.target], node.value), node) if node.value else None
        )
