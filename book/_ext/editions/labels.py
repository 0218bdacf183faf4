"""Find the texts that a chapter's code may show: titles, axis labels, headers, printed sentences.

An f-string gives a pattern, such as "Pass {number}". shown.py translates what fits a pattern.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from myst_nb.core.read import is_myst_markdown_notebook, read_myst_markdown_notebook

from clusterlab.course.passages import has_words

#: Arguments that choose a behaviour or a look, and are never shown.
_SETTINGS = re.compile(
    r"\w*colou?rs?|\w*style|\w*coords|\w*method|share[xy]|marker|orient|loc|ha|va|ls|fmt|size|cmap"
    r"|weight|interpolation|aspect|transform|layout|kind|init|errors|criterion|covariance_type"
    r"|alternative|affinity|linkage|reference|rule|na_action|axis|dtype|metric|format|how"
)
_FIELD = re.compile(r"\{[^{}]*\}")


def patterns(page: str) -> dict[str, str]:
    """Return each text or pattern in a page's code cells, with the line of code that holds it."""
    found: dict[str, str] = {}
    if not is_myst_markdown_notebook(page):
        return found
    for cell in read_myst_markdown_notebook(page).cells:
        if cell.cell_type == "code":
            code = re.sub(r"^[%!]", "#", cell.source, flags=re.MULTILINE)  # IPython's own lines.
            only_glues = "remove-cell" in cell.metadata.get("tags", ())
            for text, node in _texts(ast.parse(code)):
                if text.strip() and ("{" in text or not only_glues):
                    found.setdefault(text.strip(), code.split("\n")[node.lineno - 1].strip())
    return found


def _texts(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    children: Sequence[ast.AST] = list(ast.iter_child_nodes(node))
    match node:
        case ast.Assert() | ast.Compare() | ast.Expr(ast.Constant()):
            return
        case ast.keyword(str(name), ast.Constant()) if _SETTINGS.fullmatch(name):
            return
        case ast.Subscript(value, ast.Constant(), ast.Load()):
            children = [value]
        case ast.Call(ast.Name("glue"), [_, *children]):
            pass
        case ast.Call(ast.Attribute(ast.Constant(str(between)), "join"), [*children]):
            if has_words(between):
                yield f"{{a}}{between}{{b}}", node
        case ast.Call(ast.Attribute(value, "add_prefix"), [ast.Constant() | ast.JoinedStr(), *_]):
            yield f"{_pattern(node.args[0])}{{rest}}", node
            children = [value]
        case ast.Constant(str()):
            yield _pattern(node), node
        case ast.JoinedStr(parts):
            yield _pattern(node), node
            children = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
        case ast.Call(_, _, keywords) if _makes_columns(node):
            yield from ((keyword.arg, node) for keyword in keywords if keyword.arg)
    for child in children:
        yield from _texts(child)


def _makes_columns(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and call.func.attr in ("assign", "agg")


def _pattern(text: ast.expr) -> str:
    """Name the fields by letter, so that a change of the code in them keeps the translation."""
    parts = text.values if isinstance(text, ast.JoinedStr) else [text]
    joined = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
    letters = iter(ascii_lowercase)
    return _FIELD.sub(lambda _: f"{{{next(letters)}}}", joined)
