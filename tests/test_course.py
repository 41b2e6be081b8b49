"""The grader, held against every chapter's own stubs, solutions and known mistakes."""

import pytest
from kit import COURSE, ROOT, grade_files

from chalkup.course import stubs
from chalkup.course.answers import Answers
from chalkup.grading import variants
from chalkup.grading.grader import Grader, grade_function
from chalkup.grading.specs import exercise_of, hints_of

CODE = [entry for chapter in COURSE.chapters for entry in COURSE.entries_of(chapter, "code")]


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.id)


@pytest.mark.parametrize("chapter", COURSE.chapters)
def test_every_stub_is_todo(chapter, tmp_path):
    ids = [entry.id for entry in COURSE.entries(chapter)]
    verdicts = grade_files(tmp_path, stubs.stub_files(COURSE), *ids)
    assert {verdict.status for verdict in verdicts} == {"todo"}


@each(COURSE.entries())
def test_the_solution_passes(entry):
    verdict = Grader(Answers(COURSE, ROOT / "solutions")).grade(entry)
    assert verdict.status == "passed", verdict.message
    assert entry.kind == "derivation" or not verdict.notes


@each(COURSE.entries())
def test_there_is_a_task_with_three_hints(entry):
    assert entry.task
    assert len(set(hints_of(COURSE, entry))) == 3


@each(CODE)
def test_every_known_mistake_is_rejected_under_its_own_name(entry):
    exercise = exercise_of(COURSE, entry)
    assert exercise.mistakes
    misnamed = []
    for variant in variants.known(exercise):
        assert variant.subjects, f"{variant.edits} must each match the plain source exactly once"
        verdict = grade_function(COURSE, entry, variant.subjects[0])
        if not verdict.failed or verdict.mistake != variant.cause.slug:
            misnamed.append((variant.cause.slug, variant.edits, verdict.status, verdict.mistake))
    assert misnamed == []


@each(CODE)
def test_the_plain_form_and_every_other_right_way_is_not_wrong(entry):
    exercise = exercise_of(COURSE, entry)
    for style in ({}, *exercise.also_right):
        subject = variants.build(exercise, variants.edited(exercise, style))
        verdict = grade_function(COURSE, entry, subject)
        assert verdict.status in ("passed", "fragile"), verdict.message


@pytest.mark.parametrize("chapter", COURSE.chapters)
def test_a_second_answer_in_another_style_passes(chapter, tmp_path):
    """These were model-written from the task texts alone, without sight of the checks."""
    files = {f"{chapter}.py": (ROOT / "tests" / "second_answers" / f"{chapter}.py").read_bytes()}
    verdicts = grade_files(tmp_path, files, *(e.id for e in COURSE.entries_of(chapter, "code")))
    assert [verdict.message for verdict in verdicts if verdict.status != "passed"] == []
