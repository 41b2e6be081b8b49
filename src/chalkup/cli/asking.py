"""Putting a question at the terminal, as interviews and drills both do."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from chalkup.cli.prompting import Prompter
from chalkup.display import terminal
from chalkup.practice import marking
from chalkup.practice.followups import Ask, Choice, Formula, Spoken


def put(
    prompter: Prompter, ask: Ask, lines: list[str], changed: Callable[[], None] = lambda: None
) -> None:
    """Collect the reply in `lines`. Only what cannot be read gets a response, and a second try."""
    terminal.say(ask.prompt)
    for letter, option in marking.options(ask).items() if isinstance(ask, Choice) else ():
        terminal.say(f"({letter}) {option}", indent=2)
    terminal.say(marking.how_to_answer(ask), "dim")
    for line in lines:
        terminal.fixed(f"> {line}")
    while (isinstance(ask, Formula) or not lines) and (line := prompter.line("> ").strip()):
        if isinstance(ask, Spoken):
            return
        if line == "undo":
            terminal.say(f"Rubbed out: {lines.pop()}" if lines else "The board is empty.", "dim")
        else:
            lines.append(line)  # before the marking, which Ctrl-C may cut short
            if _cannot_be_read(ask, lines):
                lines.pop()
        changed()


def _cannot_be_read(ask: Ask, lines: list[str]) -> bool:
    verdict = marking.mark("", ask, "\n".join(lines))
    if verdict.status == "unreadable":
        terminal.say(verdict.summary, "yellow")
        for evidence in verdict.evidence:
            terminal.fixed(evidence, indent=2)
    return verdict.status == "unreadable"


def self_score(prompter: Prompter, ask: Spoken) -> str:
    """A y or an n for each point."""
    terminal.say("A good answer makes these points. Did yours?")
    ticks = ""
    for point in ask.points:
        terminal.say(point, indent=2)
        ticks += "y" if prompter.line("  y/n> ").strip().lower().startswith("y") else "n"
    return ticks


def write_on(prompter: Prompter, page: Path, changed: Callable[[], None] = lambda: None) -> None:
    """Returns when the learner hands the page in."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    terminal.fixed(f"The page is {page}")
    if not editor:
        terminal.say(
            "Open it in your editor, and save it. To have it opened for you, set EDITOR.", "dim"
        )
    elif prompter.interactive:
        prompter.line("Press Enter to open it. ")
    while True:
        if editor:
            _edit(editor, page, prompter.interactive)
        changed()
        again = ", or e to edit again" if editor else ""
        if prompter.line(f"Press Enter to hand it in{again}. ").strip().lower() != "e":
            return


def _edit(editor: str, page: Path, interactive: bool) -> None:
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        command = [shutil.which(words[0]) or words[0], *words[1:], str(page)]
        subprocess.run(command, stdin=None if interactive else subprocess.DEVNULL, check=False)
    except (OSError, ValueError, IndexError) as error:
        terminal.say(f"Your editor did not start ({error}). Open the page yourself.", "yellow")
