"""Short ways to declare known mistakes."""


def borrow(exercise, source, *slugs):
    """The two plain forms must have in common the text that these slips edit."""
    for slug in slugs:
        found = [mistake for mistake in source.mistakes if mistake.slug == slug]
        if not found:
            raise LookupError(f"{source.id} has no mistake named {slug}")
        exercise.mistakes.extend(found)


def each(old, *news):
    """A way to make a slip for each thing that can replace one piece."""
    return ({old: new} for new in news)
