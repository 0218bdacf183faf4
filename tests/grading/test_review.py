"""The review pages in a browser, and the way of their marks into the gradebook."""

import json
import re
import shutil
from secrets import token_hex

import pytest

from clusterlab import cli
from clusterlab._core.messages import message
from clusterlab.checks import Kind, Verdict
from clusterlab.course import Course
from clusterlab.grading.gradebook import open_gradebook
from clusterlab.grading.layout import Layout
from clusterlab.grading.review.command import review
from clusterlab.grading.review.rubric import read_rubric
from clusterlab.runner.master import read_master
from clusterlab.runner.notes import Note
from tests.checkout import CHECKOUT
from tests.grading.copying.hand_ins import CLASS, FUNCTIONS
from tests.grading.made_up import NAME, Classroom, Work
from tests.grading.recorded import enter, record_of
from tests.site.built import CHROMIUM, chromium

HOSTILE = "</script><img src=x onerror=alert(1)><script>alert(1)</script> {{ 7 * 7 }} $x^2$"


class Marking(Classroom):
    """A class of `size`, whose answers end in the student's number."""

    def __init__(self, root, size):
        super().__init__(root)
        self.folder = self.results / "review"
        enter(root, [self.record(n) for n in range(size)])

    def record(self, number, more=""):
        return record_of(
            f"Pupil{number}",
            {"written": f"{more}{CLASS[number % len(CLASS)]['written']} #{number}#"},
        )

    def review(self, assistants=None):
        return "\n".join(map(str, review(Course.open(self.root), NAME, assistants)))

    def page(self, number=1):
        return self.folder / f"assistant-{number}.html"

    def data(self, number=1):
        text = self.page(number).read_text(encoding="utf-8")
        data = json.loads(re.search('application/json">(.*?)</script>', text)[1])
        students = map(int, re.findall(r"#(\d+)#", text))
        return data | {"of": dict(zip(students, data["answers"], strict=False))}

    def save(self, name, data, *edits):
        (self.folder / name).write_text(json.dumps({"token": data["token"], "edits": edits}))

    def marks(self, cell="written"):
        course = Course.open(self.root)
        with open_gradebook(Layout(course, NAME), read_master(course, NAME)) as gradebook:
            return {int(key[5:]): marks[cell] for key, marks in gradebook.marks().items()}

    def scores(self):
        return {number: m.manual for number, m in self.marks().items() if not m.needs_teacher}

    def change_rubric(self, old, new):
        path = self.root / "solutions" / NAME / f"{NAME}.ipynb"
        text, count = re.subn(old, new, path.read_text(encoding="utf-8"))
        assert count
        path.write_text(text, encoding="utf-8")


def ticked(data, student, *items, earlier=None, **values):
    """Return the edit that a page makes."""
    answer, rubric = data["of"][student], data["questions"]["written"]["items"]
    return {
        "id": token_hex(8),
        "target": answer["id"],
        "version": answer["version"],
        "after": [*earlier["after"], earlier["id"]] if earlier else [answer["stamp"]],
        "ticks": [rubric[number - 1]["id"] for number in items],
        **values,
    }


def reweighted(data, number, points):
    item = data["questions"]["written"]["items"][number - 1]
    edit = {"id": token_hex(8), "target": item["id"], "after": [item["stamp"]], "cell": "written"}
    return edit | {"text": item["text"], "points": points}


@pytest.fixture
def small(tmp_path):
    marking = Marking(tmp_path, 4)
    marking.review()
    return marking


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("these tests need Chromium or Chrome on the PATH")
    with chromium() as instance:
        yield instance


@pytest.fixture
def open_page(browser):
    """Open a file. Each `who` has a browser of their own. No error and no request may occur."""
    contexts, problems = {}, []

    def open_page(path, who="Ada"):
        if who not in contexts:
            contexts[who] = browser.new_context()
        page = contexts[who].new_page()
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or problems.append(r))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts.values():
        context.close()
    assert problems == []


def download(page, folder, name=None):
    with page.expect_download() as saved:
        page.click("#save")
    saved.value.save_as(folder / (name or saved.value.suggested_filename))


def student_on(page):
    return int(re.search(r"#(\d+)#", page.inner_text(".current"))[1])


def test_every_rubric_of_the_course_is_a_short_list_that_reaches_the_maximum():
    course = Course.open(CHECKOUT)
    for folder in sorted(course.solutions.glob("[0-9]*")):
        master = read_master(course, folder.name)
        rubric = read_rubric(master.having("written")[0].solution)
        assert 2 <= len(rubric.items) <= 4  # Then any choice takes two keys and Enter.
        assert sum(points for _, points in rubric.items) >= master.about.written["written"]
        assert "Rubric" not in rubric.guidance


