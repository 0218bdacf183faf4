"""Keep nbgrader's gradebook.db in step with the records, and read the teacher's marks from it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import from_dict
from nbgrader import api, dbutil, utils
from sqlalchemy import create_engine, make_url
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from clusterlab._core.messages import message
from clusterlab.grading.layout import Layout
from clusterlab.grading.records import Record
from clusterlab.runner.errors import GradingError
from clusterlab.runner.master import Master


@dataclass(frozen=True)
class Mark:
    """What the gradebook holds for one cell of one student."""

    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    #: Formgrader clears this when the teacher enters a mark or presses "Resolve".
    needs_teacher: bool = False
    comment: str = ""

    @property
    def points(self) -> float | None:
        """The teacher's mark if there is one, or else the grader's, and any extra credit."""
        points = self.auto if self.manual is None else self.manual
        return None if points is None else points + (self.extra or 0)


@dataclass(frozen=True)
class HandMark:
    """A mark and a comment for one student's answer. Without a score, the answer waits."""

    key: str
    cell: str
    score: float | None
    comment_cell: str
    comment: str


@contextmanager
def open_gradebook(layout: Layout, master: Master) -> Iterator["Gradebook"]:
    """Open the gradebook for a block, and turn the database's errors into advice."""
    with _advice(), closing(Gradebook(layout, master)) as gradebook:
        yield gradebook


def read_marks(layout: Layout) -> dict[str, dict[str, dict[str, Mark]]]:
    """Return the marks of every assignment, by student and cell."""
    marks: dict[str, dict[str, dict[str, Mark]]] = defaultdict(dict)
    with _advice(), closing(_connect(layout)) as book:
        for notebook in book.db.query(api.Notebook):
            if notebook.name == notebook.assignment.name:
                marks[notebook.name] = _marks(book.db, notebook)
    return marks


def _connect(layout: Layout) -> api.Gradebook:
    _create_if_missing(layout.nbgrader.db_url)
    return api.Gradebook(layout.nbgrader.db_url, layout.nbgrader.course_id or "default_course")


@contextmanager
def _advice() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, api.InvalidEntry) as error:
        cause = error if isinstance(error, DBAPIError) else error.__context__
        text = message(
            "The gradebook cannot be used: {reason}. Close any program that has it open, check "
            "that the disk has room, and run this again. What has been graded is kept.",
            reason=str(getattr(cause, "orig", error)),
        )
        raise GradingError(text) from None


