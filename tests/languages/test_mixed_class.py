"""A class that hands in the same work in every language gets the same marks."""

import html
import json

import pytest

from clusterlab._core import catalogues
from clusterlab._core.catalogues import lookup
from clusterlab.cli import main
from clusterlab.course.translated import translated
from clusterlab.grading.copying.work import Reader
from clusterlab.grading.records import Records
from clusterlab.runner.cells import read_cells
from clusterlab.runner.master import read_master
from clusterlab.runner.repair import repair
from tests.checkout import COURSE
from tests.grading.made_up import FILE, NAME, Classroom, Work, wrong_assign

pytestmark = pytest.mark.usefixtures("full_catalogues")
LANGUAGES = catalogues.languages()


def blank(language):
    work = Work(blank=True)
    work.notebook = translated(COURSE, work.notebook, language)
    work.cells = work.notebook["cells"]
    return work


def answered(language):
    """Two right answers and a known mistake, typed into the translated stubs."""
    work = blank(language).write("first_pass-answer", Work()["first_pass-answer"]["source"])
    for task in ("assign", "update"):
        body = wrong_assign()[f"{task}-answer"]["source"].rpartition('"""')[2].strip()
        work.swap(f"{task}-answer", "raise NotImplementedError", body)
    return work


def rebuilt(work):
    return repair(read_master(COURSE, NAME), read_cells(bytes(work)))


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_blank_notebook_is_blank_whatever_an_editor_dropped(language):
    assert blank(language)["assign-answer"]["source"] != blank("en")["assign-answer"]["source"]
    for damage in (
        lambda work: work,
        lambda work: work.without_metadata().without_ids(),
        lambda work: work.without_metadata().delete("setup"),
    ):
        ours, english = rebuilt(damage(blank(language))), rebuilt(damage(blank("en")))
        assert (ours.attempts, ours.language, ours.astray) == (0, language, set())
        assert ours.notes == english.notes
        assert len(ours.entries) == len(english.entries)
    changed = rebuilt(blank(language).swap("setup", f'("{language}")', '("en")'))
    assert (changed.attempts, changed.language) == (0, language)


def test_a_mixed_class(tmp_path, monkeypatch, capsys):
    room = Classroom(tmp_path)
    (tmp_path / "course.toml").write_text('language = "pt"')
    for language in LANGUAGES:
        room.hand_in(f"Ada {language}", answered(language).without_metadata())
    room.hand_in("Blank", blank("it"))
    quoting = answered("it")
    room.hand_in("Quoting", quoting.write("written", quoting["written-statement"]["source"]))
    room.grade()

    rows, records = room.rows, {one.student.name: one for one in Records(room.results)}
    marks = [
        {key: value for key, value in rows[f"Ada {code}"].items() if code not in value.split()}
        | {"gradebook_id": ""}
        for code in LANGUAGES
    ]
    assert marks == [marks[0]] * len(LANGUAGES)
    assert sum(records["Ada it"].scores.values()) == 2
    assert (records["Blank"].answers, set(records["Blank"].scores.values())) == ({}, {0})
    assert not Reader(read_master(COURSE, NAME)).read(records["Quoting"]).traits["prose"]["written"]

    diagnosis = records["Ada en"].verdicts["assign"].explanation.id
    for code in LANGUAGES[1:]:
        page = html.unescape(room.feedback(f"Ada {code}"))
        assert f'<html lang="{code}' in page
        for english in (diagnosis, "Your answer", "k-means from scratch", "2. Assign"):
            assert lookup(code, english).partition("`")[0] in page
        assert "Your answer" not in page and "which gives each point" not in page
    assert "Your answer" in room.feedback("Ada en")
    report = html.unescape((room.results / "report.html").read_text("utf-8"))
    assert diagnosis.partition("`")[0] in report and "k-means from scratch" in report
    formgrader = json.loads(room.autograded("Ada it").read_bytes())
    assert "# k-means from scratch" in [c["source"][:22] for c in formgrader["cells"]]

    monkeypatch.chdir(tmp_path)
    assert main(["final", "--auto-only"]) == 0
    for code in LANGUAGES:
        (page,) = tmp_path.glob(f"grades/final/students/{records[f'Ada {code}'].key}.html")
        expected = lookup(code, "The arithmetic") or "The arithmetic"
        assert expected in html.unescape(page.read_text("utf-8"))
    capsys.readouterr()
    assert main(["check", f"class/Ada it/{FILE}"]) == 1
    assert f"update: {lookup('it', 'passed')}" in capsys.readouterr().out
