"""What the parts of the framework must do to fit together, beyond giving the right numbers."""

from contextlib import contextmanager

import numpy as np

from chalkup.grading.exercise import Violation


def attribute(owner, name):
    if not hasattr(owner, name):
        raise Violation(
            "missing-attribute",
            f"The attribute `{name}` is not set. Keep it on `self`, under that name.",
        )
    return getattr(owner, name)


def array(result):
    """Other faults of form, such as None or a tuple, are left to the comparison."""
    if isinstance(result, list) and not any(np.ndim(part) > 1 for part in result):
        raise Violation(
            "wrong-type",
            "It gives a list. The other layers need a NumPy array: wrap it in `np.array`.",
        )
    return result


@contextmanager
def lacking(kind, names, slug, explanation):
    """Says what it means when an object of this kind is asked for one of these attributes."""
    try:
        yield
    except AttributeError as error:
        if error.name in names and isinstance(error.obj, kind):
            raise Violation(slug, explanation) from error
        raise