@pytest.mark.parametrize(
    "typed",
    [
        "**Rubric.**\n\n- 0.5 points: One\n  reason.\n- -1 point: Wrong: very.",
        "**Rubric:**\n* 0,5: One reason.\n* \N{MINUS SIGN}1 : Wrong: very.\n",
        "## rubric\n1. **.5 pt.:** One\nreason.\n2. **-1 punto**: Wrong: very.  ",
    ],
)
def test_a_rubric_as_teachers_type_it(typed):
    rubric = read_rubric(f"Because:\n\n- 2 steps: no item.\n\n{typed}")
    assert rubric.items == [("One reason.", 0.5), ("Wrong: very.", -1)]
    assert rubric.guidance == "Because:\n\n- 2 steps: no item."


@pytest.mark.parametrize(
    "model", ["Why.\n\n**Rubric.** 1 point for this: that. Half for it.", "Why."]
)
def test_a_rubric_in_prose_or_none_is_shown_as_it_is(model):
    assert (read_rubric(model).items, read_rubric(model).guidance) == ([], model)


def test_two_assistants_mark_180_answers_with_three_keys_each_at_most(tmp_path, open_page):
    marking = Marking(tmp_path, 180)
    assert marking.review(2).count("90 of 90 to mark") == 2
    choices = [("a", 2), ("3", 1), ("13", 1.5), ("0", 0), ("12", 1), ("a3", 1), ("2", 0.5)]
    expected = {}
    for number in (1, 2):
        assert "Pupil" not in marking.page(number).read_text(encoding="utf-8")
        page, students = open_page(marking.page(number), number), marking.data(number)["of"]
        chosen = {student: choices[student % len(choices)] for student in students}
        page.keyboard.type("".join(f"{keys}\n" for keys, _ in chosen.values()))
        expected |= {student: score for student, (_, score) in chosen.items()}
        assert page.inner_text("#progress") == "90 of 90 marked"
        download(page, marking.folder)
    assert "180 marks from the review pages" in marking.review()
    assert marking.scores() == expected
    assert len(expected) == 180


def test_typing_survives_a_reload_and_a_second_tab_and_text_stays_text(small, open_page):
    enter(small.root, [small.record(number, f"{HOSTILE} ") for number in range(4)])
    small.review()
    page, tab = open_page(small.page()), open_page(small.page())
    assert "</script><img src=x onerror=alert(1)>" in page.inner_text(".current")
    assert (page.locator("img").count(), page.locator(".current math msup").count() > 0) == (
        0,
        True,
    )
    first = student_on(page)
    page.keyboard.type("p15\n")
    assert (student_on(page), page.inner_text("#error")) == (first, "Type a number from 0 to 2.")
    page.fill("#points", "1,5")
    page.fill("#comment", HOSTILE)
    page.reload()
    assert (page.input_value("#points"), page.input_value("#comment")) == ("1,5", HOSTILE)
    tab.click(".card >> nth=1")
    second = student_on(tab)
    tab.click("#comments button")
    tab.click(".item >> nth=2")
    tab.keyboard.press("Enter")
    page.get_by_text("2 of 4 marked").wait_for()
    download(page, small.folder)
    small.review()
    assert small.scores() == {first: 1.5, second: 1}
    assert small.marks()[first].comment == small.marks()[second].comment == HOSTILE

    # A second round in the tab that is still open, and a conflict that is settled in a new page.
    small.mark(f"Pupil{first}", "written", 2)
    page.keyboard.type("3")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("1")
    download(page, small.folder, "marks (1).json")
    assert "1 conflict follows" in small.review()
    assert small.scores() == {first: 2, second: 1.5}
    page = open_page(small.page(), "the teacher")
    assert "was not used: 1." in page.inner_text(".current .conflict")
    page.click(".current .conflict button")
    download(page, small.folder, "settled.json")
    assert "conflict" not in small.review()
    assert small.scores() == {first: 2, second: 1.5}


def test_an_assistant_adds_an_item_to_a_rubric_in_prose_and_decides_a_doubt(tmp_path, open_page):
    marking = Marking(tmp_path, 2)
    marking.change_rubric(r'"- ([\d.]+ points?):', r'"\1 for')
    doubt = Note("doubt", message("It could not read a file."), ("assign",))
    answers = {"written": "Mine. #2#", "assign": "def assign(X):\n    return '<b>'"}
    enter(
        tmp_path, [record_of("Pupil2", answers, [Verdict("assign", "failed", Kind.ERROR)], [doubt])]
    )
    marking.review()
    page = open_page(marking.page())
    assert "1 point for Rejects" in page.inner_text("aside")
    page.click("#add")
    page.keyboard.type("Says why")
    page.fill("#items input", "0,5")
    page.click("#edit")
    page.keyboard.type("1\n1\n")
    assert page.locator(".score").all_inner_texts()[:2] == ["0.5 / 2"] * 2
    page.click("#edit")
    page.fill("#items input", "1,25")
    assert page.locator(".score").all_inner_texts()[:2] == ["1.25 / 2"] * 2
    page.click("#edit")
    page.keyboard.type("a\n")
    assert "return '<b>'" in page.inner_text(".current")
    assert "It could not read a file." in page.inner_text(".current")
    page.keyboard.type("acFine.\n")
    download(page, marking.folder)
    assert "Nothing is left to mark" in marking.review()
    assert sorted(marking.scores().values()) == [1.25, 1.25, 2]
    assert marking.marks("assign")[2].manual == 2


