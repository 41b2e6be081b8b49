"""Ships the course inside the wheel, file by file, so that no stray file goes with it."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDERS = ("solutions", "checks", "lessons")
SUFFIXES = {".py", ".txt", ".md", ".toml"}


class BundleCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # reads the course from the clone itself
            return
        root = Path(self.root)
        for folder in FOLDERS:
            for path in (root / folder).rglob("*"):
                name = path.relative_to(root).as_posix()
                if path.suffix in SUFFIXES and "/." not in name:
                    build_data["force_include"][str(path)] = f"chalkup/_bundle/{name}"
