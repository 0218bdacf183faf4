"""Moodle's "Download all submissions" and its grading worksheet."""

import io
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from clusterlab._core.messages import message
from clusterlab.grading.lms.sheets import Template, find_column, read_number
from clusterlab.grading.students import Student, name_words
from clusterlab.runner.errors import GradingError

NAME = "moodle"

_MODIFIED = "Last modified (grade)"
_SUBMITTED = (
    "Last modified (submission)",
    "Ultima modifica (consegna)",
    "Última modificação (envio)",
)
#: The worksheet has this column if anyone has an override of the dates.
_DUE = ("Due date", "Termine consegne", "Data de entrega", "Data limite para submeter trabalhos")
_EXTENSION = re.compile(r" - [^\d,]{1,80},? (\d\d?\.? \D{3,20} \d{4}\b.{0,20})$")
#: The number is a participant's or a group's. The default group has none.
_FOLDER = re.compile(r"(?P<name>.*?)(_(?P<id>\d{1,20}))?_assignsubmission_[a-z]+(_.*)?", re.DOTALL)
_PARTICIPANT = re.compile(r"[^\W\d][^\d@]*(?P<id>\d+)")  # "Participant 7", "Partecipante7"
_GROUP_WORD = re.compile(r"(team|group|groupe|grupo|gruppo|gruppe|equip[aeo]|squadra|g)\d*")
_DATE = re.compile(r"'?-|(?=.*\d\d?[:.h]\d\d).{8,60}")
#: Moodle skips a row that is older than its own record, which an earlier import or the feedback
#: zip has made. No record is newer than this date.
_NEVER_STALE = "2099-12-31 00:00"


def owner(parts: tuple[str, ...]) -> Student | None:
    """Return whose file this is, if Moodle named it or one of its folders."""
    for part in parts:
        if match := _FOLDER.fullmatch(part):
            return Student(match["name"], NAME, match["id"] or "")
    return None


def may_be_groups(students: list[Student]) -> bool:
    """Guess from the names alone. Only the worksheet can tell for certain."""
    named = sum(any(map(_GROUP_WORD.fullmatch, name_words(s.name))) for s in students)
    return 2 * named > len(students) or not all(student.lms_id for student in students)


def members(sheet: Template, students: list[Student]) -> dict[Student, list[str]]:
    """Return each group's participants, or nothing if students handed in one by one.

    The column of groups is the one that holds the names of the download's folders.
    """
    names = Counter(_as_folder(student.name) for student in students)
    unique = {s: name for s in students if names[name := _as_folder(s.name)] == 1}
    best: dict[Student, list[str]] = {}
    for column in range(2, sheet.column):
        groups = defaultdict(list)
        for number, row in sheet.rows.items():
            groups[_as_folder(row[column])].append(number)
        best = max(best, {s: groups[n] for s, n in unique.items() if n in groups}, key=len)
    # A column such as the user name may repeat the participants' own names.
    is_own = all(rows == [group.lms_id] and has_row(sheet, group) for group, rows in best.items())
    return {} if is_own else best