def test_files_may_come_twice_and_in_any_order(small):
    data = small.data()
    old = ticked(data, 0, 1)
    small.save("marks (1).json", data, ticked(data, 0, 1, 3, earlier=old))
    assert "1 mark from" in small.review()
    small.save("marks.json", data, old)
    shutil.copy(small.folder / "marks (1).json", small.folder / "copy.JSON")
    assert not re.search("conflict|from the review", small.review())
    assert small.scores() == {0: 1.5}
    small.mark("Pupil0", "written", 0.25)
    assert "conflict" not in small.review()
    assert small.scores() == {0: 0.25}


def test_a_mark_given_meanwhile_and_a_changed_answer_are_shown_and_not_replaced(small):
    data = small.data()
    small.mark("Pupil0", "written", 2, "Mine")
    enter(small.root, [small.record(1, "New. ")])
    small.save("a.json", data, ticked(data, 0, 1), ticked(data, 1, 3), ticked(data, 2, 3))
    small.save("b.json", data, ticked(data, 2, 1), ticked(data, 3, text="Only a draft"))
    for _ in range(2):
        told = small.review()
        assert "Pupil0, `written`: the gradebook has another mark" in told
        assert "Pupil1, `written`: the answer has changed" in told
        assert "3 conflicts" in told
        assert small.scores() == {0: 2, 2: 1}
    small.mark("Pupil1", "written", 1)
    assert "2 conflicts" in small.review()


def test_an_answer_that_changes_after_the_merge_waits_again(small):
    data = small.data()
    small.save("marks.json", data, ticked(data, 0, 3))
    small.review()
    for more in ("New. ", ""):
        enter(small.root, [small.record(0, more)])
        assert "4 of 4 to mark" in small.review()
        assert "The earlier mark was: 1." in small.page().read_text(encoding="utf-8")
        assert small.data()["of"][0]["mark"]["ticks"] == []


def test_a_changed_item_changes_all_its_marks_whoever_gave_them(small):
    data = small.data()
    small.save("a.json", data, ticked(data, 0, 1), ticked(data, 1, 1, 3), ticked(data, 2, 1))
    small.review()
    small.mark("Pupil2", "written", 2)
    small.save("b.json", data, reweighted(data, 1, 0.75), ticked(data, 3, 1))
    assert "changed 2 earlier marks" in small.review()
    assert small.scores() == {0: 0.75, 1: 1.75, 2: 2, 3: 0.75}
    small.save("c.json", data, reweighted(data, 1, 0.25))
    assert "changed twice" in small.review()
    small.change_rubric("- 1 point: Rejects", "- 0,5 points: Refuses")
    small.review()
    assert small.scores() == {0: 0.75, 1: 1.25, 2: 2, 3: 0.75}


def test_late_work_is_added_and_nothing_else_changes_hands(small):
    small.review(2)
    before = [set(small.data(number)["of"]) for number in (1, 2)]
    enter(small.root, [small.record(4), small.record(5)])
    assert small.review().count("3 of 3 to mark") == 2
    assert [set(small.data(number)["of"]) - {4, 5} for number in (1, 2)] == before
    small.review(1)
    assert list(small.folder.iterdir()) == [small.page()]


def test_other_files_are_named_and_do_not_stop_the_rest(small):
    data = small.data()
    small.save("other.json", {"token": "another"}, ticked(data, 0, 1))
    small.save("odd.json", data, ticked(data, 1, points=float("nan")))
    (small.folder / "cut.json").write_text('{"token": ')
    small.save("good.json", data, ticked(data, 2, 3))
    assert len(re.findall(r"(other|odd|cut)\.json was not used", small.review())) == 3
    assert small.scores() == {2: 1}


def test_grade_takes_the_marks_in_and_reports_copies(tmp_path, monkeypatch, capsys):
    room = Classroom(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert cli.main(["review", NAME]) == 2
    for number in range(2):
        text = f"{HOSTILE} {CLASS[0]['written']} #{number}#"
        work = Work().write("written", text)
        for task in FUNCTIONS if number else ():
            work.write(f"{task}-answer", CLASS[0][task])
        room.hand_in(f"Pupil{number}", work)
    # One has the solution's code, and the two have the same prose.
    assert "2 cases of similar work" in str(room.grade())
    report = (room.results / "report.html").read_text(encoding="utf-8")
    assert "<mark>" in report
    assert "<script" not in report
    assert cli.main(["review", NAME]) == 0
    assert "2 of 2 to mark" in capsys.readouterr().out
    marking = Marking(tmp_path, 0)
    data = marking.data()
    marking.save("marks.json", data, ticked(data, 0, 1, 3, text="Good"), ticked(data, 1, 3))
    (tmp_path / "adjustments.csv").write_text(
        f"student,assignment,action,value,reason\nPupil0,{NAME},partner,Pupil1,A pair\n"
    )
    assert "1 case of similar work" in str(room.grade())
    assert "Good" in room.feedback("Pupil0")
    assert room.rows["Pupil0"]["total_score"] == "9.5"
