"""A made-up term through Moodle's files and through Canvas's, down to the final marks."""

import csv
import json
import shutil
from datetime import datetime, timedelta

import pytest
from nbgrader.plugins import CsvExportPlugin

from clusterlab.cli import main
from clusterlab.course import Course
from clusterlab.grading import synthetic
from clusterlab.grading.pipeline import Options, grade
from clusterlab.grading.synthetic_term import write_term
from clusterlab.grading.term.closing import close_term
from clusterlab.runner.errors import GradingError
from tests.checkout import CHECKOUT
from tests.grading.importers import Canvas, Moodle, Participant
from tests.grading.made_up import UNCONFINED, Classroom, Work, wrong_assign

pytestmark = pytest.mark.xdist_group("term")

FIRST, SECOND, THIRD = WEEKS = ("01_kmeans", "03_streaming", "04_local_models")
ANA, KIM, LEE, DEE, EVE = 1, 2, 3, 4, 5
NAMES = {ANA: "Ana Sá", KIM: "Kim Lee", LEE: "Kim Lee", DEE: "=Dee <b>Moe", EVE: "Eve Loe"}
#: The clocks go back in the night after the first due date, so the next day has 25 hours.
DUE = {name: datetime(2025, 10, 25, 23, 59) + timedelta(weeks=n) for n, name in enumerate(WEEKS)}
SETTINGS = """timezone = "Europe/Rome"
late.percent_per_day = 10
final = { out_of = 30, drop_lowest = 1, exam_percent = 40, exam_out_of = 20 }
assignments.03_streaming.weight = 2
""" + "".join(f"assignments.{name}.due = {due.isoformat()}\n" for name, due in DUE.items())

#: Worked out by hand. The points are those of the three weeks, whose weights are 1, 2 and 1.
EXPECTED = {
    # 8 on time, and then 10 - 3 days, so 8 stands. Her excusal leaves her a drop.
    ANA: (["8", "9", ""], 25.2),  # 30 * (0.6 * 0.9 + 0.4 * 15/20)
    # 9 - 1 day. In the last week he and his partner both hand in, and his 8 is the better.
    KIM: (["8", "9", "8"], 21.6),  # 30 * (0.6 * (2 * 0.9 + 0.8) / 3 + 0.4 * 10/20)
    # 10 - 1 day after the extension; the group's 10 - 2 days. Of two 8s, the heavier is dropped.
    LEE: (["9", "8", "8"], 25.8),  # 30 * (0.6 * (0.9 + 0.8) / 2 + 0.4 * 17.5/20)
    # Nothing; the group's 8 - 1.5; a 9 that is regraded to 10. A 0 in the exam is a mark.
    DEE: (["0", "6.5", "10"], 13.8),  # 30 * (0.6 * (2 * 0.65 + 1) / 3 + 0)
}


def email(student):
    return f"s{student}@example.org"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def solved(name):
    return json.dumps(synthetic.solved(CHECKOUT, name)).encode()


class Term:
    def __init__(self, root, lms):
        self.root, self.lms, self.room, self.uploads = root, lms, Classroom(root), 0
        self.enrolled = dict(NAMES)

    def adjust(self, student, *cells):
        with (self.root / "adjustments.csv").open("a", encoding="utf-8", newline="") as file:
            if not file.tell():
                file.write("student;assignment;action;value;reason\r\n")
            csv.writer(file, delimiter=";").writerow([email(student), *cells])

    def system(self, name, late=None, groups=None):
        """Return a model of the LMS. Moodle's numbers are new in each assignment."""
        if self.lms == "canvas":
            return Canvas(
                NAMES if name == FIRST else self.enrolled, {77: (name, 10 if name in WEEKS else 30)}
            )
        people = {}
        for n, person in self.enrolled.items():
            time = late and n in late and DUE[name] + timedelta(hours=late[n])
            people[self.number(name, n)] = Participant(
                person,
                groups and groups[n],
                email=email(n),
                handed_in=f"{time:%A, %d %B %Y, %I:%M %p}" if time else "-",
            )
        return Moodle(people, 10 if name in WEEKS else 30)

    def number(self, name, student):
        return student if self.lms == "canvas" else 100 * len(name) + student

    def sheet(self, system):
        return (system.export if self.lms == "canvas" else system.worksheet)(self.root / "s.csv")

    def hand_in(self, name, work, late, groups=None):
        """`late` has the hours after the due date."""
        files = {}
        self.uploads += 1
        for n, notebook in work.items():
            if self.lms == "canvas":
                files[f"s{'_LATE' * (late[n] > 0)}_{n}_{500 + self.uploads}_a.ipynb"] = notebook
            else:
                who = groups[n] if groups else (NAMES[n], self.number(name, n))
                files[f"{who[0]}_{who[1]}_assignsubmission_file/a.ipynb"] = notebook
        sheet = self.sheet(self.system(name, late, groups))
        return self.grade(name, self.room.pack(files, self.uploads), sheet=sheet)

    def grade(self, name, source=None, **options):
        options = Options(unconfined=UNCONFINED, **options)
        return grade(Course.open(self.root), name, source, options)

    def mark(self, name, marks):
        works = {row.person.email: row.result for row in self.grade(name).rows}
        with self.room.gradebook() as book:
            for n, score in marks.items():
                found = book.find_grade("written", name, name, works[email(n)].record.key)
                found.manual_score, found.needs_manual_grade = score, False
            book.db.commit()

    def rows(self, name):
        return {int(r["email"][1]): r for r in table(self.root / "grades" / name / "grades.csv")}

    def close(self, **options):
        self.summary = close_term(Course.open(self.root), **options)
        return {int(row["email"][1]): row for row in table(self.root / "grades" / "final.csv")}

    def imported(self, name, folder=None):
        """Return the marks that the LMS has after the import."""
        system, path = self.system(name), self.root / "grades" / (folder or name)
        if self.lms == "canvas":
            system.upload(path / "canvas.csv")
            return {n: system.grades.get((77, n)) for n in self.enrolled}
        system.upload_worksheet(path / "moodle.csv")
        return {n: system.grades[self.number(name, n)] for n in self.enrolled}


