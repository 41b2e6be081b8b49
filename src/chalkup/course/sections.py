"""A derivation file, split at its `[headings]`."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import dropwhile, takewhile

HEADING = re.compile(r"(\[*)\s*([A-Za-z][\w .-]{0,80}?)\s*(\]*):?\s*(?:#.*)?")
NAME = re.compile(r"[A-Za-z]\w{2,}(?:[ .-][A-Za-z]\w+)*")
LONGEST_HEADING_LINE = 300


@dataclass(frozen=True)
class Section:
    heading: str
    line: int
    """The heading's line, counted from 1."""
    body: list[str]
    closed: bool = True
    """Whether the heading has both of its brackets."""

    @property
    def prompt_lines(self) -> list[str]:
        return list(takewhile(_is_comment, self.body))

    @property
    def prompt(self) -> str:
        return "\n".join(line.strip().removeprefix("#").strip() for line in self.prompt_lines)

    @property
    def working(self) -> str:
        return "\n".join(dropwhile(_is_comment, self.body)).strip("\n")

    @property
    def formulas(self) -> list[str]:
        lines = (line.strip() for line in self.body)
        return [line for line in lines if line not in ("", "...") and not _is_comment(line)]

    @property
    def span(self) -> range:
        """The heading and the body, counted from 0, without the blank lines that follow."""
        filled = len(list(dropwhile(lambda line: not line.strip(), reversed(self.body))))
        return range(self.line - 1, self.line + filled)


def key(heading: str) -> str:
    """Headings are the same whatever their case, and with or without the chapter in front."""
    return re.sub(r"[ -]+", "_", heading.rpartition(".")[2]).lower()


def split(text: str, names: Collection[str] = ()) -> list[Section]:
    """The sections of a file. `[p - y]` is a formula, unless it spells one of the `names`."""
    keys = {key(name) for name in names}
    found: list[Section] = []
    for number, line in enumerate(text.split("\n"), start=1):
        match = HEADING.fullmatch(line.strip()) if len(line) < LONGEST_HEADING_LINE else None
        if match and (match[1] or match[3]):
            closed = bool(match[1] and match[3])
            if key(match[2]) in keys or (closed and NAME.fullmatch(match[2])):
                found.append(Section(match[2], number, [], closed))
                continue
        if found:
            found[-1].body.append(line)
    return found


def assign(text: str, names: list[str]) -> dict[str, list[Section]]:
    """Give every section to a question: its own, or the one that its heading is nearest to."""
    by_key = {key(name): name for name in names}
    owned: dict[str, list[Section]] = {name: [] for name in names}
    strays = []
    for section in split(text, names):
        if key(section.heading) in by_key:
            owned[by_key[key(section.heading)]].append(section)
        else:
            strays.append(section)
    for stray in strays:
        import difflib

        missing = [candidate for candidate, name in by_key.items() if not owned[name]]
        nearest = difflib.get_close_matches(key(stray.heading), missing or by_key, 1, cutoff=0)
        owned[by_key[nearest[0]]].append(stray)
    return owned


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")