class Gradebook:
    """One assignment in the gradebook. Each change is one transaction."""

    def __init__(self, layout: Layout, master: Master) -> None:
        self._layout, self._book = layout, _connect(layout)
        self._db = self._book.db
        try:
            self._assignment = self._book.update_or_create_assignment(layout.assignment)
            self._notebook = self._book.update_or_create_notebook(
                layout.assignment,
                layout.assignment,
                kernelspec=json.dumps(master.metadata.get("kernelspec", {})),
            )
            self._update_cells(master)
        except BaseException:
            self._book.close()
            raise
        self._graded = {cell.id: cell.name for cell in self._notebook.grade_cells}
        #: For each cell that can have a comment, the graded cells that it answers.
        answered = {part.name: part.tasks or (part.name,) for part in master.parts}
        self._answers = {cell.id: answered[cell.name] for cell in self._notebook.solution_cells}

    def close(self) -> None:
        self._book.close()

    def _update_cells(self, master: Master) -> None:
        """Do as `nbgrader generate_assignment`, which refuses once there are submissions."""
        notebook = self._notebook
        nodes = {}
        for part in master.parts:
            source = part.solution if part.role == "check" else part.released.source
            if part.name:
                nodes[part.name] = from_dict(part.node | {"source": source})

        old = {cell.name: cell for cell in notebook.source_cells}
        for name, node in nodes.items():
            cell = old.pop(name, None) or self._add(api.SourceCell(name=name, notebook=notebook))
            cell.cell_type, cell.locked = node.cell_type, utils.is_locked(node)
            cell.source, cell.checksum = node.source, utils.compute_checksum(node)
        for cell in old.values():
            self._db.delete(cell)

        graded = {name: node for name, node in nodes.items() if utils.is_grade(node)}
        answers = [name for name, node in nodes.items() if utils.is_solution(node)]
        with self._db.no_autoflush:
            for cell in self._match(notebook.grade_cells, list(graded), api.GradeCell, api.Grade):
                cell.max_score = float(graded[cell.name].metadata.nbgrader.points)
                cell.cell_type = graded[cell.name].cell_type
            self._match(notebook.solution_cells, answers, api.SolutionCell, api.Comment)
        self._db.commit()

    def _match(
        self, cells: list[api.BaseCell], names: list[str], kind: type, row: type
    ) -> list[api.BaseCell]:
        """Add and remove cells to match `names`, with their rows in every submission."""
        kept = {cell.name: cell for cell in cells if cell.name in names}
        for cell in cells:
            if cell.name not in names:
                self._remove(cell, row)
        for name in names:
            if name not in kept:
                kept[name] = self._add(kind(id=api.new_uuid(), name=name, notebook=self._notebook))
                for submitted in self._with_work():
                    self._add(row(cell_id=kept[name].id, notebook=submitted))
        return list(kept.values())

    def _with_work(self) -> list[api.SubmittedNotebook]:
        """Return the submitted notebooks, without the empty ones that `enter_totals` makes."""
        query = self._db.query(api.SubmittedNotebook).filter_by(notebook_id=self._notebook.id)
        return query.filter(api.SubmittedNotebook.grades.any()).all()

    def _remove(self, cell: api.BaseCell, row: type) -> None:
        rows = self._db.query(row).filter_by(cell_id=cell.id).all()
        by_hand = ("manual_score", "extra_credit", "manual_comment")
        if any(getattr(one, field, None) not in (None, "") for one in rows for field in by_hand):
            raise GradingError(
                f"The cell {cell.name!r} is no longer in the assignment, but you have marked it or "
                "commented on it. Give the cell its old id back, or clear those in formgrader."
            )
        for unwanted in (*rows, cell):
            self._db.delete(unwanted)

    def _add(self, row: api.Base) -> api.Base:
        self._db.add(row)
        return row

    def enter(self, record: Record, previous: Record | None) -> None:
        """Write the automatic scores. The teacher's marks and comments are never touched.

        Where the answer under one of them has changed, the cell is added to `record.outdated` and
        waits for the teacher again.
        """
        submitted = self._submitted(record)
        is_resent = previous is None or previous.files_digest != record.files_digest
        known = set() if previous is None or is_resent else {str(n.text) for n in previous.notes}
        if any(note.level != "repair" and str(note.text) not in known for note in record.notes):
            submitted.flagged = True
        commented = {
            name
            for comment in self._db.query(api.Comment).filter(
                api.Comment.cell_id.in_(self._answers), api.Comment.notebook_id == submitted.id
            )
            if comment.manual_comment
            for name in self._answers[comment.cell_id]
        }
        marks = {}
        # Naming the cells lets the database use its index.
        grades = self._db.query(api.Grade).filter(
            api.Grade.cell_id.in_(self._graded), api.Grade.notebook_id == submitted.id
        )
        for grade in grades:
            name = self._graded[grade.cell_id]
            score = record.scores[name]
            is_marked = grade.manual_score is not None
            if is_marked:
                marks[name] = grade.manual_score
            is_open = score is None or _is_in_doubt(record, name)
            if (
                previous
                and (is_marked or name in commented)
                and (
                    answer_lines(previous, name) != answer_lines(record, name)
                    or (is_marked and previous.scores.get(name) != score)
                    or (name in previous.outdated and grade.needs_manual_grade)
                )
            ):
                record.outdated.append(name)
                grade.needs_manual_grade = True
            elif (
                not previous
                or _state(previous, name) != _state(record, name)
                or grade.auto_score != score
            ):
                grade.needs_manual_grade = is_open and not is_marked
            grade.auto_score = score
        record.marks_on_arrival = previous.marks_on_arrival if previous and not is_resent else marks
        self._db.commit()

    def _submitted(self, record: Record) -> api.SubmittedNotebook:
        student, submission, submitted = self._place(record.key)
        student.lms_user_id = record.student.lms_id or student.lms_user_id
        folder = str(self._layout.submitted(record.key))
        submission.timestamp = self._layout.nbgrader.get_existing_timestamp(folder)
        # Naming the cells lets the database use its index.
        grades = self._db.query(api.Grade.id).filter(
            api.Grade.cell_id.in_(self._graded), api.Grade.notebook_id == submitted.id
        )
        if grades.first() is None:
            for kind, cells in ((api.Grade, self._graded), (api.Comment, self._answers)):
                rows = [{"cell_id": cell, "notebook_id": submitted.id} for cell in cells]
                self._db.bulk_insert_mappings(kind, rows)
        return submitted

    def _place(
        self, key: str
    ) -> tuple[api.Student, api.SubmittedAssignment, api.SubmittedNotebook]:
        student = self._db.get(api.Student, key) or self._add(api.Student(id=key))
        owner = {"assignment_id": self._assignment.id, "student_id": key}
        submission = self._db.query(api.SubmittedAssignment).filter_by(**owner).one_or_none()
        submission = submission or self._add(api.SubmittedAssignment(id=api.new_uuid(), **owner))
        place = {"assignment_id": submission.id, "notebook_id": self._notebook.id}
        submitted = self._db.query(api.SubmittedNotebook).filter_by(**place).one_or_none()
        submitted = submitted or self._add(api.SubmittedNotebook(id=api.new_uuid(), **place))
        return student, submission, submitted

    def enter_totals(self, totals: dict[str, float | None]) -> None:
        """Make `nbgrader export` give these totals, by the penalty that it takes off a score.

        A partner or a member of a group gets a submission without cells, and a negative penalty.
        """
        submission, submitted = api.SubmittedAssignment, api.SubmittedNotebook
        columns = (submission.student_id, submitted.id, submitted.late_submission_penalty)
        query = self._db.query(*columns).join(submitted, submission.id == submitted.assignment_id)
        entered = {
            key: rest for key, *rest in query.filter(submitted.notebook_id == self._notebook.id)
        }
        marks = self.marks()
        for key in entered.keys() | totals.keys():
            place, old = entered.get(key, (None, None))
            score = sum(mark.points or 0 for mark in marks.get(key, {}).values())
            penalty = None if (total := totals.get(key)) is None else round(score - total, 6)
            if place and key not in marks and penalty is None:
                self._db.delete(self._place(key)[1])
            elif (penalty or None) != (old or None):
                self._place(key)[2].late_submission_penalty = penalty
        self._db.commit()

    def give(self, marks: list[HandMark]) -> None:
        """Enter marks and comments, as formgrader does."""
        submission, submitted = api.SubmittedAssignment, api.SubmittedNotebook
        query = self._db.query(submission.student_id, submitted.id).join(submitted)
        places = dict(query.filter(submitted.notebook_id == self._notebook.id).all())
        graded = {cell.name: cell.id for cell in self._notebook.grade_cells}
        answers = {cell.name: cell.id for cell in self._notebook.solution_cells}
        for mark in marks:
            self._db.query(api.Grade).filter_by(
                notebook_id=places[mark.key], cell_id=graded[mark.cell]
            ).update({"manual_score": mark.score, "needs_manual_grade": mark.score is None}, False)
            self._db.query(api.Comment).filter_by(
                notebook_id=places[mark.key], cell_id=answers.get(mark.comment_cell)
            ).update({"manual_comment": mark.comment or None}, False)
        self._db.commit()

    def flagged(self) -> set[str]:
        """Return the students whose notebook is flagged in formgrader."""
        submission, submitted = api.SubmittedAssignment, api.SubmittedNotebook
        query = (
            self._db.query(submission.student_id)
            .join(submitted, submission.id == submitted.assignment_id)
            .filter(submitted.notebook_id == self._notebook.id, submitted.flagged)
        )
        return {key for (key,) in query}

    def marks(self) -> dict[str, dict[str, Mark]]:
        """Return the marks of every student who has a submission, by cell."""
        return _marks(self._db, self._notebook)


