"""`chalkup check`."""

import json
from collections.abc import Iterator

from chalkup.cli import status
from chalkup.course.catalogue import Entry
from chalkup.course.workspace import Workspace
from chalkup.grading.supervisor import Graded, Supervisor
from chalkup.practice import standing
from chalkup.practice.progress import Progress
from chalkup.verdict import Verdict


def check(targets: list[str], solutions: bool, as_json: bool) -> int:
    workspace = Workspace.here()
    entries = workspace.course.select(targets)
    supervisor = Supervisor(workspace.answers(solutions))
    progress = Progress(workspace.root)
    graded: list[Graded] = []
    try:
        if as_json:
            graded.extend(supervisor.grade(entries))
            print(json.dumps([one.verdict.to_json() for one in graded], indent=2))
        else:
            _show(supervisor, entries, graded)
    finally:
        if not solutions:
            progress.attempts("file", ((one.verdict, one.fingerprint) for one in graded))
    if not as_json and not solutions and not any(one.verdict.failed for one in graded):
        _say_what_is_next(workspace, progress, entries)
    status.report_trouble(progress)
    verdicts = (one.verdict for one in graded)
    return any(v.failed or (v.id in targets and v.status != "passed") for v in verdicts)


def _show(supervisor: Supervisor, entries: list[Entry], graded: list[Graded]) -> None:
    from chalkup.display import terminal, text  # while the worker starts

    def as_they_come() -> Iterator[Verdict]:
        for one in supervisor.grade(entries):
            graded.append(one)
            yield one.verdict

    if len(entries) == 1:
        terminal.verdict(list(as_they_come())[-1])
    else:
        terminal.verdicts(as_they_come())
        terminal.say(text.tally([one.verdict.status for one in graded]), "bold")


def _say_what_is_next(workspace: Workspace, progress: Progress, entries: list[Entry]) -> None:
    """One of the exercises just graded if any is left, or else one of their chapter."""
    from chalkup.display import terminal

    for among in (entries, workspace.course.entries(entries[-1].chapter)):
        statuses = status.current(workspace, progress, among)
        if entry := standing.next_entry(workspace.course, statuses):
            terminal.say(
                f"Next: {standing.next_step(workspace.answers(), entry, statuses[entry])}", "dim"
            )
            return
