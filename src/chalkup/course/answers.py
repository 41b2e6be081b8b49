"""A folder of answers, as it stands on disk. Nothing here runs them."""

import ast
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from chalkup.course import sections, source
from chalkup.course.catalogue import Course, Entry
from chalkup.course.files import read_text


@dataclass(frozen=True)
class Answer:
    fingerprint: str
    """Changes with any edit that could change the verdict."""
    blank: bool = False


class Answers:
    """Each file is read once, so that a verdict and its fingerprint speak of the same text."""

    def __init__(self, course: Course, folder: Path) -> None:
        self.course = course
        self.folder = folder
        self._texts: dict[Path, str] = {}
        self._trees: dict[Path, ast.Module] = {}
        self._sections: dict[str, dict[str, list[sections.Section]]] = {}

    def path(self, entry: Entry) -> Path:
        return self.folder / entry.file_name

    def text(self, path: Path) -> str:
        if path not in self._texts:
            self._texts[path] = read_text(path)
        return self._texts[path]

    def tree(self, path: Path) -> ast.Module:
        """The part of a Python file that answers can depend on."""
        if path not in self._trees:
            is_chapter = path.parent == self.folder and path.stem in self.course.chapters
            entries = self.course.entries_of(path.stem, "code") if is_chapter else []
            tree = source.parse(self.text(path), str(path))
            if entries:
                tree = source.without_scratch_work(tree, [entry.name for entry in entries])
            self._trees[path] = tree
        return self._trees[path]

    def definitions(self, entry: Entry) -> list[ast.stmt]:
        return [n for n in self.tree(self.path(entry)).body if entry.name in source.binds(n)]

    def sections(self, entry: Entry) -> list[sections.Section]:
        if entry.chapter not in self._sections:
            names = [other.name for other in self.course.entries_of(entry.chapter, "derivation")]
            self._sections[entry.chapter] = sections.assign(self.text(self.path(entry)), names)
        return self._sections[entry.chapter][entry.name]

    def line(self, entry: Entry) -> int | None:
        """Where the answer starts."""
        if entry.kind == "code":
            return next((node.lineno for node in reversed(self.definitions(entry))), None)
        return next((section.line for section in self.sections(entry)), None)

    def answer(self, entry: Entry) -> Answer:
        try:
            return self._code(entry) if entry.kind == "code" else self._derivation(entry)
        except (OSError, SyntaxError, RecursionError) as error:
            return Answer(_digest([repr(error)]))

    def _derivation(self, entry: Entry) -> Answer:
        found = self.sections(entry)
        parts = [repr((sections.key(s.heading), s.closed, s.formulas)) for s in found]
        blank = parts == [repr((sections.key(entry.name), True, []))]
        return Answer(_digest(parts), blank)

    def _code(self, entry: Entry) -> Answer:
        found = self.definitions(entry)
        if found and all(map(source.is_unstarted, found)):
            return Answer("", blank=True)
        tree = self.tree(self.path(entry))
        needed = set(source.needed_by(tree, [entry.name]))
        parts = [n for n in tree.body if n in needed or not isinstance(n, source.Definition)]
        return Answer(_digest(list(self._dumps(parts, {self.path(entry)}))))

    def _dumps(self, statements: list[ast.stmt], seen: set[Path]) -> Iterator[str]:
        """The statements, and what they import from the learner's other files."""
        for statement in statements:
            yield ast.dump(statement)
            for node in ast.walk(statement):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    for path in self._imported_files(node):
                        if path not in seen:
                            seen.add(path)
                            yield from self._dumps(self.tree(path).body, seen)

    def _imported_files(self, node: ast.Import | ast.ImportFrom) -> Iterator[Path]:
        module = getattr(node, "module", None) or ""
        for alias in node.names:
            parts = [part for part in f"{module}.{alias.name}".split(".") if part]
            for end in range(1, len(parts) + 1):
                for folder in (self.folder, self.folder.parent):
                    base = folder.joinpath(*parts[:end])
                    files = (base.with_name(f"{base.name}.py"), base / "__init__.py")
                    yield from filter(Path.is_file, files)


def _digest(parts: list[str]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
