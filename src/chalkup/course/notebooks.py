"""A chapter's lesson as a notebook, built from `lessons/` and the tasks in `solutions/`."""

import re
from collections.abc import Iterator
from typing import Any

import nbformat

from chalkup.course import stubs
from chalkup.course.catalogue import Course, Entry
from chalkup.course.files import read_text
from chalkup.course.typography import quoted

v4: Any = nbformat.v4
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
IMPORTS = "import numpy as np\n\nimport chalkup"
EARLIER_CHAPTERS = f'import sys\n\n{IMPORTS}\n\nsys.path.append("..")  # for imports from exercises'
HOW_TO = (
    "Fill in each cell and run it, and a verdict appears. In a derivation, write a step a line in"
    ' place of the dots. If you are stuck, run `chalkup.hint("{id}")` with the id that the verdict'
    " shows."
)


def build(course: Course, chapter: str) -> Any:
    entries = {entry.name: entry for entry in course.entries(chapter)}
    lesson = course.root / "lessons" / chapter / "lesson.md"
    pieces = re.split(r"^::: *(\w+) *$", read_text(lesson) if lesson.exists() else "", flags=re.M)
    conventions = course.conventions(chapter)
    introduction, mark, first_section = pieces[0].partition("## ")
    opening = [
        f"# {course.chapters[chapter].title}",
        introduction.strip(),
        quoted(re.sub(r"(?<=from )(`?)\.(?=\w)", r"\1exercises.", conventions)),
        HOW_TO.format(id=next(iter(entries.values())).id),
    ]
    cells = [
        v4.new_markdown_cell("\n\n".join(filter(None, opening)), id="opening"),
        v4.new_code_cell(EARLIER_CHAPTERS if "import" in conventions else IMPORTS, id="imports"),
    ]
    if mark:
        cells.append(v4.new_markdown_cell(f"{mark}{first_section}".strip(), id="start"))
    placed = dict(zip(pieces[1::2], pieces[2::2], strict=True))
    for name, text_after in (placed | {n: "" for n in entries if n not in placed}).items():
        if name in entries:
            cells += _exercise_cells(course, entries[name])
        else:
            plot = f'chalkup.plot("{chapter}.{name}", globals())'
            cells.append(v4.new_code_cell(plot, id=f"picture-{name}"))
        if text_after.strip():
            cells.append(v4.new_markdown_cell(text_after.strip(), id=f"after-{name}"))
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def to_text(notebook: Any) -> str:
    return f"{v4.writes(notebook)}\n"


def with_new_exercises(old_text: str, new: Any) -> str | None:
    """The learner's notebook with the cells of any exercises that it lacks, or None."""
    old = v4.reads(old_text)
    have = {str(cell.get("id")).partition("-")[2] for cell in old.cells}
    added = [cell for cell in new.cells if "-" in cell.id and cell.id.partition("-")[2] not in have]
    old.cells += added
    return to_text(old) if added else None


def _exercise_cells(course: Course, entry: Entry) -> Iterator[Any]:
    if entry.kind == "code":
        yield v4.new_code_cell(stubs.stub(course, entry).rstrip(), id=f"answer-{entry.name}")
        check = f'chalkup.check("{entry.id}", {entry.name})'
        yield v4.new_code_cell(check, id=f"check-{entry.name}")
    else:
        task = f"**Derive `{entry.name}`**\n\n{quoted(entry.task)}"
        yield v4.new_markdown_cell(task, id=f"task-{entry.name}")
        derive = f'chalkup.derive(\n    "{entry.id}",\n    r"""\n    ...\n    """,\n)'
        yield v4.new_code_cell(derive, id=f"answer-{entry.name}")
