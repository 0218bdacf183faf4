"""The translated editions, where `make test EDITIONS=all` has built them."""

import json
import re
from collections import Counter
from functools import cache

import polib
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from book._ext.editions.languages import ENGLISH_ONLY
from clusterlab._core.messages import Message, in_language
from tests.checkout import COURSE
from tests.languages.english import english_in
from tests.site.built import PHONE, SITE, pages
from tests.site.notebook import PATIENCE, Notebook

WRONG = """def inertia(X, labels, centroids):
    return np.linalg.norm(X - centroids[labels], axis=1).sum()"""
RIGHT = """def inertia(X, labels, centroids):
    return ((X - centroids[labels]) ** 2).sum()"""
WORDS_OUTSIDE_CODE = """(element) => {
  const copy = element.cloneNode(true);
  const code = "pre, code, script, style, .katex, mjx-container, .cm-editor, .jp-OutputArea-output";
  for (const part of copy.querySelectorAll(code)) part.remove();
  const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode.data);
  for (const part of copy.querySelectorAll("[title], [alt]")) texts.push(part.title, part.alt);
  return texts.join(" ");
}"""


def numbers(text):
    whole = re.sub(r"(?<=\d)[, \u00a0\u202f](?=\d{3}(?!\d))", "", text)
    return Counter(re.findall(r"\d+(?:\.\d+)?", whole))


@cache
def facts(name):
    """Return the numbers of a page, in text, formulas and outputs, and its sections' anchors."""
    html = (SITE / name).read_text("utf-8").partition("<article>")[2].partition("</article>")[0]
    article = BeautifulSoup(html, "html.parser")
    for part in article.select(".katex-html, style, .tag_nbval-ignore-output .cell_output"):
        part.extract()  # The last are timings.
    return numbers(article.get_text("|")), [each["id"] for each in article.select("section[id]")]


def english_on(element):
    return english_in(element.evaluate(WORDS_OUTSIDE_CODE))


def test_every_page_has_the_numbers_and_anchors_of_the_english(edition):
    found = []
    for name in pages():
        assert (SITE / edition.folder / name).exists()
        if name.removesuffix(".html") not in ENGLISH_ONLY:
            (wanted, sections), (given, ours) = facts(name), facts(edition.folder + name)
            if wanted != given:
                found.append(f"{name} lacks {[*wanted - given]}, and adds {[*given - wanted]}")
            if sections != ours and name != "glossary.html":  # That is sorted anew.
                found.append(f"{name} has other anchors: {set(sections) ^ set(ours)}")
    assert "\n".join(found) == ""


def test_the_interactive_figures_have_the_numbers_of_the_english(edition):
    views = sorted(SITE.glob("_players/*/*.json"))
    assert views
    for english in views:
        ours = SITE / edition.folder / english.relative_to(SITE)
        texts = [
            json.dumps(json.loads(it.read_bytes()), ensure_ascii=False) for it in (english, ours)
        ]
        assert numbers(texts[0]) == numbers(texts[1]), ours


def test_interactive_figures_and_practice_problems_have_no_english(edition):
    folder = SITE / edition.folder
    texts = []
    for path in folder.glob("_players/*/*.json"):  # Their values, without the names of fields.
        texts += re.findall(r'"([^"]* [^"]*)"[],}]', path.read_text("utf-8"))
    for path in folder.glob("_practice/*/0.json"):
        problem = BeautifulSoup(json.loads(path.read_bytes())["html"], "html.parser")
        for part in problem.select("code, .katex"):
            part.extract()
        texts.append(problem.get_text(" "))
    assert len(texts) > 100
    assert english_in(" ".join(texts)) == []


def test_the_switch_keeps_the_page_and_the_section(new_page, site, edition):
    page = new_page(**PHONE)
    page.goto("02-kmeans.html#why-the-loop-works")
    for name, folder, tag in [
        (edition.name, edition.folder, edition.tag),
        ("English", "", "en-GB"),
    ]:
        expect(page.locator("#why-the-loop-works > h2")).to_be_in_viewport()
        page.locator(".tool.language").dispatch_event("click")  # Playwright's own click scrolls.
        page.get_by_role("link", name=name).click()
        expect(page).to_have_url(f"{site}{folder}02-kmeans.html#why-the-loop-works")
        expect(page.locator("html")).to_have_attribute("lang", tag)
        expect(page.locator(".translation-note")).to_have_count(1 if folder else 0)


def test_search_finds_a_term_in_the_language_of_the_edition(page, site, edition):
    term = polib.pofile(str(edition.catalogue("glossary"))).find("adjacency matrix").msgstr
    page.goto(f"{edition.folder}search.html?q={term}")
    link = page.locator(".search-results").get_by_role("link", name=term).first
    assert link.evaluate("(link) => link.href").startswith(site + edition.folder)


def test_a_student_goes_from_the_landing_page_to_a_pass(page, site, edition):
    met = []
    page.goto(f"{edition.folder}index.html")
    for link in [".door a[href='exercises.html']", ".assignment a.primary"]:
        met += english_on(page.locator("body"))
        page.locator(link).first.click()
        page.wait_for_load_state()
    notebook = Notebook(page)
    expect(page.locator("html")).to_have_attribute("lang", re.compile(f"^{edition.code}"))
    (mistake,) = (each for each in COURSE.task("inertia").mistakes if each.name == "not-squared")
    with in_language(edition.code):
        diagnosis = str(Message(mistake.message)).replace("`", "")

    notebook.write("inertia-answer", WRONG)
    verdict = notebook.run("setup", "inertia-answer", "inertia").locator(".clusterlab-verdict")
    expect(verdict).to_contain_text(diagnosis, timeout=PATIENCE)
    assert verdict.get_by_role("link").get_attribute("href").startswith(site + edition.folder)
    met += english_on(verdict)

    notebook.write("inertia-answer", RIGHT)
    notebook.run("inertia-answer", "inertia")
    assert (
        notebook.run_unseen("from clusterlab import check; print(check('inertia').passed)").strip()
        == "True"
    )
    for element in [verdict, notebook.bar, *page.locator(".jp-RenderedMarkdown").all()]:
        met += english_on(element)
    assert met == []
    assert not (SITE / edition.folder / "lite" / "python" / "pyodide.asm.wasm").exists()
