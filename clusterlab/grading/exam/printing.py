"""The papers and their keys as PDF. Typst gets all text as data, so none of it can be markup."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import typst
from pypdf import PdfWriter

from clusterlab._core.messages import as_message, counted, message
from clusterlab._core.threads import parallel_map
from clusterlab.checks.blocks import Block, Formula, Table, shown
from clusterlab.checks.calculation import Entry, Problem
from clusterlab.course.quizzes import Quiz
from clusterlab.grading.exam.answers import boxes, spans, written
from clusterlab.grading.exam.mathematics import typst_math
from clusterlab.grading.exam.papers import Paper, Question

_LAYOUT = Path(str(files(__package__) / "layout.typ"))
_WORDS = {
    "name": message("Name"),
    "id": message("Student ID"),
    "marks": message("Marks"),
    "answers": message("Answers"),
    "working": message("Working"),
    "mistakes": message("Known mistakes"),
    "entry": message("Answer"),
    "value": message("Wrong value"),
    "cause": message("Likely cause"),
    "end": message("This is the end of the paper."),
}
_HOW_TO_CALCULATE = message(
    "Write each result in its box. Show your steps in the space for working, or on an empty page."
)
_HOW_TO_CHOOSE = message("Where a question offers choices, tick the one that is right.")


class Printer:
    """Sets the documents of one exam."""

    def __init__(self, title: str, instructions: str) -> None:
        self._title, self._instructions = title, instructions
        # The computer's fonts are for letters that Typst's own lack. They are listed once.
        self._fonts = typst.Fonts()

    def papers(self, papers: Sequence[Paper]) -> bytes:
        """Return all the papers as one PDF, to print on both sides."""
        # Set as one document, 180 papers would take gigabytes.
        joined, file = PdfWriter(), BytesIO()
        for pdf in parallel_map(self._paper, papers, label="papers"):
            joined.append(BytesIO(pdf))
        joined.add_metadata({"/Title": self._title})
        joined.write(file)
        return file.getvalue()

    def keys(self, papers: Sequence[Paper]) -> list[bytes]:
        """Return a PDF for each paper: its answers, their working and the known mistakes."""
        return parallel_map(self._key, papers, label="keys")

    def _paper(self, paper: Paper) -> bytes:
        count = len(paper.questions)
        rules = [
            counted("This paper has {count} question.", "This paper has {count} questions.", count)
        ]
        if any(isinstance(question, Problem) for question in paper.questions):
            rules.append(_HOW_TO_CALCULATE)
        if any(isinstance(question, Quiz) for question in paper.questions):
            rules.append(_HOW_TO_CHOOSE)
        return self._compile(
            is_key=False,
            name=str(message("Paper {number}", number=paper.number)),
            rules=" ".join(map(str, rules)),
            instructions=self._instructions,
            questions=[_asked(n, question) for n, question in enumerate(paper.questions, 1)],
        )

    def _key(self, paper: Paper) -> bytes:
        return self._compile(
            is_key=True,
            name=str(message("Key to paper {number}", number=paper.number)),
            questions=[_answered(n, question) for n, question in enumerate(paper.questions, 1)],
        )

    def _compile(self, **content: Any) -> bytes:
        words = {name: str(text) for name, text in _WORDS.items()}
        exam = json.dumps({"title": self._title, "words": words, **content})
        return typst.compile(
            _LAYOUT, font_paths=self._fonts, sys_inputs={"exam": exam}, pdf_tags=False
        )


def right_letter(quiz: Quiz) -> str:
    """Return the letter under which the right choice is printed."""
    return ascii_uppercase[[choice.right for choice in quiz.choices].index(True)]


def _heading(number: int, question: Question) -> list[Any]:
    if isinstance(question, Quiz):
        return _text(message("Question {number}", number=number))
    return _text(message("Question {number}. {title}", number=number, title=question.title))


def _asked(number: int, question: Question) -> dict[str, Any]:
    if isinstance(question, Quiz):
        return {
            "heading": _heading(number, question),
            "statement": _blocks(question.question),
            "choices": [_text(choice.text) for choice in question.choices],
        }
    return {
        "heading": _heading(number, question),
        "statement": _blocks(question.statement),
        "entries": [_entry(question, entry, filled=False) for entry in question.entries],
    }


def _answered(number: int, question: Question) -> dict[str, Any]:
    if isinstance(question, Quiz):
        return _asked(number, question) | {
            "right": right_letter(question),
            "explanations": [_blocks(choice.explanation) for choice in question.choices],
        }
    notes = []
    if tolerances := [entry.tolerance for entry in question.entries if entry.kind == "number"]:
        notes.append(message("Accept a rounded result within {off}.", off=f"{tolerances[0]:g}"))
    if any(entry.kind == "labels" for entry in question.entries):
        notes.append(message("Accept other labels if they make the same groups."))
    if any(entry.kind == "set" for entry in question.entries):
        notes.append(message("Accept the members of a set in any order."))
    return {
        "heading": _heading(number, question),
        "entries": [_entry(question, entry, filled=True) for entry in question.entries],
        "notes": " ".join(map(str, notes)),
        "working": _blocks(question.working),
        "mistakes": _mistakes(question),
    }


def _entry(problem: Problem, entry: Entry, filled: bool) -> dict[str, Any]:
    values = [written(problem, box.value) if filled else "" for box in boxes(problem, entry)]
    return {
        "label": _typeset(shown(entry.label)),
        "axes": [[_text(name) for name in axis] for axis in entry.axes],
        "values": list(map(_typeset, values)),
        "wide": entry.kind == "set",
    }


def _mistakes(problem: Problem) -> list[dict[str, Any]]:
    """Return a row for each mistake, in the order of the entries, with all its forms."""
    places = {entry.name: place for place, entry in enumerate(problem.entries)}
    rows: dict[str, dict[str, Any]] = {}
    for mistake, shows in problem.wrong_answers:
        cause = _text(as_message(mistake.message))
        row = rows.setdefault(mistake.name, {"cause": cause, "values": []})
        row["values"] += [
            (places[name], _typeset(written(problem, value))) for name, value in shows.items()
        ]
    return sorted(rows.values(), key=lambda row: row["values"][0][0])


def _blocks(blocks: Iterable[Block]) -> list[dict[str, Any]]:
    return list(map(_block, blocks))


def _block(block: Block) -> dict[str, Any]:
    if isinstance(block, Formula):
        return {"formula": typst_math(block.latex)}
    if isinstance(block, Table):
        return {"table": [list(map(_text, row)) for row in block.cells()]}
    return {"paragraph": _text(block)}


def _text(text: Any) -> list[Any]:
    convert: dict[str, Callable[[str], str]] = {"text": _typeset, "math": typst_math, "code": str}
    return [(kind, convert[kind](piece)) for kind, piece in spans(text)]


def _typeset(text: str) -> str:
    text = re.sub(r"(?<![\w)])-(?=\d)", "\N{MINUS SIGN}", text)
    return re.sub(r"(?<=\w)'", "\N{RIGHT SINGLE QUOTATION MARK}", text)