@pytest.fixture(scope="module", params=["moodle", "canvas"])
def taught(request, tmp_path_factory):
    term = Term(tmp_path_factory.mktemp("course"), request.param)
    (term.root / "course.toml").write_text(SETTINGS)
    late = {ANA: -5, KIM: 24, LEE: 30, EVE: 0}
    term.hand_in(FIRST, dict.fromkeys(late, Work()) | {ANA: wrong_assign()}, late)
    term.mark(FIRST, {ANA: 2, KIM: 1, LEE: 2, EVE: 1})
    term.adjust(LEE, FIRST, "extension", "26 ottobre 2025", "<i>Private</i> matters")
    term.said = str(term.hand_in(FIRST, {ANA: Work()}, late | {ANA: 50}))

    del term.enrolled[EVE]
    term.adjust(EVE, "", "withdrawn", "", "Left.")
    term.adjust(DEE, SECOND, "points", "-1,5", "You missed the meetings.")
    if term.lms == "canvas":  # Its download has no times, and one member of each group.
        for row in [(ANA, FIRST, 3), (KIM, FIRST, 1), (LEE, FIRST, 1), (LEE, SECOND, 2)]:
            term.adjust(row[0], row[1], "days_late", row[2], "As in Canvas.")
        term.adjust(KIM, SECOND, "partner", email(ANA), "Owls")
        term.adjust(DEE, SECOND, "partner", email(LEE), "Larks")
    groups = {ANA: ("Owls", 1), KIM: ("Owls", 1), LEE: ("Larks", 2), DEE: ("Larks", 2)}
    late = {ANA: -1, KIM: -1, LEE: 25, DEE: 25}
    term.hand_in(SECOND, dict.fromkeys([ANA, LEE], solved(SECOND)), late, groups)
    term.mark(SECOND, {ANA: 1, LEE: 2})
    term.midway = term.close(), str(term.summary)

    term.adjust(ANA, THIRD, "excused", "", "You were ill.")
    term.adjust(LEE, THIRD, "partner", email(KIM), "You asked to work together.")
    blank = json.dumps(synthetic.blank(CHECKOUT, THIRD)).encode()
    work = {KIM: solved(THIRD), LEE: blank, DEE: solved(THIRD)}
    term.hand_in(THIRD, work, dict.fromkeys(work, -1))
    term.mark(THIRD, {KIM: 0, DEE: 1})
    term.mark(THIRD, {DEE: 2})
    marks = {ANA: "15", KIM: "10", LEE: "17,5", DEE: "0"}
    lines = [f"{email(n)};{mark}" for n, mark in marks.items()]
    (term.root / "exam.csv").write_text("\n".join(["email;exam", *lines]))
    term.before_regrading = term.close(), str(term.summary)
    for name in WEEKS:
        term.grade(name)
    return term


@pytest.fixture
def term(taught, tmp_path):
    term = Term(shutil.copytree(taught.root, tmp_path / "course"), taught.lms)
    term.enrolled, term.uploads = taught.enrolled, taught.uploads
    return term


def test_the_final_marks_are_those_worked_out_by_hand(taught, term):
    rows = term.close(sheet=term.sheet(term.system("Final mark")))
    assert list(rows[ANA])[:7] == ["student", "email", *WEEKS, "exam", "final"]
    assert {n: ([rows[n][w] for w in WEEKS], float(rows[n]["final"])) for n in EXPECTED} == EXPECTED
    assert (rows[EVE]["final"], rows[EVE]["note"], len(rows)) == ("", "withdrawn", 5)
    assert term.imported("Final mark", "final") == {n: mark for n, (_, mark) in EXPECTED.items()}
    early, said = taught.before_regrading
    assert (early, f"{THIRD} have changed" in said) == (rows, True)
    assert "have changed" not in str(term.summary)


