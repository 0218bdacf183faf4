"""Cut two answers into the parts that they share and the rest, to show them side by side."""

from itertools import groupby

from clusterlab.grading.copying.tokens import Tokens, code_tokens, shared, words

#: A text in parts, each with whether it is shared.
Excerpt = list[tuple[str, bool]]

_WORDS_IN_A_RUN, _TOKENS_IN_A_RUN = 3, 6


def side_by_side(one: str, other: str, is_code: bool) -> tuple[Excerpt, Excerpt]:
    """Mark the runs of words or tokens that both have."""
    read, length = (code_tokens, _TOKENS_IN_A_RUN) if is_code else (words, _WORDS_IN_A_RUN)
    first, second = read(one), read(other)
    return _excerpt(one, first, second, length), _excerpt(other, second, first, length)


def _excerpt(source: str, own: Tokens, others: Tokens, length: int) -> Excerpt:
    pieces, end, spans = [], 0, list(own)
    for is_shared, group in groupby(range(len(spans)), shared(own, others, length).__contains__):
        if is_shared:
            numbers = list(group)
            start, stop = spans[numbers[0]][0], spans[numbers[-1]][1]
            pieces += [(source[end:start], False), (source[start:stop], True)]
            end = stop
    return [*pieces, (source[end:], False)]
