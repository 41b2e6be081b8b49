"""HTML from the templates beside this file. Every text that goes in is escaped."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from latex2mathml.converter import convert
from markupsafe import Markup, escape

from chalkup.course.typography import raise_powers


def mathml(latex: str) -> Markup:
    """Browsers typeset MathML themselves, with no script and no network."""
    return Markup(convert(rf"\displaystyle {latex}"))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["mathml"] = mathml
    environment.filters["prose"] = _prose
    return environment


def _prose(text: str) -> Markup:
    """Text in which `backticks` mark code, and ^ a power."""
    pieces = text.split("`") if text.count("`") % 2 == 0 else [text]
    code = Markup("<code>{}</code>").format
    return Markup().join(
        code(p) if i % 2 else Markup(raise_powers(escape(p))) for i, p in enumerate(pieces)
    )


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)
