"""A closed terminal or a polite kill, which a command may want to end cleanly on."""

import signal
from collections.abc import Callable
from types import FrameType


def on_hangup(
    handler: Callable[[int, FrameType | None], object] = signal.default_int_handler,
) -> None:
    """By default it is the same as Ctrl-C."""
    for name in ("SIGHUP", "SIGTERM"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), handler)
