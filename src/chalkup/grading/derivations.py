"""Grades a section of a derivation file, or a typed text. SymPy is imported only if it must be."""

from chalkup.course import sections
from chalkup.course.answers import Answers
from chalkup.course.catalogue import Course, Entry
from chalkup.errors import ChalkupError
from chalkup.grading.specs import question_of
from chalkup.verdict import NOT_STARTED, Verdict


def derivation(course: Course, id: str) -> Entry:
    entry = course.entry(id)
    if entry.kind != "derivation":
        raise ChalkupError(f"{id} is a code exercise. Grade it with: chalkup check {id}")
    return entry


def grade_text(course: Course, entry: Entry, text: str) -> Verdict:
    from chalkup.algebra.derivation import check

    return check(entry.id, question_of(course, entry), text)


def grade_section(answers: Answers, entry: Entry) -> Verdict:
    def unreadable(slug: str, text: str, line: int | None = None) -> Verdict:
        return Verdict(entry.id, "unreadable", text, slug, line)

    found = answers.sections(entry)
    if not found:
        restore = f"Restore it with: chalkup reset {entry.id}"
        return unreadable("missing", f"The heading [{entry.name}] is missing. {restore}")
    for section in found:
        if sections.key(section.heading) != sections.key(entry.name):
            text = f"No question is called [{section.heading}]. Did you mean [{entry.name}]?"
            return unreadable("unknown-heading", text, section.line)
        if not section.closed:
            text = f"This heading has lost a bracket. Write [{entry.name}]."
            return unreadable("unknown-heading", text, section.line)
    first, *repeats = found
    if repeats:
        text = f"[{entry.name}] is on line {first.line} too. Keep one of the two sections."
        return unreadable("repeated-heading", text, repeats[0].line)
    if not first.formulas:
        return Verdict(entry.id, "todo", NOT_STARTED, line=first.line)
    return grade_text(answers.course, entry, "\n" * first.line + "\n".join(first.body))
