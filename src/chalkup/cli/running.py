"""`chalkup demo` and `chalkup plot`, which put the learner's answers to use."""

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from chalkup.course.catalogue import Entry
from chalkup.course.workspace import Workspace
from chalkup.display import terminal
from chalkup.grading.grader import Grader
from chalkup.grading.supervisor import Supervisor
from chalkup.practice.standing import DONE
from chalkup.verdict import WHOLE_FILE, Verdict

UNSAFE_TO_RUN = {*WHOLE_FILE, "never-ends", "crashes", "imported-solution"}


def _verdicts(workspace: Workspace, solutions: bool, entries: list[Entry]) -> list[Verdict]:
    """From another process, since only answers that are known to end may run in this one."""
    return [graded.verdict for graded in Supervisor(workspace.answers(solutions)).grade(entries)]


def demo(solutions: bool) -> int:
    workspace = Workspace.here()
    script = workspace.course.module("lessons.demo")
    entries = workspace.course.select(script.NEEDS)
    verdicts = [] if solutions else _verdicts(workspace, solutions, entries)
    if unready := [verdict for verdict in verdicts if verdict.status not in DONE]:
        terminal.verdicts(unready)
        terminal.say(
            f"The demo runs your own code. First finish: {', '.join(v.id for v in unready)}"
        )
        terminal.say("To see it with the reference answers: chalkup demo --solutions", "dim")
        return 1
    columns = (BarColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    bar = Progress(
        *columns,
        console=terminal.console,
        transient=True,
        refresh_per_second=4,
        disable=not terminal.console.is_terminal,
    )
    with Grader(workspace.answers(solutions)).loaded(entries[0].chapter) as (_, run), bar:
        task = bar.add_task("", total=1)

        def advance(share: float, words: str) -> None:
            bar.update(task, completed=share, description=words)

        for line in script.run(run.result, advance):
            terminal.fixed(line)
    return 0


def plot(name: str | None, solutions: bool) -> int:
    from chalkup.display import pictures

    workspace = Workspace.here()
    course = workspace.course
    chapter = course.chapter(name).name
    verdicts = _verdicts(workspace, solutions, course.entries_of(chapter, "code"))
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