def _marks(db: Session, notebook: api.Notebook) -> dict[str, dict[str, Mark]]:
    def rows(table: api.Base, *columns: Any) -> list[Any]:
        submission, submitted = api.SubmittedAssignment, api.SubmittedNotebook
        return list(
            db.query(submission.student_id, api.BaseCell.name, *columns)
            .select_from(table)
            .join(api.BaseCell, api.BaseCell.id == table.cell_id)
            .join(submitted, submitted.id == table.notebook_id)
            .join(submission, submission.id == submitted.assignment_id)
            .filter(submitted.notebook_id == notebook.id, table.cell_id.in_(cells))
        )

    # Naming the cells lets the database use its index.
    cells = [cell for (cell,) in db.query(api.BaseCell.id).filter_by(notebook_id=notebook.id)]
    grade, comment = api.Grade, api.Comment
    marks: dict[str, dict[str, Mark]] = defaultdict(dict)
    columns = (grade.auto_score, grade.manual_score, grade.extra_credit)
    for key, name, *values in rows(grade, *columns, grade.needs_manual_grade):
        marks[key][name] = Mark(*values)
    for key, name, text in rows(comment, comment.manual_comment):
        if text:
            marks[key][name] = replace(marks[key].get(name, Mark()), comment=text)
    return dict(marks)


def _is_in_doubt(record: Record, cell: str) -> bool:
    verdict = record.verdicts.get(cell)
    return verdict is not None and any(n.puts_in_doubt(cell, verdict.passed) for n in record.notes)


def answer_lines(record: Record, cell: str) -> list[str]:
    """Return an answer without the empty lines and line ends that editors add."""
    return [line.rstrip() for line in record.answers.get(cell, "").splitlines() if line.strip()]


def _state(record: Record, cell: str) -> tuple[object, ...]:
    return answer_lines(record, cell), record.scores.get(cell), _is_in_doubt(record, cell)


def _create_if_missing(url: str) -> None:
    """Make a new gradebook in one step.

    nbgrader would leave half of one if it were killed, or if `alembic` is not on the PATH.
    """
    address = make_url(url)
    if address.get_backend_name() != "sqlite" or (path := Path(address.database or "")).exists():
        return
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    engine = create_engine(address.set(database=str(partial)))
    with engine.begin() as connection:
        api.Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    engine.dispose()
    partial.replace(path)
