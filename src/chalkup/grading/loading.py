"""Imports a learner's files afresh and from source: cached bytecode can miss a quick edit."""

import ast
import importlib
import importlib.util
import linecache
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType

from chalkup.course.answers import Answers
from chalkup.course.catalogue import PRIVATE_PACKAGE


class AnswerImporter(MetaPathFinder, Loader):
    """While it is `active`, the answers' folder is a package, and files near it are modules."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        self.package = answers.folder.name
        self.modules: list[ModuleType] = []
        self._codes: dict[Path, CodeType] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        packages = (self.package, "solutions")
        stale = [name for name in sys.modules if name.partition(".")[0] in packages]
        hidden = {name: sys.modules.pop(name) for name in stale}
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            while self.modules:
                sys.modules.pop(self.modules.pop().__name__, None)
            sys.modules.update(hidden)

    def load(self, chapter: str) -> ModuleType:
        return importlib.import_module(f"{self.package}.{chapter}")

    def is_own(self, file: str) -> bool:
        return Path(file) in self._codes

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in sys.stdlib_module_names or name.startswith(PRIVATE_PACKAGE):
            return None
        folder, root = self.answers.folder, self.answers.course.root
        packages = {folder.name: folder, "solutions": root / "solutions"}
        if path is None:
            homes = [folder, folder.parent]
        elif any(list(path) == getattr(module, "__path__", None) for module in self.modules):
            homes = list(map(Path, path))
        else:
            return None
        last = name.rpartition(".")[2]
        for base in [packages[name]] if name in packages else [home / last for home in homes]:
            if name in packages or (base / "__init__.py").is_file():
                return self._spec(name, base / "__init__.py", [str(base)])
            if (file := base.with_name(f"{last}.py")).is_file():
                return self._spec(name, file, None)
        return None

    def _spec(self, name: str, file: Path, inside: list[str] | None) -> ModuleSpec:
        spec = ModuleSpec(name, self, origin=str(file))
        spec.submodule_search_locations = inside
        return spec

    def exec_module(self, module: ModuleType) -> None:
        path = Path(str(module.__spec__ and module.__spec__.origin))
        self.modules.append(module)
        module.__file__ = str(path)
        if not path.exists():
            return
        exec(self._code(path), vars(module))
        # An import inside a function is made now, so that its exercises can be stood in for.
        for node in self._late_imports(path):
            with suppress(ImportError):
                relative = "." * node.level + (node.module or "")
                names = [alias.name for alias in node.names]
                __import__(
                    importlib.util.resolve_name(relative, module.__package__), fromlist=names
                )

    def _late_imports(self, path: Path) -> Iterator[ast.ImportFrom]:
        if any(line.startswith((" ", "\t")) and "import" in line for line in self._lines(path)):
            for node in ast.walk(self.answers.tree(path)):
                if (
                    isinstance(node, ast.ImportFrom)
                    and node.col_offset
                    and (node.level or str(node.module).startswith(self.package))
                ):
                    yield node

    def _lines(self, path: Path) -> list[str]:
        return [f"{line}\n" for line in self.answers.text(path).split("\n")]

    def _code(self, path: Path) -> CodeType:
        if path not in self._codes:
            tree = self.answers.tree(path)
            self._codes[path] = compile(tree, str(path), "exec", dont_inherit=True)
            linecache.cache[str(path)] = (0, None, self._lines(path), str(path))
        return self._codes[path]
