"""Small models of what Moodle and Canvas do with an imported file, written from their source.

Moodle: mod/assign/feedback/offline/ and mod/assign/feedback/file/importziplib.php.
Canvas: lib/gradebook_importer.rb.
"""

import csv
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta

_SHOWN_DATE = "%A, %d %B %Y, %I:%M %p"


def _rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def _save(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@dataclass
class Participant:
    name: str
    #: The group's name and number, in an assignment that is handed in by groups.
    group: tuple[str, int | None] | None = None
    grade: float | None = None
    comment: str = ""
    page: bytes | None = None
    #: When the record of the grade was made or last changed.
    modified: datetime | None = None
    email: str = ""
    #: An override of the due date.
    due: str = ""
    handed_in: str = "-"
    status: str = "Submitted"


@dataclass
class Moodle:
    participants: dict[int, Participant]
    maximum: float = 30
    now: datetime = datetime(2026, 9, 20, 12, 0)

    def worksheet(self, path):
        has_groups = any(one.group for one in self.participants.values())
        has_overrides = any(one.due for one in self.participants.values())
        dates = ["Allow submissions from", "Due date", "Cut-off date"] * has_overrides
        header = ["Identifier", "Full name", "Email address", "Status", *dates]
        header += ["Group"] * has_groups
        header += ["Grade", "Maximum grade", "Grade can be changed", "Last modified (submission)"]
        rows = [[*header, "Last modified (grade)", "Feedback comments"]]
        for number, one in self.participants.items():
            is_graded = one.grade is not None
            email = one.email or f"s{number}@example.org"
            rows.append([f"Participant {number}", one.name, email, one.status])
            rows[-1] += ["", one.due, ""] * has_overrides
            rows[-1] += [one.group[0]] if has_groups else []
            rows[-1] += [f"{one.grade:.2f}" if is_graded else "", f"{self.maximum:.2f}", "Yes"]
            rows[-1] += [one.handed_in]
            rows[-1] += [one.modified.strftime(_SHOWN_DATE) if is_graded else "-", one.comment]
        return _save(path, rows)

    def upload_worksheet(self, path):
        """Import with the default options, which protect records that are newer than the file."""
        self.now += timedelta(hours=1)
        header, *rows = _rows(path)
        for row in (dict(zip(header, cells, strict=True)) for cells in rows):
            one = self.participants.get(int(row["Identifier"][len("Participant ") :]))
            dated = _date(row["Last modified (grade)"])
            if one is None or (one.modified and one.modified > dated + timedelta(seconds=60)):
                continue
            if row["Grade"] and 0 <= (grade := float(row["Grade"])) <= self.maximum:
                one.grade, one.modified = grade, self.now
            one.comment = row.get("Feedback comments", one.comment)

    def upload_feedback(self, path):
        self.now += timedelta(hours=1)
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                _, number, *plugin = name.split("/")[0].split("_")
                assert plugin[:2] == ["assignsubmission", "file"]
                for own_number, one in self.participants.items():
                    if int(number) == (one.group[1] if one.group else own_number):
                        one.page, one.modified = archive.read(name), self.now

    @property
    def grades(self):
        return {number: one.grade for number, one in self.participants.items()}


def _date(text):
    for layout in (_SHOWN_DATE, "%Y-%m-%d %H:%M"):
        try:
            return datetime.strptime(text, layout)
        except ValueError:
            continue
    return datetime(1970, 1, 1)


@dataclass
class Canvas:
    students: dict[int, str]
    #: The title and the points of each assignment.
    assignments: dict[int, tuple[str, float]]
    #: By assignment and student.
    grades: dict[tuple[int, int], float | None] = field(default_factory=dict)

    def export(self, path):
        titles = [f"{title} ({number})" for number, (title, _) in self.assignments.items()]
        worth = [f"{points:.2f}" for _, points in self.assignments.values()]
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles, "Final Score"],
            ["    Points Possible", "", "", "", "", *worth, "(read only)"],
        ]
        for user, name in self.students.items():
            grades = [self.grades.get((number, user)) for number in self.assignments]
            rows.append([name, user, f"00{user}", f"s{user}@example.org", "A", *grades, ""])
        return _save(path, rows)

    def upload(self, path):
        """Import, and fail where Canvas would ask about an unknown student or assignment."""
        header, *rows = _rows(path)
        first = 5 if header[2:4] == ["SIS User ID", "SIS Login ID"] else 3
        assert len(header) > 3
        assert (header[0], header[1], header[first - 1]) == ("Student", "ID", "Section")
        for column, text in enumerate(header[first:], first):
            (number,) = [
                number
                for number, (title, _) in self.assignments.items()
                if text == title or text.endswith(f" ({number})")
            ]
            for row in rows:
                if "Points Possible" in row[0]:
                    self.assignments[number] = (self.assignments[number][0], float(row[column]))
                else:
                    assert int(row[1]) in self.students
                    grade = row[column] if row[column] == "EX" else float(row[column] or "nan")
                    self.grades[number, int(row[1])] = grade if row[column] else None
