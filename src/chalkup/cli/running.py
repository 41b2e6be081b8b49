"""`chalkup demo` and `chalkup plot`, which put the learner's answers to use.

Both have them graded in another process first: only answers known to end may run in this one.
"""

from collections.abc import Callable, Iterable

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from chalkup.course.workspace import Workspace
from chalkup.display import terminal
from chalkup.grading import exceptions
from chalkup.grading.grader import Grader
from chalkup.grading.supervisor import supervised_verdicts
from chalkup.practice.standing import DONE
from chalkup.verdict import WHOLE_FILE, Verdict

UNSAFE_TO_RUN = {*WHOLE_FILE, "never-ends", "crashes", "imported-solution"}


def demo(solutions: bool) -> int:
    workspace = Workspace.here()
    script = workspace.course.module("lessons.demo")
    entries = workspace.course.select(script.NEEDS)
    if not solutions and _unfinished(supervised_verdicts(workspace.answers(), entries)):
        return 1
    with Grader(workspace.answers(solutions)).loaded(entries[0].chapter) as (bench, run):
        if not solutions:
            _, callees = bench.survey([getattr(run.result, entry.name) for entry in entries])
            if _unfinished([callee.judgement.verdict for callee in callees.values()]):
                return 1
        try:
            _with_progress_bar(lambda advance: script.run(run.result, advance))
        except Exception as error:
            terminal.say(f"The run stopped: your code {exceptions.describe(error)}", "red")
            return 1
    return 0


def _unfinished(verdicts: list[Verdict]) -> bool:
    """Say so, if any is. No reference stands in here."""
    if ids := [verdict.id for verdict in verdicts if verdict.status not in DONE]:
        terminal.say(f"The demo runs your own code. First finish: {', '.join(ids)}")
        terminal.say("To see it with the reference answers: chalkup demo --solutions", "dim")
    return bool(ids)


def _with_progress_bar(lines: Callable[[Callable[[float, str], None]], Iterable[str]]) -> None:
    columns = (BarColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    hidden = not terminal.console.is_terminal
    with Progress(
        *columns, console=terminal.console, transient=True, refresh_per_second=4, disable=hidden
    ) as bar:
        task = bar.add_task("", total=1)
        for line in lines(
            lambda share, words: bar.update(task, completed=share, description=words)
        ):
            terminal.fixed(line)


def plot(name: str | None, solutions: bool) -> int:
    from chalkup.display import pictures

    workspace = Workspace.here()
    course = workspace.course
    chapter = course.chapter(name).name
    verdicts = supervised_verdicts(workspace.answers(solutions), course.entries_of(chapter, "code"))
    if unsafe := [verdict for verdict in verdicts if verdict.mistake in UNSAFE_TO_RUN]:
        terminal.verdicts(unsafe)
        terminal.say("Mend that first: the pictures are drawn by your code.")
        return 1
    drawn = 0
    with Grader(workspace.answers(solutions)).loaded(chapter) as (bench, run):
        for picture in pictures.pictures_of(course, chapter).values():
            try:
                figure = pictures.drawn(bench, chapter, picture, vars(run.result))
            except pictures.NotReady as reason:
                terminal.say(f"{picture.name}: {reason}", "dim")
                continue
            path = workspace.root / "plots" / f"{chapter}_{picture.name}.png"
            path.parent.mkdir(exist_ok=True)
            figure.savefig(path, dpi=120)
            terminal.fixed(f"Drew {path}")
            drawn += 1
    if not drawn:
        terminal.say(f"To see them with the reference answers: chalkup plot {chapter} --solutions")
    return not drawn
