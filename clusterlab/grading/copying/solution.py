"""Recognise the teacher's solution. This needs no class, so it holds if everyone has copied it."""

from clusterlab.grading.copying.tokens import Tokens, code_tokens, shared, words
from clusterlab.grading.copying.work import CODE, PROSE, Work

#: Prose counts if so many words, and such a share of the shorter answer, are in shared runs.
_WORDS_IN_A_RUN, _WORDS, _SHARE_OF_PROSE = 3, 30, 0.65
#: A function counts likewise. Together they need so many tokens, and such a share of the solution.
_TOKENS_IN_A_RUN, _SHARE_OF_A_FUNCTION, _TOKENS, _SHARE_OF_CODE = 8, 0.9, 85, 0.6


class Solution:
    """The model answers and the code, ready for comparing."""

    def __init__(self, work: Work) -> None:
        self._prose = {cell: words(work.answers[cell]) for cell in work.traits[PROSE]}
        solved = [task for task, traits in work.traits[CODE].items() if traits]
        self._code = {task: code_tokens(work.answers[task]) for task in solved}
        self._enough = max(_TOKENS, _SHARE_OF_CODE * sum(map(len, self._code.values())))

    def is_in(self, work: Work) -> bool:
        """Tell whether the work has a model answer or most of the code, with small changes."""
        in_prose = (
            _overlap(words(work.answers[cell]), model, _WORDS_IN_A_RUN, _SHARE_OF_PROSE)
            for cell, model in self._prose.items()
        )
        in_code = (
            _overlap(code_tokens(work.answers[task]), model, _TOKENS_IN_A_RUN, _SHARE_OF_A_FUNCTION)
            for task, model in self._code.items()
        )
        return max(in_prose, default=0) >= _WORDS or sum(in_code) >= self._enough


def _overlap(one: Tokens, other: Tokens, length: int, share: float) -> int:
    """Return how many tokens are shared, or 0 if they are less than that share of the shorter."""
    size = min(len(shared(one, other, length)), len(shared(other, one, length)))
    return size if size >= share * min(len(one), len(other)) else 0
