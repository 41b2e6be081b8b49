"""Puts stubs into a learner's files. Nothing that the learner wrote is lost."""

import ast
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from chalkup.course import sections, source, stubs
from chalkup.course.catalogue import KINDS, Entry, file_name
from chalkup.course.files import decode, replace_lines, write_atomically
from chalkup.course.workspace import Workspace


def reset_exercise(workspace: Workspace, entry: Entry) -> Path | None:
    """Returns where the old answer is kept, if there was one."""
    path = workspace.answers().path(entry)
    if not path.exists():
        write_atomically(path, stubs.stub_file(workspace.course, entry.chapter, entry.kind))
        return None
    old = path.read_bytes()
    spans, rebound = _spans(workspace, entry, decode(old))
    stub = stubs.stub(workspace.course, entry)
    if spans and not rebound:
        new = replace_lines(old, [(spans[0], stub), *((span, "") for span in spans[1:])])
    else:
        new = _appended(replace_lines(old, [(span, "") for span in spans]), [stub])
    return _replace(workspace, path, new, f"{entry.id}{path.suffix}" if spans else None)


def reset_chapter(workspace: Workspace, chapter: str) -> list[Path]:
    kept = []
    for kind in (kind for kind in KINDS if workspace.course.entries_of(chapter, kind)):
        path = workspace.answers().folder / file_name(chapter, kind)
        stub = stubs.stub_file(workspace.course, chapter, kind).encode()
        kept.append(_replace(workspace, path, stub, path.name))
    return [path for path in kept if path]


def add_missing_stubs(workspace: Workspace, entries: list[Entry]) -> list[Entry]:
    """For the exercises of one file. Raises SyntaxError if that file cannot be read."""
    answers = workspace.answers()
    missing = [entry for entry in entries if answers.line(entry) is None]
    path = answers.path(entries[0])
    if entries[0].kind == "code" and answers.has_star_import(entries[0]):
        return []
    if missing:
        new = [stubs.stub(workspace.course, entry) for entry in missing]
        write_atomically(path, _appended(path.read_bytes(), new))
    return missing


def _replace(workspace: Workspace, path: Path, new: bytes, keep_as: str | None) -> Path | None:
    old = path.read_bytes() if path.exists() else None
    if new == old:
        return None
    kept = workspace.keep(keep_as, old) if keep_as and old else None
    write_atomically(path, new)
    return kept


def _appended(data: bytes, new: list[str]) -> bytes:
    text = decode(data)
    end = text.count("\n") + 1
    gap = "\n\n" if text.endswith("\n") else "\n\n\n"
    return replace_lines(data, [(range(end, end), gap + "\n\n".join(new))])


def _spans(workspace: Workspace, entry: Entry, text: str) -> tuple[list[range], bool]:
    """The lines of the answer, and whether lines that must stay also give its name a value."""
    names = [other.name for other in workspace.course.entries_of(entry.chapter, entry.kind)]
    if entry.kind == "derivation":
        found = sections.assign(text, names)[entry.name]
        own = [s for s in found if s.is_headed(entry.name)]
        return [section.span for section in own or found], False
    lines = text.split("\n")
    try:
        tree = source.parse(text)
    except SyntaxError:
        spans, rebound = list(_spans_by_indentation(entry.name, lines)), False
    else:
        binders = [node for node in tree.body if entry.name in source.binds(node)]
        spans = [source.span(node) for node in binders if _is_only(entry.name, node, tree)]
        rebound = len(spans) < len(binders)
    others = [name for name in names if name != entry.name]
    return [_short_of_others(span, lines, others) for span in spans], rebound


def _is_only(name: str, node: ast.stmt, tree: ast.Module) -> bool:
    lines = set(source.span(node))
    shares_a_line = any(lines & set(source.span(other)) for other in tree.body if other is not node)
    return source.binds(node) == {name} and not shares_a_line


def _spans_by_indentation(name: str, lines: list[str]) -> Iterator[range]:
    """For a file that Python cannot parse, which is a good reason to reset."""
    for start, line in enumerate(lines):
        if re.match(rf"(?:def|class)\s+{name}\b", line):
            above = takewhile(lambda line: line.startswith("@"), reversed(lines[:start]))
            below = takewhile(lambda line: re.match(r"\s|\)|$", line), lines[start + 1 :])
            yield range(start - len(list(above)), start + 1 + len(list(below)))


def _short_of_others(span: range, lines: list[str], others: list[str]) -> range:
    """Stop before another exercise whose `def` has been indented or damaged."""
    lost = [
        name for name in others if not any(re.match(rf"(def|class) +{name}\b", s) for s in lines)
    ]
    header = re.compile(rf"\s*\w+\s+({'|'.join(lost)})\b.*:\s*$")
    stop = next((i for i in span[1:] if lost and header.match(lines[i])), span.stop)
    while not lines[stop - 1].strip():
        stop -= 1
    return range(span.start, stop)
