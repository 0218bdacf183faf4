"""An exam of a course in another language."""

import re
from html import unescape

import pytest
from pypdf import PdfReader

from clusterlab._core.catalogues import languages
from clusterlab.checks.calculation import Problem
from clusterlab.cli import main
from tests.checkout import COURSE
from tests.languages.english import english_in


@pytest.mark.parametrize("language", languages()[1:])
def test_papers_keys_and_the_bank_have_no_english(tmp_path, monkeypatch, language):
    (tmp_path / "course.toml").write_text(f'language = "{language}"')
    monkeypatch.chdir(tmp_path)
    names = [name for name, task in COURSE.tasks.items() if isinstance(task, Problem)]
    assert main(["exam", "mid", *names, "quiz-2", "--papers", "1"]) == 0
    folder = tmp_path / "exams" / "mid"
    texts = [page.extract_text() for pdf in folder.rglob("*.pdf") for page in PdfReader(pdf).pages]
    assert len(texts) > len(names)
    bank = unescape((folder / "moodle.xml").read_text("utf-8"))
    texts.append(re.sub(r"<code>.*?</code>|<[^<>]*>|\\\(.*?\\\)", " ", bank))
    assert english_in(" ".join(texts)) == []