def _as_folder(name: str) -> tuple[str, ...]:
    """Drop from a group's name what Moodle does not keep in a folder's."""
    kept = re.sub(r"""amp;|[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", name))
    return tuple(kept.replace("_", " ").split())


def has_row(sheet: Template, student: Student) -> bool:
    """Tell whether the row of this number is this student's. It could be a group's number."""
    cells = sheet.rows.get(student.lms_id, [])[:2]  # Hidden names read "Participant".
    return bool(set(name_words(student.name)) & set(name_words(" ".join(cells))))


def name_in(sheet: Template, number: str) -> str:
    """Return a participant's name, or their identifier if the worksheet hides names."""
    return sheet.rows[number][0 if hides_names(sheet) else 1]


def hides_names(sheet: Template) -> bool:
    """Tell whether the worksheet is of an anonymous assignment."""
    return sheet.head[0][1] in ("Status", "Stato", "Estado")


def for_import(sheet: Template) -> Template:
    """Cut a worksheet down to what Moodle needs. It would take any other text as new feedback."""
    header = sheet.head[0]
    modified = _modified_column(sheet)
    rows = {n: [*row[:2], row[sheet.column], _NEVER_STALE] for n, row in sheet.rows.items()}
    head = [*header[:2], header[sheet.column], header[modified]]
    return Template([head], rows, 2, sheet.maximum)


def _modified_column(sheet: Template) -> int:
    """Return the last column of dates, in which Moodle writes "-" for none."""
    header = sheet.head[0]
    if _MODIFIED in header:
        return header.index(_MODIFIED)
    for column in reversed(range(sheet.column + 1, len(header))):
        if all(_DATE.fullmatch(row[column]) for row in sheet.rows.values()):
            return column
    text = message(
        'The worksheet has no column "Last modified (grade)", and Moodle imports nothing without '
        "it. Download the worksheet again, and give it with --sheet."
    )
    raise GradingError(text)


class Times(NamedTuple):
    """When a participant last changed their work, if ever, and any due dates of their own."""

    work: str
    extensions: list[str]


def times(sheet: Template) -> dict[str, Times]:
    """Return the times in each row, as text. The status ends with an extension, if there is one."""
    dated = (
        column
        for column in range(sheet.column + 1, _modified_column(sheet))
        if sheet.head[0][column] in _SUBMITTED
        or all(_DATE.fullmatch(row[column]) for row in sheet.rows.values())
    )
    column, found = next(dated, None), {}
    for number, row in sheet.rows.items():
        granted = filter(None, map(_EXTENSION.search, row[1 : sheet.column]))
        work = "" if column is None else row[column].strip("'-")
        overrides = [cell for name, cell in zip(sheet.head[0], row, strict=False) if name in _DUE]
        found[number] = Times(work, [*(match[1] for match in granted), *filter(None, overrides)])
    return found


def blank_template(students: list[Student]) -> Template:
    """Return a worksheet with the columns that Moodle needs, in English."""
    header = ["Identifier", "Full name", "Grade", _MODIFIED]
    rows = {s.lms_id: [f"Participant {s.lms_id}", s.name, "", "-"] for s in students}
    return Template([header], rows, column=2)


def read_template(sheet: list[list[str]], column_name: str | None) -> Template:
    """Read the teacher's worksheet. Its headers are translated, so their place is what counts."""
    found = [
        (index, match["id"])
        for index, row in enumerate(sheet)
        if any(row[1:]) and (match := _PARTICIPANT.fullmatch(row[0]))
    ]
    if not found or found[0][0] == 0:
        raise GradingError(
            "The sheet is not Moodle's grading worksheet, which has a header and then rows that "
            'start like "Participant 123". Download it afresh.'
        )
    # A title may stand above the header, but it fills fewer cells.
    header = max(sheet[: found[0][0]], key=lambda row: sum(map(bool, row)))
    rows = {number: sheet[index] for index, number in found}
    # The maximum grade is the same number in every row, and stands right after the grade.
    maxima = {}
    for index in range(1, len(header)):
        values = {read_number(row[index]) for row in rows.values()}
        if len(values) == 1 and (maximum := values.pop()):
            maxima[index - 1] = maximum
    if column_name is None and not maxima:
        raise GradingError(
            "The worksheet has no column with the maximum grade, so the grade's own column is "
            f"unknown. Name it with --column. The sheet has: {', '.join(header)}."
        )
    column = max(maxima) if column_name is None else find_column(header, column_name)
    template = Template([header], rows, column, maxima.get(column))
    _modified_column(template)
    return template


def feedback_zip(pages: Iterable[tuple[str, str, Path]]) -> bytes:
    """Pack the pages for Moodle's "Upload multiple feedback files in a zip"."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, number, page in pages:
            # Moodle splits a path at slashes, and a folder's name at underscores.
            folder = f"{re.sub(r'[_/]', ' ', name)}_{number}_assignsubmission_file_"
            archive.write(page, f"{folder}/feedback.html")
    return buffer.getvalue()