def test_the_lms_gets_a_file_without_a_sheet_too(term):
    term.close()
    marks = {n: mark for n, (_, mark) in EXPECTED.items()}
    if term.lms == "canvas":
        assert term.imported("Final mark", "final") == marks
    else:
        rows = table(term.root / "grades" / "final" / "moodle-gradebook.csv")
        assert {int(row["Email address"][1]): float(row["Final mark"]) for row in rows} == marks


def test_the_table_the_lms_the_feedback_and_nbgrader_agree(term):
    with term.room.gradebook() as book:
        CsvExportPlugin(to=str(term.root / "export.csv")).export(book)
    exported = {(r["assignment"], r["student_id"]): r for r in table(term.root / "export.csv")}
    for week, name in enumerate(WEEKS):
        rows, in_lms = term.rows(name), term.imported(name)
        for n, (points, _) in EXPECTED.items():
            key, total = rows[n]["gradebook_id"], points[week]
            assert key == term.rows(FIRST)[n]["gradebook_id"]
            assert float(exported[name, key]["score"]) == float(total or 0)
            page = (term.root / "grades" / name / "feedback" / f"{key}.html").read_text("utf-8")
            if (n, name) == (DEE, FIRST):  # No mark is not a 0.
                assert (rows[n]["status"], rows[n]["total_score"], in_lms[n]) == (
                    "missing",
                    "",
                    None,
                )
                assert "No work was received." in page
            elif (n, name) == (ANA, THIRD):
                assert (rows[n]["status"], rows[n]["total_score"]) == ("excused", "")
                assert in_lms[n] == {"canvas": "EX"}.get(term.lms)
            else:
                assert (rows[n]["total_score"], in_lms[n]) == (total, float(total))
                assert f"<dt>Total</dt><dd>{total} <span>" in page
    assert EVE in term.rows(FIRST)
    assert EVE not in term.rows(THIRD)


def test_what_is_not_known_leaves_a_mark_open(taught, term):
    rows, said = taught.midway
    assert {row["final"] for row in rows.values()} == {""}
    assert f"{THIRD}: It has a due date, and is not graded yet" in said
    assert ("do not say how late" in taught.said) == (term.lms == "canvas")
    term.mark(THIRD, {DEE: None})
    (term.root / "exam.csv").write_text(f"email,exam\n{email(ANA)},15\n{email(DEE)},9")
    assert [n for n, row in term.close().items() if row["final"]] == [ANA]
    settings = SETTINGS.replace("2025-10-25", "2125-10-25").replace("= 40", "= 0")
    (term.root / "course.toml").write_text(settings)
    (term.root / "exam.csv").unlink()
    (term.root / "adjustments.csv").unlink()
    assert term.close()[DEE][FIRST] == ""
    assert "was graded before the due date" in str(term.summary)


def test_a_notebook_by_email_is_no_download_of_the_class(term):
    path = term.root / "grades" / FIRST / "state" / "versions.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"collected": "2025-10-20T10:00"}))
    (folder := term.root / "email" / "Ana Sá").mkdir(parents=True)
    (folder / "a.ipynb").write_bytes(bytes(Work().add("setup", "1")))
    term.grade(FIRST, folder.parent)
    assert term.close()[DEE][FIRST] == ""  # She may have handed in since that download.


def test_text_stays_text_and_a_reason_reaches_only_its_student(term):
    assert term.close()[DEE]["student"] == "'=Dee <b>Moe"
    files = [path for path in (term.root / "grades").rglob("*") if path.suffix in (".html", ".csv")]
    texts = {path: path.read_text("utf-8-sig") for path in files}
    for path, text in texts.items():
        if path.suffix == ".html":
            assert "<b>Moe" not in text
            assert "<i>Private" not in text
        else:
            assert not any(cell.startswith("=") for row in table(path) for cell in row.values())
    for reason, student in (("Private&lt;/i&gt; matters", LEE), ("missed the meetings", DEE)):
        readers = {p.stem for p, text in texts.items() if reason in text and p.suffix == ".html"}
        assert readers == {"report", term.rows(FIRST)[student]["gradebook_id"]}


