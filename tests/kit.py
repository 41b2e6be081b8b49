"""What the tests share."""

import textwrap
from pathlib import Path

from chalkup.course.answers import Answers
from chalkup.course.catalogue import Course
from chalkup.grading.grader import Grader

ROOT = Path(__file__).parents[1]
COURSE = Course(ROOT)


def reference(chapter):
    """The module `solutions/<chapter>.py`."""
    return COURSE.module(f"solutions.{chapter}")


def grade_files(tmp_path, files, *ids):
    """The verdicts on these ids, with `files` (name: text or bytes) as the learner's answers."""
    folder = tmp_path / "exercises"
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        (folder / name).write_bytes(data)
    grader = Grader(Answers(COURSE, folder))
    return [grader.grade(COURSE.entry(id)) for id in ids]


def grade(tmp_path, id, source):
    """The verdict on `source`, written below the solved chapter, in a solved course."""
    solved = {path.name: path.read_bytes() for path in (ROOT / "solutions").glob("*.py")}
    name = COURSE.entry(id).file_name
    solved[name] += f"\n\nimport math\n{textwrap.dedent(source)}".encode()
    return grade_files(tmp_path, solved, id)[0]
