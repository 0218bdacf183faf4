"""Read an answer as a sequence of words or tokens, and find the runs that two answers share."""

import keyword
import re
from collections.abc import Container

#: The tokens of a text, by their spans.
Tokens = dict[tuple[int, int], str]
Run = tuple[str, ...]

#: Words are cut to this length, which removes most endings in any language.
_LETTERS = 4
_CODE = re.compile(
    r"""(?sx) \#[^\n]* | \"\"\".*?(?:\"\"\"|\Z) | '''.*?(?:'''|\Z)
    | (?m:^(?:def|import|from)\ [^\n]* | ^\ *(?:print\(|assert\ )[^\n]*)
    | (?P<token> \.?\w+ | [^\s\w] )"""
)
_KEPT = {*keyword.kwlist, "np", "range", "len", "zip", "enumerate", "sum", "min", "max", "axis"}


def words(source: str) -> Tokens:
    """Read prose, without capitals, endings or punctuation."""
    return {word.span(): word[0].casefold()[:_LETTERS] for word in re.finditer(r"[^\W_]+", source)}


def code_tokens(source: str) -> Tokens:
    """Read Python, which need not be valid. All variables are one token.

    Comments, docstrings, the headers of functions, imports, prints and assertions are left out.
    """
    return {
        match.span(): "" if token.isidentifier() and token not in _KEPT else token
        for match in _CODE.finditer(source)
        if (token := match["token"])
    }


def runs(tokens: Tokens, length: int) -> list[Run]:
    """Return the run that starts at each token."""
    texts = list(tokens.values())
    return list(zip(*(texts[step:] for step in range(length)), strict=False))


def covered(tokens: Tokens, length: int, wanted: Container[Run]) -> set[int]:
    """Return the numbers of the tokens that are in any of the `wanted` runs."""
    starts = (start for start, run in enumerate(runs(tokens, length)) if run in wanted)
    return {start + step for start in starts for step in range(length)}


def shared(own: Tokens, others: Tokens, length: int) -> set[int]:
    """Return the numbers of the `own` tokens that are in a run which the `others` have too."""
    return covered(own, length, set(runs(others, length)))