@pytest.mark.parametrize("taught", ["moodle"], indirect=True)
def test_a_time_belongs_to_one_version(term):
    def ana():
        return [term.rows(FIRST)[ANA][name] for name in ("auto_score", "days_late", "total_score")]

    first = {f"Ana Sá_{term.number(FIRST, ANA)}_assignsubmission_file/a.ipynb": wrong_assign()}
    assert "still counts, for: Ana Sá" in str(term.grade(FIRST, term.room.pack(first, 20)))
    term.uploads = 20
    term.hand_in(FIRST, {ANA: wrong_assign()}, {ANA: 100})  # She hands in her first version again.
    assert ana() == ["6", "5", "8"]
    said = term.grade(FIRST, term.room.pack(dict.fromkeys(first, Work().add("setup", "1")), 25))
    assert (ana(), "current worksheet" in str(said)) == (["8", "", ""], True)

    system = term.system(FIRST, {ANA: 120})
    her = system.participants[term.number(FIRST, ANA)]
    her.status = "Submitted - Extension granted until: Monday, 27 October 2025, 11:59 PM"
    her.handed_in, readable = "11/01/2025 10:00", her.handed_in
    with pytest.raises(GradingError, match=r"'11/01/2025 10:00' of 'Ana Sá' cannot be read"):
        term.grade(FIRST, sheet=term.sheet(system))
    her.handed_in = readable
    term.grade(FIRST, sheet=term.sheet(system))
    assert ana() == ["8", "3", "9"]  # Her second version is now one day late.
    her.due = "Wednesday, 29 October 2025, 11:59 PM"  # An override of the due date
    term.grade(FIRST, sheet=term.sheet(system))
    assert ana()[1] == "1"
    assert term.close()[EVE]["note"] == "withdrawn"  # No sheet has her any more.


@pytest.mark.parametrize("taught", ["moodle"], indirect=True)
def test_a_name_that_the_roster_lacks_is_no_participant(term):
    name = "02_initialisation"
    folders = ("Owls_2", "Ana Sá_3")
    files = {f"{who}_assignsubmission_file/a.ipynb": solved(name) for who in folders}
    said = str(term.grade(name, term.room.pack(files), auto_only=True))
    assert [r["Full name"] for r in table(term.root / "grades" / name / "moodle.csv")] == ["Ana Sá"]
    assert "may be groups, so they are not in moodle.csv: Owls." in said
    assert term.close(auto_only=True)[KIM][name] == ""  # He may be one of the Owls.


@pytest.mark.parametrize("taught", ["moodle"], indirect=True)
def test_a_row_that_is_not_clear_is_refused(term, monkeypatch, capsys):
    monkeypatch.chdir(term.root)
    header, ana = "student,assignment,action,value,reason", f"{email(ANA)},{FIRST}"
    for name, text, reason in [
        ("exam", f"email,exam\n{email(ANA)},21", "from 0 to 20"),
        ("exam", f"email,exam\n{email(ANA)},17,5", "more cells than headers"),
        ("exam", f"name,exam\nAna Sá,1\n{email(ANA)},2", "has a row already"),
        ("adjustments", f"{header}\nKim Lee,{FIRST},excused,,Ill", "could be Kim Lee (s2@"),
        ("adjustments", f"{header}\nAna,{FIRST},excused,,Ill", "`Ana` is not on the roster"),
        ("adjustments", f"{header}\n{ana},extension,11/12/2025,Ill", "with certainty"),
        ("adjustments", f"{header}\n{ana},extension,2024-11-12,Ill", "before the due date"),
        ("adjustments", f"{header}\n{ana},points,1.500,Good", "number of points"),
        ("adjustments", f"{header}\n{ana},points,1,", "reason is missing"),
        ("adjustments", f"{header}\n{ana},bonus,1,Good", "action must be"),
        ("adjustments", f"{header}\n{email(ANA)},,points,1,Good", "assignment must be"),
        ("adjustments", f"{header}\n{ana},points,1,Good\n{ana},points,1,Good", "such a row"),
    ]:
        (term.root / f"{name}.csv").write_text(text, "utf-8")
        assert main(["final"]) == 2
        assert reason in capsys.readouterr().err


@pytest.mark.parametrize("taught", ["canvas"], indirect=True)
def test_a_partner_can_hand_in_later(term):
    with term.room.gradebook() as book:  # Formgrader lists only work that it can show.
        assert len(book.notebook_submission_dicts(SECOND, SECOND)) == 2
    term.hand_in(SECOND, {DEE: solved(SECOND)}, {DEE: -1})
    assert term.close()[LEE][SECOND] == ""
    term.mark(SECOND, {DEE: 1})
    assert [term.close()[n][SECOND] for n in (LEE, DEE)] == ["9", "7.5"]


def test_the_practice_term_reaches_its_final_marks(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(Classroom(tmp_path).root)
    (command,) = write_term(tmp_path, 1, 8, "canvas")
    assert main([*command, *["--unconfined"] * UNCONFINED]) == main(["final", "--auto-only"]) == 0
    assert "Students: 7. With a final mark: 6. Open: 1." in capsys.readouterr().out
