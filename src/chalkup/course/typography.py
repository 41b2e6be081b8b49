"""A task's plain text, made fit for a page."""

import re
import textwrap


def raise_powers(escaped: str) -> str:
    """e^-z and the like as HTML superscripts."""

    def raised(found: re.Match[str]) -> str:
        return f"<sup>{(found[1] or found[2]).replace('-', '−')}</sup>"

    return re.sub(r"\^(?:\(([^()]+)\)|(-?(?:\d+|[^\W\d_])))", raised, escaped)


def quoted(plain: str) -> str:
    """A Markdown quotation, in which `*` and `_` stay what they are."""
    paragraphs = "\n\n".join(map(_markdown, plain.split("\n\n")))
    return textwrap.indent(paragraphs, "> ", lambda _: True)


def _markdown(paragraph: str) -> str:
    if paragraph.startswith(" "):
        return f"```text\n{paragraph}\n```"
    pieces = re.split("(`[^`]*`)", paragraph)
    pieces[::2] = [raise_powers(re.sub(r"[*_<>\[\]$~\\]", r"\\\g<0>", p)) for p in pieces[::2]]
    return "".join(pieces)
