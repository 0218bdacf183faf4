"""The package's catalogues, and how messages use them."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import polib
import pytest

import clusterlab as cl
from book._ext.editions.excerpts import EXCERPTS, excerpts
from book._ext.editions.languages import translated_editions
from book._ext.editions.package import package_entries
from clusterlab._core import catalogues
from clusterlab._core.messages import counted, in_language, message
from clusterlab.course.passages import faults
from tests.checkout import COURSE

FRENCH = """msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n > 1);\\n"

msgid "{count:g} point"
msgid_plural "{count:g} points"
msgstr[0] "{count:g} pt"
msgstr[1] "{count:g} pts"

msgid "{others} and {last}"
msgstr "{others} et {last}"

#, fuzzy
msgid "passed"
msgstr "réussi"

msgid "Read {section}."
msgstr "Lisez {sektion}."
"""


@pytest.fixture
def french(tmp_path, monkeypatch):
    (tmp_path / "fr_FR").mkdir()
    (tmp_path / "fr_FR" / "engine.po").write_bytes(FRENCH.replace("\n", "\r\n").encode("utf-8-sig"))
    monkeypatch.setattr(catalogues, "LOCALE", tmp_path)
    monkeypatch.setenv("CLUSTERLAB_LANGUAGE", "en")


def points(count):
    return counted("{count:g} point", "{count:g} points", count)


def test_a_new_language_needs_only_a_catalogue(french):
    with in_language("fr"):
        listed = message("{others} and {last}", others=[points(0), points(1.5)], last=points(2))
        assert str(listed) == "0 pt, 1.5 pts et 2 pts"
    assert str(listed) == "0 points, 1.5 points and 2 points"
    cl.use_language("fr")
    assert str(points(1)) == "1 pt"
    with pytest.raises(ValueError, match="Use one of: en, fr"):
        cl.use_language("de")


def test_a_missing_stale_or_broken_translation_falls_back_to_english(french):
    with in_language("fr"):
        texts = [message("failed"), message("passed"), message("Read {section}.", section=1)]
        assert list(map(str, texts)) == ["failed", "passed", "Read 1."]


def test_a_translation_separates_thousands_by_a_space():
    text = message("{done:,} of {total:,}", done=1200, total=34000)
    with in_language("it"):
        assert str(text) == "1\u00a0200 su 34\u00a0000"
    assert str(text) == "1,200 of 34,000"


def test_each_thread_has_its_own_language(french):
    both_have_chosen = Barrier(2)

    def shown(code):
        with in_language(code):
            both_have_chosen.wait(10)
            text = str(points(2))
            both_have_chosen.wait(10)
            return text

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(shown, ["fr", "en"])) == ["2 pts", "2 points"]


def test_every_hint_and_diagnosis_is_gathered_once_and_no_model_answer():
    entries = package_entries()
    texts = Counter((one.msgctxt, one.msgid) for listed in entries.values() for one in listed)
    assert max(texts.values()) == 1
    for task in COURSE.tasks.values():
        for said in [*task.hints, *(mistake.message for mistake in task.mistakes)]:
            assert (None, getattr(said, "id", said)) in texts
    assert (None, "{others} and {last}") in texts
    assert COURSE.task("assign").hints[0] in [one.msgid for one in entries["01_kmeans"]]
    assert not [text for _, text in texts if re.search("SOLUTION|MARK SCHEME|Rubric", text)]


def placeholders(text):
    """Those of f-strings and templates too. A formula's braces are checked with the formula."""
    return Counter(re.findall(r"\{[^{}]*\}|%\(\w+\)s|%%|\\n", re.sub(r"\$[^$]*\$", "", text)))


@pytest.mark.parametrize("folder", catalogues.folders().values(), ids=lambda folder: folder.name)
def test_no_translation_alters_a_placeholder_a_formula_or_code(folder):
    found = []
    for path in set(folder.glob("*.po")) - {folder / "book.po"}:
        for entry in polib.pofile(str(path)).translated_entries():
            for place, text in (entry.msgstr_plural or {0: entry.msgstr}).items():
                english = entry.msgid_plural if place else entry.msgid
                problems = faults(english, text)
                problems += ["placeholders"] * (placeholders(english) != placeholders(text))
                if ".html" in entry.comment and text.count("%") != english.count("%"):
                    problems.append("a % in a template must be written as %%")
                found += [f"{path.name}: {text}: {problem}" for problem in problems]
    assert found == []


@pytest.mark.parametrize("edition", translated_editions(), ids=lambda edition: edition.code)
def test_the_headings_and_quizzes_are_those_of_the_book(edition):
    committed = edition.catalogue(EXCERPTS).read_text("utf-8")
    assert committed == excerpts(edition), "Run `make exercises`."
