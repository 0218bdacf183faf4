"""Give Sphinx each page in the language of the edition, and link the editions to each other."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_parser.mdit_to_docutils.base import DocutilsRenderer
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.osutil import relative_uri

from clusterlab.course.passages import passages

from ..paths import ROOT, SITE
from ..texts import gettext
from . import shown
from .catalogues import LABEL, SITE_TEXTS, site_texts, translated, translations
from .labels import patterns
from .languages import ENGLISH, ENGLISH_ONLY, current, published

_CODE_CELL = "```{code-cell} ipython3\n"
_LETTER_BREAK = re.compile(r"```\n+## .*\n+```\{glossary\}\n")
_TERM = re.compile(r"^(\S.*)\n((?:  (?!<br>).*\n)+)(?=  <br>)", re.MULTILINE)


def page_text(name: str, english: str) -> str:
    """Return the MyST of a page in book/, in the language of the edition."""
    if current() == ENGLISH or "/" in name:  # solutions.py translates its own pages.
        return english
    if name in ENGLISH_ONLY:
        title = site_texts().gettext(passages(english)[0].text)
        note, link = gettext("This page is in English only."), gettext("Open the English page")
        return f'# {title}\n\n{note}\n\n<a href="../{name}.html" hreflang="en">{link}</a>\n'
    text = translated(_as_one_glossary(english), translations(name).get)
    labels = {pattern: pattern for pattern in patterns(english)} | translations(name, LABEL)
    setup = f"from {shown.__name__} import install\ninstall({labels!r})\ndel install"
    return text.replace(
        _CODE_CELL, f"{_CODE_CELL}:tags: [remove-cell]\n{setup}\n```\n\n{_CODE_CELL}", 1
    )


def _as_one_glossary(text: str) -> str:
    """Sort the terms anew, and give each its English name in place of the edition's own."""
    if "```{glossary}" not in text:
        return text
    text = _LETTER_BREAK.sub("\n", text)
    text = re.sub(r"## .*\n+(```\{glossary\}\n)", r"\1:sorted:\n\n", text)
    text = _TERM.sub(r'\1\n\2  <br>EN <i lang="en">\1</i>\n', text)
    return re.sub(rf'  <br>\w+ <i lang="{current().code}">.*\n', "", text)


def _translate(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = page_text(docname, source[0])
    english = Path(app.env.doc2path(docname)).read_text("utf-8")
    headings = zip(_headings(source[0]), _headings(english), strict=False)
    app.env.temp_data["english_headings"] = dict(headings)
    for path in (current().catalogue(docname), current().catalogue(SITE_TEXTS)):
        if path.exists():
            app.env.note_dependency(str(path))


def _headings(text: str) -> list[str]:
    prose = re.sub(r"^```.*?^```$", "", text, flags=re.MULTILINE | re.DOTALL)
    return re.findall(r"^#+ +(.*)", prose, re.MULTILINE)


def _with_english_anchor(name_heading: Callable[..., None]) -> Callable[..., None]:
    # MyST has no setting for this. Renaming later would be too late where two anchors collide.
    def name_in_english(renderer: Any, token: Any, level: int, node: Any, title: Any) -> None:
        known = renderer.sphinx_env.temp_data.get("english_headings", {})
        if english := known.get(token.children[0].content):
            title = nodes.title("", re.sub(r"[`$*]", "", english))
        name_heading(renderer, token, level, node, title)

    return name_in_english


def _configure(app: Sphinx, config: Config) -> None:
    config.language = current().locale
    if (targets := SITE / "objects.inv").exists():  # For links to pages that are only in English.
        config.intersphinx_mapping = {"english": (current().to_english, str(targets))}


def _translate_contents(app: Sphinx, config: Config) -> None:
    for page in config.external_site_map.values():
        for part in page.subtrees:
            part.caption = part.caption and site_texts().gettext(part.caption)


def _space_thousands(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for value in doctree.findall(nodes.inline):
        if "pasted-text" in value["classes"]:
            value[:] = [nodes.Text(shown.with_spaced_thousands(value.astext()))]


def _drop_tooltips(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Intersphinx presents a link to the English site as one to another project."""
    for link in doctree.findall(nodes.reference):
        if not link.get("internal", True):
            link.attributes.pop("reftitle", None)


def _link_editions(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    is_everywhere = doctree is not None or page == "search"
    target = f"{page if is_everywhere else app.config.root_doc}.html"
    here = f"{current().folder}{page}.html"
    context["edition"] = current()
    context["editions"] = [
        (edition, relative_uri(here, edition.folder + target) or Path(here).name)
        for edition in published()
    ]
    if current() != ENGLISH:
        catalogue = current().catalogue(page if current().catalogue(page).exists() else SITE_TEXTS)
        context["translation_note"] = gettext(
            "A language model translated this edition from English. To correct it, send your "
            "teacher the sentence, or propose a change to the file {file} of the course.",
            file=catalogue.relative_to(ROOT).as_posix(),
        )


def _translate_anchor_titles(app: Sphinx, page: str, template: str, context: Any, _: Any) -> None:
    """Sphinx's own catalogues lack these in some languages."""
    title = escape(gettext("Link to this place"))
    body = context.get("body", "")
    context["body"] = re.sub(r'title="Link to this \w+"', lambda _: f'title="{title}"', body)


def setup(app: Sphinx) -> None:
    app.add_config_value("editions", [edition.code for edition in published()], "html")
    app.connect("html-page-context", _link_editions)
    if current() != ENGLISH:
        app.setup_extension("sphinx.ext.intersphinx")
        app.connect("config-inited", _configure, priority=600)
        app.connect("config-inited", _translate_contents, priority=950)
        app.connect("source-read", _translate, priority=100)
        app.connect("doctree-resolved", _space_thousands, priority=50)
        app.connect("doctree-resolved", _drop_tooltips)
        app.connect("html-page-context", _translate_anchor_titles)
        named = _with_english_anchor(DocutilsRenderer.generate_heading_target)
        DocutilsRenderer.generate_heading_target = named  # type: ignore[method-assign]
