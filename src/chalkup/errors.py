class ChalkupError(Exception):
    """A call that cannot be carried out. Its text names the problem, then the way to fix it."""
