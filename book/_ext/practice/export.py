"""One problem as the script reads it: its HTML, the right entries, and the known mistakes."""

import json
from collections.abc import Iterator
from html import escape
from itertools import islice
from typing import Any

import numpy as np

from clusterlab._core.messages import as_message
from clusterlab.checks import Entry, Mistake, Problem
from clusterlab.checks.plain import values_in
from clusterlab.course import Course
from clusterlab.course.sections import sections

from ..texts import message
from .markup import blocks, inline

#: How many problems the site has of each calculation.
PROBLEMS = 24

#: What the script may say, by the name under which it asks for it.
_SAYINGS = {
    "passed": message("All your entries are right."),
    "failed": message("Some entries are not right. They are marked above."),
    "unreadable": message("Write a number as `0.5`, `0,5` or `1/2`."),
    "unfinished": message("Some entries are still empty."),
    "close": message("One difference is small: keep more decimals along the way."),
}
_MARKS = {
    "right": message("Right."),
    "wrong": message("Not right."),
    "unreadable": message("This is not a number."),
    "blank": message("Still to fill in."),
}
#: A phone's keypad for decimals has neither of these.
_KEYS = {"\N{MINUS SIGN}": message("Change the sign"), "/": message("Fraction bar")}


def problems_of(published: Problem) -> list[Problem]:
    """Return different problems of a calculation, which are the same in every build."""

    def different() -> Iterator[Problem]:
        seen = set()
        for number in range(10 * PROBLEMS):
            problem = published.draw(f"practice {number}")
            if (data := json.dumps(problem.data)) not in seen:
                seen.add(data)
                yield problem

    # A teacher's own calculation may have fewer. Then they repeat.
    return (list(islice(different(), PROBLEMS)) * PROBLEMS)[:PROBLEMS]


def problem_data(course: Course, problem: Problem) -> dict[str, Any]:
    """Return what the script needs. The values of an entry are one flat list, as its fields are."""
    mistakes = [(one, shows) for one, shows in problem.wrong_answers if _fits_form(problem, shows)]
    said = "".join(
        f'<p data-says="{key}" hidden>{inline(text)}</p>' for key, text in _SAYINGS.items()
    )
    said += "".join(
        _diagnosis(course, problem, one) for one in {m.name: m for m, _ in mistakes}.values()
    )
    html = (
        f'<p class="title">{inline(problem.title)}</p>{blocks(problem.statement)}'
        f"<form novalidate>{''.join(map(_fields, problem.entries))}"
        f'<button class="button primary">{message("Check")}</button>'
        f'<div class="said" role="status">{said}</div></form>'
        f'<details class="working"><summary>{message("Show the working")}</summary>'
        f"{blocks(problem.working)}</details>"
    )
    return {
        "html": html,
        "tolerance": problem.tolerance,
        "entries": [
            {"name": entry.name, "kind": entry.kind, "values": values_in(entry.value)}
            for entry in problem.entries
        ],
        "mistakes": [
            {"name": one.name, "shows": {name: values_in(value) for name, value in shows.items()}}
            for one, shows in mistakes
        ],
    }


def _fits_form(problem: Problem, shows: dict[str, Any]) -> bool:
    """Tell whether a mistake can be typed. The fields rule out another shape, or other choices."""
    return all(
        set(values_in(shows[entry.name])) <= set(entry.choices)
        if entry.choices
        else np.shape(shows[entry.name]) == np.shape(entry.value)
        for entry in problem.entries
        if entry.name in shows
    )


def _diagnosis(course: Course, problem: Problem, mistake: Mistake) -> str:
    html = f"<strong>{message('Likely mistake:')}</strong> {inline(as_message(mistake.message))}"
    label = mistake.section or problem.section
    if label and (link := course.link(label)):
        text = inline(message("Read {section}.", section=link.title))
        html += f' <a href="{escape(sections()[label].path)}" target="_blank">{text}</a>'
    return f'<p data-mistake="{escape(mistake.name)}" hidden>{html}</p>'


def _fields(entry: Entry) -> str:
    keys = ""
    if entry.kind in ("set", "word"):
        rows = _choices(entry)
    else:
        rows = _rows(entry)
        keys = "".join(
            f'<button type="button" class="button" tabindex="-1" aria-label="{name}">{key}</button>'
            for key, name in _KEYS.items()
        )
    marks = "".join(f'<span data-mark="{key}">{text}</span>' for key, text in _MARKS.items())
    return (
        f"<fieldset><legend>{inline(entry.label)}</legend>{rows}"
        f'<div class="mark">{marks}</div><div class="keys">{keys}</div></fieldset>'
    )


def _choices(entry: Entry) -> str:
    kind = "checkbox" if entry.kind == "set" else "radio"
    choices = {str(choice): inline(choice) for choice in entry.choices}
    if entry.kind == "set":  # Else an empty set could not be told from an entry that is left open.
        choices[""] = str(message("none"))
    box = f'<input type="{kind}" name="{escape(entry.name)}"'
    boxes = "".join(
        f'<label>{box} value="{escape(value)}">{text}</label>' for value, text in choices.items()
    )
    return f'<div class="row options">{boxes}</div>'


def _rows(entry: Entry) -> str:
    def field(name: object) -> str:
        return (
            '<input inputmode="decimal" autocomplete="off" spellcheck="false" maxlength="30" '
            f'aria-label="{escape(str(name))}">'
        )

    if not entry.axes:
        return f'<div class="row">{field(entry.label)}</div>'
    *outer, columns = entry.axes
    rows = []
    for row in outer[0] if outer else [""]:
        fields = "".join(
            f"<label><span>{inline(column)}</span>{field(f'{row} {column}'.strip())}</label>"
            for column in columns
        )
        heading = f'<span class="heading">{inline(row)}</span>' if row else ""
        rows.append(f'<div class="row">{heading}{fields}</div>')
    return "".join(rows)
