"""Pictures drawn by the learner's own code, as `lessons/<chapter>/pictures.py` declares them."""

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from chalkup.course.catalogue import Course
from chalkup.grading import exceptions
from chalkup.grading.bench import Bench
from chalkup.grading.exercise import Subject
from chalkup.grading.guard import Guard
from chalkup.verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure, SubFigure

TIME_LIMIT = 20.0
PANEL_INCHES = (5.2, 4.0)
CAPTION_COLUMNS_A_PANEL = 62
Drawing = Callable[[Any, SimpleNamespace], None]
"""Takes one Matplotlib Axes, or a row of them, and the answers to draw with."""


@dataclass(frozen=True)
class Picture:
    draw: Drawing
    needs: tuple[str, ...]
    panels: int

    @property
    def name(self) -> str:
        return self.draw.__name__

    @property
    def caption(self) -> str:
        return " ".join((self.draw.__doc__ or "").split())


def picture(*needs: str, panels: int = 1) -> Callable[[Drawing], Picture]:
    """`needs` are the chapter's exercises that the drawing calls; its docstring is the caption."""
    return lambda draw: Picture(draw, needs, panels)


def pictures_of(course: Course, chapter: str) -> dict[str, Picture]:
    name = f"lessons.{chapter}.pictures"
    found = vars(course.module(name)).values() if course.has_module(name) else ()
    return {item.name: item for item in found if isinstance(item, Picture)}


class NotReady(Exception):
    """A picture needs an answer that is not there yet."""


def drawn(bench: Bench, chapter: str, picture: Picture, answers: Mapping[str, Any]) -> "Figure":
    yours = {name: answers[name] for name in picture.needs if callable(answers.get(name))}
    verdicts = {
        n: bench.judge(bench.course.entry(f"{chapter}.{n}"), yours[n]).verdict for n in yours
    }
    if missing := [n for n in picture.needs if n not in yours or verdicts[n].status == "todo"]:
        raise NotReady(f"Your own code draws this picture. First write: {', '.join(missing)}")
    with bench.equipped(*yours.values()):
        return render(bench.course, chapter, picture, yours, list(verdicts.values()))


def render(
    course: Course,
    chapter: str,
    picture: Picture,
    yours: Mapping[str, Subject],
    verdicts: list[Verdict],
) -> "Figure":
    """The learner's picture, with the right one next to it if an answer in it is wrong."""
    from matplotlib.figure import Figure

    wrong = [v.id.partition(".")[2] for v in verdicts if v.status == "wrong"]
    rows, columns = (1, 1) if not wrong else (1, 2) if picture.panels == 1 else (2, 1)
    across = columns * picture.panels
    size = (PANEL_INCHES[0] * across, PANEL_INCHES[1] * rows + 0.6)
    figure = Figure(figsize=size, layout="constrained")
    figure.supxlabel(textwrap.fill(picture.caption, CAPTION_COLUMNS_A_PANEL * across), size=10)
    own, *others = figure.subfigures(rows, columns, squeeze=False).flat
    _draw(own, picture, yours)
    for right in others:
        solutions = course.module(f"solutions.{chapter}")
        _draw(right, picture, {name: getattr(solutions, name) for name in picture.needs})
        own.suptitle(f"Yours, with a mistake in {' and '.join(wrong)}", color="tab:red")
        right.suptitle("The right answer", color="tab:green")
    return figure


def _draw(area: "SubFigure", picture: Picture, answers: Mapping[str, Subject]) -> None:
    axes = area.subplots(1, picture.panels)
    with Guard() as guard:
        run = guard.run(lambda: picture.draw(axes, SimpleNamespace(**answers)), TIME_LIMIT)
    if run.error:
        area.clear()
        happened = (
            "is stopped: it takes too long" if run.timed_out else exceptions.describe(run.error)
        )
        text = textwrap.fill(f"Nothing to draw. The code {happened}", 45)
        area.text(0.5, 0.5, text, ha="center", va="center", parse_math=False)
