"""Follows an answer to the other exercises that it uses, so that they can be swapped."""

import functools
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

Rebind = Callable[[Any], None]
LARGEST_CONTAINER = 100


@dataclass
class Reach:
    """Everything that a function or class can get at, short of the insides of other exercises."""

    exercises: Mapping[int, str]
    """The id of each answer in the learner's files, by the identity of its object."""
    modules: list[ModuleType]
    is_own: Callable[[str], bool]
    used: dict[str, Any] = field(default_factory=dict)
    functions: list[FunctionType] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    _holders: list[tuple[str, Rebind]] = field(default_factory=list)
    _seen: set[int] = field(default_factory=set)

    def follow(self, subject: Any) -> "Reach":
        waiting = [subject]
        while waiting:
            current = waiting.pop()
            if id(current) in self._seen:
                continue
            self._seen.add(id(current))
            for target, rebind in self._links(current):
                exercise = self.exercises.get(id(target))
                if exercise and target is not subject:
                    self.used[exercise] = target
                    if rebind:
                        self._holders.append((exercise, rebind))
                else:
                    waiting.append(target)
        return self

    @contextmanager
    def swapping(self, replacements: Mapping[str, Any]) -> Iterator[None]:
        with ExitStack() as undo:
            for exercise, rebind in self._holders:
                if exercise in replacements:
                    rebind(replacements[exercise])
                    undo.callback(rebind, self.used[exercise])
            yield

    def _links(self, holder: Any) -> Iterator[tuple[Any, Rebind | None]]:
        if isinstance(holder, FunctionType):
            self.functions.append(holder)
            if self.is_own(holder.__code__.co_filename):
                yield from self._links_of_function(holder)
            yield from _attributes(holder, ["__wrapped__"])
        elif isinstance(holder, type):
            if holder.__module__ != "builtins":
                yield from ((base, None) for base in holder.__bases__)
                yield from _attributes(holder, list(vars(holder)))
        elif isinstance(holder, dict) and len(holder) <= LARGEST_CONTAINER:
            yield from _items(holder, list(holder))
        elif isinstance(holder, list | tuple) and len(holder) <= LARGEST_CONTAINER:
            yield from ((item, None) for item in holder)
        elif isinstance(holder, np.vectorize):
            yield holder.pyfunc, functools.partial(_revectorize, holder)
        elif isinstance(holder, functools.partial):
            yield holder.func, None
        elif isinstance(holder, property):
            yield holder.fget, None
        elif callable(holder):
            yield getattr(holder, "__wrapped__", type(holder)), None

    def _links_of_function(self, function: FunctionType) -> Iterator[tuple[Any, Rebind | None]]:
        names = list(dict.fromkeys(_names(function.__code__)))
        self.names.update(names)
        yield from _items(function.__globals__, names)
        named = [function.__globals__.get(name) for name in names]
        last_parts = {name.rpartition(".")[2] for name in names}
        for module in self.modules:
            if any(module is n for n in named) or module.__name__.rpartition(".")[2] in last_parts:
                yield from _items(vars(module), names)
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # the variable has no value yet
                yield cell.cell_contents, functools.partial(setattr, cell, "cell_contents")
        for index, default in enumerate(function.__defaults__ or ()):
            yield default, functools.partial(_set_default, function, index)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _items(holder: dict[Any, Any], keys: list[Any]) -> Iterator[tuple[Any, Rebind]]:
    return ((holder[k], functools.partial(holder.__setitem__, k)) for k in keys if k in holder)


def _attributes(holder: Any, names: list[str]) -> Iterator[tuple[Any, Rebind]]:
    found = vars(holder)
    return ((found[n], functools.partial(setattr, holder, n)) for n in names if n in found)


def _set_default(function: FunctionType, index: int, value: Any) -> None:
    defaults = function.__defaults__ or ()
    function.__defaults__ = (*defaults[:index], value, *defaults[index + 1 :])


def _revectorize(vectorized: np.vectorize, function: Any) -> None:
    vars(vectorized).update(vars(np.vectorize(function, otypes=vectorized.otypes)))
