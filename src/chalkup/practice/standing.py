"""Where the learner stands, and what to do next. Nothing here grades."""

from chalkup.course.answers import Answers
from chalkup.course.catalogue import Course, Entry
from chalkup.practice.progress import Progress

DONE = ("passed", "fragile")
"""With a fragile answer the formula is right, and the learner is free to move on."""


def statuses(answers: Answers, progress: Progress, entries: list[Entry]) -> dict[Entry, str]:
    now = {entry: answers.answer(entry) for entry in entries}
    known = progress.statuses({e.id: "" if a.blank else a.fingerprint for e, a in now.items()})
    return {e: known.get(e.id, "todo" if a.blank else "unchecked") for e, a in now.items()}


def next_entry(course: Course, standing: dict[Entry, str], last: str | None = None) -> Entry | None:
    """Finish what is begun, stay in the chapter last worked on, and leave optional ones to last."""
    started = {entry.chapter for entry, status in standing.items() if status != "todo"}
    recent = (last or "").partition(".")[0]

    def urgency(entry: Entry) -> tuple[bool, ...]:
        return (
            entry.chapter != recent,
            standing[entry] == "todo",
            entry.chapter not in started,
            course.chapters[entry.chapter].optional,
        )

    return min((e for e in standing if standing[e] not in DONE), key=urgency, default=None)


def next_step(answers: Answers, entry: Entry, status: str) -> str:
    try:
        line = answers.line(entry)
    except (OSError, SyntaxError):
        line = None
    place = f"{answers.folder.name}/{entry.file_name}{f':{line}' if line else ''}"
    verb = {"todo": "write" if entry.kind == "code" else "derive", "unchecked": "check"}
    return f"{verb.get(status, 'mend')} {entry.id}, in {place}"
